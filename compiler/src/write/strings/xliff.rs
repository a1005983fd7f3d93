//! Writes the file as XLIFF 1.2, and reads that and version 2.

use std::io;
use std::sync::Arc;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesDecl, BytesStart, BytesText, Event};
use quick_xml::{Reader, Writer};

use super::columns::OwnColumns;
use super::file::Contents;
use super::table::Strings;
use super::units::{Unit, on_one_line};
use crate::cell::{Cell, Origin};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::read::attribute;

/// Whose the notes are that hold a row's other cells.
const AUTHOR: &str = "loiter";

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Source,
    Translation,
    Detail,
    Note,
    /// Nothing in it counts, such as a tool's suggestions.
    Aside,
    Outside,
}

#[derive(Default)]
struct Reading {
    contents: Contents,
    unit: Option<Unit>,
    /// For each element that is open, where its words go.
    open: Vec<Field>,
    is_xliff: bool,
}

pub(super) fn read(
    origin: &Arc<Origin>,
    text: &str,
    columns: &mut OwnColumns,
) -> Fallible<Contents> {
    let (mut xml, mut reading, mut line, mut counted) =
        (Reader::from_str(text), Reading::default(), 1, 0);
    xml.config_mut().expand_empty_elements = true;
    loop {
        let start = xml.buffer_position() as usize;
        line +=
            text.as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count() as u32;
        counted = start;
        let error = |why: &dyn std::fmt::Display| {
            let cell =
                Cell::on_line(origin, line, "", text[start..].lines().next().unwrap_or_default());
            Diagnostic::new(
                Code::UnreadableFile,
                Arc::new(cell).whole(),
                format!("this is not as XLIFF has it: {why}"),
            )
        };
        match xml.read_event().map_err(|why| error(&why))? {
            Event::Start(element) => reading.enter(&element, line).map_err(|why| error(&why))?,
            Event::End(element) => {
                reading.open.pop();
                let unit = reading
                    .unit
                    .take_if(|_| matches!(element.local_name().as_ref(), "trans-unit" | "unit"));
                reading.contents.entries.extend(unit.map(|unit| unit.into_entry(origin, columns)));
            }
            Event::Text(words) => reading.add(&words.xml10_content()),
            Event::CData(words) => reading.add(&words.xml10_content()),
            Event::GeneralRef(name) => reading
                .add(&unescape(&format!("&{};", name.xml10_content())).map_err(|why| error(&why))?),
            Event::Eof if !reading.is_xliff => return Err(error(&"there is no `<xliff>`")),
            Event::Eof if !reading.open.is_empty() => return Err(error(&"the file breaks off")),
            Event::Eof => return Ok(reading.contents),
            _ => {}
        }
    }
}

impl Reading {
    fn enter(&mut self, element: &BytesStart, line: u32) -> Result<(), &'static str> {
        let (around, get) =
            (self.open.last().copied().unwrap_or(Field::Outside), |name| attribute(element, name));
        let field = match (element.local_name().as_ref(), &mut self.unit) {
            _ if around != Field::Outside => around,
            ("xliff" | "file", _) => {
                self.is_xliff = true;
                self.contents.language =
                    get("target-language").or(get("trgLang")).or(self.contents.language.take());
                Field::Outside
            }
            ("trans-unit" | "unit", unit) => {
                let id =
                    get("resname").or(get("name")).or(get("id")).ok_or("this unit has no `id`")?;
                *unit = Some(Unit { id, line, ..Unit::default() });
                Field::Outside
            }
            (name @ ("target" | "segment"), Some(unit)) => {
                let is_unfinished = |state: String| {
                    state == "new" || state == "initial" || state.starts_with("needs-")
                };
                unit.is_held_back |= get("state").is_some_and(is_unfinished);
                if name == "target" { Field::Translation } else { Field::Outside }
            }
            ("source", Some(_)) => Field::Source,
            ("note", Some(unit))
                if get("from").or(get("category")).is_some_and(|it| it == AUTHOR) =>
            {
                unit.details.push(String::new());
                Field::Detail
            }
            ("note", Some(unit)) => {
                unit.notes.push(String::new());
                Field::Note
            }
            ("note", None) => {
                self.contents.preface.push(vec![String::new()]);
                Field::Note
            }
            ("alt-trans" | "seg-source" | "matches" | "originalData", _) => Field::Aside,
            _ => Field::Outside,
        };
        self.open.push(field);
        // A tool may have turned a placeholder into an empty element.
        if around != Field::Outside
            && let Some(written) =
                get("equiv").or(get("equiv-text").filter(|_| element.local_name().as_ref() == "x"))
        {
            self.add(&written);
        }
        Ok(())
    }

    fn add(&mut self, words: &str) {
        let field = match (self.open.last(), &mut self.unit) {
            (Some(Field::Source), Some(unit)) => Some(&mut unit.source),
            (Some(Field::Translation), Some(unit)) => Some(&mut unit.translation),
            (Some(Field::Detail), Some(unit)) => unit.details.last_mut(),
            (Some(Field::Note), Some(unit)) => unit.notes.last_mut(),
            (Some(Field::Note), None) => {
                self.contents.preface.last_mut().and_then(|note| note.last_mut())
            }
            _ => None,
        };
        if let Some(field) = field {
            field.push_str(words);
        }
    }
}

pub(super) fn write(strings: &Strings) -> io::Result<Vec<u8>> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let source = strings.lines.iter().find_map(|line| line.language.as_deref()).unwrap_or("en");
    let root = [("version", "1.2"), ("xmlns", "urn:oasis:names:tc:xliff:document:1.2")];
    xml.create_element("xliff").with_attributes(root).write_inner_content(|xml| {
        let file = [("original", "lines"), ("datatype", "plaintext"), ("source-language", source)];
        let target = strings.language.as_deref().map(|code| ("target-language", code));
        xml.create_element("file")
            .with_attributes(file)
            .with_attributes(target)
            .write_inner_content(|xml| {
                xml.create_element("header").write_inner_content(|xml| {
                    strings
                        .preface
                        .iter()
                        .chain(&strings.ending)
                        .try_for_each(|note| words(xml, "note", None, &on_one_line(note)))
                })?;
                xml.create_element("body").write_inner_content(|xml| {
                    strings
                        .rows
                        .iter()
                        .try_for_each(|row| write_unit(xml, &Unit::of(row, &strings.columns)))
                })?;
                Ok(())
            })?;
        Ok(())
    })?;
    Ok([xml.into_inner(), b"\n".to_vec()].concat())
}

fn write_unit(xml: &mut Writer<Vec<u8>>, unit: &Unit) -> io::Result<()> {
    let element = xml.create_element("trans-unit").with_attributes([
        ("id", &*unit.id),
        ("resname", &unit.id),
        ("xml:space", "preserve"),
    ]);
    // Some tools take a translation for a draft unless it is approved.
    let is_done = !unit.translation.is_empty() && !unit.is_held_back;
    let element = element.with_attributes(is_done.then_some(("approved", "yes")));
    element.with_attributes(unit.is_obsolete.then_some(("translate", "no"))).write_inner_content(
        |xml| {
            words(xml, "source", None, &unit.source)?;
            if !unit.translation.is_empty() {
                let state =
                    if unit.is_held_back { "needs-review-translation" } else { "translated" };
                words(xml, "target", Some(("state", state)), &unit.translation)?;
            }
            unit.details
                .iter()
                .try_for_each(|detail| words(xml, "note", Some(("from", AUTHOR)), detail))?;
            unit.notes.iter().try_for_each(|note| words(xml, "note", None, note))
        },
    )?;
    Ok(())
}

fn words(
    xml: &mut Writer<Vec<u8>>,
    name: &str,
    attribute: Option<(&str, &str)>,
    text: &str,
) -> io::Result<()> {
    // XML has no way to write these, and a translator's tool would refuse the whole file.
    let is_barred = |letter: char| {
        (letter < ' ' && !"\t\n\r".contains(letter)) || "\u{fffe}\u{ffff}".contains(letter)
    };
    let text = text.replace(is_barred, " ");
    xml.create_element(name)
        .with_attributes(attribute)
        .write_text_content(BytesText::new(&text))
        .map(drop)
}
