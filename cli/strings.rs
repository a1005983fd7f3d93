//! `loiter strings`

use std::io;
use std::path::{Path, PathBuf};

use loiter_compiler::tooling::{Strings, counted, is_script};
use loiter_stage::is_stage;

use crate::build::compile;
use crate::encoding::Stated;
use crate::output::{self, Kind, Lock, is_filled, spare_sources};
use crate::{Status, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// Scripts, folders of scripts, or stages
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The file for translators, such as fr.strings.csv. What it holds is kept [default: print it]
    #[arg(short, long, value_name = "FILE.csv")]
    output: Option<PathBuf>,
    /// A file that has come back from a translator
    #[arg(long, value_name = "FILE")]
    merge: Vec<PathBuf>,
    /// Also write the translations for the game to load, such as fr.lang
    #[arg(long, value_name = "FILE")]
    language: Option<PathBuf>,
}

pub fn strings(Arguments { paths, output, merge, language }: &Arguments) -> io::Result<Status> {
    let is_csv = |path: &Path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv"));
    if output.as_deref().is_some_and(|path| !is_csv(path)) {
        return Err(io::Error::other(
            "the file for translators is a CSV; name it, say, fr.strings.csv",
        ));
    }
    if language.as_deref().is_some_and(|path| is_csv(path) || is_script(path) || is_stage(path)) {
        return Err(io::Error::other(
            "the language would pass for a source; name it, say, fr.lang",
        ));
    }
    let is_among_scripts = |file: &&Path| {
        let folder =
            Path::new(".").join(file).parent().and_then(|folder| folder.canonicalize().ok());
        let mut listed = paths.iter().filter_map(|path| path.canonicalize().ok());
        is_script(file) && folder.is_some_and(|folder| listed.any(|path| folder.starts_with(path)))
    };
    if let Some(file) = output.as_deref().filter(is_among_scripts) {
        return Err(io::Error::other(format!(
            "{} would pass for a script; name it, say, fr.strings.csv",
            file.display()
        )));
    }
    let build = match compile(paths, Stated { encoding: None }) {
        Ok(build) => build,
        Err(status) => return Ok(status),
    };
    let status = report::diagnostics(build.diagnostics());
    if build.output().is_none() {
        return Ok(status);
    }
    output.iter().try_for_each(|file| spare_sources(file, build.files()))?;

    let _lock = output.as_deref().map(Lock::wait_for).transpose()?;
    let mut strings = Strings::default();
    if let Err(error) = output
        .iter()
        .filter(|file| is_filled(file))
        .chain(merge)
        .try_for_each(|file| strings.merge(file, build.lines()))
    {
        return Ok(report::diagnostics(&[error]));
    }
    strings.update(build.lines());
    let (csv, translations) = (strings.csv()?, strings.language());
    let files = [(output, Kind::Strings, &csv), (language, Kind::Language, &translations)];
    let files =
        files.iter().filter_map(|(path, kind, bytes)| Some((path.as_deref()?, *kind, &bytes[..])));
    output::write(&files.collect::<Vec<_>>())?;
    if output.is_none() && language.is_none() {
        report::print(&csv)?;
    }
    let [done, new, changed, obsolete] =
        ["", "new", "changed", "obsolete"].map(|status| strings.count(status));
    let obsolete = if obsolete > 0 {
        format!(
            " The translations of {} that are gone stand at the end.",
            counted(obsolete, "line")
        )
    } else {
        String::new()
    };
    report::remark(&format!(
        "{}: {done} translated, {new} new, {changed} changed since their translation.{obsolete}",
        counted(build.lines().len(), "line")
    ));
    Ok(Status::Fine)
}
