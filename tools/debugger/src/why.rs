//! The runtime's answer to "Why not?", as the page shows it.

use std::path::Path;

use loiter_compiler::tooling::folded;
use loiter_runtime::{ActorId, Explanation, Site, Standing};
use loiter_stage::{Prospect, View, explanation_text};

use crate::log::rounded;
use crate::rule_keys::RuleKeys;
use crate::shapes::{self, Verdict, Why};
use crate::time::Cursor;
use crate::timeline::Timeline;

const MOST_PLACES: usize = 200;

/// The rule that was chosen, and how all of its scene's stood just before it fired.
pub type Choice = (Site, Vec<Explanation>);

/// An actor's latest choice among the first `count` entries, if it was made at this very instant.
pub fn choice_at(
    timeline: &mut Timeline,
    keys: &RuleKeys,
    at: Cursor,
    count: usize,
    name: &str,
) -> Option<Choice> {
    let view = timeline.seek(at).0.player.view();
    let (actor, symbols, log) =
        (view.actor_named(name)?, view.production().symbols.clone(), &timeline.log);
    let now =
        log.lane(name, count).0.iter().rev().take_while(|&&it| log.entries[it].time == at.time);
    let fired: Vec<_> =
        now.filter(|&&it| log.is_firing(it)).map(|&it| log.entries[it].rule(keys)).collect();
    let last = fired.first()?;
    let earlier = fired[1..].iter().filter(|&it| it == last).count();
    let choices = timeline.choices_at(at.time, actor, &symbols).into_iter();
    choices.filter(|choice| keys.of(&symbols, choice.0) == *last).nth(earlier)
}

pub fn why(
    view: &View,
    keys: &RuleKeys,
    actor: ActorId,
    has_lives: bool,
    choice: Option<Choice>,
) -> Why {
    let rule = |explanation: &Explanation| Verdict {
        scope: has_lives.then(|| view.scope_text(actor, explanation.location)),
        ..verdict(view, keys, actor, explanation)
    };
    let (places, mut rules, is_at_choice) =
        (view.prospects(actor), view.why(actor), choice.is_some());
    choice.into_iter().for_each(|choice| turn_back(&mut rules, choice));
    Why {
        rules: rules.iter().map(rule).collect(),
        is_at_choice,
        free: view.why_free(actor),
        more_places: places.len().saturating_sub(MOST_PLACES),
        places: listed(view, places),
    }
}

/// Puts the rules of one scene back to how they stood at a choice. Of what was or is under way, the
/// present says more.
fn turn_back(rules: &mut Vec<Explanation>, (chosen, earlier): Choice) {
    for then in earlier {
        match rules.iter_mut().find(|now| (now.site, now.location) == (then.site, then.location)) {
            Some(now) if then.site == chosen && now.standing == Standing::Running => {}
            Some(_) if then.standing == Standing::Running => {}
            Some(now) => *now = then,
            None => rules.push(then),
        }
    }
}

fn listed(view: &View, places: Vec<Prospect>) -> Vec<shapes::Prospect> {
    let place = |Prospect { location, metres, standing, message }| shapes::Prospect {
        place: view.location(location).into(),
        metres: rounded(metres),
        standing,
        message,
    };
    places.into_iter().take(MOST_PLACES).map(place).collect()
}

fn verdict(view: &View, keys: &RuleKeys, actor: ActorId, explanation: &Explanation) -> Verdict {
    let (production, site) = (view.production(), explanation.site);
    let obstacle = explanation.obstacle.as_ref().filter(|_| explanation.standing != Standing::Lost);
    let condition = obstacle.and_then(|obstacle| {
        let (text, span) = (view.cell(obstacle.site)?.text, &obstacle.span);
        Some(
            [text.get(..span.start)?, text.get(span.clone())?, text.get(span.end..)?]
                .map(str::to_owned),
        )
    });
    let blamed =
        obstacle.filter(|_| matches!(explanation.standing, Standing::Fails | Standing::OutOfHours));
    let place = production.describe_site(blamed.map_or(site, |obstacle| obstacle.site));
    Verdict {
        key: keys.of(&production.symbols, site),
        title: view.cell(site).map_or("a rule", |cell| cell.rule.unwrap_or(cell.text)).to_owned(),
        place,
        standing: explanation.standing.as_str(),
        message: explanation_text(view, explanation),
        condition,
        score: explanation.score.or(explanation.weight),
        has_lost: explanation.defeat.is_some(),
        is_included: is_included(view, site),
        scope: None,
        places: listed(view, view.refusals(actor, explanation)),
    }
}

/// A script has the name of its own file or sheet.
fn is_included(view: &View, site: Site) -> bool {
    let Some(cell) = view.cell(site) else { return false };
    let stem = Path::new(cell.file).file_stem().unwrap_or_default().to_string_lossy();
    let letters = |name: &str| folded(name).replace(|it: char| !it.is_alphanumeric(), "");
    letters(cell.sheet.unwrap_or(&stem)) != letters(&view.name(site.script))
}
