//! Finds the line that each row of a file is about, by its id.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::Entry;
use super::row::{are_the_same_words, plain};
use super::source_lines::{Context, Identity, SourceLine, shared_id};
use crate::diagnostic::{Code, Diagnostic, Fallible, listed};
use crate::table::{Column, inspect};

const AS_TEXT: &str = "Format the `ID` column as Text, and put the ids back. No spreadsheet changes an id such as `line_001`.";

/// A spreadsheet rounds a number that has more.
const DIGITS_KEPT: usize = 15;

struct Matching<'a> {
    entries: &'a [Entry],
    lines: &'a [SourceLine],
    /// For each entry, its line.
    found: Vec<Option<usize>>,
    /// For each line, whether it has an entry.
    is_taken: Vec<bool>,
}

/// For each entry, the index of its line. No two get the same.
pub(super) fn lines_for(entries: &[Entry], lines: &[SourceLine]) -> Fallible<Vec<Option<usize>>> {
    let (found, is_taken) = (vec![None; entries.len()], vec![false; lines.len()]);
    let mut matching = Matching { entries, lines, found, is_taken };
    matching.pair_numbers()?;
    matching.refuse_repeats()?;
    // Lines that share an id are numbered in their order, which the writer may have changed.
    let has_condition = |entry: &Entry| entry.has_condition;
    matching.pair(has_condition, |id, context| (id, setting(context)));
    matching.pair(has_condition, |id, context| (shared_id(id), setting(context)));
    matching.pair(has_condition, |id, context| (id, plain(&context.condition)));
    matching.pair(has_condition, |id, context| (shared_id(id), plain(&context.condition)));
    matching.pair(|_| true, |id, _| id);
    matching.refuse_spoilt_ids()?;
    Ok(matching.found)
}

impl<'a> Matching<'a> {
    /// Gives each entry that is still free the first free line with the same key.
    fn pair<Key: Hash + Eq>(
        &mut self,
        may_pair: impl Fn(&Entry) -> bool,
        key: impl Fn(&'a str, &'a Context) -> Key,
    ) {
        let mut free: FxHashMap<Key, VecDeque<usize>> = FxHashMap::default();
        for (at, line) in self.lines.iter().enumerate().filter(|(at, _)| !self.is_taken[*at]) {
            free.entry(key(&line.id, &line.context)).or_default().push_back(at);
        }
        for (entry, found) in self.entries.iter().zip(&mut self.found) {
            if found.is_none() && may_pair(entry) {
                let key = key(&entry.row.id, &entry.row.context);
                *found = free.get_mut(&key).and_then(VecDeque::pop_front);
                if let Some(line) = *found {
                    self.is_taken[line] = true;
                }
            }
        }
    }

    /// A spreadsheet turns `001` into `1`, and `1.10` into `1.1`, which may be another line's id.
    fn pair_numbers(&mut self) -> Fallible<()> {
        // A line whose id is still in the file as it was written is not looked for.
        let ids: FxHashSet<&str> = self.entries.iter().map(|entry| &*entry.row.id).collect();
        let mut by_value: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (at, line) in self.lines.iter().enumerate() {
            let value =
                as_a_value(&line.id).filter(|it| *it == line.id || !ids.contains(&*line.id));
            if let Some(value) = value {
                by_value.entry(value).or_default().push(at);
            }
        }
        for (entry, found) in self.entries.iter().zip(&mut self.found) {
            let row = &entry.row;
            let shown = row.id.replace(',', ".");
            let value = as_a_value(&shown).filter(|_| shown.contains("E+")).unwrap_or(shown);
            let Some(candidates) = by_value.get(&value) else { continue };
            let fits = |&at: &usize| {
                candidates.len() == 1 || are_the_same_words(&self.lines[at].text, &row.source)
            };
            match candidates.iter().copied().filter(fits).collect::<Vec<_>>()[..] {
                [line] if !self.is_taken[line] => {
                    (*found, self.is_taken[line]) = (Some(line), true)
                }
                [] | [_] => {}
                _ if row.translation.is_empty() => {}
                _ => {
                    let ids = listed(candidates.iter().map(|&at| &self.lines[at].id));
                    let message = format!(
                        "`{}` could be any of the lines {ids}, since a spreadsheet takes their ids for one number",
                        row.id
                    );
                    return Err(Diagnostic::new(Code::BadValue, entry.id_cell.whole(), message)
                        .hint(AS_TEXT));
                }
            }
        }
        Ok(())
    }

    fn refuse_repeats(&self) -> Fallible<()> {
        let mut seen = FxHashMap::default();
        for (entry, found) in self.entries.iter().zip(&self.found) {
            let id = found.map_or(&entry.row.id, |line| &self.lines[line].id);
            if let Some(first) = seen.insert(id, &entry.id_cell) {
                let message = format!("the line `{id}` is here twice");
                return Err(Diagnostic::new(Code::Duplicate, entry.id_cell.whole(), message)
                    .also(first.whole(), "the first"));
            }
        }
        Ok(())
    }

    /// An id that has become a date, or a number that is cut short, cannot be turned back.
    fn refuse_spoilt_ids(&self) -> Fallible<()> {
        let free = self.lines.iter().zip(&self.is_taken).filter(|(_, is_taken)| !**is_taken);
        let is_at_risk = |line: &&SourceLine| {
            line.identity == Identity::GivenId && line.id.contains(|it: char| it.is_ascii_digit())
        };
        let at_risk = free.map(|(line, _)| line).filter(is_at_risk);
        let words: FxHashSet<String> = at_risk.map(|line| plain(&line.text)).collect();
        let is_rounded =
            |id: &str| id.contains("E+") || (id.len() > DIGITS_KEPT && as_a_value(id).is_some());
        for (Entry { row, id_cell, .. }, found) in self.entries.iter().zip(&self.found) {
            let is_astray = found.is_none() && !row.is_obsolete && !row.translation.is_empty();
            if is_astray
                && words.contains(&plain(&row.source))
                && (inspect(Column::Id, id_cell).is_err() || is_rounded(&row.id))
            {
                let message =
                    format!("a spreadsheet seems to have turned this id into `{}`", row.id);
                return Err(Diagnostic::new(Code::BadValue, id_cell.whole(), message).hint(AS_TEXT));
            }
        }
        Ok(())
    }
}

/// What tells lines with the same words apart, and stays as it is when rows are added above them.
fn setting(context: &Context) -> [String; 4] {
    let file = context.place.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric());
    [&context.condition, &context.comment, &context.speaker, file].map(plain)
}

/// What a spreadsheet makes of an id that it takes for a number or a truth value.
fn as_a_value(id: &str) -> Option<String> {
    if id.eq_ignore_ascii_case("true") || id.eq_ignore_ascii_case("false") {
        return Some(id.to_ascii_uppercase());
    }
    id.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number.to_string())
}
