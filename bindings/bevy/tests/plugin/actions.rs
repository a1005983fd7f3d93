//! Actions, their outcomes, facts and time.

use std::time::Duration;

use bevy_app::PostUpdate;
use bevy_ecs::prelude::{IntoScheduleConfigs, MessageReader, ResMut};
use bevy_time::{Fixed, Time, Virtual};
use loiter_bevy::runtime::{Name, TextId};
use loiter_bevy::{
    Action, Arg, InScene, Loiter, LoiterPlugin, LoiterSystems, Notice, SceneMessage,
};

use crate::game::{Game, PARK};

#[test]
fn a_scene_comes_as_messages_in_order() {
    let script = "Rule greet:\n  Pre: .closestOf(seat, S, .me)\n  Terminate: yes
  Action: point(.me, S, 2, bun, \"Look!\")\n  Action-Modifier: toward(S)\n";
    let mut game = Game::playing(script);
    let [park, seat, actor] = game.spawn_park();
    let opening = game.frame();
    let [
        SceneMessage::SceneStarted { location, .. },
        SceneMessage::Joined { actor: joined, .. },
        SceneMessage::Started(action),
    ] = &opening[..]
    else {
        panic!("{opening:?}")
    };
    assert_eq!((*location, *joined, action), (park, actor, &game.action(actor)));
    let (bun, look) = (Arg::Symbol(Name::new("bun")), Arg::Text(TextId::new("Look!")));
    assert_eq!(action.args, [Arg::Actor(actor), Arg::Prop(seat), Arg::Number(2.0), bun, look]);
    assert_eq!(action.modifier(Name::new("toward")).unwrap()[0].entity(), Some(seat));

    game.finish(actor);
    let closing = game.frame();
    assert!(matches!(closing[0], SceneMessage::Finished { ticket, .. } if ticket == action.ticket));
    assert!(matches!(closing[1], SceneMessage::Left { actor: left, .. } if left == actor));
    assert!(matches!(closing.last(), Some(SceneMessage::SceneEnded { .. })));
    assert_eq!((game.get::<Action>(actor), game.get::<InScene>(actor)), (None, None));
}

#[test]
fn a_failed_action_is_tried_again_when_game_time_has_passed() {
    let mut game = Game::playing(PARK);
    let [_, _, actor] = game.spawn_park();
    game.frame();
    let ticket = game.action(actor).ticket;
    game.loiter().fail(ticket);
    game.app.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert!(matches!(game.frame()[..], [SceneMessage::Failed { .. }]));
    (0..60).for_each(|_| assert_eq!(game.frame(), []));

    game.app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    (0..49).for_each(|_| assert_eq!(game.frame(), []));
    game.frame();
    assert!(game.is_doing(actor, "sit"));
}

#[test]
fn a_fact_can_be_raised_before_the_first_tick() {
    let script =
        "location closed\nRule go:\n  Pre: closed\n  Action: sigh\nRule stay:\n  Action: sit\n";
    let close = |mut notices: MessageReader<Notice>, mut loiter: ResMut<Loiter>| {
        for notice in notices.read() {
            if let Notice::Linked { entity, .. } = *notice
                && let Ok(park) = loiter.location(entity)
            {
                loiter.raise(park, Name::new("closed"), &[]).unwrap();
            }
        }
    };
    let mut game = Game::playing(script);
    game.app.add_systems(PostUpdate, close.after(LoiterSystems::Sync).before(LoiterSystems::Tick));
    let [_, _, actor] = game.spawn_park();
    game.frame();
    assert!(game.is_doing(actor, "sigh"));
}

#[test]
fn fixed_ticks_follow_the_fixed_clock() {
    let mut game = Game::with(LoiterPlugin::default().with_fixed_ticks(), PARK);
    game.app.insert_resource(Time::<Fixed>::from_seconds(0.25));
    let [_, _, actor] = game.spawn_park();
    (0..6).for_each(|_| _ = game.frame());
    assert_eq!(game.loiter().now(), Duration::from_millis(500));
    assert!(game.is_doing(actor, "sit"));
}

#[test]
fn a_line_arrives_as_a_text() {
    let script = "Rule cheer:\n  Action: say(.line(thanks))
Line ta:\n  Group: thanks\n  Text: Lovely!\n";
    let mut game = Game::playing(script);
    let [_, _, actor] = game.spawn_park();
    game.frame();
    assert_eq!(game.action(actor).args, [Arg::Text(TextId::of_line("ta"))]);
    assert_eq!(game.loiter().program().text(TextId::of_line("ta")), Some("Lovely!"));
}

#[test]
fn a_line_is_filled_in_and_a_new_role_shows() {
    let script = "Role novice:\n  Min: 0\nRole master:\n  Min: 0\n  Join: no
Rule:\n  Role: novice\n  Action: .converse(boast(3))\n  Next-Role: master
Line:\n  Group: boast(N)\n  Text: \"{Me} has {N, plural, one {a bun} other {# buns}}.\"\n";
    let mut game = Game::playing(script);
    let [_, _, actor] = game.spawn_park();
    game.frame();
    let line = game.action(actor).line.unwrap();
    let name_of = |arg| (arg == Arg::Actor(actor)).then(|| "Ada".to_owned());
    assert_eq!(game.loiter().fill(&line, None, name_of).unwrap(), "Ada has 3 buns.");
    game.finish(actor);
    game.frame();
    assert_eq!(game.get::<loiter_bevy::InScene>(actor).unwrap().role, Name::new("master"));
}
