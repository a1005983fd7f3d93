//! Finds signals and orders that no script hears.

use super::Review;
use crate::diagnostic::{Code, Diagnostic, counted};
use crate::ir::Edit;

pub(super) fn check(review: &mut Review) {
    let (script, heard) = (review.script, &review.neighbours.heard);
    let changes = review.rules().flat_map(|(id, rule)| rule.changes().map(move |it| (id, it)));
    for (rule, change) in changes.filter(|it| matches!(it.1.edit, Edit::Signal(_) | Edit::Order(_)))
    {
        let event = &script.relations[change.relation];
        if !review.neighbours.has_listeners() || heard.contains(&(event.name, event.arity)) {
            continue;
        }
        let name = review.spelling(event.name);
        let message = format!("no script reads this `{name}`, so nobody hears it");
        let finding = Diagnostic::new(Code::NeverHeard, change.spot.clone(), message);
        let finding = match heard.iter().filter(|it| it.0 == event.name).map(|it| it.1).min() {
            Some(arity) => finding.hint(format!(
                "Another script reads one with {}, and this has {}.",
                counted(arity, "argument"),
                event.arity
            )),
            None => {
                let mut others: Vec<&str> = heard.iter().map(|it| review.spelling(it.0)).collect();
                others.sort_unstable();
                finding.suggest(name, others)
            }
        };
        let hint = "Declare the event in a script that is to hear it, and test for it there.";
        review.report([rule], finding.or_hint(hint));
    }
}
