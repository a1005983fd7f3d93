//! Starts scenes and brings actors into them.

mod grid;
mod places;
mod vacancies;

pub(crate) use grid::Grid;
pub use vacancies::Vacancy;

use crate::bytecode::{Address, Role, Scope};
use crate::clock::{AT_ONCE, NEVER};
use crate::entity::{Actor, Location};
use crate::event::{CloseReason, FaultKind, JoinReason};
use crate::geometry::distance;
use crate::handle::ActorId;
use crate::limits;
use crate::machine::{Machine, Reads};
use crate::name::Name;
use crate::program::Program;
use crate::scene::{Commons, Play};
use crate::value::Word;
use places::{Places, RoleSet};

/// The index of who is near what, and working memory.
#[derive(Clone, Default)]
pub(crate) struct Caster {
    pub grid: Grid,
    candidates: Vec<Candidate>,
    places: Places,
    /// The recency and position of each offer.
    turn_order: Vec<(u32, usize)>,
    /// The distance, birth and index of locations.
    near: Vec<(u64, u64, u32)>,
}

/// Sorts in the order of casting.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    unassigned: bool,
    /// The bits of a number that is not negative, which sort as the number does.
    distance: u64,
    birth: u64,
    actor: ActorId,
    role: Option<u8>,
}

/// How many actors each role has.
type Headcount = [u16; limits::ROLES];

impl Caster {
    /// Casts at one location, and begins closing its scene if a role is still below `MIN`.
    pub fn cast(
        &mut self,
        program: &Program,
        here: &mut Location,
        commons: &mut Commons,
        machine: &mut Machine,
    ) {
        here.cast_at = NEVER;
        match here.scene.script {
            None => self.start_scene(program, here, commons, machine),
            Some(_) if here.scene.is_closing() => {}
            Some(script) => {
                self.top_up(&mut Play { script: program.script(script), here, commons }, machine)
            }
        }
    }

    fn start_scene(
        &mut self,
        program: &Program,
        here: &mut Location,
        commons: &mut Commons,
        machine: &mut Machine,
    ) {
        self.gather(here, commons, machine);
        if self.candidates.is_empty() {
            return;
        }
        self.turn_order.clear();
        self.turn_order.extend(here.offers.iter().map(|offer| offer.recency).zip(0..));
        self.turn_order.sort_unstable();
        for turn in 0..self.turn_order.len() {
            let offer = self.turn_order[turn].1;
            let play =
                &mut Play { script: program.script(here.offers[offer].script), here, commons };
            if !may_start(play, machine, offer) || !self.fill_minimum(play) {
                continue;
            }
            self.fill_rest(play);
            let cast = self.candidates.iter().filter(|candidate| candidate.role.is_some()).count();
            if cast > 0 {
                play.open(machine, offer, cast);
                for &Candidate { actor, role, .. } in &self.candidates {
                    if let Some(role) = role {
                        admit(&mut self.grid, play, actor, role, JoinReason::Opening);
                    }
                }
                return;
            }
        }
    }

    fn top_up(&mut self, play: &mut Play, machine: &mut Machine) {
        let roles = &play.script.roles[..];
        let mut headcount = count(play.here.scene.members.iter().map(|member| member.role));
        let joinable = RoleSet::of(roles, |_, role| role.join);
        if !(joinable & with_room(roles, &headcount)).is_empty() {
            self.gather(play.here, play.commons, machine);
            for &Candidate { actor, .. } in &self.candidates {
                let open = fitting(play, actor) & joinable & with_room(roles, &headcount);
                let needed = (open & below_min(roles, &headcount)).first();
                let Some(role) = needed.or(open.first()) else { continue };
                if has_seat(play, play.here.scene.members.len(), role) {
                    headcount[usize::from(role)] += 1;
                    let reason = if needed.is_some() {
                        JoinReason::Replacement
                    } else {
                        JoinReason::Arrival
                    };
                    admit(&mut self.grid, play, actor, role, reason);
                }
            }
        }
        if !below_min(roles, &headcount).is_empty() {
            play.close(machine, CloseReason::BelowMin);
        }
    }

    /// Lists the candidates in order, and asks to cast again when one that is barred may come back.
    fn gather(&mut self, here: &mut Location, commons: &Commons, machine: &mut Machine) {
        let actors = &commons.entities.actors;
        let (mut cast_at, area) = (here.cast_at, self.grid.area(here.index()));
        self.candidates.clear();
        let mut consider = |actor: ActorId, record: &Actor, unassigned: bool| {
            let metres = distance(area.centre, record.position);
            if unassigned && metres > area.radius {
                return;
            }
            let (distance, birth) = (metres.to_bits(), record.birth);
            match here.barred_until(actor) {
                until if machine.is_ahead(until, commons.now) => cast_at = cast_at.min(until),
                _ => self.candidates.push(Candidate {
                    unassigned,
                    distance,
                    birth,
                    actor,
                    role: None,
                }),
            }
        };
        for &actor in here.extras.iter().flat_map(|extras| &extras.assigned) {
            let record = &actors[actor.0.index];
            if record.location().is_none() {
                consider(actor, record, false);
            }
        }
        self.grid.actors_near(actors, area, |index| {
            consider(ActorId(actors.key(index)), &actors[index], true)
        });
        self.candidates.sort_unstable();
        here.cast_at = cast_at;
    }

    /// Gives roles to the candidates that take the `MIN` places, if all of those can be taken.
    fn fill_minimum(&mut self, play: &Play) -> bool {
        self.candidates.iter_mut().for_each(|candidate| candidate.role = None);
        let fits = self.candidates.iter().map(|candidate| fitting(play, candidate.actor));
        let Some(cast) = self.places.fill(&play.script.roles, fits) else { return false };
        cast.iter().for_each(|kept| self.candidates[kept.candidate].role = Some(kept.role));
        true
    }

    fn fill_rest(&mut self, play: &mut Play) {
        let mut headcount = count(self.candidates.iter().filter_map(|candidate| candidate.role));
        let mut seats = headcount.iter().map(|&actors| usize::from(actors)).sum();
        for candidate in self.candidates.iter_mut().filter(|candidate| candidate.role.is_none()) {
            let open = fitting(play, candidate.actor) & with_room(&play.script.roles, &headcount);
            candidate.role = open.first().filter(|&role| has_seat(play, seats, role));
            if let Some(role) = candidate.role {
                headcount[usize::from(role)] += 1;
                seats += 1;
            }
        }
    }
}

/// Whether a script's cooldown, props and `when` rows let it start. If only time is lacking, asks to
/// cast again then.
fn may_start(play: &mut Play, machine: &mut Machine, offer: usize) -> bool {
    let script = play.script;
    machine.attend(None);
    let may = missing_prop(play).is_none()
        && !machine.must_wait_for(play.here.offers[offer].ready_at, play.now())
        && script.when.iter().all(|&when| play.holds(machine, when));
    if !may {
        // Only a running scene is told when something moves.
        let again = if machine.reads.overlaps(Reads::POSES) {
            AT_ONCE
        } else {
            machine.next_look(play.now())
        };
        play.here.cast_at = play.here.cast_at.min(again);
    }
    may
}

/// A kind of prop that the script needs, and the location lacks.
pub(crate) fn missing_prop(play: &Play) -> Option<Name> {
    let mut kinds = (0..=u16::MAX).zip(&play.script.relations);
    let missing = kinds.find(|(index, relation)| {
        relation.scope == Scope::Prop && play.rows(*index, Word::NOTHING).next().is_none()
    });
    missing.map(|(_, relation)| relation.name)
}

/// The first `when` that is false, for those who only ask. A fault in it is left for casting to report.
pub(crate) fn unmet_when(play: &Play, machine: &mut Machine) -> Option<Address> {
    machine.refill_budget();
    machine.attend(None);
    let unmet = play.script.when.iter().copied().find(|&when| !machine.evaluate(play, when, false));
    machine.fault = None;
    unmet
}

pub(crate) fn has_tags(tags: &[Name], role: &Role) -> bool {
    role.tags.iter().all(|(tag, wanted)| tags.contains(tag) == *wanted)
}

fn admit(grid: &mut Grid, play: &mut Play, actor: ActorId, role: u8, reason: JoinReason) {
    grid.remove_actor(&mut play.commons.entities.actors, actor.0.index);
    play.join(actor, role, reason);
}

fn has_seat(play: &mut Play, taken: usize, role: u8) -> bool {
    if taken >= limits::SCENE_ACTORS {
        play.report(FaultKind::TooManyActors, play.script.roles[usize::from(role)].cell);
    }
    taken < limits::SCENE_ACTORS
}

fn fitting(play: &Play, actor: ActorId) -> RoleSet {
    let tags = play.commons.entities.actors[actor.0.index].tags();
    RoleSet::of(&play.script.roles, |_, role| has_tags(tags, role))
}

fn with_room(roles: &[Role], headcount: &Headcount) -> RoleSet {
    RoleSet::of(roles, |index, role| role.max.is_none_or(|max| headcount[index] < max))
}

fn below_min(roles: &[Role], headcount: &Headcount) -> RoleSet {
    RoleSet::of(roles, |index, role| headcount[index] < role.min)
}

fn count(roles: impl Iterator<Item = u8>) -> Headcount {
    let mut headcount = [0; _];
    roles.for_each(|role| headcount[usize::from(role)] += 1);
    headcount
}
