//! What the day view shows: where everyone has been, their needs, and the time of day.
//!
//! It is read off the world as the run is played ahead, so that showing a day plays nothing again.

use std::collections::BTreeMap;

use loiter_runtime::{ActorId, Name};
use loiter_stage::View;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lives;
use crate::log::{Entry, Kind};
use crate::needs::{Course, corners, needs_of};
use crate::shapes::{DayRow, Hours, Life, NeedCurve, Place, Spell, Stay};
use crate::time::Time;

/// A few things change with no entry in the log, such as a `.wait` that ends. So often it looks at everyone.
const ROUND: Time = 1_000_000;

#[derive(Default)]
pub struct Diary {
    /// In order of appearance.
    people: Vec<Person>,
    numbers: FxHashMap<String, usize>,
    hours: Dated<Hours>,
    /// The times at which skips began and ended, by turns.
    skips: Dated<Time>,
    places: BTreeMap<String, String>,
    next_round: Time,
}

struct Person {
    name: String,
    /// `None` while it is not in the world.
    spells: Dated<(Time, Option<Life>)>,
    needs: BTreeMap<String, Dated<Course>>,
}

/// Each item with the number of the step that gave it, so that the later ones can be forgotten.
struct Dated<T> {
    items: Vec<T>,
    steps: Vec<usize>,
}

impl<T> Default for Dated<T> {
    fn default() -> Self {
        Self { items: Vec::new(), steps: Vec::new() }
    }
}

impl<T> Dated<T> {
    /// Adds an item, unless the last one `says` as much.
    fn note(&mut self, step: usize, item: T, says: impl Fn(&T, &T) -> bool) {
        if !self.items.last().is_some_and(|last| says(last, &item)) {
            self.items.push(item);
            self.steps.push(step);
        }
    }

    fn forget_after(&mut self, step: usize) {
        let kept = self.steps.partition_point(|&at| at <= step);
        self.items.truncate(kept);
        self.steps.truncate(kept);
    }
}

impl Diary {
    /// Whether a step with these entries is worth a look.
    pub fn is_due(&self, now: Time, entries: &[Entry]) -> bool {
        !entries.is_empty() || now >= self.next_round
    }

    pub fn note(&mut self, view: &View, step: usize, entries: &[Entry]) {
        let is_round = view.now() >= self.next_round || entries.iter().any(Entry::is_of_the_game);
        if is_round {
            self.next_round = (view.now() / ROUND + 1) * ROUND;
            self.note_places(view);
        }
        self.note_the_time(view, step);
        let holders = entries.iter().filter_map(|entry| match &entry.kind {
            Kind::Fact { holder, .. } => Some(&**holder),
            _ => None,
        });
        let named = entries.iter().map(|entry| &*entry.who).chain(holders);
        let mut wanted: FxHashSet<usize> =
            named.filter_map(|name| self.numbers.get(name).copied()).collect();
        wanted.extend(0..if is_round { self.people.len() } else { 0 });
        let needs = needs_of(view.world());
        for actor in view.world().actors() {
            let number = self.numbers.get(view.actor(actor)).copied();
            if number.is_none_or(|number| wanted.remove(&number)) {
                let number = number.unwrap_or_else(|| self.enrol(view.actor(actor)));
                self.people[number].note(view, step, actor, &needs);
            }
        }
        for gone in wanted {
            self.people[gone].spells.note(step, (view.now(), None), |last, _| last.1.is_none());
        }
    }

    pub fn forget_after(&mut self, step: usize) {
        for person in &mut self.people {
            person.spells.forget_after(step);
            person.needs.values_mut().for_each(|courses| courses.forget_after(step));
        }
        self.people.retain(|person| !person.spells.items.is_empty());
        self.numbers = self.people.iter().map(|person| person.name.clone()).zip(0..).collect();
        self.hours.forget_after(step);
        self.skips.forget_after(step);
        self.next_round = 0;
    }

    /// In order of appearance.
    pub fn people(&self) -> Vec<&str> {
        self.people.iter().map(|person| &*person.name).collect()
    }

    pub fn hours(&self) -> Vec<Hours> {
        self.hours.items.clone()
    }

    pub fn skips(&self) -> Vec<Stay> {
        let skip = |ends: &[Time]| Stay { from: ends[0], to: ends.get(1).copied() };
        self.skips.items.chunks(2).map(skip).collect()
    }

    pub fn places(&self) -> Vec<Place> {
        let place =
            |(name, kind): (&String, &String)| Place { name: name.clone(), kind: kind.clone() };
        self.places.iter().map(place).collect()
    }

    /// An actor's spells that touch a stretch of time.
    pub fn row(&self, actor: &str, [from, to]: [Time; 2]) -> DayRow {
        let all = self.person(actor).map_or(&[][..], |person| &person.spells.items);
        let first = all.partition_point(|spell| spell.0 <= from).saturating_sub(1);
        let spells = (first..all.len()).take_while(|&at| all[at].0 <= to).filter_map(|at| {
            let ((from, life), to) = (&all[at], all.get(at + 1).map(|next| next.0));
            (to != Some(*from)).then_some(Spell { from: *from, to, life: life.clone()? })
        });
        DayRow { actor: actor.to_owned(), spells: spells.collect() }
    }

    pub fn needs(&self, actor: &str, [from, to]: [Time; 2]) -> Vec<NeedCurve> {
        let Some(person) = self.person(actor) else { return Vec::new() };
        let gone = person.spells.items.last().filter(|last| last.1.is_none());
        let to = gone.map_or(to, |gone| gone.0.min(to));
        let curves = person.needs.iter().filter(|(_, courses)| !courses.items.is_empty());
        let curve = |(name, courses): (&String, &Dated<Course>)| NeedCurve {
            name: name.clone(),
            points: corners(&courses.items, [from, to]),
        };
        curves.map(curve).collect()
    }

    fn person(&self, name: &str) -> Option<&Person> {
        self.numbers.get(name).map(|&number| &self.people[number])
    }

    fn enrol(&mut self, name: &str) -> usize {
        let (spells, needs) = Default::default();
        self.numbers.insert(name.to_owned(), self.people.len());
        self.people.push(Person { name: name.to_owned(), spells, needs });
        self.people.len() - 1
    }

    fn note_the_time(&mut self, view: &View, step: usize) {
        let (world, (day, hour)) = (view.world(), view.time_of_day());
        let day_length = world.day_length().as_micros() as Time;
        let hours = Hours { time: view.now(), hours: f64::from(day) * 24.0 + hour, day_length };
        self.hours.note(step, hours, |last, now| {
            let passed = (now.time - last.time) as f64 * 24.0 / last.day_length as f64;
            last.day_length == now.day_length && (last.hours + passed - now.hours).abs() < 1e-4
        });
        if world.skip_left().is_some() != (self.skips.items.len() % 2 == 1) {
            self.skips.note(step, view.now(), |_, _| false);
        }
    }

    fn note_places(&mut self, view: &View) {
        let world = view.world();
        for place in world.locations() {
            if !self.places.contains_key(view.location(place)) {
                let script = world.scripts(place).into_iter().flatten().next();
                let kind = script.map(|script| view.name(script).into()).unwrap_or_default();
                self.places.insert(view.location(place).into(), kind);
            }
        }
    }
}

impl Person {
    fn note(&mut self, view: &View, step: usize, actor: ActorId, needs: &[(Name, f64)]) {
        let (world, now) = (view.world(), view.now());
        self.spells.note(step, (now, Some(lives::life(view, actor))), |last, new| last.1 == new.1);
        for &(need, rate) in needs {
            let Ok(value) = world.counter(actor, need, &[actor.into()]) else { continue };
            let courses = self.needs.entry(view.name(need).into()).or_default();
            courses
                .note(step, Course::new(world, now, value, rate), |last, new| last.includes(*new));
        }
    }
}
