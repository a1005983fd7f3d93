//! `.near`, `.sees`, `.signal` and the points.

use std::time::Duration;

use loiter_runtime::{ActorId, Error, Name, Spot, Up, World};

use super::Field;
use crate::harness::Desk;
use crate::harness::{Dice, seeds};

const GREETER: &str =
    "routine\nRule:\n  Pre: .near(Other, 5) & !.hasTag(Other, cy)\n  Action: greet(Other)";
const WATCHER: &str =
    "routine\nRule:\n  Pre: .near(Other, 100) & .sees(.me, Other)\n  Action: look(Other)";
const LISTENER: &str =
    "routine\nevent cry(who)\nRule:\n  Pre: cry(Who)\n  Del: cry(Who)\n  Action: heed(Who)";

#[test]
fn the_nearest_comes_first_and_then_the_oldest() {
    let mut field = Field::new(&[("greeter", GREETER)]);
    field.person("ada", [15.0, 0.0], "greeter");
    for (name, x) in [("far", 10.0), ("cy", 15.5), ("bo", 17.0), ("di", 13.0)] {
        field.person(name, [x, 0.0], "");
    }
    assert_eq!(field.second(), "ada greet bo");
}

#[test]
fn one_who_waits_to_notice_sleeps_until_somebody_comes() {
    let script = "routine\nRule:\n  Pre: .near(Other, 5) & .sees(.me, Other) & .distance(.me, Other) < 3\n  Action: greet(Other)";
    let mut field = Field::new(&[("greeter", script)]);
    field.person("ada", [0.0, 0.0], "greeter");
    let [bo, far] = [field.person("bo", [4.0, 0.0], ""), field.person("far", [90.0, 0.0], "")];
    assert_eq!((field.second(), field.world.next_due()), (String::new(), None));
    field.world.move_actor(far, [80.0, 0.0, 0.0]).unwrap();
    assert_eq!(field.world.next_due(), None);
    field.world.move_actor(bo, [2.0, 0.0, 0.0]).unwrap();
    assert_eq!(field.second(), "ada greet bo");
}

#[test]
fn one_who_waits_to_see_is_woken_by_whatever_clears_the_view() {
    let script = "routine
Rule:\n  Pre: .near(Other, 5) & .sees(.me, Other) & .near(Far, 60) & .hasTag(Far, cy) & .sees(Far, .me)\n  Action: look(Other)";
    type Change = fn(&mut World, [ActorId; 3]) -> Result<(), Error>;
    let cases: [[Change; 2]; 5] = [
        [
            |it, [ada, ..]| it.set_sight(ada, 1.0, 90.0),
            |it, [ada, ..]| it.set_sight(ada, 9.0, 90.0),
        ],
        [|it, [.., cy]| it.set_sight(cy, 1.0, 90.0), |it, [.., cy]| it.set_sight(cy, 30.0, 90.0)],
        [
            |it, [ada, ..]| it.face_actor(ada, [-1.0, 0.0, 0.0]),
            |it, [ada, ..]| it.face_actor(ada, [1.0, 0.0, 0.0]),
        ],
        [
            |it, _| it.add_wall([9.0, 7.5, 0.0], [9.0, 8.5, 0.0]),
            |it, [_, bo, _]| it.move_actor(bo, [10.0, 11.0, 0.0]),
        ],
        [
            |it, [ada, ..]| it.move_actor(ada, [-30.0, 8.0, 0.0]),
            |it, [ada, ..]| it.move_actor(ada, [8.0, 8.0, 0.0]),
        ],
    ];
    for (number, [block, clear]) in cases.into_iter().enumerate() {
        let mut field = Field::new(&[("watcher", script)]);
        let people =
            [("ada", [8.0, 8.0], "watcher"), ("bo", [10.0, 8.0], ""), ("cy", [8.0, 26.0], "")]
                .map(|(name, at, routine)| field.person(name, at, routine));
        block(&mut field.world, people).unwrap();
        assert_eq!((field.second(), field.world.next_due()), (String::new(), None), "{number}");
        clear(&mut field.world, people).unwrap();
        assert_eq!(field.second(), "ada look bo", "{number}");
    }
}

#[test]
fn one_who_walks_by_unseen_is_noticed_on_time() {
    let walker = "routine\nRule:\n  Pre: .place(end, End)\n  Action: go_to(End), rest";
    let mut field = Field::new(&[("greeter", GREETER), ("walker", walker)]);
    let end = field.world.add_location([200.0, 0.0, 0.0], 1.0, &[]).unwrap();
    field.world.set_offers(end, &[Name::new("end")]).unwrap();
    field.person("ada", [104.5, 3.0], "greeter");
    let bo = field.person("bo", [0.0, 0.0], "walker");
    field.world.set_speed(bo, 1.0).unwrap();
    field.world.set_unseen(bo, true).unwrap();
    assert_eq!((0..200).position(|_| field.second() == "ada greet bo"), Some(100));
}

#[test]
fn sight_has_a_range_a_width_and_stops_at_walls() {
    let corner = [[[5.0, 5.0], [5.0, 9.0]], [[5.0, 5.0], [9.0, 5.0]]];
    let across = [[[5.0, -1.0], [5.0, 1.0]]];
    let cases: [(_, _, &[[[f64; 2]; 2]], _); 11] = [
        (None, [-20.0, 0.0], &[], true),
        (None, [-20.1, 0.0], &[], false),
        (Some([1.0, 0.0]), [-1.0, 0.0], &[], false),
        (Some([1.0, 0.0]), [1.0, 3f64.sqrt()], &[], true),
        (Some([1.0, 0.0]), [1.0, 1.74], &[], false),
        (Some([1.0, 0.0]), [0.0, 0.0], &[], true),
        (None, [6.0, 0.0], &across, false),
        (None, [4.0, 0.0], &across, true),
        (None, [5.0, 0.0], &across, true),
        (None, [10.0, 2.1], &across, true),
        (None, [8.0, 8.0], &corner, false),
    ];
    for (facing, at, walls, is_seen) in cases {
        let mut field = Field::new(&[("watcher", WATCHER)]);
        let ada = field.person("ada", [0.0, 0.0], "watcher");
        field.person("bo", at, "");
        facing.into_iter().for_each(|[x, y]| field.world.face_actor(ada, [x, y, 0.0]).unwrap());
        for ends in walls {
            let [from, to] = ends.map(|[x, y]| [x, y, 0.0]);
            field.world.add_wall(from, to).unwrap();
        }
        assert_eq!(field.second() == "ada look bo", is_seen, "{facing:?} {at:?} {walls:?}");
    }
}

#[test]
fn a_signal_reaches_exactly_those_within_its_range() {
    for seed in seeds(20) {
        let (mut field, mut dice) = (Field::new(&[("listener", LISTENER)]), Dice::new(seed));
        let mut point = || [(); 2].map(|()| dice.below(400) as f64 / 2.0 - 100.0);
        let people: Vec<_> = (0..60).map(|_| field.person("one", point(), "listener")).collect();
        for (round, metres) in
            [0.0, 7.0, 16.0, 40.0, 150.0, 1e9, f64::INFINITY].into_iter().enumerate()
        {
            let ([x, y], [to_x, to_y]) = (point(), point());
            field.world.move_actor(people[round], [to_x, to_y, 3.0]).unwrap();
            let at = people.iter().map(|&it| field.world.actor_position(it).unwrap());
            let within = at.filter(|at| {
                ((at[0] - x).powi(2) + (at[1] - y).powi(2) + at[2].powi(2)).sqrt() <= metres
            });
            let within = within.count();
            let reached =
                field.world.signal([x, y, 0.0], metres, Name::new("cry"), &[people[0].into()]);
            assert_eq!(reached, Ok(within), "seed {seed}");
        }
    }
}

#[test]
fn a_scene_remembers_an_outsider_whom_a_signal_names_until_that_one_is_gone() {
    let scene = "event cry(who)\nRole one:\n  Tags: ada\nRule:\n  Pre: cry(Who)\n  Del: cry(Who)\n  Add: suspect(Who)
Rule:\n  Pre: suspect(Who) & .hasTag(Who, bo)\n  Action: accuse(Who)";
    let crier =
        "routine\nevent cry(who)\nRule:\n  Action: shout\n  Add-Deferred: .signal(cry(.me), 10)";
    let mut field = Field::new(&[("shop", scene), ("crier", crier)]);
    let shop = field.world.add_location([0.0; 3], 5.0, &[Name::new("shop")]).unwrap();
    field.person("ada", [4.0, 0.0], "");
    let bo = field.person("bo", [13.0, 0.0], "crier");
    assert_eq!(field.second(), "bo shout");
    field.world.finish(field.tickets[0]);
    assert_eq!(field.second(), "bo shout; ada accuse bo");
    // The crier never asks about the event, and so does not get it.
    assert_eq!(field.world.facts(bo).unwrap().count(), 0);
    let save = field.world.save().unwrap();
    assert_eq!(field.world.restore(&save), Ok(Vec::new()));
    assert_eq!(field.world.facts(shop).unwrap().count(), 1);
    field.world.remove_actor(bo).unwrap();
    assert_eq!(field.world.facts(shop).unwrap().count(), 0);
}

#[test]
fn two_who_answer_each_others_signals_do_not_hang_a_tick() {
    let echo = "routine\nevent cry\nRule:\n  Pre: cry\n  Del: cry\n  Add: .signal(cry, 5)\n  Action: .wait(0.01)";
    let mut field = Field::new(&[("echo", echo)]);
    let ada = field.person("ada", [0.0, 0.0], "echo");
    field.person("bo", [1.0, 0.0], "echo");
    field.world.signal([0.0; 3], 1.0, Name::new("cry"), &[]).unwrap();
    field.world.tick(Duration::from_secs(1));
    assert_eq!(field.world.facts(ada).unwrap().count(), 2);
}

#[test]
fn spots_keep_off_walls_and_can_be_claimed() {
    let scene = "Rule:\n  Pre: .spot(.here, 1, 2, Spot) & !taken(Spot, _)\n  Add: taken(Spot, .me)\n  Action: stand(Spot)";
    let mut field = Field::new(&[("yard", scene)]);
    field.world.add_location([0.0, 0.0, 2.0], 9.0, &[Name::new("yard")]).unwrap();
    field.world.add_wall([1.0, -9.0, 0.0], [1.0, 9.0, 0.0]).unwrap();
    ["ada", "bo"].into_iter().for_each(|name| _ = field.person(name, [3.0, 0.1], ""));
    assert_eq!(field.second(), "ada stand [0.0, 1.0, 2.0]; bo stand [0.0, -1.0, 2.0]");
}

#[test]
fn a_ring_is_face_to_face_for_two_and_lies_on_the_ground() {
    let scene = "Rule:\n  Pre: .formation(.here, Spot)\n  Action: stand(Spot)\n  Until: !.formation(.here, Spot)";
    let mut field = Field::new(&[("ring", scene)]);
    field.world.set_up(Up::Y);
    field.world.add_location([0.0; 3], 9.0, &[Name::new("ring")]).unwrap();
    ["ada", "bo"].into_iter().for_each(|name| _ = field.person(name, [0.0, 0.0], ""));
    assert_eq!(field.second(), "ada stand [0.625, 0.0, 0.0]; bo stand [-0.625, 0.0, 0.0]");
    let cy = field.person("cy", [0.0, 0.0], "");
    // Both are at -0.3125, which is halfway between two eighths.
    assert_eq!(field.second(), "bo stand [-0.25, 0.0, 0.5]; cy stand [-0.375, 0.0, -0.5]");
    field.world.remove_actor(cy).unwrap();
    assert_eq!(field.second(), "bo stand [-0.625, 0.0, 0.0]");
}

/// Where six actors are told to stand, in a room with its centre at the origin.
fn points_in_a_room(sense: &str, [west, east, south, north]: [f64; 4]) -> Vec<[f64; 2]> {
    let scene = format!("Role p:\n  Min: 6\nRule:\n  Pre: {sense}\n  Action: stand(Spot)");
    let mut field = Field::new(&[("room", &scene)]);
    let corners = [[west, south], [east, south], [east, north], [west, north]];
    for at in 0..4 {
        let [from, to] = [corners[at], corners[(at + 1) % 4]].map(|[x, y]| [x, y, 0.0]);
        field.world.add_wall(from, to).unwrap();
    }
    field.world.add_location([0.0; 3], 9.0, &[Name::new("room")]).unwrap();
    (0..6).for_each(|_| _ = field.person("one", [0.0, 0.0], ""));
    let story = field.second();
    let points = story.split("; ").filter_map(|it| it.strip_prefix("one stand "));
    points
        .map(|it| serde_json::from_str::<[f64; 3]>(it).unwrap())
        .map(|it| [it[0], it[1]])
        .collect()
}

#[test]
fn a_ring_and_a_line_keep_on_their_side_of_a_wall() {
    let (ring, line) = (".formation(.here, Spot)", ".queue(.here, _, Spot)");
    assert_eq!(
        points_in_a_room(line, [-1.0, 2.5, -1.0, 2.5]),
        [[1.0, 0.0], [2.0, 0.0], [2.0, 1.0], [2.0, 2.0], [1.0, 2.0], [0.0, 2.0]]
    );
    assert_eq!(points_in_a_room(line, [-1.0, 2.5, -0.5, 0.5]), [[1.0, 0.0], [2.0, 0.0]]);
    let points = points_in_a_room(ring, [-9.0, 0.5, -9.0, 9.0]);
    assert!(points.len() == 6 && points.iter().all(|it| it[0] < 0.2), "{points:?}");
    for (at, one) in points.iter().enumerate() {
        let is_apart = |other: &[f64; 2]| (one[0] - other[0]).hypot(one[1] - other[1]) > 0.8;
        assert!(points[..at].iter().all(is_apart), "{points:?}");
    }
}

#[test]
fn an_actor_turns_to_the_target_of_its_action_whether_it_is_seen_or_not() {
    let routine =
        "routine\nRule:\n  Pre: .near(Other, 9) & !.sees(.me, Other)\n  Action: hail(Other)";
    for is_unseen in [false, true] {
        let stage = format!(
            "scripts = ['a.rules']\nexpect = [{{ at = '8:05', that = '.sees(ada, bo)' }}]
actor = [{{ name = 'ada', routine = 'a', facing = [1, 0], unseen = {is_unseen} }}, {{ name = 'bo', at = [-3, 0] }}]"
        );
        Desk::with(&[("a.rules", routine), ("a.stage.toml", &stage)]).loiter("run .").fine();
    }
}

#[test]
fn a_point_past_the_limit_is_a_fault() {
    let mut field = Field::new(&[(
        "far",
        "routine\nRule:\n  Pre: .spot(.me, 0, 2, Spot)\n  Action: stand(Spot)",
    )]);
    field.person("ada", [9_000.0, 0.0], "far");
    assert_eq!(field.second(), "too-far");
    assert_eq!(Spot::new([-8_000.0, 0.06, 0.07]).unwrap().position(), [-8_000.0, 0.0, 0.125]);
    assert!(Spot::new([f64::NAN, 0.0, 0.0]).is_err());
}

#[test]
fn the_games_calls_refuse_nonsense() {
    let mut field = Field::new(&[("listener", LISTENER)]);
    let (ada, world) = (field.person("ada", [0.0, 0.0], ""), &mut field.world);
    let (cry, other) = (Name::new("cry"), Name::new("other"));
    let results = [
        world.add_wall([1.0, 1.0, 0.0], [1.0, 1.0, 5.0]),
        world.add_wall([f64::NAN; 3], [0.0; 3]),
        world.set_sight(ada, -1.0, 90.0),
        world.set_sight(ada, 1.0, 361.0),
        world.signal([0.0; 3], f64::NAN, cry, &[ada.into()]).map(drop),
    ];
    assert!(results.iter().all(|it| matches!(it, Err(Error::OutOfRange { .. }))), "{results:?}");
    assert_eq!(world.signal([0.0; 3], 1.0, other, &[]), Err(Error::NotAnEvent(other)));
    assert!(matches!(world.signal([0.0; 3], 1.0, cry, &[]), Err(Error::WrongArgumentCount { .. })));
    assert!(!world.remove_wall([f64::NAN; 3], [0.0; 3]) && world.walls().is_empty());
}
