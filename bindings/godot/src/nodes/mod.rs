//! The nodes that make their parents into locations, props and actors.

mod actor;
mod link;
mod location;
mod prop;

pub use actor::LoiterActor;
pub use link::{PARTICIPANTS, Participant, WORLDS, world_of};
pub use location::LoiterLocation;
pub use prop::LoiterProp;
