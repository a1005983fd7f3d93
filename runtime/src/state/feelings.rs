//! What actors feel. It is kept among their own counters, under names that no script can write, so it is
//! saved, travels and is forgotten just as those are.
//!
//! All of an actor's intensities are as they were at one moment, and fade from there when they are read.

use super::entities::Actor;
use super::facts::{Facts, Label};
use super::shared::{FeelingRules, Shared};
use crate::basics::clock::{self, Time};
use crate::basics::emotion::Emotion;
use crate::basics::handle::Owner;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::{Kind, Relation, Scope};

/// By actor, emotion, and whom it is toward, which is 0 for the whole of it.
pub(crate) const INTENSITY: Relation = counter(".intensity", 3, 0.0);
/// The moment of the intensities, in microseconds.
pub(crate) const FELT_AT: Relation = counter(".felt_at", 1, 0.0);
/// By actor and goal.
pub(crate) const LIKELIHOOD: Relation = counter(".likelihood", 2, 0.5);
pub(crate) const RESERVED: [Relation; 3] = [INTENSITY, FELT_AT, LIKELIHOOD];

/// A feeling that has faded below this is gone.
const FAINTEST: f64 = 1e-12;

/// One actor's feelings as they are now.
pub(crate) struct Feelings<'a> {
    actor: Word,
    facts: Option<&'a Facts>,
    /// How much is left of what is stored.
    share: f64,
}

const fn counter(name: &str, arity: u8, unchanged: f64) -> Relation {
    Relation {
        name: Name::ascii(name),
        arity,
        scope: Scope::Actor,
        kind: Kind::Counter { unchanged },
        declared: false,
    }
}

/// Whether the name is one of those under which feelings are kept.
pub(crate) fn is_reserved(name: Name) -> bool {
    RESERVED.iter().any(|own| own.name == name)
}

pub(super) fn read(facts: Option<&Facts>, relation: &Relation, args: &[Word]) -> f64 {
    let changed = facts.and_then(|facts| facts.counter(facts.find(Label::of(relation))?, args));
    changed.unwrap_or(relation.unchanged())
}

/// The moment of the intensities among an actor's facts.
pub(crate) fn felt_at(facts: &Facts, actor: Word) -> Time {
    read(Some(facts), &FELT_AT, &[actor]) as Time
}

/// A number that is not finite, or that there is no room for, is not written.
pub(super) fn write(facts: &mut Facts, relation: &Relation, args: &[Word], value: f64) {
    let at = facts.find_or_add(Label::of(relation));
    if let Some(value) =
        Word::number(value).filter(|_| facts.has_room_for(1) || facts.counter(at, args).is_some())
    {
        facts.set_counter(at, args, value);
    }
}

fn key(actor: Word, emotion: Emotion, toward: Word) -> [Word; 3] {
    [actor, Word(f64::from(emotion as u8).to_bits()), toward]
}

impl FeelingRules {
    pub fn factor(self) -> f64 {
        self.fading.unwrap_or(0.8)
    }

    /// Seconds until only this share of a feeling is left, rounded well down. Waking early costs one more
    /// look, but waking late would change the run.
    pub fn time_to_fade_to(self, share: f64) -> f64 {
        if self.factor() == 1.0 {
            f64::INFINITY
        } else {
            libm::log(share) / libm::log(self.factor()) * (1.0 - 1e-6) - 1e-4
        }
    }

    /// The same, until a feeling of this intensity is gone.
    pub fn time_to_vanish(self, intensity: f64) -> f64 {
        self.time_to_fade_to(FAINTEST / intensity)
    }
}

impl Feelings<'_> {
    /// With no `toward`, the whole of it.
    pub fn intensity(&self, emotion: Emotion, toward: Option<Word>) -> f64 {
        let faded = self.share
            * read(self.facts, &INTENSITY, &key(self.actor, emotion, toward.unwrap_or(Word::ZERO)));
        if faded < FAINTEST { 0.0 } else { faded }
    }

    /// One of the moods.
    pub fn mood(&self, measure: usize) -> f64 {
        Emotion::ALL.iter().fold(0.0, |sum, &emotion| {
            sum + self.intensity(emotion, None) * emotion.mood()[measure]
        })
    }

    pub fn likelihood(&self, goal: Name) -> f64 {
        read(self.facts, &LIKELIHOOD, &[self.actor, Word::symbol(goal)])
    }
}

impl Shared {
    /// `record` is `None` for an actor whose feelings cannot be seen.
    pub fn feelings<'a>(&self, actor: Word, record: Option<&'a Actor>) -> Feelings<'a> {
        let facts = record.and_then(Actor::facts);
        let since = (read(facts, &FELT_AT, &[actor]) as Time).clamp(0, self.now);
        Feelings {
            actor,
            facts,
            share: libm::pow(self.feeling_rules.factor(), clock::seconds(self.now - since)),
        }
    }

    /// For feelings that were saved at the time `then`, and until then faded by `factor`.
    pub fn adopt_feelings(&mut self, actor: Word, factor: f64, then: Time) {
        let record = &mut self.entities.actors[actor.key().index];
        let at = record.facts().and_then(|facts| facts.find(Label::of(&INTENSITY)));
        if let Some(at) = at.filter(|_| factor != self.feeling_rules.factor() || then > self.now) {
            let since = (read(record.facts(), &FELT_AT, &[actor]) as Time).clamp(0, then);
            let (facts, share) =
                (record.facts_mut(), libm::pow(factor, clock::seconds(then - since)));
            facts.scale_counters(at, share, FAINTEST);
            write(facts, &FELT_AT, &[actor], then.min(self.now) as f64);
        }
    }

    /// Brings back the part of an emotion toward someone who was away. It has faded meanwhile.
    pub fn feel_again(&mut self, key: &[Word], intensity: f64, since: Time) {
        let passed = clock::seconds(self.now.saturating_sub(since).max(0));
        let faded = intensity * libm::pow(self.feeling_rules.factor(), passed);
        if faded >= FAINTEST {
            let facts = self.feelings_as_of_now(key[0]);
            write(facts, &INTENSITY, key, faded.max(read(Some(facts), &INTENSITY, key)));
        }
    }

    /// Stores an actor's intensities as they are now, and gives its facts.
    fn feelings_as_of_now(&mut self, actor: Word) -> &mut Facts {
        let index = actor.key().index;
        let share = self.feelings(actor, self.entities.actors.at(index)).share;
        let facts = self.entities.actors[index].facts_mut();
        let at = facts.find_or_add(Label::of(&INTENSITY));
        facts.scale_counters(at, share, FAINTEST);
        write(facts, &FELT_AT, &[actor], self.now as f64);
        facts
    }

    /// Adds to the whole of an emotion, and to its part toward someone.
    pub(super) fn stir(
        &mut self,
        actor: Word,
        emotion: Emotion,
        toward: Option<Word>,
        amount: f64,
    ) {
        if amount < FAINTEST {
            return;
        }
        let (index, facts) = (actor.key().index, self.feelings_as_of_now(actor));
        for key in [Word::ZERO].into_iter().chain(toward).map(|toward| key(actor, emotion, toward))
        {
            write(facts, &INTENSITY, &key, read(Some(facts), &INTENSITY, &key) + amount);
        }
        self.mentioned.extend(toward.map(|other| (other, Owner::of_actor(index))));
    }
}
