//! Gives strings the 0 that C wants at their end.

use std::collections::HashMap;
use std::ffi::c_char;
use std::ptr;
use std::sync::{Mutex, PoisonError};

/// A copy of each string that has been asked for. None moves or goes until all do.
#[derive(Default)]
pub(crate) struct Strings(Mutex<HashMap<String, String>>);

impl Strings {
    pub fn lend(&self, text: Option<&str>) -> *const c_char {
        let Some(text) = text else { return ptr::null() };
        let mut copies = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !copies.contains_key(text) {
            copies.insert(text.to_owned(), format!("{text}\0"));
        }
        copies[text].as_ptr().cast()
    }
}
