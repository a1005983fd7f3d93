//! Arguments and positions, in both directions.

use loiter_runtime::{ActorId, LocationId, Name, PropId, Spot, TextId, Value};

use crate::ids::{Handle, LoiterActor, LoiterLocation, LoiterName, LoiterProp, LoiterText};
use crate::status::{Failure, Outcome};

/// A position in metres, or a direction. Any axis may be up.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LoiterVector {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A point that a script has found. loiter_point_position says where it is.
pub type LoiterPoint = u64;

/// Which member of a LoiterPayload holds the value.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum LoiterValueKind {
    /// None does. In a pattern, it matches anything.
    Any = 0,
    Number = 1,
    Symbol = 2,
    Text = 3,
    Actor = 4,
    Prop = 5,
    Location = 6,
    Point = 7,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union LoiterPayload {
    pub number: f64,
    pub symbol: LoiterName,
    pub text: LoiterText,
    pub actor: LoiterActor,
    pub prop: LoiterProp,
    pub location: LoiterLocation,
    pub point: LoiterPoint,
}

/// An argument of an action, a modifier or a fact. The functions at the end of this file make them.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LoiterValue {
    /// A LoiterValueKind.
    pub kind: u32,
    /// Set it to 0.
    pub reserved: u32,
    pub r#as: LoiterPayload,
}

impl From<LoiterVector> for [f64; 3] {
    fn from(LoiterVector { x, y, z }: LoiterVector) -> Self {
        [x, y, z]
    }
}

impl From<[f64; 3]> for LoiterVector {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Value> for LoiterValue {
    #[inline]
    fn from(value: Value) -> Self {
        use LoiterValueKind as Kind;
        let mut payload = LoiterPayload { text: 0 };
        let kind;
        match value {
            Value::Number(number) => (kind, payload.number) = (Kind::Number, number),
            Value::Symbol(name) => (kind, payload.symbol) = (Kind::Symbol, name.to_bits()),
            Value::Text(text) => (kind, payload.text) = (Kind::Text, text.to_bits()),
            Value::Actor(actor) => (kind, payload.actor) = (Kind::Actor, actor.to_c()),
            Value::Prop(prop) => (kind, payload.prop) = (Kind::Prop, prop.to_c()),
            Value::Location(place) => (kind, payload.location) = (Kind::Location, place.to_c()),
            Value::Point(spot) => (kind, payload.point) = (Kind::Point, spot.to_bits()),
            _ => kind = Kind::Any,
        }
        Self { kind: kind as u32, reserved: 0, r#as: payload }
    }
}

impl LoiterValue {
    /// `None` matches anything.
    pub(crate) fn to_pattern(self) -> Outcome<Option<Value>> {
        use LoiterValueKind::{Actor, Any, Location, Number, Point, Prop, Symbol, Text};
        let kind =
            [Any, Number, Symbol, Text, Actor, Prop, Location, Point].get(self.kind as usize);
        let kind = kind.ok_or_else(|| Failure::unknown(self.kind, "LoiterValueKind"))?;
        if self.reserved != 0 {
            return Err(Failure::bad_argument("a value's `reserved` must be 0".into()));
        }
        // SAFETY: the kind says which member the game has set, and any bits will do for any member.
        Ok(Some(unsafe {
            match kind {
                Any => return Ok(None),
                Number => Value::Number(self.r#as.number),
                Symbol => Value::Symbol(Name::from_bits(self.r#as.symbol)),
                Text => Value::Text(TextId::from_bits(self.r#as.text)),
                Actor => Value::Actor(ActorId::from_c(self.r#as.actor)?),
                Prop => Value::Prop(PropId::from_c(self.r#as.prop)?),
                Location => Value::Location(LocationId::from_c(self.r#as.location)?),
                Point => Value::Point(Spot::from_bits(self.r#as.point)),
            }
        }))
    }

    pub(crate) fn to_value(self) -> Outcome<Value> {
        self.to_pattern()?.ok_or_else(|| {
            Failure::bad_argument(
                "only a pattern may have an argument that matches anything".into(),
            )
        })
    }
}
