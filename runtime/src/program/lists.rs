//! The rules that an actor looks at on its turn, for each role and state.

use std::sync::OnceLock;

use super::heads::{Choice, Head};
use crate::format::{Address, Script};

/// If all lists together are no longer than this, they are made on loading and not when first needed.
const MOST_MADE_AHEAD: usize = 1 << 20;

/// A rule in a list.
#[derive(Clone, Copy)]
pub(crate) struct Listed {
    pub marks: Marks,
    /// Where to begin looking at its precondition.
    pub entry: Address,
    pub rule: u16,
}

/// What may keep a rule's precondition from being all that counts.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marks(pub u64);

/// For each role and state a list while the scene is open, and one while it is closing.
pub(crate) struct Lists(Vec<OnceLock<Box<[Listed]>>>);

impl Marks {
    pub const ALL: Self = Self(u64::MAX);
    /// It is chosen together with its neighbours, or for another reason not by its precondition.
    pub const COMPETES: Self = Self(1 << 63);
    /// A match of its precondition must pass further tests.
    pub const TESTED: Self = Self(1 << 61);
    /// It is tested, and its search for a place is too long to be made twice.
    pub const COSTLY: Self = Self(1 << 60);
    /// It cannot interrupt.
    pub const PATIENT: Self = Self(1 << 62);

    /// The mark that a rule shares with few others, by which an actor's pauses point at it.
    #[inline(always)]
    pub fn of_rule(number: u16) -> Self {
        Self(1 << (number % 32))
    }

    #[inline(always)]
    pub fn with(self, other: Self, condition: bool) -> Self {
        Self(self.0 | if condition { other.0 } else { 0 })
    }

    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Lists {
    pub fn new(script: &Script, heads: &[Head]) -> Self {
        let (roles, states) = (0..script.roles.len(), script.states.len());
        let lists =
            Self(std::iter::repeat_with(OnceLock::new).take(2 * roles.len() * states).collect());
        let of_any: usize =
            roles.clone().map(|role| states * script.rules_for(role, None).len()).sum();
        if script.index.iter().map(|span| usize::from(span.len)).sum::<usize>() + of_any
            <= MOST_MADE_AHEAD
        {
            for (role, state) in
                roles.flat_map(|role| (0..states).map(move |state| (role as u8, state as u16)))
            {
                lists.get(script, heads, role, state, false);
                lists.get(script, heads, role, state, true);
            }
        }
        lists
    }

    /// The rules of a state and, unless the scene is closing, those of state `any`, from the top. No means
    /// is among them.
    #[inline(always)]
    pub fn get(
        &self,
        script: &Script,
        heads: &[Head],
        role: u8,
        state: u16,
        is_closing: bool,
    ) -> &[Listed] {
        let list = &self.0[2 * (usize::from(role) * script.states.len() + usize::from(state))
            + usize::from(is_closing)];
        list.get()
            .unwrap_or_else(|| list.get_or_init(|| make(script, heads, role, state, is_closing)))
    }
}

#[cold]
fn make(script: &Script, heads: &[Head], role: u8, state: u16, is_closing: bool) -> Box<[Listed]> {
    let of_any = if is_closing { &[] } else { script.rules_for(role.into(), None) };
    let mut rules = [script.rules_for(role.into(), Some(state)), of_any].concat();
    rules.sort_unstable();
    rules.dedup();
    rules.retain(|&rule| script.rules[usize::from(rule)].cost.is_none());
    let listed = |rule: u16| {
        let head = &heads[usize::from(rule)];
        let marks = Marks::of_rule(rule)
            .with(Marks::COMPETES, matches!(head.choice, Choice::Weighted | Choice::Scored))
            .with(Marks::COSTLY, head.has_steps && head.choice == Choice::Tested)
            .with(Marks::TESTED, head.choice == Choice::Tested)
            .with(Marks::PATIENT, !head.interrupts);
        Listed { marks, entry: head.entry, rule }
    };
    rules.into_iter().map(listed).collect()
}
