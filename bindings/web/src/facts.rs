//! Facts, counters and feelings.

use loiter_runtime::{Appraisal, Holder, Name, Value};
use wasm_bindgen::prelude::*;

use crate::types as ts;
use crate::values::{self, Outcome, field, items, number, optional, refusal, word};
use crate::world::World;

#[wasm_bindgen]
impl World {
    /// Adds a fact or an event. Gives false if the fact was there, or its scene is not playing.
    pub fn raise(
        &mut self,
        holder: &ts::Holder,
        name: &ts::Word,
        args: Option<ts::Values>,
    ) -> Outcome<bool> {
        let (holder, name, args) = self.term(holder, name, args)?;
        self.call(|it| it.raise(holder, name, &args))
    }

    /// Removes all matches, or an event's oldest, and says whether there were any. `null` matches anything.
    pub fn consume(
        &mut self,
        holder: &ts::Holder,
        name: &ts::Word,
        args: Option<ts::Pattern>,
    ) -> Outcome<bool> {
        let (holder, name, args) = (values::holder(holder)?, self.name(name)?, self.pattern(args)?);
        self.call(|it| it.consume(holder, name, &args))
    }

    pub fn holds(
        &self,
        holder: &ts::Holder,
        name: &ts::Word,
        args: Option<ts::Pattern>,
    ) -> Outcome<bool> {
        self.checked(self.world.holds(
            values::holder(holder)?,
            self.name(name)?,
            &self.pattern(args)?,
        ))
    }

    pub fn counter(
        &self,
        holder: &ts::Holder,
        name: &ts::Word,
        args: Option<ts::Values>,
    ) -> Outcome<f64> {
        let (holder, name, args) = self.term(holder, name, args)?;
        self.checked(self.world.counter(holder, name, &args))
    }

    #[wasm_bindgen(js_name = setCounter)]
    pub fn set_counter(
        &mut self,
        holder: &ts::Holder,
        name: &ts::Word,
        args: ts::Values,
        value: &ts::Number,
    ) -> Outcome<bool> {
        let ((holder, name, args), value) = (self.term(holder, name, Some(args))?, number(value)?);
        self.call(|it| it.set_counter(holder, name, &args, value))
    }

    #[wasm_bindgen(js_name = addToCounter)]
    pub fn add_to_counter(
        &mut self,
        holder: &ts::Holder,
        name: &ts::Word,
        args: ts::Values,
        amount: &ts::Number,
    ) -> Outcome<bool> {
        let ((holder, name, args), amount) =
            (self.term(holder, name, Some(args))?, number(amount)?);
        self.call(|it| it.add_to_counter(holder, name, &args, amount))
    }

    /// Its facts, events and changed counters.
    pub fn facts(&self, holder: &ts::Holder) -> Outcome<ts::Facts> {
        self.answer(loiter_dynamic::facts(&self.world, values::holder(holder)?))
    }

    /// Tells of something that bears on an actor's goal.
    pub fn appraise(
        &mut self,
        actor: &ts::Actor,
        goal: &ts::Word,
        event: &ts::Appraisal,
    ) -> Outcome {
        let mut appraisal = Appraisal::new(number(&field(event, "congruence")?)?);
        appraisal.certainty =
            optional(&field(event, "certainty")?, number)?.unwrap_or(appraisal.certainty);
        appraisal.cause = optional(&field(event, "cause")?, values::actor)?;
        appraisal.is_absolute = field(event, "absolute")?.is_truthy();
        let (actor, goal) = (values::actor(actor)?, self.name(goal)?);
        self.call(|it| it.appraise(actor, goal, appraisal))
    }

    pub fn feeling(
        &self,
        actor: &ts::Actor,
        emotion: &ts::Word,
        toward: Option<ts::Actor>,
    ) -> Outcome<f64> {
        let emotion = loiter_dynamic::emotion(&word(emotion)?).map_err(refusal)?;
        self.checked(self.world.feeling(
            values::actor(actor)?,
            emotion,
            optional(&toward.into(), values::actor)?,
        ))
    }

    pub fn mood(&self, actor: &ts::Actor) -> Outcome<ts::Mood> {
        self.answer(loiter_dynamic::mood(&self.world, values::actor(actor)?))
    }

    pub fn likelihood(&self, actor: &ts::Actor, goal: &ts::Word) -> Outcome<f64> {
        self.checked(self.world.likelihood(values::actor(actor)?, self.name(goal)?))
    }
}

impl World {
    fn term(
        &self,
        holder: &JsValue,
        name: &JsValue,
        args: Option<ts::Values>,
    ) -> Outcome<(Holder, Name, Vec<Value>)> {
        Ok((values::holder(holder)?, self.name(name)?, items(args, |it| self.value(it))?))
    }

    fn pattern(&self, args: Option<ts::Pattern>) -> Outcome<Vec<Option<Value>>> {
        // A misspelt variable is `undefined`, and must not match everything.
        items(args, |it| if it.is_null() { Ok(None) } else { self.value(it).map(Some) })
    }
}
