//! What the editor has said that it understands. It is sent nothing else.

use serde::Deserialize;
use serde_json::Value as Json;

use crate::position::Encoding;

pub(crate) struct Client {
    pub encoding: Encoding,
    pub markdown_in_hover: bool,
    pub markdown_in_completion: bool,
    pub nested_symbols: bool,
    pub related_information: bool,
    pub diagnostic_versions: bool,
    pub confirms_edits: bool,
    pub completion_kinds: Kinds,
    pub symbol_kinds: Kinds,
}

/// The icons that an editor has, by number.
pub(crate) struct Kinds(Vec<u64>);

impl Client {
    /// A capability that is missing or makes no sense counts as absent.
    pub fn new(capabilities: &Json) -> Self {
        let offered = capabilities["general"]["positionEncodings"].as_array();
        let mut encodings = offered.into_iter().flatten().flat_map(Encoding::deserialize);
        let [hover, completion, symbols, diagnostics] =
            ["hover", "completion", "documentSymbol", "publishDiagnostics"]
                .map(|feature| &capabilities["textDocument"][feature]);
        let edits = &capabilities["workspace"]["workspaceEdit"];
        Self {
            confirms_edits: edits["documentChanges"] == true
                && edits["changeAnnotationSupport"].is_object(),
            encoding: encodings.next().unwrap_or_default(),
            markdown_in_hover: prefers_markdown(&hover["contentFormat"]),
            markdown_in_completion: prefers_markdown(
                &completion["completionItem"]["documentationFormat"],
            ),
            nested_symbols: symbols["hierarchicalDocumentSymbolSupport"] == true,
            related_information: diagnostics["relatedInformation"] == true,
            diagnostic_versions: diagnostics["versionSupport"] == true,
            completion_kinds: Kinds::new(&completion["completionItemKind"]),
            symbol_kinds: Kinds::new(&symbols["symbolKind"]),
        }
    }
}

impl Kinds {
    fn new(capability: &Json) -> Self {
        // An editor that lists none has those of the protocol's first version.
        Self(Vec::deserialize(&capability["valueSet"]).unwrap_or_else(|_| (1..=18).collect()))
    }

    /// `old` is a kind of the protocol's first version.
    pub fn choose(&self, [best, old]: [u64; 2]) -> u64 {
        if self.0.contains(&best) { best } else { old }
    }
}

/// The formats are in order of preference.
fn prefers_markdown(formats: &Json) -> bool {
    let mut formats = formats.as_array().into_iter().flatten().filter_map(Json::as_str);
    formats.find(|format| matches!(*format, "markdown" | "plaintext")) == Some("markdown")
}
