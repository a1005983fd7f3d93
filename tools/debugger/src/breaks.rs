//! Where playing pauses by itself.

use std::ops::Range;

use loiter_compiler::tooling::Statement;
use serde::Deserialize;

use crate::log::{Kind, Log};
use crate::patterns::fits;
use crate::rule_keys::RuleKeys;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Breaks {
    /// By key.
    rules: Vec<String>,
    /// A name, or a fact in which `_` is any value.
    facts: Vec<String>,
}

impl Breaks {
    /// The first of these entries that is a fault or an unmet expectation, fires one of the rules, or changes one of the facts.
    pub fn first_among(
        &self,
        log: &Log,
        keys: &RuleKeys,
        mut range: Range<usize>,
    ) -> Option<usize> {
        let patterns: Vec<_> = self.facts.iter().flat_map(|fact| Statement::parse(fact)).collect();
        range.find(|&at| {
            let entry = &log.entries[at];
            match entry.kind {
                _ if entry.is_bad() => true,
                Kind::Fact { .. } => patterns.iter().any(|pattern| fits(pattern, &entry.text)),
                _ if self.rules.is_empty() || !log.is_firing(at) => false,
                _ => entry.rule(keys).is_some_and(|rule| self.rules.contains(&rule)),
            }
        })
    }
}
