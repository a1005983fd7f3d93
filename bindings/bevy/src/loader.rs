//! Loads scripts for the asset server.

use std::io;
#[cfg(feature = "source")]
use std::path::PathBuf;

use bevy_asset::io::Reader;
use bevy_asset::{AssetLoader, AssetPath, LoadContext};
use bevy_reflect::TypePath;

use crate::asset::Scripts;
#[cfg(feature = "source")]
use crate::source;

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
