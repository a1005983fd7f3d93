//! What is known of one file by itself. It is kept until the file changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::extent::canonical;
use super::mentions::{Mention, mentions};
use super::source::Source;
use crate::cell::Origin;
use crate::limits::FILE_BYTES;
use crate::read::stamps::Stamp;
use crate::read::{Encoding, read_file};
use crate::resolve::Library;
use crate::table::Document;

pub(super) struct File {
    pub source: Source,
    pub stamp: Stamp,
    pub scripts: Vec<Script>,
    /// Itself, and the files that its includes led to, however far.
    pub reaches: Vec<PathBuf>,
}

pub(super) struct Script {
    pub document: Document,
    pub mentions: Vec<Mention>,
    /// What each of its `include` rows means.
    pub includes: Vec<Option<Origin>>,
}

impl File {
    /// Mistakes are left for the compiler to report.
    pub fn read(
        path: &Path,
        buffers: &BTreeMap<PathBuf, Vec<u8>>,
        encoding: Option<Encoding>,
    ) -> Self {
        let (stamp, ignored) = (Stamp::of(path), &mut Vec::new());
        let source = match buffers.get(path) {
            Some(bytes) => Source::new(path, bytes),
            None => Source::new(path, &read_file(path, FILE_BYTES).unwrap_or_default()),
        };
        let mut library = Library::new(buffers);
        library.encoding = encoding;
        let own = library.load(path, ignored);
        library.link(ignored);
        let origin_of = |id: usize| {
            let Origin { path, sheet } = &*library.documents[id].origin;
            Origin { path: canonical(path), sheet: sheet.clone() }
        };
        let includes: Vec<Vec<_>> = own
            .clone()
            .map(|id| library.includes[id].iter().map(|target| target.map(origin_of)).collect())
            .collect();
        let reaches = library.files.iter().map(|path| canonical(path)).collect();
        let scripts = library.documents.into_iter().zip(includes).map(|(document, includes)| {
            Script { mentions: mentions(&document), document, includes }
        });
        Self { source, stamp, scripts: scripts.collect(), reaches }
    }

    pub fn has_broken_include(&self) -> bool {
        self.scripts.iter().any(|script| script.includes.contains(&None))
    }
}
