//! Works out whether anyone in a saved scene could hold something that the edited script cannot give back.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rebuilding::Rebuilding;
use crate::basics::handle::{ActorId, Owner};
use crate::basics::value::Word;
use crate::format::v2::save::{self, Bits, Table};
use crate::format::{Edit, ME, Operand, Scope, Term};
use crate::program::script::Script;
use crate::state::facts::Label;

/// How much of a scene must begin again for a member who has lost its state.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setback {
    /// It holds nothing, so it can go to its role's first state, or begin its task again.
    Nothing,
    Member,
    /// It may have taken something that does not name it, which only a new scene has again.
    Scene,
}

impl Rebuilding<'_> {
    /// Whether facts that the script no longer knows may have said who has what.
    pub(super) fn has_lost_its_meaning(
        &self,
        owner: Owner,
        script: &Script,
        saved: &save::Scene,
    ) -> bool {
        let claimed = claimed_rows(saved.members.iter());
        let could_succeed = |table: &Table| {
            let mut alike = script.relations.iter().filter(|it| it.is_like(&table.relation));
            alike.any(|it| saved.facts.iter().all(|table| table.relation.name != it.name))
        };
        let mut lost =
            saved.facts.iter().filter(|table| script.find_alike(&table.relation).is_none());
        let was_held = |table: &Table| {
            let mut rows = unclaimed(table, &claimed).peekable();
            rows.peek().is_some()
                && (could_succeed(table) || rows.flatten().any(|&it| Word(it).is_entity()))
        };
        lost.any(was_held)
            || (!owner.is_actor() && self.has_lost_lasting_claims(owner, script, saved))
    }

    /// The same for the facts of its location and its actors that the program has only now lost.
    fn has_lost_lasting_claims(&self, owner: Owner, script: &Script, saved: &save::Scene) -> bool {
        let members = || saved.members.iter().map(|it| Word::actor(ActorId::from_bits(it.actor)));
        [owner].into_iter().chain(members().filter_map(Word::as_owner)).any(|holder| {
            let facts = self.world.shared.facts_of(holder);
            let is_empty = |label| {
                facts.is_none_or(|it| it.find(label).is_none_or(|at| it.words(at).is_empty()))
            };
            self.newly_lost.get(&holder).into_iter().flatten().any(|Table { relation, words }| {
                let mut successors = script
                    .relations
                    .iter()
                    .filter(|it| it.is_like(relation) || it.name == relation.name);
                successors.any(|it| is_empty(Label::of(it)))
                    && members().any(|it| words.contains(&it.0))
            })
        })
    }

    /// `None` if the role still has the member's state, and those of its tasks.
    pub(super) fn setback(
        &self,
        (owner, script): (Owner, &Script),
        saved: &save::Scene,
        (member, role): (&save::Member, u8),
    ) -> Option<Setback> {
        let of_tasks = member.under_way().filter_map(|it| Some(it.pursuit.as_ref()?.state));
        [member.state]
            .into_iter()
            .chain(of_tasks)
            .find(|&it| script.find_state(role, it).is_none())?;
        let (actor, claimed) =
            (Word::actor(ActorId::from_bits(member.actor)), claimed_rows([member].into_iter()));
        let mut rows = saved.facts.iter().flat_map(|table| unclaimed(table, &claimed));
        let is_named_here = || self.world.shared.facts_of(owner).is_some_and(|it| it.names(actor));
        Some(if saved.closes_at.or(member.leaves_at).is_some() {
            Setback::Nothing
        } else if takes_and_returns(script, role) {
            Setback::Scene
        } else if rows.any(|row| row.contains(&actor.0)) || (!owner.is_actor() && is_named_here()) {
            Setback::Member
        } else {
            Setback::Nothing
        })
    }
}

type ClaimedRows<'a> = FxHashSet<(u32, &'a [Bits])>;

/// The facts that go when the rules which claimed them are cancelled.
fn claimed_rows<'a>(members: impl Iterator<Item = &'a save::Member>) -> ClaimedRows<'a> {
    let claims = members.flat_map(save::Member::under_way).flat_map(|running| &running.claims);
    let of_facts = claims.filter(|claim| !claim.relation.is_counter());
    of_facts.map(|claim| (claim.relation.name.to_bits(), &claim.args[..])).collect()
}

fn unclaimed<'a>(table: &'a Table, claimed: &ClaimedRows<'a>) -> impl Iterator<Item = &'a [Bits]> {
    let rows = table.words.chunks(table.relation.width());
    rows.filter(move |&row| !claimed.contains(&(table.relation.name.to_bits(), row)))
}

/// Whether one of a role's rules changes a fact of the scene that does not name its actor, and another
/// changes it back.
fn takes_and_returns(script: &Script, role: u8) -> bool {
    const UP: u8 = 1;
    const DOWN: u8 = 2;
    let mut of_role = FxHashMap::<u16, u8>::default();
    for rule in script.rules_of(role).into_iter().map(|number| script.rule(number)) {
        let spans = [rule.fire, rule.finish].into_iter().flat_map(|it| [it.removals, it.additions]);
        let mut of_rule = FxHashMap::<u16, (u8, bool)>::default();
        for change in spans.flat_map(|span| &script.changes[span.range()]) {
            let is_its_own =
                script.terms[change.args.range()].contains(&Term::Is(Operand::Slot(ME)));
            if script.relation(change.relation).scope == Scope::Scene && !is_its_own {
                let (ways, is_set) = of_rule.entry(change.relation).or_default();
                match change.edit {
                    Edit::Add | Edit::Increase(_) => *ways |= UP,
                    Edit::Remove | Edit::Decrease(_) => *ways |= DOWN,
                    Edit::Set(_) | Edit::Appraise { .. } => *is_set = true,
                    Edit::Signal(_) | Edit::Order(_) => {}
                }
            }
        }
        for (relation, (ways, is_set)) in of_rule.into_iter().filter(|it| it.1.0 != UP | DOWN) {
            let earlier = of_role.entry(relation).or_default();
            if (*earlier != 0 && is_set) || *earlier | ways == UP | DOWN {
                return true;
            }
            *earlier |= if is_set { UP | DOWN } else { ways };
        }
    }
    false
}
