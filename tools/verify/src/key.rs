//! A state as a few bytes, which are the same for all states that no script could tell apart.

use std::hash::BuildHasher;

use loiter_runtime::bytecode::Kind;
use loiter_runtime::explore::{Player, Presence, Timeout, Word};
use rustc_hash::FxBuildHasher;

use crate::model::Model;
use crate::state::{Anchor, State, Timer, locate, timer_time, timer_word};
use crate::usage::Table;

/// The codes below those of the model's vocabulary.
const UNLISTED: u64 = 0;
const TIMER: u64 = 1;
const LISTED: u64 = 2;

/// Working memory for making keys.
#[derive(Default)]
pub(crate) struct Encoder {
    pub bytes: Vec<u8>,
    /// The timers of the latest state, in the order in which its key has them.
    pub timers: Vec<usize>,
    /// What each actor and each prop is called in the key.
    actors: Vec<usize>,
    props: Vec<usize>,
    order: Vec<(u64, usize)>,
    rows: Vec<Word>,
}

impl Encoder {
    pub fn encode(&mut self, model: &Model, state: &State) {
        let snapshot = &state.snapshot;
        self.bytes.clear();
        self.timers.clear();
        self.rename_actors(model, state);
        self.rename_props(model, state);
        self.number(u64::from(state.faults) | (state.age as u64) << 4);
        for &(recency, ready) in &snapshot.offers {
            self.flagged(recency.into(), ready);
        }
        for name in 0..self.actors.len() {
            let (presence, barred) = snapshot.actors[named(&self.actors, name)];
            self.flagged(presence as u64, barred);
        }
        for name in 0..self.props.len() {
            self.number(snapshot.props[named(&self.props, name)].into());
        }
        self.flagged(snapshot.offer.map_or(0, |offer| offer as u64 + 1), snapshot.closes_at);
        self.number(snapshot.players.len() as u64);
        let mut kept = &snapshot.kept[..];
        snapshot.players.iter().for_each(|player| self.player(model, state, player, &mut kept));

        let mut pauses: Vec<_> = snapshot
            .pauses
            .iter()
            .map(|&(actor, rule, target, until)| {
                (self.actors[actor], rule, self.renamed(model, target), until)
            })
            .collect();
        pauses.sort_unstable();
        self.number(pauses.len() as u64);
        for (actor, rule, target, until) in pauses {
            self.number(actor as u64);
            self.flagged(rule.into(), until);
            self.value(model, state, target, false);
        }
        self.number(snapshot.failures.len() as u64);
        for &(actor, rule, target) in &snapshot.failures {
            self.number(self.actors[actor] as u64);
            self.number(rule.into());
            self.value(model, state, self.renamed(model, target), false);
        }
        for (rows, table) in snapshot
            .tables
            .iter()
            .zip(model.tables(snapshot.offer))
            .filter(|(_, table)| table.fixed.is_none())
        {
            self.table(model, state, table, rows);
        }
    }

    fn player(&mut self, model: &Model, state: &State, player: &Player, kept: &mut &[Word]) {
        [self.actors[player.actor] as u64, player.role.into()]
            .into_iter()
            .for_each(|number| self.number(number));
        self.number(u64::from(player.state) << 1 | u64::from(player.entered != 0));
        if let (Anchor::Timer(timer), _) = locate(player.entered as f64 / 1e6) {
            self.timer(state, timer);
        }
        let Some((number, script)) =
            player.rule.zip(state.snapshot.offer.map(|offer| &model.usage.scripts[offer]))
        else {
            return self.number(0);
        };
        let rule = &script.rules[usize::from(number)];
        let values = kept.split_off(..rule.kept.len()).unwrap_or_default();
        let cannot_fail = state.faults >= model.most_faults
            && values.iter().all(|value| value.as_actor().is_none());
        // A finish forgets the failures of its own rule, and so tells twins apart.
        let has_failed = state.snapshot.failures.iter().any(|&(actor, failed, _)| {
            actor == player.actor && (failed == number || Some(failed) == rule.twin)
        });
        let twin = rule.twin.filter(|_| cannot_fail && !has_failed && player.claims == [0; 4]);
        self.flagged(
            (u64::from(twin.unwrap_or(number)) + 1) << 1 | u64::from(twin.is_some()),
            player.waits_until,
        );
        if rule.is_joint {
            let (lead, partner) = player.joint.unwrap_or_default();
            self.number(u64::from(partner) << 9 | u64::from(lead) << 1 | u64::from(player.is_done));
        }
        if twin.is_none() {
            let words =
                player.claims.iter().rposition(|&bits| bits != 0).map_or(0, |last| last + 1);
            [words as u64]
                .iter()
                .chain(&player.claims[..words])
                .for_each(|&number| self.number(number));
            for (&value, &(is_live, is_time)) in values.iter().zip(&rule.kept) {
                let value = if is_live || value.is_entity() {
                    self.renamed(model, value)
                } else {
                    erased(value)
                };
                self.value(model, state, value, is_time);
            }
        }
    }

    fn table(&mut self, model: &Model, state: &State, table: &Table, unsorted: &[Word]) {
        let (width, mut rows) = (table.relation.width(), std::mem::take(&mut self.rows));
        rows.clear();
        for row in unsorted.chunks(width).filter(|row| row.last() != table.unchanged.as_ref()) {
            let last = rows.len();
            rows.extend(row.iter().enumerate().map(|(column, &value)| {
                self.renamed(
                    model,
                    if table.dead >> column & 1 == 1 && !value.is_entity() {
                        erased(value)
                    } else {
                        value
                    },
                )
            }));
            let (earlier, row) = rows.split_at(last);
            if table.dead != 0
                && table.relation.kind == Kind::Fact
                && earlier.chunks(width).any(|other| other == row)
            {
                rows.truncate(last);
                continue;
            }
            let key = |row: &[Word], column: usize| {
                (table.sortable >> column & 1 == 1).then(|| row[column])
            };
            let is_later = |other: &[Word]| {
                (0..width)
                    .map(|column| key(other, column))
                    .gt((0..width).map(|column| key(row, column)))
            };
            let later = earlier.rchunks(width).take_while(|other| is_later(other)).count();
            if later > 0 {
                rows[last - later * width..].rotate_right(width);
            }
        }
        self.number((rows.len() / width) as u64);
        for row in rows.chunks(width) {
            (0..table.stored_columns()).for_each(|column| {
                self.value(model, state, row[column], table.times >> column & 1 == 1)
            });
        }
        self.rows = rows;
    }

    /// Of interchangeable actors, those in the scene come first, in the order they joined.
    fn rename_actors(&mut self, model: &Model, State { snapshot, .. }: &State) {
        let rank =
            |actor: usize| match snapshot.players.iter().position(|player| player.actor == actor) {
                Some(seat) => seat as u64,
                None => {
                    let (presence, barred) = snapshot.actors[actor];
                    let targets = snapshot.failures.iter().map(|failure| &failure.2);
                    let mut named = snapshot.kept.iter().chain(targets);
                    let mention = named.position(|value| *value == model.actor_words[actor]);
                    (1 + presence as u64) << 32
                        | u64::from(barred.is_some()) << 31
                        | mention.map_or(0, |at| at as u64 + 1)
                }
            };
        rename(&mut self.actors, &mut self.order, snapshot.actors.len(), &model.alike_actors, rank);
    }

    /// Interchangeable props go by what is said of them.
    fn rename_props(&mut self, model: &Model, State { snapshot, .. }: &State) {
        let actors = &self.actors;
        let rank = |prop: usize| {
            let word = model.prop_words[prop];
            let blurred = |value: &Word| match value.as_number() {
                _ if *value == word => 1,
                Some(number) if locate(number).0 != Anchor::WorldStart => 2,
                _ if value.as_actor().is_some() => {
                    actors.get(value.index()).map_or(3, |&name| 4 + name as u64)
                }
                _ if value.is_entity() => 3,
                _ => value.0,
            };
            let tables = snapshot
                .tables
                .iter()
                .zip(model.tables(snapshot.offer))
                .enumerate()
                .filter(|(_, (_, table))| table.fixed.is_none());
            let rows = tables.flat_map(|(at, (rows, table))| {
                rows.chunks(table.relation.width()).map(move |row| (at, row))
            });
            let said = rows.filter(|(_, row)| row.contains(&word)).map(|(at, row)| {
                row.iter()
                    .fold(at as u64, |hash, value| FxBuildHasher.hash_one((hash, blurred(value))))
            });
            let paused = snapshot
                .pauses
                .iter()
                .filter(|pause| pause.2 == word)
                .map(|pause| FxBuildHasher.hash_one((actors[pause.0], pause.1)));
            let failures = snapshot.failures.iter().enumerate();
            let failed = failures
                .filter(|(_, failure)| failure.2 == word)
                .map(|(at, _)| FxBuildHasher.hash_one(!at));
            let kept = snapshot
                .kept
                .iter()
                .position(|value| *value == word)
                .map(|at| FxBuildHasher.hash_one(at + 1));
            said.chain(paused)
                .chain(failed)
                .chain(kept)
                .fold(u64::from(snapshot.props[prop]), u64::wrapping_add)
        };
        rename(&mut self.props, &mut self.order, snapshot.props.len(), &model.alike_props, rank);
    }

    #[inline]
    fn renamed(&self, model: &Model, value: Word) -> Word {
        match (value.as_actor(), value.as_prop()) {
            (Some(_), _) => {
                self.actors.get(value.index()).map_or(value, |&name| model.actor_words[name])
            }
            (_, Some(_)) => model.prop_words[self.props[value.index()]],
            _ => value,
        }
    }

    #[inline]
    fn value(&mut self, model: &Model, state: &State, value: Word, may_be_time: bool) {
        if let (true, Some((Anchor::Timer(timer), _))) =
            (may_be_time, value.as_number().filter(|_| may_be_time).map(locate))
        {
            self.number(TIMER);
            self.timer(state, timer);
        } else if let Some(&code) = model.codes.get(&value) {
            self.number(LISTED + u64::from(code));
        } else {
            self.number(UNLISTED);
            // The low bits of a round number are zeros, and so take no room.
            self.number(value.0.reverse_bits());
        }
    }

    fn timer(&mut self, state: &State, timer: usize) {
        let known = self.timers.iter().position(|&other| other == timer);
        self.number(known.unwrap_or(self.timers.len()) as u64);
        if known.is_none() {
            let elapsed = state.timers[timer].elapsed;
            self.timers.push(timer);
            self.number((elapsed << 1 ^ elapsed >> 63) as u64);
        }
    }

    /// A number, and whether something is still to be waited for.
    fn flagged(&mut self, number: u64, deadline: Timeout) {
        self.number(number << 1 | u64::from(deadline.is_some()));
        if let Some((Anchor::Timer(timer), _)) = deadline.map(|time| locate(time as f64 / 1e6)) {
            self.timers.push(timer);
        }
    }

    #[inline]
    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }
}

fn rename(
    names: &mut Vec<usize>,
    order: &mut Vec<(u64, usize)>,
    count: usize,
    classes: &[Vec<usize>],
    rank: impl Fn(usize) -> u64,
) {
    names.clear();
    names.extend(0..count);
    for class in classes {
        order.clear();
        order.extend(class.iter().map(|&index| (rank(index), index)));
        order.sort_unstable();
        order.iter().zip(class).for_each(|(&(_, index), &name)| names[index] = name);
    }
}

fn named(names: &[usize], name: usize) -> usize {
    if names[name] == name {
        name
    } else {
        names.iter().position(|&other| other == name).unwrap_or(name)
    }
}

/// A number stays a number and a word a word, since a sum that nothing reads can still have a fault.
fn erased(value: Word) -> Word {
    if value.as_number().is_some() { Word::ZERO } else { Word::symbol(Default::default()) }
}

impl Table {
    /// The one word of a fact without arguments is only padding.
    fn stored_columns(&self) -> usize {
        usize::from(self.relation.arity) + usize::from(self.relation.is_counter())
    }
}

struct Decoder<'a> {
    bytes: &'a [u8],
    timers: &'a mut Vec<Timer>,
    model: &'a Model<'a>,
}

pub(crate) fn decode(
    model: &Model,
    bytes: &[u8],
    State { snapshot, timers, age, faults }: &mut State,
) {
    timers.clear();
    let mut key = Decoder { bytes, timers, model };
    let first = key.number();
    (*faults, *age) = (first as u8 & 15, (first >> 4) as i64);
    snapshot.offers.splice(
        ..,
        model.scripts.iter().map(|_| key.flagged()).map(|(recency, ready)| (recency as u32, ready)),
    );
    let presences = [Presence::Here, Presence::Away, Presence::Gone];
    snapshot.actors.splice(
        ..,
        model
            .actor_words
            .iter()
            .map(|_| key.flagged())
            .map(|(presence, barred)| (presences[presence as usize], barred)),
    );
    snapshot.props.splice(.., model.prop_words.iter().map(|_| key.number() == 1));
    let (offer, closes_at) = key.flagged();
    (snapshot.offer, snapshot.closes_at) = ((offer as usize).checked_sub(1), closes_at);
    snapshot.kept.clear();
    snapshot
        .players
        .splice(.., (0..key.number()).map(|_| key.player(offer as usize - 1, &mut snapshot.kept)));
    snapshot.pauses.splice(
        ..,
        (0..key.number()).map(|_| {
            let (actor, (rule, until)) = (key.number() as usize, key.flagged());
            (actor, rule as u16, key.value(), until)
        }),
    );
    snapshot.failures.splice(
        ..,
        (0..key.number()).map(|_| (key.number() as usize, key.number() as u16, key.value())),
    );
    snapshot.tables.resize_with(model.tables(snapshot.offer).count(), Vec::new);
    for (rows, table) in snapshot.tables.iter_mut().zip(model.tables(snapshot.offer)) {
        rows.clear();
        rows.extend(table.fixed.iter().flatten());
        let words =
            if table.fixed.is_some() { 0 } else { key.number() as usize * table.relation.width() };
        rows.extend(
            (0..words).map(|_| if table.stored_columns() == 0 { Word::ZERO } else { key.value() }),
        );
    }
}

impl Decoder<'_> {
    fn player(&mut self, offer: usize, kept: &mut Vec<Word>) -> Player {
        let [actor, role, state] = [(); 3].map(|()| self.number());
        let entered = if state & 1 == 1 { timer_time(self.timer(false)) } else { 0 };
        let (running, waits_until) = self.flagged();
        let rule = (running >> 1).checked_sub(1).map(|rule| rule as u16);
        let (mut claims, is_twin) = ([0; 4], running & 1 == 1);
        let usage = rule.map(|rule| &self.model.usage.scripts[offer].rules[usize::from(rule)]);
        let share = usage.filter(|usage| usage.is_joint).map(|_| self.number());
        if let Some(usage) = usage {
            let words = if is_twin { 0 } else { self.number() as usize };
            claims[..words].iter_mut().for_each(|bits| *bits = self.number());
            kept.extend(usage.kept.iter().map(|_| if is_twin { Word::ZERO } else { self.value() }));
        }
        Player {
            actor: actor as usize,
            role: role as u8,
            state: (state >> 1) as u16,
            entered,
            rule,
            waits_until,
            claims,
            joint: share.map(|share| ((share >> 1) as u8, (share >> 9) as u8)),
            is_done: share.is_some_and(|share| share & 1 == 1),
        }
    }

    fn value(&mut self) -> Word {
        match self.number() {
            UNLISTED => Word(self.number().reverse_bits()),
            TIMER => timer_word(self.timer(true)),
            code => self.model.vocabulary[(code - LISTED) as usize],
        }
    }

    fn timer(&mut self, is_value: bool) -> usize {
        let timer = self.number() as usize;
        if timer == self.timers.len() {
            let zigzag = self.number();
            self.add_timer((zigzag >> 1) as i64 ^ -(zigzag as i64 & 1), is_value);
        }
        timer
    }

    fn flagged(&mut self) -> (u64, Timeout) {
        let number = self.number();
        (number >> 1, (number & 1 == 1).then(|| timer_time(self.add_timer(-1, false))))
    }

    fn add_timer(&mut self, elapsed: i64, is_value: bool) -> usize {
        self.timers.push(Timer { elapsed, is_value, origin: (Anchor::Now, 0) });
        self.timers.len() - 1
    }

    fn number(&mut self) -> u64 {
        let (mut number, mut shift) = (0, 0);
        while let Some(&byte) = self.bytes.split_off_first() {
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                break;
            }
            shift += 7;
        }
        number
    }
}
