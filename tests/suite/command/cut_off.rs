//! A command whose reader goes away, or that is killed, misleads nobody and loses nothing.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::harness::{Desk, command};

const LATE_FAULT: &str = "location n = 0\nnever n >= 500\nRule:\n  Action: nod\n  Add: n += 1\n";

/// The status with standard output a pipe that nobody reads.
fn unheard(desk: &Desk, arguments: &str) -> Option<i32> {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    command(&desk.path(""), arguments).stdout(writer).stderr(Stdio::null()).status().unwrap().code()
}

#[test]
fn a_closed_pipe_changes_no_status() {
    let desk = Desk::with(&[
        ("a.rules", LATE_FAULT),
        ("b.rules", &LATE_FAULT.replace("500", "1000000000")),
    ]);
    for (arguments, status) in [
        ("run a.rules --for 100", 0),
        ("run a.rules --for 600 --format jsonl", 1),
        ("run a.rules --for 1000000000", 1),
        ("run a.rules --for 600 --record a.rec", 1),
        ("replay a.rec", 1),
        ("rehearse a.rules --runs 1 --for 600", 1),
        ("verify a.rules --actors 1 --no-faults", 1),
        ("verify b.rules --max-states 5 --format json", 3),
    ] {
        assert_eq!(unheard(&desk, arguments), Some(status), "{arguments}");
    }
    assert_eq!(desk.loiter("replay a.rec --format summary").json()[0]["t"], 600);
}

#[test]
fn an_endless_run_that_nobody_reads_is_given_up_and_does_not_pass() {
    let desk = Desk::with(&[("a.rules", "Rule:\n  Action: nod\n")]);
    assert_eq!(unheard(&desk, "run a.rules --for 1000000000"), Some(2));
}

#[test]
fn a_recording_that_is_killed_replays_up_to_there_with_its_names() {
    let desk = Desk::with(&[("a.rules", "Rule:\n  Action: nod\n")]);
    let mut run = command(&desk.path(""), "run a.rules --for 1000000000 --record a.rec");
    let mut run = run.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(run.stdout.take().unwrap()).lines();
    let has_got_there = lines.any(|line| line.unwrap().contains("10:00.0"));
    run.kill().and_then(|()| run.wait()).unwrap();
    let replayed = desk.loiter("replay a.rec");
    assert!(has_got_there && replayed.out.contains(" 8:00.0  actor0"), "{}", replayed.err);
    assert!(replayed.out.contains("a.rules:1"));
}

#[test]
fn a_recording_its_symbols_and_a_saved_run_replace_only_their_own_kind() {
    let mine = ["fr.strings.csv", "b.rec.sym", "runs/a-never.replay.toml"];
    let desk = Desk::with(&[("a.rules", "never .any(_)\nRule:\n  Action: nod\n")]);
    mine.iter().for_each(|name| desk.write(name, "mine"));
    for arguments in [
        "run a.rules --record fr.strings.csv",
        "run a.rules --record b.rec",
        "verify . --save runs",
    ] {
        let ran = desk.loiter(arguments);
        ran.refused(2, "would be lost");
        assert!(!ran.out.contains("joins"), "{ran:#?}");
    }
    assert!(mine.iter().all(|name| desk.read(name) == b"mine") && !desk.path("b.rec").exists());
    for arguments in ["run a.rules --record a.rec", "verify . --save more"].repeat(2) {
        assert_eq!(desk.loiter(arguments).status, 1, "{arguments}");
    }
}
