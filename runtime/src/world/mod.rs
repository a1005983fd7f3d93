//! The one object that a game talks to. Each file has some of its calls.

pub(crate) mod core;
mod day;
mod despawn;
pub(crate) mod facts;
mod feelings;
mod holding;
mod keys;
mod moving;
mod news;
mod offers;
mod overdue;
#[cfg(feature = "explore")]
pub(crate) mod overheard;
mod playing;
mod population;
mod queues;
pub(crate) mod recorder;
mod recording;
pub(crate) mod requests;
mod routines;
pub(crate) mod save;
mod senses;
mod sifting;
mod sight;
mod signals;
pub(crate) mod survey;
mod ticks;
pub(crate) mod under_way;
mod unseen;
pub(crate) mod vacancies;
mod waiting;
mod waking;
