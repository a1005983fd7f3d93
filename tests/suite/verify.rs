//! `loiter verify` finds each kind of planted bug, and proves its repair.

use serde_json::Value as Json;

use crate::harness::{Desk, Ran, command, loiter_in, outside, project};

fn verify(rules: &str, options: &str) -> (Desk, Ran) {
    let desk = Desk::with(&[("test.rules", rules)]);
    let ran = desk.loiter(&format!("verify test.rules --format json --save runs {options}"));
    (desk, ran)
}

fn finding(ran: &Ran, property: &str) -> Json {
    let found = ran.json().into_iter().find(|line| line["property"] == property);
    found.unwrap_or_else(|| panic!("{ran:#?}"))
}

/// The saved run begins with the events of the trace. Gives what the replay printed.
pub fn replay(desk: &Desk, finding: &Json) -> Ran {
    let ran = desk.loiter(&format!("run {} --format jsonl", finding["replay"].as_str().unwrap()));
    assert!(ran.json().starts_with(finding["trace"].as_array().unwrap()), "{finding}\n{ran:#?}");
    ran
}

/// Gives the events of the run that shows the bug.
#[track_caller]
fn found_and_mended(
    rules: &str,
    property: &str,
    [bug, repair]: [&str; 2],
    options: &str,
) -> Vec<String> {
    assert!(rules.contains(bug));
    let (desk, ran) = verify(rules, options);
    let failure = finding(&ran, property);
    assert_eq!((ran.status, &failure["verdict"]), (1, &"fails".into()), "{}", ran.out);
    replay(&desk, &failure);
    let mended = verify(&rules.replace(bug, repair), options).1.fine();
    let is_mended = |line: &Json| line["verdict"] == "holds" || line["property"] == "starved";
    assert!(mended.json().iter().all(is_mended), "{}", mended.out);
    let events = failure["trace"].as_array().unwrap().iter();
    events.map(|event| event["event"].as_str().unwrap().to_owned()).collect()
}

fn count(events: &[String], kind: &str) -> usize {
    events.iter().filter(|event| *event == kind).count()
}

const LATE_CLAIM: &str = "
never seat(Chair, A) & seat(Chair, B) & A != B
Rule sit:
  Pre: .closestOf(chair, Chair, .me) & !seat(Chair, _)
  Action: sit(Chair)
  Add-Deferred: seat(Chair, .me)
  Next-State: seated
Rule give up:
  Action: shrug
  Terminate: yes
Rule go:
  State: seated
  Action: stand
  Terminate: yes
";

#[test]
fn a_claim_made_too_late() {
    let events = found_and_mended(LATE_CLAIM, "never", ["Add-Deferred", "Add"], "");
    assert_eq!(count(&events, "finish"), 2, "the shortest run is two people sitting down");
}

#[test]
fn two_forks_taken_in_either_order() {
    let rules = "
start fork(left), fork(right)
Role diner:
  Max: 2
Rule first fork:
  Pre: .anyOf(fork, Fork) & !holds(_, Fork)
  Action: pick_up(Fork)
  Add: holds(.me, Fork)
  Next-State: one
Rule second fork:
  State: one
  Pre: fork(Fork) & !holds(_, Fork)
  Action: eat(Fork)
  Add: holds(.me, Fork)
  Terminate: yes
";
    let events =
        found_and_mended(rules, "deadlock", [".anyOf(fork, Fork)", "Fork = left"], "--no-faults");
    assert_eq!((count(&events, "start"), count(&events, "finish")), (2, 2));
}

#[test]
fn a_lock_leaked_by_a_failure() {
    let rules = "
Rule speak:
  Pre: !floor(_)
  Action: speak
  Add: floor(taken)
  Del-Deferred: floor(_)
  Cooldown: 1
";
    let events = found_and_mended(rules, "deadlock", ["floor(taken)", "floor(.me)"], "");
    assert_eq!(count(&events, "fail") + count(&events, "cancel"), 1);
    verify(rules, "--no-faults").1.fine();
}

#[test]
fn a_seat_lost_to_a_despawn() {
    let rules = "
Role clerk:
  Tags: staff
Role guest:
  Min: 0
  Max: 2
  Tags: !staff
Rule tidy:
  Role: clerk
  Action: tidy
Rule sit:
  Role: guest
  Pre: .closestOf(chair, Chair, .me) & !seat(Chair, _)
  Action: sit(Chair)
  Add: seat(Chair, .me)
  Terminate: yes
# no way out
";
    let repair = "Rule go:\n  Pre: !chair(_)\n  Terminate: yes";
    let events = found_and_mended(rules, "stuck", ["# no way out", repair], "");
    assert_eq!(count(&events, "despawn"), 2);
}

#[test]
fn a_loop_without_actions() {
    let rules = "
Rule there:
  Pre: .stateOf(Other, default) & Other != .me
  Next-State: there
Rule wait:
  Action: wait
Rule back:
  State: there
  Next-State: default
";
    found_and_mended(
        rules,
        "spinning",
        ["State: there\n  Next", "State: there\n  Action: turn\n  Next"],
        "",
    );
}

#[test]
fn a_sum_with_a_word() {
    let rules = "scene price = 0\nstart tip(2), tip(nothing)\nRule:\n  Pre: .anyOf(tip, Tip)\n  Action: pay(Tip + price)\n";
    found_and_mended(rules, "fault", ["tip(nothing)", "tip(0)"], "");
}

#[test]
fn a_failure_is_told_as_a_story_with_cells() {
    let desk = Desk::with(&[("test.rules", LATE_CLAIM)]);
    let ran = desk.loiter("verify test.rules --actors 2 --no-faults");
    insta::assert_snapshot!(ran.out);
}

#[test]
fn waiting_for_one_more_actor_is_no_deadlock() {
    let rules = "Role any_guest:\n  Max: 9\nRule:\n  Pre: .count(.any(_)) >= 3\n  Action: cheer\n";
    let ran = verify(rules, "--actors 2 --no-faults").1.fine();
    assert_eq!(finding(&ran, "deadlock")["verdict"], "holds");
    assert_eq!(finding(&ran, "unfired-rule")["verdict"], "fails", "and that is only a warning");
}

#[test]
fn what_cannot_be_told_is_unknown() {
    let unknown = |rules: &str, options: &str, words: &str| {
        let (_, ran) = verify(rules, &format!("--actors 1 --no-faults {options}"));
        let never = finding(&ran, "never");
        assert_eq!((ran.status, &never["verdict"]), (3, &"unknown".into()), "{}", ran.out);
        assert!(never["reason"].as_str().unwrap().contains(words), "{never}");
    };
    let counting = "scene sips = 0\nnever sips < 0\nRule:\n  Action: sip\n  Add: sips += 1\n";
    unknown(counting, "--max-states 5000", "`sips` seems to grow without bound");
    unknown(counting, "--max-memory 0", "budget of memory");
    // Only if the longer wait could end first.
    let race = "never late\nRule:\n  Action: .wait(1)\n  Next-State: b\n  Cooldown: 50\n  Add: began(.now)\n\
        Rule:\n  State: b\n  Pre: began(T) & .now >= T + 10\n  Add: late\n  Terminate: no\n  Action: sigh\n\
        Rule:\n  Terminate: yes\n";
    unknown(race, "", "real clock");
    // Only if no tick came between the two times.
    let skipping = "never late\nRule:\n  Pre: .waited >= 9\n  Action: sigh\n  Add: late\n\
        Rule:\n  Pre: .waited >= 1\n  Terminate: yes\n";
    unknown(skipping, "", "real clock");
}

#[test]
fn the_answer_does_not_depend_on_the_number_of_cores() {
    let with = |threads: &str| {
        let mut verify =
            command(&project("scripts"), "verify shop --max-states 3000 --format json");
        verify.env("RAYON_NUM_THREADS", threads).output().unwrap()
    };
    let (one, many) = (with("1"), with("5"));
    assert_eq!((one.status.code(), &one.stdout), (Some(3), &many.stdout));
}

#[test]
fn a_large_stage_is_cut_down_to_its_kinds_of_location() {
    let location = |name, x| {
        format!(
            "[[location]]\nname = '{name}'\nat = [{x}, 0]\n[[actor]]\nname = '{name}_guest'\ncount = 20\nat = [{x}, 0]\n"
        )
    };
    let stage =
        "scripts = ['test.rules']\n".to_owned() + &location("east", 100) + &location("west", -100);
    let desk =
        Desk::with(&[("test.rules", "Rule:\n  Action: wave\n"), ("town.stage.toml", &stage)]);
    let out = desk.loiter("verify .").fine().out;
    assert!(
        out.contains("east, and 1 location like it") && out.contains("east_guest3 (of 20)"),
        "{out}"
    );
}

#[test]
fn the_starter_is_proved() {
    let ran = loiter_in(&project("tools/cli/starter"), "verify . --actors 2 --format json").fine();
    assert!(ran.json().iter().all(|line| line["verdict"] == "holds"), "{}", ran.out);
}

#[test]
fn outside_conversation_lets_a_talker_listen_to_itself() {
    let Some(script) = outside("conversation.tsv") else { return };
    let text = std::fs::read_to_string(script).unwrap()
        + "\n\nDECLARE\tVALUE\nnever\t.doing(Who, listen, Who)\n";
    let desk = Desk::with(&[("conversation.tsv", &text)]);
    let ran = desk.loiter("verify conversation.tsv --no-faults --format json --save .");
    let replayed = replay(&desk, &finding(&ran, "never"));
    let listening =
        replayed.events("start").into_iter().find(|start| start["action"] == "listen").unwrap();
    assert_eq!(listening["actor"], listening["args"][0]);
    assert!(listening["t"].as_f64().unwrap() >= 600.0, "nobody gets up in under ten minutes");
}

#[test]
fn a_moment_with_endless_choices_ends_the_search() {
    let looping = "Rule:\n  Pre: .anyOther(Other)\n  Add: saw(.me, Other)\n  Next-State: default\n";
    assert_eq!(finding(&verify(looping, "").1, "spinning")["verdict"], "fails");
    let out = Desk::with(&[("test.rules", looping)]).loiter("verify test.rules").out;
    assert!(out.contains("and so on") && out.lines().count() < 60, "{out}");
    let crowded = "Rule:\n  Pre: .anyOther(Other)\n  Action: wave(Other)\n";
    let ran = verify(crowded, "--actors 8").1;
    assert!(ran.status == 3 && ran.out.contains("too many random choices"), "{}", ran.out);
}

#[test]
fn a_made_up_cast_may_arrive_late_and_world_counters_change() {
    let late = "never opened & .stateOf(_, default)\nRule:\n  Action: nod\n  Next-State: in\n\
        Rule:\n  State: in\n  Pre: !.stateOf(_, default)\n  Action: talk\n  Add: opened\n";
    let night = "world hour = 12\nnever asleep\nRule:\n  Pre: hour >= 22\n  Action: nap\n  Add: asleep\n\
        Rule:\n  Action: work\n";
    for rules in [late, night] {
        let (desk, ran) = verify(rules, "--no-faults");
        assert_eq!(finding(&ran, "never")["verdict"], "fails", "{rules}");
        replay(&desk, &finding(&ran, "never"));
    }
    let unstarted = "world hour = 12\nwhen hour * 2 > 40\nnever .any(_)\nRule:\n  Action: nap\n";
    assert_eq!(finding(&verify(unstarted, "").1, "never")["verdict"], "unknown");
}

#[test]
fn nothing_holds_that_the_search_did_not_look_at() {
    let verdict = |rules: &str, property: &str| {
        finding(&verify(rules, "--actors 1 --no-faults").1, property)["verdict"].clone()
    };
    let die = "Rule:\n  Action: tip(6 / .floor(.rand(0, 3)))\n";
    assert_eq!(verdict(die, "fault"), "fails");
    let joined = "never began(T) & ended(T)\nRule:\n  Action: blink\n  Add: began(.now)\n  \
        Add-Deferred: ended(.now)\n  Terminate: yes\n";
    assert_eq!(verdict(joined, "never"), "unknown");
    let ages = "never .any(_) & old\nRule:\n  Pre: .waited > 5000000\n  Action: age\n  Add: old\n";
    assert_eq!(verdict(ages, "never"), "fails", "play gets there, since it skips idle time");
}

#[test]
fn a_location_is_not_judged_apart_from_what_the_rest_of_its_stage_does() {
    let verdicts = |church: &str, here: &str, more: &str| {
        let stage = format!(
            "scripts = ['bar.rules', 'church.rules']\n{more}
            [[location]]\nname = 'bar'\nscripts = ['bar']\nprops = [{{ name = 'keg', kind = 'keg' }}]
            [[location]]\nname = 'church'\nscripts = ['church']\nprops = [{{ name = 'pew', kind = 'pew', at = [4, 0] }}]\n{here}
            [[actor]]\nname = 'ana'"
        );
        let bar = "actor drunk(who)\nRule:\n  Action: drink\n  Add: drunk(.me)\n  Terminate: yes\n";
        let files = [("bar.rules", bar), ("church.rules", church), ("a.stage.toml", &stage)];
        let lines = Desk::with(&files).loiter("verify . --no-faults --format json").json();
        let of_church = lines.iter().filter(|line| line["script"] == "church");
        of_church
            .map(|line| line["verdict"].as_str().unwrap().to_owned())
            .take(2)
            .collect::<Vec<_>>()
    };
    let sober = "actor drunk(who)\nnever drunk(_)\nRule:\n  Action: pray\n";
    assert_eq!(verdicts(sober, "", ""), ["fails", "holds"]);
    assert_eq!(verdicts(sober, "inputs = ['drunk(ana)']", ""), ["fails", "holds"]);
    let owning = "location owns(thing)\nnever owns(_)\nRule:\n  Action: pray\n";
    assert_eq!(verdicts(owning, "facts = ['owns(keg)']", ""), ["fails", "holds"]);
    let walking = "prop pew\nRule:\n  Pre: pew(P)\n  Action: go(P)\n  Next-State: there\n\
        Rule:\n  State: there\n  Pre: pew(P) & .distance(.me, P) < 2\n  Action: pray\n";
    assert_eq!(verdicts(walking, "", "")[0], "fails");
    assert_eq!(verdicts(walking, "", "[actions]\ngo = { walk = true }")[0], "unknown");
}

#[test]
fn locations_that_differ_in_what_a_script_measures_are_each_tried() {
    let location = |name, x: i32, gap: i32| {
        format!(
            "[[location]]\nname = '{name}'\nat = [{x}, 0]\nprops = [{{ name = '{name}_fire', kind = 'fire', at = [{}, 0] }}]
            [[actor]]\nname = '{name}_cook'\nat = [{x}, 0]\n", x + gap
        )
    };
    let places = [location("a", 0, 5), location("b", 100, 5), location("c", 200, 1)];
    let stage = "scripts = ['test.rules']\n".to_owned() + &places.concat();
    let rules = "prop fire\nnever fire(F) & .any(A) & .distance(A, F) < 2\nRule:\n  Action: cook\n";
    let ran = Desk::with(&[("test.rules", rules), ("a.stage.toml", &stage)]).loiter("verify .");
    assert!(ran.status == 1 && ran.out.contains("a, and 1 location like it"), "{}", ran.out);
}

#[test]
fn a_built_file_is_verified_without_its_symbols_but_no_run_is_saved() {
    let desk = Desk::with(&[("test.rules", LATE_CLAIM)]);
    desk.loiter("build test.rules -o test.loiter").fine();
    std::fs::remove_file(desk.path("test.loiter.sym")).unwrap();
    desk.loiter("verify test.loiter --no-faults --save runs").refused(1, "not saved");
    assert!(!desk.path("runs").exists());
}
