//! Where the free actors are.
//!
//! Space is cut into cubes, and only the occupied ones are stored. A crowded cube is split into eight,
//! down to a metre. Those who crowd even that are kept sorted, since many may stand on one very spot.

use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Included, Unbounded};

use rustc_hash::FxHashMap;

use crate::basics::geometry::Point;
use crate::state::arena::Arena;
use crate::state::entities::{Actor, Whereabouts};
use crate::state::location::Area;

/// The widest cubes are two to this power, in metres.
const WIDEST: u8 = 5;
/// A cube with more actors than this is split.
const CROWD: u32 = 32;
const NONE: u32 = u32::MAX;
const CROWDED: u32 = u32::MAX - 1;
/// No side lies on a whole number of metres, so a flat world fills one layer of cubes and not two.
const SHIFT: f64 = 16.5;

#[derive(Clone, Default)]
pub(crate) struct ActorGrid {
    cubes: FxHashMap<Cube, Node>,
    /// The actors of the crowded cubes of one metre.
    piled: BTreeSet<Piled>,
    crowded_cubes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cube {
    /// Its side is two to this power.
    size: u8,
    at: [i64; 3],
}

#[derive(Clone, Copy)]
struct Node {
    /// The first of its actors, whose `whereabouts` lead to the others. Or [`CROWDED`].
    first: u32,
    count: u32,
}

/// Sorts by spot, then age.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Piled {
    cube: Cube,
    spot: [u64; 3],
    birth: u64,
    index: u32,
}

/// What a cube holds.
pub(crate) enum Content {
    Actor(u32),
    /// The oldest of those who stand on one spot. [`ActorGrid::next_on_spot`] gives the others.
    Pile(u32),
    Cube(Cube),
}

impl ActorGrid {
    pub fn add(&mut self, actors: &mut Arena<Actor>, index: u32) {
        self.add_from(WIDEST, actors, index);
    }

    /// Does nothing to an actor that is not in the grid.
    pub fn remove(&mut self, actors: &mut Arena<Actor>, index: u32) {
        let Whereabouts::InGrid { previous, next, .. } = actors[index].whereabouts else { return };
        actors[index].whereabouts = Whereabouts::Aside;
        for size in (0..=WIDEST).rev() {
            let cube = Cube::around(size, actors[index].position);
            let Some(node) = self.cubes.get_mut(&cube) else { return };
            let is_crowded = node.first == CROWDED;
            node.count -= 1;
            if node.first == index {
                node.first = next;
            }
            if node.count == 0 {
                self.cubes.remove(&cube);
                self.crowded_cubes -= usize::from(is_crowded);
            }
            if !is_crowded {
                set_link(actors, next, |links| *links.0 = previous);
                return set_link(actors, previous, |links| *links.1 = next);
            }
        }
        self.piled.remove(&Piled::of(actors, index));
    }

    /// Their `whereabouts` are the caller's to set.
    #[cfg(feature = "explore")]
    pub fn clear(&mut self) {
        self.cubes.clear();
        self.piled.clear();
        self.crowded_cubes = 0;
    }

    /// Moves an actor that is in the grid, and gives how far it can go before it must be filed anew.
    pub fn shift(&mut self, actors: &mut Arena<Actor>, index: u32, to: Point) -> f64 {
        let home = self.cube_of(actors[index].position);
        if let Some(cube) = home.filter(|cube| Cube::around(cube.size, to) == *cube) {
            actors[index].position = to;
            return cube.clearance(to);
        }
        self.remove(actors, index);
        actors[index].position = to;
        self.add(actors, index);
        self.cube_of(to).map_or(0.0, |cube| cube.clearance(to))
    }

    /// Visits the widest cubes that may have an actor within the area, in no set order.
    pub fn cubes_near(&self, area: Area, mut visit: impl FnMut(Cube)) {
        let across = 2.0 * area.radius / f64::from(1 << WIDEST) + 1.0;
        if across * across * across > 27.0_f64.max(self.cubes.len() as f64) {
            return self.cubes.keys().copied().filter(|cube| cube.size == WIDEST).for_each(visit);
        }
        // The margin covers rounding in the distance of a point on the very edge.
        let reach = area.radius * (1.0 + 1e-9);
        let [low, high] =
            [-reach, reach].map(|by| Cube::around(WIDEST, area.centre.map(|it| it + by)).at);
        for x in low[0]..=high[0] {
            for y in low[1]..=high[1] {
                (low[2]..=high[2]).for_each(|z| visit(Cube { size: WIDEST, at: [x, y, z] }));
            }
        }
    }

    pub fn open(&self, actors: &Arena<Actor>, cube: Cube, mut visit: impl FnMut(Content)) {
        let Some(node) = self.cubes.get(&cube) else { return };
        if node.first != CROWDED {
            listed(actors, node.first).for_each(|index| visit(Content::Actor(index)));
        } else if cube.size > 0 {
            let parts = (0..8).map(|corner| cube.part(corner));
            parts
                .filter(|part| self.cubes.contains_key(part))
                .for_each(|part| visit(Content::Cube(part)));
        } else {
            let mut from = Included(Piled { cube, spot: [0; 3], birth: 0, index: 0 });
            while let Some(&oldest) =
                self.piled.range((from, Unbounded)).next().filter(|it| it.cube == cube)
            {
                visit(Content::Pile(oldest.index));
                from = Excluded(Piled { birth: u64::MAX, index: u32::MAX, ..oldest });
            }
        }
    }

    /// The next younger actor on the very spot of one that was in a pile.
    pub fn next_on_spot(&self, actors: &Arena<Actor>, index: u32) -> Option<u32> {
        let own = Piled::of(actors, index);
        let next = self.piled.range((Excluded(own), Unbounded)).next()?;
        (next.spot == own.spot).then_some(next.index)
    }

    /// Has the actors in an area look for locations at their next step. Those in piles always do.
    pub fn alert(&self, actors: &mut Arena<Actor>, area: Area) {
        let (mut cubes, mut near) = (Vec::new(), Vec::new());
        self.cubes_near(area, |cube| cubes.extend(self.cubes.contains_key(&cube).then_some(cube)));
        while let Some(cube) = cubes.pop() {
            self.open(actors, cube, |content| match content {
                Content::Actor(index) => near.push(index),
                Content::Cube(part) => cubes.push(part),
                Content::Pile(_) => {}
            });
        }
        near.into_iter().for_each(|index| actors[index].set_leeway(0.0));
    }

    /// Gives back the room of a crowd that has been cast since.
    pub fn trim(&mut self) {
        if self.cubes.capacity() > 8 * self.cubes.len().max(64) {
            self.cubes.shrink_to(2 * self.cubes.len().max(64));
        }
    }

    fn add_from(&mut self, widest: u8, actors: &mut Arena<Actor>, index: u32) {
        for size in (0..=widest).rev() {
            let cube = Cube::around(size, actors[index].position);
            let node = self.cubes.entry(cube).or_insert(Node { first: NONE, count: 0 });
            node.count += 1;
            if node.first != CROWDED {
                let next = std::mem::replace(&mut node.first, index);
                actors[index].whereabouts =
                    Whereabouts::InGrid { previous: NONE, next, leeway: 0.0 };
                set_link(actors, next, |links| *links.0 = index);
                if node.count > CROWD {
                    node.first = CROWDED;
                    self.split(size, actors, index);
                }
                return;
            }
        }
        self.pile(actors, index);
    }

    #[cold]
    fn split(&mut self, size: u8, actors: &mut Arena<Actor>, first: u32) {
        self.crowded_cubes += 1;
        for index in listed(actors, first).collect::<Vec<_>>() {
            match size.checked_sub(1) {
                Some(smaller) => self.add_from(smaller, actors, index),
                None => self.pile(actors, index),
            }
        }
    }

    fn pile(&mut self, actors: &mut Arena<Actor>, index: u32) {
        actors[index].whereabouts = Whereabouts::InGrid { previous: NONE, next: NONE, leeway: 0.0 };
        self.piled.insert(Piled::of(actors, index));
    }

    /// The cube in whose list an actor at this point is. `None` if it is in a pile.
    fn cube_of(&self, point: Point) -> Option<Cube> {
        let is_crowded =
            |cube: &Cube| self.cubes.get(cube).is_some_and(|node| node.first == CROWDED);
        let mut cubes = (0..=WIDEST).rev().map(|size| Cube::around(size, point));
        cubes.find(|cube| self.crowded_cubes == 0 || !is_crowded(cube))
    }
}

impl Cube {
    #[inline]
    fn around(size: u8, point: Point) -> Self {
        // Past every position, so that cutting off the fraction rounds down.
        const OFFSET: i64 = 1 << 44;
        Self {
            size,
            at: point.map(|metres| ((metres + (SHIFT + OFFSET as f64)) as i64 - OFFSET) >> size),
        }
    }

    fn part(self, corner: usize) -> Self {
        let at = std::array::from_fn(|axis| 2 * self.at[axis] + (corner >> axis & 1) as i64);
        Self { size: self.size - 1, at }
    }

    /// Along each axis, how far a point is outside it, or below 0 inside.
    fn gaps(self, point: Point) -> [f64; 3] {
        let half = f64::from(1 << self.size) / 2.0;
        let middle = |axis: usize| (self.at[axis] << self.size) as f64 + half - SHIFT;
        std::array::from_fn(|axis| (point[axis] - middle(axis)).abs() - half)
    }

    fn clearance(self, point: Point) -> f64 {
        self.gaps(point).iter().fold(f64::INFINITY, |nearest, gap| nearest.min(-gap))
    }

    /// No actor in it is nearer to the point than this.
    pub fn least_distance(self, point: Point) -> f64 {
        let squares = self.gaps(point).map(|gap| gap.max(0.0) * gap.max(0.0));
        // The margin covers the rounding of the furthest positions.
        (squares.iter().sum::<f64>().sqrt() - 0.02).max(0.0)
    }
}

impl Piled {
    fn of(actors: &Arena<Actor>, index: u32) -> Self {
        let Actor { position, birth, .. } = actors[index];
        Self { cube: Cube::around(0, position), spot: position.map(f64::to_bits), birth, index }
    }
}

fn listed(actors: &Arena<Actor>, mut index: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let Whereabouts::InGrid { next, .. } = actors.at(index)?.whereabouts else { return None };
        Some(std::mem::replace(&mut index, next))
    })
}

/// Gives `change` an actor's links to the previous and the next, if there is such an actor.
fn set_link(actors: &mut Arena<Actor>, index: u32, change: impl FnOnce((&mut u32, &mut u32))) {
    if let Some(Actor { whereabouts: Whereabouts::InGrid { previous, next, .. }, .. }) =
        actors.at_mut(index)
    {
        change((previous, next));
    }
}
