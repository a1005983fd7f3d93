//! Entities and components go away, in any order.

use bevy_app::PostUpdate;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::{ChildOf, IntoScheduleConfigs, Resource, not, resource_exists};
use loiter_bevy::runtime::{FailReason, LeaveReason};
use loiter_bevy::{
    Action, Actor, Casting, InScene, Location, LoiterSystems, Notice, Prop, SceneMessage,
};

use crate::game::{Game, PARK, at};

#[test]
fn the_last_messages_about_an_entity_still_name_it() {
    let mut game = Game::playing(PARK);
    let [_, _, actor] = game.spawn_park();
    game.frame();
    let id = game.loiter().actor(actor).unwrap();
    game.despawn(actor);
    let messages = game.frame();
    assert!(matches!(messages[0], SceneMessage::Cancelled { actor: it, .. } if it == actor));
    assert!(matches!(messages[1],
        SceneMessage::Left { actor: it, reason: LeaveReason::Despawned, .. } if it == actor));
    assert_eq!(game.loiter().actor_entity(id), None);
}

#[test]
fn an_action_fails_when_its_prop_goes() {
    let mut game = Game::playing(PARK);
    let [_, seat, actor] = game.spawn_park();
    game.frame();
    game.despawn(seat);
    let reason = FailReason::ArgumentDespawned;
    assert!(matches!(game.frame()[0], SceneMessage::Failed { reason: it, .. } if it == reason));
    assert_eq!(game.get::<Action>(actor), None);
}

#[test]
fn any_order_and_any_way_of_going_leaves_nothing_behind() {
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let mut game = Game::playing(PARK);
    for (order, way, is_one_frame) in orders
        .into_iter()
        .flat_map(|order| (0..3).flat_map(move |way| [true, false].map(|one| (order, way, one))))
    {
        let things @ [park, seat, actor] = game.spawn_park();
        game.remove::<ChildOf>(seat);
        game.insert(seat, Prop::new("seat").at(park));
        game.insert(actor, Actor::default().with_casting(Casting::Assigned(park)));
        game.frame();
        assert!(game.is_doing(actor, "sit"));
        for entity in order.map(|index| things[index]) {
            match way {
                0 => game.despawn(entity),
                1 => game.remove::<(Location, Prop, Actor)>(entity),
                _ => game.insert(entity, Disabled),
            }
            if !is_one_frame {
                game.frame();
            }
        }
        game.frame();
        assert_eq!(game.census(), [0; 3], "{order:?} {way} {is_one_frame}");
        assert_eq!((game.get::<Action>(actor), game.get::<InScene>(actor)), (None, None));
        assert!(!game.take().iter().any(|notice| matches!(notice, Notice::EntityRefused { .. })));
    }
}

#[test]
fn a_location_that_comes_back_gets_its_props_and_assigned_actors() {
    let mut game = Game::playing(PARK);
    let [park, _, actor] = game.spawn_park();
    game.insert(actor, (Actor::default().with_casting(Casting::Assigned(park)), at(500.0)));
    game.frame();
    game.insert(park, Disabled);
    game.frame();
    assert_eq!(game.census(), [0, 0, 1]);
    game.remove::<Disabled>(park);
    game.frame();
    assert!(game.is_doing(actor, "sit"));
}

#[test]
fn a_component_that_is_put_back_within_a_frame_never_left() {
    let mut game = Game::playing(PARK);
    let [_, _, actor] = game.spawn_park();
    game.frame();
    game.remove::<Actor>(actor);
    game.insert(actor, Actor::default());
    assert_eq!(game.frame(), []);
    assert_eq!(game.census(), [1, 1, 1]);
}

#[test]
fn a_despawn_during_a_pause_is_not_lost() {
    #[derive(Resource)]
    struct Paused;

    let mut game = Game::playing(PARK);
    game.app.configure_sets(PostUpdate, LoiterSystems::Sync.run_if(not(resource_exists::<Paused>)));
    let [park, ..] = game.spawn_park();
    game.frame();
    game.app.insert_resource(Paused);
    game.despawn(park);
    (0..5).for_each(|_| _ = game.frame());
    game.app.world_mut().remove_resource::<Paused>();
    game.frame();
    assert_eq!(game.census(), [0, 0, 1]);
}
