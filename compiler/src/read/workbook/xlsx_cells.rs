//! Changes cells of an .xlsx workbook where they stand, so that its styles, notes and other sheets stay.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::ops::Range;

use loiter_runtime::bytecode::cell_address;
use quick_xml::escape::escape;
use zip::ZipArchive;
use zip::result::ZipResult;

use super::formula::address;
use super::package::Package;
use super::xml::{Node, attribute, walk};

/// The top, left, bottom and right of some cells, from 1.
pub(crate) type Block = [u32; 4];
/// By row and column, from 1.
type Texts<'a> = BTreeMap<(u32, u32), &'a str>;

/// A workbook that has been read without an error.
pub(crate) struct Cells<'a>(Package<'a>);

/// Copies a sheet's XML, and puts in the new texts as it passes their places.
struct Splicing<'a> {
    xml: &'a str,
    copied: usize,
    result: String,
    texts: Texts<'a>,
    /// That of the sheet's elements, with its colon.
    prefix: String,
}

impl<'a> Cells<'a> {
    /// `None` for the other kinds of workbook.
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        let package = Package::open(ZipArchive::new(Cursor::new(bytes)).ok()?);
        (!package.sheet_names().is_empty()).then_some(Self(package))
    }

    pub fn has_formulas(&mut self) -> bool {
        let mut is_found = false;
        for sheet in self.0.sheet_names() {
            self.0.walk_sheet(&sheet, |node| is_found |= matches!(node, Node::Open("f", ..)));
        }
        is_found
    }

    /// The merged cells, and the headings of formatted tables, which Excel keeps in a second place too.
    pub fn fixed(&mut self, sheet: &str) -> Vec<Block> {
        let (mut blocks, mut has_tables) = (Vec::new(), false);
        self.0.walk_sheet(sheet, |node| match node {
            Node::Open("mergeCell", merge, _) => blocks.extend(block(attribute(merge, "ref"))),
            Node::Open("tablePart", ..) => has_tables = true,
            _ => {}
        });
        if has_tables {
            self.0.walk_tables(|node| {
                if let Node::Open("table", table, _) = node {
                    let whole = block(attribute(table, "ref"));
                    blocks.extend(whole.map(|[top, left, _, right]| [top, left, top, right]));
                }
            });
        }
        blocks
    }

    /// Each is stored as text, so that none becomes a formula or a date. An empty one clears its cell.
    pub fn with_texts(&mut self, sheet: &str, texts: &Texts) -> ZipResult<Vec<u8>> {
        self.0.with_sheet(sheet, |xml| {
            let (copied, result, prefix) = Default::default();
            Splicing { xml, copied, result, texts: texts.clone(), prefix }.run()
        })
    }
}

fn block(reference: Option<String>) -> Option<Block> {
    let (first, last) = reference.as_deref()?.split_once(':')?;
    let ((top, left), (bottom, right)) = (address(first)?, address(last)?);
    Some([top, left, bottom, right])
}

impl Splicing<'_> {
    fn run(mut self) -> String {
        let (mut row, mut column, mut style) = (0u32, 0u32, None);
        let [mut data_tag, mut row_tag, mut tag] = [0..0, 0..0, 0..0];
        walk(self.xml.as_bytes(), |node| match node {
            // It is optional, and would go stale.
            Node::Open("dimension", _, at) => tag = at,
            Node::Close("dimension", end) => self.replace(tag.start..end, ""),
            Node::Open("sheetData", _, at) => {
                self.prefix = self.xml[at.start + 1..].split("sheetData").take(1).collect();
                data_tag = at;
            }
            Node::Open("row", element, at) => {
                let number = attribute(element, "r").and_then(|number| number.parse().ok());
                (row, column) = (number.unwrap_or(row.saturating_add(1)), 0);
                let rows = self.rows_before(row);
                self.replace(at.start..at.start, &rows);
                row_tag = at;
            }
            Node::Open("c", cell, at) => {
                let given = attribute(cell, "r").and_then(|given| address(&given));
                column = given.map_or(column.saturating_add(1), |(_, column)| column);
                let cells = self.cells_before((row, column));
                self.replace(at.start..at.start, &cells);
                (style, tag) = (attribute(cell, "s").and_then(|it| it.parse().ok()), at);
            }
            Node::Close("c", end) => {
                if let Some(text) = self.texts.remove(&(row, column)) {
                    self.replace(tag.start..end, &self.cell((row, column), style, text));
                }
            }
            Node::Close("row", end) => {
                let cells = self.cells_before((row, u32::MAX));
                self.append("row", row_tag.end, end, &cells);
            }
            Node::Close("sheetData", end) => {
                let rows = self.rows_before(u32::MAX);
                self.append("sheetData", data_tag.end, end, &rows);
            }
            _ => {}
        });
        self.result + &self.xml[self.copied..]
    }

    fn replace(&mut self, old: Range<usize>, new: &str) {
        // Only elements that are nested as no program nests them lead backwards.
        if let Some(between) = self.xml.get(self.copied..old.start) {
            self.result.extend([between, new]);
            self.copied = old.end;
        }
    }

    /// Adds to the end of an element, which may be a single tag.
    fn append(&mut self, name: &str, opened: usize, end: usize, content: &str) {
        if opened == end {
            self.replace(end - "/>".len()..end, &format!(">{content}</{}{name}>", self.prefix));
        } else if let Some(closing) = self.xml[..end].rfind('<') {
            self.replace(closing..closing, content);
        }
    }

    fn rows_before(&mut self, limit: u32) -> String {
        let mut xml = String::new();
        while let Some(&(row, _)) = self.texts.keys().next().filter(|it| it.0 < limit) {
            let cells = self.cells_before((row, u32::MAX));
            xml += &format!("<{0}row r=\"{row}\">{cells}</{0}row>", self.prefix);
        }
        xml
    }

    fn cells_before(&mut self, limit: (u32, u32)) -> String {
        let cells: Vec<_> = self.texts.extract_if(..limit, |_, _| true).collect();
        cells.into_iter().map(|(place, text)| self.cell(place, None, text)).collect()
    }

    fn cell(&self, (row, column): (u32, u32), style: Option<u32>, text: &str) -> String {
        let (p, style) = (&self.prefix, style.map_or(String::new(), |it| format!(" s=\"{it}\"")));
        let start = format!("<{p}c r=\"{}\"{style}", cell_address(row, column));
        if text.is_empty() {
            return start + "/>";
        }
        // A reader takes the like of `_x000A_` for a code, unless its underscore is one too.
        let text = escape(text).replace("_x", "_x005F_x");
        format!(
            "{start} t=\"inlineStr\"><{p}is><{p}t xml:space=\"preserve\">{text}</{p}t></{p}is></{p}c>"
        )
    }
}
