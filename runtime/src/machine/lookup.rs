//! What is worked out once, on loading, about how an instruction finds its facts.

use super::Reads;
use crate::bytecode::{Instruction, Operand, Scope, Script, Span, Term};

/// An instruction, ready to run.
#[derive(Clone)]
pub(crate) struct Operation {
    pub instruction: Instruction,
    /// Meaningful only if the instruction looks for facts.
    pub lookup: Lookup,
}

#[derive(Clone, Copy)]
pub(crate) struct Lookup {
    pub reads: Reads,
    pub relation: u16,
    pub scope: Scope,
    /// An argument whose value is known beforehand, and its position. Most facts differ in it, and
    /// cost no more than that one comparison.
    pub key: Option<(u8, Operand)>,
    /// A bit for each other argument that is compared, or that gives a variable its value.
    pub rest: u16,
    pub args: Span,
    /// Whether every argument is known beforehand.
    pub is_exact: bool,
}

impl Operation {
    pub fn new(script: &Script, instruction: Instruction) -> Self {
        let lookup = match instruction {
            Instruction::Each { relation, args } | Instruction::Has { relation, args, .. } => {
                Lookup::new(script, relation, &script.terms[args.range()], args)
            }
            Instruction::AnyOf { relation, item, .. }
            | Instruction::ClosestOf { relation, item, .. } => {
                Lookup { rest: 0, ..Lookup::new(script, relation, &[item], Span::default()) }
            }
            Instruction::Oldest { relation, args } => Lookup::new(script, relation, &[], args),
            _ => Lookup::NONE,
        };
        Self { instruction, lookup }
    }
}

impl Lookup {
    const NONE: Self = Self {
        reads: Reads::NOTHING,
        relation: 0,
        scope: Scope::Scene,
        key: None,
        rest: 0,
        args: Span { start: 0, len: 0 },
        is_exact: false,
    };

    fn new(script: &Script, relation: u16, terms: &[Term], args: Span) -> Self {
        let scope = script.relations[usize::from(relation)].scope;
        let is_known =
            |operand| !matches!(operand, Operand::Slot(slot) if terms.contains(&Term::Bind(slot)));
        let key = (0..)
            .zip(terms)
            .find_map(|(at, term)| Some((at, term.operand().filter(|&o| is_known(o))?)));
        let needs_work =
            |&(at, term): &(u8, &Term)| *term != Term::Any && key.is_none_or(|key| key.0 != at);
        Self {
            reads: Reads::relation(relation)
                | if scope == Scope::Actor { Reads::MEMBERS } else { Reads::NOTHING },
            relation,
            scope,
            key,
            rest: (0..).zip(terms).filter(needs_work).fold(0, |bits, (at, _)| bits | 1 << at),
            args,
            is_exact: terms.iter().all(|term| matches!(term, Term::Is(_))),
        }
    }
}
