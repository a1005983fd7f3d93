//! Notices that files have been saved, for every tool that watches them.
//!
//! It compares sizes and dates and asks the system for no events, since those miss saves to a network
//! drive, and spreadsheet programs save by a series of renames that would each count as one.

use std::path::Path;
use std::time::SystemTime;

/// It differs once a file or folder has been changed, made or removed.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp(Option<(SystemTime, u64)>);

/// Some stamps as they were when the files were read, and at the latest look.
#[derive(Clone)]
pub struct Poller<Stamps> {
    /// As they were when the files were last read.
    pub read: Stamps,
    /// `None` if they were the same at the latest look.
    changing: Option<Stamps>,
}

impl Stamp {
    /// As it is now.
    pub fn of(path: &Path) -> Self {
        Self(path.metadata().ok().and_then(|about| Some((about.modified().ok()?, about.len()))))
    }
}

impl<Stamps: PartialEq> Poller<Stamps> {
    /// For files that had these stamps when they were read.
    pub fn new(read: Stamps) -> Self {
        Self { read, changing: None }
    }

    /// A change counts once it has lasted from one look to the next, so that the writing is over.
    pub fn has_changed(&mut self, now: Stamps) -> bool {
        let is_steady = self.changing.take().is_some_and(|before| before == now);
        if is_steady {
            self.read = now;
        } else if now != self.read {
            self.changing = Some(now);
        }
        is_steady
    }
}
