//! What the game holds on to: handles for the things in a world, and tickets for actions.

use std::fmt;
use std::num::NonZeroU32;

/// Bits of an index, and of a generation. Together they fit in a fact's argument.
pub(crate) const KEY_BITS: u32 = 24;
pub(crate) const KEY_MAX: u32 = (1 << KEY_BITS) - 1;

/// A place in an arena, and which of that place's tenants is meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub index: u32,
    pub generation: NonZeroU32,
}

impl Key {
    pub const fn to_bits(self) -> u64 {
        (self.generation.get() as u64) << KEY_BITS | self.index as u64
    }

    /// Bits that no key has give a key that no arena has.
    pub const fn from_bits(bits: u64) -> Self {
        let generation = match NonZeroU32::new((bits >> KEY_BITS) as u32) {
            Some(generation) if bits >> (2 * KEY_BITS) == 0 => generation,
            _ => return Self { index: KEY_MAX, generation: NonZeroU32::MIN },
        };
        Self { index: bits as u32 & KEY_MAX, generation }
    }
}

macro_rules! handle {
    ($name:ident, $what:literal) => {
        #[doc = concat!("A handle for ", $what, " of the [`World`](crate::World) that gave it out.")]
        ///
        /// It is never given out again, so using it after the removal is always an error.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) Key);

        impl $name {
            /// A small number that no other living handle of this type has: an index for the
            /// game's own arrays. It is used again after a removal.
            pub const fn index(self) -> usize {
                self.0.index as usize
            }

            /// The handle as a number, which is never 0.
            pub const fn to_bits(self) -> u64 {
                self.0.to_bits()
            }

            /// The handle that gave this number. Any other number gives a stale handle.
            pub const fn from_bits(bits: u64) -> Self {
                Self(Key::from_bits(bits))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({}v{})", stringify!($name), self.0.index, self.0.generation)
            }
        }
    };
}

handle!(ActorId, "an actor");
handle!(PropId, "a prop");
handle!(LocationId, "a location");

impl LocationId {
    /// The `location` of the events of a routine. No world has a location with this handle.
    pub const NOWHERE: Self = Self::from_bits(0);
}

/// A location or an actor, by its index. Either can have facts, and a scene of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Owner(u32);

impl Owner {
    pub const fn of_location(index: u32) -> Self {
        Self(index)
    }

    pub const fn of_actor(index: u32) -> Self {
        Self(1 << KEY_BITS | index)
    }

    #[inline]
    pub const fn is_actor(self) -> bool {
        self.0 >> KEY_BITS & 1 == 1
    }

    #[inline]
    pub const fn index(self) -> u32 {
        self.0 & KEY_MAX
    }

    #[inline]
    pub fn location(self) -> Option<u32> {
        (!self.is_actor()).then_some(self.0)
    }
}

/// Stands for one started action. It is never used again, and gets exactly one outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(u64);

impl Ticket {
    /// The bits of a serial number. The bit above them is set if an actor owns the scene.
    pub(crate) const SERIAL_BITS: u32 = 38;
    const OF_ACTOR: u32 = KEY_BITS + Self::SERIAL_BITS;

    /// A ticket holds its scene's owner, so a report goes straight to the scene.
    pub(crate) const fn new(owner: Owner, serial: u64) -> Self {
        Self(
            (owner.is_actor() as u64) << Self::OF_ACTOR | serial << KEY_BITS | owner.index() as u64,
        )
    }

    #[inline]
    pub(crate) const fn owner(self) -> Owner {
        Owner(((self.0 >> Self::OF_ACTOR) as u32 & 1) << KEY_BITS | self.0 as u32 & KEY_MAX)
    }

    pub(crate) const fn serial(self) -> u64 {
        self.0 >> KEY_BITS & ((1 << Self::SERIAL_BITS) - 1)
    }

    /// The ticket that the same scene gives out after this one.
    #[inline]
    pub(crate) const fn next(self) -> Self {
        Self(self.0 + (1 << KEY_BITS))
    }

    /// The ticket as a number, which is never 0.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// A number for JSON, whose readers round off what needs over 53 bits. Those of routines are below 0.
    #[doc(hidden)]
    pub const fn to_short_number(self) -> i64 {
        let number = (self.0 & !(1 << Self::OF_ACTOR)) as i64;
        if self.owner().is_actor() { -number } else { number }
    }

    /// The ticket that gave this number.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}
