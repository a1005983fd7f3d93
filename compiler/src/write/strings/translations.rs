//! What is made of one language's rows: a tally, a file for translators, and one for the game.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use loiter_runtime::bytecode::{LANGUAGE, LanguageImage};
use loiter_runtime::{Language, TextId};
use rustc_hash::FxHashSet;

use super::columns::OwnColumns;
use super::file::{self, Contents};
use super::row::{Progress, Row, plain};
use super::source_lines::{Identity, SourceLine, shared_id};
use super::table::Strings;
use super::{po, xliff};
use crate::cell::Origin;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::read::{Encoding, decode, translator_text, unreadable};

/// The kinds of file that are written for translators.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "these are the formats' own names")]
pub enum StringsFormat {
    Csv,
    Xlsx,
    Po,
    Xliff,
}

impl StringsFormat {
    /// By the end of the file's name.
    pub fn of(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_str()?.to_ascii_lowercase() {
            "csv" => Some(Self::Csv),
            "xlsx" => Some(Self::Xlsx),
            "po" | "pot" => Some(Self::Po),
            "xlf" | "xliff" => Some(Self::Xliff),
            _ => None,
        }
    }
}

/// `is_a_line` tells an id from a translator's heading for the rows below it.
pub(super) fn read(
    path: &Path,
    bytes: &[u8],
    encoding: Option<Encoding>,
    columns: &mut OwnColumns,
    is_a_line: impl Fn(&str) -> bool,
) -> Fallible<Contents> {
    let read_text = match StringsFormat::of(path) {
        Some(StringsFormat::Po) => po::read,
        Some(StringsFormat::Xliff) => xliff::read,
        _ => return file::read(path, bytes, encoding, columns, is_a_line),
    };
    read_text(&Origin::file(path), &translator_text(path, bytes, encoding)?, columns)
}

/// How many rows there are of each sort.
pub struct Tally {
    /// These go into the language file.
    pub done: usize,
    /// They have no translation.
    pub new: usize,
    /// Their words were edited after they were translated.
    pub changed: usize,
    /// They have some other `STATUS`.
    pub marked: usize,
    /// Their line is gone.
    pub obsolete: usize,
}

impl<'a> Strings<'a> {
    /// With nothing translated yet.
    pub fn new(lines: &'a [SourceLine]) -> Self {
        let blank = |line: &SourceLine| Row { id: line.id.clone(), ..Row::default() };
        let rows = lines.iter().map(blank).collect();
        Self {
            lines,
            preface: Vec::new(),
            columns: OwnColumns::default(),
            rows,
            ending: Vec::new(),
            language: None,
            headers: Vec::new(),
        }
    }

    /// Whether the file has the header of a file of strings.
    pub fn recognises(path: &Path) -> bool {
        // One that is too large to open is still somebody's work.
        let mut start = Vec::new();
        let read = |file: File| file.take(limits::FILE_BYTES as u64).read_to_end(&mut start);
        path.is_file()
            && File::open(path).and_then(read).is_ok()
            && match StringsFormat::of(path) {
                Some(StringsFormat::Po) => decode(&start).contains("msgid"),
                Some(StringsFormat::Xliff) => decode(&start).contains("xliff"),
                _ => file::has_header(path, &start),
            }
    }

    /// Counts the rows.
    pub fn tally(&self) -> Tally {
        let count = |wanted| self.rows.iter().filter(|row| row.progress() == wanted).count();
        Tally {
            done: count(Progress::Done),
            new: count(Progress::New),
            changed: count(Progress::Changed),
            marked: count(Progress::Marked),
            obsolete: count(Progress::Obsolete),
        }
    }

    /// The id of each translation in which a fault was found, its mark, and the fault.
    pub fn flags(&self) -> impl Iterator<Item = (&str, &str, &str)> {
        self.rows.iter().filter_map(|row| row.flag.as_ref().map(|it| (&*row.id, it.0, &*it.1)))
    }

    /// The bytes of the file for translators, which is to be at `path`.
    ///
    /// They are read back, since a file that could not be opened again would hold its translations captive.
    pub fn file(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        let refusal = |why: &str| {
            unreadable(
                path,
                format!("nothing was written, because it could not be read again: {why}"),
            )
        };
        let written = match StringsFormat::of(path).unwrap_or(StringsFormat::Csv) {
            StringsFormat::Csv => file::write_csv(self).map_err(|error| error.to_string()),
            StringsFormat::Xlsx => file::write_workbook(self).map_err(|error| error.to_string()),
            StringsFormat::Po => Ok(po::write(self)),
            StringsFormat::Xliff => xliff::write(self).map_err(|error| error.to_string()),
        };
        let bytes = written.map_err(|why| refusal(&why))?;
        match read(path, &bytes, None, &mut OwnColumns::default(), |_| true) {
            Ok(again) => {
                let kept: FxHashSet<_> = again
                    .entries
                    .iter()
                    .map(|it| (&it.row.id, plain(&it.row.translation)))
                    .collect();
                let is_lost = |row: &&Row| {
                    !row.translation.is_empty()
                        && !kept.contains(&(&row.id, plain(&row.translation)))
                };
                match self.rows.iter().find(is_lost) {
                    Some(row) => Err(refusal(&format!(
                        "the translation of `{}` has signs that this format cannot hold",
                        row.id
                    ))),
                    None => Ok(bytes),
                }
            }
            Err(error) if error.place().row().is_some() => {
                Err(refusal(&format!("at {}, {}", error.place(), error.message())))
            }
            Err(error) => Err(refusal(error.message())
                .hint("Export fewer scripts at a time, each part to a file of its own.")),
        }
    }

    /// For `Language::load`. It has only the translations that are done.
    pub fn language(&self) -> Vec<u8> {
        let mut image = LanguageImage { code: self.language.clone(), ..LanguageImage::default() };
        let mut seen = FxHashSet::default();
        for (line, row) in self.lines.iter().zip(&self.rows) {
            let id = shared_id(&line.id);
            if row.progress() != Progress::Done || !seen.insert(id) {
                continue;
            }
            let (list, key) = match line.identity {
                Identity::GivenId | Identity::GroupAndWords => (&mut image.lines, id),
                Identity::Words => (&mut image.texts, &*line.text),
            };
            list.push((key.to_owned(), row.translation.clone()));
        }
        LANGUAGE.write(&image)
    }

    /// How many of the lines have a translation in `language`, but none here.
    pub fn lacks_of(&self, language: &Language) -> usize {
        let mut lacking = FxHashSet::default();
        lacking.extend(self.lines.iter().map(text_id).filter(|&id| language.text(id).is_some()));
        for (line, _) in self.lines.iter().zip(&self.rows).filter(|it| !it.1.translation.is_empty())
        {
            lacking.remove(&text_id(line));
        }
        lacking.len()
    }
}

fn text_id(line: &SourceLine) -> TextId {
    match line.identity {
        Identity::GivenId | Identity::GroupAndWords => TextId::of_line(shared_id(&line.id)),
        Identity::Words => TextId::new(&line.text),
    }
}
