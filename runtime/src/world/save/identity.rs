//! How a save knows a rule and a state again in a script that may have been edited.

use super::image;
use crate::bytecode::CLOSING;
use crate::draw::mix;
use crate::name::Name;
use crate::program::Script;

impl image::Rule {
    pub fn of(script: &Script, role: u8, number: u16) -> Self {
        let content =
            |number: u16| (script.fingerprints()[usize::from(number)], name_of(script, number));
        let (own @ (fingerprint, name), states) =
            (content(number), states_of(script, role, number));
        let is_twin =
            |&above: &u16| content(above) == own && states_of(script, role, above) == states;
        Self { name, fingerprint, states, twins_above: (0..number).filter(is_twin).count() as u16 }
    }

    /// The rule that says just what this one said, among those for an actor in this role and state.
    pub fn unchanged(self, script: &Script, role: u8, state: u16) -> Option<u16> {
        let (of_state, of_any) = script.rules_in(role, state);
        let listed = of_state.iter().chain(of_any).copied();
        self.likest(script, role, listed.filter(|&number| self.says_the_same(script, number)))
    }

    /// The role's rule that inherits this one's pauses: it has its name, or else its content.
    pub fn heir(self, script: &Script, role: u8) -> Option<u16> {
        let is_related =
            |&number: &u16| self.says_the_same(script, number) || self.is_namesake(script, number);
        self.likest(script, role, script.rules_of(role).filter(is_related))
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
        script.fingerprints()[usize::from(number)] == self.fingerprint
    }

    fn is_namesake(self, script: &Script, number: u16) -> bool {
        self.name.is_some() && name_of(script, number) == self.name
    }
}

/// A state is gone for a role that has no rule for it and no way into it, whatever other roles have.
pub(super) fn find_state(script: &Script, role: u8, name: Name) -> Option<u16> {
    let state = script.states.iter().position(|&state| state == name)? as u16;
    let leads_there = |number: u16| {
        let rule = &script.rules[usize::from(number)];
        [rule.next_state, rule.fail_state].contains(&Some(state))
    };
    let is_the_roles = [CLOSING, script.roles[usize::from(role)].start].contains(&state)
        || !script.rules_for(role.into(), Some(state)).is_empty()
        || script.rules_of(role).any(leads_there);
    is_the_roles.then_some(state)
}

fn name_of(script: &Script, number: u16) -> Option<Name> {
    script.rules[usize::from(number)].name
}

/// It does not depend on the order of the states. 0 for a rule that the role does not have.
fn states_of(script: &Script, role: u8, number: u16) -> u64 {
    let named = (0..=u16::MAX).zip(&script.states);
    let states = named.map(|(state, name)| (Some(state), u64::from(name.to_bits())));
    states
        .chain([(None, u64::MAX)])
        .filter(|&(state, _)| script.rules_for(role.into(), state).binary_search(&number).is_ok())
        .fold(0, |sum, (_, name)| sum.wrapping_add(mix(name)))
}
