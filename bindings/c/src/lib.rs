//! The runtime as a C library. It translates calls and results, and decides nothing.
//!
//! The comments on public items become `include/loiter.h`, so they speak C. The opening of that header
//! (in `cbindgen.toml`) is the safety contract of every function.

// The header lists the functions in this order.
mod status;

mod ids;
mod program;

mod language;

mod world;

mod events;
mod lines;
mod population;
mod reason;
mod survey;
mod vacancies;

mod day;
mod places;
mod routines;
mod senses;
mod under_way;
mod unseen;

mod facts;
mod feelings;
mod keys;
mod saves;

mod replay;
mod why;

mod lent;
mod pointers;
mod strings;
mod value;
