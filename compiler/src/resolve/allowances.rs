//! Resolves `allow` declarations: `shadowed-rule`, or for one rule `shadowed-rule: take a seat`.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::plain_cells::bad_value;
use super::{Outcome, Resolver};
use crate::cell::{Cell, Span, Spot, trim};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::ir::{Allowance, Script};
use crate::names::Word;

impl Resolver<'_> {
    /// `named` are the names of the script's rules.
    pub(super) fn allowances(
        &mut self,
        cell: &Arc<Cell>,
        named: &FxHashSet<Word>,
        script: &Script,
    ) -> Vec<Allowance> {
        let allowance = |spot: Spot| {
            let allowance = self.allowance(&spot, named, script);
            self.recover(allowance)
        };
        entries(cell).into_iter().filter_map(allowance).collect()
    }

    fn allowance(
        &self,
        spot: &Spot,
        named: &FxHashSet<Word>,
        script: &Script,
    ) -> Outcome<Allowance> {
        let (word, rest) = split_code(spot.text());
        let warnings = Code::ALL.iter().filter(|code| code.severity() == Severity::Warning);
        let code = match Code::from_name(&word.replace('_', "-")) {
            Some(Code::NeverPlays) => {
                return Err(only_in_a_stage(spot, word, "script's name").into());
            }
            Some(Code::StageMismatch) => {
                return Err(only_in_a_stage(spot, word, "name that it warns of").into());
            }
            Some(code) if code.severity() == Severity::Warning => code,
            Some(_) => {
                return Err(bad_value(
                    spot.clone(),
                    format!("`{word}` is an error, and only a warning can be allowed"),
                )
                .into());
            }
            None => {
                let error =
                    bad_value(spot.clone(), format!("`{word}` is not the code of a warning"));
                return Err(error
                    .suggest(word, warnings.map(|code| code.as_str()))
                    .or_hint("`loiter explain` lists them.")
                    .into());
            }
        };
        let name = trim(rest.trim_start_matches([' ', ':']));
        let unwrapped = trim(name.trim_matches(['(', ')', '"', '“', '”']));
        let rule = [name, unwrapped]
            .into_iter()
            .find_map(|name| self.names.find(name).filter(|word| named.contains(word)));
        if rule.is_none() && !name.is_empty() {
            let known =
                script.rules.iter().filter_map(|rule| Some(self.names.spelling(rule.name?)));
            return Err(self.undeclared(|| {
                let error =
                    bad_value(spot.clone(), format!("there is no rule named `{unwrapped}`"));
                error.suggest(unwrapped, known).or_hint("Give the rule that name under `RULE`.")
            }));
        }
        Ok(Allowance { code, rule, rank: script.rank(&spot.cell) })
    }
}

fn only_in_a_stage(spot: &Spot, code: &str, what: &str) -> Diagnostic {
    bad_value(spot.clone(), format!("`{code}` is about a stage, so a script cannot allow it")).hint(
        format!(
            "Remove it here, and list the {what} at the top of the stage: `allow = [\"name\"]`."
        ),
    )
}

/// A comma may be part of a rule's name, so after one it takes a code to begin the next entry.
fn entries(cell: &Arc<Cell>) -> Vec<Spot> {
    let (mut spans, mut start): (Vec<Span>, usize) = (Vec::new(), 0);
    for piece in cell.text.split([',', ';', '&', '\n']) {
        let lead = piece.len() - piece.trim_start().len();
        let span = Span { start: start + lead, end: start + lead + piece.trim().len() };
        let is_code = Code::from_name(&split_code(piece.trim()).0.replace('_', "-")).is_some();
        match spans.last_mut() {
            _ if span.start == span.end => {}
            Some(last)
                if !is_code && !split_code(&cell.text[last.start..last.end]).1.is_empty() =>
            {
                last.end = span.end
            }
            _ => spans.push(span),
        }
        start += piece.len() + 1;
    }
    spans.into_iter().map(|span| cell.spot(span)).collect()
}

fn split_code(text: &str) -> (&str, &str) {
    text.split_at(text.find([' ', ':', '(', '"']).unwrap_or(text.len()))
}
