//! Shows that a `never` row about a scene's facts cannot be true, however large the cast.
//!
//! If it were true, it would be true of a few individuals. So it is enough to follow those.

use std::collections::BTreeSet;

use loiter_runtime::bytecode::{Address, Rule, Scope};

use super::clauses::Clause;
use super::grounding::{Individual, combinations, variables};
use super::paths::paths;
use super::settings::Setting;
use super::situations::{Detail, Focus, MOST_INDIVIDUALS, MOST_RULES, MOST_WORK, changes_any};
use super::survey::Survey;
use super::values::{ACTOR, PROP, Values};

pub(super) fn rules_out(survey: &Survey, setting: usize, row: Address) -> bool {
    let &Setting { script, knows_outsiders, .. } = &survey.settings.all[setting];
    let is_plain = !knows_outsiders
        && script.rules.len() <= MOST_RULES
        && !script.rules.iter().any(Rule::changes_roles);
    let paths = paths(script, Some(row)).filter(|_| is_plain);
    paths.is_some_and(|paths| {
        paths.iter().all(|path| refutes(survey, setting, &Clause::of(script, path)))
    })
}

/// Tries it with more and more detail.
fn refutes(survey: &Survey, setting: usize, clause: &Clause) -> bool {
    let place = &survey.settings.all[setting];
    let script = place.script;
    let is_followed = |&number: &u16| survey.settings.is_the_scripts_own(script, number);
    let relations_of = |clause: &Clause| {
        clause.facts.iter().map(|it| it.0.relation).filter(is_followed).collect::<BTreeSet<_>>()
    };
    let mut relations = relations_of(clause);
    let own: Vec<u16> = relations.iter().copied().collect();
    let kinds = variables(clause, &clause.facts, &own).into_iter().map(|variable| {
        Individual::kinds_of(&values_of(survey, setting, clause, variable), place.kind.is_some())
    });
    let Some(casts) = combinations(kinds.collect())
        .filter(|it| it.iter().all(|cast| cast.len() <= MOST_INDIVIDUALS))
    else {
        return false;
    };
    let mut work = MOST_WORK;
    for level in 0..4 {
        let feeding = script.rules.iter().filter(|rule| changes_any(script, rule, &relations));
        let paths = feeding.flat_map(|rule| paths(script, rule.precondition).unwrap_or_default());
        let clauses: Vec<Clause> = paths.map(|path| Clause::of(script, &path)).collect();
        let queues = clauses.iter().flat_map(|it| &it.oldest).map(|it| it.0.relation);
        match level {
            0 => {}
            1 => relations.extend(queues.filter(is_followed)),
            _ => relations.extend(clauses.iter().flat_map(relations_of)),
        }
        let is_safe = |cast: &Vec<Individual>| {
            let detail = if level > 0 { Detail::States } else { Detail::Facts };
            let avoids = |focus: Focus| {
                let guards = focus.grounding.guards_among_individuals(clause, None)?;
                focus.situations(&guards, &mut work)
            };
            Focus::of(survey, setting, cast.clone(), &relations, detail).and_then(avoids).is_some()
        };
        if casts.iter().all(is_safe) {
            return true;
        }
    }
    false
}

/// All that a variable of a row could be.
fn values_of(survey: &Survey, setting: usize, clause: &Clause, variable: usize) -> Values {
    let script = survey.settings.all[setting].script;
    let columns = clause.facts.iter().filter(|it| it.1).filter_map(|(pattern, _)| {
        let relation = &script.relations[usize::from(pattern.relation)];
        let position = pattern.args.iter().position(|&arg| arg == Some(variable))?;
        Some(if relation.scope == Scope::Prop {
            Values::of_kind(PROP)
        } else {
            survey.tables.column(survey.table(setting, relation), position)
        })
    });
    let member = clause.members.iter().any(|it| it.0 == variable).then(|| Values::of_kind(ACTOR));
    let known = clause.constants[variable]
        .map(Values::of)
        .or(member)
        .or(columns.reduce(|all, more| all.shared_with(&more)));
    known.unwrap_or_else(|| Values::anything(survey.settings.kinds.len()))
}
