//! What is worked out once about how an instruction finds its rows.

use super::input::Input;
use crate::basics::value::Word;
use crate::format::{Comparison, Instruction, Operand, Scope, Script, Slot, Term};
use crate::state::reads::Reads;

#[derive(Clone, Copy)]
pub(crate) struct Probe {
    /// The first argument that is known beforehand, or [`Input::ANY`]. Most rows differ in it.
    pub key: Input,
    /// Under `.at`, the place whose facts are read. Else [`Input::ANY`].
    pub place: Input,
    pub reads: Reads,
    pub relation: u16,
    pub scope: Scope,
    pub key_column: u8,
    pub width: u8,
    pub rest: Rest,
    /// For a relation of one argument that is given to a variable: a bit for each of the next
    /// instructions that tests nothing but that variable, and so can be tried ahead.
    pub filters: u8,
}

/// What there is to do with a row that has the key.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rest {
    Nothing,
    Bind {
        column: u8,
        into: Slot,
    },
    /// Go through all of the instruction's terms.
    Terms,
}

impl Probe {
    /// That of an instruction that reads no table.
    pub const NONE: Self = Self {
        key: Input::ANY,
        place: Input::ANY,
        reads: Reads::NOTHING,
        relation: 0,
        scope: Scope::Scene,
        key_column: 0,
        width: 1,
        rest: Rest::Nothing,
        filters: 0,
    };

    /// For the instruction at `at`, which looks for these terms.
    pub fn new(
        script: &Script,
        constants: &[Word],
        at: usize,
        relation: u16,
        terms: &[Term],
    ) -> Self {
        let declared = &script.relations[usize::from(relation)];
        let is_known =
            |operand| !matches!(operand, Operand::Slot(slot) if terms.contains(&Term::Bind(slot)));
        let key = terms.iter().position(|term| term.operand().is_some_and(is_known));
        let mut others = terms
            .iter()
            .enumerate()
            .filter(|&(column, term)| *term != Term::Any && Some(column) != key);
        let of_actors =
            if declared.scope == Scope::Actor { Reads::MEMBERS } else { Reads::NOTHING };
        let place = match script.code[..at] {
            [.., Instruction::At { place }] => Input::of(constants, place),
            _ => Input::ANY,
        };
        Self {
            place,
            key: key.map_or(Input::ANY, |column| Input::of_term(constants, terms[column])),
            reads: Reads::relation(relation) | of_actors,
            relation,
            scope: declared.scope,
            key_column: key.unwrap_or(0) as u8,
            width: declared.width() as u8,
            rest: match (others.next(), others.next()) {
                (None, _) => Rest::Nothing,
                (Some((column, &Term::Bind(into))), None) => {
                    Rest::Bind { column: column as u8, into }
                }
                _ => Rest::Terms,
            },
            filters: if let ([Term::Bind(item)], Input::ANY) = (terms, place) {
                filters(script, at + 1, *item)
            } else {
                0
            },
        }
    }
}

/// Only tests that cannot fault or bind are passed, so trying some of them early changes nothing.
fn filters(script: &Script, first: usize, item: Slot) -> u8 {
    let is_of_item = |operand| !matches!(operand, Operand::Slot(slot) if slot != item);
    let tests = script.code[first..].iter().take(u8::BITS as usize);
    let are_filters = tests.map_while(|&instruction| match instruction {
        Instruction::Has { args, .. } => Some(
            script.terms[args.range()].iter().filter_map(|term| term.operand()).all(is_of_item),
        ),
        Instruction::Compare { how: Comparison::Equal | Comparison::NotEqual, left, right } => {
            Some(is_of_item(left) && is_of_item(right))
        }
        _ => None,
    });
    are_filters.enumerate().map(|(bit, is_filter)| u8::from(is_filter) << bit).sum()
}
