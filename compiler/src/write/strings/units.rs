//! A row as PO and XLIFF have it: a source, a translation, one flag, and comments for all the rest.

use std::sync::Arc;

use super::columns::OwnColumns;
use super::file::Entry;
use super::row::{AS_IS, HEADINGS, ID, NEW, Note, OBSOLETE, Row, SOURCE, STATUS, TRANSLATION};
use crate::cell::{Cell, Origin, trim};

/// The column for what a translator has written beside a translation.
const NOTE: &str = "NOTE";
/// Stands for a row of notes above this one.
const ABOVE: &str = "ABOVE";
/// The mark of a translation that is held back for no other reason.
const FUZZY: &str = "fuzzy";

#[derive(Default)]
pub(super) struct Unit {
    pub id: String,
    pub source: String,
    pub translation: String,
    /// Whether the translation needs more work.
    pub is_held_back: bool,
    pub is_obsolete: bool,
    /// The other cells, each as `HEADING: text`.
    pub details: Vec<String>,
    /// The translator's.
    pub notes: Vec<String>,
    /// Where it was read.
    pub line: u32,
}

impl Unit {
    /// Each line of a cell becomes one detail.
    pub fn of(row: &Row, columns: &OwnColumns) -> Self {
        let headings = HEADINGS.into_iter().chain(columns.headings().iter().map(String::as_str));
        let (mut details, mut notes) = (Vec::new(), Vec::new());
        details
            .extend(row.notes_above.iter().map(|note| format!("{ABOVE}: {}", on_one_line(note))));
        for (column, (heading, text)) in headings.zip(row.cells()).enumerate() {
            match column {
                ID | SOURCE | TRANSLATION => {}
                _ if heading.eq_ignore_ascii_case(NOTE) => {
                    notes.extend(text.lines().map(str::to_owned))
                }
                _ => details.extend(
                    text.lines().map(|line| format!("{}: {line}", heading.replace('\n', " "))),
                ),
            }
        }
        Self {
            id: row.id.clone(),
            source: row.source.clone(),
            translation: row.translation.clone(),
            is_held_back: !row.translation.is_empty()
                && (row.is_changed() || row.is_marked() || row.flag.is_some()),
            is_obsolete: row.is_obsolete,
            details,
            notes,
            line: 0,
        }
    }

    pub fn into_entry(self, origin: &Arc<Origin>, columns: &mut OwnColumns) -> Entry {
        let (mut cells, mut notes_above) = (vec![String::new(); HEADINGS.len()], Vec::new());
        let (vouching, notes): (Vec<_>, Vec<_>) =
            self.notes.iter().partition(|note| trim(note).eq_ignore_ascii_case(AS_IS));
        let details = self.details.iter().map(|detail| {
            detail.split_once(':').filter(|it| !it.0.is_empty()).unwrap_or((NOTE, detail))
        });
        for (heading, text) in details.chain(notes.into_iter().map(|note| (NOTE, &**note))) {
            if heading == ABOVE {
                notes_above.push(vec![trim(text).to_owned()]);
                continue;
            }
            let ours = HEADINGS
                .iter()
                .position(|&it| it == heading)
                .filter(|it| ![ID, SOURCE, TRANSLATION].contains(it));
            let column = ours.unwrap_or_else(|| HEADINGS.len() + columns.find_or_add(heading));
            cells.resize(cells.len().max(column + 1), String::new());
            let separator = if cells[column].is_empty() { "" } else { "\n" };
            cells[column].extend([separator, trim(text)]);
        }
        let has_condition = !self.details.is_empty();
        // To take the flag away is to clear the marks.
        let kept = cells[STATUS]
            .split(',')
            .map(trim)
            .filter(|&mark| self.is_held_back || [AS_IS, NEW, OBSOLETE].contains(&mark));
        let added = [(!vouching.is_empty()).then_some(AS_IS), self.is_obsolete.then_some(OBSOLETE)];
        cells[STATUS] = kept.chain(added.into_iter().flatten()).collect::<Vec<_>>().join(",");
        let id_cell = Arc::new(Cell::on_line(origin, self.line, "", &self.id));
        (cells[ID], cells[SOURCE], cells[TRANSLATION]) = (self.id, self.source, self.translation);
        let mut row = Row { notes_above, ..Row::of(cells) };
        row.marks.dedup();
        if self.is_held_back && !row.translation.is_empty() && !row.is_changed() && !row.is_marked()
        {
            row.mark(FUZZY);
        }
        Entry { row, id_cell, has_status: true, has_condition }
    }
}

pub(super) fn on_one_line(note: &Note) -> String {
    note.iter().flat_map(|cell| cell.split_whitespace()).collect::<Vec<_>>().join(" ")
}
