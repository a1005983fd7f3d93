//! All that has happened in a run, in order and in words.

use std::sync::Arc;

use loiter_runtime::{Cell, Event, Site, Symbols, Value};
use loiter_stage::{Happening, Outcome, View, narrate, subjects};
use rustc_hash::FxHashMap;

use crate::rule_keys::RuleKeys;
use crate::time::Time;

#[derive(Clone)]
pub struct Entry {
    pub time: Time,
    pub kind: Kind,
    pub who: String,
    pub text: String,
    /// With the symbols of the build that was playing.
    pub source: Option<(Site, Arc<Symbols>)>,
    /// Whether `who` is an actor.
    has_lane: bool,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    Fired,
    Started {
        action: String,
        says: Option<String>,
        target: Option<String>,
    },
    Finished,
    Failed,
    Cancelled,
    Joined {
        location: String,
        role: String,
    },
    Became {
        location: String,
        role: String,
    },
    Left {
        location: String,
    },
    Entered {
        location: String,
        state: String,
    },
    TurnedAway,
    /// The game could not raise a fact.
    Lost,
    Fault,
    /// One of the stage's expectations, by its number.
    Judged {
        expectation: usize,
        day: u32,
        shortfall: Option<String>,
    },
    /// `text` is the fact, without a counter's value.
    Fact {
        holder: String,
        before: Amount,
        after: Amount,
    },
    Other,
}

/// How much there is of a fact.
#[derive(Clone, Copy, PartialEq)]
pub enum Amount {
    Absent,
    Present,
    Count(f64),
}

impl Amount {
    pub fn of(count: Option<f64>) -> Self {
        count.map_or(Self::Present, Self::Count)
    }
}

pub struct Change {
    pub holder: String,
    pub fact: String,
    pub before: Amount,
    pub after: Amount,
}

#[derive(Default)]
pub struct Log {
    pub entries: Vec<Entry>,
    /// By actor, the positions of its entries.
    lanes: FxHashMap<String, Vec<usize>>,
    /// By holder and fact, the positions of its changes.
    changes: FxHashMap<(String, String), Vec<usize>>,
    /// Whether every firing has an entry of its own, which in a recording it need not.
    is_traced: bool,
}

impl Entry {
    pub fn of(view: &View, happening: Happening) -> Option<Self> {
        let (who, text) = narrate(view, happening)?;
        let (kind, site, has_lane) = match happening {
            Happening::Event(event) => {
                let (kind, site) = classify(view, event);
                (kind, site, subjects(event).1.is_some())
            }
            Happening::Lost { .. } => (Kind::Lost, None, false),
            Happening::Spawned(_) => (Kind::Other, None, true),
            Happening::Judged(verdict) => {
                let shortfall = match verdict.outcome {
                    Outcome::Met => None,
                    Outcome::Unmet(shortfall) => Some(shortfall.to_string()),
                    Outcome::Unchecked => return None,
                };
                let (expectation, day) = (verdict.expectation, verdict.day);
                (Kind::Judged { expectation, day, shortfall }, None, false)
            }
            _ => (Kind::Other, None, false),
        };
        let source = site.map(|site| (site, view.production().symbols.clone()));
        Some(Self { time: view.now(), kind, who: who.to_owned(), text, source, has_lane })
    }

    pub fn of_change(
        view: &View,
        who: &str,
        is_actor: bool,
        site: Option<Site>,
        change: Change,
    ) -> Self {
        let Change { holder, fact, before, after } = change;
        let source = site.map(|site| (site, view.production().symbols.clone()));
        let kind = Kind::Fact { holder, before, after };
        Self { time: view.now(), kind, who: who.to_owned(), text: fact, source, has_lane: is_actor }
    }

    /// A fault, or an unmet expectation.
    pub fn is_bad(&self) -> bool {
        matches!(self.kind, Kind::Fault | Kind::Judged { shortfall: Some(_), .. })
    }

    pub fn is_of_the_game(&self) -> bool {
        !self.has_lane && matches!(&*self.who, "(game)" | "(reload)")
    }

    pub fn rule(&self, keys: &RuleKeys) -> Option<String> {
        self.source.as_ref().and_then(|(site, symbols)| keys.of(symbols, *site))
    }

    fn cell(&self) -> Option<Cell<'_>> {
        self.source.as_ref().and_then(|(site, symbols)| symbols.cell(*site))
    }

    /// The rule's name, or else its cell.
    pub fn rule_title(&self) -> Option<String> {
        let cell = self.cell()?;
        Some(cell.rule.map_or_else(|| cell.to_string(), str::to_owned))
    }

    /// With who, and for a fault where.
    pub fn headline(&self) -> String {
        let place = self
            .cell()
            .filter(|_| self.kind == Kind::Fault)
            .map(|cell| format!(" ({cell}: `{}`)", cell.text));
        format!("{} {}{}", self.who, self.sentence(), place.unwrap_or_default())
    }

    pub fn sentence(&self) -> String {
        match (&self.kind, self.rule_title()) {
            (Kind::Fired, Some(rule)) => format!("fires “{rule}”"),
            (Kind::Fact { before: Amount::Count(_), after: Amount::Absent, .. }, _) => {
                format!("resets {}", self.text)
            }
            (Kind::Fact { after: Amount::Absent, .. }, _) => format!("removes {}", self.text),
            (Kind::Fact { after: Amount::Present, .. }, _) => format!("adds {}", self.text),
            (Kind::Fact { after: Amount::Count(count), .. }, _) => {
                format!("sets {} to {}", self.text, rounded(*count))
            }
            _ => self.text.clone(),
        }
    }
}

pub fn rounded(number: f64) -> f64 {
    if number.abs() < 1e12 { (number * 1000.0).round() / 1000.0 } else { number }
}

/// The start of the action that is not over, from an actor's entries with the latest first.
pub fn logged_action<'a>(mut past: impl Iterator<Item = &'a Entry>) -> Option<&'a Entry> {
    let is_start = |entry: &&Entry| matches!(entry.kind, Kind::Started { .. });
    let is_end =
        |entry: &Entry| matches!(entry.kind, Kind::Finished | Kind::Failed | Kind::Cancelled);
    past.find(|entry| is_start(entry) || is_end(entry)).filter(is_start)
}

fn classify(view: &View, event: Event) -> (Kind, Option<Site>) {
    let kind = match event {
        Event::Fired { site, .. } => return (Kind::Fired, Some(site)),
        Event::Fault { site, .. } => return (Kind::Fault, Some(site)),
        Event::Started { action, args, modifiers, site, .. } => {
            let all = || args.iter().chain(modifiers.iter().flat_map(|modifier| modifier.args));
            let words = |arg: &Value| view.argument_of(event, *arg).into_owned();
            let texts: Vec<_> =
                all().filter(|arg| matches!(arg, Value::Text(_))).map(words).collect();
            let is_there =
                |arg: &&Value| matches!(arg, Value::Actor(_) | Value::Prop(_) | Value::Location(_));
            let target = all().find(is_there).map(words);
            let says = (!texts.is_empty()).then(|| texts.join(" "));
            return (Kind::Started { action: view.name(action).into(), says, target }, Some(site));
        }
        Event::Finished { .. } => Kind::Finished,
        Event::Failed { .. } => Kind::Failed,
        Event::Cancelled { .. } => Kind::Cancelled,
        Event::Joined { location, role, .. } => {
            Kind::Joined { location: view.location(location).into(), role: view.name(role).into() }
        }
        Event::RoleChanged { location, role, .. } => {
            Kind::Became { location: view.location(location).into(), role: view.name(role).into() }
        }
        Event::Left { location, .. } => Kind::Left { location: view.location(location).into() },
        Event::Entered { location, state, .. } => Kind::Entered {
            location: view.location(location).into(),
            state: view.name(state).into(),
        },
        Event::TurnedAway { .. } => Kind::TurnedAway,
        _ => Kind::Other,
    };
    (kind, None)
}

impl Log {
    pub fn new(is_traced: bool) -> Self {
        Self { is_traced, ..Self::default() }
    }

    pub fn push(&mut self, entry: Entry) {
        let at = self.entries.len();
        if entry.has_lane {
            self.lanes.entry(entry.who.clone()).or_default().push(at);
        }
        if let Kind::Fact { holder, .. } = &entry.kind {
            self.changes.entry((holder.clone(), entry.text.clone())).or_default().push(at);
        }
        self.entries.push(entry);
    }

    pub fn truncate(&mut self, count: usize) {
        let cut = |positions: &mut Vec<usize>| {
            positions.truncate(positions.partition_point(|&at| at < count));
            !positions.is_empty()
        };
        self.entries.truncate(count);
        self.lanes.retain(|_, positions| cut(positions));
        self.changes.retain(|_, positions| cut(positions));
    }

    /// In order of appearance.
    pub fn actors(&self) -> Vec<&str> {
        let mut lanes: Vec<_> = self.lanes.iter().map(|(name, lane)| (lane[0], &**name)).collect();
        lanes.sort_unstable();
        lanes.into_iter().map(|(_, name)| name).collect()
    }

    /// The positions of an actor's entries: those among the first `count`, and the rest.
    pub fn lane(&self, actor: &str, count: usize) -> (&[usize], &[usize]) {
        let lane = self.lanes.get(actor).map_or(&[][..], Vec::as_slice);
        lane.split_at(lane.partition_point(|&at| at < count))
    }

    /// The changes of a fact among the first `count` entries, the latest first.
    pub fn changes(&self, holder: &str, fact: &str, count: usize) -> impl Iterator<Item = &Entry> {
        let changes = self.changes.get(&(holder.to_owned(), fact.to_owned()));
        let changes = changes.map_or(&[][..], Vec::as_slice);
        changes[..changes.partition_point(|&at| at < count)]
            .iter()
            .rev()
            .map(|&at| &self.entries[at])
    }

    /// Whether a step by rule stops here. Where the game did not trace, only actions show firings.
    pub fn is_firing(&self, at: usize) -> bool {
        let entry = &self.entries[at];
        let earlier = || self.lane(&entry.who, at).0.iter().rev().map(|&at| &self.entries[at]);
        let cause = || earlier().find(|entry| !matches!(entry.kind, Kind::Fact { .. }));
        match entry.kind {
            Kind::Fired => true,
            Kind::Started { .. } if self.is_traced => false,
            Kind::Started { .. } => cause().is_none_or(|cause| cause.kind != Kind::Fired),
            _ => false,
        }
    }

    /// The count of entries once the one at `at` and all that belongs to it has happened.
    pub fn end_of(&self, at: usize) -> usize {
        let first = &self.entries[at];
        let belongs = |&next: &usize| {
            let entry = &self.entries[next];
            let follows = matches!(
                entry.kind,
                Kind::Fact { .. } | Kind::Started { .. } | Kind::Entered { .. }
            );
            follows && entry.time == first.time && entry.who == first.who && !self.is_firing(next)
        };
        at + 1 + (at + 1..self.entries.len()).take_while(belongs).count()
    }
}
