//! One alternative of a condition, as tests on variables. What cannot be put that way is left out, so a clause
//! holds whenever its alternative does.

use loiter_project::code::{constant_name, constant_value};
use loiter_runtime::Name;
use loiter_runtime::bytecode::{
    Address, Comparison, Edit, Instruction, ME, Operand, Script, Slot, Step, Term, Trait,
};
use loiter_runtime::explore::Word;
use rustc_hash::FxHashMap;

use super::paths::is_afar;

pub(super) type Variable = usize;

/// A relation, and for each argument a variable or `_`.
#[derive(Clone)]
pub(super) struct Pattern {
    pub relation: u16,
    pub args: Vec<Option<Variable>>,
}

#[derive(Clone)]
pub(super) struct Clause {
    /// By variable, its value if it stands for a constant. The first is `.me`.
    pub constants: Vec<Option<Word>>,
    /// Each with whether there must be such a fact, or none.
    pub facts: Vec<(Pattern, bool)>,
    /// Each with whether it must be the oldest fact of its name, or must not.
    pub oldest: Vec<(Pattern, bool)>,
    /// Those that are in the scene, perhaps with some role or state.
    pub members: Vec<(Variable, Option<(Trait, Name)>)>,
    /// Each with whether the two must be the same, or differ.
    pub pairs: Vec<([Variable; 2], bool)>,
    /// Whether the facts and the pairs say all, so that the alternative holds whenever they do.
    pub is_exact: bool,
    slots: FxHashMap<Slot, Variable>,
}

impl Clause {
    pub fn of(script: &Script, path: &[Address]) -> Self {
        let (facts, oldest, members, pairs) = Default::default();
        let mut clause = Self {
            constants: vec![None],
            facts,
            oldest,
            members,
            pairs,
            is_exact: path.iter().all(|&at| is_put_exactly(script, at)),
            slots: [(ME, 0)].into_iter().collect(),
        };
        path.iter().for_each(|&at| clause.follow(script, at));
        clause
    }

    /// The facts that a step changes next, each with whether it is added.
    pub fn changes(&mut self, script: &Script, step: &Step) -> Vec<(Pattern, bool)> {
        for (_, instruction) in step.values.into_iter().flat_map(|entry| script.code_from(entry)) {
            self.forget(script, instruction);
        }
        let changes = [step.removals, step.additions]
            .into_iter()
            .flat_map(|span| &script.changes[span.range()]);
        let plain = changes.filter(|it| matches!(it.edit, Edit::Add | Edit::Remove));
        plain
            .map(|it| {
                (
                    Pattern {
                        relation: it.relation,
                        args: self.args(script, &script.terms[it.args.range()]),
                    },
                    it.edit == Edit::Add,
                )
            })
            .collect()
    }

    pub fn args(&mut self, script: &Script, terms: &[Term]) -> Vec<Option<Variable>> {
        let arg = |&term| match term {
            Term::Any => None,
            Term::Is(operand) => Some(self.read(script, operand)),
            Term::Bind(slot) => {
                self.slots.remove(&slot);
                Some(self.read(script, Operand::Slot(slot)))
            }
        };
        terms.iter().map(arg).collect()
    }

    pub fn forget_slot(&mut self, slot: Slot) {
        self.slots.remove(&slot);
    }

    fn forget(&mut self, script: &Script, instruction: Instruction) {
        let bound = script.terms[instruction.span().range()]
            .iter()
            .filter_map(|it| if let Term::Bind(slot) = *it { Some(slot) } else { None });
        bound.chain(instruction.output()).for_each(|slot| self.forget_slot(slot));
    }

    fn read(&mut self, script: &Script, operand: Operand) -> Variable {
        let constant = constant_value(script, Term::Is(operand)).and_then(Word::from_value);
        let variable = match operand {
            Operand::Slot(slot) => *self.slots.entry(slot).or_insert(self.constants.len()),
            Operand::Constant(_) => self
                .constants
                .iter()
                .position(|it| it.is_some() && *it == constant)
                .unwrap_or(self.constants.len()),
        };
        self.constants.extend((variable == self.constants.len()).then_some(constant));
        variable
    }

    fn follow(&mut self, script: &Script, at: Address) {
        use Instruction as I;
        let instruction = script.code[at as usize];
        let terms = &script.terms[instruction.span().range()];
        let (relation, terms, is_there) = match instruction {
            _ if is_afar(script, at) => return self.forget(script, instruction),
            I::Has { expected: false, .. }
                if terms.iter().any(|it| matches!(it, Term::Bind(_))) =>
            {
                return self.forget(script, instruction);
            }
            I::Has { relation, expected, .. } => (relation, terms.to_vec(), expected),
            I::Each { relation, .. } => (relation, terms.to_vec(), true),
            I::Oldest { relation, .. } => {
                let pattern = Pattern { relation, args: self.args(script, terms) };
                self.oldest.push((pattern.clone(), true));
                return self.facts.push((pattern, true));
            }
            I::Not { end } if end == at + 3 => {
                if let [I::Oldest { relation, args }, I::Accept] =
                    script.code[at as usize + 1..end as usize]
                    && let terms = &script.terms[args.range()]
                    && terms.iter().all(|it| it.operand().is_some())
                {
                    let args = self.args(script, terms);
                    self.oldest.push((Pattern { relation, args }, false));
                }
                return;
            }
            I::AnyOf { relation, item, .. } | I::ClosestOf { relation, item, .. } => {
                (relation, vec![item], true)
            }
            I::AnyActor { actor, but_me, .. } => {
                let who = self.args(script, &[actor])[0];
                self.members.extend(who.map(|who| (who, None)));
                return self.pairs.extend(who.filter(|_| but_me).map(|who| ([0, who], false)));
            }
            I::Describe { by: by @ (Trait::Role | Trait::State), .. } => {
                let name = constant_name(script, terms[1]).map(|name| (by, name));
                let who = self.args(script, terms)[0];
                return self.members.extend(who.map(|who| (who, name)));
            }
            I::Compare { how: how @ (Comparison::Equal | Comparison::NotEqual), left, right } => {
                let pair = [left, right].map(|it| self.read(script, it));
                return self.pairs.push((pair, how == Comparison::Equal));
            }
            I::Copy { into: slot, value } | I::Unify { slot, value } => {
                let variable = self.read(script, value);
                return self.slots.extend([(slot, variable)]);
            }
            I::Clear { slot } => return self.forget_slot(slot),
            _ => return self.forget(script, instruction),
        };
        let args = self.args(script, &terms);
        self.facts.push((Pattern { relation, args }, is_there));
    }
}

fn is_put_exactly(script: &Script, at: Address) -> bool {
    use Instruction as I;
    let instruction = script.code[at as usize];
    let binds =
        script.terms[instruction.span().range()].iter().any(|it| matches!(it, Term::Bind(_)));
    match instruction {
        I::Has { expected, .. } => expected || !binds,
        I::Each { .. } | I::AnyOf { .. } | I::Copy { .. } => true,
        I::Compare { how, .. } => matches!(how, Comparison::Equal | Comparison::NotEqual),
        _ => false,
    }
}
