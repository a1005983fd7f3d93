//! The little of a rule that is needed to pass over it, which is what mostly happens.

use crate::format::{Action, Address, Instruction, Rule, Scope, Script, Term, Terminate};
use crate::state::checks::Checks;

#[derive(Clone, Copy)]
pub(crate) struct Head {
    /// A blank one is a lone `Accept`.
    pub precondition: Address,
    pub gate: Option<Gate>,
    pub choice: Choice,
    pub interrupts: bool,
    /// What can come to anything while its action runs.
    pub checks: Checks,
    /// Whether firing it does no more than start an action of the game's.
    pub only_starts: bool,
    /// Whether finishing it changes nothing else.
    pub only_ends: bool,
}

/// A table of the scene, and whether the precondition needs it to have some fact or none.
#[derive(Clone, Copy)]
pub(crate) struct Gate {
    pub table: u16,
    pub needs_rows: bool,
}

/// What it takes to choose a rule, once its precondition matches.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Choice {
    FirstMatch,
    /// The match must pass further tests, such as having a line to say.
    Tested,
    Weighted,
    Scored,
}

/// One for each rule.
pub(super) fn lower(script: &Script) -> Vec<Head> {
    let first_interrupt = script.rules.iter().position(|rule| rule.interrupt).unwrap_or(usize::MAX);
    let head = |(number, rule): (usize, &Rule)| {
        let only_if = |condition: bool, check| if condition { check } else { Checks::NONE };
        let can_end = matches!(rule.action, Action::Wait(_)) || rule.until.is_some();
        Head {
            precondition: rule.precondition.unwrap_or(script.code.len() as Address),
            gate: rule.precondition.and_then(|entry| gate(script, entry)),
            choice: match rule {
                Rule { score: Some(_), .. } => Choice::Scored,
                Rule { weight: Some(_), .. } => Choice::Weighted,
                Rule { prompt: Some(_), .. } => Choice::Tested,
                _ => Choice::FirstMatch,
            },
            interrupts: rule.interrupt,
            checks: only_if(can_end, Checks::UNTIL)
                | only_if(rule.only_while.is_some(), Checks::WHILE)
                | only_if(number > first_interrupt, Checks::TURN),
            only_starts: matches!(rule.action, Action::Play(_))
                && rule.fire.is_empty()
                && rule.cooldown.is_none()
                && rule.prompt.is_none(),
            only_ends: rule.finish.is_empty()
                && rule.next_state.is_none()
                && rule.terminate == Terminate::No,
        }
    };
    script.rules.iter().enumerate().map(head).collect()
}

/// A test that is on every way to a match. If it is the first instruction, it needs no gate.
fn gate(script: &Script, entry: Address) -> Option<Gate> {
    use Instruction as I;
    let branches = |instruction: &I| {
        matches!(
            instruction,
            I::Accept
                | I::Count { .. }
                | I::Either { .. }
                | I::Jump { .. }
                | I::Not { .. }
                | I::Tally { .. }
        )
    };
    let straight = script.code[entry as usize..].iter().take(8).take_while(|next| !branches(next));
    let (position, gate) = straight.enumerate().find_map(|(position, &instruction)| {
        let (table, needs_rows) = match instruction {
            I::Has { relation, args, expected: false } => script.terms[args.range()]
                .iter()
                .all(|term| *term == Term::Any)
                .then_some((relation, false))?,
            I::Counter { .. } => return None,
            _ => (instruction.relation()?, true),
        };
        let is_at_hand = script.relations[usize::from(table)].scope == Scope::Scene;
        is_at_hand.then_some((position, Gate { table, needs_rows }))
    })?;
    (position > 0).then_some(gate)
}
