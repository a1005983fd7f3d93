//! Keeps a fact while something that it names is away, and puts it back when all of that is here.

use super::core::World;
use crate::basics::handle::{ActorId, Owner};
use crate::basics::value::Word;
use crate::format::v2::waiting::{Stored, Waiting, WaitingKind};
use crate::format::{Relation, Scope};
use crate::state::entities::Casting;
use crate::state::facts::Label;
use crate::state::feelings::RESERVED;
use crate::state::reads::Reads;

impl World {
    /// Puts something back at once if it can, and else keeps it.
    pub(super) fn admit_or_keep(&mut self, waiting: Waiting) {
        if self.put_back(&waiting).is_none() {
            self.shared.waiting.add(waiting);
        }
    }

    /// Puts back all that was waiting only for these things.
    pub(super) fn admit_waiting(&mut self, arrivals: impl IntoIterator<Item = Word>) {
        let arrivals = arrivals.into_iter().filter_map(|handle| self.identity_of(handle));
        for (number, waiting) in self.shared.waiting.concerning(arrivals) {
            if self.put_back(&waiting).is_some() {
                self.shared.waiting.remove(number);
            }
        }
    }

    /// A row as it can wait. `None` if it names something that is not here.
    pub(super) fn as_waiting(
        &self,
        holder: Option<Word>,
        kind: WaitingKind,
        row: &[Word],
    ) -> Option<Waiting> {
        Waiting::of(holder, kind, row, |thing| self.identity_of(thing))
    }

    /// Whether each script that has this name gives it the same shape.
    pub(super) fn still_means(&self, saved: &Relation) -> bool {
        let reserved = RESERVED.iter().filter(|own| own.name == saved.name);
        let mut meanings = self.program.relations_named(saved.name).iter().chain(reserved);
        saved.scope == Scope::Prop || meanings.all(|now| now.is_like(saved))
    }

    /// `None` if it must wait on.
    fn put_back(&mut self, waiting: &Waiting) -> Option<()> {
        let holder = waiting.holder.map_or(Some(Word::NOTHING), |holder| self.find(holder))?;
        let word = |stored: &Stored| match *stored {
            Stored::Value(word) => Some(word),
            Stored::Thing(identity) => self.find(identity),
        };
        let row: Vec<Word> = waiting.row.iter().map(word).collect::<Option<_>>()?;
        let owner = holder.as_owner();
        match waiting.kind {
            WaitingKind::Fact(relation) => {
                self.still_means(&relation).then_some(())?;
                self.put_row_back(owner, &relation, None, &row)?;
            }
            WaitingKind::RoutineFact(script, relation) => {
                // It has ended with its routine if the actor has another by now.
                let playing = self.view(owner?).map(|it| it.script).filter(|it| it.name == script);
                if let Some(table) = playing.and_then(|script| script.find_alike(&relation)) {
                    self.put_row_back(owner, &relation, Some(table.into()), &row)?;
                }
            }
            WaitingKind::Feeling(since) => {
                self.shared.admit(owner, Scope::Actor, &row[..3]);
                self.shared.feel_again(&row[..3], row[3].as_number()?, since);
                self.announce_actor(owner?.index(), Reads::FEELINGS);
            }
            WaitingKind::Assignment => self.assign_again(holder.as_actor()?, row[0])?,
        }
        self.record_mentions();
        Some(())
    }

    /// A counter that has been changed meanwhile stays as it is.
    fn put_row_back(
        &mut self,
        owner: Option<Owner>,
        relation: &Relation,
        in_scene: Option<usize>,
        row: &[Word],
    ) -> Option<()> {
        let args = &row[..relation.arity.into()];
        self.shared.admit(owner, self.naming_scope(owner, relation), args).then_some(())?;
        let facts = match (owner, in_scene) {
            (Some(owner), Some(_)) => &mut self.scenes[owner].facts,
            (Some(owner), None) => self.shared.facts_of_mut(owner)?,
            (None, _) => &mut self.shared.facts,
        };
        let label = Label::of(relation);
        let table = in_scene.unwrap_or_else(|| facts.find_or_add(label));
        (facts.label(table) == label && facts.has_room_for(1)).then_some(())?;
        if !facts.has_row(table, args) {
            facts.put(table, row);
        }
        match owner {
            Some(owner) => self.announce_facts(owner, relation.name, None),
            None => self.announce_world_change(relation.name),
        }
        Some(())
    }

    /// If the game has had it cast in another way meanwhile, that stands.
    fn assign_again(&mut self, actor: ActorId, place: Word) -> Option<()> {
        let record = self.actor(actor).ok()?;
        if record.casting() == record.casting_without_its_place() {
            self.change_casting(actor, Casting::Assigned(place.as_place()?));
        }
        Some(())
    }
}
