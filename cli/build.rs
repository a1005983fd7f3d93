//! `loiter build`

use std::io;
use std::path::PathBuf;

use loiter_compiler::Compiler;
use loiter_compiler::tooling::{counted, is_script};
use loiter_runtime::Program;
use loiter_stage::{is_stage, scripts_of, symbols_path};

use crate::output::{spare_sources, write_files};
use crate::{Status, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// Scripts, folders of scripts, or stages whose scripts to build
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The bytecode file. The symbols go in FILE.sym
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn build(Arguments { paths, output }: &Arguments) -> io::Result<Status> {
    if is_script(output) || is_stage(output) {
        return Err(io::Error::other(format!(
            "{} would pass for a source; name it, say, scenes.loiter",
            output.display()
        )));
    }
    let mut compiler = Compiler::new();
    for path in paths {
        match if is_stage(path) { report::loaded(scripts_of(path)) } else { Ok(vec![path.clone()]) }
        {
            Ok(scripts) => compiler = scripts.into_iter().fold(compiler, Compiler::path),
            Err(status) => return Ok(status),
        }
    }
    let build = compiler.compile();
    let status = report::diagnostics(build.diagnostics());
    let Some(built) = build.output() else { return Ok(status) };
    let scripts = Program::load(built.bytecode()).map_err(io::Error::other)?.scripts().len();
    if scripts == 0 {
        let templates: Vec<_> = build.templates().iter().map(|(_, why)| why.clone()).collect();
        report::diagnostics(&templates);
        report::remark("There is no script to build.");
        return Ok(Status::FaultyScripts);
    }
    let symbols = symbols_path(output);
    [output, &symbols].into_iter().try_for_each(|file| spare_sources(file, build.files()))?;
    write_files(&[(&symbols, built.symbols()), (output, built.bytecode())])?;
    let size = counted(built.bytecode().len(), "byte");
    report::remark(&format!(
        "Built {} into {} ({size}), with symbols in {}.",
        counted(scripts, "script"),
        output.display(),
        symbols.display()
    ));
    Ok(Status::Fine)
}
