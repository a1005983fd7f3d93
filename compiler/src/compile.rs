//! The passes, in order.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use loiter_runtime::Name;
use loiter_runtime::bytecode::{PROGRAM, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cell::Origin;
use crate::check::{Coverage, check, find_real_time, has_visitors};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::emit::emit;
use crate::ir::Script;
use crate::names::{Names, Word};
use crate::patch::{Released, losses};
use crate::read::{Encoding, files_in, is_dead_link, is_script, unreadable};
use crate::resolve::{DocumentId, Library, Resolved, check_agreement, identity, resolve};
use crate::spelling::{folded, id_of};
use crate::tuning::{Knob, WrittenParam};
use crate::write::{SourceLine, lines_of};

/// A list of sources to compile as one build.
#[derive(Clone, Debug, Default)]
pub struct Compiler {
    paths: Vec<PathBuf>,
    overlay: BTreeMap<PathBuf, Vec<u8>>,
    encoding: Option<Encoding>,
    coverage: Coverage,
    released: Option<Released>,
    tuned: Vec<(Knob, f64)>,
}

/// What came of compiling.
#[derive(Clone, Debug)]
pub struct Build {
    diagnostics: Vec<Diagnostic>,
    notes: Vec<String>,
    output: Option<Output>,
    files: Vec<PathBuf>,
    templates: Vec<(Name, Diagnostic)>,
    lines: Vec<SourceLine>,
    params: Vec<WrittenParam>,
}

/// The files of a build that had no errors. The same sources always give the same bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    bytecode: Vec<u8>,
    symbols: Vec<u8>,
}

impl Compiler {
    /// A compiler with no sources yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a script file, or all those in and below a folder. What they include is found by itself.
    #[must_use]
    pub fn path(mut self, path: impl Into<PathBuf>) -> Self {
        self.paths.push(path.into());
        self
    }

    /// Adds a script file whose content is in memory. Its name gives its format, and says where to
    /// look for what it includes: among the other sources first, then on disk.
    #[must_use]
    pub fn source(mut self, path: impl Into<PathBuf>, content: impl Into<Vec<u8>>) -> Self {
        let path = path.into();
        self.overlay.insert(identity(&path), content.into());
        self.path(path)
    }

    /// Names the code page of the text files that are not UTF-8 and have no byte-order mark. Without
    /// one, such a file is read only if it seems to be Windows-1252 or Shift-JIS, with a
    /// [note](Build::notes).
    #[must_use]
    pub fn encoding(mut self, encoding: impl Into<Option<Encoding>>) -> Self {
        self.encoding = encoding.into();
        self
    }

    /// Has it also report what saves from an earlier build would lose. Not part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn against(self, released: Option<Released>) -> Self {
        Self { released, ..self }
    }

    /// Gives some params these numbers, in place of what is written. Not part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn tuned(self, tuned: Vec<(Knob, f64)>) -> Self {
        Self { tuned, ..self }
    }

    /// Says that the sources are only some of the game's, so that nothing is missed among them.
    pub(crate) fn part(self, has_visitors: bool) -> Self {
        Self { coverage: Coverage::Part { has_visitors }, ..self }
    }

    /// Reads, checks and compiles the sources. One run reports every mistake that it can.
    pub fn compile(&self) -> Build {
        let (mut report, mut names) = (Vec::new(), Names::default());
        let mut library = Library::new(&self.overlay);
        library.encoding = self.encoding;
        let listed = self.load(&mut library, &mut report);
        library.link(&mut report);
        let Resolution { scripts, parts, templates } =
            resolve_all(&library, &listed, (self.coverage, &self.tuned), &mut names, &mut report);
        check_agreement(&scripts, &parts, &names, &mut report);
        report.append(&mut names.collisions);
        let (bytecode, symbols) = emit(&scripts, &names, &mut report);

        let is_sound = report.iter().all(|diagnostic| diagnostic.severity() < Severity::Error);
        if let Some(released) = self.released.as_ref().filter(|_| is_sound)
            && let Ok(image) = PROGRAM.read(&bytecode)
        {
            report.extend(losses(released, &scripts, &image.scripts, &names));
        }
        let mut params: Vec<_> = scripts.iter().flat_map(|it| it.params.iter().cloned()).collect();
        params.sort_by_cached_key(WrittenParam::position);
        params.dedup_by_key(|param| param.position());
        Build {
            params,
            diagnostics: tidy(report),
            notes: library.notes,
            output: is_sound.then_some(Output { bytecode, symbols }),
            files: library.files.into_iter().chain(library.missing).collect(),
            templates,
            lines: lines_of(scripts.iter().chain(&parts), &names),
        }
    }

    /// The scripts that were asked for, each once.
    fn load(&self, library: &mut Library, report: &mut Vec<Diagnostic>) -> Vec<DocumentId> {
        let mut listed = Vec::new();
        for path in &self.paths {
            let files = if path.is_dir() { scripts_in(path) } else { Ok(vec![path.clone()]) };
            for file in files.map_err(|error| report.push(error)).into_iter().flatten() {
                listed.extend(library.load(&file, report));
            }
        }
        let mut seen = FxHashSet::default();
        listed.retain(|&id| seen.insert(id));
        listed
    }
}

impl Build {
    /// The errors and warnings, by file and place.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// What is worth telling the user but is no mistake, in sentences that name the file: which files
    /// were read on a guess at their encoding.
    pub fn notes(&self) -> impl ExactSizeIterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }

    /// `None` if there was an error.
    pub fn output(&self) -> Option<&Output> {
        self.output.as_ref()
    }

    /// What a build script should watch: every file that was read, included ones too, and then the
    /// places where a missing include was looked for.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    /// The scripts that run only when included, and why. Not part of the public API.
    #[doc(hidden)]
    pub fn templates(&self) -> &[(Name, Diagnostic)] {
        &self.templates
    }

    /// The values that count, each once, from the end of each file. Not part of the public API.
    #[doc(hidden)]
    pub fn params(&self) -> &[WrittenParam] {
        &self.params
    }

    /// The lines of its scripts. Not part of the public API.
    #[doc(hidden)]
    pub fn lines(&self) -> &[SourceLine] {
        &self.lines
    }
}

impl Output {
    /// For [`loiter_runtime::Program::load`].
    pub fn bytecode(&self) -> &[u8] {
        &self.bytecode
    }

    /// For [`loiter_runtime::Symbols::load`].
    pub fn symbols(&self) -> &[u8] {
        &self.symbols
    }
}

fn scripts_in(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut files = files_in(folder)
        .map_err(|error| unreadable(folder, format!("the folder cannot be read: {error}")))?;
    // A dead link with a folder's kind of name may stand for any number of scripts.
    files.retain(|file| is_script(file) || (file.extension().is_none() && is_dead_link(file)));
    if files.is_empty() {
        Err(unreadable(folder, "there are no scripts in this folder"))
    } else {
        Ok(files)
    }
}

struct Resolution {
    /// Those that can run.
    scripts: Vec<Script>,
    /// Those that compile, but make no sense alone.
    parts: Vec<Script>,
    /// Why each that cannot run does so only when included.
    templates: Vec<(Name, Diagnostic)>,
}

fn resolve_all(
    library: &Library,
    listed: &[DocumentId],
    (mut coverage, tuned): (Coverage, &[(Knob, f64)]),
    names: &mut Names,
    report: &mut Vec<Diagnostic>,
) -> Resolution {
    let (included, mut scripts, mut templates) = (library.included(), Vec::new(), Vec::new());
    let (mut by_name, mut is_outermost) = (FxHashMap::default(), Vec::new());
    for &id in listed {
        let (document, mut errors) = (&library.documents[id], Vec::new());
        let merged = library.merge(id, report);
        let why_not = match resolve(&merged, tuned, names, &mut errors) {
            Resolved::Script(mut script) => {
                find_real_time(&merged, &mut script);
                if let Some(first) = by_name.insert(folded(&document.name), document.origin.whole())
                {
                    let message = format!(
                        "there is another script named `{}`, in {}",
                        document.name,
                        first.cell.origin.path.display()
                    );
                    report.push(
                        Diagnostic::new(Code::Duplicate, document.origin.whole(), message)
                            .hint("Rename or remove one."),
                    );
                }
                is_outermost.push(!included.contains(&id));
                scripts.push(*script);
                None
            }
            Resolved::Template { param, unfilled } => {
                errors.extend(unfilled);
                let message = format!(
                    "`{}` is a template, because the param `{}` has no value",
                    document.name,
                    param.text()
                );
                Some(
                    Diagnostic::new(Code::UnknownParam, param, message)
                        .hint("Give it one, or include this script from one that does."),
                )
            }
            Resolved::Broken => errors.first().cloned(),
        };
        templates.extend(why_not.map(|why| (id_of(&document.name), why)));
        // A part may lean on the roles and declarations of its includer, where its mistakes show.
        if !included.contains(&id) || merged.incomplete {
            report.append(&mut errors);
        }
    }
    if coverage == Coverage::Whole && report.iter().any(|it| it.severity() == Severity::Error) {
        coverage = Coverage::Part { has_visitors: library.documents.iter().any(has_visitors) };
    }
    report.extend(check(&scripts.iter().zip(is_outermost).collect::<Vec<_>>(), coverage, names));
    let lasting: Vec<LastingNames> = scripts.iter().map(lasting_names).collect();
    let mut includers: FxHashMap<&Origin, Vec<&LastingNames>> = FxHashMap::default();
    for (script, lasting) in scripts.iter().zip(&lasting) {
        for part in script.precedence.keys().filter(|&origin| *origin != script.origin) {
            includers.entry(part).or_default().push(lasting);
        }
    }
    let includers_of = |script: &Script| includers.get(&*script.origin).map_or(&[][..], |it| it);
    let reasons: Vec<_> =
        scripts.iter().map(|script| why_only_a_part(script, includers_of(script), names)).collect();
    let mut resolution = Resolution { scripts: Vec::new(), parts: Vec::new(), templates };
    for (script, reason) in scripts.into_iter().zip(reasons) {
        let list = if reason.is_some() { &mut resolution.parts } else { &mut resolution.scripts };
        resolution.templates.extend(reason.map(|why| (id_of(names.spelling(script.name)), why)));
        list.push(script);
    }
    resolution
}

/// Those of a script's facts and counters that outlast a scene.
type LastingNames = FxHashSet<Word>;

fn lasting_names(script: &Script) -> LastingNames {
    let lasting =
        script.relations.iter().filter(|it| !matches!(it.scope, Scope::Scene | Scope::Prop));
    lasting.map(|relation| relation.name).collect()
}

fn why_only_a_part(
    script: &Script,
    includers: &[&LastingNames],
    names: &Names,
) -> Option<Diagnostic> {
    let name = names.spelling(script.name);
    if script.rules.is_empty() && !script.lines.is_empty() {
        let message = format!("`{name}` has lines, but no rules");
        return Some(
            Diagnostic::new(Code::NoTable, script.origin.whole(), message)
                .hint("Include it from a script whose rules ask for them."),
        );
    }
    let borrowed = script.relations.iter().find(|relation| {
        !relation.declared && includers.iter().any(|lasting| lasting.contains(&relation.name))
    })?;
    let message =
        format!("`{name}` relies on its includer to declare `{}`", names.spelling(borrowed.name));
    Some(
        Diagnostic::new(Code::ScopeConflict, borrowed.spot.clone(), message)
            .hint("To play it alone, declare that here too."),
    )
}

/// Sorts by place, and drops the repeats that come of including one script in several.
fn tidy(mut report: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let key = |diagnostic: &Diagnostic| {
        let (cell, span) = (&diagnostic.spot.cell, diagnostic.spot.span);
        (
            cell.origin.clone(),
            cell.row,
            cell.column,
            cell.lead.len(),
            span,
            diagnostic.code(),
            diagnostic.message().to_owned(),
        )
    };
    report.sort_by_cached_key(key);
    report.dedup_by(|a, b| key(a) == key(b));
    report
}
