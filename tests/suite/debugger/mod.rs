//! The server behind `loiter debug`. Its page is tested in a browser, by `.ci/debugger`.

mod choices;
mod client;
mod editing;
mod findings;
mod guards;
mod lives;
mod meddling;
mod playing;
mod tables;
mod why_lives;
