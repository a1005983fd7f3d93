//! Every actor and location by the squares of ground that it is on, for `.near` and signals.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::news::Topic;
use crate::basics::draw::mix;
use crate::basics::few::Few;
use crate::basics::geometry::Flat;
use crate::basics::prefetch::prefetch;
use crate::basics::value::Word;

const SQUARE_METRES: f64 = 16.0;
/// News is of one square, of 8 by 8 of them, of 64 by 64, or of all. These are the powers of two.
const NEWS_SCALES: [u32; 4] = [0, 3, 6, 63];
/// A scene waits for news at the finest scale at which its patch has no more parts than these.
const FEW_TOPICS: f64 = 16.0;

/// It is kept only in a world that has use for it.
#[derive(Clone, Default)]
pub(crate) struct Nearby {
    squares: FxHashMap<[u64; 2], Vec<Word>>,
    /// Each with its position in the list of each of its squares, so that leaving a crowd takes no search.
    patches: FxHashMap<Word, (Patch, SmallVec<[u32; 2]>)>,
}

/// A rectangle of squares. They are counted from beyond the furthest position, so none is negative.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Patch([u64; 2], [u64; 2]);

impl Nearby {
    /// With `None` it is taken out. Gives where it was.
    pub fn file(&mut self, thing: Word, patch: Option<Patch>) -> Option<Patch> {
        let before = self.patches.get(&thing).map(|filed| filed.0);
        if before != patch {
            self.take_out(thing);
            if let Some(patch) = patch {
                let positions = patch.squares().map(|square| {
                    let things = self.squares.entry(square).or_default();
                    things.push(thing);
                    things.len() as u32 - 1
                });
                self.patches.insert(thing, (patch, positions.collect()));
            }
        }
        before
    }

    /// Lists of all that may be in a patch, in no set order. A thing may be in several.
    pub fn around(&self, patch: Patch) -> Few<&[Word]> {
        let mut lists = Few::new();
        if patch.size() <= self.squares.len() as f64 {
            lists.extend(patch.squares().filter_map(|it| Some(&self.squares.get(&it)?[..])));
        } else {
            lists.extend(self.squares.iter().filter(|it| patch.has(*it.0)).map(|it| &it.1[..]));
        }
        lists.iter().copied().for_each(prefetch);
        lists
    }

    fn take_out(&mut self, thing: Word) {
        let Some((patch, positions)) = self.patches.remove(&thing) else { return };
        for (square, position) in patch.squares().zip(positions) {
            let things = self.squares.entry(square).or_default();
            things.swap_remove(position as usize);
            let moved = things.get(position as usize).and_then(|it| self.patches.get_mut(it));
            if let Some((patch, positions)) = moved {
                positions[patch.number_of(square)] = position;
            } else if things.is_empty() {
                self.squares.remove(&square);
            }
        }
    }
}

impl Patch {
    pub fn between(one: Flat, other: Flat) -> Self {
        const FURTHEST: f64 = (1_u64 << 40) as f64;
        let square = |metres: f64| {
            ((metres / SQUARE_METRES).floor().clamp(-FURTHEST, FURTHEST) + FURTHEST) as u64
        };
        let corner = |pick: fn(f64, f64) -> f64| [0, 1].map(|it| square(pick(one[it], other[it])));
        Self(corner(f64::min), corner(f64::max))
    }

    pub fn around(centre: Flat, metres: f64) -> Self {
        // The margin covers rounding in the distance of a point on the very edge.
        let reach = metres.max(0.0) + 0.001;
        Self::between(centre.map(|it| it - reach), centre.map(|it| it + reach))
    }

    /// What to follow, to hear of all that moves in it.
    pub fn topics_to_follow(self) -> impl Iterator<Item = Topic> {
        let scale = NEWS_SCALES.into_iter().find(|&it| self.scaled(it).size() <= FEW_TOPICS);
        scale.into_iter().flat_map(move |scale| self.topics(scale))
    }

    /// What there is news of when something in it moves.
    pub fn topics_to_tell(self) -> impl Iterator<Item = Topic> {
        NEWS_SCALES.into_iter().flat_map(move |scale| self.topics(scale))
    }

    /// The finest of those for one point.
    pub fn topic_at(point: Flat) -> Topic {
        topic(0, Self::between(point, point).0)
    }

    fn topics(self, scale: u32) -> impl Iterator<Item = Topic> {
        self.scaled(scale).squares().map(move |square| topic(scale, square))
    }

    fn scaled(self, scale: u32) -> Self {
        Self(self.0.map(|it| it >> scale), self.1.map(|it| it >> scale))
    }

    pub fn size(self) -> f64 {
        [0, 1].map(|axis| (self.1[axis] - self.0[axis] + 1) as f64).iter().product()
    }

    fn has(self, square: [u64; 2]) -> bool {
        (0..2).all(|axis| (self.0[axis]..=self.1[axis]).contains(&square[axis]))
    }

    /// Where one of its squares comes among [`squares`](Self::squares).
    fn number_of(self, [x, y]: [u64; 2]) -> usize {
        ((x - self.0[0]) * (self.1[1] - self.0[1] + 1) + y - self.0[1]) as usize
    }

    pub fn squares(self) -> impl Iterator<Item = [u64; 2]> {
        (self.0[0]..=self.1[0]).flat_map(move |x| (self.0[1]..=self.1[1]).map(move |y| [x, y]))
    }
}

/// Two that share a number only wake someone for nothing.
fn topic(scale: u32, [x, y]: [u64; 2]) -> Topic {
    Topic::Ground(mix(mix(x ^ u64::from(scale) << 56) ^ y) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_has_just_those_whose_latest_patch_overlaps_it() {
        let patch = |seed: u64| {
            let metres = |part: u64| (mix(4 * seed + part) % 70) as f64 - 35.0;
            Patch::between([metres(0), metres(1)], [metres(2), metres(3)])
        };
        let (mut nearby, mut latest) = (Nearby::default(), [None; 30]);
        for step in 0..2000 {
            let (thing, to) = (mix(step) % 30, (step % 5 > 0).then(|| patch(step)));
            let before = std::mem::replace(&mut latest[thing as usize], to);
            assert!(nearby.file(Word(thing), to) == before);
            let asked = patch(step + 10_000);
            let mut found: Vec<u64> = nearby.around(asked).concat().iter().map(|it| it.0).collect();
            found.sort_unstable();
            let filed = (0..).zip(latest).filter_map(|(thing, patch)| Some((thing, patch?)));
            let wanted = filed.flat_map(|(thing, patch)| {
                patch.squares().filter(|&square| asked.has(square)).map(move |_| thing)
            });
            assert_eq!(found, wanted.collect::<Vec<u64>>());
        }
        (0..30).for_each(|thing| _ = nearby.file(Word(thing), None));
        assert!(nearby.squares.is_empty());
    }
}
