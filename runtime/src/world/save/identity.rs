//! How a save knows a rule and a state again in a script that may have been edited.

use crate::basics::draw::mix;
use crate::basics::name::Name;
use crate::format;
use crate::format::v2::save;
use crate::program::script::Script;

impl save::Rule {
    pub fn of(script: &Script, role: u8, number: u16) -> Self {
        let content = |number: u16| (script.rule(number).fingerprint, name_of(script, number));
        let (own @ (fingerprint, name), states) =
            (content(number), states_of(script, role, number));
        let is_twin =
            |&above: &u16| content(above) == own && states_of(script, role, above) == states;
        Self { name, fingerprint, states, twins_above: (0..number).filter(is_twin).count() as u16 }
    }

    /// The rule that says just what this one said, among the role's, or only those for an actor in `state`.
    pub fn unchanged(self, script: &Script, role: u8, state: Option<u16>) -> Option<u16> {
        let listed = state.map_or_else(
            || script.rules_of(role),
            |state| [Some(state), None].map(|state| script.rules_for(role.into(), state)).concat(),
        );
        self.likest(
            script,
            role,
            listed.into_iter().filter(|&number| self.says_the_same(script, number)),
        )
    }

    /// The role's rule that inherits this one's pauses: it has its name, or else its content.
    pub fn heir(self, script: &Script, role: u8) -> Option<u16> {
        let is_related =
            |&number: &u16| self.says_the_same(script, number) || self.is_namesake(script, number);
        // The actor may have had another role, and may take that again.
        let rules = if self.states == 0 {
            (0..=u16::MAX).take(script.rules.len()).collect()
        } else {
            script.rules_of(role)
        };
        self.likest(script, role, rules.into_iter().filter(is_related))
    }

    fn likest(self, script: &Script, role: u8, rules: impl Iterator<Item = u16>) -> Option<u16> {
        let mut rules: Vec<u16> = rules.collect();
        rules.sort_unstable();
        rules.dedup();
        let likeness = |number| {
            let is_placed_alike = states_of(script, role, number) == self.states;
            (
                name_of(script, number) == self.name,
                self.says_the_same(script, number),
                is_placed_alike,
            )
        };
        let best = rules.iter().copied().map(likeness).max()?;
        rules.retain(|&number| likeness(number) == best);
        rules.get(usize::from(self.twins_above)).or(rules.first()).copied()
    }

    fn says_the_same(self, script: &Script, number: u16) -> bool {
        script.rule(number).fingerprint == self.fingerprint
    }

    fn is_namesake(self, script: &Script, number: u16) -> bool {
        self.name.is_some() && name_of(script, number) == self.name
    }
}

fn name_of(script: &Script, number: u16) -> Option<Name> {
    script.rules[usize::from(number)].name
}

/// It does not depend on the order of the states. 0 for a rule that the role does not have.
fn states_of(script: &Script, role: u8, number: u16) -> u64 {
    let states = (0..=u16::MAX).take(script.states.len()).map(Some).chain([None]);
    states
        .filter(|&state| script.rules_for(role.into(), state).binary_search(&number).is_ok())
        .fold(0, |sum, state| sum.wrapping_add(state_mark(script, state)))
}

/// What one state, or for `None` the state `any`, adds to that.
pub(super) fn state_mark(script: &format::Script, state: Option<u16>) -> u64 {
    mix(state.map_or(u64::MAX, |state| script.states[usize::from(state)].to_bits().into()))
}
