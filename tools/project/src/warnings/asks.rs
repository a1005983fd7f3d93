//! What the scripts ask of a stage by name, read from their bytecode.

use loiter_runtime::bytecode::{
    Action, Address, Comparison, Edit, Instruction, ME, Operand, Scope, Script, Slot, Span, Term,
    Trait,
};
use loiter_runtime::{Name, Site, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{constant_value, constant_values};

/// One argument of the facts or the counter of a name.
pub(super) type Column = (Name, usize);

#[derive(Default)]
pub(super) struct Asks {
    /// Every word that a script has, whatever for.
    pub known: FxHashSet<Name>,
    pub tags: Vec<TagAsk>,
    /// Each kind of prop, and the script that needs it.
    pub kinds: Vec<(Name, Name)>,
    pub actions: Vec<(Name, Site)>,
    pub words: Vec<WordAsk>,
    /// The words that rules put in facts.
    pub added: Vec<(Name, Site)>,
    pub written: FxHashMap<Column, Written>,
}

pub(super) struct TagAsk {
    pub tag: Name,
    pub site: Site,
    /// Whether a rule or a line is waiting for somebody who has it.
    pub is_awaited: bool,
}

/// A word that is matched against something.
pub(super) struct WordAsk {
    pub word: Name,
    pub site: Site,
    pub against: Origin,
    /// Whether the condition wants the two to differ.
    pub is_unequal: bool,
}

/// Where a value comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    /// It is an actor or a prop.
    Entity,
    Column(Column),
    Other,
}

/// What rules put in a column.
#[derive(Default)]
pub(super) struct Written {
    pub words: FxHashSet<Name>,
    pub has_entities: bool,
    /// Whether a variable is put there that could hold anything.
    pub is_open: bool,
}

/// A rule, a line or a declaration: code that shares its variables.
struct Frame<'a> {
    script: &'a Script,
    origins: FxHashMap<Slot, Origin>,
}

impl Asks {
    pub fn of(scripts: &[&Script]) -> Self {
        let mut asks = Self::default();
        scripts.iter().for_each(|script| asks.add_script(script));
        asks.known.extend(asks.tags.iter().map(|ask| ask.tag));
        asks
    }

    fn add_script(&mut self, script: &Script) {
        let site = |cell| Site::new(script.name, cell);
        self.known.extend(constant_values(script).filter_map(as_word));
        self.known.extend(&script.lives.offers);
        let kinds = script.relations.iter().filter(|relation| relation.scope == Scope::Prop);
        self.kinds.extend(kinds.map(|kind| (kind.name, script.name)));
        for role in &script.roles {
            let ask = |&(tag, _): &_| TagAsk { tag, site: site(role.cell), is_awaited: false };
            self.tags.extend(role.tags.iter().map(ask));
        }
        for rule in &script.rules {
            let actions = rule.calls_to_the_game().map(|call| call.name);
            self.actions.extend(actions.map(|action| (action, site(rule.cell))));
            let [weight, score, cost] =
                [rule.weight, rule.score, rule.cost].map(|formula| formula?.code);
            let goals = rule
                .actions()
                .map(|it| if let Action::Achieve(goal) = *it { Some(goal) } else { None });
            let conditions = [rule.precondition, rule.until, rule.only_while, weight, score, cost];
            let entries =
                conditions.into_iter().chain(goals).chain([rule.fire.values, rule.finish.values]);
            let frame = self.add_code(script, entries.flatten(), true);
            for step in [rule.fire, rule.finish] {
                self.add_changes(&frame, step.removals);
                self.add_changes(&frame, step.additions);
            }
        }
        for step in &script.start {
            let frame = self.add_code(script, step.values, false);
            self.add_changes(&frame, step.additions);
        }
        for condition in script.lines.iter().filter_map(|line| line.condition) {
            self.add_code(script, [condition], true);
        }
        for &entry in script.when.iter().chain(&script.never).chain(&script.possible) {
            self.add_code(script, [entry], false);
        }
    }

    fn add_code<'a>(
        &mut self,
        script: &'a Script,
        entries: impl IntoIterator<Item = Address>,
        awaits_tags: bool,
    ) -> Frame<'a> {
        let code: Vec<_> = entries.into_iter().flat_map(|entry| script.code_from(entry)).collect();
        let frame = Frame::of(script, &code);
        let mut negation = 0..0;
        for (address, instruction) in code {
            let site = Site::new(script.name, script.cell_at(address));
            let mut ask = |term, against, is_unequal| {
                let word = frame.word(term);
                self.words.extend(word.map(|word| WordAsk { word, site, against, is_unequal }));
            };
            for (term, against) in frame.arguments(instruction) {
                ask(term, against, false);
            }
            match instruction {
                Instruction::Compare { how, left, right } => {
                    for (side, other) in [(left, right), (right, left)] {
                        ask(Term::Is(side), frame.origin(other), how != Comparison::Equal);
                    }
                }
                Instruction::Not { end } | Instruction::Count { end, .. }
                    if !negation.contains(&address) =>
                {
                    negation = address..end;
                }
                Instruction::Describe { by: Trait::Tag, args } => {
                    let tag = script.terms[args.range()].get(1).and_then(|&term| frame.word(term));
                    let is_awaited = awaits_tags && !negation.contains(&address);
                    self.tags.extend(tag.map(|tag| TagAsk { tag, site, is_awaited }));
                }
                _ => {}
            }
        }
        frame
    }

    fn add_changes(&mut self, frame: &Frame, changes: Span) {
        let script = frame.script;
        for change in &script.changes[changes.range()] {
            let site = Site::new(script.name, change.cell);
            for (term, against) in
                frame.columns(change.relation, &script.terms[change.args.range()])
            {
                match (frame.word(term), against, change.edit) {
                    (Some(word), Origin::Column(column), Edit::Add | Edit::Set(_)) => {
                        self.written.entry(column).or_default().words.insert(word);
                        self.added.push((word, site));
                    }
                    (Some(word), ..) => {
                        self.words.push(WordAsk { word, site, against, is_unequal: false });
                    }
                    (None, Origin::Column(column), Edit::Add) => {
                        let Term::Is(operand @ Operand::Slot(_)) = term else { continue };
                        let written = self.written.entry(column).or_default();
                        written.has_entities |= frame.origin(operand) == Origin::Entity;
                        written.is_open |= frame.origin(operand) != Origin::Entity;
                    }
                    (None, ..) => {}
                }
            }
        }
    }
}

impl<'a> Frame<'a> {
    fn of(script: &'a Script, code: &[(Address, Instruction)]) -> Self {
        let mut frame = Self { script, origins: [(ME, Origin::Entity)].into_iter().collect() };
        for &(_, instruction) in code {
            let arguments = frame.arguments(instruction).into_iter();
            let mut bound: Vec<_> = arguments
                .filter_map(|(term, origin)| match term {
                    Term::Bind(slot) => Some((slot, origin)),
                    Term::Any | Term::Is(_) => None,
                })
                .collect();
            if bound.is_empty() {
                bound.extend(instruction.output().map(|slot| (slot, Origin::Other)));
            }
            for (slot, origin) in bound {
                let known = frame.origins.entry(slot).or_insert(origin);
                *known = if *known == origin { origin } else { Origin::Other };
            }
        }
        frame
    }

    /// Each argument of a look-up, and what it is matched against.
    fn arguments(&self, instruction: Instruction) -> Vec<(Term, Origin)> {
        let terms = &self.script.terms[instruction.span().range()];
        match instruction {
            Instruction::AnyActor { actor: item, .. } | Instruction::ClosestOf { item, .. } => {
                vec![(item, Origin::Entity)]
            }
            Instruction::AnyOf { relation, item, .. } => self.columns(relation, &[item]),
            Instruction::Describe { .. } => {
                let origins = [Origin::Entity].into_iter().chain(std::iter::repeat(Origin::Other));
                terms.iter().copied().zip(origins).collect()
            }
            other => other.relation().map(|it| self.columns(it, terms)).unwrap_or_default(),
        }
    }

    fn columns(&self, relation: u16, terms: &[Term]) -> Vec<(Term, Origin)> {
        let relation = &self.script.relations[usize::from(relation)];
        let origin = |position| match (relation.scope, position) {
            (Scope::Prop | Scope::Actor, 0) => Origin::Entity,
            _ => Origin::Column((relation.name, position)),
        };
        terms.iter().copied().zip((0..).map(origin)).collect()
    }

    fn origin(&self, operand: Operand) -> Origin {
        match operand {
            Operand::Slot(slot) => self.origins.get(&slot).copied().unwrap_or(Origin::Other),
            Operand::Constant(_) => Origin::Other,
        }
    }

    fn word(&self, term: Term) -> Option<Name> {
        as_word(constant_value(self.script, term)?)
    }
}

fn as_word(value: Value) -> Option<Name> {
    if let Value::Symbol(word) = value { Some(word) } else { None }
}
