//! Between the URIs of the protocol and paths.

use std::path::{Path, PathBuf};

use loiter_compiler::editing::canonical;
use url::{Url, form_urlencoded};

/// With its links not followed. `None` unless it is a `file:` URI.
pub(crate) fn to_path(uri: &str) -> Option<PathBuf> {
    Url::parse(uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

/// A buffer that has no file yet is alone in a folder that does not exist.
pub(crate) fn to_document_path(uri: &str) -> PathBuf {
    canonical(&to_path(uri).unwrap_or_else(|| {
        let folder: String = form_urlencoded::byte_serialize(uri.as_bytes()).collect();
        Path::new("/unsaved").join(folder).join("untitled.rules")
    }))
}

/// Only a relative path has no URI, and the compiler gives none.
pub(crate) fn from_path(path: &Path) -> String {
    Url::from_file_path(path).map_or_else(|()| path.display().to_string(), String::from)
}
