//! What the page is told of routines, the day and needs.

use serde_json::{Value as Json, json};

use super::client::{Debugger, SECOND, column, well};
use crate::harness::{Desk, Dice};

/// An hour takes ten seconds, and so does the walk between the two places.
const STAGE: &str = "scripts = ['.']\nseconds = 240\nclock = { day = 240, start = '6:00' }\n\
    [[location]]\nname = 'cottage'\nat = [0, 0]\nradius = 2\nscripts = ['home']\n\
    [[location]]\nname = 'forge'\nat = [14, 0]\nradius = 2\nscripts = ['smithy']\n\
    [[actor]]\nname = 'ana'\nat = [0, 0]\nroutine = 'smith'\n";
const SMITH: &str = "routine\nworld bell\nneed hunger(who) = 0.2 rising 0.1\nlocation nails = 0\n\
    lasts answer = 5, eat = 5, pack = 5\n\n\
    Rule answer:\n  Pre: bell\n  Action: answer\n  Cooldown: 1000\n  Interrupt: pause\n\
    Rule eat:\n  During: 16:00-18:00\n  Pre: hunger(.me) > 0.7 & .place(work, Forge)\n  Action: eat, pack\n  \
    Add-Deferred: hunger(.me) = 0, .at(Forge, nails += 3)\n\
    Rule work:\n  During: 8:00-15:00\n  Pre: .place(work, Forge)\n  Action: .visit(Forge)\n\
    Rule sleep:\n  During: 22:00-6:00\n  Pre: .place(bed, Home)\n  Action: .visit(Home)\n";

fn smithy(more: &str) -> (Desk, Debugger) {
    let desk = Desk::with(&[
        ("smith.rules", SMITH),
        ("home.rules", "offers bed\nlasts doze = 7\nRule doze:\n  Action: doze\n"),
        (
            "smithy.rules",
            "offers work\nlocation nails = 0\nlasts hammer = 7\nRule hammer:\n  Action: hammer\n",
        ),
        ("a.stage.toml", &format!("{STAGE}{more}")),
    ]);
    let debugger = Debugger::start(&desk.path(""), ".");
    (desk, debugger)
}

fn seconds(time: &Json) -> Json {
    time.as_f64().map(|micros| (micros / 1e6).round() as u64).into()
}

/// An actor's spells of a second or more: when each began, what it was, and where.
fn day_of(debugger: &Debugger, actor: &str) -> Json {
    let rows =
        debugger.ask(json!({"ask": "day", "actors": [actor], "from": 0, "to": 239 * SECOND}));
    let spells = rows[0]["spells"].as_array().unwrap().iter();
    let spells = spells.filter(|it| seconds(&it["from"]) != seconds(&it["to"]));
    spells
        .map(|it| json!([seconds(&it["from"]), it["life"]["pastime"], it["life"]["place"]]))
        .collect()
}

fn usual_day() -> Json {
    json!([
        [0, "idle", null],
        [20, "walking", "forge"],
        [30, "at", "forge"],
        [90, "idle", null],
        [100, "busy", null],
        [110, "idle", null],
        [160, "walking", "cottage"],
        [170, "at", "cottage"],
    ])
}

/// When each action began, and its name.
fn actions(debugger: &Debugger) -> Vec<Json> {
    let lanes =
        debugger.ask(json!({"ask": "lanes", "actors": ["ana"], "from": 0, "to": 239 * SECOND}));
    let actions = lanes[0]["actions"].as_array().unwrap().iter();
    actions.map(|it| json!([seconds(&it["from"]), it["text"], it["outcome"]])).collect()
}

fn meddle(debugger: &Debugger, time: u64, event: Json) {
    let answer = debugger.ask(json!({"ask": "meddle", "time": time * SECOND, "event": event}));
    assert!(answer.is_number(), "{answer}");
}

#[test]
fn the_day_view_tells_places_walking_and_idleness_apart() {
    let (_desk, debugger) = smithy("");
    assert_eq!(day_of(&debugger, "ana"), usual_day());
    let lives = &debugger.outline()["run"]["lives"];
    assert_eq!(lives["hours"], json!([{"time": 0, "hours": 6.0, "dayLength": 240 * SECOND}]));
    assert_eq!(column(&lives["places"], "/kind"), json!(["home", "smithy"]));
    let walking = &debugger.frame(25 * SECOND, "why")["actors"][0]["life"];
    assert_eq!(json!([walking["place"], walking["reason"]]), json!(["forge", "work"]));
    assert_eq!(well().1.outline()["run"]["lives"], Json::Null);
}

#[test]
fn the_stack_shows_what_is_paused_and_the_table_lights_a_routine() {
    let (_desk, debugger) = smithy("[[event]]\ntime = 40\nraise = 'bell'\n");
    let stack = |time| {
        let frame = debugger.frame(time * SECOND, "why");
        let tasks = frame["stack"].as_array().unwrap().iter();
        let task = |it: &Json| {
            json!([it["title"], it["progress"], it["isPaused"], seconds(&it["since"]), it["depth"]])
        };
        tasks.map(task).collect::<Json>()
    };
    assert_eq!(stack(25), json!([["work", "on the way to forge", false, 20, 0]]));
    assert_eq!(
        stack(42),
        json!([
            ["answer", "answer", false, 40, 0],
            ["work", "at forge", true, 20, 0],
            ["hammer", "hammer", true, 37, 1]
        ])
    );
    let ana = &debugger.frame(50 * SECOND, "why")["actors"][0];
    assert_eq!(ana["running"], json!([debugger.key("work"), debugger.key("hammer")]));
    let table = debugger.ask(json!({"ask": "table", "edition": 0}));
    let sheet = table.as_array().unwrap().iter().find(|it| it["file"] == "smith.rules").unwrap();
    assert_eq!(
        json!([sheet["rules"][2]["key"], sheet["rules"][2]["rows"][0]]),
        json!([debugger.key("work"), 17])
    );
}

#[test]
fn a_need_is_plotted_exactly_and_only_its_jumps_are_changes() {
    let (_desk, debugger) = smithy("");
    let needs =
        debugger.ask(json!({"ask": "needs", "actor": "ana", "from": 0, "to": 150 * SECOND}));
    let points = needs[0]["points"].as_array().unwrap().iter();
    let points: Json = points.map(|point| json!([seconds(&point[0]), point[1]])).collect();
    assert_eq!(points, json!([[0, 0.2], [80, 1.0], [110, 1.0], [110, 0.0], [150, 0.4]]));
    assert_eq!(debugger.frame(30 * SECOND, "why")["needs"], json!({"hunger": 0.5}));

    let pause = |from: u64, rules: Json, facts: Json| {
        let go = json!({"by": "playing", "to": 230 * SECOND, "breaks": {"rules": rules, "facts": facts}});
        let frame = debugger.go(&json!({"time": from * SECOND}), go);
        json!([seconds(&frame["at"]["time"]), frame["pause"]])
    };
    assert_eq!(pause(1, json!([]), json!(["hunger"])), json!([110, "ana sets hunger(ana) to 0"]));
    assert_eq!(pause(111, json!([]), json!(["hunger"])), json!([230, null]));
    meddle(&debugger, 130, json!({"raise": "hunger(ana) = 0.9"}));
    assert_eq!(
        pause(111, json!([]), json!(["hunger"])),
        json!([130, "(game) sets hunger(ana) to 0.9"])
    );
    // The second action of a sequence is no firing.
    assert_eq!(pause(1, json!([debugger.key("eat")]), json!([])), json!([100, "ana fires “eat”"]));
    assert_eq!(pause(101, json!([debugger.key("eat")]), json!([])), json!([230, null]));

    let facts = &debugger.frame(120 * SECOND, "facts")["facts"]["rows"];
    let nails = facts.as_array().unwrap().iter().find(|row| row["fact"] == "nails").unwrap();
    let origin = &nails["origin"];
    assert_eq!(
        json!([nails["holder"], origin["who"], origin["title"]]),
        json!(["forge", "ana", "eat"])
    );
}

#[test]
fn the_unseen_and_a_skip_are_shown_as_if_they_were_seen() {
    let seen = actions(&smithy("").1);
    let comes_and_goes =
        "[[event]]\ntime = 24\nunseen = 'ana'\n[[event]]\ntime = 53\nseen = 'ana'\n";
    for more in ["unseen = true\n", "[[event]]\ntime = 24\nskip = 150\n", comes_and_goes] {
        let (_desk, debugger) = smithy(more);
        assert_eq!(actions(&debugger), seen, "{more}");
        let mut day = day_of(&debugger, "ana");
        day.as_array_mut()
            .unwrap()
            .dedup_by(|one, other| (&one[1], &one[2]) == (&other[1], &other[2]));
        assert_eq!(day, usual_day(), "{more}");
        let doing = &debugger.frame(50 * SECOND, "why")["actors"][0]["doing"];
        assert_eq!(json!([doing["text"], doing["isPlayedByTheGame"]]), json!(["hammer", false]));
        let skips = debugger.outline()["run"]["lives"]["skips"].clone();
        assert_eq!(
            skips == json!([{"from": 24 * SECOND, "to": 174 * SECOND}]),
            more.contains("skip")
        );
    }
}

#[test]
fn a_day_is_the_same_in_whatever_order_it_is_scrubbed() {
    let more = "[[event]]\ntime = 40\nraise = 'bell'\n[[event]]\ntime = 95\nskip = 80\n";
    let ((_desk, straight), (_other, scrubbed)) = (smithy(more), smithy(more));
    let frame =
        |debugger: &Debugger, time| ["why", "facts", "story"].map(|it| debugger.frame(time, it));
    let mut frames: Vec<_> =
        (0..30).map(|at| at * 7_950_000).map(|it| (it, frame(&straight, it))).collect();
    Dice::new(1).shuffle(&mut frames);
    for (time, wanted) in frames {
        assert_eq!(frame(&scrubbed, time), wanted);
    }
}

#[test]
fn meddling_and_saving_change_the_rest_of_the_day() {
    let (desk, debugger) = smithy("");
    meddle(&debugger, 50, json!({"suspend": "ana"}));
    meddle(&debugger, 60, json!({"set_time": "22:00"}));
    meddle(&debugger, 70, json!({"resume": "ana"}));
    meddle(&debugger, 100, json!({"despawn": "ana"}));
    let day = day_of(&debugger, "ana");
    let rest = json!([[50, "suspended", null], [70, "walking", "cottage"], [80, "at", "cottage"]]);
    assert_eq!(day.as_array().unwrap()[3..], rest.as_array().unwrap()[..]);
    assert_eq!(column(&debugger.outline()["run"]["lives"]["hours"], "/hours"), json!([6.0, 22.0]));
    (0..4).for_each(|_| _ = debugger.ask(json!({"ask": "undo"})));
    assert_eq!(day_of(&debugger, "ana"), usual_day());

    debugger.frame(120 * SECOND, "why");
    let saved = debugger.save(&desk, "smith.rules", &SMITH.replace("22:00-6:00", "20:00-6:00"));
    assert_eq!(saved["news"], "Reloaded.");
    assert_eq!(day_of(&debugger, "ana")[6], json!([140, "walking", "cottage"]));
}

#[test]
fn an_unmet_expectation_is_marked_and_pauses_it() {
    let expect = |hour: &str| format!("[[expect]]\nat = '{hour}'\nthat = '.where(ana, forge)'\n");
    let (_desk, debugger) = smithy(&(expect("10:00") + &expect("20:00")));
    let run = &debugger.outline()["run"];
    assert_eq!(
        json!([run["marks"][0]["kind"], run["marks"][0]["time"]]),
        json!(["unmet", 140 * SECOND])
    );
    let shortfalls = column(&run["lives"]["expectations"], "/outcomes/0/shortfall");
    assert!(
        shortfalls[0].is_null() && shortfalls[1].as_str().unwrap().contains(".where(ana, forge)")
    );
    let go = json!({"by": "playing", "to": 200 * SECOND, "breaks": {"rules": [], "facts": []}});
    let frame = debugger.go(&json!({"time": SECOND}), go);
    assert_eq!(json!([frame["at"]["time"], frame["isFault"]]), json!([140 * SECOND, true]));
}

#[test]
fn a_stage_needs_no_location_and_a_routine_can_fault() {
    let desk = Desk::with(&[
        (
            "a.rules",
            "routine\nactor n(who) = 0\nRule sum:\n  During: 8:05-9:00\n  Pre: 1 / n(.me) > 0\n  Action: sum\n",
        ),
        (
            "a.stage.toml",
            "scripts = ['a.rules']\nseconds = 20\n[[actor]]\nname = 'ana'\nroutine = 'a'\n",
        ),
    ]);
    let debugger = Debugger::start(&desk.path(""), ".");
    let run = &debugger.outline()["run"];
    assert_eq!(json!([run["actors"], run["marks"][0]["kind"]]), json!([["ana"], "fault"]));
    let frame = debugger.frame(SECOND, "why");
    assert_eq!(frame["why"]["free"], "ana is in no scene: no rule of its routine is running.");
    assert_eq!(frame["why"]["rules"][0]["condition"], json!(["", "8:05-9:00", ""]));
}

#[test]
fn a_recording_has_a_day_view_too() {
    let (desk, _) = smithy("[[event]]\ntime = 95\nskip = 80\n");
    desk.loiter("run . --record day.rec").fine();
    let mut day = day_of(&Debugger::start(&desk.path(""), "day.rec"), "actor0").to_string();
    day = day.replace("location0", "cottage").replace("location1", "forge");
    assert_eq!(day, usual_day().to_string());
}

#[test]
fn the_stack_is_a_tree_with_the_steps_of_a_plan() {
    let desk = Desk::with(&[("baker.rules", crate::tasks_in_tools::BAKER)]);
    let frame = Debugger::start(&desk.path(""), "baker.rules").frame(3 * SECOND / 2, "why");
    let stack = &frame["stack"];
    assert_eq!(column(stack, "/title"), json!(["work", "plan it", "sweep"]));
    assert_eq!(column(stack, "/depth"), json!([0, 1, 2]));
    assert_eq!(column(&stack[1]["steps"], "/stage"), json!(["done", "now", "ahead"]));
    assert_eq!(column(&stack[1]["steps"], "/cost"), json!([2.0, 1.0, 0.5]));
}
