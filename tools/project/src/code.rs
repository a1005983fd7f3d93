//! Reads from a script's bytecode what several tools need to know of it.

use loiter_runtime::bytecode::{Address, CLOSING, Instruction, Operand, Role, Script, Slot, Term};
use loiter_runtime::{Name, Value};

/// All the constants of a script.
pub fn constant_values(script: &Script) -> impl Iterator<Item = Value> {
    (0..script.constants.len() as u32)
        .filter_map(|index| constant_value(script, Term::Is(Operand::Constant(index))))
}

/// The value of a term, if it is a constant.
pub fn constant_value(script: &Script, term: Term) -> Option<Value> {
    let Term::Is(Operand::Constant(index)) = term else { return None };
    Some(script.constants[index as usize].value())
}

/// The same, if it is a number.
pub fn constant_number(script: &Script, term: Term) -> Option<f64> {
    let Value::Number(number) = constant_value(script, term)? else { return None };
    Some(number)
}

/// The same, if it is a word.
pub fn constant_name(script: &Script, term: Term) -> Option<Name> {
    let Value::Symbol(name) = constant_value(script, term)? else { return None };
    Some(name)
}

/// Whether an actor with these tags can take a role.
pub fn tags_fit(tags: &[Name], role: &Role) -> bool {
    role.tags.iter().all(|(tag, wanted)| tags.contains(tag) == *wanted)
}

/// Where each cell's code begins.
pub fn cell_entries(script: &Script) -> impl Iterator<Item = Address> {
    script.cell_starts.iter().map(|it| it.0).filter(|&entry| (entry as usize) < script.code.len())
}

/// The code of a precondition that decides which match is first: all but what is under `!` or in `.count`.
pub fn deciding_code(
    script: &Script,
    entry: Address,
) -> impl Iterator<Item = (Address, Instruction)> {
    let mut resumes = entry;
    script.code_from(entry).filter(move |&(address, instruction)| {
        let is_outside = address >= resumes;
        if let (true, Instruction::Not { end } | Instruction::Count { end, .. }) =
            (is_outside, instruction)
        {
            resumes = end;
        }
        is_outside
    })
}

/// The variables of a rule that are drawn at random.
pub fn drawn_slots(script: &Script, rule: u16) -> impl Iterator<Item = Slot> {
    let entry = script.rules.get(usize::from(rule)).and_then(|rule| rule.precondition);
    let code = entry
        .into_iter()
        .flat_map(|entry| deciding_code(script, entry))
        .map(|(_, instruction)| instruction);
    code.filter(|next| matches!(next, Instruction::AnyOf { .. } | Instruction::AnyActor { .. }))
        .filter_map(Instruction::output)
}

/// Whether an actor can be in the state `closing` while its scene goes on. The rules of state `any` count there then.
pub fn enters_closing_by_itself(script: &Script) -> bool {
    let by_rules =
        script.rules.iter().flat_map(|rule| [rule.next_state, rule.fail_state]).flatten();
    by_rules.chain(script.roles.iter().map(|role| role.start)).any(|state| state == CLOSING)
}
