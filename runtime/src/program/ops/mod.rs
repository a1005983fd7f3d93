//! Instructions, lowered so that the commonest need no further looking up.

mod day;
pub(crate) mod lower;
pub(crate) mod registers;
pub(crate) mod run;
