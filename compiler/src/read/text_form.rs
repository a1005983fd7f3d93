//! Reads the `.rules` text form into the same records as a table.

use std::sync::Arc;

use pest::Parser;
use pest::iterators::Pair;

use super::sheet::Allowance;
use super::text_slips::{Open, is_meant_as_key, may_be_spoken, may_carry_on, missing_colon};
use crate::cell::{Cell, Origin, is_space, trim};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::limits;
use crate::table::{Column, Entry, Heading, Note, Record, Table, doubtful_comment, unknown_column};

use grammar::{Grammar, Rule as Line};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "read/text_form.pest"]
    pub(super) struct Grammar;
}

struct Reader<'a> {
    origin: &'a Arc<Origin>,
    report: &'a mut Vec<Diagnostic>,
    entries: Vec<Entry>,
    record: Option<Record>,
    /// Notes that stand inside the open record, or after it.
    notes: Vec<Note>,
    /// The value that the next line may continue, and its column if it has a known one.
    value: Option<(Heading, Cell)>,
    /// The line that has that value's key.
    key_line: String,
    /// The line on which that value ends so far.
    last_line: u32,
    previous: Option<Table>,
}

/// `None` if the file has no record.
pub(super) fn read(
    origin: &Arc<Origin>,
    text: &str,
    report: &mut Vec<Diagnostic>,
) -> Fallible<Option<Vec<Entry>>> {
    let reported = report.len();
    let mut allowance = Allowance::default();
    let mut reader = Reader {
        origin,
        report,
        entries: Vec::new(),
        record: None,
        notes: Vec::new(),
        value: None,
        key_line: String::new(),
        last_line: 0,
        previous: None,
    };
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !trim(line).is_empty()) {
        let whole = Cell::on_line(origin, number, "", line);
        allowance.spend(origin, &whole)?;
        if line.len() > limits::CELL_BYTES {
            let message = format!("this line is longer than {} MiB", limits::CELL_BYTES >> 20);
            return Err(Diagnostic::new(Code::OverLimit, Arc::new(whole).whole(), message));
        }
        if let Some(parsed) = parse(line, reader.value.as_ref().map(|value| value.0)) {
            reader.take(whole, parsed);
        }
    }
    reader.end_record();
    Ok((reader.previous.is_some() || reader.report.len() > reported).then_some(reader.entries))
}

/// `open` is the column of the value that the line could continue.
fn parse(line: &str, open: Option<Heading>) -> Option<Pair<'_, Line>> {
    let parsed = Grammar::parse(Line::line, line).ok()?.next()?;
    let part = |wanted| parsed.clone().into_inner().find(|part| part.as_rule() == wanted);
    // In `他说：你好`, the colon belongs to the words.
    if part(Line::wide_colon)
        .and(part(Line::key))
        .is_some_and(|key| !is_meant_as_key(key.as_str(), open))
    {
        return Grammar::parse(Line::continuation, line).ok()?.next();
    }
    Some(parsed)
}

impl Reader<'_> {
    fn take(&mut self, line: Cell, parsed: Pair<Line>) {
        let kind = parsed.as_rule();
        let part = |wanted: Line| {
            let span = parsed.clone().into_inner().find(|part| part.as_rule() == wanted)?.as_span();
            let text = span.as_str().trim_end_matches(is_space);
            Some(Cell::on_line(&line.origin, line.row, &line.text[..span.start()], text))
        };
        let comment = part(Line::comment);
        match (kind, part(Line::value)) {
            (Line::blank, _) => return,
            (Line::remark, _) => {
                let open = self.open_value().filter(|open| {
                    open.heading == Heading::Known(Column::Text) && line.row == self.last_line + 1
                });
                let doubtful = comment
                    .as_ref()
                    .filter(|comment| open.is_some_and(|open| may_carry_on(comment, &open)));
                if let Some(comment) = doubtful {
                    self.doubt(comment.clone());
                }
                return self.notes.extend(comment.map(note));
            }
            (Line::header, _) => self.begin(part(Line::opener), part(Line::title), &line),
            (Line::declaration, Some(value)) => self.declare(part(Line::word), value),
            (Line::field, Some(value)) if self.record.is_some() => {
                self.field(part(Line::key), value, &line)
            }
            (Line::continuation, Some(more)) if self.value.is_some() => {
                self.continue_value(&more, &line)
            }
            _ => return self.stray(kind, line),
        }
        self.last_line = line.row;
        if kind != Line::continuation {
            self.key_line.clone_from(&line.text);
        }
        if let (Some((Heading::Known(Column::Text), words)), Some(comment)) =
            (&self.value, part(Line::comment))
            && may_be_spoken(&words.text, &comment)
        {
            self.doubt(comment);
        }
        let in_comment = matches!(self.value, Some((Heading::Notes, _)));
        if let Some((record, comment)) = self.record.as_mut().zip(comment).filter(|_| !in_comment) {
            record.comments.push(trim(&comment.text[1..]).to_owned());
        }
    }

    /// Reports a comment that may be part of a text, which is then not judged by what is left.
    fn doubt(&mut self, comment: Cell) {
        self.report.push(doubtful_comment(&Arc::new(comment)));
        self.give_up_on_record();
    }

    fn give_up_on_record(&mut self) {
        if let Some(record) = &mut self.record {
            record.damaged = true;
        }
    }

    fn open_value(&self) -> Option<Open<'_>> {
        let (record, (heading, value)) = self.record.as_ref().zip(self.value.as_ref())?;
        Some(Open {
            table: record.table,
            heading: *heading,
            text: &value.text,
            key_line: &self.key_line,
        })
    }

    fn begin(&mut self, kind: Option<Cell>, title: Option<Cell>, line: &Cell) {
        let (table, column) =
            kind.and_then(|kind| opened_by(&kind.text)).unwrap_or((Table::Rules, Column::Rule));
        let record =
            self.open(table, Arc::new(Cell::on_line(&line.origin, line.row, "", trim(&line.text))));
        self.record = Some(record);
        if let Some((record, title)) = self.record.as_mut().zip(title) {
            record.put(column, &Arc::new(title), self.report);
        }
    }

    fn declare(&mut self, word: Option<Cell>, value: Cell) {
        let Some(word) = word.map(Arc::new) else { return };
        let mut record = self.open(Table::Declarations, word.clone());
        if let Some((table, _)) = opened_by(&word.text) {
            let message = format!("a `{0}` line has the form `{0} name:`", word.text);
            let hint = "Put the name before a colon, and each key on an indented line below.";
            self.report.push(Diagnostic::new(Code::Syntax, word.whole(), message).hint(hint));
            // The keys that follow are still worth checking.
            self.record = Some(Record { damaged: true, ..self.open(table, word) });
            return;
        }
        record.put(Column::Declare, &word, self.report);
        self.record = Some(record);
        self.value = Some((Heading::Known(Column::Value), value));
    }

    fn field(&mut self, key: Option<Cell>, mut value: Cell, line: &Cell) {
        self.end_value();
        let Some((record, key)) = self.record.as_mut().zip(key) else { return };
        let mut heading = Heading::of(&key.text);
        match heading {
            Heading::Notes => value.text = trim(&line.text[value.lead.len()..]).to_owned(),
            Heading::Known(column) if column.is_in(record.table) => {}
            _ => {
                self.report.push(unknown_column(&Arc::new(key), record.table));
                (record.damaged, heading) = (true, Heading::Unknown);
            }
        }
        self.value = Some((heading, value));
    }

    /// Keeps the line breaks and indents, so that a place in the value is a place in the file.
    fn continue_value(&mut self, more: &Cell, line: &Cell) {
        if let Some(error) = self.open_value().and_then(|open| missing_colon(more, &open)) {
            self.report.push(error);
            return self.give_up_on_record();
        }
        let Some((heading, value)) = &mut self.value else { return };
        let text = if *heading == Heading::Notes { trim(&line.text) } else { &more.text };
        if value.text.is_empty() {
            *value = Cell::on_line(self.origin, more.row, &more.lead, text);
        } else {
            let indent = if *heading == Heading::Notes { "" } else { &more.lead };
            value.text.extend(
                std::iter::repeat_n("\n", (more.row - self.last_line) as usize)
                    .chain([indent, text]),
            );
        }
    }

    fn stray(&mut self, kind: Line, line: Cell) {
        let message = match kind {
            Line::field => "this line is indented, but belongs to no rule or role",
            Line::continuation => {
                "this line has no key, and there is no value above it to continue"
            }
            _ => "this line is not a rule, a role, a declaration or a comment",
        };
        let hint = "A record starts with `Rule name:` or `Role name:`, followed by indented lines such as `  Action: wave`.";
        self.report.push(Diagnostic::new(Code::Syntax, Arc::new(line).whole(), message).hint(hint));
        self.give_up_on_record();
    }

    /// Records of one kind that follow each other make one table.
    fn open(&mut self, table: Table, anchor: Arc<Cell>) -> Record {
        self.end_record();
        Record::new(table, self.previous.replace(table) != Some(table), anchor)
    }

    fn end_value(&mut self) {
        let Some((record, (heading, value))) = self.record.as_mut().zip(self.value.take()) else {
            return;
        };
        match heading {
            Heading::Known(column) if !value.text.is_empty() => {
                record.put(column, &Arc::new(value), self.report)
            }
            Heading::Notes if !value.text.is_empty() => record.comments.push(value.text),
            _ => {}
        }
    }

    fn end_record(&mut self) {
        self.end_value();
        self.entries.extend(self.record.take().map(Entry::Record));
        // `Role:`, `State:` and `Group:` count only after a header that is commented out too.
        let mut in_rule = false;
        for mut note in self.notes.drain(..) {
            in_rule |= matches!(commented_line(&note.text), Some(Line::header));
            note.would_set.retain(|_| in_rule);
            self.entries.push(Entry::Note(note));
        }
    }
}

/// The kind of record that a header's first word begins, and the column for its title.
fn opened_by(word: &str) -> Option<(Table, Column)> {
    match word.to_ascii_lowercase().as_str() {
        "rule" => Some((Table::Rules, Column::Rule)),
        "role" => Some((Table::Roles, Column::Role)),
        "line" => Some((Table::Lines, Column::Id)),
        _ => None,
    }
}

fn note(comment: Cell) -> Note {
    let field = comment.text.trim_start_matches('#').split_once([':', '：']);
    let would_set = field.and_then(|(key, value)| match Heading::of(key) {
        Heading::Known(column @ (Column::Role | Column::State | Column::Group)) => {
            Some((column, trim(value).to_owned()))
        }
        _ => None,
    });
    Note {
        text: comment.text.clone(),
        would_set: would_set.into_iter().collect(),
        cell: Arc::new(comment),
    }
}

/// What a comment would be without its `#`.
fn commented_line(comment: &str) -> Option<Line> {
    Some(parse(trim(comment.trim_start_matches('#')), None)?.as_rule())
}
