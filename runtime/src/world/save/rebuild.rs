//! From a valid image to a whole world, under whatever program there is now.

use super::adjustment::Adjustment;
use super::rebuilding::{Rebuilding, bare_actor, bare_location};
use super::renaming::Renaming;
use crate::basics::handle::{Key, LocationId, Owner, Ticket};
use crate::format::saved_events;
use crate::format::v2::save::WorldImage;
use crate::format::v2::validate::Verdict;
use crate::program::linked::Program;
use crate::state::arena::Arena;
use crate::state::entities::Prop;
use crate::state::heard::Heard;
use crate::state::scene::Scene;
use crate::state::walls::Walls;
use crate::world::core::World;
use crate::world::requests::Holder;

impl World {
    pub(super) fn rebuild(
        program: Program,
        mut image: WorldImage,
    ) -> Verdict<(Self, Vec<Adjustment>)> {
        image.validate()?;
        if let Some(renaming) = Renaming::of(&program, &image.renames) {
            renaming.rename_world(&mut image);
        }
        let mut world = Self::new(program, image.seed);
        world.take_in_handles(&image).ok_or("a handle does not fit")?;
        let shared = &mut world.shared;
        shared.set_clock(image.nanoseconds);
        shared.retired_tickets = image.retired_tickets;
        (shared.actor_births, shared.location_births) = (image.actor_births, image.location_births);
        shared.senses.walls =
            Walls::new(image.up.unwrap_or_default(), std::mem::take(&mut image.walls));
        shared.heard = Heard::of(&image);
        (shared.planning.at, shared.planning.work) = image.pace.planned;
        let mut events = image.events.iter();
        events
            .try_for_each(|it| saved_events::rebuild(it, &mut shared.events))
            .ok_or("an event is of no kind")?;

        (shared.day, shared.skips_until) = (image.hours.day, image.pace.skips_until);
        shared.has_lives |= image.pace.actions.is_some() || image.pace.skips_until.is_some();
        shared.actions_noted = image.pace.actions.unwrap_or(0);
        let (now, sifted) = (shared.now, shared.events.mark());
        (world.budget, world.stopped_at) =
            (image.pace.budget.filter(|&most| most > 0), image.pace.stopped_at);
        (world.sifted, world.is_passing_news) = (sifted, true);
        let mut work = Rebuilding::of(&mut world, (now, image.fading), &image.hours);
        work.furnish(&image.things);
        work.world.shared.facts = work.facts(Holder::World, &image.facts);
        let adjustments =
            work.finish(&image.things, (&image.scenes, &image.scripts), image.waiting);
        world.is_passing_news = false;
        world.pass_on_news();
        world.set_lives_alarm();
        Ok((world, adjustments))
    }

    /// Puts each thing in its arena, under the handle that it had.
    fn take_in_handles(
        &mut self,
        WorldImage { things, layouts, identities, .. }: &WorldImage,
    ) -> Option<()> {
        let locations =
            things.locations.iter().map(|it| (Key::from_bits(it.id), bare_location(it)));
        let props = things.props.iter().map(|it| {
            (
                Key::from_bits(it.id),
                Prop { position: it.position, location: Key::from_bits(it.location).index },
            )
        });
        let actors =
            things.actors.iter().map(|it| (Key::from_bits(it.id), bare_actor(it, it.birth)));
        self.shared.locations = Arena::rebuild(&layouts[0], locations.collect())?;
        self.shared.entities.props = Arena::rebuild(&layouts[1], props.collect())?;
        self.shared.entities.actors = Arena::rebuild(&layouts[2], actors.collect())?;
        self.watches_poses.resize(self.shared.locations.places(), false);
        for saved in &things.locations {
            let id = LocationId::from_bits(saved.id);
            let mut scene = Scene::new(
                id,
                saved.birth,
                Ticket::new(Owner::of_location(id.0.index), saved.tickets),
            );
            scene.steps_taken = saved.steps_taken;
            self.scenes.put(scene);
        }
        for &(handle, identity) in identities {
            self.identity_of(handle)?;
            self.shared.identities.set(handle, identity);
        }
        Some(())
    }
}
