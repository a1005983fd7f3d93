//! Script files compile as they load.

use bevy_asset::AssetMode;
use loiter_bevy::runtime::Name;
use loiter_bevy::{Actor, InScene, Location, Notice};

use crate::game::{Game, PARK};

const WAVE: &str = "Rule greet:\n  Action: wave\n";

#[test]
fn saving_a_sheet_reloads_it_and_a_mistake_names_its_cell() {
    let mut game = Game::watching(&[("park.csv", b"[RULE],[ACTION]\ngreet,wave\n")], 1);
    let [_, _, actor] = game.spawn_park();
    game.until_doing(actor, "wave");
    let waving = game.action(actor);

    game.write("park.csv", "[RULE],[ACTION]\ngreet,bow(\n");
    let why = game.until_refused();
    assert!(why.contains("park.csv") && why.contains("B2"), "{why}");
    assert_eq!(game.action(actor), waving);

    game.write("park.csv", "[RULE],[ACTION]\ngreet,bow\n");
    game.until_doing(actor, "bow");
}

#[test]
fn an_include_is_watched_even_if_it_never_compiled() {
    let files: [(_, &[u8]); 2] = [
        ("town/park.rules", b"include ../shared/manners\n"),
        ("shared/manners.rules", b"Rule greet:\n  Action: wave(\n"),
    ];
    let mut game = Game::watching(&files, 1);
    let [_, _, actor] = game.spawn_park();
    assert!(game.until_refused().contains("manners.rules"));
    game.write("shared/manners.rules", WAVE);
    game.until_doing(actor, "wave");
}

#[test]
fn a_file_that_is_renamed_into_place_reloads() {
    let bow = WAVE.replace("wave", "bow");
    let mut game = Game::watching(&[("park.rules", WAVE.as_bytes()), ("draft", bow.as_bytes())], 1);
    let [_, _, actor] = game.spawn_park();
    game.until_doing(actor, "wave");
    game.rename("draft", "park.rules");
    game.until_doing(actor, "bow");
}

#[test]
fn a_missing_include_is_found_once_it_is_written() {
    let mut game = Game::watching(&[("park.rules", b"include manners\n")], 1);
    let [_, _, actor] = game.spawn_park();
    assert!(game.until_refused().contains("no script `manners`"));
    game.write("manners.rules", WAVE);
    game.until_doing(actor, "wave");
}

#[test]
fn two_assets_that_include_each_other_are_only_a_mistake() {
    let files: [(_, &[u8]); 2] =
        [("park.rules", b"include yard\n"), ("yard.rules", WAVE.as_bytes())];
    let mut game = Game::watching(&files, 2);
    let [_, _, actor] = game.spawn_park();
    game.until_doing(actor, "wave");
    game.write("yard.rules", "include park\n");
    assert!(game.until_refused().contains("including itself"));
    game.write("yard.rules", WAVE.replace("wave", "bow"));
    game.until_doing(actor, "bow");
}

#[test]
fn a_workbook_joins_other_scripts() {
    let cafe = include_bytes!("../../../../scripts/cafe/cafe.xlsx");
    let mut game = Game::watching(&[("cafe.xlsx", cafe), ("park.rules", PARK.as_bytes())], 2);
    game.until(|game| game.loiter().is_loaded().then_some(()));
    let scripts: Vec<_> = game.loiter().program().scripts().collect();
    assert_eq!(scripts, ["cafe", "park"].map(Name::new));
}

#[test]
fn a_refused_location_plays_once_its_script_is_there() {
    let files = [("park.rules", WAVE.as_bytes()), ("yard.rules", WAVE.as_bytes())];
    let mut game = Game::watching(&files, 1);
    let yard = game.spawn(Location::new(5.0, ["yard"]));
    let actor = game.spawn(Actor::default());
    let is_refusal = |notice: &Notice| matches!(notice, Notice::EntityRefused { .. });
    game.until(|game| game.take().into_iter().find(is_refusal));

    let handle = game.app.world().resource::<bevy_asset::AssetServer>().load("yard.rules");
    game.app.world_mut().resource_mut::<loiter_bevy::ActiveScripts>().0.push(handle);
    assert_eq!(game.until(|game| game.get::<InScene>(actor)).location, yard);
}

#[test]
fn scripts_load_and_reload_in_processed_mode() {
    for (name, script) in [("park.rules", WAVE), ("park.csv", "[RULE],[ACTION]\ngreet,wave\n")] {
        for is_watching in [false, true] {
            let files = [(name, script.as_bytes())];
            let mut game = Game::on_files(AssetMode::Processed, is_watching, &files, 1);
            let [_, _, actor] = game.spawn_park();
            game.until_doing(actor, "wave");
            if is_watching {
                game.write(name, script.replace("wave", "bow"));
                game.until_doing(actor, "bow");
            }
        }
    }
}
