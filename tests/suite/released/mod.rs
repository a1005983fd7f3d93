//! What users stored with a release opens whole, and plays on as it did.
//!
//! `tests/fixtures/formats/v1` was made by the release of version 1. Beside each save, part and
//! recording is the story that this release told of it.

mod driver;
mod manual;
mod version_2;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use loiter_compiler::Compiler;
use loiter_runtime::{Events, Holder, Language, Name, Program, Replay, Symbols, TextId, World};

use crate::bytecode::mutated;
use crate::harness::{Dice, listing, load, project, seeds};
use crate::saves::exercise;
use driver::{go_on, tell};

const FOLDER: &str = "tests/fixtures/formats/v1";
const SECONDS: u32 = 15;

fn file(name: &str) -> Vec<u8> {
    fs::read(project(FOLDER).join(name)).unwrap()
}

fn files(extension: &str) -> Vec<PathBuf> {
    let mut paths = listing(FOLDER);
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    assert!(!paths.is_empty(), "there is no {extension}");
    paths
}

fn story_of(path: &Path) -> String {
    fs::read_to_string(path.with_extension("txt")).unwrap()
}

/// Play has been corrected since. Where that shows, `tests/fixtures/corrected` has the line at which the
/// released story went wrong, and how it goes on now.
#[track_caller]
pub fn assert_as_released(name: &str, story: &str, released: &str) {
    let same = story.lines().zip(released.lines()).take_while(|(new, old)| new == old).count();
    if story != released {
        let rest: Vec<&str> = story.lines().skip(same).collect();
        let was = released.lines().nth(same).unwrap_or_default();
        let corrected = project("tests/fixtures/corrected").join(format!("{name}.txt"));
        let told = format!("was: {was}\n{}\n", rest.join("\n"));
        assert_eq!(told, fs::read_to_string(corrected).unwrap_or_default(), "{name}");
    }
}

fn assert_goes_on(path: &Path, story: &str) {
    assert_as_released(&path.file_name().unwrap().to_string_lossy(), story, &story_of(path));
}

fn released_program() -> Program {
    Program::load(&file("inn.loiter")).unwrap()
}

/// The released bytecode, and the same sources as today's compiler builds them.
fn programs() -> [Program; 2] {
    let sources = ["inn.rules", "yard.csv"].map(|name| project(FOLDER).join(name));
    let build = sources.into_iter().fold(Compiler::new(), Compiler::path).compile();
    [released_program(), load(&build).0]
}

#[test]
fn the_bytecode_has_every_instruction_of_its_version() {
    let program = released_program();
    let code = program.images().flat_map(|script| &script.code).map(|it| format!("{it:?}"));
    let words: BTreeSet<String> = code
        .flat_map(|text| text.split([' ', ',']).map(str::to_owned).collect::<Vec<_>>())
        .collect();
    let wanted = "Accept Jump Either Not Count Tally Each Has Oldest AnyOf ClosestOf AnyActor Describe \
        Compare CompareClock InFront Copy Clear Unify Compute Abs Floor Rand Distance Counter Now Waited \
        Feeling Fading Role State Tag Action Equal NotEqual Less LessOrEqual Greater GreaterOrEqual \
        Add Subtract Multiply Divide Remainder Min Max Power Logistic";
    let missing: Vec<&str> = wanted.split(' ').filter(|word| !words.contains(*word)).collect();
    assert_eq!(missing, [""; 0]);
}

#[test]
fn a_save_goes_on_with_no_adjustment() {
    for program in programs() {
        for path in files("save") {
            let mut world = World::new(program.clone(), 0);
            world.set_tracing(true);
            assert_eq!(world.restore(&fs::read(&path).unwrap()), Ok(Vec::new()), "{path:?}");
            let mut resaved = world.clone();
            assert_eq!(resaved.restore(&world.save().unwrap()), Ok(Vec::new()), "{path:?}");
            for mut world in [world, resaved] {
                assert_goes_on(&path, &go_on(&mut world, SECONDS));
            }
        }
    }
}

#[test]
fn a_script_that_both_versions_have_built_is_one_script() {
    let sources = ["inn.rules", "yard.csv"].map(|name| project(FOLDER).join(name));
    let build = sources.into_iter().fold(Compiler::new(), Compiler::path).compile();
    let both = Program::load_all(&[&file("inn.loiter")[..], build.output().unwrap().bytecode()]);
    assert!(both.unwrap().scripts().eq(released_program().scripts()));
}

#[test]
fn a_part_comes_back_with_its_facts() {
    for program in programs() {
        for path in files("part") {
            let mut world = World::new(program.clone(), 7);
            world.add_location([0.0; 3], 15.0, &[Name::new("inn")]).unwrap();
            let restored = world.restore_part(&fs::read(&path).unwrap()).unwrap();
            let mut story = format!("{} adjustments\n", restored.adjustments.len());
            let locations = restored.locations.iter().map(|pair| Holder::from(pair.1));
            for holder in locations.chain(restored.actors.iter().map(|pair| pair.1.into())) {
                for fact in world.facts(holder).unwrap() {
                    let args: Vec<_> = fact.args().collect();
                    story += &format!("{holder:?} {} {args:?} {:?}\n", fact.name(), fact.count());
                }
            }
            assert_eq!(story + &go_on(&mut world, SECONDS), story_of(&path), "{path:?}");
        }
    }
}

#[test]
fn whatever_is_migrated_can_be_played() {
    let (program, mut loaded) = (released_program(), 0);
    for (seed, path) in seeds(40).zip(files("save").into_iter().chain(files("part")).cycle()) {
        let (file, dice) = (fs::read(&path).unwrap(), &mut Dice::new(seed));
        for _ in 0..40 {
            let (mut world, changed) = (World::new(program.clone(), 7), mutated(&file, dice));
            if world.restore(&changed).is_ok() || world.restore_part(&changed).is_ok() {
                exercise(world);
                loaded += 1;
            }
        }
    }
    for seed in seeds(400) {
        let Ok(program) = Program::load(&mutated(&file("inn.loiter"), &mut Dice::new(seed))) else {
            continue;
        };
        let mut world = World::new(program, 7);
        world.restore(&fs::read(&files("save")[0]).unwrap()).unwrap();
        exercise(world);
    }
    assert!(loaded > 200, "too few got past the loader to show anything: {loaded}");
}

#[test]
fn a_recording_of_every_kind_of_call_plays_to_its_end() {
    for path in files("recording") {
        let (recording, mut events) = (fs::read(&path).unwrap(), Events::new());
        let (mut replay, mut story) = (Replay::new(&recording).unwrap(), String::new());
        while replay.step(&mut events).unwrap() {
            story += &tell(replay.world(), &events);
        }
        assert_goes_on(&path, &story);
    }
}

#[test]
fn the_symbols_fit_their_bytecode_also_in_a_new_recording() {
    let (mut world, mut recording) = (World::new(released_program(), 0), Vec::new());
    world.restore(&fs::read(&files("save")[0]).unwrap()).unwrap();
    world.start_recording();
    world.take_recording(&mut recording);
    let replay = Replay::new(&recording).unwrap();
    for program in [world.program(), replay.world().program()] {
        let symbols = Symbols::load(&file("inn.loiter.sym"), program).unwrap();
        assert_eq!(symbols.name(Name::new("behind_bar")), Some("behind_bar"));
        let duck = loiter_runtime::Site::new(Name::new("inn"), 9);
        let cell = symbols.cell(duck).unwrap();
        assert_eq!((cell.to_string().as_str(), cell.rule), ("inn.rules:37", Some("duck")));
    }
}

#[test]
fn a_language_has_its_lines() {
    let language = Language::load(&file("fr.lang")).unwrap();
    let lines = ["hello", "stool", "other"].map(|id| language.text(TextId::of_line(id)));
    assert_eq!(lines, [Some("Bonjour."), Some("Ce tabouret est mouillé."), None]);
}
