//! Tells the kinds of workbook apart, and guards the unpacking of any that is zipped.

mod biff;
mod book;
mod formula;
mod ods;
mod ods_styles;
mod package;
mod placeholders;
mod xls;
mod xls_dates;
mod xls_formula;
mod xlsx;
pub(super) mod xlsx_cells;
mod xlsx_strikes;
pub(super) mod xml;

use std::io::{self, Cursor, Read};
use std::panic;
use std::path::Path;

use zip::ZipArchive;

use super::files::unreadable;
use super::sheet::Sheet;
use crate::diagnostic::Fallible;
use crate::limits;
use book::{Book, damaged};
use package::Archive;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

pub(super) fn read(path: &Path, bytes: &[u8]) -> Fallible<Vec<Sheet>> {
    let read = || {
        let mut book = Book::new(path);
        read_any(&mut book, bytes)?;
        book.finish()
    };
    // Another crate's reader may panic on a file that is made for it to.
    panic::catch_unwind(read).unwrap_or_else(|_| Err(damaged(path)("its reader gave up")))
}

/// Goes by the content, since people rename one kind of workbook to another.
fn read_any(book: &mut Book, bytes: &[u8]) -> Fallible<()> {
    let path = book.path;
    if bytes.starts_with(COMPOUND_FILE) {
        return xls::read(book, bytes);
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
    match archive.index_for_name("content.xml") {
        Some(content) => ods::read(book, archive, content),
        None => xlsx::read(book, archive, bytes),
    }
}

/// Unpacks everything once into nowhere, because an archive can lie about its sizes.
fn check_unpacking(path: &Path, archive: &mut Archive) -> Fallible<()> {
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
