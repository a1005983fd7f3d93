//! Finds visits that can never be made: for want of a role that fits, or because the place is none.

use loiter_runtime::bytecode::{Kind, Scope, Trait};
use rustc_hash::FxHashSet;

use super::flow::Flow;
use super::logic::{Block, Claim, Preconditions, Prover, Term};
use super::questions::{Reading, Sense};
use super::{Review, RuleId};
use crate::diagnostic::{Code, Diagnostic, listed};
use crate::ir::{Constant, Edit, Formula, Query, RelationId, Role, Rule, TestKind};
use crate::names::Word;

/// Among more roles or scripts than this, one is taken to fit.
const MOST_TRIED: usize = 256;

struct Visit<'r, 'a> {
    review: &'r Review<'a>,
    rule: &'a Rule,
    known: &'r [Claim],
    place: &'a Formula,
    role: Option<&'a Formula>,
}

pub(super) fn check(review: &mut Review, preconditions: &Preconditions, flow: &Flow) {
    let (has_places, mut told) =
        (review.neighbours.has_places_for(review.script), FxHashSet::default());
    for (id, rule) in review.rules() {
        let Some(precondition) = &preconditions[id] else { continue };
        for (place, role) in rule.visits() {
            let visit = Visit { review, rule, known: &precondition.claims, place, role };
            let finding = (visit.to_no_place(id, flow))
                .or_else(|| visit.to_an_undeclared_place(&mut told))
                .into_iter()
                .chain(has_places.then(|| visit.without_a_role()).flatten());
            for finding in finding.collect::<Vec<_>>() {
                review.report([id], finding);
            }
        }
    }
}

impl<'a> Visit<'_, 'a> {
    fn to_no_place(&self, id: RuleId, flow: &Flow) -> Option<Diagnostic> {
        let values = flow.values(&self.place.value, &flow.bindings(id)?);
        let spot = self.place.cell.spot(self.place.value.span);
        let what =
            Some(values.describe()).filter(|what| !what.is_empty()).unwrap_or("a number".into());
        let message =
            format!("`{}` is {what} here, and never a place, so the visit is a fault", spot.text());
        let hint = "Get a place from `.place(meal, Inn)`, `.where(Friend, Place)`, or a fact such as `home(.me, Home)`.";
        (!values.is_empty() && !values.has_places())
            .then(|| Diagnostic::new(Code::NotAPlace, spot, message).hint(hint))
    }

    /// `told` are the arguments that have their warning already.
    fn to_an_undeclared_place(
        &self,
        told: &mut FxHashSet<(RelationId, usize)>,
    ) -> Option<Diagnostic> {
        let Review { script, neighbours, .. } = self.review;
        let questions = Reading::of(&self.rule.precondition).questions;
        let facts =
            questions.iter().filter(|it| it.sense == Sense::Help).filter_map(|it| it.fact());
        let mut sources = facts.filter_map(|(id, args)| {
            Some((id, args.iter().position(|arg| arg.variable() == self.place.value.variable())?))
        });
        let (id, position) = sources.find(|&(id, position)| {
            let relation = &script.relations[id];
            let is_the_games = match relation.scope {
                Scope::Actor | Scope::Location | Scope::World => true,
                Scope::Scene => relation.kind == Kind::Event,
                Scope::Prop => false,
            };
            // A rule can put a place there, whatever the declaration says.
            let is_raised = || {
                neighbours.changes_to(relation.name).iter().any(|it| matches!(it.1.edit, Edit::Add))
            };
            is_the_games
                && neighbours.is_whole()
                && !neighbours.is_declared_a_place(relation.name, position)
                && told.insert((id, position))
                && !is_raised()
        })?;
        let declared = &script.relations[id].spot;
        let (name, words) = declared.text().strip_suffix(')')?.split_once('(')?;
        let mut words: Vec<&str> = words.split(',').map(str::trim).collect();
        let word = std::mem::replace(words.get_mut(position)?, "place");
        let message = format!(
            "a rule visits the `{word}` of this fact, but a location's name in a stage is only a word there"
        );
        Some(
            Diagnostic::new(Code::NotAPlace, declared.clone(), message)
                .also(self.place.cell.spot(self.place.value.span), "visited here")
                .hint(format!("Call that argument `place`: `{name}({})`.", words.join(", "))),
        )
    }

    fn without_a_role(&self) -> Option<Diagnostic> {
        let neighbours = self.review.neighbours;
        let wanted = self.role.and_then(|role| role.value.symbol());
        let roles_at = |offer| {
            let makers =
                Some(neighbours.makers(offer)).filter(|it| (1..=MOST_TRIED).contains(&it.len()))?;
            Some(
                makers
                    .iter()
                    .flat_map(|script| &script.roles)
                    .take(MOST_TRIED + 1)
                    .collect::<Vec<_>>(),
            )
        };
        let anywhere = match wanted {
            Some(name) => {
                Some(neighbours.roles_named(name).iter().copied().take(MOST_TRIED + 1).collect())
            }
            None => roles_at(None),
        };
        let finding = anywhere.and_then(|roles| self.refusal(None, wanted, &roles));
        let near = || {
            self.offers()
                .find_map(|offer| self.refusal(Some(offer), wanted, &roles_at(Some(offer))?))
        };
        finding.or_else(near)
    }

    /// Those that the precondition asks of the place, whichever way it is true.
    fn offers(&self) -> impl Iterator<Item = Word> {
        let parts = self.rule.precondition.iter().flat_map(|pre| pre.test.parts());
        parts.filter_map(|part| match &part.kind {
            TestKind::Ask(Query::Place, args)
                if args[1].variable() == self.place.value.variable() =>
            {
                args[0].symbol()
            }
            _ => None,
        })
    }

    /// Why the actor gets none of `roles`, which are those of the scripts with this offer.
    fn refusal(
        &self,
        offer: Option<Word>,
        wanted: Option<Word>,
        roles: &[&Role],
    ) -> Option<Diagnostic> {
        let review = self.review;
        let named: Vec<&Role> =
            roles.iter().copied().filter(|role| wanted.is_none_or(|it| it == role.name)).collect();
        if roles.len() > MOST_TRIED || named.iter().any(|role| self.may_fit(role)) {
            return None;
        }
        let at = self.role.unwrap_or(self.place);
        let spot = at.cell.spot(at.value.span);
        let which = offer
            .map_or(String::new(), |offer| format!(" that offers `{}`", review.spelling(offer)));
        let finding = match (named.first(), wanted) {
            (None, wanted) => {
                let name = review.spelling(wanted?);
                let others =
                    review.neighbours.makers(offer).iter().flat_map(|script| &script.roles);
                let others = others.filter(|role| role.spot.cell.row > 0).take(MOST_TRIED);
                let mut others: Vec<&str> = others.map(|role| review.spelling(role.name)).collect();
                others.sort_unstable();
                others.dedup();
                let message =
                    format!("no script{which} has the role `{name}`, so this visit is never made");
                let finding =
                    Diagnostic::new(Code::UnfillableRole, spot, message).suggest(name, &others);
                finding.or_hint(match others.len() {
                    1..=8 => format!(
                        "Choose from {}, or leave the role out to take any that fits.",
                        listed(others)
                    ),
                    _ => "Give the place that role, or leave it out here to take any that fits."
                        .into(),
                })
            }
            (Some(role), _) => {
                let whose = match wanted {
                    Some(name) => format!("the role `{}`", review.spelling(name)),
                    None => "any role".into(),
                };
                let (why, hint) = if named.iter().all(|role| role.max == Some(0)) {
                    ("`MAX` is 0", "Raise that `MAX`, or visit in another role.")
                } else {
                    (
                        "the rule's `.hasTag` and the role's `TAGS` rule each other out",
                        "Change the one or the other, or visit in another role.",
                    )
                };
                let message = format!(
                    "whoever this rule is for cannot take {whose} in any script{which}: {why}"
                );
                Diagnostic::new(Code::UnfillableRole, spot, message)
                    .also(role.spot.clone(), "this role")
                    .hint(hint)
            }
        };
        Some(match offer {
            Some(offer) => finding.about_offer(review.spelling(offer)),
            None => finding,
        })
    }

    fn may_fit(&self, role: &Role) -> bool {
        let tags = role.tags.iter().map(|&(tag, is_wanted)| {
            let args = vec![Term::Me, Term::Constant(Constant::Symbol(tag))];
            let has = Claim::Ask(Query::Describe(Trait::Tag), args);
            if is_wanted { has } else { Claim::Not(Block { own: Vec::new(), claims: vec![has] }) }
        });
        let claims: Vec<Claim> = self.known.iter().cloned().chain(tags).collect();
        role.max != Some(0)
            && (role.tags.is_empty() || !Prover::new(self.review.script).is_impossible(&claims))
    }
}
