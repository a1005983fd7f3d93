//! Saves, parts, reloads and recordings.

use loiter_dynamic::Data;
use loiter_runtime::{Adjustment, Value};
use wasm_bindgen::prelude::*;

use crate::program::Program;
use crate::types as ts;
use crate::values::{self, Outcome, bytes, list, optional, refusal, seconds};
use crate::world::World;

#[wasm_bindgen]
impl World {
    /// The whole world. Every other host can load it.
    pub fn save(&self) -> Outcome<Vec<u8>> {
        self.checked(self.world.save())
    }

    /// Forget your tickets first, and then play the `runningActions`.
    pub fn restore(&mut self, save: &ts::Bytes) -> Outcome<ts::Adjustments> {
        let adjustments = self.world.restore(&bytes(save)?).map_err(refusal)?;
        Ok(self.give(listed(adjustments)))
    }

    /// Goes on under edited scripts.
    pub fn reload(&mut self, program: &Program) -> Outcome<ts::Adjustments> {
        let adjustments = self.world.reload(program.program.clone()).map_err(refusal)?;
        self.words.symbols = program.symbols.clone();
        Ok(self.give(listed(adjustments)))
    }

    /// Saves these, with the locations' props, so that they can be removed for a while.
    #[wasm_bindgen(js_name = savePart)]
    pub fn save_part(&self, locations: &ts::Locations, actors: &ts::Actors) -> Outcome<Vec<u8>> {
        self.checked(
            self.world
                .save_part(&list(locations, values::location)?, &list(actors, values::actor)?),
        )
    }

    /// Adds a part under new handles. It can first live through some of the time that it was away.
    #[wasm_bindgen(js_name = restorePart)]
    pub fn restore_part(
        &mut self,
        part: &ts::Bytes,
        catch_up_seconds: Option<ts::Number>,
    ) -> Outcome<ts::Restored> {
        fn pair<T: Into<Value>>((old, new): (T, T)) -> Data {
            [old.into(), new.into()].into_iter().collect()
        }
        let restored = match optional(&catch_up_seconds.into(), seconds)? {
            Some(at_most) => self.world.restore_part_and_catch_up(&bytes(part)?, at_most),
            None => self.world.restore_part(&bytes(part)?),
        };
        let it = restored.map_err(refusal)?;
        let things = (it.locations.into_iter().map(pair))
            .chain(it.props.into_iter().map(pair))
            .chain(it.actors.into_iter().map(pair));
        Ok(self.give(Data::Record(vec![
            ("things", things.collect()),
            ("adjustments", listed(it.adjustments)),
        ])))
    }

    /// Tells it how to spell words that no script has, for a save from before this start that holds them.
    pub fn learn(&self, words: &ts::Words) -> Outcome {
        self.names(Some(words)).map(drop)
    }

    /// Records every call from now on, for `loiter replay` and `loiter debug`.
    #[wasm_bindgen(js_name = startRecording)]
    pub fn start_recording(&mut self) {
        self.world.start_recording();
    }

    /// What has been recorded since the last call. Join the pieces in order.
    #[wasm_bindgen(js_name = takeRecording)]
    pub fn take_recording(&mut self) -> Vec<u8> {
        let mut piece = Vec::new();
        self.world.take_recording(&mut piece);
        piece
    }

    #[wasm_bindgen(js_name = stopRecording)]
    pub fn stop_recording(&mut self) {
        self.world.stop_recording();
    }
}

fn listed(adjustments: Vec<Adjustment>) -> Data {
    adjustments.into_iter().map(loiter_dynamic::adjustment).collect()
}
