//! What is typed in the debugger's editor goes into the file, and nothing else there changes.

use std::path::Path;

use loiter_compiler::tooling::Original;
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};
use rust_xlsxwriter::{Format, Note, Table};

use crate::resaved::in_each_format;
use crate::saving::{BENCH, FIRST_SHEET, csv, part, unzipped, xlsx, xlsx_with};

fn original<'a>(name: &'a str, bytes: &'a [u8]) -> Original<'a> {
    Original { path: Path::new(name), bytes, encoding: None }
}

/// Rows and columns count from 0.
fn retyped(file: Original, cells: &[(usize, usize, &str)]) -> Result<Vec<u8>, String> {
    let mut rows = file.grids()?.swap_remove(0).rows;
    for &(row, column, text) in cells {
        rows.resize(rows.len().max(row + 1), Vec::new());
        let width = rows[row].len().max(column + 1);
        rows[row].resize(width, String::new());
        rows[row][column] = text.to_owned();
    }
    file.with_rows(0, &rows)
}

#[test]
fn a_csv_keeps_its_delimiter_its_line_ends_and_the_spelling_of_other_rows() {
    let before = "\u{feff}sep=;\r\n\"RULE\"; ACTION ;;\r\n;;;\r\nsit;\"sit\";;\r\nwave;wave;;\r\n";
    let after = retyped(original("a.csv", before.as_bytes()), &[(3, 1, "say(\"a;b\")")]).unwrap();
    let wanted = before.replace("wave;wave;;", "wave;\"say(\"\"a;b\"\")\";;");
    assert_eq!(String::from_utf8(after).unwrap(), wanted);
}

#[test]
fn empty_rows_keep_their_spelling_each_in_turn() {
    let before = "RULE,ACTION\n\na,a\n,\nb,b\n\nc,c\n";
    let after = retyped(original("a.csv", before.as_bytes()), &[(6, 1, "d")]).unwrap();
    assert_eq!(String::from_utf8(after).unwrap(), before.replace("c,c", "c,d"));
}

#[test]
fn a_spreadsheet_sees_no_formula_and_the_right_letters_in_a_csv() {
    let after = retyped(original("a.csv", b"RULE,ACTION\na,b\n"), &[(1, 0, "=1+é")]).unwrap();
    assert_eq!(String::from_utf8(after).unwrap(), "\u{feff}RULE,ACTION\n =1+é,b\n");
}

#[test]
fn a_text_in_a_known_code_page_becomes_utf_8_and_one_in_doubt_is_left_alone() {
    let file = original("a.rules", b"# caf\xe9\r\n");
    assert!(file.hazard().unwrap().contains("not UTF-8") && file.with_text("# x\n").is_err());
    let file = Original { encoding: "windows-1252".parse().ok(), ..file };
    assert_eq!(file.with_text(&file.text().unwrap()).unwrap(), "\u{feff}# café\r\n".as_bytes());
}

#[test]
fn a_workbook_keeps_its_styles_and_all_its_other_parts() {
    let before = xlsx_with(BENCH, |sheet| {
        sheet.write_with_format(1, 3, "sit(Seat)", &Format::new().set_bold())?.insert_note(
            1,
            0,
            &Note::new("Hm."),
        )
    });
    let cells = [(1, 3, "a < b & \"_x000A_\"\nc"), (4, 2, "=1+1"), (9, 0, "1/2"), (1, 0, "")];
    let after = retyped(original("a.xlsx", &before), &cells).unwrap();
    let rows = original("a.xlsx", &after).grids().unwrap().swap_remove(0).rows;
    assert!(cells.iter().all(|&(row, column, text)| rows[row][column] == text), "{rows:?}");
    assert!(part(&after, FIRST_SHEET).contains(r#"<c r="D2" s="1" t="inlineStr">"#));
    let others =
        |book| unzipped(book).into_iter().filter(|it| it.0 != FIRST_SHEET).collect::<Vec<_>>();
    assert_eq!(others(&before), others(&after));
}

#[test]
fn an_empty_sheet_and_a_row_that_is_one_tag_take_cells() {
    let tall = xlsx_with(BENCH, |sheet| sheet.set_row_height(4, 30));
    assert!(part(&tall, FIRST_SHEET).contains(r#"customHeight="1"/>"#));
    for before in [xlsx(&[("Blank", &[])]), tall] {
        let after = retyped(original("a.xlsx", &before), &[(4, 1, "x")]).unwrap();
        assert_eq!(original("a.xlsx", &after).grids().unwrap()[0].rows[4], ["", "x"]);
    }
}

#[test]
fn what_only_a_spreadsheet_program_can_change_is_refused() {
    let sums = xlsx_with(BENCH, |sheet| sheet.write_formula(9, 0, "=H2*2"));
    assert!(retyped(original("a.xlsx", &sums), &[(1, 7, "3")]).unwrap_err().contains("formulas"));
    for (name, bytes) in
        in_each_format("looks").filter(|it| it.0.ends_with("ods") || it.0.ends_with("xls"))
    {
        assert!(retyped(original(&name, &bytes), &[(0, 0, "x")]).unwrap_err().contains(".xlsx"));
    }

    let merged = xlsx_with(BENCH, |sheet| {
        sheet.merge_range(1, 1, 2, 1, "default", &Format::new())?.add_table(
            9,
            0,
            11,
            1,
            &Table::new(),
        )
    });
    let file = original("a.xlsx", &merged);
    assert_eq!(file.grids().unwrap()[0].fixed, [[2, 2, 3, 2], [10, 1, 10, 2]]);
    for (row, column) in [(2, 1), (9, 0)] {
        assert!(retyped(file, &[(row, column, "x")]).unwrap_err().contains("spreadsheet program"));
    }
    assert!(retyped(file, &[(0, 0, "a\u{1}b")]).unwrap_err().contains("row 1"));
    assert!(retyped(file, &[(5000, 0, "x")]).unwrap_err().contains("at most 5000 rows"));
}

/// Each write is read back and compared, so it is enough that none is refused.
#[test]
fn any_cells_can_be_typed_into_a_csv_and_a_workbook() {
    let texts = ["", "x", "a, b", "\"q\"", "two\nlines", "-1", " é ", "<&>", "#", "a\tb"];
    for seed in 0..40 {
        let mut dice = Pcg64Mcg::seed_from_u64(seed);
        let mut below = |limit: usize| dice.next_u32() as usize % limit;
        for (name, mut bytes) in
            [("a.csv", csv(BENCH).into_bytes()), ("a.xlsx", xlsx(&[("S", BENCH)]))]
        {
            for _ in 0..3 {
                let cells = [(); 4].map(|()| (1 + below(10), below(10), texts[below(texts.len())]));
                bytes = retyped(original(name, &bytes), &cells)
                    .unwrap_or_else(|why| panic!("{seed}: {why}"));
            }
        }
    }
}
