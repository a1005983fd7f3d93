//! Attacks proofs with what comes from outside a scene: signals, orders, directors, strangers and points.

use loiter_project::{Production, load};
use loiter_runtime::{Event, FaultKind, Name, Site};
use loiter_stage::{Happening, Performance, View};
use loiter_verify::Property::{Fault, Never, Spinning, Stuck};
use loiter_verify::{Bounds, Finding, Property, Subject, Verdict};

use crate::harness::{Desk, Dice, seeds};

/// Ana plays the script under test, and Bo stands three metres off with the other as his routine.
const YARD: &str = "location = [{ name = 'yard', radius = 1, scripts = ['test'], inputs = [] }]
actor = [{ name = 'ana' }, { name = 'bo', at = [3, 0], routine = 'other' }]";
const IDLE: &str = "Rule:\n  Action: nod\n";

fn production(scripts: &[(&str, &str)], stage: &str) -> Production {
    let stage = format!("scripts = ['.']\nseconds = 40\n{stage}");
    let desk = Desk::with(&[scripts, &[("test.stage.toml", &stage)]].concat());
    let loaded = load(&desk.path("test.stage.toml"), None, None);
    loaded.content.unwrap_or_else(|| panic!("{:#?}", loaded.diagnostics))
}

fn pair(rules: &str, other: &str, stage: &str) -> Production {
    production(&[("test.rules", rules), ("other.rules", other)], stage)
}

fn faults(production: &Production) -> Vec<(FaultKind, Site)> {
    let mut faults = Vec::new();
    let note = |_: &View, happening: Happening| {
        if let Happening::Event(Event::Fault { kind, site, .. }) = happening {
            faults.push((kind, site));
        }
        Ok(())
    };
    Performance::new(production, false, note).unwrap().play().unwrap();
    faults
}

/// With no states to spend, a failure that the search finds cannot hide a false proof by reasoning.
fn proofs(production: &Production) -> Vec<Finding> {
    let within = |most_states| {
        let bounds = Bounds { plays: false, most_faults: 0, most_states, ..Bounds::default() };
        let subjects = Subject::all_of(production, &bounds);
        subjects.into_iter().flat_map(move |it| it.verify(&bounds, &mut |_| {}).unwrap().findings)
    };
    [0, 1_000].into_iter().flat_map(within).filter(|it| it.verdict == Verdict::Holds).collect()
}

fn property_of(kind: FaultKind) -> Property {
    match kind {
        FaultKind::Never => Never,
        FaultKind::Spinning => Spinning,
        _ => Fault,
    }
}

fn is_proved(property: Property, production: &Production) -> bool {
    proofs(production).iter().any(|it| (it.script, it.property) == (Name::new("test"), property))
}

#[track_caller]
fn goes_wrong(kind: FaultKind, production: &Production) {
    let faults = faults(production);
    assert!(faults.iter().any(|it| (it.0, it.1.script) == (kind, Name::new("test"))), "{faults:?}");
    assert!(!is_proved(property_of(kind), production));
}

fn later(declared: &str, change: &str) -> String {
    format!("{declared}\nRule:\n  Action: .wait(5)\n  Add-Deferred: {change}\n")
}

#[test]
fn a_signal_breaks_only_a_row_that_it_fits() {
    let crier = later("routine\nevent cry(what)", ".signal(cry(fire), 9)");
    let hearer = |what| pair(&format!("event cry(what)\nnever cry({what})\n{IDLE}"), &crier, YARD);
    goes_wrong(FaultKind::Never, &hearer("fire"));
    assert!(is_proved(Never, &hearer("flood")));
}

#[test]
fn a_director_breaks_only_a_row_that_it_can_reach() {
    let world = "world fair, crowd = 0";
    let director = later(&format!("director\n{world}"), "fair, crowd = .min(crowd + 1, 3)");
    let scene = |row| pair(&format!("{world}\nnever {row}\n{IDLE}"), &director, YARD);
    goes_wrong(FaultKind::Never, &scene("fair"));
    goes_wrong(FaultKind::Never, &scene("crowd = 3"));
    assert!(is_proved(Never, &scene("crowd > 3")));
}

#[test]
fn an_order_reaches_a_routine() {
    let director =
        "director\nevent go\nRule:\n  Pre: .any(Who)\n  Action: .wait(5)\n  Add: .order(Who, go)\n";
    let routine = format!("routine\nevent go\nnever go\n{IDLE}");
    let stage = "actor = [{ name = 'ana', routine = 'test' }]";
    goes_wrong(FaultKind::Never, &pair(&routine, director, stage));
}

#[test]
fn a_scene_that_notices_strangers_can_name_more_actors_than_it_has() {
    let stage = YARD.replace("name = 'bo'", "name = 'bo', count = 60");
    let caller = later("routine\nevent call(who)", ".signal(call(.me), 9)");
    for finding in [".near(Who, 9)", "call(Who)"] {
        let scene = |row| {
            format!(
                "event call(who)\n{row}\nRole host:\n  Max: 1\nRule:\n  Pre: {finding} & !met(Who)\n  Action: .wait(0.1)\n  Add-Deferred: met(Who)\n"
            )
        };
        goes_wrong(FaultKind::Never, &pair(&scene("never met(A) & !.any(A)"), &caller, &stage));
        goes_wrong(
            FaultKind::Never,
            &pair(&scene("never met(A) & met(B) & A != B"), &caller, &stage),
        );
    }
    let crowded =
        "Role host:\n  Max: 1\nRule:\n  Pre: .near(Who, 9) & !met(Who)\n  Add: met(Who)\n";
    let stage = stage.replace("60", "70");
    goes_wrong(FaultKind::Spinning, &pair(crowded, &format!("routine\n{IDLE}"), &stage));
}

#[test]
fn a_sense_or_a_signal_may_be_given_what_it_cannot_use() {
    let bystander = format!("routine\n{IDLE}");
    let scene = |cells: &str| {
        let rules =
            format!("event cry\nstart it(tea), far(101)\nRule:\n  Pre: {cells}\n  Action: nod\n");
        pair(&rules, &bystander, YARD)
    };
    for cells in [
        "it(X) & .near(_, X)",
        "it(X) & .near(_, 5, X)",
        "it(X) & .sees(.me, X)",
        "it(X) & .spot(.here, X, 5, _)",
        "it(X) & .formation(X, _)",
        "it(X)\n  Add: .signal(cry, X)",
        ".spot(.here, 1, 2, S) & S > 1",
    ] {
        goes_wrong(FaultKind::WrongKind, &scene(cells));
    }
    goes_wrong(FaultKind::TooFar, &scene("far(X) & .spot(.here, 1, X, _)"));
    assert!(is_proved(
        Fault,
        &scene(".spot(.here, 1, 5, S) & .sees(.me, S) & .distance(.me, S) > 1")
    ));
    let director = "director\nevent go\nstart it(tea)\nRule:\n  Pre: it(X)\n  Add: .order(X, go)\n  Action: nod\n";
    goes_wrong(
        FaultKind::WrongKind,
        &pair(director, &bystander, YARD.replace("'test'", "").as_str()),
    );
}

#[test]
fn points_end_somewhere() {
    let far = "location = [{ name = 'edge', at = [7999.9, 0] }]\nactor = [{ name = 'ana', at = [7999, 0] }]";
    let ring = "Rule:\n  Pre: .formation(.here, S)\n  Action: go_to(S)\n";
    goes_wrong(FaultKind::TooFar, &production(&[("test.rules", ring)], far));
    let walker = "routine\nRule:\n  Pre: .spot(.me, 1, 2, S)\n  Action: go_to(S)\n";
    let stage = "actor = [{ name = 'ana', routine = 'test', at = [9000, 0] }]";
    goes_wrong(FaultKind::TooFar, &production(&[("test.rules", walker)], stage));
}

#[test]
fn senses_multiply_the_work_of_a_condition() {
    let yard = "step = 40\nlocation = [{ name = 'yard' }]\nactor = [{ name = 'ana', count = 60 }]";
    for condition in [
        ".spot(.here, 0, 30, A) & .spot(.here, 0, 30, B) & .distance(A, B) > 99",
        ".near(A, 9) & .near(B, 9) & .near(C, 9) & .near(D, 9) & .distance(A, B) > .distance(C, D) + 99",
    ] {
        let rules = format!("Role p:\n  Max: 1\nRule:\n  Pre: {condition}\n  Action: nod\n");
        goes_wrong(FaultKind::RunawayMatch, &production(&[("test.rules", &rules)], yard));
    }
    let director = "director\nRule:\n  Pre: .any(A) & .any(B) & .any(C) & .any(D) & .distance(A, B) > .distance(C, D) + 99\n  Action: nod\n";
    let crowd = "step = 40\nactor = [{ name = 'ana', count = 60 }]";
    goes_wrong(FaultKind::RunawayMatch, &production(&[("test.rules", director)], crowd));
}

#[test]
fn signals_pile_up_and_points_have_no_end_of_values() {
    let crier =
        "routine\nevent cry(who)\nRule:\n  Action: .wait(0.1)\n  Add: .signal(cry(.me), 9)\n";
    let hearer = "event cry(who)\nRule:\n  Pre: .waited > 30 & cry(A) & cry(B) & cry(C) & .distance(A, B) > .distance(B, C) + 99\n  Action: nod\n  Retry: 99\n";
    let stage = format!("{YARD}\nevent = [{{ time = 31, stop = 'yard' }}]");
    goes_wrong(FaultKind::RunawayMatch, &pair(hearer, crier, &stage));
    let marker =
        "Role p:\n  Max: 1\nRule:\n  Pre: .spot(.here, 0, 5, S) & !marked(S)\n  Add: marked(S)\n";
    goes_wrong(FaultKind::Spinning, &pair(marker, &format!("routine\n{IDLE}"), YARD));
}

#[test]
fn a_line_is_no_longer_than_the_scene_is_large() {
    let line = |most| {
        let rules = format!(
            "never third\nRole p:\n  Max: {most}\nRule:\n  Pre: .queue(.here, 3, _)\n  Add: third\n  Action: nod\n"
        );
        let stage = "location = [{ name = 'yard' }]\nactor = [{ name = 'ana', count = 5 }]";
        production(&[("test.rules", &rules)], stage)
    };
    goes_wrong(FaultKind::Never, &line(3));
    assert!(is_proved(Never, &line(2)));
}

#[test]
fn a_director_may_have_nobody_to_direct_and_may_take_back_an_input() {
    let director = "director\nRule:\n  Pre: .any(Who)\n  Action: praise(Who)\n";
    assert!(!is_proved(Stuck, &production(&[("test.rules", director)], "")));
    let scene = "world open\nRule:\n  Pre: open\n  Action: enter\n";
    let stage = format!("{YARD}\nevent = [{{ time = 5, raise = 'open' }}]");
    let closer = "director\nworld open\nRule:\n  Pre: open\n  Del: open\n";
    assert!(is_proved(Stuck, &pair(scene, &format!("routine\n{IDLE}"), &stage)));
    assert!(!is_proved(Stuck, &pair(scene, closer, &stage)));
}

const NAMES: &str =
    "event cry(who), come(what)\nworld fair, heat = 0\nactor knows(who, what), fear(who) = 0\n";
/// Each gives `X` a value.
const FINDINGS: [&str; 10] = [
    ".near(X, 6)",
    ".near(X, 20) & .sees(.me, X)",
    ".spot(.me, 1, 2, X)",
    "cry(X)",
    "come(X)",
    "knows(.me, X)",
    "met(X)",
    "fair & X = tea",
    "heat < 2 & X = 3",
    "fear(.me) < 2 & X = .me",
];
/// A routine can make all but the last two.
const CHANGES: [&str; 10] = [
    "Add: met(X)",
    "Add-Deferred: met(X)",
    "Del: met(X), cry(X), come(X)",
    "Add: knows(.me, X)",
    "Add: .signal(cry(X), 9)",
    "Add-Deferred: .signal(come(X), 30)",
    "Add: fear(.me) += 1",
    "Add: .signal(cry(.me), X)",
    "Add-Deferred: knows(X, .me)",
    "Add-Deferred: fear(X) = 2",
];
const OF_A_SCENE: [&str; 3] = [".formation(.here, X)", ".queue(.here, X, _)", ".anyOther(X)"];
const OF_A_DIRECTOR: [[&str; 4]; 2] = [
    [".any(X)", "cry(X)", "knows(X, _)", "heat < 3 & .any(X)"],
    [
        "Add: fair",
        "Add: heat += 1",
        "Add: .order(X, come(X))",
        "Add-Deferred: .order(X, come(tea))",
    ],
];
const ROWS: [&str; 9] = [
    "cry(_)",
    "come(tea)",
    "come(3)",
    "fair",
    "heat > 3",
    "met(A) & met(B) & A != B",
    "knows(A, B) & A != B",
    "knows(_, tea)",
    ".any(A) & fear(A) > 2",
];

fn made_up(dice: &mut Dice, kind: &str, findings: &[&str], changes: &[&str]) -> String {
    let mut script = format!("{kind}\n{NAMES}");
    (0..3).for_each(|_| script += &format!("never {}\n", dice.pick(&ROWS)));
    for _ in 0..1 + dice.below(3) {
        let pace = dice.pick(&["Action: nod", "Action: .wait(3)\n  Cooldown: 4", "Cooldown: 2"]);
        script +=
            &format!("Rule:\n  Pre: {}\n  {}\n  {pace}\n", dice.pick(findings), dice.pick(changes));
    }
    script + dice.pick(&["", IDLE])
}

#[test]
fn nothing_that_is_proved_of_a_made_up_town_goes_wrong_when_it_is_played() {
    let (mut proved, mut broken) = (0, 0);
    for seed in seeds(100) {
        let dice = &mut Dice::new(seed);
        let of_a_scene =
            [&FINDINGS[dice.pick(&[0, 3, 6])..], &OF_A_SCENE[dice.pick(&[0, 2])..]].concat();
        let scripts = [
            ("test.rules", made_up(dice, "", &of_a_scene, &CHANGES)),
            ("other.rules", made_up(dice, "routine", &FINDINGS, &CHANGES[..8])),
            ("boss.rules", made_up(dice, "director", &OF_A_DIRECTOR[0], &OF_A_DIRECTOR[1])),
        ];
        let stage = format!(
            "scripts = ['.']\nseconds = 30\nlocation = [{{ name = 'yard', radius = 1, inputs = [] }}]
actor = [{{ name = 'ana', count = {} }}, {{ name = 'bo', count = 2, at = [{}, 0], routine = 'other' }}]\n{}",
            1 + dice.below(2),
            dice.pick(&[3, 12]),
            dice.pick(&["", "", "wall = [{ from = [2, -1], to = [2, 1] }]"]),
        );
        let mut files: Vec<_> =
            scripts.iter().take(2 + dice.below(2)).map(|it| (it.0, &*it.1)).collect();
        files.push(("test.stage.toml", &stage));
        let Some(production) =
            load(&Desk::with(&files).path("test.stage.toml"), None, None).content
        else {
            continue;
        };
        let faults = faults(&production);
        for proof in proofs(&production) {
            let refutes = |&&(kind, site): &&(FaultKind, Site)| {
                (site.script, property_of(kind)) == (proof.script, proof.property)
                    && (kind != FaultKind::Never || proof.site == Some(site))
            };
            assert_eq!(faults.iter().find(refutes), None, "seed {seed}: {files:#?}");
            proved += usize::from(matches!(proof.property, Never | Fault | Spinning));
        }
        broken += usize::from(!faults.is_empty());
    }
    assert!(proved > 300 && broken > 30, "{proved} {broken}");
}
