//! Brings the rows into line with the scripts, and flags the translations that must not ship.

use loiter_formatter::Grammar;
use rustc_hash::{FxHashMap, FxHashSet};

use super::guess::guess;
use super::markup;
use super::row::{BROKEN, NEEDS_ID, Progress, Row};
use super::source_lines::shared_id;
use super::table::Strings;

/// The column that tells the translator what is wrong. It is written afresh each time.
pub(super) const FLAG_REASON: &str = "FLAG REASON";

impl Strings<'_> {
    /// Call it once, after the last merge. A row whose line is gone stays, if any work went into it.
    pub fn update(&mut self) {
        let lost = self.rows.split_off(self.lines.len());
        for (row, line) in self.rows.iter_mut().zip(self.lines) {
            (row.source, row.context) = (line.text.clone(), line.context.clone());
        }
        guess(self.lines, &mut self.rows, &lost);
        self.flag_broken_markup();
        self.flag_twins_that_differ();
        for row in &mut self.rows {
            if let Some((_, reason)) = row.flag.clone() {
                *row.own_cell(self.columns.find_or_add(FLAG_REASON)) = reason;
            }
        }
        let mut notes = Vec::new();
        for mut row in lost {
            notes.append(&mut row.notes_above);
            if !row.translation.is_empty() || row.own.iter().any(|text| !text.is_empty()) {
                let notes_above = std::mem::take(&mut notes);
                self.rows.push(Row { is_obsolete: true, notes_above, ..row });
            }
        }
        self.ending.splice(..0, notes);
    }

    fn flag_broken_markup(&mut self) {
        let grammar = self.language.as_deref().and_then(Grammar::of);
        for (row, line) in self.rows.iter_mut().zip(self.lines) {
            if row.translates(&line.text) && !row.is_meant_as_it_is() {
                let fault = markup::fault(&line.text, &row.translation, &line.variables)
                    .or_else(|| line.fault_in_filling(&row.translation, grammar.as_ref()));
                row.flag = fault.map(|fault| (BROKEN, fault));
            }
        }
    }

    /// The game has one id for lines with the same group and words, and so one translation.
    fn flag_twins_that_differ(&mut self) {
        let is_done = |row: &Row| row.progress() == Progress::Done;
        let (mut first, mut differing) = (FxHashMap::default(), FxHashSet::default());
        for row in self.rows.iter().filter(|row| is_done(row)) {
            let id = shared_id(&row.id);
            if *first.entry(id).or_insert(&row.translation) != &row.translation {
                differing.insert(id.to_owned());
            }
        }
        for row in &mut self.rows {
            if is_done(row) && differing.contains(shared_id(&row.id)) {
                let reason = format!(
                    "another line with these words is translated differently, and the game can \
                     tell them apart only once the writer gives the line at {} an `ID`",
                    row.context.place
                );
                row.flag = Some((NEEDS_ID, reason));
            }
        }
    }
}
