//! Positions as the editor counts them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Range {
    pub start: Position,
    pub end: Position,
}

/// The unit of [`Position::character`].
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) enum Encoding {
    #[serde(rename = "utf-8")]
    Utf8,
    #[default]
    #[serde(rename = "utf-16")]
    Utf16,
    #[serde(rename = "utf-32")]
    Utf32,
}

impl Encoding {
    pub fn units(self, text: &str) -> usize {
        text.chars().map(|letter| self.width(letter)).sum()
    }

    /// How many bytes of `line` lie before the letter that has this unit.
    pub fn bytes(self, line: &str, units: usize) -> usize {
        let mut passed = 0;
        let letter = line.char_indices().find(|&(_, letter)| {
            passed += self.width(letter);
            passed > units
        });
        letter.map_or(line.len(), |(at, _)| at)
    }

    /// Lines end in `\n`, `\r\n` or `\r`.
    pub fn offset(self, text: &str, Position { line, character }: Position) -> usize {
        let ends =
            text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        let mut starts = std::iter::once(0).chain(ends.map(|(at, _)| at + 1));
        let start = starts.nth(line).unwrap_or(text.len());
        start + self.bytes(text[start..].split(['\n', '\r']).next().unwrap_or_default(), character)
    }

    fn width(self, letter: char) -> usize {
        match self {
            Self::Utf8 => letter.len_utf8(),
            Self::Utf16 => letter.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}
