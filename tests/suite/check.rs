//! `loiter check` and `loiter explain`, as they are typed.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use loiter_compiler::Code;
use serde_json::{Value as Json, json};

use crate::harness::{Desk, command, loiter_in, outside, project};

const CLEAN: &str = "STATE,ACTION\ndefault,wave\n";
/// Its second row has two lines, so that rows and lines differ below it.
const SHADOWED: &str =
    "STATE,PRE,ACTION\ndefault,\"1 < 2 &\n2 < 3\",wave\n,.anyOther(Other),bow(Other)\n";
const BROKEN: &str = "Rule:\n  Action: wave(Other)\n";

#[test]
fn a_warning_fails_the_check_but_stops_neither_run_nor_build() {
    let desk = Desk::with(&[("a.csv", SHADOWED), ("clean.csv", CLEAN), ("broken.rules", BROKEN)]);
    let status = |arguments| desk.loiter(arguments).status;
    assert_eq!(
        ["check clean.csv", "check a.csv", "check broken.rules", "check none.csv"].map(status),
        [0, 1, 1, 2]
    );
    desk.loiter("run a.csv --for 1").refused(0, "shadowed-rule");
    desk.loiter("build a.csv -o a.loiter").refused(0, "shadowed-rule");
    insta::assert_snapshot!(desk.loiter("check a.csv").out);
}

#[test]
fn json_has_the_row_and_the_cell() {
    let desk = Desk::with(&[("a.csv", SHADOWED), ("b.rules", BROKEN), ("clean.csv", CLEAN)]);
    let found = desk.loiter("check . --format json").json();
    let fields =
        |found: &Json| json!(["code", "severity", "file", "line", "cell"].map(|key| &found[key]));
    assert_eq!(fields(&found[0]), json!(["shadowed-rule", "warning", "a.csv", 3, "B3"]));
    assert_eq!(fields(&found[1]), json!(["unbound-variable", "error", "b.rules", 2, null]));
    assert_eq!((found.len(), &found[0]["related"][0]["cell"]), (2, &json!("B2")));
    assert_eq!(desk.loiter("check clean.csv --format json").fine().out, "");
}

#[test]
fn a_folder_is_one_build_with_its_stages_and_without_lock_files() {
    let desk = Desk::with(&[
        ("inn/inn.rules", "location till\n"),
        ("shop/shop.rules", "world till\n"),
        ("shop/~$shop.xlsx", "locked"),
        ("shop/.~lock.shop.ods#", "locked"),
        ("shop/shop.stage.toml", "scripts = ['shop.rules']\nfacts = ['tlil']"),
    ]);
    let codes: Vec<Json> = desk
        .loiter("check . --format json")
        .json()
        .iter()
        .map(|found| found["code"].clone())
        .collect();
    assert_eq!(codes, ["scope-conflict", "bad-stage"]);
    desk.loiter("check inn").fine();
}

#[test]
fn the_annotated_copy_never_replaces_a_source() {
    let desk = Desk::with(&[("a.csv", SHADOWED)]);
    desk.loiter("convert a.csv a.xlsx").fine();
    let source = desk.read("a.xlsx");
    desk.loiter("check a.xlsx --annotate ./a.xlsx").refused(2, "never overwritten");
    desk.loiter("check a.xlsx --annotate a.csv").refused(2, ".xlsx");
    desk.loiter("check a.xlsx --annotate marked.xlsx").refused(1, "Wrote marked.xlsx");
    assert_eq!(desk.read("a.xlsx"), source);
    assert_eq!(desk.loiter("check marked.xlsx --format json").json()[0]["code"], "shadowed-rule");
}

#[test]
fn watching_survives_a_half_written_file() {
    let desk = Desk::with(&[("clean.csv", CLEAN)]);
    desk.loiter("convert clean.csv scenes/a.xlsx").fine();
    let whole = desk.read("scenes/a.xlsx");
    let mut watcher = command(&desk.path(""), "check scenes --watch");
    let mut watcher = watcher.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut says = |words: &str| lines.any(|line| line.contains(words));
    let mut heard = vec![says("No mistakes found in 1 file")];
    desk.write("scenes/~$a.xlsx", "locked");
    desk.write("scenes/a.xlsx", &whole[..whole.len() / 2]);
    heard.push(says("unreadable-file"));
    desk.write("scenes/a.xlsx", &whole);
    heard.push(says("No mistakes found in 1 file"));
    desk.write("scenes/b.rules", BROKEN);
    heard.push(says("unbound-variable"));
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert_eq!(heard, [true; 4]);
}

#[test]
fn watching_a_file_notices_that_its_missing_include_is_made() {
    let desk = Desk::with(&[("a.rules", "include parts/base\n")]);
    let mut watcher = command(&desk.path(""), "check a.rules --watch");
    let mut watcher = watcher.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut says = |words: &str| lines.any(|line| line.contains(words));
    let was_missing = says("unknown-script");
    desk.write("parts/base.rules", "Rule:\n  Action: wave\n");
    let is_found = says("No mistakes found in 2 files");
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert!(was_missing && is_found);
}

/// A formula gets no result, as from a tool that cannot calculate.
fn workbook(cells: &str) -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    let struck = rust_xlsxwriter::Format::new().set_font_strikethrough();
    for (number, part) in cells.split("--- hidden sheet: ").enumerate() {
        let (sheet, mut lines) = (book.add_worksheet(), part.lines());
        if number > 0 {
            sheet.set_name(lines.next().unwrap()).unwrap().set_hidden(true);
        }
        for (row, line) in (0..).zip(lines) {
            for (column, text) in (0..).zip(line.split(',')) {
                match text.chars().next() {
                    Some('=') => sheet.write_formula(row, column, text),
                    Some('~') => {
                        sheet.write_with_format(row, column, text.trim_matches('~'), &struck)
                    }
                    _ => sheet.write(row, column, text),
                }
                .unwrap();
            }
        }
    }
    book.save_to_buffer().unwrap()
}

#[test]
fn every_code_has_a_wrong_example_that_gets_it_and_a_right_one_that_is_clean() {
    let page = std::fs::read_to_string(project("tools/cli/explanations.md")).unwrap();
    for code in Code::ALL.iter().map(|code| code.as_str()) {
        let section = page
            .split("\n## ")
            .find(|section| section.starts_with(&format!("{code}\n")))
            .expect(code);
        let (desk, mut names, mut found) = (Desk::with(&[]), Vec::new(), Vec::new());
        let blocks: Vec<&str> = section.split("\n```").skip(1).step_by(2).collect();
        for block in &blocks {
            let (info, content) = block.split_once('\n').unwrap();
            let name =
                info.split_once(' ').map_or(format!("example.{info}"), |(_, name)| name.to_owned());
            desk.write(
                &name,
                if name.ends_with(".xlsx") { workbook(content) } else { content.into() },
            );
            names.truncate(blocks.len() - 2);
            if name.starts_with("released/") {
                desk.loiter(&format!("build {name} -o old.loiter")).fine();
                names.push("--against old.loiter".into());
                continue;
            }
            names.push(name);
            let codes = desk.loiter(&format!("check {} --format json", names.join(" "))).json();
            found.push(codes.iter().map(|found| found["code"].clone()).collect::<Vec<_>>());
        }
        let [.., wrong, right] = &found[..] else { panic!("{code} lacks an example") };
        assert!(wrong.contains(&code.into()) && right.is_empty(), "{code}: {found:?}");
    }
}

#[test]
fn explain_shows_the_examples_or_says_what_it_knows() {
    let desk = Desk::with(&[]);
    insta::assert_snapshot!(desk.loiter("explain leaked-lock").fine().out);
    desk.loiter("explain shadowed-rules").refused(2, "did you mean `shadowed-rule`?");
    assert_eq!(desk.loiter("explain").fine().out.lines().count(), Code::ALL.len());
}

#[test]
fn the_shipped_scripts_check_clean() {
    assert_eq!(loiter_in(&project(""), "check scripts").fine().err, "");
}

#[test]
fn outside_conversation_has_no_error() {
    let Some(script) = outside("conversation.tsv") else { return };
    let found = loiter_in(script.parent().unwrap(), "check conversation.tsv --format json");
    assert!(found.status < 2 && found.json().iter().all(|found| found["severity"] == "warning"));
}
