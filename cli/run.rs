//! `loiter run`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use loiter_runtime::Event;
use loiter_stage::{
    Happening, LONGEST_SECONDS, Performance, Production, View, end_json, happening_json, load,
    number_json,
};
use serde_json::json;

use crate::story::{Story, describe_fault};
use crate::{Status, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// A script, a stage, a built file, or a folder with one stage
    #[arg(value_name = "SCRIPT_OR_STAGE")]
    path: PathBuf,
    /// How long to play [default: the stage's `seconds`, or 120]
    #[arg(long = "for", value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// The seed of all random draws [default: the stage's `seed`, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The size of the cast. Of a stage's actors, the first N play, or copies are added
    #[arg(long, value_name = "N")]
    actors: Option<usize>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Save the world, drop it and restore it this often. The output is the same
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    resave_every: Option<f64>,
    /// Also tell of every rule that fires, state that is entered and action that finishes
    #[arg(short, long)]
    verbose: bool,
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

pub fn run(arguments: &Arguments) -> io::Result<Status> {
    let mut production = match report::loaded(load(&arguments.path, arguments.actors)) {
        Ok(production) => production,
        Err(status) => return Ok(status),
    };
    production.stage.seed = arguments.seed.unwrap_or(production.stage.seed);
    production.stage.seconds = arguments.seconds.unwrap_or(production.stage.seconds);
    production.stage.resave_every = arguments.resave_every;
    let mut out = BufWriter::new(io::stdout().lock());
    let totals = tell(&production, arguments, &mut out)?;
    out.flush()?;
    if totals.scenes == 0 {
        report::remark(
            "note: no scene started. A script starts where there are enough free actors with the tags \
             of its roles, a prop of each of its kinds, and every `when` holds.",
        );
    }
    Ok(if totals.faults > 0 { Status::FaultyScripts } else { Status::Fine })
}

fn tell(
    production: &Production,
    &Arguments { format, verbose, .. }: &Arguments,
    out: &mut impl Write,
) -> io::Result<Totals> {
    let (mut totals, mut story) = (Totals::default(), Story::new(verbose));
    let audience = |view: &View, happening: Happening| {
        totals.count(happening);
        if let Happening::Event(Event::Fault { kind, site, .. }) = happening
            && format != Format::Text
        {
            report::remark(&format!(
                "fault at {} s: {}",
                view.seconds(),
                describe_fault(view, kind, site)
            ));
        }
        match format {
            Format::Text => story.tell(out, view, happening),
            Format::Jsonl => {
                happening_json(view, happening).map_or(Ok(()), |line| writeln!(out, "{line}"))
            }
            Format::Summary => Ok(()),
        }
    };
    let view = Performance::new(production, verbose, audience)?.play()?;
    match format {
        Format::Text => story.end(out, &view, totals.actions, totals.faults)?,
        Format::Jsonl => writeln!(out, "{}", end_json(&view))?,
        Format::Summary => {
            let Totals { actions, finished, failed, cancelled, scenes, faults } = totals;
            let summary = json!({
                "t": number_json(view.seconds()), "event": "summary", "actions": actions, "finished": finished,
                "failed": failed, "cancelled": cancelled, "scenes": scenes, "faults": faults,
            });
            writeln!(out, "{summary}")?;
        }
    }
    Ok(totals)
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

fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds));
    seconds.ok_or_else(|| format!("it should be a number of seconds from 0 to {LONGEST_SECONDS}"))
}
