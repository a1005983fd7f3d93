//! Compiles script files as they load, and again when they or their includes change.
//!
//! Bevy's watcher is not enough. It misses a file that is written slowly and then renamed into
//! place, as spreadsheets are, and it overflows its stack on assets that include each other.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy_app::App;
use bevy_asset::io::AssetSourceId;
use bevy_asset::io::file::FileAssetReader;
use bevy_asset::{AssetId, AssetPath, AssetPlugin, AssetServer, Assets};
use bevy_ecs::system::{Local, Res};
use bevy_platform::collections::HashMap;
use loiter_compiler::Compiler;
use loiter_compiler::tooling::{Poller, Stamp};

use crate::asset::{Build, Scripts};
use crate::reload::ActiveScripts;

const POLL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct Watch {
    polled_at: Option<Instant>,
    files: HashMap<(AssetId<Scripts>, PathBuf), Poller<Stamp>>,
}

/// The compiler finds includes on disk, so it must know where the assets are.
pub(crate) fn asset_folder(app: &App) -> PathBuf {
    let plugins = app.get_added_plugins::<AssetPlugin>();
    let folder = plugins.first().map_or("assets", |plugin| &plugin.file_path);
    FileAssetReader::get_base_path().join(folder)
}

pub(crate) fn compile(folder: &Path, asset: &AssetPath, bytes: Vec<u8>) -> Scripts {
    let path = match asset.source() {
        AssetSourceId::Default => folder.join(asset.path()),
        AssetSourceId::Name(_) => asset.to_string().into(),
    };
    let compiled = Compiler::new().source(path, bytes).compile();
    let messages: Vec<_> = compiled.diagnostics().iter().map(|it| it.render(false)).collect();
    let mut files: Vec<&Path> = compiled.files().collect();
    let build = if let Some(output) = compiled.output() {
        messages.iter().for_each(|warning| log::warn!("{warning}"));
        Ok(Build { bytecode: output.bytecode().into(), symbols: Some(output.symbols().into()) })
    } else {
        // The mistake may be an include that has yet to be written.
        files.extend(compiled.files().filter_map(Path::parent));
        Err(messages.join("\n"))
    };
    files.sort_unstable();
    files.dedup();
    let files = files.into_iter().map(|file| (file.to_owned(), Stamp::of(file))).collect();
    Scripts { build: build.into(), files }
}

pub(crate) fn watch(
    server: Res<AssetServer>,
    active: Res<ActiveScripts>,
    assets: Res<Assets<Scripts>>,
    mut watch: Local<Watch>,
) {
    if !server.watching_for_changes() || watch.polled_at.is_some_and(|at| at.elapsed() < POLL) {
        return;
    }
    watch.polled_at = Some(Instant::now());
    let mut known = std::mem::take(&mut watch.files);
    for handle in &active.0 {
        let Some((scripts, path)) = assets.get(handle).zip(handle.path()) else { continue };
        let mut is_stale = false;
        for &(ref file, loaded) in &scripts.files {
            let key = (handle.id(), file.clone());
            let mut watched = known.remove(&key).unwrap_or(Poller::new(loaded));
            is_stale |= watched.has_changed(Stamp::of(file));
            watch.files.insert(key, watched);
        }
        if is_stale {
            server.reload(path);
        }
    }
}
