//! Tells an earlier output by its content.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use loiter_compiler::tooling::Strings;
use loiter_runtime::Replay;
use loiter_runtime::bytecode::{LANGUAGE, PROGRAM, SYMBOLS};
use zip::ZipArchive;

use crate::constants::NOTICE;

/// What marks a file as ours stands this near its start.
const START_BYTES: u64 = 256 << 10;

/// What a command writes.
#[derive(Clone, Copy)]
pub enum Kind {
    Bytecode,
    Symbols,
    Constants,
    Recording,
    Language,
    Page,
    Plot,
    Timings,
    Witness,
    Annotated,
    Strings,
    /// Only `convert` can tell whether it is the same script, and it must ask that too.
    Script,
}

impl Kind {
    /// What is wrong with replacing this file, as the middle of a sentence about it.
    pub(super) fn loss(self, path: &Path) -> io::Result<Option<&'static str>> {
        let start = start_of(File::open(path)?)?;
        let text = String::from_utf8_lossy(&start);
        let (is_earlier, otherwise) = match self {
            _ if start.is_empty() => return Ok(None),
            Self::Bytecode => (PROGRAM.recognises(&start), "is not bytecode"),
            Self::Symbols => (SYMBOLS.recognises(&start), "is not a file of symbols"),
            Self::Constants => (
                text.trim_start_matches('\u{feff}').starts_with(NOTICE),
                "was not written by `loiter build --emit`",
            ),
            Self::Recording => (Replay::recognises(&start), "is not a recording"),
            Self::Language => (LANGUAGE.recognises(&start), "is not a language file"),
            Self::Page => (
                text.starts_with("<!DOCTYPE html>") && text.contains(">Loiter rehearsal<"),
                "is not the page of a rehearsal",
            ),
            Self::Plot => (
                text.starts_with("<!DOCTYPE html>") && text.contains(">Loiter tuning<"),
                "is not the page of a tuning",
            ),
            Self::Timings => (
                text.trim_start_matches('\u{feff}').starts_with(loiter_tuning::NOTICE),
                "was not written by `loiter measure`",
            ),
            Self::Witness => (
                text.starts_with("# A run that `loiter verify` found."),
                "is not a run that `loiter verify` saved",
            ),
            Self::Annotated => return Ok(loss_of_workbook(path)),
            Self::Strings => (Strings::recognises(path), "is no file of strings"),
            Self::Script => (!Strings::recognises(path), "is a translator's file of strings"),
        };
        Ok((!is_earlier).then_some(otherwise))
    }
}

/// A writer may mend an annotated copy and keep it as the script. Saving it changes its date, or the
/// name of the program that it claims to be from.
fn loss_of_workbook(path: &Path) -> Option<&'static str> {
    let part_has = |part: &str, words: &str| {
        let content = File::open(path)
            .and_then(|file| start_of(ZipArchive::new(io::BufReader::new(file))?.by_name(part)?));
        content.is_ok_and(|content| String::from_utf8_lossy(&content).contains(words))
    };
    if !part_has("xl/workbook.xml", "name=\"Loiter findings") {
        Some("is not an annotated copy")
    } else if !part_has("docProps/core.xml", ">2000-01-01T00:00:00Z</dcterms:modified>")
        || !part_has("docProps/app.xml", ">Microsoft Excel<")
    {
        Some("is an annotated copy that someone has worked in and saved")
    } else {
        None
    }
}

fn start_of(file: impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    file.take(START_BYTES).read_to_end(&mut start).map(|_| start)
}
