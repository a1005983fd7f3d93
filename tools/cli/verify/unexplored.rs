//! Tells of the routines and locations that got no search.

use std::io::{self, Write};

use loiter_compiler::tooling::printable;
use loiter_verify::{Bounds, Finding, Unexplored};
use serde_json::json;

use super::{sentences, title, verdict_json};

/// All its findings have one reason, so each script gets one line.
pub fn tell(out: &mut impl Write, part: &Unexplored, findings: &[Finding]) -> io::Result<()> {
    let heading = part.location.map_or_else(|| "A routine".into(), |name| title(name, part.alike));
    writeln!(out, "\n{heading}")?;
    for own in findings.chunk_by(|one, other| one.script == other.script) {
        let script = part.production.name(own[0].script);
        writeln!(out, "  unknown  {}: every property", printable(&script))?;
    }
    let mut reasons = findings.iter().take(1).flat_map(|it| sentences(part.production, it));
    reasons.try_for_each(|reason| writeln!(out, "           {}", printable(&reason)))
}

pub fn write_json(
    out: &mut impl Write,
    part: &Unexplored,
    findings: &[Finding],
    bounds: &Bounds,
) -> io::Result<()> {
    findings.iter().try_for_each(|finding| {
        let mut line = verdict_json(part.production, part.location, finding, None);
        line["bounds"] = json!({"cast": [], "props": [], "inputs": [], "faults": bounds.most_faults, "events": bounds.most_events});
        (line["states"], line["bytes"]) = (0.into(), 0.into());
        writeln!(out, "{line}")
    })
}
