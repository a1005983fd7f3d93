//! A report as JSON. Tools rely on these shapes: fields may be added, but never changed.

use loiter_runtime::{Name, Site};
use loiter_stage::{CutShort, number_json, site_json};
use serde_json::{Map, Value as Json, json};

use crate::fingerprints::{Fingerprint, MOST_IN_JSON};
use crate::lines::LineUse;
use crate::report::{Fault, Report, RuleUse};
use crate::roles::RoleUse;
use crate::shares::Uneven;
use crate::tally::{Micros, Outcomes, Sighting, Spell, seconds};

impl Report<'_> {
    /// All of it as one object.
    pub fn json(&self) -> Json {
        let scenes = self.scenes.iter().map(|&(script, count)| (self.name(script), count));
        let faults = self.faults.iter().map(|fault| self.fault_json(fault));
        let actions = self.actions.iter().map(|&(action, sum)| self.action_json(action, sum));
        let spells = self.idle_spells();
        let compared = self.compared(MOST_IN_JSON);
        let similarity = self.by_tag(|a| {
            compared.iter().chain([&a]).map(|b| (b.tag.as_str(), a.similarity(b))).collect()
        });
        let cuts = self.cuts.iter().map(|(cut, first)| self.cut_json(cut, first));
        let mut all = json!({
            "runs": self.plan.runs,
            "seed": self.plan.seed(0),
            "seconds": number_json(self.production.stage.seconds),
            "actors": self.actor_count(),
            "scenes": scenes.collect::<Json>(),
            "faults": faults.collect::<Json>(),
            "rules": self.rules.iter().map(|rule| self.rule_json(rule)).collect::<Json>(),
            "states": self.roles.iter().flat_map(|role| self.states_json(role)).collect::<Json>(),
            "actions": actions.collect::<Json>(),
            "roles": self.roles.iter().map(|role| self.role_json(role)).collect::<Json>(),
            "longest_idle": spells.first().map(|(role, spell)| self.spell_json(role, spell)),
            "uneven_shares": self.uneven.iter().map(|it| self.shares_json(it)).collect::<Json>(),
            "fingerprints": self.by_tag(|fingerprint| self.fingerprint_json(fingerprint)),
            "similarity": similarity,
            "lines": self.lines.iter().map(|line| self.line_json(line)).collect::<Json>(),
            "cut_short": cuts.collect::<Json>(),
            "shortfalls": self.shortfalls(),
            "passed": self.passes(),
        });
        for (key, value) in self.lives.iter().flat_map(|lives| lives.json(self)) {
            all[key] = value;
        }
        all
    }

    /// As in `run --format jsonl`, but that there is always a `cell`.
    fn source(&self, site: Site) -> Map<String, Json> {
        let script = ("script", self.name(site.script).into());
        let fields = [script].into_iter().chain(site_json(self.production, site));
        let mut source: Map<_, _> = fields.map(|(key, value)| (key.to_owned(), value)).collect();
        source.entry("cell").or_insert_with(|| self.production.describe_site(site).into());
        source
    }

    fn rule_json(&self, rule: &RuleUse) -> Json {
        let mut entry = self.source(rule.site);
        entry.extend(rule.action.map(|action| ("action".into(), self.name(action).into())));
        entry.insert("fired".into(), rule.fired.times.into());
        entry.insert("runs".into(), rule.fired.runs.into());
        entry.extend(rule.has_faulted.then(|| ("faulted".into(), true.into())));
        entry.into()
    }

    fn fault_json(&self, Fault { site, kind, first }: &Fault) -> Json {
        let mut entry = Json::from(self.source(*site));
        entry["why"] = kind.as_str().into();
        self.with_sighting(entry, first)
    }

    fn cut_json(&self, cut: &CutShort, first: &Sighting) -> Json {
        let mut entry = cut.site.map(|site| self.source(site)).unwrap_or_default();
        entry.extend(cut.action.map(|action| ("action".into(), self.name(action).into())));
        entry.insert("closing_seconds".into(), number_json(cut.closing_seconds));
        entry.insert("message".into(), cut.advice(self.production).into());
        self.with_sighting(entry.into(), first)
    }

    fn line_json(&self, LineUse { id, text, group, said }: &LineUse) -> Json {
        json!({"id": id, "group": self.name(*group), "text": text, "said": said.times, "runs": said.runs})
    }

    pub(crate) fn with_sighting(&self, mut entry: Json, first: &Sighting) -> Json {
        entry["runs"] = first.runs.into();
        entry["seed"] = self.plan.seed(first.run).into();
        entry["t"] = time_json(first.at);
        entry["location"] = first.location.as_deref().into();
        entry["command"] = self.plan.command(first.run).into();
        entry
    }

    fn action_json(&self, action: Name, sum: Outcomes) -> Json {
        json!({
            "action": self.name(action), "started": sum.started, "finished": sum.finished,
            "failed": sum.failed, "cancelled": sum.cancelled, "seconds": time_json(sum.time),
        })
    }

    fn states_json(&self, role: &RoleUse) -> impl Iterator<Item = Json> {
        role.states.iter().map(|state| {
            json!({
                "script": self.name(role.script), "role": self.name(role.role),
                "state": self.name(state.state), "entered": state.entered,
                "seconds": time_json(state.time),
            })
        })
    }

    fn role_json(&self, role: &RoleUse) -> Json {
        json!({
            "script": self.name(role.script), "role": self.name(role.role),
            "seconds": time_json(role.time()), "idle_seconds": time_json(role.idling),
            "longest_idle": role.longest_idle.as_ref().map(|spell| self.spell_json(role, spell)),
        })
    }

    fn shares_json(&self, Uneven { role, location, actors }: &Uneven) -> Json {
        let actors = actors.iter().map(
            |(actor, it)| json!({"actor": actor, "fired": it.fired, "seconds": time_json(it.time)}),
        );
        json!({"script": self.name(role.0), "role": self.name(role.1), "location": location, "actors": actors.collect::<Json>()})
    }

    fn spell_json(&self, role: &RoleUse, spell: &Spell) -> Json {
        json!({
            "seconds": time_json(spell.length), "actor": spell.actor,
            "script": self.name(role.script), "role": self.name(role.role),
            "state": self.name(spell.state), "seed": self.plan.seed(spell.run),
            "t": time_json(spell.from), "command": self.plan.command(spell.run),
        })
    }

    fn fingerprint_json(&self, fingerprint: &Fingerprint) -> Json {
        let ranked = fingerprint.ranked(self.production).into_iter();
        ranked.map(|(actions, count)| json!({"actions": actions, "count": count})).collect()
    }

    fn by_tag(&self, value: impl Fn(&Fingerprint) -> Json) -> Json {
        self.fingerprints.iter().map(|it| (it.tag.as_str(), value(it))).collect()
    }
}

pub(crate) fn time_json(time: Micros) -> Json {
    number_json(seconds(time))
}
