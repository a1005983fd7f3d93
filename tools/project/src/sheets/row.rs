//! Reads the cells of one person or place.

use loiter_compiler::tooling::{Argument, Statement, folded, number};
use toml::{Spanned, Value};

use super::Listed;
use super::columns::{Column, Content};
use crate::file::{Loose, Mistake, Prop, Text};

/// In one cell.
const MOST_PROPS: usize = 1_000;

pub(super) struct Row<'a> {
    /// Only those that are filled. There is at least one.
    pub cells: Vec<(&'a Column, Text)>,
    pub mistakes: &'a mut Vec<Mistake>,
}

impl Row<'_> {
    pub fn name(&mut self) -> Option<Text> {
        let Some(name) = self.text("name") else {
            let mistake = Mistake::at(self.cells[0].1.span(), "this row has no `name`");
            self.mistakes.push(mistake.hint("To keep a row out of play, start it with `#`."));
            return None;
        };
        let is_a_word = is_a_word(name.get_ref());
        self.or_want(is_a_word.then(|| name.clone()), &name, "one word, such as `old_tom`")
    }

    pub fn text(&self, key: &str) -> Option<Text> {
        let is_it = |column: &Column| matches!(column, Column::Key(known) if *known == key);
        self.cells.iter().find(|(column, _)| is_it(column)).map(|(_, cell)| cell.clone())
    }

    pub fn list(&self, key: &str) -> Option<Vec<Text>> {
        let cell = self.text(key)?;
        Some(
            entries(cell.get_ref()).map(|entry| Text::new(cell.span(), entry.to_owned())).collect(),
        )
    }

    pub fn words(&mut self, key: &str) -> Option<Vec<Text>> {
        let words = self.list(key).filter(|words| words.iter().all(|it| is_a_word(it.get_ref())));
        self.or_want(words, &self.text(key)?, "words with commas between them")
    }

    pub fn flag(&mut self, key: &str) -> bool {
        self.text(key).is_some_and(|cell| self.truth(&cell))
    }

    pub fn count(&mut self) -> Option<Spanned<u64>> {
        let cell = self.text("count")?;
        let count = self.or_want(cell.get_ref().parse().ok(), &cell, "a whole number")?;
        Some(Spanned::new(cell.span(), count))
    }

    pub fn number(&mut self, key: &str) -> Option<Loose> {
        let cell = self.text(key)?;
        Some(loose(key, &cell, self.number_in(&cell)?))
    }

    pub fn span(&mut self, key: &str) -> Option<Loose> {
        let cell = self.text(key)?;
        let (low, high) =
            cell.get_ref().split_once("..").unwrap_or((cell.get_ref(), cell.get_ref()));
        let ends = number(low).zip(number(high)).filter(|(low, high)| low <= high);
        let (low, high) = self.or_want(ends, &cell, "seconds, or a range such as `5..10`")?;
        Some(if low == high { loose(key, &cell, low) } else { loose(key, &cell, vec![low, high]) })
    }

    pub fn point(&mut self, key: &str) -> Option<Loose> {
        let cell = self.text(key)?;
        let text = cell.get_ref().trim_matches(['[', ']', '(', ')']);
        let axes: Option<Vec<f64>> =
            text.split(if text.contains(';') { ';' } else { ',' }).map(number).collect();
        let axes = axes.filter(|axes| (2..=3).contains(&axes.len()));
        Some(loose(key, &cell, self.or_want(axes, &cell, "two or three numbers, such as `3, 4`")?))
    }

    /// From `at`, or else from `x`, `y` and `z`. A person may also be `at` a place.
    pub fn position(&mut self, listed: Listed) -> Option<Loose> {
        let axes = ["x", "y", "z"].map(|axis| self.text(axis));
        match (self.text("at"), axes.iter().flatten().next()) {
            (None, None) => None,
            (Some(at), Some(_)) => {
                let mistake = Mistake::at(at.span(), "this row has both `at` and `x`, `y` or `z`");
                self.mistakes.push(mistake.hint("Clear one or the other."));
                None
            }
            (Some(at), None) if listed == Listed::People && is_a_word(at.get_ref()) => {
                Some(loose("at", &at, at.get_ref().as_str()))
            }
            (Some(_), None) => self.point("at"),
            (None, Some(first)) => {
                let metres =
                    |axis: &Option<Text>| axis.as_ref().map_or(Some(0.0), |it| self.number_in(it));
                Some(loose("at", first, axes.iter().map(metres).collect::<Option<Vec<_>>>()?))
            }
        }
    }

    /// `4 chair, oven` makes `chair1` to `chair4` and `oven1`.
    pub fn props(&mut self) -> Vec<Prop> {
        let Some(cell) = self.text("props") else { return Vec::new() };
        let kinds = entries(cell.get_ref()).map(|entry| {
            let (count, kind) = entry.split_once(char::is_whitespace).unwrap_or(("1", entry));
            let count = count.parse::<u16>().ok().map(usize::from);
            count.zip(Some(kind.trim()).filter(|kind| is_a_word(kind)))
        });
        let kinds = kinds.collect::<Option<Vec<_>>>();
        let kinds = kinds.filter(|all| all.iter().map(|kind| kind.0).sum::<usize>() <= MOST_PROPS);
        let wanted =
            format!("kinds of prop, such as `4 chair, oven`, and at most {MOST_PROPS} in all");
        let kinds = self.or_want(kinds, &cell, &wanted).unwrap_or_default();
        let text = |words: String| Text::new(cell.span(), words);
        let props =
            kinds.into_iter().flat_map(|(count, kind)| (1..=count).map(move |it| (kind, it)));
        let prop = |(kind, number): (&str, usize)| Prop {
            name: text(format!("{kind}{number}")),
            kind: text(kind.to_owned()),
            at: None,
            facing: None,
        };
        props.map(prop).collect()
    }

    /// Those of the columns that are named after one, and then those under `facts`.
    pub fn facts(&mut self, owner: Option<&str>) -> Vec<Text> {
        let mut facts = Vec::new();
        for (column, cell) in self.cells.clone() {
            let Column::Fact(column) = column else { continue };
            let plain = column.text(owner, None);
            let texts: Vec<String> = match column.content {
                Content::Truth => self.truth(&cell).then_some(plain).into_iter().collect(),
                Content::Number => {
                    self.number_in(&cell).map(|it| format!("{plain} = {it}")).into_iter().collect()
                }
                Content::Arguments => {
                    entries(cell.get_ref()).map(|last| column.text(owner, Some(last))).collect()
                }
            };
            facts.extend(texts.into_iter().map(|text| Text::new(cell.span(), text)));
        }
        facts.extend(self.list("facts").into_iter().flatten());
        facts
    }

    fn truth(&mut self, cell: &Text) -> bool {
        let truth = match &*folded(cell.get_ref()) {
            "yes" | "true" | "x" | "1" => Some(true),
            "no" | "false" | "0" => Some(false),
            _ => None,
        };
        self.or_want(truth, cell, "`yes` or `no`").unwrap_or_default()
    }

    fn number_in(&mut self, cell: &Text) -> Option<f64> {
        self.or_want(number(cell.get_ref()), cell, "a number, such as `2.5`")
    }

    fn or_want<T>(&mut self, found: Option<T>, cell: &Text, wanted: &str) -> Option<T> {
        if found.is_none() {
            self.mistakes.push(Mistake::at(cell.span(), format!("this should be {wanted}")));
        }
        found
    }
}

fn loose(key: &str, cell: &Text, value: impl Into<Value>) -> Loose {
    Loose { key: key.to_owned(), span: cell.span(), value: value.into() }
}

/// Whether a fact could name it.
fn is_a_word(text: &str) -> bool {
    let parsed = Statement::parse(&format!("of({text})"));
    parsed.is_ok_and(|parsed| parsed.args == [Argument::Name(text.to_owned())])
}

/// What stands between the commas, semicolons and line breaks that are outside brackets and quotes.
fn entries(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_quoted) = (0_usize, false);
    let parts = text.split(move |letter| {
        match letter {
            '"' | '“' | '”' => is_quoted = !is_quoted,
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        matches!(letter, ',' | ';' | '\n') && depth == 0 && !is_quoted
    });
    parts.map(str::trim).filter(|entry| !entry.is_empty())
}
