//! Asks `verify` about a small stage, for the tests that attack its proofs.

use loiter_project::load;
use loiter_verify::{Bounds, Method, Property, Subject, Verdict};

use crate::harness::Desk;

pub const HERE: &str = "[[location]]\nname = 'here'\n";
pub const ANA: &str = "[[actor]]\nname = 'ana'\n";

/// Those of a property at each location, with no faults.
pub fn verdicts_within(
    most_states: usize,
    rules: &str,
    stage: &[&str],
    property: Property,
    plays: bool,
) -> Vec<(Verdict, Option<Method>)> {
    let stage = format!("scripts = ['test.rules']\nseconds = 0\n{}", stage.join("\n"));
    let desk = Desk::with(&[("test.rules", rules), ("test.stage.toml", &stage)]);
    let loaded = load(&desk.path("test.stage.toml"), None, None);
    let production = loaded.content.unwrap_or_else(|| panic!("{:#?}", loaded.diagnostics));
    let bounds =
        Bounds { plays, most_faults: 0, most_states, exact_states: 1_000, ..Bounds::default() };
    let subjects = Subject::all_of(&production, &bounds);
    let findings = subjects.iter().flat_map(|it| it.verify(&bounds, &mut |_| {}).unwrap().findings);
    findings.filter(|it| it.property == property).map(|it| (it.verdict, it.method)).collect()
}

pub fn verdicts(
    rules: &str,
    stage: &[&str],
    property: Property,
    plays: bool,
) -> Vec<(Verdict, Option<Method>)> {
    verdicts_within(4_000, rules, stage, property, plays)
}

/// It really goes wrong, and neither reasoning nor the search proves that it does not.
#[track_caller]
pub fn is_not_proved(property: Property, rules: &str, stage: &[&str]) {
    let (played, unplayed) =
        (verdicts(rules, stage, property, true), verdicts(rules, stage, property, false));
    let broken =
        played.iter().position(|it| it.0 == Verdict::Fails).unwrap_or_else(|| panic!("{played:?}"));
    assert_ne!(unplayed[broken].0, Verdict::Holds, "{unplayed:?}");
    // A failure that the search finds would hide a false proof by reasoning.
    assert_ne!(verdicts_within(0, rules, stage, property, false)[broken].0, Verdict::Holds);
}
