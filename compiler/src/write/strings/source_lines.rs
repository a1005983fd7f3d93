//! Gathers all that the scripts can say, each with what a translator should know of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use loiter_runtime::TextId;
use loiter_runtime::bytecode::{Comparison, describe_place};
use rustc_hash::FxHashMap;

use super::exchanges::in_order;
use crate::cell::{Cell, trim};
use crate::ir::{
    Action, Change, Constant, Edit, Line, Query, Rule, Script, Test, TestKind, Value, ValueKind,
    members,
};
use crate::names::{Names, Word};
use crate::write::workbook::{CELL_UNITS, shortened};

/// What is repeated from row to row is cut short, so that a row stays small in any build.
const MOST_LISTED: usize = 8;
const LONGEST_NAME: usize = 60;
const LONGEST_QUOTED: usize = 300;

/// Stands between the id that several lines share, and the number that tells their rows apart.
/// No writer's id has it.
pub(super) const TWIN_SIGN: char = '~';

/// A line, or a text in quotes that is no line.
#[derive(Clone, Debug)]
pub struct SourceLine {
    /// That of its row.
    pub(super) id: String,
    pub(super) identity: Identity,
    /// Its words.
    pub text: String,
    /// Those of its group.
    pub(super) variables: Vec<String>,
    /// The code that its script declares.
    pub(super) language: Option<String>,
    pub(super) context: Context,
}

/// What the game knows it by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Identity {
    GivenId,
    GroupAndWords,
    Words,
}

/// The columns that are written afresh each time.
#[derive(Clone, Debug, Default)]
pub(super) struct Context {
    pub group: String,
    pub condition: String,
    pub speaker: String,
    pub rule: String,
    pub comment: String,
    pub place: String,
}

/// The first few of some names or cells, in alphabetical order.
#[derive(Default)]
struct Few<'a>(BTreeSet<&'a str>);

/// The rules that ask for a line or have a text, and their roles.
#[derive(Default)]
struct Askers<'a> {
    roles: Few<'a>,
    rules: Few<'a>,
}

/// One row in the making. It may stand for several places in the scripts.
struct Gathered<'a> {
    line: SourceLine,
    askers: Askers<'a>,
    conditions: Few<'a>,
    comments: Few<'a>,
    /// The words of the lines that it answers.
    cues: Few<'a>,
    /// The variable that says it, if that is not whoever asked for it.
    speaker: Option<&'a str>,
    /// What is said of its conversation and its variables, below the writer's comments.
    guide: Vec<String>,
}

/// The lines in the order of the sources, and then the other texts.
pub(crate) fn lines_of<'a>(
    scripts: impl Iterator<Item = &'a Script> + Clone,
    names: &'a Names,
) -> Vec<SourceLine> {
    let all = lines(scripts.clone(), names).into_iter().chain(texts(scripts, names));
    all.map(Gathered::finish).collect()
}

/// The id that the game has for the line in a row.
pub(super) fn shared_id(id: &str) -> &str {
    id.split_once(TWIN_SIGN).map_or(id, |(shared, _)| shared)
}

fn lines<'a>(scripts: impl Iterator<Item = &'a Script>, names: &'a Names) -> Vec<Gathered<'a>> {
    let (mut all, mut places) = (Vec::new(), FxHashMap::default());
    let mut twins: FxHashMap<&str, usize> = FxHashMap::default();
    for script in scripts {
        let mut by_group: FxHashMap<Word, Askers> = FxHashMap::default();
        for rule in &script.rules {
            rule.groups()
                .for_each(|group| by_group.entry(group).or_default().add(rule, script, names));
        }
        let mut cues: FxHashMap<Word, Few> = FxHashMap::default();
        for (line, (next, _)) in
            script.lines.iter().filter_map(|line| Some((line, line.then.as_ref()?)))
        {
            cues.entry(next.name).or_default().extend([&*line.text]);
        }
        for (line, opening) in in_order(script) {
            // Lines are one if the writer gave them one id, but not just because they sound alike.
            let cell = (!line.is_named).then_some((&line.cell.origin, line.cell.row));
            let at = *places.entry((&line.id, cell)).or_insert_with(|| {
                let number = twins.entry(&line.id).or_default();
                *number += 1;
                all.push(Gathered::of_line(
                    line,
                    *number,
                    opening.map(|it| names.spelling(it)),
                    script,
                ));
                all.len() - 1
            });
            let row = &mut all[at];
            row.conditions.extend(line.condition.iter().map(|condition| &*condition.cell.text));
            if !row.line.context.comment.contains(&line.comments.join("\n")) {
                row.comments.extend(line.comments.iter().map(String::as_str));
            }
            row.cues
                .extend(cues.get(&line.group).into_iter().flat_map(|cues| cues.0.iter().copied()));
            for Askers { roles, rules } in
                [line.group].iter().chain(&opening).filter_map(|group| by_group.get(group))
            {
                row.askers.roles.extend(roles.0.iter().copied());
                row.askers.rules.extend(rules.0.iter().copied());
            }
        }
    }
    all
}

fn texts<'a>(scripts: impl Iterator<Item = &'a Script>, names: &'a Names) -> Vec<Gathered<'a>> {
    let (mut all, mut places) = (Vec::new(), FxHashMap::default());
    for script in scripts {
        let at_start = script.start.iter().flat_map(|fact| stored(&fact.content, script));
        let in_rules = script.rules.iter().flat_map(|rule| {
            values_of(rule, script).into_iter().map(move |found| (Some(rule), found))
        });
        let calls = script.lines.iter().filter_map(|line| Some(&line.then.as_ref()?.0));
        let passed_on = calls
            .flat_map(|call| call.args.iter().map(|arg| (Some(call.name), &arg.cell, &arg.value)));
        for (rule, (owner, cell, value)) in
            in_rules.chain(at_start.chain(passed_on).map(|found| (None, found)))
        {
            let Some(Constant::Text(text)) = value.constant() else { continue };
            if trim(text).is_empty() {
                continue;
            }
            let at = *places.entry(text).or_insert_with(|| {
                let group = owner.map_or("", |name| names.spelling(name));
                all.push(Gathered::of_text(text, group, cell, names.spelling(script.name)));
                all.len() - 1
            });
            if let Some(rule) = rule {
                let row = &mut all[at];
                row.askers.add(rule, script, names);
                row.conditions.extend(rule.precondition.iter().map(|it| &*it.cell.text));
                row.comments.extend(rule.comments.iter().map(String::as_str));
            }
        }
    }
    all
}

/// A value, with the action, group or fact that is given it, and its cell.
type Found<'a> = (Option<Word>, &'a Arc<Cell>, &'a Value);

/// Those that can reach the game. One that is only looked for in a condition cannot.
fn values_of<'a>(rule: &'a Rule, script: &'a Script) -> Vec<Found<'a>> {
    let mut found = Vec::new();
    let tasks = rule
        .actions()
        .filter_map(|it| if let Action::Do(call, ..) = it { Some(call) } else { None });
    for call in rule.calls().chain(&rule.modifiers).chain(tasks).chain(rule.conversations()) {
        found.extend(call.args.iter().map(|arg| (Some(call.name), &arg.cell, &arg.value)));
    }
    if let Some(prompt) = &rule.prompt {
        found.extend(prompt.args.iter().map(|arg| (Some(prompt.group), &rule.anchor, arg)));
    }
    found.extend(rule.changes().flat_map(|change| stored(change, script)));
    if let Some(condition) = &rule.precondition {
        let mut named = Vec::new();
        equated(&condition.test, &mut named);
        found.extend(named.into_iter().map(|value| (None, &condition.cell, value)));
    }
    found
}

fn stored<'a>(change: &'a Change, script: &Script) -> impl Iterator<Item = Found<'a>> + use<'a> {
    let (name, adds) =
        (script.relations[change.relation].name, !matches!(change.edit, Edit::Remove));
    change.args.iter().filter(move |_| adds).map(move |arg| (Some(name), &change.spot.cell, arg))
}

/// Finds what a variable may be set to, as in `Cry = "Fresh fish!"`.
fn equated<'a>(test: &'a Test, found: &mut Vec<&'a Value>) {
    match &test.kind {
        TestKind::Ask(Query::Compare(Comparison::Equal), sides)
            if sides.iter().any(|side| matches!(side.kind, ValueKind::Variable(_))) =>
        {
            found.extend(sides);
        }
        TestKind::All(parts) | TestKind::Either(parts) => {
            parts.iter().for_each(|part| equated(part, found));
        }
        TestKind::Ask(..) | TestKind::Not(_) => {}
    }
}

impl<'a> Gathered<'a> {
    /// `number` counts the lines that have this id, from 1. `opening` is the group with which its conversation begins.
    fn of_line(line: &'a Line, number: usize, opening: Option<&str>, script: &Script) -> Self {
        let variables: Vec<String> =
            line.variables.iter().take(line.arity).map(|it| it.name.clone()).collect();
        let placeholders: String = variables
            .iter()
            .map(|name| format!("{{{}}}, ", shortened(name, LONGEST_NAME)))
            .collect();
        let guide = [
            opening.map(|opening| format!("In the exchange {}.", shortened(opening, LONGEST_NAME))),
            (opening.is_some() || line.arity > 0)
                .then(|| format!("Variables: {placeholders}{{Me}}")),
        ];
        let id =
            if number > 1 { format!("{}{TWIN_SIGN}{number}", line.id) } else { line.id.clone() };
        let gathered = Self::new(SourceLine {
            id,
            identity: if line.is_named { Identity::GivenId } else { Identity::GroupAndWords },
            text: line.text.clone(),
            variables,
            language: script.language.clone(),
            context: Context {
                group: shortened(&line.group_cell.text, LONGEST_QUOTED),
                comment: line.comments.join("\n"),
                place: place_of(&line.cell),
                ..Context::default()
            },
        });
        let speaker = line.speaker.map(|id| &*line.variables[id].name);
        Self { speaker, guide: guide.into_iter().flatten().collect(), ..gathered }
    }

    fn of_text(text: &str, group: &str, cell: &Cell, script: &str) -> Self {
        Self::new(SourceLine {
            id: format!("text:{:012x}", TextId::new(text).to_bits()),
            identity: Identity::Words,
            text: text.to_owned(),
            variables: Vec::new(),
            language: None,
            context: Context {
                group: shortened(group, LONGEST_NAME),
                comment: format!("In {script}: {}", shortened(&cell.text, LONGEST_QUOTED)),
                place: place_of(cell),
                ..Context::default()
            },
        })
    }

    fn new(line: SourceLine) -> Self {
        Self {
            line,
            askers: Askers::default(),
            conditions: Few::default(),
            comments: Few::default(),
            cues: Few::default(),
            speaker: None,
            guide: Vec::new(),
        }
    }

    fn finish(self) -> SourceLine {
        let Self { mut line, askers, conditions, comments, cues, speaker, guide } = self;
        let longest = if line.identity == Identity::Words { LONGEST_QUOTED } else { CELL_UNITS };
        let context = &mut line.context;
        context.speaker = speaker.map_or_else(
            || askers.roles.joined(", ", LONGEST_NAME),
            |it| format!("{{{}}}", shortened(it, LONGEST_NAME)),
        );
        context.rule = askers.rules.joined(", ", LONGEST_NAME);
        context.condition = conditions.joined("\nor: ", longest);
        let answers = (!cues.0.is_empty())
            .then(|| format!("It answers: {}", cues.joined("\nor: ", LONGEST_QUOTED)));
        let parts = [std::mem::take(&mut context.comment), comments.joined("\n", LONGEST_QUOTED)];
        let parts = parts.into_iter().chain(guide).chain(answers).filter(|part| !part.is_empty());
        context.comment = parts.collect::<Vec<_>>().join("\n");
        line
    }
}

impl<'a> Askers<'a> {
    fn add(&mut self, rule: &Rule, script: &Script, names: &'a Names) {
        let roles = members(rule.roles.into()).map(|role| script.roles[role].name);
        self.roles.extend(roles.map(|role| names.spelling(role)));
        self.rules.extend(rule.name.map(|name| names.spelling(name)));
    }
}

impl<'a> Few<'a> {
    /// One more than is listed is kept, to show that there are more.
    fn extend(&mut self, more: impl IntoIterator<Item = &'a str>) {
        for item in more {
            self.0.insert(item);
            if self.0.len() > MOST_LISTED + 1 {
                self.0.pop_last();
            }
        }
    }

    fn joined(&self, separator: &str, longest: usize) -> String {
        let listed = self.0.iter().take(MOST_LISTED).map(|item| shortened(item, longest));
        let more = (self.0.len() > MOST_LISTED).then(|| "…".to_owned());
        listed.chain(more).collect::<Vec<_>>().join(separator)
    }
}

fn place_of(cell: &Cell) -> String {
    let file = cell.origin.path.file_name().unwrap_or_default().to_string_lossy();
    describe_place(&file, cell.origin.sheet.as_deref(), cell.row, cell.column)
}
