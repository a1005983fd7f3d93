//! CSV and TSV, and the encodings and line ends that `.rules` files share with them.

use encoding_rs::WINDOWS_1252;

use crate::outcome::{bytecode, diagnosed_errors, errors};
use crate::saving::{BENCH, csv, delimited};

#[track_caller]
fn assert_is_bench(name: &str, content: impl AsRef<[u8]>) {
    let shown = String::from_utf8_lossy(content.as_ref()).into_owned();
    assert!(bytecode(name, content) == bytecode("bench.csv", csv(BENCH)), "{name}:\n{shown}");
}

fn saying(words: &str) -> String {
    csv(&[&["ACTION"], &[&format!("say(\"{words}\")")]])
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn the_delimiter_is_found_whatever_the_name_promises() {
    for name in ["bench.csv", "bench.tsv", "bench.CSV"] {
        for delimiter in [",", ";", "\t", "|"] {
            assert_is_bench(name, delimited(BENCH, delimiter));
        }
    }
}

#[test]
fn a_sep_line_names_the_delimiter_and_is_no_row() {
    for line in ["sep=;\n", "SEP=;\r\n", "\"sep=;\"\n", "\u{feff}sep=;\n"] {
        assert_is_bench("bench.csv", line.to_owned() + &delimited(BENCH, ";"));
    }
    let error = &diagnosed_errors("a.csv", "sep=;\nSTATE;ACTION\nidle;wave(\n")[0];
    assert_eq!((error.place().cell().unwrap().as_str(), error.place().line()), ("B2", 3));
}

#[test]
fn a_table_of_one_column_keeps_its_semicolons_and_bars() {
    let clean = "Rule:\n  Pre: tired | hungry\nRule:\n  Pre: tired & hungry\n";
    assert_eq!(
        bytecode("a.csv", "PRE\ntired | hungry\ntired; hungry\n"),
        bytecode("a.rules", clean)
    );
}

#[test]
fn unicode_is_read_by_its_byte_order_mark() {
    let text = "\u{feff}".to_owned() + &delimited(BENCH, "\t");
    assert_is_bench("bench.tsv", &text);
    assert_is_bench("bench.tsv", utf16(&text, u16::to_le_bytes));
    assert_is_bench("bench.tsv", utf16(&text, u16::to_be_bytes));
    assert_is_bench("bench.csv", format!("\u{feff}\u{feff}{}\u{1a}", csv(BENCH)));
}

#[test]
fn utf_8_that_was_opened_as_windows_1252_and_saved_again_is_an_error() {
    for words in ["Déjà vu", "It’s late", "£5"] {
        let garbled = WINDOWS_1252.decode(words.as_bytes()).0;
        assert_eq!(errors("a.csv", saying(&garbled)), ["bad-encoding A2"], "{garbled}");
    }
    for words in ["IRMÃ", "SÃO PAULO", "Âge", "château", "„Gruß“ «IRMÃ»"] {
        assert_eq!(errors("a.csv", saying(words)), [""; 0], "{words}");
    }
}

#[test]
fn any_line_end_will_do() {
    for end in ["\r\n", "\r", "\r\r\n"] {
        assert_is_bench("bench.csv", csv(BENCH).replace('\n', end));
    }
    assert_is_bench("bench.csv", csv(BENCH).trim_end());
    assert_is_bench("bench.csv", csv(BENCH).replacen('\n', "\r\n", 3));
}

#[test]
fn the_text_form_takes_the_same_encodings_and_line_ends() {
    let text = "Rule greet:\n  Action: say(\"Déjà vu\")\n  Add: tired,\n    bored\n";
    let saved = [
        format!("\u{feff}{text}").into_bytes(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace("  ", "\t").into(),
        text.replace("  ", "\u{a0}\u{a0}").into(),
        utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        WINDOWS_1252.encode(text).0.into(),
    ];
    for content in saved {
        assert_eq!(bytecode("a.rules", content), bytecode("a.rules", text));
    }
}

#[test]
fn padding_cells_and_rows_count_for_nothing() {
    let rows: Vec<Vec<&str>> =
        BENCH.iter().map(|row| [&["", " "], *row, &[""; 30]].concat()).collect();
    let padded = csv(&rows.iter().map(Vec::as_slice).collect::<Vec<_>>());
    assert_is_bench("bench.csv", format!(",,,\n\n{padded}{}", ",,,,\n".repeat(1000)));
}

#[test]
fn title_rows_are_notes_and_do_not_sway_the_delimiter() {
    let title = "The bench, by the pond, draft 2\nState of play;mostly done\n\n";
    assert_is_bench("bench.csv", title.to_owned() + &delimited(BENCH, ";"));
    let long_preface = "A line about the bench.\n".repeat(500);
    assert_is_bench("bench.csv", long_preface + &delimited(BENCH, ";"));
}

#[test]
fn stray_and_invisible_spaces_count_for_nothing() {
    for space in [" ", "\u{a0}", "\u{202f}", "\u{3000}", "\u{200b}"] {
        let spaced = |text: &&str| {
            format!("{space}{}{space}", text.replace(" & ", &format!("{space}&{space}")))
        };
        let rows: Vec<Vec<String>> =
            BENCH.iter().map(|row| row.iter().map(spaced).collect()).collect();
        let rows: Vec<Vec<&str>> =
            rows.iter().map(|row| row.iter().map(String::as_str).collect()).collect();
        assert_is_bench("bench.csv", csv(&rows.iter().map(Vec::as_slice).collect::<Vec<_>>()));
    }
}

#[test]
fn column_names_are_read_however_they_are_spelt() {
    for spelling in
        ["next state", "[Next-State]", "NextState", "Next\u{a0}State", "\"Next\nState\""]
    {
        assert_is_bench("bench.csv", csv(BENCH).replace("NEXT_STATE", spelling));
    }
}

#[test]
fn curly_quotes_and_dashes_mean_the_plain_ones() {
    let clean = bytecode("a.csv", csv(&[&["ACTION"], &["say(\"Hi\", 3 - 1)"]]));
    for typed in ["say(“Hi”, 3 – 1)", "say(„Hi“, 3 − 1)", "say(”Hi”, 3 - 1)", "say(“Hi\", 3 - 1)"]
    {
        assert_eq!(bytecode("a.csv", csv(&[&["ACTION"], &[typed]])), clean, "{typed}");
    }
}

#[test]
fn other_typography_is_an_error_that_says_what_to_type() {
    for (typed, advice) in [
        ("say(‘Hi’)", "double quotes"),
        ("say(« Hi »)", "double quotes"),
        ("wait(３)", "full-width"),
    ] {
        let told = diagnosed_errors("a.csv", format!("ACTION\n{typed}\n"))[0].render(false);
        assert!(told.contains(advice), "{told}");
    }
}

#[test]
fn a_decimal_comma_is_read_in_every_number_column() {
    let table =
        "ACTION;COOLDOWN;RETRY;WEIGHT\nwave;1.5;0.125;12.25\n\nROLE;MIN;REJOIN\nguest;1.0;2.5\n";
    assert_eq!(bytecode("a.csv", table.replace('.', ",")), bytecode("a.csv", table));
    assert_is_bench("bench.csv", csv(BENCH).replace("1.5", "\"1,5\""));
}

#[test]
fn a_comma_that_could_mean_two_things_is_an_error() {
    assert_eq!(errors("a.csv", "ACTION;COOLDOWN\nwave;1,500\n"), ["syntax B2"]);
    assert_eq!(errors("a.csv", "ACTION;COOLDOWN\nwave;1.500,5\n"), ["syntax B2"]);
    assert_eq!(errors("a.csv", "ACTION,COOLDOWN\nwave,1,5\n"), ["unknown-column C2"]);
}

#[test]
fn true_and_false_are_read_in_other_languages() {
    let words = [
        ("TRUE", "FALSE"),
        ("WAHR", "FALSCH"),
        ("VRAI", "FAUX"),
        ("VERDADERO", "FALSO"),
        ("WAAR", "ONWAAR"),
        ("PRAWDA", "FAŁSZ"),
        ("ИСТИНА", "ЛОЖЬ"),
        ("DOĞRU", "YANLIŞ"),
    ];
    for (yes, no) in words {
        let text =
            csv(BENCH).replace(",yes,", &format!(",{yes},")).replace(",no,", &format!(",{no},"));
        assert_is_bench("bench.csv", text);
    }
    assert_eq!(errors("a.csv", "ACTION,INTERRUPT\nwave,perhaps\n"), ["bad-value B2"]);
}

#[test]
fn a_line_break_in_a_cell_moves_the_line_but_not_the_row() {
    let error = &diagnosed_errors("a.csv", "\nADD,ACTION\n\"a\nb\",wave\n\n,wave(\n")[0];
    assert_eq!((error.place().cell().unwrap().as_str(), error.place().line()), ("B5", 6));
}

#[test]
fn a_quote_that_is_never_closed_does_not_swallow_the_rows_below() {
    assert_eq!(errors("a.csv", "ACTION,COMMENT\nwave,\"first\nbow,second\n"), ["syntax B2"]);
    assert_eq!(errors("a.csv", "ACTION\n\"# a note\nwave\n"), ["syntax A2"]);
}

#[test]
fn a_slip_in_the_quotes_of_a_title_or_a_note_does_not_matter() {
    assert_is_bench("bench.csv", format!("\"The bench\" by the pond\n{}", csv(BENCH)));
    assert_is_bench("bench.csv", format!("{}# She says,\"no\" twice\n", csv(BENCH)));
}
