//! Instructions, lowered so that the commonest need no further looking up.

pub(crate) mod lower;
pub(crate) mod registers;
pub(crate) mod run;
