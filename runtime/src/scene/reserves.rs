//! Gives a routine at its start the memory that it will need, so that a life lies on few pages.
//!
//! Whatever grows later is put far from the rest, and in a large world each page costs a wait.

use super::play::Play;
use crate::basics::handle::ActorId;
use crate::format::{Kind, Rule, Scope};

/// For the events that wait in a routine that hears. A crowd seldom signals more at once.
const WORDS_FOR_SIGNALS: usize = 20;
/// For the counters that an actor has yet to change. It may never need those of a large script.
const MOST_WORDS_FOR_COUNTERS: usize = 16;

impl Play<'_> {
    pub(super) fn reserve_for_routine(&mut self, actor: ActorId) {
        let (script, record) = (self.script, &mut self.shared.entities.actors[actor.0.index]);
        let facts = record.facts_mut();
        let relations = script.relations.iter().zip(&script.labels);
        let counters = relations.filter(|(it, _)| it.scope == Scope::Actor && it.is_counter());
        let unchanged = counters.filter(|&(_, &label)| facts.find(label).is_none());
        let words: usize = unchanged.map(|(_, label)| 1 + label.width()).sum();
        facts.reserve(words.min(MOST_WORDS_FOR_COUNTERS));

        let any_rule = |test: fn(&Rule) -> bool| script.rules.iter().any(test);
        let visits = any_rule(Rule::visits);
        if visits {
            // A visit that is paused is kept beside the next.
            record.life_mut().visits.reserve_exact(1 + usize::from(any_rule(|rule| rule.pauses)));
        }
        if visits || any_rule(|rule| rule.cooldown.is_some()) {
            self.scene.extras_mut(0);
        }
        if script.notices_outsiders && script.relations.iter().any(|it| it.kind == Kind::Event) {
            self.scene.facts.reserve(WORDS_FOR_SIGNALS);
        }
    }
}
