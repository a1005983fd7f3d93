//! Reasoning shows that those who wait for others are let on, and never says so where the search finds one stuck.

use loiter_project::load;
use loiter_verify::{Bounds, Property, Subject, Verdict};

use crate::harness::{Desk, Dice, seeds};

const STAGE: &str = "scripts = ['test.rules']\n[[location]]\nname = 'here'
[[actor]]\nname = 'host'\ntags = ['staff']\n[[actor]]\nname = 'guest'\ncount = 2\n";

/// Guests take turns. More rules go in place of the two marks.
const QUEUE: &str = "Role host:\n  Tags: staff\nRole guest:\n  Tags: !staff\n  Max: 2\n  Start: new
Rule:\n  Role: host\n  State: default\n  Pre: unheard_of\n  Action: rest
#host
Rule:\n  Action: rest
Rule:\n  Role: guest\n  State: new\n  Action: enter\n  Add-Deferred: line(.me)\n  Next-State: queued
Rule:\n  State: queued\n  Pre: unheard_of\n  Action: rest
#guest
Rule:\n  Pre: .oldest(line(.me))\n  Action: buy\n  Del-Deferred: line(.me)\n  Add-Deferred: line(.me)\n";

/// The host serves whoever is first in the line.
const COUNTER: &str =
    "Role host:\n  Tags: staff\nRole guest:\n  Tags: !staff\n  Max: 2\n  Start: new
Rule:\n  Role: host\n  State: default\n  Pre: unheard_of\n  Action: rest
#host
Rule:\n  Pre: .oldest(line(G))\n  Action: serve(G)\n  Del-Deferred: line(G)\n  Add-Deferred: fed(G)
Rule:\n  Action: rest
Rule:\n  Role: guest\n  State: new\n  Action: enter\n  Add-Deferred: line(.me)\n  Next-State: queued
Rule:\n  State: queued\n  Pre: unheard_of\n  Action: rest
#guest
Rule:\n  Pre: fed(.me)\n  Action: eat\n  Del-Deferred: fed(.me)\n  Next-State: new\n";

/// What is said of `stuck` and `deadlock` by reasoning alone, or by the search alone.
fn verdicts(rules: &str, reasons: bool) -> Option<Vec<Verdict>> {
    let desk = Desk::with(&[("test.rules", rules), ("test.stage.toml", STAGE)]);
    let production = load(&desk.path("test.stage.toml"), None, None).content?;
    let most_states = if reasons { 0 } else { 1_500 };
    let bounds = Bounds { reasons, most_states, most_faults: 1, plays: false, ..Bounds::default() };
    let report = Subject::all_of(&production, &bounds)[0].verify(&bounds, &mut |_| {}).unwrap();
    let verdict = |property| report.findings.iter().find(|it| it.property == property);
    [Property::Stuck, Property::Deadlock].map(|it| Some(verdict(it)?.verdict)).into_iter().collect()
}

#[track_caller]
fn is_stuck_and_not_proved(rules: &str) {
    assert_eq!(verdicts(rules, false).expect(rules)[0], Verdict::Fails, "{rules}");
    assert_ne!(verdicts(rules, true).unwrap()[0], Verdict::Holds, "{rules}");
}

#[test]
fn a_queue_that_moves_lets_everyone_on() {
    let chore = "Rule:\n  Pre: mess(M)\n  Action: mop\n  Del: mess(M)";
    let waits = COUNTER.replace("Pre: fed(.me)\n  Action: eat", "Action: .wait\n  Until: fed(.me)");
    for rules in [QUEUE, COUNTER, &waits] {
        for mark in ["#host", "#guest"] {
            let rules = format!("start mess(tea), mess(pie)\n{}", rules.replace(mark, chore));
            assert_eq!(verdicts(&rules, true).unwrap(), [Verdict::Holds; 2], "{rules}");
        }
    }
}

#[test]
fn a_head_that_keeps_its_place_holds_up_the_rest() {
    for (sound, broken) in [
        ("  Del-Deferred: line(.me)\n", ""),
        ("Del-Deferred: line(.me)", "Del-Deferred: line(_)"),
        ("Del-Deferred: line(.me)", "Del: line(.me)"),
        ("Action: buy", "Action: buy\n  While: !.doing(.me, buy)"),
        ("Action: buy", "Action: buy\n  Fail-State: lost"),
        ("Action: buy", "Action: .wait"),
        ("Action: buy", "Action: buy\n  Weight: .count(.doing(_, nothing))"),
        (".oldest(line(.me))", ".oldest(line(.me)) & .hasTag(.me, rich)"),
        (".oldest(line(.me))", ".oldest(line(.me)) & .anyOther(H) & .roleOf(H, host) & line(H)"),
        (".oldest(line(.me))", ".oldest(line(.me)) & line(Other) & Other != .me & !line(Other)"),
        (".oldest(line(.me))", ".oldest(line(.me)) & .anyOther(Other) & line(Other) & Other = .me"),
    ] {
        is_stuck_and_not_proved(&QUEUE.replace(sound, broken));
    }
}

#[test]
fn a_helper_may_be_kept_busy_for_ever() {
    let head = "Rule:\n  Pre: .oldest(line(.me))";
    let mop = format!("{head} & mess\n  Action: mop\n  Del: mess");
    for (host, guest, bought) in [
        ("", format!("{head}\n  Action: dawdle"), ""),
        ("", format!("{head}\n  Action: dawdle\n  Score: 2"), "  Score: 1\n"),
        ("", format!("{mop}\n  Add-Deferred: mess"), ""),
        (
            "",
            String::new(),
            "  Score: 1\nRule:\n  Pre: .oldest(line(.me))\n  Action: dawdle\n  Score: 2\n",
        ),
        (
            "",
            format!(
                "Rule:\n  Pre: wet(.me) & !mess\n  Add: mess\n  Interrupt: yes
{mop}\n  Add: wet(.me)\n  Del-Deferred: wet(.me)"
            ),
            "",
        ),
        (
            "",
            "Rule:\n  Pre: paying(.me) & mess\n  Action: mop\n  Del: mess\n  Interrupt: yes".into(),
            "  Add: paying(.me)\n  Cooldown: 1\n",
        ),
        ("Rule:\n  Pre: !mess\n  Add: mess\n  Interrupt: yes", mop.clone(), ""),
        (
            "Rule:\n  Action: nod\n  Until: !mess\n  Add-Deferred: mess",
            format!("{mop}\n  Interrupt: yes"),
            "",
        ),
        ("", format!("{mop}\n  Interrupt: yes"), "  Add: mess\n"),
    ] {
        let rules = QUEUE.replace("#host", host).replace("#guest", &guest);
        is_stuck_and_not_proved(&format!("start mess\n{rules}{bought}"));
    }
    for host in [
        "Rule:\n  Pre: line(_)\n  Action: chat",
        "Rule:\n  Pre: line(G)\n  Del: line(G)",
        "Rule:\n  Pre: line(_)\n  Action: .wait\n  Until: !line(_)",
    ] {
        is_stuck_and_not_proved(&COUNTER.replace("#host", host));
    }
    // The host has gone for good, and the scene goes on without one.
    let optional = COUNTER.replace("Tags: staff", "Tags: staff\n  Min: 0\n  Join: no");
    is_stuck_and_not_proved(&optional);
}

#[test]
fn the_waiter_may_be_sent_to_the_back_again_and_again() {
    let shove = "Rule:\n  Pre: .oldest(line(Head)) & line(G) & G != Head\n  Action: shove(G)
  Del-Deferred: line(G)\n  Add-Deferred: line(G)";
    is_stuck_and_not_proved(
        &QUEUE.replace("  Del-Deferred: line(.me)\n", "").replace("#host", shove),
    );
}

#[test]
fn a_fact_about_another_may_be_there_or_not() {
    let opens = "Rule:\n  Pre: !opened\n  Action: unlock\n  Add: open(.me), opened";
    let tested = |test| QUEUE.replace(".oldest(line(.me))", test);
    is_stuck_and_not_proved(&tested("!open(_)").replace("#host", opens));
    let rules =
        tested("open(_)").replace("#host", &format!("{opens}\n  Del-Deferred: open(.me)")).replace(
            "  Action: enter",
            "  Pre: !open(_)\n  Action: rest\nRule:\n  Pre: open(_)\n  Action: enter",
        );
    is_stuck_and_not_proved(&rules);
}

#[test]
fn an_action_may_fail_each_time_because_someone_leaves() {
    let rules = QUEUE
        .replace("Tags: staff", "Tags: staff\n  Rejoin: 0")
        .replace("#host", "Rule:\n  Pre: .doing(_, buy)\n  Terminate: yes\n  Interrupt: yes")
        .replace("\n  Action: buy", " & .anyOther(H) & .roleOf(H, host)\n  Action: buy(H)");
    assert_ne!(verdicts(&rules, true).unwrap()[0], Verdict::Holds);
}

#[test]
fn what_is_made_for_one_guest_does_not_go_to_the_next() {
    is_stuck_and_not_proved(
        "Role host:\n  Tags: staff\nRole guest:\n  Tags: !staff\n  Min: 0\n  Max: 1
Rule:\n  Role: host\n  Pre: asks(G)\n  Action: cook\n  Del: asks(G)\n  Add: cooking
  Del-Deferred: cooking\n  Add-Deferred: fed(G)\n  Fail-State: sorry
Rule:\n  Action: rest
Rule:\n  State: sorry\n  Terminate: scene
Rule:\n  Role: guest\n  State: default\n  Pre: cooking\n  Next-State: hungry
Rule:\n  Add: asks(.me)\n  Next-State: hungry
Rule:\n  State: hungry\n  Pre: fed(.me)\n  Action: eat\n  Terminate: yes\n",
    );
}

#[test]
fn a_visitor_may_be_paused_at_the_head_of_the_queue() {
    let is_proved = |habit: &str| {
        let routine = "routine\nRule:\n  Pre: .waited > 5\n  Action: doze\n  Interrupt: pause
Rule:\n  Pre: .place(food, Shop)\n  Action: .visit(Shop)\n";
        let stage =
            format!("{STAGE}{habit}").replace("']\n[[location", "', 'day.rules']\n[[location");
        let rules = format!("offers food\n{QUEUE}");
        let desk = Desk::with(&[
            ("test.rules", &rules),
            ("day.rules", routine),
            ("test.stage.toml", &stage),
        ]);
        let found = desk.loiter("verify test.stage.toml --max-states 1 --format json").json();
        found.iter().find(|it| it["script"] == "test" && it["property"] == "stuck").unwrap()["verdict"]
            == "holds"
    };
    assert!(is_proved("") && !is_proved("routine = 'day'\n"));
}

#[test]
fn a_role_may_be_empty_just_when_the_head_chooses() {
    let rules = QUEUE
        .replace("Tags: staff", "Tags: staff\n  Rejoin: 0")
        .replace(
            "#host",
            "Rule:\n  Action: rest\n  Until: shoo\n  Del-Deferred: shoo\n  Terminate: yes",
        )
        .replace("Add-Deferred: line(.me)", "Add-Deferred: line(.me), shoo")
        .replace("\n  Action: buy", " & .roleOf(_, host)\n  Action: buy");
    is_stuck_and_not_proved(&format!(
        "{rules}Rule:\n  Pre: .oldest(line(.me))\n  Action: dawdle\n  Add-Deferred: shoo\n"
    ));
}

#[test]
fn what_is_under_way_about_an_actor_may_catch_up_with_it_in_its_next_role() {
    is_stuck_and_not_proved(
        "Role host:\n  Tags: staff\nRole caller:\n  Tags: !staff\n  Min: 0\n  Max: 2\n  Join: no\n  Rejoin: 0
Role guest:\n  Tags: !staff\n  Min: 0\n  Max: 2
Rule:\n  Role: host\n  Pre: rude(C)\n  Action: write\n  Add-Deferred: barred(C)\nRule:\n  Action: rest
Rule:\n  Role: caller\n  Action: shout\n  Add: rude(.me)\n  Terminate: yes
Rule:\n  Role: guest\n  Pre: !barred(.me) & !rude(.me)\n  Action: drink\n",
    );
}

#[test]
fn the_queue_may_be_put_back_while_a_helper_is_leaving() {
    let rules = "Role host:\n  Tags: staff\n  Rejoin: 0\nRole usher:\n  Tags: usher\n  Max: 2\n  Rejoin: 0
Role guest:\n  Tags: !staff, !usher\n  Min: 2\n  Max: 2\n  Join: no\n  Start: new
Rule:\n  Role: host\n  Pre: .oldest(line(G))\n  Del: line(G)\n  Add: fed(G), going(.me)\n  Terminate: yes
Rule:\n  Terminate: yes
Rule:\n  Role: usher\n  Pre: going(_) & fed(G) & .oldest(line(W)) & W != G\n  Del: line(W)
  Add: line(G), line(W)\n  Terminate: yes
Rule:\n  Terminate: yes
Rule:\n  Role: guest\n  State: new\n  Add: line(.me)\n  Next-State: queued
Rule:\n  State: queued\n  Pre: fed(.me)\n  Action: eat\n  Del-Deferred: fed(.me)\n  Next-State: new\n";
    let stage =
        format!("{STAGE}[[actor]]\nname = 'usher'\ntags = ['usher']\ncount = 2\nat = [2, 0]\n")
            .replace("['staff']", "['staff']\nat = [1, 0]");
    let desk = Desk::with(&[("test.rules", rules), ("test.stage.toml", &stage)]);
    let verdict = |options| {
        let found = desk.loiter(&format!("verify . {options} --format json")).json();
        found.iter().find(|it| it["property"] == "stuck").unwrap()["verdict"].clone()
    };
    assert_eq!(["--no-faults", "--max-states 1"].map(verdict), ["fails", "unknown"]);
}

/// A rule about the line and a few other facts, or nothing.
fn odd_rule(dice: &mut Dice) -> String {
    let (source, who) = dice.pick(&[
        (".oldest(line(.me))", ".me"),
        (".oldest(line(X))", "X"),
        ("line(X)", "X"),
        ("fed(X)", "X"),
        ("owed(X) & X != .me", "X"),
        (".anyOther(X)", "X"),
        ("mess", ".me"),
        ("!mess", ".me"),
    ]);
    let fact = |dice: &mut Dice| match dice.pick(&["line", "fed", "owed", "mess"]) {
        "mess" => "mess".to_owned(),
        name => format!("{name}({})", dice.pick(&[who, who, ".me"])),
    };
    let (test, guard) = (fact(dice), fact(dice));
    let test = dice.pick(&[String::new(), format!(" & {test}"), format!(" & !{test}")]);
    let action =
        dice.pick(&["nod", "nod", &format!("nod({who})"), ".wait(2)", ".wait", ""]).to_owned();
    let mut rule = format!("Rule:\n  Pre: {source}{test}\n  Action: {action}\n");
    for column in ["Del", "Del-Deferred", "Add", "Add-Deferred"] {
        if dice.one_in(3) {
            rule += &format!("  {column}: {}\n", fact(dice));
        }
    }
    let extras = ["Interrupt: yes", "Terminate: yes", "Cooldown: 3", "Retry: 0", "Next-State: new"];
    let guards = [format!("Until: {guard}"), format!("Until: !{guard}"), format!("While: {guard}")];
    let guards = guards.into_iter().filter(|_| !action.is_empty());
    for extra in extras.map(str::to_owned).into_iter().chain(guards.skip(dice.below(3)).take(1)) {
        if dice.one_in(4) {
            rule += &format!("  {extra}\n");
        }
    }
    if dice.one_in(4) { String::new() } else { rule }
}

#[test]
fn no_made_up_wait_is_proved_to_end_unless_it_does() {
    let (mut proved, mut stuck) = (0, 0);
    for seed in seeds(40) {
        let dice = &mut Dice::new(seed);
        let host = odd_rule(dice).replace("  Next-State: new\n", "");
        let rules =
            dice.pick(&[QUEUE, COUNTER]).replace("#host", &host).replace("#guest", &odd_rule(dice));
        let rules = format!("start mess\n{rules}");
        let Some(reasoned) = verdicts(&rules, true) else { continue };
        let searched = verdicts(&rules, false).unwrap();
        for pair in reasoned.iter().zip(&searched) {
            assert_ne!(pair, (&Verdict::Holds, &Verdict::Fails), "seed {seed}\n{rules}");
        }
        proved += usize::from(reasoned[0] == Verdict::Holds);
        stuck += usize::from(searched[0] == Verdict::Fails);
    }
    assert!(proved > 8 && stuck > 3, "{proved} {stuck}");
}
