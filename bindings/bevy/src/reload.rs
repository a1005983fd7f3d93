//! Gives the world the active scripts, whenever they change.

use std::sync::Arc;

use bevy_asset::{AssetLoadFailedEvent, Assets, Handle};
use bevy_ecs::message::{MessageReader, MessageWriter};
use bevy_ecs::resource::Resource;
use bevy_ecs::system::{Local, Res, ResMut};
use loiter_runtime::{Adjustment, LoadError, Program, Symbols};

use crate::asset::{Build, Scripts};
use crate::messages::Notice;
use crate::resource::Loiter;

/// The builds that the world plays, joined into one program. A change to the list or to one of
/// them is a reload, which waits until all have loaded.
#[derive(Clone, Debug, Default, Resource)]
pub struct ActiveScripts(pub Vec<Handle<Scripts>>);

pub(crate) fn reload(
    mut loiter: ResMut<Loiter>,
    active: Res<ActiveScripts>,
    assets: Res<Assets<Scripts>>,
    mut tried: Local<Vec<Scripts>>,
    mut has_failed: Local<bool>,
    mut failures: MessageReader<AssetLoadFailedEvent<Scripts>>,
    mut notices: MessageWriter<Notice>,
) {
    for failure in failures.read() {
        if active.0.iter().any(|handle| handle.id() == failure.id) {
            // Bevy has logged it.
            notices.write(Notice::ScriptsRefused { why: failure.error.to_string() });
            // So that the game hears of it when the file is back, even unchanged.
            *has_failed = true;
        }
    }
    let loaded = || active.0.iter().filter_map(|handle| assets.get(handle));
    let identity = |scripts: &Scripts| Arc::as_ptr(&scripts.build);
    if loaded().count() < active.0.len() || loaded().map(identity).eq(tried.iter().map(identity)) {
        return;
    }
    // One save can be noticed twice.
    let is_the_same = !std::mem::take(&mut *has_failed)
        && loaded().map(|it| &it.build).eq(tried.iter().map(|it| &it.build));
    *tried = loaded().cloned().collect();
    if is_the_same {
        return;
    }
    notices.write(match play(&mut loiter, &active.0, &tried) {
        Ok(adjustments) => Notice::ScriptsLoaded { adjustments },
        Err(why) => {
            log::error!("the scripts were refused: {why}");
            Notice::ScriptsRefused { why }
        }
    });
}

fn play(
    loiter: &mut Loiter,
    handles: &[Handle<Scripts>],
    scripts: &[Scripts],
) -> Result<Vec<Adjustment>, String> {
    let builds =
        scripts.iter().map(|scripts| scripts.build.as_ref().as_ref().map_err(String::clone));
    let builds: Vec<&Build> = builds.collect::<Result<_, _>>()?;
    let bytecodes: Vec<&[u8]> = builds.iter().map(|build| &build.bytecode[..]).collect();
    let program = Program::load_all(&bytecodes).map_err(|error| blame(error, handles, &builds))?;
    let mut symbols = Symbols::default();
    for (handle, build) in handles.iter().zip(builds) {
        if let Some(Err(error)) = build.symbols.as_ref().map(|file| symbols.add(file, &program)) {
            log::warn!("{} plays without its symbols: {error}", describe(handle));
        }
    }
    let adjustments = loiter.world.reload(program).map_err(|error| error.to_string())?;
    (loiter.symbols, loiter.is_loaded, loiter.needs_full_sync) = (symbols, true, true);
    Ok(adjustments)
}

/// Names the file that is bad by itself, or else all that were to be joined.
fn blame(error: LoadError, handles: &[Handle<Scripts>], builds: &[&Build]) -> String {
    for (handle, build) in handles.iter().zip(builds) {
        match Program::load(&build.bytecode) {
            Ok(_) => {}
            Err(error @ LoadError::WrongKind { .. }) if cfg!(not(feature = "source")) => {
                let hint = "Script files need the `source` feature of loiter-bevy.";
                return format!("{}: {error}. {hint}", describe(handle));
            }
            Err(error) => return format!("{}: {error}", describe(handle)),
        }
    }
    format!("{}: {error}", handles.iter().map(describe).collect::<Vec<_>>().join(", "))
}

fn describe(handle: &Handle<Scripts>) -> String {
    handle.path().map_or_else(|| "a build from memory".to_owned(), ToString::to_string)
}
