//! The runtime's reasons, as one enum.

use std::ffi::{CStr, c_char};

/// Why something happened.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LoiterReason {
    /// This kind of event has none.
    #[default]
    None = 0,
    /// The game said so.
    Reported = 1,
    /// The rule's UNTIL came true.
    Until = 2,
    /// The rule's WHILE turned false.
    While = 3,
    /// An actor among the action's arguments left the scene.
    ArgumentLeft = 4,
    /// An actor, prop or location among them was removed.
    ArgumentDespawned = 5,
    /// An INTERRUPT rule took over.
    Interrupted = 6,
    /// The scene began closing, or is closing when a visitor comes.
    Closing = 7,
    /// The actor is leaving. The LEFT that follows says why.
    Leaving = 8,
    /// The scripts were edited.
    Reloaded = 9,
    /// The script had a fault.
    Fault = 10,
    /// The actor is in the cast with which the scene starts.
    Opening = 11,
    /// It fills a role that had fallen below its MIN.
    Replacement = 12,
    /// It came to a running scene that had room.
    Arrival = 13,
    /// A rule's TERMINATE.
    Terminated = 14,
    /// The scene was closing, and had no rule for the actor.
    Closed = 15,
    /// The scene had been closing for as long as its script allows.
    TimedOut = 16,
    /// The game stopped the scene, or changed the actor's routine.
    Stopped = 17,
    /// The game took the actor out.
    TakenOut = 18,
    /// The game removed the actor.
    Despawned = 19,
    /// The game removed the location.
    LocationRemoved = 20,
    /// A role was below its MIN, and nobody could fill it.
    BelowMin = 21,
    /// Another rule or the game cut in. The action may start again afterwards, with a new ticket.
    Paused = 22,
    /// The hours of the rule's DURING are over.
    OutOfHours = 23,
    /// The actor has gone out of sight, and the runtime plays the rest.
    Unseen = 24,
    /// It joined or left while it was unseen, and has now come into sight.
    Seen = 25,
    /// Its own rule took it away, or the game changed or suspended its routine.
    CalledAway = 26,
    /// Its rule said `failed` under TERMINATE.
    TurnedAway = 27,
    /// Every role that fits a visitor is taken, counting those who are on their way.
    Full = 28,
    /// A `when`, a `cooldown` or a missing prop keeps the place's script from starting, or it has none.
    Shut = 29,
    /// The game is holding the place.
    Held = 30,
    /// REJOIN, JOIN or the game keeps the visitor out.
    KeptOut = 31,
    /// The place has no such role, or none that fits the visitor's tags.
    NoRole = 32,
    /// The visitor's rule failed there a moment ago.
    FailedLately = 33,
    /// The visitor waited at the door, and the others that the script needs never came.
    NobodyCame = 34,
    /// The scene sent the visitor away with `failed` under TERMINATE.
    SentAway = 35,
    /// It was a `listen`, and the speaker has finished the line.
    LineOver = 36,
    /// The task or plan that it was a part of has ended.
    Abandoned = 37,
    /// It was a part of a joint action, and a partner has failed or dropped out.
    Partner = 38,
    /// This and those below are kinds of FAULT, which the language reference explains.
    WrongKind = 64,
    NotFinite = 65,
    TooManyFacts = 66,
    TooManyActors = 67,
    RunawayMatch = 68,
    Spinning = 69,
    Never = 70,
    CircularVisit = 71,
    TooDeep = 72,
    SearchTooLong = 73,
    NegativeCost = 74,
    Overdue = 75,
    TooFar = 76,
}

/// With the runtime's word for each. The commonest comes first.
const WORDS: &[(LoiterReason, &CStr)] = &[
    (LoiterReason::Reported, c"reported"),
    (LoiterReason::Until, c"until"),
    (LoiterReason::While, c"while"),
    (LoiterReason::ArgumentLeft, c"argument-left"),
    (LoiterReason::ArgumentDespawned, c"argument-despawned"),
    (LoiterReason::Interrupted, c"interrupted"),
    (LoiterReason::Closing, c"closing"),
    (LoiterReason::Leaving, c"leaving"),
    (LoiterReason::Reloaded, c"reloaded"),
    (LoiterReason::Fault, c"fault"),
    (LoiterReason::Opening, c"opening"),
    (LoiterReason::Replacement, c"replacement"),
    (LoiterReason::Arrival, c"arrival"),
    (LoiterReason::Terminated, c"terminated"),
    (LoiterReason::Closed, c"closed"),
    (LoiterReason::TimedOut, c"timed-out"),
    (LoiterReason::Stopped, c"stopped"),
    (LoiterReason::TakenOut, c"taken-out"),
    (LoiterReason::Despawned, c"despawned"),
    (LoiterReason::LocationRemoved, c"location-removed"),
    (LoiterReason::BelowMin, c"below-min"),
    (LoiterReason::Paused, c"paused"),
    (LoiterReason::OutOfHours, c"out-of-hours"),
    (LoiterReason::Unseen, c"unseen"),
    (LoiterReason::Seen, c"seen"),
    (LoiterReason::CalledAway, c"called-away"),
    (LoiterReason::TurnedAway, c"turned-away"),
    (LoiterReason::Full, c"full"),
    (LoiterReason::Shut, c"shut"),
    (LoiterReason::Held, c"held"),
    (LoiterReason::KeptOut, c"kept-out"),
    (LoiterReason::NoRole, c"no-role"),
    (LoiterReason::FailedLately, c"failed-lately"),
    (LoiterReason::NobodyCame, c"nobody-came"),
    (LoiterReason::SentAway, c"sent-away"),
    (LoiterReason::LineOver, c"line-over"),
    (LoiterReason::Abandoned, c"abandoned"),
    (LoiterReason::Partner, c"partner"),
    (LoiterReason::WrongKind, c"wrong-kind"),
    (LoiterReason::NotFinite, c"not-finite"),
    (LoiterReason::TooManyFacts, c"too-many-facts"),
    (LoiterReason::TooManyActors, c"too-many-actors"),
    (LoiterReason::RunawayMatch, c"runaway-match"),
    (LoiterReason::Spinning, c"spinning"),
    (LoiterReason::Never, c"never"),
    (LoiterReason::CircularVisit, c"circular-visit"),
    (LoiterReason::TooDeep, c"too-deep"),
    (LoiterReason::SearchTooLong, c"search-too-long"),
    (LoiterReason::NegativeCost, c"negative-cost"),
    (LoiterReason::Overdue, c"overdue"),
    (LoiterReason::TooFar, c"too-far"),
];

impl LoiterReason {
    #[inline]
    pub(crate) fn called(word: &str) -> Self {
        let found = WORDS.iter().find(|(_, known)| known.to_bytes() == word.as_bytes());
        found.map_or(Self::None, |&(reason, _)| reason)
    }
}

/// The word that `loiter run --format jsonl` prints for a LoiterReason, or "" for any other number. It
/// is good for ever.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_reason_word(reason: u32) -> *const c_char {
    WORDS.iter().find(|(known, _)| *known as u32 == reason).map_or(c"", |&(_, word)| word).as_ptr()
}

#[cfg(test)]
mod tests {
    use loiter_runtime::{
        CancelReason, CloseReason, FailReason, FaultKind, FinishReason, JoinReason, LeaveReason,
        NoRoom,
    };

    use super::LoiterReason;

    #[test]
    fn every_reason_of_the_runtime_has_a_number() {
        let words = (CancelReason::ALL.iter().map(|reason| reason.as_str()))
            .chain(CloseReason::ALL.iter().map(|reason| reason.as_str()))
            .chain(FailReason::ALL.iter().map(|reason| reason.as_str()))
            .chain(FaultKind::ALL.iter().map(|reason| reason.as_str()))
            .chain(FinishReason::ALL.iter().map(|reason| reason.as_str()))
            .chain(JoinReason::ALL.iter().map(|reason| reason.as_str()))
            .chain(LeaveReason::ALL.iter().map(|reason| reason.as_str()))
            .chain(NoRoom::ALL.iter().map(|reason| reason.as_str()));
        for word in words {
            let variant = format!("{:?}", LoiterReason::called(word));
            assert_eq!(variant.to_lowercase(), word.replace('-', ""));
        }
    }
}
