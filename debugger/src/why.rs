//! The runtime's answer to "Why not?", as the page shows it.

use loiter_runtime::{ActorId, Explanation, Standing};
use loiter_stage::{View, explanation_text};
use serde_json::{Value as Json, json};

use crate::table::rule_key;

pub fn why(view: &View, actor: ActorId) -> Json {
    let rules: Json =
        view.why(actor).iter().map(|explanation| verdict(view, explanation)).collect();
    json!({"rules": rules, "free": view.why_free(actor)})
}

fn verdict(view: &View, explanation: &Explanation) -> Json {
    let (production, site) = (view.production(), explanation.site);
    let obstacle = explanation.obstacle.as_ref();
    let condition = obstacle.and_then(|obstacle| {
        let (text, span) = (view.cell(obstacle.site)?.text, &obstacle.span);
        Some([text.get(..span.start)?, text.get(span.clone())?, text.get(span.end..)?])
    });
    let blamed = obstacle.filter(|_| explanation.standing == Standing::Fails);
    let place = production.describe_site(blamed.map_or(site, |obstacle| obstacle.site));
    json!({
        "key": rule_key(&production.symbols, site),
        "title": view.cell(site).map_or("a rule", |cell| cell.rule.unwrap_or(cell.text)),
        "place": place,
        "standing": explanation.standing.as_str(),
        "message": explanation_text(view, explanation),
        "condition": condition,
        "score": explanation.score,
    })
}
