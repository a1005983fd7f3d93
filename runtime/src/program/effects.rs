//! A rule's changes, lowered so that making one works nothing out that is the same each time.

use super::input::Input;
use crate::basics::value::Word;
use crate::format::{Change, Edit, Kind, ME, Operand, Scope, Script, Term};
use crate::state::facts::Label;
use crate::state::reads::Reads;

#[derive(Clone, Copy)]
pub(crate) struct Effect {
    pub row: ShortRow,
    pub label: Label,
    pub reads: Reads,
    pub relation: u16,
    pub scope: Scope,
    /// Whether an argument could be an entity other than `.me`.
    pub may_name_others: bool,
    /// Whether it can go wrong in no way but by there being too many facts in the scene.
    pub is_harmless: bool,
}

/// The row of a plain fact of one holder, if it is so short that the loops over it unroll.
#[derive(Clone, Copy)]
pub(crate) enum ShortRow {
    One([Input; 1]),
    Two([Input; 2]),
    None,
}

/// One for each change.
pub(super) fn lower(script: &Script, constants: &[Word]) -> Vec<Effect> {
    let effect = |change: &Change| {
        let relation = &script.relations[usize::from(change.relation)];
        let (terms, input) =
            (&script.terms[change.args.range()], |&it| Input::of_term(constants, it));
        let is_everyones = relation.scope == Scope::Actor && terms[0] == Term::Any;
        Effect {
            row: match terms {
                _ if relation.kind != Kind::Fact || is_everyones || change.place.is_some() => {
                    ShortRow::None
                }
                [] => ShortRow::One([Input::constant(Word::ZERO)]),
                [only] => ShortRow::One([input(only)]),
                [first, second] => ShortRow::Two([input(first), input(second)]),
                _ => ShortRow::None,
            },
            label: Label::of(relation),
            reads: Reads::relation(change.relation),
            relation: change.relation,
            scope: relation.scope,
            may_name_others: relation.scope != Scope::Scene
                || terms
                    .iter()
                    .any(|term| matches!(term, Term::Is(Operand::Slot(slot)) if *slot != ME)),
            is_harmless: relation.scope == Scope::Scene && change.edit == Edit::Add,
        }
    };
    script.changes.iter().map(effect).collect()
}
