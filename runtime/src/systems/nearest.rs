//! The free actors in an area, nearest first. It looks no further than it is asked to.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::actor_grid::{ActorGrid, Content, Cube};
use crate::basics::geometry::distance;
use crate::state::arena::Arena;
use crate::state::entities::Actor;
use crate::state::location::Area;

/// Distances are held as the bits of numbers that are not negative, which sort as the numbers do.
#[derive(Clone, Default)]
pub(crate) struct NearestFirst {
    area: Area,
    /// By the least distance that any of their actors could have.
    cubes: BinaryHeap<Reverse<(u64, Cube)>>,
    /// By distance, then age. The last says whether others stand on the same spot.
    actors: BinaryHeap<Reverse<(u64, u64, u32, bool)>>,
}

impl NearestFirst {
    pub fn begin(&mut self, grid: &ActorGrid, actors: &Arena<Actor>, area: Area) {
        self.area = area;
        self.cubes.clear();
        self.actors.clear();
        grid.cubes_near(area, |cube| grid.open(actors, cube, |content| self.note(actors, content)));
    }

    /// Those that it has given may be taken out of the grid meanwhile, but nothing else may change.
    pub fn next(&mut self, grid: &ActorGrid, actors: &Arena<Actor>) -> Option<u32> {
        while let Some(&Reverse((least, cube))) = self.cubes.peek()
            && self.actors.peek().is_none_or(|nearest| least <= nearest.0.0)
        {
            self.cubes.pop();
            grid.open(actors, cube, |content| self.note(actors, content));
        }
        let Reverse((_, _, index, is_piled)) = self.actors.pop()?;
        if is_piled && let Some(next) = grid.next_on_spot(actors, index) {
            self.note(actors, Content::Pile(next));
        }
        Some(index)
    }

    fn note(&mut self, actors: &Arena<Actor>, content: Content) {
        let Area { centre, radius } = self.area;
        match content {
            Content::Actor(index) | Content::Pile(index) => {
                let (actor, is_piled) = (&actors[index], matches!(content, Content::Pile(_)));
                let metres = distance(centre, actor.position);
                if metres <= radius {
                    self.actors.push(Reverse((metres.to_bits(), actor.birth, index, is_piled)));
                }
            }
            Content::Cube(cube) => {
                let metres = cube.least_distance(centre);
                if metres <= radius {
                    self.cubes.push(Reverse((metres.to_bits(), cube)));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::basics::draw::mix;
    use crate::state::entities::Whereabouts;

    /// Crowds of every density, near the origin and far from it, while actors come, go and move.
    #[test]
    fn it_gives_what_sorting_everyone_gives() {
        let mut bits = 0;
        let mut below = |count: u64| {
            bits = mix(bits);
            bits % count
        };
        for (origin, spacing, spots) in
            [(0.0, 0.0, 1), (-3.0, 0.25, 3), (7.0, 1.5, 12), (9e11, 0.75, 90)]
        {
            let (mut grid, mut actors) = (ActorGrid::default(), Arena::<Actor>::default());
            let mut nearest = NearestFirst::default();
            for step in 0..900 {
                let mut point =
                    || [below(spots), below(spots), 0].map(|it| origin + it as f64 * spacing);
                let (to, centre) = (point(), point());
                if step < 300 {
                    let index = actors.insert(Actor::new(to, mix(step)), 1).unwrap().index;
                    grid.add(&mut actors, index);
                    continue;
                }
                match (below(300) as u32, below(3)) {
                    (index, _) if actors[index].whereabouts == Whereabouts::Aside => {
                        grid.add(&mut actors, index)
                    }
                    (index, 0) => _ = grid.shift(&mut actors, index, to),
                    (index, _) => grid.remove(&mut actors, index),
                }
                let area = Area { centre, radius: [0.0, 2.0, 40.0, 4e12][below(4) as usize] };
                let free =
                    actors.iter().filter(|(_, actor)| actor.whereabouts != Whereabouts::Aside);
                let mut sorted: Vec<_> =
                    free.filter(|(_, actor)| area.contains(actor.position)).collect();
                sorted.sort_by_key(|(_, actor)| {
                    (distance(centre, actor.position).to_bits(), actor.birth)
                });
                nearest.begin(&grid, &actors, area);
                let given = std::iter::from_fn(|| nearest.next(&grid, &actors));
                assert!(given.eq(sorted.iter().map(|pair| pair.0)), "{origin}, step {step}");
            }
        }
    }
}
