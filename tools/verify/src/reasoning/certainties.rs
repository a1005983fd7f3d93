//! Works out when a condition is sure to hold for an individual, from the facts that are followed.

use std::collections::BTreeSet;

use loiter_runtime::bytecode::{Address, Comparison, Instruction, ME, Operand, Slot, Term};

use super::clauses::Clause;
use super::grounding::{Atoms, Grounding, Guard};
use super::paths::{Path, paths};
use super::situations::Situation;
use super::ways_on::WaysOn;

/// One way in which a condition surely holds.
pub(super) struct Certainty {
    guard: Guard,
    exact: Atoms,
    /// Whether the actor may first have to wait for some time, or for a role to be filled again.
    pub may_lag: bool,
}

impl Certainty {
    /// Those of a condition, for an individual that has some role.
    pub fn all_of(
        ways: &WaysOn,
        grounding: &Grounding,
        condition: Option<Address>,
        (who, role): (usize, usize),
    ) -> Vec<Self> {
        let script = grounding.script;
        let of_path = |path: &Path| {
            let [followed, rest] = divide(grounding, path)?;
            ways.always_passes(&rest, role).then_some(())?;
            let may_lag = rest.iter().any(|&at| {
                matches!(
                    script.code[at as usize],
                    Instruction::Waited { .. }
                        | Instruction::AnyActor { .. }
                        | Instruction::Describe { .. }
                )
            });
            let guards =
                grounding.guards_among_individuals(&Clause::of(script, &followed), Some(who))?;
            Some(guards.into_iter().map(move |guard| Self {
                guard,
                exact: grounding.exact,
                may_lag,
            }))
        };
        paths(script, condition).iter().flatten().filter_map(of_path).flatten().collect()
    }

    pub fn holds(&self, situation: &Situation) -> bool {
        let Guard { present, absent, oldest, .. } = &self.guard;
        present.iter().all(|atoms| situation.facts & self.exact & atoms != 0)
            && situation.facts & absent == 0
            && oldest & !situation.oldest == 0
    }
}

/// The tests that a guard says exactly, and the others. `None` if the first use a value from the others.
fn divide(grounding: &Grounding, path: &Path) -> Option<[Path; 2]> {
    use Instruction as I;
    let (script, mut known) = (grounding.script, BTreeSet::from([ME]));
    let [mut followed, mut rest] = [Path::new(), Path::new()];
    for &at in path {
        let instruction = script.code[at as usize];
        let mut terms = script.terms[instruction.span().range()].to_vec();
        terms.extend(match instruction {
            I::AnyOf { item, .. } | I::ClosestOf { item, .. } | I::AnyActor { actor: item, .. } => {
                Some(item)
            }
            _ => None,
        });
        let bound: Vec<Slot> = (terms.iter())
            .filter_map(|it| if let Term::Bind(slot) = *it { Some(slot) } else { None })
            .collect();
        let mut inputs = instruction.operands().chain(terms.iter().filter_map(|it| it.operand()));
        let is_known = |it| matches!(it, Operand::Slot(slot) if known.contains(&slot));
        let is_followed = instruction.relation().is_some_and(|it| grounding.atoms_of(it) != 0);
        let is_exact = match instruction {
            // An hour does not last, and another place's facts are not followed.
            I::Between { .. } | I::At { .. } => return None,
            I::Compare { how: Comparison::Equal | Comparison::NotEqual, left, right } => {
                is_known(left) && is_known(right)
            }
            I::Has { expected, .. } => is_followed && (expected || bound.is_empty()),
            I::Oldest { .. } => is_followed && !terms.is_empty() && !terms.contains(&Term::Any),
            I::Each { .. } | I::AnyOf { .. } | I::ClosestOf { .. } => is_followed,
            _ => false,
        };
        if is_exact {
            inputs.all(is_known).then_some(())?;
            known.extend(bound);
            followed.push(at);
        } else {
            bound.into_iter().chain(instruction.output()).for_each(|slot| _ = known.remove(&slot));
            rest.push(at);
        }
    }
    Some([followed, rest])
}
