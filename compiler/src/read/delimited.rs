//! Reads CSV and TSV, with whichever delimiter the spreadsheet chose.

use std::sync::Arc;

use csv::{ReaderBuilder, StringRecord};

use super::sheet::{Allowance, Sheet};
use super::unreadable;
use crate::cell::{Cell, Origin, trim};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::table::header_strength;

pub(super) fn read(origin: &Arc<Origin>, text: &str, usual: u8) -> Fallible<Sheet> {
    // A spreadsheet hides a `sep=` line, so it counts as a line but not as a row.
    let (delimiter, text, mut line) = match announced_delimiter(text) {
        Some((delimiter, rest)) => (delimiter, rest, 2),
        None => (likely_delimiter(text, usual), text, 1),
    };
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut sheet, mut allowance) = (Sheet::new(origin.clone()), Allowance::default());
    let (mut record, mut start, mut row) = (StringRecord::new(), 0, 1);
    while reader.read_record(&mut record).map_err(|error| unreadable(&origin.path, error))? {
        let end = reader.position().byte() as usize;
        // The reader passes over empty lines, but they are rows, and they end a table.
        let mut raw = text[start..end].trim_start_matches('\n');
        let skipped = (end - start - raw.len()) as u32;
        (start, row, line) = (end, row + skipped, line + skipped);
        let is_note = record
            .iter()
            .map(trim)
            .find(|field| !field.is_empty())
            .is_some_and(|f| f.starts_with('#'));
        for (column, field) in (1..).zip(&record) {
            let cell = |text| Cell { line, ..Cell::in_table(origin, row, column, text) };
            let Some(rest) = after_field(raw, field, delimiter) else {
                // What a slip does to a note does not matter, unless it swallows the lines below.
                if is_note && !raw.trim_end().contains('\n') {
                    sheet.put(cell(field), &mut allowance)?;
                    break;
                }
                return Err(bad_quotes(cell(raw.lines().next().unwrap_or(raw))));
            };
            if !field.is_empty() {
                sheet.put(cell(field), &mut allowance)?;
            }
            raw = rest;
            line += field.matches('\n').count() as u32;
        }
        (row, line) = (row + 1, line + 1);
    }
    Ok(sheet)
}

/// What follows a field in the file, or `None` if its quotes do not pair up. The csv crate forgives
/// that, and would let one quote swallow the rest of the file.
fn after_field<'a>(raw: &'a str, field: &str, delimiter: u8) -> Option<&'a str> {
    let rest = if let Some(quoted) = raw.strip_prefix('"') {
        let content = field.trim_end_matches(' ');
        let rest = quoted.strip_prefix(&content.replace('"', "\"\""))?;
        rest.trim_start_matches(' ').strip_prefix('"')?.trim_start_matches(' ')
    } else {
        raw.strip_prefix(field)?
    };
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix([char::from(delimiter), '\n']) }
}

fn bad_quotes(cell: Cell) -> Diagnostic {
    Diagnostic::new(Code::Syntax, Arc::new(cell).whole(), "the quotes around this cell do not pair up")
        .hint("A cell that starts with a quote must end with one, and each quote inside it is written twice.")
        .hint("If the file was cut short while it was saved or copied, save it again.")
}

fn announced_delimiter(text: &str) -> Option<(u8, &str)> {
    let (first, rest) = text.split_once('\n')?;
    let (word, delimiter) = first.trim_start_matches('"').split_once('=')?;
    let delimiter = delimiter.bytes().next().filter(|byte| b",;\t|".contains(byte))?;
    word.eq_ignore_ascii_case("sep").then_some((delimiter, rest))
}

/// The delimiter with which the header rows make most sense.
fn likely_delimiter(text: &str, usual: u8) -> u8 {
    const LINES: usize = 200;
    const LONGEST_HEADER: usize = 64 << 10;
    let sense = |delimiter: u8| -> usize {
        let lines = text.lines().filter(|line| line.len() <= LONGEST_HEADER);
        let lines = lines.filter(|line| line.contains(char::is_alphabetic)).take(LINES);
        let cells = |line| {
            str::split(line, char::from(delimiter)).map(|cell| trim(trim(cell).trim_matches('"')))
        };
        lines.map(|line| header_strength(cells(line))).sum()
    };
    // Of equals, the last wins.
    [b'|', b'\t', b';', b',', usual]
        .into_iter()
        .max_by_key(|&delimiter| sense(delimiter))
        .unwrap_or(usual)
}
