//! `loiter measure`

use std::io;
use std::path::PathBuf;

use loiter_stage::load_recording;
use loiter_tuning::Timings;

use crate::output::{self, Kind};
use crate::{Status, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// What a game recorded, or `loiter run --record`
    #[arg(required = true, value_name = "RECORDING")]
    files: Vec<PathBuf>,
    /// The symbols of the game's build [default: those beside each recording that fit]
    #[arg(long, value_name = "FILE")]
    symbols: Vec<PathBuf>,
    /// The .rules file to write [default: print it]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn measure(arguments: &Arguments) -> io::Result<Status> {
    if let Some(file) = &arguments.output {
        if file.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("rules")) {
            let name = file.display();
            return Err(io::Error::other(format!("{name} should be named like measured.rules")));
        }
        output::check(&[(file, Kind::Timings)])?;
    }
    let mut timings = Timings::default();
    for file in &arguments.files {
        let recording = match report::loaded(load_recording(file, &arguments.symbols)) {
            Ok(recording) => recording,
            Err(status) => return Ok(status),
        };
        let refusal =
            |why| io::Error::other(format!("{} cannot be measured: {why}", file.display()));
        timings.add(&recording).map_err(refusal)?;
    }
    let too_little =
        "the game played no action often enough to tell; record for longer, with people in sight";
    let script = timings.script().ok_or_else(|| io::Error::other(too_little))?;
    match &arguments.output {
        Some(file) => {
            output::write(&[(file, Kind::Timings, script.as_bytes())])?;
            report::remark(&format!("Wrote {}.", file.display()));
        }
        None => report::print(script)?,
    }
    Ok(Status::Fine)
}
