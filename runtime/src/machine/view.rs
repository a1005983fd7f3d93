//! The one read-only view of a scene. Conditions, saves, surveys and every tool read it through this.

use std::slice::Chunks;

use crate::basics::clock::Time;
use crate::basics::draw::Draws;
use crate::basics::event_buffer::{Events, Start};
use crate::basics::geometry::Point;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::{Action, Edit, ME, Operand, Scope, Span};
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

    /// Adds the `Started` event of each action that the game should be playing.
    pub fn list_running_actions(self, events: &mut Events) {
        for running in (0..self.scene.members.len()).filter_map(|seat| self.running(seat)) {
            let rule = self.script.rule(running.activity.rule);
            if let (Some(ticket), Action::Play(call)) = (running.activity.end.ticket(), rule.action)
            {
                for modifier in &rule.modifiers {
                    events.push_modifier(modifier.name, running.values(modifier.args));
                }
                let start = Start {
                    ticket,
                    location: self.scene.location,
                    actor: running.actor,
                    action: call.name,
                    site: self.script.site(rule.cell),
                };
                running.values(call.args).for_each(|arg| events.push_argument(arg));
                events.push_start(start, call.args.len.into(), rule.modifiers.len());
            }
        }
    }

    /// Who holds the facts of a scope. `actor` counts for an actor's facts only.
    #[inline(always)]
    pub fn facts(self, scope: Scope, actor: Word) -> Option<&'a Facts> {
        match scope {
            Scope::Scene => Some(&self.scene.facts),
            Scope::Prop | Scope::Location => {
                Some(&self.shared.locations.at(self.scene.location.0.index)?.facts)
            }
            Scope::World => Some(&self.shared.facts),
            Scope::Actor => self.own_actor(actor)?.facts(),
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

    pub fn counter(self, relation: u16, args: &[Word]) -> f64 {
        let table = self.table(relation, args.first().copied().unwrap_or(Word::NOTHING));
        let changed = table.and_then(|(facts, table)| facts.counter(table, args));
        changed.unwrap_or(self.script.relation(relation).unchanged())
    }

    /// `None` for anything but an actor of this scene.
    #[inline(always)]
    pub fn own_actor(self, actor: Word) -> Option<&'a Actor> {
        let actor = self.shared.entities.actors.get(actor.as_actor()?.0)?;
        (actor.scene() == Some(self.scene.owner())).then_some(actor)
    }

    /// A scene cannot reach the counters of an actor who has left it.
    pub fn reaches(self, claim: &Claim) -> bool {
        claim.owner().is_none_or(|actor| self.own_actor(actor).is_some())
    }

    /// Where a living entity is, and what to listen to in order to learn that it has moved.
    #[inline]
    pub fn position_of(self, entity: Word) -> Option<(Point, Reads)> {
        let (position, home) = self.shared.entities.locate(entity)?;
        Some((
            position,
            if home == Some(self.scene.owner()) { Reads::POSES } else { Reads::OUTSIDE },
        ))
    }

    #[inline]
    pub fn draws(self) -> Draws {
        Draws::new(self.shared.seed, self.scene.stream(), self.scene.steps_taken)
    }

    /// Whether a role has fewer actors than its `MIN`.
    pub fn is_short(self) -> bool {
        (0..).zip(&self.script.roles).any(|(number, role)| {
            let holders = self.scene.members.iter().filter(|member| member.role == number);
            holders.take(role.min.into()).count() < role.min.into()
        })
    }
}

impl<'a> ActivityView<'a> {
    /// The action that it asks of the game, and its arguments.
    pub fn game_action(self) -> Option<(Name, impl Iterator<Item = Word>)> {
        let Action::Play(call) = self.script.rule(self.activity.rule).action else { return None };
        Some((call.name, self.values(call.args)))
    }

    pub fn names(self, entity: Word) -> bool {
        self.game_action().is_some_and(|(_, mut args)| args.any(|arg| arg == entity))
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
