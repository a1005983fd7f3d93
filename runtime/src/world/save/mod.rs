//! Saves and edited scripts. A reload is a save that never becomes bytes, restored under the new program.

mod capture;
mod events;
mod identity;
mod image;
mod part;
mod rebuild;
mod scenes;
mod validate;

use std::collections::BTreeSet;

pub(super) use image::Casting as SavedCasting;
use image::{PART, WORLD, WorldImage};

use super::record::Call;
use super::{Holder, World};
use crate::error::{Error, LoadError};
use crate::handle::{ActorId, LocationId, PropId};
use crate::limits;
use crate::name::Name;
use crate::program::Program;

/// Something that could not go on as it was, because the scripts have been edited.
///
/// These are for logs. Whatever the game must act on also comes as an [`Event`](crate::Event).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names and types say it all")]
pub enum Adjustment {
    /// Its rule is changed or gone, and its claims have been given back. A `.wait` has no `action`.
    #[non_exhaustive]
    ActionCancelled { actor: ActorId, action: Option<Name> },
    /// Its role has lost its state, so it is in the role's first, or in `closing` if the scene is.
    #[non_exhaustive]
    StateReset { actor: ActorId, from: Name, to: Name },
    /// The script, or a role that someone had, is gone.
    #[non_exhaustive]
    SceneEnded { location: LocationId, script: Name },
    /// The location offers a script that the program lacks, and will play it again if it comes back.
    #[non_exhaustive]
    ScriptMissing { location: LocationId, script: Name },
    /// The name now means another kind of thing, or its scene's script has lost it. Of a part: some of these
    /// facts named something that is not here.
    #[non_exhaustive]
    FactsDropped { holder: Holder, name: Name },
    /// An actor of a part was assigned to a location that is not here, and is now kept out of casting.
    #[non_exhaustive]
    Unassigned { actor: ActorId },
}

/// What [`World::restore_part`] has added: each thing's handle when it was saved, and its handle now.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restored {
    /// In the order in which they were given to [`World::save_part`].
    pub locations: Vec<(LocationId, LocationId)>,
    /// Those of the locations.
    pub props: Vec<(PropId, PropId)>,
    /// In the order in which they were given.
    pub actors: Vec<(ActorId, ActorId)>,
    /// What could not come back as it was.
    pub adjustments: Vec<Adjustment>,
}

impl World {
    /// All that it is, with the events that have not been taken. It fails only past [`limits::SAVE_BYTES`].
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        within_limit(self.saved_bytes())
    }

    /// Becomes the world that was saved, with the same handles and tickets. It keeps its own program, which
    /// may have been edited since. After an error it is as it was.
    pub fn restore(&mut self, save: &[u8]) -> Result<Vec<Adjustment>, LoadError> {
        let adjustments = self.become_image(self.program.clone(), &WORLD.read(save)?)?;
        self.record(|| Some(Call::Restore(save.to_vec())));
        Ok(adjustments)
    }

    /// Goes on under another program. Whatever the edit does not touch carries on undisturbed.
    pub fn reload(&mut self, program: Program) -> Result<Vec<Adjustment>, LoadError> {
        let adjustments = self.become_image(program.clone(), &self.capture())?;
        self.record(|| Some(Call::Reload(program.to_builds())));
        Ok(adjustments)
    }

    /// Some locations, with their props, and some actors, each with its facts but without any scene.
    /// The claims of their running actions are saved as given back. Save together those whose facts name
    /// each other.
    pub fn save_part(
        &self,
        locations: &[LocationId],
        actors: &[ActorId],
    ) -> Result<Vec<u8>, Error> {
        actors.iter().try_for_each(|&actor| self.actor(actor).map(drop))?;
        let locations = once_each(locations)
            .map(|location| self.location(location))
            .collect::<Result<Vec<_>, _>>()?;
        let actors: Vec<_> = once_each(actors).collect();
        within_limit(PART.write(&self.capture_part(&locations, &actors)))
    }

    /// Adds what [`save_part`](Self::save_part) saved, under new handles. A fact that names something
    /// outside the part is kept if that very thing is here, under the handle that it had.
    pub fn restore_part(&mut self, save: &[u8]) -> Result<Restored, LoadError> {
        let part = PART.read(save)?;
        part.validate().map_err(invalid)?;
        let restored =
            self.rebuild_part(&part).ok_or_else(|| invalid("the world has no room for it"))?;
        self.record(|| Some(Call::RestorePart(save.to_vec())));
        Ok(restored)
    }

    /// Without the limit on its size.
    pub(super) fn saved_bytes(&self) -> Vec<u8> {
        WORLD.write(&self.capture())
    }

    fn become_image(
        &mut self,
        program: Program,
        image: &WorldImage,
    ) -> Result<Vec<Adjustment>, LoadError> {
        let (mut world, adjustments) = Self::rebuild(program, image).map_err(invalid)?;
        (world.commons.tracing, world.commons.checking) =
            (self.commons.tracing, self.commons.checking);
        world.recorder = std::mem::take(&mut self.recorder);
        #[cfg(feature = "explore")]
        world.set_journal(self.commons.journal.is_some());
        *self = world;
        Ok(adjustments)
    }
}

fn once_each<T: Copy + Ord>(items: &[T]) -> impl Iterator<Item = T> {
    let mut seen = BTreeSet::new();
    items.iter().copied().filter(move |&item| seen.insert(item))
}

fn within_limit(save: Vec<u8>) -> Result<Vec<u8>, Error> {
    if save.len() <= limits::SAVE_BYTES {
        Ok(save)
    } else {
        Err(Error::Full { what: "bytes in a save", limit: limits::SAVE_BYTES })
    }
}

fn invalid(why: &str) -> LoadError {
    LoadError::Invalid(why.into())
}
