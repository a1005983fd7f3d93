//! The rules that an actor looks at on its turn.

use crate::machine::view::SceneView;
use crate::state::member::Member;

/// Those of its state and those of state `any` as one list, from the top down to its running rule.
#[derive(Clone)]
pub(super) struct RuleList<'a> {
    of_state: &'a [u16],
    of_any: &'a [u16],
    end: u16,
}

impl<'a> RuleList<'a> {
    #[inline(always)]
    pub fn of(view: SceneView<'a>, member: &Member) -> Self {
        let (of_state, of_any) = view.script.rules_in(member.role, member.state);
        let of_any = if view.scene.is_closing { &[] } else { of_any };
        Self { of_state, of_any, end: member.running().unwrap_or(u16::MAX) }
    }

    /// An upper bound on how many there are.
    #[inline(always)]
    pub fn size(&self) -> usize {
        self.of_state.len() + self.of_any.len()
    }

    pub fn next_if(&mut self, wanted: impl FnOnce(u16) -> bool) -> Option<u16> {
        let mut rest = self.clone();
        let next = rest.next().filter(|&number| wanted(number))?;
        *self = rest;
        Some(next)
    }
}

impl Iterator for RuleList<'_> {
    type Item = u16;

    #[inline(always)]
    fn next(&mut self) -> Option<u16> {
        let next = match (self.of_state.first(), self.of_any.first()) {
            (_, None) => *self.of_state.split_off_first()?,
            (Some(own), Some(any)) if own < any => *self.of_state.split_off_first()?,
            (own, any) => {
                // A rule that is in both lists comes once.
                if own == any {
                    self.of_state.split_off_first();
                }
                *self.of_any.split_off_first()?
            }
        };
        (next < self.end).then_some(next)
    }
}
