//! Routines, places, the unseen and skips.

use std::time::Duration;

use bevy_ecs::prelude::{ChildOf, Entity};
use bevy_transform::components::{GlobalTransform, Transform};
use loiter_bevy::runtime::{CancelReason, Name, NoRoom, Spot};
use loiter_bevy::{
    Action, Actor, Arg, Casting, InScene, Location, LoiterPlugin, Notice, Offers, Routine,
    SceneMessage, Unseen,
};
use loiter_compiler::Compiler;
use tempfile::TempDir;

use crate::game::{Game, at};

const SCRIPTS: [(&str, &str); 5] = [
    ("villager.rules", include_str!("../../../c/tests/hamlet/villager.rules")),
    ("inn.rules", include_str!("../../../c/tests/hamlet/inn.rules")),
    ("cottage.rules", include_str!("../../../c/tests/hamlet/cottage.rules")),
    ("guard.rules", "routine\nRule watch:\n  Action: watch\n"),
    ("yard.rules", YARD),
];
const YARD: &str = "
Rule lunch:
  State: default
  Pre: .place(meal, Inn)
  Action: .visit(Inn)
  Next-State: fed
Rule dig:
  State: fed
  Action: dig
";

/// Ada strolls, 14 m from the inn and 28 m from her cottage. A frame takes 0.1 s.
struct Hamlet {
    game: Game,
    inn: Entity,
    cottage: Entity,
    ada: Entity,
}

fn hamlet() -> Hamlet {
    let build =
        SCRIPTS.iter().fold(Compiler::new(), |it, (name, text)| it.source(*name, *text)).compile();
    let plugin = LoiterPlugin::default().with_skip_work(1);
    let mut game = Game::start(plugin, TempDir::new().unwrap(), false);
    game.activate_build(build.output().unwrap_or_else(|| panic!("{:#?}", build.diagnostics())));
    let inn = game.spawn((Location::new(2.0, ["inn"]), at(14.0)));
    let cottage = game.spawn((Location::new(2.0, ["cottage"]), at(-28.0)));
    let ada = game.spawn((Actor::default(), Routine::new("villager")));
    game.frame();
    let mut loiter = game.loiter();
    let (who, place) = (loiter.actor(ada).unwrap(), loiter.location(cottage).unwrap());
    loiter.raise(who, Name::new("home"), &[who.into(), place.into()]).unwrap();
    Hamlet { game, inn, cottage, ada }
}

impl Game {
    fn starve(&mut self, actor: Entity) -> Vec<SceneMessage> {
        let mut loiter = self.loiter();
        let id = loiter.actor(actor).unwrap();
        loiter.set_counter(id, Name::new("hunger"), &[id.into()], 1.0).unwrap();
        self.frame()
    }

    fn frames(&mut self, count: usize) -> Vec<SceneMessage> {
        (0..count).flat_map(|_| self.frame()).collect()
    }

    fn scene(&self, actor: Entity) -> Option<Entity> {
        self.get::<InScene>(actor).map(|scene| scene.location)
    }

    /// Checks that the entity and the runtime agree on it.
    fn assert_at(&mut self, actor: Entity, x: f64) {
        let shown = self.get::<GlobalTransform>(actor).unwrap().translation().x;
        let loiter = self.loiter();
        let known = loiter.actor_position(loiter.actor(actor).unwrap()).unwrap()[0];
        assert!(
            (f64::from(shown) - x).abs() < 0.3 && (known - x).abs() < 0.3,
            "{shown} and {known}"
        );
    }
}

fn cancels(messages: Vec<SceneMessage>) -> Vec<CancelReason> {
    let reason = |message| match message {
        SceneMessage::Cancelled { reason, .. } => Some(reason),
        _ => None,
    };
    messages.into_iter().filter_map(reason).collect()
}

#[test]
fn the_component_gives_suspends_changes_and_takes_away_a_routine() {
    let Hamlet { mut game, ada, .. } = hamlet();
    assert!(game.is_doing(ada, "stroll") && game.action(ada).location == Entity::PLACEHOLDER);
    for is_suspended in [true, false] {
        game.app.world_mut().get_mut::<Routine>(ada).unwrap().is_suspended = is_suspended;
        game.frame();
        assert_eq!(game.is_doing(ada, "stroll"), !is_suspended);
    }
    game.insert(ada, Routine::new("guard"));
    assert_eq!(cancels(game.frame()), [CancelReason::Stopped]);
    assert!(game.is_doing(ada, "watch"));
    game.remove::<Routine>(ada);
    game.frame();
    assert_eq!(game.get::<Action>(ada), None);
}

#[test]
fn a_script_of_the_wrong_kind_is_refused_by_name() {
    let Hamlet { mut game, ada, .. } = hamlet();
    game.insert(ada, Routine::new("inn"));
    game.spawn(Location::new(1.0, ["guard"]));
    game.frame();
    let notices = game.take::<Notice>();
    for words in ["`inn`, but that script does not declare", "`guard`, which is a routine"] {
        let says =
            |it: &Notice| matches!(it, Notice::EntityRefused { why, .. } if why.contains(words));
        assert!(notices.iter().any(says), "{notices:?}");
    }
    assert!(game.is_doing(ada, "stroll"));
}

#[test]
fn a_visit_goes_to_an_entity_and_a_held_place_turns_people_away() {
    let Hamlet { mut game, inn, cottage, ada } = hamlet();
    let mut loiter = game.loiter();
    let id = loiter.location(inn).unwrap();
    loiter.hold(id).unwrap();
    loiter.set_tracing(true);
    game.starve(ada);
    game.insert(cottage, Offers::new(["meal"]));
    assert!(game.frame().iter().any(|it| {
        matches!(*it, SceneMessage::TurnedAway { location, reason: NoRoom::Held, .. } if location == inn)
    }));
    assert_eq!(game.action(ada).args, [Arg::Location(cottage)]);
    game.remove::<Offers>(cottage);
    game.frame();
    let loiter = game.loiter();
    assert_eq!(loiter.offers(loiter.location(cottage).unwrap()), Ok(&[][..]));
}

#[test]
fn one_who_comes_back_from_a_visit_is_in_the_outer_scene_again() {
    let Hamlet { mut game, inn, .. } = hamlet();
    let yard = game.spawn((Location::new(1.0, ["yard"]), at(17.0)));
    let digger = game.spawn((Actor::default(), at(17.0)));
    game.frames(2);
    assert!(game.is_doing(digger, "go_to") && game.scene(digger) == Some(yard));
    game.finish(digger);
    game.frames(2);
    assert!(game.is_doing(digger, "eat") && game.scene(digger) == Some(inn));
    game.finish(digger);
    game.frames(2);
    assert!(game.is_doing(digger, "dig") && game.scene(digger) == Some(yard));
}

#[test]
fn the_unseen_are_moved_and_come_back_in_mid_action() {
    let Hamlet { mut game, inn, ada, .. } = hamlet();
    let cart = game.spawn(at(100.0).with_scale([2.0; 3].into()));
    game.insert(ada, (Unseen, ChildOf(cart), at(-50.0)));
    assert_eq!(cancels(game.frame()), [CancelReason::Unseen]);
    assert_eq!(game.starve(ada), []);
    assert_eq!(game.frames(50), []);
    game.assert_at(ada, 7.0);

    // Neither an edit nor a restore takes her back to where her transform was.
    game.insert(ada, (Actor::tagged(["tall"]), at(0.0)));
    let save = game.loiter().save().unwrap();
    game.loiter().restore(&save, Some).unwrap();
    assert_eq!(game.frames(80), [SceneMessage::Reset]);
    assert_eq!((game.scene(ada), game.get::<Action>(ada)), (Some(inn), None));

    game.remove::<Unseen>(ada);
    game.frame();
    assert!(game.is_doing(ada, "eat") && (game.action(ada).elapsed - 3.0).abs() < 0.3);
    game.assert_at(ada, 14.0);
}

#[test]
fn a_skip_leaves_everyone_where_it_took_them_whole_or_in_slices() {
    for is_sliced in [false, true] {
        let Hamlet { mut game, cottage, ada, .. } = hamlet();
        // The game has moved her in the same frame, as it does with a walker.
        game.insert(ada, at(1.0));
        let (mut loiter, length) = (game.loiter(), Duration::from_secs(900));
        if is_sliced { loiter.start_skip(length) } else { loiter.skip(length) }.unwrap();
        let mut slices = 0;
        while game.loiter().skip_left().is_some() {
            game.frame();
            slices += 1;
        }
        assert!(slices < 100 && (slices > 5) == is_sliced, "{slices}");
        game.frames(2);
        assert!(game.is_doing(ada, "sleep") && game.scene(ada) == Some(cottage));
        assert!((game.loiter().hour() - 23.0).abs() < 0.01);
        game.assert_at(ada, -28.0);

        game.insert(ada, Transform::default());
        game.frame();
        game.assert_at(ada, 0.0);
    }
}

#[test]
fn losing_its_assigned_place_does_not_keep_an_actor_from_visiting() {
    let Hamlet { mut game, inn, cottage, ada } = hamlet();
    game.despawn(cottage);
    game.insert(ada, Actor::default().with_casting(Casting::Assigned(cottage)));
    game.starve(ada);
    assert_eq!(game.action(ada).args, [Arg::Location(inn)]);
}

#[test]
fn a_point_is_an_argument_and_lies_on_the_ground() {
    let script = include_str!("../../../c/tests/lookout.rules");
    let build = Compiler::new().source("lookout.rules", script).compile();
    let mut game = Game::start(LoiterPlugin::default(), TempDir::new().unwrap(), false);
    game.activate_build(build.output().unwrap());
    let ada = game.spawn((Actor::default(), Routine::new("lookout"), at(0.0)));
    game.frame();
    let (ahead, behind) = ([0.0, 0.0, -9.0], Spot::new([0.0, 0.0, 3.0]).unwrap());
    let bang = [Spot::new(ahead).unwrap().into()];
    assert_eq!(game.loiter().signal(ahead, 10.0, Name::new("bang"), &bang), Ok(1));
    game.frame();
    assert_eq!(game.action(ada).args, [Arg::Point(behind)]);
}
