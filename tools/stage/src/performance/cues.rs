//! Plays a stage's `[[event]]`s.

use std::io;
use std::time::Duration;

use loiter_project::stage::{Appraising, Deed, Entity, Holder, Statement, micros};
use loiter_runtime::{Error, LocationId, World};

use super::agenda::Tick;
use super::{Audience, Happening, Performance, refused};
use crate::happening::GAME;
use crate::happening::Loss;
use crate::view::View;

impl<A: Audience> Performance<'_, A> {
    pub(super) fn plan_cues(&mut self) {
        for (index, cue) in self.stage.cues.iter().enumerate() {
            match cue.time {
                Some(time) => self.plan_cue(index, time),
                None => self.plan_repeat(index),
            }
        }
    }

    pub(super) fn play_cues(&mut self, tick: Tick) -> io::Result<()> {
        let mut due = Vec::new();
        self.cues.take(tick, &mut due);
        due.sort_unstable();
        for index in due {
            if self.has_chores {
                self.glance()?;
            }
            self.play_cue(index)?;
            self.plan_repeat(index);
        }
        Ok(())
    }

    pub(super) fn play_cue(&mut self, index: usize) -> io::Result<()> {
        let stage = self.stage;
        self.perform(&stage.cues[index].deed)?;
        self.view.world.tick(Duration::ZERO);
        self.relay()
    }

    /// Says whether it took effect, or held already.
    pub(super) fn raise(&mut self, fact: &Statement) -> io::Result<bool> {
        self.view.raise(fact).map_err(|error| refused_fact(fact, error))
    }

    fn plan_repeat(&mut self, index: usize) {
        if let Some(every) = self.stage.cues[index].every {
            let wait = self.dice.within(every);
            self.plan_cue(index, wait);
        }
    }

    fn plan_cue(&mut self, index: usize, in_seconds: f64) {
        if let Some(tick) = self.tick_at(self.view.now + micros(in_seconds)) {
            self.cues.add(tick, index);
        }
    }

    /// A deed that names someone who is not in the world does nothing.
    pub(super) fn perform(&mut self, deed: &Deed) -> io::Result<()> {
        let (stage, View { world, actors, props, locations, .. }) = (self.stage, &mut self.view);
        let done = match *deed {
            Deed::Raise(ref choices) => {
                return self.dice.pick(choices).map_or(Ok(()), |fact| self.announce_raise(fact));
            }
            Deed::Consume(ref fact) => return self.consume(fact),
            Deed::Despawn(Entity::Actor(actor)) => return self.despawn(actor),
            Deed::Despawn(Entity::Prop(prop)) => {
                let Some(handle) = props[prop].take() else { return Ok(()) };
                world.remove_prop(handle).map_err(refused)?;
                self.tell(Happening::Despawned(&stage.props[prop].name))?;
                return self.relay().map(|()| self.own_up(GAME));
            }
            Deed::Fail(actor) | Deed::Finish(actor) => {
                let report = if let Deed::Fail(_) = deed { World::fail } else { World::finish };
                if let Some(ticket) = actors[actor].and_then(|actor| self.ticket_of(actor)) {
                    report(&mut self.view.world, ticket);
                }
                None
            }
            Deed::Skip(seconds) => return self.skip(seconds),
            Deed::SetTime { day, hour } => return self.set_time(day, hour),
            Deed::Hold(location) => return self.hold(location, true),
            Deed::Release(location) => return self.hold(location, false),
            Deed::Change(ref groups, ref change) => return self.change(groups, change),
            Deed::Admit(actor) if actors[actor].is_none() => None,
            Deed::Admit(actor) => {
                self.view.admit(actor).map_err(refused)?;
                return self.tell(Happening::Admitted(&stage.actors[actor].name));
            }
            Deed::Appraise(appraising) => return self.appraise(appraising),
            Deed::Tick => None,
            Deed::Remove(actor) => actors[actor].map(|actor| world.take_out(actor).map(drop)),
            Deed::Stop(location) => Some(world.stop(locations[location]).map(drop)),
            Deed::Move(Entity::Actor(actor), to) => actors[actor].map(|handle| {
                self.displace(actor, handle, to);
                self.view.world.move_actor(handle, to)
            }),
            Deed::Move(Entity::Prop(prop), to) => props[prop].map(|handle| {
                self.prop_positions[prop] = to;
                world.move_prop(handle, to)
            }),
        };
        done.unwrap_or(Ok(())).map_err(refused)
    }

    fn appraise(
        &mut self,
        Appraising { actor, goal, cause, mut event }: Appraising,
    ) -> io::Result<()> {
        let (stage, actors) = (self.stage, &self.view.actors);
        event.cause = cause.and_then(|cause| actors[cause]);
        let Some(owner) = actors[actor].filter(|_| cause.is_some() == event.cause.is_some()) else {
            return Ok(());
        };
        self.view.world.appraise(owner, goal, event).map_err(refused)?;
        let (actor, congruence) = (&stage.actors[actor].name, event.congruence);
        self.tell(Happening::Appraised { actor, goal, congruence })
    }

    fn announce_raise(&mut self, fact: &Statement) -> io::Result<()> {
        let location = self.location_of(fact);
        if !self.raise(fact)? {
            let reason = self.why_lost(fact, location);
            return self.tell(Happening::Lost { fact: &fact.text, location, reason });
        }
        self.tell(Happening::Raised { fact: &fact.text, location })?;
        self.own_up(GAME);
        Ok(())
    }

    fn why_lost(&self, fact: &Statement, location: Option<LocationId>) -> Loss {
        let View { world, actors, .. } = &self.view;
        let is_outsider = |entity| {
            let Entity::Actor(actor) = entity else { return false };
            let part = actors[actor].and_then(|actor| world.part(actor).ok()?);
            part.map(|part| part.location) != location
        };
        if self.view.first_absent(fact).is_some() || self.view.holder(fact.holder).is_none() {
            Loss::Absent
        } else if let Holder::Actor(_) = fact.holder {
            Loss::NoRoutine
        } else if location.and_then(|at| world.playing(at).ok()?).is_none() {
            Loss::NoScene
        } else if fact.entities().any(is_outsider) {
            Loss::Outsider
        } else {
            Loss::Undeclared
        }
    }

    fn consume(&mut self, fact: &Statement) -> io::Result<()> {
        if self.view.consume(fact).map_err(|error| refused_fact(fact, error))? {
            self.tell(Happening::Consumed { fact: &fact.text, location: self.location_of(fact) })?;
            self.own_up(GAME);
        }
        Ok(())
    }

    fn location_of(&self, fact: &Statement) -> Option<LocationId> {
        if let Holder::Location(location) = fact.holder {
            Some(self.view.locations[location])
        } else {
            None
        }
    }
}

fn refused_fact(fact: &Statement, error: Error) -> io::Error {
    io::Error::other(format!("the stage cannot play `{}`: {error}", fact.text))
}
