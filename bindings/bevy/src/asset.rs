//! Scripts as an asset, and its loader.

use std::io;
use std::sync::Arc;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetPath, LoadContext};
use bevy_reflect::TypePath;

/// One build: a `.loiter` file with its symbols or, with the `source` feature, a script file with
/// all that it includes. It plays once it is among the [`ActiveScripts`](crate::ActiveScripts).
///
/// A file with mistakes still loads, and is then [refused](crate::Notice::ScriptsRefused). Bevy
/// would not watch the includes of an asset that failed.
#[derive(Clone, Asset, TypePath)]
pub struct Scripts(pub(crate) Arc<Result<Build, String>>);

pub(crate) struct Build {
    pub bytecode: Vec<u8>,
    pub symbols: Option<Vec<u8>>,
}

impl Scripts {
    /// What `loiter build` wrote, for a game that reads its files itself.
    pub fn from_bytes(bytecode: Vec<u8>, symbols: Option<Vec<u8>>) -> Self {
        Self(Arc::new(Ok(Build { bytecode, symbols })))
    }
}

#[derive(TypePath)]
pub(crate) struct ScriptsLoader {
    #[cfg(feature = "source")]
    pub sources: crate::source::Sources,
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
            return Ok(Scripts(Arc::new(self.sources.compile(bytes, context).await)));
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
