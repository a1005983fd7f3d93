//! Walking on a stage with walls.

use std::io;

use loiter_project::geometry::distance;
use loiter_project::load;
use loiter_runtime::Event;
use loiter_stage::{Happening, Performance, View};

use crate::harness::{Desk, Dice, seeds};

const WALKER: &str = "routine\nactor goal(who, place)
Rule:\n  Pre: goal(.me, Goal)\n  Action: go_to(Goal)\n  Next-State: there\n  Fail-State: there
Rule:\n  State: there\n  Action: .wait";

type Flat = [f64; 2];

struct Walks {
    /// For each step, where everyone is.
    steps: Vec<Vec<[f64; 3]>>,
    /// For each walk as it ends: when, and whether it succeeded.
    ends: Vec<(f64, bool)>,
    /// How often the story says that there is no way.
    blocked: usize,
}

/// Nobody may ever step through a wall.
fn walk(walls: &[[Flat; 2]], trips: &[[Flat; 2]]) -> Walks {
    let mut stage = "scripts = ['walker.rules']\nseconds = 200\n".to_owned();
    for (at, [from, to]) in trips.iter().enumerate() {
        stage += &format!("[[location]]\nname = 'goal{at}'\nat = {to:?}\nscripts = []\n");
        stage +=
            &format!("[[actor]]\nname = 'one{at}'\nat = {from:?}\nroutine = 'walker'\nspeed = 1\n");
        stage += &format!("facts = ['goal(one{at}, goal{at})']\n");
    }
    walls
        .iter()
        .for_each(|[from, to]| stage += &format!("[[wall]]\nfrom = {from:?}\nto = {to:?}\n"));
    let desk = Desk::with(&[("walker.rules", WALKER), ("a.stage.toml", &stage)]);
    let production = load(&desk.path("a.stage.toml"), None, None).content.unwrap();
    let (mut ends, mut steps, mut blocked) = (Vec::new(), Vec::<Vec<_>>::new(), 0);
    let hear = |view: &View, happening: Happening| {
        if let Happening::Event(event @ (Event::Finished { .. } | Event::Failed { .. })) = happening
        {
            ends.push((view.seconds(), matches!(event, Event::Finished { .. })));
        }
        blocked += usize::from(matches!(happening, Happening::NoWay(_)));
        io::Result::Ok(())
    };
    let mut performance = Performance::new(&production, false, hear).unwrap();
    while performance.step(u64::MAX).unwrap() {
        let world = performance.view().world();
        let now: Vec<_> = world.actors().map(|it| world.actor_position(it).unwrap()).collect();
        for (&from, &to) in steps.last().into_iter().flatten().zip(&now) {
            assert!(
                world.has_wall_between(from, to) == Ok(false) && distance(from, to) < 0.21,
                "{from:?} {to:?}\n{stage}"
            );
        }
        steps.push(now);
    }
    drop(performance);
    Walks { steps, ends, blocked }
}

fn room([x, y]: Flat, size: f64) -> [[Flat; 2]; 4] {
    let corners = [[x, y], [x + size, y], [x + size, y + size], [x, y + size]];
    [0, 1, 2, 3].map(|at| [corners[at], corners[(at + 1) % 4]])
}

#[test]
fn a_walker_goes_round_a_wall_by_the_shorter_side() {
    let walks = walk(&[[[4.0, -3.0], [4.0, 30.0]]], &[[[0.0, 0.0], [8.0, 0.0]]]);
    assert!(matches!(walks.ends[..], [(10.0..10.7, true)]), "{:?}", walks.ends);
    assert_eq!((walks.steps.last().unwrap()[0], walks.blocked), ([8.0, 0.0, 0.0], 0));
}

#[test]
fn a_walk_with_no_path_fails_at_once_even_from_right_beside_the_wall() {
    for trip in
        [[[-5.0, 5.0], [5.0, 5.0]], [[0.01, 5.0], [-0.01, 5.0]], [[5.0, 5.0], [5000.0, 5.0]]]
    {
        let walks = walk(&room([0.0, 0.0], 10.0), &[trip]);
        assert_eq!((walks.ends, walks.blocked), (vec![(0.0, false)], 1), "{trip:?}");
    }
}

#[test]
fn a_walk_may_start_and_end_at_any_distance_from_a_wall() {
    for near in (1..=16).map(|step| f64::from(step) / 40.0 - 0.015) {
        for trip in [[[near, near], [10.0 - near; 2]], [[near, 5.0], [5.0, 10.0 - near]]] {
            assert!(walk(&room([0.0, 0.0], 10.0), &[trip]).ends[0].1, "{trip:?}");
        }
    }
}

#[test]
fn walkers_make_way_for_each_other_and_for_one_who_stands() {
    let far_wall = [[[0.0, 50.0], [1.0, 50.0]]];
    for other in [[[10.0, 0.0], [0.0, 0.0]], [[5.0, 0.0], [5.0, 0.0]], [[10.0, 0.2], [0.0, 0.2]]] {
        let walks = walk(&far_wall, &[[[0.0, 0.0], [10.0, 0.0]], other]);
        let closest = walks.steps.iter().map(|at| distance(at[0], at[1])).fold(9.0, f64::min);
        assert!(closest > 0.5, "{other:?}: {closest}");
        assert_eq!(walks.steps.last().unwrap()[0], [10.0, 0.0, 0.0]);
    }
}

/// Walls on a grid, which cross, overlap and meet in every way. A flood over its squares says who can get there.
#[test]
fn in_any_maze_there_is_a_path_just_when_there_is_a_way() {
    const SIZE: usize = 6;
    for seed in seeds(25) {
        let mut dice = Dice::new(seed);
        let walls: Vec<[Flat; 2]> = (0..4 + dice.below(22))
            .map(|_| {
                let from = [dice.below(SIZE), dice.below(SIZE)];
                let (mut to, axis) = (from, dice.below(2));
                to[axis] = SIZE.min(to[axis] + 1 + dice.below(4));
                [from, to].map(|end| end.map(|line| 2.0 * line as f64))
            })
            .collect();
        let mut square = || [(); 2].map(|()| 2.0 * dice.below(SIZE) as f64 + 1.0);
        let trip = [square(), square()];
        let is_barred = |[x, y]: Flat| {
            walls.iter().any(|[a, b]| (a[0]..=b[0]).contains(&x) && (a[1]..=b[1]).contains(&y))
        };
        let (mut reached, mut done) = (vec![trip[0]], 0);
        while let Some(&[x, y]) = reached.get(done) {
            for [across, along] in [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]] {
                let next = [x + 2.0 * across, y + 2.0 * along];
                let is_new =
                    next.iter().all(|it| (-1.0..=13.0).contains(it)) && !reached.contains(&next);
                reached.extend((is_new && !is_barred([x + across, y + along])).then_some(next));
            }
            done += 1;
        }
        let (forth, back) = (trip, [trip[1], trip[0]]);
        let ends = walk(&walls, &[forth, back]).ends;
        assert!(
            ends.len() == 2 && ends.iter().all(|end| end.1 == reached.contains(&trip[1])),
            "seed {seed}: {ends:?}"
        );
    }
}

#[test]
fn nobody_steps_through_walls_that_stand_at_any_angle() {
    for seed in seeds(15) {
        let mut dice = Dice::new(seed);
        let mut line = || [(); 2].map(|()| [(); 2].map(|()| dice.below(3000) as f64 / 100.0));
        let (walls, trips) = ([(); 7].map(|()| line()), [(); 6].map(|()| line()));
        assert_eq!(walk(&walls, &trips).ends.len(), trips.len(), "seed {seed}");
    }
}

#[test]
fn those_who_step_aside_in_a_crowded_corner_neither_jump_nor_brush_a_wall() {
    let walls = [[[0.0, -6.0], [0.0, 0.0]], [[0.0, 1.4], [0.0, 6.0]]];
    for seed in seeds(10) {
        let mut dice = Dice::new(seed);
        let mut beside = |side: f64| {
            [side * (1.0 + dice.below(30) as f64 / 10.0), dice.below(60) as f64 / 10.0 - 3.0]
        };
        let trips = [1.0, -1.0, 1.0, -1.0].map(|side| [beside(side), beside(-side)]);
        for [x, y, _] in walk(&walls, &trips).steps.into_iter().flatten() {
            let along = (y.min(1.4 - y)).max(0.0);
            assert!(x.hypot(along) > 0.15, "seed {seed}: {x} {y}");
        }
    }
}

/// The thief is moved while the guard is on its way. `outcome` is when the walk ends, below 0 if it fails.
#[track_caller]
fn chase(to: Flat, walls: &[[Flat; 2]], is_unseen: bool, outcome: f64) {
    let guard = "routine\nactor wanted(who, whom), outcome(who) = 0
Rule:\n  Pre: wanted(.me, Thief)\n  Del: wanted(.me, Thief)\n  Action: go_to(Thief)
  Add-Deferred: outcome(.me) = .now\n  Fail-State: lost
Rule:\n  State: lost\n  Add: outcome(.me) = -.now\n  Next-State: default";
    let mut stage = format!(
        "scripts = ['guard.rules']\nevent = [{{ time = 2, move = 'thief', to = {to:?} }}]
expect = [{{ at = '9:00', that = 'outcome(guard) = {outcome}' }}]
[[actor]]\nname = 'guard'\nroutine = 'guard'\nspeed = 1\nunseen = {is_unseen}\nfacts = ['wanted(guard, thief)']
[[actor]]\nname = 'thief'\nat = [10.8, 0]\n"
    );
    walls
        .iter()
        .for_each(|[from, to]| stage += &format!("[[wall]]\nfrom = {from:?}\nto = {to:?}\n"));
    Desk::with(&[("guard.rules", guard), ("a.stage.toml", &stage)]).loiter("run .").fine();
}

#[test]
fn a_walk_to_someone_who_has_moved_goes_on_or_fails() {
    for is_unseen in [false, true] {
        chase([10.0, 7.8], &[], is_unseen, 17.0);
        chase([10.0, 1.0], &[], is_unseen, 10.0);
    }
    chase([21.0, 1.0], &room([20.0, 0.0], 2.0), false, -10.0);
}
