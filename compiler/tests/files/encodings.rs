//! Text files that are not UTF-8.

use std::path::Path;

use encoding_rs::{
    BIG5, EUC_KR, GBK, MACINTOSH, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252,
    WINDOWS_1254, WINDOWS_1257,
};
use loiter_compiler::tooling::{as_text, convert};
use loiter_compiler::{Build, Code, Compiler, Encoding};

use crate::outcome::{assert_refused, bytecode, compile, errors};
use crate::saving::{csv, xlsx};

const HUNGARIAN: &str = "Jó reggelt, a kenyér előtt gyönyörű idő van";

/// The same script as a table and in the text form.
fn saying(words: &str) -> [(&'static str, String); 2] {
    let action = format!("say(\"{words}\")");
    [
        ("a.csv", csv(&[&["ACTION"], &[&action]])),
        ("a.rules", format!("Rule:\n  Action: {action}\n")),
    ]
}

fn stated(name: &str, content: &[u8], encoding: &str) -> Build {
    Compiler::new().encoding(encoding.parse::<Encoding>().unwrap()).source(name, content).compile()
}

#[test]
fn western_and_japanese_files_are_read_on_a_guess_that_is_told() {
    let western = [
        "Déjà vu",
        "Grüße aus Köln",
        "¿Qué tal, señor?",
        "It’s 5 € – cheap…",
        "café",
        "20°",
        "Não há opções, põe lá",
        "Smörgås",
        "Voilà, crème brûlée for the naïve",
        "Bien sûr, « cœur » à l’Élysée",
        "Það er góður dagur í dag",
        "Schöne Tür",
        "Well—so it’s “late”",
    ];
    // The second bytes of 表 and ソ are a backslash in ASCII.
    let japanese = ["いらっしゃいませ", "メニュー表", "ソースをどうぞ", "本日休業"];
    for (page, all, told) in
        [(WINDOWS_1252, &western[..], "windows-1252"), (SHIFT_JIS, &japanese, "shift-jis")]
    {
        for (name, text) in all.iter().flat_map(|words| saying(words)) {
            let saved = page.encode(&text).0;
            assert_eq!(bytecode(name, &saved), bytecode(name, &text), "{text}");
            let build = compile(name, &saved);
            let notes: Vec<_> = build.notes().collect();
            assert!(
                notes.len() == 1 && notes[0].contains(name) && notes[0].contains(told),
                "{notes:?}"
            );
            assert!(build.diagnostics().is_empty());
            assert_eq!(compile(name, &text).notes().len(), 0);
            assert_eq!(stated(name, &saved, told).notes().len(), 0);
        }
    }
}

#[test]
fn a_file_from_ms_dos_is_not_taken_for_western() {
    let saved = b"ACTION\n\"say(\"\"Un caf\x82, merci.\"\")\"\n";
    assert_eq!(errors("a.csv", saved), ["bad-encoding A2"]);
    assert_refused("a.csv", saved, "save the file as UTF-8");
}

#[test]
fn any_other_code_page_is_an_error_until_it_is_named() {
    for (page, label, words) in [
        (MACINTOSH, "mac-roman", "Un café, s’il vous plaît"),
        (MACINTOSH, "macintosh", "Das Mädchen ist für die Tür zuständig"),
        (MACINTOSH, "Mac Roman", "¿Qué tal está, señor?"),
        (MACINTOSH, "mac", "Guten Tag, schön dich zu sehen"),
        (MACINTOSH, "mac", "Hola señor, adiós"),
        (MACINTOSH, "mac", "Well – maybe"),
        (MACINTOSH, "macroman", "It’s late"),
        (WINDOWS_1250, "cp1250", HUNGARIAN),
        (WINDOWS_1250, "cp1250", "Köszönöm, ön az első"),
        (WINDOWS_1250, "windows-1250", "Dzień dobry, świeży chleb już czeka"),
        (WINDOWS_1257, "1257", "Tere õhtust, šokolaad ja žele on täna müügil"),
        (WINDOWS_1254, "win1254", "Günaydın, çarşı bugün çok kalabalık değil"),
        (WINDOWS_1251, "cp1251", "Добро пожаловать в наше кафе"),
        (GBK, "cp936", "欢迎光临，请坐下喝茶"),
        (BIG5, "big5", "歡迎光臨，請坐下喝茶"),
        (EUC_KR, "cp949", "어서 오세요, 여기 앉으세요"),
    ] {
        for (name, text) in saying(words) {
            let saved = page.encode(&text).0;
            let place = if name == "a.csv" { "bad-encoding A2" } else { "bad-encoding 2" };
            assert_eq!(errors(name, &saved), [place], "{words}");
            assert_refused(name, &saved, "--encoding");
            let build = stated(name, &saved, label);
            assert_eq!(build.output().unwrap().bytecode(), bytecode(name, &text), "{words}");
        }
    }
}

#[test]
fn the_error_names_the_guess() {
    let [(name, russian), _] = saying("Добро пожаловать в наше кафе");
    assert_refused(name, WINDOWS_1251.encode(&russian).0, "--encoding windows-1251");
    let [(name, price), _] = saying("£5");
    assert_refused(name, WINDOWS_1252.encode(&price).0, "is `£` in windows-1252");
}

#[test]
fn a_file_in_two_encodings_is_refused_where_it_changes() {
    let [(name, text), _] = saying("Déjà vu");
    assert_eq!(errors(name, [text.as_bytes(), b"caf\xe9\n"].concat()), ["bad-encoding A3"]);
}

#[test]
fn a_stated_code_page_leaves_unicode_alone() {
    for (name, text) in saying("Déjà vu, 満席") {
        let wide: Vec<u8> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        for saved in [text.as_bytes(), &wide] {
            for label in ["cp1250", "utf-16le"] {
                assert_eq!(
                    stated(name, saved, label).output().unwrap().bytecode(),
                    bytecode(name, &text)
                );
            }
        }
    }
}

#[test]
fn utf_16_without_its_mark_is_read_once_it_is_named() {
    for (name, text) in saying("Hello").into_iter().chain(saying("Déjà vu")) {
        for (label, unit) in
            [("utf-16le", u16::to_le_bytes as fn(u16) -> [u8; 2]), ("utf-16be", u16::to_be_bytes)]
        {
            let saved: Vec<u8> = text.encode_utf16().flat_map(unit).collect();
            assert_refused(name, &saved, &format!("--encoding {label}"));
            assert_eq!(
                stated(name, &saved, label).output().unwrap().bytecode(),
                bytecode(name, &text)
            );
        }
    }
}

#[test]
fn bytes_that_the_stated_code_page_lacks_are_an_error() {
    let build = stated("a.csv", b"ACTION\nsay(\"caf\xe9\")\n", "utf-8");
    assert_eq!(build.diagnostics()[0].code(), Code::BadEncoding);
}

#[test]
fn a_macs_text_that_was_opened_on_windows_and_saved_again_is_an_error() {
    for words in ["Un café noir", "très bien"] {
        let garbled = WINDOWS_1252.decode(&MACINTOSH.encode(words).0).0.into_owned();
        let book = xlsx(&[("a", &[&["ACTION"], &[&format!("say(\"{garbled}\")")]])]);
        assert_eq!(errors("a.xlsx", book), ["bad-encoding A2"], "{garbled}");
    }
    assert_eq!(errors("a.csv", "ACTION\nvezmiŽidli\n"), [""; 0]);
}

#[test]
fn names_are_read_as_people_type_them() {
    for (typed, name) in [
        ("Shift_JIS", "shift-jis"),
        ("shift-jis", "shift-jis"),
        ("sjis", "shift-jis"),
        ("CP932", "shift-jis"),
        ("Windows 1250", "windows-1250"),
        ("latin-1", "windows-1252"),
        ("ISO-8859-2", "iso-8859-2"),
        ("mac-cyrillic", "x-mac-cyrillic"),
        ("UTF8", "utf-8"),
    ] {
        assert_eq!(typed.parse::<Encoding>().unwrap().to_string(), name);
    }
    for unknown in ["klingon", "", "ansi", "cp437", "iso-2022-jp", "iso-2022-kr"] {
        let told = unknown.parse::<Encoding>().unwrap_err().to_string();
        assert!(told.contains("windows-1250"), "{told}");
    }
}

#[test]
fn converting_takes_an_encoding_too() {
    let [(name, table), (to, text)] = saying(HUNGARIAN);
    let (from, saved) = (Path::new(name), WINDOWS_1250.encode(&table).0);
    let encoding = "cp1250".parse().ok();
    assert_eq!(as_text(from, &saved, encoding, None).unwrap(), text);
    assert_eq!(convert(from, &saved, encoding, None, Path::new(to)).unwrap(), text.as_bytes());
    assert_eq!(as_text(from, &saved, None, None).unwrap_err()[0].code(), Code::BadEncoding);
}
