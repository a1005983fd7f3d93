//! Checks a stage's `[[tune]]` and `[[target]]` entries.

use std::ops::RangeInclusive;

use loiter_compiler::tooling::{Knob, WrittenParam, id_of, listed};
use loiter_runtime::Name;
use loiter_runtime::bytecode::GO_TO;

use super::Reader;
use crate::file::{self, StageFile, Text};
use crate::stage::When;
use crate::tuning::{Dial, Measure, Target};

const ANY_NUMBER: RangeInclusive<f64> = -1e12..=1e12;
const MOST_ENTRIES: usize = 100;
/// A range of fractions has at least so many steps, unless it says otherwise.
const USUAL_STEPS: f64 = 20.0;
const MOST_STEPS: f64 = 1e9;

impl Reader<'_> {
    pub fn tuning(&mut self, file: &StageFile) {
        let (dial, target) = (file.tune.get(MOST_ENTRIES), file.target.get(MOST_ENTRIES));
        if let Some(span) = dial.map(|it| &it.span).or(target.map(|it| &it.span)) {
            let message = format!("a stage has at most {MOST_ENTRIES} of these");
            return self.complain(span.clone(), message, |error| error);
        }
        let mut dials: Vec<Dial> = Vec::new();
        for entry in &file.tune {
            let Some(dial) = self.dial(entry) else { continue };
            let is_taken =
                |it: &WrittenParam| dials.iter().any(|d| d.knob.turns(&it.name, &it.script));
            if dial.written.iter().any(is_taken) {
                self.complain(entry.param.span(), "this param is tuned twice", |error| error);
            }
            dials.push(dial);
        }
        self.stage.dials = dials.into();
        // Values that break an expectation would fail the stage's next run.
        let expected = (!file.target.is_empty() && !file.expect.is_empty()).then(|| Target {
            title: "unmet expectations".into(),
            measure: Measure::Unmet,
            band: [f64::NEG_INFINITY, 0.0],
        });
        self.stage.targets =
            file.target.iter().filter_map(|entry| self.target(entry)).chain(expected).collect();
    }

    fn dial(&mut self, entry: &file::Tune) -> Option<Dial> {
        let script = entry.script.as_ref().map(|script| script.get_ref().clone());
        let param = entry.param.get_ref().trim_start_matches('$').to_owned();
        let knob = Knob { param, script };
        let written = self.written(&knob, entry);
        let [from, to] = [&entry.from, &entry.to].map(|end| self.number(end, ANY_NUMBER));
        let range = self.forward([from?, to?], entry.span.clone())?;
        let width = range[1] - range[0];
        let is_whole =
            [&entry.from, &entry.to].iter().copied().flatten().all(|it| it.value.is_integer());
        let step = match &entry.step {
            Some(_) => self.number(&entry.step, (width / MOST_STEPS).max(1e-9)..=1e12)?,
            None if is_whole => (width / MOST_STEPS).ceil().max(1.0),
            None => {
                let mut powers = (-9..=12).rev().filter_map(|it| format!("1e{it}").parse().ok());
                powers.find(|step| step * USUAL_STEPS <= width).unwrap_or(1e-9)
            }
        };
        Some(Dial { knob, range, step, written: written? })
    }

    fn written(&mut self, knob: &Knob, entry: &file::Tune) -> Option<Vec<WrittenParam>> {
        let (all, name) = (&self.scripts.params, &knob.param);
        let anywhere = Knob { script: None, ..knob.clone() };
        let [meant, namesakes] = [knob, &anywhere].map(|knob| {
            all.iter().filter(|it| knob.turns(&it.name, &it.script)).collect::<Vec<_>>()
        });
        if namesakes.is_empty() {
            self.complain(entry.param.span(), format!("no script has a param `{name}`"), |error| {
                let hint = "Declare it with `param`, in a script that is listed as its source.";
                error.suggest(name, all.iter().map(|it| &it.name)).or_hint(hint)
            });
        } else if let Some(script) = entry.script.as_ref().filter(|_| meant.is_empty()) {
            let message = format!("`{name}` gets no value in `{}`", script.get_ref());
            let hint = format!("It gets one in {}.", listed(namesakes.iter().map(|it| &it.script)));
            self.complain(script.span(), message, |error| error.hint(hint));
        } else if let Some(other) = meant.iter().find(|it| it.number.is_none()) {
            let message = format!("only a number can be tuned, and {} has none", other.place());
            self.complain(entry.param.span(), message, |error| error);
        } else {
            return Some(meant.into_iter().cloned().collect());
        }
        None
    }

    fn target(&mut self, entry: &file::Target) -> Option<Target> {
        let when = match (&entry.at, &entry.during) {
            (None, None) => None,
            (Some(_), None) if entry.value.is_some() => Some(When::At(self.hour(&entry.at)?)),
            (None, Some(_)) if entry.value.is_some() => {
                Some(self.hours(&entry.during).map(|(from, to)| When::During(from, to))?)
            }
            _ => {
                return self
                    .refuse(entry, "only a `value` has an `at` or a `during`, and not both");
            }
        };
        let (title, measure) = match (&entry.value, &entry.longest, &entry.count) {
            (Some(value), None, None) => {
                let hours = when.map_or("at the end".into(), |when| when.to_string());
                let measure = Measure::Value(self.number_question(value)?.into(), when);
                (format!("{} {hours}", value.get_ref()), measure)
            }
            (None, Some(name), None) => {
                let measure = Measure::Longest(self.measured_name(name, true)?);
                (format!("the longest {}", name.get_ref()), measure)
            }
            (None, None, Some(name)) => {
                let measure = Measure::Count(self.measured_name(name, false)?);
                (format!("the count of {}", name.get_ref()), measure)
            }
            _ => {
                return self
                    .refuse(entry, "a target has exactly one of `value`, `longest` and `count`");
            }
        };
        if entry.least.is_none() && entry.most.is_none() {
            return self.refuse(entry, "a target has a `least`, a `most` or both");
        }
        let least = self.number(&entry.least, ANY_NUMBER).unwrap_or(f64::NEG_INFINITY);
        let most = self.number(&entry.most, ANY_NUMBER).unwrap_or(f64::INFINITY);
        Some(Target { title, measure, band: self.forward([least, most], entry.span.clone())? })
    }

    /// An action, or perhaps a state.
    fn measured_name(&mut self, text: &Text, may_be_a_state: bool) -> Option<Name> {
        let (scripts, name) = (self.scripts, id_of(text.get_ref()));
        let states = scripts.program.images().flat_map(|script| &script.states);
        let mut known: Vec<Name> = states.filter(|_| may_be_a_state).copied().collect();
        known.extend(scripts.index.actions.iter().chain([&GO_TO]));
        if !known.contains(&name) {
            let what = if may_be_a_state { "action or state" } else { "action" };
            let mut spellings: Vec<_> =
                known.iter().filter_map(|&it| scripts.symbols.name(it)).collect();
            spellings.sort_unstable();
            let message = format!("no script has the {what} `{}`", text.get_ref());
            self.complain(text.span(), message, |error| error.suggest(text.get_ref(), spellings));
        }
        known.contains(&name).then_some(name)
    }

    fn forward(&mut self, range: [f64; 2], span: std::ops::Range<usize>) -> Option<[f64; 2]> {
        if range[0] > range[1] {
            let message = format!("this range runs backward, from {} to {}", range[0], range[1]);
            self.complain(span, message, |error| error.hint("Swap the two numbers."));
        }
        Some(range).filter(|[least, most]| least <= most)
    }

    fn refuse(&mut self, entry: &file::Target, message: &str) -> Option<Target> {
        self.complain(entry.span.clone(), message, |error| error);
        None
    }
}
