//! Finds the sheet that each rule was written on.

use std::collections::BTreeMap;
use std::path::PathBuf;

use loiter_compiler::Compiler;
use loiter_compiler::tooling::{is_script, sheets_of};
use loiter_runtime::Cell;
use loiter_stage::Production;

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
        let files = source_files(self.production);
        let sheets = by_title.into_iter().map(|(title, uses)| {
            let cells: Vec<_> = uses.iter().filter_map(|rule| symbols.cell(rule.site)).collect();
            let mut rules = BTreeMap::<_, Vec<_>>::new();
            for rule in uses {
                let row = symbols.cell(rule.site).map_or(rule.site.cell, |cell| cell.row);
                rules.entry(row).or_default().push(rule);
            }
            Sheet { title, content: read(&files, &cells).unwrap_or(Content::Unavailable), rules }
        });
        sheets.collect()
    }
}

/// With all that they include, and the shortest paths first.
fn source_files(production: &Production) -> Vec<PathBuf> {
    let sources = production.loaded_from().iter().filter(|path| is_script(path) || path.is_dir());
    let build = sources.fold(Compiler::new(), Compiler::path).compile();
    let mut files: Vec<_> = build.files().filter_map(|file| file.canonicalize().ok()).collect();
    files.sort_by_key(|file| file.iter().count());
    files
}

/// Symbols have only the end of a file's path, so a sheet must prove itself by holding these cells.
fn read(files: &[PathBuf], cells: &[Cell]) -> Option<Content> {
    let first = cells.first()?;
    let files = files.iter().filter(|file| file.ends_with(first.file));
    let sheets = files.flat_map(|file| sheets_of(file).unwrap_or_default());
    let named =
        sheets.filter(|sheet| first.sheet.is_none() || sheet.sheet.as_deref() == first.sheet);
    let mut candidates = named.map(|sheet| {
        let mut rows = Rows::new();
        for (row, column, text) in sheet.cells {
            rows.entry(row).or_default().insert(column, text);
        }
        rows
    });
    let rows = candidates.find(|rows| cells.iter().all(|cell| holds(rows, cell)))?;
    Some(if first.column.is_some() { Content::Tables(rows) } else { Content::Lines(rows) })
}

/// In the text form, a cell shares its line with its key, and may go on below.
fn holds(rows: &Rows, cell: &Cell) -> bool {
    let found = rows.get(&cell.row).and_then(|row| row.get(&cell.column.unwrap_or(1)));
    found.is_some_and(|text| text.contains(cell.text.lines().next().unwrap_or("").trim()))
}
