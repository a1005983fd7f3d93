//! What a stage with lives is warned of, and what it is not.

use super::{PLACES, SETTINGS, SMITH, desk, event, hamlet};
use crate::harness::Desk;

const DINER: &str =
    "routine\nRule:\n  Pre: .place(meal, Inn)\n  Action: .visit(Inn, guest), burp\n";
const INN: &str = "offers meal\nRole guest:\n  Tags: rich\nRule:\n  Action: eat\n";

#[track_caller]
fn warns(desk: &Desk, expected: &[&str]) {
    let ran = desk.loiter("check . --format json");
    let found: Vec<String> =
        ran.json().iter().map(|it| format!("{} {}", it["message"], it["hints"])).collect();
    let is_found = |words: &&str| found.iter().any(|message| message.contains(words));
    assert!(found.len() == expected.len() && expected.iter().all(is_found), "{found:#?}");
}

fn with_a_diner(inn: &str, rest: &str) -> Desk {
    let stage = format!(
        "scripts = ['.']\nactions = {{ burp = 2, go_to = {{ fail_rate = 0.1 }} }}\n\
         [[location]]\nname = 'boar'\nat = [500, 0]\n{inn}\n[[actor]]\nname = 'ana'\nroutine = 'diner'\n{rest}"
    );
    let barn = "Rule:\n  Action: sit\n";
    Desk::with(&[
        ("diner.rules", DINER),
        ("inn.rules", INN),
        ("barn.rules", barn),
        ("v.stage.toml", &stage),
    ])
}

#[test]
fn a_sound_stage_has_no_warning_and_no_note() {
    for desk in [hamlet("", ""), with_a_diner("", "tags = ['rich']")] {
        warns(&desk, &[]);
        assert_eq!(desk.loiter("run . --for 1").fine().err, "");
    }
}

#[test]
fn a_place_in_a_fact_must_be_a_location() {
    let stage =
        |top: &str| desk(&format!("{SETTINGS}{top}\n{PLACES}{}", SMITH.replace("forge", "froge")));
    warns(&stage(""), &["there is no location `froge`\" [\"Did you mean `forge`?"]);
    warns(&stage("allow = ['froge']"), &[]);
    warns(&hamlet("", &event(1, "raise = 'job(smith, mill)'")), &["no location `mill`"]);
}

#[test]
fn a_script_cannot_call_a_location_by_its_name() {
    let desk = hamlet("", "[[actor]]\nname = 'bo'\nroutine = 'boaster'");
    desk.write(
        "boaster.rules",
        "routine\nactor job(who, place)\nRule:\n  Pre: job(.me, forge)\n  Action: boast\n",
    );
    warns(&desk, &["compares a place with the word `forge`"]);
}

#[test]
fn an_actor_must_fit_a_role_at_its_own_place() {
    let words = "`smith` can never make the visit at villager.rules:17 to `forge`: the role `hand` is for those tagged `!child`";
    warns(&hamlet("", "tags = ['child']"), &[words]);
    warns(
        &hamlet("", &format!("tags = ['child']\n{}", event(9, "retag = 'smith'; tags = []"))),
        &[],
    );
}

#[test]
fn somebody_must_fit_the_role_of_a_visit() {
    let bystander = "[[actor]]\nname = 'cy'\ntags = ['rich']\nassigned = 'boar'\n";
    warns(
        &with_a_diner("", bystander),
        &["nobody can make the visit at diner.rules:2: the role `guest`"],
    );
    warns(&with_a_diner("", &event(9, "retag = 'ana'; tags = ['rich']")), &[]);
}

#[test]
fn some_location_must_make_an_offer_that_is_looked_for() {
    warns(&with_a_diner("scripts = ['barn']", ""), &["offers `meal`, and no location here does"]);

    // If no script makes it either, the compiler says so, unless the stage adds it.
    for (offers, expected) in [("", &["`meal`"][..]), ("offers = ['meal']", &[])] {
        let desk = with_a_diner(offers, "tags = ['rich']");
        desk.write("inn.rules", INN.replace("offers meal", "offers ale"));
        warns(&desk, expected);
        assert_eq!(desk.loiter("run . --for 1").err.matches("Warning").count(), expected.len());
    }
}

#[test]
fn a_routine_that_nobody_has_is_pointed_out() {
    let stage = "scripts = ['villager.rules']\nactor = [{ name = 'ana' }]";
    warns(&desk(stage), &["nobody has a routine"]);
}
