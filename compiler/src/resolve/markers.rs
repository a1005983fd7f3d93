//! Finds a param's name that has lost its `$`, and so is only a word.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Merged, Resolver};
use crate::cell::Spot;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::Constant;
use crate::names::Word;
use crate::spelling::folded;
use crate::syntax::{TokenKind, tokens};
use crate::table::Column;

/// A word in a cell that is spelt like a param.
pub(super) struct Namesake {
    word: Word,
    spot: Spot,
    /// If not, it names a state, a role, a tag or a kind.
    is_value: bool,
}

impl Resolver<'_> {
    pub(super) fn note_word(&mut self, word: Word, spot: Spot, is_value: bool) {
        if !self.params.is_empty() && self.params.contains_key(&folded(spot.text())) {
            self.namesakes.push(Namesake { word, spot, is_value });
        }
    }

    pub(super) fn missing_dollars(&self, merged: &Merged) -> Vec<Diagnostic> {
        if self.namesakes.is_empty() {
            return Vec::new();
        }
        // The params that are used with their `$`, and the cells in which they are.
        let (mut used, mut used_in) = (FxHashSet::default(), FxHashSet::default());
        let cells = merged
            .entries
            .iter()
            .filter_map(|entry| entry.record())
            .flat_map(|record| &record.cells);
        for (_, cell) in
            cells.filter(|(column, cell)| *column != Column::Text && cell.text.contains('$'))
        {
            for pair in
                tokens(&cell.text).windows(2).filter(|pair| pair[0].kind == TokenKind::Dollar)
            {
                let word = self.names.find(cell.spot(pair[1].span).text());
                used.insert(word);
                used_in.insert((word, Arc::as_ptr(cell)));
            }
        }
        let (mut counts, mut meant) = (FxHashMap::<Word, usize>::default(), FxHashSet::default());
        for Namesake { word, spot, is_value } in &self.namesakes {
            *counts.entry(*word).or_default() += usize::from(*is_value);
            // Who writes `sell(soup, $soup)` knows the two apart.
            meant
                .extend(used_in.contains(&(Some(*word), Arc::as_ptr(&spot.cell))).then_some(*word));
        }
        let slips = self.namesakes.iter().filter_map(|Namesake { word, spot, is_value }| {
            let param = &self.params[&folded(spot.text())];
            let is_used = used.contains(&Some(*word));
            let is_slip = match *param.value.as_ref()? {
                Constant::Symbol(value) if value == *word => false,
                Constant::Symbol(_) => *is_value || (!is_used && self.roles.iter().all(|role| role.name != *word)),
                // A price may be named after what it is the price of.
                Constant::Number(_) | Constant::Text(_) => *is_value && (!is_used || counts[word] == 1),
            };
            (is_slip && !meant.contains(word)).then(|| {
                let name = spot.text();
                Diagnostic::new(Code::MissingMarker, spot.clone(), format!("`{name}` is only a word here, and not the param `${name}`"))
                    .also(param.name.clone(), "the param")
                    .hint(format!("Write `${name}` for the param's value. If you mean the word, give the param another name."))
            })
        });
        slips.collect()
    }
}
