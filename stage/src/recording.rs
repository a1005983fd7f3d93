//! A game's recording, told to an audience as if it were a performance.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use loiter_compiler::tooling::read_file;
use loiter_runtime::bytecode::{SYMBOLS, SymbolImage};
use loiter_runtime::{Event, Events, LoadError, Program, Replay, Symbols, limits};
use rustc_hash::FxHashSet;

use crate::closing::Closings;
use crate::happening::{Audience, Happening};
use crate::load::{Loaded, Loader, symbols_path};
use crate::production::{Production, is_same_program};
use crate::roster::Roster;
use crate::scripts::Scripts;
use crate::stage::{Stage, Time};
use crate::view::View;

/// The size of the largest recording that can be played again.
pub const LARGEST_RECORDING: usize = 2047 << 20;

/// A recording that has been played through once, to learn what is in it.
pub struct Recording {
    bytes: Vec<u8>,
    /// One for each program that the game played, in order.
    productions: Vec<Production>,
    beats: Vec<Beat>,
    roster: Arc<Roster>,
    /// Why it cannot be played to its end.
    pub damage: Option<LoadError>,
}

/// Calls that were made at one time, under one program.
#[derive(Clone, Copy)]
struct Beat {
    /// The world's clock, but that it goes on from where it was if the game restores an earlier save.
    time: Time,
    production: usize,
    calls: usize,
}

/// One playing of a recording.
#[derive(Clone)]
pub struct Rerun<'a, A> {
    recording: &'a Recording,
    replay: Replay<'a>,
    /// Its world is brought up to date only when it is asked for.
    view: View<'a>,
    audience: A,
    beats: usize,
    events: Events,
    closings: Closings,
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

impl Loaded<Production> {
    /// A symbol file for a recording of it, which also has the words that only the stage knows.
    pub fn symbol_file(&self) -> Vec<u8> {
        let mut all = SymbolImage::default();
        for image in self.symbol_files.iter().filter_map(|file| SYMBOLS.read(file).ok()) {
            all.names.extend(image.names);
            all.scripts.extend(image.scripts);
        }
        let mut words: Vec<_> =
            self.content.iter().flat_map(|all| all.stage.names.values()).collect();
        words.sort();
        all.names.extend(words.into_iter().cloned());
        SYMBOLS.write(&all)
    }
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

    /// The programs that the game played, in order.
    pub fn productions(&self) -> &[Production] {
        &self.productions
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
    Production::new(&Scripts::new(program.clone(), symbols, Vec::new()), Stage::default())
}

impl<'a, A: Audience> Rerun<'a, A> {
    /// At the start of the recording.
    pub fn new(recording: &'a Recording, audience: A) -> io::Result<Self> {
        let replay = Replay::new(&recording.bytes).map_err(io::Error::other)?;
        let mut view = View::new(&recording.productions[0]).map_err(io::Error::other)?;
        (view.now, view.roster) = (recording.span()[0], Some(recording.roster.clone()));
        let (events, closings) = Default::default();
        Ok(Self { recording, replay, view, audience, beats: 0, events, closings })
    }

    /// Makes the calls of the next time that is not after `until`, in microseconds. Says whether
    /// there was one. Actions that were under way when the recording began are told as starting then.
    pub fn step(&mut self, until: u64) -> io::Result<bool> {
        let next = self.recording.beats.get(self.beats).filter(|beat| beat.time <= until);
        let Some(&Beat { time, production, calls }) = next else { return Ok(false) };
        (self.view.now, self.view.production) = (time, &self.recording.productions[production]);
        if self.beats == 0 {
            self.relay_running_actions()?;
        }
        self.beats += 1;
        for _ in 0..calls {
            self.replay.step(&mut self.events).map_err(io::Error::other)?;
            self.relay()?;
        }
        Ok(true)
    }

    /// The clock, in microseconds.
    pub fn now(&self) -> u64 {
        self.view.now
    }

    /// How things are now, and who is watching.
    pub fn parts(&mut self) -> (&View<'a>, &mut A) {
        let view = &mut self.view;
        view.world = self.replay.world().clone();
        view.locations = view.world.locations().collect();
        if let Some(roster) = &mut view.roster {
            Arc::make_mut(roster).enrol(&view.world, &view.production.symbols);
        }
        (view, &mut self.audience)
    }

    /// Who is watching.
    pub fn audience(&mut self) -> &mut A {
        &mut self.audience
    }

    /// Those whose `Started` the game had yet to take are told by the first call.
    fn relay_running_actions(&mut self) -> io::Result<()> {
        let ticket_of = |event: Event| match event {
            Event::Started { ticket, .. } => Some(ticket),
            _ => None,
        };
        let mut world = self.replay.world().clone();
        world.take_events(&mut self.events);
        let untaken: FxHashSet<_> = self.events.iter().map(ticket_of).collect();
        world.running_actions(&mut self.events);
        for event in self.events.iter().filter(|&event| !untaken.contains(&ticket_of(event))) {
            self.audience.hear(&self.view, Happening::Event(event))?;
        }
        self.audience.look(&self.view, &world, "(recording)");
        Ok(())
    }

    fn relay(&mut self) -> io::Result<()> {
        for event in self.events.iter() {
            self.audience.hear(&self.view, Happening::Event(event))?;
            if let Some(cut) = self.closings.hear(&self.view, event) {
                self.audience.hear(&self.view, Happening::CutShort(cut))?;
            }
        }
        if !self.events.is_empty() {
            self.audience.look(&self.view, self.replay.world(), "(recording)");
        }
        Ok(())
    }
}
