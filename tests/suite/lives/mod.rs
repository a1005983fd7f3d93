//! Routines, places, the day and the unseen.

mod checks;
mod mistakes;
mod playing;
mod rehearsing;
mod staging;
mod village;
mod writing;
