//! What becomes of a save when nothing says what was renamed.

use std::time::Duration;

use loiter_runtime::{ActorId, Adjustment, Name, World};

use super::{BENCH, Park, respelt};
use crate::harness::program;

const SIT: Name = Name::ascii("sit");

#[test]
fn one_whose_state_is_gone_gives_up_its_chair_and_is_cast_afresh() {
    let mut park = Park::new(BENCH);
    let adjustments = park.patch(program(&respelt(BENCH, &[("seated", "sitting")])));
    assert!(adjustments.iter().any(|it| matches!(it, Adjustment::StartedAfresh { .. })));
    assert_eq!(park.started(), [(1, SIT)]);
    assert!(park.world.part(park.actors[0]).unwrap().is_some(), "it need not wait to rejoin");
}

#[test]
fn a_token_that_names_nobody_comes_back_with_a_new_scene() {
    let rules = "location till = 0\nscene free = 1\nRule:\n  Pre: free > 0\n  Action: sit\n  Add: free -= 1\n  Next-State: seated
Rule:\n  State: seated\n  Action: rest\n  Add-Deferred: free += 1\n  Terminate: yes\n";
    let mut park = Park::new(rules);
    let adjustments = park.patch(program(&respelt(rules, &[("seated", "sitting")])));
    assert!(matches!(adjustments.last(), Some(Adjustment::SceneEnded { .. })));
    assert_eq!(park.started(), [(0, SIT)]);
}

#[test]
fn a_scene_whose_claims_are_unknown_ends_and_the_till_is_kept() {
    let mut park = Park::new(BENCH);
    let adjustments =
        park.patch(program(&respelt(BENCH, &[("seat", "taken"), ("till", "takings")])));
    assert!(
        matches!(adjustments[0], Adjustment::FactsUnknown { name, .. } if name == Name::new("till"))
    );
    assert!(matches!(adjustments.last(), Some(Adjustment::SceneEnded { .. })));
    assert_eq!((park.started(), park.counter("takings", &[])), (vec![(0, SIT)], 0.0));

    park.patch(program(&(respelt(BENCH, &[("till", "takings")]) + "renamed till to takings")));
    assert_eq!(park.counter("takings", &[]), 500.0, "a later patch can still mend it");
}

#[test]
fn a_lasting_claim_that_is_unknown_ends_the_scene_once() {
    let rules = format!("location seat(chair, who)\n{BENCH}");
    let (mut park, patched) = (Park::new(&rules), program(&respelt(&rules, &[("seat", "taken")])));
    assert!(matches!(park.patch(patched.clone()).last(), Some(Adjustment::SceneEnded { .. })));
    assert_eq!(park.started(), [(0, SIT)]);
    assert!(matches!(park.patch(patched)[..], [Adjustment::FactsUnknown { .. }]));
}

#[test]
fn a_counter_with_another_shape_waits_for_its_old_one() {
    let mut park = Park::new(BENCH);
    let reshaped = program(&BENCH.replace("till", "till(coin)"));
    assert!(matches!(park.patch(reshaped.clone())[..], [Adjustment::FactsDropped { .. }]));
    park.world.set_counter(park.here, Name::new("till"), &[1.0.into()], 7.0).unwrap();
    park.patch(program(BENCH));
    assert_eq!(park.counter("till", &[]), 500.0);
    park.patch(reshaped);
    assert_eq!(park.counter("till", &[1.0.into()]), 7.0);
}

const HOST: &str = "actor busy(who) = 0
Role host:\n  Tags: staff
Role guest:\n  Min: 0\n  Tags: !staff
Rule attend:\n  Role: host\n  Pre: .roleOf(G, guest) & busy(G) = 0\n  Action: prepare\n  Add: busy(G) += 1\n  Add-Deferred: busy(G) -= 1
Rule:\n  Role: guest\n  Pre: busy(.me) = 0 & .waited > 5\n  Action: order
";

#[test]
fn a_claim_on_a_guest_who_has_left_is_given_back_however_the_rule_ends() {
    for ending in 0..4 {
        let mut world = World::new(program(HOST), 1);
        let inn = world.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
        let [host, guest] =
            [&[Name::new("staff")][..], &[]].map(|tags| world.add_actor([0.0; 3], tags).unwrap());
        world.tick(Duration::ZERO);
        world.take_out(guest).unwrap();
        let busy = |world: &World, guest: ActorId| {
            world.counter(guest, Name::new("busy"), &[guest.into()]).unwrap()
        };
        let (ticket, mut guest) = (world.part(host).unwrap().unwrap().ticket.unwrap(), guest);
        assert_eq!(busy(&world, guest), 1.0);
        match ending {
            0 => assert!(world.finish(ticket)),
            1 => assert!(world.fail(ticket)),
            2 => world.remove_location(inn).unwrap(),
            _ => {
                let part = world.save_part(&[], &[guest]).unwrap();
                world.remove_actor(guest).unwrap();
                guest = world.restore_part(&part).unwrap().actors[0].1;
                assert!(world.finish(ticket));
            }
        }
        assert_eq!(busy(&world, guest), 0.0, "ending {ending}");
    }
}

#[test]
fn the_scene_that_such_a_guest_is_in_by_then_notices() {
    let rules = HOST.replace("Tags: staff", "Tags: staff\n  Min: 0");
    let mut world = World::new(program(&rules), 1);
    _ = [0.0, 100.0].map(|x| world.add_location([x, 0.0, 0.0], 5.0, &[Name::new("test")]).unwrap());
    let [host, guest] =
        [&[Name::new("staff")][..], &[]].map(|tags| world.add_actor([0.0; 3], tags).unwrap());
    world.tick(Duration::ZERO);
    world.take_out(guest).unwrap();
    world.move_actor(guest, [100.0, 0.0, 0.0]).unwrap();
    [0, 10].into_iter().for_each(|seconds| world.tick(Duration::from_secs(seconds)));
    assert_eq!(world.part(guest).unwrap().unwrap().ticket, None);
    world.finish(world.part(host).unwrap().unwrap().ticket.unwrap());
    world.tick(Duration::ZERO);
    assert!(world.part(guest).unwrap().unwrap().ticket.is_some());
}
