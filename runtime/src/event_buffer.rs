//! Holds events and their arguments in flat arrays that are used again and again.

use std::fmt;
use std::ops::Range;

use crate::event::{Event, Site};
use crate::handle::{ActorId, LocationId, Ticket};
use crate::name::Name;
use crate::value::{Value, Word};

/// A batch of events, filled by [`World::take_events`](crate::World::take_events).
///
/// It does not borrow the world, so the game may call the world while it reads. Keep one and use it
/// every frame: then nothing is allocated.
#[derive(Clone, Default)]
pub struct Events {
    records: Vec<Record>,
    values: Vec<Value>,
    modifiers: Vec<(Name, Range<usize>)>,
}

#[derive(Clone)]
enum Record {
    Plain(Event<'static>),
    Started { start: Start, args: Range<usize>, modifiers: Range<usize> },
}

/// The parts of [`Event::Started`] that have a fixed size.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    pub ticket: Ticket,
    pub location: LocationId,
    pub actor: ActorId,
    pub action: Name,
    pub site: Site,
}

impl Events {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many events there are.
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// The event at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Event<'_>> {
        self.records.get(index).map(|record| self.event(record))
    }

    /// The events, in the order they happened.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Event<'_>> {
        self.records.iter().map(|record| self.event(record))
    }

    /// Also gives back its memory, if it has room for more than `roomiest` events.
    #[inline]
    pub(crate) fn clear(&mut self, roomiest: usize) {
        if self.records.capacity() > roomiest {
            *self = Self::default();
        }
        self.records.clear();
        self.values.clear();
        self.modifiers.clear();
    }

    #[inline]
    pub(crate) fn push(&mut self, event: Event<'static>) {
        self.records.push(Record::Plain(event));
    }

    /// Adds an argument to the action or modifier that is pushed next.
    #[inline]
    pub(crate) fn push_argument(&mut self, value: Value) {
        self.values.push(value);
    }

    /// Adds a modifier to the action that is pushed next. Its arguments are the latest.
    pub(crate) fn push_modifier(&mut self, name: Name, args: usize) {
        self.modifiers.push((name, self.values.len() - args..self.values.len()));
    }

    /// Its arguments and modifiers are the latest.
    #[inline]
    pub(crate) fn push_start(&mut self, start: Start, args: usize, modifiers: usize) {
        let (values, listed) = (self.values.len(), self.modifiers.len());
        self.records.push(Record::Started {
            start,
            args: values - args..values,
            modifiers: listed - modifiers..listed,
        });
    }

    pub(crate) fn push_whole_start<A: Iterator<Item = Word>>(
        &mut self,
        start: Start,
        args: A,
        modifiers: impl Iterator<Item = (Name, A)>,
    ) {
        let first = self.modifiers.len();
        let mut push = |args: A| {
            let first = self.values.len();
            self.values.extend(args.map(Word::to_value));
            first..self.values.len()
        };
        self.modifiers.extend(modifiers.map(|(name, args)| (name, push(args))));
        self.records.push(Record::Started {
            start,
            args: push(args),
            modifiers: first..self.modifiers.len(),
        });
    }

    #[inline]
    fn event<'a>(&'a self, record: &Record) -> Event<'a> {
        match record {
            Record::Plain(event) => *event,
            Record::Started { start, args, modifiers } => Event::Started {
                ticket: start.ticket,
                location: start.location,
                actor: start.actor,
                action: start.action,
                args: &self.values[args.clone()],
                modifiers: Modifiers { events: self, next: modifiers.start, end: modifiers.end },
                site: start.site,
            },
        }
    }
}

impl fmt::Debug for Events {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// One term of a rule's `ACTION_MODIFIER`, such as `slowly` or `volume(2)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Modifier<'a> {
    /// Its name.
    pub name: Name,
    /// Its arguments.
    pub args: &'a [Value],
}

/// The modifiers of a started action.
#[derive(Clone, Copy)]
pub struct Modifiers<'a> {
    events: &'a Events,
    next: usize,
    end: usize,
}

impl<'a> Modifiers<'a> {
    /// Each of them, in the order written.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Modifier<'a>> + use<'a> {
        let Events { values, modifiers, .. } = self.events;
        let listed = modifiers[self.next..self.end].iter();
        listed.map(|(name, args)| Modifier { name: *name, args: &values[args.clone()] })
    }

    /// The arguments of the first modifier with this name, if there is one.
    pub fn get(&self, name: Name) -> Option<&'a [Value]> {
        self.iter().find(|modifier| modifier.name == name).map(|modifier| modifier.args)
    }
}

impl PartialEq for Modifiers<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Modifiers<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
