//! A translation stays with its own line, whatever happens to the ids.

use super::office::{FRENCH, Office, script};

const HEADER: &str = "ID,STATUS,SOURCE,TRANSLATION";

#[test]
fn an_id_that_became_a_number_finds_its_line() {
    for [(one, one_back), (other, other_back)] in [
        [("001", "1"), ("002", "2")],
        [("1.10", "1.1"), ("1.20", "\"1,2\"")],
        [("1e3", "1.00E+03"), ("true", "TRUE")],
    ] {
        let office = Office::with(&script(&[(one, "Yes."), (other, "Yes.")]));
        office.export();
        office
            .merge(format!("{HEADER}\n{other_back},new,Yes.,Si.\n{one_back},new,Yes.,Oui.\n"))
            .fine();
        assert_eq!([one, other].map(|id| office.shipped(id).unwrap()), ["Oui.", "Si."]);
        assert_eq!(office.rows().len(), 2);
    }
}

#[test]
fn ids_that_became_one_number_are_told_apart_by_their_words_or_refused() {
    let office = Office::with(&script(&[("1.1", "Yes."), ("1.10", "No.")]));
    office.merge(format!("{HEADER}\n1.1,new,No.,Non.\n1.1,new,Yes.,Oui.\n")).fine();
    assert_eq!(["1.1", "1.10"].map(|id| office.shipped(id).unwrap()), ["Oui.", "Non."]);

    let office = Office::with(&script(&[("1", "Yes."), ("01", "Yes."), ("1-2", "No.")]));
    office.merge(format!("{HEADER}\n1,new,Yes.,Si.\n")).refused(1, "any of the lines `1` and `01`");
    office.merge(format!("{HEADER}\n02-Jan,new,No.,Non.\n")).refused(1, "this id into `02-Jan`");
    office.merge(format!("{HEADER}\n1,new,Yes.,Si.\n01,new,Yes.,Oui.\n")).fine();
    office.export();
    assert_eq!(["1", "01"].map(|id| office.shipped(id).unwrap()), ["Si.", "Oui."]);
}

#[test]
fn an_id_that_was_rounded_is_refused() {
    let office = Office::with(&script(&[("1234567890123456789", "Yes.")]));
    for id in ["1234567890123460000", "1.23457E+18"] {
        office.merge(format!("{HEADER}\n{id},new,Yes.,Oui.\n")).refused(1, "turned this id into");
    }
}

#[test]
fn exporting_a_part_moves_no_translation() {
    let office = Office::with(&script(&[("turn_right", "Right.")]));
    office.0.write("s/b.rules", script(&[("agree", "Right.")]));
    office.0.write(FRENCH, format!("{HEADER}\nturn_right,,Right.,À droite.\nagree,new,Right.,\n"));
    office.run("s/b.rules").fine();
    assert_eq!(office.row("turn_right"), ["obsolete", "À droite."]);
    office.export();
    assert_eq!(office.row("agree"), ["guessed", "À droite."]);
    assert_eq!(
        ["turn_right", "agree"].map(|id| office.shipped(id)),
        [Some("À droite.".into()), None]
    );
}

#[test]
fn a_guess_by_similar_words_is_a_copy_too() {
    let office = Office::with(&script(&[("", "Lovely weather today.")]));
    office.export();
    office.edit(|row| _ = row.insert("TRANSLATION".into(), "Beau temps.".into()));
    office
        .0
        .write("s/b.rules", script(&[("", "Lovely weather tonight."), ("", "Lovely weather.")]));
    office.run("s/b.rules").fine();
    let once = office.text();
    office.run("s/b.rules").fine();
    assert_eq!(office.text(), once);
    office.export();
    let first = &office.rows()[0];
    assert_eq!(office.shipped(&first["ID"]).as_deref(), Some("Beau temps."));
}

const MAN: &str =
    "Line:\n  Group: welcome(Guest)\n  Condition: .hasTag(Guest, man)\n  Text: Sit down, friend.\n";
const WELCOME: &str =
    "Rule welcome:\n  Pre: .anyOther(Guest)\n  Action: say(.line(welcome(Guest)))\n";

#[test]
fn lines_with_the_same_words_each_have_a_row() {
    let woman = MAN.replace("man", "woman");
    let office = Office::with(&format!("{WELCOME}{MAN}{woman}"));
    office.export();
    let column =
        |heading: &str| Vec::from_iter(office.rows().iter().map(|row| row[heading].clone()));
    assert_eq!(column("CONDITION"), [".hasTag(Guest, man)", ".hasTag(Guest, woman)"]);
    let id = column("ID").remove(0);
    assert_eq!(column("ID"), [id.clone(), format!("{id}~2")]);

    office.edit(|row| _ = row.insert("TRANSLATION".into(), "Assieds-toi.".into()));
    office.export();
    assert_eq!(office.shipped(&id).as_deref(), Some("Assieds-toi."));

    office.edit(|row| {
        let french = if row["CONDITION"].contains("woman") { "Mon amie." } else { "Mon ami." };
        row.insert("TRANSLATION".into(), french.into());
    });
    assert!(office.export().err.contains("gives the line at a.rules:7 an `ID`"));
    assert_eq!((column("STATUS"), office.shipped(&id)), (vec!["needs-id".to_owned(); 2], None));
    office.0.write("s/a.rules", format!("{WELCOME}{woman}{MAN}"));
    office.export();
    assert_eq!(column("TRANSLATION"), ["Mon amie.", "Mon ami."]);

    // The man's line now has the id that the woman's had.
    office.0.write("s/a.rules", format!("{WELCOME}{}{MAN}", woman.replace("Line:", "Line her:")));
    office.export();
    assert_eq!(office.shipped(&id).as_deref(), Some("Mon ami."));
    assert_eq!(office.row("her"), ["guessed", "Mon amie."]);
}

#[test]
fn a_file_with_one_row_for_two_lines_still_ships() {
    let office = Office::with(&format!("{WELCOME}{MAN}"));
    office.export();
    office.edit(|row| _ = row.insert("TRANSLATION".into(), "Assieds-toi.".into()));
    office.0.write("s/b.rules", format!("{WELCOME}{}", MAN.replace("man", "child")));
    office.export();
    let id = office.rows()[0]["ID"].clone();
    assert_eq!(office.shipped(&id).as_deref(), Some("Assieds-toi."));
    assert_eq!(office.row(&format!("{id}~2")), ["guessed", "Assieds-toi."]);
}

#[test]
fn lines_that_were_given_one_id_show_every_condition() {
    let named = MAN.replace("Line:", "Line sit:");
    let office = Office::with(&format!("{WELCOME}{named}{}", named.replace("man", "woman")));
    office.export();
    assert_eq!(office.cell("sit", "CONDITION"), ".hasTag(Guest, man)\nor: .hasTag(Guest, woman)");
}
