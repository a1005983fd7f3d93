//! Prints a run in one of the three formats, for `run` and `replay`.

use std::io::{self, BufWriter, StdoutLock, Write};

use loiter_runtime::Event;
use loiter_stage::{Audience, Happening, View, end_json, happening_json, number_json};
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
}

pub struct Teller {
    manner: Manner,
    out: BufWriter<StdoutLock<'static>>,
    story: Story,
    totals: Totals,
}

impl Teller {
    pub fn new(manner: Manner) -> Self {
        let out = BufWriter::new(io::stdout().lock());
        Self { manner, out, story: Story::new(manner.verbose), totals: Totals::default() }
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
        let Totals { actions, finished, failed, cancelled, scenes, faults } = self.totals;
        match self.manner.format {
            Format::Text => self.story.end(&mut self.out, view, actions, faults)?,
            Format::Jsonl => writeln!(self.out, "{}", end_json(view))?,
            Format::Summary => {
                let summary = json!({
                    "t": number_json(view.seconds()), "event": "summary", "actions": actions, "finished": finished,
                    "failed": failed, "cancelled": cancelled, "scenes": scenes, "faults": faults,
                });
                writeln!(self.out, "{summary}")?;
            }
        }
        self.out.flush()?;
        Ok(if faults > 0 { Status::FaultyScripts } else { Status::Fine })
    }

    #[inline(never)]
    fn print(&mut self, view: &View, happening: Happening) -> io::Result<()> {
        let Manner { format, verbose } = self.manner;
        match happening {
            Happening::Event(Event::Fired { .. } | Event::Entered { .. }) if !verbose => {
                return Ok(());
            }
            Happening::Event(Event::Fault { kind, site, .. }) if format != Format::Text => {
                let fault = describe_fault(view, kind, site);
                report::remark(&format!("fault at {} s: {fault}", view.seconds()));
            }
            _ => {}
        }
        match format {
            Format::Text => self.story.tell(&mut self.out, view, happening),
            Format::Jsonl => {
                happening_json(view, happening).map_or(Ok(()), |line| writeln!(self.out, "{line}"))
            }
            Format::Summary => Ok(()),
        }
    }
}

impl Audience for Teller {
    #[inline]
    fn hear(&mut self, view: &View, happening: Happening) -> io::Result<()> {
        self.totals.count(happening);
        let is_fault = matches!(happening, Happening::Event(Event::Fault { .. }));
        if self.manner.format == Format::Summary && !is_fault {
            return Ok(());
        }
        self.print(view, happening)
    }
}

impl Totals {
    #[inline]
    fn count(&mut self, happening: Happening) {
        match happening {
            Happening::Event(Event::Started { .. }) => self.actions += 1,
            Happening::Event(Event::Finished { .. }) => self.finished += 1,
            Happening::Event(Event::Failed { .. }) => self.failed += 1,
            Happening::Event(Event::Cancelled { .. }) => self.cancelled += 1,
            Happening::Event(Event::SceneStarted { .. }) => self.scenes += 1,
            Happening::Event(Event::Fault { .. }) => self.faults += 1,
            _ => {}
        }
    }
}
