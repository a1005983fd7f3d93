//! What the compiler knows, in the protocol's shapes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use loiter_compiler::Severity;
use loiter_compiler::editing::{Completion, Kind, Point, Usage};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::documents::{Documents, Identifier};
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
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
    })
}

/// What to publish, by URI: for each open document, and each other file that has a finding.
pub(crate) fn diagnostics(documents: &Documents) -> BTreeMap<String, Json> {
    let open = documents.open.keys().map(|path| (path.clone(), Vec::new()));
    let mut by_file: BTreeMap<PathBuf, Vec<Json>> = open.collect();
    for finding in documents.workspace.findings() {
        let related = finding.related.iter();
        let related = related
            .map(|(extent, note)| json!({"location": documents.location(extent), "message": note}));
        let diagnostic = json!({
            "range": documents.range(&finding.extent),
            "severity": if finding.code.severity() == Severity::Error { 1 } else { 2 },
            "code": finding.code.as_str(),
            "source": "loiter",
            "message": finding.message,
            "relatedInformation": related.collect::<Json>(),
        });
        by_file.entry(finding.extent.file).or_default().push(diagnostic);
    }
    let published = by_file.into_iter().map(|(path, diagnostics)| {
        let uri = documents.uri(&path);
        let mut params = json!({"uri": uri, "diagnostics": diagnostics});
        if let Some(version) = documents.open.get(&path).and_then(|document| document.version) {
            params["version"] = version.into();
        }
        (uri, params)
    });
    published.collect()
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
            "kind": icons(suggestion.kind).0,
            "detail": suggestion.detail,
            "sortText": format!("{rank:06}"),
            "textEdit": {"range": range, "newText": suggestion.label.clone() + suggestion.suffix},
        });
        suggestion.help.into_iter().for_each(|help| item["documentation"] = help.into());
        item
    });
    items.collect()
}

pub(crate) fn hover(documents: &Documents, cursor: &Cursor) -> Json {
    let (file, point) = cursor.place(documents);
    documents.workspace.hover(&file, point).map_or(Json::Null, |(extent, text)| {
        json!({"contents": {"kind": "markdown", "value": text}, "range": documents.range(&extent)})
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
        json!({
            "name": section.name,
            "kind": icons(section.kind).1,
            "range": documents.range(&section.whole),
            "selectionRange": documents.range(&section.title),
        })
    });
    symbols.collect()
}

impl Cursor {
    fn place(&self, documents: &Documents) -> (PathBuf, Point) {
        let file = documents.path(&self.text_document.uri);
        let point = documents.point(&file, self.position);
        (file, point)
    }
}

/// The nearest `CompletionItemKind` and `SymbolKind`.
fn icons(kind: Kind) -> (u8, u8) {
    const CLASS: (u8, u8) = (7, 5);
    const CONSTANT: (u8, u8) = (21, 14);
    const ENUM_MEMBER: (u8, u8) = (20, 22);
    const FIELD: (u8, u8) = (5, 8);
    const FILE: (u8, u8) = (17, 1);
    const FUNCTION: (u8, u8) = (3, 12);
    const KEYWORD: (u8, u8) = (14, 20);
    const METHOD: (u8, u8) = (2, 6);
    const VARIABLE: (u8, u8) = (6, 13);
    match kind {
        Kind::Role | Kind::Group => CLASS,
        Kind::Param => CONSTANT,
        Kind::State | Kind::Symbol | Kind::Tag | Kind::Warning => ENUM_MEMBER,
        Kind::Emotion | Kind::Mood => ENUM_MEMBER,
        Kind::Fact | Kind::Counter => FIELD,
        Kind::Script => FILE,
        Kind::BuiltIn | Kind::Rule => FUNCTION,
        Kind::Key | Kind::Declaration => KEYWORD,
        Kind::Action | Kind::Modifier => METHOD,
        Kind::Variable => VARIABLE,
    }
}
