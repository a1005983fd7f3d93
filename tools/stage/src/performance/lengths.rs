//! How long an action takes where there are lives. Unless the stage says otherwise, it takes just as long
//! as the runtime would make it for the unseen.

use std::time::Duration;

use loiter_project::geometry::distance;
use loiter_project::stage::{Action, Point, Time, micros};
use loiter_runtime::bytecode::{GO_TO, LISTEN, Length, Rate};
use loiter_runtime::{ActorId, Event, Ticket, Value};

use super::motion::Haste;
use super::relay::PERSONAL_SPACE;
use super::{Audience, Performance};

impl<A: Audience> Performance<'_, A> {
    /// Plays the action that an event starts, or what is left of it.
    #[inline(never)]
    pub(super) fn start_in_a_life(&mut self, event: Event) {
        let Event::Started { ticket, actor, action, args, site, elapsed, .. } = event else {
            return;
        };
        let (listed, now) = (*self.listed(action), self.view.now);
        if action == LISTEN
            && !listed.is_timed
            && self.view.production.index.conversations.contains(&site)
        {
            return;
        }
        let began = now.saturating_sub(micros(elapsed));
        let declared = self.view.production.program.length_of(site.script, action);
        let length = declared.or((action == GO_TO).then_some(Length::Walk));
        let index = self.view.cast_number(actor);
        self.catch_up_with(index);

        let goal = args
            .iter()
            .rev()
            .find_map(|&arg| self.goal(arg))
            .filter(|_| length == Some(Length::Walk));
        let world = &mut self.view.world;
        if world.program().has_senses()
            && (goal, elapsed) == (None, 0.0)
            && let Some(way) = world.way_to_target(actor, args)
        {
            _ = world.face_actor(actor, way);
        }
        let ends = match (goal, length) {
            (Some(goal), _) if !listed.is_timed => {
                self.pursuits.extend((goal.1 == PERSONAL_SPACE).then_some((index, ticket)));
                self.journey(index, actor, goal)
            }
            (Some(goal), _) if !listed.walk => {
                // It has the stage's time, and must get there all the same.
                let ends = (began + micros(self.dice.within(listed.seconds))).max(now + 1);
                self.turn_to_walk(index, goal);
                self.motion.walk(&self.view, index, goal, Haste::ThereBy(ends));
                ends
            }
            (_, Some(Length::Seconds(range))) if !listed.is_timed => {
                let seconds =
                    self.view.world.seconds_between(range, actor, Duration::from_micros(began));
                self.set_out(listed, actor, args, began).saturating_add(micros(seconds))
            }
            _ => {
                self.set_out(listed, actor, args, began) + micros(self.dice.within(listed.seconds))
            }
        };
        let (world, began) = (&self.view.world, Duration::from_micros(began));
        let declared = world.program().rate_of(Rate::Fails, site.script, action);
        let rate = match declared.filter(|_| !listed.is_rated) {
            Some(rate) => f64::from(world.fails_by_chance(rate, actor, began)),
            None => listed.fail_rate,
        };
        self.plan_outcome(ticket, ends, rate);
    }

    /// Sets off on an action that is nothing but a walk, and gives the time of arrival.
    fn journey(&mut self, index: usize, actor: ActorId, goal: (Point, f64)) -> Time {
        // A pace stands for detours, which a stage with walls has of its own.
        let pace = self.view.world.rate_of_action(Rate::Pace, actor);
        let pace = pace.filter(|_| self.stage.walls.is_empty()).unwrap_or(1.0);
        self.turn_to_walk(index, goal);
        let haste = Haste::Speed(self.stage.actors[index].speed * pace);
        let ends = self.motion.walk(&self.view, index, goal, haste);
        self.motion.make_a_journey(index);
        ends
    }

    /// Where there are senses, walkers look where they go, as the unseen do.
    fn turn_to_walk(&mut self, index: usize, (to, gap): (Point, f64)) {
        if self.view.world.program().has_senses() && distance(self.motion.position(index), to) > gap
        {
            self.turn(index, to);
        }
    }

    /// Puts an actor at a point. One who is on its way to somewhere goes on from there, as the unseen do.
    pub(super) fn displace(&mut self, index: usize, actor: ActorId, at: Point) {
        let goal = self.motion.journeys_end(index);
        self.motion.place(index, at);
        if let Some((to, ticket)) = goal.zip(self.ticket_of(actor)) {
            self.set_out_again(index, actor, (to, 0.0), ticket);
        }
    }

    /// Sends on those who have got to where another actor was, and find that it has gone.
    #[inline(never)]
    pub(super) fn keep_up_pursuits(&mut self) {
        let over =
            self.pursuits.extract_if(.., |&index, _| self.motion.journeys_end(index).is_none());
        for (index, ticket) in over.collect::<Vec<_>>() {
            let world = &self.view.world;
            let is_at_it = |&it: &ActorId| {
                self.ticket_of(it) == Some(ticket) && world.is_unseen(it) == Ok(false)
            };
            if let Some(actor) = self.view.actors[index].filter(is_at_it)
                && let Some(goal) = world.quarry_of(actor).and_then(|it| self.goal(it.into()))
            {
                self.set_out_again(index, actor, goal, ticket);
                // A walk with no way through is over.
                self.pursuits.extend(self.motion.journeys_end(index).map(|_| (index, ticket)));
            }
        }
    }

    fn set_out_again(&mut self, index: usize, actor: ActorId, goal: (Point, f64), ticket: Ticket) {
        let ends = self.journey(index, actor, goal);
        self.outcomes.remove(&ticket);
        self.plan_outcome(ticket, ends, 0.0);
    }

    /// That of the action which the stage is playing for an actor.
    pub(super) fn ticket_of(&self, actor: ActorId) -> Option<Ticket> {
        let world = &self.view.world;
        let of_its_scene = world.part(actor).ok()?.and_then(|part| part.ticket);
        of_its_scene.or_else(|| world.routine(actor).ok()??.ticket)
    }

    /// Takes an actor's position from the world, which moves the unseen itself.
    pub(super) fn catch_up_with(&mut self, index: usize) {
        if let Some(at) = self.view.actors[index].and_then(|actor| self.view.standing_at(actor)) {
            self.motion.place(index, at);
        }
    }

    /// Gives the time from which the action's own seconds count.
    fn set_out(&mut self, listed: Action, actor: ActorId, args: &[Value], began: Time) -> Time {
        let arrives = listed.walk.then(|| self.approach(actor, args));
        arrives.filter(|&time| time > self.view.now).unwrap_or(began)
    }

    /// Where an argument is, and how far short of it a walker stops.
    pub(super) fn goal(&self, arg: Value) -> Option<(Point, f64)> {
        match arg {
            Value::Actor(other) => {
                let last_seen = || self.motion.position(self.view.cast_number(other));
                Some((self.view.standing_at(other).unwrap_or_else(last_seen), PERSONAL_SPACE))
            }
            Value::Prop(prop) => Some((self.prop_positions[prop.index()], 0.0)),
            Value::Location(place) => Some((self.stage.locations[place.index()].at, 0.0)),
            Value::Point(spot) => Some((spot.position(), 0.0)),
            _ => None,
        }
    }
}
