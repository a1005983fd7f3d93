//! The workbooks and CSV files that Loiter writes are pleasant and safe to open.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};

use crate::convert::converted;
use crate::saving::{BENCH, FIRST_SHEET, csv, part};

const LIKE_FORMULAS: &str =
    "RULE,WEIGHT,COOLDOWN,COMMENT\n=1+1,-1 + 2,1/2,@here\n+more,3,1.50,=HYPERLINK(A1)\n";

/// The values of one attribute, in each element that starts so.
pub fn attributes<'a>(xml: &'a str, element: &str, name: &str) -> Vec<&'a str> {
    let tags = xml.split(element).skip(1).filter_map(|rest| rest.split('>').next());
    tags.filter_map(|tag| tag.split_once(&format!(" {name}=\""))?.1.split('"').next()).collect()
}

/// An attribute of one of the workbook's cell styles.
pub fn style(book: &[u8], index: &str, name: &str) -> usize {
    let styles = part(book, "xl/styles.xml");
    let of_cells = styles.split_once("<cellXfs").unwrap().1;
    attributes(of_cells, "<xf", name)[index.parse::<usize>().unwrap()].parse().unwrap()
}

#[track_caller]
pub fn assert_all_text(book: &[u8], sheet: &str) {
    const TEXT_FORMAT: usize = 49;
    let xml = part(book, sheet);
    let (cells, columns) = (attributes(&xml, "<c r", "s"), attributes(&xml, "<col", "style"));
    assert!(cells.len() == xml.matches("<c ").count() && !columns.is_empty(), "{xml}");
    assert!(
        cells.iter().chain(&columns).all(|index| style(book, index, "numFmtId") == TEXT_FORMAT)
    );
    assert_eq!(attributes(&xml, "<c r", "t"), vec!["s"; cells.len()]);
    assert!(!xml.contains("<f>"));
}

#[test]
fn the_first_header_is_frozen_unless_it_is_far_down() {
    for (notes, frozen) in [(0, &["1"][..]), (2, &["3"]), (30, &[])] {
        let book = converted("a.csv", "# A note.\n".repeat(notes) + &csv(BENCH), "a.xlsx");
        let xml = part(&book, FIRST_SHEET);
        assert_eq!(attributes(&xml, "<pane", "state"), ["frozen"]);
        assert_eq!(attributes(&xml, "<pane", "ySplit"), frozen);
    }
}

#[test]
fn columns_fit_their_cells_within_reason_and_notes_do_not_count() {
    let (note, long) = ("# ".repeat(200), "a".repeat(500));
    let text = format!("{note}\nSTATE,PRE,ACTION\nidle,tired & hungry & thirsty,{long}\n");
    let xml = part(&converted("a.csv", text, "a.xlsx"), FIRST_SHEET);
    let widths = attributes(&xml, "<col", "width")
        .into_iter()
        .map(|width| width.parse::<f64>().unwrap() as u32);
    assert_eq!(widths.take(3).collect::<Vec<_>>(), [10, 27, 48]);
}

#[test]
fn each_column_name_has_a_help_note() {
    let notes = part(&converted("a.csv", csv(BENCH), "a.xlsx"), "xl/comments1.xml");
    let cells = ["A1", "B1", "C1", "D1", "E1", "F1", "G1", "H1", "A6", "B6"];
    assert_eq!(attributes(&notes, "<comment", "ref"), cells);
    assert!(notes.contains("What must be true for the rule to fire"));
}

#[test]
fn text_never_becomes_a_formula_or_a_date_in_a_workbook() {
    let book = converted("a.csv", LIKE_FORMULAS, "a.xlsx");
    assert_all_text(&book, FIRST_SHEET);
    let cells = Xlsx::new(Cursor::new(book)).unwrap().worksheet_range("a").unwrap();
    assert_eq!(cells[(1, 0)], Data::String("=1+1".into()));
}

#[test]
fn text_never_becomes_a_formula_in_a_csv() {
    for (name, delimiter) in [("a.csv", [',', '\n']), ("a.tsv", ['\t', '\n'])] {
        let text = String::from_utf8(converted("a.csv", LIKE_FORMULAS, name)).unwrap();
        let fields: Vec<_> = text.split(delimiter).map(|field| field.trim_matches('"')).collect();
        assert!(fields.contains(&" =1+1") && fields.contains(&" =HYPERLINK(A1)"), "{text}");
        assert!(!fields.iter().any(|field| field.starts_with(['=', '+', '-', '@'])), "{text}");
    }
}

#[test]
fn a_csv_has_a_byte_order_mark_only_if_excel_needs_one() {
    assert!(converted("a.csv", csv(BENCH), "a.csv").starts_with("\u{feff}".as_bytes()));
    assert!(converted("a.csv", "ACTION\nwave\n", "a.csv").is_ascii());
}

#[test]
fn a_sheet_gets_a_name_that_excel_allows() {
    let smiles = "😀".repeat(20);
    for (file, sheet) in [
        ("what[s]?", "what_s__"),
        ("'quoted'", "quoted"),
        ("History", "History (2)"),
        (&smiles, &smiles[..60]),
    ] {
        let book = converted("a.csv", "ACTION\nwave\n", &format!("{file}.xlsx"));
        assert_eq!(Xlsx::new(Cursor::new(book)).unwrap().sheet_names(), [sheet]);
    }
}
