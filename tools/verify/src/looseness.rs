//! What a stage leaves open about a location's cast: who is there, in which order, and where they stand.

use loiter_project::geometry::distance;
use loiter_project::stage::Entity;

use crate::geometry::Geometry;
use crate::sorting::Sorted;

/// By default nothing is open. Each set of actors has a bit for each of the cast.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Looseness {
    /// Whether casting may find them in any order.
    pub shuffles: bool,
    /// Those who may be out of reach whenever it looks for someone.
    pub absent: u32,
    /// Those of them whose strolls really do lead out of reach.
    pub elusive: u32,
    pub assigned: u32,
    /// Those who are despawned in the course of things, and those who come back after that with their first facts.
    pub departing: u32,
    pub returning: u32,
    /// Whether things move or turn, and the scripts would notice.
    pub is_adrift: bool,
}

impl Looseness {
    /// `cast` and `props` are indices in the whole stage. A part of the cast stands in for others, who stand elsewhere.
    pub fn of(
        sorted: &Sorted,
        location: usize,
        (cast, props): (&[usize], &[usize]),
        is_a_part: bool,
        geometry: &Geometry,
    ) -> Self {
        let (stage, movement) = (&sorted.production.stage, &sorted.movement);
        let place = &stage.locations[location];
        let walks = place.scripts.iter().any(|it| movement.walks.contains_key(it));
        let bits = |is_so: &dyn Fn(usize) -> bool| {
            cast.iter().rev().fold(0, |bits: u32, &actor| bits << 1 | u32::from(is_so(actor)))
        };
        let moves = |actor: usize| {
            walks
                || stage.actors[actor].wander > 0.0
                || movement.roams(stage, actor)
                || movement.moved.contains(&Entity::Actor(actor))
        };
        let assigned = bits(&|actor| stage.actors[actor].assigned.is_some());
        let (departing, returning) = (
            bits(&|it| stage.actors[it].stays.is_some()),
            bits(&|it| stage.actors[it].away.is_some()),
        );
        let straying = bits(&|actor| {
            (moves(actor) && place.radius.is_finite()) || movement.is_shared(stage, actor)
        });
        let absent = straying & !assigned | departing | returning;
        let strolls_off = |actor: usize| {
            let actor = &stage.actors[actor];
            actor.wander > 0.0 && distance(place.at, actor.at) + actor.wander > place.radius
        };
        // Of two who are as near, the one who was spawned first is taken first.
        let is_tied = |&one: &usize| {
            let (metres, is_late) = (
                |it: usize| distance(place.at, stage.actors[it].at),
                stage.actors[one].arrives != Some([0.0; 2]),
            );
            is_late && cast.iter().any(|&other| other != one && metres(other) == metres(one))
        };
        let anyone_moves = is_a_part || cast.iter().any(|&actor| moves(actor));
        // Where any script has senses, every actor turns to what its action is about.
        let turns = geometry.sees_facings && sorted.production.program.has_senses();
        Self {
            shuffles: absent != 0
                || (cast.len() > 1
                    && (anyone_moves || stage.is_improvised || cast.iter().any(is_tied))),
            absent,
            elusive: bits(&strolls_off) & !assigned,
            assigned,
            departing,
            returning,
            is_adrift: geometry.notices_anything()
                && (anyone_moves
                    || turns
                    || props.iter().any(|&prop| movement.moved.contains(&Entity::Prop(prop)))),
        }
    }

    pub fn is_rigid(&self) -> bool {
        !(self.shuffles || self.is_adrift)
    }

    /// All that it says of one actor.
    pub fn of_actor(&self, actor: usize) -> [bool; 4] {
        [self.absent, self.elusive, self.departing, self.returning]
            .map(|bits| bits >> actor & 1 == 1)
    }
}
