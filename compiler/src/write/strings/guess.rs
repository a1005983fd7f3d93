//! Offers an untranslated line a copy of a translation that may fit. No guess ships unchecked.

use rustc_hash::FxHashMap;

use super::row::{GUESSED, Row, plain};
use super::source_lines::{Identity, SourceLine, shared_id};

/// Of the translations that have lost their line, so many are compared with each line.
const MOST_COMPARED: usize = 100;
const LONGEST_COMPARED: usize = 2000;
const LEAST_LIKENESS: f64 = 0.5;

/// `rows` has one for each of `lines`, and `lost` are the rows that have no line.
pub(super) fn guess(lines: &[SourceLine], rows: &mut [Row], lost: &[Row]) {
    let lost: Vec<&Row> = lost.iter().filter(|row| !row.translation.is_empty()).collect();
    by_same_words(rows, &lost);
    by_shared_id(rows);
    by_similar_words(lines, rows, &lost);
}

/// An id may have been given or changed.
fn by_same_words(rows: &mut [Row], lost: &[&Row]) {
    let by_words = index(lost, |row| plain(&row.translated));
    for row in rows.iter_mut().filter(|row| row.translation.is_empty()) {
        let found = by_words.get(&plain(&row.source)).into_iter().flatten().map(|&at| lost[at]);
        let fit = |other: &&Row| {
            let (one, other) = (&row.context, &other.context);
            (one.group == other.group, one.condition == other.condition, one.place == other.place)
        };
        if let Some(best) = found.max_by_key(fit) {
            copy(best, row);
        }
    }
}

fn by_shared_id(rows: &mut [Row]) {
    let mut translated = FxHashMap::default();
    for (at, row) in rows.iter().enumerate().filter(|(_, row)| !row.translation.is_empty()) {
        translated.entry(shared_id(&row.id).to_owned()).or_insert(at);
    }
    for at in 0..rows.len() {
        let twin = translated.get(shared_id(&rows[at].id));
        if let Some(&twin) = twin.filter(|_| rows[at].translation.is_empty()) {
            copy(&rows[twin].clone(), &mut rows[at]);
        }
    }
}

/// A line without an id of its own gets a new one when it is edited.
fn by_similar_words(lines: &[SourceLine], rows: &mut [Row], lost: &[&Row]) {
    // One that was obsolete already has had its turn.
    let lost: Vec<&Row> = lost.iter().copied().filter(|row| !row.is_obsolete).collect();
    let by_group = index(&lost, |row| row.context.group.clone());
    let mut pairs = Vec::new();
    for (at, (line, row)) in lines.iter().zip(&*rows).enumerate() {
        if row.translation.is_empty() && line.identity != Identity::GivenId {
            let found = by_group.get(&row.context.group).into_iter().flatten();
            pairs.extend(found.filter_map(|&other| Some((likeness(row, lost[other])?, at, other))));
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut is_used = vec![false; lost.len()];
    for (_, at, other) in pairs {
        if rows[at].translation.is_empty() && !std::mem::replace(&mut is_used[other], true) {
            copy(lost[other], &mut rows[at]);
        }
    }
}

/// `None` if the row is unlikely to be an edit of the earlier one.
fn likeness(row: &Row, earlier: &Row) -> Option<f64> {
    let (new, old) = (&row.source, &earlier.translated);
    let is_short = new.len().max(old.len()) <= LONGEST_COMPARED;
    let likeness = if is_short { strsim::sorensen_dice(new, old) } else { 0.0 };
    (likeness >= LEAST_LIKENESS || row.context.place == earlier.context.place).then_some(likeness)
}

fn index(rows: &[&Row], key: impl Fn(&Row) -> String) -> FxHashMap<String, Vec<usize>> {
    let mut places: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (at, row) in rows.iter().enumerate() {
        let found = places.entry(key(row)).or_default();
        if found.len() < MOST_COMPARED {
            found.push(at);
        }
    }
    places
}

/// The translator's notes come along. If the words differ, `changed` is mark enough.
fn copy(from: &Row, to: &mut Row) {
    to.translation.clone_from(&from.translation);
    to.translated.clone_from(&from.translated);
    if !to.is_changed() {
        to.mark(GUESSED);
    }
    from.marks.iter().for_each(|mark| to.mark(mark));
    for (column, text) in from.own.iter().enumerate() {
        if to.own_cell(column).is_empty() {
            to.own[column].clone_from(text);
        }
    }
}
