//! Workbooks that LibreOffice really saved.
//!
//! The two `.fods` files in `fixtures/` are the sources. The others were made from them with
//! `soffice --headless --convert-to FORMAT bench.fods mishaps.fods`, where FORMAT is `xlsx`, `xls`,
//! `ods` and `'csv:Text - txt - csv (StarCalc):44,34,76'`. A CSV has only the first sheet.

use crate::outcome::{bytecode, errors};
use crate::saving::{BENCH, csv};

pub const BENCHES: [(&str, &[u8]); 4] = [
    ("bench.xlsx", include_bytes!("fixtures/bench.xlsx")),
    ("bench.xls", include_bytes!("fixtures/bench.xls")),
    ("bench.ods", include_bytes!("fixtures/bench.ods")),
    ("bench.csv", include_bytes!("fixtures/bench.csv")),
];

pub const MISHAPS: [(&str, &[u8]); 4] = [
    ("mishaps.xlsx", include_bytes!("fixtures/mishaps.xlsx")),
    ("mishaps.xls", include_bytes!("fixtures/mishaps.xls")),
    ("mishaps.ods", include_bytes!("fixtures/mishaps.ods")),
    ("mishaps.csv", include_bytes!("fixtures/mishaps.csv")),
];

/// It has a title, an offset, merges, rich text, a pop-up comment, numbers, booleans, formulas and a
/// sheet of notes with a far-away cell.
#[test]
fn the_bench_is_the_same_in_every_format() {
    for (name, content) in BENCHES {
        assert_eq!(bytecode(name, content), bytecode("bench.csv", csv(BENCH)), "{name}");
    }
}

#[test]
fn mishaps_are_named_at_their_cells_in_every_format() {
    let expected = [
        "unknown-column IV65536",
        "date-cell C3",
        "date-cell C4",
        "spreadsheet-error D5",
        "spreadsheet-error C6",
        "autocorrect B7",
    ];
    for (name, content) in MISHAPS {
        let lacks_second_sheet = name.ends_with(".csv");
        assert_eq!(errors(name, content), expected[usize::from(lacks_second_sheet)..], "{name}");
    }
}
