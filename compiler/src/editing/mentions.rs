//! Finds every name in a script, and says what it stands for there.

use std::sync::Arc;

use crate::cell::{Cell, Span, Spot};
use crate::resolve::BuiltIn;
use crate::spelling::folded;
use crate::syntax::{Token, TokenKind, tokens};
use crate::table::{Column, Declaration, Document, Record, Table};

/// What a word stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "these are the language's own words")]
pub enum Kind {
    Action,
    BuiltIn,
    Counter,
    Declaration,
    Emotion,
    Fact,
    Group,
    Key,
    Modifier,
    Mood,
    Offer,
    Param,
    Role,
    Rule,
    Script,
    State,
    Symbol,
    Tag,
    Task,
    Variable,
    Warning,
}

/// What is done with a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// It is introduced.
    Declares,
    /// A fact is added, a counter changed, a state entered or an action played.
    Writes,
    /// It is looked at.
    Reads,
    /// A fact is removed.
    Consumes,
}

/// What may stand at some place of a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Slot {
    Condition,
    Value,
    Name(Kind, Usage),
    /// The one that is appraised.
    Goal,
    OneOf(&'static [&'static str]),
    Prose,
}

pub(super) struct Mention {
    /// With its `.` or `$`.
    pub spot: Spot,
    /// Folded, and without them.
    pub name: String,
    /// A counter is a `Fact` or a `Symbol` until its declaration is known.
    pub kind: Kind,
    pub usage: Usage,
    pub slot: Slot,
    /// An `=` follows it and its arguments.
    pub is_assigned: bool,
    /// Its record's index among the document's entries.
    pub entry: usize,
    /// In a line, the entry whose `GROUP` counts for it.
    pub group: Option<usize>,
    pub column: Column,
}

/// The cell itself, or a bracket that is open in it.
struct Level {
    slot: Slot,
    /// Those of a built-in's parameters that are still to come.
    parameters: &'static [&'static str],
    /// The mention that begins the current entry.
    head: Option<usize>,
    is_past_equals: bool,
}

struct Scanner<'a> {
    cell: &'a Arc<Cell>,
    tokens: Vec<Token>,
    outermost: Level,
    brackets: Vec<Level>,
    entry: usize,
    group: Option<usize>,
    column: Column,
    found: &'a mut Vec<Mention>,
}

/// In the order of the text.
pub(super) fn mentions(document: &Document) -> Vec<Mention> {
    let (mut found, mut group) = (Vec::new(), None);
    for (entry, record) in document.entries.iter().enumerate() {
        let Some(record) = record.record() else { continue };
        group = record.get(Column::Group).map(|_| entry).or(group.filter(|_| !record.starts_table));
        for (column, cell) in &record.cells {
            let outermost = Level::new(slot_of_cell(record, *column));
            let (tokens, brackets, column) = (tokens(&cell.text), Vec::new(), *column);
            Scanner { cell, tokens, outermost, brackets, entry, group, column, found: &mut found }
                .scan();
        }
    }
    found
}

impl Mention {
    /// Whether a variable at `other`, in the same script, can be used here.
    pub fn sees(&self, other: &Self) -> bool {
        other.entry == self.entry || (other.column == Column::Group && other.group == self.group)
    }

    /// An offer, or the role of a visit. Such a name belongs to a script that need not be merged with this one.
    pub fn is_of_another_place(&self) -> bool {
        self.kind == Kind::Offer || (self.kind == Kind::Role && self.column == Column::Action)
    }

    /// Without its `.` or `$`.
    pub fn bare_spot(&self) -> Spot {
        let end = self.spot.span.end;
        self.spot.cell.spot(Span { start: end - self.spelling().len(), end })
    }

    pub fn spelling(&self) -> &str {
        let sigils: &[char] = if self.kind == Kind::Script { &[] } else { &['.', '$'] };
        self.spot.text().trim_start_matches(sigils)
    }
}

fn slot_of_cell(record: &Record, column: Column) -> Slot {
    use Column::*;
    match column {
        Role if record.table == Table::Roles => Slot::Name(Kind::Role, Usage::Declares),
        Role | NextRole => Slot::Name(Kind::Role, Usage::Reads),
        Task => Slot::Name(Kind::Task, Usage::Declares),
        Then => Slot::Name(Kind::Group, Usage::Reads),
        State => Slot::Name(Kind::State, Usage::Reads),
        NextState | FailState | Start => Slot::Name(Kind::State, Usage::Writes),
        Precondition | Until | While | Condition => Slot::Condition,
        Group => Slot::Name(Kind::Group, Usage::Declares),
        Action | With => Slot::Name(Kind::Action, Usage::Writes),
        Modifier => Slot::Name(Kind::Modifier, Usage::Reads),
        Del | DelDeferred => Slot::Name(Kind::Fact, Usage::Consumes),
        Add | AddDeferred => Slot::Name(Kind::Fact, Usage::Writes),
        Tags => Slot::Name(Kind::Tag, Usage::Reads),
        Target | Retry | Cooldown | Weight | Score | Cost | Speaker | Min | Rejoin => Slot::Value,
        During => Slot::Name(Kind::Param, Usage::Reads),
        Max => Slot::OneOf(&["any"]),
        Terminate => Slot::OneOf(&["yes", "scene", "done", "failed", "no"]),
        Interrupt => Slot::OneOf(&["yes", "pause", "no"]),
        OpenTo => Slot::Name(Kind::Offer, Usage::Reads),
        Join | Mix => Slot::OneOf(&["yes", "no"]),
        Declare => Slot::Name(Kind::Declaration, Usage::Reads),
        Value => record.declaration().map_or(Slot::Prose, |(kind, _)| slot_of_declared(kind)),
        Rule | Id | Text => Slot::Prose,
    }
}

fn slot_of_declared(declaration: Declaration) -> Slot {
    use Declaration::*;
    match declaration {
        Prop | Scene | Location | Actor | World | Event | Goal | Maintain | Liking | Need => {
            Slot::Name(Kind::Fact, Usage::Declares)
        }
        Action => Slot::Name(Kind::Action, Usage::Declares),
        Param => Slot::Name(Kind::Param, Usage::Declares),
        Start => Slot::Name(Kind::Fact, Usage::Writes),
        When | Never | Possible => Slot::Condition,
        Cooldown | Closing | Fading | Stagger => Slot::Value,
        Offers => Slot::Name(Kind::Offer, Usage::Declares),
        Lasts | Measured | Fails | Pace => Slot::Name(Kind::Action, Usage::Reads),
        Routine | Director | Language | Renamed => Slot::Prose,
        Include => Slot::Name(Kind::Script, Usage::Reads),
        Allow => Slot::Name(Kind::Warning, Usage::Reads),
    }
}

fn slot_of_parameter(parameter: &str) -> Option<Slot> {
    let kind = match folded(parameter.trim_start_matches('?')).as_str() {
        "condition" => return Some(Slot::Condition),
        "goal(who)" => return Some(Slot::Goal),
        "fact" | "kind" | "event" => Kind::Fact,
        "group" => Kind::Group,
        "task" => Kind::Task,
        "emotion" => Kind::Emotion,
        "measure" => Kind::Mood,
        "offer" => Kind::Offer,
        "role" => Kind::Role,
        "state" => Kind::State,
        "tag" => Kind::Tag,
        "action" => Kind::Action,
        _ => return None,
    };
    Some(Slot::Name(kind, Usage::Reads))
}

fn is_operator(kind: TokenKind) -> bool {
    use TokenKind::*;
    matches!(kind, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual | Stray)
        || matches!(kind, Plus | Minus | Times | Divide | Remainder | PlusEqual | MinusEqual)
}

impl Level {
    fn new(slot: Slot) -> Self {
        Self { slot, parameters: &[], head: None, is_past_equals: false }
    }

    fn slot(&self) -> Slot {
        let named = self.parameters.first().and_then(|parameter| slot_of_parameter(parameter));
        if self.is_past_equals { Slot::Value } else { named.unwrap_or(self.slot) }
    }
}

impl Scanner<'_> {
    fn scan(mut self) {
        match self.outermost.slot {
            Slot::Prose => {}
            Slot::Name(Kind::Script, _) => self.add(self.cell.whole().span, Kind::Script),
            Slot::Name(Kind::Warning, _) => self.codes(),
            _ => (0..self.tokens.len()).for_each(|at| self.take(at)),
        }
    }

    /// The first word of each entry. It has hyphens, and a rule's name may follow it.
    fn codes(&mut self) {
        let mut start = 0;
        for piece in self.cell.text.split([',', ';', '&', '\n']) {
            let from = start + piece.len() - piece.trim_start().len();
            let code = piece.trim_start().split([' ', ':', '(', '"']).next().unwrap_or_default();
            self.add((from..from + code.len()).into(), Kind::Warning);
            start += piece.len() + 1;
        }
    }

    fn take(&mut self, at: usize) {
        let Token { kind, starts_line, .. } = self.tokens[at];
        if starts_line && self.brackets.is_empty() && !is_operator(self.before(at)) {
            self.outermost.is_past_equals &= is_operator(kind);
        }
        match kind {
            TokenKind::Name => self.name(at),
            TokenKind::Open => self.open(at),
            TokenKind::Close => _ = self.brackets.pop(),
            TokenKind::Comma => {
                let level = self.level();
                level.parameters = level.parameters.get(1..).unwrap_or_default();
                level.is_past_equals = false;
            }
            TokenKind::And | TokenKind::Or | TokenKind::Semicolon => {
                // No argument has one of these, so its bracket has yet to be closed.
                while self.brackets.pop_if(|level| level.slot() != Slot::Condition).is_some() {}
                self.level().is_past_equals = false;
            }
            TokenKind::Equal | TokenKind::PlusEqual | TokenKind::MinusEqual => {
                if let Slot::Name(..) = self.level().slot() {
                    self.level().is_past_equals = true;
                    let head = self.level().head.take();
                    head.into_iter().for_each(|head| self.found[head].is_assigned = true);
                }
            }
            _ => {}
        }
    }

    fn open(&mut self, at: usize) {
        let slot = self.slot(at);
        let callee = self.found.last().filter(|_| self.before(at) == TokenKind::Name);
        self.brackets.push(match callee {
            None => Level::new(slot),
            Some(callee) if callee.kind == Kind::BuiltIn => Level {
                parameters: BuiltIn::named(&callee.name).map_or(&[], |known| known.parameters),
                ..Level::new(Slot::Value)
            },
            Some(callee)
                if callee.usage == Usage::Declares
                    && !matches!(callee.kind, Kind::Group | Kind::Task) =>
            {
                Level::new(Slot::Prose)
            }
            Some(_) => Level::new(Slot::Value),
        });
    }

    fn name(&mut self, at: usize) {
        let (slot, mut span) = (self.slot(at), self.tokens[at].span);
        let kind = match self.before(at) {
            _ if slot == Slot::Prose => return,
            TokenKind::Dot if self.is_decimal_point(at - 1) => return,
            sigil @ (TokenKind::Dot | TokenKind::Dollar) => {
                span = self.tokens[at - 1].span.to(span);
                if sigil == TokenKind::Dot { Kind::BuiltIn } else { Kind::Param }
            }
            _ => self.kind_of_plain_name(at, slot),
        };
        self.level().head = Some(self.found.len());
        self.add_in(slot, span, kind);
    }

    fn kind_of_plain_name(&self, at: usize, slot: Slot) -> Kind {
        let (Token { span, .. }, next) = (self.tokens[at], self.tokens[at + 1].kind);
        let text = &self.cell.text[span.start..span.end];
        let is_variable = text.starts_with(char::is_uppercase) && next != TokenKind::Open;
        match slot {
            Slot::Name(Kind::Fact, _) | Slot::Goal => Kind::Fact,
            Slot::Name(kind @ (Kind::Group | Kind::Task | Kind::Emotion | Kind::Mood), _) => kind,
            Slot::Name(..) if is_variable && !self.brackets.is_empty() => Kind::Variable,
            Slot::Name(kind, _) => kind,
            Slot::OneOf(_) | Slot::Prose => Kind::Key,
            Slot::Value if is_variable => Kind::Variable,
            _ if is_variable && is_operator(next) => Kind::Variable,
            _ if BuiltIn::dotless(text).is_some() => Kind::BuiltIn,
            _ if next == TokenKind::Open => Kind::Fact,
            Slot::Condition if !is_operator(next) => Kind::Fact,
            Slot::Condition | Slot::Value => Kind::Symbol,
        }
    }

    fn slot(&mut self, at: usize) -> Slot {
        let is_among_changes = matches!(self.column, Column::AddDeferred | Column::DelDeferred);
        let has_sigil = matches!(self.before(at), TokenKind::Dot | TokenKind::Dollar);
        let follows_operator = is_operator(self.before(at - usize::from(has_sigil)));
        match self.level().slot() {
            slot if self.column == Column::With && self.brackets.is_empty() => {
                self.among_partners(at).unwrap_or(slot)
            }
            Slot::Condition if follows_operator => Slot::Value,
            // This is the second argument of an `.at` that makes a change from afar.
            Slot::Condition if is_among_changes && self.is_in_outermost_at() => self.outermost.slot,
            slot => slot,
        }
    }

    /// For all but the action in `Partner does follow` or `Partner becomes guest`.
    fn among_partners(&self, at: usize) -> Option<Slot> {
        let text = |at: usize| {
            self.tokens.get(at).map_or("", |it| &self.cell.text[it.span.start..it.span.end])
        };
        let follows_a_name = self.before(at) == TokenKind::Name && !self.tokens[at].starts_line;
        match text(at.wrapping_sub(1)).to_ascii_lowercase().as_str() {
            "does" => None,
            "becomes" => Some(Slot::Name(Kind::Role, Usage::Reads)),
            _ if follows_a_name => Some(Slot::OneOf(&["does", "becomes"])),
            _ if at == 0 || text(at).starts_with(char::is_uppercase) => Some(Slot::Value),
            _ => None,
        }
    }

    fn is_in_outermost_at(&self) -> bool {
        let head = self.outermost.head.map(|head| &self.found[head]);
        self.brackets.len() == 1
            && !self.outermost.is_past_equals
            && head.is_some_and(|it| it.name == "at")
    }

    fn is_decimal_point(&self, at: usize) -> bool {
        self.before(at) == TokenKind::Number && !self.tokens[at].starts_line
    }

    fn level(&mut self) -> &mut Level {
        self.brackets.last_mut().unwrap_or(&mut self.outermost)
    }

    fn before(&self, at: usize) -> TokenKind {
        at.checked_sub(1).map_or(TokenKind::End, |before| self.tokens[before].kind)
    }

    fn add(&mut self, span: Span, kind: Kind) {
        self.add_in(self.outermost.slot, span, kind);
    }

    fn add_in(&mut self, slot: Slot, span: Span, kind: Kind) {
        let spot = self.cell.spot(span);
        self.found.push(Mention {
            name: folded(spot.text().trim_start_matches(['.', '$']).trim_start()),
            usage: match slot {
                Slot::Name(expected, usage) if expected == kind => usage,
                Slot::Goal => Usage::Writes,
                _ => Usage::Reads,
            },
            spot,
            kind,
            slot,
            is_assigned: false,
            entry: self.entry,
            group: self.group,
            column: self.column,
        });
    }
}
