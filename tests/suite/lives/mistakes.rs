//! Mistakes that other games have made with their timetables.

use std::num::NonZeroU32;
use std::time::Duration;

use loiter_runtime::{ActorId, LocationId};

use super::town::Town;

const VILLAGER: &str = "routine\nactor home(who, place), job(who, place)
Rule:\n  During: 22:00-6:00\n  Pre: home(.me, Home)\n  Action: .visit(Home)\n  Interrupt: yes
Rule:\n  During: 9:00-17:00\n  Pre: job(.me, Work)\n  Action: .visit(Work)";
const HOUSE: &str = "Role sleeper:\n  Max: any\nRule:\n  Action: .wait";
const FORGE: &str = "location nails = 0\nlasts hammer = 20\nRole smith:\n  Max: 1
Rule:\n  Action: hammer\n  Add-Deferred: nails += 1
Rule:\n  State: closing\n  Action: tidy\n  Terminate: yes";

/// Ann lives 10 metres from her forge.
fn smithy(routine: &str) -> (Town, ActorId, [LocationId; 2]) {
    let mut town = Town::new(&[("villager", routine), ("house", HOUSE), ("forge", FORGE)]);
    let places = [town.place("cottage", 0.0, "house"), town.place("forge", 10.0, "forge")];
    let ann = town.person("ann", 0.0, "villager");
    town.raise("home(ann, cottage)");
    town.raise("job(ann, forge)");
    (town, ann, places)
}

/// The story's times, counted from the start of their day.
fn by_the_day(story: &str) -> Vec<String> {
    let lines = story.split("; ").filter_map(|line| line.split_once(' '));
    lines
        .map(|(time, words)| format!("{} {words}", time.parse::<f64>().unwrap() % 1440.0))
        .collect()
}

#[test]
fn the_thirtieth_day_is_like_the_first() {
    let (mut town, ..) = smithy(VILLAGER);
    town.step = Duration::from_secs(2);
    let first = town.until(1440.0);
    assert!(first.starts_with("60 ann go_to forge; 70 ann joins forge"), "{first}");
    town.until(29.0 * 1440.0);
    assert_eq!(by_the_day(&town.until(30.0 * 1440.0)), by_the_day(&first));
}

#[test]
fn a_short_slot_between_two_near_places_is_left_on_time() {
    let routine = format!(
        "{}\nRule:\n  During: 12:00-12:01\n  Pre: home(.me, Home)\n  Action: .visit(Home)",
        VILLAGER.replace("9:00-17:00", "9:00-12:00, 12:01-17:00")
    );
    let (mut town, ann, [cottage, forge]) = smithy(&routine);
    for apart in [0.0, 1.0, 3.0] {
        town.world.move_location(cottage, [10.0 - apart, 0.0, 0.0], 2.0).unwrap();
        let mut town = town.clone();
        town.until(250.0);
        assert_eq!(town.is_in(ann), Some(forge));
    }
}

#[test]
fn a_skip_loses_no_work_and_a_sleeper_wakes_at_home() {
    let (mut played, ann, [cottage, forge]) = smithy(VILLAGER);
    played.until(100.0);
    let mut skipped = played.clone();
    played.until(1000.0);
    skipped.world.skip(Duration::from_secs(900)).unwrap();
    for town in [played, skipped] {
        assert_eq!((town.stock(forge, "nails"), town.is_in(ann)), (23.0, Some(cottage)));
        assert_eq!(town.world.actor_position(ann), Ok([0.0; 3]));
    }
}

#[test]
fn a_skip_comes_out_the_same_however_it_is_sliced() {
    let (mut whole, ..) = smithy(VILLAGER);
    whole.until(100.0);
    let (mut sliced, length) = (whole.clone(), Duration::from_secs(2000));
    whole.world.skip(length).unwrap();
    sliced.world.start_skip(length).unwrap();
    let slices = std::iter::from_fn(|| (!sliced.world.continue_skip(3)).then_some(())).count();
    assert!(slices > 10);
    assert_eq!(whole.world.save(), sliced.world.save());
}

#[test]
fn loading_a_save_starts_no_timed_entry_again() {
    let (mut steady, ..) = smithy(VILLAGER);
    let mut loaded = steady.clone();
    for seconds in [60.0, 65.0, 70.0, 300.0, 540.0, 540.5, 840.0, 900.0, 1320.0, 1600.0] {
        assert_eq!(loaded.until(seconds), steady.until(seconds));
        loaded.save_and_load();
    }
}

#[test]
fn the_timetable_leaves_alone_an_actor_whom_the_player_controls() {
    let (mut town, ann, [cottage, _]) = smithy(VILLAGER);
    town.until(75.0);
    town.world.suspend_routine(ann).unwrap();
    assert_eq!(town.until(900.0), "75 ann hammer leaving; 75 ann leaves forge called-away");
    town.world.skip(Duration::from_secs(100)).unwrap();
    assert_eq!(town.world.actor_position(ann), Ok([10.0, 0.0, 0.0]));
    town.world.resume_routine(ann).unwrap();
    assert_eq!(town.until(1010.0), "1000 ann go_to cottage; 1010 ann joins cottage");
    assert_eq!(town.is_in(ann), Some(cottage));
}

#[test]
fn the_clock_may_be_set_in_the_middle_of_a_visit() {
    let (mut town, ann, [cottage, forge]) = smithy(VILLAGER);
    town.until(300.0);
    for (day, hour, place, is_undisturbed) in [
        (0, 10.0, Some(forge), true),
        (3, 16.0, Some(forge), true),
        (0, 7.0, None, false),
        (1, 2.0, Some(cottage), false),
    ] {
        let mut town = town.clone();
        town.world.set_time_of_day(day, hour).unwrap();
        let story = town.until(320.0);
        assert_eq!(
            (town.is_in(ann), story == "310 ann hammer"),
            (place, is_undisturbed),
            "{story}"
        );
    }
    town.until(900.0);
    town.world.set_time_of_day(1, 3.0).unwrap();
    assert_eq!((town.until(920.0).as_str(), town.is_in(ann)), ("", Some(cottage)));
}

#[test]
fn room_is_freed_when_a_traveller_or_its_place_goes() {
    let (mut town, ann, [_, forge]) = smithy(VILLAGER);
    town.person("bob", 0.0, "villager");
    town.raise("job(bob, forge)");
    assert_eq!(town.until(64.0), "60 ann go_to forge");

    let mut without_ann = town.clone();
    without_ann.world.remove_actor(ann).unwrap();
    assert!(
        without_ann.until(74.0).ends_with("64 bob go_to forge; 74 bob joins forge; 74 bob hammer")
    );

    town.world.remove_location(forge).unwrap();
    assert_eq!(town.until(80.0), "64 ann fails go_to");
    town.place("smithy", 14.0, "forge");
    town.raise("job(ann, smithy)");
    assert_eq!(town.until(90.0), "80 ann go_to smithy; 90 ann joins smithy; 90 ann hammer");
}

#[test]
fn a_budget_spreads_the_morning_over_several_ticks() {
    let mut town = Town::new(&[(
        "day",
        "routine\nlasts walk = 99\nRule:\n  During: 9:00-17:00\n  Action: walk",
    )]);
    (0..100).for_each(|number| _ = town.person(&format!("p{number}"), 0.0, "day"));
    town.world.set_budget(NonZeroU32::new(30));
    town.until(59.5);
    let story = town.until(70.0);
    let starts_at =
        |time: &str| story.split("; ").filter(|line| line.split(' ').next() == Some(time)).count();
    // This game ticks twice at each time.
    assert_eq!(["60", "60.5"].map(starts_at), [60, 40]);
    assert!(story.starts_with("60 p0 walk; 60 p1 walk") && story.ends_with("p99 walk"));
}

#[test]
fn walks_that_fail_strand_nobody() {
    let (mut town, ann, [cottage, forge]) = smithy(VILLAGER);
    (town.bad_walks, town.step) = (Some(2), Duration::from_secs(1));
    for day in [0.0, 1440.0, 2880.0] {
        let story = town.until(day + 120.0);
        assert_eq!(town.is_in(ann), Some(forge));
        let story = story + &town.until(day + 900.0);
        assert_eq!(town.is_in(ann), Some(cottage));
        assert!(story.contains("fails go_to") && !story.contains("fault"), "{story}");
    }
}
