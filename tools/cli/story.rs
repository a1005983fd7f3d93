//! Tells a performance in lines that a writer can read: when, who, what, and by which cell.

use std::io::{self, Write};

use loiter_compiler::tooling::{counted, printable};
use loiter_project::stage::hour_text;
use loiter_runtime::{Event, Site};
use loiter_stage::{Happening, Outcome, Verdict, View, clock, narrate};
pub use loiter_stage::{describe_fault, explain_fault};

const WHAT_WIDTH: usize = 46;
const LONGEST_ALIGNED_NAME: usize = 16;

pub struct Story {
    verbose: bool,
    /// Whether to tell of finishes and of rules without an action, but not of each firing and state.
    is_of_a_witness: bool,
    who_width: Option<usize>,
    shows_the_day: Option<bool>,
}

struct Line<'a> {
    who: &'a str,
    what: String,
    site: Option<Site>,
}

impl Story {
    pub fn new(verbose: bool) -> Self {
        Self { verbose, is_of_a_witness: false, who_width: None, shows_the_day: None }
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
        let (is_told, site) = match happening {
            Happening::Spawned(_) => (view.seconds() > 0.0, None),
            Happening::Event(Event::Started { site, .. }) => {
                (true, (!self.verbose).then_some(site))
            }
            Happening::Event(Event::Entered { .. }) => (!self.is_of_a_witness, None),
            Happening::Event(Event::Fired { site, .. }) => {
                (!self.is_of_a_witness || !view.production().is_played(site), Some(site))
            }
            Happening::Event(Event::Finished { .. }) => {
                (self.verbose || self.is_of_a_witness, None)
            }
            Happening::Judged(Verdict { outcome: Outcome::Unchecked, .. }) => (false, None),
            Happening::CutShort(cut) => (true, cut.site),
            _ => (true, None),
        };
        match is_told.then(|| narrate(view, happening)).flatten() {
            Some((who, what)) => self.write(out, view, Line { who, what, site }),
            None => Ok(()),
        }
    }

    pub fn end(
        &mut self,
        out: &mut impl Write,
        view: &View,
        [actions, faults, cut_short]: [u64; 3],
        [met, unmet]: [u64; 2],
    ) -> io::Result<()> {
        let mut what = format!("after {}", counted(actions as usize, "action"));
        if faults > 0 {
            what += &format!(" and {}", counted(faults as usize, "fault"));
        }
        if cut_short > 0 {
            what += &format!(", with {cut_short} cut short because a closing ran out");
        }
        if met + unmet > 0 {
            what += &format!("; expectations: {met} met, {unmet} unmet");
        }
        self.write(out, view, Line { who: "(end)", what, site: None })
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
        let mut when = format!("{:>9}", clock(view.seconds()));
        if *self.shows_the_day.get_or_insert_with(|| view.production().uses_the_day()) {
            let (day, hour) = view.time_of_day();
            when += &format!("  day {day} {:>5}", hour_text(hour));
        }
        let line = format!("{when}  {who:<width$}  {what:<WHAT_WIDTH$}  {source}");
        writeln!(out, "{}", printable(line.trim_end()))
    }
}
