//! Stands in for the game for actors who are out of sight, and plays their actions.
//!
//! It reads the same events as a game and reports on the same tickets, so scripts cannot tell the difference.

use std::cmp::Reverse;
use std::time::Duration;

use super::core::World;
use crate::basics::clock::{self, NEVER, Time};
use crate::basics::draw::Draws;
use crate::basics::event::{Event, FailReason, FinishReason};
use crate::basics::geometry::{Point, between, checked_facing, distance, dot};
use crate::basics::handle::{ActorId, Owner};
use crate::basics::value::{Value, Word};
use crate::format::{GO_TO, Length, Rate};
use crate::state::life::{Life, Playing, UnseenAction, Walk};
use crate::state::location::Area;

/// How long an action takes if no script says.
const USUAL_SECONDS: f64 = 1.0;
/// How close, in metres, an actor walks up to another.
const PERSONAL_SPACE: f64 = 0.8;
/// A walk to an actor goes on if by its end that one is more than so many metres away.
const ARMS_LENGTH: f64 = 1.5;
/// How far ahead a walker looks for a place that could take it.
const LOOKAHEAD_SECONDS: f64 = 16.0;

impl World {
    /// How long an actor takes over an action that it began at some time, and that `lasts` between two
    /// times. Not part of the public API.
    #[doc(hidden)]
    pub fn seconds_between(&self, [least, most]: [f64; 2], actor: ActorId, began: Duration) -> f64 {
        least + (most - least) * self.draws_for(actor, began).fraction(0)
    }

    /// Whether such an action fails, if it `fails` at this rate. Not part of the public API.
    #[doc(hidden)]
    pub fn fails_by_chance(&self, rate: f64, actor: ActorId, began: Duration) -> bool {
        self.draws_for(actor, began).fraction(1) < rate
    }

    /// What is declared of the action that is being played for an actor. Not part of the public API.
    #[doc(hidden)]
    pub fn rate_of_action(&self, rate: Rate, actor: ActorId) -> Option<f64> {
        let (_, owner, seat) = self.program.has_rates().then(|| self.ticket_of(actor))??;
        let view = self.view(owner)?;
        self.program.rate_of(rate, view.script.name, view.running(seat)?.game_action()?.0)
    }

    fn draws_for(&self, actor: ActorId, began: Duration) -> Draws {
        let birth = self.actor(actor).map_or(0, |actor| actor.birth);
        Draws::new(!self.shared.seed, birth, began.as_micros() as u64)
    }

    /// Plays the rest of the action that an event starts.
    pub(super) fn take_over(&mut self, event: Event) {
        let Event::Started { ticket, actor, action, args, site, .. } = event else { return };
        if self.playing_of(actor).is_none_or(|playing| playing.ticket != ticket) {
            self.note_action(actor, ticket);
        }
        let Some(Playing { started, .. }) = self.playing_of(actor) else { return };
        let usual =
            if action == GO_TO { Length::Walk } else { Length::Seconds([USUAL_SECONDS; 2]) };
        let seconds = match self.program.length_of(site.script, action).unwrap_or(usual) {
            Length::Walk => match self.destination_of(actor, args) {
                Some(to) => return self.walk_to(actor, to),
                None => USUAL_SECONDS,
            },
            Length::Seconds(range) => {
                self.seconds_between(range, actor, Duration::from_micros(started as u64))
            }
        };
        if self.program.has_senses()
            && started == self.shared.now
            && let Some(facing) = self.facing_towards(actor, args)
        {
            self.shared.entities.face(Word::actor(actor), facing);
            self.disturb_actor(actor.0.index);
        }
        self.plan(actor, clock::after(started, seconds), None);
    }

    fn facing_towards(&self, actor: ActorId, args: &[Value]) -> Option<[f32; 3]> {
        checked_facing(self.way_to_target(actor, args)?).ok()
    }

    /// From an actor to the first of some arguments, if that is somewhere else. Not part of the public API.
    #[doc(hidden)]
    pub fn way_to_target(&self, actor: ActorId, args: &[Value]) -> Option<[f64; 3]> {
        let (to, _) = self.shared.locate(Word::from_value(*args.first()?)?)?;
        let (from, _) = self.shared.locate(Word::actor(actor))?;
        (from != to).then(|| between(from, to))
    }

    /// The actor to whom another is walking, if that one has moved away. Not part of the public API.
    #[doc(hidden)]
    pub fn quarry_of(&self, actor: ActorId) -> Option<ActorId> {
        let (_, owner, seat) = self.ticket_of(actor)?;
        let view = self.view(owner)?;
        let args = view.running(seat)?.game_action()?.1;
        let (goal, (to, _)) =
            args.filter_map(|arg| Some((arg, self.shared.locate(arg)?))).last()?;
        let (quarry, (from, _)) = (goal.as_actor()?, self.shared.locate(Word::actor(actor))?);
        (distance(from, to) > ARMS_LENGTH).then_some(quarry)
    }

    /// Beside the last place, point or entity among some arguments. Not part of the public API.
    #[doc(hidden)]
    pub fn destination_of(&self, actor: ActorId, args: &[Value]) -> Option<[f64; 3]> {
        let from = self.actor(actor).ok()?.position;
        args.iter().rev().find_map(|&arg| {
            let (to, _) = self.shared.locate(Word::from_value(arg)?)?;
            let Value::Actor(_) = arg else { return Some(to) };
            let share = (1.0 - PERSONAL_SPACE / distance(from, to)).max(0.0);
            Some([0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share))
        })
    }

    pub(super) fn walk_to(&mut self, actor: ActorId, to: Point) {
        let pace = self.rate_of_action(Rate::Pace, actor).unwrap_or(1.0);
        let (record, starts) = (&mut self.shared.entities.actors[actor.0.index], self.shared.now);
        let (from, speed) = (record.position, record.life_mut().speed * pace);
        if self.program.has_senses()
            && from != to
            && let Ok(facing) = checked_facing(between(from, to))
        {
            self.shared.entities.face(Word::actor(actor), facing);
        }
        self.plan(
            actor,
            clock::after(starts, distance(from, to) / speed),
            Some(Walk { from, to, starts }),
        );
        // Whoever reads where it is must keep looking from now on.
        self.disturb_actor(actor.0.index);
    }

    /// Leaves an actor where it has got to, and its action to the game. Gives where it was going.
    pub(super) fn stop_walking(&mut self, actor: ActorId) -> Option<Point> {
        let life = self.shared.entities.actors[actor.0.index].life_mut();
        let (position, unseen) =
            (life.position(self.shared.now), life.playing.as_mut()?.unseen.take());
        self.put_actor(actor.0.index, position?);
        Some(unseen?.walk?.to)
    }

    pub(super) fn plan(&mut self, actor: ActorId, ends: Time, walk: Option<Walk>) {
        let (may_walk, index) = (&mut self.shared.may_walk, actor.0.index as usize);
        may_walk.resize(may_walk.len().max(index + 1), false);
        may_walk[index] = walk.is_some();
        let alarm = walk.map_or(ends, |walk| self.next_step(actor, walk, ends));
        if let Some(playing) = &mut self.shared.entities.actors[actor.0.index].life_mut().playing {
            playing.unseen = Some(UnseenAction { ends, walk, alarm });
            if alarm != NEVER {
                self.unseen_alarms.push(Reverse((alarm, actor)));
                self.lives_alarm = self.lives_alarm.min(alarm);
            }
        }
        // An action that was cut short leaves its alarm behind.
        if self.unseen_alarms.len() > 4 * self.shared.entities.actors.places() + 64 {
            let mut alarms = std::mem::take(&mut self.unseen_alarms);
            alarms.retain(|&Reverse((time, actor))| {
                self.unseen_action(actor).is_some_and(|it| it.alarm == time)
            });
            self.unseen_alarms = alarms;
        }
    }

    /// When a walker must next be moved.
    fn next_step(&self, actor: ActorId, walk: Walk, ends: Time) -> Time {
        let speed = distance(walk.from, walk.to) / clock::seconds(ends - walk.starts);
        self.next_step_for_casting(actor, walk, ends).min(self.filed_until(speed))
    }

    /// It is moved at every tick while it is within a place that could take it, and else not until it gets to one.
    fn next_step_for_casting(&self, actor: ActorId, walk: Walk, ends: Time) -> Time {
        let (now, life) = (self.shared.now, self.shared.entities.actors[actor.0.index].life());
        let Some((script, rule)) = life.and_then(|life| life.open_rule).filter(|_| ends > now)
        else {
            return ends;
        };
        let seconds = clock::seconds(ends - walk.starts);
        let velocity = between(walk.from, walk.to).map(|metres| metres / seconds);
        let position = [0, 1, 2]
            .map(|axis| walk.from[axis] + velocity[axis] * clock::seconds(now - walk.starts));
        let reach = dot(velocity, velocity).sqrt() * LOOKAHEAD_SECONDS;
        let offers = self.program.script(script).rule(rule).open_to.iter();
        let areas = offers.flat_map(|&offer| self.shared.places.around(offer, position, reach));
        let soonest = areas.filter_map(|area| seconds_to_enter(area, position, velocity));
        clock::after(now, soonest.fold(LOOKAHEAD_SECONDS, f64::min)).max(now + 1).min(ends)
    }

    /// Has the walkers of some kind see whether they must be moved sooner.
    pub(super) fn alert_walkers(&mut self, is_meant: fn(&Life) -> bool) {
        let alarms = self.unseen_alarms.iter().map(|alarm| alarm.0);
        let is_meant = |actor| self.actor(actor).is_ok_and(|it| it.life().is_some_and(is_meant));
        for (time, actor) in alarms.filter(|alarm| is_meant(alarm.1)).collect::<Vec<_>>() {
            if let Some(UnseenAction { ends, walk: Some(walk), alarm }) = self.unseen_action(actor)
                && alarm == time
                && self.next_step(actor, walk, ends) < alarm
            {
                self.plan(actor, ends, Some(walk));
            }
        }
    }

    /// Before a tick's scenes play: moves the walkers, and lists the actions that are over.
    pub(super) fn move_the_unseen(&mut self) {
        let now = self.shared.now;
        while let Some(&Reverse((time, actor))) =
            self.unseen_alarms.peek().filter(|next| next.0.0 <= now)
        {
            self.unseen_alarms.pop();
            let Some(action) = self.unseen_action(actor).filter(|it| it.alarm == time) else {
                continue;
            };
            if let Some(position) = self.shared.walked_to(Word::actor(actor)) {
                self.put_actor(actor.0.index, position);
            }
            match self.playing_of(actor) {
                Some(playing) if action.ends <= now => {
                    self.unseen_over.push((playing.serial, playing.ticket, actor))
                }
                _ => self.plan(actor, action.ends, action.walk),
            }
        }
    }

    /// After them, as a game would: finishes up to so many of those actions, in the order they started.
    pub(super) fn finish_the_unseen(&mut self, mut most: u64) {
        let mut over = std::mem::take(&mut self.unseen_over);
        over.sort_unstable();
        over.dedup();
        for (_, ticket, actor) in over.drain(..) {
            let is_a_walk = self.unseen_action(actor).is_some_and(|it| it.walk.is_some());
            let quarry = is_a_walk.then(|| self.quarry_of(actor)).flatten();
            if let Some(to) = quarry.and_then(|it| self.destination_of(actor, &[it.into()])) {
                self.walk_to(actor, to);
            } else if most > 0 {
                let began = self.playing_of(actor).map_or(0, |playing| playing.started);
                let fails = self.rate_of_action(Rate::Fails, actor).is_some_and(|rate| {
                    self.fails_by_chance(rate, actor, Duration::from_micros(began as u64))
                });
                let finished = if fails {
                    self.report(ticket, |play, seat| play.fail(seat, FailReason::Reported))
                } else {
                    self.report(ticket, |play, seat| play.finish(seat, FinishReason::Reported))
                };
                most -= u64::from(finished);
                self.work_done += 1;
            } else if let Some(action) = self.unseen_action(actor) {
                self.plan(actor, action.ends, action.walk);
            }
        }
        self.unseen_over = over;
    }

    /// Wakes whoever reads where an actor is.
    pub(super) fn disturb_actor(&mut self, index: u32) {
        let record = &mut self.shared.entities.actors[index];
        let (scene, life) =
            (record.scene(), record.extras.as_mut().and_then(|it| it.life.as_mut()));
        let routine = life.is_some_and(|life| std::mem::take(&mut life.watches_pose));
        for owner in scene.into_iter().chain(routine.then_some(Owner::of_actor(index))) {
            self.disturb(owner);
        }
        if self.shared.senses.nearby.is_some() {
            self.refile(Word::actor(ActorId(self.shared.entities.actors.key(index))));
        }
    }

    fn unseen_action(&self, actor: ActorId) -> Option<UnseenAction> {
        self.playing_of(actor)?.unseen
    }

    pub(super) fn playing_of(&self, actor: ActorId) -> Option<Playing> {
        self.shared.entities.actors.get(actor.0)?.life()?.playing
    }
}

/// A little less than how long it takes to get into an area at an even pace. `None` if one never does.
fn seconds_to_enter(area: Area, position: Point, velocity: Point) -> Option<f64> {
    // The margin covers rounding at the very edge.
    let (offset, radius) = (between(position, area.centre), area.radius + 0.001);
    let (beyond, closing) = (dot(offset, offset) - radius * radius, dot(offset, velocity));
    let room = closing * closing - dot(velocity, velocity) * beyond;
    if beyond <= 0.0 {
        Some(0.0)
    } else {
        (closing > 0.0 && room >= 0.0).then(|| beyond / (closing + room.sqrt()))
    }
}
