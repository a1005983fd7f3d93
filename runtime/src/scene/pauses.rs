//! Rules that an actor may not fire yet, because of `COOLDOWN` or `RETRY`.

use crate::clock::{AT_ONCE, Time};
use crate::value::Word;

/// The actor, the rule, and the target, which is [`Word::NOTHING`] when the whole rule pauses.
pub(crate) type Paused = (Word, u16, Word);

/// Most scenes never have any, and spend one word on that.
#[derive(Clone, Default)]
pub(crate) struct Pauses(Option<Box<Sorted>>);

#[derive(Clone, Default)]
struct Sorted(Vec<(Paused, Time)>);

impl Pauses {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.as_ref().is_none_or(|pauses| pauses.0.is_empty())
    }

    pub fn until(&self, actor: Word, rule: u16, target: Word) -> Time {
        let Some(pauses) = &self.0 else { return AT_ONCE };
        pauses.find((actor, rule, target)).map_or(AT_ONCE, |at| pauses.0[at].1)
    }

    pub fn add(&mut self, key: Paused, until: Time, now: Time) {
        if until <= now {
            return;
        }
        let pauses = self.0.get_or_insert_default();
        if pauses.0.len() == pauses.0.capacity() {
            pauses.0.retain(|pause| pause.1 > now);
        }
        match pauses.find(key) {
            Ok(at) => pauses.0[at].1 = pauses.0[at].1.max(until),
            Err(at) => pauses.0.insert(at, (key, until)),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Paused, Time)> {
        self.0.iter().flat_map(|pauses| &pauses.0)
    }

    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|pauses| pauses.0.clear());
    }

    pub fn forget(&mut self, actor: Word) {
        self.0.iter_mut().for_each(|pauses| pauses.0.retain(|pause| pause.0.0 != actor));
    }
}

impl Sorted {
    fn find(&self, key: Paused) -> Result<usize, usize> {
        self.0.binary_search_by_key(&key, |pause| pause.0)
    }
}
