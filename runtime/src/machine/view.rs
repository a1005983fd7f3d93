//! The one read-only view of a scene. Conditions, saves, surveys and every tool read it through this.

use std::slice::Chunks;

use super::activity::{ActivityView, role_changes};
use crate::basics::clock::Time;
use crate::basics::draw::Draws;
use crate::basics::event_buffer::{Events, Start};
use crate::basics::geometry::Point;
use crate::basics::handle::Owner;
use crate::basics::value::Word;
use crate::format::Scope;
use crate::program::linked::Program;
use crate::program::script::Script;
use crate::state::entities::Actor;
use crate::state::facts::Facts;
use crate::state::member::{Activity, MemberExtras, Ties};
use crate::state::reads::Reads;
use crate::state::scene::Scene;
use crate::state::shared::Shared;

/// A scene, its script, and all that it can see.
#[derive(Clone, Copy)]
pub(crate) struct SceneView<'a> {
    /// At a location where nothing plays, one that might start.
    pub script: &'a Script,
    pub scene: &'a Scene,
    pub shared: &'a Shared,
}

/// All that there is to know about a member of a scene at rest. What would wake it is left out, since
/// waking early changes nothing.
#[derive(Clone, Copy)]
pub(crate) struct MemberView<'a> {
    pub actor: Word,
    pub role: u8,
    pub state: u16,
    pub entered: Time,
    pub running: Option<Activity<&'a [Word]>>,
    pub extras: &'a MemberExtras,
}

impl<'a> SceneView<'a> {
    /// `None` if nothing plays.
    pub fn of(program: &'a Program, scene: &'a Scene, shared: &'a Shared) -> Option<Self> {
        Some(Self { script: program.script(scene.script()?), scene, shared })
    }

    pub fn member(self, seat: usize) -> MemberView<'a> {
        let member = &self.scene.members[seat];
        let running = self.scene.activity(seat).map(|activity| Activity {
            kept: &activity.kept[..self.script.rule(activity.rule).kept.len()],
            ..activity
        });
        let (actor, role, state, entered) =
            (member.actor, member.role, member.state, member.entered);
        MemberView { actor, role, state, entered, running, extras: self.scene.extras(seat) }
    }

    /// In the order they joined.
    pub fn members(self) -> impl Iterator<Item = MemberView<'a>> {
        (0..self.scene.members.len()).map(move |seat| self.member(seat))
    }

    /// Its actors from one seat on, each with its seat. A director's are its own and then all people.
    pub fn actors_from(self, first: usize) -> impl Iterator<Item = (usize, Word)> {
        let members = self.scene.members.iter().map(|member| member.actor).enumerate().skip(first);
        let people = (self.script.lives.is_director)
            .then(|| self.shared.people_from(first.saturating_sub(1)));
        members.chain(people.into_iter().flatten().map(|(index, actor)| (index + 1, actor)))
    }

    /// What a member is doing now.
    pub fn running(self, seat: usize) -> Option<ActivityView<'a>> {
        let actor = self.scene.members[seat].actor;
        Some(ActivityView { script: self.script, actor, activity: self.scene.activity(seat)? })
    }

    /// What a member has set aside, the earliest first, and then what it is doing now.
    pub fn stack(self, seat: usize) -> impl Iterator<Item = ActivityView<'a>> {
        let (script, actor) = (self.script, self.scene.members[seat].actor);
        let set_aside = self.scene.extras(seat).stack.iter();
        let set_aside = set_aside.map(move |it| ActivityView {
            script,
            actor,
            activity: it.activity.borrowed(),
        });
        set_aside.chain(self.running(seat))
    }

    /// Whether the action of any member has an entity among its arguments.
    pub fn actions_name(self, entity: Word) -> bool {
        (0..self.scene.members.len()).any(|seat| self.stack(seat).any(|it| it.names(entity)))
    }

    /// Adds the `Started` event of the action that is being played for a member, if any.
    pub fn list_running_action(self, seat: usize, events: &mut Events) {
        let Some(running) = self.running(seat) else { return };
        let (Some(ticket), Some((action, args))) =
            (running.activity.end.ticket(), running.game_action())
        else {
            return;
        };
        let (modifiers, mut count) = (running.list_modifiers(events), 0);
        for arg in args {
            events.push_argument(arg);
            count += 1;
        }
        let site = self.script.site(running.rule().cell);
        let start =
            Start { ticket, location: self.scene.location, actor: running.actor, action, site };
        events.push_start(start, count, modifiers);
    }

    /// The rule at a depth of a member's stack, or just above it the running one.
    pub fn at_depth(self, seat: usize, depth: usize) -> Option<ActivityView<'a>> {
        let (script, actor) = (self.script, self.scene.members[seat].actor);
        match self.scene.extras(seat).stack.get(depth) {
            Some(stacked) => {
                Some(ActivityView { script, actor, activity: stacked.activity.borrowed() })
            }
            None => self.running(seat),
        }
    }

    /// Whether the rule at a depth is neither running nor waiting for one that is.
    pub fn is_set_aside(self, seat: usize, depth: usize) -> bool {
        let (extras, is_idle) =
            (self.scene.extras(seat), self.scene.members[seat].running().is_none());
        let is_waiting = is_idle
            && !extras.is_paused
            && extras.stack.last().is_some_and(|it| it.pursuit.is_some());
        let top = extras.stack.len() - usize::from(is_waiting);
        depth != top && !extras.callers_of(top).any(|caller| caller == depth)
    }

    /// All who take part in a joint action: the seat of each, and the depth and the ties of its rule.
    pub fn partakers(self, joint: u32) -> impl Iterator<Item = (usize, usize, Ties)> {
        (0..self.scene.members.len()).filter_map(move |seat| {
            let extras = self.scene.extras(seat);
            let depth =
                (0..=extras.stack.len()).rfind(|&depth| extras.ties_at(depth).joint == joint)?;
            Some((seat, depth, extras.ties_at(depth)))
        })
    }

    /// Each actor who is to take another role when a rule finishes, with that role.
    pub fn promised_roles(self) -> impl Iterator<Item = (Word, u8)> {
        let seats = 0..if self.script.changes_roles { self.scene.members.len() } else { 0 };
        let fired =
            seats.flat_map(move |seat| self.stack(seat)).filter(|it| it.activity.ties.partner == 0);
        fired.flat_map(|it| role_changes(it.rule()).map(move |(who, role)| (it.slot(who), role)))
    }

    /// Who holds the facts of a scope, if they are this scene's to change.
    #[inline]
    pub fn holder(self, scope: Scope, whose: Word) -> Option<Owner> {
        match scope {
            Scope::Scene => Some(self.scene.owner()),
            Scope::Location if whose == Word::NOTHING => {
                self.scene.owner().location().map(Owner::of_location)
            }
            Scope::Location => {
                let place =
                    whose.as_place().filter(|it| self.shared.locations.get(it.0).is_some())?;
                Some(Owner::of_location(place.0.index))
            }
            Scope::Actor => {
                let holder = self.own_actor(whose).map(|_| Owner::of_actor(whose.key().index));
                // A routine may read anyone's facts, but change only its own actor's.
                holder.filter(|&it| it == self.scene.owner() || !self.scene.owner().is_actor())
            }
            Scope::Prop | Scope::World => None,
        }
    }

    /// Who holds the facts of a scope. `whose` is an actor for an actor's facts, and may be a place for a location's.
    #[inline(always)]
    pub fn facts(self, scope: Scope, whose: Word) -> Option<&'a Facts> {
        match scope {
            Scope::Scene => Some(&self.scene.facts),
            Scope::Prop | Scope::Location => match whose.as_place() {
                None => Some(&self.shared.locations.at(self.scene.location.0.index)?.facts),
                Some(place) => Some(&self.shared.locations.get(place.0)?.facts),
            },
            Scope::World => Some(&self.shared.facts),
            Scope::Actor => self.own_actor(whose)?.facts(),
        }
    }

    /// Where a relation's rows are among some facts of its scope, if anywhere.
    #[inline(always)]
    pub fn table_in(self, facts: &Facts, scope: Scope, relation: u16) -> Option<usize> {
        let relation = usize::from(relation);
        if scope == Scope::Scene {
            Some(relation)
        } else {
            facts.find(self.script.labels[relation])
        }
    }

    pub fn table(self, relation: u16, actor: Word) -> Option<(&'a Facts, usize)> {
        let scope = self.script.relation(relation).scope;
        let facts = self.facts(scope, actor)?;
        Some((facts, self.table_in(facts, scope, relation)?))
    }

    pub fn rows(self, relation: u16, actor: Word) -> Chunks<'a, Word> {
        let words =
            self.table(relation, actor).map_or(&[][..], |(facts, table)| facts.words(table));
        words.chunks(self.script.relation(relation).width())
    }

    /// The rows of a relation, and for an actor's those of every member.
    #[cfg(feature = "inspect")]
    pub fn all_rows(self, relation: u16) -> impl Iterator<Item = &'a [Word]> {
        let is_of_actors = self.script.relation(relation).scope == Scope::Actor;
        let members = self.scene.members.iter().take(if is_of_actors { usize::MAX } else { 0 });
        let owners = members.map(|member| member.actor).chain([Word::NOTHING]);
        owners.flat_map(move |actor| self.rows(relation, actor))
    }

    pub fn counter(self, relation: u16, whose: Word, args: &[Word]) -> f64 {
        self.counter_in(self.facts(self.script.relation(relation).scope, whose), relation, args)
    }

    /// The same among some facts of its scope.
    pub fn counter_in(self, facts: Option<&Facts>, relation: u16, args: &[Word]) -> f64 {
        let scope = self.script.relation(relation).scope;
        let stored =
            facts.and_then(|facts| facts.counter(self.table_in(facts, scope, relation)?, args));
        let relation = self.script.relation(relation);
        stored
            .map_or(relation.unchanged(), |stored| self.shared.counter_value(relation.name, stored))
    }

    /// `None` for anything but an actor of this scene. A routine may read any actor.
    #[inline(always)]
    pub fn own_actor(self, actor: Word) -> Option<&'a Actor> {
        let actor = self.shared.entities.actors.get(actor.as_actor()?.0)?;
        let owner = self.scene.owner();
        (actor.scene() == Some(owner) || owner.is_actor() || actor.scenes().any(|it| it == owner))
            .then_some(actor)
    }

    /// Whether a rule that is under way holds a claim on one of an actor's counters.
    pub fn has_claim_on(self, actor: Word) -> bool {
        let mut under_way = (0..self.scene.members.len()).flat_map(|seat| self.stack(seat));
        self.script.claims_from_others
            && under_way.any(|it| it.claims().any(|claim| claim.owner() == Some(actor)))
    }

    /// Where a living entity is, and what to listen to in order to learn that it has moved.
    #[inline]
    pub fn position_of(self, entity: Word) -> Option<(Point, Reads)> {
        let (position, home) = self.shared.locate(entity)?;
        let is_at_home = home == Some(self.scene.owner());
        Some((position, if is_at_home { Reads::POSES } else { self.news_of_moving(entity) }))
    }

    /// For an entity that is not at home in this scene.
    #[inline(never)]
    fn news_of_moving(self, entity: Word) -> Reads {
        let is_its_routine =
            entity.as_actor().is_some_and(|it| Owner::of_actor(it.0.index) == self.scene.owner());
        match entity.as_place() {
            Some(_) => Reads::AFAR,
            None if entity.as_point().is_some() => Reads::NOTHING,
            None if is_its_routine && self.shared.walked_to(entity).is_none() => Reads::POSES,
            None => Reads::OUTSIDE,
        }
    }

    #[inline]
    pub fn draws(self) -> Draws {
        Draws::new(self.shared.seed, self.scene.stream(), self.scene.steps_taken)
    }

    /// Whether a role has fewer actors than its `MIN`.
    pub fn is_short(self) -> bool {
        !self.scene.owner().is_actor()
            && (0..).zip(&self.script.roles).any(|(number, role)| {
                let holders = self.scene.members.iter().filter(|member| member.role == number);
                holders.take(role.min.into()).count() < role.min.into()
            })
    }
}
