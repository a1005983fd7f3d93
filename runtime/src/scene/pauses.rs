//! Rules that an actor may not fire yet, because of `COOLDOWN` or `RETRY`.

use crate::clock::{AT_ONCE, Time};
use crate::value::Word;

/// The actor, the rule, and the target, which is [`Word::NOTHING`] when the whole rule pauses.
type Key = (Word, u16, Word);

/// Sorted by key.
#[derive(Clone, Default)]
pub(crate) struct Pauses(Vec<(Key, Time)>);

impl Pauses {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn until(&self, actor: Word, rule: u16, target: Word) -> Time {
        self.find((actor, rule, target)).map_or(AT_ONCE, |at| self.0[at].1)
    }

    pub fn add(&mut self, key: Key, until: Time, now: Time) {
        if until <= now {
            return;
        }
        if self.0.len() == self.0.capacity() {
            self.0.retain(|pause| pause.1 > now);
        }
        match self.find(key) {
            Ok(at) => self.0[at].1 = self.0[at].1.max(until),
            Err(at) => self.0.insert(at, (key, until)),
        }
    }

    pub fn forget(&mut self, actor: Word) {
        self.0.retain(|pause| pause.0.0 != actor);
    }

    fn find(&self, key: Key) -> Result<usize, usize> {
        self.0.binary_search_by_key(&key, |pause| pause.0)
    }
}
