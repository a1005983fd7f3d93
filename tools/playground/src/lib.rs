//! The debugger's session as a WASI module. The page gives it a folder in memory, so it finds, reads and
//! writes files with the same code as the command.
//!
//! Each call reads its standard input to the end, and writes its answer to its standard output.

use std::cell::RefCell;
use std::path::Path;
use std::{fs, io};

use loiter_debugger::{Files, Session, Subject};
use serde_json::json;
use typed_arena::Arena;

thread_local! {
    static SESSION: RefCell<Option<Session<'static>>> = const { RefCell::new(None) };
}

/// Starts on a stage or a script. It reads its path and then, on a line of its own, any reason not to play
/// it yet. The page makes a new instance for each start.
#[unsafe(no_mangle)]
pub extern "C" fn start() {
    let (runs, seed, actors, encoding, language) = Default::default();
    let mut lines = io::stdin().lines().map_while(Result::ok);
    let (path, halt) = (lines.next().unwrap_or_default().into(), lines.next());
    let files = Files { path, runs, seed, actors, encoding, language, halt, save };
    let subject = Box::leak(Box::new(Subject::Files(files)));
    SESSION.set(Some(Session::new(subject, Box::leak(Box::new(Arena::new())))));
}

/// Answers one question in JSON, as the server would. Gives `false` if the answer is an error.
#[unsafe(no_mangle)]
pub extern "C" fn ask() -> bool {
    let answer = SESSION.with_borrow_mut(|session| {
        let question =
            serde_json::from_reader(io::stdin().lock()).map_err(|error| error.to_string())?;
        session.as_mut().ok_or("Nothing is open.")?.answer(question)
    });
    let is_fine = answer.is_ok();
    println!("{}", answer.unwrap_or_else(|why| json!({"error": why}).to_string()));
    is_fine
}

/// Nothing else writes to this folder, so the file still holds what the session has read.
fn save(path: &Path, _: &[u8], new: &[u8]) -> io::Result<bool> {
    fs::write(path, new).map(|()| true)
}
