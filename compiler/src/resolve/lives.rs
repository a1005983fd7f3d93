//! Resolves the declarations `routine`, `director`, `offers`, `need`, `lasts`, `measured`, `fails` and `pace`.

use std::sync::Arc;

use loiter_runtime::bytecode::{Arithmetic, Kind, Length, Rate, Scope};
use loiter_runtime::limits;
use rustc_hash::FxHashMap;

use super::built_ins::{BuiltIn, Meaning};
use super::plain_cells::{bad_value, yes_or_no};
use super::ranges::backward_range;
use super::values::{Lowering, Setting};
use super::variables::Variables;
use super::{Merged, Outcome, Resolver, Stop, over_limit};
use crate::cell::{Cell, Spot};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Function, RelationId, Script};
use crate::names::Names;
use crate::syntax::{Assignment, Expr, ExprKind, Item, parse_needs};
use crate::table::{Column, Declaration, Record, Table};

impl Resolver<'_> {
    pub(super) fn declare_routine(&mut self, record: &Record, kind: Declaration) -> Outcome<()> {
        (self.lives.is_routine, self.lives.are_used) = (true, true);
        self.lives.is_director |= kind == Declaration::Director;
        let word = kind.word();
        match record.get(Column::Value) {
            Some(value) if !matches!(yes_or_no(value), Ok(true)) => Err(bad_value(value.whole(), format!("`{word}` takes no value"))
                .hint(format!("A {word} has the name of its file or sheet. If this is no {word}, remove the whole declaration."))
                .into()),
            _ => Ok(()),
        }
    }

    pub(super) fn declare_needs(&mut self, cell: &Arc<Cell>) -> Outcome<()> {
        self.lives.are_used = true;
        let (needs, mut is_sound) = parse_needs(cell, self.report);
        for (item, rate) in &needs {
            let variables = &mut Variables::default();
            let declared =
                self.lowering(cell, Setting::Constant, variables).declare_need(item, rate.as_ref());
            is_sound &= self.recover(declared).is_some();
        }
        if is_sound { Ok(()) } else { Err(Stop::Quietly) }
    }

    /// Takes in `offers` and `lasts`, once all names are known, and refuses what a routine cannot have.
    pub(super) fn declare_lives(&mut self, merged: &Merged) {
        for record in merged.by_precedence.iter().flat_map(|document| document.records()) {
            let declared = match record.declaration() {
                _ if self.lives.is_routine
                    && let Some(error) = refuse_in_a_routine(record) =>
                {
                    Err(error.into())
                }
                Some((Declaration::Offers, cell)) => self.declare_offers(cell),
                Some((kind @ (Declaration::Lasts | Declaration::Measured), cell)) => {
                    self.each_declared(cell, |cell, item| cell.declare_length(item, kind))
                }
                Some((Declaration::Fails, cell)) => {
                    self.each_declared(cell, |cell, item| cell.declare_rate(item, Rate::Fails))
                }
                Some((Declaration::Pace, cell)) => {
                    self.each_declared(cell, |cell, item| cell.declare_rate(item, Rate::Pace))
                }
                _ => Ok(()),
            };
            self.recover(declared);
        }
    }

    pub(super) fn is_a_need(&self, relation: RelationId) -> bool {
        self.lives.needs.iter().any(|need| need.0 == relation)
    }

    fn declare_offers(&mut self, cell: &Arc<Cell>) -> Outcome<()> {
        self.lives.are_used = true;
        for (offer, spot) in self.name_list(cell)? {
            if self.lives.offers.iter().any(|known| known.0 == offer) {
                continue;
            } else if self.lives.offers.len() == limits::LIST_ENTRIES {
                return Err(over_limit(spot, limits::LIST_ENTRIES, "offers in this script").into());
            }
            self.lives.offers.push((offer, spot));
        }
        Ok(())
    }
}

impl Lowering<'_, '_> {
    fn declare_need(&mut self, item: &Item, rate: Option<&Expr>) -> Outcome<()> {
        let spot = self.spot(rate.map_or(item.span(), |rate| item.span().to(rate.span)));
        let wrong = |message: &str| {
            Err(bad_value(spot.clone(), message)
                .hint("Write, say, `hunger(who) = 0.2 rising 0.08`.")
                .into())
        };
        let (call, first) = match (&item.head.kind, &item.assignment) {
            (ExprKind::Call(call), Some((_, first))) if call.args.len() == 1 => (call, first),
            _ => return wrong("a need names its actor, and has a number to start at"),
        };
        let Some(rate) = rate else {
            return wrong("a need says how much it is `rising` or `falling` in an hour");
        };
        let rate = self.resolver.constant_number(self.cell, rate)?;
        if !(0.0..=1.0).contains(&self.resolver.constant_number(self.cell, first)?) {
            return wrong("a need is from 0 to 1");
        } else if rate.abs() > limits::NEED_RATE {
            return wrong(&format!("a need moves by at most {} in an hour", limits::NEED_RATE));
        }
        self.declare_relation(item, Scope::Actor, Kind::Fact)?;
        let Some(id) = self.resolver.counter_named(&call.name.text) else { return Ok(()) };
        let needs = &mut self.resolver.lives.needs;
        match needs.iter().find(|need| need.0 == id) {
            None => needs.push((id, rate, spot)),
            Some((_, other, first)) if *other != rate => return given_twice("need", spot, first),
            Some(_) => {}
        }
        Ok(())
    }

    fn declare_length(&mut self, item: &Item, kind: Declaration) -> Outcome<()> {
        self.resolver.lives.are_used = true;
        let spot = self.spot(item.span());
        let (ExprKind::Call(action), Some((Assignment::Set, length))) =
            (&item.head.kind, &item.assignment)
        else {
            let error = bad_value(spot, "this is not an action with the time that it takes");
            return Err(error
                .hint("Write, say, `eat = 15..30`, `wave = 2` or `carry = walk`.")
                .into());
        };
        if action.dotted || action.name.text.eq_ignore_ascii_case("go_to") {
            let error =
                bad_value(self.spot(item.head.span), "the time that this takes cannot be declared");
            return Err(error
                .hint("`lasts` is for the game's own actions. `go_to` takes as long as the walk.")
                .into());
        }
        let name = self.resolver.names.intern(&action.name.text, &self.cell.spot(action.name.span));
        // What is measured is of the whole game, and so has the actions of other scripts too.
        if kind == Declaration::Lasts {
            self.resolver.check_action(name, None, &self.cell.spot(action.name.span))?;
        }
        let (length, lives) = (self.length(length)?, &mut self.resolver.lives);
        let lasts = if kind == Declaration::Lasts { &mut lives.lasts } else { &mut lives.measured };
        match lasts.iter().find(|known| known.0 == name) {
            None if lasts.len() == limits::FACT_NAMES => {
                return Err(over_limit(
                    spot,
                    limits::FACT_NAMES,
                    "actions with a time in this script",
                )
                .into());
            }
            None => lasts.push((name, length, spot)),
            Some((_, other, first)) if *other != length => {
                return given_twice("action's time", spot, first);
            }
            Some(_) => {}
        }
        Ok(())
    }

    fn declare_rate(&mut self, item: &Item, rate: Rate) -> Outcome<()> {
        self.resolver.lives.are_used = true;
        let (spot, range) = (self.spot(item.span()), rate.range());
        let wrong = |message: String| {
            let example = if rate == Rate::Fails { "fish = 0.2" } else { "go_to = 0.8" };
            Err(bad_value(spot.clone(), message).hint(format!("Write, say, `{example}`.")).into())
        };
        let (action, share) = match (&item.head.kind, &item.assignment) {
            (ExprKind::Call(action), Some((Assignment::Set, share))) if !action.dotted => {
                (&action.name, self.resolver.constant_number(self.cell, share)?)
            }
            _ => return wrong("this is not an action with a number".into()),
        };
        if !range.contains(&share) {
            return wrong(format!("this number is from {} to {}", range.start(), range.end()));
        }
        let name = self.resolver.names.intern(&action.text, &self.cell.spot(action.span));
        let rates = &mut self.resolver.lives.rates;
        match rates.iter().find(|known| (known.0, known.1) == (rate, name)) {
            None if rates.len() == limits::FACT_NAMES => {
                return Err(over_limit(spot, limits::FACT_NAMES, "rates in this script").into());
            }
            None => rates.push((rate, name, share, spot)),
            Some((.., other, first)) if *other != share => return given_twice("rate", spot, first),
            Some(_) => {}
        }
        Ok(())
    }

    fn length(&mut self, expr: &Expr) -> Outcome<Length> {
        if expr.bare_name().is_some_and(|name| name.text.eq_ignore_ascii_case("walk")) {
            return Ok(Length::Walk);
        }
        let is_rand = |built_in: &BuiltIn| built_in.meaning == Meaning::Function(Function::Rand);
        let (ends, unit) = match &expr.kind {
            ExprKind::Compute(Arithmetic::Multiply, sides)
                if let ExprKind::Range(ends) = &sides[0].kind =>
            {
                (ends.each_ref(), self.resolver.amount(self.cell, &sides[1])?)
            }
            ExprKind::Range(ends) => (ends.each_ref(), 1.0),
            ExprKind::Call(call)
                if BuiltIn::meant_by(call).is_some_and(is_rand)
                    && let [low, high] = &call.args[..] =>
            {
                ([low, high], 1.0)
            }
            _ => ([expr; 2], 1.0),
        };
        let (low, high) = (
            self.resolver.amount(self.cell, ends[0])? * unit,
            self.resolver.amount(self.cell, ends[1])? * unit,
        );
        if low > high {
            Err(backward_range(self.spot(expr.span)))
        } else if low < 0.0 || !high.is_finite() {
            Err(bad_value(self.spot(expr.span), "a time cannot be negative, or without end").into())
        } else {
            Ok(Length::Seconds([low, high]))
        }
    }
}

/// An includer may say otherwise than what it includes, but one file may not say two things.
fn given_twice(what: &str, second: Spot, first: &Spot) -> Outcome<()> {
    if first.cell.origin != second.cell.origin {
        return Ok(());
    }
    let error = Diagnostic::new(Code::Duplicate, second, format!("this {what} is given twice"));
    Err(error.also(first.clone(), "the first").into())
}

fn refuse_in_a_routine(record: &Record) -> Option<Diagnostic> {
    use Declaration::{Closing, Cooldown, Offers, Prop, When};
    let (cell, what, why) = match (record.table, record.declaration()) {
        (Table::Roles, _) => (
            &record.anchor,
            "roles".to_owned(),
            "One actor plays it alone. To tell people apart, use `.hasTag(.me, guard)`.",
        ),
        (Table::Declarations, Some((kind @ (When | Cooldown | Closing), _))) => (
            record.get(Column::Declare)?,
            format!("`{}`", kind.word()),
            "It plays for as long as its actor has it.",
        ),
        (Table::Declarations, Some((kind @ (Offers | Prop), _))) => (
            record.get(Column::Declare)?,
            format!("`{}`", kind.word()),
            "It has no location. Declare this in the script of a place that it visits.",
        ),
        _ => return None,
    };
    Some(
        Diagnostic::new(Code::Misplaced, cell.whole(), format!("a routine has no {what}"))
            .hint(why),
    )
}

/// A need travels from scene to scene, so it moves alike in every script of a build.
pub(super) fn check_agreement(scripts: &[Script], names: &Names, report: &mut Vec<Diagnostic>) {
    let mut needs = FxHashMap::default();
    for script in scripts {
        for (relation, rate, spot) in &script.lives.needs {
            needs.entry(script.relations[*relation].name).or_insert((*rate, spot));
        }
    }
    for script in scripts.iter().filter(|_| !needs.is_empty()) {
        let counters = script
            .relations
            .iter()
            .enumerate()
            .filter(|(_, it)| it.scope == Scope::Actor && it.is_counter());
        for (id, relation) in counters {
            let Some(&(rate, first)) = needs.get(&relation.name) else { continue };
            let name = names.spelling(relation.name);
            let (spot, message) = match script.lives.needs.iter().find(|need| need.0 == id) {
                Some(need) if need.1 == rate => continue,
                Some(need) => (
                    &need.2,
                    format!("the need `{name}` moves at another rate here than elsewhere"),
                ),
                None => (
                    &relation.spot,
                    format!("`{name}` is a plain counter here, but a need elsewhere"),
                ),
            };
            report.push(
                Diagnostic::new(Code::ScopeConflict, spot.clone(), message)
                    .also(first.clone(), "the other")
                    .hint("Declare the `need` once, in a script that both `include`."),
            );
        }
    }
}
