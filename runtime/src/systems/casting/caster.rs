//! Casts at one location.

use super::candidates::Candidates;
use super::openings::Openings;
use super::places::Places;
use crate::basics::clock::{AT_ONCE, NEVER};
use crate::basics::event::{CloseReason, FaultKind, JoinReason};
use crate::basics::handle::ActorId;
use crate::basics::name::Name;
use crate::limits;
use crate::program::linked::Program;
use crate::program::roles::{Headcount, RoleSet, has_tags};
use crate::scene::play::Play;
use crate::state::reads::Reads;
use crate::systems::actor_grid::ActorGrid;

/// Who is free, who is wanted, and working memory.
#[derive(Clone, Default)]
pub(crate) struct Caster {
    pub grid: ActorGrid,
    pub openings: Openings,
    candidates: Candidates,
    places: Places,
    /// The recency and position of each offer.
    turn_order: Vec<(u32, usize)>,
}

impl Caster {
    /// Starts or fills the scene of a location, and begins closing it if a role is still below `MIN`.
    /// If nothing plays there, the script of `play` is any that it offers.
    pub fn cast<'a>(&mut self, program: &'a Program, play: &mut Play<'a>, location: u32) {
        play.shared.locations[location].cast_at = NEVER;
        self.candidates.barred_until = NEVER;
        let wanted = match play.scene.script() {
            None => self.start_scene(program, play, location),
            Some(_) if play.scene.is_closing => RoleSet::NONE,
            Some(_) => self.top_up(play, location),
        };
        let cast_at = &mut play.shared.locations[location].cast_at;
        *cast_at = self.candidates.barred_until.min(*cast_at);
        self.openings.set(location, wanted);
    }

    /// Gives the roles in which a newcomer could make a difference.
    fn start_scene<'a>(
        &mut self,
        program: &'a Program,
        play: &mut Play<'a>,
        location: u32,
    ) -> RoleSet {
        self.candidates.begin(&self.grid, play.shared, location);
        if self.candidates.get(0, &self.grid, play).is_none() {
            return RoleSet::ALL;
        }
        self.turn_order.clear();
        self.turn_order
            .extend(play.shared.locations[location].offers.iter().map(|it| it.recency).zip(0..));
        self.turn_order.sort_unstable();
        let mut wanted = RoleSet::NONE;
        for turn in 0..self.turn_order.len() {
            let position = self.turn_order[turn].1;
            let offer = play.shared.locations[location].offers[position];
            play.script = program.script(offer.script);
            let mut expected = play.shared.locations[location].room().expected.iter();
            // While room is held in one script, no other may start.
            if expected.any(|it| it.script != play.script.name) {
                continue;
            }
            let is_blocked = play.blocker(offer.ready_at).is_some();
            play.report_faults();
            if is_blocked {
                // Only a running scene is told when something moves.
                let wakeup = play.machine.wakeup(play.now());
                let again = if wakeup.reads.overlaps(Reads::POSES) { AT_ONCE } else { wakeup.time };
                let cast_at = &mut play.shared.locations[location].cast_at;
                *cast_at = again.min(*cast_at);
            } else if !can_start_without_travellers(play) {
                // Their arrival has it cast again.
            } else if let Err(lacking) = self.fill_minimum(play) {
                wanted = wanted | lacking;
            } else {
                let headcount = self.fill_rest(play);
                let cast = self.candidates.found.iter().filter_map(|it| Some((it.actor, it.role?)));
                if cast.clone().next().is_some() {
                    play.shared.locations[location].note_played(position);
                    play.open(offer.script, cast.clone().count());
                    cast.for_each(|(actor, role)| {
                        admit(&mut self.grid, play, actor, role, JoinReason::Opening)
                    });
                    return joinable(play, &headcount);
                }
                wanted = RoleSet::ALL;
            }
        }
        wanted
    }

    fn top_up(&mut self, play: &mut Play, location: u32) -> RoleSet {
        let roles = &play.script.roles[..];
        let mut headcount = Headcount::of(play.scene.members.iter().map(|member| member.role));
        let (mut open, mut nth) = (joinable(play, &headcount), 0);
        if !open.is_empty() {
            self.candidates.begin(&self.grid, play.shared, location);
        }
        while !open.is_empty()
            && let Some((actor, fits)) = self.candidates.get(nth, &self.grid, play)
        {
            nth += 1;
            let needed = (fits & open & headcount.below_min(roles)).first();
            let Some(role) = needed.or((fits & open).first()) else { continue };
            if !has_seat(play, play.scene.members.len(), role) {
                break;
            }
            let reason =
                if needed.is_some() { JoinReason::Replacement } else { JoinReason::Arrival };
            admit(&mut self.grid, play, actor, role, reason);
            headcount.add(role);
            open = joinable(play, &headcount);
        }
        if headcount.below_min(roles).is_empty() {
            return open;
        }
        play.close(CloseReason::BelowMin);
        RoleSet::NONE
    }

    /// Gives roles to the candidates that take the `MIN` places. If not all of those can be taken, gives
    /// the roles in which one more candidate would help.
    fn fill_minimum(&mut self, play: &mut Play) -> Result<(), RoleSet> {
        let (script, Self { candidates, places, grid, .. }) = (play.script, self);
        candidates.found.iter_mut().for_each(|candidate| candidate.role = None);
        let filled =
            places.fill(&script.roles, |nth| candidates.get(nth, grid, play).map(|it| it.1));
        places
            .kept()
            .iter()
            .for_each(|kept| candidates.found[kept.candidate].role = Some(kept.role));
        filled
    }

    fn fill_rest(&mut self, play: &mut Play) -> Headcount {
        let roles = &play.script.roles[..];
        let mut headcount = Headcount::of(self.places.kept().iter().map(|kept| kept.role));
        let (mut seats, mut nth) = (self.places.kept().len(), 0);
        let travellers = on_their_way(play);
        while let open = headcount.with_room_beside(roles, &travellers)
            && !open.is_empty()
            && let Some((_, fits)) = self.candidates.get(nth, &self.grid, play)
        {
            if let (None, Some(role)) = (self.candidates.found[nth].role, (fits & open).first()) {
                if !has_seat(play, seats, role) {
                    break;
                }
                self.candidates.found[nth].role = Some(role);
                headcount.add(role);
                seats += 1;
            }
            nth += 1;
        }
        headcount
    }

    /// How many of each role's places the free actors at an idle location could fill. Where they have a
    /// choice, they leave open the roles that these tags fit, and then those that are easiest to fill.
    pub fn waiting(&mut self, play: &mut Play, location: u32, tags: Option<&[Name]>) -> Headcount {
        let roles = &play.script.roles[..];
        self.candidates.begin(&self.grid, play.shared, location);
        _ = self.fill_minimum(play);
        let order = &mut std::array::from_fn::<_, { limits::ROLES }, _>(|role| role)[..roles.len()];
        order.sort_unstable_by_key(|&at| {
            let required = roles[at].tags.iter().filter(|tag| tag.1).count();
            (tags.is_some_and(|tags| !has_tags(tags, &roles[at])), required, at)
        });
        order.iter().for_each(|&role| self.places.leave_open(role as u8));

        let mut headcount = Headcount::of(self.places.kept().iter().map(|kept| kept.role));
        for nth in 0..self.places.kept().len() + limits::SCENE_ACTORS {
            let Some((_, fits)) = self.candidates.get(nth, &self.grid, play) else { break };
            let role = (fits & headcount.with_room(roles)).first();
            if let (None, Some(role)) = (self.candidates.found[nth].role, role) {
                headcount.add(role);
            }
        }
        headcount
    }
}

/// The roles in which an actor may join a running scene.
fn joinable(play: &Play, headcount: &Headcount) -> RoleSet {
    let roles = &play.script.roles[..];
    RoleSet::of(roles, |_, role| role.join) & headcount.with_room_beside(roles, &on_their_way(play))
}

/// Those for whom room is held in the script of `play`, and who have yet to arrive or to change roles.
pub(crate) fn on_their_way(play: &Play) -> Headcount {
    let here = play.shared.locations.get(play.scene.location.0);
    let expected = here.into_iter().flat_map(|here| &here.room().expected);
    let travellers =
        expected.filter(|it| it.script == play.script.name && it.waits_until.is_none());
    Headcount::of(travellers.map(|it| it.role).chain(play.view().promised_roles().map(|it| it.1)))
}

/// Whether every `MIN` could be met without taking the room that is held for them.
fn can_start_without_travellers(play: &Play) -> bool {
    let mut roles = play.script.roles.iter().zip(on_their_way(play).0);
    roles.all(|(role, coming)| role.max.is_none_or(|max| role.min.saturating_add(coming) <= max))
}

fn admit(grid: &mut ActorGrid, play: &mut Play, actor: ActorId, role: u8, reason: JoinReason) {
    grid.remove(&mut play.shared.entities.actors, actor.0.index);
    play.join(actor, role, reason);
}

fn has_seat(play: &mut Play, taken: usize, role: u8) -> bool {
    if taken >= limits::SCENE_ACTORS {
        play.report(FaultKind::TooManyActors, play.script.roles[usize::from(role)].cell);
    }
    taken < limits::SCENE_ACTORS
}
