//! Sets a stage beside its scripts, and warns of what can never come together.
//!
//! A stage may try only a part of what its scripts can do, so a name that it lacks is seldom a mistake.
//! One that is nearly the same as another is.

mod asks;
mod names;
mod places;
mod slips;
mod starts;
mod visits;

use std::ops::Range;

use loiter_compiler::Code;
use loiter_runtime::bytecode::Script;
use loiter_runtime::{Name, Site};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::file::{self, Mistake, StageFile};
use crate::production::Production;
use crate::read::Words;
use asks::Asks;

#[derive(Default)]
pub(crate) struct Review {
    pub warnings: Vec<Warning>,
    /// What this stage does, and so excuses others from.
    pub met: Vec<Need>,
    /// The actions that the stage gives a time to and no script plays, if they look like no slip.
    pub unplayed: Vec<String>,
    /// The scripts that cannot start here although no name looks wrong, each with the reason.
    pub idle: Vec<(Name, String)>,
    pub namesakes: FxHashMap<Site, Vec<Name>>,
}

pub(crate) struct Warning {
    pub code: Code,
    pub mistake: Mistake,
    /// It is dropped if another stage of the same call meets this.
    pub excuse: Option<Need>,
    /// The script that can never start.
    pub unplayable: Option<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    Start(Name),
    Tag(Name),
    Offer(Name),
    /// By its rule.
    Visit(Site),
}

struct Reviewer<'a> {
    production: &'a Production,
    file: &'a StageFile,
    /// Those that some location offers.
    scripts: Vec<&'a Script>,
    /// The names that a warning has explained.
    blamed: FxHashSet<Name>,
    review: Review,
}

/// `unmade` has the offers that the compiler has warned of.
pub(crate) fn review(
    production: &Production,
    file: &StageFile,
    words: &Words,
    unmade: &FxHashSet<Name>,
) -> Review {
    // A saved run has only a part of its stage.
    if production.stage.is_playback() {
        return Review::default();
    }
    let scripts = production.offered_scripts();
    let asks = Asks::of(&production.played_scripts());
    let (blamed, review) = Default::default();
    let mut reviewer = Reviewer { production, file, scripts, blamed, review };
    reviewer.starts(&asks);
    reviewer.places_in_facts();
    reviewer.names(&asks, words);
    reviewer.offers(unmade);
    reviewer.visits();
    reviewer.review
}

impl<'a> Reviewer<'a> {
    /// Adds a warning about some names, unless the stage allows one of them.
    fn warn(&mut self, names: &[Name], mut warning: Warning) {
        self.blamed.extend(names);
        if names.iter().any(|name| self.production.stage.notes.allowed.contains(name)) {
            return;
        }
        let (hint, name) = (warning.mistake.hint.take(), self.production.name(names[0]));
        let way_out =
            format!("If it is meant, put `allow = [\"{name}\"]` at the top of the stage.");
        warning.mistake.hint = Some(format!("{} {way_out}", hint.unwrap_or_default()));
        self.review.warnings.push(warning);
    }

    /// Each `[[actor]]` or row of people that makes any actors, with their indices.
    fn entries(&self) -> Vec<(&'a file::Actor, Range<usize>)> {
        let mut actors = 0..0;
        let entries = self.file.actor.iter().map(|entry| {
            actors = actors.end
                ..actors.end + entry.count.as_ref().map_or(1, |it| *it.get_ref() as usize);
            (entry, actors.clone())
        });
        entries.filter(|(_, actors)| !actors.is_empty()).collect()
    }

    /// Where a warning goes that is about no line in particular.
    fn scripts_line(&self) -> Range<usize> {
        self.file.scripts.span()
    }
}

impl Warning {
    fn mismatch(mistake: Mistake) -> Self {
        Self { code: Code::StageMismatch, mistake, excuse: None, unplayable: None }
    }
}
