//! Finds the offers that no location makes, and the words that stand where a location is meant.

use std::ops::Range;

use loiter_compiler::tooling::{closest, id_of};
use loiter_runtime::bytecode::{Instruction, Script, Term};
use loiter_runtime::{Name, Site, Value};
use rustc_hash::FxHashSet;

use super::{Need, Reviewer, Warning};
use crate::code::constant_value;
use crate::file::{Mistake, Text};
use crate::stage::{Argument, Deed, Statement};

impl<'a> Reviewer<'a> {
    /// `reported` has the offers that the compiler has warned of already.
    pub(super) fn offers(&mut self, reported: &FxHashSet<Name>) {
        let production = self.production;
        let added = production.stage.locations.iter().flat_map(|location| &location.offers);
        let made: FxHashSet<Name> = self
            .scripts
            .iter()
            .flat_map(|script| &script.lives.offers)
            .chain(added)
            .copied()
            .collect();
        self.review.met.extend(made.iter().map(|&offer| Need::Offer(offer)));
        let mut spellings: Vec<_> = made.iter().map(|&offer| production.name(offer)).collect();
        spellings.sort();
        for (offer, site) in production.played_scripts().into_iter().flat_map(offers_sought) {
            if made.contains(&offer) || reported.contains(&offer) || self.blamed.contains(&offer) {
                continue;
            }
            let (cell, word) = (production.describe_site(site), production.name(offer));
            let message =
                format!("{cell} looks for a place that offers `{word}`, and no location here does");
            let hint = match closest(&word, &spellings) {
                Some(meant) => format!("Did you mean `{meant}`?"),
                None => format!(
                    "Add a location whose script declares `offers {word}`, or put it under a location's `offers`."
                ),
            };
            let mistake = Mistake::at(self.scripts_line(), message).hint(hint);
            self.warn(
                &[offer],
                Warning { excuse: Some(Need::Offer(offer)), ..Warning::mismatch(mistake) },
            );
        }
    }

    pub(super) fn places_in_facts(&mut self) {
        let production = self.production;
        if production.index.place_arguments.is_empty() {
            return;
        }
        for (fact, span) in self.written_facts() {
            for (position, arg) in fact.args.iter().enumerate() {
                let (name, spelling) = match *arg {
                    _ if !production.index.is_a_place(fact.name, position) => continue,
                    Argument::Plain(Value::Symbol(word)) => (word, production.name(word)),
                    Argument::Entity(entity) => {
                        let spelling = production.stage.entity_name(entity);
                        (id_of(spelling), spelling.into())
                    }
                    Argument::Plain(_) | Argument::Place(_) | Argument::Any => continue,
                };
                if self.blamed.contains(&name) {
                    continue;
                }
                let message = format!(
                    "`{}` needs a place, and there is no location `{spelling}`",
                    production.name(fact.name)
                );
                let locations = production.stage.locations.iter().map(|location| &location.name);
                let hint = match closest(&spelling, locations) {
                    Some(meant) => format!("Did you mean `{meant}`?"),
                    None => "A visit to it would be a fault. Add that location.".into(),
                };
                self.warn(
                    &[name],
                    Warning::mismatch(Mistake::at(span.clone(), message).hint(hint)),
                );
            }
        }
    }

    /// Each with where it is written. A stage that has loaded has a statement for every text of its file.
    fn written_facts(&self) -> Vec<(&'a Statement, Range<usize>)> {
        let (stage, file) = (&self.production.stage, self.file);
        let texts =
            file.facts.iter().chain(file.location.iter().flat_map(|location| &location.facts));
        let mut all: Vec<_> = stage.facts.iter().zip(texts.map(Text::span)).collect();
        for (entry, actors) in self.entries() {
            all.extend(
                stage.actors[actors.start].facts.iter().zip(entry.facts.iter().map(Text::span)),
            );
        }
        for (cue, event) in stage.cues.iter().zip(&file.event) {
            if let (Deed::Raise(choices), Some(written)) = (&cue.deed, &event.raise) {
                all.extend(choices.iter().map(|fact| (fact, written.span.clone())));
            }
        }
        all
    }
}

/// Those in a `.place`, and under `OPEN_TO`.
fn offers_sought(script: &Script) -> Vec<(Name, Site)> {
    let site = |cell| Site::new(script.name, cell);
    let of_code = (0..).zip(&script.code).filter_map(|(address, instruction)| {
        let Instruction::Place { offer, .. } = *instruction else { return None };
        let Value::Symbol(offer) = constant_value(script, Term::Is(offer))? else { return None };
        Some((offer, site(script.cell_at(address))))
    });
    let of_rules =
        script.rules.iter().flat_map(|rule| rule.open_to.iter().map(|&it| (it, site(rule.cell))));
    of_code.chain(of_rules).collect()
}
