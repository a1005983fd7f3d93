//! The editor's open documents, and the translation of places between it and the compiler.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use loiter_compiler::editing::{Extent, Point, Workspace};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::position::{Encoding, Position, Range};
use crate::uri;

pub(crate) struct Documents {
    pub workspace: Workspace,
    pub open: BTreeMap<PathBuf, Document>,
    encoding: Encoding,
}

#[derive(Deserialize)]
pub(crate) struct Document {
    /// As the editor spells it.
    pub uri: String,
    pub version: Option<i64>,
    text: String,
}

#[derive(Deserialize)]
pub(crate) struct Identifier {
    pub uri: String,
    version: Option<i64>,
}

#[derive(Deserialize)]
pub(crate) struct Change {
    range: Option<Range>,
    text: String,
}

impl Documents {
    pub fn new(roots: Vec<PathBuf>, encoding: Encoding) -> Self {
        Self { workspace: Workspace::new(roots), open: BTreeMap::new(), encoding }
    }

    pub fn open(&mut self, document: Document) {
        let path = self.path(&document.uri);
        self.workspace.edit(&path, &document.text);
        self.open.insert(path, document);
    }

    pub fn change(&mut self, which: &Identifier, changes: Vec<Change>) {
        let path = self.path(&which.uri);
        let Some(document) = self.open.get_mut(&path) else { return };
        for Change { range, text } in changes {
            let offset = |position| self.encoding.offset(&document.text, position);
            let (start, end) =
                range.map_or((0, document.text.len()), |it| (offset(it.start), offset(it.end)));
            document.text.replace_range(start..end.max(start), &text);
        }
        document.version = which.version;
        self.workspace.edit(&path, &document.text);
    }

    pub fn close(&mut self, which: &Identifier) {
        let path = self.path(&which.uri);
        self.open.remove(&path);
        self.workspace.close(&path);
    }

    pub fn path(&self, uri: &str) -> PathBuf {
        let known = self.open.iter().find(|(_, document)| document.uri == uri);
        known.map_or_else(|| uri::to_document_path(uri), |(path, _)| path.clone())
    }

    pub fn uri(&self, path: &Path) -> String {
        self.open.get(path).map_or_else(|| uri::from_path(path), |document| document.uri.clone())
    }

    pub fn point(&self, file: &Path, Position { line, character }: Position) -> Point {
        let units = character.saturating_sub(self.margin(file, line));
        Point { line, column: self.encoding.bytes(self.workspace.line(file, line), units) }
    }

    pub fn range(&self, Extent { file, start, end }: &Extent) -> Range {
        let [start, end] = [start, end].map(|&Point { line, column }| {
            let text = self.workspace.line(file, line);
            let before = self.encoding.units(&text[..text.floor_char_boundary(column)]);
            Position { line, character: self.margin(file, line) + before }
        });
        Range { start, end }
    }

    pub fn location(&self, extent: &Extent) -> Json {
        json!({"uri": self.uri(&extent.file), "range": self.range(extent)})
    }

    /// An editor that sends a byte-order mark counts it too. The compiler does not.
    fn margin(&self, file: &Path, line: usize) -> usize {
        let text = self.open.get(file).filter(|_| line == 0).map_or("", |document| &document.text);
        self.encoding.units(&text[..text.len() - text.trim_start_matches('\u{feff}').len()])
    }
}
