//! What "Why not?", `rehearse` and `verify` make of tasks, plans and partners.

use serde_json::{Value as Json, json};

use crate::harness::Desk;

pub const BAKER: &str = "world shut
Role any:
  Max: 1
Rule work:
  Action: .do(supply(loaf))
  Terminate: yes
Rule plan it:
  Task: supply(Item)
  Action: .achieve(has(Item) & swept)
  Terminate: done
Rule buy:
  Pre: !shut
  Action: buy
  Add-Deferred: has(flour)
  Cost: 2
Rule bake:
  Pre: has(flour) & swept
  Action: bake
  Add-Deferred: has(loaf)
  Cost: 0.5
Rule sweep:
  Pre: has(flour)
  Action: sweep
  Add-Deferred: swept
  Cost: 1
";

fn rule_in(why: &Json, name: &str) -> Json {
    why["rules"].as_array().unwrap().iter().find(|it| it["rule"] == name).unwrap().clone()
}

#[test]
fn why_not_shows_the_plan_with_its_costs() {
    let desk = Desk::with(&[("baker.rules", BAKER)]);
    let why = &desk.loiter("run baker.rules --why ana@1.5 --format jsonl").fine().events("why")[0];
    let plan = rule_in(why, "plan it")["plan"].clone();
    let steps =
        plan.as_array().unwrap().iter().map(|it| json!([it["step"], it["cost"], it["begun"]]));
    assert_eq!(
        steps.collect::<Json>(),
        json!([["buy", 2, true], ["sweep", 1, true], ["bake", 0.5, false]])
    );
    assert_eq!(
        ["sweep", "buy"].map(|it| rule_in(why, it)["standing"].clone()),
        ["running", "means"]
    );
}

#[test]
fn why_not_names_the_part_of_a_goal_that_is_out_of_reach() {
    let script = "world shut\nRule stock up:\n  Action: .achieve(warm & fed)
Rule:\n  Action: stoke\n  Add-Deferred: warm\n  Cost: 1
Rule:\n  Pre: shut\n  Action: eat\n  Add-Deferred: fed\n  Cost: 1\n";
    let desk = Desk::with(&[("a.rules", script)]);
    let story = desk.loiter("run a.rules --why ana@1").fine().out;
    assert!(story.contains("nothing can bring about `fed`"), "{story}");
}

#[test]
fn a_rehearsal_counts_ways_and_means_as_rules() {
    let unused = "Rule grind:\n  Action: grind\n  Add-Deferred: has(flour)\n  Cost: 9\n";
    let desk = Desk::with(&[("baker.rules", &format!("{BAKER}{unused}"))]);
    let report = desk.loiter("rehearse baker.rules --runs 2").fine().out;
    assert!(report.contains("5 of 6") && report.contains("grind"), "{report}");
    let with_failures = desk.loiter("rehearse baker.rules --runs 20 --fail-rate 30%").fine().out;
    assert!(with_failures.contains("6 of 6"), "{with_failures}");
}

#[test]
fn verify_follows_a_partner_who_fails() {
    let script = "never dropped\nRole any:\n  Min: 2\n  Max: 2
Rule:\n  Pre: .anyOther(Mate)\n  Action: .wait(5)\n  With: Mate does hold\n  Fail-State: sore
Rule:\n  State: sore\n  Action: groan\n  Add: dropped\n  Next-State: default\n";
    let desk = Desk::with(&[("a.rules", script)]);
    let never = |options| {
        let ran = desk.loiter(&format!("verify a.rules --format json {options}"));
        ran.json().into_iter().find(|it| it["property"] == "never").unwrap()["verdict"].clone()
    };
    assert_eq!([never("--no-faults"), never("")], ["holds", "fails"]);
}
