//! Says in a writer's words why a stage file is not TOML.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Mistake;

const QUOTES: &str = r#"Put a text in straight quotes, as in `name = "ana"`. A number has a point and no unit, as in `2.5`, and a switch is `true` or `false`."#;
const ONE_A_LINE: &str =
    "Each line has one `key = value`, and a number has a point and no unit, as in `2.5`.";

/// Words of the parser's message, what to say instead, and a hint. The first that fits counts.
const REWORDINGS: &[(&[&str], &str, &str)] = &[
    (&["must be quoted", "opening quote", "unquoted string"], "this needs quotes", QUOTES),
    (
        &["escaped value", "unicode value"],
        "a backslash has a special meaning between double quotes",
        "Write `/` between folders, or put the text in single quotes.",
    ),
    (
        &["basic string", "literal string"],
        "this text has no closing quote",
        "End it on the same line, with the kind of quote that begins it.",
    ),
    (
        &["duplicate key", "cannot extend"],
        "this is given twice",
        "Remove one. Each location, actor and event begins with a line of its own, such as `[[actor]]`.",
    ),
    (
        &["unclosed array table", "unclosed table", "table open"],
        "this heading is not whole",
        "Write it like `[actions]` or `[[actor]]`.",
    ),
    (&["unclosed array", "`=` in array"], "a list is not closed", "End it with `]`."),
    (&["unclosed inline table"], "a `{` is not closed", "End the group with `}`."),
    (&["missing comma"], "a comma is missing here", "Put one between each two entries."),
    (&["extra comma"], "there is a comma too many here", "Remove it."),
    (
        &["no value", "missing value", "missing assignment", "invalid key-value"],
        "this needs a `=` and a value",
        "Write `key = value`, with no space in the key. A note begins with `#`.",
    ),
    (&["extra `=`", "extra assignment"], "there is a `=` too many here", ONE_A_LINE),
    (&["unexpected key or value", "unexpected content"], "the line should end here", ONE_A_LINE),
    (&["leading zero"], "a number cannot begin with 0", "Leave the 0 out."),
    (
        &["unquoted key"],
        "this cannot be a key",
        "A key has letters, digits, `_` and `-`. Put any other in quotes.",
    ),
    (&["recurs"], "there are too many brackets within each other", "Remove some."),
    (&["comment character"], "this note has a control character", "Type the line again."),
    (
        &["date", "time", "hour", "minute", "second"],
        "this is not a number",
        "Write a time in seconds, as in `90`, and a range as `[5, 10]`. A time of day goes in quotes.",
    ),
];

pub(super) fn explain(text: &str, error: &toml::de::Error) -> Mistake {
    let span = error.span().unwrap_or_default();
    if let Some((at, letter)) = stray_letter(text, &span) {
        let (what, hint) = describe(letter);
        return Mistake::at(at..at + letter.len_utf8(), what).hint(hint);
    }
    let fits = |words: &&str| error.message().contains(words);
    let (message, hint) = REWORDINGS
        .iter()
        .find(|(words, ..)| words.iter().any(fits))
        .map_or(("this cannot be read as a value", QUOTES), |&(_, message, hint)| (message, hint));
    // An empty span cannot be drawn, so the letter before it stands for it.
    let start = text.floor_char_boundary(span.start.saturating_sub(span.is_empty().into()));
    Mistake::at(start..span.end, message).hint(hint)
}

/// A text with a letter that could not be decoded would pass for another name. In a note it does no harm.
pub(super) fn garbled(table: &DeTable) -> Option<Mistake> {
    table.iter().find_map(|(key, value)| {
        garbled_text(key.get_ref(), key.span()).or_else(|| garbled_value(value))
    })
}

fn garbled_value(value: &Spanned<DeValue>) -> Option<Mistake> {
    match value.get_ref() {
        DeValue::String(text) => garbled_text(text, value.span()),
        DeValue::Array(items) => items.iter().find_map(garbled_value),
        DeValue::Table(table) => garbled(table),
        DeValue::Integer(_) | DeValue::Float(_) | DeValue::Boolean(_) | DeValue::Datetime(_) => {
            None
        }
    }
}

fn garbled_text(text: &str, span: Range<usize>) -> Option<Mistake> {
    let letter = text.chars().find(|&letter| letter == char::REPLACEMENT_CHARACTER)?;
    let (what, hint) = describe(letter);
    Some(Mistake::at(span, what).hint(hint))
}

/// Outside quotes and notes, TOML has only ASCII. This is the first other letter on the faulty line,
/// and a sign before any ordinary letter.
fn stray_letter(text: &str, span: &Range<usize>) -> Option<(usize, char)> {
    let start = text.get(..span.start)?.rfind('\n').map_or(0, |at| at + 1);
    let line = text[start..].lines().next()?;
    let (mut strays, mut resumes) = (Vec::new(), 0);
    for (at, letter) in line.char_indices() {
        match letter {
            _ if at < resumes => {}
            '#' => break,
            '"' | '\'' => match line[at + 1..].find(letter) {
                Some(length) => resumes = at + length + 2,
                // Of the rest, only a quote of the wrong kind can be why this one is not closed.
                None => {
                    let curly = line[at..].char_indices().rfind(|(_, it)| is_curly_quote(*it));
                    strays.extend(curly.map(|(offset, quote)| (start + at + offset, quote)));
                    break;
                }
            },
            _ if !letter.is_ascii() => strays.push((start + at, letter)),
            _ => {}
        }
    }
    strays.into_iter().min_by_key(|&(_, letter)| letter.is_alphabetic())
}

fn is_curly_quote(letter: char) -> bool {
    "“”„‟‘’‚‛«»‹›″′´「」".contains(letter)
}

/// What is wrong with it, and what to type.
fn describe(letter: char) -> (String, String) {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    let code = format!("U+{:04X}", u32::from(letter));
    let space = "Delete it, and type an ordinary space.";
    let (what, hint): (String, String) = match letter {
        '\u{a0}' | '\u{202f}' | '\u{2007}' => (format!("a no-break space ({code})"), space.into()),
        _ if letter.is_whitespace() => (format!("an unusual space ({code})"), space.into()),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' => {
            (format!("an invisible character ({code})"), "Type the line again.".into())
        }
        _ if is_curly_quote(letter) => (
            format!("a curly quote (`{letter}`)"),
            "Type a straight one, `\"`, at both ends.".into(),
        ),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => (
            format!("a typographic dash (`{letter}`)"),
            "Type a plain `-` for a minus, and write a range as `[5, 10]`.".into(),
        ),
        '\u{ff01}'..='\u{ff5e}' => {
            let plain = char::from((u32::from(letter) - FULL_WIDTH_OFFSET) as u8);
            (format!("a full-width `{letter}`"), format!("Type a plain `{plain}`."))
        }
        char::REPLACEMENT_CHARACTER => {
            ("a character that cannot be read".into(), "Save the file as UTF-8.".into())
        }
        _ => (
            format!("a `{letter}` outside quotes"),
            "Put the name or text that has it in straight quotes.".into(),
        ),
    };
    (format!("there is {what} here"), hint)
}
