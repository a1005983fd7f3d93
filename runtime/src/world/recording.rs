//! The calls that begin, take and end a recording.

use rustc_hash::FxHashMap;

use super::core::World;
use super::recorder::Recorder;
use crate::format::v2::recording::{Abandoned, Call};

impl World {
    /// Begins a recording, from the world as it is now. It holds the bytecode too, so that
    /// `Replay` and `loiter replay` need nothing else. A clone of the world does not record.
    pub fn start_recording(&mut self) {
        self.recorder.0 = Some(Box::new(Recorder::new(&self.shared.events)));
        let (tracing, checking) = (self.shared.tracing, self.shared.checking);
        let begin = Call::Begin(self.program.to_builds(), self.saved_bytes());
        for call in [begin, Call::SetTracing(tracing), Call::SetChecking(checking)] {
            self.record(|| Some(call));
        }
        let abandoned = self.abandoned_handles().map(|by_index| {
            let mut listed: Vec<_> = by_index.iter().map(|(&index, &it)| (index, it)).collect();
            listed.sort_unstable_by_key(|entry| entry.0);
            listed
        });
        self.record(|| {
            abandoned.iter().any(|it| !it.is_empty()).then_some(Call::Abandoned(abandoned))
        });
    }

    /// Appends to `bytes` what has been recorded since the last call. The pieces, one after another, are
    /// the file. Until they are taken they pile up in memory.
    pub fn take_recording(&mut self, bytes: &mut Vec<u8>) {
        if let Some(recorder) = &mut self.recorder.0 {
            recorder.take_block(&self.shared.events, bytes);
        }
    }

    /// Those of locations, props and actors.
    pub(crate) fn abandoned_handles(&mut self) -> [&mut FxHashMap<u32, Abandoned>; 3] {
        let (locations, entities) = (&mut self.shared.locations, &mut self.shared.entities);
        [&mut locations.abandoned, &mut entities.props.abandoned, &mut entities.actors.abandoned]
    }

    /// Ends the recording, and drops whatever of it has not been taken.
    pub fn stop_recording(&mut self) {
        self.recorder.0 = None;
    }
}
