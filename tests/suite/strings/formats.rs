//! The formats of translators' tools, and a translation in play.

use loiter_runtime::{Language, TextId};

use crate::harness::{Desk, loiter_in, project};

const DEBT: &str = r##"
Role any:
  Min: 2
Rule:
  Pre: .anyOther(Other)
  Action: .converse(remind(Other, 3))
  Terminate: scene
Line plead:
  Group: reply(Debtor)
  Speaker: Debtor
  Text: "=Not <today> & \"never\",\nfriend."
Line remind:
  Group: remind(Debtor, Sum)
  Text: "{Sum, plural, one {A coin} other {# coins}}, {Debtor}."
  Then: reply(Debtor)
"##;
const REMIND: &str =
    "{Sum, plural, one {# koruna} few {# koruny} many {# koruny} other {# korun}}, {Debtor}.";
const PLEAD: &str = "=Ne <today> & \"nikdy\",\n příteli \\o/";
const FORMATS: [&str; 4] = ["cs.strings.csv", "cs.strings.xlsx", "cs.po", "cs.xlf"];

fn translated() -> Desk {
    let desk = Desk::with(&[("debt.rules", DEBT)]);
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["ID", "SOURCE", "TRANSLATION", "NOTE"]).unwrap();
    let source = "{Sum, plural, one {A coin} other {# coins}}, {Debtor}.";
    table.write_record(["remind", source, REMIND, "Rude?"]).unwrap();
    table.write_record(["plead", "=Not <today> & \"never\",\nfriend.", PLEAD, ""]).unwrap();
    desk.write("theirs.csv", table.into_inner().unwrap());
    desk
}

fn shipped(desk: &Desk, options: &str) -> [Option<String>; 2] {
    _ = std::fs::remove_file(desk.path("out.lang"));
    desk.loiter(&format!("strings debt.rules --language out.lang {options}")).fine();
    let language = Language::load(&desk.read("out.lang")).unwrap();
    ["remind", "plead"].map(|id| language.text(TextId::of_line(id)).map(str::to_owned))
}

fn text(desk: &Desk, name: &str) -> String {
    String::from_utf8(desk.read(name)).unwrap()
}

#[test]
fn translations_and_notes_pass_through_every_format() {
    let (desk, mut last) = (translated(), "theirs.csv".to_owned());
    for file in FORMATS.into_iter().chain(["back.cs.strings.csv"]) {
        let got = shipped(&desk, &format!("-o {file} --merge {last}"));
        assert_eq!(got, [REMIND, PLEAD].map(|it| Some(it.to_owned())), "{file}");
        last = file.to_owned();
    }
    assert_eq!(text(&desk, &last), text(&desk, FORMATS[0]));
}

#[test]
fn in_every_format_an_edited_line_is_held_back_and_a_lost_one_is_kept() {
    for file in FORMATS {
        let desk = translated();
        shipped(&desk, &format!("-o {file} --merge theirs.csv"));
        let edited = DEBT.replace("A coin", "One coin").replace("Line plead", "Line beg");
        desk.write("debt.rules", edited.replace("friend", "pal"));
        for _ in 0..2 {
            assert_eq!(shipped(&desk, &format!("-o {file}")), [None, None], "{file}");
        }
        desk.write("debt.rules", DEBT);
        assert_eq!(shipped(&desk, &format!("-o {file}"))[1].as_deref(), Some(PLEAD), "{file}");
    }
}

#[test]
fn a_translator_holds_a_line_back_and_lets_it_go_with_the_flag_of_the_tool() {
    let flags = [
        ("cs.po", "msgctxt \"remind\"", "#, fuzzy\nmsgctxt \"remind\"", "#, fuzzy\n", ""),
        (
            "cs.xlf",
            "\"translated\">{Sum",
            "\"needs-translation\">{Sum",
            "needs-review-translation",
            "final",
        ),
    ];
    for (file, plain, flagged, flag, cleared) in flags {
        let desk = translated();
        shipped(&desk, &format!("-o {file} --merge theirs.csv"));
        desk.write(file, text(&desk, file).replace(plain, flagged));
        assert_eq!(shipped(&desk, &format!("-o {file}"))[0], None, "{file}");
        desk.write(file, text(&desk, file).replace(flag, cleared));
        assert_eq!(shipped(&desk, &format!("-o {file}"))[0].as_deref(), Some(REMIND), "{file}");
    }
}

#[test]
fn xliff_2_is_read_with_its_segments_and_placeholders() {
    let desk = translated();
    desk.write(
        "theirs.xlf",
        r#"<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="cs"><file id="f">
<unit id="u1" name="remind"><segment state="final">
  <source>{Sum, plural, one {A coin} other {# coins}}, </source><target>Dluh: {Sum}, </target></segment>
<segment><source><ph id="1" equiv="{Debtor}"/>.</source><target><ph id="1" equiv="{Debtor}"/>&#33;</target></segment>
</unit></file></xliff>"#,
    );
    let got = shipped(&desk, "-o all.strings.csv --merge theirs.xlf");
    assert_eq!(got, [Some("Dluh: {Sum}, {Debtor}!".to_owned()), None]);
}

#[test]
fn a_file_that_would_be_misread_is_refused() {
    let desk = translated();
    shipped(&desk, "-o cs.xlf --merge theirs.csv");
    let before = desk.read("cs.xlf");
    for (name, content, words) in [
        (
            "a.po",
            "msgctxt \"remind\"\nmsgid \"a\"\nmsgid_plural \"b\"\nmsgstr[0] \"c\"\n",
            "gettext's own plurals",
        ),
        ("b.po", "msgid \"a\"\nmsgstr \"b\"\n", "no `msgctxt`"),
        ("c.po", "msgid \"\"\nmsgstr \"Language: pl\\n\"\n", "it is in `pl`"),
        ("d.xlf", &text(&desk, "cs.xlf")[..400], "not as XLIFF has it"),
        ("e.xlf", "<html></html>", "no `<xliff>`"),
    ] {
        desk.write(name, content);
        let ran = desk.loiter(&format!("strings debt.rules -o cs.xlf --merge {name}"));
        assert!(ran.status > 0 && ran.err.contains(words), "{ran:#?}");
    }
    assert_eq!(desk.read("cs.xlf"), before);
    desk.loiter("strings debt.rules --merge theirs.csv -o x.csv --language x.lang")
        .refused(2, "--locale");
}

#[test]
fn a_plural_that_lacks_a_form_of_its_language_does_not_ship() {
    let desk = translated();
    desk.write("theirs.csv", text(&desk, "theirs.csv").replace("few {# koruny} ", ""));
    assert_eq!(shipped(&desk, "-o cs.strings.csv --merge theirs.csv")[0], None);
    assert!(text(&desk, "cs.strings.csv").contains("lacks the form `few`"));
}

#[test]
fn an_exchange_is_listed_in_the_order_in_which_it_is_said() {
    let table = translated().loiter("strings debt.rules").fine().out;
    assert!(table.find("\nremind,").unwrap() < table.find("\nplead,").unwrap(), "{table}");
    assert!(table.contains("Variables: {Debtor}, {Me}\nIt answers: {Sum, plural"), "{table}");
}

#[test]
fn run_shows_a_translation_from_any_file() {
    let desk = translated();
    for file in FORMATS {
        shipped(&desk, &format!("-o {file} --merge theirs.csv"));
    }
    for file in FORMATS.into_iter().chain(["out.lang"]) {
        let ran = desk.loiter(&format!("run debt.rules --for 5 --format jsonl --language {file}"));
        assert_eq!(ran.fine().events("start")[0]["args"][0], "3 koruny, bo.", "{file}");
    }
    desk.loiter("run debt.rules --language nothing.po").refused(2, "nothing.po");
}

#[test]
fn the_villages_polish_is_whole_and_has_genders_and_plurals() {
    let village = project("scripts/village");
    let table = loiter_in(&village, "strings . --merge pl.strings.csv").fine();
    assert!(table.err.contains("11 lines: 11 translated"), "{}", table.err);
    let story = loiter_in(&village, "run . --for 120 --language pl.strings.csv").fine().out;
    for words in
        ["agnes, czy mogłabyś pożyczyć mi 3 jajka?", "bram, czy mógłbyś pożyczyć mi 12 jajek?"]
    {
        assert!(story.contains(words), "{words}");
    }
}
