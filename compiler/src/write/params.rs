//! Writes another number in place of a param's value.

use super::retyping::Original;
use crate::tuning::WrittenParam;

const CHANGED: &str = "it has changed since it was read";

impl Original<'_> {
    /// The file's new content. It must be as it was when the param was read, but for later cells.
    pub fn with_param(self, param: &WrittenParam, number: f64) -> Result<Vec<u8>, String> {
        let (cell, span) = (&param.value.cell, param.value.span);
        let number = param.text_for(number);
        let retyped = |text: &str, lead: &str| {
            let rest = text.strip_prefix(lead)?.strip_prefix(&cell.text[..span.end])?;
            Some(format!("{lead}{}{number}{rest}", &cell.text[..span.start]))
        };
        let row = cell.row as usize - 1;
        self.hazard().map_or(Ok(()), Err)?;
        let Some(column) = cell.column else {
            let text = self.text().unwrap_or_default();
            let mut lines: Vec<String> = text.split('\n').map(String::from).collect();
            let line = lines.get_mut(row).ok_or(CHANGED)?;
            *line = retyped(line, &cell.lead).ok_or(CHANGED)?;
            return self.with_text(&lines.join("\n"));
        };
        let mut grids = self.grids()?.into_iter().enumerate();
        let (index, mut grid) = grids.find(|it| it.1.sheet == cell.origin.sheet).ok_or(CHANGED)?;
        let text = grid.rows.get_mut(row).and_then(|cells| cells.get_mut(column as usize - 1));
        let text = text.ok_or(CHANGED)?;
        *text = retyped(text, "").ok_or(CHANGED)?;
        self.with_rows(index, &grid.rows)
    }
}
