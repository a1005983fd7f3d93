//! What is worked out once about each `.achieve`: which means can matter to it, and what it costs at least.
//!
//! Leaving a means out is sound because a plan stays valid, and gets cheaper, without its steps that
//! help nothing that the goal or a later step reads.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ops::lower::handing_all_back;
use super::ops::run::Op;
use super::readings::{Direction, Reading, readings};
use crate::basics::value::Word;
use crate::format::v2::search::Cost;
use crate::format::{
    Action, Address, Change, Edit, Instruction, Kind, ME, Operand, Rule, Script, Span, Term,
};

/// The estimate for something that no means can bring about.
pub(crate) const HOPELESS: Cost = Cost::MAX;

/// Each is worked out when it is first needed.
pub(crate) struct Goals {
    by_address: FxHashMap<Address, OnceLock<Goal>>,
    slow_ops: OnceLock<Vec<Op>>,
}

pub(crate) struct Goal {
    /// Those that can help, from the top.
    pub means: Vec<u16>,
    /// By change, whether anything that matters reads what it changes.
    pub matters: Vec<bool>,
    /// By rule, whether all its matches come to the same step, so that the first will do.
    pub has_one_step: Vec<bool>,
    /// By relation, whether the order of its facts can be told.
    pub is_ordered: Vec<bool>,
    pub demands: Vec<Demand>,
}

/// One fact that the goal wants there, or wants gone.
pub(crate) struct Demand {
    pub relation: u16,
    pub args: Span,
    pub expected: bool,
    /// The cost of each means is shared among the demands that it could meet at once. This is the least share.
    pub estimate: Cost,
}

/// A cost of 0 counts as the least that there is, so that every step leads further from the start.
pub(crate) fn in_millionths(cost: f64) -> Cost {
    ((cost.min(1e9) * 1e6).round() as Cost).max(1)
}

impl Goals {
    pub fn of(script: &Script) -> Self {
        let goals = script.rules.iter().flat_map(Rule::actions).filter_map(|action| match action {
            Action::Achieve(goal) => Some((*goal, OnceLock::new())),
            _ => None,
        });
        Self { by_address: goals.collect(), slow_ops: OnceLock::new() }
    }

    pub fn get(&self, script: &Script, constants: &[Word], goal: Address) -> &Goal {
        self.by_address[&goal].get_or_init(|| Goal::of(script, constants, goal))
    }

    /// The script's lowered code, but with each test left to the machine.
    pub fn slow_ops(&self, script: &Script, ops: &[Op]) -> &[Op] {
        self.slow_ops.get_or_init(|| handing_all_back(script, ops))
    }
}

impl Goal {
    fn of(script: &Script, constants: &[Word], goal: Address) -> Self {
        let all_means =
            || (0..=u16::MAX).zip(&script.rules).filter(|(_, rule)| rule.cost.is_some());
        let mut changers = FxHashMap::<u16, Vec<(u16, usize)>>::default();
        for (number, rule) in all_means() {
            for change in changes_of(script, rule) {
                changers.entry(script.changes[change].relation).or_default().push((number, change));
            }
        }
        let (mut matters, mut helps) =
            (vec![false; script.changes.len()], vec![false; script.rules.len()]);
        let (mut to_read, mut read) =
            (readings(script, constants, goal, true), FxHashSet::default());
        let mut take_up = |number: u16, to_read: &mut Vec<_>| {
            if !std::mem::replace(&mut helps[usize::from(number)], true) {
                for (entry, is_a_test) in code_of(script, &script.rules[usize::from(number)]) {
                    to_read.extend(readings(script, constants, entry, is_a_test));
                }
            }
        };
        for (number, _) in all_means().filter(|(_, rule)| rule.next_state.is_some()) {
            take_up(number, &mut to_read);
        }
        let mut is_ordered: Vec<bool> =
            script.relations.iter().map(|it| it.kind == Kind::Event).collect();
        while let Some((at, reading)) = to_read.pop() {
            is_ordered[usize::from(reading.relation)] |=
                matches!(script.code[at as usize], Instruction::Oldest { .. });
            if !read.insert(reading.clone()) {
                continue;
            }
            for &(number, index) in changers.get(&reading.relation).into_iter().flatten() {
                let change = &script.changes[index];
                if reading.meets(script, constants, change) {
                    matters[index] = true;
                    if Direction::of_change(constants, change).agrees_with(reading.helped_by) {
                        take_up(number, &mut to_read);
                    }
                }
            }
        }
        let means: Vec<u16> =
            all_means().map(|it| it.0).filter(|&it| helps[usize::from(it)]).collect();
        let has_one_step =
            script.rules.iter().map(|it| has_one_step(script, it, &matters)).collect();
        let demands = demands(script, constants, goal, &means);
        Self { demands, means, matters, has_one_step, is_ordered }
    }
}

/// Whether neither its cost nor any change that matters depends on its match.
fn has_one_step(script: &Script, rule: &Rule, matters: &[bool]) -> bool {
    let is_fixed = |operand| matches!(operand, Operand::Constant(_) | Operand::Slot(ME));
    let is_the_same = |change: &Change| {
        let args = script.terms[change.args.range()].iter().filter_map(|term| term.operand());
        let amount = match change.edit {
            Edit::Set(amount) | Edit::Increase(amount) | Edit::Decrease(amount) => Some(amount),
            _ => None,
        };
        args.chain(amount).chain(change.place).all(is_fixed)
    };
    rule.cost.is_some_and(|cost| cost.code.is_none() && is_fixed(cost.result))
        && rule.fire.values.or(rule.finish.values).is_none()
        && changes_of(script, rule).all(|it| !matters[it] || is_the_same(&script.changes[it]))
}

/// Their places in the script. A plan takes no account of feelings, signals or orders.
fn changes_of(script: &Script, rule: &Rule) -> impl Iterator<Item = usize> {
    let spans =
        [rule.fire, rule.finish].into_iter().flat_map(|step| [step.removals, step.additions]);
    spans
        .flat_map(Span::range)
        .filter(|&it| !matches!(script.changes[it].edit, Edit::Appraise { .. }))
        .filter(|&it| !script.changes[it].edit.is_sent())
}

/// All that runs when a means is tried, each with whether it is only a test.
fn code_of(script: &Script, rule: &Rule) -> Vec<(Address, bool)> {
    let has_lines = rule.prompt.is_some() || rule.converses();
    let of_lines = script.lines.iter().filter(|_| has_lines).map(|line| line.condition);
    let others =
        [rule.cost.and_then(|cost| cost.code), rule.fire.values, rule.finish.values, rule.until];
    let others = others.into_iter().chain(of_lines).flatten().map(|entry| (entry, false));
    others.chain(rule.precondition.map(|entry| (entry, true))).collect()
}

fn demands(script: &Script, constants: &[Word], goal: Address, means: &[u16]) -> Vec<Demand> {
    let plain = plain_facts(script, goal);
    let mut wanted = readings(script, constants, goal, true);
    wanted.retain(|(at, _)| plain.contains(at));
    let mut estimates = vec![HOPELESS; wanted.len()];
    for rule in means.iter().map(|&number| &script.rules[usize::from(number)]) {
        let can_meet = |reading: &Reading, change: &Change| {
            Direction::of_change(constants, change).agrees_with(reading.helped_by)
                && reading.meets(script, constants, change)
        };
        let (mut met, mut at_once) = (Vec::new(), 0);
        for change in changes_of(script, rule).map(|index| &script.changes[index]) {
            let before = met.len();
            met.extend((0..wanted.len()).filter(|&at| can_meet(&wanted[at].1, change)));
            let is_of_one_fact = !script.terms[change.args.range()].contains(&Term::Any);
            at_once += (met.len() - before).min(if is_of_one_fact { 1 } else { usize::MAX });
        }
        let least = match rule.cost.map(|cost| cost.result) {
            Some(Operand::Constant(index)) => {
                constants[index as usize].as_number().map_or(0, in_millionths)
            }
            _ => 0,
        };
        met.iter().for_each(|&at| estimates[at] = estimates[at].min(least / at_once as Cost));
    }
    let demands = wanted.iter().zip(estimates).map(|((at, reading), estimate)| Demand {
        relation: reading.relation,
        args: script.code[*at as usize].span(),
        expected: reading.helped_by == Direction::More,
        estimate,
    });
    demands.collect()
}

/// The tests for one fact that every match of a goal must pass, and that use no variable of its own.
fn plain_facts(script: &Script, goal: Address) -> FxHashSet<Address> {
    let (mut found, mut own, mut skip_to) = (FxHashSet::default(), FxHashSet::default(), 0);
    for (at, instruction) in script.code_from(goal) {
        let terms = &script.terms[instruction.span().range()];
        own.extend(
            terms
                .iter()
                .filter_map(|term| if let Term::Bind(slot) = term { Some(*slot) } else { None }),
        );
        own.extend(instruction.output());
        let is_known = |term: &Term| match *term {
            Term::Is(Operand::Slot(slot)) => !own.contains(&slot),
            _ => term.operand().is_some(),
        };
        match instruction {
            Instruction::Jump { to }
            | Instruction::Either { or: to }
            | Instruction::Not { end: to }
            | Instruction::Count { end: to, .. } => skip_to = skip_to.max(to),
            Instruction::At { .. } => skip_to = skip_to.max(at + 2),
            Instruction::Has { relation, .. }
                if at >= skip_to
                    && terms.iter().all(is_known)
                    && script.relations[usize::from(relation)].kind == Kind::Fact =>
            {
                found.insert(at);
            }
            _ => {}
        }
    }
    found
}
