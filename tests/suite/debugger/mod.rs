//! The server behind `loiter debug`. Its page is tested in a browser, by `.ci/debugger`.

mod client;
mod guards;
mod lives;
mod playing;
mod why_lives;
