//! How the stage plays actions, the unseen, and what a game does to its world.

use loiter_project::load;
use serde_json::json;

use super::{PLACES, SETTINGS, SMITH, SMITHY, VILLAGER, desk, event, hamlet, play, starts, times};
use crate::harness::{Desk, Ran};

#[test]
fn go_to_walks_to_the_centre_and_other_actions_take_what_lasts_says() {
    let ran = play("", 100).fine();
    assert_eq!((starts(&ran, "go_to"), times(&ran, "join")), (vec![10.0], vec![30.1]));
    let gaps: Vec<f64> = starts(&ran, "hammer").windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(gaps.len() > 10 && gaps.iter().all(|gap| (2.99..6.11).contains(gap)), "{gaps:?}");
    assert!(gaps.iter().any(|gap| (gap - gaps[0]).abs() > 0.5), "{gaps:?}");
    let walk = &ran.events("start").into_iter().find(|start| start["action"] == "go_to").unwrap();
    assert_eq!((&walk["args"], walk.get("location")), (&json!(["forge"]), None));
    assert_eq!(ran.err, "");
}

#[test]
fn the_stages_times_count_for_more_than_lasts_but_a_fail_rate_leaves_them() {
    let arrival = "[[expect]]\nat = '9:00'\nthat = '.distance(smith, forge) < 0.01'";
    let timed = hamlet("actions = { go_to = 4, hammer = 10 }", arrival);
    let ran = timed.loiter("run . --for 40 --format jsonl").fine();
    assert_eq!((starts(&ran, "hammer"), times(&ran, "met")), (vec![14.1, 24.1, 34.1], vec![20.0]));

    let rates = hamlet("actions = { go_to = { fail_rate = 0 }, hammer = { fail_rate = 0 } }", "");
    assert_eq!(rates.loiter("run . --for 100 --format jsonl").out, play("", 100).out);
}

#[test]
fn a_go_to_of_a_build_without_lives_is_an_action_like_any_other() {
    let rules = "Rule:\n  Pre: .closestOf(chair, C, .me)\n  Action: go_to(C)\n";
    let stage = "scripts = ['a.rules']\nactor = [{ name = 'ana' }]\n\
        location = [{ name = 'l', props = [{ name = 'c', kind = 'chair', at = [14, 0] }] }]";
    let desk = Desk::with(&[("a.rules", rules), ("a.stage.toml", stage)]);
    assert_eq!(starts(&desk.loiter("run . --for 2 --format jsonl"), "go_to"), [0.0, 1.0, 2.0]);
    assert!(!desk.loiter("run . --for 2").out.contains("day"));
}

fn tracks(desk: &Desk) -> Vec<String> {
    let mut production = load(&desk.path("v.stage.toml"), None, None).content.unwrap();
    production.stage.seconds = 500.0;
    crate::lives::tracks(&production)
}

#[test]
fn people_are_in_the_same_places_whether_seen_unseen_or_skipped() {
    let others =
        "[[actor]]\nname = 'hand'\ncount = 3\nat = [3, 17]\nspeed = 0.9\nroutine = 'villager'\n\
        facts = ['home(hand, cottage)', 'job(hand, forge)']\n\
        [[actor]]\nname = 'tramp'\nat = [9, 0]\nwander = 9\n"
            .to_owned()
            + &event(17, "move = 'smith'; to = [5, 30]")
            + &event(22, "raise = 'whistle'; actor = 'hand2'");
    let all = "['smith', 'hand', 'tramp']";
    let seen = tracks(&hamlet("", &others));
    for visitor in ["smith", "hand3", "tramp"] {
        assert!(seen.iter().any(|it| it.contains(visitor) && it.contains("cottage")), "{visitor}");
    }
    for hiding in [
        event(0, &format!("unseen = {all}")),
        event(13.3, "skip = 400"),
        event(1, &format!("every = 14; unseen = {all}"))
            + &event(7.7, &format!("every = 14; seen = {all}")),
    ] {
        let hidden = tracks(&hamlet("", &format!("{others}{hiding}")));
        assert_eq!(seen.iter().zip(&hidden).find(|(one, other)| one != other), None, "{hiding}");
    }
}

#[test]
fn nothing_is_told_of_the_unseen_and_an_action_goes_on_where_it_had_got_to() {
    let desk = hamlet("", &format!("unseen = true\n{}", event(18, "seen = 'smith'")));
    let ran = desk.loiter("run . --for 31 --format jsonl -v").fine();
    let told: Vec<_> = ran.json().into_iter().filter(|line| line["actor"] == "smith").collect();
    assert_eq!(
        json!([told[0]["t"], told[0]["action"], told[0]["elapsed"]]),
        json!([18, "go_to", 8])
    );
    assert_eq!(times(&ran, "join"), [30.1]);
}

#[test]
fn events_inside_a_skip_happen_in_their_turn() {
    let rest = event(5, "skip = 100")
        + &event(40, "suspend = 'smith'")
        + "[[expect]]\nat = '10:30'\nthat = '.where(smith, forge)'\n\
           [[expect]]\nat = '11:30'\nthat = '.where(smith, forge)'";
    let ran = hamlet("", &rest).loiter("run . --for 110 --format jsonl -v");
    let inside =
        ran.json().into_iter().filter(|it| (5.1..105.0).contains(&it["t"].as_f64().unwrap()));
    let inside: Vec<_> = inside.map(|it| json!([it["t"], it["event"]])).collect();
    assert_eq!(inside, [json!([35, "met"]), json!([40, "suspend"]), json!([45, "unmet"])]);
}

#[test]
fn a_held_location_pauses_its_actions() {
    let ran = play(&(event(31, "hold = 'forge'") + &event(50, "release = 'forge'")), 51).fine();
    assert_eq!(starts(&ran, "hammer"), [30.1, 50.0]);
    assert_eq!(ran.events("cancel").last().unwrap()["reason"], "paused");
}

#[test]
fn a_routine_can_be_suspended_ended_and_given() {
    let events = [
        event(15, "suspend = 'smith'"),
        event(25, "resume = 'smith'"),
        event(50, "end_routine = 'smith'"),
        event(60, "give = 'smith'; routine = 'villager'"),
    ];
    let ran = play(&events.concat(), 61).fine();
    // Without a routine he is cast like anybody who stands there.
    assert_eq!((starts(&ran, "go_to"), times(&ran, "leave")), (vec![10.0, 25.0], vec![50.0, 60.0]));
    assert_eq!(times(&ran, "join")[0], 40.1);
    assert_eq!(
        ran.events("give")[0],
        json!({"t": 60, "event": "give", "name": "smith", "script": "villager"})
    );
}

#[test]
fn an_actor_can_be_retagged_and_assigned() {
    let rest = "[[actor]]\nname = 'kit'\ntags = ['child']\nat = [99, 0]\n".to_owned()
        + &event(1, "assign = 'kit'; to = 'forge'")
        + &event(3, "retag = 'kit'; tags = []")
        + &event(5, "unassign = 'kit'")
        + &event(6, "remove = 'kit'");
    let ran = play(&rest, 25).fine();
    assert_eq!((times(&ran, "join"), times(&ran, "leave"), &*ran.err), (vec![3.0], vec![6.0], ""));
}

#[test]
fn the_clock_can_be_set_and_the_story_shows_it() {
    let desk = hamlet("", &event(35, "set_time = '23:00'; on_day = 4"));
    let story = desk.loiter("run . --for 50").fine().out;
    assert!(story.contains("0:10.0  day 0  8:00  smith    go_to(forge)"), "{story}");
    assert!(story.contains("0:35.0  day 4 23:00  smith    go_to(cottage)"), "{story}");
    assert!(story.contains("0:50.0  day 5  0:30  (end)"), "{story}");
}

#[test]
fn an_event_reaches_one_routine_and_the_stage_can_fail_its_action() {
    let rest = event(12, "raise = 'whistle'; actor = 'smith'")
        + &event(13, "fail = 'smith'")
        + &event(14, "end_routine = 'smith'")
        + &event(15, "raise = 'whistle'; actor = 'smith'");
    let ran = play(&rest, 16).fine();
    assert_eq!((starts(&ran, "look"), times(&ran, "fail")), (vec![12.0], vec![13.0]));
    assert_eq!(ran.events("lost")[0]["reason"], "no-routine");
}

#[test]
fn an_actor_wanders_only_while_it_has_no_routine() {
    let stage = "scripts = ['villager.rules']\nclock = { day = 240, start = '0:00' }\n\
        actor = [{ name = 'a', routine = 'villager', wander = 30 }, { name = 'b', routine = 'villager' }]\n\
        event = [{ time = 50, end_routine = 'a' }]\n\
        expect = [{ during = '0:00-5:00', that = '.distance(a, b) = 0' }, { by = '6:00', that = '.distance(a, b) > 1' }]";
    let ran = desk(stage).loiter("run . --for 60 --format jsonl").fine();
    assert_eq!((ran.events("met").len(), &*ran.err), (2, ""));
}

#[test]
fn a_location_adds_offers_and_by_default_has_no_routine_among_its_scripts() {
    let seeker = "routine\nRule:\n  Pre: .place(roof, Roof)\n  Action: .visit(Roof)\n";
    let stage = "scripts = ['.']\nactor = [{ name = 'ana', routine = 'seeker' }]\n\
        location = [{ name = 'barn', at = [70, 0], offers = ['roof'] }]";
    let files = [
        ("seeker.rules", seeker),
        ("barn.rules", "Rule:\n  Action: sit\n"),
        ("a.stage.toml", stage),
    ];
    let desk = Desk::with(&files);
    let ran = desk.loiter("run . --for 51 --format jsonl").fine();
    assert_eq!((starts(&ran, "sit"), &*ran.err), (vec![50.1], ""));
    desk.loiter("check .").fine();
}

#[test]
fn a_locations_name_is_a_word_where_no_place_is_declared() {
    let rules =
        "routine\nactor trade(who, craft)\nRule:\n  Pre: trade(.me, forge)\n  Action: boast\n";
    let desk = desk(&format!(
        "{SETTINGS}{PLACES}{SMITH}[[actor]]\nname = 'bo'\nroutine = 'boaster'\nfacts = ['trade(bo, forge)']"
    ));
    desk.write("boaster.rules", rules);
    assert_eq!(starts(&desk.loiter("run . --for 0 --format jsonl").fine(), "boast"), [0.0]);
}

#[test]
fn a_run_with_lives_survives_resaving_and_replays() {
    let events = [
        event(12, "unseen = 'smith'"),
        event(41, "seen = 'smith'"),
        event(50, "hold = 'forge'"),
        event(55, "release = 'forge'"),
        event(60, "skip = 95"),
        event(200, "set_time = '9:00'"),
    ];
    let desk = hamlet("", &events.concat());
    let ran = desk.loiter("run . --for 240 --format jsonl -v --record a.rec").fine();
    assert_eq!(desk.loiter("run . --for 240 --format jsonl -v --resave-every 0.7").out, ran.out);
    let of_the_actor = |ran: &Ran| {
        let lines = ran.json().into_iter().filter(|line| line.get("actor").is_some());
        lines
            .map(|it| json!([it["t"], it["event"], it["action"], it["elapsed"]]))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        of_the_actor(&desk.loiter("replay a.rec --format jsonl -v").fine()),
        of_the_actor(&ran)
    );
    let story = desk.loiter("replay a.rec").out;
    assert!(story.contains("0:10.0  day 0  8:00  actor0     go_to(location1)"), "{story}");
    assert!(story.contains("4:00.0  day 1 13:00  (end)"), "{story}");
}

#[test]
fn a_routine_without_a_stage_gets_actors_and_a_note() {
    let ran =
        Desk::with(&[("villager.rules", VILLAGER)]).loiter("run . --for 1 --format jsonl").fine();
    assert_eq!(starts(&ran, "idle"), [0.0; 3]);
    assert!(ran.err.contains("visits need places") && !ran.err.contains("no scene"), "{}", ran.err);
}

#[test]
fn a_stage_that_is_written_back_keeps_what_it_says_of_lives() {
    let events = [
        "skip = 3",
        "set_time = '9:30'; on_day = 2",
        "hold = 'l'",
        "release = 'l'",
        "unseen = 'a'",
        "seen = 'a'",
        "retag = 'a'; tags = ['x']",
        "assign = 'a'; to = 'l'",
        "unassign = 'a'",
        "suspend = 'a'",
        "resume = 'a'",
        "end_routine = 'a'",
        "give = 'a'; routine = 'villager'",
        "raise = 'whistle'; actor = 'a'",
    ];
    let desk = desk(&format!(
        "{SETTINGS}location = [{{ name = 'l', offers = ['roof'] }}]\n\
         actor = [{{ name = 'a', routine = 'villager', unseen = true, facts = ['home(a, l)'] }}]\n{}",
        events.map(|keys| event(1, keys)).concat()
    ));
    let read = |name| load(&desk.path(name), None, None).content.unwrap();
    let first = read("v.stage.toml");
    desk.write("copy.stage.toml", first.witness_file(&desk.path("")));
    let (one, other) = (first.stage, read("copy.stage.toml").stage);
    assert!(one.cues == other.cues && one.actors == other.actors && one.clock == other.clock);
    assert_eq!(one.locations[0].offers, other.locations[0].offers);
}

#[test]
fn a_polite_leave_that_runs_out_of_time_is_told() {
    let desk = hamlet("", "");
    desk.write(
        "smithy.rules",
        format!("closing 9\nlasts tidy = 40\n{}Rule:\n  State: closing\n  Action: tidy\n", SMITHY),
    );
    let ran = desk.loiter("run . --for 120 --format jsonl").fine();
    let cut = &ran.events("cut-short")[0];
    assert_eq!(json!([cut["t"], cut["action"], cut["closing_seconds"]]), json!([109, "tidy", 9]));
    assert!(ran.err.contains("declare `closing 18`"), "{}", ran.err);
}
