//! What the compiler and a stage refuse, and what "Why not?" says.

use crate::harness::{Desk, build};

#[test]
fn each_mistake_in_a_script_is_told_at_its_place() {
    let cases = [
        ("", "Pre: .spot(.me, 6, 2, S)", "runs backward"),
        ("", "Pre: .spot(.me, 2, 2.1, S)", "so narrow a band"),
        ("", "Pre: .spot(.me, 2, 101, S)", "metres for a `.spot`"),
        ("", "Pre: .near(X, -1)", "cannot be negative"),
        ("", "Pre: .near(guard, 5)", "`guard` is never"),
        ("", "Pre: .near(X, far)", "far"),
        ("", "Pre: .sees(.me, X)", "`X`"),
        ("", "Add: .signal(cry, 5)", "only an event can be sent"),
        ("event cry", "Add: .signal(cry, 5) += 1", "stands by itself"),
        ("event cry", "Add: .order(guard, cry)", "never an actor"),
        ("event cry", "Del: .signal(cry, 5)", "not a fact"),
        ("event cry", "Pre: .signal(cry, 5)", "is no condition"),
        ("", "Pre: .near(.me, 5)", "never finds `.me`"),
        ("", "Pre: .formation(.me, S)", "move with every step"),
        ("", "Pre: .queue(.me, 1, S)", "move with every step"),
        ("routine", "Pre: .formation(.me, S)", "no meaning in a routine"),
        ("routine\nworld rain", "Add: rain", "only the game may change"),
        ("director", "Pre: .near(X, 5)", "has no body"),
        ("director", "Pre: .any(X) & .distance(.me, X) > 1", "has no body"),
        ("director", "Open-To: chat", "has no body"),
        ("director\nevent cry", "Add: .signal(cry, 5)", "has no body"),
    ];
    for (declared, cell, words) in cases {
        let build = build(&format!("{declared}\nRule:\n  Action: wave\n  {cell}\n"));
        let line = format!(":{}", declared.lines().count().max(1) + 3);
        let is_it = |it: &loiter_compiler::Diagnostic| {
            it.message().contains(words) && it.place().to_string().ends_with(&line)
        };
        assert!(
            build.output().is_none() && build.diagnostics().iter().any(is_it),
            "{cell}: {:?}",
            build.diagnostics()
        );
    }
    for script in
        ["event cry\nstart .signal(cry, 5)", "when .near(_, 5)", "fails wave = 2", "pace wave = 0"]
    {
        assert!(
            build(&format!("{script}\nRule:\n  Action: wave\n")).output().is_none(),
            "{script}"
        );
    }
}

#[test]
fn a_wall_needs_two_different_ends() {
    for (wall, words) in [
        ("from = [1, 1]\nto = [1, 1, 4]", "no length"),
        ("from = [1, 1]", "`to`"),
        ("from = [1, 1]\nto = [9000, 1]", "within 8000 metres"),
    ] {
        let stage = format!("scripts = ['a.rules']\n[[wall]]\n{wall}");
        let ran = Desk::with(&[("a.rules", "Rule:\n  Action: wave"), ("a.stage.toml", &stage)])
            .loiter("run .");
        assert!(
            ran.status != 0 && ran.err.contains(words) && ran.err.contains("a.stage.toml:2"),
            "{ran:?}"
        );
    }
}

#[test]
fn why_not_names_the_sense_that_fails() {
    let script =
        "routine\nRule look:\n  Pre: .near(Other, 9) & .sees(.me, Other)\n  Action: look(Other)";
    for (ada, bo, reason) in [
        ("", "[3, 0]", "a wall is between"),
        (", facing = [1, 0]", "[-3, 0]", "it is outside the field of view"),
        (", sight = 2", "[-3, 0]", "it is too far off"),
    ] {
        let stage = format!(
            "scripts = ['a.rules']\nwall = [{{ from = [1, -1], to = [1, 1] }}]
actor = [{{ name = 'ada', routine = 'a'{ada} }}, {{ name = 'bo', at = {bo} }}]"
        );
        let ran = Desk::with(&[("a.rules", script), ("a.stage.toml", &stage)])
            .loiter("run . --for 1 --why ada@1")
            .fine();
        let told = format!("`.sees(.me, Other)` is false with Other = bo: {reason}");
        assert!(ran.out.contains(&told), "{}", ran.out);
    }
}
