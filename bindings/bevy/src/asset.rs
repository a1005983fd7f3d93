//! Scripts as an asset, and its loader.

use std::io;
#[cfg(feature = "source")]
use std::path::PathBuf;
use std::sync::Arc;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetPath, LoadContext};
use bevy_reflect::TypePath;

#[cfg(feature = "source")]
use crate::source;

/// One build: a `.loiter` file with its symbols or, with the `source` feature, a script file with
/// all that it includes. It plays once it is among the [`ActiveScripts`](crate::ActiveScripts).
///
/// A file with mistakes still loads, and is then [refused](crate::Notice::ScriptsRefused). That
/// way its includes are known, and mending one reloads it.
#[derive(Clone, Asset, TypePath)]
pub struct Scripts {
    /// Or the compiler's messages.
    pub(crate) build: Arc<Result<Build, String>>,
    /// What it was compiled from.
    #[cfg(feature = "source")]
    pub(crate) files: Vec<(PathBuf, loiter_compiler::tooling::Stamp)>,
}

#[derive(PartialEq)]
pub(crate) struct Build {
    pub bytecode: Vec<u8>,
    pub symbols: Option<Vec<u8>>,
}

impl Scripts {
    /// What `loiter build` wrote, for a game that reads its files itself.
    pub fn from_bytes(bytecode: Vec<u8>, symbols: Option<Vec<u8>>) -> Self {
        Self {
            build: Arc::new(Ok(Build { bytecode, symbols })),
            #[cfg(feature = "source")]
            files: Vec::new(),
        }
    }
}

#[derive(TypePath)]
pub(crate) struct ScriptsLoader {
    #[cfg(feature = "source")]
    pub asset_folder: PathBuf,
}

impl AssetLoader for ScriptsLoader {
    type Asset = Scripts;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> io::Result<Scripts> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        #[cfg(feature = "source")]
        if loiter_compiler::tooling::is_script(context.path().path()) {
            return Ok(source::compile(&self.asset_folder, context.path(), bytes));
        }
        let beside = AssetPath::from(context.path().path().with_added_extension("sym"))
            .with_source(context.path().source().clone_owned());
        Ok(Scripts::from_bytes(bytes, context.read_asset_bytes(beside).await.ok()))
    }

    /// A typed load finds this loader whatever the extension, so `.csv` is left to other plugins.
    fn extensions(&self) -> &[&str] {
        &["loiter"]
    }
}
