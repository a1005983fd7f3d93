//! Puts the resources and systems into an app.

use bevy_app::{App, FixedPostUpdate, Plugin, PostUpdate, PreUpdate};
use bevy_asset::{AssetApp, AssetPath, AssetServer, AssetTrackingSystems};
use bevy_ecs::schedule::{IntoScheduleConfigs, SystemSet};
use bevy_ecs::system::{Res, ResMut};
use bevy_time::Time;
use bevy_transform::TransformSystems;
use loiter_runtime::Up;

use crate::asset::Scripts;
use crate::components::{Actor, Location, Prop};
use crate::lives::{Offers, Routine, Unseen};
use crate::loader::ScriptsLoader;
use crate::messages::{Notice, SceneMessage};
use crate::publish::publish;
use crate::reload::{ActiveScripts, reload};
use crate::resource::Loiter;
use crate::sync::{SyncState, note_disabling, note_removal, sync};
use crate::unseen::follow_the_unseen;
use crate::watch::watch;

/// Plays Loiter scenes. It needs Bevy's task pool, asset, time and transform plugins, and must be
/// added after the first two. `DefaultPlugins` has them all.
#[derive(Clone, Debug)]
pub struct LoiterPlugin {
    paths: Vec<AssetPath<'static>>,
    seed: u64,
    forward: [f32; 3],
    up: Up,
    is_fixed: bool,
    skip_work: usize,
}

/// The plugin's systems, in their order within a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SystemSet)]
#[non_exhaustive]
pub enum LoiterSystems {
    /// In `PreUpdate`: plays new or changed scripts.
    Load,
    /// In `PostUpdate`, after transforms propagate: passes components and transforms on.
    Sync,
    /// Advances the world by Bevy's `Time`, or by one slice of a skip.
    Tick,
    /// Writes [`SceneMessage`]s, keeps `InScene` and `Action` on the actors, and moves the unseen.
    Publish,
}

impl LoiterPlugin {
    /// A plugin that loads these assets as the [`ActiveScripts`]. The default loads none.
    pub fn new(paths: impl IntoIterator<Item = impl Into<AssetPath<'static>>>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Sets the seed of the world's random draws, which is otherwise 0.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the direction in which an unrotated actor or prop faces, which is otherwise Bevy's -Z.
    #[must_use]
    pub fn with_forward(self, forward: impl Into<[f32; 3]>) -> Self {
        Self { forward: forward.into(), ..self }
    }

    /// Sets the axis that is up, for walls, sight and points. It is otherwise Y, and a 2D game wants Z.
    #[must_use]
    pub fn with_up(self, up: Up) -> Self {
        Self { up, ..self }
    }

    /// Ticks in `FixedPostUpdate`, so that every tick is equally long.
    #[must_use]
    pub fn with_fixed_ticks(self) -> Self {
        Self { is_fixed: true, ..self }
    }

    /// Sets about how many scenes and actions one tick attends to after [`Loiter::start_skip`], which is
    /// otherwise 2,000.
    #[must_use]
    pub fn with_skip_work(self, skip_work: usize) -> Self {
        Self { skip_work, ..self }
    }
}

impl Default for LoiterPlugin {
    fn default() -> Self {
        Self {
            paths: Vec::new(),
            seed: 0,
            forward: [0.0, 0.0, -1.0],
            up: Up::Y,
            is_fixed: false,
            skip_work: 2_000,
        }
    }
}

impl Plugin for LoiterPlugin {
    fn build(&self, app: &mut App) {
        use LoiterSystems::{Load, Publish, Sync, Tick};
        let server = app.world().get_resource::<AssetServer>().cloned();
        let server = server.expect("LoiterPlugin must be added after AssetPlugin");
        let loader = ScriptsLoader::new(app, &server);
        app.init_asset::<Scripts>()
            .register_asset_loader(loader)
            .insert_resource(ActiveScripts(self.paths.iter().map(|it| server.load(it)).collect()))
            .insert_resource(Loiter::new(self.seed, self.up))
            .insert_resource(SyncState::new(self.forward))
            .register_type::<Location>()
            .register_type::<Prop>()
            .register_type::<Actor>()
            .register_type::<Routine>()
            .register_type::<Offers>()
            .register_type::<Unseen>()
            .add_message::<SceneMessage>()
            .add_message::<Notice>()
            .add_observer(note_removal)
            .add_observer(note_disabling)
            .configure_sets(PreUpdate, Load.after(AssetTrackingSystems))
            .configure_sets(
                PostUpdate,
                (Sync, Tick, Publish).chain().after(TransformSystems::Propagate),
            )
            .add_systems(PreUpdate, (watch, reload).chain().in_set(Load))
            .add_systems(
                PostUpdate,
                (sync.in_set(Sync), (publish, follow_the_unseen).chain().in_set(Publish)),
            );
        let skip_work = self.skip_work;
        let tick =
            move |mut loiter: ResMut<Loiter>, time: Res<Time>| tick(&mut loiter, &time, skip_work);
        if self.is_fixed {
            app.add_systems(FixedPostUpdate, tick.in_set(Tick));
        } else {
            app.add_systems(PostUpdate, tick.in_set(Tick));
        }
    }
}

fn tick(loiter: &mut Loiter, time: &Time, skip_work: usize) {
    if loiter.is_loaded && loiter.skip_left().is_some() {
        loiter.continue_skip(skip_work);
    } else if loiter.is_loaded {
        loiter.tick(time.delta());
    }
}
