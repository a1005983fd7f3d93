//! What reports need to know of a stage: who is on it, where things stand, and where its scripts are.

use std::path::PathBuf;

use loiter_compiler::Encoding;
use loiter_runtime::Name;

use crate::production::Production;
use crate::stage::Deed;

impl Production {
    /// The tags of each of the stage's actors, in order. `None` for one that never arrives.
    pub fn cast_tags(&self) -> impl Iterator<Item = Option<&[Name]>> {
        self.stage.actors.iter().map(|actor| actor.arrives.map(|_| actor.tags.as_slice()))
    }

    /// The name, centre and radius of each location.
    pub fn location_marks(&self) -> impl Iterator<Item = (&str, [f64; 3], f64)> {
        self.stage.locations.iter().map(|location| (&*location.name, location.at, location.radius))
    }

    /// The name of each prop, and where it stands at first.
    pub fn prop_marks(&self) -> impl Iterator<Item = (&str, [f64; 3])> {
        self.stage.props.iter().map(|prop| (&*prop.name, prop.at))
    }

    /// Centres and radii of circles. No actor gets outside a rectangle that holds them all.
    pub fn haunts(&self) -> impl Iterator<Item = ([f64; 3], f64)> {
        let moves = self.stage.cues.iter().filter_map(|cue| match cue.deed {
            Deed::Move(_, to) => Some(to),
            _ => None,
        });
        let spots = self.stage.props.iter().map(|prop| prop.at).chain(moves);
        let strolls = self.stage.actors.iter().map(|actor| (actor.at, actor.wander));
        let visited = self.stage.locations.iter().filter(|_| self.index.has_lives);
        let spots = spots.chain(visited.map(|location| location.at));
        strolls.chain(spots.map(|at| (at, 0.0)))
    }

    /// The script files, folders and built files from which it was loaded.
    pub fn loaded_from(&self) -> &[PathBuf] {
        &self.stage.sources
    }

    /// The code page that was stated for those.
    pub fn encoding(&self) -> Option<Encoding> {
        self.stage.encoding
    }
}
