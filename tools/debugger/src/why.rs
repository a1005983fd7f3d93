//! The runtime's answer to "Why not?", as the page shows it.

use loiter_runtime::{ActorId, Explanation, Standing};
use loiter_stage::{Prospect, View, explanation_text};

use crate::log::rounded;
use crate::shapes::{self, Verdict, Why};
use crate::table::rule_key;

const MOST_PLACES: usize = 200;

pub fn why(view: &View, actor: ActorId, has_lives: bool) -> Why {
    let rule = |explanation: &Explanation| Verdict {
        scope: has_lives.then(|| view.scope_text(actor, explanation.location)),
        ..verdict(view, actor, explanation)
    };
    let places = view.prospects(actor);
    Why {
        rules: view.why(actor).iter().map(rule).collect(),
        free: view.why_free(actor),
        more_places: places.len().saturating_sub(MOST_PLACES),
        places: listed(view, places),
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

fn verdict(view: &View, actor: ActorId, explanation: &Explanation) -> Verdict {
    let (production, site) = (view.production(), explanation.site);
    let obstacle = explanation.obstacle.as_ref();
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
        key: rule_key(&production.symbols, site),
        title: view.cell(site).map_or("a rule", |cell| cell.rule.unwrap_or(cell.text)).to_owned(),
        place,
        standing: explanation.standing.as_str(),
        message: explanation_text(view, explanation),
        condition,
        score: explanation.score,
        scope: None,
        places: listed(view, view.refusals(actor, explanation)),
    }
}
