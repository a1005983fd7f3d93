//! Routines, places, the day and the unseen.

use loiter_dynamic::Data;
use wasm_bindgen::prelude::*;

use crate::types as ts;
use crate::values::{self, Outcome, number, optional, seconds, whole};
use crate::world::World;

#[wasm_bindgen]
impl World {
    /// `null` takes its routine away.
    #[wasm_bindgen(js_name = setRoutine)]
    pub fn set_routine(&mut self, actor: &ts::Actor, routine: &ts::MaybeWord) -> Outcome {
        let (actor, routine) = (values::actor(actor)?, optional(routine, |it| self.name(it))?);
        self.call(|it| it.set_routine(actor, routine))
    }

    #[wasm_bindgen(js_name = suspendRoutine)]
    pub fn suspend_routine(&mut self, actor: &ts::Actor) -> Outcome<bool> {
        values::actor(actor).and_then(|actor| self.call(|it| it.suspend_routine(actor)))
    }

    #[wasm_bindgen(js_name = resumeRoutine)]
    pub fn resume_routine(&mut self, actor: &ts::Actor) -> Outcome<bool> {
        values::actor(actor).and_then(|actor| self.call(|it| it.resume_routine(actor)))
    }

    pub fn routine(&self, actor: &ts::Actor) -> Outcome<ts::Routine> {
        self.answer(loiter_dynamic::routine(&self.world, values::actor(actor)?))
    }

    /// The rules that have fired for it and are not over.
    #[wasm_bindgen(js_name = underWay)]
    pub fn under_way(&self, actor: &ts::Actor) -> Outcome<ts::UnderWay> {
        let rules = self.world.under_way(values::actor(actor)?);
        self.answer(
            rules.map(|all| all.into_iter().map(loiter_dynamic::under_way).collect::<Data>()),
        )
    }

    /// What it offers besides what its scripts declare.
    #[wasm_bindgen(js_name = setOffers)]
    pub fn set_offers(&mut self, location: &ts::Location, offers: &ts::Words) -> Outcome {
        let (location, offers) = (values::location(location)?, self.names(Some(offers))?);
        self.call(|it| it.set_offers(location, &offers))
    }

    /// Freezes it, as for a cutscene.
    pub fn hold(&mut self, location: &ts::Location) -> Outcome {
        values::location(location).and_then(|at| self.call(|it| it.hold(at)))
    }

    pub fn release(&mut self, location: &ts::Location) -> Outcome {
        values::location(location).and_then(|at| self.call(|it| it.release(at)))
    }

    #[wasm_bindgen(getter)]
    pub fn day(&self) -> u32 {
        self.world.day()
    }

    #[wasm_bindgen(getter)]
    pub fn hour(&self) -> f64 {
        self.world.hour()
    }

    #[wasm_bindgen(js_name = setTimeOfDay)]
    pub fn set_time_of_day(&mut self, day: &ts::Number, hour: &ts::Number) -> Outcome {
        let (day, hour) = (whole(day)?, number(hour)?);
        self.call(|it| it.set_time_of_day(day, hour))
    }

    #[wasm_bindgen(js_name = setDayLength)]
    pub fn set_day_length(&mut self, length_seconds: &ts::Number) -> Outcome {
        seconds(length_seconds).and_then(|length| self.call(|it| it.set_day_length(length)))
    }

    /// While it is unseen, the runtime plays its actions.
    #[wasm_bindgen(js_name = setUnseen)]
    pub fn set_unseen(&mut self, actor: &ts::Actor, unseen: bool) -> Outcome {
        values::actor(actor).and_then(|actor| self.call(|it| it.set_unseen(actor, unseen)))
    }

    #[wasm_bindgen(js_name = isUnseen)]
    pub fn is_unseen(&self, actor: &ts::Actor) -> Outcome<bool> {
        self.checked(self.world.is_unseen(values::actor(actor)?))
    }

    /// How fast it walks while it is unseen.
    #[wasm_bindgen(js_name = setSpeed)]
    pub fn set_speed(&mut self, actor: &ts::Actor, metres_a_second: &ts::Number) -> Outcome {
        let (actor, speed) = (values::actor(actor)?, number(metres_a_second)?);
        self.call(|it| it.set_speed(actor, speed))
    }

    /// Lives through that time with everyone unseen.
    pub fn skip(&mut self, length_seconds: &ts::Number) -> Outcome {
        seconds(length_seconds).and_then(|length| self.call(|it| it.skip(length)))
    }

    /// The same in slices: call `continueSkip` in place of each tick, until it gives true.
    #[wasm_bindgen(js_name = startSkip)]
    pub fn start_skip(&mut self, length_seconds: &ts::Number) -> Outcome {
        seconds(length_seconds).and_then(|length| self.call(|it| it.start_skip(length)))
    }

    #[wasm_bindgen(js_name = continueSkip)]
    pub fn continue_skip(&mut self, work: &ts::Number) -> Outcome<bool> {
        Ok(self.world.continue_skip(whole(work)?))
    }
}
