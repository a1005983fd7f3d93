//! The debugger knows which rule is which, and shows each problem and fact where it belongs.

use serde_json::{Value as Json, json};

use super::client::{Debugger, SECOND, WELL, column, opened, well};

/// The key of each rule, from the top.
fn keys(debugger: &Debugger, edition: usize) -> Vec<Json> {
    column(&debugger.sheets(edition)[0]["rules"], "/key").as_array().unwrap().clone()
}

#[test]
fn rules_of_one_name_are_told_apart_even_when_they_change_places() {
    let sheet =
        |rows: &str| format!("RULE,ROLE,ACTION\n{rows}\nROLE,MIN,MAX\ncook,1,1\nguest,1,1\n");
    let (desk, debugger) = opened(&[("a.csv", &sheet("idle,cook,hum\nidle,guest,hum\n"))]);
    let before = keys(&debugger, 0);
    assert_eq!(column(&debugger.frame(0, "why")["actors"], "/rule"), json!(before));
    let paused = debugger.play(&json!({"time": 1}), &json!([before[1]]), json!([]));
    assert_eq!(
        paused["pause"],
        format!("{} fires “idle”", paused["actors"][1]["name"].as_str().unwrap())
    );
    debugger.save(&desk, "a.csv", &sheet("idle,guest,hum\nidle,cook,hum\n"));
    assert_eq!(json!(keys(&debugger, 1)), json!([before[1], before[0]]));
}

#[test]
fn a_rule_keeps_its_key_when_it_is_moved_renamed_or_edited() {
    let sheet = |rows: &[&str]| format!("RULE,PRECONDITION,ACTION,COOLDOWN\n{}\n", rows.join("\n"));
    let (desk, debugger) =
        opened(&[("a.csv", &sheet(&["greet,.now > 1,wave,5", ",.now > 2,bow,6", ",,hum,"]))]);
    let old = keys(&debugger, 0);
    // For each row of an edit, which of the first three it is.
    let edits: [(&[&str], &[Option<usize>]); 5] = [
        (
            &[",.now > 9,jump,9", "greet,.now > 1,wave,5", ",.now > 2,bow,6", ",,hum,"],
            &[None, Some(0), Some(1), Some(2)],
        ),
        (&[",.now > 2,bow,6", "hail,.now > 1,wave,5", ",,hum,"], &[Some(1), Some(0), Some(2)]),
        (
            &[",.now > 7,spin,7", ",.now > 2,kneel,6", "salute,.now > 1,wave,8", ",,hum,"],
            &[None, Some(1), Some(0), Some(2)],
        ),
        (&[",.now > 2,kneel,6", "salute,.now > 3,nod,1", ",,sing,"], &[Some(1), Some(0), Some(2)]),
        (&[",.now > 2,kneel,6", "other,.now > 4,sit,2", ",,sing,"], &[Some(1), None, Some(2)]),
    ];
    for (edition, (rows, expected)) in (1..).zip(edits) {
        debugger.save(&desk, "a.csv", &sheet(rows));
        let found =
            keys(&debugger, edition).into_iter().map(|key| old.iter().position(|it| *it == key));
        assert_eq!(found.collect::<Vec<_>>(), expected, "{rows:?}");
    }
    assert!(debugger.outline()["rules"].get(old[0].as_str().unwrap()).is_none());
}

#[test]
fn a_problem_is_drawn_only_on_the_table_that_has_it() {
    let (desk, debugger) = well();
    debugger.frame(5 * SECOND, "why");
    let saved = debugger.save(
        &desk,
        "well.rules",
        &format!("#\n#\n#\n{}", WELL.replace("!using(B, _)", "!usin(B, _)")),
    );
    assert_eq!(saved["isBroken"], false);
    assert!(
        column(&debugger.sheets(1)[0]["problems"], "/row").as_array().unwrap().contains(&json!(10))
    );
    let old = debugger.frame(SECOND, "why")["edition"].as_u64().unwrap() as usize;
    assert_eq!(debugger.sheets(old)[0]["problems"], json!([]));
}

#[test]
fn a_broken_stage_is_shown_beside_the_scripts() {
    let stage = "scripts = ['a.rules']\n[[location]]\nname = 'yard'\n[[actor]]\nname = 'ana'\n";
    let (desk, debugger) =
        opened(&[("a.stage.toml", stage), ("a.rules", "Rule a:\n  Action: wave\n")]);
    debugger.save(&desk, "a.stage.toml", &stage.replace("'yard'", "'yard"));
    let sheets = debugger.sheets(0);
    assert_eq!(column(&sheets, "/file"), json!(["a.rules", "a.stage.toml"]));
    assert_eq!(
        json!([sheets[0]["rules"][0]["title"], sheets[1]["problems"][0]["row"]]),
        json!(["a", 3])
    );
}

#[test]
fn a_recording_of_the_text_form_shows_its_keys() {
    let (desk, _) = well();
    desk.loiter("run well.rules --for 2 --record well.rec").fine();
    let cells = column(&Debugger::start(&desk.path(""), "well.rec").sheets(0)[0]["cells"], "/2");
    for line in ["Rule draw:", "  Pre: bucket(B) & !using(B, _)", "  Del-Deferred: using(B, .me)"] {
        assert!(cells.as_array().unwrap().contains(&json!(line)), "{cells}");
    }
}

#[test]
fn a_fact_can_be_copied_from_a_rule_and_a_break_must_be_able_to_stop() {
    let (_desk, debugger) = well();
    let filtered = |filter| {
        let focus = json!({"panel": "facts", "filter": filter});
        column(
            &debugger.ask(json!({"ask": "frame", "at": {"time": 0}, "focus": focus}))["facts"]["rows"],
            "/fact",
        )
    };
    for filter in ["using(B, _)", "!using(Bucket, .me)"] {
        assert_eq!(filtered(filter), json!(["using(bucket1, ana)", "using(bucket2, bo)"]));
    }
    assert_eq!(filtered("bucket(B)"), json!(["bucket(bucket1)", "bucket(bucket2)"]));
    let pattern = |text| debugger.ask(json!({"ask": "pattern", "time": 0, "text": text}));
    assert_eq!(pattern(" using(Bucket,bo)"), "using(_, bo)");
    let refused = [
        ("using(_, anna)", "Nothing is called `anna`. Did you mean `ana`?"),
        ("using(_, , )", "is no fact"),
        ("using(_, ana", "is no fact"),
        ("usin", "Did you mean `using`?"),
        ("using(ana)", "has 2 arguments"),
        ("bucket", "a kind of prop"),
    ];
    for (text, words) in refused {
        assert!(
            pattern(text)["error"].as_str().is_some_and(|it| it.contains(words)),
            "{}",
            pattern(text)
        );
    }
}
