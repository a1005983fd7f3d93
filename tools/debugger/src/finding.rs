//! Where a run that `loiter verify` saved shows what was found.

use loiter_project::Production;
use loiter_runtime::Site;

use crate::log::{Entry, Kind};
use crate::rule_keys::RuleKeys;
use crate::shapes::Finding;
use crate::table::cells_of;
use crate::timeline::Timeline;

pub fn locate(
    timeline: &mut Timeline,
    production: &Production,
    keys: &RuleKeys,
) -> Option<Finding> {
    let found = production.stage.finding.as_deref()?;
    while timeline.reach(timeline.end) {}
    let is_blamed = |site: Site| Some(production.describe_site(site)) == found.cell;
    let (log, entries) = (&timeline.log, &timeline.log.entries);
    let is_its_fault =
        |it: &Entry| it.kind == Kind::Fault && it.source.as_ref().is_some_and(|it| is_blamed(it.0));
    let fault = entries.iter().position(is_its_fault);
    let last_firing = (0..fault.unwrap_or(entries.len())).rfind(|&at| log.is_firing(at));
    let last_firing = last_firing.map(|at| &entries[at]);
    let mut cells = cells_of(production).map(|(site, _)| site);
    let blamed =
        cells.find(|&site| is_blamed(site)).and_then(|site| keys.of(&production.symbols, site));
    Some(Finding {
        says: found.says.clone(),
        time: fault.map_or(timeline.known, |at| entries[at].time),
        actor: found.actor.clone().or_else(|| Some(last_firing?.who.clone())),
        rule: blamed.or_else(|| last_firing?.rule(keys)),
    })
}
