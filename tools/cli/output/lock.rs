//! Makes commands that update the same file take turns.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::draft::place_of;
use crate::report;

/// The sole right to read a file and replace it, until this is dropped.
///
/// The file itself cannot be locked, since it is replaced and may not exist. A hidden one beside it is.
pub struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    pub fn wait_for(file: &Path) -> io::Result<Self> {
        Self::take(file).map_err(|error| {
            io::Error::other(format!("cannot lock {} for writing: {error}", file.display()))
        })
    }

    fn take(file: &Path) -> io::Result<Self> {
        let place = place_of(file)?;
        let name = place.file_name().unwrap_or_default().to_string_lossy();
        let path = place.with_file_name(format!(".{name}.loiter-lock"));
        fs::create_dir_all(place.parent().unwrap_or(&place))?;
        let mut has_waited = false;
        loop {
            let lock = File::options().write(true).create(true).truncate(false).open(&path)?;
            match lock.try_lock() {
                Ok(()) => {}
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) => {
                    if !std::mem::replace(&mut has_waited, true) {
                        let file = file.display();
                        report::remark(&format!("Waiting for another command to finish {file}."));
                    }
                    lock.lock()?;
                }
            }
            // Whoever held it has removed it, and a third command may have made a new one.
            let held = Handle::from_file(lock)?;
            if Handle::from_path(&path).is_ok_and(|current| current == held) {
                return Ok(Self { path, _held: held });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One that is left behind does no harm.
        _ = fs::remove_file(&self.path);
    }
}
