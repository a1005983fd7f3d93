//! What a stage can do beyond its fixed keys, and what it is told when it is wrong.

use serde_json::json;

use crate::harness::{Desk, Ran, loiter_in, project};

const SITTER: &str = "world rain\nRule:\n  Pre: .closestOf(chair, Chair, .me)\n  \
                      Action: sit(Chair, .distance(.me, Chair))\n  Retry: 0\n";

fn play(settings: &str, actor: &str, seconds: u32) -> Ran {
    let stage = format!(
        "scripts = ['sitter.rules']\n{settings}\n[[location]]\nname = 'park'\nradius = 12\n\
         props = [{{ name = 'c1', kind = 'chair' }}]\n[[actor]]\nname = 'ana'\n{actor}"
    );
    let desk = Desk::with(&[("sitter.rules", SITTER), ("park.stage.toml", &stage)]);
    desk.loiter(&format!("run . --for {seconds} --format jsonl"))
}

fn times(ran: &Ran, event: &str) -> Vec<f64> {
    ran.events(event).iter().map(|event| event["t"].as_f64().unwrap()).collect()
}

#[test]
fn an_actor_walks_to_its_target_before_the_action_takes_its_time() {
    let ran =
        play("[actions]\nsit = { seconds = 2, walk = true }", "at = [10, 0]\nspeed = 2", 9).fine();
    let distances: Vec<_> =
        ran.events("start").iter().map(|start| start["args"][1].clone()).collect();
    assert_eq!(times(&ran, "start"), [0.0, 7.0, 9.0]);
    assert_eq!(distances, [10, 0, 0]);
}

#[test]
fn actions_fail_at_their_rate() {
    let ran = play("fail_rate = 0.25", "", 2000).fine();
    assert!((430..570).contains(&ran.events("fail").len()));
}

#[test]
fn only_a_wanderer_strays_into_the_radius() {
    assert_eq!(times(&play("", "at = [14, 0]", 300), "join"), [0.0; 0]);
    assert!(times(&play("", "at = [14, 0]\nwander = 8", 300), "join")[0] > 0.0);
}

#[test]
fn actors_come_and_go() {
    let ran = play("", "at = [50, 0]\narrives = 5\nstays = 10\naway = 20", 70);
    assert_eq!(
        (times(&ran, "spawn"), times(&ran, "despawn")),
        (vec![5.0, 35.0, 65.0], vec![15.0, 45.0])
    );
}

#[test]
fn an_event_can_repeat() {
    let ran = play("", "[[event]]\ntime = 3\nevery = 10\nraise = 'rain'", 30).fine();
    assert_eq!(times(&ran, "raise"), [3.0, 13.0, 23.0]);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    play("facts = ['rian']", "", 1).refused(1, "Did you mean `rain`?");
    play("actions = { sitt = 3 }", "", 1)
        .refused(0, "the action `sitt`, but sitter.rules:2 has `sit`");
    play("actions = { fly = 3 }", "", 1).refused(0, "lists `fly`, which no script plays");
    play("step = 0", "", 1).refused(1, "park.stage.toml:2");
    play("", "assigned = 'prak'", 1).refused(1, "Did you mean `park`?");
    play("", "at = [nan, 0]", 1).refused(1, "finite numbers");
    play("", "[[event]]\ntime = 1\nfail = 'c1'", 1).refused(1, "an actor, not a prop");
    play("", "[[event]]\ntime = 1", 1).refused(1, "exactly one of");
    play("", "tgas = []", 1).refused(2, "an actor has no key `tgas`");
}

#[test]
fn a_value_of_the_wrong_kind_is_told_with_what_to_type() {
    for (settings, actor, status, words) in [
        ("", r#"count = "6""#, 2, "Leave out the quotes: `count = 6`."),
        ("", "count = 2.5", 2, "a whole number, 0 or more, but this is the number 2.5"),
        ("", "count = -1", 2, "a whole number, 0 or more, but this is the number -1"),
        ("", "speed = 99999999999999999999", 2, "too large"),
        ("", r#"tags = "guest""#, 2, r#"`tags = ["guest"]`"#),
        (
            "",
            "tags = [3]",
            2,
            "`tags` should be a list of texts in quotes, but this is the number 3",
        ),
        ("", "outside = 'true'", 2, "`outside = true`"),
        ("", "wander = '4'", 1, "Leave out the quotes: `wander = 4`."),
        ("", "arrives = 10:30:00", 1, "a time of day"),
        ("", "seconds = 30", 2, "move it above the first"),
        ("", "Tags = []", 2, "Did you mean `tags`?"),
        ("", "[event]\ntime = 1", 2, "`[[event]]`, with double brackets"),
        ("", "[[actor]]\ntags = []", 2, "an actor needs the key `name`"),
        ("actions = ['sit']", "", 2, "`[actions]`"),
        ("actions.sit.wlak = true", "", 2, "Did you mean `walk`?"),
        ("actions.sit = '2-6'", "", 1, "`sit = [5, 10]`"),
    ] {
        play(settings, actor, 1).refused(status, words);
    }
}

#[test]
fn no_key_answers_any_kind_of_value_in_a_programmers_words() {
    let tables = [
        ("", "seed step seconds fail_rate facts allow playback"),
        ("[actions.sit]", "seconds walk fail_rate"),
        ("[[location]]", "name at radius scripts facts inputs props"),
        ("[[location]]\n[[location.props]]", "name kind at facing"),
        ("[[actor]]", "name count at facing tags facts assigned arrives stays away speed wander"),
        ("[[event]]", "time every location raise consume fail finish remove despawn stop move to"),
        ("[[draw]]", "step actor rule values"),
        ("[[rand]]", "step address fraction"),
    ];
    let desk = Desk::with(&[("sitter.rules", SITTER)]);
    let values = ["'6'", "-6", "6.5", "true", "2024-01-02", "[[6]]", "{ a = 6 }"];
    for (number, value) in values.iter().enumerate() {
        let lines = |keys: &str| keys.split(' ').map(|key| format!("{key} = {value}\n")).collect();
        let tables = tables.map(|(heading, keys)| [format!("{heading}\n"), lines(keys)].concat());
        desk.write(
            &format!("{number}.stage.toml"),
            format!("scripts = {value}\n{}", tables.concat()),
        );
    }
    let found = desk.loiter("check . --format json").json();
    assert!(found.len() > 150, "{}", found.len());
    for message in found.iter().map(|found| found["message"].as_str().unwrap()) {
        let is_plain = message.contains("` should be ") || message.contains(" has no key `a`");
        assert!(is_plain || message.contains("needs the key"), "{message}");
    }
}

#[test]
fn what_breaks_the_toml_is_named() {
    for (line, words) in [
        ("count =\u{a0}6", "a no-break space (U+00A0)"),
        ("\u{a0}\u{a0}count = 6", "a no-break space"),
        ("count\u{3000}= 6", "an unusual space (U+3000)"),
        ("count = 6\u{200b}", "an invisible character (U+200B)"),
        ("assigned = “park”", "a curly quote (`“`)"),
        ("assigned = \"park”", "a curly quote (`”`)"),
        ("tags = [\n  'é',\n  ‘a’,\n]", "a curly quote (`‘`)"),
        ("at = [−3, 0]", "a typographic dash"),
        ("at = [3，0]", "Type a plain `,`"),
        ("count ＝ 6", "Type a plain `=`"),
        ("assigned = café", "`é` outside quotes"),
        ("assigned = park # a\u{a0}note", "this needs quotes"),
        ("assigned = \"park", "no closing quote"),
        ("assigned = \"scenes\\park\"", "a backslash"),
        ("tags = ['\u{fffd}r']", "Save the file as UTF-8"),
        ("name = 'bo'", "given twice"),
        ("speed = 1,5", "a number has a point"),
        ("arrives = 1:30", "Write a time in seconds"),
        ("tags = ['a' 'b']", "a comma is missing"),
        ("count: 6", "needs a `=`"),
        ("[[actor]", "heading is not whole"),
    ] {
        let ran = play("", line, 1);
        ran.refused(2, words);
        ran.refused(2, "park.stage.toml:");
    }
    play("", "tags = ['“a\u{a0}b”'] # “quoted”", 1).fine();
}

#[test]
fn an_event_that_is_lost_is_not_said_to_be_raised() {
    let rules = "event bell\nevent wave(who)\nscene rings = 0\nRole ringer:\n  Tags: keen\n\
        Rule:\n  Pre: bell & wave(_) & rings > 0\n  Action: ring\n";
    let stage = "scripts = ['a.rules', 'b.rules']\nseconds = 9\n\
        location = [{ name = 'l', scripts = ['a'] }]\n\
        actor = [{ name = 'ana', tags = ['keen'], arrives = 3 }, { name = 'bo', arrives = 5 }]\n\
        event = [{ time = 1, raise = 'bell' }, { time = 2, raise = 'rings += 1' },\
        { time = 4, raise = 'wave(bo)' }, { time = 6, raise = 'wave(bo)' },\
        { time = 7, raise = 'gong' }, { time = 8, raise = 'bell' }]";
    let other = "event gong\nRule:\n  Pre: gong\n  Action: jump\n";
    let desk = Desk::with(&[("a.rules", rules), ("b.rules", other), ("a.stage.toml", stage)]);
    let ran = desk.loiter("run . --format jsonl").fine();
    let lost = ran.events("lost").into_iter().map(|it| json!([it["fact"], it["reason"]]));
    assert_eq!(
        lost.collect::<Vec<_>>(),
        [
            json!(["bell", "no-scene"]),
            json!(["rings += 1", "no-scene"]),
            json!(["wave(bo)", "absent"]),
            json!(["wave(bo)", "outsider"]),
            json!(["gong", "undeclared"]),
        ]
    );
    assert_eq!(times(&ran, "raise"), [8.0]);
    let story = desk.loiter("run .").out;
    assert!(story.contains("bell is lost at l: no scene runs there"), "{story}");
    assert_eq!(story.matches("raises").count(), 1, "{story}");
}

#[test]
fn counted_actors_get_their_own_facts_once_all_that_they_name_has_arrived() {
    let rules = "actor owes(who, whom)\nRule:\n  Pre: owes(.me, Whom)\n  Action: pay(Whom)\n  \
        Del: owes(.me, Whom)\n";
    let stage = "scripts = ['a.rules']\nlocation = [{ name = 'l' }]\nactor = [\
        { name = 'guest', count = 2, facts = ['owes(guest, host)'] }, { name = 'host', arrives = 4 }]";
    let desk = Desk::with(&[("a.rules", rules), ("a.stage.toml", stage)]);
    let starts = desk.loiter("run . --actors 4 --format jsonl").fine().events("start");
    let starts: Vec<_> =
        starts.iter().map(|it| json!([it["t"], it["actor"], it["args"]])).collect();
    assert_eq!(starts, ["guest1", "guest2", "guest1_4"].map(|guest| json!([4, guest, ["host"]])));
}

#[test]
fn a_role_that_is_short_breaks_no_never_in_the_instant_before_its_scene_closes() {
    let folder = project("tests/inputs/never-before-closing");
    let ran = loiter_in(&folder, "run . --format jsonl").fine();
    assert_eq!(ran.events("scene-closing")[0]["reason"], "below-min");
    loiter_in(&folder, "rehearse . --runs 2").fine();
    let file = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    let verdicts = |rules: &str| {
        let desk = Desk::with(&[("carry.rules", rules), ("s.stage.toml", &file("s.stage.toml"))]);
        ["verify .", "verify carry.rules --actors 2"].map(|command| {
            let found = desk.loiter(&format!("{command} --format json")).json();
            found.into_iter().find(|line| line["property"] == "never").unwrap()["verdict"].clone()
        })
    };
    // While a porter pauses after a failure the other carries alone, and that is a true fault.
    assert_eq!(verdicts(&file("carry.rules")), ["fails", "fails"]);
    let rules = file("carry.rules") + "  Retry: 0\n";
    assert_eq!(verdicts(&rules), ["holds", "holds"]);

    // So it is with a `MIN` of 1, since the scene then goes on with one porter.
    assert_eq!(verdicts(&rules.replace("Min: 2", "Max: 2")), ["fails", "fails"]);
}
