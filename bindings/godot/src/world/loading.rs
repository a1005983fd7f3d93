//! Gives the world its scripts, at first and whenever they change.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use loiter_dynamic::{Data, Words};
use loiter_runtime::{Program, Symbols, World};

use super::LoiterWorld;
use crate::town::{Outcome, Shared, Town, logged};

/// When the scripts' files were last looked at, and their checksums if those were news.
#[cfg(feature = "editor")]
#[derive(Default)]
pub struct Watch(Option<std::time::Instant>, Vec<i64>);

impl LoiterWorld {
    pub(super) fn town(&self) -> Outcome<Shared> {
        if let Some(town) = self.town.get() {
            return Ok(town.clone());
        }
        #[cfg(feature = "editor")]
        self.compile_stale();
        let (program, symbols) = self.program()?;
        let town = Town::new(
            World::new(program, self.seed as u64),
            Words::of(symbols),
            self.pixels_per_metre,
        );
        Ok(self.town.get_or_init(|| Rc::new(RefCell::new(town))).clone())
    }

    pub(super) fn program(&self) -> Outcome<(Program, Rc<Symbols>)> {
        let scripts: Vec<_> = self.scripts.iter_shared().flatten().collect();
        let scripts: Vec<_> = scripts.iter().map(Gd::bind).collect();
        if scripts.is_empty() {
            return Err("the LoiterWorld has no scripts".into());
        } else if let Some((broken, error)) =
            scripts.iter().find_map(|it| Some((it, it.errors.get(0)?)))
        {
            return Err(format!("{} cannot be played:\n{error}", broken.source));
        }
        let builds: Vec<_> =
            scripts.iter().map(|it| (it.bytecode.as_slice(), it.symbols.as_slice())).collect();
        loiter_dynamic::load(&builds).map_err(|why| format!("the scripts cannot be loaded: {why}"))
    }

    /// If they are not sound, the ones before play on.
    pub(super) fn play_scripts(&mut self) {
        let Some(shared) = self.town.get().cloned() else {
            logged(self.town().map(drop));
            return self.admit_waiting();
        };
        let reloaded = self.program().and_then(|(program, symbols)| {
            let mut town = shared.borrow_mut();
            let adjustments = town.world.reload(program).map_err(|why| why.to_string())?;
            town.words.symbols = symbols;
            Ok(Some(town.variant(
                adjustments.into_iter().map(loiter_dynamic::adjustment).collect::<Data>(),
            )))
        });
        if let Some(adjustments) = logged(reloaded) {
            // A location whose script was missing can join now.
            self.admit_waiting();
            self.base_mut().emit_signal("reloaded", &[adjustments]);
        }
    }

    /// A change counts once it has lasted from one look to the next, so that the writing is over.
    #[cfg(feature = "editor")]
    pub(super) fn follow_edits(&mut self) {
        const INTERVAL: std::time::Duration = std::time::Duration::from_millis(250);
        if self.watch.0.is_some_and(|looked| looked.elapsed() < INTERVAL) {
            return;
        }
        let stale = self.scripts.iter_shared().flatten().filter(|it| it.bind().is_stale());
        let checksums: Vec<i64> = stale.map(|it| it.bind().checksum_now()).collect();
        let is_steady = !checksums.is_empty() && checksums == self.watch.1;
        self.watch = Watch(Some(std::time::Instant::now()), checksums);
        if is_steady {
            self.compile_stale();
            self.play_scripts();
        }
    }

    #[cfg(feature = "editor")]
    fn compile_stale(&self) {
        for mut scripts in self.scripts.iter_shared().flatten().filter(|it| it.bind().is_stale()) {
            let source = scripts.bind().source.clone();
            scripts.bind_mut().compile(source);
        }
    }
}
