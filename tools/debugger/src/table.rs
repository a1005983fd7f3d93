//! The scripts as the writer sees them, and which rows each rule has.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use loiter_compiler::tooling::{is_script, sheets_of};
use loiter_compiler::{Diagnostic, Encoding, Severity};
use loiter_project::Production;
use loiter_runtime::{Cell, Site};

use crate::rule_keys::RuleKeys;
use crate::shapes::{self, Problem, Rule};

#[derive(Clone, Default, PartialEq)]
pub struct Table {
    sheets: Vec<Sheet>,
}

#[derive(Clone, PartialEq)]
struct Sheet {
    path: PathBuf,
    name: Option<String>,
    /// By row and column, from 1. The text form has only column 0.
    cells: BTreeMap<(u32, u32), String>,
    /// Whether it has only the cells that symbols keep.
    is_partial: bool,
}

pub fn cells_of(production: &Production) -> impl Iterator<Item = (Site, Cell<'_>)> {
    production.program.scripts().flat_map(move |script| {
        let sites = (0..).map(move |cell| Site::new(script, cell));
        sites.map_while(move |site| Some((site, production.symbols.cell(site)?)))
    })
}

impl Table {
    /// A file that cannot be read has a diagnostic of its own, and no sheet.
    pub fn from_files(files: &[PathBuf], encoding: Option<Encoding>) -> Self {
        let mut seen = BTreeSet::new();
        let files = files.iter().filter(|file| is_script(file) && seen.insert(whole(file)));
        let sheets = files.flat_map(|file| sheets_of(file, encoding)).flatten().map(|sheet| {
            let is_text = sheet.file.extension().is_some_and(|it| it.eq_ignore_ascii_case("rules"));
            let cells = sheet.cells.into_iter().filter(|(.., text)| !text.trim().is_empty());
            let cells =
                cells.map(|(row, column, text)| ((row, if is_text { 0 } else { column }), text));
            Sheet {
                path: whole(&sheet.file),
                name: sheet.sheet,
                cells: cells.collect(),
                is_partial: false,
            }
        });
        Self { sheets: sheets.filter(|sheet| !sheet.cells.is_empty()).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.sheets.is_empty()
    }

    /// Adds each stage file that has one of these problems, so that they can be shown on its lines.
    pub fn add_stages_with(&mut self, diagnostics: &[Diagnostic]) {
        let files = diagnostics.iter().map(|it| whole(it.place().file()));
        let stages: BTreeSet<_> = files
            .filter(|it| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")))
            .collect();
        for path in stages {
            let Ok(text) = std::fs::read_to_string(&path) else { continue };
            let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
            let cells = lines.map(|(row, line)| ((row, 0), line.to_owned())).collect();
            self.sheets.push(Sheet { path, name: None, cells, is_partial: false });
        }
    }

    /// Adds what the symbols know of the scripts whose sources are not here.
    pub fn add_built(&mut self, production: &Production) {
        for (site, cell) in cells_of(production) {
            if self.sheets.iter().any(|sheet| !sheet.is_partial && sheet.could_hold(&cell)) {
                continue;
            }
            let at =
                self.sheets.iter().position(|sheet| sheet.could_hold(&cell)).unwrap_or_else(|| {
                    let (path, name) = (cell.file.into(), cell.sheet.map(str::to_owned));
                    self.sheets.push(Sheet {
                        path,
                        name,
                        cells: BTreeMap::new(),
                        is_partial: true,
                    });
                    self.sheets.len() - 1
                });
            let symbols = production.symbols.script(site.script);
            let lead = symbols.map_or("", |it| &it.cells[site.cell as usize].lead);
            let place = (cell.row, cell.column.unwrap_or(0));
            self.sheets[at].cells.insert(place, format!("{lead}{}", cell.text));
        }
    }

    /// With the rules of `built`. If the files have been edited since, only those that stand where they did.
    pub fn shown(
        &self,
        built: Option<&Production>,
        keys: &RuleKeys,
        is_edited: bool,
    ) -> Vec<shapes::Sheet> {
        let mut written = BTreeMap::<String, Vec<Cell>>::new();
        if let Some(production) = built {
            for (site, cell) in cells_of(production) {
                keys.of(&production.symbols, site)
                    .into_iter()
                    .for_each(|key| written.entry(key).or_default().push(cell));
            }
        }
        let mut sheets: Vec<_> = self.sheets.iter().map(Sheet::shown).collect();
        for (key, cells) in written {
            let rows_in = |sheet: &Sheet| {
                let rows = cells.iter().filter(|cell| sheet.holds(cell)).map(|cell| cell.row);
                (!is_edited || rows.clone().count() == cells.len()).then_some(())?;
                Some([rows.clone().min()?, sheet.end_of_record(rows.max()?)])
            };
            let holders = self.sheets.iter().zip(&mut sheets);
            let holders = holders
                .filter_map(|(own, shown)| Some((own.path.iter().count(), rows_in(own)?, shown)));
            let Some((_, rows, sheet)) = holders.min_by_key(|it| it.0) else { continue };
            let title = cells[0].rule.map_or_else(|| cells[0].to_string(), str::to_owned);
            sheet.rules.push(Rule { key, title, rows });
        }
        sheets.iter_mut().for_each(|sheet| sheet.rules.sort_by_key(|rule| rule.rows));
        sheets
    }

    pub fn problem(&self, diagnostic: &Diagnostic) -> Problem {
        let place = diagnostic.place();
        let path = whole(place.file());
        let is_there = |sheet: &Sheet| sheet.path == path && sheet.name.as_deref() == place.sheet();
        Problem {
            is_error: diagnostic.severity() == Severity::Error,
            place: place.to_string(),
            message: diagnostic.message().to_owned(),
            hints: diagnostic.hints().map(str::to_owned).collect(),
            sheet: self.sheets.iter().position(is_there),
            row: place.row(),
            column: place.column().unwrap_or(0),
            file: path.to_string_lossy().into_owned(),
            grid: place.sheet().map(str::to_owned),
            line: place.line(),
            words: (place.words().0.to_owned(), place.words().1),
        }
    }
}

impl Sheet {
    /// Symbols name a file from the folder that holds the build, and a sheet only if there are several.
    fn could_hold(&self, cell: &Cell) -> bool {
        self.path.ends_with(cell.file)
            && cell.sheet.is_none_or(|name| self.name.as_deref() == Some(name))
    }

    fn holds(&self, cell: &Cell) -> bool {
        let first_line = cell.text.lines().next().unwrap_or_default();
        let text = self.cells.get(&(cell.row, cell.column.unwrap_or(0)));
        self.could_hold(cell) && text.is_some_and(|text| text.contains(first_line))
    }

    /// In the text form a rule goes on through indented lines, of which the symbols know only some.
    fn end_of_record(&self, row: u32) -> u32 {
        let is_indented = |next: &u32| {
            self.cells.get(&(*next, 0)).is_some_and(|it| it.starts_with(char::is_whitespace))
        };
        (row + 1..).take_while(is_indented).last().unwrap_or(row)
    }

    fn shown(&self) -> shapes::Sheet {
        shapes::Sheet {
            file: self.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            name: self.name.clone(),
            is_partial: self.is_partial,
            cells: self
                .cells
                .iter()
                .map(|(&(row, column), text)| (row, column, text.clone()))
                .collect(),
            rules: Vec::new(),
            problems: Vec::new(),
        }
    }
}

fn whole(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
