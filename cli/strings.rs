//! `loiter strings`

use std::io;

use crate::Status;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn strings(_: &Arguments) -> io::Result<Status> {
    Err(io::Error::other("this command is not ready"))
}
