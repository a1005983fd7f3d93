//! Loads a recording, and learns what is in it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use loiter_compiler::tooling::read_file;
use loiter_project::stage::Time;
use loiter_project::{Loaded, Loader, Production, is_same_program, symbols_path};
use loiter_runtime::{Events, Language, LoadError, Program, Replay, Symbols, limits};

use crate::roster::Roster;

/// The size of the largest recording that can be played again.
pub const LARGEST_RECORDING: usize = 2047 << 20;

/// A recording that has been played through once, to learn what is in it.
pub struct Recording {
    pub(super) bytes: Vec<u8>,
    /// One for each program that the game played, in order.
    pub(super) productions: Vec<Production>,
    pub(super) beats: Vec<Beat>,
    pub(super) roster: Arc<Roster>,
    /// Why it cannot be played to its end.
    pub damage: Option<LoadError>,
}

/// Calls that were made at one time, under one program.
#[derive(Clone, Copy)]
pub(super) struct Beat {
    /// The world's clock, but that it goes on from where it was if the game restores an earlier save.
    pub time: Time,
    pub production: usize,
    pub calls: usize,
}

/// Whether a file begins as a recording does.
pub fn is_recording(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(16).read_to_end(&mut start)).is_ok()
        && Replay::recognises(&start)
}

/// Loads a recording, with the symbol files `given` and those beside it that fit.
pub fn load_recording(path: &Path, given: &[PathBuf]) -> Loaded<Recording> {
    Loaded::by(|loader| {
        let bytes =
            read_file(path, LARGEST_RECORDING).map_or_else(|why| loader.refuse(path, why), Some)?;
        if !Replay::recognises(&bytes) {
            return loader.refuse(path, "this is not a recording; `loiter run --record` makes one");
        }
        let mut files = given.iter().map(|path| loader.bytes(path)).collect::<Option<Vec<_>>>()?;
        files.extend(symbols_beside(path));
        let recording = match Recording::survey(bytes, &files) {
            Ok(recording) => recording,
            Err(error) => return loader.refuse(path, error.to_string()),
        };
        given.iter().zip(&files).try_for_each(|(path, file)| recording.fit(loader, path, file))?;
        let is_named = |production: &Production| {
            production.program.scripts().all(|script| production.symbols.script(script).is_some())
        };
        if !recording.productions.iter().all(is_named) {
            loader.remarks.push(format!(
                "names are shown as numbers, since the .sym file of the game's build is not beside {}",
                path.display()
            ));
        }
        Some(recording)
    })
}

fn symbols_beside(recording: &Path) -> impl Iterator<Item = Vec<u8>> {
    let folder = Path::new(".").join(recording.parent().unwrap_or(Path::new("")));
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "sym"));
    paths.sort();
    paths.insert(0, symbols_path(recording));
    paths.into_iter().filter_map(|path| read_file(&path, limits::FILE_BYTES).ok())
}

impl Recording {
    /// Its first and last time, in microseconds.
    pub fn span(&self) -> [u64; 2] {
        [self.beats[0].time, self.beats[self.beats.len() - 1].time]
    }

    /// Its content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The programs that the game played, in order.
    pub fn productions(&self) -> &[Production] {
        &self.productions
    }

    /// Has its texts shown in a language.
    pub fn translate(&mut self, language: &Arc<Language>) {
        self.productions.iter_mut().for_each(|it| it.stage.language = Some(language.clone()));
    }

    fn survey(bytes: Vec<u8>, symbol_files: &[Vec<u8>]) -> Result<Self, LoadError> {
        let mut replay = Replay::new(&bytes)?;
        let mut clock = replay.world().now();
        let mut beat = Beat { time: clock.as_micros() as Time, production: 0, calls: 0 };
        let mut productions = vec![unstaged(replay.world().program(), symbol_files)];
        let (mut beats, mut roster, mut events) = (Vec::new(), Roster::default(), Events::new());
        roster.enrol(replay.world(), &productions[0].symbols);
        let damage = loop {
            match replay.step(&mut events) {
                Ok(true) => {}
                end => break end.err(),
            }
            let world = replay.world();
            let is_new = !is_same_program(world.program(), &productions[beat.production].program);
            productions.extend(is_new.then(|| unstaged(world.program(), symbol_files)));
            if is_new || world.now() != clock {
                beats.push(beat);
                let elapsed = world.now().saturating_sub(clock).as_micros() as Time;
                let time = beat.time.saturating_add(elapsed);
                beat = Beat { time, production: productions.len() - 1, calls: 0 };
                clock = world.now();
            }
            beat.calls += 1;
            let symbols = &productions[beat.production].symbols;
            events.iter().for_each(|event| roster.meet(event, world, symbols));
        };
        beats.push(beat);
        Ok(Self { bytes, productions, beats, roster: roster.into(), damage })
    }

    fn fit(&self, loader: &mut Loader, path: &Path, symbols: &[u8]) -> Option<()> {
        let tries = self.productions.iter().map(|played| Symbols::load(symbols, &played.program));
        let errors: Vec<LoadError> = tries.filter_map(Result::err).collect();
        if errors.len() < self.productions.len() {
            return Some(());
        }
        loader.refuse(path, errors[0].to_string())
    }
}

/// Where several files fit a script, the first counts.
fn unstaged(program: &Program, symbol_files: &[Vec<u8>]) -> Production {
    let mut symbols = Symbols::default();
    symbol_files.iter().rev().for_each(|file| _ = symbols.add(file, program));
    Production::unstaged(program.clone(), symbols)
}
