//! The hash by which GitHub knows an alert again after its line has moved.
//!
//! GitHub's upload action works out the same for a text file, and warns of each that differs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use loiter_compiler::Diagnostic;

/// A line's hash covers this many UTF-16 units from its start, not counting spaces and tabs.
const LENGTH: usize = 100;
const END_OF_FILE: u16 = u16::MAX;
/// A larger file is no script, and is not read for this.
const LARGEST_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub struct Fingerprints {
    /// For each line of a file, its hash and which of the lines with that hash it is.
    lines: HashMap<PathBuf, Vec<(u64, usize)>>,
    /// How often each hash of a message has been given out for a file.
    messages: HashMap<(PathBuf, u64), usize>,
}

impl Fingerprints {
    pub fn of(&mut self, diagnostic: &Diagnostic) -> String {
        let place = diagnostic.place();
        let of_line = place.sheet().is_none().then(|| {
            let lines = self.lines.entry(place.file().to_owned());
            let lines =
                lines.or_insert_with_key(|file| read(file).map_or(Vec::new(), |it| lines_of(&it)));
            lines.get(place.line() as usize - 1).copied()
        });
        // A workbook has no lines, and its bytes differ at each save.
        let (hash, count) = of_line.flatten().unwrap_or_else(|| {
            let words = [place.sheet().unwrap_or_default(), diagnostic.message()].join("!");
            let hash = hash(words.encode_utf16());
            let count = self.messages.entry((place.file().to_owned(), hash)).or_default();
            *count += 1;
            (hash, *count)
        });
        format!("{hash:x}:{count}")
    }
}

fn read(file: &Path) -> Option<String> {
    file.metadata().ok().filter(|about| about.is_file() && about.len() <= LARGEST_BYTES)?;
    Some(String::from_utf8_lossy(&std::fs::read(file).ok()?).into_owned())
}

fn lines_of(text: &str) -> Vec<(u64, usize)> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace([' ', '\t'], "");
    let mut units: Vec<u16> = text.encode_utf16().chain([END_OF_FILE]).collect();
    units.extend([0; LENGTH]);
    let breaks = units.iter().enumerate().filter(|(_, unit)| **unit == u16::from(b'\n'));
    let mut counts = HashMap::new();
    let starts = std::iter::once(0).chain(breaks.map(|(at, _)| at + 1));
    let hashes = starts.map(|start| hash(units[start..][..LENGTH].iter().copied()));
    hashes
        .map(|hash| (hash, *counts.entry(hash).and_modify(|count| *count += 1).or_insert(1)))
        .collect()
}

fn hash(units: impl Iterator<Item = u16>) -> u64 {
    units.fold(0, |hash, unit| hash.wrapping_mul(37).wrapping_add(unit.into()))
}

#[cfg(test)]
mod tests {
    use super::lines_of;

    /// The first two expectations are GitHub's own.
    #[test]
    fn a_line_has_the_hash_that_github_gives_it() {
        assert_eq!(lines_of(""), [(0xc129715d7a2bc9a3, 1)]);
        let hashes = [0x271789c17abda88f, 0x54703d4cd895b18, 0x180aee12dab6264, 0xa23a3dc5e078b07b];
        for end in ["\n", "\r\n", "\r"] {
            assert_eq!(lines_of(&[" a", "b", "  \t\tc", " d"].join(end)), hashes.map(|it| (it, 1)));
        }
        let alike = lines_of(&"wave\n".repeat(30));
        assert_eq!(alike[2], (alike[0].0, 3));
    }
}
