//! The filled cells of a sheet. Empty ones take no memory, however many there are.

use std::collections::btree_map::{BTreeMap, Entry};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::files::unreadable;
use crate::cell::{Cell, Flaw, Origin};
use crate::diagnostic::Fallible;
use crate::limits;

pub(crate) struct Sheet {
    pub origin: Arc<Origin>,
    pub is_hidden: bool,
    /// What stands between its cells, in a CSV or a TSV.
    pub delimiter: Option<u8>,
    /// By row from 1. No row is empty, and each is ascending by column.
    rows: BTreeMap<u32, Vec<Arc<Cell>>>,
}

/// Cells that are shown as one. Both ranges count from 1.
pub(super) struct Merge {
    pub rows: RangeInclusive<u32>,
    pub columns: RangeInclusive<u32>,
}

/// Counts what one file has put in memory.
#[derive(Default)]
pub(super) struct Allowance {
    cells: usize,
    bytes: usize,
}

impl Allowance {
    pub fn spend(&mut self, origin: &Origin, cell: &Cell) -> Fallible<()> {
        self.cells += 1;
        self.spend_bytes(origin, cell.text.len())
    }

    pub fn spend_bytes(&mut self, origin: &Origin, bytes: usize) -> Fallible<()> {
        self.bytes += bytes;
        let excess = if self.cells > limits::CELLS {
            format!("the file has more than {} filled cells", limits::CELLS)
        } else if self.bytes > 3 * limits::FILE_BYTES {
            format!("the file's cells hold more than {} MiB", 3 * (limits::FILE_BYTES >> 20))
        } else {
            return Ok(());
        };
        Err(unreadable(&origin.path, excess))
    }
}

impl Sheet {
    pub(super) fn new(origin: Arc<Origin>) -> Self {
        Self { origin, is_hidden: false, delimiter: None, rows: BTreeMap::new() }
    }

    /// One column with a line in each row, indents and all.
    pub(super) fn of_lines(origin: &Arc<Origin>, text: &str) -> Fallible<Self> {
        let (mut sheet, mut allowance) = (Self::new(origin.clone()), Allowance::default());
        for (row, line) in (1..).zip(text.lines()) {
            let cell = Cell { column: Some(1), ..Cell::on_line(origin, row, "", line.trim_end()) };
            sheet.put(cell, &mut allowance)?;
        }
        Ok(sheet)
    }

    pub fn rows(&self) -> impl Iterator<Item = (u32, &[Arc<Cell>])> {
        self.rows.iter().map(|(&row, cells)| (row, cells.as_slice()))
    }

    pub(super) fn rows_among(
        &self,
        rows: RangeInclusive<u32>,
    ) -> impl Iterator<Item = &[Arc<Cell>]> {
        self.rows.range(rows).map(|(_, cells)| cells.as_slice())
    }

    /// A cell that is empty clears its place.
    pub(super) fn put(&mut self, cell: Cell, allowance: &mut Allowance) -> Fallible<()> {
        if !cell.text.is_empty() {
            allowance.spend(&self.origin, &cell)?;
            place(self.rows.entry(cell.row).or_default(), Arc::new(cell));
        } else if let Entry::Occupied(mut row) = self.rows.entry(cell.row) {
            if let Ok(at) = row.get().binary_search_by_key(&cell.column, |other| other.column) {
                row.get_mut().remove(at);
            }
            if row.get().is_empty() {
                row.remove();
            }
        }
        Ok(())
    }

    /// Does nothing if the cell is empty.
    pub(super) fn mark(&mut self, row: u32, column: u32, flaw: Flaw) {
        let Some(cells) = self.rows.get_mut(&row) else { return };
        if let Ok(at) = cells.binary_search_by_key(&Some(column), |cell| cell.column) {
            Arc::make_mut(&mut cells[at]).flaw = Some(flaw);
        }
    }

    /// Lines without a column, to be pointed at as those of the text form are.
    pub(super) fn of_plain_lines(origin: &Arc<Origin>, text: &str) -> Fallible<Self> {
        let mut sheet = Self::of_lines(origin, text)?;
        sheet.rows.values_mut().flatten().for_each(|cell| Arc::make_mut(cell).column = None);
        Ok(sheet)
    }

    /// Drops what a merge hides, and repeats its cell in each row that it reaches down to.
    pub(super) fn merge(&mut self, merges: &[Merge], allowance: &mut Allowance) -> Fallible<()> {
        let blank = Cell::on_line(&self.origin, 0, "", "");
        let is_sound = |merge: &&Merge| !merge.rows.is_empty() && !merge.columns.is_empty();
        for Merge { rows, columns } in merges.iter().filter(is_sound) {
            let covered = |row: &[Arc<Cell>]| {
                let start = row.partition_point(|cell| cell.column < Some(*columns.start()));
                start..row.partition_point(|cell| cell.column <= Some(*columns.end()))
            };
            let first = self.rows.get(rows.start()).and_then(|row| row[covered(row)].first());
            let shown = first.filter(|cell| cell.column == Some(*columns.start())).cloned();
            for (_, row) in self.rows.range_mut(rows.clone()) {
                allowance.spend(&self.origin, shown.as_deref().unwrap_or(&blank))?;
                row.splice(covered(row), shown.clone());
            }
        }
        self.rows.retain(|number, row| row.iter().any(|cell| cell.row == *number));
        Ok(())
    }
}

fn place(row: &mut Vec<Arc<Cell>>, cell: Arc<Cell>) {
    match row.binary_search_by_key(&cell.column, |other| other.column) {
        Ok(at) => row[at] = cell,
        Err(at) => row.insert(at, cell),
    }
}
