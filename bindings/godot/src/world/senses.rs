//! Walls, sight and signals. A position is a Vector3 in metres, or in a 2D game a Vector2 in pixels.

use godot::prelude::*;
use loiter_runtime::{Error, World};

use super::LoiterWorld;
use crate::joining::value;
use crate::nodes::LoiterActor;
use crate::town::{Outcome, logged};

#[godot_api(secondary)]
impl LoiterWorld {
    /// Adds a straight wall, through which nobody sees at any height.
    #[func]
    fn add_wall(&self, from: Variant, to: Variant) {
        logged(self.on_wall([from, to], World::add_wall));
    }

    /// Gives false if there was no wall with these ends.
    #[func]
    fn remove_wall(&self, from: Variant, to: Variant) -> bool {
        logged(self.on_wall([from, to], |world, from, to| Ok(world.remove_wall(from, to))))
    }

    /// At first an actor sees 20 metres far and 120 degrees wide.
    #[func]
    fn set_sight(&self, actor: Gd<LoiterActor>, metres: f64, degrees: f64) {
        self.on_actor(actor, |town, it| town.call(|world| world.set_sight(it, metres, degrees)));
    }

    /// Raises an event wherever it is heard within so many metres, as `.signal` does. Gives how many scenes
    /// and routines heard it.
    #[func]
    fn broadcast(&self, position: Variant, metres: f64, name: GString, args: AnyArray) -> i64 {
        logged(self.town().and_then(|town| {
            let args = args.iter_shared().map(|arg| value(&town, &arg));
            let (args, mut town) = (args.collect::<Outcome<Vec<_>>>()?, town.borrow_mut());
            let (position, name) = (town.metres(&position)?, town.words.name(&name.to_string()));
            town.call(|world| world.signal(position, metres, name, &args)).map(|it| it as i64)
        }))
    }
}

impl LoiterWorld {
    fn on_wall<T>(
        &self,
        [from, to]: [Variant; 2],
        call: impl FnOnce(&mut World, [f64; 3], [f64; 3]) -> Result<T, Error>,
    ) -> Outcome<T> {
        let town = self.town()?;
        let mut town = town.borrow_mut();
        let (from, to) = (town.metres(&from)?, town.metres(&to)?);
        town.call(|world| call(world, from, to))
    }
}
