//! Cells that a spreadsheet changed behind the writer's back.

use rust_xlsxwriter::{Format, Formula};

use crate::outcome::{assert_refused, bytecode, errors};
use crate::saving::{
    FIRST_SHEET, Rows, csv, edited, ods, ods_row, xls, xls_cell, xls_text, xlsx_with,
};

const WAVE: Rows = &[&["ACTION", "COOLDOWN", "COMMENT"], &["wave"]];

fn with_cooldown(text: &str) -> String {
    csv(&[WAVE[0], &["wave", text]])
}

#[test]
fn a_date_or_time_in_a_workbook_is_an_error() {
    for format in ["d-mmm", "yyyy-mm-dd", "h:mm", "[h]:mm:ss", "mm:ss"] {
        for days in [46_024.0, 0.0625, -1.0, 1e300] {
            let format = Format::new().set_num_format(format);
            let book = xlsx_with(WAVE, |sheet| sheet.write_number_with_format(1, 1, days, &format));
            assert_eq!(errors("a.xlsx", book), ["date-cell B2"]);
        }
    }
}

#[test]
fn a_date_or_time_in_a_csv_is_an_error_and_not_a_sum() {
    let dates = [
        "1/2/2026",
        "01/02/26",
        "2026-01-02",
        "02.01.2026",
        "02-01-26",
        "01/02",
        "2-Jan",
        "02. Jan",
        "Jan 26",
        "02-févr",
        "1月2日",
        "1:30",
        "1:30:00 AM",
        "1/2/2026 0:00",
    ];
    for date in dates {
        assert_eq!(errors("a.csv", with_cooldown(date)), ["date-cell B2"], "{date}");
    }
    for (sum, value) in [("1/2", "0.5"), ("10-4-3", "3"), ("120/60/2", "1"), ("30-10-10", "10")] {
        assert_eq!(bytecode("a.csv", with_cooldown(sum)), bytecode("a.csv", with_cooldown(value)));
    }
}

#[test]
fn a_date_in_a_comment_does_no_harm() {
    let format = Format::new().set_num_format("yyyy-mm-dd");
    let book = xlsx_with(WAVE, |sheet| sheet.write_number_with_format(1, 2, 46_024, &format));
    assert_eq!(bytecode("a.xlsx", book), bytecode("a.csv", csv(WAVE)));
}

#[test]
fn an_error_value_is_an_error_even_where_it_looks_like_a_note() {
    for value in ["#NAME?", "#REF!", "#N/A", "#WERT!", "#¿NOMBRE?", "#ИМЯ?", "Err:509"] {
        assert_eq!(errors("a.csv", with_cooldown(value)), ["spreadsheet-error B2"], "{value}");
        assert_eq!(
            errors("a.csv", format!("ADD,ACTION\n{value},wave\n")),
            ["spreadsheet-error A2"]
        );
    }
    let formula = Formula::new("=tired").set_result("#NAME?");
    let book = xlsx_with(WAVE, |sheet| sheet.write_formula(1, 0, formula));
    assert_eq!(errors("a.xlsx", book), ["spreadsheet-error A2"]);
}

#[test]
fn a_number_that_is_not_finite_is_an_error_value() {
    let cells = [xls_text(0, 0, "ACTION"), xls_cell(0x0203, 1, 0, &f64::INFINITY.to_le_bytes())];
    assert_eq!(errors("a.xls", xls(&[], &cells)), ["spreadsheet-error A2"]);
}

#[test]
fn a_formula_with_no_saved_result_is_not_a_blank() {
    let book = xlsx_with(WAVE, |sheet| sheet.write_formula(1, 1, "=2*10"));
    for unsaved in ["", "<v/>", "<v></v>", "<v>0</v>"] {
        let book = edited(&book, FIRST_SHEET, "</f><v>0</v>", &format!("</f>{unsaved}"));
        assert_eq!(errors("a.xlsx", book), ["unsaved-formula B2"]);
    }
    let row = r#"<table:table-row><table:table-cell table:formula="of:=2*10"/></table:table-row>"#;
    assert_eq!(errors("a.ods", ods(&(ods_row(&["COOLDOWN"]) + row))), ["unsaved-formula A2"]);
    let awaits_text = xls_cell(0x0006, 1, 0, &[0, 0, 0, 0, 0, 0, 0xff, 0xff]);
    assert_eq!(
        errors("a.xls", xls(&[], &[xls_text(0, 0, "ACTION"), awaits_text])),
        ["unsaved-formula A2"]
    );
}

#[test]
fn autocorrect_signs_are_traced_back_to_what_was_typed() {
    for (sign, typed) in [("©", "(C)"), ("®", "(R)"), ("€", "(E)"), ("™", "(TM)")] {
        for column in ["PRE", "ACTION", "ADD", "DEL", "UNTIL"] {
            let text = format!("{column}\nchair{sign}\n");
            assert_eq!(errors("a.csv", &text), ["autocorrect A2"], "{text}");
            assert_refused("a.csv", text, typed);
        }
    }
    assert_eq!(errors("a.csv", csv(&[&["ACTION"], &["say(\"5 €, Cola®\")"]])), [""; 0]);
}

#[test]
fn a_misspelt_column_is_an_error_and_never_a_lost_table() {
    assert_eq!(errors("a.csv", "STATE,ACTOIN,ADD\nidle,wave,\n"), ["unknown-column B1"]);
    let below = "[STAET],[ACTOIN],[ADD]\nidle,wave,\n\nDECLARE,VALUE\nprop,seat\n";
    assert_eq!(errors("a.csv", below), ["unknown-column A1", "unknown-column B1"]);
}
