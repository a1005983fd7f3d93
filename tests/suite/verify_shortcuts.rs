//! Attacks each shortcut of `docs/proofs.md` with a stage that goes wrong, and that the shortcut alone would pass.

use Property::{Fault, Never, Spinning, Stuck};
use loiter_verify::{Method, Property, Verdict};

use crate::harness::{Desk, project};
use crate::verdicts::{ANA, HERE, is_not_proved, verdicts, verdicts_within};

const BO: &str = "[[actor]]\nname = 'bo'\n";

#[track_caller]
fn is_reasoned(property: Property, rules: &str, stage: &[&str]) {
    assert_eq!(verdicts(rules, stage, property, true), [(Verdict::Holds, Some(Method::Reasoning))]);
}

/// The search looks at a scene's first moment whatever its budget, so a failure there would hide a false proof.
const LATER: &str =
    "Rule:\n  State: default\n  Action: wake\n  Next-State: awake\nRule:\n  State: awake\n";

const LATE: &str = "arrives = [0, 9]";

#[test]
fn either_of_two_who_are_as_near_may_join_first() {
    let rules = "never first(A) & .hasTag(A, young)\nRole p:\n  Min: 2\n  Max: 2
Rule:\n  Pre: !first(_)\n  Add: first(.me)\nRule:\n  Action: nod\n";
    is_not_proved(Never, rules, &[HERE, ANA, LATE, BO, LATE, "tags = ['young']"]);
}

#[test]
fn a_stroller_may_be_away_when_it_is_needed() {
    let rules = "never .stateOf(_, closing)\nRole host:\n  Tags: staff\nRole guest:\n  Tags: !staff\n  Rejoin: 0
Rule:\n  Role: guest\n  Action: sip\n  Terminate: yes\nRule:\n  Role: any\n  State: default, closing\n  Action: wipe\n";
    is_not_proved(
        Never,
        rules,
        &[HERE, "radius = 2", ANA, "tags = ['staff']", BO, "stays = 3\naway = 9"],
    );
}

#[test]
fn a_neighbour_may_take_part_of_the_cast() {
    let rules = "never .count(.any(_)) = 1\nRole p:\n  Max: 3\nRule:\n  Action: nod\n";
    is_not_proved(
        Never,
        rules,
        &[HERE, "[[location]]\nname = 'there'\nat = [1, 0]", ANA, "count = 4"],
    );
}

#[test]
fn someone_may_walk_over_from_afar() {
    let rules = "prop gate\nlocation lawn\nnever lawn & .any(_)\nRule:\n  Pre: gate(G)\n  Action: go(G)\n  Terminate: yes\n";
    let gate = |name, x| format!("props = [{{ name = '{name}', kind = 'gate', at = [{x}, 0] }}]");
    let park = "[[location]]\nname = 'park'\nat = [30, 0]\nfacts = ['lawn']";
    is_not_proved(
        Never,
        rules,
        &["actions = { go = { walk = true } }", HERE, &gate("g1", 30), park, &gate("g2", 30), ANA],
    );
}

#[test]
fn a_walk_changes_what_is_near() {
    let stage = [
        "actions = { go = { walk = true } }",
        HERE,
        "props = [{ name = 'f1', kind = 'fire', at = [1, 0] }, { name = 'f2', kind = 'fire', at = [6, 0] }, { name = 'w', kind = 'well', at = [7, 0] }]",
        ANA,
    ];
    let walk = "Rule:\n  Pre: well(W) & .closestOf(fire, F, .me)\n  Action: go(W)\n  Add: saw(F)\n";
    for row in [
        "well(W) & .any(A) & .distance(A, W) < 2",
        "well(W) & .any(A) & 2 * .distance(A, W) < 4",
        "saw(A) & saw(B) & A != B",
    ] {
        is_not_proved(Never, &format!("prop fire, well\nnever {row}\n{walk}"), &stage);
    }
}

#[test]
fn a_fact_may_come_late_or_come_again() {
    let rules = "location booked(who)\nnever began & !known\nRule:\n  Pre: booked(_) & !began\n  Add: began, known
Rule:\n  Pre: !began\n  Add: began\nRule:\n  Action: nod\n";
    is_not_proved(Never, rules, &[HERE, "facts = ['booked(bo)']", ANA, BO, "arrives = 5"]);
    let rules = "actor gift(who)\nlocation one, two\nnever two\nRule:\n  Pre: gift(.me) & one\n  Del: gift(.me)\n  Add: two
Rule:\n  Pre: gift(.me)\n  Del: gift(.me)\n  Add: one\nRule:\n  Action: wave\n  Terminate: yes\n";
    is_not_proved(Never, rules, &[HERE, ANA, "facts = ['gift(ana)']\nstays = 2\naway = 2"]);
}

#[test]
fn the_same_script_elsewhere_may_change_an_actor() {
    let rules = "actor fed(who)\nlocation cooked\nnever fed(_) & !cooked\nRule:\n  Action: eat\n  Add-Deferred: fed(.me), cooked\n  Terminate: yes\n";
    is_not_proved(
        Never,
        &rules.replace("Rule:", "Role p:\n  Rejoin: 9\nRule:"),
        &[HERE, "[[location]]\nname = 'there'\nat = [1, 0]", ANA],
    );
}

#[test]
fn events_may_pile_up_or_be_missing_from_the_inputs() {
    let rules = "event bell, knock\nnever bell & knock\nRule:\n  Action: nod\n";
    let event = |fact: &str| format!("[[event]]\ntime = 2\nraise = '{fact}'");
    is_not_proved(Never, rules, &[HERE, "inputs = ['bell']", ANA, &event("bell"), &event("knock")]);
    let rules =
        "event order(dish)\nnever order(tea) & order(pie) & order(ale)\nRule:\n  Action: nod\n";
    is_not_proved(
        Never,
        rules,
        &[HERE, ANA, &event("order(tea)"), &event("order(pie)"), &event("order(ale)")],
    );
}

#[test]
fn the_default_cast_is_large_enough_and_has_each_sort_of_actor() {
    let enter = "Rule:\n  Action: enter\n  Add: inside(.me)\n  Add-Deferred: heads += 1\n  Next-State: in\nRule:\n  State: in\n  Action: nod\n";
    for row in [".count(inside(_)) >= 6", "heads > 8", "inside(A) & .hasTag(A, lord)"] {
        is_not_proved(
            Never,
            &format!("scene heads = 0\nnever {row}\n{enter}"),
            &[HERE, ANA, "count = 9", BO, "tags = ['lord']"],
        );
    }
    let staff: String = ["a", "b", "c"].map(|it| format!("Role {it}:\n  Tags: staff\n")).concat();
    let rules = format!(
        "never on(A) & on(B) & A != B\n{staff}Role guest:\n  Min: 0\n  Max: 4\n  Tags: !staff
Rule:\n  Role: guest\n  Pre: !on(_)\n  Action: sit\n  Add-Deferred: on(.me)\n"
    );
    is_not_proved(Never, &rules, &[HERE, ANA, "count = 3\ntags = ['staff']", BO, "count = 4"]);
}

#[test]
fn stored_times_may_be_equal() {
    let rules = "never .stateOf(A, in) & !pass(A, _)\nRule:\n  Action: ask\n  Add-Deferred: pass(.me, .now)\n  Next-State: in
Rule:\n  State: in\n  Pre: pass(.me, T) & .now > T + 2\n  Action: go\n  Del-Deferred: pass(_, T)\n  Terminate: yes\n";
    is_not_proved(Never, rules, &[HERE, ANA, BO]);
    let rules = "never .stateOf(_, last) & !mark(_)\nRole p:\n  Min: 2\n  Max: 2\nRule:\n  Action: ask\n  Add-Deferred: mark(.now)\n  Next-State: in
Rule:\n  State: in\n  Pre: .stateOf(_, out)\n  Next-State: last
Rule:\n  Pre: !.stateOf(_, default) & mark(T) & .now >= T\n  Del: mark(T)\n  Next-State: out\nRule:\n  State: out, last\n  Action: nod\n";
    is_not_proved(Never, rules, &[HERE, ANA, BO]);
}

#[test]
fn a_value_that_nothing_reads_may_still_have_a_fault() {
    for rules in [
        "Rule:\n  Action: tip(1 / .floor(2 * .rand(0, 1)))\n",
        "location fame = 3\nRule:\n  Action: brag\n  Add-Deferred: fame = fame * fame * fame\n",
        "location n = 0\nRule:\n  Action: say(.line(hi))\nLine:\n  Group: hi\n  Text: Hi.\nLine:\n  Condition: 1 / n > 2\n  Text: Ho.\n",
    ] {
        is_not_proved(Fault, rules, &[HERE, ANA]);
    }
}

#[test]
fn a_random_time_may_be_none_at_all() {
    is_not_proved(Spinning, "Rule:\n  Action: .wait(.max(.rand(-900, 1), 0))\n", &[HERE, ANA]);
    let rules = "never early\nRule:\n  Add: due(.now + .rand(-1, 1))\n  Next-State: b
Rule:\n  State: b\n  Pre: due(T) & .now >= T\n  Action: nod\n  Add: early\n  Terminate: yes\nRule:\n  Terminate: yes\n";
    is_not_proved(Never, rules, &[HERE, ANA]);
}

#[test]
fn running_rules_that_look_alike_may_be_interrupted_differently() {
    let rules = "event bell\nnever startled\nRule:\n  Pre: bell & busy\n  Action: jump\n  Add: startled\n  Score: 1\n  Interrupt: yes
Rule:\n  Pre: bell\n  Action: sigh\n  Score: 2\nRule:\n  Action: toil\n  Add: busy\n";
    is_not_proved(Never, rules, &[HERE, ANA, "[[event]]\ntime = 0.5\nraise = 'bell'"]);
}

#[test]
fn a_way_on_that_needs_the_longer_timer_to_end_first_is_none() {
    let rules = "Role host:\n  Tags: staff\nRole guest:\n  Tags: !staff
Rule:\n  Role: host\n  Pre: .waited >= 9\n  Action: unlock\n  Add: open\nRule:\n  Pre: .waited >= 1\n  Next-State: default
Rule:\n  Role: guest\n  Pre: open\n  Action: enter\n";
    let stage = [HERE, ANA, "tags = ['staff']", BO];
    assert_eq!(verdicts(rules, &stage, Stuck, true)[0].0, Verdict::Unknown);
    assert_eq!(
        verdicts(&rules.replace(">= 1", ">= 1 & open"), &stage, Stuck, true)[0].0,
        Verdict::Holds
    );
}

#[test]
fn there_is_no_way_on_in_a_place_held_for_good_or_in_hours_that_no_tick_falls_in() {
    let nod = "Rule:\n  Action: nod\n";
    let event = |time, deed| format!("[[event]]\ntime = {time}\n{deed} = 'here'");
    let held = |released| [event(5, "hold"), event(released, "release")].join("\n");
    is_reasoned(Stuck, nod, &[HERE, ANA, &held(9)]);
    assert_eq!(verdicts(nod, &[HERE, ANA, &held(2)], Stuck, true)[0].0, Verdict::Unknown);
    let rules = "Rule:\n  During: 9:10-9:11\n  Action: nod\n";
    is_reasoned(Stuck, rules, &[HERE, ANA]);
    assert_eq!(verdicts(rules, &["step = 4", HERE, ANA], Stuck, true)[0].0, Verdict::Unknown);
}

#[test]
fn all_the_events_of_a_stage_may_wait_together() {
    let rules =
        "routine\nevent knock\nRule:\n  Pre: knock\n  Del: knock\nRule:\n  Action: .wait(90)\n";
    let knock = |time| format!("[[event]]\ntime = {time}\nactor = 'ana'\nraise = 'knock'\n");
    let knocks = |count| (1..=count).map(knock).collect::<String>();
    is_reasoned(Spinning, rules, &[ANA, "routine = 'test'", &knocks(5)]);
    is_not_proved(Spinning, rules, &[ANA, "routine = 'test'", &knocks(70)]);
}

#[test]
fn the_rule_that_asked_for_a_plan_can_lead_out_of_a_state_that_has_no_rules() {
    let rules = "routine\nactor fed(who)
Rule:\n  Action: .achieve(fed(.me)), wash\n  Del-Deferred: fed(.me)\n  Next-State: default
Rule:\n  Action: eat\n  Add-Deferred: fed(.me)\n  Next-State: full\n  Cost: 1\n";
    assert_ne!(verdicts(rules, &[ANA, "routine = 'test'"], Stuck, true)[0].0, Verdict::Fails);
}

#[test]
fn one_whose_cooldown_never_ends_may_be_starved() {
    let starved = |cooldown: &str| {
        let rules = format!("Rule:\n  Action: greet\n  Cooldown: {cooldown}\n");
        verdicts(&rules, &[HERE, ANA, BO], Property::Starved, true)[0].0
    };
    assert_eq!(["10", "1e13"].map(starved), [Verdict::Holds, Verdict::Unknown]);
}

#[test]
fn a_paused_rule_can_lead_out_of_a_state_that_has_no_rules() {
    let rules = "routine
Rule:\n  Pre: .waited > 0.5\n  Action: sneeze\n  Interrupt: pause\n  Cooldown: 10\n  Next-State: dazed
Rule:\n  Action: work\n  Next-State: default\n";
    let stuck = |rules: &str| verdicts(rules, &[ANA, "routine = 'test'"], Stuck, true)[0].0;
    assert_eq!(stuck(rules), Verdict::Unknown);
    assert_eq!(stuck(&rules.replace("pause", "yes")), Verdict::Fails);
}

#[test]
fn a_scene_that_is_too_large_to_search_is_still_reasoned_about() {
    let rules = "Role dancer:\n  Min: 20\nRule:\n  Action: nod\n";
    is_reasoned(Stuck, rules, &[HERE, ANA, "count = 20"]);
}

#[test]
fn one_who_goes_away_or_comes_back_may_be_the_way_on() {
    let roles = "Role host:\n  Tags: staff\nRole guest:\n  Min: 0\n  Tags: !staff\n";
    let stuck = |facts: &str, rules: &str, guest: &str| {
        let stage = [HERE, facts, BO, "tags = ['staff']", ANA, guest];
        verdicts(
            &format!("{roles}{rules}Rule:\n  Role: guest\n  Terminate: yes\n"),
            &stage,
            Stuck,
            true,
        )[0]
        .0
    };
    let (booked, sweep) = (
        "facts = ['booked(ana)']",
        "location booked(who)\nRule:\n  Role: host\n  Pre: !booked(_)\n  Action: sweep\n",
    );
    assert_eq!(stuck(booked, sweep, ""), Verdict::Fails);
    assert_ne!(stuck(booked, sweep, "stays = 5"), Verdict::Fails);
    let trade = "actor coin(who)\nRule:\n  Role: host\n  Pre: paid\n  Del: paid\n  Action: sell
Rule:\n  Role: guest\n  Pre: coin(.me)\n  Del: coin(.me)\n  Add: paid\n  Action: pay\n  Terminate: yes\n";
    assert_eq!(stuck("", trade, "facts = ['coin(ana)']"), Verdict::Fails);
    assert_ne!(stuck("", trade, "facts = ['coin(ana)']\nstays = 5\naway = 5"), Verdict::Fails);
}

#[test]
fn no_story_has_an_actor_who_cannot_come() {
    let rules =
        "never .roleOf(_, guest)\nRole host:\n  Tags: staff\nRole guest:\n  Min: 0\n  Tags: !staff
Rule:\n  Action: work\n";
    let never = |guest: &str| {
        verdicts(rules, &[HERE, "radius = 3", BO, "tags = ['staff']", ANA, guest], Never, false)[0]
            .0
    };
    let moved =
        |to: u32| format!("at = [500, 0]\n[[event]]\ntime = 10\nmove = 'ana'\nto = [{to}, 0]");
    assert_eq!([never(&moved(600)), never(&moved(2))], [Verdict::Holds, Verdict::Fails]);
    assert_eq!(never(&format!("wander = 1\n{}", moved(600))), Verdict::Unknown);
    assert_eq!(
        [never("at = [0, 0, 6]\nwander = 5"), never("at = [6, 0, 2]\nwander = 5")],
        [Verdict::Holds, Verdict::Fails]
    );
}

#[test]
fn a_stored_time_may_start_as_any_number() {
    let rules =
        "location until = 0\nRule:\n  Pre: .now > until\n  Action: open_up\n  Add: until = .now + 5
Rule:\n  Action: work\n";
    let found = verdicts(rules, &[HERE, "facts = ['until = 5000000000']", ANA], Stuck, false);
    assert_eq!(found[0].0, Verdict::Holds);
}

#[test]
fn a_wait_takes_time_however_short_it_is() {
    let stage = format!("scripts = ['test.rules']\n{HERE}{ANA}");
    let rules = "Rule:\n  Action: .wait(0.0000001)\n";
    let desk = Desk::with(&[("test.rules", rules), ("test.stage.toml", &stage)]);
    assert!(desk.loiter("run . --for 1 --format jsonl").fine().events("fault").is_empty());
}

#[test]
fn two_things_that_are_despawned_still_differ() {
    let rules = "prop cup\nnever bereft\nRule:\n  Pre: !cup(_) & !swept\n  Action: sweep\n  Add-Deferred: swept
Rule:\n  Pre: cup(A) & cup(B) & A != B\n  Action: .wait\n  Until: swept & A != B\n  Add-Deferred: bereft\n";
    let stage = "scripts = ['test.rules']\nactor = [{ name = 'ana' }, { name = 'bo', arrives = 9 }]
location = [{ name = 'here', props = [{ name = 'a', kind = 'cup' }, { name = 'b', kind = 'cup' }] }]";
    let ran = Desk::with(&[("test.rules", rules), ("test.stage.toml", stage)])
        .loiter("verify . --format json");
    let row = ran.json().into_iter().find(|it| it["property"] == "never").unwrap();
    assert_eq!(row["verdict"], "fails");
}

#[test]
fn a_claim_is_proved_for_any_crowd_unless_it_has_a_gap() {
    let rules = "prop stool\nnever on(S, A) & on(S, B) & A != B\nRule:\n  Pre: stool(S) & !on(S, _)\n  Action: sit(S)\n  Add: on(S, .me)\n  Del-Deferred: on(S, .me)\n";
    let stage = [HERE, "props = [{ name = 's', kind = 'stool' }]", ANA, "count = 40"];
    is_reasoned(Never, rules, &stage);
    for (right, wrong) in [
        ("  Add: on", "  Add-Deferred: on"),
        ("!on(S, _)", "!on(S, .me)"),
        ("!on(S, _)", "(!on(S, _) | stool(_))"),
    ] {
        is_not_proved(Never, &rules.replace(right, wrong), &stage);
    }
}

#[test]
fn one_place_in_a_role_is_no_licence_for_two() {
    let rules = "never pot(A) & pot(B) & A != B\nRole cook:\n  Max: 1\n  Tags: staff\nRole guest:\n  Max: 9\n  Tags: !staff
Rule:\n  Role: cook\n  Pre: !pot(_) & .anyOther(G) & .roleOf(G, guest)\n  Action: stir\n  Add-Deferred: pot(G)\nRule:\n  Action: clear\n  Del-Deferred: pot(_)\n";
    let stage = [HERE, ANA, "count = 2\ntags = ['staff']", BO, "count = 9"];
    is_reasoned(Never, rules, &stage);
    is_not_proved(Never, &rules.replace("Max: 1", "Max: 2"), &stage);
}

#[test]
fn a_counter_is_bounded_only_by_a_test_at_the_time_of_its_change() {
    let rules = "location cakes = 2\nnever cakes < 0\nRule:\n  Pre: cakes >= 1\n  Action: eat\n  Add: cakes -= 1\nRule:\n  Action: bake\n  Add-Deferred: cakes += 1\n";
    is_reasoned(Never, rules, &[HERE, ANA, "count = 30"]);
    is_not_proved(
        Never,
        &rules.replace("Add: cakes", "Add-Deferred: cakes"),
        &[HERE, ANA, "count = 30"],
    );
}

#[test]
fn a_chain_through_a_large_cast_may_use_up_the_rounds() {
    let rules = "Rule:\n  Pre: !began(.me)\n  Add: began(.me)\n  Next-State: b
Rule:\n  State: b\n  Pre: !(.stateOf(Other, b) & number(Other, N) & number(.me, M) & N > M) & number(.me, _)\n  Next-State: c\nRule:\n  State: c\n  Action: nod\n";
    let rules = format!(
        "scene heads = 0\n{}",
        rules.replace("Add: began(.me)", "Add: began(.me), number(.me, heads), heads += 1")
    );
    assert_eq!(verdicts(&rules, &[HERE, ANA, "count = 3"], Spinning, true)[0].0, Verdict::Holds);
    is_not_proved(Spinning, &rules, &[HERE, ANA, "count = 80"]);
}

#[test]
fn the_rules_of_any_state_count_in_closing_while_the_scene_goes_on() {
    let rules = "never sulking\nRule:\n  Action: try\n  While: lucky\n  Fail-State: closing
Rule:\n  Action: sulk\n  Add: sulking\nRule:\n  State: any\n  Action: .wait(0.1)\n  Next-State: default\nRule:\n  State: closing\n  Pre: sulking & !lucky\n  Add: lucky\n";
    is_not_proved(Never, rules, &[HERE, ANA]);
    is_not_proved(
        Never,
        "never late\nRule:\n  Action: nod\n  Next-State: closing\nRule:\n  State: any\n  Pre: .stateOf(.me, closing)\n  Action: sigh\n  Add: late\n",
        &[HERE, ANA],
    );
}

#[test]
fn a_routine_may_spin_where_no_search_goes() {
    let rules = "routine\nRule:\n  Action: yawn\n  Next-State: a\nRule:\n  State: a\n  Next-State: b\nRule:\n  State: b\n  Next-State: a\n";
    let stage = [HERE, ANA, "routine = 'test'"];
    is_not_proved(Spinning, rules, &stage);
    is_reasoned(
        Spinning,
        &rules.replace("State: b\n  Next", "State: b\n  Action: turn\n  Next"),
        &stage,
    );
}

#[test]
fn a_turn_that_is_recalled_goes_to_its_own_actor() {
    let rules = "world alarm\nnever .count(sang(_)) > 0 & sang(A) & .hasTag(A, staff)\nRole host:\n  Tags: staff\nRole guest:\n  Tags: !staff
Rule:\n  Role: host\n  Pre: alarm\n  Action: run\n  Interrupt: yes\nRule:\n  Action: wipe
Rule:\n  Role: guest\n  Action: sit\n  Next-State: a\nRule:\n  State: a\n  Add: ready\n  Next-State: b
Rule:\n  State: b\n  Pre: ready\n  Action: hum\n  Weight: 1\nRule:\n  Action: sing\n  Add: sang(.me)\n  Weight: 1\n";
    assert_eq!(
        verdicts(rules, &[HERE, ANA, "tags = ['staff']", BO], Never, false),
        [(Verdict::Holds, Some(Method::Search))]
    );
}

/// Whoever has the oldest ticket speaks, and then goes to the back.
const QUEUE: &str = "never speaking(A) & speaking(B) & A != B\nRole p:\n  Max: 30
Rule:\n  Pre: !ticket(.me)\n  Add: ticket(.me)
Rule:\n  Pre: .oldest(ticket(.me))\n  Action: speak\n  Add: speaking(.me)\n  Del-Deferred: speaking(.me), ticket(.me)\n";

#[test]
fn the_head_of_a_queue_is_alone_only_while_it_keeps_its_place() {
    let crowd = [HERE, ANA, "count = 20"];
    is_reasoned(Never, QUEUE, &crowd);
    for gap in [
        "  Del: ticket(.me)\n",
        "  Del: ticket(.me)\nRule:\n  Pre: !ticket(.me)\n  Add: ticket(.me)\n  Interrupt: yes\n",
        "Rule:\n  Pre: speaking(A) & ticket(A)\n  Action: heckle\n  Del: ticket(A)\n",
    ] {
        is_not_proved(Never, &format!("{QUEUE}{gap}"), &crowd);
    }
}

/// A fire is passed along a row of six lamps.
const LAMPS: &str =
    "start lit(a), next(a, b), next(b, c), next(c, d), next(d, e), next(e, f), next(f, a)
never lit(a) & lit(c) & !lit(b) & !lit(d) & !lit(e) & !lit(f)
Rule:\n  Pre: lit(L) & next(L, N)\n  Action: pass_on\n  Del: lit(L)\n";

#[test]
fn word_facts_are_followed_only_where_nothing_else_can_touch_them() {
    let (passed, pair) = (format!("{LAMPS}  Add: lit(N)\n"), [HERE, ANA, BO]);
    let two = "Role p:\n  Max: 2\n";
    for property in [Never, Stuck] {
        is_reasoned(property, &format!("{two}{passed}"), &pair);
    }
    let cue = "[[event]]\ntime = 0.5\nlocation = 'here'\nraise = 'lit(a)'";
    let actions = "actions = { pass_on = 0.4 }";
    is_not_proved(Never, &format!("scene lit(lamp)\n{passed}"), &[actions, HERE, ANA, cue]);
    let late =
        "Rule:\n  Pre: lit(b) & !done\n  Action: dawdle\n  Add: done\n  Add-Deferred: lit(a)\n";
    is_not_proved(
        Never,
        &format!("{two}{late}{passed}"),
        &["actions = { dawdle = [0.1, 9], pass_on = [1, 2] }", HERE, ANA, BO],
    );
    let borrowed =
        "Rule:\n  Pre: lit(c) & .roleOf(.me, R) & !done\n  Action: light\n  Add: lit(R), done\n";
    is_not_proved(Never, &format!("Role a:\n{borrowed}{passed}"), &[HERE, ANA]);
}

#[test]
fn a_rule_with_a_test_that_is_left_out_is_no_sure_way_on() {
    for test in [
        ".hasTag(.me, young)",
        "!next(L, N)",
        ".oldest(next(L, N))",
        "next(.me, _)",
        "!(lit(d) & next(d, e))",
    ] {
        let rules = format!("{LAMPS}  Add: lit(N)\n")
            .replace("next(L, N)\n", &format!("next(L, N) & {test}\n"));
        is_not_proved(Property::Deadlock, &rules, &[HERE, ANA]);
    }
}

#[test]
fn a_failure_gives_back_only_the_facts_that_name_its_actor() {
    let rules = |lock: &str| {
        format!(
            "never {lock} & sorry(A) & .stateOf(A, sad)\nRole p:
{LATER}  Pre: !{0}\n  Action: lift\n  Add: {0}\n  Del-Deferred: {0}\n  While: .doing(.me, rest)\n  Fail-State: sad
Rule:\n  State: sad\n  Action: cry\n  Add: sorry(.me)\n",
            lock.replace('A', ".me")
        )
    };
    is_reasoned(Never, &rules("busy(A)"), &[HERE, ANA]);
    is_not_proved(Never, &rules("busy"), &[HERE, ANA]);
}

/// Real runs take too long to pass the limit on facts, but each of these adds one for ever.
#[test]
fn facts_pile_up_unless_each_rule_that_adds_one_counts_them_all() {
    let is_bounded = |declared: &str, rules: &str, stage: &str| {
        let rules = format!("{declared}\nRule:\n  Action: jot\n{rules}Rule:\n  Action: rest\n");
        let verdicts = verdicts_within(0, &rules, &[HERE, stage, ANA, BO], Fault, false);
        verdicts[0].0 == Verdict::Holds
    };
    let jot = |test: &str| format!("  Pre: {test}\n  Add: note(.me, .now)\n");
    let (counted, declared) = (jot(".count(note(.me, _)) < 3"), "actor note(who, time)");
    let swap =
        "Rule:\n  Pre: note(.me, T)\n  Action: mend\n  Del: note(.me, T)\n  Add: note(.me, .now)\n";
    assert!(is_bounded(declared, &counted, ""));
    assert!(is_bounded(declared, &format!("{counted}{swap}"), ""));
    assert!(is_bounded("event note(who, time)", &jot("!note(.me, _)"), ""));

    for test in [
        ".count(note(.me, _)) >= 0",
        ".count(note(.me, _)) != 0.5",
        ".count(note(.me, _)) < 1000000",
        ".count(note(.me, T) & T < 0) < 3",
        ".count(note(.me, 0)) < 3",
        ".count(note(.me, _)) < 3 | .any(_)",
        "Few = .count(.any(_)) & (.count(note(.me, _)) = 0 | Few < 3)",
        "!note(.me, 0)",
    ] {
        assert!(!is_bounded(declared, &jot(test), ""), "{test}");
    }
    let for_another = "  Pre: !note(.me, _) & .anyOther(Other)\n  Add: note(Other, .now)\n";
    assert!(!is_bounded(declared, for_another, ""));
    let uncounted = "Rule:\n  Action: mend\n  Add: note(.me, .now)\n";
    assert!(!is_bounded(declared, &format!("{counted}{uncounted}"), ""));
    for leak in [
        swap.replace("Del: note(.me, T)", "Del: note(.me, 0)"),
        swap.replace(".now)", ".now), note(.me, T + 1)"),
    ] {
        assert!(!is_bounded(declared, &format!("{counted}{leak}"), ""), "{leak}");
    }
    let alike = "  Pre: .count(note(.me, _)) < 3\n  Add: note(.me, again)\n";
    assert!(!is_bounded("event note(who, what)", alike, ""));
    let from_the_game = "inputs = ['note(ana, 0)']";
    assert!(!is_bounded(declared, &format!("{counted}{swap}"), from_the_game));
}

#[test]
fn one_who_goes_to_the_back_of_a_queue_is_its_head_no_more() {
    let rules = format!(
        "never speaking(A) & speaking(B) & A != B\nRole p:\n  Max: 2
{LATER}  Pre: !turn(.me)\n  Add: turn(.me)
Rule:\n  Pre: .oldest(turn(.me))\n  Action: tell\n  Del: turn(.me)\n  Add: turn(.me), speaking(.me)
  Del-Deferred: speaking(.me)\n"
    );
    is_not_proved(Never, &rules, &[HERE, ANA, BO]);
}

#[test]
fn word_facts_count_while_an_action_runs_and_two_may_run_it_at_once() {
    is_not_proved(
        Never,
        &format!("never lit\n{LATER}  Action: read\n  Add: lit\n  Del-Deferred: lit\n"),
        &[HERE, ANA],
    );
    let rules = "never done & cleared\nRole p:\n  Max: 2
Rule:\n  Pre: done & !cleared\n  Del: done\n  Add: cleared
Rule:\n  Pre: !done & !cleared\n  Action: lift\n  Add-Deferred: done\nRule:\n  Action: rest\n";
    is_not_proved(Never, rules, &["actions = { lift = [1, 9] }", HERE, ANA, BO]);
}

#[test]
fn a_word_is_never_the_closest() {
    let rules =
        "start gate(north)\nRule:\n  Pre: .closestOf(gate, Gate, .me)\n  Action: go(Gate)\n";
    is_not_proved(Property::Deadlock, rules, &[HERE, ANA]);
}

#[test]
fn a_rule_whose_finish_must_have_a_fault_still_fires() {
    let rules = format!(
        "scene till = 0\nlocation price(cost)\nnever seated(A) & !paid(A)
{LATER}  Pre: price(Cost)\n  Action: sit\n  Add: seated(.me)\n  Add-Deferred: paid(.me), till += Cost * 2\n"
    );
    is_not_proved(Never, &rules, &[HERE, "facts = ['price(free)']", ANA]);
}

#[test]
fn a_look_may_take_too_long_through_facts_of_any_origin_or_work_for_each_match() {
    let many = |count: usize| {
        let facts: Vec<String> = (1..=count).map(|it| format!("job({it})")).collect();
        format!("start {}\n", facts.join(", "))
    };
    // Each such look takes long, so one short run stands in for the search and for play.
    let runs_away = |rules: String| {
        assert_ne!(verdicts_within(0, &rules, &[HERE, ANA], Fault, false)[0].0, Verdict::Holds);
        let ran = Desk::with(&[("test.rules", &rules)])
            .loiter("run . --actors 1 --for 1.5 --format jsonl");
        assert_eq!(ran.events("fault")[0]["why"], "runaway-match", "{rules}");
    };
    let all_three =
        "  Pre: .count(job(A) & job(B) & job(C)) > 0\n  Action: audit\n  Terminate: yes\n";
    runs_away(format!("event job(n)\n{}{LATER}{all_three}", many(200)));
    let (pair, lower) = ("  Pre: job(A) & job(B)\n", "job(C) & job(D) & C + D < 0 * (A + B)");
    for rest in [
        format!("  Score: .count({lower})\n  Action: walk(A, B)\n  Terminate: yes\n"),
        format!("  Action: walk(A, B)\n  Until: !({lower})\n"),
        format!(
            "  Action: say(.line(news(A, B)))\nLine l:\n  Group: news(A, B)\n  Condition: {lower}\n  Text: Hi\n"
        ),
    ] {
        runs_away(format!("{}{LATER}{pair}{rest}", many(80)));
    }
}

#[test]
fn facts_pile_up_at_another_place_or_past_two_removals() {
    let letters = "routine\nlocation letter(sent)
Rule:\n  Pre: .place(post, P)\n  Action: .wait(1)\n  Add-Deferred: .at(P, letter(.now))\n";
    let stage = [HERE, "offers = ['post']\nscripts = []", ANA, "routine = 'test'"];
    assert_eq!(verdicts_within(0, letters, &stage, Fault, false), [(Verdict::Unknown, None)]);
    let pairs = |removed| {
        let rules = format!(
            "Rule:\n  Action: log\n  Del: {removed}\n  Add: pair(N, N), n += 1\n  Pre: N = n\nscene n = 0\n"
        );
        verdicts_within(0, &rules, &[HERE, ANA], Fault, false)[0].0
    };
    assert_eq!(
        ["pair(_, _)", "pair(N, _), pair(_, N)"].map(pairs),
        [Verdict::Holds, Verdict::Unknown]
    );
}

#[test]
fn a_proof_is_taken_back_if_the_whole_cast_fires_a_rule_that_a_part_cannot() {
    let rules =
        "scene heads = 0, chants = 0\nnever riot\nRule:\n  Add: heads = .count(.any(_))\n  Next-State: in
Rule:\n  State: in\n  Pre: chants > 900000\n  Action: storm\n  Add: riot
Rule:\n  Pre: heads >= 12\n  Action: chant\n  Add-Deferred: chants += 1
Rule:\n  Action: .wait\n  Until: riot\n";
    assert_eq!(verdicts(rules, &[HERE, ANA, "count = 12"], Never, true)[0].0, Verdict::Unknown);
}

#[test]
fn a_draw_is_followed_among_facts_of_every_scope() {
    let stage = [
        "facts = ['news(rain)']",
        HERE,
        "facts = ['dish(pie)']\nprops = [{ name = 's', kind = 'stool' }]",
        ANA,
        "facts = ['awake(ana)']",
    ];
    let own = "location dish(x)\nworld news(x)\nactor awake(x)\nprop stool\n";
    for name in ["stool", "dish", "news", "awake"] {
        let rules = format!(
            "{own}never chose\n{LATER}  Pre: .anyOf({name}, X)\n  Action: pick(X)\n  Add: chose\n"
        );
        assert_eq!(
            verdicts(&rules, &stage, Never, false),
            [(Verdict::Fails, Some(Method::Search))]
        );
    }
}

#[test]
fn a_chain_through_many_states_may_use_up_the_rounds() {
    let chain = |length: usize| {
        let link = |at| format!("Rule:\n  State: s{at}\n  Next-State: s{}\n", at + 1);
        let links: String = (0..length).map(link).collect();
        format!(
            "Rule:\n  Action: wake\n  Next-State: s0\n{links}Rule:\n  State: s{length}\n  Action: nod\n"
        )
    };
    is_reasoned(Spinning, &chain(20), &[HERE, ANA]);
    is_not_proved(Spinning, &chain(70), &[HERE, ANA]);
}

#[test]
fn a_route_counts_only_once_the_runtime_has_followed_it() {
    let rules = "possible baked\nRole p:\n  Max: 1\nRule:\n  Pre: !mixed\n  Action: mix\n  Add: mixed
Rule:\n  Pre: mixed & !risen\n  Action: rest\n  Add: risen\nRule:\n  Pre: risen\n  Action: bake\n  Add: baked\n";
    let verdict =
        |rules: &str| verdicts_within(0, rules, &[HERE, ANA], Property::Possible, false)[0].0;
    assert_eq!(verdict(rules), Verdict::Holds);
    let outranked =
        rules.replace("Rule:\n  Pre: risen", "Rule:\n  Action: nap\nRule:\n  Pre: risen");
    assert_ne!(verdict(&outranked), Verdict::Holds);
}

#[test]
fn facts_that_nothing_reads_pile_up_all_the_same() {
    let rules = "Rule:\n  Action: nod\n  Add-Deferred: nodded(.me, .now)\n";
    assert_eq!(verdicts(rules, &[HERE, ANA], Fault, false)[0].0, Verdict::Unknown);
}

#[test]
fn a_rule_that_has_a_fault_each_time_is_no_way_on() {
    let rules = |coins| format!("location coins = {coins}\n{LATER}  Action: tip(1 / coins)\n");
    is_reasoned(Stuck, &rules(1), &[HERE, ANA]);
    assert_ne!(verdicts_within(0, &rules(0), &[HERE, ANA], Stuck, false)[0].0, Verdict::Holds);
}

#[test]
fn each_break_that_teeth_tries_still_fits_the_code() {
    let read = |path: &str| std::fs::read_to_string(project("tools/verify").join(path)).unwrap();
    let table = read("teeth.txt");
    let lines: Vec<&str> =
        table.lines().filter(|it| !it.is_empty() && !it.starts_with('#')).collect();
    assert!(lines.len() > 300 && lines.len().is_multiple_of(5));
    for entry in lines.chunks(5) {
        assert_eq!(read(&format!("src/{}", entry[1])).matches(entry[2]).count(), 1, "{entry:?}");
    }
}
