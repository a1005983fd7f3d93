//! Finds the facts of which each actor can add only so many, because every rule that adds one counts them first.

use loiter_project::code::constant_number;
use loiter_runtime::Name;
use loiter_runtime::bytecode::{
    Action, Change, Comparison, Edit, Instruction, Kind, ME, Operand, Relation, Rule, Scope,
    Script, Step, Term,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::{Path, is_afar, paths, used_up};
use super::survey::Survey;

const MINE: Term = Term::Is(Operand::Slot(ME));

/// The facts of one name that have the same actor in some column.
#[derive(Clone, Copy)]
pub(super) struct Quota {
    pub column: usize,
    /// The most that there can be once a rule has fired and at once finished.
    fired: f64,
    /// The most that a rule can add later.
    later: f64,
}

/// By name and, for a scene's facts, setting. `None` where there is no bound.
pub(super) struct Quotas(FxHashMap<(Name, Option<usize>), Option<Quota>>);

impl Quota {
    pub fn most(self) -> f64 {
        self.fired + self.later
    }

    fn with(self, other: Self) -> Option<Self> {
        let (fired, later) = (self.fired.max(other.fired), self.later.max(other.later));
        (self.column == other.column).then_some(Self { fired, later, ..self })
    }
}

impl Quotas {
    pub fn of(survey: &Survey) -> Self {
        let (stage, mut quotas) = (&survey.settings.production.stage, FxHashMap::default());
        for (setting, (place, play)) in survey.settings.all.iter().zip(&survey.plays).enumerate() {
            let script = place.script;
            let has_stacks = script.rules.iter().any(|rule| rule.calls() || rule.pauses);
            let rules = script.rules.iter().zip(&play.rules).filter(|it| it.1.is_some());
            let steps =
                rules.flat_map(|(rule, _)| [(Some(rule), &rule.fire), (Some(rule), &rule.finish)]);
            for (rule, step) in steps.chain(script.start.iter().map(|step| (None, step))) {
                for change in &script.changes[step.additions.range()] {
                    let relation = &script.relations[usize::from(change.relation)];
                    let is_plain = relation.scope == Scope::Scene && !has_stacks;
                    let own = (rule.and_then(|rule| quota(script, rule, change)))
                        .filter(|it| is_plain || it.later == 0.0);
                    let known: &mut Option<Quota> =
                        quotas.entry(key(setting, relation)).or_insert(own);
                    *known = known.zip(own).and_then(|(known, own)| known.with(own));
                }
            }
        }
        // The game does not count before it adds, and nothing says what it tells a routine that has no stage.
        let raised: FxHashSet<Name> = stage.statements().map(|it| it.name).collect();
        let is_open = stage.is_improvised && survey.settings.all.iter().any(|it| it.kind.is_none());
        quotas.retain(|key, _| {
            !is_open && !raised.contains(&key.0) && !survey.settings.news.contains(&key.0)
        });
        Self(quotas)
    }

    pub fn get(&self, setting: usize, relation: &Relation) -> Option<Quota> {
        *self.0.get(&key(setting, relation))?
    }
}

fn key(setting: usize, relation: &Relation) -> (Name, Option<usize>) {
    (relation.name, (relation.scope == Scope::Scene).then_some(setting))
}

/// What one addition of a rule keeps to.
fn quota(script: &Script, rule: &Rule, change: &Change) -> Option<Quota> {
    let relation = &script.relations[usize::from(change.relation)];
    let column = script.terms[change.args.range()].iter().position(|&it| it == MINE)?;
    // A scene cannot count the facts of actors who are elsewhere.
    let sees_all = change.place.is_none() && (relation.scope != Scope::Actor || column == 0);
    (sees_all && change.edit == Edit::Add && rule.cost.is_none()).then_some(())?;
    let added = |step: &Step| {
        let additions = script.changes[step.additions.range()].iter();
        additions.filter(|it| it.relation == change.relation).count() as f64
    };
    let (at_once, deferred) = (added(&rule.fire), added(&rule.finish));
    let is_a_swap = (at_once, deferred) == (1.0, 0.0)
        && (used_up(script, rule, &rule.fire).iter())
            .any(|it| it.relation == change.relation && it.args[column] == MINE)
        && script.changes[rule.fire.removals.range()]
            .iter()
            .filter(|it| it.relation == change.relation)
            .all(|it| script.terms[it.args.range()][column] == MINE);
    if is_a_swap {
        return Some(Quota { column, fired: 0.0, later: 0.0 });
    }
    let mut before = 0.0;
    for path in paths(script, rule.precondition)? {
        before = most_on(script, &path, change.relation, column)?.max(before);
    }
    let later = if rule.action == Action::None { 0.0 } else { deferred };
    Some(Quota { column, fired: before + at_once + deferred, later })
}

/// The most facts with `.me` in a column that an alternative allows.
fn most_on(script: &Script, path: &Path, relation: u16, column: usize) -> Option<f64> {
    use Instruction as I;
    let are_all_mine = |test: Instruction| {
        let terms = script.terms[test.span().range()].iter().enumerate();
        test.relation() == Some(relation)
            && terms.into_iter().all(|(at, &term)| {
                if at == column { term == MINE } else { term.operand().is_none() }
            })
    };
    let most = |(step, &at): (usize, &u32)| match script.code[at as usize..] {
        _ if is_afar(script, at) => None,
        [test @ I::Has { expected: false, .. }, ..] => are_all_mine(test).then_some(0.0),
        [I::Count { into, .. }, test @ I::Each { args, .. }, I::Tally { values }, ..]
            if values.len + 1 == args.len && are_all_mine(test) =>
        {
            // Events that are alike count as one.
            (script.relations[usize::from(relation)].kind == Kind::Fact).then_some(())?;
            let (how, limit) = match script.code[*path.get(step + 1)? as usize] {
                I::Compare { how, left, right } if left == Operand::Slot(into) => (how, right),
                _ => return None,
            };
            let limit = constant_number(script, Term::Is(limit))?;
            matches!(how, Comparison::Less | Comparison::LessOrEqual | Comparison::Equal)
                .then_some(limit.max(0.0))
        }
        _ => None,
    };
    path.iter().enumerate().filter_map(most).reduce(f64::min)
}
