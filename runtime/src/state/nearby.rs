//! Every actor and location by the squares of ground that it is on, for `.near` and signals.

use rustc_hash::{FxHashMap, FxHashSet};

use super::news::Topic;
use crate::basics::draw::mix;
use crate::basics::geometry::Flat;
use crate::basics::value::Word;

const SQUARE_METRES: f64 = 16.0;
/// News is of one square, of 8 by 8 of them, of 64 by 64, or of all. These are the powers of two.
const NEWS_SCALES: [u32; 4] = [0, 3, 6, 63];
/// A scene waits for news at the finest scale at which its patch has no more parts than these.
const FEW_TOPICS: f64 = 16.0;

/// It is kept only in a world that has use for it.
#[derive(Clone, Default)]
pub(crate) struct Nearby {
    squares: FxHashMap<[u64; 2], FxHashSet<Word>>,
    patches: FxHashMap<Word, Patch>,
}

/// A rectangle of squares. They are counted from beyond the furthest position, so none is negative.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Patch([u64; 2], [u64; 2]);

impl Nearby {
    /// With `None` it is taken out. Gives where it was.
    pub fn file(&mut self, thing: Word, patch: Option<Patch>) -> Option<Patch> {
        let before = match patch {
            Some(patch) => self.patches.insert(thing, patch),
            None => self.patches.remove(&thing),
        };
        if before != patch {
            for square in before.into_iter().flat_map(Patch::squares) {
                let things = self.squares.entry(square).or_default();
                if things.remove(&thing) && things.is_empty() {
                    self.squares.remove(&square);
                }
            }
            for square in patch.into_iter().flat_map(Patch::squares) {
                self.squares.entry(square).or_default().insert(thing);
            }
        }
        before
    }

    /// Visits all that may be in a patch, in no set order, and some of it more than once.
    pub fn visit(&self, patch: Patch, mut visit: impl FnMut(Word)) {
        let mut open = |things: &FxHashSet<Word>| things.iter().copied().for_each(&mut visit);
        if patch.size() <= self.squares.len() as f64 {
            patch.squares().filter_map(|square| self.squares.get(&square)).for_each(open);
        } else {
            self.squares.iter().filter(|it| patch.has(*it.0)).for_each(|it| open(it.1));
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

    pub fn squares(self) -> impl Iterator<Item = [u64; 2]> {
        (self.0[0]..=self.1[0]).flat_map(move |x| (self.0[1]..=self.1[1]).map(move |y| [x, y]))
    }
}

/// Two that share a number only wake someone for nothing.
fn topic(scale: u32, [x, y]: [u64; 2]) -> Topic {
    Topic::Ground(mix(mix(x ^ u64::from(scale) << 56) ^ y) as u32)
}
