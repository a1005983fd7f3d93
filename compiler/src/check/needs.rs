//! Finds needs that only ever move one way.

use super::Review;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Change, Edit};
use crate::syntax::Assignment;

pub(super) fn check(review: &mut Review) {
    let (script, neighbours) = (review.script, review.neighbours);
    if script.rules.is_empty() || !neighbours.has_all_around(script) {
        return;
    }
    for (relation, rate, spot) in script.lives.needs.iter().filter(|need| need.1 != 0.0) {
        let (name, is_rising) = (script.relations[*relation].name, *rate > 0.0);
        let changes = neighbours.changes_to(name);
        if changes.iter().any(|(_, change)| may_meet(change, is_rising)) {
            continue;
        }
        let name = review.spelling(name);
        let (moves, end, met) = if is_rising { ("rises", 1, 0) } else { ("falls", 0, 1) };
        let message =
            format!("nothing meets the need `{name}`: it {moves} to {end} and stays there");
        let finding = Diagnostic::new(Code::UnmetNeed, spot.clone(), message);
        let finding = match changes.first() {
            Some((_, change)) => finding.also(change.spot.clone(), "this does not take it back"),
            None => finding,
        };
        review.report(None, finding.hint(format!(
            "Write `{name}(.me) = {met}` under `ADD_DEFERRED` in the rule that meets it. If only the game does, write `allow unmet-need`."
        )));
    }
}

fn may_meet(change: &Change, is_rising: bool) -> bool {
    let Edit::Count(how, amount) = &change.edit else { return false };
    let Some(number) = amount.constant().and_then(|amount| amount.number()) else { return true };
    let (lowers, raises) = match how {
        Assignment::Set => (number < 1.0, number > 0.0),
        Assignment::Increase => (number < 0.0, number > 0.0),
        Assignment::Decrease => (number > 0.0, number < 0.0),
    };
    if is_rising { lowers } else { raises }
}
