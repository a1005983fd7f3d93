//! Actors arriving, strolling about while they are free, and going away again.

use std::io;

use loiter_project::stage::{Actor, Spread, Time, micros};

use super::agenda::Tick;
use super::{Audience, Happening, Performance, refused};
use crate::happening::GAME;

/// Seconds that a wanderer stands about between two strolls.
const LINGERING: Spread = [1.0, 6.0];

#[derive(Clone, Copy)]
pub(super) enum Errand {
    Arrive,
    /// Stroll on or go away, unless the actor's plans have changed since.
    Decide {
        plans: u32,
    },
}

#[derive(Clone, Copy, Default)]
pub(super) struct Visit {
    /// From when it wants to go away.
    over_at: Option<Time>,
    plans: u32,
    /// Whether it is in a scene, as far as the stage has noticed.
    is_engaged: bool,
}

/// Whether the stage has anything to do for an actor who is free.
pub(super) fn roams(actor: &Actor) -> bool {
    actor.wander > 0.0 || actor.stays.is_some()
}

impl<'a, A: Audience> Performance<'a, A> {
    pub(super) fn plan_arrivals(&mut self) {
        for (index, actor) in self.stage.actors.iter().enumerate() {
            self.plan_arrival(index, actor.arrives);
        }
    }

    pub(super) fn run_errands(&mut self, tick: Tick) -> io::Result<()> {
        let mut due = Vec::new();
        self.errands.take(tick, &mut due);
        if due.is_empty() && tick > 0 {
            return Ok(());
        }
        due.sort_by_key(|(actor, _)| *actor);
        for &(actor, errand) in &due {
            match errand {
                Errand::Arrive => self.spawn(actor)?,
                Errand::Decide { plans } if plans == self.visits[actor].plans => {
                    self.decide(actor)?
                }
                Errand::Decide { .. } => {}
            }
        }
        if tick == 0 || due.iter().any(|(_, errand)| matches!(errand, Errand::Arrive)) {
            self.raise_first_facts()?;
            self.own_up(GAME);
        }
        Ok(())
    }

    /// A scene has taken the actor, or it has gone.
    pub(super) fn engage(&mut self, actor: usize) {
        self.visits[actor].plans = self.visits[actor].plans.wrapping_add(1);
        self.visits[actor].is_engaged = true;
        self.motion.halt(actor);
    }

    pub(super) fn set_free(&mut self, actor: usize) {
        self.visits[actor].is_engaged = false;
        if roams(&self.stage.actors[actor]) {
            self.decide_at(actor, self.view.now);
        }
    }

    /// Looks whether an actor is in a scene. Where there are lives its events do not say: it may have
    /// left one scene for another around it, or have been out of sight.
    pub(super) fn follow(&mut self, actor: usize) {
        let Some(handle) = self.view.actors[actor] else { return };
        match (self.visits[actor].is_engaged, self.view.world.part(handle)) {
            (false, Ok(Some(_))) => self.engage(actor),
            (true, Ok(None)) => self.set_free(actor),
            _ => {}
        }
    }

    /// Has a free actor drop its stroll, and decide afresh.
    pub(super) fn rethink(&mut self, actor: usize) {
        if !self.visits[actor].is_engaged {
            self.engage(actor);
            self.set_free(actor);
        }
    }

    pub(super) fn despawn(&mut self, actor: usize) -> io::Result<()> {
        let Some(handle) = self.view.actors[actor].take() else { return Ok(()) };
        let stage = self.stage;
        self.tell(Happening::Despawned(&stage.actors[actor].name))?;
        self.view.world.remove_actor(handle).map_err(refused)?;
        self.relay()?;
        self.own_up(GAME);
        self.engage(actor);
        self.plan_arrival(actor, stage.actors[actor].away);
        Ok(())
    }

    fn plan_arrival(&mut self, actor: usize, wait: Option<Spread>) {
        let time = wait.map(|wait| self.view.now + micros(self.dice.within(wait)));
        if let Some(tick) = time.and_then(|time| self.tick_at(time)) {
            self.errands.add(tick, (actor, Errand::Arrive));
        }
    }

    pub(super) fn spawn(&mut self, index: usize) -> io::Result<()> {
        let actor = &self.stage.actors[index];
        self.view.spawn(index).map_err(refused)?;
        self.motion.place(index, actor.at);
        self.first_facts.welcome(index, actor);
        self.visits[index].over_at =
            actor.stays.map(|stays| self.view.now + micros(self.dice.within(stays)));
        self.set_free(index);
        self.tell(Happening::Spawned(&actor.name))
    }

    fn decide(&mut self, index: usize) -> io::Result<()> {
        let (actor, over_at) = (&self.stage.actors[index], self.visits[index].over_at);
        if over_at.is_some_and(|over_at| over_at <= self.view.now) {
            return self.despawn(index);
        }
        let routine = self.view.actors[index].and_then(|it| self.view.world.routine(it).ok()?);
        let strolled_at = (actor.wander > 0.0 && routine.is_none()).then(|| {
            if self.view.has_lives {
                self.catch_up_with(index);
            }
            let [x, y] = self.point_in_circle().map(|share| share * actor.wander);
            let arrives = self.walk(index, [actor.at[0] + x, actor.at[1] + y, actor.at[2]], 0.0);
            // A stroll is no action, so nothing fails for want of a way.
            self.motion.is_lost = false;
            arrives + micros(self.dice.within(LINGERING))
        });
        strolled_at
            .into_iter()
            .chain(over_at)
            .min()
            .into_iter()
            .for_each(|time| self.decide_at(index, time));
        Ok(())
    }

    fn decide_at(&mut self, actor: usize, time: Time) {
        if let Some(tick) = self.tick_at(time) {
            self.errands.add(tick, (actor, Errand::Decide { plans: self.visits[actor].plans }));
        }
    }

    /// By trial, since sines differ between platforms.
    fn point_in_circle(&mut self) -> [f64; 2] {
        loop {
            let [x, y] = [(); 2].map(|()| self.dice.within([-1.0, 1.0]));
            if x * x + y * y <= 1.0 {
                return [x, y];
            }
        }
    }
}
