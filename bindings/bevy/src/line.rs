//! Filling lines in.

use loiter_formatter::Formatter;
use loiter_runtime::Language;

use crate::messages::{Arg, Line};
use crate::resource::Loiter;

impl Loiter {
    /// A line's words with its names, genders and plurals. `None` if the scripts no longer have it.
    ///
    /// `name_of` is asked about actors, props, places, and symbols that have no line of their own. Where it has no
    /// name, the placeholder stays as it was written.
    pub fn fill(
        &self,
        line: &Line,
        language: Option<&Language>,
        mut name_of: impl FnMut(Arg) -> Option<String>,
    ) -> Option<String> {
        let values = line.values.iter().copied();
        Formatter::new(self, language).fill(line.text, values, |value| name_of(self.arg(value)?))
    }
}
