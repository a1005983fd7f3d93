//! What only a workbook can hold: places, merges, kinds of cell and several sheets.

use loiter_compiler::Compiler;
use rust_xlsxwriter::{Chart, Format, Formula, Workbook};

use crate::outcome::{bytecode, diagnosed_errors, errors};
use crate::saving::{
    BENCH, FIRST_SHEET, csv, edited, ods, ods_row, put, xls, xls_cell, xls_record, xls_text, xlsx,
    xlsx_with,
};

#[track_caller]
fn assert_is_bench(workbook: Vec<u8>) {
    assert_eq!(bytecode("bench.xlsx", workbook), bytecode("bench.csv", csv(BENCH)));
}

#[test]
fn a_table_may_start_anywhere_and_its_addresses_stay_true() {
    let placed = |rows| {
        xlsx_with(&[&["A title"]], |sheet| {
            put(sheet, (40, 27), rows);
            Ok(sheet)
        })
    };
    assert_is_bench(placed(BENCH));
    let error = &diagnosed_errors("a.xlsx", placed(&[&["STATE", "ACTION"], &["idle", "wave("]]))[0];
    assert_eq!(error.place().to_string(), "a.xlsx Sheet1!AC42");
}

#[test]
fn a_merge_down_applies_to_each_row() {
    let rows: &[&[&str]] = &[&["PRE", "ACTION"], &["", "wave"], &["", "bow"], &["", "nod"]];
    let merged =
        |text| xlsx_with(rows, |sheet| sheet.merge_range(1, 0, 2, 0, text, &Format::new()));
    let clean = "PRE,ACTION\ntired,wave\ntired,bow\n,nod\n";
    assert_eq!(bytecode("a.xlsx", merged("tired")), bytecode("a.csv", clean));
    assert_eq!(errors("a.xlsx", merged("tired(")), ["syntax A2"]);
}

#[test]
fn a_rule_that_is_merged_down_in_every_column_is_one_rule() {
    let tall = xlsx_with(&[&["PRE", "ACTION"]], |sheet| {
        sheet.merge_range(1, 0, 3, 0, "tired", &Format::new())?.merge_range(
            1,
            1,
            3,
            1,
            "yawn",
            &Format::new(),
        )
    });
    assert_eq!(bytecode("a.xlsx", tall), bytecode("a.csv", "PRE,ACTION\ntired,yawn\n"));
}

#[test]
fn a_merge_across_fills_its_first_column_and_hides_the_others() {
    let book = xlsx_with(&[&["ACTION", "ADD"]], |sheet| {
        sheet.merge_range(1, 0, 1, 1, "wave", &Format::new())?.write_string(1, 1, "hidden")
    });
    assert_eq!(bytecode("a.xlsx", book), bytecode("a.csv", "ACTION\nwave\n"));
}

#[test]
fn rich_text_is_its_plain_text() {
    let (plain, bold) = (Format::new(), Format::new().set_bold());
    let runs = [(&plain, "seat("), (&bold, "Seat"), (&plain, ") & !taken(Seat, _)")];
    assert_is_bench(xlsx_with(BENCH, |sheet| sheet.write_rich_string(1, 2, &runs)));
}

#[test]
fn numbers_and_booleans_are_read_whatever_they_are_shown_as() {
    let shown = |format| Format::new().set_num_format(format);
    assert_is_bench(xlsx_with(BENCH, |sheet| {
        sheet
            .write_number_with_format(1, 7, 1.5, &shown("0"))?
            .write_number_with_format(2, 7, 20, &shown("0\" seconds\""))?
            .write_number_with_format(3, 7, 0.07, &shown("0%"))?
            .write_boolean(1, 6, false)?
            .write_boolean(3, 6, true)
    }));
}

#[test]
fn a_formula_is_its_saved_result() {
    assert_is_bench(xlsx_with(BENCH, |sheet| {
        sheet.write_formula(2, 7, Formula::new("=2*10").set_result("20"))?.write_formula(
            3,
            3,
            Formula::new("=\"stand\"&\"_up\"").set_result("stand_up"),
        )
    }));
}

#[test]
fn sheets_with_no_header_are_notes() {
    let notes: &[&[&str]] = &[&["To do", "Who"], &["More rules", "#REF!"]];
    assert_is_bench(xlsx(&[("Read me", notes), ("Sheet2", BENCH), ("Empty", &[])]));
    assert_eq!(errors("a.xlsx", xlsx(&[("Read me", notes)])), ["no-table"]);
}

#[test]
fn a_sheet_that_is_a_chart_is_passed_over() {
    let (mut book, mut chart) = (Workbook::new(), Chart::new_column());
    put(book.add_worksheet(), (0, 0), BENCH);
    chart.add_series().set_values(("Sheet1", 1, 7, 3, 7));
    book.add_chartsheet().insert_chart(0, 0, &chart).unwrap();
    assert_is_bench(book.save_to_buffer().unwrap());
}

#[test]
fn several_scripts_are_named_after_their_sheets() {
    let pond: &[&[&str]] = &[&["ACTION"], &["feed_ducks"]];
    let apart = Compiler::new().source("bench.csv", csv(BENCH)).source("pond.csv", csv(pond));
    let together = bytecode("park.xlsx", xlsx(&[("bench", BENCH), ("pond", pond)]));
    assert_eq!(together, apart.compile().output().unwrap().bytecode());
}

#[test]
fn a_workbook_is_known_by_its_content() {
    let book = xlsx(&[("Sheet1", BENCH)]);
    for name in ["bench.xls", "bench.ods", "bench.xlsm"] {
        assert_eq!(bytecode(name, &book), bytecode("bench.xlsx", &book));
    }
}

#[test]
fn a_million_rows_of_padding_count_for_nothing() {
    let padding = "<row/>".repeat(1_000_000) + "</sheetData>";
    assert_is_bench(edited(&xlsx(&[("Sheet1", BENCH)]), FIRST_SHEET, "</sheetData>", &padding));
    let padding = r#"<table:table-row table:number-rows-repeated="1048574">
        <table:table-cell table:number-columns-repeated="16384"/></table:table-row>"#;
    let book = ods(&(ods_row(&["ACTION"]) + &ods_row(&["wave"]) + padding));
    assert_eq!(bytecode("a.ods", book), bytecode("a.csv", "ACTION\nwave\n"));
}

/// Memory for every cell up to these would be a hundred gigabytes and more.
#[test]
fn one_far_away_cell_takes_no_memory_to_match() {
    let far = |text| xlsx_with(BENCH, |sheet| sheet.write_string(1_048_575, 16_383, text));
    assert_is_bench(far("# a note"));
    assert_eq!(errors("a.xlsx", far("stray")), ["unknown-column XFD1048576"]);

    let gap = r#"<table:table-row table:number-rows-repeated="1048574"/><table:table-row>
        <table:table-cell table:number-columns-repeated="16383"/>
        <table:table-cell><text:p>stray</text:p></table:table-cell></table:table-row>"#;
    let book = ods(&(ods_row(&["ACTION"]) + gap));
    assert_eq!(errors("a.ods", book), ["unknown-column XFD1048576"]);

    let cells = [xls_text(0, 0, "ACTION"), xls_text(u16::MAX, u16::MAX, "stray")];
    assert_eq!(errors("a.xls", xls(&[], &cells)), ["unknown-column CRXP65536"]);
}

#[test]
fn a_merge_of_a_whole_column_takes_no_memory_to_match() {
    let merge = r#"</sheetData><mergeCells><mergeCell ref="A2:A1048576"/></mergeCells>"#;
    let book = xlsx(&[("Sheet1", &[&["PRE", "ACTION"], &["tired", "yawn"], &["", "doze"]])]);
    let clean = "PRE,ACTION\ntired,yawn\ntired,doze\n";
    assert_eq!(
        bytecode("a.xlsx", edited(&book, FIRST_SHEET, "</sheetData>", merge)),
        bytecode("a.csv", clean)
    );
}

#[test]
fn an_ods_cell_keeps_its_spaces_and_repeats() {
    let repeated = r#"<table:table-row table:number-rows-repeated="2"><table:table-cell>
        <text:p>say("a <text:s text:c="2"/>&amp;&#233;")</text:p></table:table-cell></table:table-row>"#;
    let clean = csv(&[&["ACTION"], &["say(\"a   &é\")"], &["say(\"a   &é\")"]]);
    assert_eq!(
        bytecode("a.ods", ods(&(ods_row(&["ACTION"]) + repeated))),
        bytecode("a.csv", clean)
    );
}

#[test]
fn an_xls_text_may_go_on_in_another_record_with_wider_letters() {
    // The first has one run of formatting and a phonetic guide of two bytes, which are split too.
    let texts = [
        xls_record(0x00fc, b"\x02\0\0\0\x02\0\0\0\x03\0\x0c\x01\0\x02\0\0\0n"),
        xls_record(0x003c, b"\x01\xe9\0\x2d\x5e\0\0"),
        xls_record(0x003c, b"\0\0\0\0\x04\0\0wave"),
    ];
    let shared = |row, index| xls_cell(0x00fd, row, 0, &[index, 0, 0, 0]);
    let book = xls(&texts, &[xls_text(0, 0, "ACTION"), shared(1, 0), shared(2, 1)]);
    assert_eq!(bytecode("a.xls", book), bytecode("a.csv", "ACTION\nné席\nwave\n"));
}

#[test]
fn xls_numbers_are_read_in_each_packing_but_not_from_a_chart() {
    let (whole, hundredths, float) = (7u32 << 2 | 2, 125u32 << 2 | 3, 0x3ff8_0000u32);
    let style = [0, 0];
    let run = [
        &whole.to_le_bytes()[..],
        &style,
        &hundredths.to_le_bytes(),
        &style,
        &float.to_le_bytes(),
        &[2, 0],
    ];
    let cells = [
        xls_text(0, 0, "COOLDOWN"),
        xls_text(0, 1, "RETRY"),
        xls_text(0, 2, "WEIGHT"),
        xls_cell(0x00bd, 1, 0, &run.concat()),
        xls_record(0x0809, &[0, 6, 0x20, 0]),
        xls_cell(0x0203, 1, 0, &99f64.to_le_bytes()),
        xls_record(0x000a, &[]),
    ];
    let clean = "COOLDOWN,RETRY,WEIGHT\n7,1.25,1.5\n";
    assert_eq!(bytecode("a.xls", xls(&[], &cells)), bytecode("a.csv", clean));
}
