//! Finds `.hour` and `.minute` where the hours of the world's day are likely to be meant.
//!
//! Both are plain numbers once a script is resolved, so this reads the cells as they were written.

use std::sync::Arc;

use crate::cell::{Cell, Span};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::Script;
use crate::resolve::Merged;
use crate::syntax::{Token, TokenKind, tokens};
use crate::table::{Column, Declaration, Document, Record, Table};

/// The real minutes that a whole day takes, unless the game says otherwise.
const USUAL_DAY: f64 = 24.0;

/// A cell with the tokens of what is worked out in it.
struct Formulas<'a> {
    record: &'a Record,
    column: Column,
    cell: &'a Arc<Cell>,
    tokens: Vec<Token>,
}

/// Adds them to the script's warnings.
pub(crate) fn find_real_time(merged: &Merged, script: &mut Script) {
    if !script.lives.are_used {
        return;
    }
    let documents: Vec<Vec<Formulas>> =
        merged.by_precedence.iter().map(|it| formulas(it)).collect();
    let uses_the_day = |cells: &Vec<Formulas>| cells.iter().any(Formulas::uses_the_day);
    for (rank, cells) in documents.iter().enumerate() {
        // What is included may have been written for a world with no day, and be shared with one.
        let is_by_day =
            if rank == 0 { documents.iter().any(uses_the_day) } else { uses_the_day(cells) };
        for cell in cells {
            for (at, span) in cell.built_ins(&["hour"]) {
                if cell.is_taken_for_the_time(at) && (is_by_day || rank == 0) {
                    let message = "`.hour` is always 3600, and not the time of day";
                    let finding = Diagnostic::new(Code::RealTime, cell.cell.spot(span), message);
                    script
                        .warnings
                        .push(finding.hint("Write `.time`, or `.between(8:00, 17:00)`."));
                } else if is_by_day {
                    let message =
                        "`.hour` is an hour of real time, in which days of the world may pass";
                    script.warnings.push(cell.warning(span, message.into(), "`.gameHour`", 3600.0));
                }
            }
            // A few real minutes are often meant, and so is a long rest before something is repeated.
            for (at, span) in cell.built_ins(&["minute"]).filter(|_| is_by_day && !cell.is_a_rest())
            {
                let Some((minutes, factor)) = cell.factor_before(at).filter(|it| it.0 >= USUAL_DAY)
                else {
                    continue;
                };
                let message = format!(
                    "these are {minutes} minutes of real time, in which a whole day of the world may pass"
                );
                script.warnings.push(cell.warning(
                    factor.to(span),
                    message,
                    "`.gameMinute`",
                    60.0 * minutes,
                ));
            }
        }
    }
}

fn formulas(document: &Document) -> Vec<Formulas<'_>> {
    let cells = document
        .records()
        .flat_map(|record| record.cells.iter().map(move |(column, cell)| (record, *column, cell)));
    let is_prose = |record: &Record, column| match column {
        Column::Value => {
            matches!(
                record.declaration(),
                Some((Declaration::Include | Declaration::Allow | Declaration::Renamed, _))
            )
        }
        _ => matches!(column, Column::Rule | Column::Id | Column::Text),
    };
    cells
        .filter(|&(record, column, _)| !is_prose(record, column))
        .map(|(record, column, cell)| Formulas { record, column, cell, tokens: tokens(&cell.text) })
        .collect()
}

impl Formulas<'_> {
    fn uses_the_day(&self) -> bool {
        self.column == Column::During
            || self.declares() == Some(Declaration::Need)
            || self
                .built_ins(&["between", "time", "day", "gameHour", "gameMinute"])
                .next()
                .is_some()
    }

    /// The number of each one's dot among the tokens, and its span.
    fn built_ins(&self, names: &[&str]) -> impl Iterator<Item = (usize, Span)> {
        self.tokens.windows(2).enumerate().filter_map(move |(at, pair)| {
            let is_meant = pair[0].kind == TokenKind::Dot
                && names.iter().any(|name| self.text(pair[1]).eq_ignore_ascii_case(name));
            is_meant.then(|| (at, pair[0].span.to(pair[1].span)))
        })
    }

    /// As in `.hour >= 18`.
    fn is_taken_for_the_time(&self, at: usize) -> bool {
        use TokenKind::*;
        let starts_a_part = at == 0 || matches!(self.tokens[at - 1].kind, And | Or | Not | Open);
        let [comparison, limit, ..] = self.tokens[at + 2..] else { return false };
        starts_a_part
            && matches!(
                comparison.kind,
                Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual
            )
            && matches!(limit.kind, Number | Time)
    }

    /// The 30 of `30 * .minute`, and its span.
    fn factor_before(&self, at: usize) -> Option<(f64, Span)> {
        let [.., number, times] = self.tokens[..at] else { return None };
        (number.kind == TokenKind::Number && times.kind == TokenKind::Times).then_some(())?;
        Some((self.text(number).parse().ok()?, number.span))
    }

    fn is_a_rest(&self) -> bool {
        matches!(self.column, Column::Cooldown | Column::Retry | Column::Rejoin)
            || matches!(self.declares(), Some(Declaration::Cooldown | Declaration::Param))
    }

    fn warning(&self, span: Span, message: String, unit: &str, seconds: f64) -> Diagnostic {
        let is_fixed = match self.declares() {
            Some(kind) => !matches!(
                kind,
                Declaration::Cooldown
                    | Declaration::Start
                    | Declaration::When
                    | Declaration::Never
                    | Declaration::Possible
            ),
            None if self.record.table == Table::Rules => self.column == Column::Retry,
            None => self.column != Column::Condition,
        };
        Diagnostic::new(Code::RealTime, self.cell.spot(span), message).hint(if is_fixed {
            format!("Only a fixed time can stand here, so write the seconds. In a day of 1440 seconds an hour is `60`; in real time this is `{seconds}`.")
        } else {
            format!("For the world's time, write {unit}. If you mean real time, write `{seconds}`.")
        })
    }

    fn declares(&self) -> Option<Declaration> {
        Some(self.record.declaration()?.0)
    }

    fn text(&self, token: Token) -> &str {
        &self.cell.text[token.span.start..token.span.end]
    }
}
