//! The words and figures that the terminal's report and the page have in common.

use std::borrow::Cow;

use loiter_compiler::tooling::{counted, quote};
use loiter_runtime::{Name, Site};
use rustc_hash::FxHashMap;

use crate::report::{Fault, Report, RuleUse};
use crate::roles::RoleUse;
use crate::tally::{Micros, Sighting, Spell, seconds};

impl Report<'_> {
    /// Such as `100 runs of 6 min with 9 actors, seeds 1 to 100`.
    pub(crate) fn extent(&self) -> String {
        let (runs, first) = (self.plan.runs, self.plan.seed(0));
        let seeds = match runs {
            0 | 1 => format!("seed {first}"),
            _ => format!("seeds {first} to {}", self.plan.seed(runs - 1)),
        };
        format!(
            "{} of {} with {}, {seeds}",
            counted(runs as usize, "run"),
            duration((self.production.stage.seconds * 1e6) as Micros),
            counted(self.actor_count(), "actor"),
        )
    }

    /// How many rules fired, and how many there are. One that several scripts include counts once.
    pub(crate) fn rule_coverage(&self) -> (usize, usize) {
        let written = self.written_rules();
        let fired = written.values().filter(|uses| uses.iter().any(|it| it.fired.times > 0));
        (fired.count(), written.len())
    }

    /// By the place where a rule is written, its use in each script that has it.
    fn written_rules(&self) -> FxHashMap<String, Vec<&RuleUse>> {
        let mut written = FxHashMap::<_, Vec<_>>::default();
        for rule in &self.rules {
            written.entry(self.production.describe_site(rule.site)).or_default().push(rule);
        }
        written
    }

    /// How many lines were said, and how many there are.
    pub(crate) fn line_coverage(&self) -> (usize, usize) {
        (self.lines.iter().filter(|line| line.said.times > 0).count(), self.lines.len())
    }

    /// How many states were seen, and how many there are.
    pub(crate) fn state_coverage(&self) -> (usize, usize) {
        let states = || self.roles.iter().flat_map(|role| &role.states);
        (states().filter(|state| state.entered > 0).count(), states().count())
    }

    /// What kind of thing was never seen, and which. A script that never started stands for all of its
    /// rules and states, and a role that nobody had for its states. A rule comes with its site, and only if
    /// it fired in no script.
    pub(crate) fn unseen(&self) -> Vec<(&'static str, String, Option<Site>)> {
        let (mut unseen, mut written) = (Vec::new(), self.written_rules());
        let (mut later_rules, mut later_roles) = (&self.rules[..], &self.roles[..]);
        for &(script, scenes) in &self.scripts {
            let (rules, roles);
            (rules, later_rules) =
                later_rules.split_at(later_rules.partition_point(|it| it.site.script == script));
            (roles, later_roles) =
                later_roles.split_at(later_roles.partition_point(|it| it.script == script));
            if scenes == 0 {
                // One that only declares names for others has nothing to show.
                unseen.extend(
                    (!rules.is_empty()).then(|| ("script", self.name(script).into(), None)),
                );
                continue;
            }
            for rule in rules {
                let place = self.production.describe_site(rule.site);
                let Some(uses) = written.remove(&place) else { continue };
                if uses.iter().all(|it| it.fired.times == 0 && !it.has_faulted) {
                    let owner =
                        if uses.len() == 1 { self.in_script(script) } else { String::new() };
                    let what = format!("{}{owner} ({place})", self.rule_title(rule));
                    unseen.push(("rule", what, Some(uses[0].site)));
                }
            }
            for role in roles {
                let states: Vec<_> = role.states.iter().filter(|it| it.entered == 0).collect();
                let title = self.role_title(role);
                if states.len() == role.states.len() {
                    unseen.push(("role", title, None));
                } else {
                    let names = states.iter().map(|state| self.name(state.state));
                    unseen.extend(
                        names.map(|state| ("state", format!("{state}, for {title}"), None)),
                    );
                }
            }
        }
        for line in self.lines.iter().filter(|line| line.said.times == 0) {
            let (id, group) = (line.id, self.name(line.group));
            unseen.push((
                "line",
                format!("{id}, of the group {group}: {}", quote(line.text)),
                None,
            ));
        }
        unseen
    }

    /// A rule's name, or else its action's.
    pub(crate) fn rule_title(&self, rule: &RuleUse) -> Cow<'_, str> {
        let name = self.production.symbols.cell(rule.site).and_then(|cell| cell.rule);
        let action = || rule.action.map_or("(unnamed)".into(), |action| self.name(action));
        name.map_or_else(action, Cow::from)
    }

    /// Nothing if there is only the one script.
    pub(crate) fn in_script(&self, script: Name) -> String {
        if self.scripts.len() > 1 { format!(" in {}", self.name(script)) } else { String::new() }
    }

    pub(crate) fn role_title(&self, role: &RoleUse) -> String {
        let name = self.name(role.role);
        let name = if role.role == Name::ascii("any") { "anyone" } else { &name };
        format!("{name}{}", self.in_script(role.script))
    }

    pub(crate) fn fault_title(&self, Fault { site, kind, .. }: &Fault) -> String {
        let place = self.production.describe_site(*site);
        let meaning = (self.plan.explain)(*kind);
        format!("{place}{}: {meaning} [{}]", self.in_script(site.script), kind.as_str())
    }

    pub(crate) fn extent_of(&self, first: &Sighting) -> String {
        format!(
            "In {} of {}. First with seed {}, at {} in {}.",
            first.runs,
            counted(self.plan.runs as usize, "run"),
            self.plan.seed(first.run),
            clock(first.at),
            first
                .location
                .as_ref()
                .map_or("a routine".into(), |name| format!("the location {name}"))
        )
    }

    pub(crate) fn spell_story(&self, Spell { actor, state, from, .. }: &Spell) -> String {
        format!("{actor}, in the state {}, from {}", self.name(*state), clock(*from))
    }
}

/// Such as `4.5 s`, `2 min 5 s` or `31 h 20 min`.
pub(crate) fn duration(time: Micros) -> String {
    let (tenths, whole) = ((time + 50_000) / 100_000, (time + 500_000) / 1_000_000);
    let minutes = (whole + 30) / 60;
    let two = |large: u128, unit: &str, small: u128, subunit: &str| match small {
        0 => format!("{} {unit}", grouped(large)),
        _ => format!("{} {unit} {small} {subunit}", grouped(large)),
    };
    match whole {
        _ if tenths == 0 => format!("{} s", seconds(time)),
        0..60 => format!("{} s", tenths as f64 / 10.0),
        60..3600 => two(whole / 60, "min", whole % 60, "s"),
        _ => two(minutes / 60, "h", minutes % 60, "min"),
    }
}

/// A moment of a run, to the second, as `loiter run` shows it.
fn clock(time: Micros) -> String {
    let whole = time / 1_000_000;
    match whole / 3600 {
        0 => format!("{}:{:02}", whole / 60, whole % 60),
        hours => format!("{hours}:{:02}:{:02}", whole / 60 % 60, whole % 60),
    }
}

/// Such as `12,500`.
pub(crate) fn grouped(count: impl Into<u128>) -> String {
    let count = count.into();
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

/// From 0 to 1, and 0 of nothing.
pub(crate) fn share(part: impl Into<u128>, whole: impl Into<u128>) -> f64 {
    part.into() as f64 / whole.into().max(1) as f64
}

/// Only nothing is `0%`, and only everything `100%`.
pub(crate) fn percent(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 if share > 0.0 => "<1%".into(),
        100.0 if share < 1.0 => ">99%".into(),
        rounded => format!("{rounded}%"),
    }
}

pub(crate) fn cosine(similarity: Option<f64>) -> String {
    similarity.map_or_else(|| "-".into(), |cosine| format!("{cosine:.2}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_carries_into_the_larger_unit() {
        let times = [0.0, 0.02, 4.54, 59.96, 125.0, 3599.7, 7190.0, 4_500_000.0];
        let expected = ["0 s", "0.02 s", "4.5 s", "1 min", "2 min 5 s", "1 h", "2 h", "1,250 h"];
        assert_eq!(times.map(|seconds: f64| duration((seconds * 1e6) as Micros)), expected);
    }

    #[test]
    fn rounding_hides_neither_the_rare_case_nor_the_exception() {
        let expected = ["0%", "<1%", "50%", ">99%", "100%"];
        assert_eq!([0.0, 0.001, 0.5, 0.999, 1.0].map(percent), expected);
    }
}
