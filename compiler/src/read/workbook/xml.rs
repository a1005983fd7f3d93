//! What the readers of zipped workbooks share.

use std::io::{BufRead, BufReader, Read};
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::cell::trim;

/// Elements go by their names without a prefix.
pub(super) enum Node<'a> {
    /// With the bytes that the tag takes up.
    Open(&'a str, &'a BytesStart<'a>, Range<usize>),
    /// With where the element ends.
    Close(&'a str, usize),
    /// Some text that is more than spaces.
    Words(&'a str),
}

/// Goes through a part as far as it is sound. Damage is for the reader of the cells to report.
pub(super) fn walk(part: impl Read, mut visit: impl FnMut(Node)) {
    let mut part = BufReader::new(part);
    // The reader passes over a byte-order mark without counting it.
    let mark =
        if part.fill_buf().is_ok_and(|start| start.starts_with(b"\xef\xbb\xbf")) { 3 } else { 0 };
    part.consume(mark);
    let (mut xml, mut buffer) = (Reader::from_reader(part), Vec::new());
    xml.config_mut().check_end_names = false;
    loop {
        buffer.clear();
        let start = mark + xml.buffer_position() as usize;
        let event = xml.read_event_into(&mut buffer);
        let tag = start..mark + xml.buffer_position() as usize;
        match event {
            Ok(Event::Start(element)) => {
                visit(Node::Open(element.local_name().as_ref(), &element, tag))
            }
            Ok(Event::Empty(element)) => {
                visit(Node::Open(element.local_name().as_ref(), &element, tag.clone()));
                visit(Node::Close(element.local_name().as_ref(), tag.end));
            }
            Ok(Event::End(element)) => visit(Node::Close(element.local_name().as_ref(), tag.end)),
            Ok(Event::Text(text)) => match trim(&text.xml10_content()) {
                "" => {}
                words => visit(Node::Words(words)),
            },
            Ok(Event::CData(text)) => visit(Node::Words(&text.xml10_content())),
            Ok(Event::GeneralRef(name)) => visit(Node::Words(&name.xml10_content())),
            Ok(Event::Eof) | Err(_) => return,
            Ok(_) => {}
        }
    }
}

/// A name without a prefix stands for that name with any.
pub(crate) fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let attribute = element
        .attributes()
        .with_checks(false)
        .flatten()
        .find(|found| found.key.as_ref() == name || found.key.local_name().as_ref() == name)?;
    Some(attribute.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

pub(super) fn is_true(value: &str) -> bool {
    matches!(value.trim(), "1" | "true")
}
