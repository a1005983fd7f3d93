//! Many who want the same few seats. The runtime wakes few of them and passes over full places, and
//! neither may change who gets a seat.

use std::num::NonZeroU32;

use super::town::Town;

const STALL: &str = "offers meal
lasts eat = 7
Role cook:\n  Tags: p0\n  Min: 0\n  Max: 1
Role guest:\n  Min: 0\n  Max: 1\n  Rejoin: 4
Rule:\n  Action: eat\n  Terminate: yes";
const BENCH: &str =
    "offers meal\nlasts eat = 7\nRole guest:\n  Max: 1\nRule:\n  Action: eat\n  Terminate: yes";

fn story(test: &str, budget: u32, takes_shortcuts: bool) -> String {
    let routine = format!(
        "routine\nRule:\n  Pre: .place(meal, P){test}\n  Action: .visit(P)\n  Interrupt: yes\n  \
         Cooldown: 16\nRule:\n  Action: .wait"
    );
    let mut town = Town::new(&[("stall", STALL), ("bench", BENCH), ("day", &routine)]);
    // There are enough of them for both ways of searching.
    for place in 0..30 {
        let script = if place % 7 == 0 { "stall" } else { "bench" };
        town.place(&format!("s{place}"), f64::from(place), script);
    }
    for person in 0..70 {
        town.person(&format!("p{person}"), f64::from(person * 11 % 30), "day");
    }
    town.world.set_budget(NonZeroU32::new(budget));
    town.world.set_tracing(!takes_shortcuts);
    let mut story = String::new();
    for half_seconds in 1..60 {
        if !takes_shortcuts {
            town.world.wake_everything();
        }
        story += &town.until(f64::from(half_seconds) / 2.0);
    }
    story
}

#[test]
fn seats_go_to_the_same_people_as_if_everyone_kept_looking() {
    for (test, budget) in
        [("", 0), (" & .distance(.me, P) < 4", 0), (" & .distance(.me, P) < 20", 9)]
    {
        let quick = story(test, budget, true);
        assert!(quick.matches("eat").count() > 40, "{quick}");
        assert_eq!(quick, story(test, budget, false), "{test}");
    }
}
