//! `[[expect]]`

use serde_json::json;

use super::{event, hamlet, play, times};

fn expect(when: &str, that: &str) -> String {
    format!("[[expect]]\n{}'\nthat = '{that}'\n", when.replacen(' ', " = '", 1))
}

/// Each verdict's time and event.
fn verdicts(rest: &str, seconds: u32) -> String {
    let ran = play(rest, seconds);
    assert!(!ran.out.is_empty(), "{}", ran.err);
    let all = ran.json().into_iter().filter_map(|line| {
        let event =
            line["event"].as_str().filter(|it| ["met", "unmet", "unchecked"].contains(it))?;
        Some(format!("{event} {}", line["t"]))
    });
    all.collect::<Vec<_>>().join(", ")
}

#[test]
fn an_expectation_is_checked_on_every_day() {
    let at_work = ".where(smith, forge)";
    assert_eq!(verdicts(&expect("at 13:00", at_work), 600), "met 60, met 300, met 540");
    assert_eq!(verdicts(&expect("by 13:00", at_work), 600), "met 30.1, met 270.1, met 510.1");
    assert_eq!(verdicts(&expect("by 9:00", at_work), 600), "unmet 20, unmet 260, unmet 500");
    assert_eq!(verdicts(&expect("during 10:01-17:00", at_work), 600), "met 100, met 340, met 580");
    assert_eq!(
        verdicts(&expect("during 23:00-1:00", "job(smith, forge)"), 500),
        "met 180, met 420"
    );
    assert_eq!(
        verdicts(&expect("during 0:00-24:00", "job(smith, forge)"), 500),
        "met 170, met 410"
    );
    assert_eq!(
        verdicts(&expect("during 12:00-23:00", "!.where(_, cottage) & .time < 20"), 400),
        "unmet 130, unmet 370"
    );
}

#[test]
fn an_unmet_one_fails_the_run_and_says_which_part_is_false() {
    let rest = expect("at 9:00", "hunger(smith) < 0.5 & .where(smith, forge)")
        + &expect("at 9:00", "hunger(smith) > 0.5");
    let ran = play(&rest, 30);
    ran.refused(1, "v.stage.toml:19: UNMET at 9:00 on day 0: `.where(smith, forge)` is false");
    let unmet: Vec<_> =
        ran.events("unmet").iter().map(|it| json!([it["part"], it["detail"]])).collect();
    assert_eq!(
        unmet,
        [
            json!([".where(smith, forge)", "smith is on the way to forge"]),
            json!(["hunger(smith) > 0.5", "it compares 0.1 with 0.5"])
        ]
    );
    let desk = hamlet("", &rest);
    assert!(desk.loiter("run . --for 30").out.contains("expectations: 0 met, 2 unmet"));
    assert_eq!(desk.loiter("run . --for 30 --format summary").json()[0]["unmet"], 2);
}

#[test]
fn a_short_moment_is_not_missed() {
    let shower =
        |ends| event(3, "raise = 'weather(rain)'") + &event(ends, "consume = 'weather(rain)'");
    let both = expect("by 8:00", "weather(rain)") + &expect("during 7:00-8:00", "!weather(rain)");
    assert_eq!(verdicts(&(shower(3.1) + &both), 10), "met 3, unmet 3");
    assert_eq!(verdicts(&(shower(3.0) + &both), 10), "met 3, met 10");

    // Nothing happens in the world at these moments.
    let still = event(0, "suspend = 'smith'");
    let peckish = "hunger(smith) > 0.1001 & hunger(smith) < 0.1009";
    assert_eq!(verdicts(&(still + &expect("by 12:00", peckish)), 60), "met 20.1");
    let passing = expect("during 8:00-12:00", ".abs(.distance(smith, forge) - 14) > 0.1");
    assert_eq!(verdicts(&format!("unseen = true\n{passing}"), 60), "unmet 20");
}

#[test]
fn one_whose_time_never_came_is_owned_up_to() {
    for when in ["at 13:00", "by 13:00", "by 7:00", "during 7:00-13:00"] {
        let that = if when.starts_with("by") { "fed(smith)" } else { "!fed(smith)" };
        let ran = play(&expect(when, that), 20).fine();
        assert_eq!(times(&ran, "unchecked"), [20.0], "{when}");
        assert!(
            ran.err.contains(&format!("the expectation {when} was not checked")),
            "{}",
            ran.err
        );
    }
}

#[test]
fn expectations_follow_a_clock_that_is_set() {
    let (noon, fed) = (expect("at 12:00", "!fed(smith)"), expect("by 12:00", "fed(smith)"));
    let set = |time, to| event(time, &format!("set_time = '{to}'"));
    assert_eq!(verdicts(&(set(5, "11:00") + &noon), 30), "met 15");
    assert_eq!(verdicts(&(set(5, "13:00") + &noon), 100), "unchecked 100");
    assert_eq!(verdicts(&(set(60, "11:00") + &noon), 100), "met 50, met 70");
    assert_eq!(verdicts(&(set(60, "11:00") + &fed), 100), "unmet 50");
}

#[test]
fn a_condition_can_ask_what_a_routine_can() {
    let others = "tags = ['strong']\n[[actor]]\nname = 'Bo'\nat = [99, 0]\ntags = ['child']\n";
    for (that, holds) in [
        (".at(forge, made > 3 & !lit)", true),
        (".at(forge, made) > 300", false),
        (".at(cottage, made = 0)", true),
        ("job(smith, P) & .where(smith, P) & P = forge", true),
        ("home(smith, P) & P != cottage", false),
        (".count(.where(_, forge)) = 1", true),
        (".count(.any(X)) = 2", true),
        (".hasTag(Who, child) & !.where(Who, _) & Who = Bo", true),
        (".hasTag(Bo, strong)", false),
        (".between(12:30, 13:30) & .day = 0", true),
        ("hunger(Bo) > 0.29 & hunger(Bo) < 0.31", true),
        (".distance(smith, cottage) = 28 | fed(Bo)", true),
    ] {
        let expected = if holds { "met 60" } else { "unmet 60" };
        assert_eq!(
            verdicts(&format!("{others}{}", expect("at 13:00", that)), 60),
            expected,
            "{that}"
        );
    }
}

#[test]
fn nothing_is_true_of_one_who_is_away_and_it_is_known_again_when_it_is_back() {
    let rest = "away = 200\n".to_owned() + &event(40, "despawn = 'smith'");
    assert_eq!(
        verdicts(&(rest.clone() + &expect("at 13:00", ".where(smith, forge)")), 300),
        "unmet 60, met 300"
    );
    assert_eq!(
        verdicts(&(rest.clone() + &expect("at 13:00", "!.where(smith, forge)")), 60),
        "met 60"
    );
    let ran = play(&(rest + &expect("at 13:00", "hunger(smith) < 0.5")), 60);
    assert_eq!(ran.events("unmet")[0]["detail"], "smith is not in the world");
}
