//! Keeps track of which scripts ever started, since all else holds of one that never does.

use loiter_runtime::Name;
use rustc_hash::FxHashSet;

use crate::{Finding, Property, Report, Subject, Verdict};

const UNSTARTED: &str = "no run that was tried starts it, so nothing is proved of it. Its roles may need more actors or other tags, or a `when` may never be true";

/// The scripts that started in any search of one call.
#[derive(Default)]
pub struct Starts(FxHashSet<Name>);

impl Starts {
    /// Takes note of a search.
    pub fn add(&mut self, report: &Report) {
        self.0.extend(&report.started);
    }

    /// Once all are searched: a finding for each script that never started, and its first subject.
    pub fn lacking(&self, subjects: &[Subject]) -> Vec<(usize, Finding)> {
        let (mut findings, mut told) = (Vec::new(), FxHashSet::default());
        for (index, subject) in subjects.iter().enumerate() {
            let production = subject.production();
            for script in subject.cut.scripts.iter().map(|script| script.name) {
                let verdict = if production.is_unplayable(script) {
                    Verdict::Fails
                } else if self.0.contains(&script)
                    || production.stage.notes.allowed.contains(&script)
                {
                    continue;
                } else {
                    Verdict::Unknown
                };
                if told.insert((script, verdict.as_str())) {
                    let reason = (verdict == Verdict::Unknown).then(|| UNSTARTED.into());
                    let finding =
                        Finding { reason, ..Finding::new(script, Property::Starts, verdict) };
                    findings.push((index, finding));
                }
            }
        }
        findings
    }
}
