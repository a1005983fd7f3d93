//! Plays each stage of `tests/fixtures/false_proofs`, and requires that `verify` does not prove what the run breaks.

use Property::{Deadlock, Fault, Never, Spinning, Stuck};
use loiter_project::load;
use loiter_runtime::Name;
use loiter_verify::{Bounds, Property, Subject, Verdict};

use crate::harness::{listing, loiter_in};

/// Each folder is named after what a proof could overlook.
#[test]
fn nothing_is_proved_that_a_run_breaks_by_an_oddity_of_time_order_or_casting() {
    for folder in listing("tests/fixtures/false_proofs") {
        let ran = loiter_in(&folder, "run test.stage.toml --for 400 --format jsonl");
        let fault = ran.events("fault").into_iter().next();
        let broken: &[Property] = match fault.as_ref().and_then(|it| it["why"].as_str()) {
            Some("never") => &[Never],
            Some("spinning") => &[Spinning],
            Some(_) => &[Fault],
            None => {
                let mut late = ran.events("start");
                late.retain(|it| it["t"].as_f64() >= Some(200.0));
                assert!(late.iter().all(|it| it["actor"] != "ana"), "{folder:?}");
                if late.is_empty() { &[Stuck, Deadlock] } else { &[Stuck] }
            }
        };
        let production = load(&folder.join("test.stage.toml"), None, None).content.unwrap();
        let most_faults = folder.to_string_lossy().ends_with("despawned").into();
        // Reasoning, the coarse search and the exact one could each hide a false proof by another.
        for (most_states, exact_states) in [(0, 0), (4_000, 0), (4_000, 4_000)] {
            let bounds = Bounds {
                plays: false,
                most_faults,
                most_states,
                exact_states,
                ..Bounds::default()
            };
            let mut subjects = Subject::all_of(&production, &bounds);
            let is_there = |it: &Subject| {
                fault.as_ref().is_some_and(|fault| fault["location"].as_str() == it.location())
            };
            if subjects.iter().any(is_there) {
                subjects.retain(is_there);
            }
            let reports = subjects.iter().map(|it| it.verify(&bounds, &mut |_| {}).unwrap());
            let mut open: Vec<_> = reports.flat_map(|it| it.findings).collect();
            // Another script's doubts must not stand in for those of the one in which `ana` waits.
            open.retain(|it| {
                it.verdict != Verdict::Holds && (fault.is_some() || it.script == Name::new("test"))
            });
            // Where nobody can go on, that is a deadlock, and nobody is stuck beside it.
            let has_ended =
                open.iter().any(|it| (it.property, it.verdict) == (Deadlock, Verdict::Fails));
            for property in broken.iter().filter(|&&it| !(has_ended && it == Stuck)) {
                let is_open = open.iter().any(|it| it.property == *property);
                assert!(is_open, "{folder:?}: {property:?} within {most_states} states");
            }
        }
    }
}
