//! Which facts each step changed, for a debugger to show the moments between two rules.

use rustc_hash::FxHashSet;

use crate::bytecode::{Kind, Scope};
use crate::event::Site;
use crate::handle::{ActorId, LocationId};
use crate::name::Name;
use crate::scene::Play;
use crate::value::{Value, Word};
use crate::world::{Holder, World};

/// A firing, a finish, a giving back of claims or a departure. What the game itself does is not listed, nor
/// what goes when a scene ends or something is despawned. A changed counter is removed and added.
#[derive(Clone, Debug)]
pub struct JournalEntry {
    /// How many of the events that the world holds came before it.
    pub events_before: usize,
    pub location: LocationId,
    /// None for the facts with which a scene starts.
    pub actor: Option<ActorId>,
    /// The cell of its first change. None for a departure.
    pub site: Option<Site>,
    pub added: Vec<JournalFact>,
    pub removed: Vec<JournalFact>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct JournalFact {
    pub holder: Holder,
    pub name: Name,
    pub args: Vec<Value>,
    pub count: Option<f64>,
}

/// A relation, a row, and how many like it come before it.
type Row = (u16, Vec<Word>, usize);

impl World {
    pub fn set_journal(&mut self, is_kept: bool) {
        self.commons.journal = is_kept.then(Vec::new);
    }

    /// Take it together with the events.
    pub fn take_journal(&mut self) -> Vec<JournalEntry> {
        self.commons.journal.as_mut().map(std::mem::take).unwrap_or_default()
    }
}

impl Play<'_> {
    /// Does some work with the journal closed, and then enters what has changed.
    #[cold]
    #[inline(never)]
    pub(crate) fn journaled<T>(
        &mut self,
        actor: Word,
        cell: Option<u32>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (mut journal, before) = (self.commons.journal.take(), self.changeable_rows());
        let result = work(self);
        let after = self.changeable_rows();
        let (added, removed) =
            (self.facts_only_in(&after, &before), self.facts_only_in(&before, &after));
        if let Some(journal) = journal.as_mut().filter(|_| !added.is_empty() || !removed.is_empty())
        {
            let (events_before, site) =
                (self.commons.events.len(), cell.map(|cell| self.script.site(cell)));
            journal.push(JournalEntry {
                events_before,
                location: self.here.id,
                actor: actor.as_actor(),
                site,
                added,
                removed,
            });
        }
        self.commons.journal = journal;
        result
    }

    fn changeable_rows(&self) -> Vec<Row> {
        let mut all: Vec<Row> = Vec::new();
        for (index, relation) in (0..=u16::MAX).zip(&self.script.relations) {
            let owners: Vec<Word> = match relation.scope {
                Scope::Scene | Scope::Location => vec![Word::NOTHING],
                Scope::Actor => self.here.scene.members.iter().map(|member| member.actor).collect(),
                Scope::Prop | Scope::World => continue,
            };
            let first = all.len();
            for row in owners.into_iter().flat_map(|owner| self.rows(index, owner)) {
                let repeats = if relation.kind == Kind::Event {
                    all[first..].iter().filter(|other| other.1 == row).count()
                } else {
                    0
                };
                all.push((index, row.to_vec(), repeats));
            }
        }
        all
    }

    fn facts_only_in(&self, rows: &[Row], others: &[Row]) -> Vec<JournalFact> {
        let others: FxHashSet<&Row> = others.iter().collect();
        let fact = |(index, row, _): &Row| {
            let relation = self.script.relation(*index);
            let (args, rest) = row.split_at(relation.arity.into());
            let count = match relation.kind {
                Kind::Counter { unchanged } => {
                    Some(rest[0].as_number().filter(|&value| value != unchanged)?)
                }
                Kind::Fact | Kind::Event => None,
            };
            let holder = if relation.scope == Scope::Actor {
                args[0].as_actor()?.into()
            } else {
                self.here.id.into()
            };
            Some(JournalFact {
                holder,
                name: relation.name,
                args: args.iter().map(|arg| arg.to_value()).collect(),
                count,
            })
        };
        rows.iter().filter(|row| !others.contains(row)).filter_map(fact).collect()
    }
}
