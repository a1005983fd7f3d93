//! Compiles a stage's scripts, and links them with its built files.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use loiter_compiler::tooling::{is_script, read_file};
use loiter_compiler::{Build, Code, Compiler, Diagnostic};
use loiter_runtime::bytecode::PROGRAM;
use loiter_runtime::{LoadError, Program, Symbols, limits};

use super::{Loader, symbols_path};
use crate::scripts::Scripts;

impl Loader {
    /// Stages that list the same files share one build of them.
    pub(super) fn scripts(&mut self, owner: &Path, paths: &[PathBuf]) -> Option<Rc<Scripts>> {
        let places: Vec<PathBuf> = paths.iter().map(|path| super::place(path)).collect();
        if let Some(known) = self.builds.get(&places) {
            return known.clone();
        }
        let scripts = self.compile(owner, paths).map(Rc::new);
        self.builds.insert(places, scripts.clone());
        scripts
    }

    /// Compiles the sources among `paths`, and links them with the built files among them.
    fn compile(&mut self, owner: &Path, paths: &[PathBuf]) -> Option<Scripts> {
        let (sources, built): (Vec<_>, Vec<_>) =
            paths.iter().cloned().partition(|path| is_script(path) || path.is_dir());
        let build = sources
            .into_iter()
            .fold(Compiler::new().encoding(self.encoding), Compiler::path)
            .compile();
        self.diagnostics.extend_from_slice(build.diagnostics());
        self.remarks.extend(build.notes().map(str::to_owned));
        self.files.extend(build.files().map(PathBuf::from));
        let (program, symbols) = self.link(owner, Some(&build), &built)?;
        let scripts = Scripts::new(program, symbols, build.templates().to_vec());
        Some(Scripts { params: build.params().to_vec(), ..scripts })
    }

    pub(crate) fn link(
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
}
