//! The scripts as the writer sees them, and which rows each rule has.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use loiter_compiler::tooling::{is_script, sheets_of};
use loiter_compiler::{Diagnostic, Encoding, Severity};
use loiter_project::Production;
use loiter_runtime::bytecode::ScriptSymbols;
use loiter_runtime::{Cell, Site, Symbols};

use crate::shapes::{self, Problem, Rule};

#[derive(Default)]
pub struct Table {
    sheets: Vec<Sheet>,
}

struct Sheet {
    path: PathBuf,
    name: Option<String>,
    /// By row and column, from 1. The text form has only column 0.
    cells: BTreeMap<(u32, u32), String>,
    /// Whether it has only the cells that symbols keep.
    is_partial: bool,
}

/// By key: a title, and the first and last row.
type Rules = BTreeMap<String, (String, [u32; 2])>;

/// Names a rule so that it is found again after an edit, if it has a name of its own.
pub fn rule_key(symbols: &Symbols, site: Site) -> Option<String> {
    let (script, rule) = (symbols.script(site.script)?, rule_of(symbols, site)?);
    let cell = symbols.cell(site)?;
    let sheet = cell.sheet.unwrap_or_default();
    Some(match cell.rule {
        Some(name) => format!("{}|{sheet}|{name}", cell.file),
        None => format!("{}|{sheet}#{}", cell.file, last_row(script, rule)?),
    })
}

fn rule_of(symbols: &Symbols, site: Site) -> Option<u16> {
    symbols.script(site.script)?.cells.get(site.cell as usize)?.rule
}

fn last_row(script: &ScriptSymbols, rule: u16) -> Option<u32> {
    script.cells.iter().filter(|cell| cell.rule == Some(rule)).map(|cell| cell.row).max()
}

fn cells_of(production: &Production) -> impl Iterator<Item = (Site, Cell<'_>)> {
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

    pub fn from_symbols(production: &Production) -> Self {
        let mut table = Self::default();
        table.add_built(production);
        table
    }

    /// Adds what the symbols know of the scripts whose sources are not here.
    pub fn add_built(&mut self, production: &Production) {
        for (_, cell) in cells_of(production) {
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
            self.sheets[at]
                .cells
                .insert((cell.row, cell.column.unwrap_or(0)), cell.text.to_owned());
        }
    }

    /// With the rules of `built`, as far as they still stand where they did.
    pub fn shown(&self, built: Option<&Production>) -> Vec<shapes::Sheet> {
        let mut rules: Vec<Rules> = vec![BTreeMap::new(); self.sheets.len()];
        if let Some(production) = built {
            let mut keys = BTreeMap::new();
            for (site, cell) in cells_of(production) {
                let Some(rule) = rule_of(&production.symbols, site) else { continue };
                let key = keys
                    .entry((site.script, rule))
                    .or_insert_with(|| rule_key(&production.symbols, site));
                let holders =
                    self.sheets.iter().zip(&mut rules).filter(|(sheet, _)| sheet.holds(&cell));
                let nearest = holders.min_by_key(|(sheet, _)| sheet.path.iter().count());
                if let Some(((_, rules), key)) = nearest.zip(key.clone()) {
                    let title = cell.rule.map_or_else(|| cell.to_string(), str::to_owned);
                    let (_, [first, last]) = rules.entry(key).or_insert((title, [cell.row; 2]));
                    (*first, *last) = (cell.row.min(*first), cell.row.max(*last));
                }
            }
        }
        self.sheets.iter().zip(rules).map(|(sheet, rules)| sheet.shown(rules)).collect()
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

    fn shown(&self, rules: Rules) -> shapes::Sheet {
        let rules = rules.into_iter().map(|(key, (title, rows))| Rule { key, title, rows });
        let mut rules: Vec<Rule> = rules.collect();
        rules.sort_by_key(|rule| rule.rows);
        shapes::Sheet {
            file: self.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            name: self.name.clone(),
            is_partial: self.is_partial,
            cells: self
                .cells
                .iter()
                .map(|(&(row, column), text)| (row, column, text.clone()))
                .collect(),
            rules,
        }
    }
}

pub fn problem(diagnostic: &Diagnostic, table: Option<&Table>) -> Problem {
    let place = diagnostic.place();
    let path = whole(place.file());
    let is_there = |sheet: &Sheet| sheet.path == path && sheet.name.as_deref() == place.sheet();
    Problem {
        is_error: diagnostic.severity() == Severity::Error,
        place: place.to_string(),
        message: diagnostic.message().to_owned(),
        hints: diagnostic.hints().map(str::to_owned).collect(),
        sheet: table.and_then(|table| table.sheets.iter().position(is_there)),
        row: place.row(),
        column: place.column().unwrap_or(0),
    }
}

fn whole(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
