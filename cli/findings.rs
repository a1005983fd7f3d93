//! Diagnostics in the forms that tools read. Fields may be added, but never changed.

use std::path::Path;

use loiter_compiler::{Code, Diagnostic, Place};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value as Json, json};

use crate::explain::explanation;

pub fn json(diagnostic: &Diagnostic) -> Json {
    let mut line =
        json!({"code": diagnostic.code().as_str(), "severity": diagnostic.severity().as_str()});
    place_fields(diagnostic.place()).into_iter().for_each(|(key, value)| line[key] = value);
    line["message"] = diagnostic.message().into();
    line["hints"] = diagnostic.hints().collect();
    let related = diagnostic.related().map(|(place, note)| {
        place_fields(place)
            .into_iter()
            .chain([("message".to_owned(), note.into())])
            .collect::<Map<_, _>>()
    });
    line["related"] = related.collect();
    line
}

pub fn sarif(diagnostics: &[Diagnostic]) -> Json {
    let rules = Code::ALL.iter().map(|&code| {
        json!({
            "id": code.as_str(),
            "shortDescription": {"text": code.summary()},
            "help": {"text": code.summary(), "markdown": explanation(code)},
            "defaultConfiguration": {"level": code.severity().as_str()},
        })
    });
    let results = diagnostics.iter().map(|diagnostic| {
        let related = diagnostic.related().enumerate().map(|(id, (place, note))| {
            json!({"id": id, "physicalLocation": physical_location(place), "message": sarif_message(note)})
        });
        json!({
            "ruleId": diagnostic.code().as_str(),
            "ruleIndex": Code::ALL.iter().position(|&code| code == diagnostic.code()),
            "level": diagnostic.severity().as_str(),
            "message": sarif_message(&whole_message(diagnostic)),
            "locations": [{"physicalLocation": physical_location(diagnostic.place())}],
            "relatedLocations": related.collect::<Json>(),
        })
    });
    let driver = json!({"name": "loiter", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Json>()});
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results.collect::<Json>()}],
    })
}

pub fn github(diagnostic: &Diagnostic) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let (place, code) = (diagnostic.place(), diagnostic.code().as_str());
    let (severity, file) = (diagnostic.severity().as_str(), property(&with_slashes(place.file())));
    format!(
        "::{severity} file={file},line={},title={code}::{}",
        place.line(),
        data(&whole_message(diagnostic))
    )
}

fn place_fields(place: Place) -> Map<String, Json> {
    let fields = [
        ("file", json!(place.file().to_string_lossy())),
        ("sheet", json!(place.sheet())),
        ("line", json!(place.row().unwrap_or(1))),
        ("cell", json!(place.cell())),
    ];
    fields
        .into_iter()
        .filter(|(_, value)| !value.is_null())
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

/// With the cell in front, for formats that know only lines.
fn whole_message(diagnostic: &Diagnostic) -> String {
    let place = diagnostic.place();
    let sheet = place.sheet().map(|sheet| format!("{sheet}!")).unwrap_or_default();
    let cell = place.cell().map(|cell| format!("{sheet}{cell}: ")).unwrap_or_default();
    diagnostic.hints().fold(cell + diagnostic.message(), |text, hint| text + "\n" + hint)
}

/// SARIF makes a link of what stands in square brackets.
fn sarif_message(text: &str) -> Json {
    json!({"text": text.replace('[', "\\[").replace(']', "\\]")})
}

fn physical_location(place: Place) -> Json {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let path = utf8_percent_encode(&with_slashes(place.file()), ESCAPED).to_string();
    let uri = if place.file().is_absolute() {
        format!("file:///{}", path.trim_start_matches('/'))
    } else {
        path
    };
    json!({"artifactLocation": {"uri": uri}, "region": {"startLine": place.line()}})
}

fn with_slashes(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
