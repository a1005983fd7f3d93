//! Lives as a game plays them.

use std::time::Duration;

use loiter_runtime::{Error, Name};

use super::town::Town;

const INN: (&str, &str) = (
    "inn",
    "offers meal\nlasts eat = 10\nRole guest:\n  Max: 1\nRule:\n  Action: eat\n  Terminate: yes",
);
const DINER: (&str, &str) =
    ("diner", "routine\nRule:\n  Pre: .place(meal, P)\n  Action: .visit(P)");

fn alone(routine: &str) -> Town {
    let mut town = Town::new(&[("day", &format!("routine\n{routine}"))]);
    town.person("ann", 0.0, "day");
    town
}

#[test]
fn room_is_held_from_firing_against_passers_by() {
    let mut town = Town::new(&[INN, DINER]);
    town.place("near", 10.0, "inn");
    town.place("far", 30.0, "inn");
    town.person("ann", 0.0, "diner");
    town.person("bob", 0.0, "diner");
    assert_eq!(town.until(1.0), "0 ann go_to near; 0 bob go_to far");
    town.person("cy", 10.0, "");
    assert_eq!(town.until(10.0), "10 ann joins near; 10 ann eat");
    assert_eq!(town.until(20.0), "20 ann leaves near terminated; 20 cy joins near; 20 cy eat");
}

#[test]
fn a_sequence_is_one_firing() {
    let rule = "world done\nactor flour(who) = 1, loaves(who) = 0
Rule:
  Pre: flour(.me) > 0
  Action: knead, .wait(2), bake(hot)
  Target: dough
  Add: flour(.me) -= 1
  Add-Deferred: loaves(.me) += 4
  Until: done";
    let mut town = alone(rule);
    assert_eq!(town.until(3.0), "0 ann knead dough; 3 ann bake hot");
    assert_eq!((town.counter("flour(ann)"), town.counter("loaves(ann)")), (0.0, 0.0));
    town.until(4.0);
    assert_eq!(town.counter("loaves(ann)"), 4.0);

    let mut town = alone(rule);
    town.until(2.0);
    town.raise("done");
    assert_eq!((town.until(9.0).as_str(), town.counter("loaves(ann)")), ("", 4.0));
}

#[test]
fn the_end_of_its_hours_cancels_an_action_and_gives_its_claims_back() {
    let mut town = alone(
        "actor flour(who) = 1, loaves(who) = 0\nlasts bake = 100
Rule:\n  During: 8:30-9:00\n  Action: bake\n  Add: flour(.me) -= 1\n  Add-Deferred: loaves(.me) += 4",
    );
    assert_eq!(town.until(200.0), "30 ann bake; 60 ann bake out-of-hours");
    assert_eq!((town.counter("flour(ann)"), town.counter("loaves(ann)")), (1.0, 0.0));
}

#[test]
fn a_paused_rule_starts_its_current_action_again_with_a_fresh_line() {
    let mut town = alone(
        "world bell\nlasts say = 5
Rule:\n  Pre: bell & !heard\n  Action: answer\n  Add-Deferred: heard\n  Interrupt: pause
Rule:\n  Pre: !told & Topic = rain\n  Add: told\n  Action: cough, say(.line(story(Topic))), bow
Line:\n  Group: story(Topic)\n  Text: Once
Line:\n  Condition: .resumed & Topic = rain\n  Text: As I was saying",
    );
    assert_eq!(town.until(2.0), "0 ann cough; 1 ann say Once");
    town.raise("bell");
    town.save_and_load();
    assert_eq!(
        town.until(20.0),
        "2 ann say paused; 2 ann answer; 3 ann say As I was saying; 8 ann bow"
    );
}

#[test]
fn a_need_wakes_its_actor_when_it_crosses_and_stays_within_its_ends() {
    let mut town = alone(
        "need hunger(who) = 20% rising 0.1, rest(who) = 1 falling 50%
Rule:\n  Pre: hunger(.me) >= 0.5\n  Action: eat\n  Add-Deferred: hunger(.me) -= 2",
    );
    town.until(1.0);
    let due = town.world.next_due().unwrap().as_secs_f64();
    assert!((179.0..=180.0).contains(&due), "it would look again at {due}");
    assert_eq!(town.until(181.0), "180 ann eat");
    assert_eq!((town.counter("hunger(ann)"), town.counter("rest(ann)")), (0.0, 0.0));
    town.world.set_time_of_day(5, 23.0).unwrap();
    town.world.set_day_length(Duration::from_secs(720)).unwrap();
    assert_eq!(town.until(340.0), "331 ann eat");
}

#[test]
fn the_day_is_read_in_conditions_and_amounts() {
    let mut town = alone(
        "Rule:\n  Pre: .day = 1 & .time >= 0:30 & !woken\n  Add: woken\n  Action: .wait(30 * .gameMinute), yawn(.time, .gameHour)",
    );
    assert_eq!(town.until(1100.0), "1020 ann yawn 0.5 60");
}

#[test]
fn a_delivery_wakes_whoever_watches_from_afar() {
    let names = "routine\nlocation crates = 0\nlasts carry = walk\n";
    let porter = format!(
        "{names}Rule:\n  Pre: .place(meal, P) & .at(P, crates < 1)\n  Action: carry(P)\n  Add-Deferred: .at(P, crates += 2)"
    );
    let critic = format!(
        "{names}Rule:\n  Pre: .place(meal, P) & .at(P, crates > 0) & !seen\n  Add: seen\n  Action: cheer(.at(P, crates))"
    );
    let mut town = Town::new(&[INN, ("porter", &porter), ("critic", &critic)]);
    let inn = town.place("inn", 10.0, "inn");
    town.person("ann", 0.0, "porter");
    town.person("bob", 500.0, "critic");
    assert_eq!(town.until(20.0), "0 ann carry inn; 10 bob cheer 2");
    assert_eq!(town.stock(inn, "crates"), 2.0);
}

#[test]
fn a_visitor_who_is_turned_away_gets_nothing() {
    let shop = "offers flour\nRule:\n  Action: shrug\n  Terminate: failed";
    let buyer = "routine\nactor flour(who) = 0\nRule:\n  Pre: .place(flour, P)\n  Action: .visit(P)\n  Add-Deferred: flour(.me) += 1";
    let mut town = Town::new(&[("shop", shop), ("buyer", buyer)]);
    town.place("shop", 1.0, "shop");
    town.person("ann", 0.0, "buyer");
    assert_eq!(town.until(30.0), "0 ann joins shop; 0 ann shrug; 1 ann leaves shop turned-away");
    assert_eq!(town.counter("flour(ann)"), 0.0);
}

#[test]
fn two_on_their_way_stop_to_chat_and_walk_on() {
    let corner = "offers chat\nlasts talk = 4\nRole talker:\n  Min: 2\nRule:\n  Action: talk\n  Terminate: yes";
    let walker = "routine\nactor job(who, place)\nRule:\n  Pre: job(.me, P)\n  Action: .visit(P)\n  Open-To: chat";
    let mut town = Town::new(&[INN, ("corner", corner), ("walker", walker)]);
    town.place("west", 0.0, "inn");
    town.place("east", 20.0, "inn");
    town.place("corner", 10.0, "corner");
    town.person("ann", 0.0, "walker");
    town.person("bob", 20.0, "walker");
    town.raise("job(ann, east)");
    town.raise("job(bob, west)");
    let story = town.until(24.0);
    for part in [
        "8 ann go_to paused",
        "8 bob talk",
        "12 ann go_to east",
        "24 ann joins east",
        "24 bob joins west",
    ] {
        assert!(story.contains(part), "{story}");
    }
}

#[test]
fn a_guest_keeps_its_seat_while_it_visits_the_card_table() {
    let inn = "offers meal\nRole guest:\n  Max: 1
Rule:\n  Pre: .place(game, T) & !played\n  Action: .visit(T)\n  Add-Deferred: played
Rule:\n  Action: pay\n  Terminate: yes";
    let cards = "offers game\nlasts deal = 5\nRule:\n  Action: deal\n  Terminate: yes";
    let mut town = Town::new(&[("inn", inn), ("cards", cards), DINER]);
    let (inn, table) = (town.place("inn", 0.0, "inn"), town.place("table", 5.0, "cards"));
    let ann = town.person("ann", 0.0, "diner");
    town.person("bob", 0.0, "diner");
    assert_eq!(
        town.until(7.0),
        "0 ann joins inn; 0 ann go_to table; 5 ann joins table; 5 ann deal"
    );
    assert_eq!(town.is_in(ann), Some(table));

    let mut closing = town.clone();
    closing.world.stop(inn).unwrap();
    assert!(closing.until(7.0).starts_with(
        "7 ann deal leaving; 7 ann leaves table called-away; 7 ann leaves inn closed"
    ));
    assert!(
        town.until(11.0).starts_with(
            "10 ann leaves table terminated; 10 ann pay; 11 ann leaves inn terminated"
        )
    );
}

#[test]
fn a_visitor_waits_a_minute_for_the_others() {
    let duet = "offers meal\nRole singer:\n  Min: 2\nRule:\n  Action: sing\n  Terminate: yes";
    let diner = format!(
        "{}\n  Fail-State: sad\nRule:\n  State: sad\n  Action: sigh\n  Next-State: gone",
        DINER.1
    );
    let mut town = Town::new(&[("duet", duet), ("diner", &diner)]);
    town.place("hall", 5.0, "duet");
    town.person("ann", 0.0, "diner");
    assert_eq!(town.until(100.0), "0 ann go_to hall; 65 ann sigh");
}

#[test]
fn a_held_location_stands_still() {
    let inn = "offers meal\nRule:\n  Action: .wait(10), eat\n  Terminate: yes";
    let mut town = Town::new(&[("inn", inn), DINER]);
    let inn = town.place("inn", 0.0, "inn");
    town.person("ann", 0.0, "diner");
    town.until(4.0);
    town.world.hold(inn).unwrap();
    town.person("cy", 0.0, "");
    assert_eq!(town.until(50.0), "");
    town.save_and_load();
    town.world.release(inn).unwrap();
    assert!(town.until(56.0).ends_with("56 ann eat"));
}

#[test]
fn the_unseen_go_on_in_silence_and_come_back_in_mid_action() {
    let mut town = Town::new(&[INN, DINER]);
    town.place("inn", 10.0, "inn");
    let ann = town.person("ann", 0.0, "diner");
    town.until(2.0);
    town.world.set_unseen(ann, true).unwrap();
    assert_eq!(town.until(6.0), "2 ann go_to unseen");
    assert_eq!(town.world.actor_position(ann), Ok([6.0, 0.0, 0.0]));
    assert_eq!(town.until(14.0), "");
    town.world.set_unseen(ann, false).unwrap();
    assert_eq!(town.until(20.0), "14 ann joins inn; 14 ann eat; 20 ann leaves inn terminated");
}

#[test]
fn a_routine_and_a_scene_are_not_mistaken_for_each_other() {
    let mut town = Town::new(&[INN, DINER]);
    let (ann, [inn, diner]) = (town.person("ann", 0.0, ""), ["inn", "diner"].map(Name::new));
    assert_eq!(town.world.set_routine(ann, Some(inn)), Err(Error::NotARoutine(inn)));
    assert_eq!(town.world.add_location([0.0; 3], 1.0, &[diner]), Err(Error::NotAScene(diner)));
}

#[test]
fn impossible_days_and_skips_are_refused() {
    let mut world = alone("Rule:\n  Action: idle").world;
    assert!(world.set_day_length(Duration::ZERO).is_err());
    assert!([25.0, -1.0, f64::NAN].iter().all(|&hour| world.set_time_of_day(0, hour).is_err()));
    assert!(world.skip(Duration::from_secs(1000 * 365 * 86_400)).is_err());
    assert_eq!((world.now(), world.hour()), (Duration::ZERO, 8.0));
}

#[test]
fn visits_that_go_in_a_circle_are_a_fault() {
    let hall = "offers meal\nRule:\n  Pre: .place(meal, P) & P != .here\n  Action: .visit(P)";
    let mut town = Town::new(&[("hall", hall), DINER]);
    town.place("a", 0.0, "hall");
    town.place("b", 1.0, "hall");
    town.person("ann", 0.0, "diner");
    assert!(town.until(2.0).contains("fault circular-visit"));

    let door = "offers meal\nRole guest:\n  Rejoin: 0\nRule:\n  Terminate: yes";
    let mut town = Town::new(&[("door", door), DINER]);
    town.place("door", 0.0, "door");
    town.person("ann", 0.0, "diner");
    assert!(town.until(100.0).contains("fault spinning"));
}

#[test]
fn a_stack_without_end_is_a_fault() {
    let hall = "offers meal\nactor been(who, place)
Rule:\n  Pre: .place(meal, P) & P != .here & !been(.me, P)\n  Add: been(.me, .here)\n  Action: .visit(P)";
    let mut town = Town::new(&[("hall", hall), DINER]);
    (0..40).for_each(|number| _ = town.place(&format!("hall{number}"), 0.0, "hall"));
    let ann = town.person("ann", 0.0, "diner");
    assert!(town.until(30.0).contains("fault circular-visit"));
    assert!(town.world.under_way(ann).unwrap().len() <= 17);
}

const GAMBLING_INN: (&str, &str) =
    ("inn", "offers meal\nRule:\n  Pre: .place(game, T)\n  Action: .visit(T)");
const CARDS: (&str, &str) = ("cards", "offers game\nlasts deal = 50\nRule:\n  Action: deal");

#[test]
fn a_routine_goes_on_only_when_its_actor_is_out_of_every_scene() {
    let routine = format!("{}\nRule:\n  Action: stroll", DINER.1);
    let mut town = Town::new(&[GAMBLING_INN, CARDS, ("diner", &routine)]);
    let (inn, table) = (town.place("inn", 0.0, "inn"), town.place("table", 5.0, "cards"));
    let ann = town.person("ann", 0.0, "diner");
    town.until(7.0);
    let mut held = town.clone();

    town.world.remove_location(inn).unwrap();
    assert!(town.until(7.0).contains("7 ann leaves table called-away; 7 ann stroll"));

    held.world.hold(table).unwrap();
    held.world.remove_location(inn).unwrap();
    assert!(!held.until(20.0).contains("stroll") && held.is_in(ann) == Some(table));
    held.world.release(table).unwrap();
    assert!(held.until(20.0).contains("20 ann leaves table called-away; 20 ann stroll"));
}

#[test]
fn a_rule_that_an_edit_moves_below_one_it_has_paused_is_cancelled() {
    let read = "Rule:\n  Action: read\n  Interrupt: pause\n";
    let answer = "Rule:\n  Pre: bell\n  Action: answer\n  Interrupt: pause\n";
    let head = "world bell\nlasts read = 50, answer = 50\n";
    let mut town = alone(&format!("{head}{answer}{read}"));
    town.until(1.0);
    town.raise("bell");
    assert_eq!(town.until(2.0), "1 ann read paused; 1 ann answer");
    let swapped = alone(&format!("{head}{read}{answer}")).world.program().clone();
    assert_eq!(town.world.reload(swapped).unwrap().len(), 1);
    assert_eq!(town.until(3.0), "2 ann answer reloaded; 2 ann read");
    let ann = town.world.actors().next().unwrap();
    assert_eq!(town.world.under_way(ann).unwrap().len(), 1);
}

#[test]
fn a_scene_that_is_met_on_the_way_to_a_place_may_send_the_actor_there_too() {
    let mut town = Town::new(&[
        (
            "hall",
            "offers rest\nlasts rest = 90\nRole any:\n  Rejoin: 0\nRule:\n  Action: rest\n  Terminate: yes",
        ),
        (
            "corner",
            "offers talk\nRole any:\n  Rejoin: 999\nRule:\n  Pre: .place(rest, P)\n  Action: .visit(P), wave\n  Terminate: yes",
        ),
        (
            "life",
            "routine\nRule:\n  Pre: .place(rest, P) & !rested\n  Action: .visit(P)\n  Add: rested\n  Open-To: talk",
        ),
    ]);
    town.place("corner", 5.0, "corner");
    town.place("hall", 10.0, "hall");
    town.person("ann", 0.0, "life");
    assert_eq!(
        town.until(100.5),
        "0 ann go_to hall; 3 ann joins corner; 3 ann go_to paused; 3 ann go_to hall; 10 ann joins hall; 10 ann rest; \
         100 ann leaves hall terminated; 100 ann wave"
    );
}
