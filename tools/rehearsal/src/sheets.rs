//! Finds the sheet that each rule was written on.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use loiter_compiler::tooling::{SheetText, is_script, sheets_of};
use loiter_compiler::{Compiler, Encoding};
use loiter_project::Production;
use loiter_runtime::Cell;
use rustc_hash::FxHashMap;

use crate::report::{Report, RuleUse};

/// By row, and then by column. Both count from 1.
pub(crate) type Rows = BTreeMap<u32, BTreeMap<u32, String>>;

/// A sheet or a file that has rules. One that two scripts include comes once.
pub(crate) struct Sheet<'a> {
    pub title: String,
    pub content: Content,
    /// By the row of their cell.
    pub rules: BTreeMap<u32, Vec<&'a RuleUse>>,
}

pub(crate) enum Content {
    Tables(Rows),
    /// The text form, with each line in the first column.
    Lines(Rows),
    /// It came from a built file, or has been changed since it was loaded.
    Unavailable,
}

impl Report<'_> {
    pub(crate) fn sheets(&self) -> Vec<Sheet<'_>> {
        let symbols = &self.production.symbols;
        let mut by_title = BTreeMap::<String, Vec<&RuleUse>>::new();
        for rule in &self.rules {
            let title = match symbols.cell(rule.site) {
                Some(Cell { file, sheet: Some(sheet), .. }) => format!("{file} · {sheet}"),
                Some(Cell { file, .. }) => file.to_owned(),
                None => self.name(rule.site.script).into(),
            };
            by_title.entry(title).or_default().push(rule);
        }
        let mut library = Library::of(self.production);
        let sheets = by_title.into_iter().map(|(title, uses)| {
            let cells: Vec<_> = uses.iter().filter_map(|rule| symbols.cell(rule.site)).collect();
            let mut rules = BTreeMap::<_, Vec<_>>::new();
            for rule in uses {
                let row = symbols.cell(rule.site).map_or(rule.site.cell, |cell| cell.row);
                rules.entry(row).or_default().push(rule);
            }
            Sheet { title, content: library.read(&cells).unwrap_or(Content::Unavailable), rules }
        });
        sheets.collect()
    }
}

/// The scripts' files, with all that they include. Each is read at most once.
struct Library {
    /// By the last part of their path, and the shortest paths first.
    files: FxHashMap<OsString, Vec<PathBuf>>,
    sheets: FxHashMap<PathBuf, Vec<SheetText>>,
    encoding: Option<Encoding>,
}

impl Library {
    fn of(production: &Production) -> Self {
        let sources = production.loaded_from().iter().filter(|it| is_script(it) || it.is_dir());
        let compiler = Compiler::new().encoding(production.encoding());
        let build = sources.fold(compiler, Compiler::path).compile();
        let mut paths: Vec<_> = build.files().filter_map(|file| file.canonicalize().ok()).collect();
        paths.sort_by_key(|file| file.iter().count());
        let mut files = FxHashMap::<_, Vec<_>>::default();
        for path in paths {
            files.entry(last_part(&path).to_owned()).or_default().push(path);
        }
        Self { files, sheets: FxHashMap::default(), encoding: production.encoding() }
    }

    /// Symbols have only the end of a file's path, so a sheet must prove itself by holding these cells.
    fn read(&mut self, cells: &[Cell]) -> Option<Content> {
        let first = cells.first()?;
        let files = self.files.get(last_part(Path::new(first.file)))?;
        let rows = files.iter().filter(|file| file.ends_with(first.file)).find_map(|file| {
            let read = || sheets_of(file, self.encoding).unwrap_or_default();
            let sheets = self.sheets.entry(file.clone()).or_insert_with(read).iter();
            let named =
                sheets.filter(|it| first.sheet.is_none() || it.sheet.as_deref() == first.sheet);
            named.map(rows_of).find(|rows| cells.iter().all(|cell| holds(rows, cell)))
        })?;
        Some(if first.column.is_some() { Content::Tables(rows) } else { Content::Lines(rows) })
    }
}

fn last_part(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}

fn rows_of(sheet: &SheetText) -> Rows {
    let mut rows = Rows::new();
    for (row, column, text) in &sheet.cells {
        rows.entry(*row).or_default().insert(*column, text.clone());
    }
    rows
}

/// In the text form, a cell shares its line with its key, and may go on below.
fn holds(rows: &Rows, cell: &Cell) -> bool {
    let found = rows.get(&cell.row).and_then(|row| row.get(&cell.column.unwrap_or(1)));
    found.is_some_and(|text| text.contains(cell.text.lines().next().unwrap_or("").trim()))
}
