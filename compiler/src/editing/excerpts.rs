//! Where a diagnostic stands in a saved file, for tools that mark it there.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use super::extent::{Extent, Point};
use super::source::Source;
use crate::diagnostic::Place;
use crate::limits::FILE_BYTES;
use crate::read::read_file;

/// Reads each file once.
#[derive(Default)]
pub struct Excerpts(BTreeMap<PathBuf, Source>);

impl Excerpts {
    /// From a line and a column to another, all from 0. Columns are in UTF-16 units.
    pub fn range(&mut self, place: Place) -> Range<(usize, usize)> {
        let source = self.0.entry(place.file().to_owned()).or_insert_with_key(|path| {
            Source::new(path, &read_file(path, FILE_BYTES).unwrap_or_default())
        });
        let Extent { start, end, .. } = source.locate(place.0);
        let [start, end] = [start, end].map(|Point { line, column }| {
            let text = source.line(line);
            (line, text[..text.floor_char_boundary(column)].encode_utf16().count())
        });
        start..end
    }
}
