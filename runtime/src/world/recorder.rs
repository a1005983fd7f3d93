//! Writes down every call that changes a world, and a hash of the events that came of the calls.

use crate::basics::event::Event;
use crate::basics::event_buffer::Events;
use crate::format::container::append;
use crate::format::files::RECORDING;
use crate::format::saved_events;
use crate::format::v2::recording::Call;

/// A world's recorder, if it is recording.
#[derive(Default)]
pub(super) struct Recording(pub Option<Box<Recorder>>);

/// A clone goes its own way, and its calls would make the file tell of two runs as if they were one.
impl Clone for Recording {
    fn clone(&self) -> Self {
        Self(None)
    }
}

pub(super) struct Recorder {
    has_begun: bool,
    calls: Vec<u8>,
    outcome: Outcome,
    /// How many of the events that the world holds are in a hash already.
    hashed: usize,
}

/// The events of one moment. Faults are left out, since they are not promised to be the same.
#[derive(Clone, Default)]
pub(crate) struct Outcome {
    hasher: Option<crc32fast::Hasher>,
    bytes: Vec<u8>,
}

impl Recorder {
    /// The events that the world holds are in the save with which the recording begins.
    pub fn new(events: &Events) -> Self {
        Self {
            has_begun: false,
            calls: Vec::new(),
            outcome: Outcome::default(),
            hashed: events.len(),
        }
    }

    #[cold]
    #[inline(never)]
    pub fn write(&mut self, events: &Events, call: impl FnOnce() -> Option<Call>) {
        let Some(call) = call() else { return };
        if matches!(call, Call::Tick(_)) {
            self.end_moment(events);
        }
        append(&call, &mut self.calls);
    }

    #[cold]
    pub fn before_taking(&mut self, events: &Events) {
        self.outcome.add(events, std::mem::take(&mut self.hashed));
    }

    /// The world has become another. The events that it now holds came with it, and are not hashed.
    pub fn change_worlds(&mut self, before: &Events, after: &Events) {
        self.end_moment(before);
        self.hashed = after.len();
    }

    pub fn take_block(&mut self, events: &Events, bytes: &mut Vec<u8>) {
        self.end_moment(events);
        if self.calls.is_empty() {
            return;
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            bytes.extend(RECORDING.heading());
        }
        bytes.extend((self.calls.len() as u64).to_le_bytes());
        bytes.extend(crc32fast::hash(&self.calls).to_le_bytes());
        bytes.append(&mut self.calls);
    }

    fn end_moment(&mut self, events: &Events) {
        self.outcome.add(events, std::mem::replace(&mut self.hashed, events.len()));
        if let Some(hash) = self.outcome.take() {
            append(&Call::Outcome(hash), &mut self.calls);
        }
    }
}

impl Outcome {
    /// Takes in the events from `first` on.
    pub fn add(&mut self, events: &Events, first: usize) {
        let new = (first..events.len()).filter_map(|index| events.get(index));
        for event in new.filter(|event| !matches!(event, Event::Fault { .. })) {
            self.bytes.clear();
            append(&saved_events::capture(event), &mut self.bytes);
            self.hasher.get_or_insert_default().update(&self.bytes);
        }
    }

    /// `None` if there were no events.
    pub fn take(&mut self) -> Option<u32> {
        self.hasher.take().map(crc32fast::Hasher::finalize)
    }
}
