//! Finds a time or a rate that is declared for an action which nothing plays.

use rustc_hash::FxHashSet;

use super::Review;
use crate::diagnostic::{Code, Diagnostic, closest};
use crate::names::Word;

pub(super) fn check(review: &mut Review) {
    let (script, neighbours) = (review.script, review.neighbours);
    let timed: FxHashSet<Word> = script.lives.lasts.iter().map(|lasts| lasts.0).collect();
    let played = script.rules.iter().flat_map(|rule| rule.played());
    let mut untimed: Vec<&str> =
        played.filter(|it| !timed.contains(it)).map(|it| review.spelling(it)).collect();
    untimed.sort_unstable();
    untimed.dedup();
    // A time holds in every script that has none of its own, so a routine may give those of its places.
    let is_all_here = neighbours.has_places_for(script)
        || (neighbours.is_whole() && !script.rules.is_empty() && !script.goes_to_places());
    let times = script.lives.lasts.iter().chain(&script.lives.measured);
    let rates = script.lives.rates.iter().map(|(_, action, _, spot)| (action, spot, "rate"));
    for (action, spot, what) in times.map(|(action, _, spot)| (action, spot, "time")).chain(rates) {
        let name = review.spelling(*action);
        if neighbours.actions.contains(action) {
            continue;
        }
        let hint = match closest(name, &untimed) {
            Some(meant) if neighbours.is_whole() => format!("Did you mean `{meant}`?"),
            // A shared list of times may have more than its includers need.
            _ if !is_all_here || script.rank(&spot.cell) > 0 => continue,
            _ => "Remove it, or spell it as it is under `ACTION`.".into(),
        };
        let message = format!("no rule plays `{name}`, so this {what} is never used");
        review
            .report(None, Diagnostic::new(Code::UnplayedAction, spot.clone(), message).hint(hint));
    }
}
