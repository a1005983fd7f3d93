//! Diagnostics in the forms that tools read. Fields may be added, but never changed.

mod fingerprints;
mod github;
mod repository;
mod sarif;

use loiter_compiler::{Diagnostic, Place};
use serde_json::{Map, Value as Json, json};

pub use github::{github, workflow_command};
pub use repository::Name;
pub use sarif::{plain, sarif, sarif_log, uri};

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
