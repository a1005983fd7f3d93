//! Empty, truncated, huge and explosive files get one clear refusal.

use loiter_compiler::limits;
use zip::CompressionMethod;

use crate::libreoffice::BENCHES;
use crate::outcome::{assert_refused, bytecode, compile, errors};
use crate::saving::{
    BENCH, FIRST_SHEET, compound_file, csv, edited, ods, ods_row, unzipped, xls, xls_cell,
    xls_record, xlsx, zipped,
};

#[test]
fn an_empty_file_is_called_empty() {
    for name in ["a.csv", "a.tsv", "a.rules", "a.xlsx", "a.xls", "a.ods"] {
        assert_refused(name, "", "this file is empty");
    }
    for text in ["\n\n", "\u{feff}", ",,,\n", "STATE,ACTION\n", "# To do\n"] {
        assert_eq!(errors("a.csv", text), ["no-table"], "{text:?}");
    }
}

#[test]
fn a_file_of_another_kind_is_told_what_it_is() {
    assert_refused("a.csv", BENCHES[0].1, "this is a workbook");
    assert_refused("a.xls", csv(BENCH), "not a workbook");
    assert_refused("a.docx", BENCHES[0].1, "not a kind of file that holds scripts");
    assert_refused("a.xls", compound_file("Book", b""), "Excel 95");
}

#[test]
fn a_locked_workbook_is_called_locked() {
    assert_refused("a.xlsx", compound_file("EncryptedPackage", b"?"), "is locked with a password");
    assert_refused("a.xls", xls(&[xls_record(0x002f, &[0; 6])], &[]), "is locked with a password");
}

#[test]
fn a_truncated_workbook_is_never_read_in_part() {
    for (name, content) in &BENCHES[..3] {
        let whole = bytecode(name, content);
        for length in (8..content.len()).step_by(97) {
            // The last bytes of an .xls are padding.
            if compile(name, &content[..length])
                .output()
                .is_none_or(|read| read.bytecode() != whole)
            {
                assert_refused(name, &content[..length], "cut short");
            }
        }
    }
}

#[test]
fn a_sheet_that_ends_early_inside_a_sound_archive_is_refused() {
    for ((name, content), part) in [(BENCHES[0], FIRST_SHEET), (BENCHES[2], "content.xml")] {
        let mut parts = unzipped(content);
        let xml = &mut parts.iter_mut().find(|found| found.0 == part).unwrap().1;
        xml.truncate(str::from_utf8(xml).unwrap().rfind("row>").unwrap() + 4);
        assert_refused(name, zipped(&parts, CompressionMethod::Stored), "cut short");
    }
}

#[test]
fn a_csv_that_ends_inside_quotes_is_refused() {
    let text = csv(BENCH);
    assert_eq!(errors("a.csv", &text[..text.find("!taken").unwrap()]), ["syntax C2"]);
}

#[test]
fn a_file_over_the_limit_is_refused() {
    assert_refused("a.csv", vec![b' '; limits::FILE_BYTES + 1], "larger than the limit of 32 MiB");
}

#[test]
fn a_cell_or_line_over_the_limit_is_refused() {
    let long = "a".repeat(limits::CELL_BYTES + 1);
    assert_eq!(errors("a.csv", format!("ACTION\n{long}\n")), ["over-limit A2"]);
    assert_eq!(errors("a.rules", format!("Rule:\n  Action: {long}\n")), ["over-limit 2"]);
}

#[test]
fn deep_nesting_is_refused() {
    for opener in ["(", "!", "-", "f(", "1+", ".count("] {
        let text = format!("PRE\n{}1\n", opener.repeat(50_000));
        assert_eq!(errors("a.csv", text), ["over-limit A2"], "{opener}");
    }
    let nested = |depth| format!("PRE\n{}tired{}\n", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(bytecode("a.csv", nested(limits::NESTING)), bytecode("a.csv", nested(0)));
    assert_eq!(errors("a.csv", nested(limits::NESTING + 1)), ["over-limit A2"]);
}

#[test]
fn deeply_nested_xml_does_not_overflow_the_stack() {
    let spans = format!("{}wave{}", "<text:span>".repeat(50_000), "</text:span>".repeat(50_000));
    let book = ods(&(ods_row(&["ACTION"]) + &ods_row(&[&spans])));
    assert_eq!(bytecode("a.ods", book), bytecode("a.csv", "ACTION\nwave\n"));
}

#[test]
fn a_zip_bomb_is_refused_even_if_it_lies_about_its_size() {
    const SIZE: u32 = 33 << 20;
    let mut bomb =
        zipped(&[(FIRST_SHEET.into(), vec![0; SIZE as usize])], CompressionMethod::Deflated);
    assert_refused("a.xlsx", &bomb, "unpacks to more than 32 MiB");
    while let Some(at) = bomb.windows(4).position(|bytes| bytes == SIZE.to_le_bytes()) {
        bomb[at..at + 4].copy_from_slice(&100u32.to_le_bytes());
    }
    assert_eq!(errors("a.xlsx", bomb), ["unreadable-file"]);
}

#[test]
fn endless_styles_and_texts_are_refused_before_they_are_read() {
    let parts =
        [("xl/styles.xml", limits::STYLE_TAGS), ("xl/sharedStrings.xml", limits::TEXT_TAGS)];
    for (name, most) in parts {
        let book = zipped(&[(name.into(), vec![b'<'; most + 1])], CompressionMethod::Stored);
        assert_refused("a.xlsx", book, "more styles or texts than the limit");
    }
}

#[test]
fn a_cell_that_is_repeated_without_end_is_refused() {
    let rows = r#"<table:table-row table:number-rows-repeated="4000000000">
        <table:table-cell table:number-columns-repeated="16384"><text:p>x</text:p></table:table-cell>
        </table:table-row>"#;
    assert_refused("a.ods", ods(rows), "more than 1000000 filled cells");
}

#[test]
fn a_long_text_that_many_cells_share_is_refused() {
    let text = [&[0; 8][..], &60_000u16.to_le_bytes(), &[0], &[b'a'; 60_000]].concat();
    let cells: Vec<_> = (0..5000).map(|row| xls_cell(0x00fd, row, 0, &[0; 4])).collect();
    assert_refused("a.xls", xls(&[xls_record(0x00fc, &text)], &cells), "hold more than 96 MiB");
}

#[test]
fn sheets_that_share_their_cells_are_refused() {
    let sheet = r#"<sheet name="Sheet1" sheetId="1" r:id="rId1"/>"#;
    let many: String =
        (0..200).map(|number| sheet.replace("Sheet1", &format!("S{number}"))).collect();
    let book = edited(&xlsx(&[("Sheet1", BENCH)]), "xl/workbook.xml", sheet, &many);
    assert_refused("a.xlsx", book, "share their cells");
    let twin = xls_record(0x0085, &[0, 0, 0, 0, 0, 0, 1, 0, b'T']);
    assert_refused("a.xls", xls(&[twin.clone(), twin], &[]), "share their cells");
}
