//! The one answer to "may this scene start?", for casting, for visitors and for all who ask about it.

use super::matcher::Matcher;
use super::source::FactSource;
use super::watcher::Watcher;
use crate::basics::clock::Time;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::{Address, Scope};

/// What keeps a script from starting, however many actors there are.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "explore"), expect(dead_code, reason = "only the tools say which it is"))]
pub(crate) enum Blocker {
    /// The location has no prop of this kind.
    NoProp(Name),
    /// It is over at this time.
    Cooldown(Time),
    /// This row is false.
    When(Address),
}

impl<S: FactSource, W: Watcher + ?Sized> Matcher<'_, S, W> {
    /// The first thing in the way of the view's script, whose cooldown there ends at `ready_at`.
    /// What could change that, and any fault, is left in the machine.
    pub fn blocker(&mut self, ready_at: Time) -> Option<Blocker> {
        let (script, view) = (self.view.script, self.view);
        let mut kinds =
            (0..=u16::MAX).zip(&script.relations).filter(|(_, it)| it.scope == Scope::Prop);
        let missing = kinds.find(|(kind, _)| view.rows(*kind, Word::NOTHING).next().is_none());
        self.machine.begin_look(None);
        if let Some((_, kind)) = missing {
            Some(Blocker::NoProp(kind.name))
        } else if self.must_wait_for(ready_at) {
            Some(Blocker::Cooldown(ready_at))
        } else {
            script.when.iter().find(|&&when| !self.holds(when)).map(|&when| Blocker::When(when))
        }
    }
}
