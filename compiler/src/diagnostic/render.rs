//! Draws a diagnostic with ariadne.

use std::ops::Range;

use ariadne::{Color, Config, FnCache, Label, Report, ReportKind, Source};

use super::{Diagnostic, Place, Severity};
use crate::cell::Spot;

/// Characters shown on each side of the mistake, and of the mistake itself.
const CONTEXT: usize = 100;

pub(super) fn render(diagnostic: &Diagnostic, colour: bool) -> String {
    let (word, tint) = match diagnostic.severity() {
        Severity::Error => ("Error", Color::Red),
        Severity::Warning => ("Warning", Color::Yellow),
    };
    let (code, message) = (diagnostic.code.as_str(), printable(&diagnostic.message));
    if diagnostic.spot.cell.text.is_empty() {
        let hints = diagnostic.hints().map(|hint| format!("   Help: {}\n", printable(hint)));
        let place = printable(&diagnostic.place().to_string());
        return format!("[{code}] {word}: {place}: {message}\n{}", hints.collect::<String>());
    }

    let related = diagnostic.related.iter().filter(|(spot, _)| !spot.cell.text.is_empty());
    let related = related.map(|(spot, note)| (Excerpt::of(spot), note.as_str(), Color::Blue));
    let marks: Vec<_> =
        [(Excerpt::of(&diagnostic.spot), "here", tint)].into_iter().chain(related).collect();
    let kind = if word == "Error" { ReportKind::Error } else { ReportKind::Warning };
    let mut report =
        Report::build(kind, (Heading(0, &marks[0].0.heading), marks[0].0.marked.clone()))
            .with_config(Config::new().with_color(colour))
            .with_code(code)
            .with_message(message);
    for (index, (excerpt, note, tint)) in marks.iter().enumerate() {
        let label = Label::new((Heading(index, &excerpt.heading), excerpt.marked.clone()));
        report.add_label(
            label.with_message(printable(note)).with_color(*tint).with_order(index as i32),
        );
    }
    if !diagnostic.hints.is_empty() {
        report.set_help(diagnostic.hints().map(printable).collect::<Vec<_>>().join("\n"));
    }
    let cache = FnCache::new(|heading: &Heading| Err::<String, _>(heading.0)).with_sources(
        (marks.iter().enumerate())
            .map(|(index, (excerpt, ..))| {
                (Heading(index, &excerpt.heading), Source::from(excerpt.text.clone()))
            })
            .collect(),
    );
    let mut drawn = Vec::new();
    match report.finish().write(cache, &mut drawn) {
        Ok(()) => String::from_utf8_lossy(&drawn).lines().map(|line| tidy(line, &marks)).collect(),
        Err(_) => format!("{}\n", printable(&diagnostic.to_string())),
    }
}

/// Drops the line numbers that ariadne puts after a heading and in the margin. They are those of the
/// excerpt, and the heading has the true place.
fn tidy(line: &str, marks: &[(Excerpt, &str, Color)]) -> String {
    let tidied = marks.iter().find_map(|(excerpt, ..)| {
        let (before, after) = line.split_once(&format!(" {}:", excerpt.heading))?;
        let rest =
            after.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ':');
        before.contains('[').then(|| format!("{before} {}{rest}", excerpt.heading))
    });
    let line = tidied.unwrap_or_else(|| match line.split_once('│') {
        Some((margin, rest)) if margin.ends_with("1 ") => {
            format!("{}  │{rest}", &margin[..margin.len() - 2])
        }
        _ => line.to_owned(),
    });
    format!("{}\n", line.trim_end())
}

/// Tells apart two excerpts of one cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Heading<'a>(usize, &'a str);

impl std::fmt::Display for Heading<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.1)
    }
}

struct Excerpt {
    heading: String,
    text: String,
    /// In characters.
    marked: Range<usize>,
}

impl Excerpt {
    fn of(spot: &Spot) -> Self {
        let (cell, span, place) = (&spot.cell, spot.span, Place(spot));
        let (before, after) = (&cell.text[..span.start], &cell.text[span.end..]);
        let before = match before.rsplit_once('\n') {
            Some((_, line)) => line.to_owned(),
            None => format!("{}{before}", cell.lead),
        };
        let surplus = before.chars().count().saturating_sub(CONTEXT);
        let before = if surplus > 0 {
            ['…'].into_iter().chain(before.chars().skip(surplus)).collect()
        } else {
            before
        };
        let marked = if spot.text().is_empty() { " ".to_owned() } else { clip(spot.text()) };
        let after = if marked == spot.text() || spot.text().is_empty() {
            clip(after)
        } else {
            String::new()
        };
        let start = before.chars().count();
        Self {
            heading: printable(&place.to_string()),
            text: printable(&format!("{before}{marked}{after}")),
            marked: start..start + marked.chars().count(),
        }
    }
}

/// The start of the first line.
fn clip(text: &str) -> String {
    let shown: String = text.chars().take_while(|&letter| letter != '\n').take(CONTEXT).collect();
    if shown.len() < text.len() { shown + " …" } else { shown }
}

/// Text that cannot steer a terminal or break a line, with as many characters as before.
pub fn printable(text: &str) -> String {
    let visible = |letter: char| match letter {
        '\n' | '\t' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(visible).collect()
}
