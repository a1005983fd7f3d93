//! Values as the game sees them, and the one-word form that the runtime works with.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::handle::{ActorId, KEY_BITS, KEY_MAX, Key, LocationId, Owner, PropId};
use super::name::{Name, TextId};
use super::spot::Spot;

/// An argument of a fact or an action.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A finite number.
    Number(f64),
    /// A bare word, such as `soup`.
    Symbol(Name),
    /// A text in quotes.
    Text(TextId),
    /// An actor.
    Actor(ActorId),
    /// A prop.
    Prop(PropId),
    /// A location, as a place to visit.
    Location(LocationId),
    /// A point to stand on.
    Point(Spot),
}

macro_rules! value_from {
    ($($variant:ident($type:ty)),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

value_from!(
    Number(f64),
    Symbol(Name),
    Text(TextId),
    Actor(ActorId),
    Prop(PropId),
    Location(LocationId),
    Point(Spot)
);

/// A value in 64 bits. Numbers are finite, which leaves the bit patterns of NaN for everything else.
/// Equal values have equal bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Word(pub u64);

const PAYLOAD_BITS: u32 = 48;
const SYMBOL: u64 = 0xfff1;
const TEXT: u64 = 0xfff2;
const ACTOR: u64 = 0xfff3;
const PROP: u64 = 0xfff4;
const PLACE: u64 = 0xfff5;
/// It takes all the tags from this one up.
const POINT: u64 = 0xfff8;

/// What `+=` leaves in a counter. It is rounded to nine decimal places, so that ten times 0.1 is 1.
#[inline]
pub(crate) fn counter_sum(value: f64, amount: f64) -> f64 {
    // A larger number has no ninth decimal place.
    const LARGEST_ROUNDED: f64 = 9e6;
    let sum = value + amount;
    if sum.abs() < LARGEST_ROUNDED { (sum * 1e9).round_ties_even() / 1e9 } else { sum }
}

#[allow(missing_docs, reason = "it is public only for `explore`")]
impl Word {
    /// No value yet. It is never stored in a fact.
    pub const NOTHING: Self = Self(u64::MAX);
    pub const ZERO: Self = Self(0);

    pub fn number(number: f64) -> Option<Self> {
        // Adding zero turns -0 into 0.
        number.is_finite().then_some(Self((number + 0.0).to_bits()))
    }

    pub const fn symbol(name: Name) -> Self {
        Self::tagged(SYMBOL, name.to_bits() as u64)
    }

    pub const fn text(text: TextId) -> Self {
        Self::tagged(TEXT, text.to_bits())
    }

    pub const fn actor(actor: ActorId) -> Self {
        Self::tagged(ACTOR, actor.to_bits())
    }

    pub const fn prop(prop: PropId) -> Self {
        Self::tagged(PROP, prop.to_bits())
    }

    pub const fn place(location: LocationId) -> Self {
        Self::tagged(PLACE, location.to_bits())
    }

    pub const fn point(spot: Spot) -> Self {
        Self::tagged(POINT, spot.to_bits())
    }

    /// `None` for a number that is not finite.
    pub fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Number(number) => Self::number(number),
            Value::Symbol(name) => Some(Self::symbol(name)),
            Value::Text(text) => Some(Self::text(text)),
            Value::Actor(actor) => Some(Self::actor(actor)),
            Value::Prop(prop) => Some(Self::prop(prop)),
            Value::Location(location) => Some(Self::place(location)),
            Value::Point(spot) => Some(Self::point(spot)),
        }
    }

    /// Whether these bits stand for anything.
    pub(crate) fn is_sound(self) -> bool {
        self == Self::NOTHING || Self::from_value(self.to_value()) == Some(self)
    }

    #[inline(always)]
    pub fn to_value(self) -> Value {
        match self.tag() {
            SYMBOL => Value::Symbol(Name::from_bits(self.0 as u32)),
            TEXT => Value::Text(TextId::from_bits(self.0)),
            ACTOR => Value::Actor(ActorId(self.key())),
            PROP => Value::Prop(PropId(self.key())),
            PLACE => Value::Location(LocationId(self.key())),
            POINT.. if self != Self::NOTHING => Value::Point(Spot::from_bits(self.0)),
            _ => Value::Number(self.as_number().unwrap_or(0.0)),
        }
    }

    #[inline]
    pub fn as_number(self) -> Option<f64> {
        (self.0 < SYMBOL << PAYLOAD_BITS).then_some(f64::from_bits(self.0))
    }

    pub(crate) fn as_symbol(self) -> Option<Name> {
        (self.tag() == SYMBOL).then(|| Name::from_bits(self.0 as u32))
    }

    pub fn as_actor(self) -> Option<ActorId> {
        (self.tag() == ACTOR).then(|| ActorId(self.key()))
    }

    pub fn as_prop(self) -> Option<PropId> {
        (self.tag() == PROP).then(|| PropId(self.key()))
    }

    pub fn as_place(self) -> Option<LocationId> {
        (self.tag() == PLACE).then(|| LocationId(self.key()))
    }

    pub fn as_point(self) -> Option<Spot> {
        (self.tag() >= POINT && self != Self::NOTHING).then(|| Spot::from_bits(self.0))
    }

    pub fn is_entity(self) -> bool {
        matches!(self.tag(), ACTOR | PROP | PLACE)
    }

    /// An actor or a place, as a holder of facts.
    pub(crate) fn as_owner(self) -> Option<Owner> {
        let of_actor = self.as_actor().map(|actor| Owner::of_actor(actor.0.index));
        of_actor.or(self.as_place().map(|place| Owner::of_location(place.0.index)))
    }

    /// Whether both are actors, props or places.
    pub(crate) fn is_like(self, entity: Self) -> bool {
        self.tag() == entity.tag()
    }

    /// An entity of the same kind that no world has.
    pub(crate) fn stale(self) -> Self {
        Self::tagged(self.tag(), LocationId::NOWHERE.to_bits())
    }

    /// The index of an actor or a prop.
    #[cfg(feature = "explore")]
    pub fn index(self) -> usize {
        self.key().index as usize
    }

    /// The key of an entity.
    #[inline]
    pub(crate) fn key(self) -> Key {
        let generation = NonZeroU32::new((self.0 >> KEY_BITS) as u32 & KEY_MAX);
        Key { index: self.0 as u32 & KEY_MAX, generation: generation.unwrap_or(NonZeroU32::MIN) }
    }

    const fn tagged(tag: u64, payload: u64) -> Self {
        Self(tag << PAYLOAD_BITS | payload)
    }

    const fn tag(self) -> u64 {
        self.0 >> PAYLOAD_BITS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_value_survives_packing() {
        let last = (1 << 48) - 2;
        let values = [
            Value::Number(f64::MIN),
            Value::Number(f64::MAX),
            Value::Number(-5e-324),
            Value::Symbol(Name::from_bits(u32::MAX)),
            Value::Text(TextId::from_bits(u64::MAX)),
            Value::Actor(ActorId::from_bits(last)),
            Value::Prop(PropId::from_bits(last)),
            Value::Location(LocationId::from_bits(last)),
            Value::Point(Spot::new([8_000.0; 3]).unwrap()),
            Value::Point(Spot::new([-8_000.0, 0.125, 0.0]).unwrap()),
            Value::Point(Spot::from_bits(u64::MAX)),
        ];
        for value in values {
            assert_eq!(Word::from_value(value).unwrap().to_value(), value);
        }
    }

    #[test]
    fn numbers_are_finite_and_zero_has_no_sign() {
        assert_eq!(Word::number(-0.0), Some(Word::ZERO));
        assert_eq!(Word::number(f64::NEG_INFINITY), None);
        assert_eq!(Word::number(f64::NAN), None);
    }
}
