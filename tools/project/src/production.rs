//! A stage together with its scripts.

use std::borrow::Cow;
use std::sync::Arc;

use loiter_runtime::bytecode::Script;
use loiter_runtime::{Name, Program, Site, Symbols, TextId};
use rustc_hash::FxHashSet;

use crate::improvise;
use crate::scripts::{Index, Scripts};
use crate::stage::{Deed, Stage};

/// All that a performance needs.
#[derive(Clone)]
pub struct Production {
    /// The scripts.
    pub program: Program,
    /// Their symbols, as far as there are any.
    pub symbols: Arc<Symbols>,
    /// What stands in for the game.
    pub stage: Stage,
    /// What is worked out about the scripts once.
    pub index: Arc<Index>,
}

impl Production {
    pub(crate) fn new(Scripts { program, symbols, index, .. }: &Scripts, stage: Stage) -> Self {
        Self { program: program.clone(), symbols: symbols.clone(), stage, index: index.clone() }
    }

    /// With an empty stage, as for a game's recording.
    pub fn unstaged(program: Program, symbols: Symbols) -> Self {
        Self::new(&Scripts::new(program, symbols, Vec::new()), Stage::default())
    }

    /// A name's spelling, or its id if nothing says how it is spelt.
    pub fn name(&self, name: Name) -> Cow<'_, str> {
        let spelling =
            self.symbols.name(name).or_else(|| self.stage.names.get(&name).map(String::as_str));
        spelling.map_or_else(|| name.to_string().into(), Cow::from)
    }

    /// Such as `cafe.xlsx C9`.
    pub fn describe_site(&self, site: Site) -> String {
        let unnamed = || format!("cell {} of {}", site.cell, self.name(site.script));
        self.symbols.cell(site).map_or_else(unnamed, |cell| cell.to_string())
    }

    /// Whether this is the cell of a rule whose action the game plays.
    pub fn is_played(&self, site: Site) -> bool {
        self.index.played.contains(&site)
    }

    /// Whether the stage was warned that no scene of this script can start on it.
    pub fn is_unplayable(&self, script: Name) -> bool {
        self.stage.notes.unplayable.contains(&script)
    }

    /// Those that some location offers, in the program's order.
    pub fn offered_scripts(&self) -> Vec<&Script> {
        let locations = || self.stage.locations.iter();
        if locations().any(|place| Arc::ptr_eq(&place.scripts, &self.index.scenes)) {
            return self.program.images().filter(|script| !script.lives.is_routine).collect();
        }
        let offered: FxHashSet<_> = locations().flat_map(|place| place.scripts.iter()).collect();
        self.program.images().filter(|script| offered.contains(&script.name)).collect()
    }

    /// Those, and then the routines that somebody is given.
    pub fn played_scripts(&self) -> Vec<&Script> {
        let given: FxHashSet<Name> = self.stage.routines().collect();
        let routines = self.program.images().filter(|script| given.contains(&script.name));
        self.offered_scripts().into_iter().chain(routines).collect()
    }

    /// The offers that bring visitors to a script which does not declare them: those that the stage adds, and
    /// those of a location's other scripts.
    pub(crate) fn added_offers(&self) -> FxHashSet<Name> {
        let locations = || self.stage.locations.iter();
        let mut seen = FxHashSet::default();
        let lists = locations().map(|location| &location.scripts);
        let shared = lists.filter(|list| list.len() > 1 && seen.insert(Arc::as_ptr(list).addr()));
        let shared: FxHashSet<&Name> = shared.flat_map(|list| list.iter()).collect();
        let scripts = self.program.images().filter(|script| shared.contains(&script.name));
        let added = locations().flat_map(|location| &location.offers);
        scripts.flat_map(|script| &script.lives.offers).chain(added).copied().collect()
    }

    /// Whether its scripts have to do with routines, places, the day or `lasts`, or its stage with the unseen.
    pub fn has_lives(&self) -> bool {
        self.index.has_lives || self.stage.hides_anyone()
    }

    /// Whether the time of day matters to its scripts or its stage.
    pub fn uses_the_day(&self) -> bool {
        let Stage { clock, expectations, cues, .. } = &self.stage;
        self.index.uses_the_day
            || clock.is_some()
            || !expectations.is_empty()
            || cues.iter().any(|cue| matches!(cue.deed, Deed::SetTime { .. }))
    }

    /// The words of a text or a line, in the stage's language if that has them.
    pub fn text(&self, text: TextId) -> &str {
        (self.stage.language.as_ref().and_then(|language| language.text(text)))
            .or_else(|| self.program.text(text))
            .or_else(|| self.stage.texts.get(&text).map(String::as_str))
            .unwrap_or("")
    }

    /// The same scripts on another stage.
    pub fn with_stage(&self, stage: Stage) -> Self {
        Self {
            program: self.program.clone(),
            symbols: self.symbols.clone(),
            stage,
            index: self.index.clone(),
        }
    }

    /// With a made-up stage for some of its scripts.
    pub fn improvised(&self, scripts: &[&Script], actors: Option<usize>) -> Self {
        let stage = improvise::stage(scripts, &self.symbols, actors);
        let mut production = self.with_stage(Stage {
            sources: self.stage.sources.clone(),
            encoding: self.stage.encoding,
            ..stage
        });
        let mut inputs = production.stage.locations[0].inputs.take().unwrap_or_default();
        inputs.retain(|input| {
            input.entities().next().is_none() || !production.stage.actors.is_empty()
        });
        inputs.iter_mut().for_each(|input| input.text = production.statement_text(input));
        production.stage.locations[0].inputs = Some(inputs);
        production
    }
}

/// Whether one is a clone of the other.
pub fn is_same_program(one: &Program, other: &Program) -> bool {
    let first = |program: &Program| program.images().next().map(std::ptr::from_ref);
    first(one) == first(other)
}
