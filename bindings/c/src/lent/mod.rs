//! The structs that are lent to the game, and the lists that hold them meanwhile. They know nothing of calls.

pub(crate) mod events;
pub(crate) mod facts;
pub(crate) mod lines;
pub(crate) mod saves;
pub(crate) mod survey;
pub(crate) mod under_way;
pub(crate) mod vacancies;
pub(crate) mod why;
