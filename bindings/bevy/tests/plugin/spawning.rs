//! Components and transforms reach the runtime.

use bevy_ecs::prelude::{ChildOf, Entity};
use bevy_transform::components::Transform;
use loiter_bevy::runtime::Name;
use loiter_bevy::{Actor, Arg, Casting, InScene, Location, LoiterPlugin, Notice, Prop};
use tempfile::TempDir;

use crate::game::{Game, PARK, at};

fn refusals(game: &mut Game) -> Vec<(Entity, String)> {
    let refusal = |notice| match notice {
        Notice::EntityRefused { entity, why, .. } => Some((entity, why)),
        _ => None,
    };
    game.take().into_iter().filter_map(refusal).collect()
}

#[test]
fn entities_wait_for_the_scripts() {
    let mut game = Game::start(LoiterPlugin::default(), TempDir::new().unwrap(), false);
    let [park, seat, actor] = game.spawn_park();
    let brief = game.spawn(Actor::default());
    (0..5).for_each(|_| assert_eq!(game.frame(), []));
    game.despawn(brief);
    assert!(game.loiter().actor(actor).is_err() && game.loiter().now().is_zero());

    game.activate(PARK);
    game.frame();
    assert_eq!(game.action(actor).args, [Arg::Prop(seat)]);
    assert_eq!(game.get::<InScene>(actor).unwrap().location, park);
    assert_eq!(game.census(), [1, 1, 1]);
}

#[test]
fn positions_are_global_and_follow_the_transforms() {
    let mut game = Game::playing(PARK);
    let [park, seat, actor] = game.spawn_park();
    game.insert(park, at(100.0));
    game.frame();
    let loiter = game.loiter();
    assert_eq!(loiter.prop_position(loiter.prop(seat).unwrap()), Ok([101.0, 0.0, 0.0]));
    assert_eq!(game.get::<InScene>(actor), None);

    game.insert(park, at(50.0));
    game.insert(actor, at(45.0));
    game.frame();
    assert!(game.is_doing(actor, "sit"));
    let loiter = game.loiter();
    assert_eq!(loiter.prop_position(loiter.prop(seat).unwrap()), Ok([51.0, 0.0, 0.0]));
}

#[test]
fn facing_follows_the_rotation_and_the_chosen_forward() {
    let script = "prop seat\nRule see:\n  Pre: seat(S) & .infrontOf(S, .me)\n  Action: look\n";
    for (forward, sees_at_first) in [([0.0, 0.0, -1.0], false), ([0.0, 0.0, 1.0], true)] {
        let mut game = Game::with(LoiterPlugin::default().with_forward(forward), script);
        let [_, _, actor] = game.spawn_park();
        game.insert(
            actor,
            at(2.0).looking_to(Transform::IDENTITY.right(), Transform::IDENTITY.up()),
        );
        game.frame();
        assert_eq!(game.is_doing(actor, "look"), sees_at_first);
        game.insert(
            actor,
            at(2.0).looking_to(Transform::IDENTITY.left(), Transform::IDENTITY.up()),
        );
        game.frame();
        assert!(game.is_doing(actor, "look"));
    }
}

#[test]
fn tags_and_casting_can_change() {
    let mut game = Game::playing("Role host:\n  Tags: staff\nRule greet:\n  Action: wave\n");
    let park = game.spawn(());
    let actor = game.spawn((Actor::default().with_casting(Casting::Assigned(park)), at(500.0)));
    game.frame();
    game.insert(park, Location::new(10.0, [Name::new("park")]));
    game.frame();
    assert_eq!(game.get::<InScene>(actor), None);

    game.app.world_mut().get_mut::<Actor>(actor).unwrap().tags.push("Staff".into());
    game.frame();
    assert_eq!(game.get::<InScene>(actor).unwrap().role, Name::new("host"));
}

#[test]
fn a_prop_waits_for_its_location_and_can_change_hands() {
    let mut game = Game::playing(PARK);
    let [first, second] = [(); 2].map(|()| game.spawn(Transform::IDENTITY));
    let seat = game.spawn((Prop::new("seat"), ChildOf(first)));
    let props = |game: &mut Game| {
        game.frame();
        let loiter = game.loiter();
        [first, second]
            .map(|it| loiter.location(it).map_or(0, |id| loiter.props(id).unwrap().count()))
    };
    assert_eq!(props(&mut game), [0, 0]);
    [first, second].into_iter().for_each(|it| game.insert(it, Location::new(1.0, ["park"])));
    assert_eq!(props(&mut game), [1, 0]);
    game.insert(seat, ChildOf(second));
    assert_eq!(props(&mut game), [0, 1]);
    game.remove::<ChildOf>(seat);
    assert_eq!(props(&mut game), [0, 0]);
    game.insert(seat, Prop::new("seat").at(first));
    assert_eq!(props(&mut game), [1, 0]);
}

#[test]
fn a_location_keeps_its_facts_under_a_new_radius_or_new_scripts() {
    let mut game = Game::playing(PARK);
    let [park, _, actor] = game.spawn_park();
    game.frame();
    game.finish(actor);
    game.insert(park, Location::new(3.0, ["park"]));
    game.frame();
    assert_eq!(game.visits(park), 1.0);

    game.insert(park, Location::new(3.0, Vec::<Name>::new()));
    game.frame();
    assert_eq!((game.get::<InScene>(actor), game.visits(park)), (None, 1.0));
    assert_eq!(game.census(), [1, 1, 1]);
}

#[test]
fn a_mistake_is_reported_once_and_can_be_mended() {
    let mut game = Game::playing(PARK);
    let [park, _, actor] = game.spawn_park();
    game.insert(park, Location::new(10.0, ["prak"]));
    game.insert(actor, at(f32::NAN));
    game.frame();
    let refused = refusals(&mut game);
    assert!(refused[0].0 == park && refused[0].1.contains("`prak`"), "{refused:?}");
    assert!(refused[1].0 == actor && refused[1].1.contains("position"), "{refused:?}");
    game.insert(park, at(1.0));
    game.frame();
    assert_eq!(refusals(&mut game), []);

    game.insert(park, Location::new(10.0, ["park"]));
    game.insert(actor, at(0.0).with_scale([0.0; 3].into()));
    game.frame();
    assert!(game.is_doing(actor, "sit"));
}
