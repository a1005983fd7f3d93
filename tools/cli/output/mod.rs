//! Writes files whole or not at all, and never over anybody's work.
//!
//! An output may replace only an empty file, or an earlier output of its own kind. An edit replaces only
//! what it was made from.

mod draft;
mod kind;
mod lock;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use draft::{draft, place_of};
pub use kind::Kind;
pub use lock::Lock;

/// A file to write, and its content.
pub type Output<'a> = (&'a Path, Kind, &'a [u8]);

/// Refuses outputs that cannot be written, or that would destroy something. It writes nothing.
pub fn check(outputs: &[(&Path, Kind)]) -> io::Result<()> {
    let mut earlier: Vec<(&Path, PathBuf)> = Vec::new();
    for &(path, kind) in outputs {
        let place = place_of(path).map_err(cannot_write(path))?;
        let clash = earlier.iter().find(|(_, it)| it.starts_with(&place) || place.starts_with(it));
        if let Some((other, _)) = clash {
            return Err(io::Error::other(format!(
                "{} and {} would be written in the same place; give each a name of its own",
                other.display(),
                path.display()
            )));
        }
        check_replacing(path, &place, kind)?;
        earlier.push((path, place));
    }
    Ok(())
}

/// Writes each file beside its place first, and moves them there only once all are complete.
pub fn write(outputs: &[Output]) -> io::Result<()> {
    write_and_keep_open(outputs).map(drop)
}

/// Writes `side_files`, and gives an empty file at `path` to be filled bit by bit.
pub fn stream(path: &Path, kind: Kind, side_files: &[Output]) -> io::Result<File> {
    let outputs = [&[(path, kind, &[][..])], side_files].concat();
    Ok(write_and_keep_open(&outputs)?.swap_remove(0))
}

/// Replaces a source with an edit of it. Gives `false`, and writes nothing, unless it still holds `old`.
pub fn replace(path: &Path, old: &[u8], new: &[u8]) -> io::Result<bool> {
    Replacement::of(path, old, new)?.map_or(Ok(false), |it| it.finish().map(|()| true))
}

/// An edit of a source that is ready to take its place.
pub struct Replacement(NamedTempFile, PathBuf);

impl Replacement {
    /// `None` unless the source still holds `old`.
    pub fn of(path: &Path, old: &[u8], new: &[u8]) -> io::Result<Option<Self>> {
        let place = place_of(path)?;
        let name = place.file_name().unwrap_or_default().to_string_lossy();
        // Excel and LibreOffice would save over the edit without having seen it.
        let marks = [format!("~${name}"), format!(".~lock.{name}#")];
        if let Some(mark) = marks.iter().find(|mark| place.with_file_name(mark).exists()) {
            return Err(io::Error::other(format!(
                "a spreadsheet program has the file open. Close it there, or if none has, remove `{mark}`"
            )));
        } else if is_barred(&place) {
            return Err(io::Error::other("the file is read-only"));
        }
        let draft = draft(&place, new)?;
        // This comes last, so that a save from elsewhere has the least time to slip in.
        Ok((std::fs::read(&place)? == old).then_some(Self(draft, place)))
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.persist(self.1).map(drop).map_err(|error| error.error)
    }
}

/// An error if `output` is one of `sources`, under whatever name.
pub fn spare_sources<'a>(
    output: &Path,
    sources: impl IntoIterator<Item = &'a Path>,
) -> io::Result<()> {
    let Ok(place) = output.canonicalize() else { return Ok(()) };
    if sources.into_iter().any(|source| source.canonicalize().is_ok_and(|source| source == place)) {
        return Err(io::Error::other(format!(
            "{} is a source, and is never overwritten; choose another name",
            output.display()
        )));
    }
    Ok(())
}

/// Whether there is a file at `path` with something in it.
pub fn is_filled(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0)
}

fn write_and_keep_open(outputs: &[Output]) -> io::Result<Vec<File>> {
    check(&outputs.iter().map(|&(path, kind, _)| (path, kind)).collect::<Vec<_>>())?;
    let mut drafts = Vec::new();
    for &(path, _, content) in outputs {
        let place = place_of(path).map_err(cannot_write(path))?;
        drafts.push((draft(&place, content).map_err(cannot_write(path))?, place, path));
    }
    let moved = drafts.into_iter().map(|(draft, place, path)| {
        draft.persist(place).map_err(|error| cannot_write(path)(error.error))
    });
    moved.collect()
}

fn check_replacing(path: &Path, place: &Path, kind: Kind) -> io::Result<()> {
    let old = match place.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        old => old.map_err(cannot_write(path))?,
    };
    let why = if old.is_dir() {
        "is a folder; choose another name".to_owned()
    } else if !old.is_file() {
        "is not an ordinary file; choose another name".to_owned()
    } else if let Some(loss) = kind.loss(path).map_err(cannot_write(path))? {
        format!("{loss}, and would be lost; remove it, or choose another name")
    } else if is_barred(place) {
        "is read-only; make it writable, or choose another name".to_owned()
    } else {
        return Ok(());
    };
    Err(io::Error::other(format!("{} {why}", path.display())))
}

/// Moving a file into place asks only the folder for leave, so the file is asked here.
fn is_barred(place: &Path) -> bool {
    let opened = File::options().write(true).open(place);
    opened.is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
        || place.metadata().is_ok_and(|file| file.permissions().readonly())
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(format!("cannot write {}: {error}", path.display()))
}

pub fn make_folder(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder).map_err(|error| {
        io::Error::other(format!("the folder {} cannot be made: {error}", folder.display()))
    })
}
