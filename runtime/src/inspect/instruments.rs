//! The watcher of a world that a tool has fitted with a guide, a journal or both.

use std::any::Any;

use super::guide::{Guide, Options};
use super::journal::{Journal, JournalEntry};
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::Address;
use crate::machine::view::SceneView;
use crate::machine::watcher::{Moment, Watcher};
use crate::scene::play::SceneWatcher;
use crate::world::core::World;

#[derive(Default)]
pub(super) struct Instruments {
    guide: Option<Box<dyn Guide>>,
    /// What the turn under way could come to.
    options: Options,
    /// Whether the world is a snapshot's.
    pub is_searching: bool,
    journal: Option<Journal>,
}

impl World {
    /// From now on the guide decides what chance and the clock would. A copy of the world is unguided.
    pub fn set_guide(&mut self, guide: impl Guide) {
        self.instruments().guide = Some(Box::new(guide));
    }

    /// The guide, if it has one of this type.
    pub fn guide<G: Guide>(&mut self) -> Option<&mut G> {
        (&mut **self.fitted()?.guide.as_mut()? as &mut dyn Any).downcast_mut()
    }

    /// Whether to note which facts each step changes.
    pub fn set_journal(&mut self, is_kept: bool) {
        if is_kept || self.fitted().is_some() {
            self.instruments().journal = is_kept.then(Journal::default);
        }
    }

    /// Take it together with the events.
    pub fn take_journal(&mut self) -> Vec<JournalEntry> {
        let journal = self.fitted().and_then(|instruments| instruments.journal.as_mut());
        journal.map(|journal| std::mem::take(&mut journal.entries)).unwrap_or_default()
    }

    pub(super) fn instruments(&mut self) -> &mut Instruments {
        self.watching.0.get_or_insert_with(|| Box::new(Instruments::default()));
        self.fitted().expect("a world has no other kind of watcher")
    }

    fn fitted(&mut self) -> Option<&mut Instruments> {
        (self.watching.0.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }
}

impl Watcher for Instruments {
    fn tries_every_draw(&self) -> bool {
        self.guide.is_some()
    }

    fn is_searching(&self) -> bool {
        self.is_searching
    }

    fn has_come(&mut self, time: f64, strictly: bool) -> Option<bool> {
        self.guide.as_mut()?.has_come(time, strictly)
    }

    fn fraction(&mut self, moment: Moment, address: Address, limits: [f64; 2]) -> Option<f64> {
        Some(self.guide.as_mut()?.fraction(moment, address, limits))
    }

    fn may_fire(&mut self, rule: u16, slots: &[Word]) {
        if self.guide.is_some() {
            self.options.push(rule, slots);
        }
    }
}

impl SceneWatcher for Instruments {
    fn copy(&self) -> Option<Box<dyn SceneWatcher>> {
        self.journal.as_ref()?;
        Some(Box::new(Self { journal: Some(Journal::default()), ..Self::default() }))
    }

    fn recalls_turn(&mut self) -> bool {
        self.options.clear();
        self.guide.as_mut().is_some_and(|guide| guide.recalls())
    }

    fn end_offers(&mut self, may_pass: bool) {
        self.options.may_pass = may_pass;
        if let Some(guide) = &mut self.guide {
            guide.offer(&self.options);
        }
    }

    fn pick(&mut self, moment: Moment, actor: Word) -> Option<(u16, &[Word])> {
        self.guide.as_mut()?.pick(moment, actor)
    }

    fn notice(&mut self, script: Name, row: usize, started: u64) {
        if let Some(guide) = &mut self.guide {
            guide.notice(script, row, started);
        }
    }

    fn before_changes(&mut self, view: SceneView) {
        if let Some(journal) = &mut self.journal {
            journal.begin(view);
        }
    }

    fn after_changes(&mut self, view: SceneView, actor: Word, cell: Option<u32>) {
        if let Some(journal) = &mut self.journal {
            journal.end(view, actor, cell);
        }
    }
}
