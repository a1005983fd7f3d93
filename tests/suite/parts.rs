//! Partial saves, for worlds that stream.

use std::time::Duration;

use loiter_runtime::{
    Adjustment, Appraisal, Casting, Emotion, Event, Events, Holder, Name, Value, World,
};

use crate::harness::program;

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
        [Adjustment::FactsDropped { .. }, Adjustment::Unassigned { .. }]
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
