//! Brings the rows into line with the scripts, and finds each translation's line again.

use loiter_runtime::bytecode::describe_place;
use rustc_hash::FxHashMap;

use super::{
    GROUP, HEADINGS, ID, OLD_SOURCE, PLACE, Row, SOURCE, STATUS, Strings, TRANSLATION,
    are_the_same_words, overlay, translated,
};
use crate::sources::SourceLine;

/// Of a group's translations that have lost their line, so many are compared with each edited one.
const MOST_COMPARED: usize = 100;
const LONGEST_COMPARED: usize = 2000;
const LEAST_LIKENESS: f64 = 0.5;

/// Rows that no line has claimed yet.
type Leftovers = Vec<Option<Row>>;

impl Strings {
    /// A translation whose line is gone stays, at the end.
    pub fn update(&mut self, lines: &[SourceLine]) {
        let width = HEADINGS.len() + self.own_headings.len();
        let widened = |mut row: Row| {
            row.resize(width, String::new());
            row
        };
        let mut left: Leftovers = self.rows.drain(..).map(|row| Some(widened(row))).collect();
        self.rows = lines.iter().map(|line| widened(describe(line))).collect();
        let by_id = index(&left, |row| Some(&row[ID]));
        for row in &mut self.rows {
            let earlier = by_id.get(&row[ID]).and_then(|found| left[found[0]].take());
            earlier.into_iter().for_each(|earlier| carry_over(earlier, row));
        }
        // An `ID` may have been given or changed, by the writer or by a spreadsheet.
        self.adopt(
            &mut left,
            |_| true,
            |row| translated(row),
            |row, other| Some(f64::from(row[GROUP] == other[GROUP])),
        );
        // A line without an `ID` gets a new one when it is edited.
        self.adopt(
            &mut left,
            |line| !lines[line].is_named,
            |row| &row[GROUP],
            |row, other| {
                let [new, old] = [&*row[SOURCE], translated(other)];
                let is_short = new.len().max(old.len()) <= LONGEST_COMPARED;
                let likeness = if is_short { strsim::sorensen_dice(new, old) } else { 0.0 };
                (likeness >= LEAST_LIKENESS || row[PLACE] == other[PLACE]).then_some(likeness)
            },
        );
        let has_work = |row: &Row| {
            !row[TRANSLATION].is_empty()
                || row[HEADINGS.len()..].iter().any(|text| !text.is_empty())
        };
        for mut row in left.into_iter().flatten().filter(has_work) {
            // A flag that was cleared must not seem to be up again.
            if row[STATUS].is_empty() {
                row[OLD_SOURCE].clear();
            }
            row[STATUS] = "obsolete".into();
            self.rows.push(row);
        }
    }

    /// Gives untranslated lines the leftovers that have the same `key`, the best fits first.
    fn adopt(
        &mut self,
        left: &mut Leftovers,
        may_adopt: impl Fn(usize) -> bool,
        key: impl Fn(&Row) -> &str,
        fit: impl Fn(&Row, &Row) -> Option<f64>,
    ) {
        let by_key = index(left, |row| (!row[TRANSLATION].is_empty()).then(|| key(row)));
        let mut pairs = Vec::new();
        for (line, row) in self.rows.iter().enumerate() {
            let found =
                by_key.get(key(row)).filter(|_| row[TRANSLATION].is_empty() && may_adopt(line));
            pairs.extend(
                found
                    .into_iter()
                    .flatten()
                    .take(MOST_COMPARED)
                    .filter_map(|&at| Some((fit(row, left[at].as_ref()?)?, line, at))),
            );
        }
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, line, at) in pairs {
            if let Some(earlier) = left[at].take_if(|_| self.rows[line][TRANSLATION].is_empty()) {
                carry_over(earlier, &mut self.rows[line]);
            }
        }
    }
}

fn index(rows: &Leftovers, key: impl Fn(&Row) -> Option<&str>) -> FxHashMap<String, Vec<usize>> {
    let mut places: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (at, key) in rows.iter().enumerate().filter_map(|(at, row)| Some((at, key(row.as_ref()?)?)))
    {
        places.entry(key.to_owned()).or_default().push(at);
    }
    places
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

fn carry_over(earlier: Row, row: &mut Row) {
    if !earlier[TRANSLATION].is_empty() {
        row[TRANSLATION].clone_from(&earlier[TRANSLATION]);
        (row[STATUS], row[OLD_SOURCE]) = match translated(&earlier) {
            words if are_the_same_words(words, &row[SOURCE]) => Default::default(),
            words => ("changed".into(), words.to_owned()),
        };
    }
    overlay(row, earlier, false);
}
