//! Finds conditions that can never be true, whatever the facts.

use std::sync::Arc;

use super::hours::Hours;
use super::logic::{Block, Preconditions, Prover};
use super::{Review, RuleId};
use crate::cell::Cell;
use crate::diagnostic::{Code, Diagnostic, listed};
use crate::ir::{Condition, Test, TestKind};

/// Of a longer condition, the parts to blame are not picked out.
const MOST_PARTS: usize = 32;

pub(super) fn check(review: &mut Review, preconditions: &mut Preconditions) {
    for (id, rule) in review.rules() {
        if rule.precondition.as_ref().is_some_and(|pre| review.is_contradictory(Some(id), pre)) {
            preconditions[id] = None;
        } else if let (Some(during), Some(pre)) = (&rule.during, &rule.precondition)
            && preconditions[id]
                .as_ref()
                .is_some_and(|all| Prover::new(review.script).is_impossible(&all.claims))
        {
            let message = "the precondition is never true in these hours, so the rule never fires";
            let finding = Diagnostic::new(Code::Contradiction, during.cell.whole(), message)
                .also(pre.cell.whole(), "this asks for other hours")
                .hint("Both must hold. To add hours, list them: `8:00-12:00, 13:00-17:00`.");
            review.report([id], finding);
            preconditions[id] = None;
        }
        for condition in rule.until.iter().chain(&rule.only_while).chain(rule.goals()) {
            review.is_contradictory(Some(id), condition);
        }
    }
    for condition in review.script.conditions() {
        review.is_contradictory(None, condition);
    }
}

impl Review<'_> {
    /// Reports the condition if it is, or else each branch of it that is.
    fn is_contradictory(
        &mut self,
        rule: Option<RuleId>,
        Condition { cell, test }: &Condition,
    ) -> bool {
        let found = self.report_clash(rule, cell, test);
        if let (false, TestKind::Either(branches)) = (found, &test.kind) {
            branches.iter().for_each(|branch| _ = self.report_clash(rule, cell, branch));
        }
        found
    }

    fn report_clash(&mut self, rule: Option<RuleId>, cell: &Arc<Cell>, test: &Test) -> bool {
        let clash = |parts: &[&Test]| {
            Prover::new(self.script)
                .is_impossible(&Block::of(0, cell, parts.iter().copied(), 0).claims)
        };
        let mut parts: Vec<&Test> = test.parts().iter().collect();
        if !clash(&parts) {
            return false;
        }
        for at in (0..parts.len()).rev().filter(|_| test.parts().len() <= MOST_PARTS) {
            let part = parts.remove(at);
            if !clash(&parts) {
                parts.insert(at, part);
            }
        }
        parts.sort_by_key(|part| part.span);
        let texts = listed(parts.iter().map(|part| cell.spot(part.span).text().to_owned()));
        let together = if parts.len() > 1 { " together" } else { "" };
        let finding = Diagnostic::new(
            Code::Contradiction,
            cell.spot(test.span),
            format!("{texts} can never be true{together}"),
        );
        let finding = finding.hint(
            "See whether a `!` or a comparison is the wrong way round, or `&` should be `|`.",
        );
        let is_about_hours = parts.iter().all(|part| Hours::of(part).is_some());
        let over_midnight = "For hours that span midnight, write, say, `.between(22:00, 6:00)`.";
        self.report(rule, if is_about_hours { finding.hint(over_midnight) } else { finding });
        true
    }
}
