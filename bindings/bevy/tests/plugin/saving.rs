//! Saves go together with entities.

use std::time::Duration;

use std::any::TypeId;

use bevy_ecs::entity::{Entity, EntityHashMap};
use bevy_ecs::prelude::{AppTypeRegistry, Component, ReflectComponent};
use loiter_bevy::{
    Action, Actor, Arg, Casting, Error, InScene, Location, LoiterPlugin, Prop, Save, SceneMessage,
};
use tempfile::TempDir;

use crate::game::{Game, PARK};

fn through_a_file(save: &Save) -> Save {
    ron::from_str(&ron::to_string(save).unwrap()).unwrap()
}

fn mapping(then: [Entity; 3], now: [Entity; 3]) -> impl Fn(Entity) -> Option<Entity> {
    let map: EntityHashMap<_> = then.into_iter().zip(now).collect();
    move |entity| map.get(&entity).copied()
}

fn started(messages: Vec<SceneMessage>) -> Vec<Action> {
    let action = |message| match message {
        SceneMessage::Started(action) => Some(action),
        _ => None,
    };
    messages.into_iter().filter_map(action).collect()
}

#[test]
fn an_action_resumes_in_another_app_on_other_entities() {
    let mut before = Game::playing(PARK);
    let then = before.spawn_park();
    before.frame();
    let save = through_a_file(&before.loiter().save().unwrap());

    let mut game = Game::playing(PARK);
    game.spawn(());
    let now @ [park, seat, actor] = game.spawn_park();
    assert_ne!(then, now);
    assert_eq!(game.loiter().restore(&save, mapping(then, now)), Ok(vec![]));
    let action = game.frame();
    assert_eq!(action, [SceneMessage::Reset, SceneMessage::Started(game.action(actor))]);
    let action = game.action(actor);
    assert!(action.is_resumed && action.ticket == before.action(then[2]).ticket);
    assert_eq!(action.args, [Arg::Prop(seat)]);
    assert_eq!(game.get::<InScene>(actor).unwrap().location, park);
    game.finish(actor);
    assert_eq!((game.visits(park), game.census()), (1.0, [1, 1, 1]));
}

#[test]
fn restoring_on_every_frame_changes_no_action() {
    let script = "Rule a:\n  Action: hum\n  Weight: 1\nRule b:\n  Action: yawn\n  Weight: 1\n";
    let play = |is_restoring| {
        let mut game = Game::with(LoiterPlugin::default().with_seed(3), script);
        let [_, _, actor] = game.spawn_park();
        let mut actions = started(game.frame());
        for frame in 0..60 {
            // So some saves hold a `Started` that has not been published.
            if frame % 3 == 0 {
                game.finish(actor);
            }
            if is_restoring {
                let save = game.loiter().save().unwrap();
                game.loiter().restore(&save, Some).unwrap();
            }
            let new = started(game.frame());
            assert!(new.len() <= 1, "{new:?}");
            actions.extend(new.into_iter().filter(|action| !action.is_resumed));
        }
        actions
    };
    assert_eq!(play(false).len(), 21);
    assert_eq!(play(true), play(false));
}

#[test]
fn entities_that_came_or_went_since_the_save_are_added_or_removed() {
    for is_mapped in [true, false] {
        let mut game = Game::playing(PARK);
        let [_, _, gone] = game.spawn_park();
        let stayer = game.spawn(Actor::default());
        game.frame();
        let save = game.loiter().save().unwrap();
        game.finish(stayer);
        game.despawn(gone);
        let newcomer = game.spawn(Actor::default());
        game.frame();
        game.finish(newcomer);
        game.frame();

        game.loiter().restore(&save, |it| (is_mapped || it != gone).then_some(it)).unwrap();
        game.frame();
        assert!(game.is_doing(stayer, "sit") && game.action(stayer).is_resumed);
        assert!(game.is_doing(newcomer, "sit") && !game.action(newcomer).is_resumed);
        assert_eq!(game.census(), [1, 1, 2]);
    }
}

#[test]
fn a_refused_restore_changes_nothing() {
    let mut game = Game::playing(PARK);
    let [_, _, actor] = game.spawn_park();
    game.frame();
    let save = game.loiter().save().unwrap();
    let damaged = ron::to_string(&save).unwrap().replacen("],", ",0],", 1);
    let refused = game.loiter().restore(&ron::from_str(&damaged).unwrap(), Some);
    assert!(matches!(refused, Err(Error::Load(_))), "{refused:?}");
    assert_eq!(game.frame(), []);
    game.finish(actor);

    let mut early = Game::start(LoiterPlugin::default(), TempDir::new().unwrap(), false);
    assert_eq!(early.loiter().restore(&save, Some), Err(Error::NotLoaded));
}

#[test]
fn a_part_streams_out_and_back_in_with_its_facts_and_its_scene() {
    let mut game = Game::playing(PARK);
    let then @ [park, _, actor] = game.spawn_park();
    game.frame();
    game.finish(actor);
    game.frame();
    let save = through_a_file(&game.loiter().save_part(&[park, park], &[actor]).unwrap());
    [park, actor].into_iter().for_each(|entity| game.despawn(entity));
    game.frame();

    let now @ [park, _, actor] = game.spawn_park();
    // The second time, it replaces what the entities are by then.
    for _ in 0..2 {
        game.loiter().restore_part(&save, mapping(then, now)).unwrap();
        game.frame();
        assert_eq!((game.visits(park), game.census()), (1.0, [1, 1, 1]));
        assert!(game.is_doing(actor, "read"), "the scene goes on where it was");
        game.finish(actor);
    }
}

#[test]
fn a_part_catches_up_and_keeps_its_keys() {
    let mut game = Game::playing(PARK);
    let then @ [park, _, actor] = game.spawn_park();
    game.frame();
    let id = game.loiter().actor(actor).unwrap();
    game.loiter().set_key(id, Some(7)).unwrap();
    let save = game.loiter().save_part(&[park], &[actor]).unwrap();
    [park, actor].into_iter().for_each(|entity| game.despawn(entity));
    game.frame();
    game.loiter().skip(Duration::from_secs(60)).unwrap();
    game.frame();

    let now @ [park, _, actor] = game.spawn_park();
    game.loiter().restore_part_and_catch_up(&save, Duration::MAX, mapping(then, now)).unwrap();
    game.frame();
    let id = game.loiter().actor(actor).unwrap();
    assert!(game.visits(park) >= 1.0 && game.loiter().find_key(7) == Some(id.into()));
}

#[test]
fn a_restart_forgets_scenes_and_facts() {
    let mut game = Game::playing(PARK);
    let [park, _, actor] = game.spawn_park();
    game.frame();
    game.finish(actor);
    game.loiter().restart(9);
    assert_eq!(game.frame()[0], SceneMessage::Reset);
    assert!(game.is_doing(actor, "sit"));
    assert_eq!(game.visits(park), 0.0);
}

#[test]
fn the_components_are_reflected_and_map_their_entities() {
    let mut game = Game::playing(PARK);
    let registry = game.app.world().resource::<AppTypeRegistry>().clone();
    for id in [TypeId::of::<Location>(), TypeId::of::<Prop>(), TypeId::of::<Actor>()] {
        assert!(registry.read().get_type_data::<ReflectComponent>(id).is_some());
    }
    let (then, now) = (game.spawn(()), game.spawn(()));
    let mut prop = Prop::new("seat").at(then);
    let mut actor = Actor::default().with_casting(Casting::Assigned(then));
    Component::map_entities(&mut prop, &mut (then, now));
    Component::map_entities(&mut actor, &mut (then, now));
    assert_eq!((prop.location, actor.casting), (Some(now), Casting::Assigned(now)));
}
