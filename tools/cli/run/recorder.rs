//! Writes a recording as the run goes, so that one that is stopped still plays up to there.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use loiter_compiler::tooling::is_script;
use loiter_project::{is_stage, symbols_path};
use loiter_stage::{Audience, LARGEST_RECORDING, Performance};

use crate::output::{self, Kind};

/// A recording that is cut short plays up to the last whole block.
const TICKS_IN_A_BLOCK: usize = 64;

pub struct Recorder<'a> {
    path: &'a Path,
    file: File,
    block: Vec<u8>,
    ticks: usize,
    bytes: usize,
}

impl<'a> Recorder<'a> {
    /// Refuses a name under which a recording would destroy something. It writes nothing.
    pub fn check(path: &Path) -> io::Result<()> {
        if is_script(path) || is_stage(path) {
            return Err(io::Error::other(format!(
                "{} is named like a script or a stage; a name such as run.rec will do",
                path.display()
            )));
        }
        output::check(&[(path, Kind::Recording), (&symbols_path(path), Kind::Symbols)])
    }

    /// Writes the symbols, and the world as it is now.
    pub fn start(
        path: &'a Path,
        symbols: &[u8],
        performance: &mut Performance<impl Audience>,
    ) -> io::Result<Self> {
        performance.start_recording()?;
        let beside = symbols_path(path);
        let file = output::stream(path, Kind::Recording, &[(&beside, Kind::Symbols, symbols)])?;
        let mut recorder = Self { path, file, block: Vec::new(), ticks: 0, bytes: 0 };
        recorder.write(performance).map(|()| recorder)
    }

    pub fn after_tick(&mut self, performance: &mut Performance<impl Audience>) -> io::Result<()> {
        self.ticks += 1;
        // The first tick sets the whole stage, and may be all that a slow run gets to.
        if self.ticks % TICKS_IN_A_BLOCK == 1 { self.write(performance) } else { Ok(()) }
    }

    pub fn write(&mut self, performance: &mut Performance<impl Audience>) -> io::Result<()> {
        self.block.clear();
        performance.take_recording(&mut self.block);
        let outcome = if self.bytes + self.block.len() > LARGEST_RECORDING {
            let limit = LARGEST_RECORDING >> 20;
            Err(io::Error::other(format!("`loiter replay` reads at most {limit} MiB")))
        } else {
            self.file.write_all(&self.block)
        };
        if let Err(error) = outcome {
            // Half a block would make the file count as damaged.
            _ = self.file.set_len(self.bytes as u64);
            let path = self.path.display();
            return Err(io::Error::other(format!("the recording {path} ends early: {error}")));
        }
        self.bytes += self.block.len();
        Ok(())
    }
}
