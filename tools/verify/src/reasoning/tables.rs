//! Every row that each name of facts or counters could ever have. Nothing is ever taken away.

use loiter_runtime::Name;
use loiter_runtime::bytecode::{Relation, Scope};
use loiter_runtime::explore::Word;
use rustc_hash::FxHashMap;

use super::values::{Range, Values};

/// A range that has grown so often jumps to a number that the scripts mention, and later to a far one.
const PATIENCE: [usize; 2] = [2, 12];
/// Beyond these, adding a number that is 16 digits smaller changes nothing.
const FAR: [f64; 5] = [1e30, 1e60, 1e120, 1e240, f64::MAX];
/// With more rows than this, a table no longer keeps its words apart.
const MOST_ROWS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum TableId {
    /// The world's, or those of all actors.
    Shared(Name),
    /// By kind of location.
    Location(usize, Name),
    /// These are by setting.
    Scene(usize, Name),
    /// The arguments that a task or a group of lines is given.
    Task(usize, Name),
    Group(usize, Name),
    /// The first arguments of actions.
    Targets(usize),
}

pub(super) struct Row {
    /// A counter's value comes last.
    pub columns: Vec<Values>,
    /// The one word of each column, where it has one.
    words: Vec<Option<Word>>,
    growths: usize,
}

#[derive(Default)]
pub(super) struct Tables {
    rows: FxHashMap<TableId, Vec<Row>>,
    /// The numbers of the scripts, ascending.
    landmarks: Vec<f64>,
    pub has_grown: bool,
}

impl TableId {
    /// For a routine, a location's table must be found by way of `.at`.
    pub fn of(setting: usize, kind: Option<usize>, relation: &Relation) -> Self {
        match (relation.scope, kind) {
            (Scope::Location | Scope::Prop, Some(kind)) => Self::Location(kind, relation.name),
            (Scope::Scene | Scope::Location | Scope::Prop, _) => {
                Self::Scene(setting, relation.name)
            }
            (Scope::Actor | Scope::World, _) => Self::Shared(relation.name),
        }
    }
}

impl Tables {
    pub fn new(numbers: impl Iterator<Item = f64>) -> Self {
        let mut landmarks: Vec<f64> = numbers.chain([0.0, 1.0]).flat_map(|it| [it, -it]).collect();
        landmarks.sort_by(f64::total_cmp);
        landmarks.dedup();
        Self { landmarks, ..Self::default() }
    }

    pub fn rows(&self, table: TableId) -> &[Row] {
        self.rows.get(&table).map_or(&[], |rows| rows)
    }

    /// All that one of its columns could hold.
    pub fn column(&self, table: TableId, position: usize) -> Values {
        let mut all = Values::default();
        self.rows(table)
            .iter()
            .filter_map(|row| row.columns.get(position))
            .for_each(|it| _ = all.add(it));
        all
    }

    pub fn add(&mut self, table: TableId, columns: Vec<Values>) {
        let rows = self.rows.entry(table).or_default();
        let word = |column: &Values| column.only().filter(|it| it.as_number().is_none());
        let mut words: Vec<_> = columns.iter().map(word).collect();
        if rows.len() >= MOST_ROWS && rows.iter().all(|row| row.words != words) {
            words.fill(None);
        }
        let Some(row) = rows.iter_mut().find(|row| row.words == words) else {
            rows.push(Row { columns, words, growths: 0 });
            self.has_grown = true;
            return;
        };
        for (column, more) in row.columns.iter_mut().zip(&columns) {
            let before = column.range;
            self.has_grown |= column.add(more);
            if let Some((before, range)) =
                before.zip(column.range.as_mut()).filter(|it| it.0 != *it.1)
            {
                row.growths += 1;
                widen(range, before, row.growths, &self.landmarks);
            }
        }
    }
}

fn widen(range: &mut Range, before: Range, growths: usize, landmarks: &[f64]) {
    let near = match growths {
        _ if growths <= PATIENCE[0] => return,
        _ if growths <= PATIENCE[1] => landmarks,
        _ => &[0.0],
    };
    // The landmarks are the same on both sides of 0.
    let beyond =
        |end: f64| near.iter().chain(&FAR).copied().find(|&it| it >= end).unwrap_or(f64::MAX);
    if range.high > before.high {
        range.high = beyond(range.high);
    }
    if range.low < before.low {
        range.low = -beyond(-range.low);
    }
}
