//! Makes up what a game might raise, for a script that has no stage to say so.

use loiter_compiler::tooling::Assignment;
use loiter_runtime::bytecode::{
    Address, Comparison, Edit, Instruction, Kind, ME, Operand, Scope, Script, Slot, Term,
};
use loiter_runtime::{Name, Value};

use crate::code::constant_value;
use crate::stage::{Argument, Entity, Holder, Statement};

pub(crate) const SOMETHING: &str = "something";
const MOST_OF_A_NAME: usize = 4;

/// Each event and world fact that the script looks for, each location fact that no rule raises, and
/// values for the world's counters. They have no text yet.
pub(crate) fn inputs(script: &Script) -> Vec<Statement> {
    let of_rules = script.rules.iter().map(|rule| {
        [rule.precondition, rule.until, rule.only_while, rule.fire.values, rule.finish.values]
    });
    let groups =
        of_rules.chain(script.when.iter().map(|&when| [Some(when), None, None, None, None]));
    let mut inputs: Vec<Statement> = Vec::new();
    for entries in groups {
        let code: Vec<Instruction> = entries
            .into_iter()
            .flatten()
            .flat_map(|entry: Address| script.code_from(entry))
            .map(|(_, next)| next)
            .collect();
        for setting in code.iter().flat_map(|&read| settings(script, &code, read)) {
            let alike = inputs.iter().filter(|known| known.name == setting.name).count();
            if alike < MOST_OF_A_NAME && !inputs.contains(&setting) {
                inputs.push(setting);
            }
        }
        for (index, terms) in code.iter().filter_map(|&instruction| lookup(script, instruction)) {
            let relation = &script.relations[usize::from(index)];
            let is_raised_by_rules = || {
                script
                    .changes
                    .iter()
                    .any(|change| change.relation == index && change.edit == Edit::Add)
            };
            let holder = match (relation.scope, relation.kind) {
                (Scope::World, _) => Holder::World,
                (Scope::Scene, Kind::Event) => Holder::Location(0),
                (Scope::Location, _) if !is_raised_by_rules() => Holder::Location(0),
                _ => continue,
            };
            let args: Vec<Argument> =
                terms.iter().map(|&term| guess(script, &code, term)).collect();
            let mut alike = inputs.iter().filter(|known| known.name == relation.name);
            // A pattern with nothing but wildcards is met by whichever there is already.
            let is_met = |known: &Statement| {
                known.args == args || terms.iter().all(|term| *term == Term::Any)
            };
            if alike.clone().count() < MOST_OF_A_NAME && !alike.any(is_met) {
                inputs.push(Statement {
                    text: String::new(),
                    holder,
                    name: relation.name,
                    args,
                    assignment: None,
                });
            }
        }
    }
    inputs
}

/// If this reads a world counter: for each number that it is compared with, a value on either side.
fn settings(script: &Script, code: &[Instruction], read: Instruction) -> Vec<Statement> {
    let Instruction::Counter { into, relation, args } = read else { return Vec::new() };
    let relation = &script.relations[usize::from(relation)];
    let (Scope::World, Kind::Counter { unchanged }) = (relation.scope, relation.kind) else {
        return Vec::new();
    };
    let tests = code.iter().skip_while(|&&other| other != read).skip(1);
    let tests = tests.take_while(|other| other.output() != Some(into));
    let values = tests.filter_map(|&test| {
        let (limit, holds) = numeric_test(script, test, into)?;
        let tries = [unchanged, limit, limit + 1.0, limit - 1.0];
        Some([true, false].map(|wanted| tries.into_iter().find(|&value| holds(value) == wanted)))
    });
    let setting = |value: f64| Statement {
        text: String::new(),
        holder: Holder::World,
        name: relation.name,
        args: script.terms[args.range()].iter().map(|&term| guess(script, code, term)).collect(),
        assignment: Some((Assignment::Set, value)),
    };
    values.flatten().flatten().map(setting).collect()
}

/// If this compares a slot with a number: that number, and the test of the slot's value.
fn numeric_test(
    script: &Script,
    instruction: Instruction,
    slot: Slot,
) -> Option<(f64, impl Fn(f64) -> bool + use<>)> {
    let Instruction::Compare { how, left, right } = instruction else { return None };
    let is_left = left == Operand::Slot(slot);
    (is_left || right == Operand::Slot(slot)).then_some(())?;
    let Value::Number(limit) =
        constant_value(script, Term::Is(if is_left { right } else { left }))?
    else {
        return None;
    };
    Some((
        limit,
        move |value| if is_left { how.holds(value, limit) } else { how.holds(limit, value) },
    ))
}

fn lookup(script: &Script, instruction: Instruction) -> Option<(u16, Vec<Term>)> {
    match instruction {
        Instruction::Each { relation, args }
        | Instruction::Has { relation, args, .. }
        | Instruction::Oldest { relation, args } => {
            Some((relation, script.terms[args.range()].to_vec()))
        }
        Instruction::AnyOf { relation, item, .. }
        | Instruction::ClosestOf { relation, item, .. } => Some((relation, vec![item])),
        _ => None,
    }
}

/// Goes by how the rest of the rule uses the argument.
fn guess(script: &Script, code: &[Instruction], term: Term) -> Argument {
    let slot = match term {
        Term::Bind(slot) | Term::Is(Operand::Slot(slot)) => Some(slot),
        _ => None,
    };
    let by_use =
        slot.and_then(|slot| code.iter().find_map(|&instruction| hint(script, instruction, slot)));
    match (constant_value(script, term), slot) {
        (Some(constant), _) => Argument::Plain(constant),
        (_, Some(ME)) => Argument::Entity(Entity::Actor(0)),
        _ => by_use.unwrap_or(Argument::Plain(Value::Symbol(Name::ascii(SOMETHING)))),
    }
}

fn hint(script: &Script, instruction: Instruction, slot: Slot) -> Option<Argument> {
    let is_it = |term: &Term| [Term::Bind(slot), Term::Is(Operand::Slot(slot))].contains(term);
    let reads_it = instruction.operands().any(|operand| operand == Operand::Slot(slot));
    let actor = Argument::Entity(Entity::Actor(0));
    match instruction {
        Instruction::Compare { how, left, right } if reads_it => {
            let limit =
                [left, right].into_iter().find_map(|side| constant_value(script, Term::Is(side)));
            match (how, numeric_test(script, instruction, slot)) {
                (Comparison::Equal | Comparison::NotEqual, _) => limit.map(Argument::Plain),
                (_, Some((limit, holds))) => [limit, limit + 1.0, limit - 1.0]
                    .into_iter()
                    .find(|&value| holds(value))
                    .map(|value| Argument::Plain(value.into())),
                _ => Some(Argument::Plain(1.0.into())),
            }
        }
        Instruction::Compute { .. }
        | Instruction::CompareClock { .. }
        | Instruction::Abs { .. }
        | Instruction::Floor { .. } => reads_it.then_some(Argument::Plain(1.0.into())),
        Instruction::Distance { .. } | Instruction::InFront { .. } => reads_it.then_some(actor),
        Instruction::AnyActor { actor: term, .. } => is_it(&term).then_some(actor),
        Instruction::Describe { args, .. } => {
            is_it(&script.terms[args.range()][0]).then_some(actor)
        }
        _ => {
            let (relation, terms) = lookup(script, instruction)?;
            let position = terms.iter().position(is_it)?;
            let mut raised = script
                .changes
                .iter()
                .filter(|change| change.relation == relation && change.edit == Edit::Add);
            raised.find_map(|change| match script.terms[change.args.range()][position] {
                Term::Is(Operand::Slot(ME)) => Some(actor),
                term => constant_value(script, term).map(Argument::Plain),
            })
        }
    }
}
