//! `loiter convert`

mod replacing;

use std::io;
use std::path::PathBuf;

use loiter_compiler::limits;
use loiter_compiler::tooling::{self, read_file};

use crate::encoding::Stated;
use crate::output::{self, Kind, is_filled, spare_sources};
use crate::{Status, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .rules, .csv, .tsv, .xlsx, .xls or .ods file
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// A .rules, .csv, .tsv or .xlsx file. Without one, the text form is printed
    #[arg(value_name = "OUT")]
    output: Option<PathBuf>,
    /// Take only this sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    #[command(flatten)]
    stated: Stated,
}

pub fn convert(Arguments { input, output, sheet, stated }: &Arguments) -> io::Result<Status> {
    let bytes = read_file(input, limits::FILE_BYTES)
        .map_err(|why| io::Error::other(format!("{}: {why}", input.display())))?;
    let Stated { encoding } = *stated;
    if let Some(note) = tooling::encoding_note(input, &bytes, encoding) {
        report::note(note);
    }
    let converted = match output {
        Some(output) => tooling::convert(input, &bytes, encoding, sheet.as_deref(), output),
        None => tooling::as_text(input, &bytes, encoding, sheet.as_deref()).map(String::into_bytes),
    };
    match (converted, output) {
        (Err(errors), _) => return Ok(report::diagnostics(&errors)),
        (Ok(converted), Some(output)) => {
            spare_sources(output, [input.as_path()])?;
            output::check(&[(output, Kind::Script)])?;
            if is_filled(output) {
                replacing::check(input, sheet.as_deref(), output, &converted)?;
            }
            output::write(&[(output, Kind::Script, &converted)])?;
        }
        (Ok(converted), None) => report::print(converted)?,
    }
    Ok(Status::Fine)
}
