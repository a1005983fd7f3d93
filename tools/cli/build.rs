//! `loiter build`

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{fs, io};

use loiter_compiler::tooling::{counted, is_script};
use loiter_compiler::{Build, Compiler};
use loiter_project::{is_stage, scripts_of, symbols_path};
use loiter_runtime::{Program, Symbols};

use crate::constants::Host;
use crate::encoding::Stated;
use crate::output::{self, Kind};
use crate::{Status, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// Scripts, folders of scripts, or stages whose scripts to build
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The bytecode file
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The symbol file, such as symbols.bytes for Unity [default: the bytecode's name and .sym]
    #[arg(long, value_name = "FILE")]
    symbols: Option<PathBuf>,
    /// Also write constants for the names, in FILE.rs, FILE.h or FILE.cs. Separate several by commas
    #[arg(long, value_name = "LANGUAGE", value_delimiter = ',')]
    emit: Vec<Host>,
    #[command(flatten)]
    stated: Stated,
}

pub fn build(Arguments { paths, output, symbols, emit, stated }: &Arguments) -> io::Result<Status> {
    let symbols = symbols.clone().unwrap_or_else(|| symbols_path(output));
    if let Some(file) = [output, &symbols].into_iter().find(|it| is_script(it) || is_stage(it)) {
        return Err(io::Error::other(format!(
            "{} would pass for a source; name it, say, scenes.loiter",
            file.display()
        )));
    }
    let build = match compile(paths, *stated) {
        Ok(build) => build,
        Err(status) => return Ok(status),
    };
    let status = report::diagnostics(build.diagnostics());
    let Some(built) = build.output() else { return Ok(status) };
    let program = Program::load(built.bytecode()).map_err(io::Error::other)?;
    let scripts = program.scripts().len();
    if scripts == 0 {
        let templates: Vec<_> = build.templates().iter().map(|(_, why)| why.clone()).collect();
        report::diagnostics(&templates);
        report::remark("There is no script to build.");
        return Ok(Status::FaultyScripts);
    }
    let names = Symbols::load(built.symbols(), &program).map_err(io::Error::other)?;
    let constants: Vec<(PathBuf, String)> = BTreeSet::from_iter(emit)
        .into_iter()
        .map(|host| (host.path(output), host.constants(output, &program, &names)))
        .collect();
    // Writing the same constants again would have the game compiled again.
    let mut files: Vec<_> = (constants
        .iter()
        .map(|(path, code)| (&**path, Kind::Constants, code.as_bytes())))
    .filter(|&(path, _, code)| !(path.is_file() && fs::read(path).is_ok_and(|old| old == code)))
    .collect();
    files.extend([
        (&*symbols, Kind::Symbols, built.symbols()),
        (output, Kind::Bytecode, built.bytecode()),
    ]);
    output::write(&files)?;
    let size = counted(built.bytecode().len(), "byte");
    report::remark(&format!(
        "Built {} into {} ({size}), with symbols in {}.",
        counted(scripts, "script"),
        output.display(),
        symbols.display()
    ));
    for (path, _) in &constants {
        report::remark(&format!("The constants are in {}.", path.display()));
    }
    Ok(Status::Fine)
}

/// A stage among the paths stands for its scripts. One that cannot be read is reported.
pub fn compile(paths: &[PathBuf], stated: Stated) -> Result<Build, Status> {
    let mut compiler = Compiler::new().encoding(stated.encoding);
    for path in paths {
        let scripts =
            if is_stage(path) { report::loaded(scripts_of(path))? } else { vec![path.clone()] };
        compiler = scripts.into_iter().fold(compiler, Compiler::path);
    }
    let build = compiler.compile();
    build.notes().for_each(report::note);
    Ok(build)
}
