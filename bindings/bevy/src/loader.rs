//! Loads scripts for the asset server.

use std::path::{Path, PathBuf};
use std::{fs, io};

use bevy_app::App;
use bevy_asset::io::{AssetSourceId, Reader};
use bevy_asset::{AssetLoader, AssetPath, AssetPlugin, AssetServer, LoadContext};
use bevy_reflect::TypePath;
#[cfg(feature = "source")]
use loiter_compiler::tooling::is_script;

use crate::asset::Scripts;
#[cfg(feature = "source")]
use crate::source::{compile, free_extensions};
use crate::stamps::Stamp;

#[derive(TypePath)]
pub(crate) struct ScriptsLoader {
    asset_folder: PathBuf,
    is_watching: bool,
    extensions: Vec<&'static str>,
}

impl ScriptsLoader {
    pub fn new(app: &App, server: &AssetServer) -> Self {
        let plugins = app.get_added_plugins::<AssetPlugin>();
        let asset_folder =
            PathBuf::from(plugins.first().map_or("assets", |plugin| &plugin.file_path));
        #[cfg(not(target_arch = "wasm32"))]
        let asset_folder =
            bevy_asset::io::file::FileAssetReader::get_base_path().join(asset_folder);
        #[cfg(feature = "source")]
        let sources = free_extensions(server);
        #[cfg(not(feature = "source"))]
        let sources = Vec::new();
        let extensions = [vec!["loiter"], sources].concat();
        Self { asset_folder, is_watching: server.watching_for_changes(), extensions }
    }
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
        let asset = context.path().clone();
        let path = match asset.source() {
            AssetSourceId::Default => self.asset_folder.join(asset.path()),
            AssetSourceId::Name(_) => asset.to_string().into(),
        };
        // The processor misses a rename too, so its copy of a file that is watched may be out of date.
        if self.is_watching && path.is_file() {
            return from_disk(&path);
        }
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        #[cfg(feature = "source")]
        if is_script(&path) {
            return Ok(compile(&path, bytes));
        }
        let beside = AssetPath::from(asset.path().with_added_extension("sym"))
            .with_source(asset.source().clone_owned());
        Ok(Scripts::from_bytes(bytes, context.read_asset_bytes(beside).await.ok()))
    }

    fn extensions(&self) -> &[&str] {
        &self.extensions
    }
}

/// With what is needed to watch it.
pub(crate) fn from_disk(path: &Path) -> io::Result<Scripts> {
    let symbols = path.with_added_extension("sym");
    let files = [path, &symbols].map(|file| (file.to_owned(), Stamp::of(file))).into();
    let (bytes, on_disk) = (fs::read(path)?, Some(path.to_owned()));
    #[cfg(feature = "source")]
    if is_script(path) {
        return Ok(Scripts { on_disk, ..compile(path, bytes) });
    }
    Ok(Scripts { on_disk, files, ..Scripts::from_bytes(bytes, fs::read(symbols).ok()) })
}
