//! The one read-only view of a scene. Conditions, saves, surveys and every tool read it through this.

use std::slice::Chunks;

use crate::basics::clock::Time;
use crate::basics::draw::Draws;
use crate::basics::event_buffer::{Events, Start};
use crate::basics::geometry::Point;
use crate::basics::handle::Owner;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::{Action, Edit, ME, Operand, Rule, Scope, Span};
use crate::program::linked::Program;
use crate::program::script::Script;
use crate::state::entities::Actor;
use crate::state::facts::Facts;
use crate::state::facts::claim::Claim;
use crate::state::member::{Activity, Claims, MemberExtras};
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

/// A rule under way, with the means to read its values.
#[derive(Clone, Copy)]
pub(crate) struct ActivityView<'a> {
    pub script: &'a Script,
    pub actor: Word,
    pub activity: Activity<&'a [Word]>,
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

    /// What a member is doing now.
    pub fn running(self, seat: usize) -> Option<ActivityView<'a>> {
        let actor = self.scene.members[seat].actor;
        Some(ActivityView { script: self.script, actor, activity: self.scene.activity(seat)? })
    }

    /// What a member has set aside, the earliest first, and then what it is doing now.
    pub fn stack(self, seat: usize) -> impl Iterator<Item = ActivityView<'a>> {
        let (script, actor) = (self.script, self.scene.members[seat].actor);
        let set_aside = self.scene.extras(seat).stack.iter();
        let set_aside =
            set_aside.map(move |it| ActivityView { script, actor, activity: it.borrowed() });
        set_aside.chain(self.running(seat))
    }

    /// Whether the action of any member has an entity among its arguments.
    pub fn actions_name(self, entity: Word) -> bool {
        (0..self.scene.members.len()).any(|seat| self.stack(seat).any(|it| it.names(entity)))
    }

    /// Adds the `Started` event of the action that is being played for a member, if any.
    pub fn list_running_action(self, seat: usize, events: &mut Events) {
        let Some(running) = self.running(seat) else { return };
        let (Some(ticket), Some(call)) = (running.activity.end.ticket(), running.action().call())
        else {
            return;
        };
        let rule = self.script.rule(running.activity.rule);
        for modifier in &rule.modifiers {
            events.push_modifier(modifier.name, running.values(modifier.args));
        }
        let (location, site) = (self.scene.location, self.script.site(rule.cell));
        let start = Start { ticket, location, actor: running.actor, action: call.name, site };
        running.values(call.args).for_each(|arg| events.push_argument(arg));
        events.push_start(start, call.args.len.into(), rule.modifiers.len());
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
        let stored =
            self.table(relation, whose).and_then(|(facts, table)| facts.counter(table, args));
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

    /// A scene cannot reach the counters of an actor who has left it.
    pub fn reaches(self, claim: &Claim) -> bool {
        claim.owner().is_none_or(|actor| self.own_actor(actor).is_some())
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

impl<'a> ActivityView<'a> {
    /// The one that it has got to.
    pub fn action(self) -> &'a Action {
        let rule = self.script.rule(self.activity.rule);
        action_at(rule, rule.progress.map(|slot| self.value(Operand::Slot(slot))))
    }

    /// The action that the game is playing for it, and its arguments.
    pub fn game_action(self) -> Option<(Name, impl Iterator<Item = Word>)> {
        let call = self.action().call().filter(|_| self.activity.end.ticket().is_some())?;
        Some((call.name, self.values(call.args)))
    }

    /// Whether its action, or one that is yet to come in its sequence, has this argument.
    pub fn names(self, entity: Word) -> bool {
        let (all, now) = (self.script.rule(self.activity.rule).actions(), self.action());
        let mut calls =
            all.skip_while(|&action| !std::ptr::eq(action, now)).filter_map(Action::call);
        calls.any(|call| self.values(call.args).any(|arg| arg == entity))
    }

    pub fn claims(self) -> impl Iterator<Item = Claim> {
        let Activity { rule, claims, .. } = self.activity;
        claims_of(self.script, rule, claims, move |operand| self.value(operand))
    }

    /// The values of some of its rule's terms, as they were when it fired.
    pub fn values(self, terms: Span) -> impl ExactSizeIterator<Item = Word> {
        let terms = self.script.terms[terms.range()].iter();
        terms.map(move |term| term.operand().map_or(Word::NOTHING, |operand| self.value(operand)))
    }

    fn value(self, operand: Operand) -> Word {
        match operand {
            Operand::Slot(ME) => self.actor,
            Operand::Constant(index) => self.script.words[index as usize],
            Operand::Slot(slot) => {
                let mut kept =
                    self.script.rule(self.activity.rule).kept.iter().zip(self.activity.kept);
                kept.find(|kept| *kept.0 == slot).map_or(Word::NOTHING, |kept| *kept.1)
            }
        }
    }
}

/// A rule's action, given the value of its `progress`.
pub(crate) fn action_at(rule: &Rule, progress: Option<Word>) -> &Action {
    let done = progress.and_then(Word::as_number).unwrap_or(0.0) as usize;
    done.checked_sub(1).and_then(|at| rule.sequel.get(at)).unwrap_or(&rule.action)
}

/// Spells out the claims of a firing, given the values that it had.
pub(crate) fn claims_of(
    script: &Script,
    rule: u16,
    claims: Claims,
    value: impl Fn(Operand) -> Word + Copy,
) -> impl Iterator<Item = Claim> {
    let additions = script.changes[script.rule(rule).fire.additions.range()].iter().enumerate();
    additions.filter(move |(position, _)| claims.has(*position)).filter_map(move |(_, change)| {
        let amount = match change.edit {
            Edit::Add => 0.0,
            Edit::Increase(amount) => -value(amount).as_number()?,
            Edit::Decrease(amount) => value(amount).as_number()?,
            Edit::Set(_) | Edit::Remove | Edit::Appraise { .. } => return None,
        };
        let args = script.terms[change.args.range()].iter().filter_map(|term| term.operand());
        Some(Claim::new(*script.relation(change.relation), args.map(value), amount))
    })
}
