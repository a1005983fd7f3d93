//! Reads the `content.xml` of an .ods workbook.
//!
//! calamine's own reader tells of no merged cells, and takes memory for every empty cell up to the
//! furthest filled one. So the cells are streamed here, and only their values are calamine's.

use std::io::{BufRead, BufReader};
use std::path::Path;

use calamine::{CellErrorType, Data};
use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use super::book::{Book, Runs, damaged};
use super::ods_styles::{STYLE_ELEMENTS, Styles};
use super::package::Archive;
use super::xml::attribute;
use crate::cell::trim;
use crate::diagnostic::Fallible;
use crate::limits;
use crate::read::sheet::Merge;

struct Content<'a, R> {
    path: &'a Path,
    xml: Reader<R>,
    buffer: Vec<u8>,
    styles: Styles,
}

/// `content` is the index of `content.xml`.
pub(super) fn read(book: &mut Book, mut archive: Archive, content: usize) -> Fallible<()> {
    let (path, mut styles) = (book.path, Styles::default());
    if let Ok(part) = archive.by_name("styles.xml") {
        styles.read(part);
    }
    let mut xml =
        Reader::from_reader(BufReader::new(archive.by_index(content).map_err(damaged(path))?));
    xml.config_mut().expand_empty_elements = true;
    let mut content = Content { path, xml, buffer: Vec::new(), styles };
    let wanted = ["table:table", "table:dde-link", "style:style"];
    while let Some(element) = content.next_element(&wanted, "office:document-content")? {
        let name = attribute(&element, "table:name").unwrap_or_default();
        // LibreOffice keeps the cells that it has fetched from elsewhere in tables that nobody sees.
        let is_copy = name.starts_with('\'') && name.contains("'#");
        match element.name().as_ref() {
            "style:style" => content.style(&element)?,
            "table:table" if !is_copy => {
                let style = attribute(&element, "table:style-name");
                book.begin_sheet(&name, style.is_some_and(|style| content.styles.is_hidden(style)));
                content.sheet(book)?;
            }
            unseen => _ = content.next_element(&[], unseen)?,
        }
    }
    Ok(())
}

impl<R: BufRead> Content<'_, R> {
    fn style(&mut self, style: &BytesStart) -> Fallible<()> {
        self.styles.take(style);
        while let Some(properties) = self.next_element(&STYLE_ELEMENTS, "style:style")? {
            self.styles.take(&properties);
        }
        self.styles.end_style();
        Ok(())
    }

    fn sheet(&mut self, book: &mut Book) -> Fallible<()> {
        // Where each run of columns ends, and whether their cells are struck unless they say otherwise.
        let (mut top, mut defaults) = (0u32, Vec::<(u32, bool)>::new());
        while let Some(row) =
            self.next_element(&["table:table-row", "table:table-column"], "table:table")?
        {
            let default = self.is_struck(&row, "table:default-cell-style-name");
            if row.name().as_ref() == "table:table-column" {
                let start = defaults.last().map_or(0, |last| last.0);
                let end = start.saturating_add(number(&row, "table:number-columns-repeated"));
                defaults.extend(
                    (defaults.len() < limits::CELLS).then_some((end, default == Some(true))),
                );
                continue;
            }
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
                let ((value, runs), formula) =
                    (self.value(&element)?, attribute(&element, "table:formula"));
                let formula = formula
                    .as_deref()
                    .map(|text| text.split_once('=').map_or(text, |parts| parts.1));
                let is_struck = self.is_struck(&element, "table:style-name").or(default);
                for position in
                    rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column)))
                {
                    // Padding is one empty cell, repeated to the sheet's far corner.
                    if !book.put(position, value.clone(), formula)? {
                        break;
                    }
                    let column = defaults.get(defaults.partition_point(|run| run.0 <= position.1));
                    if runs.are_struck(is_struck.unwrap_or(column.is_some_and(|run| run.1))) {
                        book.strike(position);
                    }
                }
                if (down, across) != (1, 1) {
                    let from =
                        |first: u32, count| first.saturating_add(1)..=first.saturating_add(count);
                    book.merge(Merge { rows: from(top, down), columns: from(left, across) });
                }
                left = columns.end;
            }
            top = rows.end;
        }
        Ok(())
    }

    /// `None` if the element has no such attribute to name a style of cells.
    fn is_struck(&self, element: &BytesStart, name: &str) -> Option<bool> {
        Some(self.styles.is_struck("table-cell", attribute(element, name)?) == Some(true))
    }

    /// Reads on to the end of the cell.
    fn value(&mut self, element: &BytesStart) -> Fallible<(Data, Runs)> {
        let mut runs = Runs::default();
        let paragraphs = self.text(&mut runs)?;
        let runs = if paragraphs.is_some() { runs } else { Runs::PLAIN };
        let (is_blank, shown) = (paragraphs.is_none(), paragraphs.unwrap_or_default());
        let get = |name| attribute(element, name);
        if get("calcext:value-type").as_deref() == Some("error") {
            return Ok((Data::Error(CellErrorType::Other(shown)), runs));
        }
        let value = match get("office:value-type").as_deref() {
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
        };
        Ok((value, runs))
    }

    /// The paragraphs of a cell, without those of its comment or of shapes anchored to it.
    fn text(&mut self, runs: &mut Runs) -> Fallible<Option<String>> {
        let (mut text, mut in_paragraph, mut has_paragraph) = (String::new(), false, false);
        // For each open element, whether it or one around it strikes its text.
        let mut open: Vec<Option<bool>> = Vec::new();
        loop {
            self.buffer.clear();
            let event = self.xml.read_event_into(&mut self.buffer).map_err(damaged(self.path))?;
            let keeps = in_paragraph && text.len() <= limits::CELL_BYTES;
            let (length, font) = (text.len(), open.last().copied().flatten());
            match event {
                Event::Start(element) => {
                    match element.name().as_ref() {
                        "text:p" if open.is_empty() => {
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
                    let family = if open.is_empty() { "paragraph" } else { "text" };
                    let style = attribute(&element, "text:style-name");
                    open.push(
                        style.and_then(|style| self.styles.is_struck(family, style)).or(font),
                    );
                }
                Event::End(_) if open.is_empty() => return Ok(has_paragraph.then_some(text)),
                Event::End(_) => {
                    open.pop();
                    in_paragraph &= !open.is_empty();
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
            if !trim(&text[length..]).is_empty() {
                runs.add(font);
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

/// A count of repeats or spans, which is at least 1.
fn number(element: &BytesStart, name: &str) -> u32 {
    attribute(element, name).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}

/// `PT01H30M00S` is `01:30:00`.
fn as_clock(duration: &str) -> String {
    duration.replace(['P', 'T', 'S'], "").replace(['H', 'M'], ":")
}
