//! Holds events and their arguments in flat arrays that are used again and again.

use std::fmt;

use super::event::{Event, FinishReason, ListedModifier, Modifiers, Site};
use super::handle::{ActorId, LocationId, Ticket};
use super::name::Name;
use super::value::{Value, Word};

/// A batch of events, filled by [`World::take_events`](crate::World::take_events).
///
/// It does not borrow the world, so the game may call the world while it reads. Keep one and use it
/// every frame: then nothing is allocated.
#[derive(Clone, Default)]
pub struct Events {
    records: Vec<Record>,
    values: Vec<Value>,
    modifiers: Vec<ListedModifier>,
    others: Vec<Event<'static>>,
    /// The starts that are told late, each with the seconds that have passed.
    late: Vec<(Record, f64)>,
}

/// How much each of the lists of a buffer held at some point.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark([usize; 4]);

/// A number of events, and how many of them are neither starts nor finishes.
pub(crate) type Size = [usize; 2];

/// Nearly all events are starts and finishes, so those are kept small and the rest are kept apart.
#[derive(Clone, Copy)]
enum Record {
    Started { start: Start, first_arg: u32, args: u8, first_modifier: u32, modifiers: u16 },
    Finished { ticket: Ticket, actor: Word, action: Name, reason: FinishReason },
    Other(usize),
    Late(usize),
}

/// The parts of [`Event::Started`] that have a fixed size.
#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
pub(crate) struct Start {
    pub ticket: Ticket,
    pub location: LocationId,
    pub actor: Word,
    pub action: Name,
    pub site: Site,
}

impl Events {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many events there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Whether there are none.
    #[inline]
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

    /// Visits the events in order, up to the first error. It is quicker than [`iter`](Self::iter) if
    /// `visit` is inlined, since each kind of event then gets a path of its own.
    #[inline(always)]
    pub fn try_for_each<E>(&self, mut visit: impl FnMut(Event) -> Result<(), E>) -> Result<(), E> {
        for record in &self.records {
            match record {
                Record::Started { .. } => visit(self.event(record))?,
                Record::Finished { .. } => visit(self.event(record))?,
                Record::Other(_) | Record::Late(_) => visit(self.rare_event(record))?,
            }
        }
        Ok(())
    }

    /// If the event is a start on time or a finish: its actor, its ticket, and whether it is the start.
    #[inline]
    pub(crate) fn start_or_finish(&self, index: usize) -> Option<(ActorId, Ticket, bool)> {
        match *self.records.get(index)? {
            Record::Started { start, .. } => Some((ActorId(start.actor.key()), start.ticket, true)),
            Record::Finished { ticket, actor, .. } => Some((ActorId(actor.key()), ticket, false)),
            Record::Other(_) | Record::Late(_) => None,
        }
    }

    #[inline]
    pub(crate) fn size(&self) -> Size {
        [self.records.len(), self.others.len()]
    }

    /// Also gives back its memory, if it has more room than `roomiest`.
    #[inline]
    pub(crate) fn clear(&mut self, roomiest: Size) {
        if self.records.capacity() > roomiest[0] || self.others.capacity() > roomiest[1] {
            *self = Self::default();
        }
        self.records.clear();
        self.values.clear();
        self.modifiers.clear();
        self.others.clear();
        self.late.clear();
    }

    #[inline(never)]
    pub(crate) fn push(&mut self, event: Event<'static>) {
        self.records.push(Record::Other(self.others.len()));
        self.others.push(event);
    }

    #[inline(always)]
    pub(crate) fn push_finish(
        &mut self,
        ticket: Ticket,
        actor: Word,
        action: Name,
        reason: FinishReason,
    ) {
        self.records.push(Record::Finished { ticket, actor, action, reason });
    }

    /// Adds a modifier to the action that is pushed next.
    pub(crate) fn push_modifier(&mut self, name: Name, args: impl ExactSizeIterator<Item = Word>) {
        let first_arg = self.values.len() as u32;
        self.modifiers.push(ListedModifier { name, first_arg, args: args.len() as u32 });
        self.values.extend(args.map(Word::to_value));
    }

    /// Adds an argument to the action that is pushed next.
    #[inline(always)]
    pub(crate) fn push_argument(&mut self, arg: Word) {
        self.values.push(arg.to_value());
    }

    /// Its arguments and modifiers are the latest that were pushed.
    #[inline(always)]
    pub(crate) fn push_start(&mut self, start: Start, args: usize, modifiers: usize) {
        self.records.push(Record::Started {
            start,
            first_arg: (self.values.len() - args) as u32,
            args: args as u8,
            first_modifier: (self.modifiers.len() - modifiers) as u32,
            modifiers: modifiers as u16,
        });
    }

    /// Says of the start that was pushed last that it happened so many seconds ago.
    pub(crate) fn backdate(&mut self, seconds: f64) {
        if let Some(record @ Record::Started { .. }) = self.records.last_mut() {
            self.late.push((std::mem::replace(record, Record::Late(self.late.len())), seconds));
        }
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark([self.records.len(), self.values.len(), self.modifiers.len(), self.others.len()])
    }

    /// Keeps some of the events after a mark. `keep` is given the place of each in the unchanged rest.
    pub(crate) fn retain_after(&mut self, mark: Mark, mut keep: impl FnMut(&Self, usize) -> bool) {
        let Mark([first, values, modifiers, others]) = mark;
        let mut kept = first;
        for index in first..self.records.len() {
            if keep(self, index) {
                self.records[kept] = self.records[index];
                kept += 1;
            }
        }
        self.records.truncate(kept);
        // A long skip would otherwise pile up the arguments of all that it hides.
        if kept == first {
            self.values.truncate(values);
            self.modifiers.truncate(modifiers);
            self.others.truncate(others);
        }
    }

    #[inline(always)]
    fn event(&self, record: &Record) -> Event<'_> {
        match *record {
            Record::Started { start, first_arg, args, first_modifier, modifiers } => {
                // Both stretches are always there. Asking lets a reader that ignores them skip the test.
                let (first_arg, first_modifier) = (first_arg as usize, first_modifier as usize);
                let args = self.values.get(first_arg..first_arg + usize::from(args));
                let listed =
                    self.modifiers.get(first_modifier..first_modifier + usize::from(modifiers));
                Event::Started {
                    ticket: start.ticket,
                    location: start.location,
                    actor: ActorId(start.actor.key()),
                    action: start.action,
                    args: args.unwrap_or_default(),
                    modifiers: Modifiers {
                        listed: listed.unwrap_or_default(),
                        values: &self.values,
                    },
                    site: start.site,
                    elapsed: 0.0,
                }
            }
            Record::Finished { ticket, actor, action, reason } => {
                Event::Finished { ticket, actor: ActorId(actor.key()), action, reason }
            }
            Record::Other(_) | Record::Late(_) => self.rare_event(record),
        }
    }

    #[inline(never)]
    fn rare_event(&self, record: &Record) -> Event<'_> {
        match *record {
            Record::Other(index) => self.others[index],
            Record::Late(index) => {
                let mut event = self.event(&self.late[index].0);
                if let Event::Started { elapsed, .. } = &mut event {
                    *elapsed = self.late[index].1;
                }
                event
            }
            Record::Started { .. } | Record::Finished { .. } => self.event(record),
        }
    }
}

impl Mark {
    /// How many events came before it.
    pub fn events(self) -> usize {
        self.0[0]
    }
}

impl fmt::Debug for Events {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
