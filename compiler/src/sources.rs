//! What tools show of the sources: whole sheets, and the lines with all that a translator should know.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Diagnostic;
use crate::ir::{Script, members};
use crate::limits;
use crate::names::Names;
use crate::read::{self, Encoding, read_file, unreadable};

/// A file, or one sheet of a workbook, as it stands.
#[derive(Clone, Debug)]
pub struct SheetText {
    /// As it was given.
    pub file: PathBuf,
    /// In a workbook. Symbols name a sheet only if its workbook has several scripts.
    pub sheet: Option<String>,
    /// The row, column and text of each filled cell, in reading order. The text form is one column of lines.
    pub cells: Vec<(u32, u32, String)>,
}

/// A line, with its context.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the fields' names say it all")]
pub struct SourceLine {
    pub id: String,
    /// If not, its id changes with its text.
    pub is_named: bool,
    pub text: String,
    /// As it is written, with its arguments.
    pub group: String,
    pub condition: Option<String>,
    pub comments: Vec<String>,
    /// The roles of the rules that ask for it, and those rules' names.
    pub roles: Vec<String>,
    pub rules: Vec<String>,
    pub file: PathBuf,
    pub sheet: Option<String>,
    pub row: u32,
    pub column: Option<u32>,
}

/// Every sheet of a file, script or not.
pub fn sheets_of(path: &Path) -> Result<Vec<SheetText>, Diagnostic> {
    sheets_of_in(path, None)
}

/// The same, in the encoding that the user has named.
pub fn sheets_of_in(path: &Path, encoding: Option<Encoding>) -> Result<Vec<SheetText>, Diagnostic> {
    let bytes = read_file(path, limits::FILE_BYTES).map_err(|why| unreadable(path, why))?;
    let text = |sheet: read::Sheet| SheetText {
        file: path.to_owned(),
        sheet: sheet.origin.sheet.clone(),
        cells: sheet
            .rows()
            .flat_map(|(row, cells)| {
                cells.iter().map(move |cell| (row, cell.column.unwrap_or(1), cell.text.clone()))
            })
            .collect(),
    };
    Ok(read::sheets_in(path, &bytes, encoding)?.into_iter().map(text).collect())
}

/// In the order of the sources, each id once.
pub(crate) fn lines_of<'a>(
    scripts: impl Iterator<Item = &'a Script> + Clone,
    names: &Names,
) -> Vec<SourceLine> {
    let mut askers: FxHashMap<&str, [BTreeSet<&str>; 2]> = FxHashMap::default();
    for script in scripts.clone() {
        let mut by_group: FxHashMap<_, [BTreeSet<&str>; 2]> = FxHashMap::default();
        for (rule, prompt) in
            script.rules.iter().filter_map(|rule| Some((rule, rule.prompt.as_ref()?)))
        {
            let [roles, rules] = by_group.entry(prompt.group).or_default();
            roles.extend(
                members(rule.roles.into()).map(|role| names.spelling(script.roles[role].name)),
            );
            rules.extend(rule.name.map(|name| names.spelling(name)));
        }
        for (line, own) in
            script.lines.iter().filter_map(|line| Some((line, by_group.get(&line.group)?)))
        {
            askers
                .entry(&line.id)
                .or_default()
                .iter_mut()
                .zip(own)
                .for_each(|(all, own)| all.extend(own));
        }
    }
    let mut seen = FxHashSet::default();
    let lines = scripts.flat_map(|script| &script.lines).filter(|line| seen.insert(&line.id));
    let described = lines.map(|line| {
        let [roles, rules] = (askers.remove(&*line.id).unwrap_or_default())
            .map(|names| names.into_iter().map(str::to_owned).collect());
        SourceLine {
            id: line.id.clone(),
            is_named: line.is_named,
            text: line.text.clone(),
            group: line.group_cell.text.clone(),
            condition: line.condition.as_ref().map(|condition| condition.cell.text.clone()),
            comments: line.comments.clone(),
            roles,
            rules,
            file: line.cell.origin.path.clone(),
            sheet: line.cell.origin.sheet.clone(),
            row: line.cell.row,
            column: line.cell.column,
        }
    });
    described.collect()
}
