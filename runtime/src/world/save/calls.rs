//! The game's calls to save, restore and reload.

use std::collections::BTreeSet;
use std::time::Duration;

use super::adjustment::{Adjustment, Restored};
use crate::basics::clock::Time;
use crate::basics::error::{Error, LoadError};
use crate::basics::handle::{ActorId, LocationId};
use crate::format::files::{PARTIAL_SAVE, SAVE};
use crate::format::v2::recording::Call;
use crate::format::v2::save::{PartialImage, WorldImage};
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
        let adjustments = self.become_image(self.program.clone(), SAVE.read(save)?)?;
        self.record(|| Some(Call::Restore(save.to_vec())));
        Ok(adjustments)
    }

    /// Goes on under another program. Whatever the edit does not touch carries on undisturbed.
    pub fn reload(&mut self, program: Program) -> Result<Vec<Adjustment>, LoadError> {
        let adjustments = self.become_image(program.clone(), self.capture())?;
        self.record(|| Some(Call::Reload(program.to_builds())));
        Ok(adjustments)
    }

    /// Some locations with their props, and some actors, for a world that streams. It has their facts, and
    /// those of others that name them. It has each actor's routine, and each scene whose whole cast is among
    /// the actors. Any other action counts as cancelled, with its claims given back.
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

    /// Adds what [`save_part`](Self::save_part) saved, under new handles. Its scenes go on where they were, and
    /// are told of by `SceneStarted`, `Joined` and `Started`. A fact that names something which is away comes
    /// back when that does.
    pub fn restore_part(&mut self, save: &[u8]) -> Result<Restored, LoadError> {
        let restored = self.add_part(read_part(save)?).ok_or_else(no_room)?;
        self.record(|| Some(Call::RestorePart(save.to_vec())));
        Ok(restored)
    }

    /// The same, but the part first lives through the time since it was saved, or `at_most` the last so
    /// much of it. That goes as in a [`skip`](Self::skip), with nothing else in the world.
    pub fn restore_part_and_catch_up(
        &mut self,
        save: &[u8],
        at_most: Duration,
    ) -> Result<Restored, LoadError> {
        let most = at_most.min(Duration::from_secs_f64(limits::SKIP_SECONDS)).as_micros() as Time;
        let restored = self.add_part_caught_up(read_part(save)?, most).ok_or_else(no_room)?;
        self.record(|| Some(Call::RestorePartAndCatchUp(save.to_vec(), most)));
        Ok(restored)
    }

    /// Without the limit on its size.
    pub(in crate::world) fn saved_bytes(&self) -> Vec<u8> {
        SAVE.write(&self.capture())
    }

    fn become_image(
        &mut self,
        program: Program,
        mut image: WorldImage,
    ) -> Result<Vec<Adjustment>, LoadError> {
        image.up.get_or_insert(self.up());
        let (mut world, adjustments) = Self::rebuild(program, image).map_err(invalid)?;
        (world.shared.tracing, world.shared.checking) = (self.shared.tracing, self.shared.checking);
        let (own, earlier) = (&mut world.shared, &self.shared);
        own.locations.succeed(&earlier.locations);
        own.entities.props.succeed(&earlier.entities.props);
        own.entities.actors.succeed(&earlier.entities.actors);
        world.watch = std::mem::take(&mut self.watch);
        world.start_watching();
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

fn read_part(save: &[u8]) -> Result<PartialImage, LoadError> {
    let part = PARTIAL_SAVE.read(save)?;
    part.validate().map_err(invalid)?;
    Ok(part)
}

fn no_room() -> LoadError {
    invalid("the world has no room for it")
}

fn invalid(why: &str) -> LoadError {
    LoadError::Invalid(why.into())
}
