//! An answer, in a shape that each host turns into its own lists and objects.

use loiter_runtime::{ActorId, Holder, LocationId, Name, Site, Ticket, Value};

/// Each key of a record is one word, so that it is spelt alike in every host.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the variants' names and types say it all")]
pub enum Data {
    Nothing,
    Flag(bool),
    Count(usize),
    Words(String),
    /// One of the runtime's own words, such as a reason.
    Label(&'static str),
    Value(Value),
    Ticket(Ticket),
    /// It is shown as its place, such as `cafe.xlsx C9`.
    Site(Site),
    List(Vec<Data>),
    Record(Vec<(&'static str, Data)>),
}

macro_rules! record {
    ($($key:ident: $value:expr),* $(,)?) => {
        $crate::Data::Record(vec![$((stringify!($key), $crate::Data::from($value))),*])
    };
}
pub(crate) use record;

macro_rules! data_from {
    ($($type:ty => $make:expr,)*) => {$(
        impl From<$type> for Data {
            fn from(value: $type) -> Self {
                ($make)(value)
            }
        }
    )*};
}

data_from! {
    bool => Self::Flag,
    usize => Self::Count,
    String => Self::Words,
    &'static str => Self::Label,
    Value => Self::Value,
    Ticket => Self::Ticket,
    Site => Self::Site,
    f64 => |number| Self::Value(Value::Number(number)),
    Name => |name| Self::Value(Value::Symbol(name)),
    ActorId => |actor| Self::Value(Value::Actor(actor)),
    LocationId => |at| (at != LocationId::NOWHERE).then_some(Value::Location(at)).into(),
    &[Value] => |values: &[Value]| values.iter().copied().collect(),
    Holder => |holder| match holder {
        Holder::Actor(actor) => actor.into(),
        Holder::Location(location) => location.into(),
        _ => Self::Nothing,
    },
}

impl<T: Into<Self>> From<Option<T>> for Data {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nothing, Into::into)
    }
}

impl<T: Into<Self>> FromIterator<T> for Data {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
