//! What a performance or a rerun tells whoever watches it.

use std::io;

use loiter_project::stage::Change;
use loiter_runtime::explore::JournalEntry;
use loiter_runtime::{ActorId, Event, LocationId, Name, World};

use crate::closing::CutShort;
use crate::verdict::Verdict;
use crate::view::{View, is_hidden};

/// Who is said to have done what the stage does.
pub(crate) const GAME: &str = "(game)";

/// Something that the audience is told.
#[derive(Clone, Copy)]
pub enum Happening<'a> {
    /// The runtime's word.
    Event(Event<'a>),
    /// What the runtime kept from the game. Only for an audience that [overhears](Audience::OVERHEARS).
    Unseen(Event<'a>),
    /// The stage raised a fact or changed a counter.
    Raised {
        /// As the stage file has it.
        fact: &'a str,
        /// Where, unless it is the world's or an actor's.
        location: Option<LocationId>,
    },
    /// The stage tried to raise a fact or change a counter, and nothing came of it.
    Lost {
        /// As the stage file has it.
        fact: &'a str,
        /// Where, unless it is the world's or an actor's.
        location: Option<LocationId>,
        /// Why.
        reason: Loss,
    },
    /// A scene's closing ran out while an actor was busy.
    CutShort(CutShort),
    /// An actor's walk has just failed, because walls leave it no way.
    NoWay(ActorId),
    /// The stage consumed a fact.
    Consumed {
        /// As the stage file has it.
        fact: &'a str,
        /// Where, unless it is the world's or an actor's.
        location: Option<LocationId>,
    },
    /// The stage spawned an actor.
    Spawned(&'a str),
    /// In a playback, an actor came near enough to be cast.
    Admitted(&'a str),
    /// The stage despawned an actor or a prop.
    Despawned(&'a str),
    /// The stage told an actor of an event that bears on one of its goals.
    Appraised {
        /// Whose goal it is.
        actor: &'a str,
        /// The goal.
        goal: Name,
        /// Above 0 the event brings it nearer.
        congruence: f64,
    },
    /// The stage did something to an actor.
    Changed {
        /// To whom.
        actor: &'a str,
        /// What.
        change: &'a Change,
    },
    /// The stage began a skip.
    Skipping {
        /// How long it is.
        seconds: f64,
    },
    /// The stage set the time of day, to what the view now says.
    TimeSet,
    /// The stage held a location, or let it go.
    Held {
        /// Which one.
        location: LocationId,
        /// Whether it is held from now on.
        is_held: bool,
    },
    /// An expectation was checked.
    Judged(Verdict<'a>),
}

/// Why a fact that the stage raised was lost.
#[derive(Clone, Copy)]
pub enum Loss {
    /// It is a scene's, and none runs there.
    NoScene,
    /// It is a scene's, and the one that runs there does not declare it.
    Undeclared,
    /// It is a scene's, and names an actor who is not in that scene.
    Outsider,
    /// It names an actor or a prop that is not in the world.
    Absent,
    /// It is a routine's, and the actor has none that declares it.
    NoRoutine,
}

impl Loss {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::NoScene => "no-scene",
            Self::Undeclared => "undeclared",
            Self::Outsider => "outsider",
            Self::Absent => "absent",
            Self::NoRoutine => "no-routine",
        }
    }
}

/// Whoever is told what happens. A closure will do.
pub trait Audience {
    /// Whether it is also to be told how facts change, which takes time.
    const FOLLOWS_FACTS: bool = false;

    /// Whether it is to be told of the firings, states and refused visits of the unseen.
    const HEARS_THE_UNSEEN: bool = true;

    /// Whether it is also to be told what else the unseen do, of which a game hears nothing.
    const OVERHEARS: bool = false;

    /// An error ends the performance.
    fn hear(&mut self, view: &View, happening: Happening) -> io::Result<()>;

    /// A rule or a departure has changed these facts.
    fn read(&mut self, _: &View, _: &JournalEntry) {}

    /// Facts may have changed in a way that the journal does not list. The last argument says by whom.
    fn look(&mut self, _: &View, _: &World, _: &str) {}
}

/// Whether an event tells how the script of an actor runs whom the game does not see.
pub(crate) fn traces_the_unseen(world: &World, event: Event) -> bool {
    match event {
        Event::Fired { actor, .. }
        | Event::Entered { actor, .. }
        | Event::TurnedAway { actor, .. } => is_hidden(world, actor),
        _ => false,
    }
}

impl<F: FnMut(&View, Happening) -> io::Result<()>> Audience for F {
    #[inline]
    fn hear(&mut self, view: &View, happening: Happening) -> io::Result<()> {
        self(view, happening)
    }
}
