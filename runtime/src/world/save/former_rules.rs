//! Knows a rule again that says what it said, but for names that have been `renamed`.
//!
//! It writes the script with its old names, and works out what a save would have held of that.

use rustc_hash::FxHashMap;

use super::identity::state_mark;
use crate::basics::name::Name;
use crate::format::v2::save;
use crate::format::{Action, Constant, Renamed, Script};

/// For each number that a save may hold, the one that it is now.
#[derive(Default)]
pub(super) struct FormerRules {
    fingerprints: FxHashMap<u64, u64>,
    states: FxHashMap<u64, u64>,
}

/// For each name, the ones that it may have had.
type FormerNames = FxHashMap<(Renamed, Name), Vec<Name>>;

impl FormerRules {
    /// Each of the `renames` has the old name and the present one.
    pub fn of(script: &Script, renames: impl Iterator<Item = (Renamed, u64, u64)>) -> Self {
        let (mut names, mut rules) = (FormerNames::default(), Self::default());
        for (kind, from, to) in
            renames.filter(|it| !matches!(it.0, Renamed::Line | Renamed::Script))
        {
            let [from, to] = [from, to].map(|bits| Name::from_bits(bits as u32));
            let former = names.entry((kind, to)).or_default();
            former.extend(Some(from).filter(|it| !former.contains(it)));
        }
        for age in 0..names.values().map(Vec::len).max().unwrap_or(0) {
            // A symbol may stand for a state or a role, or only happen to be spelt like one.
            for renames_symbols in [true, false] {
                rules.learn(&with_former_names(script, &names, age, renames_symbols), script);
            }
        }
        rules
    }

    pub fn rename(&self, rule: &mut save::Rule) {
        self.rename_fingerprint(&mut rule.fingerprint);
        rule.states = *self.states.get(&rule.states).unwrap_or(&rule.states);
    }

    pub fn rename_fingerprint(&self, fingerprint: &mut u64) {
        *fingerprint = *self.fingerprints.get(fingerprint).unwrap_or(fingerprint);
    }

    fn learn(&mut self, former: &Script, present: &Script) {
        let [then, now] = [former, present].map(|script| {
            script.rules.iter().map(|rule| &rule.fingerprint).chain(&script.start_fingerprints)
        });
        then.zip(now).for_each(|(&then, &now)| _ = self.fingerprints.entry(then).or_insert(now));
        for role in 0..present.roles.len() {
            for (then, now) in state_marks(former, role).into_iter().zip(state_marks(present, role))
            {
                self.states.entry(then).or_insert(now);
            }
        }
    }
}

/// By rule.
fn state_marks(script: &Script, role: usize) -> Vec<u64> {
    let mut marks = vec![0u64; script.rules.len()];
    for state in (0..=u16::MAX).take(script.states.len()).map(Some).chain([None]) {
        for &rule in script.rules_for(role, state) {
            let mark = &mut marks[usize::from(rule)];
            *mark = mark.wrapping_add(state_mark(script, state));
        }
    }
    marks
}

/// `age` says which of several old names each thing gets.
fn with_former_names(
    script: &Script,
    names: &FormerNames,
    age: usize,
    renames_symbols: bool,
) -> Script {
    let former = |kind, name: Name| names.get(&(kind, name)).map(|all| all[age.min(all.len() - 1)]);
    let undo = |kind, name: &mut Name| *name = former(kind, *name).unwrap_or(*name);
    let mut script = script.clone();
    for relation in &mut script.relations {
        undo(Renamed::of_facts(relation.scope), &mut relation.name);
    }
    script.states.iter_mut().for_each(|state| undo(Renamed::State, state));
    script.roles.iter_mut().for_each(|role| undo(Renamed::Role, &mut role.name));
    for rule in &mut script.rules {
        rule.task.iter_mut().for_each(|task| undo(Renamed::Task, task));
        for action in [&mut rule.action].into_iter().chain(&mut rule.sequel) {
            if let Action::Do(call, _) = action {
                undo(Renamed::Task, &mut call.name);
            }
        }
    }
    for constant in script.constants.iter_mut().filter(|_| renames_symbols) {
        if let Constant::Symbol(name) = constant {
            let kinds = [Renamed::State, Renamed::Role, Renamed::LastingFact];
            *name = kinds.into_iter().find_map(|kind| former(kind, *name)).unwrap_or(*name);
        }
    }
    script.seal();
    script
}
