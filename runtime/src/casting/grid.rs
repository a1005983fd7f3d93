//! The spatial index: which free actors are near a location, and which locations near an actor.
//!
//! Space is cut into cubes, and only the occupied ones are stored. Actors are filed under the
//! smallest cubes. A location is filed under cubes at least as wide as itself, so under eight at most.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::arena::{Arena, push_frugally};
use crate::entity::{Actor, Area, Whereabouts};
use crate::geometry::Point;

/// The side of the smallest cubes, in metres. It doubles with each level.
const SIDE: f64 = 32.0;
const LEVELS: usize = 42;
const NONE: u32 = u32::MAX;

/// A level and the low 19 bits of three coordinates. Cubes that are very far apart may share a list.
type Cube = u64;

#[derive(Clone)]
pub(crate) struct Grid {
    /// The first of each cube's actors. Their `whereabouts` lead to the others.
    actors: FxHashMap<Cube, u32>,
    /// The first of each cube's `entries`.
    locations: FxHashMap<Cube, u32>,
    entries: Vec<Entry>,
    /// By location. They are kept close together, since every walker looks at some.
    areas: Vec<Area>,
    /// The first of a list of those that are not in use.
    spare: u32,
    /// How many locations each level has, and a bit for each level that has any.
    population: [u32; LEVELS],
    levels: u64,
    /// Working memory.
    near: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Entry {
    location: u32,
    next: u32,
}

impl Default for Grid {
    fn default() -> Self {
        let (actors, locations, entries, areas, near) = Default::default();
        Self { actors, locations, entries, areas, spare: NONE, population: [0; _], levels: 0, near }
    }
}

impl Grid {
    pub fn add_actor(&mut self, actors: &mut Arena<Actor>, index: u32) {
        let next = self.actors.insert(cube(0, actors[index].position), index).unwrap_or(NONE);
        actors[index].whereabouts = Whereabouts::InGrid { previous: NONE, next, leeway: 0.0 };
        links(actors, next).into_iter().for_each(|(previous, _)| *previous = index);
    }

    /// Does nothing to an actor that is not in the grid.
    pub fn remove_actor(&mut self, actors: &mut Arena<Actor>, index: u32) {
        let Whereabouts::InGrid { previous, next, .. } = actors[index].whereabouts else { return };
        actors[index].whereabouts = Whereabouts::Aside;
        links(actors, next).into_iter().for_each(|(before, _)| *before = previous);
        match links(actors, previous) {
            Some((_, after)) => *after = next,
            None => set_first(&mut self.actors, cube(0, actors[index].position), next),
        }
    }

    /// Their `whereabouts` are the caller's to set.
    #[cfg(feature = "explore")]
    pub fn remove_all_actors(&mut self) {
        self.actors.clear();
    }

    /// Whether an actor can move so without being filed anew.
    #[inline]
    pub fn keeps_its_place(from: Point, to: Point) -> bool {
        cube(0, from) == cube(0, to)
    }

    pub fn add_location(&mut self, actors: &mut Arena<Actor>, location: u32, area: Area) {
        let mut near = std::mem::take(&mut self.near);
        self.actors_near(actors, area, |index| near.push(index));
        for index in near.drain(..) {
            actors[index].set_leeway(0.0);
        }
        self.near = near;
        while self.areas.len() <= location as usize {
            push_frugally(&mut self.areas, area);
        }
        self.areas[location as usize] = area;
        let level = level_of(area);
        for cube in cubes(level, area) {
            let at = self.spare.min(self.entries.len() as u32);
            let entry = Entry { location, next: self.locations.insert(cube, at).unwrap_or(NONE) };
            match self.entries.get_mut(at as usize) {
                Some(spare) => self.spare = std::mem::replace(spare, entry).next,
                None => push_frugally(&mut self.entries, entry),
            }
        }
        self.population[usize::from(level)] += 1;
        self.levels |= 1 << level;
    }

    #[inline]
    pub fn area(&self, location: u32) -> Area {
        self.areas[location as usize]
    }

    pub fn remove_location(&mut self, location: u32) {
        let area = self.area(location);
        let level = level_of(area);
        for cube in cubes(level, area) {
            // The first entry takes this one's place, so that no link to it need be found.
            let (Some((first, _)), Some((at, _))) =
                (self.list(cube).next(), self.list(cube).find(|entry| entry.1 == location))
            else {
                continue;
            };
            let Entry { location, next } = self.entries[first as usize];
            self.entries[at as usize].location = location;
            set_first(&mut self.locations, cube, next);
            self.entries[first as usize].next = std::mem::replace(&mut self.spare, first);
        }
        self.population[usize::from(level)] -= 1;
        if self.population[usize::from(level)] == 0 {
            self.levels &= !(1 << level);
        }
    }

    /// Visits every actor within the area, and some others, once each and in no set order.
    pub fn actors_near(&self, actors: &Arena<Actor>, area: Area, mut visit: impl FnMut(u32)) {
        let visit_list = |&first: &u32| {
            let mut index = first;
            while let Some(Actor { whereabouts: Whereabouts::InGrid { next, .. }, .. }) =
                actors.at(index)
            {
                visit(std::mem::replace(&mut index, *next));
            }
        };
        let across = 2.0 * area.radius / SIDE + 1.0;
        if across * across * across <= 27.0_f64.max(self.actors.len() as f64) {
            cubes(0, area).filter_map(|cube| self.actors.get(&cube)).for_each(visit_list);
        } else {
            self.actors.values().for_each(visit_list);
        }
    }

    /// Visits every location whose area has the point, and some others.
    #[inline]
    pub fn locations_near(&self, point: Point, mut visit: impl FnMut(u32)) {
        let mut levels = self.levels;
        while levels != 0 {
            self.list(cube(levels.trailing_zeros() as u8, point))
                .for_each(|(_, location)| visit(location));
            levels &= levels - 1;
        }
    }

    /// Visits every location whose centre is within the area, and some others, perhaps several times.
    pub fn locations_within(&self, area: Area, mut visit: impl FnMut(u32)) {
        let across = 2.0 * area.radius / SIDE + 1.0;
        let mut visit_cube = |cube| self.list(cube).for_each(|(_, location)| visit(location));
        if across * across * across <= 27.0_f64.max(self.locations.len() as f64) {
            let levels = (0..LEVELS as u8).filter(|level| self.levels >> level & 1 == 1);
            levels.flat_map(|level| cubes(level, area)).for_each(visit_cube);
        } else {
            self.locations.keys().for_each(|&cube| visit_cube(cube));
        }
    }

    /// How far it is from a point to the nearest side of any cube that it is in.
    pub fn clearance(&self, point: Point) -> f64 {
        let (mut levels, mut nearest) = (self.levels | 1, f64::INFINITY);
        while levels != 0 {
            let level = levels.trailing_zeros() as u8;
            let side = SIDE * (1u64 << level) as f64;
            for metres in point {
                nearest = nearest
                    .min(side / 2.0 - (metres - coordinate(level, metres) as f64 * side).abs());
            }
            levels &= levels - 1;
        }
        nearest
    }

    /// Gives back the room of a crowd that has been cast since.
    pub fn trim(&mut self) {
        if self.actors.capacity() > 8 * self.actors.len().max(64) {
            self.actors.shrink_to(2 * self.actors.len().max(64));
        }
    }

    /// Each entry of a cube, with its location.
    #[inline]
    fn list(&self, cube: Cube) -> impl Iterator<Item = (u32, u32)> {
        let mut next = self.locations.get(&cube).copied().unwrap_or(NONE);
        std::iter::from_fn(move || {
            let entry = self.entries.get(next as usize)?;
            Some((std::mem::replace(&mut next, entry.next), entry.location))
        })
    }
}

fn links(actors: &mut Arena<Actor>, index: u32) -> Option<(&mut u32, &mut u32)> {
    let Whereabouts::InGrid { previous, next, .. } = &mut actors.at_mut(index)?.whereabouts else {
        return None;
    };
    Some((previous, next))
}

fn set_first(lists: &mut FxHashMap<Cube, u32>, cube: Cube, first: u32) {
    _ = if first == NONE { lists.remove(&cube) } else { lists.insert(cube, first) };
}

fn level_of(area: Area) -> u8 {
    let last = LEVELS as u8 - 1;
    (0..last).find(|&level| SIDE * (1u64 << level) as f64 >= 2.0 * area.radius).unwrap_or(last)
}

/// The origin is in the middle of a cube, so a flat world fills one layer of them and not two.
#[inline]
fn coordinate(level: u8, metres: f64) -> i64 {
    // Past every position, so that cutting off the fraction rounds down.
    const OFFSET: f64 = (1u64 << 44) as f64;
    let side = (SIDE as i64) << level;
    ((metres + OFFSET) as i64 - OFFSET as i64 + side / 2) >> side.trailing_zeros()
}

#[inline]
fn cube(level: u8, point: Point) -> Cube {
    cube_at(
        level,
        [coordinate(level, point[0]), coordinate(level, point[1]), coordinate(level, point[2])],
    )
}

#[inline]
fn cube_at(level: u8, coordinates: [i64; 3]) -> Cube {
    coordinates
        .iter()
        .fold(level.into(), |bits, &along| bits << 19 | along as u64 & ((1 << 19) - 1))
}

fn cubes(level: u8, area: Area) -> impl Iterator<Item = Cube> {
    // The margin covers rounding in the distance of a point on the very edge.
    let reach = area.radius * (1.0 + 1e-9);
    let [xs, ys, zs]: [RangeInclusive<i64>; 3] = area
        .centre
        .map(|metres| coordinate(level, metres - reach)..=coordinate(level, metres + reach));
    let columns = xs.flat_map(move |x| ys.clone().map(move |y| (x, y)));
    columns.flat_map(move |(x, y)| zs.clone().map(move |z| cube_at(level, [x, y, z])))
}
