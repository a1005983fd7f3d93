//! What a world tells the game.

use std::fmt;

use super::handle::{ActorId, LocationId, Ticket};
use super::name::{Name, TextId};
use super::value::Value;

/// Something that happened in a [`World`](crate::World).
///
/// Each `Started` is followed, sooner or later, by exactly one `Finished`, `Failed` or `Cancelled`
/// with its ticket. `.wait` and rules without an action give none of the four.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names and types say it all")]
pub enum Event<'a> {
    /// A location began to play a script. Its first actors join next.
    #[non_exhaustive]
    SceneStarted { location: LocationId, script: Name },
    /// A scene began closing.
    #[non_exhaustive]
    SceneClosing { location: LocationId, reason: CloseReason },
    /// A scene's last actor has left.
    #[non_exhaustive]
    SceneEnded { location: LocationId, script: Name },
    /// An actor was cast. The scene directs it until it has `Left`.
    #[non_exhaustive]
    Joined { location: LocationId, actor: ActorId, role: Name, reason: JoinReason },
    /// An actor is free again.
    #[non_exhaustive]
    Left { location: LocationId, actor: ActorId, reason: LeaveReason },
    /// The game should play this action, then report on its ticket. If the actor has just come into
    /// sight, the action has been under way for `elapsed` seconds.
    #[non_exhaustive]
    Started {
        ticket: Ticket,
        location: LocationId,
        actor: ActorId,
        action: Name,
        args: &'a [Value],
        modifiers: Modifiers<'a>,
        site: Site,
        elapsed: f64,
    },
    /// An action succeeded. If the game is still playing it, it should stop.
    #[non_exhaustive]
    Finished { ticket: Ticket, actor: ActorId, action: Name, reason: FinishReason },
    /// An action failed. If the game is still playing it, it should stop.
    #[non_exhaustive]
    Failed { ticket: Ticket, actor: ActorId, action: Name, reason: FailReason },
    /// The scene no longer wants this action. The game should stop playing it.
    #[non_exhaustive]
    Cancelled { ticket: Ticket, actor: ActorId, action: Name, reason: CancelReason },
    /// A script went wrong. Worth logging; the world goes on. If a scene spins while a rule that would
    /// match is paused, as after a failure, that rule is the `cause`.
    #[non_exhaustive]
    Fault { location: LocationId, kind: FaultKind, site: Site, cause: Option<Site> },
    /// A rule fired, with or without an action. Only while [tracing](crate::World::set_tracing).
    #[non_exhaustive]
    Fired { location: LocationId, actor: ActorId, site: Site },
    /// An actor entered a state. Only while [tracing](crate::World::set_tracing).
    #[non_exhaustive]
    Entered { location: LocationId, actor: ActorId, state: Name },
    /// An actor would have visited a place, or did, and was not let in. The first is told as the actor
    /// fires another rule instead. Only while [tracing](crate::World::set_tracing).
    #[non_exhaustive]
    TurnedAway { location: LocationId, actor: ActorId, reason: NoRoom },
    /// An actor has taken another role in its scene, by `NEXT_ROLE`.
    #[non_exhaustive]
    RoleChanged { location: LocationId, actor: ActorId, role: Name },
}

impl<'a> Event<'a> {
    /// If it starts an action that has a line, that line with the values to fill it in.
    pub fn line(&self) -> Option<Line<'a>> {
        let Self::Started { modifiers: Modifiers { listed, values }, .. } = *self else {
            return None;
        };
        let at = listed.iter().position(|modifier| modifier.name == LINE)?;
        let [Value::Text(text), Value::Actor(speaker), ..] =
            values[listed[at].first_arg as usize..]
        else {
            return None;
        };
        Some(Line { text, speaker, variables: Modifiers { listed: &listed[at + 1..], values } })
    }
}

/// A line that is being said. The crate `loiter-formatter` fills it in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line<'a> {
    /// Its words, before anything is filled in.
    pub text: TextId,
    /// Who says it.
    pub speaker: ActorId,
    variables: Modifiers<'a>,
}

impl<'a> Line<'a> {
    /// What its text can name: `Me` for the speaker, and then each variable of its group.
    pub fn values(&self) -> impl Iterator<Item = (Name, Value)> + use<'a> {
        let variables = self.variables.iter().filter_map(|it| Some((it.name, *it.args.first()?)));
        [(Name::ascii("me"), self.speaker.into())].into_iter().chain(variables)
    }
}

/// A line is stored as further modifiers, so that an action without one pays nothing. The first has this
/// name, which no script can spell, and then comes one for each variable.
pub(crate) const LINE: Name = Name::ascii(".line");

/// One term of a rule's `ACTION_MODIFIER`, such as `slowly` or `volume(2)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Modifier<'a> {
    /// Its name.
    pub name: Name,
    /// Its arguments.
    pub args: &'a [Value],
}

/// The modifiers of a started action.
#[derive(Clone, Copy)]
pub struct Modifiers<'a> {
    pub(crate) listed: &'a [ListedModifier],
    pub(crate) values: &'a [Value],
}

/// A modifier whose arguments are a stretch of a longer list of values.
#[derive(Clone, Copy)]
pub(crate) struct ListedModifier {
    pub name: Name,
    pub first_arg: u32,
    pub args: u32,
}

impl<'a> Modifiers<'a> {
    /// Each of them, in the order written.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Modifier<'a>> + use<'a> {
        let own = self.listed.iter().take_while(|modifier| modifier.name != LINE).count();
        self.with_line().take(own)
    }

    pub(crate) fn with_line(&self) -> impl ExactSizeIterator<Item = Modifier<'a>> + use<'a> {
        let values = self.values;
        self.listed.iter().map(move |&ListedModifier { name, first_arg, args }| Modifier {
            name,
            args: &values[first_arg as usize..][..args as usize],
        })
    }

    /// The arguments of the first modifier with this name, if there is one.
    pub fn get(&self, name: Name) -> Option<&'a [Value]> {
        self.iter().find(|modifier| modifier.name == name).map(|modifier| modifier.args)
    }
}

impl PartialEq for Modifiers<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Modifiers<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// A cell of a script. [`Symbols::cell`](crate::Symbols::cell) says where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Site {
    /// The script that was playing. The cell may be in one that it includes.
    pub script: Name,
    /// The cell's number within this build of the script.
    pub cell: u32,
}

impl Site {
    /// The site with these fields, such as from a log of a game that had no symbols.
    pub const fn new(script: Name, cell: u32) -> Self {
        Self { script, cell }
    }
}

/// Declares an enum together with the fixed word for each of its variants.
macro_rules! reasons {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            /// Files number them by their place here, so a new one goes last. Not part of the public API.
            #[doc(hidden)]
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// A word for logs, the same that `loiter run --format jsonl` prints.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }
        }
    };
}

reasons! {
    /// Why an actor joined.
    JoinReason {
        /// It is in the cast with which the scene starts.
        Opening = "opening",
        /// It fills a role that had fallen below its `MIN`.
        Replacement = "replacement",
        /// It came to a running scene that had room.
        Arrival = "arrival",
        /// It joined while it was unseen, and has now come into sight.
        Seen = "seen",
    }
}

reasons! {
    /// Why an actor left.
    LeaveReason {
        /// Its rule said `TERMINATE`.
        Terminated = "terminated",
        /// The scene was closing, and had no rule for it.
        Closed = "closed",
        /// The scene had been closing for as long as its script allows.
        TimedOut = "timed-out",
        /// The game stopped a scene that was already closing.
        Stopped = "stopped",
        /// The game took it out.
        TakenOut = "taken-out",
        /// The game removed it from the world.
        Despawned = "despawned",
        /// The game removed the location.
        LocationRemoved = "location-removed",
        /// The scene would not come to rest.
        Fault = "fault",
        /// The scripts were edited, and its scene's script or one of the roles is gone.
        Reloaded = "reloaded",
        /// The rule that brought it there has taken it away again.
        CalledAway = "called-away",
        /// Its rule said `failed` under `TERMINATE`.
        TurnedAway = "turned-away",
        /// It left while it was unseen, and has now come into sight.
        Seen = "seen",
    }
}

reasons! {
    /// Why a scene began closing.
    CloseReason {
        /// A rule said `scene` under `TERMINATE`.
        Terminated = "terminated",
        /// The game stopped it.
        Stopped = "stopped",
        /// A role was below its `MIN`, and nobody could fill it.
        BelowMin = "below-min",
    }
}

reasons! {
    /// Why an action finished.
    FinishReason {
        /// The game said so.
        Reported = "reported",
        /// Its rule's `UNTIL` came true.
        Until = "until",
        /// It was a `listen`, and the speaker has finished the line.
        LineOver = "line-over",
    }
}

reasons! {
    /// Why an action failed.
    FailReason {
        /// The game said so.
        Reported = "reported",
        /// Its rule's `WHILE` turned false.
        While = "while",
        /// An actor among its arguments left the scene.
        ArgumentLeft = "argument-left",
        /// An actor or prop among its arguments was removed from the world.
        ArgumentDespawned = "argument-despawned",
        /// Its deferred effects had a fault.
        Fault = "fault",
    }
}

reasons! {
    /// Why a place does not take a visitor.
    NoRoom {
        /// Every role that fits is taken, counting those who are on their way.
        Full = "full",
        /// A `when`, a `cooldown` or a missing prop keeps its script from starting, or it has none.
        Shut = "shut",
        /// Its scene is closing.
        Closing = "closing",
        /// The game is holding it.
        Held = "held",
        /// `REJOIN`, `JOIN` or the game keeps this actor out.
        KeptOut = "kept-out",
        /// It has no such role, or none that fits the actor's tags.
        NoRole = "no-role",
        /// The rule failed there a moment ago.
        FailedLately = "failed-lately",
        /// The actor waited at the door, and the others that the script needs never came.
        NobodyCame = "nobody-came",
        /// Its scene sent the actor away with `TERMINATE` `failed`.
        SentAway = "sent-away",
    }
}

reasons! {
    /// Why an action was cancelled.
    CancelReason {
        /// An `INTERRUPT` rule took over.
        Interrupted = "interrupted",
        /// The scene began closing.
        Closing = "closing",
        /// Its actor is leaving. The `Left` event that follows says why.
        Leaving = "leaving",
        /// The scripts were edited, and its rule is changed or gone.
        Reloaded = "reloaded",
        /// Another rule cut in. The action starts again, with a new ticket, when that is over.
        Paused = "paused",
        /// The hours of its rule's `DURING` are over.
        OutOfHours = "out-of-hours",
        /// The game has changed the actor's routine, or taken it away.
        Stopped = "stopped",
        /// The actor has gone out of sight, and the runtime plays the rest.
        Unseen = "unseen",
        /// The task or plan that it was a part of has ended.
        Abandoned = "abandoned",
        /// It was a part of a joint action, and a partner has failed or dropped out.
        Partner = "partner",
    }
}

reasons! {
    /// What went wrong in a script.
    FaultKind {
        /// A value was of the wrong kind, such as a symbol in a sum.
        WrongKind = "wrong-kind",
        /// A result was not finite, such as after dividing by zero.
        NotFinite = "not-finite",
        /// A change would pass [`limits::FACTS`](crate::limits::FACTS).
        TooManyFacts = "too-many-facts",
        /// Casting would pass [`limits::SCENE_ACTORS`](crate::limits::SCENE_ACTORS).
        TooManyActors = "too-many-actors",
        /// A condition used up [`limits::MATCH_STEPS`](crate::limits::MATCH_STEPS).
        RunawayMatch = "runaway-match",
        /// A scene did not come to rest within its rounds or steps, and everyone left.
        Spinning = "spinning",
        /// A `never` row was true. Only while [checking](crate::World::set_checking).
        Never = "never",
        /// A visit is to a place that the actor came from, or would pass
        /// [`limits::NESTED_VISITS`](crate::limits::NESTED_VISITS).
        CircularVisit = "circular-visit",
        /// A task or a plan would pass [`limits::NESTED_TASKS`](crate::limits::NESTED_TASKS).
        TooDeep = "too-deep",
        /// A search for a plan passed [`limits::PLAN_SITUATIONS`](crate::limits::PLAN_SITUATIONS) or
        /// [`limits::PLAN_WORK`](crate::limits::PLAN_WORK).
        SearchTooLong = "search-too-long",
        /// A `COST` came to less than 0.
        NegativeCost = "negative-cost",
        /// The game has not reported on an action for far too long, and may have lost its ticket. Only while
        /// [checking](crate::World::set_checking).
        Overdue = "overdue",
        /// A point is past [`limits::SPOT_METRES`](crate::limits::SPOT_METRES), or a `.spot` looks further than
        /// [`limits::SPOT_REACH`](crate::limits::SPOT_REACH).
        TooFar = "too-far",
    }
}
