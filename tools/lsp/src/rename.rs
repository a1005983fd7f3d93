//! Answers the two requests of a rename.

use std::collections::BTreeMap;

use loiter_compiler::editing::{Extent, Renaming};
use serde_json::{Value as Json, json};

use crate::answers::Cursor;
use crate::documents::Documents;

const ROW: &str = "renamed";

pub(crate) fn prepare(documents: &Documents, cursor: &Cursor) -> Result<Json, String> {
    let (file, point) = cursor.place(documents);
    Ok(json!(documents.range(&documents.workspace.renamable(&file, point)?)))
}

/// An editor that can ask is made to ask about the row. Any other just writes it, since it does no harm.
pub(crate) fn rename(documents: &Documents, cursor: &Cursor, new: &str) -> Result<Json, String> {
    let (file, point) = cursor.place(documents);
    let Renaming { names, rows } = documents.workspace.rename(&file, point, new)?;
    let (asks, mut by_uri) =
        (documents.client.confirms_edits, BTreeMap::<String, Vec<Json>>::new());
    let mut write = |place: &Extent, text: &str, is_offered: bool| {
        let mut edit = json!({"range": documents.range(place), "newText": text});
        if is_offered {
            edit["annotationId"] = ROW.into();
        }
        by_uri.entry(documents.uri(&place.file)).or_default().push(edit);
    };
    names.iter().for_each(|place| write(place, new.trim().trim_start_matches('$'), false));
    rows.iter().for_each(|(place, row)| write(place, row, asks));
    if !asks || rows.is_empty() {
        return Ok(json!({"changes": by_uri}));
    }
    let changes = by_uri.into_iter().map(|(uri, edits)| {
        json!({"textDocument": {"version": documents.version(&uri), "uri": uri}, "edits": edits})
    });
    let offer = json!({
        "label": "Declare the old name",
        "description": "Keeps the saves of a released game whole",
        "needsConfirmation": true,
    });
    Ok(json!({"documentChanges": changes.collect::<Vec<_>>(), "changeAnnotations": {ROW: offer}}))
}
