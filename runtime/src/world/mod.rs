//! The one object that a game talks to. Each file has some of its calls.

pub(crate) mod core;
mod day;
mod despawn;
mod holding;
mod news;
mod offers;
mod routines;
mod sight;
mod ticks;
mod unseen;
pub(crate) mod facts;
mod feelings;
mod moving;
mod playing;
mod population;
pub(crate) mod recorder;
mod recording;
pub(crate) mod requests;
pub(crate) mod save;
pub(crate) mod survey;
pub(crate) mod vacancies;
mod waking;
