//! Tells the kinds of workbook apart, and guards the unpacking of any that is zipped.

use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use zip::ZipArchive;

use super::panics::contained;
use super::sheet::Sheet;
use super::{ods, unreadable, xls, xlsx};
use crate::cell::Origin;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

pub(super) fn read(path: &Path, bytes: &[u8]) -> Fallible<Vec<Sheet>> {
    contained(|| read_any(path, bytes)).unwrap_or_else(|| Err(damaged(path)("its reader gave up")))
}

/// Goes by the content, since people rename one kind of workbook to another.
fn read_any(path: &Path, bytes: &[u8]) -> Fallible<Vec<Sheet>> {
    if bytes.starts_with(COMPOUND_FILE) {
        return xls::read(path, bytes);
    }
    if !bytes.starts_with(ZIP) {
        let why =
            if bytes.is_empty() { "this file is empty" } else { "this file is not a workbook" };
        return Err(
            unreadable(path, why).hint("If it is text, rename it to end in .csv, .tsv or .rules.")
        );
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged(path))?;
    check_unpacking(path, &mut archive)?;
    let settings = archive.by_name("xl/workbook.xml").map(io::BufReader::new);
    let is_uncalculated = settings.is_ok_and(xlsx::is_uncalculated);
    match archive.by_name("content.xml") {
        Ok(content) => ods::read(path, io::BufReader::new(content)),
        Err(_) => xlsx::read(path, bytes, is_uncalculated),
    }
}

pub(super) fn damaged<E: Display>(path: &Path) -> impl Fn(E) -> Diagnostic {
    move |error| {
        unreadable(
            path,
            format!("this workbook is damaged, cut short or locked with a password ({error})"),
        )
        .hint("Open it in a spreadsheet program and save it again.")
    }
}

pub(super) fn sheet_named(path: &Path, name: &str) -> Sheet {
    Sheet::new(Arc::new(Origin { path: path.to_owned(), sheet: Some(name.to_owned()) }))
}

/// Unpacks everything once into nowhere, because an archive can lie about its sizes.
fn check_unpacking(path: &Path, archive: &mut ZipArchive<Cursor<&[u8]>>) -> Fallible<()> {
    // Even a million empty rows shrink far less than this.
    const MOST_SHRINKAGE: u64 = 200;
    const ALWAYS_FINE: u64 = 32 << 20;
    let packed = archive.clone().into_inner().get_ref().len() as u64;
    let limit = (packed * MOST_SHRINKAGE).clamp(ALWAYS_FINE, limits::UNPACKED_BYTES as u64);
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged(path))?;
        let (most_tags, mut tags) = (most_tags(part.name_raw()), TagCount(0));
        let mut part = part.take(limit - unpacked + 1);
        unpacked += match most_tags {
            Some(_) => io::copy(&mut part, &mut tags),
            None => io::copy(&mut part, &mut io::sink()),
        }
        .map_err(damaged(path))?;
        if most_tags.is_some_and(|most| tags.0 > most) {
            return Err(unreadable(path, "this workbook has more styles or texts than the limit")
                .hint("Copy its tables into a new workbook."));
        }
        if unpacked > limit {
            let why = format!(
                "this workbook unpacks to more than {} MiB, too much for its size",
                limit >> 20
            );
            return Err(unreadable(path, why));
        }
    }
    Ok(())
}

/// calamine keeps all of these two parts in memory, at many times their size.
fn most_tags(part: &[u8]) -> Option<usize> {
    let name = part.to_ascii_lowercase();
    let limits = [("styles.xml", limits::STYLE_TAGS), ("sharedstrings.xml", limits::TEXT_TAGS)];
    limits.into_iter().find(|(end, _)| name.ends_with(end.as_bytes())).map(|(_, most)| most)
}

/// Counts the XML tags in what is written to it.
struct TagCount(usize);

impl io::Write for TagCount {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.iter().filter(|&&byte| byte == b'<').count();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
