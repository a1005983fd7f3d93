//! Routines, places, the day and the unseen.

mod chaos;
mod mistakes;
mod playing;
mod rehearsing;
mod staging;
mod town;
mod village;
mod writing;
