//! The editor's open documents, and the translation of places between it and the compiler.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use loiter_compiler::editing::{Extent, Point, Workspace};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::client::Client;
use crate::folders::Folders;
use crate::position::{Position, Range};
use crate::uri;

pub(crate) struct Documents {
    pub workspace: Workspace,
    pub client: Client,
    roots: Folders,
    /// By URI, as the editor spells it.
    open: BTreeMap<String, Document>,
    /// For each open file, the URI of the buffer that stands in for it. A file can be open under
    /// several, each with a text of its own, and then this is the one that was last worked in.
    current: BTreeMap<PathBuf, String>,
}

struct Document {
    path: PathBuf,
    folders: Folders,
    version: Option<i64>,
    text: String,
}

#[derive(Deserialize)]
pub(crate) struct Opened {
    uri: String,
    version: Option<i64>,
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
    pub fn new(workspace: Workspace, client: Client) -> Self {
        let (roots, open, current) = Default::default();
        Self { workspace, client, roots, open, current }
    }

    pub fn change_roots(&mut self, added: &[PathBuf], removed: &[PathBuf]) {
        removed.iter().for_each(|folder| self.roots.remove(folder));
        added.iter().for_each(|folder| self.roots.add(folder));
        self.workspace.set_roots(self.roots.real());
    }

    pub fn open(&mut self, Opened { uri, version, text }: Opened) {
        self.close(&uri);
        let folders = uri::to_path(&uri).map(|file| Folders::above(&file)).unwrap_or_default();
        let path = uri::to_document_path(&uri);
        self.open.insert(uri.clone(), Document { path, folders, version, text });
        self.turn_to(&uri);
    }

    pub fn change(&mut self, which: &Identifier, changes: Vec<Change>) {
        let Some(document) = self.open.get_mut(&which.uri) else { return };
        for Change { range, text } in changes {
            let offset = |position| self.client.encoding.offset(&document.text, position);
            let (start, end) =
                range.map_or((0, document.text.len()), |it| (offset(it.start), offset(it.end)));
            document.text.replace_range(start..end.max(start), &text);
        }
        document.version = which.version;
        self.current.remove(&document.path);
        self.turn_to(&which.uri);
    }

    pub fn close(&mut self, uri: &str) {
        let Some(Document { path, .. }) = self.open.remove(uri) else { return };
        self.current.retain(|_, current| current != uri);
        self.workspace.close(&path);
        let other = self.open.iter().find(|(_, document)| document.path == path);
        if let Some(next) = self.current.remove(&path).or(other.map(|(uri, _)| uri.clone())) {
            self.turn_to(&next);
        }
    }

    /// Makes this buffer the one that stands in for its file. Gives the one that did.
    pub fn turn_to(&mut self, uri: &str) -> Option<String> {
        let document = self.open.get(uri)?;
        let before = self.current.insert(document.path.clone(), uri.to_owned());
        if before.as_deref() != Some(uri) {
            self.workspace.edit(&document.path, &document.text);
        }
        before
    }

    pub fn open_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.current.keys()
    }

    /// The buffers for whose files another buffer stands in.
    pub fn others(&self) -> Vec<String> {
        let others = self.open.iter().filter(|(uri, it)| self.current.get(&it.path) != Some(uri));
        others.map(|(uri, _)| uri.clone()).collect()
    }

    pub fn version(&self, uri: &str) -> Option<i64> {
        self.open.get(uri)?.version
    }

    pub fn path(&self, uri: &str) -> PathBuf {
        self.open.get(uri).map_or_else(|| uri::to_document_path(uri), |it| it.path.clone())
    }

    /// Under another name than its own, an editor would open the file a second time, outside its project.
    pub fn uri(&self, path: &Path) -> String {
        if let Some(uri) = self.current.get(path) {
            return uri.clone();
        }
        let named = Folders::name([&self.roots], path)
            .or_else(|| Folders::name([&self.roots], &self.workspace.through_link(path)?))
            .or_else(|| Folders::name(self.open.values().map(|document| &document.folders), path));
        uri::from_path(named.as_deref().unwrap_or(path))
    }

    pub fn point(&self, file: &Path, Position { line, character }: Position) -> Point {
        let units = character.saturating_sub(self.margin(file, line));
        Point { line, column: self.client.encoding.bytes(self.workspace.line(file, line), units) }
    }

    pub fn range(&self, Extent { file, start, end }: &Extent) -> Range {
        let [start, end] = [start, end].map(|&Point { line, column }| {
            let text = self.workspace.line(file, line);
            let before = self.client.encoding.units(&text[..text.floor_char_boundary(column)]);
            Position { line, character: self.margin(file, line) + before }
        });
        Range { start, end }
    }

    pub fn location(&self, extent: &Extent) -> Json {
        json!({"uri": self.uri(&extent.file), "range": self.range(extent)})
    }

    /// An editor that sends a byte-order mark counts it too. The compiler does not.
    fn margin(&self, file: &Path, line: usize) -> usize {
        let document = self.current.get(file).filter(|_| line == 0).map(|uri| &self.open[uri]);
        let text = document.map_or("", |document| &document.text);
        self.client.encoding.units(&text[..text.len() - text.trim_start_matches('\u{feff}').len()])
    }
}
