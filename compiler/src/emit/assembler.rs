//! Builds up one script's arrays: code, terms, constants and cell numbers. Hands out slots.

use std::sync::Arc;

use loiter_runtime::bytecode::{
    self, Address, DayReading, Instruction, ME, Operand, PartSymbol, Slot, Span, Term,
};
use loiter_runtime::{Value as Plain, limits};
use rustc_hash::FxHashMap;

use crate::cell::Cell;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{
    Constant, Function, RelationId, Script, Value, ValueKind, Variable, VariableId, VariableSet,
};
use crate::names::{Names, Word};

/// By cell number: the cell, and the number of its rule.
pub(super) type Cells = Vec<(Arc<Cell>, Option<u16>)>;

pub(super) struct Assembled {
    pub image: bytecode::Script,
    pub cells: Cells,
    pub parts: Vec<PartSymbol>,
}

pub(super) struct Assembler<'a> {
    pub script: &'a Script,
    pub names: &'a Names,
    report: &'a mut Vec<Diagnostic>,
    pub image: bytecode::Script,
    relation_numbers: Vec<u16>,
    /// By a tag for the kind of constant, and its bits.
    constants: FxHashMap<(u8, u64), u32>,
    cells: Cells,
    /// The cell being compiled. It is numbered only once something refers to it, so that the same
    /// rules give the same bytes however they were laid out.
    cell: Option<(Arc<Cell>, Option<u32>)>,
    pub frame: Frame,
    /// Where each group's lines are.
    pub groups: FxHashMap<Word, Span>,
    /// For each group, the most arguments of any that a conversation can get to from there.
    pub widths: FxHashMap<Word, usize>,
    pub parts: Vec<PartSymbol>,
    /// Whether needs and `.time` are read as they will be in an hour.
    pub looks_ahead: bool,
}

/// The slots of the rule or declaration being compiled. Variables come first.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub rule: Option<u16>,
    /// The variables that have values here, and those that do on some branches only.
    pub bound: VariableSet,
    pub maybe_bound: VariableSet,
    /// The variables whose values nothing reads.
    pub idle: VariableSet,
    /// The last slot in use.
    pub top: usize,
    /// How many instructions here are trying alternatives.
    pub depth: usize,
    draws: u16,
}

impl<'a> Assembler<'a> {
    pub fn new(script: &'a Script, names: &'a Names, report: &'a mut Vec<Diagnostic>) -> Self {
        let relations = script.relations.iter().map(|relation| bytecode::Relation {
            name: names.id(relation.name),
            arity: relation.arity as u8,
            scope: relation.scope,
            kind: relation.kind,
            declared: relation.declared,
        });
        let mut sorted: Vec<_> = relations.enumerate().collect();
        sorted.sort_by_key(|(_, relation)| (relation.scope, relation.name));
        let mut relation_numbers = vec![0; sorted.len()];
        (0..=u16::MAX).zip(&sorted).for_each(|(number, (id, _))| relation_numbers[*id] = number);
        let image = bytecode::Script {
            name: names.id(script.name),
            relations: sorted.into_iter().map(|(_, relation)| relation).collect(),
            ..Default::default()
        };
        let (constants, cells, frame, groups, widths, parts) = Default::default();
        Self {
            script,
            names,
            report,
            image,
            relation_numbers,
            constants,
            cells,
            cell: None,
            frame,
            groups,
            widths,
            parts,
            looks_ahead: false,
        }
    }

    pub fn finish(self) -> Assembled {
        Assembled { image: self.image, cells: self.cells, parts: self.parts }
    }

    pub fn begin_frame(&mut self, rule: Option<u16>, variables: &[Variable]) {
        let idle = variables
            .iter()
            .enumerate()
            .filter(|(_, variable)| variable.uses < 2 && !variable.counted);
        let idle = idle.fold(0, |set, (id, _)| set | 1 << id);
        self.frame = Frame { rule, idle, top: variables.len(), ..Frame::default() };
    }

    /// Numbers a cell that has no code.
    pub fn mark(&mut self, cell: &Arc<Cell>) -> u32 {
        self.cell = None;
        self.cells.push((cell.clone(), self.frame.rule));
        self.cells.len() as u32 - 1
    }

    /// Says which cell the next code and changes come from.
    pub fn enter(&mut self, cell: &Arc<Cell>) {
        if !self.cell.as_ref().is_some_and(|(current, _)| Arc::ptr_eq(current, cell)) {
            self.cell = Some((cell.clone(), None));
        }
    }

    pub fn cell_number(&mut self) -> u32 {
        let Some((cell, number)) = &mut self.cell else { return 0 };
        *number.get_or_insert_with(|| {
            self.cells.push((cell.clone(), self.frame.rule));
            self.cells.len() as u32 - 1
        })
    }

    pub fn here(&self) -> Address {
        self.image.code.len() as Address
    }

    pub fn push(&mut self, instruction: Instruction) -> Address {
        let (address, cell) = (self.here(), self.cell_number());
        if self.image.cell_starts.last().is_none_or(|last| last.1 != cell) {
            self.image.cell_starts.push((address, cell));
        }
        self.image.code.push(instruction);
        if instruction.tries_alternatives() {
            self.deepen();
        }
        address
    }

    pub fn deepen(&mut self) {
        self.frame.depth += 1;
        if self.frame.depth == limits::SEARCH_DEPTH + 1 {
            self.complain(
                Code::OverLimit,
                format!(
                    "more than {} parts of this condition search at once",
                    limits::SEARCH_DEPTH
                ),
            );
        }
    }

    /// Ends the code that began at `start`, unless there is none.
    pub fn end_values(&mut self, start: Address) -> Option<Address> {
        (self.here() > start).then(|| {
            // It belongs to whichever cell had the last instruction.
            self.image.code.push(Instruction::Accept);
            start
        })
    }

    pub fn terms(&mut self, terms: Vec<Term>) -> Span {
        let span = Span { start: self.image.terms.len() as u32, len: terms.len() as u16 };
        self.image.terms.extend(terms);
        span
    }

    /// Works out each value. A wildcard stays one.
    pub fn value_terms(&mut self, values: &[Value]) -> Vec<Term> {
        let term = |value: &Value| match value.kind {
            ValueKind::Wildcard => Term::Any,
            _ => Term::Is(self.value(value)),
        };
        values.iter().map(term).collect()
    }

    pub fn relation(&self, id: RelationId) -> u16 {
        self.relation_numbers[id]
    }

    pub fn next_draw(&mut self) -> u16 {
        self.frame.draws = self.frame.draws.wrapping_add(1);
        self.frame.draws.wrapping_sub(1)
    }

    pub fn temporary(&mut self) -> Slot {
        self.frame.top += 1;
        if self.frame.top == limits::VALUES + 1 {
            self.complain(
                Code::OverLimit,
                format!("this rule works with more than {} values at once", limits::VALUES),
            );
        }
        self.frame.top as Slot
    }

    /// Emits the code that works a value out, and says where it is then.
    pub fn value(&mut self, value: &Value) -> Operand {
        match &value.kind {
            ValueKind::Constant(constant) => self.constant(constant),
            ValueKind::Variable(id) => Operand::Slot(slot_of(*id)),
            // A wildcard is let through only where a term is made of it.
            ValueKind::Me | ValueKind::Wildcard => Operand::Slot(ME),
            ValueKind::Count(inner) => Operand::Slot(self.count(inner)),
            ValueKind::Apply(function, args) => {
                let top = self.frame.top;
                let operands: Vec<Operand> = args.iter().map(|arg| self.value(arg)).collect();
                self.frame.top = top;
                let into = self.temporary();
                let instruction = self.application(*function, into, &operands);
                self.push(instruction);
                Operand::Slot(into)
            }
        }
    }

    fn application(&mut self, function: Function, into: Slot, args: &[Operand]) -> Instruction {
        match function {
            Function::Compute(how) => {
                Instruction::Compute { how, into, left: args[0], right: args[1] }
            }
            Function::Abs => Instruction::Abs { into, value: args[0] },
            Function::Floor => Instruction::Floor { into, value: args[0] },
            Function::Rand => {
                Instruction::Rand { into, low: args[0], high: args[1], draw: self.next_draw() }
            }
            Function::Distance => Instruction::Distance { into, from: args[0], to: args[1] },
            Function::Now => Instruction::Now { into },
            Function::Waited => Instruction::Waited { into },
            Function::Feeling(which) => Instruction::Feeling {
                into,
                which,
                args: self.terms(args.iter().copied().map(Term::Is).collect()),
            },
            Function::Counter(id) => {
                let args = self.terms(args.iter().copied().map(Term::Is).collect());
                Instruction::Counter { into, relation: self.relation(id), args }
            }
            Function::Afar(id) => {
                self.push(Instruction::At { place: args[0] });
                self.application(Function::Counter(id), into, &args[1..])
            }
            Function::Need(id) => {
                let args = self.terms(args.iter().copied().map(Term::Is).collect());
                Instruction::Need {
                    into,
                    relation: self.relation(id),
                    args,
                    is_ahead: self.looks_ahead,
                }
            }
            Function::Day(DayReading::Hour) if self.looks_ahead => {
                Instruction::Day { into, which: DayReading::HourAhead }
            }
            Function::Day(which) => Instruction::Day { into, which },
            Function::Here => Instruction::Here { into },
        }
    }

    fn constant(&mut self, constant: &Constant) -> Operand {
        Operand::Constant(self.store(match constant {
            Constant::Number(number) => bytecode::Constant::Number(*number),
            &Constant::Symbol(word) => bytecode::Constant::Symbol(self.names.id(word)),
            Constant::Text(text) => bytecode::Constant::Text(text.to_string()),
        }))
    }

    /// Gives its place among the constants.
    pub fn store(&mut self, stored: bytecode::Constant) -> u32 {
        let key = match stored.value() {
            Plain::Number(number) => (0, number.to_bits()),
            Plain::Symbol(name) => (1, name.to_bits().into()),
            Plain::Text(text) => (2, text.to_bits()),
            _ => (3, 0),
        };
        let index = *self.constants.entry(key).or_insert(self.image.constants.len() as u32);
        match self.image.constants.get(index as usize) {
            None => self.image.constants.push(stored),
            // Two lines with one id have been reported.
            Some(bytecode::Constant::Line { .. })
                if matches!(stored, bytecode::Constant::Line { .. }) => {}
            Some(known) if *known != stored => self.complain(
                Code::NameCollision,
                "a text here happens to get the same id as another".into(),
            ),
            Some(_) => {}
        }
        index
    }

    pub fn complain(&mut self, code: Code, message: String) {
        let spot =
            self.cell.as_ref().map_or_else(|| self.script.origin.whole(), |(cell, _)| cell.whole());
        self.report.push(Diagnostic::new(code, spot, message));
    }
}

pub(super) fn slot_of(variable: VariableId) -> Slot {
    variable as Slot + 1
}
