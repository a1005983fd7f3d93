//! Finds where an output really goes, and makes the file that will be moved there.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{self, Component, Path, PathBuf};

use tempfile::NamedTempFile;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The absolute path with no links in it. Neither the file nor its folder has to exist yet.
pub fn place_of(path: &Path) -> io::Result<PathBuf> {
    follow(&path::absolute(path)?, &mut 0)
}

fn follow(path: &Path, links: &mut usize) -> io::Result<PathBuf> {
    if let Ok(place) = path.canonicalize() {
        return Ok(place);
    }
    let (Some(folder), Some(last)) = (path.parent(), path.components().next_back()) else {
        return Ok(path.to_owned());
    };
    let mut folder = follow(folder, links)?;
    if last == Component::ParentDir {
        folder.pop();
        return Ok(folder);
    }
    let place = folder.join(last);
    let Ok(target) = place.read_link() else { return Ok(place) };
    *links += 1;
    if *links > MOST_LINKS {
        return Err(io::Error::other("its links lead in a circle"));
    }
    follow(&folder.join(target), links)
}

/// A complete file beside `place`, which the same people may read and write as the one that is there.
pub fn draft(place: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let folder = place.parent().unwrap_or(place);
    fs::create_dir_all(folder)?;
    let mut draft = match place.metadata() {
        Ok(old) => {
            // A temporary file starts out private to its owner.
            let draft = NamedTempFile::new_in(folder)?;
            copy_access(&old, draft.as_file())?;
            draft
        }
        Err(_) => tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?,
    };
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

#[cfg(unix)]
fn copy_access(old: &Metadata, new: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    const FOR_THE_GROUP: u32 = 0o070;
    let mut mode = old.mode() & 0o777;
    // Only root may give a file away. What the old group was allowed must not pass to another.
    let owned = fchown(new, Some(old.uid()), Some(old.gid()));
    if owned.or_else(|_| fchown(new, None, Some(old.gid()))).is_err() {
        mode &= !FOR_THE_GROUP | (mode << 3);
    }
    if new.metadata()?.mode() & 0o777 == mode {
        // Some file systems have one mode for all, and refuse to be told of any.
        return Ok(());
    }
    new.set_permissions(fs::Permissions::from_mode(mode))
}

#[cfg(not(unix))]
fn copy_access(_: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}
