//! Says in a writer's words what a key of a stage should hold, what it holds instead, and what to type.

use std::ops::{Range, RangeInclusive};

use toml::Value;

use super::Loose;

pub(crate) struct Mistake {
    /// `None` if the whole file is meant.
    pub span: Option<Range<usize>>,
    pub message: String,
    pub hint: Option<String>,
}

/// What a key should hold. A `&str` is an example of it.
pub(crate) enum Wanted<'a> {
    Text(&'a str),
    Texts(&'a str),
    Whole(RangeInclusive<u64>),
    Number(RangeInclusive<f64>),
    /// A time, or two times to draw between.
    Span(RangeInclusive<f64>),
    Point,
    Flag,
    /// One fact, or several to draw from.
    Facts,
    Entries,
    Actions,
    Clock,
    Hour,
    /// From one time of day to another.
    Hours,
}

impl Mistake {
    pub fn at(span: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            span: Some(span).filter(|span| *span != (0..0)),
            message: message.into(),
            hint: None,
        }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

impl Wanted<'_> {
    pub fn instead_of(&self, Loose { key, span, value }: &Loose) -> Mistake {
        let found = match (self, value) {
            (Self::Hour | Self::Hours, Value::String(text)) => format!("`{text}`"),
            (Self::Hour | Self::Hours, Value::Datetime(_)) => "not in quotes".into(),
            _ => words(value),
        };
        let message = format!("`{key}` should be {}, but this is {found}", self.words());
        Mistake { hint: self.advice(key, value), ..Mistake::at(span.clone(), message) }
    }

    fn words(&self) -> String {
        match self {
            Self::Text(_) => "one text in quotes".into(),
            Self::Texts(_) => "a list of texts in quotes".into(),
            Self::Whole(range) if *range.end() == u64::MAX => "a whole number, 0 or more".into(),
            Self::Whole(range) => {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
            Self::Number(range) if range.end().is_infinite() => {
                format!("a number, {} or more", range.start())
            }
            Self::Number(range) => format!("a number from {} to {}", range.start(), range.end()),
            Self::Span(range) => format!(
                "seconds from {} to {}, or `[shortest, longest]`",
                range.start(),
                range.end()
            ),
            Self::Point => "two or three finite numbers in square brackets".into(),
            Self::Flag => "`true` or `false`".into(),
            Self::Facts => "a fact in quotes, or a list of them".into(),
            Self::Entries => "a list of entries".into(),
            Self::Actions => "one group of actions with their seconds".into(),
            Self::Clock => "one group with the keys `day` and `start`".into(),
            Self::Hour => "a time of day from 0:00 to 24:00".into(),
            Self::Hours => "two different times of day from 0:00 to 24:00".into(),
        }
    }

    fn advice(&self, key: &str, value: &Value) -> Option<String> {
        let unquoted = value.as_str().filter(|text| self.would_take(text));
        if let Some(text) = unquoted {
            return Some(format!("Leave out the quotes: `{key} = {}`.", text.trim()));
        }
        let example = match (self, value) {
            (Self::Texts(_), Value::String(_)) => {
                return Some(format!("Put it in square brackets: `{key} = [{value}]`."));
            }
            (Self::Entries, _) if key == "props" => r#"[{ name = "chair1", kind = "chair" }]"#,
            (Self::Entries, _) => {
                return Some(format!("Begin each with a line `[[{key}]]`, with double brackets."));
            }
            (Self::Actions, _) => {
                return Some(
                    "Write a line `[actions]`, and under it lines like `eat = 15`.".into(),
                );
            }
            (Self::Whole(_) | Self::Number(_), Value::Integer(_) | Value::Float(_)) => return None,
            (Self::Text(example) | Self::Texts(example), _) => example,
            (Self::Whole(_), _) => "3",
            (Self::Number(range), _) if *range.end() <= 1.0 => "0.25",
            (Self::Number(_), _) => "2.5",
            (Self::Span(_), _) => "[5, 10]",
            (Self::Point, _) => "[3, 0]",
            (Self::Flag, _) => "true",
            (Self::Clock, _) => r#"{ day = 1440, start = "6:00" }"#,
            (Self::Hour, _) => r#""13:30""#,
            (Self::Hours, _) => r#""22:00-6:00""#,
            (Self::Facts, _) => r#""weather(rain)""#,
        };
        Some(format!("Write it like this: `{key} = {example}`."))
    }

    /// Whether a text would be of the right kind without its quotes.
    fn would_take(&self, text: &str) -> bool {
        let Ok(value) = text.trim().parse::<Value>() else { return false };
        let is_number = value.is_integer() || value.is_float();
        match self {
            Self::Whole(_) => value.is_integer(),
            Self::Number(_) => is_number,
            Self::Span(_) => is_number || value.is_array(),
            Self::Point => value.is_array(),
            Self::Flag => value.is_bool(),
            Self::Text(_) | Self::Texts(_) | Self::Facts | Self::Entries | Self::Actions => false,
            Self::Clock | Self::Hour | Self::Hours => false,
        }
    }
}

fn words(value: &Value) -> String {
    const LONGEST_SHOWN: usize = 3;
    match value {
        Value::String(_) => "a text".into(),
        Value::Integer(number) => format!("the number {number}"),
        Value::Float(_) => format!("the number {value}"),
        Value::Boolean(flag) => format!("`{flag}`"),
        Value::Datetime(_) => "a date or a time of day".into(),
        Value::Array(items) if items.is_empty() => "an empty list".into(),
        Value::Array(items) if items.len() <= LONGEST_SHOWN && !items[0].is_table() => {
            format!("the list `{value}`")
        }
        Value::Array(_) => "a list".into(),
        Value::Table(_) => "one group of keys".into(),
    }
}
