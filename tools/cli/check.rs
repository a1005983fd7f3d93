//! `loiter check`

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use loiter_compiler::tooling::{Released, annotate, counted, read_file};
use loiter_project::{Inspection, Watch, inspect, symbols_path};
use loiter_runtime::{Program, Symbols, limits};

use crate::encoding::Stated;
use crate::output::{self, Kind, spare_sources};
use crate::{Status, findings, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// Scripts, stages or folders. Together they are checked as one build
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Check again whenever a file is saved, until Ctrl+C
    #[arg(long)]
    watch: bool,
    /// Also write a copy of the scripts with the faulty cells coloured and explained
    #[arg(long, value_name = "OUT.xlsx")]
    annotate: Option<PathBuf>,
    /// Also say what saves from this earlier build would lose. Only that and errors then fail the check
    #[arg(long, value_name = "OLD.loiter")]
    against: Option<PathBuf>,
    #[command(flatten)]
    stated: Stated,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// Each finding drawn with its cell
    #[default]
    Human,
    /// One JSON object for each finding
    Json,
    /// A SARIF 2.1.0 log, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

pub fn check(arguments: &Arguments) -> io::Result<Status> {
    let is_xlsx =
        |path: &Path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("xlsx"));
    if arguments.annotate.as_deref().is_some_and(|path| !is_xlsx(path)) {
        return Err(io::Error::other("the annotated copy is a workbook; end its name in .xlsx"));
    }
    let released = arguments.against.as_deref().map(read_release).transpose()?;
    let mut watch = Watch::new(&arguments.paths);
    let mut out = report::stdout();
    loop {
        let read = || inspect(&arguments.paths, arguments.stated.encoding, released.clone());
        let inspection = if arguments.watch { watch.read(read, |it| &it.files) } else { read() };
        if arguments.watch && arguments.format == Format::Human && io::stdout().is_terminal() {
            write!(out, "\x1b[2J\x1b[H")?;
        }
        print(&mut out, &inspection, arguments.format)?;
        let copied =
            arguments.annotate.iter().try_for_each(|copy| write_copy(&inspection, copy, arguments));
        if !arguments.watch || out.is_closed() {
            let at_least = if inspection.diagnostics.is_empty() || released.is_some() {
                Status::Fine
            } else {
                Status::FaultyScripts
            };
            return copied.map(|()| report::status_of(&inspection.diagnostics).max(at_least));
        }
        // The copy may well be open in a spreadsheet program.
        copied.unwrap_or_else(|error| report::remark(&format!("error: {error}")));
        report::remark("Watching for changes.");
        watch.wait();
    }
}

fn read_release(path: &Path) -> io::Result<Released> {
    let refuse = |path: &Path, why: &dyn Display| {
        io::Error::other(format!("{} cannot be used: {why}", path.display()))
    };
    let read =
        |path: &Path| read_file(path, limits::FILE_BYTES).map_err(|error| refuse(path, &error));
    let program = Program::load(&read(path)?).map_err(|error| refuse(path, &error))?;
    let beside = symbols_path(path);
    if !beside.exists() {
        report::remark(&format!(
            "There is no {}, so old names are shown as numbers.",
            beside.display()
        ));
        return Ok(Released { program, symbols: Symbols::default() });
    }
    let symbols =
        Symbols::load(&read(&beside)?, &program).map_err(|error| refuse(&beside, &error))?;
    Ok(Released { program, symbols })
}

fn print(
    out: &mut impl Write,
    Inspection { diagnostics, scripts, remarks, .. }: &Inspection,
    format: Format,
) -> io::Result<()> {
    remarks.iter().for_each(report::note);
    match format {
        Format::Human if diagnostics.is_empty() => {
            writeln!(out, "No mistakes found in {}.", counted(scripts.len(), "file"))?;
        }
        Format::Human => {
            report::draw(out, diagnostics, report::wants_colour(&io::stdout()))?;
            writeln!(
                out,
                "For an example, run: loiter explain {}",
                diagnostics[0].code().as_str()
            )?;
        }
        Format::Json => {
            diagnostics.iter().try_for_each(|found| writeln!(out, "{}", findings::json(found)))?
        }
        Format::Sarif => writeln!(out, "{:#}", findings::sarif(diagnostics))?,
        Format::Github => {
            diagnostics.iter().try_for_each(|found| writeln!(out, "{}", findings::github(found)))?
        }
    }
    out.flush()
}

fn write_copy(inspection: &Inspection, copy: &Path, arguments: &Arguments) -> io::Result<()> {
    spare_sources(copy, inspection.files.iter().map(PathBuf::as_path))?;
    let scripts: Vec<&Path> = inspection.scripts.iter().map(PathBuf::as_path).collect();
    let annotated = annotate(&scripts, &inspection.diagnostics, arguments.stated.encoding)
        .map_err(|error| {
            let hints: String = error.hints().flat_map(|hint| [" ", hint]).collect();
            io::Error::other(format!(
                "{} is not written: {}.{hints}",
                copy.display(),
                error.message()
            ))
        })?;
    output::write(&[(copy, Kind::Annotated, &annotated)])?;
    let place = copy.canonicalize()?;
    let holds_it =
        |path: &PathBuf| path.canonicalize().is_ok_and(|folder| place.starts_with(folder));
    report::remark(&match arguments.paths.iter().find(|path| holds_it(path)) {
        Some(folder) => format!(
            "Wrote {}. Move it out of {}, or it will count as a script.",
            copy.display(),
            folder.display()
        ),
        None => format!("Wrote {}.", copy.display()),
    });
    Ok(())
}
