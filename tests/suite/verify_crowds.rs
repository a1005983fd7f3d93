//! Attacks the default part of a crowd with scripts that only more of it can break.

use loiter_project::load;
use loiter_verify::Property::{self, Fault, Never};
use loiter_verify::{Bounds, Finding, Subject, Verdict};

use crate::harness::Desk;

const GUESTS: &str = "[[actor]]\nname = 'guest'\ncount = 20\narrives = 10\n";

/// What `verify` says of a property that a run of the stage breaks.
#[track_caller]
fn finding(property: Property, rules: &str, stage: &str) -> Finding {
    let stage = format!("scripts = ['test.rules']\nstep = 1\n[[location]]\nname = 'inn'\n{stage}");
    let desk = Desk::with(&[("test.rules", rules), ("test.stage.toml", &stage)]);
    let run = desk.loiter("run test.stage.toml --for 100 --format jsonl");
    assert!(!run.events("fault").is_empty(), "nothing goes wrong in {rules}");
    let production = load(&desk.path("test.stage.toml"), None, None).content.unwrap();
    let bounds = Bounds { plays: false, most_faults: 0, most_states: 20_000, ..Bounds::default() };
    let report = Subject::all_of(&production, &bounds)[0].verify(&bounds, &mut |_| {}).unwrap();
    report.findings.into_iter().find(|it| it.property == property).unwrap()
}

/// Each guest does this once, and stays.
fn entering(declarations: &str, cells: &str) -> String {
    format!(
        "{declarations}\nRule:\n  {cells}\n  Next-State: inside\nRule:\n  State: inside\n  Action: chat\n"
    )
}

#[test]
fn a_count_or_a_counter_may_take_the_whole_crowd_to_reach_its_limit() {
    let cases = [
        ("location loaves = 0\nnever loaves < -1", "Add: loaves -= 1", "facts = ['loaves = 12']"),
        ("location room = 10\nnever .count(here(_)) > room", "Add: here(.me)", ""),
        (
            "scene room = 1\nnever .count(here(_)) > room",
            "Add: here(.me), room = .floor(.rand(10, 11))",
            "",
        ),
        ("never .count(here(_)) * 0.1 > 1", "Add: here(.me)", ""),
        ("never .count(here(_)) > 5 * .count(one(_))", "Add: here(.me), one(only)", ""),
        ("scene noise = 0\nnever noise > 1", "Add: noise += 0.1", ""),
        ("scene noise = 0\nnever noise > 1", "Add: noise = .min(noise + 0.1, 5)", ""),
        (
            "scene sold(dish) = 0\nnever on(Dish) & sold(Dish) > 10",
            "Add: sold(soup) += 1, on(soup)",
            "",
        ),
        ("scene left = 12", "Action: take(100 / left)\n  Add: left -= 1", ""),
    ];
    for (declarations, cells, facts) in cases {
        let property = if declarations.contains("never") { Never } else { Fault };
        let found =
            finding(property, &entering(declarations, cells), &format!("{facts}\n{GUESTS}"));
        let reason = found.reason.unwrap_or_default();
        assert!(reason.contains("actors to break it"), "{declarations}: {reason}");
    }
}

#[test]
fn a_rule_that_a_part_never_fires_may_be_the_one_that_breaks_it() {
    let links = (1..12).rev().map(|it| {
        let before = it - 1;
        format!("Rule:\n  Pre: at(step{before})\n  Del: at(step{before})\n  Add: at(step{it})\n  Next-State: inside\n")
    });
    let rules = format!(
        "start at(step0)\nnever at(step11)\n{}Rule:\n  State: default, inside\n  Action: chat\n",
        links.collect::<String>()
    );
    let reason = finding(Never, &rules, GUESTS).reason.unwrap_or_default();
    assert!(reason.contains("may fire"), "{reason}");
}

#[test]
fn two_whom_an_event_names_are_both_cast() {
    let rules =
        "actor hates(who, whom)\nnever hates(A, B) & .any(A) & .any(B)\nRule:\n  Action: drink\n";
    let pair = "[[actor]]\nname = 'ana'\narrives = 10\n[[actor]]\nname = 'bo'\narrives = 10
[[event]]\ntime = 50\nraise = 'hates(ana, bo)'";
    assert_eq!(finding(Never, rules, &format!("{GUESTS}{pair}")).verdict, Verdict::Fails);
}

#[test]
fn every_prop_is_there_for_a_part_of_the_cast() {
    let rules = "prop log\nnever .count(burnt(_)) > 0 & stacked(_)
Rule:\n  Pre: !burnt(_) & log(A) & log(B) & A != B\n  Add: burnt(A), burnt(B)
Rule:\n  Pre: log(Log) & !burnt(Log)\n  Action: stack(Log)\n  Add: stacked(Log)\nRule:\n  Action: chat\n";
    let logs = ["a", "b", "c"].map(|name| format!("{{ name = '{name}', kind = 'log' }}"));
    let stage = format!("props = [{}]\n{GUESTS}", logs.join(", "));
    assert_eq!(finding(Never, rules, &stage).verdict, Verdict::Fails);
}

#[test]
fn one_who_is_left_out_may_stand_elsewhere() {
    let rules =
        "prop bar\nnever bar(Bar) & .any(X) & .distance(X, Bar) > 8\nRule:\n  Action: drink\n";
    let far = "[[actor]]\nname = 'bo'\narrives = 10\nat = [9, 0]";
    let stage = format!("props = [{{ name = 'long', kind = 'bar' }}]\n{GUESTS}{far}");
    assert_ne!(finding(Never, rules, &stage).verdict, Verdict::Holds);
}
