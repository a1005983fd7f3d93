//! Loads the scripts of a build and all that they include, each file once.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cell::Cell;
use crate::diagnostic::{Code, Diagnostic, Fallible, listed};
use crate::limits;
use crate::read::{
    self, EXTENSIONS, Encoding, encoding_note, is_script, read_file, stem, unreadable,
};
use crate::spelling::folded;
use crate::table::{Declaration, Document, Entry, Record};

pub(crate) type DocumentId = usize;

pub(crate) struct Library<'a> {
    /// Content that stands in for a file, by the file's identity.
    overlay: &'a BTreeMap<PathBuf, Vec<u8>>,
    /// For the files that are not UTF-8.
    pub encoding: Option<Encoding>,
    /// One for each file that was read on a guess at its encoding.
    pub notes: Vec<String>,
    pub documents: Vec<Document>,
    /// By the file's identity. A file that could not be read has none.
    by_file: FxHashMap<PathBuf, Range<DocumentId>>,
    /// Every file that was asked for, as it was named.
    pub files: Vec<PathBuf>,
    /// The files that would have answered an `include`, had they been there.
    pub missing: BTreeSet<PathBuf>,
    /// For each document that has been linked, what each of its `include` rows means.
    pub includes: Vec<Vec<Option<DocumentId>>>,
    listings: FxHashMap<PathBuf, Arc<Listing>>,
    /// By the first script of a workbook, and the folded name of a sheet.
    sheets: FxHashMap<(DocumentId, String), DocumentId>,
}

/// The script files in a folder.
struct Listing {
    paths: Vec<PathBuf>,
    /// Each is here twice, with its extension and without, both folded.
    by_name: FxHashMap<String, Vec<PathBuf>>,
}

/// A script together with all that it includes.
#[derive(Default)]
pub(crate) struct Merged<'a> {
    /// An includer comes before what it includes, and so wins.
    pub by_precedence: Vec<&'a Document>,
    /// With each included script's entries where its `include` row stands.
    pub entries: Vec<&'a Entry>,
    /// An `include` failed, so what seems to be undeclared may not be.
    pub incomplete: bool,
}

impl<'a> Library<'a> {
    pub fn new(overlay: &'a BTreeMap<PathBuf, Vec<u8>>) -> Self {
        let (by_file, listings, sheets) = Default::default();
        Self {
            overlay,
            encoding: None,
            notes: Vec::new(),
            documents: Vec::new(),
            by_file,
            files: Vec::new(),
            missing: BTreeSet::new(),
            includes: Vec::new(),
            listings,
            sheets,
        }
    }

    /// The scripts of a file.
    pub fn load(&mut self, path: &Path, report: &mut Vec<Diagnostic>) -> Range<DocumentId> {
        let identity = identity(path);
        if let Some(known) = self.by_file.get(&identity) {
            return known.clone();
        }
        let mut read = |bytes: &[u8]| {
            self.notes.extend(encoding_note(path, bytes, self.encoding));
            read::read(path, bytes, self.encoding, report)
        };
        let documents = match self.overlay.get(&identity) {
            Some(bytes) => read(bytes),
            None => read_file(path, limits::FILE_BYTES)
                .map_err(|why| unreadable(path, why))
                .and_then(|bytes| read(&bytes)),
        };
        let first = self.documents.len();
        self.documents.extend(documents.map_err(|error| report.push(error)).into_iter().flatten());
        self.files.push(path.to_owned());
        for (id, document) in self.documents.iter().enumerate().skip(first) {
            if let Some(sheet) = &document.origin.sheet {
                self.sheets.entry((first, folded(crate::cell::trim(sheet)))).or_insert(id);
            }
        }
        self.by_file.entry(identity).or_insert(first..self.documents.len()).clone()
    }

    /// Follows every `include`, loading more files as it goes.
    pub fn link(&mut self, report: &mut Vec<Diagnostic>) {
        while let Some(document) = self.documents.get(self.includes.len()) {
            let rows: Vec<Arc<Cell>> = document.records().filter_map(include_of).cloned().collect();
            let found = rows.iter().map(|row| {
                let found = self.find(row, report);
                found.map_err(|error| report.push(error)).ok().flatten()
            });
            let found = found.collect();
            self.includes.push(found);
        }
    }

    pub fn included(&self) -> FxHashSet<DocumentId> {
        self.includes.iter().flatten().flatten().copied().collect()
    }

    pub fn merge(&self, root: DocumentId, report: &mut Vec<Diagnostic>) -> Merged<'_> {
        let mut merged = Merged::default();
        self.splice(root, &mut Vec::new(), &mut FxHashSet::default(), &mut merged, report);
        self.rank(root, 0, &mut FxHashSet::default(), &mut merged.by_precedence);
        merged.by_precedence.reverse();
        merged
    }

    fn splice<'s>(
        &'s self,
        id: DocumentId,
        chain: &mut Vec<DocumentId>,
        seen: &mut FxHashSet<DocumentId>,
        merged: &mut Merged<'s>,
        report: &mut Vec<Diagnostic>,
    ) {
        seen.insert(id);
        chain.push(id);
        let mut targets = self.includes[id].iter();
        for entry in &self.documents[id].entries {
            merged.entries.push(entry);
            let Some(row) = entry.record().and_then(include_of) else { continue };
            let target = targets.next().copied().flatten();
            let problem = target.and_then(|target| self.check_chain(chain, target, row).err());
            merged.incomplete |= target.is_none() || problem.is_some();
            match (problem, target) {
                (Some(problem), _) => report.push(problem),
                (None, Some(target)) if !seen.contains(&target) => {
                    self.splice(target, chain, seen, merged, report)
                }
                (None, _) => {}
            }
        }
        chain.pop();
    }

    fn check_chain(
        &self,
        chain: &[DocumentId],
        target: DocumentId,
        row: &Arc<Cell>,
    ) -> Fallible<()> {
        if let Some(first) = chain.iter().position(|&id| id == target) {
            let names =
                chain[first..].iter().chain([&target]).map(|&id| self.documents[id].name.as_str());
            let message = format!(
                "this script ends up including itself: {}",
                names.collect::<Vec<_>>().join(" → ")
            );
            let hint = "Move what they share into a script of its own, and include that.";
            return Err(Diagnostic::new(Code::IncludeCycle, row.whole(), message).hint(hint));
        }
        if chain.len() > limits::INCLUDE_DEPTH {
            let message = format!("includes go more than {} deep here", limits::INCLUDE_DEPTH);
            return Err(Diagnostic::new(Code::OverLimit, row.whole(), message));
        }
        Ok(())
    }

    /// Lists the losers first. Of two scripts that are included side by side, the earlier wins.
    fn rank<'s>(
        &'s self,
        id: DocumentId,
        depth: usize,
        seen: &mut FxHashSet<DocumentId>,
        ranked: &mut Vec<&'s Document>,
    ) {
        if depth <= limits::INCLUDE_DEPTH && seen.insert(id) {
            for &target in self.includes[id].iter().rev().flatten() {
                self.rank(target, depth + 1, seen, ranked);
            }
            ranked.push(&self.documents[id]);
        }
    }

    /// `None` if the file is there but could not be read, which has been reported.
    fn find(
        &mut self,
        row: &Arc<Cell>,
        report: &mut Vec<Diagnostic>,
    ) -> Fallible<Option<DocumentId>> {
        let (from, wanted) =
            (&row.origin.path, row.text.trim_matches(['"', '“', '”']).replace('\\', "/"));
        let siblings = if row.origin.sheet.is_some() { self.load(from, report) } else { 0..0 };
        if let Some(sheet) = self.sheet_named(&siblings, &wanted).filter(|_| siblings.len() > 1) {
            return Ok(Some(sheet));
        }
        let unknown = |message: String| Diagnostic::new(Code::UnknownScript, row.whole(), message);
        let (file, sheet) = match wanted.rsplit_once('!') {
            Some((file, sheet)) if is_script(Path::new(file)) => (file, Some(sheet)),
            _ => (wanted.as_str(), None),
        };
        let path = from.parent().unwrap_or(Path::new("")).join(file);
        let name = file_name(&path);
        let listing = self.listing(path.parent().unwrap_or(Path::new("")));
        let mut meant: Vec<&PathBuf> =
            listing.by_name.get(&folded(&name)).into_iter().flatten().collect();
        if meant.iter().any(|other| file_name(other) == name) {
            meant.retain(|other| file_name(other) == name);
        }
        let path = match meant[..] {
            [path] => path,
            [] => {
                self.missing.extend(possible_files(&path));
                let sheets = siblings.map(|id| self.documents[id].name.clone());
                return Err(unknown(format!("there is no script `{wanted}` to include"))
                    .suggest(
                        &stem(&path),
                        sheets.chain(listing.paths.iter().map(|other| stem(other))),
                    )
                    .or_hint(
                        "Name another sheet of this workbook, or a file, relative to this one.",
                    ));
            }
            _ => {
                let files = listed(meant.iter().map(|other| file_name(other)));
                return Err(unknown(format!("`{wanted}` could mean {files}"))
                    .hint("Write the whole name of the file."));
            }
        };
        let scripts = self.load(path, report);
        match (scripts.len(), sheet) {
            (0, _) => Ok(None),
            (1, None) => Ok(Some(scripts.start)),
            _ => self.sheet_named(&scripts, sheet.unwrap_or(&stem(path))).map(Some).ok_or_else(
                || {
                    let sheets = listed(
                        scripts.clone().filter_map(|id| self.documents[id].origin.sheet.as_ref()),
                    );
                    let message = match sheet {
                        Some(sheet) => format!("that file has no script on a sheet `{sheet}`"),
                        None => {
                            format!("`{wanted}` does not say which script of that file is meant")
                        }
                    };
                    unknown(message)
                        .hint(format!("It has {sheets}. Write `{}!sheet`.", file_name(path)))
                },
            ),
        }
    }

    fn sheet_named(&self, among: &Range<DocumentId>, name: &str) -> Option<DocumentId> {
        self.sheets.get(&(among.start, folded(name))).copied().filter(|id| among.contains(id))
    }

    fn listing(&mut self, folder: &Path) -> Arc<Listing> {
        let listing = self.listings.entry(folder.to_owned()).or_insert_with(|| {
            let on_disk = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
            let place = identity(folder);
            let overlaid = self.overlay.keys().filter(|path| path.parent() == Some(&place));
            let names = on_disk
                .map(|entry| entry.file_name())
                .chain(overlaid.filter_map(|p| Some(p.file_name()?.into())));
            let mut paths: Vec<PathBuf> =
                names.map(|name| folder.join(name)).filter(|path| is_script(path)).collect();
            paths.sort();
            paths.dedup();
            let mut by_name: FxHashMap<String, Vec<PathBuf>> = FxHashMap::default();
            for path in &paths {
                for name in [file_name(path), stem(path)] {
                    by_name.entry(folded(&name)).or_default().push(path.clone());
                }
            }
            Arc::new(Listing { paths, by_name })
        });
        listing.clone()
    }
}

/// The files that an `include` of `path` could mean, as it is typed and in small letters.
fn possible_files(path: &Path) -> impl Iterator<Item = PathBuf> {
    let name = file_name(path);
    let names = match is_script(path) {
        true => vec![name],
        false => EXTENSIONS.map(|extension| format!("{name}.{extension}")).into(),
    };
    names
        .into_iter()
        .flat_map(|name| [path.with_file_name(name.to_lowercase()), path.with_file_name(name)])
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn include_of(record: &Record) -> Option<&Arc<Cell>> {
    record.declaration().and_then(|(kind, value)| (kind == Declaration::Include).then_some(value))
}

/// The same for every way of naming one file, whether or not it is on disk.
pub(crate) fn identity(path: &Path) -> PathBuf {
    let absolute =
        std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
    absolute.canonicalize().unwrap_or_else(|_| {
        let mut tidy = PathBuf::new();
        for part in absolute.components() {
            match part {
                Component::ParentDir => _ = tidy.pop(),
                _ => tidy.push(part),
            }
        }
        tidy
    })
}
