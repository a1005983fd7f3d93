//! Resolves `stagger` into the rule that a writer could have written: wait a little, once, before all else.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::plain_cells::bad_value;
use super::{Merged, Outcome, Resolver};
use crate::cell::Cell;
use crate::ir::{Rule, States};
use crate::table::{Column, Declaration, Record, Table};

/// The precondition of the rule that `stagger` stands for.
pub const YET_TO_STAGGER: &str = "!has_staggered(.me)";

const MOST_SECONDS: f64 = 3_600.0;
/// A wait that cannot be over at once is one case for `verify`, and not two.
const LEAST_SHARE: f64 = 100.0;

impl Resolver<'_> {
    pub(super) fn staggering_rule(&mut self, merged: &Merged) -> Option<Rule> {
        let cells = self.given_once(merged, Declaration::Stagger, "`stagger`");
        let seconds = self.stagger_seconds(cells.first()?);
        let seconds = self.recover(seconds).filter(|&it| it > 0.0)?;
        let starts: BTreeSet<_> = self.roles.iter().map(|role| role.start).collect();
        let states = States { any: false, named: starts.into_iter().collect() };
        Some(Rule { states, ..self.rule(&waiting_record(cells[0], seconds), None) })
    }

    fn stagger_seconds(&mut self, cell: &Arc<Cell>) -> Outcome<f64> {
        let seconds = self.seconds(cell)?;
        if seconds > MOST_SECONDS {
            let error = bad_value(cell.whole(), "`stagger` can be at most an hour");
            return Err(error.hint("It is a number of seconds. Write, say, `2`.").into());
        }
        Ok(seconds)
    }
}

/// Each of its cells stands where the declaration's value does.
fn waiting_record(value: &Arc<Cell>, seconds: f64) -> Record {
    let cells = [
        (Column::Rule, "stagger".to_owned()),
        (Column::Precondition, YET_TO_STAGGER.to_owned()),
        (Column::Action, format!(".wait({}..{seconds})", seconds / LEAST_SHARE)),
        (Column::Add, "has_staggered(.me)".to_owned()),
    ];
    let cells = cells.map(|(column, text)| (column, Arc::new(Cell { text, ..Cell::clone(value) })));
    Record { cells: cells.into(), ..Record::new(Table::Rules, true, value.clone()) }
}
