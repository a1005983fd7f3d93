//! `loiter debug`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use loiter_compiler::tooling::is_script;
use loiter_debugger::{Files, Server, Subject};
use loiter_project::{is_stage, load, load_language};
use loiter_stage::{is_recording, load_recording};

use crate::encoding::Stated;
use crate::{Status, output, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// A stage, a script, a built file, a recording, or a folder with one stage or with runs from `verify`
    #[arg(value_name = "STAGE_OR_SCRIPT_OR_RECORDING")]
    path: PathBuf,
    /// The port on 127.0.0.1; 0 takes any that is free [default: 5648, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the page's secret address, but open no browser
    #[arg(long)]
    no_open: bool,
    /// The seed of all random draws [default: the stage's `seed`, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The size of the cast, as for `run`
    #[arg(long, value_name = "N")]
    actors: Option<usize>,
    /// Show the lines in the language of this file, such as cs.lang or cs.strings.csv
    #[arg(long, value_name = "FILE")]
    language: Option<PathBuf>,
    /// For a recording, the symbols of the game's build [default: those beside it that fit]
    #[arg(long, value_name = "FILE")]
    symbols: Vec<PathBuf>,
    #[command(flatten)]
    stated: Stated,
}

pub fn debug(arguments: &Arguments) -> io::Result<Status> {
    let subject = match subject(arguments) {
        Ok(subject) => subject,
        Err(status) => return Ok(status),
    };
    let mut server = Server::bind(arguments.port)?;
    let mut out = io::stdout();
    writeln!(out, "{}", server.url()).and_then(|()| out.flush())?;
    if !arguments.no_open && server.open_browser().is_err() {
        report::remark("note: no browser could be opened. Go to that address in one.");
    }
    report::remark("Press Ctrl+C to stop.");
    server.serve(&subject).map(|()| Status::Fine)
}

/// A mistake in a script or a stage is shown on the page. A path that leads to neither is refused.
fn subject(arguments: &Arguments) -> Result<Subject, Status> {
    let Arguments { path, seed, actors, language, symbols, .. } = arguments;
    let encoding = arguments.stated.encoding;
    let refuse = |why: &str| {
        report::remark(&format!("error: {why}"));
        Err(Status::WrongCall)
    };
    if is_recording(path) {
        if seed.is_some() || actors.is_some() {
            return refuse("a recording has its own seed and actors");
        }
        let mut recording = report::loaded(load_recording(path, symbols))?;
        if let Some(file) = language {
            recording.translate(&report::loaded(load_language(file, &recording.productions()[0]))?);
        }
        return Ok(Subject::Recording(path.clone(), recording));
    }
    if !symbols.is_empty() {
        return refuse(&format!("--symbols is for a recording, and {} is none", path.display()));
    }
    let runs = saved_runs(path);
    let path = runs.first().unwrap_or(path);
    let loaded = load(path, *actors, encoding);
    if let Some((file, production)) = language.as_ref().zip(loaded.content.as_ref()) {
        report::loaded(load_language(file, production))?;
    }
    let can_be_mended = |file: &PathBuf| {
        file.is_file()
            && (is_script(file)
                || file.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")))
    };
    if loaded.content.is_none() && !loaded.files.iter().any(can_be_mended) {
        report::loaded(loaded)?;
    }
    Ok(Subject::Files(Files {
        path: path.clone(),
        runs,
        seed: *seed,
        actors: *actors,
        encoding,
        language: language.clone(),
        halt: None,
        save: output::replace,
    }))
}

/// Those in a folder that has nothing else to play. The runs that show a failure come first.
fn saved_runs(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
    let name = |file: &PathBuf| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let has_more = files.iter().any(|file| is_stage(file) || is_script(file));
    files.retain(|file| !has_more && name(file).ends_with(".replay.toml"));
    files.sort_by_key(|file| (name(file).contains("-possible"), name(file)));
    files
}
