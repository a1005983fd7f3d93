//! From a path to something that can be played: a stage, and the program of its scripts.

use std::path::{Path, PathBuf};

use loiter_compiler::tooling::{decode, files_in, is_script, listed, read_file};
use loiter_compiler::{Build, Code, Compiler, Diagnostic};
use loiter_runtime::bytecode::PROGRAM;
use loiter_runtime::{LoadError, Name, Program, Symbols, limits};

use crate::file::StageFile;
use crate::production::Production;
use crate::read;
use crate::stage::{MOST_ACTORS, Stage};

/// What came of loading.
pub struct Loaded<T> {
    /// `None` if there was an error.
    pub content: Option<T>,
    /// The errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// Things that are worth knowing but are no mistake in a script.
    pub remarks: Vec<String>,
    /// The files that it read or tried to, included scripts too.
    pub files: Vec<PathBuf>,
    /// The content of the symbol files that fit the program.
    pub(crate) symbol_files: Vec<Vec<u8>>,
}

pub(crate) struct Scripts {
    pub program: Program,
    pub symbols: Symbols,
    /// Why each of the scripts that are not in the program is not.
    pub templates: Vec<(Name, Diagnostic)>,
}

/// Whether a file's name says that it is a stage.
pub fn is_stage(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.to_string_lossy().to_lowercase().ends_with(".stage.toml"))
}

/// Where the symbols of a bytecode file are.
pub fn symbols_path(bytecode: &Path) -> PathBuf {
    bytecode.with_added_extension("sym")
}

/// Loads a stage, a script, a built file, or a folder with one of those. `actors` sets the size of
/// the cast.
pub fn load(path: &Path, actors: Option<usize>) -> Loaded<Production> {
    Loaded::by(|loader| {
        if actors.is_some_and(|count| count > MOST_ACTORS) {
            return loader.refuse(path, format!("a stage has at most {MOST_ACTORS} actors"));
        }
        let path = if path.is_dir() { loader.choose_in(path)? } else { path.to_owned() };
        if !is_toml(&path) {
            let all = loader.bare(&path)?;
            return Some(all.improvised(&all.program.scripts().collect::<Vec<_>>(), actors));
        }
        let mut production = loader.staged(&path)?;
        actors.into_iter().for_each(|count| production.stage.resize_cast(count));
        Some(production)
    })
}

/// Loads every stage among some files and folders, and makes one up for each script that is on none.
/// `actors` sets the size of a made-up cast, and the least size of any other.
pub fn load_each(paths: &[PathBuf], actors: Option<usize>) -> Loaded<Vec<Production>> {
    Loaded::by(|loader| {
        let mut productions = Vec::new();
        for path in paths {
            if actors.is_some_and(|count| count > MOST_ACTORS) {
                return loader.refuse(path, format!("a stage has at most {MOST_ACTORS} actors"));
            }
            for file in if path.is_dir() { loader.playable_in(path)? } else { vec![path.clone()] } {
                if is_toml(&file) {
                    let mut production = loader.staged(&file)?;
                    let size = production.stage.actors.len();
                    actors
                        .into_iter()
                        .for_each(|count| production.stage.resize_cast(count.max(size)));
                    productions.push(production);
                } else {
                    let all = loader.bare(&file)?;
                    productions.extend(
                        all.program.scripts().map(|script| all.improvised(&[script], actors)),
                    );
                }
            }
        }
        Some(productions)
    })
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// Loads a bytecode file, with the symbols beside it if there are any.
pub fn load_built(path: &Path) -> Loaded<(Program, Symbols)> {
    Loaded::by(|loader| loader.link(path, None, &[path.to_owned()]))
}

/// The files that a stage lists as its scripts.
pub fn scripts_of(stage: &Path) -> Loaded<Vec<PathBuf>> {
    Loaded::by(|loader| loader.stage_file(stage).map(|(_, file)| script_paths(stage, &file)))
}

impl<T> Loaded<T> {
    pub(crate) fn by(work: impl FnOnce(&mut Loader) -> Option<T>) -> Self {
        let mut loader = Loader::default();
        Self {
            content: work(&mut loader),
            diagnostics: loader.diagnostics,
            remarks: loader.remarks,
            files: loader.files,
            symbol_files: loader.symbol_files,
        }
    }
}

#[derive(Default)]
pub(crate) struct Loader {
    diagnostics: Vec<Diagnostic>,
    pub remarks: Vec<String>,
    files: Vec<PathBuf>,
    symbol_files: Vec<Vec<u8>>,
}

impl Loader {
    fn choose_in(&mut self, folder: &Path) -> Option<PathBuf> {
        let files = files_in(folder).map_or_else(
            |error| self.refuse(folder, format!("the folder cannot be read: {error}")),
            Some,
        )?;
        let (stages, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| is_stage(file));
        let mut found = if stages.is_empty() {
            others.into_iter().filter(|file| is_script(file)).collect()
        } else {
            stages
        };
        let shallowest = found.iter().map(|file| file.iter().count()).min();
        found.retain(|file| Some(file.iter().count()) == shallowest);
        match &found[..] {
            [] => self.refuse(folder, "there is no stage or script in this folder"),
            [_] => found.pop(),
            several => {
                let files = listed(several.iter().map(|file| file.to_string_lossy()));
                self.refuse(folder, format!("this folder has {files}; name the one to play"))
            }
        }
    }

    /// Its stages, and those of its scripts that no stage lists and no script includes.
    fn playable_in(&mut self, folder: &Path) -> Option<Vec<PathBuf>> {
        let files = files_in(folder).map_or_else(
            |error| self.refuse(folder, format!("the folder cannot be read: {error}")),
            Some,
        )?;
        let place = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let (mut playable, scripts): (Vec<_>, Vec<_>) = files
            .into_iter()
            .filter(|file| is_stage(file) || is_script(file))
            .partition(|file| is_stage(file));
        let listed = playable.iter().flat_map(|stage| scripts_of(stage).content).flatten();
        let mut covered: Vec<PathBuf> = listed.map(|path| place(&path)).collect();
        for script in &scripts {
            covered.extend(Compiler::new().path(script).compile().files().skip(1).map(place));
        }
        playable.extend(
            scripts
                .into_iter()
                .filter(|script| !covered.iter().any(|known| place(script).starts_with(known))),
        );
        if playable.is_empty() {
            self.refuse(folder, "there is no stage or script in this folder")
        } else {
            Some(playable)
        }
    }

    fn staged(&mut self, path: &Path) -> Option<Production> {
        let (text, file) = self.stage_file(path)?;
        if file.scripts.get_ref().is_empty() {
            self.diagnostics.push(Diagnostic::in_text(
                Code::BadStage,
                path,
                &text,
                Some(file.scripts.span()),
                "this stage lists no scripts",
            ));
            return None;
        }
        let sources = script_paths(path, &file);
        let scripts = self.scripts(path, &sources)?;
        let stage = read::read(path, &text, &file, &scripts)
            .map_err(|errors| self.diagnostics.extend(errors))
            .ok()?;
        self.remarks.extend(read::unplayed_actions(path, &file, &scripts.program));
        Some(Production {
            program: scripts.program,
            symbols: scripts.symbols.into(),
            stage: Stage { sources, ..stage },
        })
    }

    /// With an empty stage.
    fn bare(&mut self, path: &Path) -> Option<Production> {
        let scripts = self.scripts(path, &[path.to_owned()])?;
        if scripts.program.scripts().len() == 0 {
            self.diagnostics.extend(scripts.templates.into_iter().map(|(_, why)| why));
            return None;
        }
        let stage = Stage { sources: vec![path.to_owned()], ..Stage::default() };
        Some(Production { program: scripts.program, symbols: scripts.symbols.into(), stage })
    }

    fn stage_file(&mut self, path: &Path) -> Option<(String, StageFile)> {
        let text = decode(&self.bytes(path)?);
        let file = toml::from_str(&text).map_err(|error| {
            self.diagnostics.push(Diagnostic::in_text(
                Code::UnreadableFile,
                path,
                &text,
                error.span(),
                error.message().trim(),
            ));
        });
        Some((text, file.ok()?))
    }

    /// Compiles the sources among `paths`, and links them with the built files among them.
    fn scripts(&mut self, owner: &Path, paths: &[PathBuf]) -> Option<Scripts> {
        let (sources, built): (Vec<_>, Vec<_>) =
            paths.iter().cloned().partition(|path| is_script(path) || path.is_dir());
        let build = sources.into_iter().fold(Compiler::new(), Compiler::path).compile();
        self.diagnostics.extend_from_slice(build.diagnostics());
        self.files.extend(build.files().map(PathBuf::from));
        let (program, symbols) = self.link(owner, Some(&build), &built)?;
        Some(Scripts { program, symbols, templates: build.templates().to_vec() })
    }

    fn link(
        &mut self,
        owner: &Path,
        build: Option<&Build>,
        built: &[PathBuf],
    ) -> Option<(Program, Symbols)> {
        let files: Vec<Option<Vec<u8>>> = built.iter().map(|path| self.bytecode(path)).collect();
        let files: Vec<Vec<u8>> = files.into_iter().collect::<Option<_>>()?;
        let output = build.map_or(Some(None), |build| build.output().map(Some))?;
        let all: Vec<&[u8]> = output
            .map(|output| output.bytecode())
            .into_iter()
            .chain(files.iter().map(Vec::as_slice))
            .collect();
        let program = match Program::load_all(&all) {
            Ok(program) => program,
            Err(error) => return self.disagree(owner, &error, output),
        };
        let mut symbols = output
            .and_then(|output| Symbols::load(output.symbols(), &program).ok())
            .unwrap_or_default();
        self.symbol_files.extend(output.map(|output| output.symbols().to_vec()));
        for path in built.iter().map(|path| symbols_path(path)).filter(|path| path.exists()) {
            let bytes = read_file(&path, limits::FILE_BYTES);
            match bytes.map(|bytes| symbols.add(&bytes, &program).map(|()| bytes)) {
                Ok(Ok(bytes)) => self.symbol_files.push(bytes),
                Ok(Err(error @ LoadError::Conflict(_))) => {
                    return self.disagree(owner, &error, output);
                }
                Ok(Err(error)) => {
                    self.remarks.push(format!("{} is not used: {error}", path.display()))
                }
                Err(why) => self.remarks.push(format!("{} is not used: {why}", path.display())),
            }
        }
        Some((program, symbols))
    }

    fn disagree<T>(
        &mut self,
        owner: &Path,
        error: &LoadError,
        output: Option<&loiter_compiler::Output>,
    ) -> Option<T> {
        let spelling = || {
            let (LoadError::Conflict(name), Some(output)) = (error, output) else { return None };
            let symbols =
                Symbols::load(output.symbols(), &Program::load(output.bytecode()).ok()?).ok()?;
            Some(format!(" (`{}`)", symbols.name(*name)?))
        };
        let message = format!(
            "these scripts cannot be loaded together: {error}{}",
            spelling().unwrap_or_default()
        );
        let hint =
            "Build them together from their sources, and the compiler will point at the cells.";
        self.diagnostics
            .push(Diagnostic::in_text(Code::ScopeConflict, owner, "", None, message).hint(hint));
        None
    }

    /// The bytes of a file that loads on its own.
    fn bytecode(&mut self, path: &Path) -> Option<Vec<u8>> {
        let bytes = self.bytes(path)?;
        match Program::load(&bytes) {
            Ok(_) => Some(bytes),
            Err(error) if PROGRAM.recognises(&bytes) => self.refuse(path, error.to_string()),
            Err(_) if is_script(path) => self.refuse(path, "this is a script, and not what `loiter build` makes of one"),
            Err(_) => self.refuse(path, "this is neither Loiter bytecode nor a script (.csv, .tsv, .rules, .xlsx, .xls, .ods)"),
        }
    }

    pub fn bytes(&mut self, path: &Path) -> Option<Vec<u8>> {
        self.files.push(path.to_owned());
        read_file(path, limits::FILE_BYTES).map_or_else(|why| self.refuse(path, why), Some)
    }

    pub fn refuse<T>(&mut self, path: &Path, why: impl Into<String>) -> Option<T> {
        self.diagnostics.push(Diagnostic::in_text(Code::UnreadableFile, path, "", None, why));
        None
    }
}

fn script_paths(stage: &Path, file: &StageFile) -> Vec<PathBuf> {
    let folder = stage.parent().unwrap_or(Path::new(""));
    file.scripts
        .get_ref()
        .iter()
        .map(|name| folder.join(name.get_ref().replace('\\', "/")))
        .collect()
}
