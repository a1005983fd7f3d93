//! Shows that an actor who waits for others is let on in the end, however large the cast.
//!
//! It looks to a few helpers: those whose role has one place, and whoever is at the head of a queue that the actor
//! is in. Each time that a head leaves the queue, the actor comes one nearer to it.

use std::collections::BTreeSet;

use loiter_project::code::enters_closing_by_itself;
use loiter_runtime::bytecode::{Instruction, Rule};

use super::grounding::Individual;
use super::situations::{Detail, Focus, MOST_INDIVIDUALS, MOST_RULES, MOST_WORK, changes_any};
use super::standstill::Standstill;
use super::values::{ACTOR, GONE};
use super::ways_on::WaysOn;

/// How many times the facts that lead to those already followed are taken in.
const WIDENINGS: usize = 2;

/// The setting must be one that can have no fault.
pub(super) fn let_on(ways: &WaysOn, role: usize) -> bool {
    let (survey, setting) = (ways.survey, ways.setting);
    let script = survey.settings.all[setting].script;
    let is_plain = |rule: &Rule| {
        let has_more = rule.has_steps() || rule.is_nested() || rule.pauses || rule.during.is_some();
        !(has_more || rule.is_joint() || rule.changes_roles())
    };
    // A visitor can be paused or called away, and so cannot be counted on.
    let has_visitors = (survey.settings.all.iter()).any(|it| it.is_a_sender())
        || (survey.settings.production.stage.is_improvised && !script.lives.offers.is_empty());
    if has_visitors
        || survey.settings.all[setting].knows_outsiders
        || enters_closing_by_itself(script)
        || script.rules.len() > MOST_RULES
        || !script.rules.iter().all(is_plain)
    {
        return false;
    }

    let own: Vec<&Rule> = rules_of(ways, role).filter(|rule| !rule.has_only_effects()).collect();
    let queues: BTreeSet<u16> = tests(ways, &script.rules.iter().collect::<Vec<_>>())
        .filter(|it| matches!(it.1, Instruction::Oldest { args, .. } if args.len == 1))
        .map(|it| it.0)
        .collect();
    let mut attempts: Vec<_> = queues.iter().map(|&it| (BTreeSet::from([it]), Some(it))).collect();
    let mut relations: BTreeSet<u16> = tests(ways, &own).map(|it| it.0).collect();
    for _ in 0..=WIDENINGS {
        for queue in [None].into_iter().chain(queues.intersection(&relations).copied().map(Some)) {
            attempts.extend(Some((relations.clone(), queue)).filter(|it| !attempts.contains(it)));
        }
        let feeding: Vec<&Rule> =
            script.rules.iter().filter(|rule| changes_any(script, rule, &relations)).collect();
        relations.extend(tests(ways, &feeding).map(|it| it.0));
    }
    let mut work = MOST_WORK;
    attempts.iter().any(|(relations, queue)| is_let_on(ways, role, relations, *queue, &mut work))
}

fn is_let_on(
    ways: &WaysOn,
    role: usize,
    relations: &BTreeSet<u16>,
    queue: Option<u16>,
    work: &mut usize,
) -> bool {
    let place = &ways.survey.settings.all[ways.setting];
    let helps = |&other: &usize| {
        other != role
            && place.places[other] == 1
            && rules_of(ways, other).any(|rule| changes_any(place.script, rule, relations))
    };
    let helpers: Vec<usize> = (0..place.places.len()).filter(helps).collect();
    let is_enough_without = |spared: Option<usize>, work: &mut usize| {
        let helpers = helpers.iter().copied().map(Some).filter(|&it| it != spared);
        let cast = [Some(role)].into_iter().chain(queue.map(|_| None)).chain(helpers);
        let cast = cast.take(MOST_INDIVIDUALS).map(Individual::actor).collect();
        let focus = Focus::of(ways.survey, ways.setting, cast, relations, Detail::Everything)?;
        let situations = focus.situations(&[], work)?;
        Standstill::of(&focus, ways, queue)?.is_over_from(situations, work).then_some(())
    };
    // One of them may be a hindrance, whose actions are better left unfinished.
    let mut spared = [None].into_iter().chain(helpers.iter().copied().map(Some));
    spared.any(|it| is_enough_without(it, work).is_some())
}

fn rules_of<'a>(ways: &WaysOn<'_, 'a>, role: usize) -> impl Iterator<Item = &'a Rule> {
    ways.firings().filter(move |it| it.1.by.iter().any(|by| by.0 == role)).map(|it| it.0)
}

/// Where some rules ask about a fact of the scene that names nothing but one or two actors.
fn tests(ways: &WaysOn, rules: &[&Rule]) -> impl Iterator<Item = (u16, Instruction)> {
    let (survey, setting) = (ways.survey, ways.setting);
    let script = survey.settings.all[setting].script;
    let is_about_actors = move |&number: &u16| {
        let relation = &script.relations[usize::from(number)];
        let column = |at| survey.tables.column(survey.table(setting, relation), at);
        survey.settings.is_the_scripts_own(script, number)
            && relation.arity <= 2
            && (0..relation.arity.into()).all(|at| column(at).are_only(ACTOR | GONE, false))
    };
    let entries = rules.iter().flat_map(|rule| [rule.precondition, rule.until]).flatten();
    entries
        .flat_map(|entry| script.code_from(entry))
        .filter_map(move |(_, it)| Some((it.relation().filter(is_about_actors)?, it)))
}
