//! Nothing that a translator has typed is lost.

use std::process::Stdio;

use super::office::{FRENCH, Office, script};
use crate::harness::command;

const HEADER: &str = "ID,STATUS,SOURCE,TRANSLATION";

fn greetings() -> Office {
    let office = Office::with(&script(&[("hello", "Good day."), ("bye", "Farewell.")]));
    office.0.write(FRENCH, format!("{HEADER}\nhello,,Good day.,Bonjour.\nbye,,Farewell.,Adieu.\n"));
    office.export();
    office
}

#[test]
fn what_a_merge_replaces_is_kept_and_counted() {
    let office = greetings();
    let older = format!("{HEADER}\nhello,,Good day.,Bonjoor.\nbye,new,Farewell.,Adieu.\n");
    assert!(office.merge(&older).fine().err.contains("back.csv replaced 1 translation."));
    let german = format!("{HEADER}\nhello,new,Good day.,Guten Tag.\nbye,new,Farewell.,Lebwohl.\n");
    assert!(office.merge(&german).fine().err.contains("back.csv replaced 2 translations."));
    assert!(!office.merge(&german).fine().err.contains("replaced"));
    let said = office.merge(format!("{HEADER}\nbye,,Bye.,Salut.\n")).fine().err;
    assert!(said.contains("1 translation of older words"), "{said}");
    office.merge(office.text()).fine();
    assert_eq!(office.cell("hello", "REPLACED TEXT"), "Bonjour.\n---\nBonjoor.");
    assert_eq!(office.cell("bye", "REPLACED TEXT"), "Adieu.\n---\nSalut.");
    assert_eq!(office.shipped("bye").as_deref(), Some("Lebwohl."));

    for note in ["Tu ou vous ?", "Ask Marie."] {
        office.merge(format!("{HEADER},Note\nbye,,Farewell.,,{note}\n")).fine();
    }
    assert_eq!(office.cell("bye", "Note"), "Ask Marie.");
    assert!(office.cell("bye", "REPLACED TEXT").ends_with("Note: Tu ou vous ?"));
}

#[test]
fn notes_stay_where_they_are() {
    let office = greetings();
    office.0.write(
        FRENCH,
        format!(
            "Use vous,,'=always\n{HEADER},Who\n# Doors,and,gates,too,,far out\nhello,,Good day.,Bonjour.,Ana\n\
             Partings\ngone,new,Gone.,\n,,,,Ben did these\nbye,,Farewell.,Adieu.\n# The end\n"
        ),
    );
    office.export();
    office.merge("Use vous;;'=always\nBack on Monday\nTRANSLATION;ID;SOURCE\n# The end\n").fine();
    let once = office.text();
    office.merge(&once).fine();
    assert_eq!(office.text(), once);
    let rows: Vec<&str> = once.lines().map(|row| row.trim_end_matches(',')).collect();
    assert_eq!(
        rows,
        [
            "Use vous,,'=always",
            "Back on Monday",
            "ID,STATUS,SOURCE,TRANSLATION,OLD SOURCE,GROUP,CONDITION,SPEAKER,RULE,CONTEXT,PLACE,Who",
            "# Doors,and,gates,too,,far out",
            "hello,,Good day.,Bonjour.,,g,,any,talk,,a.rules:3,Ana",
            ",,,,,,,,,,,Ben did these",
            "bye,,Farewell.,Adieu.,,g,,any,talk,,a.rules:6",
            "Partings",
            "# The end",
        ]
    );
}

#[test]
fn a_language_is_not_emptied_by_a_slip() {
    let office = greetings();
    let good = office.0.read("fr.lang");
    office.0.write("part.csv", format!("{HEADER}\nhello,,Good day.,Salut.\n"));
    office.0.loiter("strings s -o blank.strings.csv").fine();
    for (options, words) in [
        ("", "-o fr.strings.csv"),
        ("--merge part.csv", "would lose 1 translation"),
        ("-o typo.strings.csv", "would lose 2 translations"),
        ("-o blank.strings.csv", "would lose 2 translations"),
    ] {
        office.0.loiter(&format!("strings s --language fr.lang {options}")).refused(2, words);
    }
    assert!(office.0.read("fr.lang") == good && !office.0.path("typo.strings.csv").exists());
    office.0.loiter("strings s --merge fr.strings.csv --merge part.csv --language fr.lang").fine();
    assert_eq!(office.shipped("hello").as_deref(), Some("Salut."));
}

#[test]
fn merges_at_the_same_time_lose_nothing() {
    let ids: Vec<String> = (0..12).map(|number| format!("line{number}")).collect();
    let office = Office::with(&script(&Vec::from_iter(ids.iter().map(|id| (&**id, &**id)))));
    let merge = |id: &String| {
        office.0.write(&format!("{id}.csv"), format!("{HEADER}\n{id},new,{id},Oui.\n"));
        let arguments = format!("strings s -o out/{FRENCH} --merge {id}.csv --language fr.lang");
        command(&office.0.path(""), &arguments).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut running in Vec::from_iter(ids.iter().map(merge)) {
        assert!(running.wait().unwrap().success());
    }
    assert!(ids.iter().all(|id| office.shipped(id).is_some()));
    assert_eq!(office.0.path("out").read_dir().unwrap().count(), 1, "no lock is left");
}

#[test]
fn a_row_stays_small_however_many_rules_ask_for_it() {
    let rule = |number| {
        format!(
            "Rule rule number {number}:\n  Action: say(.line(g), \"Oh.\")\n  Weight: 1\n  Comment: No. {number}\n"
        )
    };
    let office = Office::with(&((0..300).map(rule).collect::<String>() + &script(&[("a", "A.")])));
    office.export();
    assert!(office.cell("a", "RULE").starts_with("rule number 0, "));
    assert!(office.cell("a", "RULE").ends_with(", …"));
    assert!(office.text().len() < 700, "{}", office.text());
}

#[test]
fn whatever_is_written_can_be_read_again() {
    let odd =
        ["\"#N/A\"", "\"Err:502\"", "\" spaced \"", "\"'=1\"", "\"# 1\"", "\"a,\\n\\n\"\"b\""];
    let ids = ["a", "b", "c", "d", "e", "f"];
    let office = Office::with(&script(&Vec::from_iter(ids.into_iter().zip(odd))));
    office.export();
    office.edit(|row| _ = row.insert("TRANSLATION".into(), row["SOURCE"].clone()));
    assert!(office.export().err.contains("6 translated"));
    assert_eq!(office.shipped("a").as_deref(), Some("#N/A"));

    // Each of these fits in a file, but the two together do not.
    let office = greetings();
    let note = "x".repeat(17 << 20);
    office.merge(format!("{HEADER},Note\nhello,,Good day.,,{note}\n")).fine();
    let before = office.0.read(FRENCH);
    office
        .merge(format!("{HEADER},Note\nbye,,Farewell.,,{note}\n"))
        .refused(2, "nothing was written");
    assert!(office.0.read(FRENCH) == before);
    office.0.write(FRENCH, [before, note.into_bytes()].concat());
    office.run("s").refused(2, "Delete its columns");
}

#[test]
fn an_obsolete_row_with_an_old_source_comes_back_changed() {
    let office = Office::with(&script(&[("a", "New."), ("b", "Same.")]));
    let rows = "a,obsolete,New.,Vieux.,Old.\nb,obsolete,Same.,Pareil.,\n";
    office.0.write(FRENCH, format!("{HEADER},OLD SOURCE\n{rows}"));
    office.export();
    assert_eq!(["a", "b"].map(|id| office.row(id)), [["changed", "Vieux."], ["", "Pareil."]]);
}
