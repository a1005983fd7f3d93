//! Tells a performance in lines that a writer can read: when, who, what, and by which cell.

use std::io::{self, Write};

use loiter_compiler::tooling::{counted, printable, quote};
use loiter_runtime::{
    CancelReason, CloseReason, Event, FailReason, FaultKind, LeaveReason, Name, Site, Value, limits,
};
use loiter_stage::{Happening, View};

const WHAT_WIDTH: usize = 46;
const LONGEST_ALIGNED_NAME: usize = 16;

pub struct Story {
    verbose: bool,
    /// Whether to tell of finishes and of rules without an action, but not of each firing and state.
    is_of_a_witness: bool,
    who_width: Option<usize>,
}

struct Line<'a> {
    who: &'a str,
    what: String,
    site: Option<Site>,
}

impl Story {
    pub fn new(verbose: bool) -> Self {
        Self { verbose, is_of_a_witness: false, who_width: None }
    }

    pub fn of_a_witness() -> Self {
        Self { is_of_a_witness: true, ..Self::new(false) }
    }

    pub fn tell(
        &mut self,
        out: &mut impl Write,
        view: &View,
        happening: Happening,
    ) -> io::Result<()> {
        let place = |location: Option<_>| {
            location.map(|at| format!(" at {}", view.location(at))).unwrap_or_default()
        };
        let (who, what) = match happening {
            Happening::Event(event) => {
                return self
                    .line_of(view, event)
                    .map_or(Ok(()), |line| self.write(out, view, line));
            }
            Happening::Raised { fact, location } => {
                ("(game)", format!("raises {fact}{}", place(location)))
            }
            Happening::Consumed { fact, location } => {
                ("(game)", format!("consumes {fact}{}", place(location)))
            }
            Happening::Spawned(name) if view.seconds() > 0.0 => (name, "turns up".to_owned()),
            Happening::Spawned(_) => return Ok(()),
            Happening::Admitted(name) => (name, "turns up".to_owned()),
            Happening::Despawned(name) => (name, "is gone".to_owned()),
        };
        self.write(out, view, Line { who, what, site: None })
    }

    pub fn end(
        &mut self,
        out: &mut impl Write,
        view: &View,
        actions: u64,
        faults: u64,
    ) -> io::Result<()> {
        let faults = if faults > 0 {
            format!(" and {}", counted(faults as usize, "fault"))
        } else {
            String::new()
        };
        self.write(
            out,
            view,
            Line {
                who: "(end)",
                what: format!("after {}{faults}", counted(actions as usize, "action")),
                site: None,
            },
        )
    }

    fn line_of<'v>(&self, view: &'v View, event: Event) -> Option<Line<'v>> {
        let (who, what) = match event {
            Event::Started { actor, action, args, modifiers, site, .. } => {
                let modifiers = modifiers
                    .iter()
                    .map(|modifier| format!(", {}", term(view, modifier.name, modifier.args)));
                let what = term(view, action, args) + &modifiers.collect::<String>();
                return Some(Line {
                    who: view.actor(actor),
                    what,
                    site: Some(site).filter(|_| !self.verbose),
                });
            }
            Event::Entered { .. } if self.is_of_a_witness => return None,
            Event::Fired { site, .. }
                if self.is_of_a_witness && view.production().is_played(site) =>
            {
                return None;
            }
            Event::Fired { actor, site, .. } => {
                return Some(Line {
                    who: view.actor(actor),
                    what: "fires a rule".into(),
                    site: Some(site),
                });
            }
            Event::Fault { location, kind, site, .. } => {
                (view.location(location), format!("FAULT: {}", describe_fault(view, kind, site)))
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
            Event::Joined { location, actor, role, .. } => {
                let role = if role == Name::ascii("any") {
                    String::new()
                } else {
                    format!(" as {}", view.name(role))
                };
                (view.actor(actor), format!("joins {}{role}", view.location(location)))
            }
            Event::Left { location, actor, reason, .. } => (
                view.actor(actor),
                format!("leaves {}{}", view.location(location), why_left(reason)),
            ),
            Event::Finished { actor, action, .. } if self.verbose || self.is_of_a_witness => {
                (view.actor(actor), format!("finishes {}", view.name(action)))
            }
            Event::Failed { actor, action, reason, .. } => {
                (view.actor(actor), format!("fails at {}{}", view.name(action), why_failed(reason)))
            }
            Event::Cancelled { actor, action, reason, .. } => {
                let why = if reason == CancelReason::Interrupted { " (interrupted)" } else { "" };
                (view.actor(actor), format!("breaks off {}{why}", view.name(action)))
            }
            Event::Entered { actor, state, .. } => {
                (view.actor(actor), format!("enters the state {}", view.name(state)))
            }
            _ => return None,
        };
        Some(Line { who, what, site: None })
    }

    fn write(
        &mut self,
        out: &mut impl Write,
        view: &View,
        Line { who, what, site }: Line,
    ) -> io::Result<()> {
        let width = *self.who_width.get_or_insert_with(|| {
            view.everyone()
                .map(|name| name.chars().count())
                .max()
                .unwrap_or(0)
                .clamp("(game)".len(), LONGEST_ALIGNED_NAME)
        });
        let cell = site.and_then(|site| view.cell(site));
        let source =
            cell.map(|cell| format!("{cell}  {}", cell.rule.unwrap_or(""))).unwrap_or_default();
        let line =
            format!("{:>9}  {who:<width$}  {what:<WHAT_WIDTH$}  {source}", clock(view.seconds()));
        writeln!(out, "{}", printable(line.trim_end()))
    }
}

pub fn describe_fault(view: &View, kind: FaultKind, site: Site) -> String {
    format!(
        "{}: {} [{}]",
        view.production().describe_site(site),
        explain_fault(kind),
        kind.as_str()
    )
}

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
        _ => "something went wrong".to_owned(),
    }
}

/// `12:03.5`, or from an hour on `1:12:03.5`.
fn clock(seconds: f64) -> String {
    let tenths = (seconds * 10.0 + 1e-6) as u64;
    let (hours, minutes, rest) =
        (tenths / 36_000, tenths / 600 % 60, format!("{:02}.{}", tenths / 10 % 60, tenths % 10));
    if hours > 0 { format!("{hours}:{minutes:02}:{rest}") } else { format!("{minutes}:{rest}") }
}

fn term(view: &View, name: Name, args: &[Value]) -> String {
    let args = args.iter().map(|&arg| match arg {
        Value::Text(_) => quote(&view.value(arg)),
        _ => view.value(arg).into_owned(),
    });
    let args = args.collect::<Vec<_>>().join(", ");
    if args.is_empty() {
        view.name(name).into_owned()
    } else {
        format!("{}({args})", view.name(name))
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
