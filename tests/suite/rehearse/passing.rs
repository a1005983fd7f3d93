//! What makes a rehearsal fail, and what it says was missed or cut short.

use std::fs;

use serde_json::json;

use super::{column, page, report, shift};
use crate::harness::{Desk, loiter_in, project};

const GATE: &str = "\
world hour = 12
Rule hail:
  Action: say(.line(hailing))
  Cooldown: 10
Line plain:
  Group: hailing
  Text: Move along.
Line day:
  Condition: hour < 18
  Text: Gate's open.
Line night:
  Condition: hour >= 18
  Text: Gate's <shut>.
";

#[test]
fn lines_that_are_never_said_are_listed_in_every_format() {
    let desk = Desk::with(&[("gate.rules", GATE)]);
    let lines = &report(&desk, "gate.rules --runs 2 --for 5 --actors 1")["lines"];
    assert_eq!(
        lines[0],
        json!({"id": "day", "group": "hailing", "text": "Gate's open.", "said": 2, "runs": 2})
    );
    assert_eq!(column(lines, "said"), json!([2, 0, 0]));
    let text = desk.loiter("rehearse gate.rules").fine().out;
    assert!(text.contains("plain, of the group hailing: \"Move along.\""), "{text}");
    assert!(text.contains("1 of 3 lines said") && !text.contains("Gate's open"), "{text}");
    let page = page(&desk, "gate.rules");
    assert!(page.contains("night, of the group hailing: &quot;Gate's &lt;shut&gt;."));
}

#[test]
fn too_few_rules_or_too_few_lines_fail_the_rehearsal() {
    let status = |desk: &Desk, least: &str| {
        desk.loiter(&format!("rehearse . --runs 2 --min-coverage {least}")).status
    };
    let (rules, lines) = (shift(), Desk::with(&[("gate.rules", GATE)]));
    let leasts = ["0", "50", "50%", "0.5", "51", "0.51", "1", "1%", "101", "half"];
    assert_eq!(leasts.map(|least| status(&rules, least)), [0, 0, 0, 0, 1, 1, 1, 0, 2, 2]);
    assert_eq!(["33", "34"].map(|least| status(&lines, least)), [0, 1]);
    let told = &lines.loiter("rehearse . --min-coverage 100 --format json").json()[0];
    assert_eq!(
        told["shortfalls"],
        json!(["Only 1 of 3 lines said, and a coverage of 100% takes 3."])
    );
    assert_eq!(told["passed"], false);
}

#[test]
fn a_fail_rate_is_for_listed_and_unlisted_actions_and_is_in_the_command() {
    let rules = "never dropped\nRule lift:\n  Action: lift\n  Fail-State: clumsy\n\
        Rule sweep:\n  State: clumsy\n  Action: sweep\n  Add: dropped\n";
    let stage = "scripts = ['a.rules']\nactions.lift = { seconds = 2, fail_rate = 0 }\n\
        location = [{ name = 'l' }]\nactor = [{ name = 'ana' }]";
    let desk = Desk::with(&[("a.rules", rules), ("a.stage.toml", stage)]);
    desk.loiter("rehearse . --runs 2").fine();
    let told = &desk.loiter("rehearse . --runs 2 --fail-rate 100% --format json").json()[0];
    assert_eq!(column(&told["actions"], "finished"), json!([0, 0]));
    assert_eq!(told["faults"][0]["command"], "loiter run . --seed 1 --fail-rate 1");
    assert_eq!(desk.loiter("run . --seed 1 --fail-rate 1").status, 1);
    desk.loiter("rehearse . --fail-rate 10").refused(2, "0.1 or 10%");
}

#[test]
fn a_rule_that_always_faults_is_not_listed_as_never_seen() {
    let rules = "location n = 0\nRule split:\n  Action: share(1 / n)\n";
    let desk = Desk::with(&[("a.rules", rules)]);
    let ran = desk.loiter("rehearse . --runs 2 --html page.html");
    assert!(ran.status == 1 && !ran.out.contains("Never seen"), "{ran:#?}");
    let page = String::from_utf8(desk.read("page.html")).unwrap();
    assert!(page.contains(">faults<") && !page.contains(">never<"));
    assert_eq!(desk.loiter("rehearse . --format json").json()[0]["rules"][0]["faulted"], true);
}

#[test]
fn run_and_rehearse_say_what_a_closing_cut_short() {
    let example =
        |arguments| loiter_in(&project("tests/inputs/closing-cut-short"), arguments).fine();
    let advice = "cl.rules:4: the closing ran out after 30 s, and cut `drink_up` short. \
        To give it longer, declare `closing 60`";
    let story = example("run .");
    assert!(story.err.contains(advice), "{story:#?}");
    assert!(
        story.out.lines().any(|it| it.contains("drink_up cut short") && it.contains("cl.rules:4"))
    );
    assert!(story.out.ends_with("with 1 cut short because a closing ran out\n"));
    let summary = example("run . --format summary");
    assert!(summary.json()[0]["cut_short"] == 1 && summary.err.contains(advice));
    assert!(example("rehearse .").out.contains(advice));
    let cut = &example("rehearse . --runs 3 --format json").json()[0]["cut_short"][0];
    assert_eq!(
        json!([cut["cell"], cut["action"], cut["runs"]]),
        json!(["cl.rules:4", "drink_up", 3])
    );
}

#[test]
fn a_longer_closing_lets_the_exit_finish() {
    let file = |name| fs::read_to_string(project("tests/inputs/closing-cut-short").join(name));
    let rules = format!("closing 60\n{}", file("cl.rules").unwrap());
    let stage = file("cl.stage.toml").unwrap();
    let desk = Desk::with(&[("cl.rules", &rules), ("cl.stage.toml", &stage)]);
    let ran = desk.loiter("run . --format summary").fine();
    let summary = &ran.json()[0];
    assert_eq!(json!([summary["cut_short"], summary["cancelled"]]), json!([0, 0]));
    assert!(summary["finished"] == 2 && ran.err.is_empty(), "{ran:#?}");
    assert_eq!(report(&desk, ". --runs 2")["cut_short"], json!([]));
}

#[test]
fn a_wait_and_a_partner_are_cut_short_too_but_not_what_ends_in_time() {
    let cuts = |exit: &str| {
        let rules = format!(
            "Rule:\n  Action: bell\n  Terminate: scene\n\
             Rule:\n  State: closing\n  Pre: .anyOther(Other)\n  Action: {exit}\n  Terminate: yes\n"
        );
        let stage = "scripts = ['a.rules']\nseconds = 50\nactions = { chat = 40 }\n\
            location = [{ name = 'l' }]\nactor = [{ name = 'a', count = 2 }]";
        let desk = Desk::with(&[("a.rules", &rules), ("a.stage.toml", stage)]);
        let ran = desk.loiter("run . --format jsonl").fine();
        assert!(ran.events("fire").is_empty());
        let cuts = ran.events("cut-short").into_iter();
        cuts.map(|cut| json!([cut["actor"], cut["action"], cut["line"]])).collect::<Vec<_>>()
    };
    assert_eq!(cuts("chat(Other)"), [json!(["a1", "chat", 4]), json!(["a2", "chat", 4])]);
    assert_eq!(cuts("bow(Other, 1)").len(), 0);
    let waits = [json!(["a1", null, 4]), json!(["a2", null, 4])];
    assert_eq!(cuts(".wait(40)\n  Add: saw(Other)"), waits);
}

#[test]
fn a_page_replaces_only_a_page() {
    let desk = shift();
    desk.write("index.html", "<!DOCTYPE html><p>Mine");
    let ran = desk.loiter("rehearse . --html index.html");
    ran.refused(2, "would be lost");
    assert_eq!((&*ran.out, &*desk.read("index.html")), ("", &b"<!DOCTYPE html><p>Mine"[..]));
    assert_ne!(page(&desk, ". --seed 1"), page(&desk, ". --seed 5"));
}
