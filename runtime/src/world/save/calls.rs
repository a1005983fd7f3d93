//! The game's calls to save, restore and reload.

use std::collections::BTreeSet;

use super::adjustment::{Adjustment, Restored};
use crate::basics::error::{Error, LoadError};
use crate::basics::handle::{ActorId, LocationId};
use crate::format::files::{PARTIAL_SAVE, SAVE};
use crate::format::v2::recording::Call;
use crate::format::v2::save::WorldImage;
use crate::limits;
use crate::program::linked::Program;
use crate::world::core::World;

impl World {
    /// All that it is, with the events that have not been taken. It fails only past [`limits::SAVE_BYTES`].
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        within_limit(self.saved_bytes())
    }

    /// Becomes the world that was saved, with the same handles and tickets. It keeps its own program, which
    /// may have been edited since. After an error it is as it was.
    pub fn restore(&mut self, save: &[u8]) -> Result<Vec<Adjustment>, LoadError> {
        let adjustments = self.become_image(self.program.clone(), &SAVE.read(save)?)?;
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
        locations.iter().try_for_each(|&location| self.location(location).map(drop))?;
        let (locations, actors): (Vec<_>, Vec<_>) =
            (once_each(locations).collect(), once_each(actors).collect());
        within_limit(PARTIAL_SAVE.write(&self.capture_part(&locations, &actors)))
    }

    /// Adds what [`save_part`](Self::save_part) saved, under new handles. A fact that names something
    /// outside the part is kept if that very thing is here, under the handle that it had.
    pub fn restore_part(&mut self, save: &[u8]) -> Result<Restored, LoadError> {
        let part = PARTIAL_SAVE.read(save)?;
        part.validate().map_err(invalid)?;
        let restored =
            self.rebuild_part(&part).ok_or_else(|| invalid("the world has no room for it"))?;
        self.record(|| Some(Call::RestorePart(save.to_vec())));
        Ok(restored)
    }

    /// Without the limit on its size.
    pub(in crate::world) fn saved_bytes(&self) -> Vec<u8> {
        SAVE.write(&self.capture())
    }

    fn become_image(
        &mut self,
        program: Program,
        image: &WorldImage,
    ) -> Result<Vec<Adjustment>, LoadError> {
        let (mut world, adjustments) = Self::rebuild(program, image).map_err(invalid)?;
        (world.shared.tracing, world.shared.checking) = (self.shared.tracing, self.shared.checking);
        (world.recorder, world.watching) =
            (std::mem::take(&mut self.recorder), self.watching.clone());
        if let Some(recorder) = &mut world.recorder.0 {
            recorder.change_worlds(&self.shared.events, &world.shared.events);
        }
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
