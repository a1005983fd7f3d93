//! Takes a text in ICU MessageFormat apart. Not part of the public API.
//!
//! Only braces that name a variable count, and an apostrophe quotes nothing.

use std::ops::Range;

/// Placeholders inside one another.
const DEEPEST: usize = 32;
/// A branch is compared with so many of those before it.
const MOST_COMPARED: usize = 64;
const PLURAL_FORMS: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];

/// A stretch of a text.
pub enum Part<'a> {
    /// Shown as they are.
    Words(&'a str),
    /// The `#` of a plural.
    Count,
    /// A variable in braces, and all that was written for it.
    Placeholder(Placeholder<'a>, &'a str),
}

/// A variable, and how it is shown.
pub struct Placeholder<'a> {
    /// As it is written.
    pub name: &'a str,
    /// What follows the name.
    pub style: Style,
    /// Those of a choice, each with its label.
    pub branches: Vec<(&'a str, Vec<Part<'a>>)>,
}

/// What a placeholder does with its value.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "these are ICU's own words")]
pub enum Style {
    Plain,
    Integer,
    Plural { offset: f64, is_ordinal: bool },
    Select,
}

/// A placeholder that cannot be understood, and so stays as it is.
pub struct Mistake {
    /// Its opening brace and its name.
    pub span: Range<usize>,
    /// What is wrong, as the end of a sentence.
    pub cause: String,
}

struct Parser<'a, 'v> {
    text: &'a str,
    at: usize,
    is_variable: &'v dyn Fn(&str) -> bool,
}

/// Its parts. From the first mistake on, they are only words.
pub fn parse<'a>(
    text: &'a str,
    is_variable: &dyn Fn(&str) -> bool,
) -> (Vec<Part<'a>>, Option<Mistake>) {
    let (mut parser, mut parts) = (Parser { text, at: 0, is_variable }, Vec::new());
    let mistake = parser.parts(&mut parts, 0, false).err();
    parts.push(Part::Words(&text[parser.at..]));
    (parts, mistake)
}

/// Each name that follows a brace, with where it starts and the word after its comma, if any.
pub fn named_braces(text: &str) -> impl Iterator<Item = (usize, &str, Option<&str>)> {
    text.match_indices('{').filter_map(|(brace, _)| {
        let mut parser = Parser { text, at: brace + 1, is_variable: &|_| true };
        let name = parser.word();
        let start = parser.at - name.len();
        let style = parser.eat(',').then(|| parser.word());
        (!name.is_empty() && (style.is_some() || parser.eat('}'))).then_some((start, name, style))
    })
}

/// Whether a word after a placeholder's first comma is one that makes it choose by number.
pub fn is_plural(style: &str) -> bool {
    style == "plural" || style == "selectordinal"
}

impl<'a> Parser<'a, '_> {
    /// Reads to the end or, below the top, up to the brace that closes the branch.
    fn parts(
        &mut self,
        parts: &mut Vec<Part<'a>>,
        depth: usize,
        counts: bool,
    ) -> Result<(), Mistake> {
        // Braces that name no variable are the game's, and so is any `#` in them.
        let mut foreign = 0usize;
        while let Some(length) = self.rest().find(['{', '}', '#']) {
            parts.push(Part::Words(&self.rest()[..length]));
            self.at += length;
            let (start, sign) = (self.at, &self.rest()[..1]);
            if sign == "}" && foreign == 0 && depth > 0 {
                break;
            }
            self.at += 1;
            if sign == "{" {
                match self.placeholder(start, depth, counts && foreign == 0) {
                    Ok(Some(found)) => {
                        parts.push(Part::Placeholder(found, &self.text[start..self.at]));
                        continue;
                    }
                    Ok(None) => (self.at, foreign) = (start + 1, foreign + 1),
                    Err(mistake) => {
                        self.at = start;
                        return Err(mistake);
                    }
                }
            }
            parts.push(if sign == "#" && counts && foreign == 0 {
                Part::Count
            } else {
                Part::Words(sign)
            });
            foreign = foreign.saturating_sub(usize::from(sign == "}"));
        }
        Ok(())
    }

    /// Reads on from the opening brace at `start`. `None` if that names no variable.
    fn placeholder(
        &mut self,
        start: usize,
        depth: usize,
        counts: bool,
    ) -> Result<Option<Placeholder<'a>>, Mistake> {
        let name = self.word();
        if !name.starts_with(char::is_uppercase) || !(self.is_variable)(name) {
            return Ok(None);
        }
        let span = start..self.at;
        let mistake = |cause: String| Mistake { span: span.clone(), cause };
        let mut found =
            Placeholder { name, style: self.style().map_err(mistake)?, branches: Vec::new() };
        let by_number = matches!(found.style, Style::Plural { .. });
        while (by_number || found.style == Style::Select)
            && !self.rest().trim_start().starts_with('}')
        {
            let label = self.label(by_number).map_err(mistake)?;
            if depth == DEEPEST {
                return Err(mistake(format!("it is inside more than {DEEPEST} others")));
            } else if found.branches.iter().take(MOST_COMPARED).any(|branch| branch.0 == label) {
                return Err(mistake(format!("it has the branch `{label}` twice")));
            }
            let mut parts = Vec::new();
            self.parts(&mut parts, depth + 1, by_number || counts)?;
            if !self.eat('}') {
                return Err(mistake(format!("its branch `{label}` is never closed")));
            }
            found.branches.push((label, parts));
        }
        let is_a_choice = by_number || found.style == Style::Select;
        if !self.eat('}') {
            Err(mistake("a `}` or a comma should follow".into()))
        } else if is_a_choice && found.branches.iter().all(|branch| branch.0 != "other") {
            Err(mistake("it has no branch `other`".into()))
        } else {
            Ok(Some(found))
        }
    }

    fn style(&mut self) -> Result<Style, String> {
        if !self.eat(',') {
            return Ok(Style::Plain);
        }
        match (self.word(), self.eat(',')) {
            ("number", false) => Ok(Style::Plain),
            ("number", true) if self.word() == "integer" => Ok(Style::Integer),
            ("number", true) => Err("only `integer` can follow `number`".into()),
            ("select", true) => Ok(Style::Select),
            (word, true) if is_plural(word) => {
                Ok(Style::Plural { offset: self.offset()?, is_ordinal: word != "plural" })
            }
            (word, false) if is_plural(word) || word == "select" => {
                Err(format!("a comma should follow `{word}`"))
            }
            (word, _) => {
                Err(format!("`{word}` is not `plural`, `select`, `selectordinal` or `number`"))
            }
        }
    }

    fn offset(&mut self) -> Result<f64, String> {
        let Some(rest) = self.rest().trim_start().strip_prefix("offset:") else { return Ok(0.0) };
        self.at = self.text.len() - rest.len();
        self.word()
            .parse::<u32>()
            .map(f64::from)
            .map_err(|_| "a whole number should follow `offset:`".into())
    }

    /// Reads the brace that opens its branch too.
    fn label(&mut self, by_number: bool) -> Result<&'a str, String> {
        let label = self.take_while(|letter| !letter.is_whitespace() && !"{}".contains(letter));
        let is_exact = label.strip_prefix('=').is_some_and(|number| number.parse::<f64>().is_ok());
        if label.is_empty() && self.rest().is_empty() {
            Err("it is never closed".into())
        } else if by_number && !is_exact && !PLURAL_FORMS.contains(&label) {
            Err(format!(
                "`{label}` is not `zero`, `one`, `two`, `few`, `many`, `other`, or a number such as `=0`"
            ))
        } else if !by_number && (label.is_empty() || !label.chars().all(is_in_a_name)) {
            Err(format!("`{label}` is not the name of a tag"))
        } else if !self.eat('{') {
            Err(format!("a `{{` should follow `{label}`"))
        } else {
            Ok(label)
        }
    }

    fn word(&mut self) -> &'a str {
        self.take_while(is_in_a_name)
    }

    /// Spaces before it are skipped.
    fn take_while(&mut self, goes_on: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest().trim_start();
        let (taken, after) =
            rest.split_at(rest.find(|letter| !goes_on(letter)).unwrap_or(rest.len()));
        self.at = self.text.len() - after.len();
        taken
    }

    fn eat(&mut self, sign: char) -> bool {
        let after = self.rest().trim_start().strip_prefix(sign);
        self.at = after.map_or(self.at, |after| self.text.len() - after.len());
        after.is_some()
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }
}

fn is_in_a_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
