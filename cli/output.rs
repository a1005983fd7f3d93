//! Writes files whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Writes each file beside its place first, and moves them there only once all are complete.
pub fn write_files(files: &[(&Path, &[u8])]) -> io::Result<()> {
    let failed = |path: &Path, error: io::Error| {
        io::Error::other(format!("cannot write {}: {error}", path.display()))
    };
    let mut drafts = Vec::new();
    for &(path, content) in files {
        // A link stays a link.
        let place = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        drafts.push((draft(&place, content).map_err(|error| failed(path, error))?, place));
    }
    drafts.into_iter().try_for_each(|(draft, place)| {
        draft.persist(&place).map(drop).map_err(|error| failed(&place, error.error))
    })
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

fn draft(place: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    if place.exists() && !place.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    let folder = Path::new(".").join(place.parent().unwrap_or(Path::new("")));
    fs::create_dir_all(&folder)?;
    // Made like any other file, where a temporary one would be private to its owner.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
