//! Has a part live through the time that it was away, in a world of its own, before it is added.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::adjustment::{Adjustment, Restored};
use crate::basics::clock::Time;
use crate::basics::draw::mix;
use crate::basics::handle::{ActorId, LocationId, PropId};
use crate::basics::value::Word;
use crate::format::v2::save::PartialImage;
use crate::world::core::World;

impl World {
    /// `None`, with nothing changed, if there is no room.
    pub(super) fn add_part_caught_up(
        &mut self,
        part: PartialImage,
        most: Time,
    ) -> Option<Restored> {
        let length = most.min(self.shared.now - part.now);
        if length <= 0 {
            return self.add_part(part);
        }
        let mut meanwhile = self.empty_at(self.shared.now - length, &part);
        let first = meanwhile.add_part(part)?;
        meanwhile.skip(Duration::from_micros(length as u64)).ok()?;
        let locations: Vec<_> = first.locations.iter().map(|it| it.1).collect();
        let actors: Vec<_> = first.actors.iter().map(|it| it.1).collect();
        let second = self.add_part(meanwhile.capture_part(&locations, &actors))?;

        let handles: FxHashMap<Word, Word> = second.handles().collect();
        let renew = |handle: Word| *handles.get(&handle).unwrap_or(&handle);
        let place = |location| LocationId(renew(Word::place(location)).key());
        let actor = |actor| ActorId(renew(Word::actor(actor)).key());
        self.all_at_once(|world| world.tell_of_faults(&meanwhile.shared.events, place));
        let of_edits = first.adjustments.into_iter().filter_map(|it| it.of_an_edit(renew));
        Some(Restored {
            locations: first.locations.iter().map(|&(then, now)| (then, place(now))).collect(),
            props: first
                .props
                .iter()
                .map(|&(then, now)| (then, PropId(renew(Word::prop(now)).key())))
                .collect(),
            actors: first.actors.iter().map(|&(then, now)| (then, actor(now))).collect(),
            adjustments: of_edits.chain(second.adjustments).collect(),
        })
    }

    /// A world with nothing in it at an earlier time. It has this one's days, and its facts that name no thing.
    fn empty_at(&self, time: Time, part: &PartialImage) -> Self {
        // Parts that catch up side by side must not all draw alike.
        let births = part.identities.iter().map(|(handle, it)| handle.0 ^ it.origin.birth);
        let seed = births.fold(self.shared.seed ^ time as u64, |seed, birth| mix(seed ^ birth));
        let mut world = Self::new(self.program.clone(), seed);
        let (own, shared) = (&self.shared, &mut world.shared);
        shared.set_clock(time as u64 * 1000);
        (shared.day, shared.checking) = (own.day.rewound(time), own.checking);
        shared.reported.clone_from(&own.reported);
        for (label, rows) in own.facts.tables() {
            let plain = rows.filter(|row| !row.iter().any(|word| word.is_entity()));
            plain.for_each(|row| shared.facts.put_named(label, row));
        }
        world.start_watching();
        world
    }
}

impl Adjustment {
    /// The same under other handles. `None` for one that is made again whenever the part is added to a world.
    fn of_an_edit(mut self, renew: impl Fn(Word) -> Word) -> Option<Self> {
        match &mut self {
            Self::ActionCancelled { actor, .. }
            | Self::StateReset { actor, .. }
            | Self::StartedAfresh { actor, .. } => actor.0 = renew(Word::actor(*actor)).key(),
            Self::SceneEnded { location, .. } => location.0 = renew(Word::place(*location)).key(),
            Self::FactsDropped { holder, .. } => *holder = holder.renewed(renew),
            Self::ScriptMissing { .. }
            | Self::Unassigned { .. }
            | Self::RoutineMissing { .. }
            | Self::FactsUnknown { .. }
            | Self::FactsWaiting { .. } => return None,
        }
        Some(self)
    }
}
