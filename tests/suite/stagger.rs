//! The declaration `stagger`.

use std::collections::BTreeSet;
use std::time::Duration;

use loiter_runtime::{Event, Events, Name, World};

use crate::harness::{build, program};

/// The hundredths of a second at which each of twenty actors first plays an action.
fn first_starts(rules: &str) -> Vec<u32> {
    let (mut world, mut events) = (World::new(program(rules), 1), Events::new());
    for x in (0..20).map(|x| f64::from(x) * 100.0) {
        let actor = world.add_actor([x, 0.0, 0.0], &[]).unwrap();
        if world.set_routine(actor, Some(Name::new("test"))).is_err() {
            world.add_location([x, 0.0, 0.0], 5.0, &[Name::new("test")]).unwrap();
        }
    }
    let mut starts = Vec::new();
    for time in 0..400 {
        world.tick(Duration::from_millis(10));
        world.take_events(&mut events);
        starts.extend(events.iter().filter(|it| matches!(it, Event::Started { .. })).map(|_| time));
    }
    starts
}

#[test]
fn like_scenes_and_routines_fall_out_of_step() {
    for rest in ["", "routine\n", "Role a:\n  Start: begun\nRole b:\n  Min: 0\n"] {
        let rules = format!("{rest}Rule:\n  State: any\n  Action: sweep\n");
        assert_eq!(first_starts(&format!("stagger 0\n{rules}")), [0; 20]);
        let starts = first_starts(&format!("stagger 3\n{rules}"));
        assert!(
            starts.len() == 20 && starts[19] <= 300 && BTreeSet::from_iter(&starts).len() > 15,
            "{starts:?}"
        );
    }
}

#[test]
fn it_changes_how_no_other_rule_is_read_and_draws_no_warning() {
    let rules = "stagger 1\nRole a:\n  Start: begun\nRule:\n  Action: sweep\nRule:\n  State: begun\n  Next-State: default\n";
    assert!(build(rules).diagnostics().is_empty());
    assert_eq!(first_starts(rules).len(), 20);
    for wrong in ["-1", "4000", "soon", "1\nstagger 2"] {
        assert!(
            build(&rules.replace("stagger 1", &format!("stagger {wrong}"))).output().is_none(),
            "{wrong}"
        );
    }
}
