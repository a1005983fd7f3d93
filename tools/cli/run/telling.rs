//! Prints a run in one of the three formats, for `run` and `replay`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use loiter_runtime::{Event, Site};
use loiter_stage::{
    Audience, CutShort, Happening, Outcome, View, end_json, happening_json, number_json,
};
use serde_json::json;

use super::why;
use crate::story::{Story, describe_fault};
use crate::{Status, report};

#[derive(clap::Args, Clone, Copy)]
pub struct Manner {
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also tell of every rule that fires, state that is entered and action that finishes
    #[arg(short, long)]
    pub verbose: bool,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// The story, in readable lines
    #[default]
    Text,
    /// One JSON object for each event
    Jsonl,
    /// One JSON object with totals, at the end
    Summary,
}

#[derive(Default)]
struct Totals {
    actions: u64,
    finished: u64,
    failed: u64,
    cancelled: u64,
    scenes: u64,
    faults: u64,
    cut_short: u64,
    met: u64,
    unmet: u64,
    unchecked: u64,
}

pub struct Teller {
    manner: Manner,
    out: report::Stdout,
    /// When the reader was found to have gone.
    closed_at: Option<Instant>,
    story: Story,
    totals: Totals,
    /// The first time that a closing cut each rule short.
    cuts: BTreeMap<Option<Site>, CutShort>,
}

impl Teller {
    pub fn new(manner: Manner) -> Self {
        let (out, story) = (report::stdout(), Story::new(manner.verbose));
        let (closed_at, totals, cuts) = Default::default();
        Self { manner, out, closed_at, story, totals, cuts }
    }

    /// How long ago the reader went away, if it has.
    #[inline]
    pub fn unheard_for(&mut self) -> Option<Duration> {
        self.out.is_closed().then(|| self.closed_at.get_or_insert_with(Instant::now).elapsed())
    }

    /// Whether there was a fault or an unmet expectation.
    pub fn has_seen_trouble(&self) -> bool {
        self.totals.faults + self.totals.unmet > 0
    }

    pub fn has_seen_a_scene(&self) -> bool {
        self.totals.scenes > 0
    }

    pub fn explain(&mut self, view: &View, actor: &str) -> io::Result<()> {
        match self.manner.format {
            Format::Text => write!(self.out, "\n{}\n", why::text(view, actor)),
            Format::Jsonl | Format::Summary => writeln!(self.out, "{}", why::json(view, actor)),
        }
    }

    /// Prints the last line, and gives the status that the run calls for.
    pub fn end(&mut self, view: &View) -> io::Result<Status> {
        let Totals {
            actions,
            finished,
            failed,
            cancelled,
            scenes,
            faults,
            cut_short,
            met,
            unmet,
            unchecked,
        } = self.totals;
        match self.manner.format {
            Format::Text => {
                self.story.end(&mut self.out, view, [actions, faults, cut_short], [met, unmet])?
            }
            Format::Jsonl => writeln!(self.out, "{}", end_json(view))?,
            Format::Summary => {
                let mut summary = json!({
                    "t": number_json(view.seconds()), "event": "summary", "actions": actions, "finished": finished,
                    "failed": failed, "cancelled": cancelled, "scenes": scenes, "faults": faults,
                    "cut_short": cut_short,
                });
                if !view.production().stage.expectations.is_empty() {
                    for (key, count) in [("met", met), ("unmet", unmet), ("unchecked", unchecked)] {
                        summary[key] = count.into();
                    }
                }
                writeln!(self.out, "{summary}")?;
            }
        }
        self.out.flush()?;
        for cut in self.cuts.values() {
            report::remark(&format!("note: {}", cut.advice(view.production())));
        }
        Ok(if self.has_seen_trouble() { Status::FaultyScripts } else { Status::Fine })
    }

    #[inline(never)]
    fn print(&mut self, view: &View, happening: Happening) -> io::Result<()> {
        let Manner { format, verbose } = self.manner;
        match happening {
            Happening::Event(
                Event::Fired { .. } | Event::Entered { .. } | Event::TurnedAway { .. },
            ) if !verbose => {
                return Ok(());
            }
            Happening::Event(Event::Fault { kind, site, .. }) if format != Format::Text => {
                let fault = describe_fault(view, kind, site);
                report::remark(&format!("fault at {} s: {fault}", view.seconds()));
            }
            Happening::Judged(verdict) => match verdict.outcome {
                Outcome::Unchecked => report::note(verdict.describe(view)),
                Outcome::Unmet(_) if format != Format::Text => {
                    report::remark(&verdict.describe(view))
                }
                Outcome::Met | Outcome::Unmet(_) => {}
            },
            Happening::CutShort(cut) => _ = self.cuts.entry(cut.site).or_insert(cut),
            _ => {}
        }
        match format {
            _ if self.out.is_closed() => Ok(()),
            Format::Text => self.story.tell(&mut self.out, view, happening),
            Format::Jsonl => {
                happening_json(view, happening).map_or(Ok(()), |line| writeln!(self.out, "{line}"))
            }
            Format::Summary => Ok(()),
        }
    }
}

impl Audience for Teller {
    const HEARS_THE_UNSEEN: bool = false;

    #[inline(always)]
    fn hear(&mut self, view: &View, happening: Happening) -> io::Result<()> {
        self.totals.count(happening);
        let is_trouble = matches!(
            happening,
            Happening::Event(Event::Fault { .. }) | Happening::CutShort(_) | Happening::Judged(_)
        );
        if self.manner.format == Format::Summary && !is_trouble {
            return Ok(());
        }
        self.print(view, happening)
    }
}

impl Totals {
    #[inline(always)]
    fn count(&mut self, happening: Happening) {
        match happening {
            Happening::Event(Event::Started { .. }) => self.actions += 1,
            Happening::Event(Event::Finished { .. }) => self.finished += 1,
            Happening::Event(Event::Failed { .. }) => self.failed += 1,
            Happening::Event(Event::Cancelled { .. }) => self.cancelled += 1,
            Happening::Event(Event::SceneStarted { .. }) => self.scenes += 1,
            Happening::Event(Event::Fault { .. }) => self.faults += 1,
            Happening::CutShort(_) => self.cut_short += 1,
            Happening::Judged(verdict) => match verdict.outcome {
                Outcome::Met => self.met += 1,
                Outcome::Unmet(_) => self.unmet += 1,
                Outcome::Unchecked => self.unchecked += 1,
            },
            _ => {}
        }
    }
}
