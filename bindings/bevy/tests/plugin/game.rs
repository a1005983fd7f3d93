//! A headless game with a folder of assets.

use std::fs;
use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetMode, AssetPlugin, Assets};
use bevy_ecs::prelude::{Bundle, ChildOf, Component, Entity, Message, Messages, Mut};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::TransformPlugin;
use bevy_transform::components::Transform;
use loiter_bevy::runtime::Name;
use loiter_bevy::{
    Action, ActiveScripts, Actor, Location, Loiter, LoiterPlugin, Notice, Prop, SceneMessage,
    Scripts,
};
use loiter_compiler::{Compiler, Output};
use tempfile::TempDir;

/// Each actor sits on the nearest seat, and then reads for good.
pub const PARK: &str = "
location visits = 0
Rule rest:
  State: default
  Pre: .closestOf(seat, Seat, .me)
  Action: sit(Seat)
  Add-Deferred: visits += 1
  Next-State: seated
Rule read:
  State: seated
  Action: read
";

pub struct Game {
    pub app: App,
    pub folder: TempDir,
    _processed: TempDir,
}

pub fn build(script: &str) -> Output {
    let build = Compiler::new().source("park.rules", script).compile();
    build.output().unwrap_or_else(|| panic!("{:#?}", build.diagnostics())).clone()
}

pub fn at(x: f32) -> Transform {
    Transform::from_xyz(x, 0.0, 0.0)
}

impl Game {
    /// The script, named `park`, plays from the first frame.
    pub fn playing(script: &str) -> Self {
        Self::with(LoiterPlugin::default(), script)
    }

    pub fn with(plugin: LoiterPlugin, script: &str) -> Self {
        let mut game = Self::start(plugin, TempDir::new().unwrap(), false);
        game.activate(script);
        game.frame();
        game
    }

    pub fn start(plugin: LoiterPlugin, folder: TempDir, is_watching: bool) -> Self {
        Self::in_mode(AssetMode::Unprocessed, plugin, folder, is_watching)
    }

    fn in_mode(mode: AssetMode, plugin: LoiterPlugin, folder: TempDir, is_watching: bool) -> Self {
        let processed = TempDir::new().unwrap();
        let assets = AssetPlugin {
            file_path: folder.path().to_str().unwrap().into(),
            processed_file_path: processed.path().join("Default").to_str().unwrap().into(),
            watch_for_changes_override: Some(is_watching),
            use_asset_processor_override: Some(true),
            mode,
            ..AssetPlugin::default()
        };
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), assets, TimePlugin, TransformPlugin, plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
        Self { app, folder, _processed: processed }
    }

    /// Writes the files, then starts a game that loads and watches the first `loaded` of them.
    pub fn watching(files: &[(&'static str, &[u8])], loaded: usize) -> Self {
        Self::on_files(AssetMode::Unprocessed, true, files, loaded)
    }

    pub fn on_files(
        mode: AssetMode,
        is_watching: bool,
        files: &[(&'static str, &[u8])],
        loaded: usize,
    ) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, content) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        // A clock too coarse to tell these writes from a test's next would hide the change.
        std::thread::sleep(Duration::from_millis(20));
        Self::in_mode(
            mode,
            LoiterPlugin::new(files[..loaded].iter().map(|file| file.0)),
            folder,
            is_watching,
        )
    }

    pub fn activate(&mut self, script: &str) {
        self.activate_build(&build(script));
    }

    pub fn activate_build(&mut self, build: &Output) {
        let scripts = Scripts::from_bytes(build.bytecode().into(), None);
        let handle = self.app.world_mut().resource_mut::<Assets<Scripts>>().add(scripts);
        self.app.insert_resource(ActiveScripts(vec![handle]));
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(name), content).unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.folder.path().join(from), self.folder.path().join(to)).unwrap();
    }

    pub fn frame(&mut self) -> Vec<SceneMessage> {
        self.app.update();
        self.take()
    }

    pub fn take<M: Message>(&mut self) -> Vec<M> {
        self.app.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }

    /// Plays until the loader's threads get there. The limit only turns a hang into a failure.
    pub fn until<T>(&mut self, mut outcome: impl FnMut(&mut Self) -> Option<T>) -> T {
        let limit = Instant::now() + Duration::from_secs(60);
        loop {
            self.frame();
            if let Some(outcome) = outcome(self) {
                return outcome;
            }
            assert!(Instant::now() < limit, "it never happened");
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    pub fn until_doing(&mut self, actor: Entity, action: &str) {
        self.until(|game| game.is_doing(actor, action).then_some(()));
    }

    pub fn until_refused(&mut self) -> String {
        self.until(|game| {
            game.take().into_iter().find_map(|notice| match notice {
                Notice::ScriptsRefused { why, .. } => Some(why),
                _ => None,
            })
        })
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    /// A park, its seat and an actor.
    pub fn spawn_park(&mut self) -> [Entity; 3] {
        let park = self.spawn(Location::new(10.0, ["park"]));
        let seat = self.spawn((Prop::new("seat"), ChildOf(park), at(1.0)));
        [park, seat, self.spawn((Actor::default(), at(2.0)))]
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.app.world_mut().entity_mut(entity).insert(bundle);
    }

    pub fn remove<B: Bundle>(&mut self, entity: Entity) {
        self.app.world_mut().entity_mut(entity).remove::<B>();
    }

    pub fn despawn(&mut self, entity: Entity) {
        assert!(self.app.world_mut().despawn(entity));
    }

    pub fn get<C: Component + Clone>(&self, entity: Entity) -> Option<C> {
        self.app.world().get(entity).cloned()
    }

    pub fn loiter(&mut self) -> Mut<'_, Loiter> {
        self.app.world_mut().resource_mut()
    }

    pub fn action(&self, actor: Entity) -> Action {
        self.get(actor).expect("the actor has an action")
    }

    pub fn is_doing(&self, actor: Entity, name: &str) -> bool {
        self.get::<Action>(actor).is_some_and(|action| action.name == Name::new(name))
    }

    pub fn finish(&mut self, actor: Entity) {
        let ticket = self.action(actor).ticket;
        assert!(self.loiter().finish(ticket));
    }

    pub fn visits(&mut self, park: Entity) -> f64 {
        let loiter = self.loiter();
        loiter.counter(loiter.location(park).unwrap(), Name::new("visits"), &[]).unwrap()
    }

    /// How many locations, props and actors the runtime has.
    pub fn census(&mut self) -> [usize; 3] {
        let loiter = self.loiter();
        let props = loiter.locations().map(|id| loiter.props(id).unwrap().count()).sum();
        [loiter.locations().count(), props, loiter.actors().count()]
    }
}
