//! Ordinary files that are easy to misread. Each is read as it is meant, or refused with the reason.

mod cells;
mod folders;
mod rows;
mod text_form;

use std::fs;
use std::path::Path;

use loiter_compiler::tooling::convert;
use loiter_compiler::{Build, Compiler, Diagnostic, Encoding, Severity};

use crate::harness::project;

fn compile(name: &str, content: impl AsRef<[u8]>) -> Build {
    Compiler::new().source(name, content.as_ref()).compile()
}

fn example(file: &str) -> Build {
    Compiler::new().path(project("tests/inputs").join(file)).compile()
}

fn drawn(build: &Build) -> String {
    build.diagnostics().iter().map(|found| found.render(false)).collect()
}

/// Its code and its cell or line, such as `syntax C3`.
fn brief(found: &Diagnostic) -> String {
    let place = found.place();
    let at = place.cell().or(place.row().map(|line| line.to_string())).unwrap_or_default();
    format!("{} {at}", found.code().as_str())
}

#[track_caller]
fn bytecode(build: &Build) -> &[u8] {
    build.output().unwrap_or_else(|| panic!("{}", drawn(build))).bytecode()
}

/// There is just this error, and it has these words.
#[track_caller]
fn assert_refused(name: &str, content: &str, error: &str, words: &str) {
    let build = compile(name, content);
    let errors = build.diagnostics().iter().filter(|found| found.severity() == Severity::Error);
    let (errors, told) = (errors.map(brief).collect::<Vec<_>>(), drawn(&build));
    assert!(errors == [error] && told.contains(words), "{content}\n{told}");
}

#[track_caller]
fn assert_same(name: &str, content: &str, plain: &str) {
    assert!(bytecode(&compile(name, content)) == bytecode(&compile(name, plain)), "{content}");
}

#[test]
fn each_faulty_example_is_told_its_fault() {
    for (folder, finding, words) in [
        ("range-is-subtraction", "bad-value C2", "`30..60`"),
        ("hash-in-text", "syntax 5", "put the whole text in quotes"),
        ("grawlix-dropped", "syntax B6", "part of the line"),
        ("stray-comma", "syntax C6", "a comma seems to cut"),
        ("names-merged", "name-collision 1", "`sınır` and `sinir`"),
        ("row-taken-for-header", "syntax A4", "remove the empty row"),
        ("thousands-point", "syntax C2", "`1500` or `1.5`"),
        ("stray-row-is-rule", "bad-value A3", "start it with `#`"),
        ("struck-through", "struck-through A2", "struck through"),
        ("zero-for-text", "unsaved-formula C2", "work out all formulas again"),
        ("lfs-pointer", "unreadable-file ", "git lfs pull"),
        ("missing-marker", "missing-marker 4", "Write `Chair`"),
        ("misspelt-variable", "misspelt-variable 3", "Did you mean `Chair`?"),
        ("dead-line", "dead-line 7", "hour >= 18"),
        ("hidden-sheet", "hidden-sheet B2", "`cafe old`"),
    ] {
        let build = example(folder);
        assert_eq!(build.diagnostics().iter().map(brief).collect::<Vec<_>>(), [finding]);
        assert!(drawn(&build).contains(words), "{}", drawn(&build));
    }
}

#[test]
fn each_plain_example_is_read_as_it_is_meant() {
    let street = fs::read_to_string(project("tests/inputs/fullwidth-colon/street.rules")).unwrap();
    for (folder, name, meant) in [
        ("fullwidth-colon", "street.rules", &*street.replace('：', ":")),
        ("link-cache", "shop.csv", "RULE,ACTION\ntidy,sweep\n"),
        ("percentage", "percent.csv", "RULE,ACTION,WEIGHT\nwave,wave,0.25\nnod,nod,0.75\n"),
    ] {
        assert!(bytecode(&example(folder)) == bytecode(&compile(name, meant)), "{folder}");
    }
    let [stub, time] = ["refused-stub-sheet", "refused-zip-time"].map(example);
    assert!(bytecode(&stub) == bytecode(&time) && stub.diagnostics().is_empty());
}

#[test]
fn a_macs_csv_is_refused_until_its_code_page_is_named() {
    let compiler = Compiler::new().path(project("tests/inputs/wrong-code-page"));
    let build = compiler.compile();
    assert!(build.diagnostics().iter().any(|found| brief(found) == "bad-encoding C6"));
    assert!(build.output().is_none() && drawn(&build).contains("`macintosh`"));
    let build = compiler.encoding("macintosh".parse::<Encoding>().unwrap()).compile();
    assert_eq!(build.lines()[1].text, "Un café, s’il vous plaît.");
}

#[test]
fn a_pointer_is_named_whatever_it_stands_for() {
    let pointer = fs::read_to_string(project("tests/inputs/lfs-pointer/lfs.xlsx")).unwrap();
    for name in ["a.csv", "a.tsv", "a.rules", "a.xls", "a.ods"] {
        assert_refused(name, &pointer, "unreadable-file ", "Git LFS");
    }
}

#[test]
fn converting_never_renames_a_script() {
    let from = project("tests/inputs/long-sheet-name/town.ods");
    let (bytes, to) = (fs::read(&from).unwrap(), Path::new("history.xlsx"));
    let errors = convert(&from, &bytes, None, None, to).unwrap_err();
    let told: String = errors.iter().map(Diagnostic::message).collect();
    assert!(
        told.contains("`marketplace_fishmonger_morning_shift`") && told.contains("`history`"),
        "{told}"
    );
    let alone = compile("history.xlsx", convert(&from, &bytes, None, Some("history"), to).unwrap());
    assert!(bytecode(&alone) == bytecode(&compile("history.csv", "RULE,ACTION\nb,nod\n")));
}
