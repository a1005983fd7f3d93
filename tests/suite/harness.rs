//! Compiles scripts, runs the command, and rolls dice.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use loiter_compiler::{Build, Compiler};
use loiter_runtime::{Program, Symbols};
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::Value as Json;
use tempfile::TempDir;

/// A path in the repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// What a folder of the repository holds, sorted. Never nothing.
pub fn listing(folder: &str) -> Vec<PathBuf> {
    let entries = project(folder).read_dir().unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty(), "{folder} is empty");
    paths
}

/// A file of other people's that may not be copied here. `None`, and says so, if it is absent.
pub fn outside(name: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("LOITER_OUTSIDE");
    let path = folder.map_or_else(|| project("../shared/outside"), PathBuf::from).join(name);
    if !path.exists() {
        // Not `eprintln`, whose output the test runner hides.
        let notice = format!("skipped: $LOITER_OUTSIDE has no {name}\n");
        _ = std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes());
    }
    path.exists().then_some(path)
}

/// How many seeds a property test tries. `LOITER_EFFORT=100` tries a hundred times as many.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("LOITER_EFFORT").map_or(1, |times| times.parse().unwrap())
}

/// Builds the text form as the script `test`.
pub fn build(rules: &str) -> Build {
    Compiler::new().source("test.rules", rules).compile()
}

pub fn load(build: &Build) -> (Program, Symbols) {
    let errors: Vec<String> = build.diagnostics().iter().map(|error| error.render(false)).collect();
    let output = build.output().unwrap_or_else(|| panic!("{}", errors.concat()));
    let program = Program::load(output.bytecode()).unwrap();
    let symbols = Symbols::load(output.symbols(), &program).unwrap();
    (program, symbols)
}

pub fn program(rules: &str) -> Program {
    load(&build(rules)).0
}

/// A folder in which to run the command.
pub struct Desk(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, content)| desk.write(name, content));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn loiter(&self, arguments: &str) -> Ran {
        loiter_in(self.0.path(), arguments)
    }
}

/// A copy of `scripts`, with some text put at the top of one file.
pub fn scripts_with(file: &str, text: &str) -> Desk {
    let (desk, scripts) = (Desk::with(&[]), project("scripts"));
    for path in loiter_compiler::tooling::files_in(&scripts).unwrap() {
        let name = path.strip_prefix(&scripts).unwrap().to_str().unwrap();
        desk.write(name, fs::read(&path).unwrap());
    }
    desk.write(file, [text.as_bytes(), &desk.read(file)].concat());
    desk
}

/// `arguments` are separated by spaces.
pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_loiter"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

pub fn loiter_in(folder: &Path, arguments: &str) -> Ran {
    let output = command(folder, arguments).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code().unwrap(), out, err }
}

impl Ran {
    #[track_caller]
    pub fn fine(self) -> Self {
        assert_eq!(self.status, 0, "{}{}", self.out, self.err);
        self
    }

    /// Asserts the status, and that standard error says this.
    #[track_caller]
    pub fn refused(&self, status: i32, words: &str) {
        assert!(self.status == status && self.err.contains(words), "{self:#?}");
    }

    pub fn json(&self) -> Vec<Json> {
        json_lines(&self.out)
    }

    pub fn events(&self, kind: &str) -> Vec<Json> {
        self.json().into_iter().filter(|line| line["event"] == kind).collect()
    }
}

pub fn json_lines(text: &str) -> Vec<Json> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// One case of a file in which each begins with a line `=== title`.
pub struct Case {
    pub title: String,
    /// The name and content of each part. A line `--- name` begins one; the first is `test.rules`.
    pub parts: Vec<(String, String)>,
}

pub fn cases(folder: &str) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for path in listing(folder) {
        for line in fs::read_to_string(&path).unwrap().lines() {
            if let Some(title) = line.strip_prefix("=== ") {
                let title = format!("{}: {title}", path.file_name().unwrap().display());
                cases.push(Case { title, parts: vec![("test.rules".into(), String::new())] });
                continue;
            }
            let parts = &mut cases.last_mut().expect("a file begins with a title").parts;
            match line.strip_prefix("--- ") {
                Some(name) => parts.push((name.into(), String::new())),
                None => parts.last_mut().unwrap().1 += &format!("{line}\n"),
            }
        }
    }
    cases
}

pub struct Dice(Pcg64Mcg);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.0.next_u64() % count as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn pick_any<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        (!choices.is_empty()).then(|| self.pick(choices))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }
}
