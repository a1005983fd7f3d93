//! The content of a bytecode file. No type contains itself, which keeps the decoder's stack shallow.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::instruction::{Address, Instruction, Slot, Span, Term};
use super::relation::Relation;
use super::renames::Rename;
use super::rule::{Call, Change, Formula, Rule, Step, Terminate};
use crate::basics::name::{Name, TextId};
use crate::basics::value::Value;
use crate::limits;

/// The index of `closing` among a script's states.
pub const CLOSING: u16 = 0;
/// How long a scene may take to close, unless its script says otherwise.
pub const CLOSING_SECONDS: f64 = 30.0;

/// The content of a bytecode file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub scripts: Vec<Script>,
}

/// One script with all that it includes. It refers to nothing outside itself but by [`Name`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Script {
    pub name: Name,
    pub constants: Vec<Constant>,
    /// Those of scope `Scene` come first.
    pub relations: Vec<Relation>,
    pub roles: Vec<Role>,
    pub states: Vec<Name>,
    pub rules: Vec<Rule>,
    /// For each role: a span of `listed` for each state, then one for the rules of state `any`.
    pub index: Vec<Span>,
    /// Rule numbers, ascending within each span of `index`.
    pub listed: Vec<u16>,
    pub start: Vec<Step>,
    pub when: Vec<Address>,
    pub never: Vec<Address>,
    pub possible: Vec<Address>,
    pub cooldown: Option<Formula>,
    /// Group by group, and in each the most specific first.
    pub lines: Vec<Line>,
    pub emotions: Emotions,
    pub code: Vec<Instruction>,
    pub terms: Vec<Term>,
    pub changes: Vec<Change>,
    /// Where each cell's code begins, and that cell's number, ascending by address.
    pub cell_starts: Vec<(Address, u32)>,
    /// How long the scene may take to close, if not [`CLOSING_SECONDS`].
    pub closing_seconds: Option<f64>,
    pub lives: Lives,
    /// The language of its texts, such as `cs`, if it says.
    pub language: Option<String>,
    pub renames: Vec<Rename>,
    /// Set by [`Script::seal`], like each rule's fingerprint: one for each entry of `start`.
    pub start_fingerprints: Vec<u64>,
    /// Set by [`Script::seal`]. Symbols know their script by it.
    pub checksum: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Constant {
    Number(f64),
    Symbol(Name),
    Text(String),
    /// A text that is known by its id, and not by its words.
    Line {
        id: String,
        text: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// Among the constants.
    pub text: u32,
    /// It finds the group's arguments in slots 1, 2, ...
    pub condition: Option<Address>,
    pub specificity: u16,
    pub cooldown_seconds: f64,
    /// Version 1 has neither its group nor what it calls the group's arguments.
    pub group: Name,
    pub variables: Vec<Name>,
    /// Whether it takes turns with the lines that are more specific.
    pub is_mixed: bool,
    /// One of the group's arguments, or whoever started the conversation.
    pub speaker: Slot,
    /// The group of the next line. Its arguments may use the variables of the condition.
    pub then: Option<Call>,
}

/// What a script says about feelings. Its relations are counters of actors.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Emotions {
    /// Each goal's utility, and whether it is a maintenance goal.
    pub goals: Vec<(u16, bool)>,
    pub liking: Option<u16>,
    /// What is left of a feeling after a second.
    pub fading: Option<f64>,
}

/// What a script declares about life between scenes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lives {
    pub is_routine: bool,
    /// A director is a routine too.
    pub is_director: bool,
    pub offers: Vec<Name>,
    /// Each need, and how much it moves in an hour of the day.
    pub needs: Vec<(u16, f64)>,
    pub lasts: Vec<(Name, Length)>,
    /// These count for more than any `lasts`.
    pub measured: Vec<(Name, Length)>,
    pub rates: Vec<(Rate, Name, f64)>,
    /// Relations, each with a bit for every argument that is declared as `place`. Only stages read this.
    pub place_arguments: Vec<(u16, u16)>,
}

/// What else is known of an action that the runtime plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Rate {
    /// Its chance of failing.
    Fails,
    /// For a walk, the share of its speed at which an actor gets nearer.
    Pace,
}

impl Rate {
    pub fn range(self) -> RangeInclusive<f64> {
        if self == Self::Fails { 0.0..=1.0 } else { limits::PACE }
    }
}

/// How long an action takes when the runtime plays it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Length {
    /// Drawn between the two.
    Seconds([f64; 2]),
    /// As long as it takes to get to the last place or entity among its arguments.
    Walk,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Role {
    pub name: Name,
    pub cell: u32,
    pub min: u16,
    pub max: Option<u16>,
    /// Each tag, and whether an actor must have it or lack it.
    pub tags: Vec<(Name, bool)>,
    pub start: u16,
    pub join: bool,
    pub rejoin_seconds: f64,
}

impl Constant {
    pub fn value(&self) -> Value {
        match self {
            Self::Number(number) => Value::Number(*number),
            Self::Symbol(name) => Value::Symbol(*name),
            Self::Text(text) => Value::Text(TextId::new(text)),
            Self::Line { id, .. } => Value::Text(TextId::of_line(id)),
        }
    }
}

impl Line {
    pub fn is_always_ready(&self) -> bool {
        self.condition.is_none() && self.cooldown_seconds == 0.0
    }
}

impl Script {
    /// The cell of something in it that is about routines, places, the day, or rules with several steps.
    pub fn cell_about_lives(&self) -> Option<u32> {
        let of_rules = self.rules.iter().find(|rule| {
            self.lives.is_routine
                || rule.has_steps()
                || rule.pauses
                || rule.is_nested()
                || rule.changes_roles()
                || rule.terminate == Terminate::Failed
        });
        let is_a_need = |relation| self.lives.needs.iter().any(|need| need.0 == relation);
        let of_changes = (self.changes.iter())
            .find(|it| it.place.is_some() || it.edit.is_sent() || is_a_need(it.relation));
        let of_code = self.code.iter().position(|instruction| instruction.is_about_lives());
        (of_rules.map(|rule| rule.cell))
            .or(of_changes.map(|change| change.cell))
            .or(of_code.map(|address| self.cell_at(address as Address)))
    }

    /// The cell of something in it that senses, signals or gives an order.
    pub fn cell_about_senses(&self) -> Option<u32> {
        let of_code = self.code.iter().position(|it| matches!(it, Instruction::Sense { .. }));
        let of_changes = self.changes.iter().find(|change| change.edit.is_sent());
        of_changes.map(|change| change.cell).or(of_code.map(|at| self.cell_at(at as Address)))
    }

    /// Whether it has the values that fill its lines in. A build of version 1 has none.
    pub fn knows_its_lines(&self) -> bool {
        self.lines.iter().all(|line| line.group != Name::default())
    }

    /// Whether the two are builds of the same source, perhaps by different releases.
    pub fn is_built_like(&self, other: &Self) -> bool {
        let is_either_old = !self.knows_its_lines() || !other.knows_its_lines();
        let [own, other] = [self, other].map(|script| {
            let mut bare = Self { checksum: 0, ..script.clone() };
            for line in bare.lines.iter_mut().filter(|_| is_either_old) {
                (line.group, line.variables) = Default::default();
            }
            for rule in bare.rules.iter_mut().filter(|_| is_either_old) {
                let of_line = std::mem::take(&mut rule.kept_for_line);
                rule.kept.truncate(rule.kept.len().saturating_sub(of_line.into()));
            }
            bare
        });
        own == other
    }

    /// The rules of `role` that name `state`, or for `None` those of state `any`.
    #[inline]
    pub fn rules_for(&self, role: usize, state: Option<u16>) -> &[u16] {
        let states = self.states.len();
        &self.listed[self.index[role * (states + 1) + state.map_or(states, usize::from)].range()]
    }

    /// A role's rules, from the top.
    pub fn rules_of(&self, role: u8) -> Vec<u16> {
        let states = (0..self.states.len()).map(|state| Some(state as u16)).chain([None]);
        let mut rules: Vec<u16> =
            states.flat_map(|state| self.rules_for(role.into(), state)).copied().collect();
        rules.sort_unstable();
        rules.dedup();
        rules
    }

    /// A state is gone for a role that has no rule for it and no way into it, whatever other roles have.
    pub fn find_state(&self, role: u8, name: Name) -> Option<u16> {
        let state = self.states.iter().position(|&state| state == name)? as u16;
        let leads_there = |number: u16| {
            let rule = &self.rules[usize::from(number)];
            [rule.next_state, rule.fail_state].contains(&Some(state))
        };
        let is_the_roles = [CLOSING, self.roles[usize::from(role)].start].contains(&state)
            || !self.rules_for(role.into(), Some(state)).is_empty()
            || self.rules_of(role).into_iter().any(leads_there);
        is_the_roles.then_some(state)
    }

    /// The instructions from `entry` to the first `Accept` that no jump leads past.
    pub fn code_from(&self, entry: Address) -> impl Iterator<Item = (Address, Instruction)> {
        let (mut furthest, mut is_over) = (entry, false);
        let code = (entry..).zip(self.code[entry as usize..].iter().copied());
        code.take_while(move |&(address, instruction)| {
            let goes_on = !is_over;
            match instruction {
                Instruction::Jump { to }
                | Instruction::Either { or: to }
                | Instruction::Not { end: to }
                | Instruction::Count { end: to, .. } => furthest = furthest.max(to),
                Instruction::Accept | Instruction::Tally { .. } => is_over = address >= furthest,
                _ => {}
            }
            goes_on
        })
    }

    /// The number of the cell from which the instruction at `address` was made.
    pub fn cell_at(&self, address: Address) -> u32 {
        let after = self.cell_starts.partition_point(|&(start, _)| start <= address);
        self.cell_starts[..after].last().map_or(0, |&(_, cell)| cell)
    }
}
