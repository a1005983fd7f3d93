//! Which facts each step changed, for a debugger to show the moments between two rules.
#![allow(missing_docs, reason = "fields are documented where their names do not suffice")]

use rustc_hash::FxHashSet;

use crate::basics::event::Site;
use crate::basics::handle::{ActorId, LocationId};
use crate::basics::name::Name;
use crate::basics::value::{Value, Word};
use crate::format::{Change, Edit, Kind, Scope, Step};
use crate::machine::memory::Machine;
use crate::machine::view::SceneView;
use crate::scene::play::Cause;
use crate::state::facts::fits;
use crate::world::facts::Fact;
use crate::world::requests::Holder;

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
    /// Those that were deleted and added again, which makes them the newest.
    pub renewed: Vec<JournalFact>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct JournalFact {
    pub holder: Holder,
    pub name: Name,
    pub args: Vec<Value>,
    pub count: Option<f64>,
}

/// A relation, the place that holds it if that may be afar, a row, and how many like it come before it.
type Row = (u16, Option<LocationId>, Vec<Word>, usize);

#[derive(Default)]
pub(super) struct Journal {
    pub entries: Vec<JournalEntry>,
    /// As they were when the step under way began.
    before: Vec<Row>,
}

impl Journal {
    pub fn begin(&mut self, view: SceneView) {
        self.before = changeable_rows(view);
    }

    /// Enters what has changed since [`Journal::begin`], if anything.
    pub fn end(&mut self, view: SceneView, machine: &Machine, Cause { actor, cell, step }: Cause) {
        let (before, after) = (std::mem::take(&mut self.before), changeable_rows(view));
        let (added, removed) =
            (facts_only_in(view, &after, &before), facts_only_in(view, &before, &after));
        let renewed = step.map(|step| renewed_rows(view, machine, step, [&before, &after]));
        let renewed = facts_only_in(view, &renewed.unwrap_or_default(), &[]);
        if !(added.is_empty() && removed.is_empty() && renewed.is_empty()) {
            self.entries.push(JournalEntry {
                events_before: view.shared.events.len(),
                location: view.scene.location,
                actor: actor.as_actor(),
                site: cell.map(|cell| view.script.site(cell)),
                added,
                removed,
                renewed,
            });
        }
    }
}

fn changeable_rows(view: SceneView) -> Vec<Row> {
    let mut all: Vec<Row> = Vec::new();
    let relations = (0..=u16::MAX).zip(&view.script.relations);
    let is_the_games =
        |scope| scope == Scope::Prop || (scope == Scope::World && !view.script.lives.is_director);
    for (index, relation) in relations.filter(|(_, it)| !is_the_games(it.scope)) {
        let mut list = |place, rows: &mut dyn Iterator<Item = &[Word]>| {
            let first = all.len();
            for row in rows {
                let earlier = if relation.kind == Kind::Event { &all[first..] } else { &[] };
                let twins = earlier.iter().filter(|other| other.2 == row).count();
                all.push((index, place, row.to_vec(), twins));
            }
        };
        let is_changed_from_afar = relation.scope == Scope::Location
            && view.script.changes.iter().any(|it| it.relation == index && it.place.is_some());
        if is_changed_from_afar {
            let locations = &view.shared.locations;
            for place in locations.iter().map(|(at, _)| LocationId(locations.key(at))) {
                list(Some(place), &mut view.rows(index, Word::place(place)));
            }
        } else {
            list(None, &mut view.all_rows(index));
        }
    }
    all
}

/// The rows that a step has both deleted and added, and that comparing therefore does not show.
fn renewed_rows(
    view: SceneView,
    machine: &Machine,
    step: &Step,
    [before, after]: [&[Row]; 2],
) -> Vec<Row> {
    let script = view.script;
    let place = |change: &Change| match change.place {
        Some(place) => machine.read(script, place).as_place(),
        None => Some(view.scene.location),
    };
    let values = |change: &Change| machine.values(script, change.args).collect::<Vec<Word>>();
    let mut renewed: Vec<Row> = Vec::new();
    for addition in script.changes[step.additions.range()].iter().filter(|it| it.edit == Edit::Add)
    {
        let (relation, args) = (addition.relation, values(addition));
        let is_deleted = script.changes[step.removals.range()].iter().any(|removal| {
            removal.relation == relation
                && place(removal) == place(addition)
                && fits(&values(removal), &args)
        });
        let is_it = |row: &&Row| {
            row.0 == relation && row.2 == args && (row.1.is_none() || row.1 == place(addition))
        };
        let count = |rows: &[Row]| rows.iter().filter(is_it).count();
        if is_deleted && count(before) == count(after) && count(&renewed) == 0 {
            renewed.extend(after.iter().find(is_it).cloned());
        }
    }
    renewed
}

fn facts_only_in(view: SceneView, rows: &[Row], others: &[Row]) -> Vec<JournalFact> {
    let others: FxHashSet<&Row> = others.iter().collect();
    let fact = |(index, place, row, _): &Row| {
        let relation = view.script.relation(*index);
        let fact = Fact::of(relation, row, view.shared)?;
        let holder = match relation.scope {
            Scope::Actor => row[0].as_actor()?.into(),
            Scope::Location => place.unwrap_or(view.scene.location).into(),
            _ if view.scene.owner().is_actor() => view.scene.members.first()?.id().into(),
            _ => view.scene.location.into(),
        };
        Some(JournalFact {
            holder,
            name: fact.name(),
            args: fact.args().collect(),
            count: fact.count(),
        })
    };
    rows.iter().filter(|row| !others.contains(row)).filter_map(fact).collect()
}
