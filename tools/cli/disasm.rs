//! `loiter disasm`

use std::io;
use std::path::PathBuf;

use loiter_compiler::tooling::disassemble;
use loiter_project::load_built;

use crate::{Status, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// What `loiter build` wrote. Names and cells come from FILE.sym, if it is there
    file: PathBuf,
}

pub fn disasm(arguments: &Arguments) -> io::Result<Status> {
    match report::loaded(load_built(&arguments.file)) {
        Ok((program, symbols)) => {
            report::print(disassemble(&program, &symbols)).map(|()| Status::Fine)
        }
        Err(status) => Ok(status),
    }
}
