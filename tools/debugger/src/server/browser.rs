//! Opens the page without putting its address on a command line, where `ps` shows it to every user.

use std::io::{self, Write};
use std::path::PathBuf;

use tempfile::TempPath;

/// Gives the file that leads the browser on, which only this user can read. Dropping it removes it.
pub fn open(address: &str) -> io::Result<Option<TempPath>> {
    if cfg!(windows) {
        // Windows hides a command line from other users.
        return open::that_detached(address).map(|()| None);
    }
    let mut file =
        tempfile::Builder::new().prefix("loiter-debug-").suffix(".html").tempfile_in(folder())?;
    write!(
        file,
        "<!doctype html>\n<title>Loiter</title>\n\
         <meta http-equiv=\"refresh\" content=\"0; url={address}\">\n\
         <a href=\"{address}\">Open the debugger</a>\n"
    )?;
    let path = file.into_temp_path();
    open::that_detached(&path)?;
    Ok(Some(path))
}

/// A browser that is a snap, as Ubuntu's are, sees the home folder but not the temporary one.
fn folder() -> PathBuf {
    let home = std::env::home_dir().filter(|home| home.join("snap").is_dir());
    home.unwrap_or_else(std::env::temp_dir)
}
