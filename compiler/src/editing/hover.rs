//! Says what a word means, and who raises, reads and consumes a fact.

use std::path::Path;

use super::extent::{Extent, Point};
use super::mentions::{Kind, Usage};
use super::navigation::{Occurrence, Subject};
use super::workspace::Workspace;
use crate::cell::{is_space, trim};
use crate::diagnostic::{Code, Place, counted};
use crate::resolve::BuiltIn;
use crate::table::{Column, Declaration, Heading, Table};
use crate::write::key;

/// More would not fit in a pop-up.
const MOST_LISTED: usize = 10;

impl Workspace {
    /// The word at `point`, and Markdown about it. Whatever a writer typed is in code spans.
    pub fn hover(&self, file: &Path, point: Point) -> Option<(Extent, String)> {
        let Some(subject) = self.subject(file, point) else { return self.hover_key(file, point) };
        let (mention, word) = (subject.here.mention, code(subject.here.mention.spot.text()));
        let text = match subject.kind {
            Kind::BuiltIn => {
                let built_in = BuiltIn::named(&mention.name)?;
                format!("{}\n\n{}", code(&signature(built_in)), built_in.help)
            }
            Kind::Declaration => format!("{word}\n\n{}", Declaration::of(&mention.name)?.help()),
            Kind::Key => format!("{word}\n\n{}", mention.column.help()),
            Kind::Warning => {
                format!("{word}\n\n{}", Code::from_name(&mention.name.replace('_', "-"))?.summary())
            }
            Kind::Variable => format!("{word}: variable"),
            Kind::Script => {
                let document = &self.target_of(subject.here)?.document;
                let rules = document.records().filter(|record| record.table == Table::Rules);
                let file = document.origin.path.file_name()?.to_string_lossy();
                format!("{}: a script with {}", code(&file), counted(rules.count(), "rule"))
            }
            _ => account(&subject),
        };
        Some((self.locate(&mention.spot), text))
    }

    fn hover_key(&self, file: &Path, point: Point) -> Option<(Extent, String)> {
        let source = &self.files.get(file).filter(|file| file.source.is_text_form())?.source;
        let (lead, _) = source.line(point.line).split_once(':')?;
        let (start, key) = (lead.len() - lead.trim_start_matches(is_space).len(), trim(lead));
        let Heading::Known(column) = Heading::of(key) else { return None };
        let text = format!("{}\n\n{}", code(key), column.help());
        let end = start + key.len();
        (start > 0 && (start..=end).contains(&point.column))
            .then(|| (source.within_line(point.line, start, end), text))
    }
}

/// A hover or a suggestion's help as plain text. Their only marks are code spans and bold headings.
pub fn without_markdown(text: &str) -> String {
    let parts = text.split('`').enumerate();
    parts.map(|(at, part)| if at % 2 == 0 { part.replace("**", "") } else { part.into() }).collect()
}

/// As the manual writes it: `.closestOf(kind, X, From)`.
pub(super) fn signature(BuiltIn { name, parameters, .. }: &BuiltIn) -> String {
    let shown = parameters.iter().map(|parameter| match parameter.strip_prefix('?') {
        Some(optional) => format!("[{optional}]"),
        None => (*parameter).to_owned(),
    });
    let list = shown.collect::<Vec<_>>().join(", ");
    if list.is_empty() { format!(".{name}") } else { format!(".{name}({list})") }
}

pub(super) fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Action => "action",
        Kind::BuiltIn => "built-in",
        Kind::Counter => "counter",
        Kind::Declaration => "declaration",
        Kind::Emotion => "emotion",
        Kind::Fact => "fact",
        Kind::Group => "group of lines",
        Kind::Key => "key",
        Kind::Modifier => "modifier",
        Kind::Mood => "measure of mood",
        Kind::Offer => "offer",
        Kind::Param => "param",
        Kind::Role => "role",
        Kind::Rule => "rule",
        Kind::Script => "script",
        Kind::State => "state",
        Kind::Symbol => "symbol",
        Kind::Tag => "tag",
        Kind::Task => "task",
        Kind::Variable => "variable",
        Kind::Warning => "warning",
    }
}

/// What a writer's own name is, and every place that has it, by what each does.
fn account(Subject { here, kind, occurrences }: &Subject) -> String {
    let mut parts = vec![format!("{}: {}", code(here.mention.spot.text()), noun(*kind))];
    let declaration = occurrences.iter().find_map(|it| it.declared_as());
    match (kind, declaration) {
        (Kind::Fact | Kind::Counter, Some(declaration)) => parts.push(declaration.help().into()),
        (Kind::Fact, None) => parts[0].push_str(", not declared"),
        _ => {}
    }
    for usage in [Usage::Declares, Usage::Writes, Usage::Reads, Usage::Consumes] {
        let users = occurrences.iter().filter(|it| it.mention.usage == usage);
        let mut lines: Vec<String> = users.map(|&it| format!("- {}", describe(it))).collect();
        lines.dedup();
        if lines.len() > MOST_LISTED {
            let rest = lines.split_off(MOST_LISTED - 1);
            lines.push(format!("- and {} more", rest.len()));
        }
        if !lines.is_empty() {
            parts.push(format!("**{}**\n{}", heading(*kind, usage), lines.join("\n")));
        }
    }
    parts.join("\n\n")
}

fn heading(kind: Kind, usage: Usage) -> &'static str {
    match (kind, usage) {
        (Kind::Group, Usage::Declares) => "Lines",
        (Kind::Task, Usage::Declares) => "Ways",
        (Kind::Offer, Usage::Declares) => "Made by",
        (Kind::Offer, Usage::Reads) => "Looked for by",
        (_, Usage::Declares) => "Declared by",
        (_, Usage::Consumes) => "Consumed by",
        (Kind::Fact, Usage::Writes) => "Raised by",
        (Kind::State, Usage::Writes) => "Entered by",
        (Kind::Action, Usage::Writes) => "Played by",
        (_, Usage::Writes) => "Changed by",
        (Kind::Fact | Kind::Counter | Kind::Action, Usage::Reads) => "Read by",
        (_, Usage::Reads) => "Used by",
    }
}

/// ``rule `greet`, Add-Deferred, `shop.rules:12` ``.
fn describe(occurrence: Occurrence) -> String {
    let place = Place(&occurrence.mention.spot);
    let folder = place.file().parent().map_or(0, |folder| folder.to_string_lossy().len());
    let full = place.to_string();
    let place = code(full.get(folder..).unwrap_or(&full).trim_start_matches(['/', '\\']));
    let Some(record) = occurrence.record() else { return place };
    let (word, title) = match record.table {
        Table::Declarations => {
            let cells: Vec<&str> = record.cells.iter().map(|(_, cell)| &*cell.text).collect();
            return format!("{}, {place}", code(&cells.join(" ")));
        }
        Table::Rules => ("rule", Column::Rule),
        Table::Roles => ("role", Column::Role),
        Table::Lines => ("line", Column::Text),
    };
    let name =
        record.get(title).map_or(format!("a {word}"), |it| format!("{word} {}", code(&it.text)));
    match occurrence.mention.column {
        column if column == title || column == Column::Group => format!("{name}, {place}"),
        column => format!("{name}, {}, {place}", key(column)),
    }
}

/// A code span on one line, which nothing in `text` can break out of.
fn code(text: &str) -> String {
    const LONGEST: usize = 100;
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ").replace('`', "'");
    let shown = &line[..line.floor_char_boundary(LONGEST)];
    format!("`{shown}{}`", if shown.len() < line.len() { "…" } else { "" })
}
