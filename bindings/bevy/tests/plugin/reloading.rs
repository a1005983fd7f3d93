//! Built files load, and reload when they change on disk.

use bevy_asset::AssetMode;
use loiter_bevy::runtime::{Adjustment, Name};
use loiter_bevy::{Actor, LoiterPlugin, Notice};
use tempfile::TempDir;

use crate::game::{Game, PARK, build};

fn watching_park() -> Game {
    let built = build(PARK);
    Game::watching(&[("a.loiter", built.bytecode()), ("a.loiter.sym", built.symbols())], 1)
}

#[test]
fn a_rebuild_disturbs_only_those_whose_rule_changed() {
    let mut game = watching_park();
    let [park, _, reader] = game.spawn_park();
    let sitter = game.spawn(Actor::default());
    game.until_doing(reader, "sit");
    let sitting = game.action(sitter);
    assert_eq!(game.loiter().symbols().cell(sitting.site).unwrap().file, "park.rules");
    game.finish(reader);
    game.frame();
    game.take::<Notice>();

    // As `loiter build` does it: a new file takes the place of the old.
    let edited = build(&PARK.replace("Action: read", "Action: doze"));
    for (name, content) in [("a.loiter", edited.bytecode()), ("a.loiter.sym", edited.symbols())] {
        game.write("new", content);
        game.rename("new", name);
    }
    game.until_doing(reader, "doze");
    let Notice::ScriptsLoaded { adjustments, .. } = &game.take()[0] else { panic!() };
    let [Adjustment::ActionCancelled { actor, .. }] = adjustments[..] else { panic!() };
    assert_eq!(game.loiter().actor_entity(actor), Some(reader));
    assert_eq!((game.action(sitter).ticket, game.visits(park)), (sitting.ticket, 1.0));
    game.until(|game| game.loiter().symbols().name(Name::new("doze")).map(drop));
}

/// Bevy's watcher takes this for a rename, which it passes over, and not for a new file.
#[test]
fn a_build_that_was_slow_to_be_moved_into_place_reloads() {
    let [old, new] = [PARK, &PARK.replace("sit(", "perch(")].map(build);
    for mode in [AssetMode::Unprocessed, AssetMode::Processed] {
        let files =
            [("a.loiter", old.bytecode()), (".code", new.bytecode()), (".symbols", new.symbols())];
        let mut game = Game::on_files(mode, true, &files, 1);
        let [_, _, actor] = game.spawn_park();
        game.until_doing(actor, "sit");
        game.rename(".symbols", "a.loiter.sym");
        game.rename(".code", "a.loiter");
        game.until_doing(actor, "perch");
        game.until(|game| game.loiter().symbols().name(Name::new("perch")).map(drop));
    }
}

#[test]
fn a_processed_build_keeps_its_symbols() {
    let built = build(PARK);
    let files = [("a.loiter", built.bytecode()), ("a.loiter.sym", built.symbols())];
    let mut game = Game::on_files(AssetMode::Processed, false, &files, 1);
    game.until(|game| game.loiter().is_loaded().then_some(()));
    assert_eq!(game.loiter().symbols().name(Name::new("sit")), Some("sit"));
}

#[test]
fn a_damaged_file_keeps_the_old_program_until_it_is_mended() {
    let mut game = watching_park();
    let [_, _, actor] = game.spawn_park();
    game.until_doing(actor, "sit");
    game.write("a.loiter", &build(PARK).bytecode()[..40]);
    let why = game.until_refused();
    assert!(why.starts_with("a.loiter: "), "{why}");
    game.finish(actor);
    game.frame();
    assert!(game.is_doing(actor, "read"));

    game.write("a.loiter", build(&PARK.replace("Action: read", "Action: doze")).bytecode());
    game.until_doing(actor, "doze");
    assert_eq!(game.loiter().symbols().name(Name::new("sit")), None, "those are of the old build");
}

#[test]
fn a_missing_file_is_named() {
    let plugin = LoiterPlugin::new(["absent.loiter"]);
    let mut game = Game::start(plugin, TempDir::new().unwrap(), false);
    assert!(game.until_refused().contains("absent.loiter"));
    assert!(!game.loiter().is_loaded());
}

#[test]
fn builds_that_disagree_are_both_named() {
    let (one, other) = (build(PARK), build("Rule greet:\n  Action: wave\n"));
    let files = [("a.loiter", one.bytecode()), ("b.loiter", other.bytecode())];
    let why = Game::watching(&files, 2).until_refused();
    assert!(why.starts_with("a.loiter, b.loiter: the builds disagree"), "{why}");
}

#[cfg(not(feature = "source"))]
#[test]
fn a_script_file_asks_for_the_feature() {
    let why = Game::watching(&[("park.rules", PARK.as_bytes())], 1).until_refused();
    assert!(why.contains("`source` feature"), "{why}");
}
