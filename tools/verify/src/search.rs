//! Breadth-first search of every state. Threads expand states side by side, and their finds are taken
//! in a fixed order, so the outcome does not depend on how many there are.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Mutex;

use hashbrown::HashTable;
use loiter_runtime::explore::Player;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::bounds::{Bounds, Progress};
use crate::key::{Encoder, decode};
use crate::model::Model;
use crate::state::{MOST_TIMERS, State};
use crate::steps::{Leave, SCENE, Seats, Sighting, Stepper};
use crate::ways::{Scout, StateId, Way, surely_helped};

/// So many states are expanded between two looks at the budget, in chunks for one thread each.
const BATCH: usize = 8192;
const CHUNK: usize = 128;
/// A batch is smaller if its states would have more successors than this, which all wait in memory.
const MOST_SUCCESSORS: usize = 1 << 20;
/// For each sighting, so many states from which it was seen are kept, to make a witness of.
const MOST_SOURCES: usize = 8;

#[derive(Default)]
pub(crate) struct Graph {
    keys: Vec<u8>,
    nodes: Vec<Node>,
    table: HashTable<StateId>,
    /// Those from the states in which someone may be waiting.
    pub ways: Vec<Way>,
    /// For each state that was expanded: those whom no way helps at once, and those whom none surely does.
    pub waiting: Vec<[Seats; 2]>,
    pub sightings: FxHashMap<Sighting, Vec<StateId>>,
    /// Why it is not the whole graph.
    pub gap: Option<Gap>,
    pub blind_spot: Option<BlindSpot>,
    pub reads_the_date: bool,
    /// The successors that a state of the latest batch had, on average.
    fan_out: usize,
}

/// What a graph grows by.
pub(crate) struct Search<'a, 'p> {
    pub model: &'a Model<'a>,
    pub budget: Bounds,
    /// The states of other searches, for the progress report.
    pub earlier: usize,
    pub progress: &'p mut dyn FnMut(Progress),
    pub steppers: Mutex<Vec<Stepper<'a>>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Gap {
    States,
    Memory,
    Timers,
    Choices,
}

struct Node {
    key_end: u32,
    parent: StateId,
}

/// Something of which not every case was tried.
#[derive(Clone, Copy)]
pub(crate) enum BlindSpot {
    Sampled,
    TwinTimes,
    LongWait,
    FineWait,
}

/// What came of expanding a chunk.
#[derive(Default)]
struct Finds {
    keys: Vec<u8>,
    successors: Vec<Successor>,
    waiting: Vec<[Seats; 2]>,
    sightings: Vec<(Sighting, StateId)>,
    gap: Option<Gap>,
    blind_spot: Option<BlindSpot>,
    reads_the_date: bool,
}

struct Successor {
    from: StateId,
    /// Its id, or if it was new, its key.
    to: Result<StateId, Range<usize>>,
    /// `None` if it need not be kept.
    way: Option<Way>,
}

impl Graph {
    /// With only the first state.
    pub fn new(model: &Model) -> Self {
        let (mut graph, mut start) = (Self::default(), Encoder::default());
        start.encode(model, &State::first(model));
        graph.intern(&start.bytes, 0);
        graph
    }

    /// Goes on, nearest states first, until it is complete, has `enough` states or is out of budget.
    pub fn grow(&mut self, search: &mut Search, enough: usize) {
        let leave = if search.model.is_coarse { Leave::Calm } else { Leave::Usual };
        while !self.is_complete() && self.gap.is_none() && self.len() < enough {
            self.expand_batch(search, self.waiting.len()..self.len(), leave);
        }
    }

    /// Takes all the runs with one fault before any with two. So a state is first found with the fewest
    /// faults that lead there, and never needs to be looked at again.
    pub fn grow_fault_by_fault(&mut self, search: &mut Search) {
        let mut done = 0;
        self.grow(search, usize::MAX);
        for _ in 0..search.model.most_faults {
            let layer_end = self.len();
            while done < layer_end && self.gap.is_none() {
                done = self.expand_batch(search, done..layer_end, Leave::Faults);
            }
            self.grow(search, usize::MAX);
        }
    }

    pub fn is_complete(&self) -> bool {
        self.waiting.len() == self.len() && self.gap.is_none()
    }

    /// Expands the first of these states, and gives the first that is left.
    fn expand_batch(&mut self, search: &mut Search, ids: Range<usize>, leave: Leave) -> usize {
        let Search { model, steppers, .. } = &*search;
        let size = (MOST_SUCCESSORS / self.fan_out.max(1)).clamp(1, BATCH);
        let batch = ids.start..ids.end.min(ids.start + size);
        let expand = |first: usize| {
            let spare = steppers.lock().ok().and_then(|mut spare| spare.pop());
            let mut stepper = spare.unwrap_or_else(|| Stepper::new(model));
            let finds = self.expand(&mut stepper, first..batch.end.min(first + CHUNK), leave);
            if let Ok(mut spare) = steppers.lock() {
                spare.push(stepper);
            }
            finds
        };
        let finds: Vec<Finds> = match batch.len() {
            ..=CHUNK => vec![expand(batch.start)],
            _ => batch.clone().into_par_iter().step_by(CHUNK).map(expand).collect(),
        };
        self.fan_out =
            finds.iter().map(|finds| finds.successors.len()).sum::<usize>() / batch.len();
        for finds in finds {
            self.take_in(finds, &search.budget);
        }
        (search.progress)(Progress {
            states: search.earlier + self.len(),
            waiting: self.len() - self.waiting.len(),
        });
        batch.end
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        let per_state = size_of::<Node>() + size_of::<[Seats; 2]>();
        self.keys.len()
            + self.len() * per_state
            + self.table.allocation_size()
            + size_of_val(&self.ways[..])
    }

    pub fn key(&self, id: StateId) -> &[u8] {
        key_of(&self.keys, &self.nodes, id)
    }

    pub fn find(&self, key: &[u8]) -> Option<StateId> {
        self.table.find(FxBuildHasher.hash_one(key), |&id| self.key(id) == key).copied()
    }

    /// The keys of a shortest way to a state, from the start to itself.
    pub fn way_to(&self, id: StateId) -> Vec<&[u8]> {
        let ancestors = std::iter::successors(Some(id), |&id| {
            (id != 0).then(|| self.nodes[id as usize].parent)
        });
        let mut way: Vec<&[u8]> = ancestors.map(|id| self.key(id)).collect();
        way.reverse();
        way
    }

    fn expand(&self, stepper: &mut Stepper, ids: Range<usize>, leave: Leave) -> Finds {
        let (mut finds, mut state, mut seen) =
            (Finds::default(), State::default(), FxHashSet::default());
        let mut ways = Vec::new();
        for from in ids.map(|id| id as StateId) {
            decode(stepper.model, self.key(from), &mut state);
            let (first, mut scout) = (finds.successors.len(), Scout::new());
            ways.clear();
            if state.has_twin_times(stepper.model) {
                finds.blind_spot = Some(BlindSpot::TwinTimes);
            }
            let is_whole = stepper.expand(&state, leave, |stepper, next| {
                stepper.sightings(&state, |sighting| {
                    let is_coverage =
                        matches!(sighting, Sighting::Fired(_) | Sighting::Entered(..));
                    let is_wanted = self
                        .sightings
                        .get(&sighting)
                        .is_none_or(|from| !is_coverage && from.len() < MOST_SOURCES);
                    if is_wanted && seen.insert((sighting, if is_coverage { 0 } else { from })) {
                        finds.sightings.push((sighting, from));
                    }
                });
                if stepper.next.timers.len() > MOST_TIMERS {
                    finds.gap = Some(Gap::Timers);
                }
                finds.reads_the_date |= stepper.next.age != 0;
                let key = &stepper.key.bytes[..];
                let to = self.find(key).ok_or_else(|| {
                    finds.keys.extend_from_slice(key);
                    finds.keys.len() - key.len()..finds.keys.len()
                });
                let way = (!next.is_fault())
                    .then(|| scout.way(stepper, &state, next, from, to == Ok(from)));
                ways.extend(way);
                finds.successors.push(Successor { from, to, way });
            });
            if !is_whole {
                finds.gap = Some(Gap::Choices);
                break;
            }
            let (expected, excused) =
                (expected_to_act(stepper.model, &state), sure_to_act(stepper.model, &state));
            let waiting = ways.iter().fold(expected, |seats, way| seats & !way.moved);
            let unsure = Some(expected & !excused)
                .filter(|&it| it != 0)
                .map_or(0, |it| it & !surely_helped(&ways, &|way| way.moved).unwrap_or(0));
            if waiting | unsure == 0 {
                finds.successors[first..].iter_mut().for_each(|successor| successor.way = None);
            }
            finds.waiting.extend((leave != Leave::Faults).then_some([waiting, unsure]));
        }
        let record = &stepper.chooser().record;
        finds.blind_spot = (finds.blind_spot.or(record.has_sampled.then_some(BlindSpot::Sampled)))
            .or(record.has_overreached.then_some(BlindSpot::LongWait))
            .or(record.has_rounded.then_some(BlindSpot::FineWait));
        finds
    }

    fn take_in(&mut self, finds: Finds, bounds: &Bounds) {
        if self.gap.is_some() {
            return;
        }
        for (sighting, from) in finds.sightings {
            let sources = self.sightings.entry(sighting).or_default();
            sources.extend((sources.len() < MOST_SOURCES).then_some(from));
        }
        self.blind_spot = self.blind_spot.or(finds.blind_spot);
        self.reads_the_date |= finds.reads_the_date;
        if finds.gap.is_some() {
            self.gap = finds.gap;
            return;
        }
        for Successor { from, to, way } in finds.successors {
            let to = to.unwrap_or_else(|key| self.intern(&finds.keys[key], from));
            self.ways.extend(way.map(|way| way.leading_to(to)));
            if self.len() > bounds.most_states.min(StateId::MAX as usize / 2) {
                self.gap = Some(Gap::States);
            } else if self.bytes() > bounds.most_bytes || self.keys.len() > u32::MAX as usize / 2 {
                self.gap = Some(Gap::Memory);
            }
            if self.gap.is_some() {
                return;
            }
        }
        self.waiting.extend(finds.waiting);
    }

    fn intern(&mut self, key: &[u8], parent: StateId) -> StateId {
        let Self { keys, nodes, table, .. } = self;
        let entry = table.entry(
            FxBuildHasher.hash_one(key),
            |&id| key_of(keys, nodes, id) == key,
            |&id| FxBuildHasher.hash_one(key_of(keys, nodes, id)),
        );
        let id = *entry.or_insert(nodes.len() as StateId).get();
        if id as usize == nodes.len() {
            keys.extend_from_slice(key);
            nodes.push(Node { key_end: keys.len() as u32, parent });
        }
        id
    }
}

fn key_of<'k>(keys: &'k [u8], nodes: &[Node], id: StateId) -> &'k [u8] {
    let start = id.checked_sub(1).map_or(0, |before| nodes[before as usize].key_end);
    &keys[start as usize..nodes[id as usize].key_end as usize]
}

/// The seats of those whose role has rules, and the scene if there are any such.
pub(crate) fn expected_to_act(model: &Model, State { snapshot, .. }: &State) -> Seats {
    let passive = snapshot.offer.map_or(0, |offer| model.usage.scripts[offer].passive_roles);
    let seats =
        snapshot.players.iter().enumerate().filter(|(_, player)| passive >> player.role & 1 == 0);
    seats.fold(0, |seats, (seat, _)| seats | SCENE | 1 << seat)
}

/// Those who will act in time whatever happens: reasoning says so, or their wait or their scene is running out.
fn sure_to_act(model: &Model, State { snapshot, .. }: &State) -> Seats {
    let going_on = snapshot.offer.map_or(0, |offer| model.going_on[offer]);
    let is_sure = |player: &Player| {
        going_on >> player.role & 1 == 1 || player.waits_until.or(snapshot.closes_at).is_some()
    };
    snapshot
        .players
        .iter()
        .enumerate()
        .filter(|it| is_sure(it.1))
        .fold(0, |seats, (seat, _)| seats | SCENE | 1 << seat)
}
