//! Finds the cells of an .xlsx workbook that are struck through, wholly or in part.

use quick_xml::events::BytesStart;

use super::book::Runs;
use super::formula::address;
use super::package::Package;
use super::xml::{Node, attribute, is_true};

/// What the sheets share.
#[derive(Default)]
pub(super) struct Strikes {
    /// Whether each cell style has a line through its text.
    styles: Vec<bool>,
    texts: Vec<Runs>,
}

/// Follows the runs of one text.
#[derive(Default)]
struct Text {
    runs: Runs,
    /// Whether the open run is struck, if it has a font of its own.
    font: Option<bool>,
    in_words: bool,
    in_phonetics: bool,
}

impl Strikes {
    pub fn read(package: &mut Package) -> Self {
        let (mut strikes, mut fonts) = (Self::default(), Vec::new());
        let (mut in_fonts, mut in_styles) = (false, false);
        package.walk_shared("styles.xml", |node| match node {
            Node::Open("fonts", ..) | Node::Close("fonts", _) => {
                in_fonts = matches!(node, Node::Open(..))
            }
            Node::Open("cellXfs", ..) | Node::Close("cellXfs", _) => {
                in_styles = matches!(node, Node::Open(..))
            }
            Node::Open("font", ..) if in_fonts => fonts.push(false),
            Node::Open("strike", strike, _) if in_fonts => {
                if let Some(font) = fonts.last_mut() {
                    *font = is_on(strike);
                }
            }
            Node::Open("xf", style, _) if in_styles => {
                strikes.styles.push(fonts.get(index(style, "fontId")) == Some(&true));
            }
            _ => {}
        });
        let mut text = Text::default();
        package.walk_shared("sharedStrings.xml", |node| match node {
            Node::Close("si", _) => strikes.texts.push(std::mem::take(&mut text).runs),
            _ => text.follow(&node),
        });
        strikes
    }

    /// Tells the position of each, from 0. Some may be empty.
    pub fn find(&self, package: &mut Package, sheet: &str, mut found: impl FnMut((u32, u32))) {
        let (mut row, mut column, mut text) = (0u32, 0u32, Text::default());
        let (mut is_struck, mut is_shared, mut in_value) = (false, false, false);
        package.walk_sheet(sheet, |node| match node {
            Node::Open("row", element, _) => {
                let number = attribute(element, "r").and_then(|number| number.parse().ok());
                (row, column) = (number.unwrap_or(row.saturating_add(1)), 0);
            }
            Node::Open("c", cell, _) => {
                let given = attribute(cell, "r").and_then(|given| address(&given));
                (row, column) = given.unwrap_or((row, column.saturating_add(1)));
                is_struck = self.styles.get(index(cell, "s")) == Some(&true);
                is_shared = attribute(cell, "t").as_deref() == Some("s");
            }
            Node::Open("v", ..) | Node::Close("v", _) => in_value = matches!(node, Node::Open(..)),
            Node::Words(value) if in_value => {
                let shared = value.parse().ok().and_then(|at: usize| self.texts.get(at));
                text.runs = shared.filter(|_| is_shared).copied().unwrap_or(Runs::PLAIN);
            }
            Node::Close("c", _) => {
                if std::mem::take(&mut text).runs.are_struck(is_struck) {
                    found((row.saturating_sub(1), column.saturating_sub(1)));
                }
            }
            _ => text.follow(&node),
        });
    }
}

impl Text {
    fn follow(&mut self, node: &Node) {
        match *node {
            Node::Close("r", _) => self.font = None,
            Node::Open("rPr", ..) => self.font = Some(false),
            Node::Open("strike", strike, _) => self.font = Some(is_on(strike)),
            Node::Open("t", ..) | Node::Close("t", _) => {
                self.in_words = matches!(node, Node::Open(..))
            }
            Node::Open("rPh", ..) | Node::Close("rPh", _) => {
                self.in_phonetics = matches!(node, Node::Open(..))
            }
            Node::Words(_) if self.in_words && !self.in_phonetics => self.runs.add(self.font),
            _ => {}
        }
    }
}

fn is_on(flag: &BytesStart) -> bool {
    attribute(flag, "val").is_none_or(|value| is_true(&value))
}

fn index(element: &BytesStart, name: &str) -> usize {
    attribute(element, name).and_then(|index| index.parse().ok()).unwrap_or(0)
}
