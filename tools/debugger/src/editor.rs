//! The files that the page may edit, and what it needs to do so.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use loiter_compiler::Encoding;
use loiter_compiler::editing::{Point, Workspace, canonical, without_markdown};
use loiter_compiler::tooling::{Original, is_script, is_stage_sheet, read_file};

use crate::questions::Change;
use crate::shapes::{Completion, Document, Grid, SourceFile, Suggestion};
use crate::subject::{Files, Save};

const LARGEST_BYTES: usize = 1 << 20;

pub struct Editor {
    /// All that a load has needed. The page can name no other.
    files: BTreeSet<PathBuf>,
    encoding: Option<Encoding>,
    save: Save,
    workspace: Workspace,
}

impl Editor {
    pub fn new(Files { encoding, save, .. }: &Files) -> Self {
        let workspace = Workspace::new(*encoding);
        Self { files: BTreeSet::new(), encoding: *encoding, save: *save, workspace }
    }

    /// `files` are those that a load has read. A stage can list any file as a script, so only the first
    /// counts as a stage.
    pub fn admit(&mut self, files: &[PathBuf]) {
        let is_toml =
            |it: &&PathBuf| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        let sources = files.iter().filter(|file| is_script(file) || is_stage_sheet(file));
        self.files.extend(sources.chain(files.first().filter(is_toml)).map(|file| canonical(file)));
        self.files.retain(|file| file.is_file());
    }

    pub fn list(&self) -> Vec<SourceFile> {
        let shares_name = |file: &Path| {
            self.files.iter().filter(|other| other.file_name() == file.file_name()).count() > 1
        };
        let listed = self.files.iter().map(|file| {
            let hidden = file.iter().count().saturating_sub(1 + usize::from(shares_name(file)));
            let title =
                file.iter().skip(hidden).collect::<PathBuf>().to_string_lossy().into_owned();
            SourceFile { path: file.to_string_lossy().into_owned(), title }
        });
        listed.collect()
    }

    pub fn document(&self, name: &str) -> Result<Document, String> {
        let (path, bytes) = self.read(name)?;
        let original = Original { path: &path, bytes: &bytes, encoding: self.encoding };
        let grids = match original.grids() {
            Err(why) if original.is_workbook() => {
                return Err(format!("It cannot be shown: {why}."));
            }
            // A table whose quotes do not pair up can still be mended as text.
            grids => grids.unwrap_or_default(),
        };
        let grids =
            grids.into_iter().map(|it| Grid { name: it.sheet, rows: it.rows, fixed: it.fixed });
        Ok(Document {
            version: version(&bytes),
            text: original.text(),
            grids: grids.collect(),
            locked: original.hazard().map(|why| format!("It cannot be edited here: {why}.")),
        })
    }

    /// Gives `false`, and writes nothing, if the file is no longer that version.
    pub fn write(&mut self, name: &str, expected: &str, change: &Change) -> Result<bool, String> {
        let (path, bytes) = self.read(name)?;
        if version(&bytes) != expected {
            return Ok(false);
        }
        let original = Original { path: &path, bytes: &bytes, encoding: self.encoding };
        let edited = match change {
            Change::Text(text) => original.with_text(text),
            Change::Grid { index, rows } => original.with_rows(*index, rows),
        };
        let edited = edited.map_err(|why| format!("That was not saved: {why}."))?;
        if edited.len() > LARGEST_BYTES {
            return Err("That was not saved: a file that is edited here has at most 1 MiB.".into());
        }
        self.workspace.close(&path);
        (self.save)(&path, &bytes, &edited).map_err(|why| format!("That was not saved: {why}."))
    }

    /// What may be typed between two parts of a file's text. A workbook's sheet comes as a CSV.
    pub fn completion(&mut self, name: &str, before: &str, after: &str) -> Option<Completion> {
        let path = self.find(name).ok().filter(|path| is_script(path))?;
        let is_workbook = Original { path: &path, bytes: &[], encoding: None }.is_workbook();
        let path = if is_workbook { path.with_extension("csv") } else { path };
        self.workspace.edit(&path, &[before, after].concat());
        self.workspace.refresh();
        let line = before.rsplit('\n').next().unwrap_or_default();
        let point = Point { line: before.matches('\n').count(), column: line.len() };
        let completion = self.workspace.completion(&path, point);
        self.workspace.close(&path);
        let completion = completion?;
        let suggestions = completion.suggestions.into_iter().map(|it| Suggestion {
            text: it.label.clone() + it.suffix,
            label: it.label,
            detail: it.detail,
            help: it.help.map(without_markdown),
        });
        let typed = line.get(completion.typed.start.column..)?.to_owned();
        Some(Completion { typed, suggestions: suggestions.collect() })
    }

    fn find(&self, name: &str) -> Result<PathBuf, String> {
        let found = self.files.iter().find(|file| file.to_string_lossy() == name);
        found.cloned().ok_or_else(|| "That file is gone, or is no part of this scene.".into())
    }

    fn read(&self, name: &str) -> Result<(PathBuf, Vec<u8>), String> {
        let path = self.find(name)?;
        let bytes = read_file(&path, LARGEST_BYTES);
        Ok((path, bytes.map_err(|why| format!("It cannot be edited here: {why}."))?))
    }
}

fn version(bytes: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    format!("{:x}", hasher.finish())
}
