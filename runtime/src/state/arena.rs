//! Flat storage with generations. Its keys are narrow enough to sit inside a one-word value.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use crate::basics::handle::{KEY_MAX, Key};
use crate::basics::prefetch::prefetch;
use crate::format::v2::recording::Abandoned;
use crate::format::v2::save::Layout;
use crate::limits;

#[derive(Clone)]
pub(crate) struct Arena<T> {
    items: Vec<Option<T>>,
    generations: Vec<NonZeroU32>,
    /// For each item, a hash of the call that added it.
    marks: Vec<u32>,
    free: Vec<u32>,
    /// By index. The game may still hold those handles, so they must not come to mean something else.
    pub abandoned: FxHashMap<u32, Abandoned>,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        let (items, generations, marks, free, abandoned) = Default::default();
        Self { items, generations, marks, free, abandoned }
    }
}

impl<T> Arena<T> {
    /// `None` if the arena is full.
    pub fn insert(&mut self, item: T, mark: u32) -> Option<Key> {
        let index = self.free.pop().or_else(|| self.add_place())?;
        let generation = &mut self.generations[index as usize];
        // The very same call gets the same handle again, so that a game can roll back and play on alike.
        if let Some(latest) = self.abandoned.remove(&index)
            && latest != (Abandoned { generation: generation.get(), mark: Some(mark) })
        {
            let next = NonZeroU32::MIN.saturating_add(latest.generation.min(KEY_MAX - 1));
            *generation = next.max(*generation);
        }
        (self.items[index as usize], self.marks[index as usize]) = (Some(item), mark);
        Some(self.key(index))
    }

    /// Notes the handles that an arena has given out, and that this one, which replaces it, has yet to.
    pub fn succeed(&mut self, earlier: &Self) {
        let mut latest: FxHashMap<u32, Abandoned> =
            (0..earlier.places() as u32).map(|index| (index, earlier.latest(index))).collect();
        latest.extend(&earlier.abandoned);
        latest.retain(|&index, latest| {
            (index as usize) >= self.places() || self.latest(index).generation < latest.generation
        });
        latest.shrink_to_fit();
        self.abandoned = latest;
    }

    fn latest(&self, index: u32) -> Abandoned {
        let (generation, mark) =
            (self.key(index).generation.get(), self.at(index).map(|_| self.mark(index)));
        Abandoned { generation: generation - u32::from(mark.is_none()), mark }
    }

    pub fn mark(&self, index: u32) -> u32 {
        self.marks[index as usize]
    }

    fn add_place(&mut self) -> Option<u32> {
        let index = self.items.len();
        (index < limits::ENTITIES).then(|| {
            push_frugally(&mut self.items, None);
            push_frugally(&mut self.generations, NonZeroU32::MIN);
            push_frugally(&mut self.marks, 0);
            index as u32
        })
    }

    pub fn remove(&mut self, key: Key) -> Option<T> {
        self.get(key)?;
        // A place that has used up its generations is retired, so that no key ever comes back.
        if key.generation.get() < KEY_MAX {
            self.generations[key.index as usize] = key.generation.saturating_add(1);
            self.free.push(key.index);
        }
        self.items[key.index as usize].take()
    }

    pub fn get(&self, key: Key) -> Option<&T> {
        self.at(key.index).filter(|_| self.key(key.index) == key)
    }

    pub fn get_mut(&mut self, key: Key) -> Option<&mut T> {
        (self.generations.get(key.index as usize) == Some(&key.generation)).then_some(())?;
        self.at_mut(key.index)
    }

    pub fn at(&self, index: u32) -> Option<&T> {
        self.items.get(index as usize)?.as_ref()
    }

    pub fn at_mut(&mut self, index: u32) -> Option<&mut T> {
        self.items.get_mut(index as usize)?.as_mut()
    }

    /// Fetches ahead all that [`get`](Self::get) reads.
    #[inline]
    pub fn prefetch(&self, index: u32) {
        self.items.get(index as usize).into_iter().for_each(prefetch);
        self.generations.get(index as usize).into_iter().for_each(prefetch);
    }

    /// The key of the item at `index`.
    pub fn key(&self, index: u32) -> Key {
        Key { index, generation: self.generations[index as usize] }
    }

    #[cfg(feature = "explore")]
    pub fn has_lost_any(&self) -> bool {
        !self.free.is_empty()
    }

    pub fn layout(&self) -> Layout {
        let generations = self.generations.iter().map(|generation| generation.get()).collect();
        Layout { generations, marks: self.marks.clone(), free: self.free.clone() }
    }

    /// `None` if the layout and the items do not go together.
    pub fn rebuild(
        Layout { generations, marks, free }: &Layout,
        items: Vec<(Key, T)>,
    ) -> Option<Self> {
        (generations.len() <= limits::ENTITIES && marks.len() == generations.len()).then_some(())?;
        let generations = generations
            .iter()
            .map(|&generation| NonZeroU32::new(generation).filter(|_| generation <= KEY_MAX));
        let generations: Vec<NonZeroU32> = generations.collect::<Option<_>>()?;
        let mut is_taken = vec![false; generations.len()];
        for index in free.iter().copied().chain(items.iter().map(|item| item.0.index)) {
            (!std::mem::replace(is_taken.get_mut(index as usize)?, true)).then_some(())?;
        }
        let mut arena = Self {
            items: generations.iter().map(|_| None).collect(),
            generations,
            marks: marks.clone(),
            free: free.clone(),
            abandoned: FxHashMap::default(),
        };
        for (key, item) in items {
            (arena.key(key.index) == key).then_some(())?;
            arena.items[key.index as usize] = Some(item);
        }
        Some(arena)
    }

    pub fn has_room_for(&self, more: usize) -> bool {
        self.places() - self.free.len() + more <= limits::ENTITIES
    }

    /// How many places there are, taken or not.
    pub fn places(&self) -> usize {
        self.items.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.items).filter_map(|(index, item)| Some((index, item.as_ref()?)))
    }
}

/// For the runtime's own links, which never outlive their item.
impl<T> Index<u32> for Arena<T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        self.at(index).expect("links are cut before an item is removed")
    }
}

impl<T> IndexMut<u32> for Arena<T> {
    fn index_mut(&mut self, index: u32) -> &mut T {
        self.at_mut(index).expect("links are cut before an item is removed")
    }
}

/// Makes room for `more`, growing by a sixteenth: doubling would waste up to half of a world's memory.
pub(crate) fn reserve_frugally<T>(items: &mut Vec<T>, more: usize) {
    if items.capacity() - items.len() < more {
        items.reserve_exact(more.max(items.len() / 16));
    }
}

pub(crate) fn push_frugally<T>(items: &mut Vec<T>, item: T) {
    reserve_frugally(items, 1);
    items.push(item);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reused_place_refuses_the_old_key() {
        let mut arena = Arena::default();
        let old = arena.insert('a', 1).unwrap();
        assert_eq!(arena.remove(old), Some('a'));
        let new = arena.insert('b', 1).unwrap();
        assert_eq!((new.index, arena.get(old), arena.get(new)), (old.index, None, Some(&'b')));
        assert_eq!(arena.remove(old), None);
    }

    #[test]
    fn a_place_is_retired_before_its_generation_wraps() {
        let mut arena = Arena::default();
        arena.insert('a', 1);
        arena.generations[0] = NonZeroU32::new(KEY_MAX).unwrap();
        let last = arena.key(0);
        arena.remove(last);
        assert_eq!(arena.insert('b', 1).unwrap().index, 1);
        assert_eq!(arena.get(last), None);
    }
}
