//! A game that loses a ticket, keeps a handle too long, or sleeps.

use std::time::Duration;

use loiter_runtime::{Error, Event, Events, FaultKind, Name, Replay, World};

use crate::harness::program;

fn playing(rules: &str) -> World {
    let mut world = World::new(program(rules), 1);
    world.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
    world.add_actor([0.0; 3], &[]).unwrap();
    world.tick(Duration::ZERO);
    world
}

/// After how many of these ticks an action is said to be overdue.
fn overdue_after(
    rules: &str,
    is_checking: bool,
    ticks: impl Iterator<Item = u64>,
) -> Option<usize> {
    let (mut world, mut events) = (playing(rules), Events::new());
    world.set_checking(is_checking);
    ticks.map(Duration::from_secs).position(|tick| {
        world.tick(tick);
        world.take_events(&mut events);
        events.iter().any(|it| matches!(it, Event::Fault { kind: FaultKind::Overdue, .. }))
    })
}

#[test]
fn an_action_that_runs_far_too_long_is_reported_while_checking() {
    let (hum, minutes) = ("Rule:\n  Action: hum\n", || std::iter::repeat_n(60, 200));
    assert_eq!(overdue_after(hum, true, minutes()), Some(10));
    assert_eq!(overdue_after(&format!("lasts hum = 60..300\n{hum}"), true, minutes()), Some(50));
    assert_eq!(overdue_after(hum, false, minutes()), None);
    assert_eq!(overdue_after(&format!("world rain\n{hum}  Until: rain\n"), true, minutes()), None);
    assert_eq!(
        overdue_after(hum, true, [86_400, 30, 30, 30].into_iter()),
        Some(3),
        "a game that slept has a minute"
    );
}

#[test]
fn one_long_tick_is_one_step_and_the_clock_goes_on_after_it() {
    for tick in [Duration::from_secs(8 * 3600), Duration::from_secs(365 * 86_400), Duration::MAX] {
        let (mut world, mut events) =
            (playing("Rule:\n  Action: .wait(1)\n  Add: n += 1\nscene n = 0\n"), Events::new());
        let here = world.locations().next().unwrap();
        let counts =
            [tick, Duration::from_millis(999), Duration::from_millis(1), tick].map(|tick| {
                world.tick(tick);
                world.take_events(&mut events);
                world.counter(here, Name::new("n"), &[]).unwrap()
            });
        assert_eq!(counts, [2.0, 2.0, 3.0, 4.0], "{tick:?}");
    }
}

#[test]
fn a_handle_from_after_a_save_never_comes_to_mean_something_else() {
    let mut world = playing("prop chair\nRule:\n  Action: hum\n");
    let (save, first) = (world.save().unwrap(), world.actors().next().unwrap());
    let add = |world: &mut World, x| {
        let here = world.add_location([x; 3], 1.0, &[]).unwrap();
        (
            here,
            world.add_prop(here, Name::new("chair"), [x; 3]).unwrap(),
            world.add_actor([x; 3], &[]).unwrap(),
        )
    };
    let (here, chair, actor) = add(&mut world, 1.0);
    let remove = |world: &mut World| {
        (world.remove_prop(chair), world.remove_location(here), world.remove_actor(actor))
    };
    assert_eq!(remove(&mut world), (Ok(()), Ok(()), Ok(())));
    world.remove_actor(first).unwrap();
    let heir = world.add_actor([0.0; 3], &[]).unwrap();

    let mut recording = Vec::new();
    world.restore(&save).unwrap();
    world.start_recording();
    let again = add(&mut world, 1.0);
    world.remove_actor(first).unwrap();
    world.add_actor([2.0; 3], &[]).unwrap();
    world.tick(Duration::ZERO);
    let stale = (
        Err(Error::StaleProp(chair)),
        Err(Error::StaleLocation(here)),
        Err(Error::StaleActor(actor)),
    );
    assert_eq!(
        (remove(&mut world), world.remove_actor(heir)),
        (stale, Err(Error::StaleActor(heir)))
    );

    world.take_recording(&mut recording);
    let mut replay = Replay::new(&recording).unwrap();
    while replay.step(&mut Events::new()).unwrap() {}
    assert!(replay.world().actors().any(|it| it == again.2));
}

#[test]
fn a_game_that_rolls_back_gets_the_same_handle_for_the_same_call() {
    let mut world = playing("Rule:\n  Action: hum\n");
    let save = world.save().unwrap();
    let handles = [1.0, 1.0, 2.0].map(|x| {
        world.restore(&save).unwrap();
        world.add_actor([x; 3], &[]).unwrap()
    });
    assert!(handles[0] == handles[1] && handles[1] != handles[2]);
}
