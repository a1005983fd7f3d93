//! Finds states in which a scene, or one of its actors, can never do anything again.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::key::decode;
use crate::search::{Graph, StateId, expected_to_act};
use crate::state::State;
use crate::steps::{Leave, SCENE, Seats, Stepper};

/// States from which to try for a witness, for each script and property.
const MOST_FOUND: usize = 8;
/// For the search for one actor's rescue.
const MOST_STATES: usize = 200_000;

/// For one script.
#[derive(Default)]
pub(crate) struct Standstills {
    /// Each with the seats of those who wait for ever, nearest to the start first.
    pub deadlocks: Vec<(StateId, Seats)>,
    pub stuck: Vec<(StateId, Seats)>,
    pub is_unsure: bool,
}

/// By the location's scripts.
pub(crate) fn find(graph: &Graph, stepper: &mut Stepper) -> Vec<Standstills> {
    let model = stepper.model;
    let mut found: Vec<Standstills> =
        model.scripts.iter().map(|_| Standstills::default()).collect();
    let (mut state, mut rescuer) = (
        State::default(),
        Rescuer {
            rescued: FxHashSet::default(),
            hopeless: FxHashSet::default(),
            steps_left: 10 * MOST_STATES + 10 * graph.len(),
        },
    );
    for (id, waiting) in (0..).zip(still_waiting(graph)).filter(|(_, waiting)| *waiting != 0) {
        decode(model, graph.key(id), &mut state);
        let Some(found) = state.snapshot.offer.map(|offer| &mut found[offer]) else { continue };
        let is_whole_scene = waiting == expected_to_act(model, &state);
        if found.stuck.len() == MOST_FOUND
            && (!is_whole_scene || found.deadlocks.len() == MOST_FOUND)
        {
            continue;
        }
        let mut lost = 0;
        for seat in (0..state.snapshot.players.len()).filter(|seat| waiting >> seat & 1 == 1) {
            let is_rescued = rescuer.rescues(stepper, graph.key(id), seat);
            found.is_unsure |= is_rescued.is_none();
            lost |= Seats::from(is_rescued == Some(false)) << seat;
        }
        let list = if is_whole_scene && lost | SCENE == waiting {
            &mut found.deadlocks
        } else {
            &mut found.stuck
        };
        list.extend((lost != 0 && list.len() < MOST_FOUND).then_some((id, lost)));
    }
    found
}

/// For each state, those for whom nothing happens on any way on from it. Of a state that was not
/// expanded nothing is known, so nobody counts as waiting there.
fn still_waiting(graph: &Graph) -> Vec<Seats> {
    let mut waiting = graph.waiting.clone();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for edge in
            graph.edges.iter().rev().filter(|edge| (edge.from as usize) < graph.waiting.len())
        {
            let there =
                waiting.get(edge.to as usize).map_or(0, |&seats| seats_before(seats, edge.left));
            let here = &mut waiting[edge.from as usize];
            has_changed |= *here & !there != 0;
            *here &= there;
        }
    }
    waiting
}

/// Where the actors in some seats sat before those in `left` went.
fn seats_before(seats: Seats, mut left: Seats) -> Seats {
    let (scene, mut seats) = (seats & SCENE, seats & !SCENE);
    while left != 0 {
        let below = (1 << left.trailing_zeros()) - 1;
        seats = seats & below | (seats & !below) << 1;
        left &= left - 1;
    }
    scene | seats
}

/// A state's key, and the seat of the one who waits.
type Plight = (Box<[u8]>, usize);

/// Tells an actor that is only short of company from one that nobody could help.
struct Rescuer {
    rescued: FxHashSet<Plight>,
    hopeless: FxHashSet<Plight>,
    steps_left: usize,
}

impl Rescuer {
    /// `None` if it takes too long to tell.
    fn rescues(&mut self, stepper: &mut Stepper, key: &[u8], seat: usize) -> Option<bool> {
        let mut reached: Vec<(Plight, usize)> = vec![((key.into(), seat), 0)];
        let (mut seen, mut open, mut state) =
            (FxHashSet::from_iter([reached[0].0.clone()]), VecDeque::from([0]), State::default());
        while let Some(at) = open.pop_front() {
            let plight @ (key, seat) = &reached[at].0.clone();
            let mut is_rescued = self.rescued.contains(plight);
            if !is_rescued && !self.hopeless.contains(plight) {
                self.steps_left =
                    self.steps_left.checked_sub(1).filter(|_| reached.len() < MOST_STATES)?;
                decode(stepper.model, key, &mut state);
                let is_whole = stepper.expand(&state, Leave::Rescue, |stepper, next| {
                    let (moved, left) = stepper.way_out(&state, next);
                    is_rescued |= moved >> seat & 1 == 1;
                    let Some(left) = left else { return };
                    let next = (
                        stepper.key.bytes[..].into(),
                        seat - (left & ((1 << seat) - 1)).count_ones() as usize,
                    );
                    if !is_rescued && seen.insert(Plight::clone(&next)) {
                        open.push_back(reached.len());
                        reached.push((next, at));
                    }
                });
                (is_whole || is_rescued).then_some(())?;
            }
            if is_rescued {
                let way = std::iter::successors(Some(at), |&at| (at != 0).then(|| reached[at].1));
                self.rescued.extend(way.map(|at| reached[at].0.clone()));
                return Some(true);
            }
        }
        self.hopeless.extend(seen);
        Some(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seats_are_traced_back_past_those_who_left() {
        assert_eq!(seats_before(SCENE | 0b101, 0b01010), SCENE | 0b10001);
        assert_eq!(seats_before(0b11, 0b1), 0b110);
    }
}
