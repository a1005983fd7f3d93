//! Finds facts that are looked for or removed, but that nothing raises.

use std::sync::Arc;

use loiter_runtime::bytecode::{Scope, Trait};
use rustc_hash::FxHashSet;

use super::flow::Flow;
use super::questions::{Question, Reading, Sense, fact_of};
use super::{Review, RuleId};
use crate::cell::Spot;
use crate::diagnostic::{Code, Diagnostic, Place, closest, listed};
use crate::ir::{Constant, Edit, Query, RelationId, Test, TestKind, Value};
use crate::resolve::BuiltIn;
use crate::syntax::quote;

/// Telling why takes a pass over the fact's changes, and nobody reads more findings than this.
const MOST_EXPLAINED: usize = 1000;

pub(super) fn check(review: &mut Review, flow: &Flow) {
    let of_rules = review.rules().map(|(id, rule)| (Some(id), Reading::of_rule(rule)));
    let readings = of_rules.chain([(None, Reading::of(review.script.conditions()))]);
    let questions: Vec<(Option<RuleId>, Question)> = readings
        .flat_map(|(rule, reading)| {
            reading.questions.into_iter().map(move |question| (rule, question))
        })
        .collect();
    let (mut starved, mut explained) = (Vec::new(), 0);
    let hopeless = review.findings.iter().filter(|finding| finding.code() == Code::UnreachableGoal);
    let told: FxHashSet<_> =
        hopeless.map(|it| (Arc::as_ptr(&it.spot.cell), it.spot.span)).collect();
    for &(rule, question) in
        questions.iter().filter(|(_, it)| !told.contains(&(Arc::as_ptr(it.cell), it.span)))
    {
        let finding = match question.fact() {
            None => unplayed_action(review, flow, question),
            Some((relation, args)) if flow.matches(relation, args).is_some() => {
                misspelt_prop(review, flow, question, relation)
            }
            Some(_) if explained == MOST_EXPLAINED => None,
            Some((relation, args)) => {
                explained += 1;
                let is_needed = rule.is_some() && question.sense == Sense::Help;
                if flow.raisers(relation, args).any(|(raiser, _)| {
                    raiser.is_some_and(|id| !flow.may_fire(id) || !flow.may_finish(id))
                }) {
                    starved.extend(is_needed.then_some((rule, question)));
                    continue;
                }
                unraised(review, flow, question, is_needed)
            }
        };
        finding.into_iter().for_each(|finding| review.report(rule, finding));
    }
    // Mostly these only follow from another finding. If there is none, rules are waiting for each other.
    for (rule, question) in if review.has_found { Vec::new() } else { starved } {
        let spot = question.spot();
        let test = Test {
            span: question.span,
            kind: TestKind::Ask(question.query, question.args.to_vec()),
        };
        let message =
            format!("this needs `{}`, {}", spot.text(), why_never(review, flow, &test, &spot));
        let hint = "These rules wait for each other. Raise one of the facts with `start`, or in another rule.";
        review.report(rule, Diagnostic::new(Code::NeverRaised, spot, message).hint(hint));
    }
}

/// The end of a sentence that begins "it needs `part`, ".
pub(super) fn why_never(review: &Review, flow: &Flow, part: &Test, beside: &Spot) -> String {
    let fact =
        if let TestKind::Ask(query, args) = &part.kind { fact_of(*query, args) } else { None };
    let Some((relation, args)) =
        fact.filter(|&(relation, args)| flow.matches(relation, args).is_none())
    else {
        return "which is never true there".into();
    };
    let dormant = flow
        .raisers(relation, args)
        .find_map(|(rule, change)| rule.filter(|&id| !flow.may_finish(id)).map(|id| (id, change)));
    let Some((id, change)) = dormant else {
        return alternatives(review, flow, relation, args)
            .map_or("which nothing raises".into(), |(only, _)| format!("and {only}"));
    };
    let (rule, place) = (&review.script.rules[id], Place(&change.spot).beside(Place(beside)));
    if flow.looking_at(rule) == 0 && !rule.states.any {
        let states = listed(rule.states.named.iter().map(|&state| review.spelling(state)));
        format!("which is raised only inside the state {states}, at {place}")
    } else {
        format!("which is raised only at {place}, by a rule that never gets that far")
    }
}

fn unraised(
    review: &Review,
    flow: &Flow,
    question: Question,
    is_needed: bool,
) -> Option<Diagnostic> {
    let ((relation, args), spot) = (question.fact()?, question.spot());
    let name = review.spelling(review.script.relations[relation].name);
    let follows = match question.sense {
        Sense::Help => "so this is never true",
        Sense::Hinder | Sense::Counted => "so it is never there",
    };
    if !is_raised_anywhere(flow, relation) && flow.raised(relation).is_none() {
        let raised = (0..flow.changes.len())
            .filter(|&other| flow.raised(other).is_some() || is_raised_anywhere(flow, other));
        let finding =
            Diagnostic::new(Code::NeverRaised, spot, format!("nothing raises `{name}`, {follows}"));
        let arity = review.script.relations[relation].arity;
        if let Some(built_in) =
            BuiltIn::named(name).filter(|it| it.check_arguments(arity, &finding.spot).is_ok())
        {
            return Some(finding.hint(format!("Did you mean `.{}`?", built_in.name)));
        }
        let hint = match review.script.lives.is_routine {
            true => {
                "Raise it under `ADD` or with `start`. If the game or a place raises it, declare it as an `event`, or as an `actor` or `world` fact."
            }
            false => {
                "Raise it under `ADD` or with `start`. If the game raises it, declare it as an `event`, or as a `location`, `actor` or `world` fact."
            }
        };
        return Some(
            finding
                .suggest(
                    name,
                    raised.map(|other| review.spelling(review.script.relations[other].name)),
                )
                .or_hint(hint),
        );
    }
    let (only, meant) = alternatives(review, flow, relation, args).unwrap_or_default();
    let only = if only.is_empty() { only } else { format!(": {only}") };
    let finding = Diagnostic::new(
        Code::NeverRaised,
        spot.clone(),
        format!("nothing raises `{}`{only}", spot.text()),
    );
    match meant {
        Some(meant) => Some(finding.hint(format!("Did you mean `{meant}`?"))),
        // To guard against what cannot happen does no harm.
        None => is_needed
            .then(|| finding.hint("This is never true. Raise it, or ask for one that is raised.")),
    }
}

fn is_raised_anywhere(flow: &Flow, relation: RelationId) -> bool {
    flow.changes[relation].iter().any(|(_, change)| matches!(change.edit, Edit::Add))
}

/// What is raised in place of a constant that never is, and the likeliest of those to be meant.
fn alternatives(
    review: &Review,
    flow: &Flow,
    relation: RelationId,
    args: &[Value],
) -> Option<(String, Option<String>)> {
    let show = |constant: &Constant| match constant {
        Constant::Number(number) => number.to_string(),
        Constant::Symbol(word) => review.spelling(*word).to_owned(),
        Constant::Text(text) => quote(text),
    };
    let mut columns = args.iter().zip(flow.raised(relation)?).enumerate();
    let (position, wanted, raised) = columns.find_map(|(position, (arg, raised))| {
        Some((position, arg.constant().filter(|c| !raised.has(c))?, raised))
    })?;
    let name = review.spelling(review.script.relations[relation].name);
    let Some(constants) = raised.listed() else {
        // Where an actor or a prop belongs, a word is a variable that lacks its capital.
        let word = show(wanted);
        let variable = word
            .split_at_checked(1)
            .filter(|_| raised.has_entities() && matches!(wanted, Constant::Symbol(_)));
        let meant = variable.map(|(first, rest)| first.to_uppercase() + rest);
        return Some((format!("argument {} of `{name}` is never `{word}`", position + 1), meant));
    };
    let facts = constants.iter().map(|constant| {
        let args =
            (0..args.len()).map(|at| if at == position { show(constant) } else { "_".into() });
        format!("{name}({})", args.collect::<Vec<_>>().join(", "))
    });
    let only = format!(
        "only {} {} ever raised",
        listed(facts),
        if constants.len() > 1 { "are" } else { "is" }
    );
    let words = constants.iter().filter(|constant| constant.number().is_none());
    Some((only, closest(&show(wanted), words.map(show))))
}

/// A slip in `.closestOf` declares a new kind of prop, and then the scene never starts.
fn misspelt_prop(
    review: &Review,
    flow: &Flow,
    question: Question,
    relation: RelationId,
) -> Option<Diagnostic> {
    let relations = &review.script.relations;
    let name = Some(&relations[relation])
        .filter(|kind| kind.is_guessed_prop)
        .map(|kind| review.spelling(kind.name))?;
    let others = relations.iter().enumerate().filter(|(id, other)| {
        !other.is_guessed_prop
            && other.arity == 1
            && (other.scope == Scope::Prop || flow.raised(*id).is_some())
    });
    let meant = closest(name, others.map(|(_, other)| review.spelling(other.name)))?;
    let message = format!(
        "nothing raises or declares `{name}`, so the scene starts only where there is a prop of that kind"
    );
    let hint =
        format!("Did you mean `{meant}`? If `{name}` is a kind of prop, declare it with `prop`.");
    Some(Diagnostic::new(Code::NeverRaised, question.spot(), message).hint(hint))
}

fn unplayed_action(review: &Review, flow: &Flow, question: Question) -> Option<Diagnostic> {
    let arg = question.args.get(1).filter(|_| question.query == Query::Describe(Trait::Action))?;
    // A routine asks about the actions of other scripts too.
    (!review.script.lives.is_routine).then_some(())?;
    let name = review.spelling(arg.symbol().filter(|action| !flow.actions.contains(action))?);
    let mut played: Vec<&str> =
        flow.actions.iter().take(500).map(|&action| review.spelling(action)).collect();
    played.sort_unstable();
    let message = format!("no rule plays `{name}`, so nobody is ever doing it");
    Some(
        Diagnostic::new(Code::NeverRaised, question.cell.spot(arg.span), message)
            .suggest(name, played),
    )
}
