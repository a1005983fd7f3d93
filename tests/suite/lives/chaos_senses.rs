//! The random game again, with scripts that sense, signal and direct, and with walls that come and go.

use loiter_runtime::{Events, Name, Program, Replay, Up, World};

use super::chaos::Game;
use super::chaos_scripts::SCENES;
use super::town::compile;
use crate::harness::seeds;

const ROUTINE: &str = "routine
event cry(who), come(who)
world allowed(who)
Rule:\n  Pre: cry(Who)\n  Del: cry(Who)\n  Action: turn_to(Who)\n  Interrupt: pause\n  Cooldown: 3
Rule:\n  Pre: come(Who) & .spot(Who, 1, 3, Spot) & !.sees(Who, Spot)\n  Score: .distance(.me, Spot)
  Del: come(Who)\n  Action: go_to(Spot)
Rule:\n  Pre: .near(Other, $far) & .sees(.me, Other) & .distance(.me, Other) > 2\n  Action: stare(Other)
  While: .sees(.me, Other)\n  Add-Deferred: .signal(cry(Other), $far)\n  Interrupt: pause\n  Cooldown: 9
Rule:\n  Pre: allowed(.me) & .count(.near(_, 20)) > 2\n  Action: boast\n  Until: !.near(_, 3)\n  Cooldown: 7
Rule:\n  Pre: .place(talk, Place)\n  Action: .visit(Place)\n  Cooldown: 30
Rule:\n  Pre: .place(talk, Place) & .spot(Place, 0, 14, Spot)\n  Score: .distance(.me, Spot)\n  Action: go_to(Spot)";
const SCENE: &str = "offers talk
event cry(who)
Role talker:\n  Max: 3\n  Rejoin: 5
Rule:\n  Pre: cry(Who)\n  Del: cry(Who)\n  Add: heard(Who)
Rule:\n  Pre: .waited > 20\n  Action: leave\n  Terminate: yes
Rule:\n  Pre: .near(Who, 6) & !met(Who)\n  Add: met(Who)\n  Action: wave(Who)\n  Interrupt: yes
Rule:\n  Pre: heard(Who)\n  Del: heard(Who)\n  Action: mention(Who)
Rule:\n  Pre: .formation(.here, Spot) & .distance(.me, Spot) > 1\n  Action: go_to(Spot)\n  Cooldown: 5
Rule:\n  Pre: .queue(.here, 2, Spot)\n  Action: go_to(Spot)\n  Cooldown: 5";
const DIRECTOR: &str = "director
event cry(who), come(who)
world allowed(who), cries = 0
Rule:\n  Pre: cry(Who)\n  Del: cry(Who)\n  Add: cries += 1, allowed(Who)\n  Action: note(Who)
Rule:\n  Pre: allowed(Who) & .where(Who, _)\n  Del: allowed(Who)
Rule:\n  Pre: .count(.where(_, _)) > 1 & .any(One) & .near(Other, 9, One)\n  Add: .order(One, come(Other))
  Action: .wait(8)";

fn program() -> Program {
    let routines = [4, 17].map(|far| format!("param far = {far}\n{ROUTINE}"));
    let mut scripts = vec![("early", &*routines[0]), ("late", &*routines[1]), ("pace", DIRECTOR)];
    scripts.extend(SCENES.iter().map(|scene| (scene.0, SCENE)));
    compile(&scripts).0
}

fn play(program: &Program, seed: u64, treat: impl Fn(&mut World)) -> Game {
    let mut game = Game::new(program, seed);
    let director = game.world.add_actor([0.0; 3], &[]).unwrap();
    game.world.set_routine(director, Some(Name::new("pace"))).unwrap();
    for _ in 0..400 {
        let Game { world, dice, people, .. } = &mut game;
        let [from, to] = [(); 2].map(|()| [dice.below(30) as f64, dice.below(9) as f64 - 3.0, 0.0]);
        let (actor, wall) = (dice.pick(people), dice.pick_any(&world.walls()));
        match (dice.below(40), wall) {
            (0, _) => _ = world.add_wall(from, to),
            (1, Some([from, to])) => assert!(world.remove_wall(to, from)),
            (2 | 3, _) => _ = world.face_actor(actor, [from[0] - 15.0, from[1], 0.0]),
            (4, _) => _ = world.set_sight(actor, from[0], 12.0 * to[0]),
            (5, _) => _ = world.signal(from, to[0], Name::new("cry"), &[actor.into()]),
            (6..=8, _) => _ = world.move_actor(actor, from),
            (9 | 10, _) => _ = world.set_unseen(actor, true),
            (11, _) if dice.one_in(5) => world.set_up(dice.pick(&[Up::Y, Up::Z])),
            _ => {}
        }
        game.listen();
        game.step();
        treat(&mut game.world);
    }
    game
}

fn check_that_nothing_is_changed_by(treat: impl Fn(&mut World)) {
    let program = program();
    for seed in seeds(12) {
        let [usual, treated] = [play(&program, seed, |_| {}).log, play(&program, seed, &treat).log];
        if let Some(at) =
            (0..usual.len().max(treated.len())).find(|&at| usual.get(at) != treated.get(at))
        {
            let before = usual[at.saturating_sub(20)..at].join("\n");
            panic!(
                "seed {seed}:\n{before}\n-- usually {:?}\n-- but {:?}",
                usual.get(at),
                treated.get(at)
            );
        }
    }
}

#[test]
fn sleeping_changes_nothing() {
    check_that_nothing_is_changed_by(World::wake_everything);
}

#[test]
fn saving_and_loading_changes_nothing() {
    check_that_nothing_is_changed_by(|world| {
        let save = world.save().unwrap();
        *world = World::new(world.program().clone(), 0);
        world.set_tracing(true);
        assert_eq!(world.restore(&save), Ok(Vec::new()));
    });
}

#[test]
fn any_such_life_replays_and_has_all_that_the_scripts_can_do() {
    let (program, mut log) = (program(), String::new());
    for seed in seeds(8) {
        let (mut game, mut recording) = (play(&program, seed, |_| {}), Vec::new());
        game.world.take_recording(&mut recording);
        let (mut replay, mut events) = (Replay::new(&recording).unwrap(), Events::new());
        while replay.step(&mut events).unwrap() {}
        assert!(replay.world().walls() == game.world.walls());
        log += &game.log.concat();
    }
    for action in ["turn_to", "stare", "boast", "wave", "mention", "note"] {
        assert!(log.contains(&format!("{:?}", Name::new(action))), "{action}");
    }
    assert!(log.contains("Point(") && !log.contains("Fault"));
}
