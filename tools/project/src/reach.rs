//! Which actors could come to each location, and which props stand there.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::geometry::distance;
use crate::stage::{Actor, Deed, Entity, Point, Stage};

/// Actors that follow each other in the stage, and differ only in their names.
pub type Group = Range<usize>;

/// It leaves out the walks of actions, which may take an actor anywhere.
pub struct Reach<'a> {
    stage: &'a Stage,
    /// By location.
    assigned: Vec<Vec<Group>>,
    props: Vec<Vec<usize>>,
    /// The unassigned, in order along the axis that tells most of them apart.
    free: Vec<Group>,
    axis: usize,
    longest_stroll: f64,
    /// The unassigned actors that events move, and where to.
    moved: FxHashMap<usize, Vec<Point>>,
}

impl<'a> Reach<'a> {
    /// Sorts a stage's props and actors by location.
    pub fn of(stage: &'a Stage) -> Self {
        let mut props = vec![Vec::new(); stage.locations.len()];
        for (index, prop) in stage.props.iter().enumerate() {
            props[prop.location].push(index);
        }
        let (mut assigned, mut free) = (vec![Vec::new(); stage.locations.len()], Vec::new());
        let mut group = 0..0;
        for alike in stage.actors.chunk_by(Actor::shares_profile) {
            group = group.end..group.end + alike.len();
            if alike[0].arrives.is_some() {
                alike[0].assigned.map_or(&mut free, |at| &mut assigned[at]).push(group.clone());
            }
        }
        let actors = || free.iter().map(|group: &Group| &stage.actors[group.start]);
        let spread = |axis: usize| {
            actors().map(|actor| actor.at[axis].to_bits()).collect::<FxHashSet<_>>().len()
        };
        let axis = (0..3).max_by_key(|&axis| spread(axis)).unwrap_or(0);
        let longest_stroll = actors().map(|actor| actor.wander).fold(0.0, f64::max);
        let along = |group: &Group| stage.actors[group.start].at[axis];
        free.sort_by(|one, other| along(one).total_cmp(&along(other)));
        let is_free = |actor: &Actor| actor.arrives.is_some() && actor.assigned.is_none();
        let mut moved = FxHashMap::<usize, Vec<Point>>::default();
        for cue in &stage.cues {
            if let Deed::Move(Entity::Actor(actor), to) = cue.deed
                && is_free(&stage.actors[actor])
            {
                moved.entry(actor).or_default().push(to);
            }
        }
        Self { stage, assigned, props, free, axis, longest_stroll, moved }
    }

    /// The indices of a location's props.
    pub fn props(&self, location: usize) -> &[usize] {
        &self.props[location]
    }

    /// The actors that could be cast at a location, in no order.
    pub fn actors(&self, location: usize) -> impl Iterator<Item = Group> {
        let (stage, place) = (self.stage, &self.stage.locations[location]);
        let gap = |group: &Group| stage.actors[group.start].at[self.axis] - place.at[self.axis];
        let most = place.radius + self.longest_stroll;
        let first = self.free.partition_point(|group| gap(group) < -most);
        let end = self.free.partition_point(|group| gap(group) <= most);
        let near =
            self.free[first..end].iter().filter(move |group| self.is_near(group.start, location));
        let moved = self.moved.keys().filter(move |&&actor| {
            !self.is_near(actor, location)
                && (self.is_put_at(actor, location) || self.only_passes(actor, location))
        });
        (self.assigned[location].iter().chain(near).cloned()).chain(moved.map(|&it| it..it + 1))
    }

    /// The same, if an actor could walk anywhere.
    pub fn actors_from_afar(&self, location: usize) -> impl Iterator<Item = Group> {
        self.assigned[location].iter().chain(&self.free).cloned()
    }

    /// Whether an actor's only chance to come is to stroll by, on its way back from where an event has put it.
    pub fn only_passes(&self, actor: usize, location: usize) -> bool {
        self.moved.contains_key(&actor)
            && self.stage.actors[actor].wander > 0.0
            && !(self.is_near(actor, location) || self.is_put_at(actor, location))
    }

    /// A stroll keeps to its height.
    fn is_near(&self, actor: usize, location: usize) -> bool {
        let (actor, place) = (&self.stage.actors[actor], &self.stage.locations[location]);
        if actor.wander == 0.0 {
            return distance(place.at, actor.at) <= place.radius;
        }
        let [x, y, z] = actor.at;
        let across = (distance(place.at, [x, y, place.at[2]]) - actor.wander).max(0.0);
        across.hypot(z - place.at[2]) <= place.radius
    }

    fn is_put_at(&self, actor: usize, location: usize) -> bool {
        let place = &self.stage.locations[location];
        self.moved[&actor].iter().any(|&to| distance(place.at, to) <= place.radius)
    }
}
