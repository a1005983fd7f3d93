//! The files that a build gives, and what the loader makes of damaged ones.

use loiter_compiler::Compiler;
use loiter_compiler::tooling::disassemble;
use loiter_runtime::{LoadError, Name, Program, Symbols};

use crate::game::Game;
use crate::generator::{Scope, script};
use crate::harness::{Dice, build, load, project, seeds};

const GREETER: &str = "Rule greet:\n  Pre: .anyOther(Other)\n  Action: wave(Other, \"Hi!\")\n";
const HEADER_BYTES: usize = 16;

fn bytecode(rules: &str) -> Vec<u8> {
    build(rules).output().unwrap().bytecode().to_vec()
}

pub fn with_checksum_mended(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&bytes[HEADER_BYTES..]);
    bytes[12..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

pub fn mutated(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=dice.below(3) {
        let at = HEADER_BYTES + dice.below(bytes.len() - HEADER_BYTES);
        match dice.below(10) {
            0 => _ = bytes.remove(at),
            1 => bytes.insert(at, dice.pick(&[0, 1, 251, 252, 253])),
            2 => bytes[at] = dice.below(256) as u8,
            3..=6 => bytes[at] = dice.below(12) as u8,
            _ => bytes[at] = bytes[at].wrapping_add(dice.pick(&[1, 255])),
        }
    }
    with_checksum_mended(bytes)
}

#[test]
fn the_same_sources_give_the_same_bytes_wherever_they_are() {
    let from =
        |folder: &str| Compiler::new().source(format!("{folder}/a.rules"), GREETER).compile();
    assert_eq!(from("here").output().unwrap(), from("some/where/else").output().unwrap());
}

#[test]
fn names_are_in_the_symbols_and_not_in_the_bytecode() {
    let build = build(GREETER);
    let has_name = |bytes: &[u8]| bytes.windows(4).any(|window| window == b"wave");
    let output = build.output().unwrap();
    assert_eq!((has_name(output.bytecode()), has_name(output.symbols())), (false, true));
    assert_eq!(load(&build).1.name(Name::new("WAVE")), Some("wave"));
}

#[test]
fn the_listing_shows_slots_and_the_rule_index() {
    let (program, symbols) = load(&build(
        "Rule sit:\n  Pre: !seat(Chair, _) & .closestOf(chair, Chair, .me)\n  Action: sit(Chair)\n  \
         Add: seat(Chair, .me)\n  Next-State: seated\nRule:\n  State: seated\n  Action: .wait(2 * .minute)\n",
    ));
    insta::assert_snapshot!(disassemble(&program, &symbols));
}

#[test]
fn a_file_that_is_cut_changed_padded_or_newer_is_refused() {
    let bytes = bytecode(GREETER);
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 0x10;
        assert!(Program::load(&bytes[..at]).is_err() && Program::load(&changed).is_err(), "{at}");
    }
    let error = |bytes: &[u8]| Program::load(bytes).unwrap_err();
    assert_eq!(error(&bytes[..bytes.len() - 1]), LoadError::Damaged);
    assert!(matches!(error(b"Rule greet:"), LoadError::WrongKind { .. }));
    let padded = with_checksum_mended([&bytes[..], &[0]].concat());
    assert_eq!(error(&padded), LoadError::Invalid("there are bytes after its end".into()));
    let newer = [&bytes[..8], &[99], &bytes[9..]].concat();
    assert!(matches!(error(&newer), LoadError::NewerVersion { found: 99, .. }));
}

#[test]
fn a_file_that_claims_to_be_enormous_is_refused() {
    let claim =
        [&bytecode(GREETER)[..HEADER_BYTES], &[253], &(u64::MAX / 2).to_le_bytes()].concat();
    assert!(matches!(Program::load(&with_checksum_mended(claim)), Err(LoadError::Invalid(_))));
}

#[test]
fn symbols_of_another_build_are_refused() {
    let other = build("Rule:\n  Action: bow\n");
    let program = Program::load(&bytecode(GREETER)).unwrap();
    assert!(Symbols::load(other.output().unwrap().symbols(), &program).is_err());
}

#[test]
fn builds_made_apart_load_together_unless_they_disagree() {
    let made = |name: &str, declaration: &str| {
        let build = Compiler::new().source(name, format!("{declaration}\n{GREETER}")).compile();
        build.output().unwrap().bytecode().to_vec()
    };
    let first = made("a.rules", "world rain");
    let together =
        |other: Vec<u8>| Program::load_all(&[&first, &other]).map(|all| all.scripts().len());
    assert_eq!(together(made("b.rules", "world rain")), Ok(2));
    assert_eq!(together(first.clone()), Ok(1));
    assert_eq!(
        together(made("b.rules", "location rain")),
        Err(LoadError::Conflict(Name::new("rain")))
    );
    assert_eq!(together(made("a.rules", "world snow")), Err(LoadError::Conflict(Name::new("a"))));
}

#[test]
fn whatever_loads_can_be_listed_and_played() {
    let mut loaded = 0;
    for seed in seeds(40) {
        let (build, dice) = (
            build(&script(seed, [Scope::Everything, Scope::Character][seed as usize % 2])),
            &mut Dice::new(seed),
        );
        let ((sound, _), output) = (load(&build), build.output().unwrap());
        for _ in 0..150 {
            if let Ok(symbols) = Symbols::load(&mutated(output.symbols(), dice), &sound) {
                disassemble(&sound, &symbols);
            }
            let Ok(program) = Program::load(&mutated(output.bytecode(), dice)) else { continue };
            disassemble(&program, &Symbols::default());
            let mut game = Game::new(&program, seed);
            game.world.set_checking(true);
            (0..80).for_each(|_| game.step());
            game.world.reload(sound.clone()).unwrap();
            game.read_events();
            game.end();
            loaded += 1;
        }
    }
    assert!(loaded > 500, "too few got past the loader to show anything: {loaded}");
}

/// `tests/fixtures/formats` has a build in each released format version.
#[test]
fn bytecode_of_every_released_version_plays_as_it_did() {
    let folder = project("tests/fixtures/formats");
    let ran = crate::harness::loiter_in(&folder, "run v1.loiter --for 30").fine();
    assert_eq!(ran.out, std::fs::read_to_string(folder.join("v1.txt")).unwrap());
}
