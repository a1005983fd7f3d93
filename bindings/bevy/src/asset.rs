//! Scripts as an asset.

use std::path::PathBuf;
use std::sync::Arc;

use bevy_asset::Asset;
use bevy_reflect::TypePath;

use crate::stamps::Stamp;

/// One build: a `.loiter` file with its symbols or, with the `source` feature, a script file with
/// all that it includes. It plays once it is among the [`ActiveScripts`](crate::ActiveScripts).
///
/// A file with mistakes still loads, and is then [refused](crate::Notice::ScriptsRefused). That
/// way its includes are known, and mending one reloads it.
#[derive(Clone, Asset, TypePath)]
pub struct Scripts {
    /// Or the compiler's messages.
    pub(crate) build: Arc<Result<Build, String>>,
    /// Its own file, while that is watched.
    pub(crate) on_disk: Option<PathBuf>,
    /// All that it was loaded or compiled from.
    pub(crate) files: Vec<(PathBuf, Stamp)>,
}

#[derive(PartialEq)]
pub(crate) struct Build {
    pub bytecode: Vec<u8>,
    pub symbols: Option<Vec<u8>>,
}

impl Scripts {
    /// What `loiter build` wrote, for a game that reads its files itself.
    pub fn from_bytes(bytecode: Vec<u8>, symbols: Option<Vec<u8>>) -> Self {
        Self { build: Arc::new(Ok(Build { bytecode, symbols })), on_disk: None, files: Vec::new() }
    }
}
