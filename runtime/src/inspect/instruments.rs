//! The watcher of a world that a tool has fitted with a guide, a journal or a memory of choices.

use std::any::Any;
use std::sync::Arc;

use super::choices::{Choices, Contest};
use super::explanation::Explanation;
use super::guide::{Guide, Options};
use super::journal::{Journal, JournalEntry};
use crate::basics::error::Error;
use crate::basics::event::Site;
use crate::basics::handle::ActorId;
use crate::basics::name::Name;
use crate::basics::spot::Spot;
use crate::basics::value::Word;
use crate::format::Address;
use crate::machine::memory::Machine;
use crate::machine::view::SceneView;
use crate::machine::watcher::{Moment, Watcher};
use crate::program::symbols::Symbols;
use crate::scene::play::{Cause, SceneWatcher};
use crate::world::core::World;

#[derive(Default)]
pub(super) struct Instruments {
    guide: Option<Box<dyn Guide>>,
    /// What the turn under way could come to.
    options: Options,
    /// Whether the world is a snapshot's.
    pub is_searching: bool,
    journal: Option<Journal>,
    choices: Option<Choices>,
    /// If they are sought without a guide: each `possible` row that has come true.
    possibles: Option<Vec<(Name, usize)>>,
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

    /// From now on it remembers the scores and weights on which rules are chosen, and forgets any so far.
    pub fn keep_choices(&mut self) {
        self.instruments().choices = Some(Choices::default());
    }

    /// Whether it does.
    pub fn keeps_choices(&mut self) -> bool {
        self.choices().is_some()
    }

    /// As [`why`](Self::why), but with the numbers that were compared, if it keeps choices.
    pub fn why_as_chosen(
        &mut self,
        actor: ActorId,
        symbols: &Symbols,
    ) -> Result<Vec<Explanation>, Error> {
        let choices = self.choices().cloned();
        self.why_amended(actor, symbols, |view, seat, rules| {
            choices.iter().for_each(|choices| choices.amend(view, seat, rules));
        })
    }

    /// Each point with its score, for the rules under way that an actor chose by a point query, if it keeps choices.
    pub fn scored_spots(&mut self, actor: ActorId) -> Vec<(Spot, f64)> {
        let contests = self.choices().map(|it| it.of_actor(actor)).unwrap_or_default();
        let is_under_way =
            |it: &&Arc<Contest>| self.view(it.owner()).is_some_and(|view| it.goes_on(view));
        contests.iter().filter(is_under_way).flat_map(|it| it.spots.clone()).collect()
    }

    /// Has it explain each choice of one actor just before the rule fires, if it keeps choices.
    pub fn explain_choices_of(&mut self, actor: ActorId, symbols: Arc<Symbols>) {
        self.choices().into_iter().for_each(|it| it.asked = Some((actor, symbols.clone())));
    }

    /// For each of those so far, the rule that was chosen, and how all of its scene's stood.
    pub fn take_explained_choices(&mut self) -> Vec<(Site, Vec<Explanation>)> {
        self.choices().map(|it| std::mem::take(&mut it.answers)).unwrap_or_default()
    }

    fn choices(&mut self) -> Option<&mut Choices> {
        self.fitted()?.choices.as_mut()
    }

    /// From now on it notes the `possible` rows that come true. A fault in one is reported as in any row.
    pub fn seek_possibles(&mut self) {
        self.instruments().possibles.get_or_insert_default();
    }

    /// The script and the number of each, in the order in which they first came true.
    pub fn possibles(&self) -> &[(Name, usize)] {
        let tool = self
            .watching
            .0
            .as_deref()
            .and_then(|it| (it as &dyn Any).downcast_ref::<Instruments>());
        tool.and_then(|it| it.possibles.as_deref()).unwrap_or_default()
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

    fn is_adrift(&self) -> bool {
        self.guide.as_ref().is_some_and(|guide| guide.is_adrift())
    }

    fn measure(&mut self, moment: Moment, address: Address) -> Option<f64> {
        self.guide.as_mut()?.measure(moment, address)
    }

    fn weighs(&mut self, rule: u16, number: f64) {
        if let Some(choices) = &mut self.choices {
            choices.weighed.push((rule, number));
        }
    }

    fn scores(&mut self, rule: u16, spot: Spot, score: f64) {
        if let Some(choices) = &mut self.choices {
            choices.spots.push((rule, spot, score));
        }
    }

    fn may_fire(&mut self, rule: u16, slots: &[Word]) {
        if self.guide.is_some() {
            self.options.push(rule, slots);
        }
    }
}

impl SceneWatcher for Instruments {
    fn copy(&self) -> Option<Box<dyn SceneWatcher>> {
        let (journal, choices) =
            (self.journal.as_ref().map(|_| Journal::default()), self.choices.clone());
        (journal.is_some() || choices.is_some()).then_some(())?;
        Some(Box::new(Self { journal, choices, ..Self::default() }))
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

    fn next_candidate(&mut self, left: &mut dyn Iterator<Item = ActorId>) -> Option<usize> {
        self.guide.as_mut()?.next_candidate(left)
    }

    fn shuffles_casts(&self) -> bool {
        self.guide.as_ref().is_some_and(|guide| guide.shuffles_casts())
    }

    fn seeks_possibles(&self) -> bool {
        self.guide.is_some() || self.possibles.is_some()
    }

    fn notice(&mut self, script: Name, row: usize, started: u64) {
        if let Some(guide) = &mut self.guide {
            guide.notice(script, row, started);
        } else if let Some(seen) = self.possibles.as_mut().filter(|it| !it.contains(&(script, row)))
        {
            seen.push((script, row));
        }
    }

    fn after_choosing(
        &mut self,
        view: SceneView,
        machine: &Machine,
        seat: usize,
        rule: Option<u16>,
    ) {
        if let Some(choices) = &mut self.choices {
            choices.note(view, machine, seat, rule);
        }
    }

    fn before_changes(&mut self, view: SceneView) {
        if let Some(journal) = &mut self.journal {
            journal.begin(view);
        }
    }

    fn after_changes(&mut self, view: SceneView, machine: &Machine, cause: Cause) {
        if let Some(journal) = &mut self.journal {
            journal.end(view, machine, cause);
        }
    }
}
