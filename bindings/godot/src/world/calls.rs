//! Casting, routines, the day, and questions about actors.

use godot::prelude::*;
use loiter_dynamic::Data;
use loiter_runtime::{ActorId, Casting, Error, Language, LocationId, World};

use super::LoiterWorld;
use crate::joining::join;
use crate::nodes::{LoiterActor, LoiterLocation};
use crate::town::{Outcome, Thing, Town, logged};

#[godot_api(secondary)]
impl LoiterWorld {
    /// Reserves an actor for one location, at any distance. With `null` it is cast by whatever is near.
    #[func]
    fn assign(&self, actor: Gd<LoiterActor>, location: Option<Gd<LoiterLocation>>) {
        let location = location.map(|it| self.thing(it.upcast())?.location()).transpose();
        self.on_actor(actor, |town, actor| {
            let casting = location?.map_or(Casting::Nearby, Casting::Assigned);
            town.call(|world| world.set_casting(actor, casting))
        });
    }

    /// Keeps an actor out of every scene that it is not in yet, until `assign` is called.
    #[func]
    fn keep_out(&self, actor: Gd<LoiterActor>) {
        self.on_actor(actor, |town, it| town.call(|world| world.set_casting(it, Casting::Never)));
    }

    /// Makes an actor leave its scene now. Gives false if it is in none.
    #[func]
    fn take_out(&self, actor: Gd<LoiterActor>) -> bool {
        self.on_actor(actor, |town, it| town.call(|world| world.take_out(it)))
    }

    /// Lends an actor to your own code, or to the player.
    #[func]
    fn suspend_routine(&self, actor: Gd<LoiterActor>) -> bool {
        self.on_actor(actor, |town, it| town.call(|world| world.suspend_routine(it)))
    }

    #[func]
    fn resume_routine(&self, actor: Gd<LoiterActor>) -> bool {
        self.on_actor(actor, |town, it| town.call(|world| world.resume_routine(it)))
    }

    /// Begins closing a location's scene. Gives false if it has none.
    #[func]
    fn stop(&self, location: Gd<LoiterLocation>) -> bool {
        self.on_location(location, |town, at| town.call(|world| world.stop(at)))
    }

    /// Freezes a location, as for a cutscene, until `release`.
    #[func]
    fn hold(&self, location: Gd<LoiterLocation>) {
        self.on_location(location, |town, at| town.call(|world| world.hold(at)));
    }

    #[func]
    fn release(&self, location: Gd<LoiterLocation>) {
        self.on_location(location, |town, at| town.call(|world| world.release(at)));
    }

    /// An actor's `location`, `role` and `state`, or `null` if it is in no scene.
    #[func]
    fn part(&self, actor: Gd<LoiterActor>) -> Variant {
        self.about(actor, |world, it| loiter_dynamic::part(world, it))
    }

    /// The rules that have fired for an actor and are not over.
    #[func]
    fn under_way(&self, actor: Gd<LoiterActor>) -> Variant {
        self.about(actor, |world, it| {
            Ok(world.under_way(it)?.into_iter().map(loiter_dynamic::under_way).collect())
        })
    }

    /// How each of an actor's rules stands, and what is in its way.
    #[func]
    fn why(&self, actor: Gd<LoiterActor>) -> Variant {
        let symbols = self.with(|town| Ok(town.words.symbols.clone()));
        self.about(actor, |world, it| {
            Ok(world
                .why(it, &symbols)?
                .into_iter()
                .map(|rule| loiter_dynamic::explanation(rule, &symbols))
                .collect())
        })
    }

    /// The actors in a location's scene.
    #[func]
    fn cast(&self, location: Gd<LoiterLocation>) -> Variant {
        self.on_location(location, |town, at| {
            town.call(|world| Ok(world.cast(at)?.collect::<Data>())).map(|it| town.variant(it))
        })
    }

    /// A location's roles that are below their `MIN`.
    #[func]
    fn shortages(&self, location: Gd<LoiterLocation>) -> Variant {
        self.on_location(location, |town, at| {
            let mut found = Vec::new();
            town.call(|world| world.shortages(at, &mut found))?;
            Ok(town.variant(found.into_iter().map(loiter_dynamic::vacancy).collect::<Data>()))
        })
    }

    /// The roles within so many metres of an actor that have room for it, nearest first.
    #[func]
    fn vacancies(&self, actor: Gd<LoiterActor>, metres: f64) -> Variant {
        self.about(actor, |world, it| {
            let (position, tags, mut found) =
                (world.actor_position(it)?, world.tags(it)?.to_vec(), Vec::new());
            world.vacancies(position, metres, &tags, &mut found)?;
            Ok(found.into_iter().map(loiter_dynamic::vacancy).collect())
        })
    }

    /// The sum of all ticks, in seconds.
    #[func]
    fn now(&self) -> f64 {
        self.call(|world| Ok(world.now().as_secs_f64()))
    }

    #[func]
    fn day(&self) -> u32 {
        self.call(|world| Ok(world.day()))
    }

    /// From 0 up to 24.
    #[func]
    fn hour(&self) -> f64 {
        self.call(|world| Ok(world.hour()))
    }

    /// Jumps there. Nothing is lived or undone.
    #[func]
    fn set_time_of_day(&self, day: u32, hour: f64) {
        self.call(|world| world.set_time_of_day(day, hour));
    }

    #[func]
    fn set_day_length(&self, seconds: f64) {
        self.with(|town| {
            length(seconds).and_then(|it| town.call(|world| world.set_day_length(it)))
        });
    }

    /// Lives through so many seconds with everyone unseen, over the next ticks. Then it gives `skipped`.
    #[func]
    fn skip(&self, seconds: f64) {
        self.with(|town| {
            town.follow_all();
            length(seconds).and_then(|it| town.call(|world| world.start_skip(it)))?;
            let actors: Vec<_> = town.world.actors().collect();
            actors.into_iter().for_each(|actor| town.set_adrift(Thing::Actor(actor)));
            Ok(())
        });
    }

    /// Has lines said in the language of a file that `loiter strings --language` wrote. With no bytes, they
    /// are the writer's.
    #[func]
    fn set_language(&self, file: PackedByteArray) {
        self.with(|town| {
            let language = (!file.is_empty()).then(|| Language::load(file.as_slice()));
            town.language = language.transpose().map_err(|why| why.to_string())?;
            Ok(())
        });
    }
}

impl LoiterWorld {
    pub(super) fn with<T: Default>(&self, work: impl FnOnce(&mut Town) -> Outcome<T>) -> T {
        logged(self.town().and_then(|town| work(&mut town.borrow_mut())))
    }

    pub(super) fn call<T: Default>(&self, call: impl FnOnce(&mut World) -> Result<T, Error>) -> T {
        self.with(|town| town.call(call))
    }

    pub(super) fn thing(&self, node: Gd<Node>) -> Outcome<Thing> {
        join(&self.town()?, &node)
    }

    pub(super) fn on_actor<T: Default>(
        &self,
        actor: Gd<LoiterActor>,
        work: impl FnOnce(&mut Town, ActorId) -> Outcome<T>,
    ) -> T {
        let actor = self.thing(actor.upcast());
        self.with(|town| work(town, actor?.actor()?))
    }

    pub(super) fn about(
        &self,
        actor: Gd<LoiterActor>,
        ask: impl FnOnce(&mut World, ActorId) -> Result<Data, Error>,
    ) -> Variant {
        self.on_actor(actor, |town, actor| {
            town.call(|world| ask(world, actor)).map(|it| town.variant(it))
        })
    }

    fn on_location<T: Default>(
        &self,
        location: Gd<LoiterLocation>,
        work: impl FnOnce(&mut Town, LocationId) -> Outcome<T>,
    ) -> T {
        let location = self.thing(location.upcast());
        self.with(|town| work(town, location?.location()?))
    }
}

fn length(seconds: f64) -> Outcome<std::time::Duration> {
    loiter_dynamic::seconds(seconds).ok_or_else(|| format!("{seconds} is no number of seconds"))
}
