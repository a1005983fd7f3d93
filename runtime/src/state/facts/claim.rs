//! What a firing has taken, and the one way to give it back.

use super::tables::{Facts, Row, Take};
use crate::basics::value::{Word, counter_sum};
use crate::format::{Relation, Scope};

/// A scene fact that names the actor who added it, or a `+=` or `-=`.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub relation: Relation,
    row: Row,
    /// What to add to a counter in order to give it back.
    pub amount: f64,
}

impl Claim {
    pub fn new(relation: Relation, args: impl Iterator<Item = Word>, amount: f64) -> Self {
        let mut row = [Word::NOTHING; _];
        row.iter_mut().zip(args).for_each(|(word, arg)| *word = arg);
        Self { relation, row, amount }
    }

    pub fn args(&self) -> &[Word] {
        &self.row[..usize::from(self.relation.arity)]
    }

    /// The actor whose counter it is, if it is an actor's.
    pub fn owner(&self) -> Option<Word> {
        (self.relation.scope == Scope::Actor).then_some(self.row[0])
    }

    /// `table` is its own, among the facts of its holder.
    pub fn give_back(&self, facts: &mut Facts, table: usize) {
        if !self.relation.is_counter() {
            facts.remove(table, Take::Newest, self.args());
            return;
        }
        let value = facts.counter(table, self.args()).unwrap_or(self.relation.unchanged());
        if let Some(value) = Word::number(counter_sum(value, self.amount)) {
            facts.set_counter(table, self.args(), value);
        }
    }
}
