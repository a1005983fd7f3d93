//! `verify` does not search what lives can touch, and leaves that to reasoning and play.

use serde_json::Value as Json;

use crate::harness::{Desk, Ran};

/// It uses nothing of lives, and on a stage of its own all of it holds.
const SHOP: &str = "\
location crates = 1
actor tired(who), friend(who, whom)
never .count(.any(_)) > 1
never crates > 1
never tired(_)
never friend(_, _)
never .count(.any(_)) > 9

Rule serve:
  Action: serve
";

const STAGE: &str = "\
scripts = ['shop.rules', 'other.rules']
seconds = 90
[[location]]
name = 'store'
scripts = ['shop']
offers = ['goods']
[[actor]]
name = 'ana'
";

const BO: &str = "[[actor]]\nname = 'bo'\nat = [40, 0]\nroutine = 'other'\n";
const STROLLER: &str = "routine\nRule:\n  Action: stroll\n";

fn desk(shop: &str, other: &str, more: &str) -> Desk {
    let stage = [STAGE, more].concat();
    Desk::with(&[("shop.rules", shop), ("other.rules", other), ("test.stage.toml", &stage)])
}

fn verify(desk: &Desk) -> Ran {
    desk.loiter("verify test.stage.toml --format json")
}

fn findings(ran: &Ran, script: &str) -> Vec<Json> {
    let found: Vec<_> = ran.json().into_iter().filter(|line| line["script"] == script).collect();
    assert!(found.len() >= 6, "{ran:#?}");
    found
}

/// What is left open gives the reason.
#[track_caller]
fn is_not_searched(ran: &Ran, script: &str, reason: &str) {
    let findings = findings(ran, script);
    assert!(findings.iter().all(|it| it["states"] == 0 && it["by"] != "search"), "{}", ran.out);
    let reasons: Vec<&str> = findings.iter().filter_map(|it| it["reason"].as_str()).collect();
    assert!(!reasons.is_empty() && reasons.iter().all(|it| it.contains(reason)), "{}", ran.out);
}

/// A run really does break one of the shop's `never` rows.
#[track_caller]
fn breaks_the_shop(other: &str, more: &str, reason: &str) {
    let desk = desk(SHOP, other, more);
    let run = desk.loiter("run test.stage.toml --format jsonl");
    let (broken, ran) = (run.events("fault"), verify(&desk));
    let fails = |row: &Json| {
        findings(&ran, "shop")
            .iter()
            .any(|it| it["line"] == row["line"] && it["verdict"] == "fails")
    };
    assert!(!broken.is_empty() && broken.iter().all(fails), "{}", ran.out);
    is_not_searched(&ran, "shop", reason);
}

#[test]
fn a_location_that_lives_do_not_touch_is_verified_as_without_them() {
    let alone = verify(&desk(SHOP, "Rule:\n  Action: nod\n", "")).fine();
    assert!(findings(&alone, "shop").iter().all(|finding| finding["verdict"] == "holds"));
    // He stands in the shop, but he goes only to inns, chats only at wells, and tires only himself.
    let routine =
        "routine\nactor tired(who)\nlocation crates = 1\nneed thirst(who) = 0.5 rising 0.1
Rule:\n  Pre: thirst(.me) > 0.6 & .place(ale, Inn)\n  Action: .visit(Inn)
  Add-Deferred: .at(Inn, crates += 1)
Rule:\n  Action: stroll\n  Add-Deferred: tired(.me)\n  Open-To: water\n";
    let more = "[[actor]]\nname = 'bo'\nroutine = 'other'
[[event]]\ntime = 5\nskip = 10\n[[event]]\ntime = 20\nunseen = 'ana'
[[event]]\ntime = 30\nsuspend = 'bo'\n";
    let beside = verify(&desk(SHOP, routine, more));
    let verdicts =
        |ran| findings(ran, "shop").iter().map(|it| it["verdict"].clone()).collect::<Vec<_>>();
    assert_eq!(verdicts(&beside), verdicts(&alone));
    is_not_searched(&beside, "other", "does not follow routines");
}

#[test]
fn a_failure_beside_lives_is_still_found_and_replays() {
    let desk = desk(&format!("{SHOP}  Add-Deferred: crates = 2\n"), STROLLER, BO);
    let ran = desk.loiter("verify test.stage.toml --format json --save runs");
    let failure = findings(&ran, "shop").into_iter().find(|it| it["verdict"] == "fails").unwrap();
    assert_eq!((ran.status, crate::verify::replay(&desk, &failure).events("fault").len()), (1, 1));
}

#[test]
fn a_visitor_may_come_however_it_learns_of_the_place() {
    let by_offer = "routine\nRule:\n  Pre: .place(goods, P)\n  Action: .visit(P)\n";
    breaks_the_shop(by_offer, BO, "other.rules:2 may send a visitor here");
    let by_fact = "routine\nactor job(who, place)
Rule:\n  Pre: .place(ale, P)\n  Action: .visit(P)\nRule:\n  Pre: job(.me, P)\n  Action: .visit(P)\n";
    breaks_the_shop(by_fact, &format!("{BO}facts = ['job(bo, store)']"), "other.rules:6 may send");
    let by_a_friend = "routine\nactor likes(who, whom)
Rule:\n  Pre: likes(.me, Friend) & .where(Friend, P)\n  Action: .visit(P)\n";
    breaks_the_shop(
        by_a_friend,
        &format!("{BO}facts = ['likes(bo, ana)']"),
        "other.rules:3 may send",
    );
    let by_a_note = "routine\nRule:\n  Pre: noted(P)\n  Action: .visit(P)
Rule:\n  Pre: .place(goods, P)\n  Action: think\n  Add-Deferred: noted(P)\n";
    breaks_the_shop(by_a_note, BO, "other.rules:2 may send");
}

#[test]
fn a_visitor_may_come_from_another_scene() {
    let scene = "Rule:\n  Pre: .place(goods, P)\n  Action: .visit(P)\n";
    let more = "[[location]]\nname = 'far'\nat = [40, 0]\nradius = 2\nscripts = ['other']
[[actor]]\nname = 'bo'\nat = [40, 0]\nassigned = 'far'\n";
    breaks_the_shop(scene, more, "other.rules:1 may send a visitor here");
}

#[test]
fn a_passer_by_may_be_open_to_the_place() {
    let routine = format!("{STROLLER}  Open-To: goods\n");
    breaks_the_shop(&routine, &BO.replace("40", "1"), "other.rules:2 is open to `goods`");
}

#[test]
fn a_delivery_from_afar_neither_holds_nor_is_taken_for_a_deadlock() {
    let carter = "routine\nlocation crates = 1
Rule:\n  Pre: .place(goods, P)\n  Action: haul\n  Add-Deferred: .at(P, crates += 1)\n";
    breaks_the_shop(carter, BO, "other.rules:6 may change `crates` from afar");
    let seller =
        "location crates = 1\nRule:\n  Pre: crates > 0\n  Action: sell\n  Add: crates -= 1\n";
    assert_eq!(verify(&desk(seller, STROLLER, BO)).status, 1, "without the carter it does run dry");
    is_not_searched(&verify(&desk(seller, carter, BO)), "shop", "from afar");
}

#[test]
fn a_routine_that_only_names_an_actor_leaves_its_scene_proved() {
    let admirer =
        "routine\nactor likes(who, whom)\nRule:\n  Pre: likes(.me, Other)\n  Action: sigh(Other)\n";
    let desk = desk(SHOP, admirer, &format!("{BO}facts = ['likes(bo, ana)']"));
    assert!(findings(&verify(&desk), "shop").iter().all(|finding| finding["verdict"] == "holds"));
}

#[test]
fn a_fact_may_name_what_the_search_leaves_out() {
    let routine = "routine\nactor friend(who, place)\nRule:\n  Action: stroll\n";
    breaks_the_shop(
        routine,
        &format!("facts = ['friend(ana, store)']\n{BO}"),
        "`friend(ana, store)` names",
    );
    breaks_the_shop(
        STROLLER,
        &format!("facts = ['friend(ana, bo)']\n{BO}"),
        "`friend(ana, bo)` names",
    );
}

#[test]
fn the_stage_may_bring_someone_in_or_hold_the_place() {
    let event = |deed: &str| format!("[[event]]\ntime = 5\n{deed}\n");
    let near = BO.replace("40", "1");
    breaks_the_shop(
        STROLLER,
        &(near + &event("end_routine = 'bo'")),
        "changes the routine of `bo`",
    );
    let more = format!("{BO}assigned = 'store'\n{}", event("suspend = 'bo'"));
    breaks_the_shop(STROLLER, &more, "changes the routine of `bo`");
    let more =
        format!("[[actor]]\nname = 'bo'\nat = [400, 0]\n{}", event("assign = 'bo'\nto = 'store'"));
    breaks_the_shop(STROLLER, &more, "changes the assignment of `bo`");
    for (deed, reason) in [
        ("hold = 'store'", "holds this location"),
        ("retag = 'ana'\ntags = ['rich']", "changes the tags of `ana`"),
        ("give = 'ana'\nroutine = 'other'", "changes the routine of `ana`"),
    ] {
        is_not_searched(&verify(&desk(SHOP, STROLLER, &event(deed))), "shop", reason);
    }
}

#[test]
fn each_part_of_the_language_is_named_by_its_cell() {
    for (rules, line) in [
        ("Rule:\n  Action: knead, bake\n", 1),
        ("Rule:\n  Action: nod\n  Terminate: failed\n", 1),
        ("Rule:\n  During: 8:00-9:00\n  Action: nod\n", 2),
        ("Rule:\n  Pre: .day = 2\n  Action: nod\n", 2),
        ("Rule:\n  Pre: .time > 2\n  Action: nod\n", 2),
        ("Rule:\n  Action: .wait(.gameHour)\n", 2),
        ("Rule:\n  Action: point(.here)\n", 2),
        ("Rule:\n  Pre: .where(.me, P)\n  Action: point(P)\n", 2),
        ("need hunger(who) = 0 rising 0.1\nRule:\n  Pre: hunger(.me) < 0.5\n  Action: nod\n", 3),
        (
            "event bell\nRule:\n  Pre: bell\n  Del: bell\n  Action: turn\n  Interrupt: pause\nRule:\n  Action: nod\n",
            2,
        ),
    ] {
        let rules = format!("{rules}never .count(.any(_)) > 99\n");
        let ran = Desk::with(&[("test.rules", &rules)]).loiter("verify test.rules --format json");
        is_not_searched(&ran, "test", &format!("test.rules:{line} uses"));
    }
    let ranges = "lasts nod = 2..4\nRule:\n  Action: nod\n  Cooldown: 1..2\n";
    Desk::with(&[("test.rules", ranges)]).loiter("verify test.rules").fine();
}

#[test]
fn a_script_that_shares_its_location_with_lives_is_unknown_too() {
    let desk = desk(SHOP, "Rule:\n  Action: knead, bake\n", "");
    desk.write("test.stage.toml", STAGE.replace("['shop']", "['shop', 'other']"));
    is_not_searched(&verify(&desk), "shop", "other.rules:1 uses");
}

#[test]
fn a_bare_routine_may_be_told_anything_and_a_bare_scene_may_be_visited() {
    let desk = Desk::with(&[
        ("day.rules", STROLLER),
        ("rain.rules", &format!("world weather(kind)\nnever weather(rain)\n{STROLLER}")),
        ("inn.rules", "offers meal\nnever .count(.any(_)) > 3\nRule:\n  Action: eat\n"),
    ]);
    is_not_searched(&desk.loiter("verify inn.rules --format json"), "inn", "`offers meal`");
    is_not_searched(&desk.loiter("verify rain.rules --format json"), "rain", "routines");
    assert!(desk.loiter("verify day.rules").fine().out.contains("Holds: 4."));
}

#[test]
fn a_walk_that_only_lasts_declares_is_no_cause_for_failure() {
    let rules =
        "prop well\nlasts approach = walk\npossible well(W) & .any(A) & .distance(A, W) < 0.5
Rule:\n  Pre: well(W)\n  Action: approach(W)\n";
    let ran = Desk::with(&[("test.rules", rules)]).loiter("verify test.rules --format json");
    let possible = &findings(&ran, "test")[0];
    assert_eq!([&possible["verdict"], &possible["by"]], ["holds", "play"], "{possible}");
}
