//! What a search has found, in words and as JSON.

use loiter_compiler::tooling::{counted, printable};
use loiter_project::tuning::{Dial, Target};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::rounded;
use crate::search::{Method, Search};
use crate::trial::{Standing, Trial};

/// What came of a search.
pub struct Report<'a> {
    pub(crate) search: Search<'a>,
    /// The miss of each set that was tried, in order.
    pub(crate) misses: Vec<f64>,
    /// The best set, on the search's seeds.
    pub(crate) found: Trial,
    /// That set and the scripts as they are, on other seeds.
    pub(crate) checked: Trial,
    pub(crate) written: Trial,
}

pub(crate) type Table<const COLUMNS: usize> = Vec<[String; COLUMNS]>;

impl Report<'_> {
    /// Each dial with its best value.
    pub fn values(&self) -> impl Iterator<Item = (&Dial, f64)> {
        self.search.production.stage.dials.iter().zip(self.found.values.iter().copied())
    }

    /// Whether those meet every target on the seeds that the search never saw.
    pub fn meets_all(&self) -> bool {
        self.unmet().next().is_none()
    }

    /// Whether the scripts do that as they are.
    pub fn is_met_as_written(&self) -> bool {
        let is_met = |(at, target)| self.written.standing(at, target).is_some_and(Standing::is_met);
        self.targets().iter().enumerate().all(is_met)
    }

    /// Tables to read.
    pub fn text(&self) -> String {
        let parts = [self.extent(), aligned(&self.params()), aligned(&self.standings())];
        let verdicts = self.verdicts().into_iter().map(|it| printable(&it) + "\n");
        format!("{}\n\n{}\n{}\n{}", parts[0], parts[1], parts[2], verdicts.collect::<String>())
    }

    /// One object.
    pub fn json(&self) -> Value {
        let standing = |trial: &Trial, at, target| {
            let standing = trial.standing(at, target)?;
            let Standing { mean, within, runs } = standing;
            Some(json!({ "mean": mean, "within": within, "runs": runs, "met": standing.is_met() }))
        };
        let params = self.values().map(|(Dial { knob, written, .. }, best)| {
            json!({ "param": knob.param, "script": knob.script, "written": written[0].number, "best": best })
        });
        let targets = self.targets().iter().enumerate().map(|(at, target)| {
            json!({
                "target": target.title,
                "least": target.band[0],
                "most": target.band[1],
                "written": standing(&self.written, at, target),
                "searched": standing(&self.found, at, target),
                "unseen": standing(&self.checked, at, target),
            })
        });
        let [written, searched, unseen] =
            [&self.written, &self.found, &self.checked].map(|it| it.miss(self.targets()));
        json!({
            "met": self.meets_all(),
            "params": params.collect::<Vec<_>>(),
            "targets": targets.collect::<Vec<_>>(),
            "miss": { "written": written, "searched": searched, "unseen": unseen },
            "error": self.checked.figures.as_ref().err(),
            "tries": self.misses,
        })
    }

    pub(crate) fn extent(&self) -> String {
        let Search { method, runs, checks, .. } = self.search;
        let method = if method == Method::Genetic { "genetic" } else { "random" };
        format!(
            "A {method} search tried {} of values, on {} each. The best was then played on {}.",
            counted(self.misses.len(), "set"),
            counted(runs as usize, "seed"),
            counted(checks as usize, "fresh seed"),
        )
    }

    pub(crate) fn params(&self) -> Table<4> {
        let rows = self.values().map(|(Dial { knob, range: [from, to], written, .. }, best)| {
            let mut numbers: Vec<_> =
                written.iter().flat_map(|it| it.number).map(|it| it.to_string()).collect();
            numbers.dedup();
            let place = knob.script.as_ref().map(|it| format!(" in {it}")).unwrap_or_default();
            [
                knob.param.clone() + &place,
                format!("{from} to {to}"),
                numbers.join(", "),
                best.to_string(),
            ]
        });
        [["Param", "Range", "Written", "Best"].map(String::from)].into_iter().chain(rows).collect()
    }

    pub(crate) fn standings(&self) -> Table<5> {
        let rows = self.targets().iter().enumerate().map(|(at, target)| {
            let [written, found, checked] =
                [&self.written, &self.found, &self.checked].map(|trial| {
                    trial.standing(at, target).map_or("a fault".into(), |it| {
                        format!("{} ({} of {})", rounded(it.mean), it.within, it.runs)
                    })
                });
            [target.title.clone(), band(target), written, found, checked]
        });
        let head = ["Target: mean (runs within)", "Wanted", "Written", "Best", "Best, fresh seeds"];
        [head.map(String::from)].into_iter().chain(rows).collect()
    }

    pub(crate) fn verdicts(&self) -> Vec<String> {
        if let Err(why) = &self.checked.figures {
            return vec![format!("The best values go wrong on a fresh seed: {why}.")];
        } else if self.meets_all() {
            return vec!["Every target is met.".into()];
        }
        let verdict = |(at, target): (usize, &Target)| {
            let advice = match self.found.standing(at, target).is_some_and(Standing::is_met) {
                true => "It held on the search's own seeds. Search with more --runs, or allow more",
                false => {
                    "No values were found that meet it together with the rest. Widen the ranges, tune other params, or allow more"
                }
            };
            format!("Not met: {}. {advice}.", target.title)
        };
        self.unmet().map(verdict).collect()
    }

    pub(crate) fn targets(&self) -> &[Target] {
        &self.search.production.stage.targets
    }

    fn unmet(&self) -> impl Iterator<Item = (usize, &Target)> {
        let is_met = |at, target| self.checked.standing(at, target).is_some_and(Standing::is_met);
        self.targets().iter().enumerate().filter(move |&(at, target)| !is_met(at, target))
    }
}

fn band(target: &Target) -> String {
    match target.band {
        [least, f64::INFINITY] => format!("at least {least}"),
        [f64::NEG_INFINITY, most] => format!("at most {most}"),
        [least, most] => format!("{least} to {most}"),
    }
}

fn aligned<const COLUMNS: usize>(table: &Table<COLUMNS>) -> String {
    let table: Table<COLUMNS> =
        table.iter().map(|row| row.each_ref().map(|it| printable(it))).collect();
    let width = |column: usize| table.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let line = |row: &[String; COLUMNS]| {
        let cells = row.iter().enumerate();
        let cells =
            cells.map(|(at, cell)| cell.clone() + &" ".repeat(width(at) + 2 - cell.width()));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    table.iter().map(line).collect()
}
