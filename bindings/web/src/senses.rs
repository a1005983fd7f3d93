//! Walls, sight and signals.

use loiter_runtime::Up;
use wasm_bindgen::prelude::*;

use crate::types as ts;
use crate::values::{self, Outcome, expected, items, number, point, word};
use crate::world::World;

#[wasm_bindgen]
impl World {
    /// Says which axis is up, for walls, sight and points. At first it is `z`, as in a flat game.
    #[wasm_bindgen(js_name = setUp)]
    pub fn set_up(&mut self, axis: &ts::Axis) -> Outcome {
        let (axis, all) = (word(axis)?, [("x", Up::X), ("y", Up::Y), ("z", Up::Z)]);
        self.world.set_up(expected(all.into_iter().find(|it| it.0 == axis), "x, y or z")?.1);
        Ok(())
    }

    /// A straight wall, through which nobody sees at any height.
    #[wasm_bindgen(js_name = addWall)]
    pub fn add_wall(&mut self, from: &ts::Point, to: &ts::Point) -> Outcome {
        let (from, to) = (point(from)?, point(to)?);
        self.call(|it| it.add_wall(from, to))
    }

    /// Says whether there was a wall with these ends.
    #[wasm_bindgen(js_name = removeWall)]
    pub fn remove_wall(&mut self, from: &ts::Point, to: &ts::Point) -> Outcome<bool> {
        Ok(self.world.remove_wall(point(from)?, point(to)?))
    }

    /// At first an actor sees 20 metres far and 120 degrees wide.
    #[wasm_bindgen(js_name = setSight)]
    pub fn set_sight(
        &mut self,
        actor: &ts::Actor,
        metres: &ts::Number,
        degrees: &ts::Number,
    ) -> Outcome {
        let (actor, metres, degrees) = (values::actor(actor)?, number(metres)?, number(degrees)?);
        self.call(|it| it.set_sight(actor, metres, degrees))
    }

    /// Raises an event wherever it is heard within so many metres. Gives how many scenes and routines heard it.
    pub fn signal(
        &mut self,
        position: &ts::Point,
        metres: &ts::Number,
        name: &ts::Word,
        args: Option<ts::Values>,
    ) -> Outcome<usize> {
        let (position, metres, name) = (point(position)?, number(metres)?, self.name(name)?);
        let args = items(args, |arg| values::value(&self.words, arg))?;
        self.call(|it| it.signal(position, metres, name, &args))
    }
}
