//! What is worked out once about each rule, so that choosing, firing and finishing it need not.

use super::ops::lower::Code;
use crate::basics::name::Name;
use crate::format::{
    Action, Address, Comparison, Instruction, ME, Operand, Rule, Script, Term, Terminate,
};
use crate::state::checks::Checks;
use crate::state::reads::Reads;

/// A longer precondition is not looked through, and is taken to read everything.
const LONGEST_READ: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Head {
    /// A blank one is a lone `Accept`.
    pub precondition: Address,
    /// The same, or a test that is quicker to fail and then leads there.
    pub entry: Address,
    pub choice: Choice,
    pub interrupts: bool,
    /// What can come to anything while its action runs.
    pub checks: Checks,
    /// All that the `INTERRUPT` rules above it could read. If that is everything, they may read the clock.
    pub interrupt_reads: Reads,
    /// That which the game plays, if any.
    pub action: Name,
    /// Whether firing it does no more than start that.
    pub only_starts: bool,
    /// Whether finishing it changes nothing else.
    pub only_ends: bool,
    /// Whether the end of one action may not be its end.
    pub has_steps: bool,
    /// Whether it has partners, or holds room in a role.
    pub takes_others: bool,
    /// Whether it has partners, or its task or plan may come to a rule that has.
    pub seeks_partners: bool,
    /// The `.place` of its precondition that may leave out full places, since they are only for visiting.
    pub seeks_room: Option<Address>,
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

/// One for each rule. Their quicker tests are added to `code`.
pub(super) fn lower(script: &Script, code: &mut Code) -> Vec<Head> {
    let mut interrupt_reads = None;
    let nests_partners = script.rules.iter().any(|rule| rule.is_nested() && rule.is_joint());
    let head = |rule: &Rule| {
        let only_if = |condition: bool, check| if condition { check } else { Checks::NONE };
        let has_steps = rule.has_steps() || rule.is_joint();
        // Its callers' guards are looked at in its turns, and a joint action starts again in one.
        let is_tied = rule.is_nested() || rule.is_joint();
        let can_end = matches!(rule.action, Action::Wait(_)) || rule.until.is_some() || has_steps;
        let can_fail = rule.only_while.or(rule.during).is_some() || rule.visits();
        let precondition = rule.precondition.unwrap_or(script.code.len() as Address);
        let head = Head {
            precondition,
            entry: code.add_gate(script, precondition).unwrap_or(precondition),
            choice: choice(rule),
            interrupts: rule.interrupt,
            checks: only_if(can_end, Checks::UNTIL)
                | only_if(can_fail, Checks::WHILE)
                | only_if(interrupt_reads.is_some() || is_tied, Checks::TURN),
            interrupt_reads: interrupt_reads.unwrap_or_default(),
            action: rule.action.name().unwrap_or_default(),
            only_starts: matches!(rule.action, Action::Play(_))
                && rule.fire.is_empty()
                && rule.cooldown.is_none()
                && rule.prompt.is_none()
                && !rule.changes_roles()
                && !has_steps,
            only_ends: rule.finish.is_empty()
                && rule.next_state.is_none()
                && rule.terminate == Terminate::No
                && !(has_steps || is_tied || rule.changes_roles()),
            has_steps,
            takes_others: rule.is_joint() || rule.changes_roles(),
            seeks_partners: rule.is_joint() || (nests_partners && rule.calls()),
            seeks_room: seeks_room(script, rule),
        };
        if rule.interrupt {
            *interrupt_reads.get_or_insert_default() |= most_read(script, code, &head);
        }
        head
    };
    script.rules.iter().map(head).collect()
}

fn choice(rule: &Rule) -> Choice {
    match rule {
        Rule { score: Some(_), .. } => Choice::Scored,
        Rule { weight: Some(_), .. } => Choice::Weighted,
        Rule { prompt: Some(_), .. } => Choice::Tested,
        Rule { until: Some(_), .. } if rule.leaves_no_trace() => Choice::Tested,
        _ if rule.visits() || rule.is_joint() || rule.changes_roles() => Choice::Tested,
        _ if rule.only_goal().is_some() => Choice::Tested,
        _ => Choice::FirstMatch,
    }
}

/// All that a look at a rule could read.
fn most_read(script: &Script, code: &Code, head: &Head) -> Reads {
    let (mut reads, first) = (Reads::NOTHING, head.precondition as usize);
    for at in (first..first + LONGEST_READ).take_while(|_| head.choice == Choice::FirstMatch) {
        match script.code.get(at) {
            None | Some(Instruction::Accept) => return reads,
            Some(Instruction::Need { .. }) => break,
            Some(_) => reads |= code.ops[at].reads,
        }
    }
    Reads::EVERYTHING
}

/// Nothing that could fault may follow it, and only a routine's visit cannot go in a circle.
fn seeks_room(script: &Script, rule: &Rule) -> Option<Address> {
    use Instruction as I;
    let visit = rule.actions().find(|action| matches!(action, Action::Visit(..)))?;
    let target = script.terms[visit.call()?.args.range()].first()?.operand()?;
    let mut at = rule.precondition.filter(|_| script.lives.is_routine)? as usize;
    for _ in 0..LONGEST_READ {
        at = match *script.code.get(at)? {
            I::Place { place: Term::Bind(slot), .. } if target == Operand::Slot(slot) => {
                let after = at + if reach_of(&script.code, at).is_some() { 3 } else { 1 };
                return matches!(script.code.get(after)?, I::Accept).then_some(at as Address);
            }
            I::Not { end } | I::Count { end, .. } => end as usize,
            I::Accept | I::Either { .. } | I::Jump { .. } => return None,
            _ => at + 1,
        };
    }
    None
}

/// If the very next test after a `.place` is `.distance(.me, Place) < 50`, the 50.
pub(crate) fn reach_of(code: &[Instruction], at: usize) -> Option<Operand> {
    use Instruction as I;
    let [I::Place { place: Term::Bind(slot), .. }, I::Distance { into, from, to }, next, ..] =
        code[at..]
    else {
        return None;
    };
    let I::Compare { how: Comparison::Less | Comparison::LessOrEqual, left, right } = next else {
        return None;
    };
    let (me, place) = (Operand::Slot(ME), Operand::Slot(slot));
    let is_from_me = [[from, to], [to, from]].contains(&[me, place]);
    (is_from_me && left == Operand::Slot(into) && ![left, place].contains(&right)).then_some(right)
}
