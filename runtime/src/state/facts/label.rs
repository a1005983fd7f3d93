//! What a holder knows about one of its tables.

use crate::basics::name::Name;
use crate::format::{Kind, Relation, Scope};

/// A table's name and the shape of its rows, in 40 bits.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Label(pub(super) u64);

impl Label {
    pub(super) const BITS: u32 = 40;
    const PROPS: u64 = 1 << 32;
    const COUNTER: u64 = 1 << 33;
    const ARITY_SHIFT: u32 = 34;

    pub fn of(relation: &Relation) -> Self {
        let flag = |is_set: bool, bit: u64| if is_set { bit } else { 0 };
        Self(
            u64::from(relation.name.to_bits())
                | flag(relation.scope == Scope::Prop, Self::PROPS)
                | flag(relation.is_counter(), Self::COUNTER)
                | u64::from(relation.arity) << Self::ARITY_SHIFT,
        )
    }

    /// Enough of a label to find its table by.
    #[inline(always)]
    pub fn named(name: Name, scope: Scope) -> Self {
        Self(u64::from(name.to_bits()) | if scope == Scope::Prop { Self::PROPS } else { 0 })
    }

    /// What tells it from the holder's other tables. A kind of prop may share its name with a fact.
    #[inline]
    pub(super) fn key(self) -> u64 {
        self.0 & (Self::COUNTER - 1)
    }

    pub fn name(self) -> Name {
        Name::from_bits(self.0 as u32)
    }

    pub fn is_of_props(self) -> bool {
        self.0 & Self::PROPS != 0
    }

    pub fn is_counter(self) -> bool {
        self.0 & Self::COUNTER != 0
    }

    pub fn arity(self) -> usize {
        (self.0 >> Self::ARITY_SHIFT) as usize
    }

    /// A counter's row ends with its value, and a fact without arguments has one word of padding.
    pub fn width(self) -> usize {
        (self.arity() + usize::from(self.is_counter())).max(1)
    }

    /// As much of its relation as it knows, for a holder of this scope.
    pub fn relation(self, scope: Scope) -> Relation {
        Relation {
            name: self.name(),
            arity: self.arity() as u8,
            scope: if self.is_of_props() { Scope::Prop } else { scope },
            kind: if self.is_counter() { Kind::Counter { unchanged: 0.0 } } else { Kind::Fact },
            declared: true,
        }
    }
}
