//! What a stage asks of `loiter tune`: the params that may be changed, and the targets to meet.

use std::sync::Arc;

use loiter_compiler::tooling::{Knob, Question, WrittenParam, is_script};
use loiter_compiler::{Compiler, Severity};
use loiter_runtime::Name;

use crate::load::Loaded;
use crate::production::Production;
use crate::stage::{Argument, When};

/// A `[[tune]]`.
#[derive(Clone)]
pub struct Dial {
    /// Which params it sets.
    pub knob: Knob,
    /// Their least and greatest value.
    pub range: [f64; 2],
    /// Its values lie so far apart, from the least on.
    pub step: f64,
    /// Where they are written. There is at least one, and each is a number.
    pub written: Vec<WrittenParam>,
}

/// A `[[target]]`.
#[derive(Clone)]
pub struct Target {
    /// What is measured, in words.
    pub title: String,
    /// How one run comes to a figure.
    pub measure: Measure,
    /// The least and the most that the figure should be. One of them may be infinite.
    pub band: [f64; 2],
}

/// How one run comes to a figure.
#[derive(Clone)]
pub enum Measure {
    /// The mean of a number at some hours, or without any its value at the end.
    Value(Arc<Question<Argument>>, Option<When>),
    /// The most seconds on end that anyone spends in a state, or at an action.
    Longest(Name),
    /// How often an action starts.
    Count(Name),
    /// How often one of the stage's expectations is unmet.
    Unmet,
}

impl Dial {
    /// The number that all its params have now, if they agree on one within its range.
    pub fn written_number(&self) -> Option<f64> {
        let number =
            self.written[0].number.filter(|it| (self.range[0]..=self.range[1]).contains(it));
        number.filter(|_| self.written.iter().all(|it| it.number == number))
    }
}

impl Production {
    /// The same with a number for each of its stage's dials. On failure, the first error.
    pub fn tuned(&self, numbers: &[f64]) -> Result<Self, String> {
        let knobs = self.stage.dials.iter().map(|dial| dial.knob.clone());
        let compiler = Compiler::new().tuned(knobs.zip(numbers.iter().copied()).collect());
        let (sources, built): (Vec<_>, Vec<_>) =
            self.stage.sources.iter().cloned().partition(|path| is_script(path) || path.is_dir());
        let build =
            sources.iter().fold(compiler.encoding(self.stage.encoding), Compiler::path).compile();
        let owner = self.stage.sources.first().cloned().unwrap_or_default();
        let linked = Loaded::by(|loader| loader.link(&owner, Some(&build), &built));
        let Some((program, symbols)) = linked.content else {
            let mut all = build.diagnostics().iter().chain(&linked.diagnostics);
            let error = all.find(|it| it.severity() == Severity::Error);
            return Err(error
                .map(|it| format!("{}: {}", it.place(), it.message()))
                .unwrap_or_default());
        };
        Ok(Self::unstaged(program, symbols).with_stage(self.stage.clone()))
    }
}
