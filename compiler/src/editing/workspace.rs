//! The open buffers, the files around them, and which includes which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::extent::{Extent, canonical};
use super::file::{File, Script};
use super::source::Source;
use super::survey::Survey;
use crate::cell::{Origin, Spot};
use crate::read::Encoding;
use crate::read::stamps::Stamp;

/// The scripts that an editor works on. Every path is as [`canonical`] gives it, and every answer is
/// as of the last [`Workspace::refresh`].
#[derive(Default)]
pub struct Workspace {
    roots: Vec<PathBuf>,
    pub(super) encoding: Option<Encoding>,
    pub(super) buffers: BTreeMap<PathBuf, Vec<u8>>,
    pub(super) files: BTreeMap<PathBuf, File>,
    /// `None` when it has to be made afresh.
    survey: Option<Survey>,
}

impl Workspace {
    /// `encoding` is that of the saved text files that are not UTF-8.
    pub fn new(encoding: Option<Encoding>) -> Self {
        Self { encoding, ..Self::default() }
    }

    /// Includers, and scripts that share a fact, are looked for in and below `roots`.
    pub fn set_roots(&mut self, roots: Vec<PathBuf>) {
        (self.roots, self.survey) = (roots, None);
    }

    /// The name of a file by way of a symbolic link below a root, if one leads there.
    pub fn through_link(&self, file: &Path) -> Option<PathBuf> {
        let links = &self.survey.as_ref()?.links;
        let (target, link) = file.ancestors().find_map(|target| links.get_key_value(target))?;
        Some(link.iter().chain(file.strip_prefix(target).ok()?).collect())
    }

    /// From now on `text` stands in for the file.
    pub fn edit(&mut self, file: &Path, text: &str) {
        // With these line ends and this mark, the reader has nothing to guess.
        let content = format!("\u{feff}{}", text.replace("\r\n", "\n").replace('\r', "\n"));
        if self.buffers.insert(file.to_owned(), content.into_bytes()).is_none() {
            self.forget(file);
        }
        self.files.remove(file);
    }

    /// From now on the file is read from the disk again.
    pub fn close(&mut self, file: &Path) {
        self.buffers.remove(file);
        self.forget(file);
    }

    /// Reads what has changed, in a buffer or on the disk. Says whether anything had.
    pub fn refresh(&mut self) -> bool {
        let saved = self.files.iter().filter(|(path, file)| Stamp::of(path) != file.stamp);
        for path in saved.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
            self.forget(&path);
        }
        let mut has_changed = self.buffers.keys().any(|path| !self.files.contains_key(path));
        if self.survey.as_ref().is_none_or(Survey::is_stale) {
            let survey = Survey::of(&self.roots, self.buffers.keys());
            if self.survey.as_ref().is_some_and(|old| old.scripts != survey.scripts) {
                // An `include` may mean another file now.
                self.files.clear();
            }
            (self.survey, has_changed) = (Some(survey), true);
        }
        if has_changed {
            self.read_missing();
        }
        has_changed
    }

    /// A line without its end, and without the file's byte-order mark. Empty if there is none.
    pub fn line(&self, file: &Path, line: usize) -> &str {
        self.files.get(file).map_or("", |file| file.source.line(line))
    }

    fn forget(&mut self, changed: &Path) {
        self.files.retain(|_, file| !file.reaches.iter().any(|path| path == changed));
        self.survey = None;
    }

    fn read_missing(&mut self) {
        let mut known = std::mem::take(&mut self.files);
        let surveyed = self.survey.iter().flat_map(|survey| &survey.scripts);
        let mut wanted: Vec<PathBuf> = self.buffers.keys().chain(surveyed).cloned().collect();
        while let Some(path) = wanted.pop() {
            if !self.files.contains_key(&path) {
                let file = known.remove(&path).filter(|file| !file.has_broken_include());
                let file = file.unwrap_or_else(|| File::read(&path, &self.buffers, self.encoding));
                wanted.extend(file.reaches.iter().cloned());
                self.files.insert(path, file);
            }
        }
    }

    pub(super) fn locate(&self, spot: &Spot) -> Extent {
        let path = &spot.cell.origin.path;
        match self.files.get(path).or_else(|| self.files.get(&canonical(path))) {
            Some(file) => file.source.locate(spot),
            None => Source::new(&canonical(path), b"").locate(spot),
        }
    }

    pub(super) fn scripts(&self) -> impl Iterator<Item = &Script> {
        self.files.values().flat_map(|file| &file.scripts)
    }

    pub(super) fn script(&self, origin: &Origin) -> Option<&Script> {
        let scripts = &self.files.get(&origin.path)?.scripts;
        scripts.iter().find(|script| *script.document.origin == *origin)
    }

    /// These scripts and then all that they include, each once.
    pub(super) fn with_included<'a>(&'a self, mut scripts: Vec<&'a Script>) -> Vec<&'a Script> {
        let mut seen: BTreeSet<&Origin> = scripts.iter().map(|it| &*it.document.origin).collect();
        let mut next = 0;
        while let Some(&script) = scripts.get(next) {
            let new = script.includes.iter().flatten().filter(|origin| seen.insert(origin));
            scripts.extend(new.filter_map(|origin| self.script(origin)));
            next += 1;
        }
        scripts
    }

    /// These scripts, and all with which a build merges them.
    pub(super) fn with_merged<'a>(&'a self, mut scripts: Vec<&'a Script>) -> Vec<&'a Script> {
        let mut seen: BTreeSet<&Origin> = scripts.iter().map(|it| &*it.document.origin).collect();
        loop {
            let includes_one =
                |it: &&Script| it.includes.iter().flatten().any(|o| seen.contains(o));
            let unseen = self.scripts().filter(|script| !seen.contains(&*script.document.origin));
            let includers: Vec<&Script> = unseen.filter(includes_one).collect();
            if includers.is_empty() {
                return self.with_included(scripts);
            }
            seen.extend(includers.iter().map(|script| &*script.document.origin));
            scripts.extend(includers);
        }
    }

    /// A file and all that is tied to it by includes, in either direction.
    pub(super) fn family<'a>(&'a self, file: &'a PathBuf) -> BTreeSet<&'a PathBuf> {
        let (mut family, mut size) = (BTreeSet::from([file]), 0);
        while size < family.len() {
            size = family.len();
            for File { reaches, .. } in self.files.values() {
                if reaches.iter().any(|path| family.contains(path)) {
                    family.extend(reaches);
                }
            }
        }
        family
    }
}
