//! Finding and opening source files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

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
    Format::of(path).is_some() && !stem(path).to_ascii_lowercase().ends_with(".strings")
}

pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Every file in and below a folder, sorted, but for hidden ones and editors' lock files.
pub fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        // Build tools mark their output folders with this file.
        let is_cache = || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || !(name.starts_with('.') || name.starts_with("~$") || is_cache())
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let path = entry?.into_path();
        if !path.is_dir() {
            files.push(path.strip_prefix(".").map_or_else(|_| path.clone(), Path::to_owned));
        }
    }
    Ok(files)
}

/// The bytes of an ordinary file. On failure, why, in a writer's words.
pub fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>, String> {
    let explain = |error: io::Error| match error.kind() {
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
