//! Fills in the lines of Loiter's dialogue with names, genders and plurals.
//!
//! ```
//! use loiter_formatter::Formatter;
//! use loiter_runtime::{Event, Language, Value, World};
//!
//! fn subtitle(world: &World, language: Option<&Language>, event: Event) -> Option<String> {
//!     let line = event.line()?;
//!     let name_of = |value| matches!(value, Value::Actor(_)).then(|| "Stranger".to_owned());
//!     Formatter::new(world, language).fill(line.text, line.values(), name_of)
//! }
//! ```

mod fill;
mod grammar;
#[doc(hidden)]
pub mod message;

use loiter_runtime::{Language, Name, TextId, Value, World};

use fill::{Argument, filled};
#[doc(hidden)]
pub use grammar::Grammar;

/// Turns lines into the words that the player sees.
#[derive(Clone, Copy)]
pub struct Formatter<'a> {
    world: &'a World,
    language: Option<&'a Language>,
}

impl<'a> Formatter<'a> {
    /// Without a language, and for a line that it lacks, the words are the writer's.
    pub fn new(world: &'a World, language: Option<&'a Language>) -> Self {
        Self { world, language }
    }

    /// The words of a line, filled in with its [values](loiter_runtime::Line::values). `None` if there is no such text.
    ///
    /// `name_of` is asked about actors, props, places, and symbols that have no line of their own. Where it has no
    /// name, the placeholder stays as it was written.
    pub fn fill(
        &self,
        text: TextId,
        values: impl IntoIterator<Item = (Name, Value)>,
        mut name_of: impl FnMut(Value) -> Option<String>,
    ) -> Option<String> {
        let (program, words) = (self.world.program(), self.words(text)?);
        if !words.contains('{') {
            return Some(words.to_owned());
        }
        let code = match self.language.filter(|language| language.text(text).is_some()) {
            Some(language) => language.code(),
            None => program.language_of(text),
        };
        let argument = |(name, value)| {
            let own_words = match value {
                Value::Text(text) => self.words(text),
                Value::Symbol(symbol) => {
                    program.line_named(symbol).and_then(|line| self.words(line))
                }
                _ => None,
            };
            let (number, tags) = match value {
                Value::Number(number) => (Some(number), Vec::new()),
                Value::Symbol(symbol) => (None, vec![symbol]),
                Value::Actor(actor) => (None, self.world.tags(actor).unwrap_or_default().to_vec()),
                _ => (None, Vec::new()),
            };
            let shown = own_words
                .map(str::to_owned)
                .or_else(|| number.is_none().then(|| name_of(value))?);
            Argument { name, number, shown, tags }
        };
        let arguments: Vec<Argument> = values.into_iter().map(argument).collect();
        Some(filled(words, &arguments, &code.and_then(Grammar::of).or_else(|| Grammar::of("en"))?))
    }

    fn words(&self, text: TextId) -> Option<&'a str> {
        self.language.and_then(|language| language.text(text)).or(self.world.program().text(text))
    }
}
