//! `loiter replay`

use std::io;
use std::path::PathBuf;

use loiter_stage::{Rerun, clock, load_recording};

use crate::run::telling::{Manner, Teller};
use crate::{Status, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// What a game recorded, or `loiter run --record`
    file: PathBuf,
    /// The symbols of the game's build [default: those beside FILE that fit]
    #[arg(long, value_name = "FILE")]
    symbols: Vec<PathBuf>,
    #[command(flatten)]
    manner: Manner,
}

pub fn replay(arguments: &Arguments) -> io::Result<Status> {
    let recording = match report::loaded(load_recording(&arguments.file, &arguments.symbols)) {
        Ok(recording) => recording,
        Err(status) => return Ok(status),
    };
    let mut rerun = Rerun::new(&recording, Teller::new(arguments.manner))?;
    while rerun.step(u64::MAX)? {}
    let (view, teller) = rerun.parts();
    let status = teller.end(view)?;
    match &recording.damage {
        Some(error) => Err(io::Error::other(format!(
            "{} cannot be played past {}: {error}",
            arguments.file.display(),
            clock(view.seconds())
        ))),
        None => Ok(status),
    }
}
