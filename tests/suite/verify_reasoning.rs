//! Attacks reasoning with scripts that the search cannot follow, so that nothing else would catch a false proof.

use loiter_project::load;
use loiter_verify::Property::{Fault, Never, Spinning, Stuck};
use loiter_verify::{Bounds, Property, Subject, Verdict};

use crate::harness::Desk;

fn desk(rules: &str, actors: usize, facts: &str) -> Desk {
    let stage = format!(
        "scripts = ['bank.rules', 'test.rules']\nseconds = 7\nactions = {{ lift = 2 }}
[[location]]\nname = 'here'\nscripts = ['test']\nfacts = [{facts}]\n[[actor]]\nname = 'a'\ncount = {actors}\n"
    );
    let bank = "actor coins(who) = 100\nRule:\n  Action: .wait(500)\n";
    Desk::with(&[("test.rules", rules), ("bank.rules", bank), ("test.stage.toml", &stage)])
}

#[track_caller]
fn is_not_reasoned(property: Property, desk: &Desk) {
    let loaded = load(&desk.path("test.stage.toml"), None, None);
    let production = loaded.content.unwrap_or_else(|| panic!("{:#?}", loaded.diagnostics));
    let bounds = Bounds { plays: false, most_states: 0, ..Bounds::default() };
    let report = Subject::all_of(&production, &bounds)[0].verify(&bounds, &mut |_| {}).unwrap();
    let finding = report.findings.iter().find(|it| it.property == property).unwrap();
    assert_eq!(finding.verdict, Verdict::Unknown);
}

/// A run has the fault, and reasoning does not rule it out.
#[track_caller]
fn goes_wrong(property: Property, desk: &Desk) {
    let why = match property {
        Never => "never",
        Spinning => "spinning",
        _ => "runaway-match",
    };
    let ran = desk.loiter("run test.stage.toml --format jsonl");
    assert!(ran.events("fault").iter().any(|it| it["why"] == why), "{}", ran.err);
    is_not_reasoned(property, desk);
}

#[test]
fn an_interruption_may_spoil_its_own_match_again_and_again() {
    let work = "Rule:\n  Action: work, rest\n  Add: busy(.me)\n  Del-Deferred: busy(.me)
Line moan:\n  Group: moan\n  Condition: busy(.me)\n  Text: So much to do.\n";
    for cells in [
        "busy(.me)\n  Action: complain\n  Cooldown: 60",
        "busy(.me) & parcel\n  Action: sign\n  Del: parcel",
        "parcel\n  Action: say(.line(moan))",
        "parcel\n  Action: watch\n  Until: !busy(.me)",
    ] {
        let rules =
            format!("start parcel\nRule:\n  Pre: .waited > 5 & {cells}\n  Interrupt: yes\n{work}");
        goes_wrong(Spinning, &desk(&rules, 1, ""));
    }
}

#[test]
fn a_conversation_with_no_line_may_fail_at_once() {
    let rules = "Rule:\n  Pre: .waited > 5 & .anyOther(O)\n  Action: .wait(0), .converse(hi(O))\n  Retry: 0
Rule:\n  Action: .wait(1)\nLine hi:\n  Group: hi(O)\n  Condition: .hasTag(O, noble)\n  Text: Hello.\n";
    goes_wrong(Spinning, &desk(rules, 2, ""));
}

#[test]
fn the_need_of_one_who_leaves_reads_otherwise() {
    let rules = "need patience(who) = 0 rising 500\nlocation behind(who, whom), last(who)
Rule:\n  Pre: .waited > 5 & last(.me)\n  Terminate: yes
Rule:\n  Pre: .waited > 2 & behind(.me, X) & patience(X) < 0.5\n  Terminate: yes\n";
    let file: String = (1..70).map(|it| format!("'behind(a{it}, a{})', ", it + 1)).collect();
    goes_wrong(Spinning, &desk(rules, 70, &format!("{file}'last(a70)'")));
}

#[test]
fn a_partner_may_be_kept_waiting_by_a_task_that_never_ends() {
    let rest = "Rule:\n  Role: any\n  Action: rest\nRule:\n  Task: tidy\n  Action: sweep
Line hi:\n  Group: hi(M)\n  Text: Done.\n";
    let lead = "Rule:\n  Role: boss\n  Pre: .roleOf(M, mate)";
    let pause = "Rule:\n  Role: mate\n  Pre: .waited > 1\n  Action: .do(tidy)\n  Interrupt: pause";
    for (rules, waiter) in [
        (format!("{pause}\n{lead}\n  Action: lift\n  With: M does lift"), "a1"),
        (format!("{lead}\n  Action: .do(tidy), .converse(hi(M))"), "a2"),
    ] {
        let desk = desk(&format!("Role boss:\nRole mate:\n{rules}\n{rest}"), 2, "");
        let starts = desk.loiter("run test.stage.toml --for 60 --format jsonl").events("start");
        assert!(starts.len() > 30 && starts[2..].iter().all(|it| it["actor"] != waiter));
        is_not_reasoned(Stuck, &desk);
    }
}

#[test]
fn the_game_may_count_from_the_number_of_a_script_that_is_not_played() {
    let rules = "actor coins(who) = 0\nnever .any(X) & coins(X) > 5\nRule:\n  Action: work, rest\n";
    let desk = desk(rules, 1, "");
    desk.write(
        "test.stage.toml",
        [desk.read("test.stage.toml"), b"facts = ['coins(a) -= 1']".into()].concat(),
    );
    goes_wrong(Never, &desk);
}

#[test]
fn a_state_may_be_kept_through_a_change_of_role_or_entered_by_a_fault() {
    let rules = "location bad\nnever bad\nRole clerk:\n  Min: 0\nRole porter:\n  Min: 0
Rule:\n  Role: clerk\n  Action: shut\n  Terminate: scene
Rule:\n  State: closing\n  Action: pack\n  Next-State: packed
Rule:\n  State: packed\n  Action: change\n  Next-Role: porter
Rule:\n  Role: porter\n  Action: drop\n  Add: bad\n  Terminate: yes\n";
    goes_wrong(Never, &desk(rules, 1, ""));
    let rules = "location n = 0, share = 0\nnever .stateOf(X, broken) & told(X)
Rule:\n  Pre: !told(.me)\n  Add: told(.me)
Rule:\n  Add-Deferred: share = 1 / n\n  Fail-State: broken\nRule:\n  State: any\n  Action: work, rest\n";
    goes_wrong(Never, &desk(rules, 1, ""));
}

#[test]
fn partners_and_feelings_take_steps_of_their_own() {
    let three = "Rule:\n  Pre: .waited > 6.5 & .anyOther(A) & .anyOther(B) & .anyOther(C)";
    let rest = "  Cooldown: 9\nRule:\n  Action: rest\n";
    let crew =
        format!("{three}\n  Action: lift\n  With: A does lift, B does lift, C does lift\n{rest}");
    goes_wrong(Fault, &desk(&crew, 40, ""));
    let pairs =
        ["A, anger, B", "A, anger, C", "B, anger, A", "B, anger, C", "C, anger, A", "C, anger, B"];
    let anger = pairs.map(|it| format!(".feels({it})")).join(" + ");
    let feel = format!("maintain pride(who) = 0.5\n{three} & {anger} > 1\n  Action: look\n{rest}");
    goes_wrong(Fault, &desk(&feel, 32, ""));
}
