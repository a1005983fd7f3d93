//! Puts what happens into words and JSON.

pub(crate) mod json;
pub(crate) mod narrate;
pub(crate) mod why;
mod why_not_cast;
pub(crate) mod why_places;
pub(crate) mod why_there;
