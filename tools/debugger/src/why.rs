//! The runtime's answer to "Why not?", as the page shows it.

use loiter_runtime::{ActorId, Explanation, Standing};
use loiter_stage::{View, explanation_text};

use crate::shapes::{Verdict, Why};
use crate::table::rule_key;

pub fn why(view: &View, actor: ActorId) -> Why {
    let rules = view.why(actor).iter().map(|explanation| verdict(view, explanation)).collect();
    Why { rules, free: view.why_free(actor) }
}

fn verdict(view: &View, explanation: &Explanation) -> Verdict {
    let (production, site) = (view.production(), explanation.site);
    let obstacle = explanation.obstacle.as_ref();
    let condition = obstacle.and_then(|obstacle| {
        let (text, span) = (view.cell(obstacle.site)?.text, &obstacle.span);
        Some(
            [text.get(..span.start)?, text.get(span.clone())?, text.get(span.end..)?]
                .map(str::to_owned),
        )
    });
    let blamed = obstacle.filter(|_| explanation.standing == Standing::Fails);
    let place = production.describe_site(blamed.map_or(site, |obstacle| obstacle.site));
    Verdict {
        key: rule_key(&production.symbols, site),
        title: view.cell(site).map_or("a rule", |cell| cell.rule.unwrap_or(cell.text)).to_owned(),
        place,
        standing: explanation.standing.as_str(),
        message: explanation_text(view, explanation),
        condition,
        score: explanation.score,
    }
}
