//! Compiles `tests/diagnostics`: scripts in which each line that must get a diagnostic ends with
//! `#~ code` or `#~ code: some words of it`. No other line may get one.

use loiter_compiler::{Compiler, Diagnostic};

use crate::harness::{Case, build, cases};

fn is_expected(diagnostic: &Diagnostic, (file, line, mark): (&str, u32, &str)) -> bool {
    let (code, words) = mark.trim().split_once(": ").unwrap_or((mark.trim(), ""));
    let place = diagnostic.place();
    (place.file().to_str(), place.line()) == (Some(file), line)
        && diagnostic.code().as_str() == code
        && diagnostic.render(false).contains(words)
}

#[test]
fn every_marked_line_gets_its_diagnostic_and_no_other_line_any() {
    let mut wrong = Vec::new();
    for Case { title, parts } in cases("tests/diagnostics") {
        let add =
            |compiler: Compiler, (name, text): &(String, String)| compiler.source(name, &**text);
        let mut found = parts.iter().fold(Compiler::new(), add).compile().diagnostics().to_vec();
        for (file, text) in &parts {
            for (number, line) in (1..).zip(text.lines()) {
                for mark in line.split("#~").skip(1) {
                    match found.iter().position(|found| is_expected(found, (file, number, mark))) {
                        Some(at) => drop(found.remove(at)),
                        None => wrong.push(format!("{title}: missing on line {number}:{mark}")),
                    }
                }
            }
        }
        wrong.extend(
            found.iter().map(|found| format!("{title}: unexpected\n{}", found.render(false))),
        );
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn an_error_in_a_table_is_drawn_with_its_cell() {
    let table = "[STATE],[PRECONDITION],[ACTION],[NXT_STATE]\n\
                 default,\".closestOf(chair, Chair, .me)\",sit(Chiar),\n\
                 ,\".anyOthr(Who) & seat(Who, _)\",wave,\n\
                 ,seat(Who) & (1 < 2,,seated\n";
    let build = Compiler::new().source("cafe.csv", table).compile();
    let drawn: String = build.diagnostics().iter().map(|error| error.render(false)).collect();
    insta::assert_snapshot!(drawn);
}

#[test]
fn an_error_in_the_text_form_is_drawn_with_the_line_that_it_contradicts() {
    let build =
        build("Rule:\n  Action: pay\n  Add: bill(.me, 4)\nRule:\n  Pre: a &\n    bill(.me)\n");
    insta::assert_snapshot!(build.diagnostics()[0].render(false));
}

#[test]
fn a_writers_text_cannot_steer_the_terminal() {
    let build = build("Rule:\n  Action: say(\u{1b}[2J)\n");
    let drawn = build.diagnostics()[0].render(false);
    assert!(drawn.contains("[2J") && !drawn.contains('\u{1b}'), "{drawn:?}");
}
