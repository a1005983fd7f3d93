//! Whoever looks on while conditions are answered, and may answer for chance and the clock.

use crate::basics::event::NoRoom;
use crate::basics::handle::LocationId;
use crate::basics::name::Name;
use crate::basics::spot::Spot;
use crate::basics::value::Word;
use crate::format::Address;

/// Each method has the answer of plain play as its default.
pub(crate) trait Watcher {
    /// If not, the machine may take shortcuts that only the result would not show.
    fn is_watching(&self) -> bool {
        true
    }

    /// An address at which a match counts as found.
    fn stop(&self) -> Option<Address> {
        None
    }

    /// Whether it wants each match that some shuffle could put first, and each rule that could be drawn.
    fn tries_every_draw(&self) -> bool {
        false
    }

    /// Whether candidates are tried as they are listed, and not shuffled.
    fn keeps_order(&self) -> bool {
        self.tries_every_draw()
    }

    /// Whether the clock stands for many times at once. Then timeouts that look past must not be
    /// forgotten, and one line is as good as another.
    fn is_searching(&self) -> bool {
        false
    }

    /// Whether the clock has reached a time, in seconds, or `strictly` passed it.
    fn has_come(&mut self, _time: f64, _strictly: bool) -> Option<bool> {
        None
    }

    /// Where between its limits a `.rand` falls, from 0 to 1.
    fn fraction(&mut self, _: Moment, _: Address, _limits: [f64; 2]) -> Option<f64> {
        None
    }

    /// Whether things may stand anywhere. Then any could be the closest, and it answers for distances.
    fn is_adrift(&self) -> bool {
        false
    }

    /// What the `.distance` at an address comes to. For an `.infrontOf`, anything above 0 is yes.
    fn measure(&mut self, _: Moment, _: Address) -> Option<f64> {
        None
    }

    /// A match of a precondition will not do.
    fn passes_over(&mut self, _: Refusal) {}

    /// That match would have visited this place.
    fn finds_no_room(&mut self, _: LocationId, _: NoRoom) {}

    /// A rule enters a choice with this score or weight.
    fn weighs(&mut self, _rule: u16, _number: f64) {}

    /// A match of a rule with a point query has this score.
    fn scores(&mut self, _rule: u16, _: Spot, _score: f64) {}

    /// While it tries every draw: this rule could fire with these slots.
    fn may_fire(&mut self, _rule: u16, _slots: &[Word]) {}
}

/// Plain play.
pub(crate) struct Unwatched;

impl Watcher for Unwatched {
    #[inline(always)]
    fn is_watching(&self) -> bool {
        false
    }
}

/// When something is drawn.
#[derive(Clone, Copy)]
#[cfg_attr(
    not(feature = "explore"),
    expect(dead_code, reason = "only the tools' watchers look at it")
)]
pub struct Moment {
    /// The script that is playing.
    pub script: Name,
    /// How many firings and finishes there have been at the location.
    pub step: u64,
}

/// Why a match of a precondition will not do, in the order in which that is found out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Refusal {
    /// It has failed at this target, in the task or the plan that is under way.
    Tried,
    Paused,
    /// There is another, at a target that has not failed, or not so lately.
    FailedBefore,
    /// A place that it would visit has no room, or is no place.
    NoRoom,
    /// A partner is busy, or is no other actor of the scene.
    NoPartner,
    /// A `NEXT_ROLE` has no room, or asks for other tags.
    RoleTaken,
    NoLine,
    /// Its `UNTIL` or its goal holds, and firing it would change nothing.
    AlreadyOver,
}
