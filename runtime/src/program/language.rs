//! The lines and texts of the scripts in another language.

use rustc_hash::FxHashMap;

use crate::basics::error::LoadError;
use crate::basics::name::TextId;
use crate::format::files::LANGUAGE;

/// What `loiter strings` made of a translator's file. A world plays the same with any, or none.
#[derive(Clone, Debug, Default)]
pub struct Language {
    texts: FxHashMap<TextId, String>,
    code: Option<String>,
}

impl Language {
    /// It need not be of the same build as the program, since lines are known by their ids, and other
    /// texts by their words.
    pub fn load(bytes: &[u8]) -> Result<Self, LoadError> {
        let image = LANGUAGE.read(bytes)?;
        let lines = image.lines.into_iter().map(|(id, words)| (TextId::of_line(&id), words));
        let texts = image.texts.into_iter().map(|(text, words)| (TextId::new(&text), words));
        Ok(Self { texts: lines.chain(texts).collect(), code: image.code })
    }

    /// Which language it is, such as `cs` or `pt-BR`, if its file says.
    pub fn code(&self) -> Option<&str> {
        self.code.as_deref()
    }

    /// `None` for one that is not translated. [`Program::text`](crate::Program::text) has the writer's words.
    pub fn text(&self, line: TextId) -> Option<&str> {
        self.texts.get(&line).map(String::as_str)
    }
}
