//! Saves tables in each format, and takes saved files apart.

use std::io::{Cursor, Read, Write};

use cfb::CompoundFile;
use rust_xlsxwriter::{Workbook, Worksheet, XlsxError};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

pub type Rows<'a> = &'a [&'a [&'a str]];

/// The clean form of the script that most tests save in some other way.
pub const BENCH: Rows = &[
    &["RULE", "STATE", "PRECONDITION", "ACTION", "ADD", "NEXT_STATE", "TERMINATE", "COOLDOWN"],
    &[
        "sit",
        "default",
        "seat(Seat) & !taken(Seat, _)",
        "sit(Seat)",
        "taken(Seat, .me)\ntired",
        "seated",
        "no",
        "1.5",
    ],
    &["grumble", "", "", "say(\"Déjà vu, 満席\")", "", "", "", "20"],
    &["leave", "seated", "tired", "stand_up", "", "", "yes", "0.07"],
    &[],
    &["DECLARE", "VALUE"],
    &["prop", "seat"],
];

pub fn delimited(rows: Rows, delimiter: &str) -> String {
    let field = |text: &&str| {
        if text.contains(delimiter) || text.contains(['"', '\n']) {
            format!("\"{}\"", text.replace('"', "\"\""))
        } else {
            text.to_string()
        }
    };
    rows.iter()
        .map(|row| row.iter().map(field).collect::<Vec<_>>().join(delimiter) + "\n")
        .collect()
}

pub fn csv(rows: Rows) -> String {
    delimited(rows, ",")
}

pub fn put(sheet: &mut Worksheet, (top, left): (u32, u16), rows: Rows) {
    for (row, texts) in (top..).zip(rows) {
        for (column, text) in (left..).zip(*texts) {
            sheet.write_string(row, column, *text).unwrap();
        }
    }
}

/// One sheet with these rows at A1, and then these changes.
pub fn xlsx_with(
    rows: Rows,
    change: impl FnOnce(&mut Worksheet) -> Result<&mut Worksheet, XlsxError>,
) -> Vec<u8> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    put(sheet, (0, 0), rows);
    change(sheet).unwrap();
    book.save_to_buffer().unwrap()
}

pub fn xlsx(sheets: &[(&str, Rows)]) -> Vec<u8> {
    let mut book = Workbook::new();
    for (name, rows) in sheets {
        put(book.add_worksheet().set_name(*name).unwrap(), (0, 0), rows);
    }
    book.save_to_buffer().unwrap()
}

pub const FIRST_SHEET: &str = "xl/worksheets/sheet1.xml";

pub fn unzipped(archive: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = ZipArchive::new(Cursor::new(archive)).unwrap();
    let parts = (0..archive.len()).map(|index| {
        let (mut part, mut content) = (archive.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut content).unwrap();
        (String::from_utf8_lossy(part.name_raw()).into_owned(), content)
    });
    parts.collect()
}

pub fn zipped(parts: &[(String, Vec<u8>)], method: CompressionMethod) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[track_caller]
pub fn part(archive: &[u8], name: &str) -> String {
    let found = unzipped(archive).into_iter().find(|part| part.0 == name).expect(name);
    String::from_utf8(found.1).unwrap()
}

/// The archive with the first `old` in one of its parts replaced.
#[track_caller]
pub fn edited(archive: &[u8], name: &str, old: &str, new: &str) -> Vec<u8> {
    let (text, mut parts) = (part(archive, name), unzipped(archive));
    assert!(text.contains(old), "there is no {old} in {text}");
    parts.iter_mut().find(|part| part.0 == name).unwrap().1 = text.replacen(old, new, 1).into();
    zipped(&parts, CompressionMethod::Stored)
}

/// One sheet, of rows in OpenDocument's XML.
pub fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        "<office:document-content><table:table table:name=\"Sheet1\">{rows}</table:table></office:document-content>"
    );
    zipped(&[("content.xml".into(), content.into())], CompressionMethod::Stored)
}

pub fn ods_row(texts: &[&str]) -> String {
    let cell = |text| format!("<table:table-cell><text:p>{text}</text:p></table:table-cell>");
    format!("<table:table-row>{}</table:table-row>", texts.iter().map(cell).collect::<String>())
}

pub fn compound_file(name: &str, stream: &[u8]) -> Vec<u8> {
    let mut file = CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream(name).unwrap().write_all(stream).unwrap();
    file.flush().unwrap();
    file.into_inner().into_inner()
}

pub fn xls_record(kind: u16, data: &[u8]) -> Vec<u8> {
    [&kind.to_le_bytes(), &(data.len() as u16).to_le_bytes(), data].concat()
}

/// Row and column count from 0.
pub fn xls_cell(kind: u16, row: u16, column: u16, value: &[u8]) -> Vec<u8> {
    xls_record(kind, &[&row.to_le_bytes(), &column.to_le_bytes(), &[0, 0], value].concat())
}

pub fn xls_text(row: u16, column: u16, text: &str) -> Vec<u8> {
    xls_cell(0x0204, row, column, &[&[text.len() as u8, 0, 0], text.as_bytes()].concat())
}

/// The records of the workbook as a whole, and those of its one sheet.
pub fn xls(shared: &[Vec<u8>], cells: &[Vec<u8>]) -> Vec<u8> {
    let (begin, end) = (xls_record(0x0809, &[0, 6, 0, 0]), xls_record(0x000a, &[]));
    let globals = |start: usize| {
        let sheet = [&(start as u32).to_le_bytes()[..], &[0, 0, 1, 0, b'S']].concat();
        [begin.clone(), shared.concat(), xls_record(0x0085, &sheet), end.clone()].concat()
    };
    let globals = globals(globals(0).len());
    compound_file("Workbook", &[globals, begin, cells.concat(), end].concat())
}
