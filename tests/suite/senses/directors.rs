//! Routines with no body.

use std::time::Duration;

use loiter_runtime::{Holder, Name};

use super::Field;

#[test]
fn a_director_counts_everyone_but_itself_and_is_near_nobody() {
    let director = "director\nactor cross(who)\nRule:
  Pre: All = .count(.any(_)) & In = .count(.where(_, _)) & Cross = .count(cross(_)) & .hasTag(Who, bo)
  Action: report(All, In, Cross, Who)\n  Until: .count(.any(_)) + .count(.where(_, _)) + .count(cross(_)) != All + In + Cross";
    let greeter = "routine\nRule:\n  Pre: .near(Other, 5)\n  Action: greet(Other)";
    let mut field =
        Field::new(&[("pace", director), ("greeter", greeter), ("inn", "Rule:\n  Action: .wait")]);
    field.person("pace", [0.0, 0.0], "pace");
    field.person("ada", [0.0, 0.0], "greeter");
    let bo = field.person("bo", [50.0, 0.0], "");
    assert_eq!((field.second(), field.world.next_due()), ("pace report 2 0 0 bo".into(), None));
    field.world.add_location([50.0, 0.0, 0.0], 2.0, &[Name::new("inn")]).unwrap();
    assert_eq!(field.second(), "pace report 2 1 0 bo");
    field.world.raise(bo, Name::new("cross"), &[bo.into()]).unwrap();
    assert_eq!(field.second(), "pace report 2 1 1 bo");
    let cy = field.person("cy", [99.0, 0.0], "");
    assert_eq!(field.second(), "pace report 3 1 1 bo");
    field.world.remove_actor(cy).unwrap();
    assert_eq!(field.second(), "pace report 2 1 1 bo");
}

#[test]
fn its_changes_wake_others_and_its_claims_are_given_back_even_after_a_save() {
    let director =
        "director\nworld tension = 0\nRule:\n  Add: tension += 2\n  Action: storm\n  Retry: 100";
    let reader = "routine\nworld tension = 0\nRule:\n  Pre: tension > 1\n  Action: cower\n  Until: tension < 1\n  Next-State: calm
Rule:\n  State: calm\n  Action: sigh";
    let mut field = Field::new(&[("pace", director), ("reader", reader)]);
    field.person("ada", [0.0, 0.0], "reader");
    field.person("pace", [0.0, 0.0], "pace");
    assert_eq!(field.second(), "pace storm; ada cower");
    let save = field.world.save().unwrap();
    assert_eq!(field.world.restore(&save), Ok(Vec::new()));
    assert_eq!(field.second(), "");
    field.world.fail(field.tickets[0]);
    assert_eq!(field.second(), "ada sigh");
    assert_eq!(field.world.counter(Holder::World, Name::new("tension"), &[]), Ok(0.0));
}

#[test]
fn it_is_obeyed_in_the_same_tick_however_late_it_was_added() {
    let director = "director\nworld noon, hush\nRule:\n  Pre: noon & !hush\n  Add: hush";
    let singer = "routine\nworld hush\nRule:\n  Pre: !hush\n  Action: sing\n  Until: hush";
    for is_restored in [false, true] {
        let mut field = Field::new(&[("pace", director), ("singer", singer)]);
        for (name, routine) in [("ada", "singer"), ("pace", "pace"), ("bo", "singer")] {
            field.person(name, [0.0, 0.0], routine);
        }
        assert_eq!(field.second(), "ada sing; bo sing");
        if is_restored {
            assert_eq!(field.world.restore(&field.world.save().unwrap()), Ok(Vec::new()));
        }
        field.world.raise(Holder::World, Name::new("noon"), &[]).unwrap();
        field.world.tick(Duration::from_millis(100));
        let were_still_singing = [0, 1].map(|it| field.world.finish(field.tickets[it]));
        assert_eq!(were_still_singing, [false; 2]);
    }
}

#[test]
fn an_order_goes_to_one_actor_and_a_director_hears_every_signal() {
    let director = "director\nevent bang, go(where)\nRule:\n  Pre: bang & .hasTag(Who, bo)\n  Del: bang\n  Add: .order(Who, go(home))";
    let follower = "routine\nevent go(where)\nRule:\n  Pre: go(Where)\n  Del: go(Where)\n  Action: head(Where)";
    let mut field = Field::new(&[("pace", director), ("follower", follower)]);
    for (name, routine) in [("ada", "follower"), ("bo", "follower"), ("pace", "pace")] {
        field.person(name, [0.0, 0.0], routine);
    }
    assert_eq!(field.world.signal([500.0, 0.0, 0.0], 1.0, Name::new("bang"), &[]), Ok(1));
    assert_eq!(field.second(), "bo head home");
}

#[test]
fn its_plans_count_on_its_changes_to_the_world() {
    let director = "director\nworld fair\nRule:\n  Action: .achieve(fair), cheer
Rule:\n  Action: put_up_tents\n  Add-Deferred: fair\n  Cost: 1";
    let mut field = Field::new(&[("pace", director)]);
    field.person("pace", [0.0, 0.0], "pace");
    assert_eq!(field.second(), "pace put_up_tents");
    field.world.finish(field.tickets[0]);
    assert_eq!(field.second(), "pace cheer");
}
