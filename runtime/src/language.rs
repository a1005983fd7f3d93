//! The lines of the scripts in another language.

use rustc_hash::FxHashMap;

use crate::bytecode::{LANGUAGE, LANGUAGE_V1, LanguageImage};
use crate::error::LoadError;
use crate::name::TextId;

/// What `loiter strings` made of a translator's file. A world plays the same with any, or none.
#[derive(Clone, Debug, Default)]
pub struct Language(FxHashMap<TextId, String>);

impl Language {
    /// It need not be of the same build as the program, since lines are known by their ids.
    pub fn load(bytes: &[u8]) -> Result<Self, LoadError> {
        let image = match LANGUAGE_V1.read(bytes) {
            Err(LoadError::NewerVersion { .. }) => LANGUAGE.read(bytes)?,
            lines => LanguageImage { lines: lines?, texts: Vec::new() },
        };
        let lines = image.lines.into_iter().map(|(id, words)| (TextId::of_line(&id), words));
        let texts = image.texts.into_iter().map(|(text, words)| (TextId::new(&text), words));
        Ok(Self(lines.chain(texts).collect()))
    }

    /// `None` for a line that is not translated. [`Program::text`](crate::Program::text) has the writer's words.
    pub fn text(&self, line: TextId) -> Option<&str> {
        self.0.get(&line).map(String::as_str)
    }
}
