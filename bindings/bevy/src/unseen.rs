//! Keeps the components of those whom the runtime plays up to date, since they give no events.

use std::time::Duration;

use bevy_ecs::entity::Entity;
use bevy_ecs::hierarchy::ChildOf;
use bevy_ecs::lifecycle::RemovedComponents;
use bevy_ecs::query::With;
use bevy_ecs::system::{Commands, Query, ResMut};
use bevy_transform::components::{GlobalTransform, Transform};

use crate::components::{Actor, InScene};
use crate::error::Error;
use crate::lives::Unseen;
use crate::publish::mark_scene;
use crate::resource::Loiter;

type Body = (&'static mut Transform, Option<&'static ChildOf>);

impl Loiter {
    /// Lives through a length of time at once, with everyone unseen. The actors' transforms follow at the
    /// next [`Publish`](crate::LoiterSystems::Publish).
    pub fn skip(&mut self, length: Duration) -> Result<(), Error> {
        self.start_skip(length)?;
        self.world.continue_skip(usize::MAX);
        Ok(())
    }

    /// Begins a skip, of which the plugin plays [one slice](crate::LoiterPlugin::with_skip_work) in place
    /// of each tick. It is over when [`skip_left`](loiter_runtime::World::skip_left) gives `None`.
    pub fn start_skip(&mut self, length: Duration) -> Result<(), Error> {
        self.is_loaded.then_some(()).ok_or(Error::NotLoaded)?;
        self.world.start_skip(length)?;
        self.has_skipped |= self.world.skip_left().is_some();
        Ok(())
    }
}

pub(crate) fn follow_the_unseen(
    mut loiter: ResMut<Loiter>,
    unseen: Query<Entity, With<Unseen>>,
    mut seen_again: RemovedComponents<Unseen>,
    mut bodies: Query<Body, With<Actor>>,
    parents: Query<&GlobalTransform>,
    scenes: Query<&InScene>,
    mut commands: Commands,
) {
    let caught_up = std::mem::take(&mut loiter.caught_up);
    let caught_up = caught_up.into_iter().filter_map(|id| loiter.actors.entity(id));
    let everyone = loiter.has_skipped.then(|| loiter.actors.iter().map(|(entity, _)| entity));
    let few =
        (!loiter.has_skipped).then(|| unseen.iter().chain(seen_again.read()).chain(caught_up));
    for entity in everyone.into_iter().flatten().chain(few.into_iter().flatten()) {
        let position = loiter.actors.id(entity).and_then(|id| loiter.actor_position(id).ok());
        let (Some(position), Ok((mut body, parent))) = (position, bodies.get_mut(entity)) else {
            continue;
        };
        let position = position.map(|metres| metres as f32).into();
        let parent = parent.and_then(|parent| parents.get(parent.parent()).ok());
        let translation =
            parent.map_or(position, |it| it.affine().inverse().transform_point3(position));
        // A parent with a scale of zero has no inverse.
        if translation.is_finite() && body.translation != translation {
            body.translation = translation;
        }
        let scene = loiter.scene_of(entity);
        if scenes.get(entity).ok() != scene.as_ref() {
            mark_scene(entity, scene, &mut commands);
        }
    }
    if loiter.has_skipped {
        loiter.has_skipped = loiter.skip_left().is_some();
    }
}
