//! A translation that is marked, or ought to be, does not reach the game.

use super::office::{FRENCH, Office, script};

const HEADER: &str = "ID,STATUS,SOURCE,TRANSLATION";

#[test]
fn a_row_that_comes_back_marked_stays_marked() {
    for (mark, french) in [
        ("changed", "Nous sommes ouverts."),
        ("changed", "Nous sommes clos."),
        ("draft", "TODO ask Marie"),
        ("À revoir", "Nous sommes ouverts."),
    ] {
        let office = Office::with(&script(&[("door", "We are closed.")]));
        let flagged = "door,changed,We are closed.,Nous sommes ouverts.,We are open.";
        office.0.write(FRENCH, format!("{HEADER},OLD SOURCE\n{flagged}\n"));
        office.merge(format!("{HEADER}\ndoor,{mark},We are closed.,{french}\n")).fine();
        for _ in 0..2 {
            assert_eq!(office.row("door"), [mark, french]);
            assert_eq!(office.shipped("door"), None);
            office.export();
        }
        office.edit(|row| row.get_mut("STATUS").unwrap().clear());
        office.export();
        assert_eq!(office.shipped("door").as_deref(), Some(french));
    }
}

#[test]
fn a_mark_outlasts_an_edit_and_the_absence_of_its_line() {
    let open = script(&[("door", "Open."), ("hi", "Hi.")]);
    let office = Office::with(&open);
    let said = office.merge(format!("{HEADER}\ndoor,draft,Open.,Ouvert ?\nhi,Done,Hi.,Salut.\n"));
    assert!(said.fine().err.contains("1 more is held back"));
    assert_eq!(office.shipped("hi").as_deref(), Some("Salut."));
    for (words, status) in [
        (open.replace("Open", "Shut"), "changed, draft"),
        (script(&[("hi", "Hi.")]), "obsolete, changed, draft"),
        (open.clone(), "draft"),
    ] {
        office.0.write("s/a.rules", words);
        office.export();
        assert_eq!(office.row("door"), [status, "Ouvert ?"]);
    }
    // Neither of these copies ever had the mark, so neither has cleared it.
    office.merge("ID,SOURCE,TRANSLATION\ndoor,Open.,Ouvert ?\n").fine();
    office.merge(format!("{HEADER}\ndoor,new,Open.,Ouvert ?\n")).fine();
    assert_eq!(office.shipped("door"), None);
}

#[test]
fn a_broken_placeholder_does_not_ship_until_it_is_mended() {
    let office = Office::with(&script(&[("toll", "That will be {coins} coins.")]));
    let back = |status: &str, french: &str| {
        office
            .merge(format!("{HEADER}\ntoll,{status},That will be {{coins}} coins.,{french}\n"))
            .fine()
    };
    assert!(back("", "Cela fera {pièces} pièces.").err.contains("`{coins}` is missing"));
    office.edit(|row| row.get_mut("STATUS").unwrap().clear());
    office.export();
    assert_eq!(office.row("toll"), ["broken", "Cela fera {pièces} pièces."]);
    assert_eq!(office.cell("toll", "FLAG REASON"), "`{coins}` is missing");
    assert_eq!(office.shipped("toll"), None);

    back("broken", "Cela fera {coins} pièces.");
    assert_eq!(office.shipped("toll").as_deref(), Some("Cela fera {coins} pièces."));
    assert_eq!(office.cell("toll", "FLAG REASON"), "");
    back("as-is", "Ce sera cher.");
    office.export();
    assert_eq!(office.shipped("toll").as_deref(), Some("Ce sera cher."));
}

#[test]
fn a_translation_may_use_the_variables_of_its_group() {
    let office = Office::with(
        "Rule:\n  Action: say(.line(g(.me)))\nLine sit:\n  Group: g(Guest)\n  Text: Sit.\n",
    );
    office.merge(format!("{HEADER}\nsit,,Sit.,Assis {{Guest}}.\n")).fine();
    assert_eq!(office.shipped("sit").as_deref(), Some("Assis {Guest}."));
}

#[test]
fn a_stray_comma_or_an_unstated_encoding_is_an_error() {
    let office = Office::with(&script(&[("hi", "Hello.")]));
    office.export();
    let before = office.text();
    for last in ["OLD SOURCE", "NOTE", "CONTEXT"] {
        let cut = format!("ID,SOURCE,TRANSLATION,{last}\nhi,Hello.,Entrez, mon ami.\n");
        office.merge(cut).refused(1, "back.csv C2");
    }
    office.merge(b"ID,SOURCE,TRANSLATION\nhi,Hello.,\xdcdv \xf5nek!\n").refused(1, "--encoding");
    assert_eq!(office.text(), before);
    office.run("s --merge back.csv --encoding windows-1250").fine();
    assert_eq!(office.shipped("hi").as_deref(), Some("Üdv őnek!"));
}

#[test]
fn scripts_are_read_in_the_stated_encoding() {
    let office = Office::with("");
    let desk = &office.0;
    desk.write("s/a.rules", b"Rule:\n  Action: say(\"Un caf\x8e, s\xd5il vous pla\x94t.\")\n");
    let meant = "Un café, s’il vous plaît.";
    for command in ["strings", "convert"] {
        let ran = desk.loiter(&format!("{command} s/a.rules --encoding macintosh")).fine();
        assert!(ran.out.contains(meant), "{}", ran.out);
    }
    desk.loiter("build s -o out --encoding macintosh").fine();
    assert!(desk.loiter("disasm out").out.contains(meant));

    desk.write("s/a.rules", b"Rule:\n  Action: say(\"Un caf\xe9 tr\xe8s serr\xe9.\")\n");
    for command in ["strings s", "convert s/a.rules", "build s -o out"] {
        let said = desk.loiter(command).fine().err;
        assert!(said.contains("note: s/a.rules") && said.contains("1252"), "{said}");
    }
}
