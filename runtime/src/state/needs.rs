//! Counters that move by themselves as the hours pass.
//!
//! A need is stored as what it would have been when the world began, so nothing has to update it.

use super::facts::Label;
use super::shared::Shared;
use crate::basics::name::Name;
use crate::basics::value::{Word, counter_sum};

/// The value of a need that is stored as `stored`, once so many hours have been lived.
pub(crate) fn level(stored: f64, rate: f64, hours: f64) -> f64 {
    counter_sum(stored, rate * hours).clamp(0.0, 1.0)
}

impl Shared {
    #[inline]
    pub fn need_rate(&self, name: Name) -> Option<f64> {
        self.needs.iter().find(|need| need.relation.name == name).map(|need| need.rate)
    }

    /// The value of any counter, from the number in its row.
    #[inline]
    pub fn counter_value(&self, name: Name, stored: f64) -> f64 {
        let rate = self.need_rate(name);
        rate.map_or(stored, |rate| level(stored, rate, self.day.hours_lived(self.now)))
    }

    /// The number to put in the row of any counter, for it to have this value.
    #[inline]
    pub fn counter_row(&self, name: Name, value: f64) -> f64 {
        let rate = self.need_rate(name);
        rate.map_or(value, |rate| value.clamp(0.0, 1.0) - rate * self.day.hours_lived(self.now))
    }

    /// Starts each need that an actor lacks.
    pub fn start_needs(&mut self, actor: Word) {
        for at in 0..self.needs.len() {
            let relation = self.needs[at].relation;
            let stored = Word::number(self.counter_row(relation.name, relation.unchanged()));
            let facts = self.entities.actors[actor.key().index].facts_mut();
            let table = facts.find_or_add(Label::of(&relation));
            if facts.counter(table, &[actor]).is_none() {
                facts.set_counter(table, &[actor], stored.unwrap_or(Word::ZERO));
            }
        }
    }
}
