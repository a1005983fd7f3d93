//! Resolves `stagger` into the rule that a writer could have written: wait a little, once, before all else.

use std::sync::Arc;

use super::plain_cells::bad_value;
use super::{Merged, Outcome, Resolver};
use crate::cell::Cell;
use crate::ir::{Rule, States};
use crate::table::{Column, Declaration, Record, Table};

const MOST_SECONDS: f64 = 3_600.0;
/// A wait that cannot be over at once is one case for `verify`, and not two.
const LEAST_SHARE: f64 = 100.0;

impl Resolver<'_> {
    /// One for each state in which roles start.
    pub(super) fn staggering_rules(&mut self, merged: &Merged) -> Vec<Rule> {
        let cells = self.given_once(merged, Declaration::Stagger, "`stagger`");
        let Some(&cell) = cells.first() else { return Vec::new() };
        let seconds = self.stagger_seconds(cell);
        let Some(seconds) = self.recover(seconds).filter(|&it| it > 0.0) else { return Vec::new() };
        let (record, mut rules) = (waiting_record(cell, seconds), Vec::<Rule>::new());
        for (role, start) in
            self.roles.iter().map(|role| role.start).enumerate().collect::<Vec<_>>()
        {
            let states = States { any: false, named: vec![start] };
            match rules.iter_mut().find(|rule| rule.states == states) {
                Some(rule) => rule.roles |= 1 << role,
                None => rules.push(Rule { roles: 1 << role, states, ..self.rule(&record, None) }),
            }
        }
        rules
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
        (Column::Precondition, "!has_staggered(.me)".to_owned()),
        (Column::Action, format!(".wait({}..{seconds})", seconds / LEAST_SHARE)),
        (Column::Add, "has_staggered(.me)".to_owned()),
    ];
    let cells = cells.map(|(column, text)| (column, Arc::new(Cell { text, ..Cell::clone(value) })));
    Record { cells: cells.into(), ..Record::new(Table::Rules, true, value.clone()) }
}
