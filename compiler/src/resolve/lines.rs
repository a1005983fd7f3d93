//! Resolves the tables of lines, and the rules' calls for them.

use std::sync::Arc;

use loiter_runtime::{TextId, limits};
use rustc_hash::FxHashMap;

use super::plain_cells::{bad_value, yes_or_no};
use super::values::{Lowering, Setting};
use super::variables::Variables;
use super::{Merged, Outcome, Resolver, Stop, over_limit};
use crate::cell::{Cell, Span, Spot};
use crate::diagnostic::{Code, Diagnostic, counted};
use crate::ir::{Line, Prompt, Script, Value, ValueKind};
use crate::names::Word;
use crate::spelling::folded;
use crate::syntax::{Call, Expr, ExprKind, parse_value, words_of};
use crate::table::{Column, Entry, Note, Record, Table};

impl Resolver<'_> {
    pub(super) fn lines(&mut self, merged: &Merged) -> Vec<Line> {
        let (mut lines, mut group, mut commented_out, mut count) = (Vec::new(), None, None, 0);
        for entry in &merged.entries {
            let record = match entry {
                Entry::Record(record) if record.table == Table::Lines => record,
                Entry::Record(_) => {
                    commented_out = None;
                    continue;
                }
                Entry::Note(Note { would_set, cell, .. }) => {
                    let set = would_set.iter().find(|set| set.0 == Column::Group);
                    commented_out = set.map(|set| (set.1.clone(), cell.clone())).or(commented_out);
                    continue;
                }
            };
            count += 1;
            if count > limits::LINES {
                self.report.push(over_limit(
                    record.anchor.whole(),
                    limits::LINES,
                    "lines in this script",
                ));
                break;
            }
            group = record.get(Column::Group).or(group.filter(|_| !record.starts_table));
            let commented_out =
                commented_out.take().filter(|_| record.get(Column::Group).is_none());
            let line = self.line(record, group).map(|line| Line { commented_out, ..line });
            lines.extend(self.recover(line));
        }
        self.check_sequels(&lines);
        lines
    }

    fn line(&mut self, record: &Record, group_cell: Option<&Arc<Cell>>) -> Outcome<Line> {
        let lacks = |what| {
            if record.damaged {
                Stop::Quietly
            } else {
                bad_value(record.anchor.whole(), format!("this line has no `{what}`")).into()
            }
        };
        let (group_cell, variables) =
            (group_cell.ok_or_else(|| lacks("GROUP"))?, &mut Variables::default());
        let (group, arity) = self.group(group_cell, variables)?;
        let condition = self.optional(record, Column::Condition, |resolver, cell| {
            resolver.lowering(cell, Setting::Line, variables).precondition()
        });
        variables.in_doubt = condition.is_none() && record.get(Column::Condition).is_some();
        let speaker = self
            .optional(record, Column::Speaker, |resolver, cell| {
                resolver.lowering(cell, Setting::Line, variables).speaker(arity)
            })
            .flatten();
        let then = self.optional(record, Column::Then, |resolver, cell| {
            resolver.lowering(cell, Setting::Line, variables).sequel()
        });
        if let Some(cell) =
            record.get(Column::Then).or(record.get(Column::Speaker).filter(|_| speaker.is_some()))
        {
            self.exchanges.entry(group).or_insert_with(|| cell.whole());
        }
        let is_mixed =
            self.optional(record, Column::Mix, |_, cell| Ok(yes_or_no(cell)?)).unwrap_or(false);
        let cooldown = self.optional(record, Column::Cooldown, Self::seconds).unwrap_or(0.0);
        let cell = record.get(Column::Text).ok_or_else(|| lacks("TEXT"))?;
        let text = words_of(&cell.text);
        self.refuse_params(cell)?;
        let id = match record.get(Column::Id) {
            Some(id)
                if id.text.starts_with(char::is_alphanumeric)
                    && id
                        .text
                        .chars()
                        .all(|letter| letter.is_alphanumeric() || "_-.".contains(letter)) =>
            {
                id.text.clone()
            }
            Some(id) => return Err(bad_value(
                id.whole(),
                "an id begins with a letter or a digit, and goes on with those, `_`, `-` and `.`",
            )
            .into()),
            None => format!(
                "{}_{:08x}",
                folded(self.names.spelling(group)),
                TextId::new(&text).to_bits() as u32
            ),
        };
        Ok(Line {
            id,
            is_named: record.get(Column::Id).is_some(),
            group,
            group_cell: group_cell.clone(),
            arity,
            variables: std::mem::take(&mut variables.all),
            condition,
            cooldown,
            is_mixed,
            speaker,
            then,
            text,
            cell: cell.clone(),
            comments: record.comments.clone(),
            commented_out: None,
        })
    }

    fn refuse_params(&self, cell: &Arc<Cell>) -> Outcome<()> {
        let is_quoted = cell.text.starts_with(['"', '“', '„']);
        for (at, _) in cell.text.match_indices('$').filter(|_| !is_quoted) {
            let mut words = cell.text[at + 1..]
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            if let Some(name) = words.next().filter(|name| self.params.contains_key(&folded(name)))
            {
                let spot = cell.spot((at..at + 1 + name.len()).into());
                return Err(Diagnostic::new(Code::Misplaced, spot, "a line's words are said as they stand, so no param is filled in")
                    .hint("Give each wording a line of its own, with a condition. If you mean these very signs, put the text in quotes.")
                    .into());
            }
        }
        Ok(())
    }

    /// Its name and how many arguments it has, which become the line's first variables.
    fn group(&mut self, cell: &Arc<Cell>, variables: &mut Variables) -> Outcome<(Word, usize)> {
        let (expr, spot) = (parse_value(cell)?, cell.whole());
        let wrong = || {
            bad_value(spot.clone(), "this is not a group").hint("Write a name, perhaps with different variables for what the rule tells it: `greeting(Guest)`.")
        };
        let ExprKind::Call(Call { dotted: false, name, args }) = &expr.kind else {
            return Err(wrong().into());
        };
        let group = self.names.intern(&name.text, &spot);
        let first = self.groups.entry(group).or_insert((args.len(), spot.clone()));
        check_arity("group", &name.text, args.len(), &spot, first)?;
        variables.open(&expr, false, &spot)?;
        if variables.all.len() != args.len()
            || args.len() > limits::ARGUMENTS
            || args.iter().any(|arg| arg.variable().is_none())
        {
            return Err(wrong().into());
        }
        variables.all.iter_mut().for_each(|variable| variable.uses += 1);
        variables.bound = (1 << args.len()) - 1;
        Ok((group, args.len()))
    }

    pub(super) fn use_group(&self, group: Word, arguments: usize, spot: &Spot) -> Outcome<()> {
        let name = self.names.spelling(group);
        let first = self.groups.get(&group).ok_or_else(|| {
            self.undeclared(|| {
                Diagnostic::new(Code::UnknownGroup, spot.clone(), format!("there is no line in a group `{name}`"))
                    .suggest(name, self.some_of(&self.groups))
                    .or_hint("Add a table with the columns `GROUP` and `TEXT`, or `include` the sheet or file that has it.")
            })
        })?;
        check_arity("group", name, arguments, spot, first)
    }
}

impl Lowering<'_, '_> {
    /// The argument of a `.line`. Gives the variable that will hold the line.
    pub fn prompt(&mut self, asked: &Expr, span: Span) -> Outcome<Value> {
        if self.variables.prompt.is_some() {
            return Err(self.misplaced(
                span,
                "a rule can ask for only one line",
                "Give the next one a rule of its own.",
            ));
        }
        let (call, spot) = self.group_call(asked)?;
        let (group, args) =
            (call.name, call.args.into_iter().map(|arg| arg.value).collect::<Vec<_>>());
        self.resolver.use_group(group, args.len(), &spot)?;
        if let Some(cell) = self.resolver.exchanges.get(&group) {
            let message =
                "`.line` gives one line for this actor to say, but this group is a conversation";
            return Err(Diagnostic::new(Code::Misplaced, spot.clone(), message)
                .also(cell.clone(), "this would be ignored")
                .hint(format!("Make `.converse({})` the action.", spot.text()))
                .into());
        }
        let into = self.variables.add("_", false, &spot)?;
        self.variables.bound |= 1 << into;
        self.variables.prompt = Some(Prompt { group, args, into });
        Ok(Value { span, kind: ValueKind::Variable(into) })
    }
}

/// `what` is `group` or `task`.
pub(super) fn check_arity(
    what: &str,
    name: &str,
    given: usize,
    spot: &Spot,
    (arity, first): &(usize, Spot),
) -> Outcome<()> {
    if given == *arity {
        return Ok(());
    }
    let expected = counted(*arity, "argument");
    let message = format!(
        "the {what} `{name}` has {} here, but {expected} elsewhere",
        counted(given, "argument")
    );
    Err(Diagnostic::new(Code::ArgumentCount, spot.clone(), message)
        .also(first.clone(), expected)
        .into())
}

/// An id means the same words throughout a build.
pub(super) fn check_agreement<'a>(
    scripts: impl Iterator<Item = &'a Script>,
    report: &mut Vec<Diagnostic>,
) {
    let mut by_id: FxHashMap<TextId, &Line> = FxHashMap::default();
    for line in scripts.flat_map(|script| &script.lines) {
        let first = *by_id.entry(TextId::of_line(&line.id)).or_insert(line);
        if first.text != line.text {
            report.push(
                Diagnostic::new(
                    Code::Duplicate,
                    line.cell.whole(),
                    format!("another line has the id `{}` too", line.id),
                )
                .also(first.cell.whole(), "the first"),
            );
        }
    }
}
