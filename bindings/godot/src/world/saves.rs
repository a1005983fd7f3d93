//! Saves and recordings.

use godot::prelude::*;
use loiter_dynamic::Data;
use loiter_runtime::{Events, Value};

use super::LoiterWorld;
use crate::joining::{join, rebind};
use crate::signals::{publish, stop_all};
use crate::town::{Outcome, Thing, logged, place_bodies};

#[godot_api(secondary)]
impl LoiterWorld {
    /// The whole world. Every other host can load it.
    #[func]
    fn save(&self) -> PackedByteArray {
        self.with(|town| {
            town.follow_all();
            town.call(|world| world.save()).map(PackedByteArray::from)
        })
    }

    /// Goes back to a save. Every action stops, each body is put where it was, and the saved actions start.
    /// It gives the adjustments, or `null` for a save that it refuses, which changes nothing.
    #[func(gd_self)]
    fn restore(this: Gd<Self>, save: PackedByteArray) -> Variant {
        logged(Self::go_back(this, save.as_slice()))
    }

    /// The keys of the things that a save has brought back and that no node stands for. A node that enters
    /// with one of them takes that thing over. Until then an actor lives on unseen.
    #[func]
    fn missing_keys(&self) -> PackedInt64Array {
        self.with(|town| {
            let world = &town.world;
            let props = world
                .locations()
                .flat_map(|at| world.props(at))
                .flatten()
                .map(|it| Thing::Prop(it.0));
            let all = world
                .locations()
                .map(Thing::Location)
                .chain(props)
                .chain(world.actors().map(Thing::Actor));
            let missing = all.filter(|thing| !town.members.contains_key(thing));
            Ok(missing.filter_map(|it| Some(world.key(it.value()).ok()?? as i64)).collect())
        })
    }

    /// Tells it how to spell words that no script has, for a save from before this start that holds them.
    #[func]
    fn learn(&self, words: PackedStringArray) {
        self.with(|town| {
            words.as_slice().iter().for_each(|word| _ = town.words.name(&word.to_string()));
            Ok(())
        });
    }

    /// Records every call from now on, for `loiter replay` and `loiter debug`.
    #[func]
    fn start_recording(&self) {
        self.call(|world| {
            world.start_recording();
            Ok(())
        });
    }

    /// What has been recorded since the last call. Append each piece to one file.
    #[func]
    fn take_recording(&self) -> PackedByteArray {
        self.call(|world| {
            let mut piece = Vec::new();
            world.take_recording(&mut piece);
            Ok(piece.into())
        })
    }

    #[func]
    fn stop_recording(&self) {
        self.call(|world| {
            world.stop_recording();
            Ok(())
        });
    }
}

impl LoiterWorld {
    fn go_back(this: Gd<Self>, save: &[u8]) -> Outcome<Variant> {
        let shared = this.bind().town()?;
        // A trial comes first, since scripts must hear that their actions stop while those are still theirs.
        let program = shared.borrow().world.program().clone();
        loiter_runtime::World::new(program, 0)
            .restore(save)
            .map_err(|why| format!("the save is refused: {why}"))?;
        stop_all(&shared, "restored");
        let (adjustments, members) = {
            let mut town = shared.borrow_mut();
            town.era += 1;
            (town.world.restore(save).map_err(|why| why.to_string())?, town.forget_members())
        };
        this.bind().settings.set(None);
        for node in rebind(&shared, members) {
            logged(join(&shared, &node).map(drop));
        }
        let mut running = Events::new();
        let adjustments = {
            let mut town = shared.borrow_mut();
            let actors =
                town.world.actors().filter(|&actor| town.node_of(Value::Actor(actor)).is_none());
            for actor in actors.collect::<Vec<_>>() {
                town.call(|world| world.set_unseen(actor, true))?;
            }
            town.world.running_actions(&mut running);
            town.variant(adjustments.into_iter().map(loiter_dynamic::adjustment).collect::<Data>())
        };
        place_bodies(&shared);
        publish(&shared, &mut this.upcast(), &running);
        Ok(adjustments)
    }
}
