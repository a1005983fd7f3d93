//! The file that translators work in: every line with its context, and what they have made of it so far.

use std::path::Path;
use std::sync::Arc;

use loiter_runtime::bytecode::{LANGUAGE, describe_place};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cell::{Cell, Origin};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::limits;
use crate::read::{self, read_file, unreadable};
use crate::sources::SourceLine;
use crate::table::{Column, inspect};

const HEADINGS: [&str; 11] = [
    "ID",
    "STATUS",
    "SOURCE",
    "TRANSLATION",
    "OLD SOURCE",
    "GROUP",
    "CONDITION",
    "SPEAKER",
    "RULE",
    "COMMENT",
    "PLACE",
];
const ID: usize = 0;
const STATUS: usize = 1;
const SOURCE: usize = 2;
const TRANSLATION: usize = 3;
const OLD_SOURCE: usize = 4;
const GROUP: usize = 5;
const PLACE: usize = 10;

/// Our columns, then any that a translator has added.
type Row = Vec<String>;

/// One language's lines.
#[derive(Default)]
pub struct Strings {
    own_headings: Vec<String>,
    rows: Vec<Row>,
}

impl Strings {
    /// Takes in a file that was exported earlier. Its translations win over those that are there already.
    pub fn merge(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let bytes = read_file(path, limits::FILE_BYTES).map_err(|why| unreadable(path, why))?;
        let sheets = read::sheets(path, &bytes)?;
        let is_header = |cells: &[Arc<Cell>]| {
            [ID, SOURCE, TRANSLATION].iter().all(|&needed| {
                cells.iter().any(|cell| cell.text.eq_ignore_ascii_case(HEADINGS[needed]))
            })
        };
        let mut tables = sheets.iter().map(|sheet| {
            sheet.rows().map(|(_, cells)| cells).skip_while(|cells| !is_header(cells))
        });
        let Some((header, rows)) = tables.find_map(|mut rows| Some((rows.next()?, rows))) else {
            let message = "this is no file of strings: it has no header with `ID`, `SOURCE` and `TRANSLATION`";
            return Err(Diagnostic::new(Code::UnreadableFile, Origin::file(path).whole(), message));
        };
        let columns: FxHashMap<_, _> =
            header.iter().map(|cell| (cell.column, self.column(&cell.text))).collect();
        let mut places: FxHashMap<String, usize> =
            self.rows.iter().enumerate().map(|(at, row)| (row[ID].clone(), at)).collect();
        let mut seen = FxHashMap::default();
        for cells in rows {
            let row = self.read_row(cells, &columns)?;
            if let Some(first) = seen.insert(row[ID].clone(), cells[0].whole()) {
                return Err(Diagnostic::new(
                    Code::Duplicate,
                    cells[0].whole(),
                    format!("the line `{}` is here twice", row[ID]),
                )
                .also(first, "the first"));
            }
            let at = *places.entry(row[ID].clone()).or_insert(self.rows.len());
            match self.rows.get_mut(at) {
                None => self.rows.push(row),
                Some(known) => overlay(known, row),
            }
        }
        Ok(())
    }

    /// Brings it into line with the scripts. A translation whose line is gone stays, at the end.
    pub fn update(&mut self, lines: &[SourceLine]) {
        let width = HEADINGS.len() + self.own_headings.len();
        self.rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        let mut before: Vec<Option<Row>> =
            std::mem::take(&mut self.rows).into_iter().map(Some).collect();
        let ids: FxHashSet<&str> = lines.iter().map(|line| &*line.id).collect();
        let (mut by_id, mut by_place) = (FxHashMap::default(), FxHashMap::default());
        for (at, row) in before.iter().flatten().enumerate() {
            by_id.insert(row[ID].clone(), at);
            by_place.extend(
                (!ids.contains(&*row[ID])).then(|| ((row[GROUP].clone(), row[PLACE].clone()), at)),
            );
        }
        for line in lines {
            let mut row = describe(line);
            // A line without an `ID` gets a new one when it is edited, but it still stands where it stood.
            let edited =
                by_place.get(&(row[GROUP].clone(), row[PLACE].clone())).filter(|_| !line.is_named);
            let earlier = by_id.get(&line.id).or(edited).and_then(|&at| before[at].take());
            row.resize(width, String::new());
            earlier.into_iter().for_each(|earlier| carry_over(earlier, &mut row));
            self.rows.push(row);
        }
        let has_work = |row: &Row| {
            !row[TRANSLATION].is_empty()
                || row[HEADINGS.len()..].iter().any(|text| !text.is_empty())
        };
        for mut row in before.into_iter().flatten().filter(has_work) {
            row[STATUS] = "obsolete".into();
            self.rows.push(row);
        }
    }

    /// How many lines have this `STATUS`. Those that are done have none.
    pub fn count(&self, status: &str) -> usize {
        self.rows.iter().filter(|row| row[STATUS] == status).count()
    }

    /// With the mark by which Excel knows UTF-8.
    pub fn csv(&self) -> std::io::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
        writer.write_record(self.headings().map(defused))?;
        self.rows
            .iter()
            .try_for_each(|row| writer.write_record(row.iter().map(|text| defused(text))))?;
        writer.into_inner().map_err(|error| error.into_error())
    }

    /// For `Language::load`. A translation of words that have changed since is left out.
    pub fn language(&self) -> Vec<u8> {
        let done = self.rows.iter().filter(|row| row[STATUS].is_empty());
        LANGUAGE.write(&done.map(|row| (row[ID].clone(), row[TRANSLATION].clone())).collect())
    }

    fn headings(&self) -> impl Iterator<Item = &str> {
        HEADINGS.into_iter().chain(self.own_headings.iter().map(String::as_str))
    }

    fn column(&mut self, heading: &str) -> usize {
        let found = self.headings().position(|known| known.eq_ignore_ascii_case(rearmed(heading)));
        found.unwrap_or_else(|| {
            self.own_headings.push(rearmed(heading).to_owned());
            HEADINGS.len() + self.own_headings.len() - 1
        })
    }

    fn read_row(
        &self,
        cells: &[Arc<Cell>],
        columns: &FxHashMap<Option<u32>, usize>,
    ) -> Fallible<Row> {
        let mut row = vec![String::new(); HEADINGS.len() + self.own_headings.len()];
        for cell in cells {
            inspect(Column::Text, cell)?;
            let lost = || {
                Diagnostic::new(
                    Code::UnknownColumn,
                    cell.whole(),
                    "this cell is in a column that has no name of its own, and would be lost",
                )
            };
            let place =
                columns.get(&cell.column).map(|&at| &mut row[at]).filter(|place| place.is_empty());
            *place.ok_or_else(lost)? = rearmed(&cell.text).to_owned();
        }
        if row[ID].is_empty() {
            Err(Diagnostic::new(Code::BadValue, cells[0].whole(), "this row has no `ID`"))
        } else {
            Ok(row)
        }
    }
}

fn describe(line: &SourceLine) -> Row {
    let file = line.file.file_name().unwrap_or_default().to_string_lossy();
    let place = describe_place(&file, line.sheet.as_deref(), line.row, line.column);
    let (blank, condition) = (String::new, line.condition.clone().unwrap_or_default());
    vec![
        line.id.clone(),
        "new".into(),
        line.text.clone(),
        blank(),
        blank(),
        line.group.clone(),
        condition,
        line.roles.join(", "),
        line.rules.join(", "),
        line.comments.join("\n"),
        place,
    ]
}

/// A line stays `changed` until the translator clears that word, or the writer changes it back.
fn carry_over(mut earlier: Row, row: &mut Row) {
    row[HEADINGS.len()..].swap_with_slice(&mut earlier[HEADINGS.len()..]);
    if earlier[TRANSLATION].is_empty() {
        return;
    }
    let is_flagged =
        ["changed", "obsolete"].contains(&&*earlier[STATUS]) && !earlier[OLD_SOURCE].is_empty();
    let translated = std::mem::take(&mut earlier[if is_flagged { OLD_SOURCE } else { SOURCE }]);
    row[TRANSLATION] = std::mem::take(&mut earlier[TRANSLATION]);
    (row[STATUS], row[OLD_SOURCE]) = if translated.trim() == row[SOURCE].trim() {
        Default::default()
    } else {
        ("changed".into(), translated)
    };
}

/// A translation goes together with the source that it is of.
fn overlay(known: &mut Row, row: Row) {
    let is_translated = !row[TRANSLATION].is_empty();
    known.resize(row.len(), String::new());
    for (at, text) in row.into_iter().enumerate() {
        let wins = if at < HEADINGS.len() { is_translated } else { !text.is_empty() };
        if wins {
            known[at] = text;
        }
    }
}

fn could_be_a_formula(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ', '\n'])
        .starts_with(['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠'])
}

/// The apostrophe keeps a spreadsheet from seeing a formula.
fn defused(text: &str) -> String {
    if could_be_a_formula(text) { format!("'{text}") } else { text.to_owned() }
}

fn rearmed(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| could_be_a_formula(rest)).unwrap_or(text)
}
