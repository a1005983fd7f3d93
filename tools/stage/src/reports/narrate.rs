//! What happens, in words that a writer can read.

use loiter_project::stage::{Change, hour_text};
use loiter_runtime::{
    CancelReason, CloseReason, Event, FailReason, FaultKind, JoinReason, LeaveReason, Name, NoRoom,
    Site, limits,
};

use crate::happening::{GAME, Happening, Loss};
use crate::view::View;

/// Who, and what they do. `None` for what this version has no words for.
pub fn narrate<'a>(view: &'a View, happening: Happening<'a>) -> Option<(&'a str, String)> {
    let place = |location: Option<_>| {
        location.map(|at| format!(" at {}", view.location(at))).unwrap_or_default()
    };
    Some(match happening {
        Happening::Event(event) | Happening::Unseen(event) => return narrate_event(view, event),
        Happening::Raised { fact, location } => (GAME, format!("raises {fact}{}", place(location))),
        Happening::Lost { fact, location, reason } => {
            (GAME, format!("{fact} is lost{}: {}", place(location), why_lost(reason)))
        }
        Happening::CutShort(cut) => {
            (view.actor(cut.actor), format!("has {} cut short", cut.what(view.production())))
        }
        Happening::NoWay(actor) => (view.actor(actor), "finds no way round the walls".to_owned()),
        Happening::Consumed { fact, location } => {
            (GAME, format!("consumes {fact}{}", place(location)))
        }
        Happening::Appraised { actor, goal, congruence } => {
            (GAME, format!("appraises {}({actor}) with congruence {congruence}", view.name(goal)))
        }
        Happening::Spawned(name) | Happening::Admitted(name) => (name, "turns up".to_owned()),
        Happening::Despawned(name) => (name, "is gone".to_owned()),
        Happening::Changed { actor, change } => (GAME, narrate_change(view, actor, change)),
        Happening::Skipping { seconds } => (GAME, format!("skips {seconds} s")),
        Happening::TimeSet => {
            let (day, hour) = view.time_of_day();
            (GAME, format!("sets the time to {} on day {day}", hour_text(hour)))
        }
        Happening::Held { location, is_held } => (
            GAME,
            format!("{} {}", if is_held { "holds" } else { "releases" }, view.location(location)),
        ),
        Happening::Judged(verdict) => ("(test)", verdict.describe(view)),
    })
}

fn narrate_change(view: &View, actor: &str, change: &Change) -> String {
    match *change {
        Change::Unseen => format!("loses sight of {actor}"),
        Change::Seen => format!("sees {actor} again"),
        Change::Tags(ref tags) if tags.is_empty() => format!("takes all tags from {actor}"),
        Change::Tags(ref tags) => {
            let tags: Vec<_> = tags.iter().map(|&tag| view.name(tag)).collect();
            format!("tags {actor} as {}", tags.join(", "))
        }
        Change::Assign(Some(at)) => {
            format!("assigns {actor} to {}", view.location(view.locations[at]))
        }
        Change::Assign(None) => format!("lets {actor} be cast anywhere nearby"),
        Change::Routine(Some(routine)) => {
            format!("gives {actor} the routine {}", view.name(routine))
        }
        Change::Routine(None) => format!("ends the routine of {actor}"),
        Change::Suspend => format!("suspends the routine of {actor}"),
        Change::Resume => format!("resumes the routine of {actor}"),
    }
}

fn narrate_event<'a>(view: &'a View, event: Event) -> Option<(&'a str, String)> {
    Some(match event {
        Event::Started { actor, action, args, modifiers, elapsed, .. } => {
            let terms = modifiers.iter().map(|modifier| (modifier.name, modifier.args));
            let terms = [(action, args)].into_iter().chain(terms);
            let terms = terms.map(|(name, args)| {
                view.term_with(name, args.iter().copied(), |arg| view.argument_of(event, arg))
            });
            let since =
                if elapsed > 0.0 { format!(" (begun {elapsed:.1} s ago)") } else { String::new() };
            (view.actor(actor), terms.collect::<Vec<_>>().join(", ") + &since)
        }
        Event::Fired { actor, .. } => (view.actor(actor), "fires a rule".into()),
        Event::Fault { location, kind, site, cause, .. } => {
            let cause = cause.map_or(String::new(), |rule| {
                format!(", while {} is paused", view.production().describe_site(rule))
            });
            (view.location(location), format!("FAULT: {}{cause}", describe_fault(view, kind, site)))
        }
        Event::SceneStarted { location, script, .. } => {
            (view.location(location), format!("starts the scene {}", view.name(script)))
        }
        Event::SceneClosing { location, reason, .. } => {
            (view.location(location), format!("is closing{}", why_closing(reason)))
        }
        Event::SceneEnded { location, script, .. } => {
            (view.location(location), format!("ends the scene {}", view.name(script)))
        }
        Event::Joined { location, actor, role, reason, .. } => {
            let role = if role == Name::ascii("any") {
                String::new()
            } else {
                format!(" as {}", view.name(role))
            };
            let verb = if reason == JoinReason::Seen { "is now at" } else { "joins" };
            (view.actor(actor), format!("{verb} {}{role}", view.location(location)))
        }
        Event::RoleChanged { actor, role, .. } => {
            (view.actor(actor), format!("becomes {}", view.name(role)))
        }
        Event::Left { location, actor, reason, .. } => {
            (view.actor(actor), format!("leaves {}{}", view.location(location), why_left(reason)))
        }
        Event::Finished { actor, action, .. } => {
            (view.actor(actor), format!("finishes {}", view.name(action)))
        }
        Event::Failed { actor, action, reason, .. } => {
            (view.actor(actor), format!("fails at {}{}", view.name(action), why_failed(reason)))
        }
        Event::Cancelled { actor, action, reason, .. } => (
            view.actor(actor),
            format!("breaks off {}{}", view.name(action), why_cancelled(reason)),
        ),
        Event::Entered { actor, state, .. } => {
            (view.actor(actor), format!("enters the state {}", view.name(state)))
        }
        Event::TurnedAway { location, actor, reason, .. } => (
            view.actor(actor),
            format!("is not let in at {}{}", view.location(location), why_no_room(reason)),
        ),
        _ => return None,
    })
}

/// Its cell, what went wrong, and its kind.
pub fn describe_fault(view: &View, kind: FaultKind, site: Site) -> String {
    let what = match kind {
        FaultKind::Spinning if view.production().program.is_routine(site.script) => {
            "rules keep firing while no time passes, so the last of them rests".into()
        }
        _ => explain_fault(kind),
    };
    format!("{}: {what} [{}]", view.production().describe_site(site), kind.as_str())
}

/// What went wrong.
pub fn explain_fault(kind: FaultKind) -> String {
    match kind {
        FaultKind::WrongKind => {
            "a value is of the wrong kind, such as a word where a number is needed".to_owned()
        }
        FaultKind::NotFinite => {
            "a result is not a finite number, as after dividing by zero".to_owned()
        }
        FaultKind::TooManyFacts => format!("there would be more than {} facts", limits::FACTS),
        FaultKind::TooManyActors => {
            format!("the scene would have more than {} actors", limits::SCENE_ACTORS)
        }
        FaultKind::RunawayMatch => "this condition has too many combinations to try".to_owned(),
        FaultKind::Spinning => {
            "rules keep firing while no time passes, so everyone leaves".to_owned()
        }
        FaultKind::Never => "this should never be true, but it is".to_owned(),
        FaultKind::CircularVisit => format!(
            "this visit leads back to where the actor came from, or more than {} places deep",
            limits::NESTED_VISITS
        ),
        FaultKind::TooDeep => format!("tasks and plans are nested more than {} deep", limits::NESTED_TASKS),
        FaultKind::SearchTooLong => "the search for a plan has too many situations to try; give the means stricter preconditions, or split the goal".to_owned(),
        FaultKind::TooFar => format!(
            "a point is at most {} metres from 0, and a `.spot` looks at most {} metres far",
            limits::SPOT_METRES,
            limits::SPOT_REACH
        ),
        FaultKind::NegativeCost => "this cost came to less than 0".to_owned(),
        FaultKind::Overdue => "the game has not reported on this action for far too long, and may have lost its ticket".to_owned(),
        _ => "something went wrong".to_owned(),
    }
}

/// `12:03.5`, or from an hour on `1:12:03.5`.
pub fn clock(seconds: f64) -> String {
    let tenths = (seconds * 10.0 + 1e-6) as u64;
    let (hours, minutes, rest) =
        (tenths / 36_000, tenths / 600 % 60, format!("{:02}.{}", tenths / 10 % 60, tenths % 10));
    if hours > 0 { format!("{hours}:{minutes:02}:{rest}") } else { format!("{minutes}:{rest}") }
}

fn why_lost(reason: Loss) -> &'static str {
    match reason {
        Loss::NoScene => "no scene runs there",
        Loss::Undeclared => "the scene there does not declare it",
        Loss::Outsider => "it names an actor who is not in the scene",
        Loss::Absent => "it names someone or something that is not in the world",
        Loss::NoRoutine => "the actor has no routine that declares it",
    }
}

fn why_closing(reason: CloseReason) -> &'static str {
    match reason {
        CloseReason::Stopped => " (stopped by the game)",
        CloseReason::BelowMin => " (a role is short of actors)",
        _ => "",
    }
}

fn why_left(reason: LeaveReason) -> &'static str {
    match reason {
        LeaveReason::Closed => " (closing, with nothing left to do)",
        LeaveReason::TimedOut => " (closing ran out of time)",
        LeaveReason::Stopped => " (stopped by the game)",
        LeaveReason::TakenOut => " (taken out by the game)",
        LeaveReason::Despawned => " (despawned)",
        LeaveReason::Reloaded => " (its script or a role is gone)",
        LeaveReason::CalledAway => " (called away)",
        LeaveReason::TurnedAway => " (turned away)",
        LeaveReason::Seen => " (while unseen)",
        LeaveReason::Fault => " (after a fault)",
        _ => "",
    }
}

fn why_failed(reason: FailReason) -> &'static str {
    match reason {
        FailReason::While => " (its WHILE no longer holds)",
        FailReason::ArgumentLeft => " (someone it names has left)",
        FailReason::ArgumentDespawned => " (something it names is gone)",
        FailReason::Fault => " (after a fault)",
        _ => "",
    }
}

fn why_cancelled(reason: CancelReason) -> &'static str {
    match reason {
        CancelReason::Interrupted => " (interrupted)",
        CancelReason::Paused => " (paused)",
        CancelReason::OutOfHours => " (its hours are over)",
        CancelReason::Stopped => " (the game changed its routine)",
        CancelReason::Unseen => " (it goes on unseen)",
        CancelReason::Abandoned => " (its task or plan is over)",
        CancelReason::Partner => " (a partner dropped out)",
        CancelReason::Reloaded => " (its rule was edited)",
        _ => "",
    }
}

fn why_no_room(reason: NoRoom) -> &'static str {
    match reason {
        NoRoom::Full => " (full)",
        NoRoom::Shut => " (shut)",
        NoRoom::Closing => " (closing)",
        NoRoom::Held => " (held by the game)",
        NoRoom::KeptOut => " (kept out for now)",
        NoRoom::NoRole => " (no role fits)",
        NoRoom::FailedLately => " (a visit failed a moment ago)",
        NoRoom::NobodyCame => " (nobody else came)",
        NoRoom::SentAway => " (sent away)",
        _ => "",
    }
}
