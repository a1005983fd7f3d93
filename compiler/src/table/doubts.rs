//! Finds rows and comments that could be meant in two ways.

use std::sync::Arc;

use super::{Column, Heading, Record, Table};
use crate::cell::Cell;
use crate::diagnostic::{Code, Diagnostic};
use crate::spelling::folded;

/// Whether the text after a `#` is a curse such as `#$%&!`, and no rule of dashes or hashes.
pub(crate) fn is_a_curse(after_hash: &str) -> bool {
    let mut signs = after_hash
        .chars()
        .take_while(|letter| !letter.is_alphanumeric() && !letter.is_whitespace());
    signs.any(|sign| "$%&@!?£€§".contains(sign))
}

/// The error for a comment that stands where a line's words do, and may well be part of them.
pub(crate) fn doubtful_comment(comment: &Arc<Cell>) -> Diagnostic {
    let as_comment = match comment.column {
        Some(_) => "If it is a comment, put a space after the `#`.",
        None => "If it is a comment, put two spaces before the `#` and one after it.",
    };
    Diagnostic::new(
        Code::Syntax,
        comment.whole(),
        "this `#` could be a comment, or part of the line",
    )
    .hint("If it is part of the line, put the whole text in quotes.")
    .hint(as_comment)
}

/// The error for a row that names columns, but is as likely to be one more row of the table above.
///
/// `above` is a name from that table's header, and `has_rows` says whether any follow this one.
pub(super) fn doubtful_header(
    cells: &[Arc<Cell>],
    above: &str,
    has_rows: bool,
) -> Option<Diagnostic> {
    let named: Vec<&Arc<Cell>> =
        cells.iter().filter(|cell| Heading::of(&cell.text) != Heading::Notes).collect();
    let mut columns: Vec<Column> =
        named.iter().filter_map(|cell| Heading::of(&cell.text).column()).collect();
    let (table, known) = (Table::with(columns.iter().copied()), columns.len());
    columns.sort();
    columns.dedup();
    let needed: &[Column] = match table {
        Table::Rules => &[],
        Table::Roles => &[Column::Role],
        Table::Declarations => &[Column::Declare, Column::Value],
        Table::Lines => &[Column::Group, Column::Text],
    };
    let case = |text: &str| (text.contains(char::is_uppercase), text.contains(char::is_lowercase));
    let in_capitals = named.iter().all(|cell| !case(&cell.text).1);
    let is_typed_alike = named.iter().all(|cell| case(&cell.text) == case(above));
    let (is_lone, has_unknown) = (named.len() == 1, known < named.len());
    let is_useless = !needed.iter().all(|column| columns.contains(column));
    let is_doubtful = if in_capitals {
        is_useless && !has_rows
    } else if has_rows {
        // With an unknown name, the error that suggests the right one is of more use.
        (is_useless && !has_unknown)
            || (!is_typed_alike && (columns.len() < known || (is_lone && table == Table::Rules)))
    } else {
        let is_mixed = has_unknown || !columns.iter().all(|column| column.is_in(table));
        is_useless || is_mixed || is_lone || columns.len() < known || !is_typed_alike
    };
    let message = "this row could be a header, or one more row of the table above";
    let hint = if named.iter().any(|cell| cell.text.starts_with('[')) {
        "If these are the words of a line, put them in quotes."
    } else {
        "Its cells are names of columns. If it is no header, remove the empty row above it. If it is one, write its names in [brackets]."
    };
    is_doubtful.then(|| Diagnostic::new(Code::Syntax, cells[0].whole(), message).hint(hint))
}

/// Whether a cell has a word with which a row of totals is labelled.
pub fn names_a_total(text: &str) -> bool {
    const TOTALS: &str = "total totals subtotal sum summe gesamt somme totale totaal suma summa итого 合計 合计 합계";
    folded(text).split([' ', ':']).any(|word| TOTALS.split(' ').any(|total| total == word))
}

/// The error for a title, a row of totals or a last word such as `END OF TABLE`, that would pass for a rule.
pub(super) fn empty_rule(record: &Record, row: u32) -> Option<Diagnostic> {
    use Column::{Cooldown, Retry, Role, Rule, Score, State, Weight};
    let is_among =
        |columns: &[Column]| record.cells.iter().all(|(column, _)| columns.contains(column));
    // A cell that is merged down from above is no sign of a rule.
    let own = || record.cells.iter().filter(|(_, cell)| cell.row == row);
    let (column, cell) =
        own().next().filter(|_| record.table == Table::Rules && !record.damaged)?;
    let is_title = is_among(&[Rule, Role, State])
        && (own().count() == 1 || own().all(|(column, _)| *column != Rule));
    let is_total =
        is_among(&[Rule, Role, State, Cooldown, Retry, Score, Weight]) && names_a_total(&cell.text);
    (is_title || is_total).then(|| {
        let (text, column) = (&cell.text, column.name());
        let message = format!("this row would be a rule that does nothing, with `{text}` under `{column}`");
        Diagnostic::new(Code::BadValue, cell.whole(), message)
            .hint("If it is a title, a total or a note, start it with `#`. If it is a rule, give it an `ACTION`.")
    })
}
