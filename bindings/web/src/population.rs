//! Locations, props and actors: adding, moving, casting and asking about them.

use loiter_dynamic::Data;
use loiter_runtime::{Casting, Value};
use wasm_bindgen::prelude::*;

use crate::types as ts;
use crate::values::{self, Outcome, expected, number, optional, point, whole};
use crate::world::World;

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(js_name = addLocation)]
    pub fn add_location(
        &mut self,
        position: &ts::Point,
        radius: &ts::Number,
        scripts: &ts::Words,
    ) -> Outcome<ts::Location> {
        let added =
            self.world.add_location(point(position)?, number(radius)?, &self.names(Some(scripts))?);
        self.answer(added)
    }

    #[wasm_bindgen(js_name = addProp)]
    pub fn add_prop(
        &mut self,
        location: &ts::Location,
        kind: &ts::Word,
        position: &ts::Point,
    ) -> Outcome<ts::Prop> {
        let added =
            self.world.add_prop(values::location(location)?, self.name(kind)?, point(position)?);
        self.answer(added.map(Value::Prop))
    }

    #[wasm_bindgen(js_name = addActor)]
    pub fn add_actor(
        &mut self,
        position: &ts::Point,
        tags: Option<ts::Words>,
    ) -> Outcome<ts::Actor> {
        let added = self.world.add_actor(point(position)?, &self.names(tags)?);
        self.answer(added)
    }

    /// Despawns it. A location takes its props along.
    pub fn remove(&mut self, thing: &ts::Thing) -> Outcome {
        match values::thing(thing)? {
            Value::Actor(actor) => self.call(|it| it.remove_actor(actor)),
            Value::Prop(prop) => self.call(|it| it.remove_prop(prop)),
            _ => values::location(thing).and_then(|at| self.call(|it| it.remove_location(at))),
        }
    }

    /// A location keeps its radius, unless one is given.
    #[wasm_bindgen(js_name = "move")]
    pub fn move_to(
        &mut self,
        thing: &ts::Thing,
        position: &ts::Point,
        radius: Option<ts::Number>,
    ) -> Outcome {
        let (to, radius) = (point(position)?, radius.map(|it| number(&it)).transpose()?);
        match values::thing(thing)? {
            Value::Actor(actor) => self.call(|it| it.move_actor(actor, to)),
            Value::Prop(prop) => self.call(|it| it.move_prop(prop, to)),
            _ => {
                let at = values::location(thing)?;
                self.call(|it| it.move_location(at, to, radius.unwrap_or(it.area(at)?.1)))
            }
        }
    }

    pub fn face(&mut self, thing: &ts::Thing, direction: &ts::Point) -> Outcome {
        let direction = point(direction)?;
        match values::thing(thing)? {
            Value::Actor(actor) => self.call(|it| it.face_actor(actor, direction)),
            Value::Prop(prop) => self.call(|it| it.face_prop(prop, direction)),
            _ => expected(None, "an actor or a prop"),
        }
    }

    /// For an unseen actor, where the runtime has walked it to.
    pub fn position(&self, thing: &ts::Thing) -> Outcome<ts::Point> {
        let position = match values::thing(thing)? {
            Value::Actor(actor) => self.world.actor_position(actor),
            Value::Prop(prop) => self.world.prop_position(prop),
            _ => self.world.area(values::location(thing)?).map(|(centre, _)| centre),
        };
        self.answer(position.map(Data::from_iter))
    }

    #[wasm_bindgen(js_name = setScripts)]
    pub fn set_scripts(&mut self, location: &ts::Location, scripts: &ts::Words) -> Outcome {
        let (location, scripts) = (values::location(location)?, self.names(Some(scripts))?);
        self.call(|it| it.set_scripts(location, &scripts))
    }

    #[wasm_bindgen(js_name = setTags)]
    pub fn set_tags(&mut self, actor: &ts::Actor, tags: &ts::Words) -> Outcome {
        let (actor, tags) = (values::actor(actor)?, self.names(Some(tags))?);
        self.call(|it| it.set_tags(actor, &tags))
    }

    pub fn tags(&self, actor: &ts::Actor) -> Outcome<ts::Words> {
        self.answer(self.world.tags(values::actor(actor)?).map(|it| Data::from_iter(it.to_vec())))
    }

    /// A location reserves the actor, at any distance.
    #[wasm_bindgen(js_name = setCasting)]
    pub fn set_casting(&mut self, actor: &ts::Actor, casting: &ts::Casting) -> Outcome {
        let casting = match casting.as_string().as_deref() {
            Some("nearby") => Casting::Nearby,
            Some("never") => Casting::Never,
            _ => Casting::Assigned(expected(
                values::location(casting).ok(),
                "\"nearby\", \"never\" or a location",
            )?),
        };
        values::actor(actor).and_then(|actor| self.call(|it| it.set_casting(actor, casting)))
    }

    /// Makes it leave its scene now. Gives false if it is in none.
    #[wasm_bindgen(js_name = takeOut)]
    pub fn take_out(&mut self, actor: &ts::Actor) -> Outcome<bool> {
        values::actor(actor).and_then(|actor| self.call(|it| it.take_out(actor)))
    }

    /// Begins closing its scene. Gives false if it has none.
    pub fn stop(&mut self, location: &ts::Location) -> Outcome<bool> {
        values::location(location).and_then(|at| self.call(|it| it.stop(at)))
    }

    /// Gives a thing a whole number of the game's own, which saves keep. `null` takes it away.
    #[wasm_bindgen(js_name = setKey)]
    pub fn set_key(&mut self, thing: &ts::Thing, key: Option<ts::Number>) -> Outcome {
        let (thing, key) = (values::thing(thing)?, optional(&key.into(), whole)?);
        self.call(|it| it.set_key(thing, key))
    }

    #[wasm_bindgen(js_name = findKey)]
    pub fn find_key(&self, key: &ts::Number) -> Outcome<ts::MaybeThing> {
        Ok(self.give(self.world.find_key(whole(key)?)))
    }

    pub fn actors(&self) -> ts::Actors {
        self.give(self.world.actors().collect::<Data>())
    }

    pub fn locations(&self) -> ts::Locations {
        self.give(self.world.locations().collect::<Data>())
    }

    pub fn props(&self, location: &ts::Location) -> Outcome<ts::Props> {
        let props = self.world.props(values::location(location)?);
        self.answer(props.map(|all| all.map(|(prop, _)| Value::Prop(prop)).collect::<Data>()))
    }

    pub fn part(&self, actor: &ts::Actor) -> Outcome<ts::Part> {
        self.answer(loiter_dynamic::part(&self.world, values::actor(actor)?))
    }

    /// The script of its scene.
    pub fn playing(&self, location: &ts::Location) -> Outcome<ts::MaybeWord> {
        self.answer(self.world.playing(values::location(location)?))
    }

    /// The actors in its scene.
    pub fn cast(&self, location: &ts::Location) -> Outcome<ts::Actors> {
        self.answer(self.world.cast(values::location(location)?).map(Data::from_iter))
    }

    /// The roles within range that have room for an actor with these tags, nearest first.
    pub fn vacancies(
        &mut self,
        position: &ts::Point,
        range: &ts::Number,
        tags: Option<ts::Words>,
    ) -> Outcome<ts::Vacancies> {
        let (position, range, tags, mut found) =
            (point(position)?, number(range)?, self.names(tags)?, Vec::new());
        self.call(|it| it.vacancies(position, range, &tags, &mut found))?;
        Ok(self.give(found.into_iter().map(loiter_dynamic::vacancy).collect::<Data>()))
    }

    /// Its roles that are below their `MIN`.
    pub fn shortages(&mut self, location: &ts::Location) -> Outcome<ts::Vacancies> {
        let (location, mut found) = (values::location(location)?, Vec::new());
        self.call(|it| it.shortages(location, &mut found))?;
        Ok(self.give(found.into_iter().map(loiter_dynamic::vacancy).collect::<Data>()))
    }
}
