//! Where a cell stands in the text that an editor shows.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::extent::{Extent, Point};
use super::mentions::Mention;
use crate::cell::{Cell, Spot};
use crate::read::{Format, decode, sheets};

pub(super) struct Source {
    pub path: PathBuf,
    /// Empty for a workbook.
    pub text: String,
    line_starts: Vec<usize>,
    /// The cells of a CSV or TSV, by row and column.
    fields: FxHashMap<(u32, Option<u32>), Field>,
}

#[derive(Clone, Copy)]
struct Field {
    start: usize,
    doubles_quotes: bool,
}

impl Source {
    pub fn new(path: &Path, bytes: &[u8]) -> Self {
        let format = Format::of(path);
        let text = if format == Some(Format::Workbook) { String::new() } else { decode(bytes) };
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        let mut source =
            Self { path: path.to_owned(), text, line_starts, fields: FxHashMap::default() };
        if let Some(Format::Delimited(_)) = format {
            source.find_fields(bytes);
        }
        source
    }

    pub fn is_text_form(&self) -> bool {
        Format::of(&self.path) == Some(Format::Text)
    }

    pub fn line(&self, line: usize) -> &str {
        let rest = self.line_starts.get(line).map_or("", |&start| &self.text[start..]);
        rest.split('\n').next().unwrap_or_default()
    }

    /// A point past the end of its line stands for that end.
    pub fn offset(&self, Point { line, column }: Point) -> usize {
        let start = self.line_starts.get(line).copied().unwrap_or(self.text.len());
        start + self.line(line).floor_char_boundary(column)
    }

    pub fn locate(&self, Spot { cell, span }: &Spot) -> Extent {
        let line = cell.line.saturating_sub(1) as usize;
        let Some(field) = self.field(cell, line) else {
            return self.within_line(line, 0, self.line(line).len());
        };
        let point = |at: usize| {
            let added = if field.doubles_quotes { cell.text[..at].matches('"').count() } else { 0 };
            if self.is_text_form()
                && let Some((above, before)) = cell.text[..at].rsplit_once('\n')
            {
                // The cell lacks the comments at the ends of its lines.
                return Point {
                    line: line + above.matches('\n').count() + 1,
                    column: before.len(),
                };
            }
            self.point(field.start + at + added)
        };
        Extent { file: self.path.clone(), start: point(span.start), end: point(span.end) }
    }

    /// Which of a script's mentions is under the cursor. A cursor just after a name is still on it.
    pub fn mention_at(&self, mentions: &[Mention], point: Point) -> Option<usize> {
        let begun = mentions.partition_point(|mention| self.locate(&mention.spot).start <= point);
        begun.checked_sub(1).filter(|&last| point <= self.locate(&mentions[last].spot).end)
    }

    pub fn within_line(&self, line: usize, start: usize, end: usize) -> Extent {
        let [start, end] = [start, end].map(|column| Point { line, column });
        Extent { file: self.path.clone(), start, end }
    }

    /// The place and the text that add a declaration at the end. In a table, it gets a header of its own.
    pub fn new_declaration(&self, word: &str, value: &str) -> (Extent, String) {
        let end = self.point(self.text.len());
        let line_break = if self.text.ends_with('\n') { "" } else { "\n" };
        let text = match self.delimiter() {
            _ if self.is_text_form() => format!("{line_break}{word} {value}\n"),
            delimiter => {
                format!("{line_break}\nDECLARE{delimiter}VALUE\n{word}{delimiter}{value}\n")
            }
        };
        (Extent { file: self.path.clone(), start: end, end }, text)
    }

    /// What stands before the first cell that is in a second column.
    fn delimiter(&self) -> char {
        let second = self
            .fields
            .iter()
            .filter(|(place, _)| place.1 == Some(2))
            .map(|(_, it)| it.start)
            .min();
        let before = second
            .and_then(|start| self.text[..start].trim_end_matches([' ', '"']).chars().next_back());
        before.unwrap_or(',')
    }

    fn point(&self, offset: usize) -> Point {
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        Point { line, column: offset - self.line_starts[line] }
    }

    fn field(&self, cell: &Cell, line: usize) -> Option<Field> {
        if cell.column.is_some() {
            return self.fields.get(&(cell.row, cell.column)).copied();
        }
        let first_line = cell.text.lines().next().filter(|_| cell.row > 0)?;
        let indent = self.line(line).get(cell.lead.len()..)?.find(first_line)?;
        let start = self.line_starts.get(line)? + cell.lead.len() + indent;
        Some(Field { start, doubles_quotes: false })
    }

    /// Each cell's text comes next in the file, after nothing but delimiters, quotes and spaces.
    fn find_fields(&mut self, bytes: &[u8]) {
        let mut passed = 0;
        for sheet in sheets(&self.path, bytes, None).unwrap_or_default() {
            for cell in sheet.rows().flat_map(|(_, cells)| cells) {
                let line_start = self.line_starts.get(cell.line.saturating_sub(1) as usize);
                let from = passed.max(line_start.copied().unwrap_or(0));
                let doubled = cell.text.replace('"', "\"\"");
                let starts = self.text[from..].char_indices().map(|(at, _)| from + at);
                let mut tries = starts.flat_map(|start| [(start, &doubled), (start, &cell.text)]);
                let Some((start, raw)) = tries.find(|(at, raw)| self.text[*at..].starts_with(*raw))
                else {
                    return;
                };
                let field = Field { start, doubles_quotes: raw.len() > cell.text.len() };
                self.fields.insert((cell.row, cell.column), field);
                passed = start + raw.len();
            }
        }
    }
}
