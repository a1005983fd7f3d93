//! A SARIF 2.1.0 log, with every property that GitHub's code scanning requires, and within its limits.

use std::collections::HashMap;
use std::path::PathBuf;

use loiter_compiler::editing::Excerpts;
use loiter_compiler::{Code, Diagnostic, Place, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};

use super::fingerprints::Fingerprints;
use super::repository::Name;
use crate::explain::explanation;
use crate::report;

/// GitHub refuses a log with more results, and drops a result's locations past the hundredth.
const MOST_RESULTS: usize = 25_000;
const MOST_RELATED: usize = 99;

/// What has been found out about the files so far.
#[derive(Default)]
struct Files {
    names: HashMap<PathBuf, Name>,
    excerpts: Excerpts,
    fingerprints: Fingerprints,
}

pub fn sarif(diagnostics: &[Diagnostic]) -> Json {
    let mut kept: Vec<&Diagnostic> = diagnostics.iter().collect();
    let mut invocation = json!({"executionSuccessful": true});
    if kept.len() > MOST_RESULTS {
        kept.sort_by_key(|diagnostic| diagnostic.severity() != Severity::Error);
        kept.truncate(MOST_RESULTS);
        let note = format!(
            "GitHub takes at most {MOST_RESULTS} findings, so the log leaves out {} more. \
             `--format json` lists them all.",
            diagnostics.len() - MOST_RESULTS
        );
        report::remark(&format!("note: {note}"));
        invocation["toolExecutionNotifications"] = json!([{"message": {"text": note}}]);
    }
    let mut files = Files::default();
    let results: Json = kept.into_iter().map(|diagnostic| files.result(diagnostic)).collect();
    let rules: Json = Code::ALL.iter().map(|&code| rule(code)).collect();
    sarif_log(rules, results, invocation)
}

pub fn sarif_log(rules: Json, results: Json, invocation: Json) -> Json {
    let driver = json!({"name": "loiter", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let mut log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "invocations": [invocation], "columnKind": "utf16CodeUnits"}],
    });
    log["runs"][0]["results"] = results;
    log
}

fn rule(code: Code) -> Json {
    let help = format!("{}\n\n{}", code.summary(), explanation(code));
    let advice = explanation(code).split("\n\n").next().filter(|first| !first.ends_with(':'));
    let full = format!("{} {}", code.summary(), advice.unwrap_or_default().replace('\n', " "));
    let unfenced: Vec<&str> = help.lines().filter(|line| !line.starts_with("```")).collect();
    json!({
        "id": code.as_str(),
        "shortDescription": {"text": plain(code.summary())},
        "fullDescription": {"text": plain(full.trim_end())},
        "help": {"text": plain(&unfenced.join("\n")), "markdown": with_braces_doubled(&help)},
        "defaultConfiguration": {"level": code.severity().as_str()},
    })
}

impl Files {
    fn result(&mut self, diagnostic: &Diagnostic) -> Json {
        let place = diagnostic.place();
        // A region knows only lines, so the cell goes in front.
        let sheet = place.sheet().map(|sheet| format!("{sheet}!")).unwrap_or_default();
        let cell = place.cell().map(|cell| format!("{sheet}{cell}: ")).unwrap_or_default();
        let mut lines = vec![plain(&(cell + diagnostic.message()))];
        lines.extend(diagnostic.hints().map(plain));
        let mut related = Vec::new();
        for (id, (place, note)) in diagnostic.related().take(MOST_RELATED).enumerate() {
            // GitHub shows a related place only if the message links to it.
            lines.push(format!(
                "[{}]({id}): {}",
                plain(&self.name(place).with(place)),
                plain(note)
            ));
            let location = self.location(place);
            related.push(
                json!({"id": id, "physicalLocation": location, "message": {"text": plain(note)}}),
            );
        }
        json!({
            "ruleId": diagnostic.code().as_str(),
            "ruleIndex": Code::ALL.iter().position(|&code| code == diagnostic.code()),
            "level": diagnostic.severity().as_str(),
            "message": {"text": lines.join("\n")},
            "locations": [{"physicalLocation": self.location(place)}],
            "relatedLocations": related,
            "partialFingerprints": {"primaryLocationLineHash": self.fingerprints.of(diagnostic)},
        })
    }

    fn name(&mut self, place: Place) -> &Name {
        self.names.entry(place.file().to_owned()).or_insert_with_key(|file| Name::of(file))
    }

    fn location(&mut self, place: Place) -> Json {
        let std::ops::Range { start, end } = self.excerpts.range(place);
        let region = json!({
            "startLine": start.0 + 1,
            "startColumn": start.1 + 1,
            "endLine": end.0 + 1,
            "endColumn": end.1 + 1,
        });
        json!({"artifactLocation": {"uri": uri(self.name(place))}, "region": region})
    }
}

pub fn uri(Name { path, is_absolute }: &Name) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    const BUT_FOR_A_DRIVE: &AsciiSet = &ESCAPED.remove(b':');
    match is_absolute {
        true => {
            let path = path.strip_prefix('/').unwrap_or(path);
            format!("file:///{}", utf8_percent_encode(path, BUT_FOR_A_DRIVE))
        }
        false => utf8_percent_encode(path, ESCAPED).to_string(),
    }
}

/// SARIF makes a link of what stands in square brackets, unless a backslash comes first.
pub fn plain(text: &str) -> String {
    with_braces_doubled(text).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
}

/// In SARIF, `{0}` is a placeholder.
fn with_braces_doubled(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}
