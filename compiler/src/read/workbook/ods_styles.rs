//! The little that matters of an .ods workbook's styles: what is struck through, and what is hidden.

use std::io::Read;

use quick_xml::events::BytesStart;
use rustc_hash::FxHashMap;

use super::xml::{Node, attribute, walk};
use crate::limits;

/// By family and name.
#[derive(Default)]
pub(super) struct Styles {
    all: FxHashMap<(String, String), Style>,
    /// The one whose properties are being read.
    open: Option<(String, String)>,
}

#[derive(Default)]
struct Style {
    parent: Option<String>,
    is_struck: Option<bool>,
    is_hidden: bool,
}

/// The elements for [`Styles::take`].
pub(super) const STYLE_ELEMENTS: [&str; 3] =
    ["style:style", "style:text-properties", "style:table-properties"];

impl Styles {
    /// Those that have names in the spreadsheet. The others come with the content.
    pub fn read(&mut self, part: impl Read) {
        walk(part, |node| match node {
            Node::Open(_, element, _) => self.take(element),
            Node::Close("style", _) => self.end_style(),
            Node::Close(..) | Node::Words(_) => {}
        });
    }

    pub fn take(&mut self, element: &BytesStart) {
        let get = |name| attribute(element, name);
        let has_room = self.all.len() < limits::STYLE_TAGS;
        let open = self.open.as_ref().and_then(|key| self.all.get_mut(key));
        match (element.name().as_ref(), open) {
            ("style:text-properties", Some(style)) => {
                let line =
                    get("style:text-line-through-style").or(get("style:text-line-through-type"));
                style.is_struck = line.map(|line| line != "none");
            }
            ("style:table-properties", Some(style)) => {
                style.is_hidden = get("table:display").as_deref() == Some("false");
            }
            ("style:style", _) if has_room => {
                self.open = get("style:family").zip(get("style:name"));
                let style = Style { parent: get("style:parent-style-name"), ..Style::default() };
                self.all.extend(self.open.clone().map(|key| (key, style)));
            }
            _ => {}
        }
    }

    pub fn end_style(&mut self) {
        self.open = None;
    }

    /// `None` if neither the style nor any that it is based on says.
    pub fn is_struck(&self, family: &str, name: String) -> Option<bool> {
        const LONGEST_CHAIN: usize = 16;
        let find = |name| self.all.get(&(family.to_owned(), name));
        let chain = std::iter::successors(find(name), |style| find(style.parent.clone()?));
        chain.take(LONGEST_CHAIN).find_map(|style| style.is_struck)
    }

    pub fn is_hidden(&self, name: String) -> bool {
        self.all.get(&("table".to_owned(), name)).is_some_and(|style| style.is_hidden)
    }
}
