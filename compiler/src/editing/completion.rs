//! Suggests what may be typed at the cursor.
//!
//! A letter is put at the cursor and the file is read again, to see what a name would be there.

use std::collections::BTreeSet;
use std::path::Path;

use loiter_runtime::Emotion;
use loiter_runtime::bytecode::MOODS;

use super::extent::{Extent, Point};
use super::file::File;
use super::hover::{noun, signature};
use super::mentions::{Kind, Mention, Slot, Usage, mentions};
use super::navigation::{Occurrence, Scope};
use super::source::Source;
use super::workspace::Workspace;
use crate::cell::{Spot, is_space};
use crate::diagnostic::{Code, Severity};
use crate::read::{read, stem};
use crate::resolve::{BUILT_INS, BuiltIn, Meaning};
use crate::table::{Column, Declaration, Record, Table};
use crate::write::key;

/// What may be typed at some point.
pub struct Completion {
    /// The start of a word, which a suggestion replaces.
    pub typed: Extent,
    /// The likeliest first.
    pub suggestions: Vec<Suggestion>,
}

/// A word that may be typed.
pub struct Suggestion {
    /// The word.
    pub label: String,
    /// What goes after it, such as the colon of a key.
    pub suffix: &'static str,
    /// What it is.
    pub kind: Kind,
    /// A few words to show beside it.
    pub detail: String,
    /// A sentence or two, if it is a word of the language.
    pub help: Option<&'static str>,
}

/// The name that is being typed, and the other names that it sees.
struct Probe {
    mention: Mention,
    neighbours: Vec<Mention>,
    start: Point,
}

impl Suggestion {
    fn new(label: impl Into<String>, kind: Kind, help: Option<&'static str>) -> Self {
        Self { label: label.into(), suffix: "", kind, detail: noun(kind).to_owned(), help }
    }

    fn then(self, suffix: &'static str) -> Self {
        Self { suffix, ..self }
    }
}

impl Workspace {
    /// `None` where no word of the language or the script can stand, as in a comment or a text.
    pub fn completion(&self, file: &Path, point: Point) -> Option<Completion> {
        let file = self.files.get(file)?;
        let line = file.source.line(point.line);
        let (before, after) = line.split_at(line.floor_char_boundary(point.column));
        let word = before.trim_start_matches(is_space);
        let is_first_word = file.source.is_text_form()
            && word.chars().all(|letter| letter.is_alphabetic() || "-_".contains(letter));
        let probe = Probe::at(&file.source, point);
        let (start, mut suggestions) = match probe {
            _ if is_first_word && word == before => (0, line_starts()),
            Some(probe) if !is_first_word || probe.continues_a_value(&file.source) => {
                (probe.start.column, self.for_cell(file, point, &probe))
            }
            _ if is_first_word => (before.len() - word.len(), keys(record_at(file, point)?, point)),
            _ => return None,
        };
        if !after.trim_matches(is_space).is_empty() {
            suggestions.iter_mut().for_each(|suggestion| suggestion.suffix = "");
        }
        let typed = file.source.within_line(point.line, start.min(before.len()), before.len());
        Some(Completion { typed, suggestions })
    }

    fn for_cell(&self, file: &File, point: Point, probe: &Probe) -> Vec<Suggestion> {
        let scope = Scope::new(match probe.mention.is_of_another_place() {
            true => self.scripts().collect(),
            false => self.with_merged(file.scripts.iter().collect()),
        });
        let unfinished = Occurrence::at(file, point);
        let is_being_typed =
            |it: &Occurrence| unfinished.is_some_and(|word| std::ptr::eq(word.mention, it.mention));
        let typed = &probe.mention;
        let mut all = Vec::new();
        for kind in kinds_for(typed) {
            let known = scope.occurrences().filter(|it| scope.kind_of(it.mention) == kind);
            let known = known.filter(|it| !is_being_typed(it));
            all.extend(match kind {
                Kind::Variable => probe.variables(),
                Kind::Script => self.includable(&file.source.path),
                Kind::Emotion | Kind::Mood | Kind::Warning => Vec::new(),
                _ => own_names(kind, known.collect(), typed.slot),
            });
        }
        all.extend(fixed_words(typed));
        all.extend(words_of_declaration(file, typed));
        all.extend(BUILT_INS.iter().filter(|built_in| fits(built_in, typed)).map(built_in));
        let has_sigil = typed.spelling() != typed.spot.text();
        let mut seen = BTreeSet::new();
        all.retain(|it| (it.kind == typed.kind || !has_sigil) && seen.insert(it.label.clone()));
        all
    }

    fn includable(&self, from: &Path) -> Vec<Suggestion> {
        let beside = self.files.iter().filter(|(path, file)| {
            *path != from && path.parent() == from.parent() && !file.scripts.is_empty()
        });
        beside.map(|(path, _)| Suggestion::new(stem(path), Kind::Script, None)).collect()
    }
}

impl Probe {
    fn at(source: &Source, point: Point) -> Option<Self> {
        let (before, after) = source.text.split_at(source.offset(point));
        let bytes = format!("\u{feff}{before}x{after}").into_bytes();
        let source = Source::new(&source.path, &bytes);
        let document = read(&source.path, &bytes, None, &mut Vec::new()).ok()?.pop()?;
        let mut neighbours = mentions(&document);
        let mention = neighbours.remove(source.mention_at(&neighbours, point)?);
        neighbours.retain(|other| mention.sees(other));
        let Extent { start, end, .. } = source.locate(&mention.spot);
        (start.line == point.line && point < end).then_some(Self { mention, neighbours, start })
    }

    /// A word alone on an indented line is more likely a key that has no colon yet.
    fn continues_a_value(&self, source: &Source) -> bool {
        let Spot { cell, span } = &self.mention.spot;
        let indent = |line: &str| line.len() - line.trim_start_matches(is_space).len();
        let mut above = (0..self.start.line).rev().map(|line| source.line(line));
        let key_indent = above.find(|line| line.contains(':')).map_or(0, indent);
        let (so_far, _) = cell.text[..span.start].rsplit_once('\n').unwrap_or_default();
        self.mention.column == Column::Value
            || (1..indent(source.line(self.start.line))).contains(&key_indent)
            || so_far.trim_end().ends_with(|last| "&|,;(!=<>+-*/%".contains(last))
    }

    fn variables(&self) -> Vec<Suggestion> {
        let variables = self.neighbours.iter().filter(|mention| mention.kind == Kind::Variable);
        variables.map(|mention| Suggestion::new(mention.spelling(), Kind::Variable, None)).collect()
    }
}

/// The kinds of the writer's own names that can stand where `typed` does.
fn kinds_for(typed: &Mention) -> Vec<Kind> {
    use Kind::{Counter, Fact, Param, Symbol, Variable};
    match typed.slot {
        _ if typed.kind == Param => vec![Param],
        Slot::Condition => vec![Fact, Counter, Variable, Param],
        Slot::Value => vec![Variable, Counter, Param, Symbol],
        Slot::Name(Fact, Usage::Declares | Usage::Writes) => vec![Fact, Counter],
        Slot::Name(kind, _) => vec![kind],
        Slot::Goal => vec![Counter],
        Slot::OneOf(_) | Slot::Prose => Vec::new(),
    }
}

/// Each name once, as it is declared or else first written.
fn own_names(kind: Kind, mut occurrences: Vec<Occurrence>, slot: Slot) -> Vec<Suggestion> {
    occurrences.sort_by_key(|it| (&it.mention.name, it.mention.usage != Usage::Declares));
    occurrences.dedup_by_key(|it| &it.mention.name);
    occurrences.retain(|it| match (slot, it.declared_as()) {
        _ if matches!(kind, Kind::Param | Kind::Role | Kind::Group | Kind::Task) => {
            it.mention.usage == Usage::Declares
        }
        // A place is offered what routines look for, and a routine what places offer.
        (Slot::Name(Kind::Offer, Usage::Reads), _) => it.mention.usage == Usage::Declares,
        (Slot::Goal, declared) => {
            matches!(declared, Some(Declaration::Goal | Declaration::Maintain))
        }
        (
            Slot::Name(_, Usage::Writes | Usage::Consumes),
            Some(Declaration::Prop | Declaration::World),
        ) => false,
        _ => true,
    });
    let needs_sigil = kind == Kind::Param && slot != Slot::Name(kind, Usage::Declares);
    let suggest = |&it: &Occurrence| {
        let label = format!("{}{}", if needs_sigil { "$" } else { "" }, it.mention.spelling());
        Suggestion { detail: detail(kind, it), ..Suggestion::new(label, kind, None) }
    };
    occurrences.iter().map(suggest).collect()
}

/// `location counter stock(item)`.
fn detail(kind: Kind, occurrence: Occurrence) -> String {
    let what = match occurrence.declared_as().filter(|_| matches!(kind, Kind::Fact | Kind::Counter))
    {
        Some(declaration) => format!("{} {}", declaration.word(), noun(kind)),
        None => noun(kind).to_owned(),
    };
    let spot = &occurrence.mention.spot;
    let arguments =
        spot.cell.text[spot.span.end..].strip_prefix('(').and_then(|rest| rest.split_once(')'));
    match arguments.filter(|(list, _)| !list.contains(['(', '\n'])) {
        Some((list, _)) => format!("{what} {}({list})", spot.text()),
        None => what,
    }
}

fn fixed_words(typed: &Mention) -> Vec<Suggestion> {
    let plain = |words: &[&str], kind| {
        words.iter().map(|&word| Suggestion::new(word, kind, None)).collect()
    };
    match typed.slot {
        Slot::OneOf(words) => plain(words, Kind::Symbol),
        Slot::Name(Kind::Role, Usage::Reads) if typed.column == Column::Role => {
            plain(&["any"], Kind::Role)
        }
        Slot::Name(Kind::State, _) if typed.column == Column::State => {
            plain(&["any", "default", "closing"], Kind::State)
        }
        Slot::Name(Kind::State, _) => plain(&["default"], Kind::State),
        Slot::Name(Kind::Mood, _) => plain(&MOODS, Kind::Mood),
        Slot::Name(Kind::Emotion, _) => Emotion::ALL
            .iter()
            .map(|it| Suggestion::new(it.as_str(), Kind::Emotion, None))
            .collect(),
        Slot::Name(Kind::Warning, _) => {
            let warnings = Code::ALL.iter().filter(|code| code.severity() == Severity::Warning);
            warnings
                .map(|it| Suggestion::new(it.as_str(), Kind::Warning, Some(it.summary())))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The words that have a meaning only after the `=` of one kind of declaration.
fn words_of_declaration(file: &File, typed: &Mention) -> Vec<Suggestion> {
    let entry = file.scripts.first().and_then(|script| script.document.entries.get(typed.entry));
    let declaration = entry.and_then(|entry| entry.record()?.declaration());
    let words: &[&str] = match (declaration, typed.slot) {
        (Some((Declaration::Need, _)), Slot::Value) => &["rising", "falling"],
        (Some((Declaration::Lasts, _)), Slot::Value) => &["walk"],
        _ => &[],
    };
    words.iter().map(|&word| Suggestion::new(word, Kind::Symbol, None)).collect()
}

fn fits(built_in: &BuiltIn, &Mention { slot, column, .. }: &Mention) -> bool {
    match built_in.meaning {
        _ if built_in.is_an_action() => {
            column == Column::Action && slot == Slot::Name(Kind::Action, Usage::Writes)
        }
        Meaning::At if matches!(slot, Slot::Name(Kind::Fact, _)) => {
            matches!(column, Column::AddDeferred | Column::DelDeferred)
        }
        Meaning::Appraise { .. } | Meaning::Signal | Meaning::Order => {
            slot == Slot::Name(Kind::Fact, Usage::Writes) && column != Column::Value
        }
        Meaning::Line => {
            slot == Slot::Value
                && matches!(column, Column::Action | Column::Target | Column::Modifier)
        }
        Meaning::Query(_) | Meaning::AnyOf | Meaning::ClosestOf | Meaning::Oldest => {
            slot == Slot::Condition
        }
        _ => matches!(slot, Slot::Condition | Slot::Value),
    }
}

fn built_in(built_in: &BuiltIn) -> Suggestion {
    let plain = Suggestion::new(format!(".{}", built_in.name), Kind::BuiltIn, Some(built_in.help));
    Suggestion { detail: signature(built_in), ..plain }
}

/// The words that begin an unindented line.
fn line_starts() -> Vec<Suggestion> {
    let openers = [("Rule", Kind::Rule), ("Role", Kind::Role), ("Line", Kind::Group)];
    let openers = openers.map(|(word, kind)| Suggestion::new(word, kind, None));
    let declarations = Declaration::ALL
        .iter()
        .map(|it| Suggestion::new(it.word(), Kind::Declaration, Some(it.help())));
    openers.into_iter().chain(declarations).map(|it| it.then(" ")).collect()
}

fn record_at(file: &File, point: Point) -> Option<&Record> {
    let records = file.scripts.first()?.document.records();
    records.take_while(|record| record.anchor.line as usize <= point.line).last()
}

/// Those that the record lacks, not counting the one on the cursor's line.
fn keys(record: &Record, point: Point) -> Vec<Suggestion> {
    let title = match record.table {
        Table::Rules => Column::Rule,
        Table::Roles => Column::Role,
        Table::Lines => Column::Id,
        Table::Declarations => return Vec::new(),
    };
    let is_free =
        |column| record.get(column).is_none_or(|cell| cell.line as usize == point.line + 1);
    let columns =
        Column::ALL.iter().filter(|&&it| it.is_in(record.table) && it != title && is_free(it));
    let keys = columns.map(|&column| Suggestion::new(key(column), Kind::Key, Some(column.help())));
    keys.chain([Suggestion::new("Comment", Kind::Key, None)]).map(|it| it.then(": ")).collect()
}
