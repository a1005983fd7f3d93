//! The live state of a world, as plain data that can be cloned. Nothing here runs a rule.

pub(crate) mod absences;
pub(crate) mod appraisal;
pub(crate) mod arena;
pub(crate) mod checks;
pub(crate) mod entities;
pub(crate) mod facts;
pub(crate) mod feelings;
pub(crate) mod heard;
pub(crate) mod life;
pub(crate) mod location;
pub(crate) mod member;
pub(crate) mod nearby;
pub(crate) mod needs;
pub(crate) mod news;
pub(crate) mod places;
pub(crate) mod pursuit;
pub(crate) mod reads;
pub(crate) mod room;
pub(crate) mod scene;
pub(crate) mod scenes;
pub(crate) mod senses;
pub(crate) mod shared;
mod visits;
pub(crate) mod walls;
pub(crate) mod watch;
