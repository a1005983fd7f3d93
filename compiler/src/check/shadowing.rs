//! Finds rules that never get a turn, because rules above them match whenever they do.
//!
//! Several may do so together, each for some of the roles or for some of the hours.

use loiter_runtime::bytecode::Comparison;
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::closing_states;
use super::hours::Hours;
use super::lines::never_silent;
use super::logic::{Block, Claim, Preconditions, Prover, Term, hours_of};
use super::questions::{Topic, fact_of};
use super::{Review, RoleSet, RuleId};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::ir::{Query, RelationId, Rule, Script, members};
use crate::names::Word;

/// Of the rules above that have one feature, only so many are tried.
const MOST_CANDIDATES: usize = 48;

/// A state, or `None` for the rules of state `any`.
type List = Option<Word>;

/// Something that a condition must have in order to imply another that has it.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Feature {
    None,
    Fact(RelationId),
    Argument(RelationId, usize, Term),
    Compares(Term),
    Equals(Term, Term),
}

struct Above<'a> {
    script: &'a Script,
    /// The rules that could shadow others, each under the rarest of its features.
    filed: FxHashMap<(List, Feature), Vec<RuleId>>,
    /// By list and role, the latest rule with no weight or score: where a group of those begins.
    unweighted: FxHashMap<(List, usize), RuleId>,
    /// The states that an actor can be in while its scene is closing, and `any` does not apply.
    closing_states: FxHashSet<Word>,
    never_silent: FxHashSet<Word>,
}

pub(super) fn check(review: &mut Review, preconditions: &mut Preconditions) {
    let script = review.script;
    let (filed, unweighted) = Default::default();
    let mut above = Above {
        script,
        filed,
        unweighted,
        closing_states: closing_states(script),
        never_silent: never_silent(script),
    };
    // A way is there for when those above it fail, and a means is chosen by its cost.
    for (id, rule) in review.rules().filter(|(_, rule)| !rule.is_nested()) {
        if let Some(shadows) = above.shadows_of(id, preconditions) {
            let mut claims = preconditions[id].iter().flat_map(|block| &block.claims);
            let is_timed = claims.any(|claim| matches!(claim, Claim::During(_)));
            review.report([id], describe(script, rule, is_timed, &shadows));
            preconditions[id] = None;
        }
        above.add(id, preconditions[id].as_ref());
    }
}

impl Above<'_> {
    /// Rules that between them take every turn that this one could have.
    fn shadows_of(&self, id: RuleId, preconditions: &Preconditions) -> Option<Vec<RuleId>> {
        let (rule, mut shadows) = (&self.script.rules[id], Vec::new());
        for case in Prover::cases(&preconditions[id].as_ref()?.claims) {
            let features = features_implied_by(&case);
            for list in lists_of(rule) {
                let any_applies = list.is_some_and(|state| !self.closing_states.contains(&state));
                // The turns that are not taken yet: for each set of roles, in which hours.
                let mut left = vec![(rule.roles, hours_of(&case))];
                left.retain(|(_, hours)| !hours.is_empty());
                for other in self.candidates([Some(list), any_applies.then_some(None)], &features) {
                    let roles = self.goes_first(other, id, list);
                    if left.iter().any(|turns| turns.0 & roles != 0)
                        && let Some(goal) = &preconditions[other]
                        && take(&mut left, roles, &self.hours_implied(&case, goal))
                    {
                        shadows.push(other);
                    }
                }
                left.is_empty().then_some(())?;
            }
        }
        shadows.sort_unstable();
        shadows.dedup();
        Some(shadows).filter(|shadows| !shadows.is_empty())
    }

    /// The hours in which `goal` is sure to hold if `known` does.
    fn hours_implied(&self, known: &[Claim], goal: &Block) -> Hours {
        if Prover::new(self.script).implies(known, goal) {
            return Hours::all_day();
        } else if !goal.claims.iter().any(|claim| claim.is_about(Topic::Day)) {
            return Hours::default();
        }
        let (mut prover, mut implied) = (Prover::new(self.script), Hours::default());
        for claims in Prover::cases(&goal.claims) {
            let hours = hours_of(&claims);
            let then = [known, &[Claim::During(hours.clone())]].concat();
            if prover.implies(&then, &Block { own: goal.own.clone(), claims }) {
                implied = implied.or(&hours);
            }
        }
        implied
    }

    fn candidates(&self, lists: [Option<List>; 2], features: &[Feature]) -> Vec<RuleId> {
        let keys = lists
            .into_iter()
            .flatten()
            .flat_map(|list| features.iter().map(move |f| (list, f.clone())));
        let filed = keys.filter_map(|key| self.filed.get(&key));
        let mut candidates: Vec<RuleId> = filed.flatten().copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates.truncate(2 * MOST_CANDIDATES);
        candidates
    }

    /// The roles for which `upper`, if it matches, keeps `lower` from firing.
    fn goes_first(&self, upper: RuleId, lower: RuleId, list: List) -> RoleSet {
        let [first, second] = [upper, lower].map(|id| &self.script.rules[id]);
        let is_override = self.script.rank(&first.anchor) < self.script.rank(&second.anchor);
        if is_override || (second.interrupt && !first.interrupt) {
            return 0;
        }
        if !first.competes()
            || !second.competes()
            || first.score.is_some() != second.score.is_some()
        {
            return first.roles;
        }
        let any_applies = list.is_some_and(|state| !self.closing_states.contains(&state));
        let is_parted = |&role: &usize| {
            let parts =
                |list| self.unweighted.get(&(list, role)).is_some_and(|&between| between > upper);
            !second.interrupt && (parts(list) || (any_applies && parts(None)))
        };
        members(first.roles.into()).filter(is_parted).fold(0, |set, role| set | 1 << role)
    }

    fn add(&mut self, id: RuleId, precondition: Option<&Block>) {
        let rule = &self.script.rules[id];
        let can_speak =
            rule.prompt.as_ref().is_none_or(|prompt| self.never_silent.contains(&prompt.group));
        let features =
            precondition.filter(|_| can_speak && always_fires(rule)).map(features_needed_by);
        for list in lists_of(rule) {
            if !rule.competes() {
                self.unweighted.extend(members(rule.roles.into()).map(|role| ((list, role), id)));
            }
            let keys = features.iter().flatten().map(|feature| (list, feature.clone()));
            if let Some(key) = keys.min_by_key(|key| self.filed.get(key).map_or(0, Vec::len)) {
                let filed = self.filed.entry(key).or_default();
                filed.extend((filed.len() < MOST_CANDIDATES).then_some(id));
            }
        }
    }
}

/// Takes these roles' turns in these hours out of `left`, and says whether there were any.
fn take(left: &mut Vec<(RoleSet, Hours)>, roles: RoleSet, hours: &Hours) -> bool {
    let mut has_taken = false;
    for at in 0..left.len() {
        let (own, before) = &left[at];
        if own & roles != 0 && !before.and(hours).is_empty() {
            left.push((own & roles, before.without(hours)));
            left[at].0 &= !roles;
            has_taken = true;
        }
    }
    left.retain(|(roles, hours)| *roles != 0 && !hours.is_empty());
    has_taken
}

/// Whether its precondition, hours and room alone decide that it matches. A `WHILE` makes it fail by design, and
/// then the rule below is what is done during the pause.
fn always_fires(rule: &Rule) -> bool {
    let has_weight = rule
        .weight
        .as_ref()
        .is_none_or(|weight| weight.number().is_some_and(|weight| weight > 0.0));
    let is_only_a_goal = rule.leaves_no_trace() && rule.goals().next().is_some();
    let may_be_over = rule.yields_to_its_until() || is_only_a_goal;
    let needs_others = rule.is_joint() || rule.changes_roles();
    let may_pause = rule.cools_down() || (rule.only_while.is_some() && rule.retry != 0.0);
    has_weight && !(may_be_over || needs_others || may_pause)
}

fn lists_of(rule: &Rule) -> impl Iterator<Item = List> {
    rule.states.named.iter().copied().map(Some).chain(rule.states.any.then_some(None))
}

/// Never none. The more telling ones come first.
fn features_needed_by(block: &Block) -> Vec<Feature> {
    let mut features: Vec<Feature> = block.claims.iter().flat_map(features_of).collect();
    // `n = 3` follows from no other equality, but `n > 3` and `n != 3` follow from many.
    let equalities: Vec<Feature> =
        features.iter().filter(|f| matches!(f, Feature::Equals(..))).cloned().collect();
    if !equalities.is_empty() {
        features = equalities;
    } else if features.is_empty() {
        features.push(Feature::None);
    }
    features
}

fn features_implied_by(claims: &[Claim]) -> Vec<Feature> {
    let relations = claims
        .iter()
        .filter_map(|claim| if let Claim::Ask(query, _) = claim { query.relation() } else { None });
    claims
        .iter()
        .flat_map(features_of)
        .chain(relations.map(Feature::Fact))
        .chain([Feature::None])
        .collect()
}

fn features_of(claim: &Claim) -> Vec<Feature> {
    let Claim::Ask(query, args) = claim else { return Vec::new() };
    let is_constant = |term: &Term| matches!(term, Term::Constant(_));
    if let Some((relation, args)) = fact_of(*query, args) {
        let constants = args.iter().enumerate().filter(|(_, arg)| is_constant(arg));
        let features: Vec<_> =
            constants.map(|(at, arg)| Feature::Argument(relation, at, arg.clone())).collect();
        return if features.is_empty() { vec![Feature::Fact(relation)] } else { features };
    }
    let Query::Compare(how) = query else { return Vec::new() };
    let (subject, limit) =
        if is_constant(&args[0]) { (&args[1], &args[0]) } else { (&args[0], &args[1]) };
    if !is_constant(limit) || is_constant(subject) || !subject.variables().is_empty() {
        return Vec::new();
    }
    let equals =
        (*how == Comparison::Equal).then(|| Feature::Equals(subject.clone(), limit.clone()));
    equals.into_iter().chain([Feature::Compares(subject.clone())]).collect()
}

fn describe(script: &Script, rule: &Rule, is_timed: bool, shadows: &[RuleId]) -> Diagnostic {
    let telling =
        |rule: &Rule| rule.requirements().next().map_or(&rule.anchor, |it| &it.cell).whole();
    let (own, spots) = (telling(rule), shadows.iter().map(|&id| telling(&script.rules[id])));
    let places: Vec<String> = spots.clone().map(|spot| Place(&spot).beside(Place(&own))).collect();
    let (code, when, hint) = if is_timed {
        (
            Code::ShadowedHours,
            "in all of its hours, ",
            "Move it above, or leave these hours out of the `DURING` above. To cut in on what is under way, it needs an `INTERRUPT` too.",
        )
    } else {
        (
            Code::ShadowedRule,
            "",
            "Move it above the other, or give the other a stricter precondition or a `COOLDOWN`. To choose between them at random, give both a `WEIGHT`.",
        )
    };
    let message = format!(
        "the rule at {} never gets a turn: {when}whenever it matches, so does the one at {}, which comes first",
        Place(&own).beside(Place(&own)),
        places.join(" or ")
    );
    let finding = Diagnostic::new(code, own, message);
    spots.fold(finding, |finding, spot| finding.also(spot, "this fires instead")).hint(hint)
}
