//! The secret in the page's address. Every user of a computer can reach its ports.

use std::{fmt, io};

use constant_time_eq::constant_time_eq;

/// The first part of every path. It is no cookie, since a browser gives those to every port of a host.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| {
            io::Error::other(format!("cannot make a secret address for the page: {error}"))
        })?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    /// What follows the token in a path, if the path begins with it.
    pub fn unlock<'a>(&self, path: &'a str) -> Option<&'a str> {
        let path = path.strip_prefix('/')?;
        let (given, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
        // The time that a refusal takes must not tell how much of a guess was right.
        constant_time_eq(given.as_bytes(), self.0.as_bytes()).then_some(rest)
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
