//! Errors and warnings. Each is plain data until it is shown.

mod code;
mod render;

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use loiter_runtime::bytecode::{cell_address, describe_place};

pub use code::{Code, Severity};
pub use render::printable;

use crate::cell::{Cell, Origin, Spot};
use crate::spelling::folded;

/// A mistake, where it is, and what to do about it. It displays as one line.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    code: Code,
    pub(crate) spot: Spot,
    message: String,
    hints: Vec<String>,
    related: Vec<(Spot, String)>,
    offer: Option<Box<str>>,
}

/// A place in a source file. It displays as `cafe.xlsx Sheet1!C9` or `shop.rules:12`.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a>(pub(crate) &'a Spot);

pub(crate) type Fallible<T> = Result<T, Diagnostic>;

impl Diagnostic {
    pub(crate) fn new(code: Code, spot: Spot, message: impl Into<String>) -> Self {
        Self {
            code,
            spot,
            message: shorten(message.into()),
            hints: Vec::new(),
            related: Vec::new(),
            offer: None,
        }
    }

    /// A mistake in a text file that is not a script, such as a stage. `span` is in bytes, and without
    /// one the whole file is meant. Not part of the public API.
    #[doc(hidden)]
    pub fn in_text(
        code: Code,
        path: &Path,
        text: &str,
        span: Option<Range<usize>>,
        message: impl Into<String>,
    ) -> Self {
        let origin = Origin::file(path);
        let spot = span.and_then(|span| {
            let (before, marked) = (text.get(..span.start)?, text.get(span.clone())?);
            let lead = before.rsplit('\n').next()?;
            let rest = text[span.end..].split('\n').next()?;
            let line = 1 + before.matches('\n').count() as u32;
            Some(
                Arc::new(Cell::on_line(&origin, line, lead, &[marked, rest].concat()))
                    .spot((0..marked.len()).into()),
            )
        });
        Self::new(code, spot.unwrap_or_else(|| origin.whole()), message)
    }

    /// Adds a hint. Not part of the public API.
    #[doc(hidden)]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(shorten(hint.into()));
        self
    }

    pub(crate) fn also(mut self, spot: Spot, note: impl Into<String>) -> Self {
        self.related.push((spot, note.into()));
        self
    }

    pub(crate) fn about_offer(self, offer: &str) -> Self {
        Self { offer: Some(offer.into()), ..self }
    }

    /// The offer of which it assumes that only scripts make it. If a stage does too, it may be wrong.
    /// Not part of the public API.
    #[doc(hidden)]
    pub fn offer(&self) -> Option<&str> {
        self.offer.as_deref()
    }

    /// Adds "Did you mean", if one of `known` is close to `typed`. Not part of the public API.
    #[doc(hidden)]
    pub fn suggest<S: AsRef<str>>(self, typed: &str, known: impl IntoIterator<Item = S>) -> Self {
        match closest(typed, known) {
            Some(meant) => self.hint(format!("Did you mean `{}`?", meant.as_ref())),
            None => self,
        }
    }

    /// Adds a hint unless there is one already. Not part of the public API.
    #[doc(hidden)]
    pub fn or_hint(self, hint: impl Into<String>) -> Self {
        if self.hints.is_empty() { self.hint(hint) } else { self }
    }

    /// Its kind.
    pub fn code(&self) -> Code {
        self.code
    }

    /// Whether it stops compilation.
    pub fn severity(&self) -> Severity {
        self.code.severity()
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What follows from it and what to type, in sentences.
    pub fn hints(&self) -> impl ExactSizeIterator<Item = &str> {
        self.hints.iter().map(String::as_str)
    }

    /// Where it is.
    pub fn place(&self) -> Place<'_> {
        Place(&self.spot)
    }

    /// Other places that play a part, each with a few words.
    pub fn related(&self) -> impl ExactSizeIterator<Item = (Place<'_>, &str)> {
        self.related.iter().map(|(spot, note)| (Place(spot), note.as_str()))
    }

    /// Draws it for a terminal, with the cell's text and the mistake marked.
    pub fn render(&self, colour: bool) -> String {
        render::render(self, colour)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {} [{}]: {}",
            self.place(),
            self.severity().as_str(),
            self.code.as_str(),
            self.message
        )
    }
}

impl std::error::Error for Diagnostic {}

impl<'a> Place<'a> {
    /// The file, as it was given or found.
    pub fn file(self) -> &'a Path {
        &self.0.cell.origin.path
    }

    /// The sheet, in a workbook.
    pub fn sheet(self) -> Option<&'a str> {
        self.0.cell.origin.sheet.as_deref()
    }

    /// The row from 1, or in the text form the line. `None` if the whole file is meant.
    pub fn row(self) -> Option<u32> {
        let cell = &self.0.cell;
        (cell.row > 0).then(|| if cell.column.is_some() { cell.row } else { self.line() })
    }

    /// The column from 1, in a table.
    pub fn column(self) -> Option<u32> {
        self.0.cell.column
    }

    /// The cell's address, such as `C9`, in a table.
    pub fn cell(self) -> Option<String> {
        Some(cell_address(self.0.cell.row, self.column()?))
    }

    /// The line that a text editor would show, from 1. In a workbook, the row.
    pub fn line(self) -> u32 {
        let Spot { cell, span } = self.0;
        let breaks =
            if self.sheet().is_some() { 0 } else { cell.text[..span.start].matches('\n').count() };
        cell.line.max(1).saturating_add(breaks as u32)
    }

    /// What is meant, as far as its line goes, and how often the same words come before it in its cell on
    /// that line. Not part of the public API.
    #[doc(hidden)]
    pub fn words(self) -> (&'a str, usize) {
        let words = self.0.text().lines().next().unwrap_or_default();
        let before = &self.0.cell.text[..self.0.span.start];
        (words, before.rsplit('\n').take(1).flat_map(|line| line.matches(words)).count())
    }

    /// For a message that stands at `other`: `C9` or `line 12`, unless it is in another file or sheet.
    pub(crate) fn beside(self, other: Place) -> String {
        match self.cell() {
            _ if self.0.cell.origin != other.0.cell.origin => self.to_string(),
            Some(cell) => cell,
            None => format!("line {}", self.line()),
        }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file().to_string_lossy();
        match self.row() {
            Some(row) => f.write_str(&describe_place(&file, self.sheet(), row, self.column())),
            None => f.write_str(&file),
        }
    }
}

/// The one of `known` that `typed` is most likely a slip for.
pub fn closest<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    // Past these, suggestions for a file full of mistakes would take longer than they are worth.
    const LONGEST: usize = 80;
    const MOST_KNOWN: usize = 500;
    let typed = Some(folded(typed)).filter(|typed| typed.len() <= LONGEST)?;
    let allowed = (typed.chars().count() + 1) / 3;
    let near = |name: &S| name.as_ref().len().abs_diff(typed.len()) <= 3 * allowed;
    let scored = known.into_iter().take(MOST_KNOWN).filter(near);
    let scored = scored.map(|name| (strsim::osa_distance(&typed, &folded(name.as_ref())), name));
    scored
        .filter(|(slips, _)| (1..=allowed).contains(slips))
        .min_by_key(|(slips, _)| *slips)
        .map(|best| best.1)
}

/// Messages quote the writer's text, which can be of any length.
fn shorten(text: String) -> String {
    const EACH_END: usize = 300;
    if text.len() <= 3 * EACH_END {
        return text;
    }
    let starts = || text.char_indices().map(|(at, _)| at);
    let head = starts().find(|&at| at >= EACH_END).unwrap_or(0);
    let tail = starts().rfind(|&at| at <= text.len() - EACH_END).unwrap_or(0);
    format!("{} … {}", &text[..head], &text[tail..])
}

/// `1 argument`, `2 arguments`.
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// `` `a`, `b` and `c` ``.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let mut names: Vec<String> =
        names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}
