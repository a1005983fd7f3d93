//! What the compiler knows, in the protocol's shapes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use loiter_compiler::Severity;
use loiter_compiler::editing::{Completion, Finding, Point, Usage, without_markdown};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::documents::{Documents, Identifier};
use crate::icons::Icon;
use crate::position::{Encoding, Position};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Cursor {
    text_document: Identifier,
    position: Position,
    #[serde(default)]
    context: Json,
}

pub(crate) fn capabilities(encoding: Encoding) -> Json {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "positionEncoding": encoding,
        "textDocumentSync": {"openClose": true, "change": WHOLE_TEXT, "save": {}},
        "completionProvider": {"triggerCharacters": [".", "$"]},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": {"prepareProvider": true},
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
    })
}

/// What to publish, by URI: for each open document, and each other file that has a finding.
pub(crate) fn diagnostics(documents: &mut Documents) -> BTreeMap<String, Json> {
    let mut all = BTreeMap::new();
    // A second buffer of a file has its own text, and so its own findings.
    for uri in documents.others() {
        let Some(current) = documents.turn_to(&uri) else { continue };
        documents.workspace.refresh();
        all.extend(current_diagnostics(documents).remove_entry(&uri));
        documents.turn_to(&current);
    }
    if !all.is_empty() {
        documents.workspace.refresh();
    }
    all.extend(current_diagnostics(documents));
    all
}

fn current_diagnostics(documents: &Documents) -> BTreeMap<String, Json> {
    let open = documents.open_files().map(|path| (path.clone(), Vec::new()));
    let mut by_file: BTreeMap<PathBuf, Vec<Json>> = open.collect();
    for finding in documents.workspace.findings() {
        let diagnostic = diagnostic(documents, &finding);
        by_file.entry(finding.extent.file).or_default().push(diagnostic);
    }
    let published = by_file.into_iter().map(|(path, diagnostics)| {
        let uri = documents.uri(&path);
        let mut params = json!({"uri": uri, "diagnostics": diagnostics});
        if let Some(version) = documents.version(&uri) {
            params["version"] = version.into();
        }
        (uri, params)
    });
    published.collect()
}

fn diagnostic(documents: &Documents, finding: &Finding) -> Json {
    let mut diagnostic = json!({
        "range": documents.range(&finding.extent),
        "severity": if finding.code.severity() == Severity::Error { 1 } else { 2 },
        "code": finding.code.as_str(),
        "source": "loiter",
    });
    let (mut message, related) = (finding.message.clone(), finding.related.iter());
    if documents.client.related_information {
        diagnostic["relatedInformation"] = related
            .map(|(extent, note)| json!({"location": documents.location(extent), "message": note}))
            .collect();
    } else {
        message.extend(related.map(|(extent, note)| {
            let name = extent.file.file_name().unwrap_or_default().display();
            format!("\n{name}:{}: {note}", extent.start.line + 1)
        }));
    }
    diagnostic["message"] = message.into();
    diagnostic
}

pub(crate) fn completion(documents: &Documents, cursor: &Cursor) -> Json {
    let (file, point) = cursor.place(documents);
    let Some(Completion { typed, suggestions }) = documents.workspace.completion(&file, point)
    else {
        return json!([]);
    };
    let range = documents.range(&typed);
    let items = suggestions.iter().enumerate().map(|(rank, suggestion)| {
        let mut item = json!({
            "label": suggestion.label,
            "kind": documents.client.completion_kinds.choose(Icon::of(suggestion.kind).completion),
            "detail": suggestion.detail,
            "sortText": format!("{rank:06}"),
            "textEdit": {"range": range, "newText": suggestion.label.clone() + suggestion.suffix},
        });
        if let Some(help) = suggestion.help {
            item["documentation"] = match documents.client.markdown_in_completion {
                true => json!({"kind": "markdown", "value": help}),
                false => without_markdown(help).into(),
            };
        }
        item
    });
    items.collect()
}

pub(crate) fn hover(documents: &Documents, cursor: &Cursor) -> Json {
    let (file, point) = cursor.place(documents);
    documents.workspace.hover(&file, point).map_or(Json::Null, |(extent, text)| {
        let contents = match documents.client.markdown_in_hover {
            true => json!({"kind": "markdown", "value": text}),
            false => json!({"kind": "plaintext", "value": without_markdown(&text)}),
        };
        json!({"contents": contents, "range": documents.range(&extent)})
    })
}

pub(crate) fn definition(documents: &Documents, cursor: &Cursor) -> Json {
    let (file, point) = cursor.place(documents);
    documents.workspace.definitions(&file, point).iter().map(|it| documents.location(it)).collect()
}

pub(crate) fn references(documents: &Documents, cursor: &Cursor) -> Json {
    let (file, point) = cursor.place(documents);
    let mut all = documents.workspace.references(&file, point);
    all.retain(|(_, usage)| {
        *usage != Usage::Declares || cursor.context["includeDeclaration"] != false
    });
    all.iter().map(|(extent, _)| documents.location(extent)).collect()
}

pub(crate) fn highlights(documents: &Documents, cursor: &Cursor) -> Json {
    let (file, point) = cursor.place(documents);
    let all = documents.workspace.references(&file, point);
    let highlights = all.iter().filter(|(extent, _)| extent.file == file).map(|(extent, usage)| {
        let kind = match usage {
            Usage::Declares => 1,
            Usage::Reads => 2,
            Usage::Writes | Usage::Consumes => 3,
        };
        json!({"range": documents.range(extent), "kind": kind})
    });
    highlights.collect()
}

pub(crate) fn symbols(documents: &Documents, which: &Identifier) -> Json {
    let outline = documents.workspace.outline(&documents.path(&which.uri));
    let symbols = outline.iter().map(|section| {
        let kind = documents.client.symbol_kinds.choose(Icon::of(section.kind).symbol);
        let mut symbol = json!({"name": section.name, "kind": kind});
        if documents.client.nested_symbols {
            symbol["range"] = json!(documents.range(&section.whole));
            symbol["selectionRange"] = json!(documents.range(&section.title));
        } else {
            symbol["location"] = documents.location(&section.whole);
        }
        symbol
    });
    symbols.collect()
}

impl Cursor {
    pub fn place(&self, documents: &Documents) -> (PathBuf, Point) {
        let file = documents.path(&self.text_document.uri);
        let point = documents.point(&file, self.position);
        (file, point)
    }
}
