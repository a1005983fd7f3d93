//! Partial saves, for worlds that stream.

use std::time::Duration;

use loiter_runtime::{
    Adjustment, Appraisal, Casting, Emotion, Error, Event, Events, Holder, Name, Replay, Value,
    World,
};

use crate::harness::{Dice, program, seeds};

#[test]
fn a_part_comes_back_with_its_facts_under_new_handles() {
    let mut world = World::new(
        program(
            "prop chair\nlocation owner(chair, who)\nlocation till = 0\nactor knows(who, whom)\nRule:\n  Pre: owner(Chair, .me) & knows(.me, Other)\n  Action: sit(Chair, Other, till)\n",
        ),
        1,
    );
    let [owner, till, knows] = ["owner", "till", "knows"].map(Name::new);
    let inn = world.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
    let chair = world.add_prop(inn, Name::new("chair"), [1.0; 3]).unwrap();
    let [host, friend, stranger] =
        [50.0, 60.0, 70.0].map(|x| world.add_actor([x, 0.0, 0.0], &[]).unwrap());
    world.set_casting(host, Casting::Assigned(inn)).unwrap();
    world.raise(inn, owner, &[chair.into(), host.into()]).unwrap();
    world.set_counter(inn, till, &[], 7.0).unwrap();
    [stranger, friend]
        .iter()
        .for_each(|&other| _ = world.raise(host, knows, &[host.into(), other.into()]).unwrap());

    let part = world.save_part(&[inn], &[host]).unwrap();
    world.remove_location(inn).unwrap();
    [host, stranger].iter().for_each(|&actor| world.remove_actor(actor).unwrap());
    let back = world.restore_part(&part).unwrap();
    let (new_chair, new_host) = (back.props[0].1, back.actors[0].1);
    assert!(back.locations[0].0 == inn && back.locations[0].1 != inn && new_host != host);

    let mut events = Events::new();
    world.tick(Duration::ZERO);
    world.take_events(&mut events);
    let args = events
        .iter()
        .find_map(|event| if let Event::Started { args, .. } = event { Some(args) } else { None });
    assert_eq!(args, Some(&[new_chair.into(), friend.into(), Value::Number(7.0)][..]));
    world.remove_actor(friend).unwrap();
    assert_eq!(
        world.facts(Holder::Actor(new_host)).unwrap().count(),
        0,
        "a despawn still finds the fact"
    );
}

#[test]
fn a_part_has_the_claims_of_its_running_actions_given_back() {
    let rules = "location free = 1\nactor coins(who) = 10\nRule:\n  Pre: free > 0\n  Action: work\n  \
                 Add: free -= 1, coins(.me) -= 3\n  Add-Deferred: free += 1\n";
    let mut world = World::new(program(rules), 1);
    let here = world.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
    let worker = world.add_actor([0.0; 3], &[]).unwrap();
    world.tick(Duration::ZERO);
    let free = |world: &World, here| world.counter(here, Name::new("free"), &[]).unwrap();
    let parts = [world.save_part(&[here], &[]), world.save_part(&[], &[worker])];
    assert_eq!(free(&world, here), 0.0);

    let [place, person] = parts.map(|part| world.restore_part(&part.unwrap()).unwrap());
    let worker = person.actors[0].1;
    assert_eq!(free(&world, place.locations[0].1), 1.0);
    assert_eq!(world.counter(worker, Name::new("coins"), &[worker.into()]), Ok(10.0));
}

#[test]
fn in_another_world_a_part_takes_no_stranger_for_one_that_it_knew() {
    let program = program("actor owes(who, whom)\nRule:\n  Pre: owes(.me, _)\n  Action: fret\n");
    let (owes, scripts) = (Name::new("owes"), [Name::new("test")]);
    let populated = |seed, actors| {
        let mut world = World::new(program.clone(), seed);
        let inn = world.add_location([0.0; 3], 5.0, &scripts).unwrap();
        let actors: Vec<_> = (0..actors).map(|_| world.add_actor([0.0; 3], &[]).unwrap()).collect();
        (world, inn, actors)
    };
    let (mut home, inn, actors) = populated(1, 2);
    home.raise(actors[0], owes, &[actors[0].into(), actors[1].into()]).unwrap();
    home.set_casting(actors[0], Casting::Assigned(inn)).unwrap();
    let part = home.save_part(&[], &actors[..1]).unwrap();
    assert_eq!(home.restore_part(&part).unwrap().adjustments, []);

    let (mut abroad, ..) = populated(2, 2);
    let back = abroad.restore_part(&part).unwrap();
    assert!(matches!(
        back.adjustments[..],
        [Adjustment::FactsWaiting { .. }, Adjustment::Unassigned { .. }]
    ));
    assert_eq!(abroad.casting(back.actors[0].1), Ok(Casting::Never));

    // The debtor comes back under the very handle that its creditor had.
    let (mut emptier, ..) = populated(1, 1);
    let debtor = emptier.restore_part(&part).unwrap().actors[0].1;
    assert_eq!((debtor, emptier.facts(debtor).unwrap().count()), (actors[1], 0));
}

#[test]
fn in_a_world_whose_clock_is_behind_a_part_waits_and_fades_as_it_would_have() {
    let program = program("goal calm(who) = 1\nfading 0.5\nRule:\n  Action: hum\n");
    let mut late = World::new(program.clone(), 1);
    late.tick(Duration::from_secs(3600));
    let here = late.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
    let actor = late.add_actor([0.0; 3], &[]).unwrap();
    late.tick(Duration::ZERO);
    late.appraise(actor, Name::new("calm"), Appraisal::new(-0.4)).unwrap();
    late.take_out(actor).unwrap();
    late.tick(Duration::from_secs(1));

    let mut early = World::new(program, 1);
    let actor =
        early.restore_part(&late.save_part(&[here], &[actor]).unwrap()).unwrap().actors[0].1;
    early.tick(Duration::from_secs(1));
    assert!((early.feeling(actor, Emotion::Fear, None).unwrap() - 0.1).abs() < 1e-12);
    assert_eq!(early.next_due(), Some(Duration::from_secs(59)), "the rest of its REJOIN");
}

const TOWN: &str =
    "actor owes(who, whom) = 0, home(who, place)\nlocation regular(who)\nworld feud(one, other)
goal calm(who) = 1\nfading 0.5\nRule:\n  Action: hum\n";

/// A house, and two actors with every kind of tie to it and to each other. They have the keys 0, 1 and 2 if `has_keys`.
fn neighbours(has_keys: bool) -> (World, [Value; 3]) {
    let mut world = World::new(program(TOWN), 1);
    let house = world.add_location([0.0; 3], 1.0, &[]).unwrap();
    let [ana, bo] = [5.0, 6.0].map(|x| world.add_actor([x; 3], &[]).unwrap());
    let things = [house.into(), ana.into(), bo.into()];
    (0..)
        .zip(things)
        .for_each(|(key, thing)| world.set_key(thing, has_keys.then_some(key)).unwrap());
    world.set_counter(ana, Name::new("owes"), &things[1..], 12.0).unwrap();
    world.raise(bo, Name::new("home"), &[things[2], things[0]]).unwrap();
    world.raise(house, Name::new("regular"), &[things[1]]).unwrap();
    world.raise(Holder::World, Name::new("feud"), &things[1..]).unwrap();
    world.set_casting(bo, Casting::Assigned(house)).unwrap();
    let mut slight = Appraisal::new(-0.4);
    slight.cause = Some(bo);
    world.appraise(ana, Name::new("calm"), slight).unwrap();
    (world, things)
}

/// Whether each tie is there, and how angry one is with the other.
fn ties(world: &World, things: [Value; 3]) -> ([bool; 5], f64) {
    let [Value::Location(house), Value::Actor(ana), Value::Actor(bo)] = things else { panic!() };
    let holds = |holder: Holder, name, args: &[Value]| {
        world
            .holds(holder, Name::new(name), &Vec::from_iter(args.iter().copied().map(Some)))
            .unwrap()
    };
    let ties = [
        world.counter(ana, Name::new("owes"), &things[1..]) == Ok(12.0),
        holds(bo.into(), "home", &[things[2], things[0]]),
        holds(house.into(), "regular", &things[1..2]),
        holds(Holder::World, "feud", &things[1..]),
        world.casting(bo) == Ok(Casting::Assigned(house)),
    ];
    (ties, world.feeling(ana, Emotion::Anger, Some(bo)).unwrap())
}

fn save_alone(world: &World, thing: Value) -> Vec<u8> {
    match thing {
        Value::Location(place) => world.save_part(&[place], &[]).unwrap(),
        Value::Actor(actor) => world.save_part(&[], &[actor]).unwrap(),
        _ => panic!(),
    }
}

fn remove(world: &mut World, thing: Value) {
    match thing {
        Value::Location(place) => world.remove_location(place).unwrap(),
        Value::Actor(actor) => world.remove_actor(actor).unwrap(),
        _ => panic!(),
    }
}

fn bring_back(world: &mut World, part: &[u8]) -> Value {
    let back = world.restore_part(part).unwrap();
    back.actors.first().map_or_else(|| back.locations[0].1.into(), |it| it.1.into())
}

#[test]
fn ties_come_back_whatever_the_order_of_going_and_coming() {
    for seed in seeds(200) {
        let (dice, (mut world, mut things)) = (&mut Dice::new(seed), neighbours(seed % 2 == 0));
        let (mut parts, anger) = ([None, None, None], ties(&world, things).1);
        for _ in 0..12 {
            let chosen: Vec<usize> = (0..3).filter(|_| dice.one_in(2)).collect();
            let (going, coming): (Vec<_>, Vec<_>) =
                chosen.into_iter().partition(|&it| parts[it].is_none());
            going.iter().for_each(|&it| parts[it] = Some(save_alone(&world, things[it])));
            going.iter().for_each(|&it| remove(&mut world, things[it]));
            coming
                .iter()
                .for_each(|&it| things[it] = bring_back(&mut world, &parts[it].take().unwrap()));
            world.tick(Duration::from_millis(500));
            let save = world.save().unwrap();
            world = World::new(program(TOWN), 9);
            world.restore(&save).unwrap();
        }
        for (thing, part) in things.iter_mut().zip(parts) {
            part.into_iter().for_each(|part| *thing = bring_back(&mut world, &part));
        }
        let (are_there, faded) = ties(&world, things);
        assert!(
            are_there == [true; 5] && anger > 0.0 && (faded * 64.0 / anger - 1.0).abs() < 1e-9,
            "seed {seed}: {are_there:?} {faded}"
        );
    }
}

#[test]
fn in_a_new_process_parts_find_each_other_and_no_stranger() {
    for order in [[0, 1, 2], [2, 1, 0], [1, 0, 2], [1, 2, 0]] {
        let (mut old, mut things) = neighbours(false);
        let parts =
            order.map(|it| (it, save_alone(&old, things[it]), remove(&mut old, things[it])));
        let mut world = World::new(program(TOWN), 1);
        world.add_location([9.0; 3], 1.0, &[]).unwrap();
        let strangers = [0.0, 1.0].map(|x| world.add_actor([x; 3], &[]).unwrap());
        parts.iter().for_each(|(it, part, ())| things[*it] = bring_back(&mut world, part));
        assert_eq!(ties(&world, things).0, [true; 5], "{order:?}");
        assert!(strangers.iter().all(|&it| world.facts(it).unwrap().count() == 0));
    }
}

#[test]
fn a_key_stands_for_one_that_the_game_adds_anew() {
    let (old, things) = neighbours(true);
    let (mut world, part) = (World::new(program(TOWN), 2), save_alone(&old, things[1]));
    let Value::Actor(ana) = bring_back(&mut world, &part) else { panic!() };
    let player = world.add_actor([0.0; 3], &[]).unwrap();
    let debt = |world: &World| world.counter(ana, Name::new("owes"), &[ana.into(), player.into()]);
    assert_eq!((world.set_key(player, Some(1)), debt(&world)), (Err(Error::KeyTaken(1)), Ok(0.0)));
    world.set_key(player, Some(2)).unwrap();
    assert_eq!(
        (debt(&world), world.key(ana), world.find_key(2)),
        (Ok(12.0), Ok(Some(1)), Some(player.into()))
    );
    assert_eq!(world.set_key(1.0, Some(3)), Err(Error::NotAThing));
}

#[test]
fn a_copy_has_the_facts_of_its_original_but_not_what_others_know_of_that() {
    let (mut world, things @ [house, ana, bo]) = neighbours(true);
    let part = save_alone(&world, ana);
    let copy = bring_back(&mut world, &part);
    assert_eq!((ties(&world, things).0, world.key(copy)), ([true; 5], Ok(None)));
    assert_eq!(ties(&world, [house, copy, bo]).0, [true, true, false, false, true]);
}

const BAKERY: &str = "location loaves = 0\nlasts knead = 10\nRule:\n  Action: knead\n  Add: floury(.me)\n  Next-State: baking
Rule:\n  State: baking\n  Action: .wait(20)\n  Del-Deferred: floury(.me)\n  Add-Deferred: loaves += 1\n  Next-State: default\n";

/// A bakery that was saved so long after it began, and removed for an hour.
fn an_hour_after(seconds: u64) -> (World, Vec<u8>) {
    let mut world = World::new(program(BAKERY), 1);
    let here = world.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
    let baker = world.add_actor([0.0; 3], &[]).unwrap();
    world.tick(Duration::ZERO);
    world.skip(Duration::from_secs(seconds)).unwrap();
    let part = world.save_part(&[here], &[baker]).unwrap();
    [here.into(), baker.into()].into_iter().for_each(|thing| remove(&mut world, thing));
    world.tick(Duration::from_secs(3600));
    world.take_events(&mut Events::new());
    (world, part)
}

#[test]
fn a_location_with_its_cast_goes_on_where_it_was() {
    let ((mut world, part), mut events) = (an_hour_after(4), Events::new());
    let back = world.restore_part(&part).unwrap();
    world.take_events(&mut events);
    let told: Vec<Event> = events.iter().collect();
    let [Event::SceneStarted { .. }, Event::Joined { .. }, Event::Started { ticket, elapsed, .. }] =
        told[..]
    else {
        panic!("{told:?}");
    };
    assert!(elapsed == 4.0 && world.finish(ticket) && back.adjustments.is_empty());

    let (mut world, part) = an_hour_after(25);
    let here = world.restore_part(&part).unwrap().locations[0].1;
    world.tick(Duration::ZERO);
    assert_eq!(world.holds(here, Name::new("floury"), &[None]), Ok(true));
    assert_eq!(world.next_due(), Some(world.now() + Duration::from_secs(5)));
}

#[test]
fn a_part_can_catch_up_on_the_time_that_it_was_away() {
    for (most, loaves) in [(0, 0.0), (300, 10.0), (99_999, 120.0)] {
        let ((mut world, part), mut recording) = (an_hour_after(4), Vec::new());
        world.start_recording();
        let back = world.restore_part_and_catch_up(&part, Duration::from_secs(most)).unwrap();
        assert_eq!(world.counter(back.locations[0].1, Name::new("loaves"), &[]), Ok(loaves));
        let mut events = Events::new();
        world.running_actions(&mut events);
        assert!(
            matches!(events.get(0), Some(Event::Started { elapsed: 4.0, actor, .. }) if actor == back.actors[0].1)
        );
        world.take_recording(&mut recording);
        let mut replay = Replay::new(&recording).unwrap();
        while replay.step(&mut events).unwrap() {}
    }
}
