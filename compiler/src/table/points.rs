//! Finds numbers such as `1.500` in files whose writer may well mean fifteen hundred.

use super::{Column, Document};
use crate::cell::{Cell, Span};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::{TokenKind, could_be_thousands, decimal_comma, tokens};

/// The columns in which a comma between digits is a decimal mark, and never parts a list.
const NUMBERS: [Column; 8] = {
    use Column::{Cooldown, Max, Min, Rejoin, Retry, Score, Value, Weight};
    [Cooldown, Max, Min, Rejoin, Retry, Score, Value, Weight]
};

/// `documents` are those of one file.
pub(crate) fn doubtful_points(documents: &[Document], has_semicolons: bool) -> Vec<Diagnostic> {
    let records = || documents.iter().flat_map(Document::records);
    let mut numbers =
        records().flat_map(|record| NUMBERS.into_iter().filter_map(|column| record.get(column)));
    let comma = numbers.find(|cell| {
        decimal_comma(&cell.text)
            .is_some_and(|(whole, fraction)| !could_be_thousands(whole, fraction))
    });
    let why = match comma {
        Some(cell) => format!("writes `{}`", cell.text),
        None if has_semicolons => "has semicolons between its cells".to_owned(),
        None => return Vec::new(),
    };
    // A workbook's own numbers have no spelling to be in doubt about.
    let cells = records().flat_map(|record| &record.cells).filter(|(column, cell)| {
        !matches!(column, Column::Rule | Column::Id | Column::Text) && cell.flaw.is_none()
    });
    let errors = cells.filter_map(|(column, cell)| {
        // There, `1.500,5` is an error already.
        if NUMBERS.contains(column)
            && cell.text.contains(',')
            && !cell.text.contains(char::is_alphabetic)
        {
            return None;
        }
        let (span, whole, fraction) = doubtful_point(cell)?;
        let short =
            format!("{whole}.{fraction}").trim_end_matches('0').trim_end_matches('.').to_owned();
        let decimal = if fraction.ends_with('0') { short.clone() } else { format!("{short}0") };
        let message = format!(
            "`{whole}.{fraction}` could be {whole}{fraction} or {short}, in a file that {why}"
        );
        let hint = format!("Write the one that you mean: `{whole}{fraction}` or `{decimal}`.");
        Some(Diagnostic::new(Code::Syntax, cell.spot(span), message).hint(hint))
    });
    errors.collect()
}

fn doubtful_point(cell: &Cell) -> Option<(Span, &str, &str)> {
    let tokens = tokens(Some(&cell.text).filter(|text| text.contains('.'))?);
    let signs = [TokenKind::Minus, TokenKind::Remainder, TokenKind::End];
    let is_alone = tokens.iter().filter(|token| !signs.contains(&token.kind)).count() == 1;
    tokens.iter().filter(|token| token.kind == TokenKind::Number).find_map(|token| {
        let (whole, fraction) = cell.text[token.span.start..token.span.end].split_once('.')?;
        // Inside a sum there is no decimal mark but the point, so only a needless zero raises a doubt.
        let is_doubtful =
            could_be_thousands(whole, fraction) && (is_alone || fraction.ends_with('0'));
        is_doubtful.then_some((token.span, whole, fraction))
    })
}
