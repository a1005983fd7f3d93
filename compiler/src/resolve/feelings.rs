//! Resolves goals, appraisals, and the reading of emotions and moods.

use std::sync::Arc;

use loiter_runtime::Emotion;
use loiter_runtime::bytecode::{Kind, MOODS, Scope};
use rustc_hash::FxHashMap;

use super::built_ins::Meaning;
use super::plain_cells::bad_value;
use super::values::{Lowering, Setting, Want};
use super::{Outcome, Resolver};
use crate::cell::{Cell, Span};
use crate::diagnostic::{Code, Diagnostic, listed};
use crate::ir::{Change, Constant, Edit, Function, Script, Value, ValueKind};
use crate::names::Names;
use crate::spelling::folded;
use crate::syntax::{Call, Expr, ExprKind, Item, parse_value};
use crate::table::Declaration;

const TOWARD_SOMEONE: [&str; 8] = [
    "gratitude",
    "anger",
    "happy_for",
    "pity",
    "gratification",
    "remorse",
    "resentment",
    "gloating",
];

impl Resolver<'_> {
    /// The first one wins, as the includer's does.
    pub(super) fn declare_fading(&mut self, cell: &Arc<Cell>) -> Outcome<()> {
        let factor = self.constant_number(cell, &parse_value(cell)?)?;
        if factor <= 0.0 || factor > 1.0 {
            let hint = "It is what is left after a second: 0.8 halves a feeling in 3 seconds, and 0.99 in 69.";
            return Err(bad_value(cell.whole(), "`fading` must be above 0, and at most 1")
                .hint(hint)
                .into());
        }
        let (first, spot) = self.emotions.fading.get_or_insert((factor, cell.whole()));
        if *first != factor && spot.cell.origin == cell.origin {
            let error = Diagnostic::new(Code::Duplicate, cell.whole(), "`fading` is given twice");
            return Err(error.also(spot.clone(), "the first").into());
        }
        Ok(())
    }
}

impl Lowering<'_, '_> {
    /// A goal or the liking, each of which is an actor's counter too.
    pub fn declare_feeling_counter(&mut self, item: &Item, kind: Declaration) -> Outcome<()> {
        let (arity, example) = if kind == Declaration::Liking {
            (2, "likes(who, whom) = 0")
        } else {
            (1, "win(who) = 0.8")
        };
        let spot = self.spot(item.span());
        let wrong = |message: &str| {
            Err(bad_value(spot.clone(), message).hint(format!("Write, say, `{example}`.")).into())
        };
        let call = match &item.head.kind {
            ExprKind::Call(call) if call.args.len() == arity && item.assignment.is_some() => call,
            _ if arity == 1 => return wrong("a goal names its owner, and has a number"),
            _ => return wrong("a liking names two actors, and has a number"),
        };
        self.declare_relation(item, Scope::Actor, Kind::Fact)?;
        let Some(id) = self.resolver.counter_named(&call.name.text) else { return Ok(()) };
        let emotions = &mut self.resolver.emotions;
        if matches!(self.resolver.relations[id].kind, Kind::Counter { unchanged } if unchanged.abs() > 1.0)
        {
            return wrong("this number must be from -1 to 1");
        } else if kind == Declaration::Liking && *emotions.liking.get_or_insert(id) != id {
            return Err(
                Diagnostic::new(Code::Duplicate, spot, "there can be only one `liking`").into()
            );
        } else if kind != Declaration::Liking && emotions.goals.iter().all(|goal| goal.0 != id) {
            emotions.goals.push((id, kind == Declaration::Maintain));
        }
        Ok(())
    }

    /// `.feels` or `.mood`.
    pub fn feeling(&mut self, meaning: Meaning, call: &Call, span: Span) -> Outcome<ValueKind> {
        if matches!(self.setting, Setting::Constant | Setting::When) {
            return Err(self.misplaced(
                span,
                "there are no actors yet to feel anything",
                "Use it in a rule or a line.",
            ));
        }
        let emotions: Vec<&str> = Emotion::ALL.iter().map(|emotion| emotion.as_str()).collect();
        let (known, first, what) = if meaning == Meaning::Mood {
            (&MOODS[..], emotions.len(), "a measure of mood")
        } else {
            (&emotions[..], 0, "an emotion")
        };
        let spot = self.spot(call.args[1].span);
        let name = self
            .resolver
            .name(self.cell, &call.args[1])
            .ok()
            .map_or(spot.text(), |name| self.resolver.names.spelling(name));
        let Some(which) = known.iter().position(|&known| folded(name) == known) else {
            let error =
                bad_value(spot.clone(), format!("`{name}` is not {what}")).suggest(name, known);
            return Err(error.or_hint(format!("There are {}.", listed(known))).into());
        };
        if let Some(toward) = call.args.get(2).filter(|_| !TOWARD_SOMEONE.contains(&known[which])) {
            let message = format!("`{name}` is felt toward nobody, so this would always be 0");
            return Err(bad_value(self.spot(toward.span), message)
                .hint(format!(
                    "Leave it out. Those that are felt toward someone are {}.",
                    listed(TOWARD_SOMEONE)
                ))
                .into());
        }
        let actors = call.args.iter().step_by(2).map(|arg| self.actor(arg));
        Ok(ValueKind::Apply(
            Function::Feeling((first + which) as u8),
            actors.collect::<Outcome<_>>()?,
        ))
    }

    pub fn appraisal(&mut self, item: &Item, call: &Call, is_absolute: bool) -> Outcome<Change> {
        let (spot, first) = (self.spot(item.span()), &call.args[0]);
        let goal = match &first.kind {
            ExprKind::Call(goal) if !goal.dotted => self.counter(&goal.name).zip(goal.args.first()),
            _ => None,
        };
        let Some((relation, owner)) = goal.filter(|(id, _)| {
            item.assignment.is_none()
                && self.resolver.emotions.goals.iter().any(|goal| goal.0 == *id)
        }) else {
            return Err(self.resolver.undeclared(|| {
                let (spot, resolver) = (self.spot(first.span), &self.resolver);
                let goals = resolver.emotions.goals.iter().map(|goal| resolver.names.spelling(resolver.relations[goal.0].name));
                bad_value(spot.clone(), "this is not a goal with its owner")
                    .suggest(spot.text().split('(').next().unwrap_or(""), goals)
                    .or_hint("Declare `goal` with `win(who) = 0.8`, and write, say, `.appraise(win(.me), 0.5)`.")
            }));
        };
        self.use_relation(relation, first.children().len(), first.span)?;
        let plain = |kind| Ok(Value { span: item.span(), kind });
        let cause = call.args.get(2).filter(|cause| !matches!(cause.kind, ExprKind::Wildcard));
        let details = vec![
            self.finished(&call.args[1], Want::Number)?,
            cause.map_or(plain(ValueKind::Wildcard), |cause| self.actor(cause))?,
            call.args
                .get(3)
                .map_or(plain(ValueKind::Constant(Constant::Number(1.0))), |certainty| {
                    self.finished(certainty, Want::Number)
                })?,
        ];
        let args = vec![self.actor(owner)?];
        self.check_owner(relation, &args)?;
        Ok(Change {
            spot,
            relation,
            args,
            edit: Edit::Appraise { details, is_absolute },
            place: None,
        })
    }

    fn actor(&mut self, expr: &Expr) -> Outcome<Value> {
        let value = self.value(expr, Want::Anything)?;
        if matches!(value.kind, ValueKind::Me | ValueKind::Variable(_)) {
            return Ok(value);
        }
        Err(bad_value(self.spot(expr.span), "this is never an actor")
            .hint("Write `.me` or a variable.")
            .into())
    }
}

/// Feelings travel from scene to scene, so a build agrees on its goals, its liking and its fading.
pub(super) fn check_agreement(scripts: &[Script], names: &Names, report: &mut Vec<Diagnostic>) {
    let mut goals = FxHashMap::default();
    for (script, &(goal, is_maintained)) in scripts
        .iter()
        .flat_map(|script| script.emotions.goals.iter().map(move |goal| (script, goal)))
    {
        let goal = &script.relations[goal];
        let (first, spot) = *goals.entry(goal.name).or_insert((is_maintained, &goal.spot));
        if first != is_maintained {
            let message = format!(
                "`{}` is a `goal` in one script and a `maintain` in another",
                names.spelling(goal.name)
            );
            report.push(
                Diagnostic::new(Code::ScopeConflict, goal.spot.clone(), message)
                    .also(spot.clone(), "the other"),
            );
        }
    }
    let likings =
        scripts.iter().filter_map(|script| Some(&script.relations[script.emotions.liking?]));
    let likings =
        likings.map(|liking| (names.spelling(liking.name).to_owned(), &liking.spot)).collect();
    let fadings = scripts
        .iter()
        .filter_map(|script| script.emotions.fading.as_ref())
        .map(|(factor, spot)| (factor.to_string(), spot))
        .collect();
    for (word, all) in [("liking", likings), ("fading", fadings)] {
        let all: Vec<_> = all;
        report.extend(all.iter().filter(|other| other.0 != all[0].0).map(|&(ref value, spot)| {
            Diagnostic::new(
                Code::ScopeConflict,
                spot.clone(),
                format!("`{word}` is `{value}` here, but `{}` elsewhere", all[0].0),
            )
            .also(all[0].1.clone(), "the other")
            .hint("Feelings travel from scene to scene, so all scripts of a build must agree.")
        }));
    }
}
