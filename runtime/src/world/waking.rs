//! Tells scenes and locations of what has changed, so that the next tick visits those who care.

use super::core::World;
use crate::basics::clock::AT_ONCE;
use crate::basics::geometry::{Point, distance};
use crate::basics::handle::{ActorId, Owner};
use crate::basics::name::Name;
use crate::format::{Kind, Scope};
use crate::program::roles::RoleSet;
use crate::state::entities::{Casting, Whereabouts};
use crate::state::reads::Reads;

/// Among so few locations, it pays to work out how far a walker is from all of them.
const FEW_LOCATIONS: usize = 16;

impl World {
    /// Forgets all that lets scenes sleep, which must change nothing but the time that the next calls
    /// take. Not part of the public API.
    #[doc(hidden)]
    pub fn wake_everything(&mut self) {
        for owner in self.views().map(|view| view.scene.owner()).collect::<Vec<_>>() {
            self.scenes[owner].rouse_everyone();
            self.reschedule(owner);
        }
        for index in 0..self.shared.locations.places() as u32 {
            self.recast(index);
        }
    }

    /// What follows for the world from a scene's playing.
    #[inline(never)]
    pub(super) fn follow_up(&mut self, owner: Owner) {
        if let Some(location) =
            owner.location().filter(|_| self.scenes[owner].is_listening_to(Reads::POSES))
        {
            self.watches_poses[location as usize] = true;
        }
        self.reschedule(owner);
        self.record_mentions();
        if let Some(location) = owner.location().filter(|_| !self.shared.freed.is_empty()) {
            self.recast(location);
        }
        while let Some(actor) = self.shared.freed.pop() {
            self.offer_for_casting(actor);
        }
        if self.shared.has_lives {
            self.follow_lives(owner);
        } else {
            self.deliver_news();
        }
    }

    pub(super) fn retire_scene(&mut self, owner: Owner) {
        self.shared.retired_tickets = self.shared.retired_tickets.max(self.scenes.retire(owner));
    }

    pub(super) fn record_mentions(&mut self) {
        if !self.shared.mentioned.is_empty() {
            self.mentions.catch_up(&self.program, &self.scenes, &mut self.shared);
        }
    }

    pub(super) fn reschedule(&mut self, owner: Owner) {
        let wake = self.scenes[owner].wake;
        if wake < self.scenes[owner].alarm {
            self.schedule.arm(&mut self.scenes, owner, wake);
        }
    }

    /// Has a location, if it is there, cast at the next tick.
    pub(super) fn recast(&mut self, location: u32) {
        if let Some(here) = self.shared.locations.at_mut(location) {
            here.cast_at = AT_ONCE;
            self.caster.openings.set(location, RoleSet::NONE);
            self.schedule.arm(&mut self.scenes, Owner::of_location(location), AT_ONCE);
            self.announce_room(location);
        }
    }

    /// Tells the locations that could cast an actor, if it is free, to have another look.
    pub(super) fn offer_for_casting(&mut self, actor: ActorId) {
        let (actors, index) = (&mut self.shared.entities.actors, actor.0.index);
        let life = actors[index].life().filter(|life| life.routine.is_some());
        let casting = match (life, actors[index].casting()) {
            (None, casting) => casting,
            (Some(life), casting @ Casting::Assigned(_)) if life.is_suspended => casting,
            (Some(life), _) if life.open_rule.is_some() => Casting::Nearby,
            (Some(_), _) => Casting::Never,
        };
        match (casting, actors[index].whereabouts) {
            (Casting::Never, _) | (_, Whereabouts::InScene(_)) => {}
            (Casting::Assigned(location), _) => self.recast(location.0.index),
            (Casting::Nearby, whereabouts) => {
                if whereabouts == Whereabouts::Aside {
                    self.caster.grid.add(actors, index);
                }
                self.recast_around(index, None);
            }
        }
    }

    /// Whether a cast is possible does not depend on the candidates' order, so a free actor matters only
    /// to the locations that it has entered since it was at `before`, and that want such a one.
    /// Gives a distance within which it can enter no other.
    pub(super) fn recast_around(&mut self, actor: u32, before: Option<Point>) -> f64 {
        let Self { shared, caster, location_grid, program, scenes, near, .. } = self;
        let (actor, mut nearest) = (&shared.entities.actors[actor], f64::INFINITY);
        let open_rule = actor.life().and_then(|life| life.open_rule);
        let open_to = open_rule.map(|(script, rule)| &program.script(script).rule(rule).open_to);
        let mut consider = |index: u32| {
            let here = &shared.locations[index];
            if open_to.is_none_or(|wanted| here.all_offers().iter().any(|it| wanted.contains(it))) {
                let beyond = distance(here.area.centre, actor.position) - here.area.radius;
                nearest = if beyond.abs() < nearest { beyond.abs() } else { nearest };
                if beyond <= 0.0 && !before.is_some_and(|at| here.area.contains(at)) {
                    near.push((0, 0, index));
                }
            }
        };
        // Where many locations overlap, it is quicker to go through those that want anyone.
        let has_seen_all = location_grid.near(
            actor.position,
            caster.openings.len().max(FEW_LOCATIONS),
            &mut consider,
        );
        if !has_seen_all {
            caster.openings.locations().for_each(consider);
        }
        near.retain(|&(_, _, index)| {
            let (wanted, playing) =
                (caster.openings.roles(index), scenes[Owner::of_location(index)].script());
            let offers = shared.locations[index].offers.iter();
            let mut scripts = offers.map(|offer| playing.unwrap_or(offer.script));
            let fits = |script| RoleSet::fitting(&program.script(script).roles, actor.tags());
            !wanted.is_empty() && scripts.any(|script| !(fits(script) & wanted).is_empty())
        });
        while let Some((_, _, index)) = self.near.pop() {
            self.recast(index);
        }
        if has_seen_all { nearest } else { 0.0 }
    }

    /// Wakes whoever in a scene reads where something there is.
    #[inline]
    pub(super) fn disturb(&mut self, owner: Owner) {
        if owner
            .location()
            .is_none_or(|index| std::mem::take(&mut self.watches_poses[index as usize]))
        {
            self.touch_scene(owner, Reads::POSES);
        }
    }

    pub(super) fn touch_scene(&mut self, owner: Owner, changed: Reads) {
        if self.scenes.get_mut(owner).is_some_and(|scene| scene.touch(changed)) {
            self.reschedule(owner);
        }
    }

    /// Wakes whoever reads this name: the actors of an owner's scene, or a location's `when` rows.
    pub(super) fn announce_change(&mut self, owner: Owner, name: Name) {
        match self.view(owner).map(|view| view.script.find_relation(name)) {
            Some(Some(relation)) => self.touch_scene(owner, Reads::relation(relation)),
            Some(None) => {}
            None => owner.location().into_iter().for_each(|location| self.recast(location)),
        }
    }

    pub(super) fn announce_world_change(&mut self, name: Name) {
        let Some(mut readers) = self.readers.get_mut(&name).map(std::mem::take) else { return };
        readers.retain(|&owner| self.may_read(owner));
        readers.iter().for_each(|&owner| self.announce_change(owner, name));
        self.readers.insert(name, readers);
    }

    pub(super) fn subscribe_to_world_facts(
        &mut self,
        owner: Owner,
        scripts: impl IntoIterator<Item = u32>,
    ) {
        let mut all = std::mem::take(&mut self.readers);
        let relations = scripts.into_iter().map(|it| self.program.script(it)).flat_map(|script| {
            let is_heard = |kind| kind == Kind::Event && script.lives.is_director;
            script.relations.iter().filter(move |it| it.scope == Scope::World || is_heard(it.kind))
        });
        for relation in relations {
            let readers = all.entry(relation.name).or_default();
            if readers.len() == readers.capacity() {
                readers.retain(|&reader| self.may_read(reader));
                readers.sort_unstable();
                readers.dedup();
                readers.reserve(readers.len());
            }
            if readers.last() != Some(&owner) {
                readers.push(owner);
            }
        }
        self.readers = all;
    }

    /// An owner that has taken the index of one that is gone is woken for nothing, which does no harm.
    fn may_read(&self, owner: Owner) -> bool {
        owner
            .location()
            .map_or(self.view(owner).is_some(), |index| self.shared.locations.at(index).is_some())
    }
}
