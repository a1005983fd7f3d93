//! Stages that pass one of the runtime's limits in a way that an estimate of their work could overlook.

use loiter_verify::Property::{Fault, Spinning};
use loiter_verify::Verdict;

use crate::verdicts::{ANA, HERE, is_not_proved, verdicts, verdicts_within};

/// The words `w1`, `w2` and so on, each in a pattern that has `#` for it.
fn numbered(pattern: &str, count: usize, between: &str) -> String {
    let all: Vec<_> = (1..=count).map(|it| pattern.replace('#', &format!("w{it}"))).collect();
    all.join(between)
}

#[test]
fn facts_that_differ_in_nothing_that_is_read_are_each_tried() {
    let rules = "location item(what), open, bell
Rule:\n  Pre: open & item(X) & item(Y) & item(Z) & bell\n  Action: show(X, Y, Z)\nRule:\n  Action: rest\n";
    let items = format!("facts = [{}]", numbered("'item(#)'", 200, ", "));
    let found =
        verdicts(rules, &[HERE, &items, ANA, "[[event]]\ntime = 5\nraise = 'open'"], Fault, false);
    assert_eq!(found[0].0, Verdict::Unknown);
}

#[test]
fn every_line_and_every_tag_that_is_looked_at_is_work() {
    let pairs = format!(
        "routine\nstart {}\nRule:\n  Pre: item(X) & item(Y)",
        numbered("item(#)", 150, ", ")
    );
    let fault = |rules: &str, tags: usize| {
        let tags = format!("routine = 'test'\ntags = [{}]", numbered("'#'", tags, ", "));
        verdicts(&format!("{pairs}{rules}"), &["allow = ['boss']", ANA, &tags], Fault, false)[0].0
    };
    let tagged = " & .hasTag(.me, boss)\n  Action: point(X, Y)\n";
    assert_eq!([fault(tagged, 2), fault(tagged, 250)], [Verdict::Holds, Verdict::Unknown]);
    let spoken = |lines| {
        let lines = numbered("Line #:\n  Group: greeting\n  Text: Hello, #.\n", lines, "");
        format!("\n  Action: say(.line(greeting), X, Y)\n  Score: 1\n{lines}")
    };
    assert_eq!([fault(&spoken(2), 0), fault(&spoken(600), 0)], [Verdict::Holds, Verdict::Unknown]);
}

#[test]
fn a_conversation_with_no_line_takes_a_round_to_fail() {
    let rules = format!(
        "location chatty\nstart {}
Rule:\n  Pre: .now > 5 & item(X)\n  Del: item(X)\n  Action: .wait(0), .converse(talk)\n  Retry: 0
Line:\n  Group: talk\n  Condition: chatty\n  Text: Hello.\n",
        numbered("item(#)", 33, ", ")
    );
    is_not_proved(Spinning, &rules, &[HERE, ANA]);
}

#[test]
fn the_state_of_one_who_is_leaving_can_set_off_the_next() {
    let rules = "location called(who)
Role leaver:\n  Max: any\n  Min: 0\n  Tags: leaver\nRole watcher:\n  Max: any\n  Min: 0\n  Tags: !leaver
Rule:\n  Role: leaver\n  Pre: called(Watcher) & .distance(.me, Watcher) > 1.2 & .distance(.me, Watcher) < 1.4\n  Next-State: gone\n  Terminate: yes
Rule:\n  Role: watcher\n  Pre: .stateOf(Leaver, gone) & .distance(.me, Leaver) < 0.4\n  Add: called(.me)\n  Terminate: yes\n";
    let pair = |at: u32| {
        format!(
            "[[actor]]\nname = 'leaver{at}'\ntags = ['leaver']\nat = [{at}, 0]\n[[actor]]\nname = 'watcher{at}'\nat = [{at}.3, 0]\n"
        )
    };
    // The news travels against the order of turns, so each pair takes a round.
    let row: String = (0..70).map(pair).collect();
    let call = "[[event]]\ntime = 5\nraise = 'called(watcher69)'";
    is_not_proved(Spinning, rules, &[HERE, "radius = 1000\nat = [-100, 0]", &row, call]);
}

#[test]
fn every_ending_has_all_guards_tested_again() {
    let rules = format!(
        "Role watcher:\n  Max: any\n  Tags: watcher\nRole fidget:\n  Max: any\n  Tags: !watcher
Rule:\n  Role: watcher\n  Action: .wait\n  Until: .doing(_, dance)
Rule:\n  Role: fidget\n  Pre: .now > 5\n  Action: {}rest\n",
        ".wait(0), ".repeat(60)
    );
    // The real run spends its 200 million steps, which takes too long to play here.
    let crowd = [HERE, ANA, "count = 200\ntags = ['watcher']\n[[actor]]\nname = 'bo'\ncount = 100"];
    assert_eq!(verdicts_within(0, &rules, &crowd, Spinning, false)[0].0, Verdict::Unknown);
}
