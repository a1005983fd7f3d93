//! Which locations are near a point.
//!
//! Space is cut into cubes, and only the occupied ones are stored. A location is filed under cubes at
//! least as wide as itself, so under eight at most.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::basics::geometry::Point;
use crate::state::arena::push_frugally;
use crate::state::location::Area;

/// The side of the smallest cubes, in metres. It doubles with each level.
const SIDE: f64 = 64.0;
const LEVELS: usize = 41;
const NONE: u32 = u32::MAX;

/// A level and the low 19 bits of three coordinates. Cubes that are very far apart may share a list.
type Cube = u64;

#[derive(Clone)]
pub(crate) struct LocationGrid {
    /// The first of each cube's `entries`, and how many it has.
    cubes: FxHashMap<Cube, (u32, u32)>,
    entries: Vec<Entry>,
    /// The first of a list of those that are not in use.
    spare: u32,
    /// How many locations each level has, and a bit for each level that has any.
    population: [u32; LEVELS],
    levels: u64,
}

#[derive(Clone, Copy)]
struct Entry {
    location: u32,
    next: u32,
}

impl Default for LocationGrid {
    fn default() -> Self {
        let (cubes, entries) = Default::default();
        Self { cubes, entries, spare: NONE, population: [0; _], levels: 0 }
    }
}

impl LocationGrid {
    pub fn add(&mut self, location: u32, area: Area) {
        let level = level_of(area);
        for cube in cubes(level, area) {
            let at = self.spare.min(self.entries.len() as u32);
            let (first, count) = self.cubes.entry(cube).or_insert((NONE, 0));
            let entry = Entry { location, next: std::mem::replace(first, at) };
            *count += 1;
            match self.entries.get_mut(at as usize) {
                Some(spare) => self.spare = std::mem::replace(spare, entry).next,
                None => push_frugally(&mut self.entries, entry),
            }
        }
        self.population[usize::from(level)] += 1;
        self.levels |= 1 << level;
    }

    /// `area` is the one with which it was added.
    pub fn remove(&mut self, location: u32, area: Area) {
        let level = level_of(area);
        for cube in cubes(level, area) {
            let own = self.list(cube).find(|entry| entry.1 == location);
            let Some(((at, _), &(first, count))) = own.zip(self.cubes.get(&cube)) else { continue };
            // The first entry takes this one's place, so that no link to it need be found.
            let Entry { location, next } = self.entries[first as usize];
            self.entries[at as usize].location = location;
            _ = if count == 1 {
                self.cubes.remove(&cube)
            } else {
                self.cubes.insert(cube, (next, count - 1))
            };
            self.entries[first as usize].next = std::mem::replace(&mut self.spare, first);
        }
        self.population[usize::from(level)] -= 1;
        if self.population[usize::from(level)] == 0 {
            self.levels &= !(1 << level);
        }
    }

    /// Visits every location whose area has the point, and some others. If a cube has more than `most`,
    /// it stops and gives `false`.
    #[inline]
    pub fn near(&self, point: Point, most: usize, mut visit: impl FnMut(u32)) -> bool {
        self.levels().all(|level| {
            let Some(&(first, count)) = self.cubes.get(&cube(level, point)) else { return true };
            let is_short = count as usize <= most;
            if is_short {
                self.list_from(first).for_each(|(_, location)| visit(location));
            }
            is_short
        })
    }

    /// Visits every location whose centre is within the area, and some others, perhaps several times.
    pub fn within(&self, area: Area, mut visit: impl FnMut(u32)) {
        let across = 2.0 * area.radius / SIDE + 1.0;
        let mut visit_cube = |cube| self.list(cube).for_each(|(_, location)| visit(location));
        if across * across * across <= 27.0_f64.max(self.cubes.len() as f64) {
            self.levels().flat_map(|level| cubes(level, area)).for_each(visit_cube);
        } else {
            self.cubes.keys().for_each(|&cube| visit_cube(cube));
        }
    }

    /// How far it is from a point to the nearest side of any cube that it is in.
    pub fn clearance(&self, point: Point) -> f64 {
        let mut nearest = f64::INFINITY;
        for level in self.levels() {
            let side = SIDE * (1u64 << level) as f64;
            for metres in point {
                nearest = nearest
                    .min(side / 2.0 - (metres - coordinate(level, metres) as f64 * side).abs());
            }
        }
        nearest
    }

    /// Those that have any location.
    #[inline]
    fn levels(&self) -> impl Iterator<Item = u8> {
        let rest = |levels: &u64| Some(levels & levels.wrapping_sub(1));
        let levels =
            std::iter::successors(Some(self.levels), rest).take_while(|&levels| levels != 0);
        levels.map(|levels| levels.trailing_zeros() as u8)
    }

    /// Each entry of a cube, with its location.
    fn list(&self, cube: Cube) -> impl Iterator<Item = (u32, u32)> {
        self.list_from(self.cubes.get(&cube).map_or(NONE, |cube| cube.0))
    }

    #[inline]
    fn list_from(&self, mut next: u32) -> impl Iterator<Item = (u32, u32)> {
        std::iter::from_fn(move || {
            let entry = self.entries.get(next as usize)?;
            Some((std::mem::replace(&mut next, entry.next), entry.location))
        })
    }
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
