//! The copy of the sources with their mistakes marked.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use calamine::{Reader, Xlsx};
use loiter_compiler::tooling::annotate;
use loiter_compiler::{Code, Compiler, Diagnostic, Severity};
use tempfile::TempDir;

use crate::libreoffice::{BENCHES, MISHAPS};
use crate::outcome::{bytecode, errors};
use crate::resaved::in_each_format;
use crate::saving::{BENCH, FIRST_SHEET, Rows, csv, edited, part, xlsx};
use crate::written::{assert_all_text, attributes, style};

const LIST: &str = "Loiter findings";

fn saved(files: &[(&str, &[u8])]) -> (TempDir, Vec<PathBuf>) {
    let folder = TempDir::new().unwrap();
    let paths = files.iter().map(|(name, content)| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    });
    let paths = paths.collect();
    (folder, paths)
}

/// With the errors of a build of these files. Which warnings they deserve is tested elsewhere.
fn annotated(files: &[(&str, &[u8])]) -> Vec<u8> {
    let (_folder, paths) = saved(files);
    let mut found =
        paths.iter().fold(Compiler::new(), Compiler::path).compile().diagnostics().to_vec();
    found.retain(|found| found.severity() == Severity::Error);
    annotate(&paths.iter().map(PathBuf::as_path).collect::<Vec<_>>(), &found, None).unwrap()
}

fn sheet_names(book: &[u8]) -> Vec<String> {
    Xlsx::new(Cursor::new(book)).unwrap().sheet_names()
}

/// Row and column count from 0.
fn text_at(book: &[u8], sheet: &str, position: (u32, u32)) -> String {
    let mut book = Xlsx::new(Cursor::new(book)).unwrap();
    let mut cells = book.worksheet_cells_reader(sheet).unwrap();
    let mut cells = std::iter::from_fn(|| cells.next_cell().unwrap());
    let cell = cells.find(|cell| cell.get_position() == position);
    cell.map(|cell| calamine::Data::from(cell.get_value().clone()).to_string()).unwrap_or_default()
}

/// On the first sheet.
fn note_at(book: &[u8], cell: &str) -> Option<String> {
    let notes = part(book, "xl/comments1.xml");
    let note = notes.split_once(&format!("<comment ref=\"{cell}\""))?.1.split_once("</t>")?.0;
    Some(note.rsplit_once('>')?.1.to_owned())
}

/// On the first sheet.
fn fill_at(book: &[u8], cell: &str) -> Option<String> {
    let (sheet, styles) = (part(book, FIRST_SHEET), part(book, "xl/styles.xml"));
    let index = attributes(&sheet, &format!("<c r=\"{cell}\""), "s")[0];
    let fill =
        styles.split("<fill>").nth(1 + style(book, index, "fillId"))?.split("</fill>").next()?;
    attributes(fill, "<fgColor", "rgb").first().map(|colour| colour.to_string())
}

#[test]
fn a_faulty_cell_is_coloured_and_tells_its_code_message_and_hints() {
    let book = annotated(&[("bench.csv", b"A title\n\n,STATE,ACTION\n,idle,wave(\"hi\"\n")]);
    assert_eq!(sheet_names(&book), ["bench", LIST]);
    assert_eq!(text_at(&book, "bench", (3, 2)), "wave(\"hi\"");
    let note = "error [syntax]: this bracket is never closed\nAdd a `)`.";
    assert_eq!(note_at(&book, "C4").as_deref(), Some(note));
    assert_eq!(fill_at(&book, "C4").as_deref(), Some("FFFFC7CE"));
    assert_eq!((note_at(&book, "B4"), fill_at(&book, "B4")), (None, None));
    assert_eq!(
        (text_at(&book, LIST, (1, 0)), text_at(&book, LIST, (1, 1))),
        ("# error".into(), "syntax".into())
    );
    assert!(text_at(&book, LIST, (1, 2)).ends_with("bench.csv C4"));
    assert_eq!(
        attributes(&part(&book, "xl/worksheets/sheet2.xml"), "<hyperlink", "location"),
        ["'bench'!C4"]
    );
}

#[test]
fn each_severity_has_its_colour_and_the_worst_on_a_cell_shows() {
    let text = "Rule:\n  Action: wave\n";
    let (_folder, paths) = saved(&[("a.rules", text.as_bytes())]);
    let at =
        |code, start| Diagnostic::in_text(code, &paths[0], text, Some(start..start + 1), "look");
    for &code in Code::ALL {
        let book =
            annotate(&[&paths[0]], &[at(code, 0), at(code, 8), at(Code::Syntax, 9)], None).unwrap();
        let own = if code.severity() == Severity::Error { "FFFFC7CE" } else { "FFFFEB9C" };
        assert_eq!(
            [fill_at(&book, "A1").unwrap(), fill_at(&book, "A2").unwrap()],
            [own, "FFFFC7CE"]
        );
    }
}

#[test]
fn diagnostics_on_one_cell_share_a_note() {
    let book = annotated(&[("a.csv", b"ADD\ntired?; bored!\n")]);
    assert_eq!(note_at(&book, "A2").unwrap().matches("error [syntax]").count(), 2);
}

#[test]
fn a_mistake_in_a_header_replaces_its_help() {
    let book = annotated(&[("a.csv", b"ACTION,ADD,MIN\nwave,tired,1\n")]);
    assert!(note_at(&book, "C1").unwrap().starts_with("error [unknown-column]"));
    assert!(note_at(&book, "A1").unwrap().starts_with("What the game plays"));
}

#[test]
fn the_text_form_has_a_line_in_each_row() {
    let book = annotated(&[("a.rules", b"Rule:\r\n\r\n  Pre: tired\r\n    & bored?\r\n")]);
    assert_eq!(text_at(&book, "a", (3, 0)), "    & bored?");
    assert!(note_at(&book, "A4").unwrap().contains("found `?`"));
}

#[test]
fn the_copy_of_a_sound_workbook_is_the_same_script() {
    for (name, content) in BENCHES {
        let book = annotated(&[(name, content)]);
        assert_eq!(bytecode("bench.xlsx", &book), bytecode(name, content), "{name}");
        assert_all_text(&book, FIRST_SHEET);
    }
    assert_eq!(text_at(&annotated(&BENCHES[..1]), "Read me", (65_535, 255)), "far away");
}

#[test]
fn a_mishap_is_still_an_error_in_the_copy() {
    for (name, content) in MISHAPS {
        assert_eq!(
            errors("a.xlsx", annotated(&[(name, content)])),
            errors(name, content),
            "{name}"
        );
    }
}

#[test]
fn struck_text_is_still_an_error_in_the_copy() {
    for (name, content) in in_each_format("looks") {
        let (_folder, paths) = saved(&[(&name, &content)]);
        let unmarked = annotate(&[&paths[0]], &[], None).unwrap();
        for copy in [annotated(&[(&name, &content)]), unmarked] {
            assert_eq!(errors("a.xlsx", copy), errors(&name, &content), "{name}");
        }
    }
}

#[test]
fn the_copy_of_a_workbook_never_renames_a_script() {
    let copy = |second: Rows, name: &str| {
        let book = xlsx(&[("bench", BENCH), ("other", second)]);
        let book = edited(&book, "xl/workbook.xml", "\"other\"", &format!("\"{name}\""));
        let (_folder, paths) = saved(&[("park.xlsx", &book)]);
        annotate(&[&paths[0]], &[], None)
    };
    for name in ["history", "marketplace_fishmonger_morning_shift", "who?"] {
        let error = copy(BENCH, name).unwrap_err();
        assert!(error.message().contains(&format!("rename `{name}`")), "{error}");
        assert!(copy(&[&["Only a note"]], name).is_ok());
    }
}

#[test]
fn a_mended_copy_is_the_script_and_can_be_checked_again() {
    let sheets = |action| {
        let bench: Rows =
            &[&["ACTION"], &[action], &[], &["DECLARE", "VALUE"], &["include", "Role"]];
        xlsx(&[("bench", bench), ("Role", BENCH)])
    };
    let copy = annotated(&[("park.xlsx", &sheets("wave("))]);
    let mended = edited(&copy, "xl/sharedStrings.xml", ">wave(<", ">wave<");
    assert_eq!(bytecode("park.xlsx", &mended), bytecode("park.xlsx", sheets("wave")));
    let again = annotated(&[("park.xlsx", &mended)]);
    assert_eq!(sheet_names(&again), ["bench", "Role", LIST]);
    assert_eq!(text_at(&again, LIST, (1, 0)), "# No mistakes were found.");
}

#[test]
fn a_merged_cell_is_marked_in_each_of_its_rows() {
    let book = annotated(&[(
        "a.xlsx",
        &edited(BENCHES[0].1, "xl/sharedStrings.xml", ">default<", ">idle?<"),
    )]);
    assert!(note_at(&book, "C5").is_some());
    assert_eq!(note_at(&book, "C5"), note_at(&book, "C6"));
}

#[test]
fn what_has_no_cell_is_in_the_list() {
    let book =
        annotated(&[("a.xlsx", b"not a workbook"), ("b.csv", b"ACTION\n\"wave\n"), ("c.csv", b"")]);
    assert_eq!(sheet_names(&book), ["c", LIST]);
    let codes = [1, 2, 3].map(|row| text_at(&book, LIST, (row, 1)));
    assert_eq!(codes, ["unreadable-file", "syntax", "no-table"]);
    assert_eq!(sheet_names(&annotate(&[Path::new("missing.csv")], &[], None).unwrap()), [LIST]);
}

#[test]
fn of_many_files_only_the_faulty_are_copied() {
    let names: Vec<String> = (0..20).map(|number| format!("s{number}.csv")).collect();
    let mut files: Vec<(&str, &[u8])> =
        names.iter().map(|name| (&**name, &b"ACTION\nwave\n"[..])).collect();
    files[1].1 = b"ACTION\nwave(\n";
    assert_eq!(sheet_names(&annotated(&files)), ["s1", LIST]);
    assert_eq!(sheet_names(&annotated(&files[..3])), ["s0", "s1", "s2", LIST]);
}

#[test]
fn sheet_names_are_short_and_distinct_and_a_workbook_keeps_its_own() {
    let (long, faulty) =
        ("it's a very long name for a script, [too long]", &b"ACTION\nwave(\n"[..]);
    let book = annotated(&[
        ("Bench.csv", csv(BENCH).as_bytes()),
        ("park.xlsx", &xlsx(&[("bench", BENCH), (LIST, &[&["Mine"]])])),
        (&format!("a/{long}.csv"), faulty),
        (&format!("b/{long}.csv"), faulty),
    ]);
    let names = [
        "Bench (2)",
        "bench",
        LIST,
        &long[..31],
        &format!("{} (2)", &long[..27]),
        "Loiter findings (2)",
    ];
    assert_eq!(sheet_names(&book), names);
}

#[test]
fn what_a_worksheet_has_no_room_for_is_cut_and_listed() {
    let text = format!("ACTION\n{}\nwave{}stray\n", "😀".repeat(20_000), ",".repeat(20_000));
    let book = annotated(&[("a.csv", text.as_bytes())]);
    assert_eq!(text_at(&book, "a", (1, 0)), "😀".repeat(16_383) + "…");
    let messages = [2, 3, 4].map(|row| text_at(&book, LIST, (row, 3)));
    for (message, words) in
        messages.iter().zip(["has no name", "only the start", "beyond the edge"])
    {
        assert!(message.contains(words), "{messages:?}");
    }
}

#[test]
fn a_note_is_no_longer_than_excel_allows() {
    let (_folder, paths) = saved(&[("a.rules", b"Rule:")]);
    let found = Diagnostic::in_text(
        Code::Syntax,
        &paths[0],
        "Rule:",
        Some(0..1),
        "😀\u{1}\u{ffff}".repeat(50),
    );
    let note = note_at(&annotate(&[&paths[0]], &vec![found; 500], None).unwrap(), "A1").unwrap();
    assert!(note.ends_with('…') && note.encode_utf16().count() <= 32_767);
    assert!(!note.contains(['\u{1}', '\u{ffff}']));
}
