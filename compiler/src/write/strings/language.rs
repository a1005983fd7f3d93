//! Which language the translations are in, and whether their plurals suit it.

use std::path::Path;

use loiter_formatter::Grammar;
use loiter_formatter::message::{Mistake, Part, Style, parse};

use super::row::Progress;
use super::source_lines::SourceLine;
use super::table::Strings;
use crate::cell::Origin;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::spelling::folded;

impl Strings<'_> {
    /// Says whether that is the code of a language.
    pub fn set_language(&mut self, code: &str) -> bool {
        let is_known = Grammar::of(code).is_some();
        if is_known {
            self.language = Some(code.replace('_', "-"));
        }
        is_known
    }

    /// Unless the language is known, takes it from a file's name, such as `cs.strings.csv` or `game.pt-BR.po`.
    pub fn take_language_from(&mut self, path: &Path) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // Too many words of three letters are the code of some language.
        let has_two_letters =
            |part: &&str| part.split(['-', '_']).next().is_some_and(|it| it.len() == 2);
        _ = self.language.is_some()
            || stem.rsplit('.').filter(has_two_letters).any(|part| self.set_language(part));
    }

    /// If the language is not known: the id of a translation that is done, and that has a plural.
    pub fn needs_language(&self) -> Option<&str> {
        let mut done = self
            .lines
            .iter()
            .zip(&self.rows)
            .filter(|it| self.language.is_none() && it.1.progress() == Progress::Done);
        let has_plural = |line: &SourceLine, text| {
            find_in_plurals(&line.parse(text).0, &|_, _, _| Some(())).is_some()
        };
        done.find(|(line, row)| has_plural(line, &row.translation)).map(|(line, _)| &*line.id)
    }

    /// A file that names its language must not be taken for another.
    pub(super) fn agree_on_language(&mut self, path: &Path, stated: &str) -> Fallible<()> {
        let base = |code: &str| {
            code.split(['-', '_', '@']).next().unwrap_or_default().to_ascii_lowercase()
        };
        match &self.language {
            Some(own) if base(own) != base(stated) && Grammar::of(stated).is_some() => {
                let message = format!(
                    "this file says that it is in `{stated}`, but these translations are in `{own}`"
                );
                Err(Diagnostic::new(Code::BadValue, Origin::file(path).whole(), message)
                    .hint("Merge it into the file of its own language. If the language in its header is wrong, correct that."))
            }
            Some(_) => Ok(()),
            None => {
                _ = self.set_language(stated) || self.set_language(&base(stated));
                Ok(())
            }
        }
    }
}

impl SourceLine {
    /// What would keep the game from filling a translation in as it is meant.
    pub(super) fn fault_in_filling(
        &self,
        translation: &str,
        grammar: Option<&Grammar>,
    ) -> Option<String> {
        let (parts, mistake) = self.parse(translation);
        if let Some(mistake) = mistake.filter(|_| self.parse(&self.text).1.is_none()) {
            return Some(format!(
                "`{}` cannot be filled in, because {}",
                &translation[mistake.span], mistake.cause
            ));
        }
        find_in_plurals(&parts, &|labels, offset, is_ordinal| {
            let (form, number) = grammar?.lacking_form(labels, offset, is_ordinal)?;
            Some(format!(
                "its plural lacks the form `{form}`, which this language has for {number}"
            ))
        })
    }

    fn parse<'t>(&self, text: &'t str) -> (Vec<Part<'t>>, Option<Mistake>) {
        parse(text, &|name| self.variables.iter().any(|variable| folded(variable) == folded(name)))
    }
}

/// It is given a plural's labels, its offset, and whether it is an ordinal.
type PluralTest<'a, T> = &'a dyn Fn(&[&str], f64, bool) -> Option<T>;

fn find_in_plurals<T>(parts: &[Part], test: PluralTest<T>) -> Option<T> {
    parts.iter().find_map(|part| {
        let Part::Placeholder(placeholder, _) = part else { return None };
        let labels: Vec<&str> = placeholder.branches.iter().map(|branch| branch.0).collect();
        let own = if let Style::Plural { offset, is_ordinal } = placeholder.style {
            test(&labels, offset, is_ordinal)
        } else {
            None
        };
        own.or_else(|| {
            placeholder.branches.iter().find_map(|branch| find_in_plurals(&branch.1, test))
        })
    })
}
