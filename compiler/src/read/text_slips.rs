//! Finds lines of the text form that would be read as something other than what they look like.

use std::sync::Arc;

use loiter_formatter::message::{is_plural, named_braces};

use crate::cell::{Cell, Origin, is_space, trim};
use crate::diagnostic::{Code, Diagnostic, closest};
use crate::syntax::{parse_condition, parse_list};
use crate::table::{Column, Heading, Table, is_a_curse};

/// The value that a line could continue.
pub(super) struct Open<'a> {
    pub table: Table,
    pub heading: Heading,
    pub text: &'a str,
    /// The line on which its key stands.
    pub key_line: &'a str,
}

/// Whether the words before a full-width colon are meant as a key. If not, the colon is a sentence's.
pub(super) fn is_meant_as_key(words: &str, open: Option<Heading>) -> bool {
    let names = Column::reserved_names().chain(&["COMMENT"]);
    heading_after(open, words) != Heading::Unknown
        || words.starts_with("Line ")
        || (words.len() > 5 && closest(&words.replace([' ', '-'], "_"), names).is_some())
}

/// The error for a line such as `Cooldown 60`, which would become part of the value above.
pub(super) fn missing_colon(more: &Cell, open: &Open) -> Option<Diagnostic> {
    let text = more.text.as_str();
    // `Next State` is two words, and `On Finish Raise Flag` four.
    let ends = text.match_indices(|letter: char| !letter.is_alphabetic() && !"-_".contains(letter));
    let ends: Vec<usize> = ends.map(|(at, _)| at).chain([text.len()]).take(4).collect();
    let (key, heading) = ends
        .iter()
        .rev()
        .map(|&end| (&text[..end], heading_after(Some(open.heading), &text[..end])))
        .find(|&(key, heading)| {
            key.starts_with(char::is_alphabetic)
                && key.ends_with(char::is_alphabetic)
                && (heading == Heading::Notes
                    || heading.column().is_some_and(|column| column.is_in(open.table)))
        })?;
    let after = &text[key.len()..];
    let rest = trim(trim(after).trim_start_matches(['=', ';', '；']));
    let is_level = indent(&more.lead) <= indent(open.key_line);
    let is_capital = |line: &str| trim(line).starts_with(char::is_uppercase);
    let looks_like_a_key = is_level && is_capital(key) == is_capital(open.key_line);
    let is_switch = matches!(heading, Heading::Known(Column::Terminate | Column::Interrupt));
    let is_slip = match (open.heading, heading) {
        _ if after.is_empty() => looks_like_a_key && is_switch,
        _ if !after.starts_with(|letter| is_space(letter) || "=;；".contains(letter)) => false,
        (
            Heading::Notes | Heading::Known(Column::Text),
            Heading::Notes | Heading::Known(Column::Text),
        ) => looks_like_a_key,
        (Heading::Notes, _) => {
            is_a_value(rest) && (looks_like_a_key || (is_level && has_signs(rest)))
        }
        (Heading::Known(Column::Text), _) => {
            is_a_value(rest) && (looks_like_a_key || has_signs(rest))
        }
        // In a condition or a list, a name with a value after it is a mistake in any case.
        (Heading::Known(_) | Heading::Unknown, _) => {
            looks_like_a_key
                && trim(after)
                    .starts_with(|first: char| first.is_alphanumeric() || ".$\"".contains(first))
        }
    };
    is_slip.then(|| {
        let spot = Arc::new(more.clone()).spot((0..key.len()).into());
        let error = Diagnostic::new(
            Code::Syntax,
            spot,
            format!("`{key}` seems to be a key that lacks its colon"),
        )
        .hint(format!("Write `{key}: {rest}`."));
        match open.heading {
            Heading::Notes | Heading::Known(Column::Text) => error
                .hint("If it only carries on the words above, move it up to the end of that line."),
            Heading::Known(_) | Heading::Unknown => error,
        }
    })
}

/// Whether a comment at the end of a line's words could as well be the rest of them.
pub(super) fn may_be_spoken(words: &str, comment: &Cell) -> bool {
    let is_quoted = words.starts_with(['"', '“', '„']) && words.ends_with(['"', '”', '“']);
    let gap = &comment.lead[comment.lead.trim_end_matches(is_space).len()..];
    let (mark, remark) = comment.text.split_once(is_space).unwrap_or((&comment.text, ""));
    let is_set_off = gap.chars().count() > 1 || gap == "\t";
    let is_plain_mark = mark == "#"
        || (is_set_off
            && mark.len() == 2
            && mark.ends_with(|sign: char| sign.is_ascii_punctuation()));
    let ends_a_sentence =
        |text: &str| text.ends_with(['.', '!', '?', '…', '。', '！', '？', '"', '”', '“', '»']);
    let is_rest_of_one = remark.starts_with(char::is_lowercase) && ends_a_sentence(remark);
    let follows_a_sentence =
        words.is_empty() || (ends_a_sentence(words) && !gap.is_empty() && !is_rest_of_one);
    !is_quoted && (is_in_a_plural(words) || !(is_plain_mark && (is_set_off || follows_a_sentence)))
}

/// The same for a comment on a line of its own, just under a line's words.
pub(super) fn may_carry_on(comment: &Cell, open: &Open) -> bool {
    let after = &comment.text[1..];
    let is_deeper = indent(&comment.lead) > indent(open.key_line);
    !comment.lead.is_empty()
        && (is_a_curse(after)
            || is_in_a_plural(open.text)
            || (is_deeper && after.starts_with(|first: char| first.is_ascii_digit())))
}

/// Among sentences, the name of a later column is a word like any other.
fn heading_after(open: Option<Heading>, words: &str) -> Heading {
    match open {
        Some(Heading::Notes | Heading::Known(Column::Text)) => Heading::reserved(words),
        _ => Heading::of(words),
    }
}

/// Whether some words break off inside a plural, where a `#` is the number.
fn is_in_a_plural(words: &str) -> bool {
    let mut open = Vec::new();
    for (at, brace) in words.match_indices(['{', '}']) {
        if brace == "{" { open.push(at) } else { _ = open.pop() }
    }
    let is_open = |name_at: usize| {
        words[..name_at].rfind('{').is_some_and(|brace| open.binary_search(&brace).is_ok())
    };
    named_braces(words).any(|(at, _, style)| style.is_some_and(is_plural) && is_open(at))
}

fn indent(line: &str) -> usize {
    let spaces = line.chars().take_while(|&letter| is_space(letter));
    spaces.map(|space| if space == '\t' { 4 } else { 1 }).sum()
}

fn is_a_value(text: &str) -> bool {
    let cell = Arc::new(Cell::on_line(&Origin::file(""), 1, "", text));
    !text.is_empty()
        && (parse_condition(&cell, &mut Vec::new()).is_some()
            || parse_list(&cell, &mut Vec::new()).1)
}

/// Whether it has what sentences seldom do.
fn has_signs(text: &str) -> bool {
    text.contains(['(', '<', '>', '=', '_', '$'])
        || text.starts_with(|first: char| first.is_ascii_digit() || ".!".contains(first))
}
