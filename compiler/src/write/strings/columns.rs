//! The columns that translators have added to a file.

use rustc_hash::FxHashMap;

use super::row::HEADINGS;

/// The headings after our own, in the order in which they were first met.
#[derive(Clone, Default)]
pub(super) struct OwnColumns {
    headings: Vec<String>,
    by_heading: FxHashMap<String, usize>,
}

impl OwnColumns {
    pub fn headings(&self) -> &[String] {
        &self.headings
    }

    pub fn find(&self, heading: &str) -> Option<usize> {
        self.by_heading.get(&heading.to_ascii_uppercase()).copied()
    }

    pub fn find_or_add(&mut self, heading: &str) -> usize {
        *self.by_heading.entry(heading.to_ascii_uppercase()).or_insert_with(|| {
            self.headings.push(heading.to_owned());
            self.headings.len() - 1
        })
    }

    pub fn width(&self) -> usize {
        HEADINGS.len() + self.headings.len()
    }
}
