//! From a path to something that can be played: a stage, and the program of its scripts.

mod folders;
mod language;
mod link;
mod lists;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use loiter_compiler::tooling::{decode, id_of, read_file};
use loiter_compiler::{Code, Diagnostic, Encoding};
use loiter_runtime::bytecode::{SYMBOLS, SymbolImage};
use loiter_runtime::{Name, Program, Symbols, limits};
use rustc_hash::{FxHashMap, FxHashSet};

pub use language::load_language;

use crate::file::{Mistake, Source, StageFile};
use crate::production::Production;
use crate::read::{self, MOST_DIAGNOSTICS};
use crate::scripts::Scripts;
use crate::stage::{MOST_ACTORS, Notes, Stage};
use crate::warnings::{Need, Warning, review};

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
    symbol_files: Vec<Vec<u8>>,
    /// The offers about which the stages know more than the compiler.
    settled_offers: FxHashSet<Name>,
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
/// the cast, and `encoding` the code page of the files that are not in UTF-8.
pub fn load(path: &Path, actors: Option<usize>, encoding: Option<Encoding>) -> Loaded<Production> {
    Loaded::by(|loader| {
        loader.encoding = encoding;
        if actors.is_some_and(|count| count > MOST_ACTORS) {
            return loader.refuse(path, format!("a stage has at most {MOST_ACTORS} actors"));
        }
        let path = if path.is_dir() { loader.choose_in(path)? } else { path.to_owned() };
        if !is_toml(&path) {
            let all = loader.bare(&path)?;
            return Some(all.improvised(&all.program.images().collect::<Vec<_>>(), actors));
        }
        let mut production = loader.staged(&path, |_| actors)?;
        loader.warn(std::slice::from_mut(&mut production));
        Some(production)
    })
}

/// Loads every stage among some files and folders, and makes one up for each script that is on none.
/// `actors` sets the size of a made-up cast, and the least size of any other.
pub fn load_each(
    paths: &[PathBuf],
    actors: Option<usize>,
    encoding: Option<Encoding>,
) -> Loaded<Vec<Production>> {
    Loaded::by(|loader| {
        loader.encoding = encoding;
        let mut productions = Vec::new();
        for path in paths {
            if actors.is_some_and(|count| count > MOST_ACTORS) {
                return loader.refuse(path, format!("a stage has at most {MOST_ACTORS} actors"));
            }
            for file in if path.is_dir() { loader.playable_in(path)? } else { vec![path.clone()] } {
                if is_toml(&file) {
                    productions.push(loader.staged(&file, |size| Some(actors?.max(size)))?);
                } else {
                    let all = loader.bare(&file)?;
                    productions.extend(
                        all.program.images().map(|script| all.improvised(&[script], actors)),
                    );
                }
            }
        }
        loader.warn(&mut productions);
        Some(productions)
    })
}

/// Loads each stage, only for what there is to say about it.
pub(crate) fn check_stages<'a>(
    stages: impl Iterator<Item = &'a PathBuf>,
    encoding: Option<Encoding>,
) -> Loaded<()> {
    Loaded::by(|loader| {
        loader.encoding = encoding;
        stages.for_each(|stage| drop(loader.staged(stage, |_| None)));
        loader.warn(&mut []);
        Some(())
    })
}

/// The same for each name of one file.
pub(crate) fn place(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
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
    Loaded::by(|loader| loader.stage_file(stage).map(|(source, file)| script_paths(&source, &file)))
}

impl<T> Loaded<T> {
    /// What comes of some work that loads.
    pub fn by(work: impl FnOnce(&mut Loader) -> Option<T>) -> Self {
        let mut loader = Loader::default();
        let content = work(&mut loader);
        loader.diagnostics.retain(|found| !is_settled(found, &loader.settled_offers));
        Self {
            content,
            diagnostics: loader.diagnostics,
            remarks: loader.remarks,
            files: loader.files,
            symbol_files: loader.symbol_files,
            settled_offers: loader.settled_offers,
        }
    }

    /// Whether a warning of the compiler's is about an offer that a stage adds.
    pub(crate) fn settles(&self, found: &Diagnostic) -> bool {
        is_settled(found, &self.settled_offers)
    }
}

fn is_settled(found: &Diagnostic, offers: &FxHashSet<Name>) -> bool {
    found.offer().is_some_and(|offer| offers.contains(&id_of(offer)))
}

impl Loaded<Production> {
    /// A symbol file for a recording of it, which also has the words that only the stage knows.
    pub fn symbol_file(&self) -> Vec<u8> {
        let mut all = SymbolImage::default();
        for image in self.symbol_files.iter().filter_map(|file| SYMBOLS.read(file).ok()) {
            all.names.extend(image.names);
            all.scripts.extend(image.scripts);
        }
        let mut words: Vec<_> =
            self.content.iter().flat_map(|all| all.stage.names.values()).collect();
        words.sort();
        all.names.extend(words.into_iter().cloned());
        SYMBOLS.write(&all)
    }
}

/// Gathers what there is to say while something loads.
#[derive(Default)]
pub struct Loader {
    diagnostics: Vec<Diagnostic>,
    /// As in [`Loaded`].
    pub remarks: Vec<String>,
    files: Vec<PathBuf>,
    symbol_files: Vec<Vec<u8>>,
    encoding: Option<Encoding>,
    builds: FxHashMap<Vec<PathBuf>, Option<Rc<Scripts>>>,
    /// One for each stage file that has loaded, in order.
    pending: Vec<Pending>,
    met: FxHashSet<Need>,
    /// Of the stage that is being loaded.
    fingerprint: DefaultHasher,
    settled_offers: FxHashSet<Name>,
}

/// A stage's warnings wait until all stages are loaded, since one may try what another leaves out.
struct Pending {
    source: Source,
    warnings: Vec<Warning>,
    idle: Vec<(Name, String)>,
}

impl Loader {
    /// `cast` is told the size of the stage's cast, and may give another.
    fn staged(&mut self, path: &Path, cast: impl Fn(usize) -> Option<usize>) -> Option<Production> {
        self.fingerprint = DefaultHasher::new();
        let (mut source, mut file) = self.stage_file(path)?;
        if file.scripts.get_ref().is_empty() {
            let mistake = Mistake::at(file.scripts.span(), "this stage lists no scripts");
            self.diagnostics.push(source.diagnostic(Code::BadStage, mistake));
            return None;
        }
        let sources = script_paths(&source, &file);
        let scripts = self.scripts(path, &sources)?;
        self.add_lists(&mut source, &mut file, &scripts)?;
        let (mut stage, words) = read::read(&source, &file, &scripts)
            .map_err(|errors| self.diagnostics.extend(errors))
            .ok()?;
        match cast(stage.actors.len()).filter(|&count| count != stage.actors.len()) {
            Some(count) => stage.resize_cast(count),
            None => stage.file = Some(path.into()),
        }
        let mut production = Production::new(
            &scripts,
            Stage { sources: sources.into(), encoding: self.encoding, ..stage },
        );
        let unmade = self.diagnostics.iter().filter(|found| found.code() == Code::NeverOffered);
        let review = review(
            &production,
            &file,
            &words,
            &unmade.filter_map(Diagnostic::offer).map(id_of).collect(),
        );
        self.settled_offers.extend(production.added_offers());
        let notes = Arc::make_mut(&mut production.stage.notes);
        (notes.namesakes, notes.fingerprint) = (review.namesakes, self.fingerprint.finish());
        let remark = |name| format!("{} lists `{name}`, which no script plays", path.display());
        self.remarks.extend(review.unplayed.iter().map(remark));
        self.met.extend(review.met);
        self.pending.push(Pending { source, warnings: review.warnings, idle: review.idle });
        Some(production)
    }

    /// Gives the warnings that no other stage excuses, and tells `productions` what cannot start.
    fn warn(&mut self, productions: &mut [Production]) {
        let mut staged = productions.iter_mut().filter(|it| !it.stage.is_improvised);
        for Pending { source, mut warnings, mut idle } in self.pending.drain(..) {
            idle.retain(|&(script, _)| !self.met.contains(&Need::Start(script)));
            self.remarks
                .extend(idle.iter().map(|(_, why)| format!("in {}, {why}", source.path.display())));
            warnings.retain(|warning| warning.excuse.is_none_or(|need| !self.met.contains(&need)));
            if let Some(production) = staged.next() {
                let Notes { unplayable, .. } = Arc::make_mut(&mut production.stage.notes);
                unplayable.extend(warnings.iter().filter_map(|warning| warning.unplayable));
            }
            let told = warnings.into_iter().take(MOST_DIAGNOSTICS);
            self.diagnostics.extend(told.map(|it| source.diagnostic(it.code, it.mistake)));
        }
    }

    /// With an empty stage.
    fn bare(&mut self, path: &Path) -> Option<Production> {
        let scripts = self.scripts(path, &[path.to_owned()])?;
        if scripts.program.scripts().len() == 0 {
            self.diagnostics.extend(scripts.templates.iter().map(|(_, why)| why.clone()));
            return None;
        }
        let stage = Stage {
            sources: [path.to_owned()].into(),
            encoding: self.encoding,
            ..Stage::default()
        };
        Some(Production::new(&scripts, stage))
    }

    fn stage_file(&mut self, path: &Path) -> Option<(Source, StageFile)> {
        let source = Source::new(path, decode(&self.stage_bytes(path)?));
        let file = StageFile::parse(&source.text).map_err(|mistakes| {
            let told = mistakes.into_iter().take(MOST_DIAGNOSTICS);
            self.diagnostics.extend(told.map(|it| source.diagnostic(Code::UnreadableFile, it)));
        });
        Some((source, file.ok()?))
    }

    /// A file's content, or else an error is noted.
    pub fn bytes(&mut self, path: &Path) -> Option<Vec<u8>> {
        self.files.push(path.to_owned());
        read_file(path, limits::FILE_BYTES).map_or_else(|why| self.refuse(path, why), Some)
    }

    /// The same for a stage's file or sheet.
    fn stage_bytes(&mut self, path: &Path) -> Option<Vec<u8>> {
        self.bytes(path).inspect(|bytes| (path, bytes).hash(&mut self.fingerprint))
    }

    /// Notes an error about a whole file.
    pub fn refuse<T>(&mut self, path: &Path, why: impl Into<String>) -> Option<T> {
        self.diagnostics.push(Diagnostic::in_text(Code::UnreadableFile, path, "", None, why));
        None
    }
}

fn script_paths(source: &Source, file: &StageFile) -> Vec<PathBuf> {
    file.scripts.get_ref().iter().map(|name| source.beside(name.get_ref())).collect()
}
