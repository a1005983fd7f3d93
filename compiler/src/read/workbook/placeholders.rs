//! Finds formulas whose saved result is a stand-in.
//!
//! A library that cannot calculate saves 0 or an empty text, and LibreOffice keeps that when it saves
//! the workbook again. Where one such result is plainly wrong, none like it can be trusted.

use calamine::Data;

use super::formula::{Area, Outcome, outcome};
use crate::cell::{Cell, Flaw};
use crate::read::sheet::Sheet;

/// A formula whose saved result is 0 or empty.
pub(super) struct Suspect {
    pub sheet: usize,
    /// From 0.
    pub position: (u32, u32),
    pub formula: String,
    pub is_blank: bool,
}

pub(super) fn may_be_a_placeholder(result: &Data) -> bool {
    *result == "" || *result == 0.0 || *result == false
}

/// Those that never were calculated.
pub(super) fn unmasked(sheets: &[Sheet], mut suspects: Vec<Suspect>) -> Vec<Suspect> {
    let mut steps_left = 2_000_000usize;
    let mut is_wrong = |suspect: &&Suspect| {
        let mut lookup = |area: &Area| {
            steps_left = steps_left.checked_sub(sheets.len())?;
            let sheet = match &area.sheet {
                None => &sheets[suspect.sheet],
                name => sheets.iter().find(|sheet| sheet.origin.sheet == *name)?,
            };
            let (rows, columns) = (area.first.0..=area.last.0, area.first.1..=area.last.1);
            let mut found = Vec::new();
            for cells in sheet.rows_among(Some(rows).filter(|rows| !rows.is_empty())?) {
                steps_left = steps_left.checked_sub(cells.len())?;
                let inside =
                    cells.iter().filter(|cell| columns.contains(&cell.column.unwrap_or(0)));
                found.extend(inside.map(|cell| content(cell)));
            }
            Some(found)
        };
        let outcome = outcome(&suspect.formula, &mut lookup);
        if suspect.is_blank { outcome.is_not_blank() } else { outcome.is_not_zero() }
    };
    let [zeros, blanks] = [false, true].map(|is_blank| {
        suspects
            .iter()
            .filter(|suspect| suspect.is_blank == is_blank)
            .any(|suspect| is_wrong(&suspect))
    });
    suspects.retain(|suspect| if suspect.is_blank { blanks } else { zeros });
    suspects
}

fn content(cell: &Cell) -> Outcome {
    match (cell.flaw, cell.text.as_str()) {
        (None, _) => Outcome::text(true),
        (Some(Flaw::Value), truth @ ("TRUE" | "FALSE")) => Outcome::Truth(truth == "TRUE"),
        (Some(Flaw::Value), number) => number.parse().map_or(Outcome::UNKNOWN, Outcome::Number),
        (Some(_), _) => Outcome::UNKNOWN,
    }
}
