//! What a stage can do beyond its fixed keys, and what it is told when it is wrong.

use crate::harness::{Desk, Ran};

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
    play("actions = { sitt = 3 }", "", 1).refused(0, "lists `sitt`, which no script plays");
    play("step = 0", "", 1).refused(1, "park.stage.toml:2");
    play("", "assigned = 'prak'", 1).refused(1, "Did you mean `park`?");
    play("", "at = [nan, 0]", 1).refused(1, "finite numbers");
    play("", "[[event]]\ntime = 1\nfail = 'c1'", 1).refused(1, "an actor, not a prop");
    play("", "[[event]]\ntime = 1", 1).refused(1, "exactly one of");
    play("", "tgas = []", 1).refused(2, "unknown field `tgas`");
}
