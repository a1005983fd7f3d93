//! Scripts at the limits work, and those past them get a clear error or fault.

use std::time::Duration;

use loiter_compiler::Code;
use loiter_runtime::{Error, Event, Events, FaultKind, LocationId, Name, Value, World, limits};

use crate::harness::{build, program};

fn repeated(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn world(rules: &str, actors: usize) -> (World, LocationId) {
    let mut world = World::new(program(rules), 1);
    let location = world.add_location([0.0; 3], 1.0, &[Name::new("test")]).unwrap();
    (0..actors).for_each(|_| _ = world.add_actor([0.0; 3], &[]).unwrap());
    (world, location)
}

/// The arguments of the actions that start in a tick, and its faults.
fn tick(world: &mut World) -> (Vec<Vec<Value>>, Vec<FaultKind>) {
    let (mut events, mut started, mut faults) = (Events::new(), Vec::new(), Vec::new());
    world.tick(Duration::ZERO);
    world.take_events(&mut events);
    for event in events.iter() {
        match event {
            Event::Started { args, .. } => started.push(args.to_vec()),
            Event::Fault { kind, .. } => faults.push(kind),
            _ => {}
        }
    }
    (started, faults)
}

#[track_caller]
fn assert_limit(limit: usize, script: impl Fn(usize) -> String, first_argument: usize) {
    let (started, faults) = tick(&mut world(&script(limit), 1).0);
    assert_eq!((started[0][0], faults), (Value::Number(first_argument as f64), Vec::new()));
    let past = build(&script(limit + 1));
    assert!(past.output().is_none());
    assert!(past.diagnostics().iter().any(|error| error.code() == Code::OverLimit));
}

#[test]
fn rules_in_a_script() {
    let rule = |number| format!("Rule:\n  Pre: turn = {number}\n  Action: act({number})\n");
    let script =
        |count: usize| format!("scene turn = {}\n{}", count - 1, repeated(count, "", rule));
    assert_limit(limits::RULES, script, limits::RULES - 1);
}

#[test]
fn arguments_of_a_fact() {
    let script = |count: usize| {
        let [values, variables] =
            ["", "V"].map(|mark| repeated(count, ", ", |n| format!("{mark}{n}")));
        format!(
            "start wide({values})\nRule:\n  Pre: wide({variables})\n  Action: act(V{})",
            count - 1
        )
    };
    assert_limit(limits::ARGUMENTS, script, limits::ARGUMENTS - 1);
}

#[test]
fn variables_in_a_rule() {
    let script = |count: usize| {
        let chain = repeated(count - 1, " & ", |n| format!("V{} = V{n} + 1", n + 1));
        format!("Rule:\n  Pre: {chain} & V0 = 1\n  Action: act(V{})", count - 1)
    };
    assert_limit(limits::VARIABLES, script, limits::VARIABLES);
}

#[test]
fn parts_that_search_at_once() {
    let script = |count| {
        let parts = repeated(count, " & ", |_| ".any(_)".into());
        format!("Rule:\n  Pre: {parts}\n  Action: act(1)")
    };
    assert_limit(limits::SEARCH_DEPTH, script, 1);
}

#[test]
fn entries_in_a_list() {
    let script = |count| {
        let facts = repeated(count, ", ", |n| format!("has({n})"));
        format!("Rule:\n  Pre: !has(_)\n  Add: {facts}\nRule:\n  Action: act(.count(has(_)))")
    };
    assert_limit(limits::LIST_ENTRIES, script, limits::LIST_ENTRIES);
}

#[test]
fn roles_in_a_script() {
    let script = |count| {
        repeated(count, "", |n| format!("Role r{n}:\n  Min: 0\n")) + "Rule:\n  Action: act(1)"
    };
    assert_limit(limits::ROLES, script, 1);
}

#[test]
fn actors_in_a_scene() {
    let rules = "Rule:\n  Pre: .anyOther(Other)\n  Action: wave(Other)\n  Add: waving(.me, Other)";
    let (started, faults) = tick(&mut world(rules, limits::SCENE_ACTORS + 1).0);
    assert_eq!((started.len(), faults), (limits::SCENE_ACTORS, vec![FaultKind::TooManyActors]));
}

#[test]
fn facts_in_a_scene() {
    let rules = "scene item(n), go\nRule:\n  Pre: go\n  Del: go\n  Add: item(-1)\n\
                 Rule:\n  Pre: item(99998)\n  Action: act(.count(item(_)))";
    let (mut world, location) = world(rules, 1);
    tick(&mut world);
    let mut raise = |name, args: &[Value]| world.raise(location, Name::new(name), args);
    for number in 0..limits::FACTS - 1 {
        assert_eq!(raise("item", &[(number as f64).into()]), Ok(true));
    }
    assert_eq!(raise("go", &[]), Ok(true));
    assert!(matches!(raise("item", &[0.5.into()]), Err(Error::Full { .. })));
    let count = Value::Number((limits::FACTS - 1) as f64);
    assert_eq!(tick(&mut world), (vec![vec![count]], vec![FaultKind::TooManyFacts]));
}

#[test]
fn a_runaway_match_is_false_and_the_scene_goes_on() {
    let rules = format!(
        "start {}\nRule:\n  Pre: n(A) & n(B) & n(C) & n(D) & n(E) & A + B + C + D + E = 0.5\n  \
         Action: act(1)\nRule:\n  Action: act(2)",
        repeated(200, ", ", |n| format!("n({n})"))
    );
    let outcome = tick(&mut world(&rules, 1).0);
    assert_eq!(outcome, (vec![vec![Value::Number(2.0)]], vec![FaultKind::RunawayMatch]));
}

#[test]
fn a_scene_that_still_changes_in_its_last_round_is_spinning() {
    let faults = |firings: usize| {
        let rules = format!("scene n = 0\nRule:\n  Pre: n < {firings}\n  Add: n += 1");
        tick(&mut world(&rules, 1).0).1
    };
    assert_eq!(faults(limits::ROUNDS - 1), []);
    assert_eq!(faults(limits::ROUNDS), [FaultKind::Spinning]);
}
