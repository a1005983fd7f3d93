//! Reads CSV and TSV, with whichever delimiter the spreadsheet chose.

use std::sync::Arc;

use csv::{ReaderBuilder, StringRecord};

use super::files::unreadable;
use super::headings::{Headings, Strength};
use super::sheet::{Allowance, Sheet};
use super::stray_delimiters::{Field, Suspects};
use crate::cell::{Cell, Flaw, Origin, trim};
use crate::diagnostic::{Code, Diagnostic, Fallible};

pub(super) fn read(
    origin: &Arc<Origin>,
    text: &str,
    usual: u8,
    headings: Headings,
) -> Fallible<Sheet> {
    let header_strength = headings.strength;
    // A spreadsheet hides a `sep=` line, so it counts as a line but not as a row.
    let (delimiter, text, mut line) = match announced_delimiter(text) {
        Some((delimiter, rest)) => (delimiter, rest, 2),
        None => (likely_delimiter(text, usual, header_strength), text, 1),
    };
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut sheet, mut allowance) = (Sheet::new(origin.clone()), Allowance::default());
    sheet.delimiter = Some(delimiter);
    let (mut record, mut start, mut row) = (StringRecord::new(), 0, 1);
    let (mut has_header, mut suspects) = (false, Suspects::new(delimiter, headings));
    while reader.read_record(&mut record).map_err(|error| unreadable(&origin.path, error))? {
        let end = reader.position().byte() as usize;
        // The reader passes over empty lines, but they are rows, and they end a table.
        let mut raw = text[start..end].trim_start_matches('\n');
        let skipped = (end - start - raw.len()) as u32;
        (start, row, line) = (end, row + skipped, line + skipped);
        has_header = has_header || header_strength(&mut record.iter().map(trim)) > 0;
        let first = record.iter().map(trim).find(|field| !field.is_empty());
        let is_note = !has_header || first.is_some_and(|field| field.starts_with('#'));
        let mut fields = Vec::new();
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
            fields.push(Field { text: field, is_quoted: raw.starts_with('"') });
            raw = rest;
            line += field.matches('\n').count() as u32;
        }
        suspects.take(row, &fields, is_note);
        (row, line) = (row + 1, line + 1);
    }
    for (row, column) in suspects.cut_cells() {
        sheet.mark(row, column, Flaw::CutShort(delimiter));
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

/// The delimiter that a first line such as `sep=;` names, and the text after that line.
pub(crate) fn announced_delimiter(text: &str) -> Option<(u8, &str)> {
    let (first, rest) = text.split_once('\n')?;
    let (word, delimiter) = first.trim_start_matches('"').split_once('=')?;
    let delimiter = delimiter.bytes().next().filter(|byte| b",;\t|".contains(byte))?;
    word.eq_ignore_ascii_case("sep").then_some((delimiter, rest))
}

/// The delimiter with which the header rows make most sense.
fn likely_delimiter(text: &str, usual: u8, header_strength: Strength) -> u8 {
    let strength = |line: &str, delimiter: u8| {
        let cells = line.split(char::from(delimiter));
        header_strength(&mut cells.map(|cell| trim(trim(cell).trim_matches('"'))))
    };
    let delimiters = [b'|', b'\t', b';', b',', usual];
    let is_marked = |line: &str| trim(line).trim_start_matches('"').starts_with('#');
    let plain = sample(text.lines().filter(|line| !is_marked(line)), &delimiters, strength);
    // A line that starts with `#` is a header whose first column is for notes, or more likely a note.
    // So it only breaks a tie, and never for `|`, which is how a note keeps several cells.
    let marked = sample(text.lines().filter(|line| is_marked(line)), &delimiters[1..], strength);
    let sense = |lines: &[&str], delimiter| -> usize {
        lines.iter().map(|line| strength(line, delimiter)).sum()
    };
    let score =
        |&each: &u8| (sense(&plain, each), if each == b'|' { 0 } else { sense(&marked, each) });
    // Of equals, the last wins.
    delimiters.into_iter().max_by_key(score).unwrap_or(usual)
}

/// Some lines, from the first that could be a header.
fn sample<'a>(
    lines: impl Iterator<Item = &'a str>,
    delimiters: &[u8],
    strength: impl Fn(&str, u8) -> usize,
) -> Vec<&'a str> {
    const LINES: usize = 200;
    const LONGEST_PREFACE: usize = 10_000;
    const LONGEST_HEADER: usize = 64 << 10;
    let lines =
        lines.filter(|line| line.len() <= LONGEST_HEADER && line.contains(char::is_alphabetic));
    let is_preface = |line: &&str| delimiters.iter().all(|&each| strength(line, each) == 0);
    lines.take(LONGEST_PREFACE).skip_while(is_preface).take(LINES).collect()
}
