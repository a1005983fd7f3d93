//! Reads the `content.xml` of an .ods workbook.
//!
//! calamine's own reader tells of no merged cells, and takes memory for every empty cell up to the
//! furthest filled one. So the cells are streamed here, and only their values are calamine's.

use std::io::BufRead;
use std::path::Path;

use calamine::{CellErrorType, Data};
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::sheet::{Allowance, Merge, Sheet};
use super::value::put_value;
use super::workbook::{damaged, sheet_named};
use crate::diagnostic::Fallible;
use crate::limits;

struct Content<'a, R> {
    path: &'a Path,
    xml: Reader<R>,
    buffer: Vec<u8>,
    allowance: Allowance,
}

pub(super) fn read(path: &Path, content: impl BufRead) -> Fallible<Vec<Sheet>> {
    let mut xml = Reader::from_reader(content);
    xml.config_mut().expand_empty_elements = true;
    let mut content = Content { path, xml, buffer: Vec::new(), allowance: Allowance::default() };
    let mut sheets = Vec::new();
    while let Some(table) = content.next_element(&["table:table"], "office:document-content")? {
        sheets.push(content.sheet(&attribute(&table, "table:name").unwrap_or_default())?);
    }
    Ok(sheets)
}

impl<R: BufRead> Content<'_, R> {
    fn sheet(&mut self, name: &str) -> Fallible<Sheet> {
        let (mut sheet, mut merges, mut top) = (sheet_named(self.path, name), Vec::new(), 0u32);
        while let Some(row) = self.next_element(&["table:table-row"], "table:table")? {
            let rows = top..top.saturating_add(number(&row, "table:number-rows-repeated"));
            let mut left = 0u32;
            let cells = ["table:table-cell", "table:covered-table-cell"];
            while let Some(element) = self.next_element(&cells, "table:table-row")? {
                let columns =
                    left..left.saturating_add(number(&element, "table:number-columns-repeated"));
                if columns.is_empty() {
                    return Err(damaged(self.path)("a row is wider than any sheet"));
                }
                let [down, across] = ["table:number-rows-spanned", "table:number-columns-spanned"]
                    .map(|name| number(&element, name));
                let (value, formula) =
                    (self.value(&element)?, attribute(&element, "table:formula"));
                let formula = formula
                    .as_deref()
                    .map(|text| text.split_once('=').map_or(text, |parts| parts.1));
                for position in
                    rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column)))
                {
                    // Padding is one empty cell, repeated to the sheet's far corner.
                    if !put_value(
                        &mut sheet,
                        position,
                        value.clone(),
                        formula,
                        &mut self.allowance,
                    )? {
                        break;
                    }
                }
                if (down, across) != (1, 1) && merges.len() < limits::CELLS {
                    let from =
                        |first: u32, count| first.saturating_add(1)..=first.saturating_add(count);
                    merges.push(Merge { rows: from(top, down), columns: from(left, across) });
                }
                left = columns.end;
            }
            top = rows.end;
        }
        sheet.merge(&merges, &mut self.allowance)?;
        Ok(sheet)
    }

    /// Reads on to the end of the cell.
    fn value(&mut self, element: &BytesStart) -> Fallible<Data> {
        let paragraphs = self.text()?;
        let (is_blank, shown) = (paragraphs.is_none(), paragraphs.unwrap_or_default());
        let get = |name| attribute(element, name);
        if get("calcext:value-type").as_deref() == Some("error") {
            return Ok(Data::Error(CellErrorType::Other(shown)));
        }
        Ok(match get("office:value-type").as_deref() {
            Some("float" | "percentage" | "currency") => get("office:value")
                .and_then(|value| value.parse().ok())
                .map_or(Data::String(shown), Data::Float),
            Some("boolean") => Data::Bool(
                get("office:boolean-value").is_some_and(|v| v.eq_ignore_ascii_case("true")),
            ),
            Some("date") => Data::DateTimeIso(get("office:date-value").unwrap_or(shown)),
            Some("time") => {
                Data::DurationIso(get("office:time-value").map_or(shown, |time| as_clock(&time)))
            }
            Some(_) => Data::String(
                get("office:string-value").filter(|text| !text.is_empty()).unwrap_or(shown),
            ),
            None if is_blank => Data::Empty,
            None => Data::String(shown),
        })
    }

    /// The paragraphs of a cell, without those of its comment or of shapes anchored to it.
    fn text(&mut self) -> Fallible<Option<String>> {
        let (mut text, mut depth, mut in_paragraph) = (String::new(), 0usize, false);
        let mut has_paragraph = false;
        loop {
            self.buffer.clear();
            let event = self.xml.read_event_into(&mut self.buffer).map_err(damaged(self.path))?;
            let keeps = in_paragraph && text.len() <= limits::CELL_BYTES;
            match event {
                Event::Start(element) => {
                    match element.name().as_ref() {
                        "text:p" if depth == 0 => {
                            text.extend(has_paragraph.then_some('\n'));
                            (in_paragraph, has_paragraph) = (true, true);
                        }
                        "text:s" if keeps => {
                            text += &" ".repeat(number(&element, "text:c").min(32_767) as usize)
                        }
                        "text:tab" if keeps => text.push('\t'),
                        "text:line-break" if keeps => text.push('\n'),
                        _ => {}
                    }
                    depth += 1;
                }
                Event::End(_) if depth == 0 => return Ok(has_paragraph.then_some(text)),
                Event::End(_) => {
                    depth -= 1;
                    in_paragraph &= depth > 0;
                }
                Event::Text(part) if keeps => text += &part.xml10_content(),
                Event::CData(part) if keeps => text += &part.xml10_content(),
                Event::GeneralRef(name) if keeps => {
                    match name.resolve_char_ref().map_err(damaged(self.path))? {
                        Some(letter) => text.push(letter),
                        None => {
                            text += resolve_predefined_entity(&name.xml10_content())
                                .unwrap_or("\u{fffd}")
                        }
                    }
                }
                Event::Eof => return Err(damaged(self.path)("it ends inside a cell")),
                _ => {}
            }
        }
    }

    /// The next element with one of these names, or `None` at the end of `parent`.
    fn next_element(
        &mut self,
        names: &[&str],
        parent: &str,
    ) -> Fallible<Option<BytesStart<'static>>> {
        loop {
            self.buffer.clear();
            match self.xml.read_event_into(&mut self.buffer).map_err(damaged(self.path))? {
                Event::Start(element) if names.contains(&element.name().as_ref()) => {
                    return Ok(Some(element.into_owned()));
                }
                Event::End(element) if element.name().as_ref() == parent => return Ok(None),
                Event::Eof => return Err(damaged(self.path)(format!("it ends inside {parent}"))),
                _ => {}
            }
        }
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let attribute = element
        .attributes()
        .with_checks(false)
        .flatten()
        .find(|found| found.key.as_ref() == name)?;
    Some(attribute.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

/// A count of repeats or spans, which is at least 1.
fn number(element: &BytesStart, name: &str) -> u32 {
    attribute(element, name).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}

/// `PT01H30M00S` is `01:30:00`.
fn as_clock(duration: &str) -> String {
    duration.replace(['P', 'T', 'S'], "").replace(['H', 'M'], ":")
}
