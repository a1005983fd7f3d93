//! Resolves `WITH` and `NEXT_ROLE`.

use std::sync::Arc;

use loiter_runtime::limits;

use super::plain_cells::bad_value;
use super::values::{Setting, Want};
use super::variables::Variables;
use super::{Outcome, Resolver, Stop, over_limit};
use crate::cell::{Cell, Spot};
use crate::diagnostic::{Code, Diagnostic, counted};
use crate::ir::{Action, Constant, Formula, Partner, Rule, Value, ValueKind};
use crate::names::Word;
use crate::syntax::{Expr, Item, Part, parse_parts};

const EXAMPLE: &str =
    "Write, say, `Partner does follow(.me)`, where the precondition gives `Partner` its value.";

impl Resolver<'_> {
    pub(super) fn partners(
        &mut self,
        cell: &Arc<Cell>,
        variables: &mut Variables,
    ) -> Outcome<Vec<Partner>> {
        self.refuse_company_in_a_routine(&cell.whole())?;
        let (parts, is_sound) = parse_parts(cell, self.report);
        let (mut partners, mut acting): (Vec<Partner>, _) = (Vec::new(), None);
        for Part { who, becomes, what } in parts.iter().filter(|_| is_sound) {
            let spot = cell.spot(what.span());
            let at = match who {
                Some(who) => self.partner(cell, who, &mut partners, variables)?,
                None => acting.ok_or_else(|| {
                    bad_value(spot.clone(), "this does not say who does it").hint(EXAMPLE)
                })?,
            };
            let partner = &mut partners[at];
            if who.is_some()
                && if *becomes { partner.next_role.is_some() } else { !partner.actions.is_empty() }
            {
                let error = Diagnostic::new(
                    Code::Duplicate,
                    spot,
                    "this partner has been given that already",
                );
                return Err(error
                    .hint("For several actions in turn, write `Partner does lift, carry`.")
                    .into());
            } else if *becomes {
                let role = self.name(cell, &what.head)?;
                partner.next_role = Some(self.role_to_take(role, &spot)?);
            } else {
                partner.actions.push(self.partners_action(cell, what, variables)?);
            }
            acting = (!becomes).then_some(at);
        }
        match (is_sound, partners.is_empty()) {
            (true, false) => Ok(partners),
            (true, true) => {
                Err(bad_value(cell.whole(), "there is no partner here").hint(EXAMPLE).into())
            }
            (false, _) => Err(Stop::Quietly),
        }
    }

    pub(super) fn next_role(&mut self, cell: &Arc<Cell>) -> Outcome<usize> {
        self.refuse_company_in_a_routine(&cell.whole())?;
        let role = self.one_name(cell)?;
        self.role_to_take(role, &cell.whole())
    }

    /// Its place among `partners`, to which it is added if it is new.
    fn partner(
        &mut self,
        cell: &Arc<Cell>,
        who: &Expr,
        partners: &mut Vec<Partner>,
        variables: &mut Variables,
    ) -> Outcome<usize> {
        let spot = cell.spot(who.span);
        let not_a_partner = || {
            bad_value(spot.clone(), "a partner is a variable that stands for another actor")
                .hint(EXAMPLE)
        };
        let who = self
            .lowering(cell, Setting::Rule, variables)
            .finished(who, Want::Anything)?
            .variable()
            .ok_or_else(not_a_partner)?;
        if let Some(known) = partners.iter().position(|partner| partner.who == who) {
            return Ok(known);
        } else if partners.len() == limits::PARTNERS {
            return Err(over_limit(spot, limits::PARTNERS, "partners in this rule").into());
        }
        partners.push(Partner { who, actions: Vec::new(), next_role: None });
        Ok(partners.len() - 1)
    }

    fn partners_action(
        &mut self,
        cell: &Arc<Cell>,
        item: &Item,
        variables: &mut Variables,
    ) -> Outcome<crate::ir::Call> {
        let call = self
            .lowering(cell, Setting::Rule, variables)
            .own_name(item, "one of the game's actions, such as `follow(.me)`")?;
        let played = self.played(
            cell,
            call,
            &call.args.iter().map(|arg| (cell, arg)).collect::<Vec<_>>(),
            variables,
        )?;
        if variables.prompt.take().is_some() {
            let error = Diagnostic::new(
                Code::Misplaced,
                cell.spot(item.span()),
                "a partner cannot be given a `.line`",
            );
            return Err(error
                .hint("Use `.converse`, and name the partner as the line's `SPEAKER`.")
                .into());
        }
        Ok(played)
    }

    fn role_to_take(&self, role: Word, spot: &Spot) -> Outcome<usize> {
        let index = self.role_index(role, spot)?;
        if self.roles[index].max == Some(0) {
            let error = bad_value(spot.clone(), "nobody can take this role, since its `MAX` is 0");
            return Err(error.hint("To keep it for those who change to it, give it a `MAX`, `MIN` 0 and `JOIN` `no`.").into());
        }
        Ok(index)
    }

    fn refuse_company_in_a_routine(&self, spot: &Spot) -> Outcome<()> {
        if !self.lives.is_routine {
            return Ok(());
        }
        let error = Diagnostic::new(
            Code::Misplaced,
            spot.clone(),
            "a routine is played alone, with no partners and no roles",
        );
        Err(error.hint("Put this in the script of a place that both visit.").into())
    }
}

/// Sees that each of the partners' actions has one of the rule's to go with.
pub(super) fn fit_partners(rule: &mut Rule, cell: &Arc<Cell>) -> Outcome<()> {
    if let Action::None = rule.action {
        let value =
            Value { span: cell.whole().span, kind: ValueKind::Constant(Constant::Number(0.0)) };
        rule.action = Action::Wait(Some(Formula { cell: cell.clone(), value }));
    }
    let (own, longest) = (
        rule.actions().count(),
        rule.partners.iter().map(|it| it.actions.len()).max().unwrap_or(0),
    );
    let (message, hint) = if !rule
        .actions()
        .all(|action| matches!(action, Action::Play(_) | Action::Wait(_)))
    {
        (
            "`WITH` goes only with the game's actions and `.wait`".to_owned(),
            "Give the joint action a rule of its own, which may be a way of a task.",
        )
    } else if longest > own {
        (
            format!("a partner has {longest} actions, but the rule has {}", counted(own, "action")),
            "The lists go step by step together. Fill the rule's own with `.wait(0)`.",
        )
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(Code::Misplaced, cell.whole(), message).hint(hint).into())
}
