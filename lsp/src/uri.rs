//! Between the URIs of the protocol and paths.

use std::path::{Path, PathBuf};

use loiter_compiler::editing::canonical;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// With its links not followed. `None` unless it is a `file:` URI.
pub(crate) fn to_path(uri: &str) -> Option<PathBuf> {
    let (_, rest) =
        uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = percent_decode_str(rest).decode_utf8_lossy();
    let hostless = rest.strip_prefix("//localhost").or_else(|| rest.strip_prefix("//"));
    let path = hostless.filter(|path| path.starts_with('/')).unwrap_or(&rest);
    let has_drive = cfg!(windows) && path.as_bytes().get(2) == Some(&b':');
    Some(path.strip_prefix('/').filter(|_| has_drive).unwrap_or(path).into())
}

/// A buffer that has no file yet is alone in a folder that does not exist.
pub(crate) fn to_document_path(uri: &str) -> PathBuf {
    canonical(&to_path(uri).unwrap_or_else(|| {
        let folder = utf8_percent_encode(uri, NON_ALPHANUMERIC).to_string();
        Path::new("/unsaved").join(folder).join("untitled.rules")
    }))
}

pub(crate) fn from_path(path: &Path) -> String {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    // Windows puts one of these before a canonical path.
    let rest = match path.strip_prefix("//?/UNC/") {
        Some(share) => share.to_owned(),
        None => format!("/{}", path.trim_start_matches("//?/").trim_start_matches('/')),
    };
    format!("file://{}", utf8_percent_encode(&rest, ESCAPED))
}
