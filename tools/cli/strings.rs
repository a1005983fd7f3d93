//! `loiter strings`

use std::path::{Path, PathBuf};
use std::{fs, io};

use loiter_compiler::tooling::{Strings, StringsFormat, counted, is_script};
use loiter_compiler::{Diagnostic, Encoding};
use loiter_project::is_stage;
use loiter_runtime::Language;

use crate::build::compile;
use crate::encoding::Stated;
use crate::output::{self, Kind, Lock, Output, is_filled, spare_sources};
use crate::{Status, report};

/// The file has all the flagged rows, each with its reason.
const MOST_FLAGS_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// Scripts, folders of scripts, or stages
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The file for translators, such as fr.strings.csv, fr.strings.xlsx, fr.po or fr.xlf. What it holds is kept
    /// [default: print it as CSV]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// A file that has come back from a translator
    #[arg(long, value_name = "FILE")]
    merge: Vec<PathBuf>,
    /// Also write the translations for the game to load, such as fr.lang
    #[arg(long, value_name = "FILE")]
    language: Option<PathBuf>,
    /// The code of the language, such as cs or pt-BR, for its plurals [default: the one in the files' names]
    #[arg(long, value_name = "CODE")]
    locale: Option<String>,
    #[command(flatten)]
    stated: Stated,
}

pub fn strings(arguments: &Arguments) -> io::Result<Status> {
    let Arguments { paths, output, merge, language, locale, stated } = arguments;
    let (output, language) = (output.as_deref(), language.as_deref());
    check_names(paths, output, language)?;
    let outputs = [output.zip(Some(Kind::Strings)), language.zip(Some(Kind::Language))];
    output::check(&outputs.into_iter().flatten().collect::<Vec<_>>())?;
    if language.is_some() && output.is_none() && merge.is_empty() {
        return Err(io::Error::other(
            "--language has no translations to write; name their file too, as in -o fr.strings.csv",
        ));
    }
    let build = match compile(paths, *stated) {
        Ok(build) => build,
        Err(status) => return Ok(status),
    };
    let status = report::diagnostics(build.diagnostics());
    if build.output().is_none() {
        return Ok(status);
    }
    output.iter().try_for_each(|file| spare_sources(file, build.files()))?;

    // From reading the file to replacing it, no other command may come between.
    let lock = output.map(Lock::wait_for).transpose()?;
    let mut strings = Strings::new(build.lines());
    if let Some(code) = locale.as_deref().filter(|code| !strings.set_language(code)) {
        return Err(io::Error::other(format!(
            "--locale: `{code}` is not the code of a language, such as cs, ja or pt-BR"
        )));
    }
    output
        .into_iter()
        .chain(language)
        .chain(merge.iter().map(|it| &**it))
        .for_each(|it| strings.take_language_from(it));
    let files =
        output.filter(|file| is_filled(file)).into_iter().chain(merge.iter().map(|it| &**it));
    let merged = merge_all(&mut strings, files, stated.encoding, output.is_some());
    let written =
        |remarks| Ok((remarks, strings.file(output.unwrap_or(Path::new("strings.csv")))?));
    let (remarks, bytes) = match merged.and_then(written) {
        Ok(done) => done,
        Err(error) => return Ok(report::diagnostics(&[error])),
    };
    let translations = strings.language();
    let mut files: Vec<Output> = Vec::from_iter(output.map(|file| (file, Kind::Strings, &*bytes)));
    if let Some(file) = language {
        if let Some(id) = strings.needs_language() {
            return Err(io::Error::other(format!(
                "the translation of `{id}` has a plural, but nothing says which language it is in; add, say, --locale cs"
            )));
        }
        spare_translations(file, &strings, output.is_some_and(is_filled))?;
        Language::load(&translations).map_err(io::Error::other)?;
        files.push((file, Kind::Language, &translations));
    }
    output::write(&files)?;
    drop(lock);
    if files.is_empty() {
        report::print(&bytes)?;
    }
    remarks.iter().for_each(|remark| report::remark(remark));
    sum_up(&strings, build.lines().len());
    Ok(Status::Fine)
}

fn check_names(
    paths: &[PathBuf],
    output: Option<&Path>,
    language: Option<&Path>,
) -> io::Result<()> {
    let is_for_translators = |path: &Path| StringsFormat::of(path).is_some();
    if output.is_some_and(|path| !is_for_translators(path)) {
        return Err(io::Error::other(
            "the file for translators is a CSV, a workbook, PO or XLIFF; name it, say, fr.strings.csv, fr.strings.xlsx, fr.po or fr.xlf",
        ));
    }
    if language.is_some_and(|path| is_for_translators(path) || is_script(path) || is_stage(path)) {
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
    match output.filter(is_among_scripts) {
        Some(file) => Err(io::Error::other(format!(
            "{} would pass for a script; name it, say, fr.strings.csv",
            file.display()
        ))),
        None => Ok(()),
    }
}

/// Gives what to tell of the translations that differed. They are kept only if there is an output.
fn merge_all<'a>(
    strings: &mut Strings,
    files: impl Iterator<Item = &'a Path>,
    encoding: Option<Encoding>,
    has_output: bool,
) -> Result<Vec<String>, Diagnostic> {
    let mut remarks = Vec::new();
    for file in files {
        let (merged, name) = (strings.merge(file, encoding)?, file.display());
        if merged.replaced > 0 {
            remarks.push(format!("{name} replaced {}.", counted(merged.replaced, "translation")));
        }
        if merged.outdated > 0 {
            let outdated = counted(merged.outdated, "translation");
            remarks.push(format!("{name} has {outdated} of older words, which did not win."));
        }
    }
    if has_output && !remarks.is_empty() {
        remarks.push("The texts that lost are kept in the column `REPLACED TEXT`.".into());
    }
    strings.update();
    Ok(remarks)
}

/// Refuses to replace a language file from anything but the file that its translations are kept in.
fn spare_translations(file: &Path, strings: &Strings, has_their_file: bool) -> io::Result<()> {
    let Ok(Ok(old)) = fs::read(file).map(|bytes| Language::load(&bytes)) else { return Ok(()) };
    let lost = strings.lacks_of(&old);
    let tally = strings.tally();
    // In their own file, translations may have been taken back on purpose, but hardly all of them.
    let is_meant = has_their_file && tally.done + tally.changed + tally.marked > 0;
    if lost == 0 || is_meant {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "{} would lose {}; name the file that has them with -o, or remove {0} to start afresh",
        file.display(),
        counted(lost, "translation"),
    )))
}

fn sum_up(strings: &Strings, lines: usize) {
    for (id, mark, reason) in strings.flags().take(MOST_FLAGS_SHOWN) {
        report::remark(&format!(
            "warning: the translation of `{id}` is marked `{mark}`: {reason}."
        ));
    }
    let tally = strings.tally();
    let mut summary = format!(
        "{}: {} translated, {} new, {} changed since their translation.",
        counted(lines, "line"),
        tally.done,
        tally.new,
        tally.changed
    );
    if tally.marked > 0 {
        let are = if tally.marked == 1 { "is" } else { "are" };
        summary += &format!(" {} more {are} held back by a mark under `STATUS`.", tally.marked);
    }
    if tally.obsolete > 0 {
        let gone = counted(tally.obsolete, "row");
        summary += &format!(" The file ends with {gone} whose line is gone.");
    }
    report::remark(&summary);
}
