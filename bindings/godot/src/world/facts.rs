//! Facts, counters and feelings. A holder is a LoiterActor, a LoiterLocation, or the LoiterWorld itself.

use godot::prelude::*;
use loiter_runtime::{Appraisal, Holder, Name, Value};

use super::LoiterWorld;
use crate::joining::{holder, value};
use crate::nodes::LoiterActor;
use crate::town::{Outcome, logged};

#[godot_api(secondary)]
impl LoiterWorld {
    /// Adds a fact or an event to an actor, a location or this world. Gives false if the fact was there, or
    /// its scene is not playing.
    #[func]
    fn raise(&self, holder: Gd<Node>, name: GString, args: AnyArray) -> bool {
        logged(
            self.term(&holder, &name, &args)
                .map(|(at, name, args)| self.call(|it| it.raise(at, name, &args))),
        )
    }

    /// Removes all matches, or an event's oldest, and says whether there were any. `null` matches anything.
    #[func]
    fn consume(&self, holder: Gd<Node>, name: GString, args: AnyArray) -> bool {
        logged(
            self.pattern(&holder, &name, &args)
                .map(|(at, name, args)| self.call(|it| it.consume(at, name, &args))),
        )
    }

    /// `null` matches anything.
    #[func]
    fn holds(&self, holder: Gd<Node>, name: GString, args: AnyArray) -> bool {
        logged(
            self.pattern(&holder, &name, &args)
                .map(|(at, name, args)| self.call(|it| it.holds(at, name, &args))),
        )
    }

    #[func]
    fn counter(&self, holder: Gd<Node>, name: GString, args: AnyArray) -> f64 {
        logged(
            self.term(&holder, &name, &args)
                .map(|(at, name, args)| self.call(|it| it.counter(at, name, &args))),
        )
    }

    #[func]
    fn set_counter(&self, holder: Gd<Node>, name: GString, args: AnyArray, value: f64) -> bool {
        let term = self.term(&holder, &name, &args);
        logged(term.map(|(at, name, args)| self.call(|it| it.set_counter(at, name, &args, value))))
    }

    #[func]
    fn add_to_counter(&self, holder: Gd<Node>, name: GString, args: AnyArray, amount: f64) -> bool {
        let term = self.term(&holder, &name, &args);
        logged(
            term.map(|(at, name, args)| self.call(|it| it.add_to_counter(at, name, &args, amount))),
        )
    }

    /// A holder's facts, events and changed counters, each with its `name`, `args` and `count`.
    #[func]
    fn facts(&self, of: Gd<Node>) -> Variant {
        let holder = self.town().and_then(|town| holder(&town, &of));
        self.with(|town| {
            let holder = holder?;
            town.call(|world| loiter_dynamic::facts(world, holder)).map(|it| town.variant(it))
        })
    }

    /// Tells of something that bears on an actor's goal. The cause may be `null`.
    #[func]
    fn appraise(
        &self,
        actor: Gd<LoiterActor>,
        goal: GString,
        congruence: f64,
        cause: Option<Gd<LoiterActor>>,
        #[opt(default = 1.0)] certainty: f64,
        #[opt(default = false)] is_absolute: bool,
    ) {
        let cause = cause.map(|it| self.thing(it.upcast())?.actor()).transpose();
        self.on_actor(actor, |town, actor| {
            let (goal, mut event) =
                (town.words.name(&goal.to_string()), Appraisal::new(congruence));
            (event.certainty, event.cause, event.is_absolute) = (certainty, cause?, is_absolute);
            town.call(|world| world.appraise(actor, goal, event))
        });
    }

    /// How strongly an actor feels an emotion, toward another or with `null` in all.
    #[func]
    fn feeling(
        &self,
        actor: Gd<LoiterActor>,
        emotion: GString,
        toward: Option<Gd<LoiterActor>>,
    ) -> f64 {
        let toward = toward.map(|it| self.thing(it.upcast())?.actor()).transpose();
        self.on_actor(actor, |town, actor| {
            let (emotion, toward) = (loiter_dynamic::emotion(&emotion.to_string())?, toward?);
            town.call(|world| world.feeling(actor, emotion, toward))
        })
    }

    /// An actor's `pleasure`, `arousal` and `dominance`.
    #[func]
    fn mood(&self, actor: Gd<LoiterActor>) -> Variant {
        self.about(actor, |world, it| loiter_dynamic::mood(world, it))
    }
}

impl LoiterWorld {
    fn pattern(
        &self,
        of: &Gd<Node>,
        name: &GString,
        args: &AnyArray,
    ) -> Outcome<(Holder, Name, Vec<Option<Value>>)> {
        let town = self.town()?;
        let holder = holder(&town, of)?;
        let args =
            args.iter_shared().map(|arg| (!arg.is_nil()).then(|| value(&town, &arg)).transpose());
        let args = args.collect::<Outcome<_>>()?;
        Ok((holder, town.borrow().words.name(&name.to_string()), args))
    }

    fn term(
        &self,
        of: &Gd<Node>,
        name: &GString,
        args: &AnyArray,
    ) -> Outcome<(Holder, Name, Vec<Value>)> {
        let (holder, name, args) = self.pattern(of, name, args)?;
        let args: Option<_> = args.into_iter().collect();
        Ok((holder, name, args.ok_or("only `holds` and `consume` take `null` as an argument")?))
    }
}
