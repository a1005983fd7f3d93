//! The one answer to "may this scene start?", for casting and for all who ask about it.

use crate::basics::clock::Time;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::{Address, Scope};
use crate::scene::play::Play;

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

/// The first thing in the way of the script of `play`, whose cooldown there ends at `ready_at`.
/// What could change that, and any fault, is left in the machine.
pub(crate) fn blocker(play: &mut Play, ready_at: Time) -> Option<Blocker> {
    let (script, view) = (play.script, play.view());
    let mut kinds = (0..=u16::MAX).zip(&script.relations).filter(|(_, it)| it.scope == Scope::Prop);
    let missing = kinds.find(|(kind, _)| view.rows(*kind, Word::NOTHING).next().is_none());
    play.machine.begin_look(None);
    if let Some((_, kind)) = missing {
        Some(Blocker::NoProp(kind.name))
    } else if play.must_wait_for(ready_at) {
        Some(Blocker::Cooldown(ready_at))
    } else {
        script.when.iter().find(|&&when| !play.test(when)).map(|&when| Blocker::When(when))
    }
}

/// The same for those who only ask. A fault is left for casting to find and report.
pub(crate) fn ask_blocker(play: &mut Play, ready_at: Time) -> Option<Blocker> {
    play.machine.refill_budget();
    let blocker = blocker(play, ready_at);
    play.machine.faults.clear();
    blocker
}
