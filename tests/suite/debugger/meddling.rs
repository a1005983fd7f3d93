//! Meddling lands where it is shown, outlives saves, and can be taken back.

use serde_json::{Value as Json, json};

use super::client::{Debugger, SECOND, WELL, column, opened, well};
use crate::harness::Desk;

fn set_up() -> (Desk, Debugger) {
    let (desk, debugger) = well();
    debugger.meddle(4 * SECOND, json!({"despawn": "ana"}));
    debugger.meddle(6 * SECOND, json!({"raise": "bell"}));
    debugger.frame(2 * SECOND, "why");
    (desk, debugger)
}

fn present(debugger: &Debugger, time: u64) -> Json {
    column(&debugger.frame(time, "why")["actors"], "/name")
}

#[test]
fn later_meddling_plays_again_under_a_saved_script() {
    let (desk, debugger) = set_up();
    let saved = debugger.save(
        &desk,
        "well.rules",
        &format!("# A note\n{}", WELL.replace("look_up", "jump")),
    );
    assert_eq!(saved["news"], "Reloaded. Your meddling plays again.");
    assert_eq!(debugger.marks(), json!(["Reloaded", "despawn ana", "raise bell"]));
    assert!(debugger.doings(7 * SECOND).to_string().contains("jump"));
    assert_eq!(present(&debugger, 7 * SECOND), json!(["bo", "cy"]));

    debugger.frame(0, "why");
    debugger.save(&desk, "well.rules", &WELL.replace("bell", "gong"));
    let marks = debugger.outline()["run"]["marks"].take();
    assert_eq!(column(&marks, "/text"), json!(["despawn ana", "raise bell"]));
    assert!(
        marks[1]["trouble"].as_str().unwrap().starts_with("It cannot be played now"),
        "{marks}"
    );
    debugger.save(&desk, "well.rules", WELL);
    assert!(debugger.doings(7 * SECOND).to_string().contains("look_up"));
}

#[test]
fn a_changed_stage_or_a_stray_file_loses_no_meddling() {
    let stage = "scripts = ['.']\n[[location]]\nname = 'yard'\nscripts = ['a']\n[[actor]]\nname = 'ana'\n[[actor]]\nname = 'bo'\n";
    let (desk, debugger) =
        opened(&[("a.stage.toml", stage), ("a.rules", "Rule a:\n  Action: wave\n")]);
    debugger.meddle(4 * SECOND, json!({"despawn": "ana"}));
    debugger.frame(2 * SECOND, "why");
    assert_eq!(
        debugger.save(&desk, "copy.stage.toml", stage)["news"],
        "Nothing that plays has changed."
    );
    debugger.save(&desk, "copy.rules", "Rule a:\n  Action: bow\n");
    debugger.save(&desk, "a.stage.toml", &format!("{stage}[[actor]]\nname = 'cy'\n"));
    assert_eq!(present(&debugger, 5 * SECOND), json!(["bo", "cy"]));
}

#[test]
fn a_save_lands_where_the_tab_in_use_is() {
    let (desk, debugger) = well();
    for (id, seconds, is_in_use) in
        [("other", 30, true), ("own", 1, true), ("own", 2, false), ("other", 40, false)]
    {
        let tab = json!({"id": id, "isInUse": is_in_use});
        debugger.ask(json!({"ask": "frame", "at": {"time": seconds * SECOND}, "tab": tab}));
    }
    let saved = debugger.save(&desk, "well.rules", &WELL.replace("hum", "sing"));
    assert_eq!(saved["run"]["marks"][0]["time"], 2 * SECOND);
}

#[test]
fn what_is_refused_or_would_change_nothing_says_so_and_leaves_the_run_alone() {
    let stage = "scripts = ['a.rules']\n[[location]]\nname = 'yard'\n[[actor]]\nname = 'ana'\n[[actor]]\nname = 'bo'\narrives = 20\n";
    let script = "actor dirty(who)\nRule wash:\n  Pre: dirty(.me)\n  Action: .wait(100)\n";
    let (_desk, debugger) = opened(&[("a.stage.toml", stage), ("a.rules", script)]);
    assert_eq!(debugger.meddle(10 * SECOND, json!({"raise": "dirty(ana)"})), 10 * SECOND);
    let cases = [
        (2, json!({"raise": "rain"}), "rain"),
        (2, json!({"raise": "dirty(bo)"}), "That would change nothing: dirty(bo) is lost"),
        (2, json!({"consume": "dirty(ana)"}), "`dirty(ana)` is not there"),
        (2, json!({"despawn": "bo"}), "nobody for it to act on"),
        (12, json!({"raise": "dirty(ana)"}), "`dirty(ana)` is so already"),
        (12, json!({"fail": "ana"}), "ana has no action that the game plays"),
    ];
    for (seconds, event, words) in cases {
        let answer = debugger.meddle(seconds * SECOND, event);
        assert!(answer["error"].as_str().is_some_and(|it| it.contains(words)), "{answer}");
        assert_eq!(debugger.marks(), json!(["raise dirty(ana)"]));
    }
    debugger.meddle(5 * SECOND, json!({"despawn": "ana"}));
    let trouble = debugger.outline()["run"]["marks"][1]["trouble"].take();
    assert!(
        trouble.as_str().is_some_and(|it| it.starts_with("It changes nothing now")),
        "{trouble}"
    );
}

#[test]
fn between_two_rules_it_fails_the_action_that_is_shown() {
    let script = "Role any:\n  Min: 2\n  Max: 2\nRule eat:\n  Pre: served(.me)\n  Action: eat\n  Interrupt: yes\n\
        Rule serve:\n  Pre: cooked(.me) & .anyOther(Guest) & !served(Guest)\n  Action: serve\n  Add: served(Guest)\n\
        Rule cook:\n  Pre: !cooking\n  Action: .wait(0.5)\n  Add: cooking\n  Add-Deferred: cooked(.me)\n\
        Rule watch:\n  Action: watch\n";
    let (_desk, debugger) = opened(&[("a.rules", script)]);
    let between =
        debugger.go(&json!({"time": 100_000}), json!({"by": "rule", "back": false, "actor": null}));
    assert_eq!(column(&between["actors"], "/doing/text")[1], "watch");
    let (time, entry) = (&between["at"]["time"], &between["at"]["entry"]);
    debugger.ask(json!({"ask": "meddle", "time": time, "entry": entry, "event": {"fail": "bo"}}));
    let story = debugger.panel(&json!({"time": SECOND}), "bo", "story").to_string();
    assert!(story.contains("fails at watch") && !story.contains("fails at eat"), "{story}");
}

#[test]
fn a_guest_keeps_its_name_when_another_is_added_before_it() {
    let (_desk, debugger) = well();
    let guest =
        |time| debugger.ask(json!({"ask": "guest", "time": time, "location": "here", "tags": []}));
    guest(5 * SECOND);
    debugger.meddle(6 * SECOND, json!({"despawn": "guest1"}));
    guest(2 * SECOND);
    assert_eq!(present(&debugger, 7 * SECOND), json!(["ana", "bo", "cy", "guest2"]));
}

#[test]
fn every_change_can_be_taken_back_and_made_again() {
    let (desk, debugger) = well();
    let run = || {
        json!([debugger.frame(7 * SECOND, "facts"), debugger.marks(), debugger.outline()["seed"]])
    };
    let changes: [&dyn Fn() -> Json; 5] = [
        &|| debugger.meddle(4 * SECOND, json!({"despawn": "ana"})),
        &|| debugger.meddle(SECOND, json!({"raise": "bell"})),
        &|| debugger.save(&desk, "well.rules", &WELL.replace("draw(B)", "haul(B)")),
        &|| {
            debugger
                .ask(json!({"ask": "drop", "act": 1, "revision": debugger.outline()["revision"]}))
        },
        &|| debugger.ask(json!({"ask": "restart", "seed": "9"})),
    ];
    let mut runs = vec![run()];
    for change in changes {
        change();
        assert!(!runs.contains(&run()));
        runs.push(run());
    }
    for (way, expected) in runs
        .iter()
        .rev()
        .skip(1)
        .map(|it| ("undo", it))
        .chain(runs[1..].iter().map(|it| ("redo", it)))
    {
        assert!(debugger.ask(json!({"ask": way})).is_string());
        assert_eq!(run(), *expected, "{way}");
    }
}
