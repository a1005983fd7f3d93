//! No command destroys a user's work, and a closed pipe hides no failure.

use std::fs;
use std::process::Stdio;

use rust_xlsxwriter::{Chart, ChartType, Workbook};

use crate::harness::{Desk, command, project};

const CAFE: &str = "Rule rest:\n  Pre: .waited > 9\n  Action: sit\nRule greet:\n  Action: wave\n";
const FORGE: &str = "Rule work:\n  Action: hammer\n";
const FRENCH: &str = "ID,STATUS,SOURCE,TRANSLATION,GROUP,RULE\nhi,,Hello.,Bonjour.,hi,greet\n";

/// Asserts that the command is refused, and that the folder stays just as it is.
#[track_caller]
fn spares_all(desk: &Desk, arguments: &str, words: &str) {
    let contents = || {
        let paths = desk.path("").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let mut all: Vec<_> = paths.map(|path| (fs::read(&path).ok(), path)).collect();
        all.sort();
        all
    };
    let before = contents();
    desk.loiter(arguments).refused(2, words);
    assert!(contents() == before, "{arguments}");
}

/// Each sheet has a name and rows of cells between commas.
fn workbook(sheets: &[(&str, &str)]) -> Workbook {
    let mut book = Workbook::new();
    for (name, rows) in sheets {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        sheet.write_row_matrix(0, 0, rows.lines().map(|row| row.split(','))).unwrap();
    }
    book
}

/// Each command, and a file that it writes.
const WRITERS: [(&str, &str); 12] = [
    ("build cafe.rules -o out", "out"),
    ("build cafe.rules -o out", "out.sym"),
    ("build cafe.rules -o out --emit rust", "out.rs"),
    ("build cafe.rules -o out --emit c", "out.h"),
    ("build cafe.rules -o out --emit csharp", "out.cs"),
    ("run cafe.rules --for 1 --record out", "out"),
    ("run cafe.rules --for 1 --record out", "out.sym"),
    ("rehearse cafe.rules --for 20 --runs 1 --html out", "out"),
    ("check cafe.rules --annotate out.xlsx", "out.xlsx"),
    ("convert cafe.rules out.csv", "out.csv"),
    ("strings cafe.rules -o out.csv", "out.csv"),
    ("strings cafe.rules -o fr.strings.csv --language out", "out"),
];

#[test]
fn an_output_replaces_only_an_empty_file_or_its_own_kind() {
    for (arguments, file) in WRITERS {
        let desk = Desk::with(&[("cafe.rules", CAFE), (file, "My novel, chapter one.\n")]);
        spares_all(&desk, arguments, file);
        desk.write(file, "");
        desk.loiter(arguments).fine();
        assert!(!desk.read(file).is_empty(), "{arguments}");
        desk.write("cafe.rules", CAFE.replace("wave", "bow"));
        desk.loiter(arguments).fine();
    }
}

#[test]
fn one_kind_of_output_never_replaces_another() {
    let desk =
        Desk::with(&[("cafe.rules", CAFE), ("fr.strings.csv", FRENCH), ("cafe.csv", FRENCH)]);
    desk.loiter("build cafe.rules -o built").fine();
    desk.loiter("strings cafe.rules -o de.strings.csv --language de").fine();
    desk.loiter("convert cafe.rules script.xlsx").fine();
    spares_all(&desk, "build cafe.rules -o fr.strings.csv", "is not bytecode");
    spares_all(&desk, "build cafe.rules -o built.sym", "is not bytecode");
    spares_all(&desk, "build cafe.rules -o de", "is not bytecode");
    spares_all(&desk, "convert cafe.rules fr.strings.csv", "translator's file");
    spares_all(&desk, "convert cafe.rules cafe.csv", "translator's file");
    spares_all(&desk, "check cafe.rules --annotate script.xlsx", "is not an annotated copy");
}

#[test]
fn an_annotated_copy_that_was_mended_and_saved_is_kept() {
    let desk = Desk::with(&[("cafe.rules", CAFE)]);
    let mut saved = workbook(&[("cafe", "RULE,ACTION\na,b"), ("Loiter findings", "# Severity")]);
    desk.write("out.xlsx", saved.save_to_buffer().unwrap());
    spares_all(&desk, "check cafe.rules --annotate out.xlsx", "someone has worked in");
}

#[test]
fn an_annotated_copy_that_would_rename_a_script_is_not_written() {
    let desk = Desk::with(&[]);
    desk.write("town.ods", fs::read(project("tests/inputs/long-sheet-name/town.ods")).unwrap());
    for words in ["`marketplace_fishmonger_morning_shift` and `history`", "Rename the sheet"] {
        spares_all(&desk, "check town.ods --annotate out.xlsx", words);
    }
}

#[test]
fn the_annotated_copy_is_read_in_the_stated_encoding() {
    let desk = Desk::with(&[]);
    desk.write("inn.csv", b"RULE,ACTION\ngreet,\"say(\"\"\xdcdv \xf5nek!\"\")\"\n");
    desk.loiter("check inn.csv --encoding windows-1250 --annotate out.xlsx").fine();
    assert!(desk.loiter("convert out.xlsx").fine().out.contains("Üdv őnek!"));
}

#[test]
fn a_read_only_file_is_refused() {
    for (arguments, file) in WRITERS {
        let desk = Desk::with(&[("cafe.rules", CAFE), (file, "")]);
        let mut permissions = desk.path(file).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(desk.path(file), permissions).unwrap();
        spares_all(&desk, arguments, &format!("{file} is read-only"));
    }
}

#[cfg(unix)]
#[test]
fn replacing_keeps_the_mode_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    for ((arguments, file), mode) in WRITERS.into_iter().zip([0o600, 0o664].into_iter().cycle()) {
        let desk = Desk::with(&[("cafe.rules", CAFE)]);
        symlink("elsewhere/real", desk.path(file)).unwrap();
        desk.loiter(arguments).fine();
        let real = desk.path("elsewhere/real");
        fs::set_permissions(&real, fs::Permissions::from_mode(mode)).unwrap();
        desk.write("cafe.rules", CAFE.replace("wave", "bow"));
        desk.loiter(arguments).fine();
        assert!(desk.path(file).is_symlink(), "{arguments}");
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, mode, "{arguments}");
    }
}

#[cfg(unix)]
#[test]
fn two_outputs_are_never_one_file() {
    use std::os::unix::fs::symlink;

    let desk = Desk::with(&[("cafe.rules", CAFE)]);
    symlink("new/../out", desk.path("out.sym")).unwrap();
    spares_all(&desk, "build cafe.rules -o out", "in the same place");
    symlink("fr.strings.csv", desk.path("fr")).unwrap();
    spares_all(&desk, "strings cafe.rules -o fr.strings.csv --language fr", "in the same place");
    symlink("round", desk.path("round")).unwrap();
    spares_all(&desk, "build cafe.rules -o round", "in a circle");
}

#[test]
fn convert_never_drops_a_sheet() {
    let desk = Desk::with(&[]);
    let (cafe, bar) = (("cafe", "RULE,ACTION\ngreet,wave"), ("bar", "RULE,ACTION\nserve,pour"));
    let save = |book: &mut Workbook| desk.write("town.xlsx", book.save_to_buffer().unwrap());
    save(&mut workbook(&[cafe, bar, ("ideas", "A cat?"), ("blank", "")]));
    desk.loiter("convert town.xlsx cafe.csv --sheet cafe").fine();
    spares_all(&desk, "convert cafe.csv town.xlsx", "`bar` and `ideas`;");
    for _ in 0..2 {
        desk.loiter("convert town.xlsx copy.xlsx").fine();
    }
    spares_all(&desk, "convert copy.xlsx town.xlsx", "its sheet `ideas`;");
    spares_all(&desk, "convert town.xlsx copy.xlsx --sheet cafe", "`bar`");

    let (mut book, mut chart) = (workbook(&[cafe]), Chart::new(ChartType::Bar));
    chart.add_series().set_values("cafe!$A$1:$A$2");
    book.add_chartsheet().set_name("graph").unwrap().insert_chart(0, 0, &chart).unwrap();
    save(&mut book);
    spares_all(&desk, "convert cafe.csv town.xlsx", "`graph`");
    save(&mut workbook(&[cafe, ("blank", "")]));
    desk.loiter("convert cafe.csv town.xlsx").fine();
}

#[test]
fn convert_replaces_a_copy_of_its_script_but_no_other() {
    let desk = Desk::with(&[("cafe.rules", CAFE), ("forge.rules", FORGE)]);
    desk.write("inn/cafe.csv", "RULE,ACTION\nserve,pour\n");
    spares_all(&desk, "convert cafe.rules forge.rules", "a different script");
    spares_all(&desk, "convert cafe.rules inn/cafe.csv", "a different script");
    desk.loiter("convert cafe.rules cafe.xlsx").fine();
    spares_all(&desk, "convert forge.rules cafe.xlsx", "a different script");
    desk.write("cafe.csv", "ID,ROLE,WAGE\n7,cook,12\n");
    spares_all(&desk, "convert cafe.rules cafe.csv", "cannot be read as a script");

    // There and back under another name, and then again after a rewrite.
    desk.loiter("convert cafe.xlsx draft.rules").fine();
    desk.write("draft.rules", CAFE.replace("wave", "bow"));
    desk.loiter("convert draft.rules cafe.xlsx").fine();
    assert!(desk.loiter("convert cafe.xlsx").out.contains("bow"));
    desk.write("cafe.rules", FORGE);
    desk.loiter("convert cafe.rules cafe.xlsx").fine();
    assert_eq!(desk.loiter("convert cafe.xlsx").out, FORGE);
}

#[test]
fn a_closed_pipe_does_not_change_the_status() {
    let desk = Desk::with(&[("cafe.rules", CAFE), ("bad.rules", "Rule:\n  Action: wave(Who)\n")]);
    desk.loiter("build cafe.rules -o out").fine();
    for (arguments, status) in [
        ("check bad.rules", 1),
        ("check bad.rules --format json", 1),
        ("check bad.rules --format sarif", 1),
        ("check bad.rules --format github", 1),
        ("check bad.rules --watch", 1),
        ("check missing.rules", 2),
        ("check bad.rules --annotate marked.xlsx", 1),
        ("check cafe.rules", 0),
        ("convert cafe.rules", 0),
        ("strings cafe.rules", 0),
        ("disasm out", 0),
        ("new starter", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = command(&desk.path(""), arguments).stdout(writer).stderr(Stdio::null()).status();
        assert_eq!(ran.unwrap().code(), Some(status), "{arguments}");
    }
    assert!(desk.path("marked.xlsx").exists());
}

#[test]
fn the_symbols_can_have_a_name_of_their_own_as_unity_needs() {
    let desk = Desk::with(&[("a.rules", "Rule greet:\n  Action: wave\n")]);
    desk.loiter("build a.rules -o usual.loiter").fine();
    desk.loiter("build a.rules -o a.bytes --symbols symbols.bytes").fine();
    assert_eq!(desk.read("symbols.bytes"), desk.read("usual.loiter.sym"));
    assert!(!desk.path("a.bytes.sym").exists());
    desk.loiter("build a.rules -o b.bytes --symbols b.bytes").refused(2, "the same place");
    desk.loiter("build a.rules -o a.bytes --symbols b.csv").refused(2, "pass for a source");
}
