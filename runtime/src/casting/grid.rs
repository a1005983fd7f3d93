//! The spatial index: which free actors are near a location, and which locations near an actor.
//!
//! Space is cut into cubes, and only the occupied ones are stored. Actors are filed under the
//! smallest cubes. A location is filed under cubes at least as wide as itself, so under eight at most.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::arena::push_frugally;
use crate::entity::{Actor, Area, Whereabouts};
use crate::geometry::Point;

/// The side of the smallest cubes, in metres. It doubles with each level.
const SIDE: f64 = 32.0;
const LEVELS: usize = 42;
const NO_NODE: u32 = u32::MAX;

#[derive(Clone)]
pub(crate) struct Grid {
    actors: Cubes,
    locations: Cubes,
    /// How many locations each level has, and a bit for each level that has any.
    population: [u32; LEVELS],
    levels: u64,
}

/// A level and three coordinates.
type Cube = (u8, [i32; 3]);

/// A linked list of items for each cube, with all the nodes in one array.
#[derive(Clone, Default)]
struct Cubes {
    first: FxHashMap<Cube, u32>,
    nodes: Vec<Node>,
    spare: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Node {
    item: u32,
    previous: u32,
    next: u32,
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            actors: Cubes::default(),
            locations: Cubes::default(),
            population: [0; _],
            levels: 0,
        }
    }
}

impl Grid {
    pub fn add_actor(&mut self, index: u32, actor: &mut Actor) {
        actor.whereabouts =
            Whereabouts::InGrid(self.actors.insert(cube(0, actor.pose.position), index));
    }

    /// Does nothing to an actor that is not in the grid.
    pub fn remove_actor(&mut self, actor: &mut Actor) {
        if let Whereabouts::InGrid(node) = actor.whereabouts {
            self.actors.remove(cube(0, actor.pose.position), node);
            actor.whereabouts = Whereabouts::Aside;
        }
    }

    /// Sets the position of an actor that is in the grid.
    #[inline]
    pub fn move_actor(&mut self, index: u32, actor: &mut Actor, to: Point) {
        let stays = cube(0, actor.pose.position) == cube(0, to);
        if !stays {
            self.remove_actor(actor);
        }
        actor.pose.position = to;
        if !stays {
            self.add_actor(index, actor);
        }
    }

    pub fn add_location(&mut self, index: u32, area: Area) {
        let level = level_of(area);
        for cube in cubes(level, area) {
            self.locations.insert(cube, index);
        }
        self.population[usize::from(level)] += 1;
        self.levels |= 1 << level;
    }

    pub fn remove_location(&mut self, index: u32, area: Area) {
        let level = level_of(area);
        for cube in cubes(level, area) {
            let found = self.locations.list(cube).find(|&(_, item)| item == index);
            found.into_iter().for_each(|(node, _)| self.locations.remove(cube, node));
        }
        self.population[usize::from(level)] -= 1;
        if self.population[usize::from(level)] == 0 {
            self.levels &= !(1 << level);
        }
    }

    /// Visits every actor within the area, and some others, once each and in no set order.
    pub fn actors_near(&self, area: Area, mut visit: impl FnMut(u32)) {
        let mut visit_cube = |cube| self.actors.list(cube).for_each(|(_, item)| visit(item));
        let across = 2.0 * area.radius / SIDE + 1.0;
        if across * across * across <= 27.0_f64.max(self.actors.first.len() as f64) {
            cubes(0, area).for_each(visit_cube);
        } else {
            self.actors.first.keys().for_each(|&cube| visit_cube(cube));
        }
    }

    /// Visits every location whose area has the point, and some others.
    #[inline]
    pub fn locations_near(&self, point: Point, mut visit: impl FnMut(u32)) {
        let mut levels = self.levels;
        while levels != 0 {
            let cube = cube(levels.trailing_zeros() as u8, point);
            self.locations.list(cube).for_each(|(_, item)| visit(item));
            levels &= levels - 1;
        }
    }
}

impl Cubes {
    fn insert(&mut self, cube: Cube, item: u32) -> u32 {
        let at = self.spare.pop().unwrap_or(self.nodes.len() as u32);
        let node =
            Node { item, previous: NO_NODE, next: self.first.insert(cube, at).unwrap_or(NO_NODE) };
        match self.nodes.get_mut(at as usize) {
            Some(spare) => *spare = node,
            None => push_frugally(&mut self.nodes, node),
        }
        if let Some(next) = self.nodes.get_mut(node.next as usize) {
            next.previous = at;
        }
        at
    }

    fn remove(&mut self, cube: Cube, at: u32) {
        let Node { previous, next, .. } = self.nodes[at as usize];
        if let Some(next) = self.nodes.get_mut(next as usize) {
            next.previous = previous;
        }
        match self.nodes.get_mut(previous as usize) {
            Some(previous) => previous.next = next,
            None if next == NO_NODE => drop(self.first.remove(&cube)),
            None => drop(self.first.insert(cube, next)),
        }
        self.spare.push(at);
    }

    /// Each node of a cube, with its item.
    #[inline]
    fn list(&self, cube: Cube) -> impl Iterator<Item = (u32, u32)> {
        let mut next = self.first.get(&cube).copied().unwrap_or(NO_NODE);
        std::iter::from_fn(move || {
            let node = self.nodes.get(next as usize)?;
            Some((std::mem::replace(&mut next, node.next), node.item))
        })
    }
}

fn level_of(area: Area) -> u8 {
    let last = LEVELS as u8 - 1;
    (0..last).find(|&level| side(level) >= 2.0 * area.radius).unwrap_or(last)
}

#[inline]
fn side(level: u8) -> f64 {
    SIDE * (1u64 << level) as f64
}

/// The origin is in the middle of a cube, so a flat world fills one layer of them and not two. All
/// that is very far out shares the outermost cubes.
#[inline]
fn coordinate(level: u8, metres: f64) -> i32 {
    (metres / side(level) + 0.5).floor() as i32
}

#[inline]
fn cube(level: u8, point: Point) -> Cube {
    (level, point.map(|metres| coordinate(level, metres)))
}

fn cubes(level: u8, area: Area) -> impl Iterator<Item = Cube> {
    // The margin covers rounding in the distance of a point on the very edge.
    let reach = area.radius * (1.0 + 1e-9);
    let [xs, ys, zs]: [RangeInclusive<i32>; 3] = area
        .centre
        .map(|metres| coordinate(level, metres - reach)..=coordinate(level, metres + reach));
    let columns = xs.flat_map(move |x| ys.clone().map(move |y| (x, y)));
    columns.flat_map(move |(x, y)| zs.clone().map(move |z| (level, [x, y, z])))
}
