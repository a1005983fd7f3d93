//! Converting keeps a script's meaning and its comments, or refuses.

use std::path::Path;

use loiter_compiler::Code;
use loiter_compiler::tooling::{as_text, convert};

use crate::libreoffice::{BENCHES, MISHAPS};
use crate::outcome::bytecode;
use crate::saving::{BENCH, Rows, csv, xlsx};

const WRITABLE: [&str; 4] = ["bench.rules", "bench.csv", "bench.tsv", "bench.xlsx"];

const COMMENTED: &str = r#"# Above all, with a "quote", a comma; and a	tab.
prop seat  # Beside a declaration.
param cry = "Fish # 1,\nfresh, “très” frais _x000D_ <r>&amp;</r>"

Role sitter:
  Max: 2
  Comment: On a role,
    in two lines.

#NAME?
Rule #1, take a seat:  # Beside a name.
  Role: sitter
  State: default
  Pre: seat(Seat)  # Beside a value.
    & !taken(Seat, _)
  Action: say($cry)
  Add: taken(Seat, .me)
  Next-State: seated
  Weight: -1 + 2

# =SUM(A1:A2)
Rule:
  Terminate: yes
# Below all.
"#;

#[track_caller]
pub fn converted(from: &str, content: impl AsRef<[u8]>, to: &str) -> Vec<u8> {
    convert(Path::new(from), content.as_ref(), None, None, Path::new(to)).unwrap()
}

fn text_of(name: &str, content: impl AsRef<[u8]>) -> String {
    as_text(Path::new(name), content.as_ref(), None, None).unwrap()
}

/// Takes a file through every pair of formats.
#[track_caller]
fn assert_round_trips(name: &str, content: &[u8], comments: &[&str]) {
    let meaning = bytecode(name, content);
    for first in WRITABLE {
        let once = converted(name, content, first);
        for second in WRITABLE {
            let twice = converted(first, &once, second);
            assert!(bytecode(second, &twice) == meaning, "{name} to {first} to {second}");
            let text = text_of(second, &twice);
            for comment in comments {
                assert_eq!(
                    text.matches(comment).count(),
                    1,
                    "{first} to {second}: {comment}\n{text}"
                );
            }
        }
        assert!(converted(first, &once, first) == once, "{first} does not settle");
    }
}

#[test]
fn the_text_form_keeps_its_meaning_and_every_kind_of_comment() {
    let comments = [
        "Above all, with a \"quote\", a comma; and a\ttab.",
        "Beside a declaration.",
        "On a role,",
        "in two lines.",
        "#NAME?",
        "Beside a name.",
        "Beside a value.",
        "=SUM(A1:A2)",
        "Below all.",
    ];
    assert_round_trips("bench.rules", COMMENTED.as_bytes(), &comments);
}

#[test]
fn what_libreoffice_saved_keeps_its_meaning_titles_and_sheets_of_notes() {
    let comments = ["The bench, second draft", "Claims the seat", "Ask before changing the bench."];
    for (name, content) in BENCHES {
        assert_round_trips(name, content, &comments[..if name.ends_with(".csv") { 2 } else { 3 }]);
    }
}

#[test]
fn a_second_table_of_rules_still_starts_afresh() {
    let tables = "STATE,ACTION,NEXT_STATE\nseated,yawn,\n,doze,\n\nACTION,NEXT_STATE\nsit,seated\n";
    assert_round_trips("bench.csv", tables.as_bytes(), &[]);
}

#[test]
fn cells_that_look_like_something_else_are_kept() {
    let rows: Rows = &[
        &["RULE", "PRE", "ACTION", "COMMENT"],
        &["a: b", "tired\n\n& bored", "say(\"one\n  two\")", "Action: none\n# really"],
        &["x # y", "", "wave", ""],
        &["action", "", "start", "value"],
        &["<r>rich</r>", "", "bow", "[STATE]"],
    ];
    assert_round_trips(
        "bench.csv",
        csv(rows).as_bytes(),
        &["Action: none", "# really", "<r>rich</r>"],
    );
}

#[test]
fn a_workbook_of_several_scripts_goes_to_text_one_sheet_at_a_time() {
    let pond: Rows = &[&["ACTION"], &["feed_ducks"]];
    let (park, book) = (Path::new("park.xlsx"), xlsx(&[("bench", BENCH), ("pond", pond)]));
    assert_eq!(
        bytecode("park.xlsx", converted("park.xlsx", &book, "park.xlsx")),
        bytecode("park.xlsx", &book)
    );
    let text = text_of("park.xlsx", &book);
    assert!(text.contains("Sheet: bench") && text.contains("Sheet: pond"), "{text}");

    let to_text = |sheet| convert(park, &book, None, sheet, Path::new("pond.rules"));
    assert_eq!(to_text(Some("Pond")).unwrap(), b"Rule:\n  Action: feed_ducks\n");
    assert!(to_text(None).unwrap_err()[0].render(false).contains("--sheet"));
    assert!(to_text(Some("pnod")).unwrap_err()[0].render(false).contains("Did you mean `pond`?"));
}

#[test]
fn a_script_with_a_mistake_in_a_cell_is_converted_as_it_is() {
    assert_eq!(text_of("a.csv", "ACTION\nsit(Seat\n"), "Rule:\n  Action: sit(Seat\n");
}

#[test]
fn nothing_is_written_if_something_would_be_lost() {
    let refusal = |name, content: &[u8], to| {
        convert(Path::new(name), content, None, None, Path::new(to)).unwrap_err()[0].code()
    };
    assert_eq!(refusal(MISHAPS[3].0, MISHAPS[3].1, "a.rules"), Code::DateCell);
    assert_eq!(refusal("a.csv", b"ACTION\nwave,stray\n", "a.rules"), Code::UnknownColumn);
    assert_eq!(refusal("a.csv", b"ACTION\nwave # twice\n", "a.rules"), Code::BadValue);
    assert_eq!(refusal("a.csv", b"RULE,ACTION\nx: # y,wave\n", "a.rules"), Code::BadValue);
    for comment in ["# Добро пожаловать в наше кафе,", "bow,Добро пожаловать в наше кафе"]
    {
        let text = format!("ACTION,COMMENT\nwave,\n{comment}\n");
        assert_eq!(
            refusal("a.csv", &encoding_rs::WINDOWS_1251.encode(&text).0, "a.rules"),
            Code::BadEncoding
        );
    }
    assert_eq!(refusal("a.csv", b"ACTION\nwave\n", "a.ods"), Code::UnreadableFile);
    let long = format!("ACTION\n{}\n", "a".repeat(40_000));
    assert_eq!(refusal("a.csv", long.as_bytes(), "a.xlsx"), Code::UnreadableFile);
}
