//! `loiter check --against`.

use super::{BENCH, respelt};
use crate::harness::Desk;

const ERRANDS: &str = "Role sitter:\n  Max: 2
Rule:\n  State: seated\n  Pre: till > 9\n  Action: .do(fetch), say(.line(hi))
Rule:\n  Task: fetch\n  Action: walk\n  Next-State: there
Rule:\n  Task: fetch\n  State: there\n  Action: take\n  Terminate: done
Line:\n  Group: hi\n  Id: hello\n  Text: Hello.
";

fn released() -> (Desk, String) {
    let rules = format!("{ERRANDS}{BENCH}").replace("Rule sit:", "Rule sit:\n  State: default");
    let desk = Desk::with(&[("old/bench.rules", &rules)]);
    assert!(desk.loiter("build old -o old.loiter").status == 0);
    (desk, rules)
}

/// The exit status, and the rows that are suggested.
fn check(desk: &Desk, file: &str) -> (i32, Vec<String>) {
    let ran = desk.loiter(&format!("check {file} --against old.loiter --format json"));
    let losses = ran.json().into_iter().filter(|found| found["code"] == "lost-in-saves");
    let rows = losses.map(|it| {
        it.to_string()
            .split("declare `")
            .nth(1)
            .unwrap_or("`")
            .split('`')
            .next()
            .unwrap()
            .to_owned()
    });
    (ran.status, rows.collect())
}

#[test]
fn it_suggests_the_row_for_each_kind_of_name_and_is_content_with_it() {
    let (desk, rules) = released();
    let all = [
        ("till", "takings"),
        ("seat", "taken"),
        ("chair", "stool"),
        ("seated", "sitting"),
        ("sitter", "guest"),
        ("fetch", "bring"),
        ("there", "arrived"),
        ("hello", "greeting"),
    ];
    for names in all.chunks(1).chain([&all[..6]]) {
        let new = respelt(&rules, names);
        desk.write("bench.rules", &new);
        let (status, mut rows) = check(&desk, "bench.rules");
        let mut expected: Vec<String> =
            names.iter().map(|(old, new)| format!("renamed {old} to {new}")).collect();
        rows.sort();
        expected.sort();
        assert_eq!((status, &rows), (1, &expected));
        desk.write("bench.rules", new + &rows.join("\n"));
        assert_eq!(check(&desk, "bench.rules"), (0, vec![]), "{names:?}");
    }
}

#[test]
fn it_knows_a_script_under_another_name() {
    let (desk, rules) = released();
    desk.write("park.rules", respelt(&rules, &[("till", "takings")]));
    assert_eq!(
        check(&desk, "park.rules"),
        (1, vec!["renamed bench to park".into(), "renamed till to takings".into()])
    );
}

#[test]
fn a_changed_rule_loses_nothing_and_a_changed_shape_does() {
    let (desk, rules) = released();
    desk.write(
        "bench.rules",
        rules.replace("Action: rest", "Action: doze") + "location tips = 0\n",
    );
    assert_eq!(check(&desk, "bench.rules"), (0, vec![]));
    desk.write("bench.rules", rules.replace("location till", "world till"));
    assert_eq!(check(&desk, "bench.rules").0, 1);
}

#[test]
fn it_says_what_is_wrong_with_the_old_build() {
    let (desk, rules) = released();
    desk.write("bench.rules", respelt(&rules, &[("till", "takings")]));
    desk.loiter("check bench.rules --against bench.rules").refused(2, "not a Loiter");
    desk.loiter("check bench.rules --against none.loiter").refused(2, "none.loiter cannot be used");
    std::fs::remove_file(desk.path("old.loiter.sym")).unwrap();
    desk.loiter("check bench.rules --against old.loiter").refused(1, "shown as numbers");
}
