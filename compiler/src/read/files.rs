//! Finding and opening source files.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use crate::cell::Origin;
use crate::diagnostic::{Code, Diagnostic};

/// Those of the files that hold scripts.
pub const EXTENSIONS: [&str; 7] = ["rules", "csv", "tsv", "xlsx", "xlsm", "xls", "ods"];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    /// With the delimiter that its name promises.
    Delimited(u8),
    Workbook,
    Text,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "csv" => Some(Self::Delimited(b',')),
            "tsv" => Some(Self::Delimited(b'\t')),
            "xlsx" | "xlsm" | "xls" | "ods" => Some(Self::Workbook),
            "rules" => Some(Self::Text),
            _ => None,
        }
    }
}

/// Whether a file's name says that it holds scripts. One like `fr.strings.csv` is a translator's.
pub fn is_script(path: &Path) -> bool {
    Format::of(path).is_some()
        && !stem(path).to_ascii_lowercase().ends_with(".strings")
        && !is_stage_sheet(path)
}

/// Whether a file's name says that it lists a stage's people or places, as `people.stage.csv` does.
pub fn is_stage_sheet(path: &Path) -> bool {
    Format::of(path).is_some_and(|format| format != Format::Text)
        && stem(path).to_ascii_lowercase().ends_with(".stage")
}

pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Every file in and below a folder, sorted, but for hidden ones and editors' lock files.
///
/// Links to folders are followed. Each folder is listed once, under its own name if it can be.
pub fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        // Build tools mark their output folders with this file.
        let is_cache =
            || !entry.file_type().is_file() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || !(name.starts_with('.') || name.starts_with("~$") || is_cache())
    };
    let (mut files, mut seen) = (Vec::new(), FxHashSet::default());
    let mut starts = VecDeque::from([folder.to_owned()]);
    while let Some(start) = starts.pop_front() {
        let mut entries =
            WalkDir::new(start).sort_by_file_name().into_iter().filter_entry(is_wanted);
        while let Some(entry) = entries.next().transpose()? {
            let path = entry.path();
            if !path.is_dir() {
                files.push(path.strip_prefix(".").unwrap_or(path).to_owned());
            } else if entry.depth() > 0 && entry.path_is_symlink() {
                // A link to a folder that it lies in leads in a circle.
                let (target, place) =
                    (path.canonicalize()?, path.with_file_name("").canonicalize()?);
                starts.extend((!place.starts_with(target)).then(|| path.to_owned()));
            } else if !seen.insert(path.canonicalize()?) {
                entries.skip_current_dir();
            }
        }
    }
    files.sort();
    Ok(files)
}

pub(crate) fn is_dead_link(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}

/// The bytes of an ordinary file. On failure, why, in a writer's words.
pub fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>, String> {
    let explain = |error: io::Error| match error.kind() {
        _ if is_dead_link(path) => {
            "this is a link that leads nowhere; mend it or remove it".to_owned()
        }
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        _ => format!("the file cannot be read: {error}"),
    };
    // Opening a pipe or a device could wait for ever.
    let metadata = path.metadata().map_err(explain)?;
    if !metadata.is_file() {
        return Err("this is not an ordinary file".into());
    }
    if metadata.len() > limit as u64 {
        return Err(too_large(limit));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(explain)?;
    Ok(bytes)
}

pub(super) fn too_large(limit: usize) -> String {
    format!("the file is larger than the limit of {} MiB", limit >> 20)
}

pub(crate) fn unreadable(path: &Path, why: impl ToString) -> Diagnostic {
    Diagnostic::new(Code::UnreadableFile, Origin::file(path).whole(), why.to_string())
}
