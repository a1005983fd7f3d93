//! An actor's life in a save: its routine, its visits, its needs, and what it is doing unseen.

use super::adjustment::Adjustment;
use super::rebuilding::Rebuilding;
use crate::basics::handle::{ActorId, LocationId, Owner, Ticket};
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::v2::save::{self, Hours, Pace};
use crate::machine::view::SceneView;
use crate::state::entities::Whereabouts;
use crate::state::facts::{Facts, Label};
use crate::state::life::{Life, Playing, Progress, Visit, Walk, Wish};
use crate::state::needs::level;
use crate::state::news::News;
use crate::world::core::World;

impl World {
    pub(super) fn capture_hours(&self) -> Hours {
        let needs = self.shared.needs.iter().map(|need| (need.relation.name, need.rate));
        Hours { day: self.shared.day, needs: needs.collect() }
    }

    pub(super) fn capture_pace(&self) -> Pace {
        let (budget, stopped_at, shared) = (self.budget, self.stopped_at, &self.shared);
        let actions = shared.has_lives.then_some(shared.actions_noted);
        let planned = (shared.planning.at, shared.planning.work);
        Pace { budget, stopped_at, skips_until: shared.skips_until, actions, planned }
    }

    pub(super) fn capture_life(&self, actor: ActorId) -> Option<save::Life> {
        let record = &self.shared.entities.actors[actor.0.index];
        let Life {
            routine,
            is_suspended,
            open_rule: _,
            rule_to_pause: _,
            heard_of_room: _,
            watches_pose: _,
            outer_scenes: _,
            ref visits,
            instant_visits,
            speed,
            sight,
            is_unseen,
            ref last_seen_in,
            playing,
        } = *record.life()?;
        Some(save::Life {
            routine,
            is_suspended,
            speed,
            sight,
            is_unseen,
            last_seen_in: last_seen_in
                .iter()
                .map(|&(place, role)| (place.to_bits(), role))
                .collect(),
            scenes: record.scenes().map(|owner| self.scenes[owner].location.to_bits()).collect(),
            visits: visits.iter().map(|visit| self.capture_visit(actor, visit)).collect(),
            instant_visits,
            playing: playing.map(|Playing { ticket, started, serial, unseen }| save::Playing {
                ticket: ticket.to_bits(),
                started,
                serial,
                ends: unseen.map(|action| action.ends),
                walk: unseen.and_then(|action| action.walk).map(|it| (it.from, it.to, it.starts)),
            }),
        })
    }

    fn capture_visit(&self, actor: ActorId, visit: &Visit) -> save::Visit {
        let Visit {
            from,
            rule,
            place,
            role,
            progress,
            is_by_chance,
            began,
            wish,
            farewell,
            is_pending,
        } = *visit;
        let rule = rule.zip(self.seat_in(actor, from)).map(|(rule, (view, seat))| {
            save::Rule::of(view.script, view.scene.members[seat].role, rule)
        });
        let script = self.program.find_script(role.0).map(|index| self.program.script(index));
        save::Visit {
            from: from.location().map(|_| self.scenes[from].location.to_bits()),
            rule,
            place: place.to_bits(),
            role: script
                .and_then(|it| it.roles.get(usize::from(role.1)))
                .map(|it| (role.0, it.name)),
            progress,
            is_by_chance,
            began,
            wish,
            farewell,
            is_pending,
        }
    }

    pub(in crate::world) fn seat_in(
        &self,
        actor: ActorId,
        owner: Owner,
    ) -> Option<(SceneView<'_>, usize)> {
        let view = self.view(owner)?;
        Some((view, view.scene.seat_of(Word::actor(actor))?))
    }
}

impl Rebuilding<'_> {
    /// What an actor has whether or not its scenes come back.
    pub(super) fn furnish_life(&mut self, actor: ActorId, saved: Option<&save::Life>) {
        if let Some(&save::Life { routine, is_suspended, speed, sight, is_unseen, .. }) = saved {
            let is_suspended = is_suspended && routine.is_some();
            *self.life(actor) =
                Life { routine, is_suspended, speed, sight, is_unseen, ..Life::default() };
            self.world.shared.has_lives |= is_unseen;
        }
    }

    /// Needs keep the values that they had, whatever their rates and the hours lived are now.
    pub(super) fn adopt_needs(&self, facts: &mut Facts) {
        let (shared, then) = (&self.world.shared, self.hours.day.hours_lived(self.then));
        let is_the_same_time = then == shared.day.hours_lived(shared.now);
        let counters = facts
            .labels()
            .enumerate()
            .filter(|(_, label)| label.is_counter() && label.arity() == 1);
        for (table, name) in
            counters.map(|(table, label): (usize, Label)| (table, label.name())).collect::<Vec<_>>()
        {
            let rate = self.hours.needs.iter().find(|need| need.0 == name).map(|need| need.1);
            let is_as_it_was =
                rate == shared.need_rate(name) && (is_the_same_time || rate.is_none());
            if !is_as_it_was && let [actor, stored] = *facts.words(table) {
                let stored = stored.as_number().unwrap_or(0.0);
                let value = rate.map_or(stored, |rate| level(stored, rate, then));
                facts.set_counter(
                    table,
                    &[actor],
                    Word::number(shared.counter_row(name, value)).unwrap_or(Word::ZERO),
                );
            }
        }
    }

    /// Call it once all scenes are back.
    pub(super) fn resume_life(&mut self, actor: ActorId, saved: &save::Life) {
        let record = &mut self.world.shared.entities.actors[actor.0.index];
        let mut scenes: Vec<Owner> = record.scenes().collect();
        let depth = |owner: &Owner| {
            saved.scenes.iter().position(|&it| LocationId::from_bits(it).0.index == owner.index())
        };
        scenes.sort_by_key(depth);
        record.whereabouts = scenes.pop().map_or(Whereabouts::Aside, Whereabouts::InScene);
        let life = record.life_mut();
        (life.outer_scenes, life.instant_visits) = (scenes, saved.instant_visits);
        life.last_seen_in = saved
            .last_seen_in
            .iter()
            .map(|&(place, role)| (LocationId::from_bits(place), role))
            .collect();
        saved.visits.iter().for_each(|visit| self.resume_visit(actor, visit, &saved.visits));
        self.world.follow_routine(Owner::of_actor(actor.0.index));
        if let Some(save::Playing { ticket, started, serial, ends, walk }) = saved.playing {
            let ticket = Ticket::from_bits(ticket);
            self.life(actor).playing = Some(Playing { ticket, started, serial, unseen: None });
            if let Some(ends) = ends {
                self.world.plan(
                    actor,
                    ends,
                    walk.map(|(from, to, starts)| Walk { from, to, starts }),
                );
            }
        }
    }

    /// A visit fails if its scene or its role is gone, and is given up if its rule is.
    fn resume_visit(&mut self, actor: ActorId, saved: &save::Visit, all: &[save::Visit]) {
        let save::Visit {
            mut progress, is_by_chance, began, mut wish, farewell, is_pending, ..
        } = *saved;
        let (world, place) = (&mut *self.world, LocationId::from_bits(saved.place));
        let from = saved.from.map(LocationId::from_bits).map(|it| world.owner(it).ok());
        let from = from.unwrap_or(Some(Owner::of_actor(actor.0.index)));
        let seated = from.and_then(|from| world.seat_in(actor, from));
        let cancelled = from.and_then(|from| self.cancelled.get(&(Word::actor(actor), from)));
        let rule = saved.rule.filter(|rule| cancelled.is_none_or(|all| !all.contains(rule)));
        let rule = rule.zip(seated).and_then(|(rule, (view, seat))| {
            let number = rule.unchanged(view.script, view.scene.members[seat].role, None)?;
            view.stack(seat).any(|it| it.activity.rule == number).then_some(number)
        });
        let seat = seated.map(|(_, seat)| seat);
        let role = saved.role.and_then(|(script, role)| {
            let roles = &world.program.script(world.program.find_script(script)?).roles;
            Some((script, roles.iter().position(|it| it.name == role)? as u8))
        });
        let is_there = world.owner(place).ok().map(|owner| world.seat_in(actor, owner).is_some());
        let is_a_guest =
            all.iter().any(|it| it.place == saved.place && it.progress == Progress::Inside);
        let can_come = role.is_some() && is_there.is_some_and(|is_there| is_a_guest || !is_there);
        progress = match progress {
            Progress::Inside if is_there != Some(true) => Progress::Failed,
            Progress::OnTheWay | Progress::AtTheDoor(_) if !can_come => Progress::Failed,
            progress => progress,
        };
        if rule.is_none() {
            if progress != Progress::Inside {
                return;
            }
            wish = Wish::Leave;
        }
        let has_changed = (progress, wish) != (saved.progress, saved.wish);
        let visit = Visit {
            from: from.unwrap_or(Owner::of_actor(actor.0.index)),
            rule,
            place,
            role: role.unwrap_or((Name::default(), 0)),
            progress,
            is_by_chance,
            began,
            wish,
            farewell,
            is_pending: is_pending || has_changed,
        };
        world.shared.add_visit(actor, visit);
        world.shared.news.extend(visit.is_pending.then_some(News::Visit(actor)));
        if let Some((from, seat)) = from.zip(seat) {
            world.scenes[from].extras_mut(seat).is_visiting = true;
        }
    }

    /// Starts an actor's routine afresh if its scene has not come back.
    pub(super) fn restart_routine(&mut self, actor: ActorId) {
        let routine =
            self.world.shared.entities.actors[actor.0.index].life().and_then(|life| life.routine);
        let is_playing = self.world.view(Owner::of_actor(actor.0.index)).is_some();
        let Some(script) = routine.filter(|_| !is_playing) else { return };
        match self.world.find_routine(script) {
            Ok(found) => self.world.start_routine(actor, found),
            Err(_) => self.adjustments.push(Adjustment::RoutineMissing { actor, script }),
        }
    }

    fn life(&mut self, actor: ActorId) -> &mut Life {
        self.world.shared.entities.actors[actor.0.index].life_mut()
    }
}
