//! A world, its clock and its events, and the game's reports on actions.

use std::num::NonZeroU32;

use js_sys::Function;
use loiter_dynamic::{Data, Formatter, Words};
use loiter_runtime::{Error, Events, Name, Value};
use wasm_bindgen::prelude::*;

use crate::program::{Language, Program};
use crate::types as ts;
use crate::values::{self, Outcome, expected, field, list, refusal, seconds, ticket, whole};

/// Locations, props and actors, and the scenes that play among them. A call that is refused throws, and
/// has changed nothing.
#[wasm_bindgen]
pub struct World {
    pub(crate) world: loiter_runtime::World,
    pub(crate) words: Words,
    language: Option<loiter_runtime::Language>,
    events: Events,
}

#[wasm_bindgen]
impl World {
    /// The same bytecode, seed and calls give the same events.
    #[wasm_bindgen(constructor)]
    pub fn new(program: &Program, seed: &ts::Number) -> Outcome<Self> {
        let world = loiter_runtime::World::new(program.program.clone(), whole(seed)?);
        let words = Words::of(program.symbols.clone());
        Ok(Self { world, words, language: None, events: Events::new() })
    }

    /// Advances the clock, and lets scenes settle and cast.
    pub fn tick(&mut self, elapsed_seconds: &ts::Number) -> Outcome {
        seconds(elapsed_seconds).map(|elapsed| self.world.tick(elapsed))
    }

    /// The sum of all ticks, in seconds.
    #[wasm_bindgen(getter)]
    pub fn now(&self) -> f64 {
        self.world.now().as_secs_f64()
    }

    /// Until then a tick does nothing, unless another call comes first. It may be `Infinity`.
    #[wasm_bindgen(getter, js_name = nextDue)]
    pub fn next_due(&self) -> f64 {
        self.world.next_due().map_or(f64::INFINITY, |due| due.as_secs_f64())
    }

    /// All that has happened since the last call.
    #[wasm_bindgen(js_name = takeEvents)]
    pub fn take_events(&mut self) -> ts::Events {
        self.world.take_events(&mut self.events);
        self.give_events()
    }

    /// The start of each action that the game should be playing, such as after a restore.
    #[wasm_bindgen(js_name = runningActions)]
    pub fn running_actions(&mut self) -> ts::Starts {
        self.world.running_actions(&mut self.events);
        self.give_events()
    }

    /// Reports that an action succeeded. Gives false, and does nothing, if it was already over.
    pub fn finish(&mut self, action: &ts::Ticket) -> Outcome<bool> {
        Ok(self.world.finish(ticket(action)?))
    }

    /// The same for each ticket in turn, and faster in a large world.
    #[wasm_bindgen(js_name = finishAll)]
    pub fn finish_all(&mut self, actions: &ts::Tickets) -> Outcome {
        list(actions, ticket).map(|tickets| self.world.finish_all(&tickets))
    }

    /// Reports that an action failed. Gives false, and does nothing, if it was already over.
    pub fn fail(&mut self, action: &ts::Ticket) -> Outcome<bool> {
        Ok(self.world.fail(ticket(action)?))
    }

    /// A line's words. `nameOf` is asked about things, and about words that have no line of their own.
    pub fn fill(&self, line: &ts::Line, name_of: &ts::Namer) -> Outcome<String> {
        let name_of = expected(name_of.dyn_ref::<Function>(), "a function")?;
        let variable =
            |it: &JsValue| Ok((self.name(&field(it, "name")?)?, self.value(&field(it, "value")?)?));
        let values = list(&field(line, "values")?, variable)?;
        let Value::Text(text) = self.value(&field(line, "words")?)? else {
            return expected(None, "a line");
        };
        let mut thrown = None;
        let words =
            Formatter::new(&self.world, self.language.as_ref()).fill(text, values, |value| {
                let name = name_of.call1(&JsValue::NULL, &self.give(value));
                name.map_err(|error| thrown = Some(error)).ok()?.as_string()
            });
        thrown.map_or(Ok(words.unwrap_or_default()), Err)
    }

    /// From now on `fill` uses this translation.
    #[wasm_bindgen(js_name = setLanguage)]
    pub fn set_language(&mut self, language: &Language) {
        self.language = Some(language.0.clone());
    }

    /// From now on `fill` uses the writer's words.
    #[wasm_bindgen(js_name = clearLanguage)]
    pub fn clear_language(&mut self) {
        self.language = None;
    }

    /// Limits a tick to so many scenes and routines in which something happens. 0, as at first, is no limit.
    #[wasm_bindgen(js_name = setBudget)]
    pub fn set_budget(&mut self, budget: &ts::Number) -> Outcome {
        whole(budget).map(|most| self.world.set_budget(NonZeroU32::new(most)))
    }

    /// Whether to give the events `fired`, `entered` and `turned-away`.
    #[wasm_bindgen(js_name = setTracing)]
    pub fn set_tracing(&mut self, on: bool) {
        self.world.set_tracing(on);
    }

    /// Whether to make faults of `never` rows, and of actions that are overdue.
    #[wasm_bindgen(js_name = setChecking)]
    pub fn set_checking(&mut self, on: bool) {
        self.world.set_checking(on);
    }

    /// How each of an actor's rules stands, and what is in its way.
    pub fn why(&mut self, actor: &ts::Actor) -> Outcome<ts::Explanations> {
        let rules = self.world.why(values::actor(actor)?, &self.words.symbols);
        let explain = |rule| loiter_dynamic::explanation(rule, &self.words.symbols);
        self.answer(rules.map(|rules| rules.into_iter().map(explain).collect::<Data>()))
    }
}

impl World {
    pub(crate) fn name(&self, word: &JsValue) -> Outcome<Name> {
        values::name(&self.words, word)
    }

    pub(crate) fn names(&self, words: Option<impl AsRef<JsValue>>) -> Outcome<Vec<Name>> {
        values::items(words, |word| self.name(word))
    }

    pub(crate) fn value(&self, value: &JsValue) -> Outcome<Value> {
        values::value(&self.words, value)
    }

    pub(crate) fn give<T: JsCast>(&self, data: impl Into<Data>) -> T {
        values::to_js(data.into(), &self.words, self.world.program()).unchecked_into()
    }

    pub(crate) fn checked<T>(&self, result: Result<T, Error>) -> Outcome<T> {
        result.map_err(|error| refusal(self.words.message(error)))
    }

    pub(crate) fn answer<T: JsCast>(&self, result: Result<impl Into<Data>, Error>) -> Outcome<T> {
        self.checked(result).map(|data| self.give(data))
    }

    /// Makes a call that changes the world.
    pub(crate) fn call<T>(
        &mut self,
        call: impl FnOnce(&mut loiter_runtime::World) -> Result<T, Error>,
    ) -> Outcome<T> {
        let result = call(&mut self.world);
        self.checked(result)
    }

    fn give_events<T: JsCast>(&self) -> T {
        let events =
            self.events.iter().filter_map(|it| loiter_dynamic::event(it, self.world.program()));
        self.give(events.collect::<Data>())
    }
}
