//! Lines on their way to translators and back.

mod finding_lines;
mod formats;
mod keeping_work;
mod marks;
mod office;
mod texts;

use loiter_runtime::{Language, TextId};

use crate::harness::Desk;

const LINES: &str = "Rule greet:\n  Action: say(.line(hello))\nLine first:\n  Group: hello\n  Text: Good day.\n  Comment: Cheerful.\n\
    Line:\n  Text: =1+1, they say\nLine last:\n  Condition: .waited > 9\n  Text: \"Still here?\\nWell, #1!\"\n";

#[test]
fn translations_come_back_and_changed_lines_are_flagged() {
    let desk = Desk::with(&[("scenes/a.rules", LINES)]);
    let export = |options: &str| {
        desk.loiter(&format!(
            "strings scenes -o scenes/fr.strings.csv --language fr.lang {options}"
        ))
        .fine();
        (
            String::from_utf8(desk.read("scenes/fr.strings.csv")).unwrap(),
            Language::load(&desk.read("fr.lang")).unwrap(),
        )
    };
    let (fresh, _) = export("");
    let theirs = fresh
        .replace("Good day.,", "Good day.,Bonjour.")
        .replace("they say\",", "they say\",'-Deux")
        .replace("#1!\",", "#1!\",Encore là ?");
    desk.write("theirs.csv", theirs);
    let (_, french) = export("--merge theirs.csv");
    assert_eq!(
        ["first", "last"].map(|id| french.text(TextId::of_line(id))),
        [Some("Bonjour."), Some("Encore là ?")]
    );

    desk.write(
        "scenes/a.rules",
        LINES
            .replace("Good day", "Good night")
            .replace("they say", "I hear")
            .replace("last", "final")
            .replace("Still here", "Gone yet"),
    );
    let (edited, french) = export("");
    assert_eq!(
        (french.text(TextId::of_line("first")), &export("").0),
        (None, &edited),
        "it stays flagged"
    );
    insta::assert_snapshot!(format!("{fresh}\n{edited}").replace('\u{feff}', ""));
    desk.write(
        "scenes/fr.strings.csv",
        edited.replace("first,changed,", "first,,").replace("Bonjour", "Bonsoir"),
    );
    assert_eq!(export("").1.text(TextId::of_line("first")), Some("Bonsoir."));
}

#[test]
fn a_file_that_is_not_of_strings_is_never_overwritten() {
    let files = [
        ("a.rules", LINES),
        ("notes.csv", "my,notes\n"),
        ("bad.csv", "ID,SOURCE,TRANSLATION\nfirst,Good day.,#NAME?\n"),
    ];
    let desk = Desk::with(&files);
    desk.loiter("strings a.rules -o notes.csv").refused(2, "no file of strings");
    desk.loiter("strings a.rules -o bad.csv").refused(1, "bad.csv C2");
    assert!(files.iter().all(|(name, content)| desk.read(name) == content.as_bytes()));
}

#[test]
fn lines_survive_every_format() {
    let desk = Desk::with(&[("a.rules", LINES)]);
    let build = |file: &str| {
        desk.loiter(&format!("build {file} -o out.loiter")).fine();
        desk.read("out.loiter")
    };
    for (from, to) in [("a.rules", "x/a.xlsx"), ("x/a.xlsx", "x/a.csv"), ("x/a.csv", "x/a.rules")] {
        desk.loiter(&format!("convert {from} {to}")).fine();
        assert!(build(to) == build("a.rules"), "{to}");
    }
}

/// Merges a file into what has been translated so far, and gives the translation of each id.
fn merged<const N: usize>(desk: &Desk, theirs: &str, ids: [&str; N]) -> [String; N] {
    desk.write("theirs.csv", theirs);
    desk.loiter("strings a.rules -o fr.strings.csv --merge theirs.csv --language fr.lang").fine();
    let french = Language::load(&desk.read("fr.lang")).unwrap();
    ids.map(|id| french.text(TextId::of_line(id)).unwrap_or_default().to_owned())
}

#[test]
fn no_way_of_sending_a_file_back_loses_a_translation() {
    let desk = Desk::with(&[("a.rules", &LINES.replace("last", "007"))]);
    let old =
        "ID;SOURCE;TRANSLATION;COMMENT;SEEN\nfirst;Good day.;Bonjour, toi.;Formel ?;1/2/2026\n";
    assert_eq!(merged(&desk, old, ["first"]), ["Bonjour, toi."]);
    let renumbered = "ID\tSOURCE\tTRANSLATION\n7\t\"Still here?\nWell, #1!\"\tEncore ?\n";
    assert_eq!(merged(&desk, renumbered, ["007"]), ["Encore ?"]);

    desk.write("a.rules", LINES.replace("Good day", "Good night"));
    assert_eq!(merged(&desk, old, ["first", "last"]), ["", ""], "a new id is only a guess");
    assert!(String::from_utf8(desk.read("fr.strings.csv")).unwrap().contains("last,guessed,"));
    for (heading, cell) in [("", ""), (",STATUS,OLD SOURCE", ",Changed,Good day.")] {
        let untouched =
            format!("ID,SOURCE,TRANSLATION{heading}\nfirst,Good night.,\"Bonjour, toi.\"{cell}\n");
        assert_eq!(merged(&desk, &untouched, ["first"]), [""], "it stays flagged");
    }
    let new = "ID,SOURCE,TRANSLATION\nfirst,Good\u{a0}night.,Bonsoir.\n";
    assert_eq!(merged(&desk, new, ["first"]), ["Bonsoir."]);
    assert_eq!(merged(&desk, old, ["first"]), ["Bonsoir."]);
    assert!(String::from_utf8(desk.read("fr.strings.csv")).unwrap().contains("Formel ?,1/2/2026"));

    desk.write("lossy.csv", "ID,SOURCE,TRANSLATION\nfirst,Good night.,??????.\n");
    desk.loiter("strings a.rules -o fr.strings.csv --merge lossy.csv").refused(1, "lossy.csv C2");
}

#[test]
fn an_edited_line_without_an_id_keeps_its_translation_wherever_it_moves() {
    let script = |texts: &[&str]| {
        let lines = texts.iter().map(|text| format!("Line:\n  Group: hi\n  Text: {text}\n"));
        lines.collect::<String>() + "Rule:\n  Action: say(.line(hi))\n"
    };
    let desk = Desk::with(&[("a.rules", &script(&["Lovely weather today."]))]);
    let fresh = desk.loiter("strings a.rules").fine().out;
    desk.write("a.rules", script(&["Mind the step.", "Lovely weather tonight."]));
    merged(&desk, &fresh.replace("today.,", "today.,Beau temps."), []);
    let rows = String::from_utf8(desk.read("fr.strings.csv")).unwrap();
    assert!(
        rows.contains("changed,Lovely weather tonight.,Beau temps.,Lovely weather today."),
        "{rows}"
    );
}

#[test]
fn a_workbook_is_merged_whole_and_its_numbers_are_no_words() {
    let desk = Desk::with(&[("a.rules", LINES)]);
    let mut book = rust_xlsxwriter::Workbook::new();
    for row in [["first", "Good day.", "Bonjour."], ["last", "Still here?\nWell, #1!", "Encore ?"]]
    {
        book.add_worksheet()
            .write_row_matrix(0, 0, [["ID", "SOURCE", "TRANSLATION"], row])
            .unwrap();
    }
    desk.write("theirs.xlsx", book.save_to_buffer().unwrap());
    assert!(desk.loiter("strings a.rules --merge theirs.xlsx").fine().err.contains("2 translated"));
    book.worksheet_from_index(0).unwrap().write(1, 2, 0.5).unwrap();
    desk.write("theirs.xlsx", book.save_to_buffer().unwrap());
    desk.loiter("strings a.rules --merge theirs.xlsx").refused(1, "into the value `0.5`");
}

#[test]
fn included_parts_are_no_scenes_of_their_own() {
    let desk = Desk::with(&[
        ("s/inn.rules", "world rain\ninclude talk\ninclude words\nRole host:\n"),
        ("s/talk.rules", "Rule:\n  Pre: rain\n  Action: sigh\nRule:\n  Action: idle\n"),
        ("s/words.csv", "GROUP,TEXT\nhi,42\n,\"\"\"#1 fan\"\"\"\n"),
        ("s/bar.rules", "include words\nRole barman:\nRule:\n  Action: say(.line(hi))\n"),
        (
            "s/pub.rules",
            "Role cook:\nRule:\n  Action: say(.line(hi))\nLine:\n  Group: hi\n  Text: Yo.\n",
        ),
    ]);
    desk.loiter("check s").fine();
    desk.loiter("build s -o s.loiter").fine();
    let program = loiter_runtime::Program::load(&desk.read("s.loiter")).unwrap();
    assert_eq!(program.scripts().len(), 3);
    let rows = desk.loiter("strings s").fine().out;
    assert!(rows.contains("#1 fan,,,hi,,barman,") && rows.contains("Yo.,,,hi,,cook,"), "{rows}");
    desk.loiter("strings s -o s/fr.csv").refused(2, "would pass for a script");
    desk.loiter("strings s --language s.loiter").refused(2, "not a language file");
    desk.loiter("convert s/words.csv words.xlsx").fine();
    assert!(desk.loiter("strings words.xlsx").fine().out.contains(",42,"));
    desk.write("twice.csv", "ID,GROUP,TEXT\na,hi,One.\na,hi,Two.\n");
    desk.loiter("strings twice.csv").refused(1, "has the id `a` too");
    desk.write("s/words.csv", "GROUP,TEXT\nhi,Hi.\n,#1 fan\n");
    desk.loiter("build s -o s.loiter").refused(1, "words.csv B3");
}
