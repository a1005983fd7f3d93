//! The game's own access to facts and counters.

use super::core::World;
use super::requests::{Access, Holder, subject};
use crate::basics::error::Error;
use crate::basics::name::Name;
use crate::basics::value::{Value, Word, counter_sum};
use crate::format::v2::recording::Call;
use crate::format::{Kind, Relation};
use crate::state::facts::{Facts, Take, fits};
use crate::state::shared::Shared;

/// A fact, or a counter that differs from its declared value.
#[derive(Clone, Copy)]
pub struct Fact<'a> {
    name: Name,
    args: &'a [Word],
    count: Option<f64>,
}

impl<'a> Fact<'a> {
    /// `None` for a counter that is as it was declared.
    pub(crate) fn of(relation: &Relation, row: &'a [Word], shared: &Shared) -> Option<Self> {
        let (args, rest) = row.split_at(relation.arity.into());
        let count = match relation.kind {
            Kind::Counter { unchanged } => {
                let value = shared.counter_value(relation.name, rest[0].as_number()?);
                // A need is always listed, since it does not stay as it was declared.
                (value != unchanged || shared.need_rate(relation.name).is_some())
                    .then_some(Some(value))?
            }
            Kind::Fact | Kind::Event => None,
        };
        Some(Self { name: relation.name, args, count })
    }

    /// Its name.
    pub fn name(&self) -> Name {
        self.name
    }

    /// Its arguments.
    pub fn args(&self) -> impl ExactSizeIterator<Item = Value> + use<'a> {
        self.args.iter().map(|word| word.to_value())
    }

    /// The value, if it is a counter.
    pub fn count(&self) -> Option<f64> {
        self.count
    }
}

impl std::fmt::Debug for Fact<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let args: Vec<Value> = self.args().collect();
        f.debug_struct("Fact")
            .field("name", &self.name)
            .field("args", &args)
            .field("count", &self.count)
            .finish()
    }
}

impl World {
    /// Adds a fact or an event, and says whether that changed anything.
    ///
    /// It does not if the fact is there already. Nor does it for an event or scene fact if no scene
    /// that declares it runs there, or if it names an actor outside that scene.
    pub fn raise(
        &mut self,
        holder: impl Into<Holder>,
        name: Name,
        args: &[Value],
    ) -> Result<bool, Error> {
        let holder = holder.into();
        self.record(|| Some(Call::Raise(subject(holder, name, args)?)));
        let request = self.request(holder, name, exact(args), Access::Write)?.for_fact()?;
        let repeats = request.relation.kind == Kind::Event;
        if !repeats
            && self
                .table(&request)
                .is_some_and(|(facts, table)| facts.contains(table, request.args()))
        {
            return Ok(false);
        }
        self.store(&request, true, |facts, table| facts.push(table, request.args()))
    }

    /// Removes the facts that match, where `None` matches anything, and says whether there were any.
    /// Of an event it removes only the oldest match.
    pub fn consume(
        &mut self,
        holder: impl Into<Holder>,
        name: Name,
        pattern: &[Option<Value>],
    ) -> Result<bool, Error> {
        let holder = holder.into();
        self.record(|| Some(Call::Consume(subject(holder, name, pattern)?)));
        let request =
            self.request(holder, name, pattern.iter().copied(), Access::Write)?.for_fact()?;
        let take = if request.relation.kind == Kind::Event { Take::Oldest } else { Take::All };
        let table = self.table_mut(&request);
        let removed = table.is_some_and(|(facts, table)| facts.remove(table, take, request.args()));
        if removed {
            self.announce(&request);
        }
        Ok(removed)
    }

    /// Whether any fact matches, where `None` matches anything. A scene's facts need not be declared.
    pub fn holds(
        &self,
        holder: impl Into<Holder>,
        name: Name,
        pattern: &[Option<Value>],
    ) -> Result<bool, Error> {
        let request =
            self.request(holder.into(), name, pattern.iter().copied(), Access::Read)?.for_fact()?;
        let mut rows =
            self.table(&request).into_iter().flat_map(|(facts, table)| facts.rows(table));
        Ok(rows.any(|fact| fits(request.args(), fact)))
    }

    /// A counter's value. Until it is changed, that is the one declared by the location's first
    /// script to declare it, or else by the program's.
    pub fn counter(
        &self,
        holder: impl Into<Holder>,
        name: Name,
        args: &[Value],
    ) -> Result<f64, Error> {
        let request = self.request(holder.into(), name, exact(args), Access::Read)?;
        let unchanged = request.unchanged()?;
        Ok(self.changed_counter(&request).unwrap_or(unchanged))
    }

    /// Sets a counter. Gives `false` if it is a scene's, and is dropped as in [`raise`](Self::raise).
    pub fn set_counter(
        &mut self,
        holder: impl Into<Holder>,
        name: Name,
        args: &[Value],
        value: f64,
    ) -> Result<bool, Error> {
        let holder = holder.into();
        self.record(|| Some(Call::SetCounter(subject(holder, name, args)?, value)));
        self.change_counter(holder, name, args, |_| value)
    }

    /// Adds to a counter, or takes from it, and rounds to nine decimal places as `+=` does. Gives
    /// `false` as [`set_counter`](Self::set_counter) does.
    pub fn add_to_counter(
        &mut self,
        holder: impl Into<Holder>,
        name: Name,
        args: &[Value],
        amount: f64,
    ) -> Result<bool, Error> {
        let holder = holder.into();
        self.record(|| Some(Call::AddToCounter(subject(holder, name, args)?, amount)));
        self.change_counter(holder, name, args, |value| counter_sum(value, amount))
    }

    /// All of a holder's facts and events, and its counters that differ from their declared value. A
    /// location's include its scene's but not its props, and an actor's include its routine's. Facts of one name come oldest first.
    pub fn facts(
        &self,
        holder: impl Into<Holder>,
    ) -> Result<impl Iterator<Item = Fact<'_>>, Error> {
        let holder = holder.into();
        let lasting = self.lasting_facts(holder)?.into_iter().flat_map(Facts::tables);
        let lasting = lasting.filter(|(label, _)| !label.is_of_props());
        let lasting = lasting.filter_map(move |(label, rows)| {
            Some((self.meanings(holder, label.name()).next()?, rows))
        });
        let of_the_scene = self.scene_at(holder).into_iter().flat_map(|view| {
            let relations = &view.script.relations[..view.script.scene_relations];
            relations.iter().zip(view.scene.facts.tables().map(|(_, rows)| rows))
        });
        Ok(lasting.chain(of_the_scene).flat_map(move |(relation, rows)| {
            rows.filter_map(move |row| Fact::of(relation, row, &self.shared))
        }))
    }

    fn change_counter(
        &mut self,
        holder: Holder,
        name: Name,
        args: &[Value],
        change: impl FnOnce(f64) -> f64,
    ) -> Result<bool, Error> {
        let request = self.request(holder, name, exact(args), Access::Write)?;
        let (unchanged, changed) = (request.unchanged()?, self.changed_counter(&request));
        let value = Some(change(changed.unwrap_or(unchanged))).filter(|value| value.is_finite());
        let value = value.and_then(|value| Word::number(self.shared.counter_row(name, value)));
        let value = value.ok_or(Error::OutOfRange { what: "counter's value" })?;
        self.store(&request, changed.is_none(), |facts, table| {
            facts.set_counter(table, request.args(), value)
        })
    }
}

fn exact(args: &[Value]) -> impl ExactSizeIterator<Item = Option<Value>> {
    args.iter().copied().map(Some)
}
