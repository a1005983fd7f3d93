//! Compiles scripts for the importer, and again when they change while a game runs from the editor.

use std::fs;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use godot::classes::Engine;
use godot::prelude::*;
use loiter_compiler::tooling::{decode, files_in, is_script, read_file};
use loiter_compiler::{Compiler, Severity, limits};
use rustc_hash::FxHasher;

use crate::scripts::LoiterScripts;

#[derive(Default)]
struct Made {
    /// The bytecode and the symbols.
    files: Option<[Vec<u8>; 2]>,
    errors: Vec<String>,
    warnings: Vec<String>,
    inputs: Vec<PathBuf>,
}

#[godot_api(secondary)]
impl LoiterScripts {
    /// Makes it afresh from a file, and logs the errors and warnings. Only the editor has this.
    #[func]
    pub fn compile(&mut self, source: GString) {
        let path = on_disk(&source);
        let made = match path.extension().and_then(|it| it.to_str()) {
            Some("loiter") => built(&path),
            Some("scripts") => listed(&path),
            _ => compiled(std::slice::from_ref(&path)),
        };
        let root = on_disk(&"res://".into()).to_string_lossy().into_owned();
        let local = |text: &str| GString::from(&text.replace(&root, "res://"));
        made.warnings.iter().for_each(|it| godot_warn!("{}", local(it)));
        self.errors = made.errors.iter().map(|it| local(it)).collect();
        self.errors.as_slice().iter().for_each(|it| godot_error!("{it}"));
        [self.bytecode, self.symbols] = made.files.unwrap_or_default().map(PackedByteArray::from);
        self.inputs =
            made.inputs.iter().chain([&path]).map(|it| local(&it.to_string_lossy())).collect();
        (self.source, self.checksum) = (source, self.checksum_now());
    }

    /// Whether any of its files has changed since, an included one too. Only the editor has this.
    #[func]
    pub fn is_stale(&self) -> bool {
        on_disk(&self.source).is_file() && self.checksum_now() != self.checksum
    }
}

impl LoiterScripts {
    pub fn checksum_now(&self) -> i64 {
        let mut hasher = FxHasher::default();
        for path in self.inputs.as_slice().iter().map(on_disk) {
            if path.is_dir() {
                let scripts = files_in(&path).into_iter().flatten().filter(|file| is_script(file));
                scripts.for_each(|file| file.file_name().hash(&mut hasher));
            } else {
                fs::read(path).ok().hash(&mut hasher);
            }
        }
        hasher.finish() as i64
    }
}

fn on_disk(path: &GString) -> PathBuf {
    let settings = Engine::singleton().get_singleton("ProjectSettings");
    let whole = settings.map(|mut it| it.call("globalize_path", &[path.to_variant()]).to_string());
    whole.unwrap_or_default().into()
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    read_file(path, limits::FILE_BYTES).map_err(|why| format!("{}: {why}", path.display()))
}

fn built(path: &Path) -> Made {
    let symbols = path.with_added_extension("sym");
    let files = read(path).and_then(|bytecode| {
        let symbols = read(&symbols)?;
        let loaded = loiter_dynamic::load(&[(&bytecode, &symbols)]);
        loaded.map(|_| [bytecode, symbols]).map_err(|why| format!("{}: {why}", path.display()))
    });
    let errors = files.as_ref().err().cloned().into_iter().collect();
    Made { files: files.ok(), errors, inputs: vec![symbols], ..Made::default() }
}

/// Each line names a script or a folder, from where the list is.
fn listed(path: &Path) -> Made {
    let text = match read(path) {
        Ok(bytes) => decode(&bytes),
        Err(why) => return Made { errors: vec![why], ..Made::default() },
    };
    let names = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
    let place = |name: &str| match name.starts_with("res://") {
        true => on_disk(&name.into()),
        false => path.with_file_name(name.replace('\\', "/")),
    };
    match &names.map(place).collect::<Vec<_>>()[..] {
        [] => Made {
            errors: vec![format!("{}: it names no script or folder", path.display())],
            ..Made::default()
        },
        paths => compiled(paths),
    }
}

fn compiled(paths: &[PathBuf]) -> Made {
    let build = paths.iter().fold(Compiler::new(), Compiler::path).compile();
    let told = |severity| {
        let found = build.diagnostics().iter().filter(move |it| it.severity() == severity);
        found.map(|it| it.render(false))
    };
    let mut inputs: Vec<PathBuf> = build.files().map(PathBuf::from).chain(paths.to_vec()).collect();
    if build.output().is_none() {
        // The mistake may be an include that has yet to be written.
        inputs.extend(build.files().filter_map(Path::parent).map(PathBuf::from));
    }
    inputs.sort();
    inputs.dedup();
    Made {
        files: build.output().map(|it| [it.bytecode().into(), it.symbols().into()]),
        errors: told(Severity::Error).collect(),
        warnings: told(Severity::Warning).chain(build.notes().map(str::to_owned)).collect(),
        inputs,
    }
}
