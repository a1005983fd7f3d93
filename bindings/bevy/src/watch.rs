//! Reloads scripts when their files change.
//!
//! Bevy's watcher is not enough. It misses a file that is written slowly and then renamed into
//! place, as spreadsheets and builds are, and it overflows its stack on assets that include each other.

use std::path::PathBuf;
use std::time::Duration;

use bevy_asset::{AssetId, AssetServer, Assets};
use bevy_ecs::system::{Local, Res, ResMut};
use bevy_platform::collections::HashMap;
use bevy_platform::time::Instant;

use crate::asset::Scripts;
use crate::loader::from_disk;
use crate::reload::ActiveScripts;
use crate::stamps::{Poller, Stamp};

const POLL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct Watch {
    polled_at: Option<Instant>,
    files: HashMap<(AssetId<Scripts>, PathBuf), Poller<Stamp>>,
}

pub(crate) fn watch(
    server: Res<AssetServer>,
    active: Res<ActiveScripts>,
    mut assets: ResMut<Assets<Scripts>>,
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
            // After a rename the asset processor may take the file for one that is not to be loaded.
            match scripts.on_disk.as_deref().map(from_disk) {
                Some(Ok(fresh)) => _ = assets.insert(handle, fresh),
                _ => server.reload(path),
            }
        }
    }
}
