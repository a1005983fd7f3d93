//! Compiles script files as they load.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use bevy_app::App;
use bevy_asset::io::AssetSourceId;
use bevy_asset::io::file::FileAssetReader;
use bevy_asset::{AssetPlugin, LoadContext};
use loiter_compiler::Compiler;

use crate::asset::Build;

/// The compiler finds includes on disk, so it must know where the assets are.
pub(crate) struct Sources {
    root: PathBuf,
    /// Each asset with each file that it has ever included. Bevy does not forget them either.
    watched: Mutex<BTreeSet<(PathBuf, PathBuf)>>,
}

impl Sources {
    pub fn of(app: &App) -> Self {
        let plugins = app.get_added_plugins::<AssetPlugin>();
        let folder = plugins.first().map_or("assets", |plugin| &plugin.file_path);
        Self { root: FileAssetReader::get_base_path().join(folder), watched: Mutex::default() }
    }

    /// On failure, the compiler's messages.
    pub async fn compile(
        &self,
        bytes: Vec<u8>,
        context: &mut LoadContext<'_>,
    ) -> Result<Build, String> {
        let path = match context.path().source() {
            AssetSourceId::Default => self.root.join(context.path().path()),
            AssetSourceId::Name(_) => context.path().to_string().into(),
        };
        let build = Compiler::new().source(&path, bytes).compile();
        for included in build.files().filter_map(|file| self.asset_path(file)) {
            if self.may_watch(context.path().path(), &included) {
                // Reading a file is how to have it watched.
                _ = context.read_asset_bytes(included).await;
            }
        }
        let messages: Vec<_> = build.diagnostics().iter().map(|it| it.render(false)).collect();
        let output = build.output().ok_or_else(|| messages.join("\n"))?;
        messages.iter().for_each(|warning| log::warn!("{warning}"));
        Ok(Build { bytecode: output.bytecode().into(), symbols: Some(output.symbols().into()) })
    }

    /// Not if that closes a circle of assets, which Bevy would follow until its stack overflows.
    fn may_watch(&self, asset: &Path, included: &Path) -> bool {
        let mut watched = self.watched.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut reached, mut open) = (BTreeSet::new(), vec![included]);
        while let Some(file) = open.pop() {
            if reached.insert(file) {
                open.extend(watched.iter().filter(|(from, _)| from == file).map(|(_, to)| &**to));
            }
        }
        let is_circle = reached.contains(asset);
        if !is_circle {
            watched.insert((asset.to_owned(), included.to_owned()));
        }
        !is_circle
    }

    /// A file's path as the watcher spells it, if it is among the assets.
    fn asset_path(&self, file: &Path) -> Option<PathBuf> {
        let mut path = PathBuf::new();
        for part in file.strip_prefix(&self.root).ok()?.components() {
            match part {
                Component::ParentDir => path.pop().then_some(())?,
                Component::Normal(name) => path.push(name),
                _ => {}
            }
        }
        Some(path)
    }
}
