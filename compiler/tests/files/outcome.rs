//! What the compiler makes of a file.

use loiter_compiler::{Build, Compiler, Diagnostic, Severity};

pub fn compile(name: &str, content: impl AsRef<[u8]>) -> Build {
    Compiler::new().source(name, content.as_ref()).compile()
}

#[track_caller]
pub fn bytecode(name: &str, content: impl AsRef<[u8]>) -> Vec<u8> {
    let build = compile(name, content);
    let told: String = build.diagnostics().iter().map(|found| found.render(false)).collect();
    build.output().unwrap_or_else(|| panic!("{name} does not compile:\n{told}")).bytecode().to_vec()
}

pub fn diagnosed_errors(name: &str, content: impl AsRef<[u8]>) -> Vec<Diagnostic> {
    let mut found = compile(name, content).diagnostics().to_vec();
    found.retain(|found| found.severity() == Severity::Error);
    found
}

/// Each error as its code and its cell or line, such as `date-cell C3`.
pub fn errors(name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    let brief = |error: &Diagnostic| {
        let (code, place) = (error.code().as_str(), error.place());
        let at = place.cell().or(place.row().map(|line| line.to_string()));
        at.map_or(code.to_owned(), |at| format!("{code} {at}"))
    };
    diagnosed_errors(name, content).iter().map(brief).collect()
}

/// The whole file is turned down, with one error that has these words.
#[track_caller]
pub fn assert_refused(name: &str, content: impl AsRef<[u8]>, words: &str) {
    let errors = diagnosed_errors(name, content);
    let told: Vec<String> = errors.iter().map(|error| error.render(false)).collect();
    assert!(told.len() == 1 && told[0].contains(words), "{name}: {words}: {told:#?}");
}
