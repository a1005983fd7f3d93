//! Compiles script files as they load.

use std::path::Path;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use bevy_asset::{AssetServer, AssetServerMode};
use loiter_compiler::Compiler;
use loiter_compiler::tooling::EXTENSIONS;

use crate::asset::{Build, Scripts};
use crate::stamps::Stamp;

/// A typed load finds its loader whatever the extension, but the asset processor goes by that alone. So
/// only then are any claimed, and none that another plugin has.
pub(crate) fn free_extensions(server: &AssetServer) -> Vec<&'static str> {
    let is_free = |extension: &&str| {
        let found = pin!(server.get_asset_loader_with_extension(extension));
        matches!(found.poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(Err(_)))
    };
    match server.mode() {
        AssetServerMode::Processed => EXTENSIONS.into_iter().filter(is_free).collect(),
        AssetServerMode::Unprocessed => Vec::new(),
    }
}

/// The compiler finds includes on disk, beside `path`.
pub(crate) fn compile(path: &Path, bytes: Vec<u8>) -> Scripts {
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
    Scripts { build: build.into(), on_disk: None, files }
}
