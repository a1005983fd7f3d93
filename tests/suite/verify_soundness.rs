//! `verify` misses nothing that a run can do, and shows no run that cannot be.

use std::collections::{BTreeMap, HashSet};

use loiter_project::stage::Stage;
use loiter_project::{Production, load};
use loiter_runtime::{Event, FaultKind, Site};
use loiter_stage::{Happening, Performance, View};
use loiter_verify::{Bounds, Method, Property, Subject, Verdict};
use serde_json::Value as Json;

use crate::generator::{DISHES, Scope, script};
use crate::harness::{Desk, Dice, seeds};
use crate::verify::replay;

const ACTORS: [&str; 2] = ["ana", "bo"];

/// With one fault, and some of the inputs, at random times.
fn desk(seed: u64) -> (Desk, String) {
    let dice = &mut Dice::new(seed);
    let rules = script(
        seed,
        if dice.one_in(4) {
            [Scope::Everything, Scope::Character][seed as usize % 2]
        } else {
            Scope::Small
        },
    );
    let mut stage = format!(
        "scripts = ['test.rules']\nseed = {seed}\nseconds = {}\nactions = {{ wave = [0.1, 4], sit = [0.1, 4], eat = 2, talk = [1, 2] }}
        [[location]]\nname = 'here'\nprops = [{{ name = 'c1', kind = 'chair' }}, {{ name = 'c2', kind = 'chair', at = [{}, 0] }}]
        [[actor]]\nname = 'ana'\ntags = ['{}']\n[[actor]]\nname = 'bo'\narrives = {}\ntags = ['guest']\n",
        1 + dice.below(20), dice.below(2), dice.pick(&["staff", "guest"]), dice.pick(&[0, 0, 3]),
    );
    let fault = dice.pick(&[
        "fail = 'ana'",
        "fail = 'bo'",
        "remove = 'ana'",
        "despawn = 'bo'",
        "despawn = 'c1'",
        "stop = 'here'",
    ]);
    let input =
        format!("raise = '{}({})'", dice.pick(&["bell", "weather", "note"]), dice.pick(&DISHES));
    for deed in [fault, &input] {
        stage += &format!("[[event]]\ntime = {}\n{deed}\n", dice.below(12));
    }
    (Desk::with(&[("test.rules", &rules), ("test.stage.toml", &stage)]), rules)
}

/// A condition that says how a run ended: its facts, and each actor's role, state and action.
fn ending(events: &[Json]) -> Option<String> {
    let term = |value: &Json| match value.as_str() {
        Some(name) if ["ana", "bo", "c1", "c2"].contains(&name) => name.to_uppercase(),
        Some(word) => word.to_owned(),
        None => value.to_string(),
    };
    let mut parts = BTreeMap::new();
    for event in events {
        let (who, word) = (term(&event["actor"]), |key| term(&event[key]));
        match event["event"].as_str()? {
            "state" => {
                _ = parts.insert((who.clone(), 0), format!(".stateOf({who}, {})", word("state")))
            }
            "start" => {
                _ = parts.insert((who.clone(), 1), format!(".doing({who}, {})", word("action")))
            }
            "finish" | "fail" | "cancel" => {
                _ = parts.insert((who.clone(), 1), format!("!.doing({who}, _)"))
            }
            "leave" => parts.retain(|key, _| key.0 != who),
            _ => {}
        }
    }
    let is_playing = |name: &str| parts.contains_key(&(name.to_uppercase(), 0));
    let facts = events.last()?["facts"]["here"].as_array()?.iter().filter_map(|fact| {
        let words: Vec<String> = fact.as_array()?.iter().map(term).collect();
        match (words[0].as_str(), &words[1..]) {
            ("due", _) => None,
            (name @ ("cups" | "stock"), [args @ .., value]) => {
                Some(format!("{name}({}) = {value}", args.join(", ")))
            }
            (name, args) => Some(format!("{name}({})", args.join(", "))),
        }
    });
    let both = ACTORS.into_iter().all(is_playing).then(|| "ANA != BO".to_owned());
    let all: Vec<String> = parts.values().cloned().chain(facts).chain(both).collect();
    (!parts.is_empty()).then(|| all.join(" & "))
}

#[test]
fn whatever_a_run_reaches_verify_reaches_and_every_witness_replays() {
    let (mut reached, mut witnesses) = (0, 0);
    for seed in seeds(60) {
        let (desk, rules) = desk(seed);
        let ran = desk.loiter("run . -v --format jsonl");
        let Some(ending) = ending(&ran.json()) else { continue };
        desk.write("test.rules", format!("{rules}possible {ending}\n"));
        let verified =
            desk.loiter("verify . --max-faults 1 --max-states 3000 --format json --save runs");
        assert!(!verified.out.is_empty(), "seed {seed}: {}", verified.err);
        for finding in verified.json() {
            let (property, verdict) =
                (finding["property"].as_str().unwrap(), finding["verdict"].as_str().unwrap());
            let missed = |key: &'static str| {
                finding["missed"].as_array().into_iter().flatten().map(move |entry| &entry[key])
            };
            let is_refuted = match (property, verdict) {
                ("possible", "fails") => true,
                ("unfired-rule", "fails") => ran
                    .events("fire")
                    .iter()
                    .any(|fired| missed("line").any(|line| *line == fired["line"])),
                ("unreachable-state", "fails") => ran
                    .events("state")
                    .iter()
                    .any(|entered| missed("state").any(|state| *state == entered["state"])),
                ("spinning" | "fault", "holds") => ran
                    .events("fault")
                    .iter()
                    .any(|fault| (fault["why"] == "spinning") == (property == "spinning")),
                _ => false,
            };
            assert!(!is_refuted, "seed {seed}: {finding}\n{ending}\n{rules}");
            reached += usize::from((property, verdict) == ("possible", "holds"));
            if finding["trace"].is_array() {
                replay(&desk, &finding);
                witnesses += 1;
            }
        }
    }
    assert!(reached > 20 && witnesses > 40, "{reached} {witnesses}");
}

#[test]
fn the_coarse_search_proves_nothing_that_the_exact_one_refutes() {
    let mut agreed = 0;
    for seed in seeds(60) {
        let (desk, rules) = desk(seed);
        desk.write(
            "test.rules",
            format!(
                "{rules}never lamp & ready(_)\nnever .stateOf(_, done) & open\npossible dish(pie)\n"
            ),
        );
        let production = load(&desk.path("test.stage.toml"), None, None).content.unwrap();
        let [exact, coarse] = [usize::MAX, 0].map(|exact_states| {
            let bounds = Bounds {
                most_faults: 1,
                most_states: 2000,
                exact_states,
                plays: false,
                reasons: false,
                ..Bounds::default()
            };
            Subject::all_of(&production, &bounds)[0].verify(&bounds, &mut |_| {}).unwrap().findings
        });
        for (exact, coarse) in
            exact.iter().zip(&coarse).filter(|(exact, _)| !exact.property.is_only_a_warning())
        {
            if ![exact.verdict, coarse.verdict].contains(&Verdict::Unknown) {
                assert_eq!(
                    exact.verdict, coarse.verdict,
                    "seed {seed}: {:?}\n{rules}",
                    exact.property
                );
                agreed += 1;
            }
        }
    }
    assert!(agreed > 200, "{agreed}");
}

const ROWS: [&str; 12] = [
    "seat(C, A) & seat(C, B) & A != B",
    "ready(A) & ready(B) & A != B",
    "ready(A) & .stateOf(A, done)",
    "order(A, _) & !ready(A)",
    "dish(D) & order(_, D)",
    "lamp & ready(_)",
    "open & !lamp",
    "owner(C, A) & owner(C, B) & A != B",
    "knows(A, B) & A != B",
    ".count(.any(_)) < 2",
    ".stateOf(A, busy) & .stateOf(B, busy) & A != B",
    ".stateOf(_, closing)",
];

/// One or two locations, and actors who may stroll, walk, come late, bring facts and come back.
fn lively_stage(dice: &mut Dice) -> String {
    let mut stage = format!(
        "scripts = ['test.rules']\nactions = {{ wave = [0.1, 4], sit = {{ seconds = 1, walk = {} }}, eat = 2, talk = 2 }}\n",
        dice.one_in(2)
    );
    for place in 0..1 + dice.below(2) {
        let x = place * dice.pick(&[4, 12, 40]);
        let chair =
            |number, x| format!("{{ name = 'c{place}{number}', kind = 'chair', at = [{x}, 1] }}");
        let chairs = [chair(1, x), chair(2, dice.pick(&[x, x + 3, 12]))].join(", ");
        stage += &format!(
            "[[location]]\nname = 'l{place}'\nat = [{x}, 0]\nradius = 5\nprops = [{chairs}]\n"
        );
    }
    for name in &["ana", "bo", "cy"][..2 + dice.below(2)] {
        let facts = format!("facts = ['knows({name}, {})']", dice.pick(&ACTORS));
        let habits = [
            dice.pick(&["", "", "arrives = [0, 9]"]),
            dice.pick(&["", "", "", "wander = 8", "stays = 6\naway = 3"]),
            dice.pick(&["", "", "", &facts]),
        ];
        stage += &format!(
            "[[actor]]\nname = '{name}'\nat = [{}, 0]\ntags = ['{}']\n{}\n",
            dice.below(3),
            dice.pick(&["staff", "guest"]),
            habits.join("\n")
        );
    }
    for _ in 0..dice.below(3) {
        let deed = dice.pick(&[
            "raise = 'weather(tea)'",
            "location = 'l0'\nraise = 'note(pie)'",
            "location = 'l0'\nraise = 'bell(tea)'",
        ]);
        stage += &format!("[[event]]\ntime = {}\n{deed}\n", dice.below(4));
    }
    stage
}

/// Each fault of some long runs, with the name of its location.
fn faults_in_play(production: &Production) -> HashSet<(String, FaultKind, Site)> {
    let mut faults = HashSet::new();
    for seed in 0..6 {
        let run = production.with_stage(Stage { seed, seconds: 200.0, ..production.stage.clone() });
        let note = |view: &View, happening: Happening| {
            if let Happening::Event(Event::Fault { location, kind, site, .. }) = happening {
                faults.insert((view.location(location).to_owned(), kind, site));
            }
            Ok(())
        };
        Performance::new(&run, false, note).unwrap().play().unwrap();
    }
    faults
}

#[test]
fn nothing_that_is_proved_goes_wrong_when_its_stage_is_played() {
    let (mut by_reasoning, mut by_search, mut broken) = (0, 0, 0);
    for seed in seeds(200) {
        let dice = &mut Dice::new(seed);
        let scope = if dice.one_in(4) { Scope::Everything } else { Scope::Small };
        let rows: String = (0..4).map(|_| format!("never {}\n", dice.pick(&ROWS))).collect();
        let (rules, stage) = (script(seed, scope) + &rows, lively_stage(dice));
        let desk = Desk::with(&[("test.rules", &rules), ("test.stage.toml", &stage)]);
        let Some(production) = load(&desk.path("test.stage.toml"), None, None).content else {
            continue;
        };
        let faults = faults_in_play(&production);
        broken += faults.len();
        for reasons in [true, false] {
            let bounds = Bounds {
                plays: false,
                reasons,
                most_faults: 0,
                most_states: 1200,
                exact_states: 200,
                ..Bounds::default()
            };
            for subject in Subject::all_of(&production, &bounds) {
                let findings = subject.verify(&bounds, &mut |_| {}).unwrap().findings;
                for proof in findings.iter().filter(|it| it.verdict == Verdict::Holds) {
                    let refutes = |(location, kind, site): &&(String, FaultKind, Site)| {
                        subject.location() == Some(location)
                            && match kind {
                                FaultKind::Never => {
                                    proof.property == Property::Never && proof.site == Some(*site)
                                }
                                FaultKind::Spinning => proof.property == Property::Spinning,
                                _ => proof.property == Property::Fault,
                            }
                    };
                    assert_eq!(
                        faults.iter().find(refutes),
                        None,
                        "seed {seed}, {:?}\n{rules}\n{stage}",
                        proof.method
                    );
                    by_reasoning += usize::from(proof.method == Some(Method::Reasoning));
                    by_search += usize::from(proof.method == Some(Method::Search));
                }
            }
        }
    }
    assert!(
        by_reasoning > 100 && by_search > 100 && broken > 20,
        "{by_reasoning} {by_search} {broken}"
    );
}

/// One or two actors move tokens about, by rules that are mostly about words.
fn puzzle(dice: &mut Dice) -> String {
    const WORDS: [&str; 3] = ["a", "b", "c"];
    let fact = |dice: &mut Dice, terms: &[&str]| match dice.below(4) {
        0 => dice.pick(&["up", "down"]).to_owned(),
        1 => format!("on({}, {})", dice.pick(terms), dice.pick(terms)),
        _ => format!("{}({})", dice.pick(&["has", "near"]), dice.pick(terms)),
    };
    let mut rules = format!(
        "Role p:\n  Max: {}\nstart has(a), near(b), on(a, c), up, kind(a), kind(b), kind(c)\n",
        dice.pick(&[1, 1, 2])
    );
    for row in ["never", "possible", "possible"] {
        rules += &format!(
            "{row} {} & {} & !{}\n",
            fact(dice, &WORDS),
            fact(dice, &WORDS),
            fact(dice, &WORDS)
        );
    }
    let weight = dice.pick(&["  Weight: 1\n", "  Weight: 1\n", ""]);
    for _ in 0..3 + dice.below(4) {
        let (source, terms) =
            (dice.pick(&[".anyOf(kind, X)", "has(X)", "on(X, _)"]), ["X", "X", "a", "b"]);
        let test = match dice.below(8) {
            0 => "X != a".to_owned(),
            1 => format!("({} | .hasTag(.me, old))", fact(dice, &terms)),
            2..5 => format!("!{}", fact(dice, &terms)),
            _ => fact(dice, &terms),
        };
        let [del, add] =
            ["Del", "Add"].map(|it| format!("{it}{}", dice.pick(&["", "", "-Deferred"])));
        let (gone, new) = (fact(dice, &["X", "_", "c"]), fact(dice, &terms));
        rules += &format!(
            "Rule:\n  Pre: {source} & {test}\n  Action: shift\n  {del}: {gone}\n  {add}: {new}\n{weight}"
        );
    }
    rules
}

#[test]
fn reasoning_about_words_agrees_with_the_search_and_its_runs_are_as_short() {
    let (mut reasoned, mut runs) = (0, 0);
    for seed in seeds(150) {
        let dice = &mut Dice::new(seed);
        let stage = "scripts = ['test.rules']\n[[location]]\nname = 'here'\n[[actor]]\nname = 'ana'\ncount = 2\n";
        let (rules, most_faults) = (puzzle(dice), dice.pick(&[0, 0, 1]));
        let desk = Desk::with(&[("test.rules", &rules), ("test.stage.toml", stage)]);
        let Some(production) = load(&desk.path("test.stage.toml"), None, None).content else {
            continue;
        };
        // With no states to spend, a failure that the search finds cannot hide a false proof.
        let [bare, helped, searched] =
            [(true, 0), (true, 3000), (false, 3000)].map(|(reasons, most_states)| {
                let bounds =
                    Bounds { reasons, most_states, most_faults, plays: false, ..Bounds::default() };
                Subject::all_of(&production, &bounds)[0]
                    .verify(&bounds, &mut |_| {})
                    .unwrap()
                    .findings
            });
        for (own, searched) in bare.iter().zip(&searched).chain(helped.iter().zip(&searched)) {
            if ![own.verdict, searched.verdict].contains(&Verdict::Unknown) {
                let actions =
                    [own, searched].map(|it| it.witness.as_ref().and_then(|it| it.actions));
                assert_eq!(
                    (own.verdict, actions[0]),
                    (searched.verdict, actions[1]),
                    "seed {seed}: {:?}\n{rules}",
                    own.property
                );
                reasoned += usize::from(own.method == Some(Method::Reasoning));
            }
        }
        runs += bare
            .iter()
            .filter(|it| it.property == Property::Possible && it.witness.is_some())
            .count();
    }
    assert!(reasoned > 500 && runs > 10, "{reasoned} {runs}");
}
