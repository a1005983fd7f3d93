//! Plays the bakery from `scripts/shop` for a minute, with no window and as fast as it can.
//!
//! `cargo run --example headless --features source`. With `-- --watch` it plays in real time until
//! it is stopped, and reloads `bakery.rules` and `shopkeeper.rules` when they are saved.

use std::time::Duration;

use bevy_app::{App, AppExit, ScheduleRunnerPlugin, Startup, TaskPoolPlugin, Update};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy, Timer, TimerMode};
use bevy_transform::TransformPlugin;
use bevy_transform::components::Transform;
use loiter_bevy::runtime::{self, Value};
use loiter_bevy::{Action, Actor, Arg, Casting, Location, Loiter, LoiterPlugin, Notice, Prop};

const FRAME: Duration = Duration::from_millis(50);
const SHOW_MENU: runtime::Name = runtime::Name::ascii("show_menu");

/// Stands in for an animation.
#[derive(Component)]
struct Animation(Timer);

fn main() -> AppExit {
    let is_watching = std::env::args().any(|argument| argument == "--watch");
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        AssetPlugin {
            file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts").into(),
            watch_for_changes_override: Some(is_watching),
            ..AssetPlugin::default()
        },
        TimePlugin,
        TransformPlugin,
        ScheduleRunnerPlugin::run_loop(if is_watching { FRAME } else { Duration::ZERO }),
        LoiterPlugin::new(["shop/bakery.rules"]).with_seed(7),
    ))
    .add_systems(Startup, spawn_bakery)
    .add_systems(Update, (print_notices, start_animations, buy_a_bun, finish_animations).chain());
    if !is_watching {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME)).add_systems(Update, stop);
    }
    app.run()
}

fn spawn_bakery(mut commands: Commands) {
    let counter = (Name::new("counter"), Prop::new("counter"), Transform::from_xyz(0.0, 0.0, 1.0));
    let bakery = commands.spawn(Location::new(7.0, ["bakery"])).with_child(counter).id();
    for tag in ["baker", "menu"] {
        let actor = Actor::tagged([tag]).with_casting(Casting::Assigned(bakery));
        commands.spawn((Name::new(tag), actor));
    }
    for (name, x) in [("first shopper", 2.0), ("second shopper", 5.0)] {
        let place = Transform::from_xyz(x, 0.0, 0.0);
        commands.spawn((Name::new(name), Actor::tagged(["shopper"]), place));
    }
}

fn print_notices(mut notices: MessageReader<Notice>) {
    for notice in notices.read() {
        match notice {
            Notice::ScriptsLoaded { .. } => println!("The scripts have loaded."),
            Notice::ScriptsRefused { why, .. } | Notice::EntityRefused { why, .. } => {
                eprintln!("{why}");
            }
            _ => {}
        }
    }
}

fn start_animations(
    started: Query<&Action, Changed<Action>>,
    names: Query<&Name>,
    loiter: Res<Loiter>,
    mut commands: Commands,
) {
    let spell = |name| loiter.symbols().name(name).unwrap_or("?").to_owned();
    let call = |entity| names.get(entity).map_or("?", Name::as_str).to_owned();
    let show = |arg: &Arg| match *arg {
        Arg::Symbol(name) => spell(name),
        Arg::Text(text) => format!("{:?}", loiter.program().text(text).unwrap_or_default()),
        Arg::Actor(entity) | Arg::Prop(entity) => call(entity),
        other => format!("{other:?}"),
    };
    for action in &started {
        let args = action.args.iter().map(show).collect::<Vec<_>>().join(", ");
        let now = loiter.now().as_secs_f32();
        println!("{now:6.2}  {}: {}({args})", call(action.actor), spell(action.name));
        commands.entity(action.actor).insert(Animation(Timer::from_seconds(3.0, TimerMode::Once)));
    }
}

/// Stands in for a player who clicks in the menu.
fn buy_a_bun(started: Query<&Action, Changed<Action>>, mut loiter: ResMut<Loiter>) -> Result {
    for action in started.iter().filter(|action| action.name == SHOW_MENU) {
        let bakery = loiter.location(action.location)?;
        let bun = Value::Symbol(runtime::Name::new("bun"));
        loiter.raise(bakery, runtime::Name::new("bought"), &[bun])?;
    }
    Ok(())
}

fn finish_animations(
    mut playing: Query<(&Action, &mut Animation)>,
    time: Res<Time>,
    mut loiter: ResMut<Loiter>,
) {
    for (action, mut animation) in &mut playing {
        if animation.0.tick(time.delta()).is_finished() {
            loiter.finish(action.ticket);
        }
    }
}

fn stop(loiter: Res<Loiter>, mut notices: MessageReader<Notice>, mut exit: MessageWriter<AppExit>) {
    if notices.read().any(|notice| matches!(notice, Notice::ScriptsRefused { .. })) {
        exit.write(AppExit::error());
    } else if loiter.now() >= Duration::from_secs(60) {
        exit.write(AppExit::Success);
    }
}
