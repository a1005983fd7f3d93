//! Workbooks that XlsxWriter made, and that LibreOffice then saved in each format without working
//! anything out (`soffice --headless --convert-to FORMAT`).

use loiter_compiler::Code;
use rust_xlsxwriter::{Format, Formula};

use crate::outcome::{assert_refused, bytecode, compile, errors};
use crate::saving::{
    FIRST_SHEET, Rows, edited, ods, ods_row, xls, xls_cell, xls_text, xlsx, xlsx_with,
};

const BOOK: &str = "xl/workbook.xml";
const WAVE: Rows = &[&["ACTION", "COOLDOWN"], &["wave"]];

pub fn in_each_format(stem: &str) -> impl Iterator<Item = (String, Vec<u8>)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/fixtures/resaved");
    let names = ["xlsx", "xls", "ods"].map(|format| format!("{stem}.{format}"));
    names
        .into_iter()
        .map(move |name| (name.clone(), std::fs::read(format!("{folder}/{name}")).unwrap()))
}

/// With this formula in B2, its result saved as 0, and nothing to say that it is a placeholder.
fn with_zero_for(formula: &str) -> Vec<u8> {
    let book = xlsx_with(WAVE, |sheet| {
        sheet
            .write(0, 2, "COMMENT")?
            .write(1, 2, 4)?
            .write(2, 2, 6)?
            .write(3, 2, "words")?
            .write_formula(1, 1, formula)
    });
    edited(&book, BOOK, " fullCalcOnLoad=\"1\"", "")
}

/// A whole row, the start of a cell, a number and the end of a cell are struck. So are an empty cell,
/// a comment and a row of notes, which do no harm, and one cell is partly bold.
#[test]
fn struck_text_is_an_error_wherever_it_would_count() {
    for (name, content) in in_each_format("looks") {
        let expected = ["A2", "B3", "C4", "B7"].map(|cell| format!("struck-through {cell}"));
        assert_eq!(errors(&name, content), expected, "{name}");
    }
}

#[test]
fn a_struck_heading_is_an_error_only_above_a_filled_column() {
    let struck = Format::new().set_font_strikethrough();
    let book = |column| {
        xlsx_with(WAVE, |sheet| {
            sheet.write_with_format(0, column, WAVE[0][usize::from(column)], &struck)
        })
    };
    assert_eq!(errors("a.xlsx", book(0)), ["struck-through A1"]);
    assert_eq!(bytecode("a.xlsx", book(1)), bytecode("a.csv", "ACTION\nwave\n"));
}

#[test]
fn a_run_inside_the_sheet_is_struck_or_not_by_its_own_font() {
    let book = xlsx_with(WAVE, |sheet| sheet.write(1, 0, 7));
    let with = |flag: &str| {
        let text = format!(
            r#"<c r="A2" t="inlineStr"><is><r><rPr>{flag}</rPr><t>bow</t></r><r><t>nod</t></r></is></c>"#
        );
        edited(&book, FIRST_SHEET, r#"<c r="A2"><v>7</v></c>"#, &text)
    };
    assert_eq!(errors("a.xlsx", with("<strike/>")), ["struck-through A2"]);
    assert_eq!(
        bytecode("a.xlsx", with(r#"<strike val="0"/>"#)),
        bytecode("a.csv", "ACTION\nbownod\n")
    );
}

/// Of three hidden sheets, one is included, one has no table, and one is an old copy.
#[test]
fn a_hidden_sheet_is_a_warning_unless_it_is_included() {
    for (name, content) in in_each_format("hidden") {
        let build = compile(&name, content);
        let found: Vec<_> =
            build.diagnostics().iter().map(|found| (found.code(), found.place().sheet())).collect();
        assert_eq!(found, [(Code::HiddenSheet, Some("cafe old"))], "{name}");
        assert!(build.output().is_some());
    }
}

#[test]
fn a_hidden_sheet_can_be_allowed() {
    let allowed: Rows =
        &[&["ACTION"], &["dance"], &[], &["DECLARE", "VALUE"], &["allow", "hidden-sheet"]];
    for (rows, count) in [(&allowed[..2], 1), (allowed, 0)] {
        let book = edited(
            &xlsx(&[("a", WAVE), ("b", rows)]),
            BOOK,
            "name=\"b\"",
            "name=\"b\" state=\"veryHidden\"",
        );
        assert_eq!(compile("a.xlsx", book).diagnostics().len(), count);
    }
}

/// `='my notes'!A1*3` is plainly not 0, and so neither is the 0 in the cell below to be trusted.
#[test]
fn a_placeholder_that_libreoffice_kept_is_an_error() {
    for (name, content) in in_each_format("placeholder") {
        assert_eq!(errors(&name, content), ["unsaved-formula B2", "unsaved-formula B3"], "{name}");
    }
}

/// Six formulas, each of which does come to 0.
#[test]
fn a_true_zero_is_read() {
    let rules: String = (0..6).map(|number| format!("wave{number},0\n")).collect();
    for (name, content) in in_each_format("zeros") {
        assert_eq!(
            bytecode(&name, content),
            bytecode("zeros.csv", format!("ACTION,COOLDOWN\n{rules}")),
            "{name}"
        );
    }
}

#[test]
fn a_zero_is_refused_only_where_it_cannot_be_the_result() {
    for wrong in [
        "=10*3",
        "=-2^2",
        "=50%",
        "=C2",
        "=$C$2-C3",
        "=SUM(C2:C3)",
        "=MAX(C2,0)",
        "=ROUND(C2/3,0)",
        "=INT(C2)",
        "=AVERAGE(C2:C3)",
        "=ABS(-C2)",
        "=C4",
        "=C2&\"\"",
        "=UPPER(C4)",
        "=C2<C3",
        "=TRUE",
        "=IF(C2>C3,0,1)",
        "=IF(RAND()>0.5,\"yes\",\"no\")",
        "=Sheet1!C2",
    ] {
        assert_refused("a.xlsx", with_zero_for(wrong), "Ctrl+Shift+F9");
    }
    for possible in [
        "=0",
        "=C2-4",
        "=C9",
        "=C2*C9",
        "=MIN(C2,0)",
        "=INT(C2/C3)",
        "=IF(C2<C3,0,1)",
        "=IF(C4=\"words\",0,1)",
        "=VLOOKUP(C2,C2:D3,2)",
        "=pause",
        "=[1]Sheet1!C2",
        "=C2<>4",
    ] {
        assert_eq!(
            bytecode("a.xlsx", with_zero_for(possible)),
            bytecode("a.csv", "ACTION,COOLDOWN\nwave,0\n"),
            "{possible}"
        );
    }
}

#[test]
fn an_empty_text_in_place_of_a_number_is_an_error() {
    let result_and_flags = [3, 0, 0, 0, 0, 0, 0xff, 0xff, 0, 0, 0, 0, 0, 0];
    let ten_times_three = [7, 0, 0x1e, 10, 0, 0x1e, 3, 0, 0x05];
    let formula = xls_cell(0x0006, 1, 1, &[&result_and_flags[..], &ten_times_three].concat());
    let cells =
        [xls_text(0, 0, "ACTION"), xls_text(0, 1, "COOLDOWN"), xls_text(1, 0, "wave"), formula];
    assert_eq!(errors("a.xls", xls(&[], &cells)), ["unsaved-formula B2"]);
}

#[test]
fn the_request_to_calculate_is_read_however_it_is_spelt() {
    let book = xlsx_with(WAVE, |sheet| sheet.write_formula(1, 1, Formula::new("=pause")));
    for flag in ["fullCalcOnLoad=\"true\"", "fullCalcOnLoad='1'", "fullCalcOnLoad = \"1\""] {
        assert_eq!(
            errors("a.xlsx", edited(&book, BOOK, "fullCalcOnLoad=\"1\"", flag)),
            ["unsaved-formula B2"]
        );
    }
}

#[test]
fn cells_that_were_fetched_through_dde_are_no_script() {
    let (own, fetched) =
        (ods_row(&["ACTION"]) + &ods_row(&["wave"]), ods_row(&["ACTION"]) + &ods_row(&["bow"]));
    let link = format!(
        "</table:table><table:dde-link><table:table>{fetched}</table:table></table:dde-link>"
    );
    let book = edited(&ods(&own), "content.xml", "</table:table>", &link);
    assert_eq!(bytecode("a.ods", book), bytecode("a.csv", "ACTION\nwave\n"));
}

#[test]
fn a_sheet_without_a_part_is_passed_over_only_if_nobody_could_see_it() {
    let book = xlsx(&[("a", WAVE)]);
    let with = |sheet: &str| edited(&book, BOOK, "<sheets>", &format!("<sheets>{sheet}"));
    for stub in [
        r#"<sheet name="m" sheetId="8" r:id=""></sheet><sheet name="n" sheetId="9"/>"#,
        r#"<sheet name="m" sheetId="9" state="veryHidden" r:id="rId99"/>"#,
    ] {
        assert_eq!(bytecode("a.xlsx", with(stub)), bytecode("a.xlsx", &book));
        let marked = edited(&with(stub), BOOK, "<?xml", "\u{feff}<?xml");
        assert_eq!(bytecode("a.xlsx", marked), bytecode("a.xlsx", &book));
    }
    assert_refused("a.xlsx", with(r#"<sheet name="m" sheetId="9" r:id="rId99"/>"#), "damaged");
}

/// The flags, the time, the date, the checksum and the two sizes.
#[test]
fn the_headers_before_the_parts_need_not_agree_with_the_archives_index() {
    let book = xlsx(&[("a", WAVE)]);
    for offset in [6, 10, 12, 14, 18, 22] {
        let mut changed = book.clone();
        for start in (0..book.len()).filter(|&at| book[at..].starts_with(b"PK\x03\x04")) {
            changed[start + offset] ^= 2;
        }
        assert_eq!(bytecode("a.xlsx", changed), bytecode("a.xlsx", &book), "{offset}");
    }
}
