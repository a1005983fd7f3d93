//! The fields that the JSON has for a stage with lives.

use loiter_stage::number_json;
use serde_json::{Value as Json, json};

use super::report::{Expected, LivesReport, Place, Refusal};
use super::tally::Pastimes;
use crate::json::time_json;
use crate::report::Report;

impl LivesReport<'_> {
    pub fn json(&self, report: &Report) -> [(&'static str, Json); 5] {
        let routines = report.routines.iter().map(|&(script, count)| (report.name(script), count));
        [
            ("routines", routines.collect()),
            ("crowds", self.places.iter().map(|place| self.crowd_json(place)).collect()),
            ("turned_away", self.refusals.iter().map(|it| refusal_json(report, it)).collect()),
            ("time", self.people.iter().map(person_json).collect()),
            (
                "expectations",
                self.expectations.iter().map(|it| expected_json(report, it)).collect(),
            ),
        ]
    }

    fn crowd_json(&self, place: &Place) -> Json {
        let crowd = self.crowd(place);
        json!({
            "location": place.name,
            "mean": crowd.map(|hour| hour.map(|(mean, _)| number_json(mean))),
            "most": crowd.map(|hour| hour.map(|(_, most)| most)),
        })
    }
}

fn refusal_json(report: &Report, Refusal { reason, times, actors, first, .. }: &Refusal) -> Json {
    let actors: Json = actors.iter().copied().collect();
    report.with_sighting(json!({"why": reason.as_str(), "times": times, "actors": actors}), first)
}

fn person_json(&(actor, Pastimes(times)): &(&str, Pastimes)) -> Json {
    let [walking, acting, idle] = times.map(time_json);
    json!({"actor": actor, "walking_seconds": walking, "acting_seconds": acting, "idle_seconds": idle})
}

fn expected_json(report: &Report, Expected { expectation, verdicts }: &Expected) -> Json {
    let first_unmet = verdicts.first_unmet.as_ref().map(|miss| {
        report.with_sighting(json!({"day": miss.day, "message": miss.why}), &miss.sighting)
    });
    json!({
        "when": expectation.when.to_string(), "that": expectation.that,
        "file": expectation.file, "line": expectation.line,
        "met": verdicts.met, "unmet": verdicts.unmet, "first_unmet": first_unmet,
    })
}
