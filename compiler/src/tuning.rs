//! Gives params other values for one build, and writes those back where they are declared.

use crate::cell::Spot;
use crate::diagnostic::Place;
use crate::spelling::folded;
use crate::syntax::time_of_day;

/// Which params are meant.
#[derive(Clone, Debug, PartialEq)]
pub struct Knob {
    /// In any letter case.
    pub param: String,
    /// The script in which the value is written. Without one, every script that has such a param.
    pub script: Option<String>,
}

/// A param's value where it is written.
#[derive(Clone, Debug)]
pub struct WrittenParam {
    /// As it is spelt there.
    pub name: String,
    /// The name of that file or sheet.
    pub script: String,
    /// `None` if it is no number.
    pub number: Option<f64>,
    pub(crate) value: Spot,
}

impl Knob {
    /// Whether it means a param of a script.
    pub fn turns(&self, param: &str, script: &str) -> bool {
        folded(&self.param) == folded(param)
            && self.script.as_ref().is_none_or(|own| folded(own) == folded(script))
    }
}

impl WrittenParam {
    /// The file that has it.
    pub fn path(&self) -> &std::path::Path {
        &self.value.cell.origin.path
    }

    /// Its value as it is typed.
    pub fn text(&self) -> &str {
        self.value.text()
    }

    /// A number as it would be typed in its place. A time of day stays one.
    pub fn text_for(&self, number: f64) -> String {
        let minutes = (number * 60.0).round();
        let is_a_time = (0.0..=24.0).contains(&number) && minutes / 60.0 == number;
        match time_of_day(self.text()) {
            Ok(_) if is_a_time => format!("{}:{:02}", minutes as u32 / 60, minutes as u32 % 60),
            _ => number.to_string(),
        }
    }

    /// Its file, and its cell or line.
    pub fn place(&self) -> Place<'_> {
        Place(&self.value)
    }

    /// The order in which to rewrite several: from the end, so that none shifts the next.
    pub fn position(&self) -> impl Ord + use<> {
        let Spot { cell, span } = &self.value;
        (cell.origin.clone(), std::cmp::Reverse((cell.row, cell.column, *span)))
    }
}
