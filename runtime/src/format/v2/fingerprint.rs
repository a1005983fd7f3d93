//! A number for what a rule says, wherever it stands and whatever stands around it.
//!
//! Saves hold these, so for the same rule they must come out the same in every release. The compiler
//! seals a script while its code is still a plain rendering of the cells, and the bytecode carries the
//! numbers from then on. Whatever improves the code afterwards leaves them alone, and keeps the order
//! of each rule's `kept`.

use serde::Serialize;

use super::instruction::{Address, Instruction, Operand, Span, Term};
use super::relation::Kind;
use super::rule::{Action, Call, Edit, Piece, Rule, Seconds, Step};
use super::script::{Constant, Script};
use crate::basics::draw::mix;
use crate::format::container::{append, checksum};

/// Writes code out with each index replaced by what it stands for.
struct Writer<'a> {
    script: &'a Script,
    bytes: Vec<u8>,
}

impl Script {
    /// Works out the fingerprints and the checksum. The script must be valid.
    pub fn seal(&mut self) {
        self.start_fingerprints =
            self.start.iter().map(|step| self.fingerprint(|writer| writer.step(step))).collect();
        for number in 0..self.rules.len() {
            let fingerprint = self.fingerprint(|writer| writer.rule(&self.rules[number]));
            self.rules[number].fingerprint = fingerprint;
        }
        self.checksum = 0;
        self.checksum = checksum(self);
    }

    fn fingerprint(&self, write: impl FnOnce(&mut Writer)) -> u64 {
        let mut writer = Writer { script: self, bytes: Vec::new() };
        write(&mut writer);
        writer.bytes.iter().fold(0, |hash, &byte| mix(hash ^ u64::from(byte)))
    }
}

impl Writer<'_> {
    /// Its name, roles and states are no part of it. Nor is a later column that it leaves blank.
    fn rule(&mut self, rule: &Rule) {
        let pieces = rule.pieces();
        let (first, later) = pieces.split_at(Rule::PIECES_OF_VERSION_1);
        first.iter().for_each(|&(_, piece)| self.piece(piece));
        for &(name, piece) in later.iter().filter(|(_, piece)| !piece.is_blank()) {
            self.plain(name);
            self.piece(piece);
        }
    }

    fn piece(&mut self, piece: Piece) {
        match piece {
            Piece::Condition(entry) => self.code(entry),
            Piece::Formula(formula) => {
                self.plain(formula.is_some());
                if let Some(formula) = formula {
                    self.code(formula.code);
                    self.operand(formula.result);
                }
            }
            Piece::Prompt(prompt) => {
                self.plain(prompt.map(|prompt| (prompt.group, prompt.into)));
                if let Some(prompt) = prompt {
                    self.terms(prompt.args);
                }
            }
            Piece::Step(step) => self.step(&step),
            Piece::Start { action, modifiers, cooldown } => self.start(action, modifiers, cooldown),
            Piece::State(state) => self.plain(state.map(|it| self.script.states[usize::from(it)])),
            Piece::Flag(is_set) => self.plain(is_set),
            Piece::Terminate(terminate) => self.plain(terminate as u8),
            Piece::Seconds(seconds) => self.plain(seconds),
            Piece::Kept(slots) => self.plain(slots),
            Piece::Actions(actions) => actions.iter().for_each(|&it| self.start(it, &[], None)),
            Piece::Names(names) => self.plain(names),
            Piece::Partners(partners) => {
                for partner in partners {
                    self.plain((partner.who, partner.actions.len()));
                    partner.actions.iter().for_each(|call| self.call(call));
                    self.piece(Piece::Role(partner.next_role));
                }
            }
            Piece::Role(role) => self.plain(role.map(|it| self.script.roles[usize::from(it)].name)),
        }
    }

    fn call(&mut self, call: &Call) {
        self.plain(call.name);
        self.terms(call.args);
    }

    fn start(&mut self, action: Action, modifiers: &[Call], cooldown: Option<Seconds>) {
        let wait = if let Action::Wait(seconds) = action { Some(seconds.is_some()) } else { None };
        self.plain((wait, cooldown.is_some(), action.name(), modifiers.len()));
        if let Some(seconds) = cooldown {
            self.operand(seconds.value);
        }
        match action {
            Action::Wait(Some(seconds)) => self.operand(seconds.value),
            Action::Play(call) => self.terms(call.args),
            Action::Visit(call, role) => {
                self.terms(call.args);
                self.plain(("visit", role.is_some()));
                if let Some(role) = role {
                    self.operand(role);
                }
            }
            Action::Do(call, _) => {
                self.plain("do");
                self.call(&call);
            }
            Action::Achieve(goal) => {
                self.plain("achieve");
                self.code(Some(goal));
            }
            Action::Converse(call, slots) => {
                self.plain(("converse", slots));
                self.call(&call);
            }
            Action::None | Action::Wait(None) => {}
        }
        modifiers.iter().for_each(|call| self.call(call));
    }

    fn step(&mut self, step: &Step) {
        self.code(step.values);
        self.plain((step.removals.len, step.additions.len));
        let changes = |span: Span| &self.script.changes[span.range()];
        for change in changes(step.removals).iter().chain(changes(step.additions)) {
            self.relation(change.relation);
            self.terms(change.args);
            if let Some(place) = change.place {
                self.amount(6, place);
            }
            match change.edit {
                Edit::Remove => self.tag(0),
                Edit::Add => self.tag(1),
                Edit::Set(amount) => self.amount(2, amount),
                Edit::Increase(amount) => self.amount(3, amount),
                Edit::Decrease(amount) => self.amount(4, amount),
                Edit::Signal(metres) => self.amount(7, metres),
                Edit::Order(who) => self.amount(8, who),
                Edit::Appraise { details, is_absolute } => {
                    self.tag(5);
                    self.terms(details);
                    self.plain(is_absolute);
                }
            }
        }
    }

    fn amount(&mut self, tag: u8, amount: Operand) {
        self.tag(tag);
        self.operand(amount);
    }

    fn code(&mut self, entry: Option<Address>) {
        use Instruction as I;
        self.plain(entry.is_some());
        for (address, instruction) in
            entry.into_iter().flat_map(|entry| self.script.code_from(entry))
        {
            self.tag(instruction.opcode());
            self.plain(instruction.output());
            self.terms(instruction.span());
            instruction.operands().for_each(|operand| self.operand(operand));
            if let Some(relation) = instruction.relation() {
                self.relation(relation);
            }
            match instruction {
                I::Jump { to }
                | I::Either { or: to }
                | I::Not { end: to }
                | I::Count { end: to, .. } => self.plain(to - address),
                I::Has { expected: flag, .. } | I::AnyActor { but_me: flag, .. } => {
                    self.plain(flag)
                }
                I::Feeling { which, .. } => self.plain(which),
                I::Day { which, .. } => self.tag(which as u8),
                I::Sense { by, .. } => self.tag(by as u8),
                I::Describe { by, .. } => self.tag(by as u8),
                I::Compare { how, .. } | I::CompareClock { how, .. } => self.tag(how as u8),
                I::Compute { how, .. } => self.tag(how as u8),
                _ => {}
            }
        }
    }

    fn terms(&mut self, span: Span) {
        self.plain(span.len);
        for &term in &self.script.terms[span.range()] {
            match term {
                Term::Is(operand) => self.operand(operand),
                Term::Any => self.plain([4u8, 0]),
                Term::Bind(slot) => self.plain([4, 1, slot]),
            }
        }
    }

    fn operand(&mut self, operand: Operand) {
        match operand {
            Operand::Slot(slot) => self.plain([0, slot]),
            Operand::Constant(index) => match &self.script.constants[index as usize] {
                Constant::Number(number) => self.plain(([2u8, 0], number)),
                Constant::Symbol(name) => self.plain(([2u8, 1], name)),
                Constant::Text(text) => self.plain(([2u8, 2], text)),
                Constant::Line { id, text } => self.plain(([2u8, 3], id, text)),
            },
        }
    }

    fn relation(&mut self, index: u16) {
        let relation = self.script.relations[usize::from(index)];
        self.plain((relation.name, relation.scope as u8));
        self.tag(match relation.kind {
            Kind::Fact => 0,
            Kind::Event => 1,
            Kind::Counter { .. } => 2,
        });
    }

    fn tag(&mut self, tag: u8) {
        self.bytes.push(tag);
    }

    fn plain(&mut self, value: impl Serialize) {
        append(&value, &mut self.bytes);
    }
}
