//! What a reader of cells must know about the table that it is reading.

/// How many columns a row names if it could be a header, else 0.
pub(crate) type Strength = fn(&mut dyn Iterator<Item = &str>) -> usize;

/// How to find one's way in a kind of table.
#[derive(Clone, Copy)]
pub(crate) struct Headings {
    pub strength: Strength,
    /// Whether the column with this heading holds sentences.
    pub holds_words: fn(&str) -> bool,
}
