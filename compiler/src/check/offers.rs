//! Finds offers that are looked for, but that no place makes.

use super::Review;
use super::questions::Reading;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::Query;
use crate::spelling::folded;

pub(super) fn check(review: &mut Review) {
    let (script, neighbours) = (review.script, review.neighbours);
    if !neighbours.has_places_for(script) {
        return;
    }
    let sought = |reading: Reading| -> Vec<_> {
        let places =
            reading.questions.into_iter().filter(|question| question.query == Query::Place);
        places
            .filter_map(|it| Some((it.args[0].symbol()?, it.cell.spot(it.args[0].span))))
            .collect()
    };
    let of_rules = review.rules().flat_map(|(id, rule)| {
        let offers = sought(Reading::of_rule(rule)).into_iter().chain(rule.open_to.iter().cloned());
        offers.map(move |offer| (Some(id), offer))
    });
    let declared = sought(Reading::of(script.conditions())).into_iter().map(|offer| (None, offer));
    let mut made = None;
    for (rule, (offer, spot)) in of_rules.chain(declared) {
        if !neighbours.makers(Some(offer)).is_empty() {
            continue;
        }
        let made = made.get_or_insert_with(|| {
            let mut made: Vec<&str> = neighbours.offers().map(|it| review.spelling(it)).collect();
            made.sort_unstable();
            made
        });
        let name = review.spelling(offer);
        let mut variables = rule.into_iter().flat_map(|id| &script.rules[id].variables);
        let message = format!("no script offers `{name}`, so no place is ever found for it");
        let finding = Diagnostic::new(Code::NeverOffered, spot, message).about_offer(name);
        let finding = match variables.find(|it| folded(&it.name) == folded(name) && it.uses == 1) {
            Some(variable) => {
                finding.hint(format!("Did you mean the variable `{}`?", variable.name))
            }
            None => finding.suggest(name, made.iter()),
        };
        review.report(rule, finding.or_hint(format!(
            "Declare `offers {name}` in the script of a place. If only the game adds it, write `allow never-offered`."
        )));
    }
}
