//! What follows when an action fails or an actor is lost, in play, in saves and in `verify`.

use std::time::Duration;

use loiter_runtime::{Event, Events, Name, Standing, Ticket, Value, World};
use serde_json::Value as Json;

use crate::harness::{Desk, build, load, loiter_in, program, project};

const TWO_PORTERS: &str = "
scripts = ['test.rules']
seconds = 2
actions = { carry = 10 }
[[location]]
name = 'yard'
[[actor]]
name = 'p'
count = 2
[[event]]
time = 1
";

fn verdict(rules: &str, property: &str, options: &str) -> Json {
    let desk = Desk::with(&[("test.rules", rules)]);
    let lines = desk.loiter(&format!("verify test.rules --format json {options}")).json();
    lines.into_iter().find(|line| line["property"] == property).unwrap()["verdict"].clone()
}

fn faults(rules: &str, event: &str) -> Vec<Json> {
    let stage = format!("{TWO_PORTERS}{event}");
    let desk = Desk::with(&[("test.rules", rules), ("test.stage.toml", &stage)]);
    let ran = desk.loiter("run test.stage.toml --format jsonl");
    assert!(!ran.events("start").is_empty(), "{ran:#?}");
    ran.events("fault")
}

#[test]
fn a_never_row_is_excused_while_a_scene_is_short_and_about_to_close() {
    let example = project("tests/inputs/never-before-closing");
    loiter_in(&example, "run s.stage.toml").fine();
    // A failure leaves one porter carrying alone for as long as `RETRY` lasts, which is a real breach.
    let rules = std::fs::read_to_string(example.join("carry.rules")).unwrap();
    assert_eq!(verdict(&rules, "never", ""), "fails");
    assert_eq!(verdict(&format!("{rules}  Retry: 0\n"), "never", ""), "holds");
    let holding = "never .count(holds(_)) = 1\nRole porter:\n  Min: 2\n  Max: 2\n\
        Rule:\n  Action: carry\n  Add: holds(.me)\n  Retry: 0\n";
    assert_eq!(faults(holding, "remove = 'p1'"), [Json::Null; 0]);
    assert_eq!(verdict(holding, "never", ""), "holds");
}

#[test]
fn a_never_row_that_a_rule_makes_true_counts_although_the_scene_is_short() {
    let rules = "location broken\nnever broken\nRole porter:\n  Min: 2\n  Max: 2\n\
        Rule drop:\n  Pre: !.anyOther(_) & !broken\n  Interrupt: yes\n  Add: broken\n\
        Rule:\n  Action: carry\n";
    assert_eq!(faults(rules, "remove = 'p1'")[0]["why"], "never");
    assert_eq!(verdict(rules, "never", ""), "fails");
}

#[test]
fn a_never_row_that_a_departure_makes_true_counts_if_the_scene_goes_on() {
    let rules = "never .count(.doing(_, carry)) = 1\nRule:\n  Action: carry\n";
    assert_eq!(faults(rules, "remove = 'p1'")[0]["why"], "never");
}

/// The ways in which a pause can still lead to spinning.
#[test]
fn a_spinning_fault_names_the_paused_rule_and_verify_finds_it() {
    let fallbacks = [
        "Rule:\n  Add: bored\n",
        "Rule:\n  Action: .wait(0)\n",
        "Rule:\n  Action: sleep\n  Until: awake\n  Add: slept\n",
        "Rule:\n  Action: lean\n  While: !awake\n  Retry: 0\n",
        "Rule:\n  Next-State: default\n",
    ];
    for fallback in fallbacks {
        let rules = format!("start awake\nRule carry:\n  Action: carry\n{fallback}");
        let faults = faults(&rules, "fail = 'p1'");
        let fault = faults.first().unwrap_or_else(|| panic!("{fallback}"));
        assert_eq!([&fault["why"], &fault["cause"]["rule"]], ["spinning", "carry"], "{fallback}");
        assert_eq!(verdict(&rules, "spinning", ""), "fails", "{fallback}");
        assert_eq!(verdict(&rules, "spinning", "--no-faults"), "holds", "{fallback}");
    }
}

const BENCHES: &str = "
prop bench
Rule rest:
  Pre: .closestOf(bench, Bench, .me)
  Action: sit(Bench)
  Retry: 0
";

fn last_start(world: &mut World) -> (Ticket, Value) {
    let mut events = Events::new();
    world.take_events(&mut events);
    let starts = events.iter().filter_map(|event| match event {
        Event::Started { ticket, args, .. } => Some((ticket, args[0])),
        _ => None,
    });
    starts.last().unwrap()
}

#[test]
fn a_save_remembers_which_targets_have_failed_and_in_what_order() {
    let mut world = World::new(program(BENCHES), 1);
    let yard = world.add_location([0.0; 3], 9.0, &[Name::new("test")]).unwrap();
    let benches = [1.0, 2.0, 3.0]
        .map(|x| Value::from(world.add_prop(yard, Name::new("bench"), [x, 0.0, 0.0]).unwrap()));
    world.add_actor([0.0; 3], &[]).unwrap();
    world.tick(Duration::ZERO);
    for bench in benches.iter().cycle().take(8) {
        let (ticket, target) = last_start(&mut world);
        assert_eq!(target, *bench);
        let save = world.save().unwrap();
        world = World::new(program(BENCHES), 1);
        assert_eq!(world.restore(&save), Ok(Vec::new()));
        world.fail(ticket);
    }
}

/// Only the memory of the failure keeps the first bench from being tried again.
#[test]
fn verify_remembers_which_targets_have_failed() {
    let rules = "
prop bench
scene tries = 0
never tried(Bench, 0) & tried(Bench, 2) & bench(Other) & Other != Bench
possible tried(A, 0) & tried(B, 2) & A != B
Role sitter:
  Max: 1
Rule rest:
  Pre: .closestOf(bench, Bench, .me) & tries < 3
  Action: sit(Bench)
  Add: tried(Bench, tries), tries = tries + 1
  Retry: 0
  Fail-State: sulking
  Terminate: yes
Rule sulk:
  State: sulking
  Action: sulk
  Add: tries = tries + 1
  Next-State: default
";
    assert_eq!(verdict(rules, "never", "--max-faults 1"), "holds");
    let insistent = rules.replace("sit(Bench)", "sit(down, Bench)");
    assert_eq!(verdict(&insistent, "never", "--max-faults 1"), "fails");
}

#[test]
fn why_says_that_an_until_holds_already() {
    let (program, symbols) = load(&build("start day\nRule:\n  Action: sleep\n  Until: day\n"));
    let mut world = World::new(program, 1);
    world.add_location([0.0; 3], 9.0, &[Name::new("test")]).unwrap();
    let actor = world.add_actor([0.0; 3], &[]).unwrap();
    world.tick(Duration::ZERO);
    assert_eq!(world.why(actor, &symbols).unwrap()[0].standing, Standing::AlreadyOver);
}

#[test]
fn what_the_game_adds_to_a_counter_is_rounded_too() {
    let mut world =
        World::new(program("location level = 0\nRule:\n  Pre: level = 1\n  Action: a\n"), 1);
    let well = world.add_location([0.0; 3], 9.0, &[Name::new("test")]).unwrap();
    for _ in 0..10 {
        world.add_to_counter(well, Name::new("level"), &[], 0.1).unwrap();
    }
    assert_eq!(world.counter(well, Name::new("level"), &[]), Ok(1.0));
}
