//! `loiter replay`

use std::io;

use crate::Status;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn replay(_: &Arguments) -> io::Result<Status> {
    Err(io::Error::other("this command is not ready"))
}
