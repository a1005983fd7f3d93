//! Looks inside a `|` or a `!( )` that is false, or at a `.sees`, by cutting its code short at each instruction.

use std::ops::Range;

use super::explanation::Clue;
use crate::basics::value::Word;
use crate::format::{Address, Instruction, Operand, Sense, Slot, Span, Term};
use crate::machine::matcher::Matcher;
use crate::machine::memory::Machine;
use crate::machine::source::Real;
use crate::machine::view::SceneView;
use crate::machine::watcher::Watcher;
use crate::state::facts::fits;

const MOST_CLUES: usize = 12;

struct Search<'a> {
    view: SceneView<'a>,
    machine: &'a mut Machine,
    /// Those of the variables in slots 1, 2, ...
    names: &'a [String],
    /// Where the whole condition begins.
    entry: Address,
    clues: Vec<Clue>,
}

struct StopAt(Option<Address>);

impl Watcher for StopAt {
    fn stop(&self) -> Option<Address> {
        self.0
    }
}

/// For the part of a condition that begins at `part`, which no match gets past.
pub(super) fn clues_in(
    view: SceneView,
    machine: &mut Machine,
    names: &[String],
    entry: Address,
    part: Address,
) -> Vec<Clue> {
    let mut search = Search { view, machine, names, entry, clues: Vec::new() };
    if let Instruction::Either { .. }
    | Instruction::Not { .. }
    | Instruction::Sense { by: Sense::Sees, .. } = search.code(part)
    {
        search.blame(part);
    }
    search.clues
}

impl Search<'_> {
    /// Some match gets to this instruction, and none past it.
    fn blame(&mut self, at: Address) {
        self.finds(self.entry, Some(at), &[]);
        match self.code(at) {
            Instruction::Either { or } => {
                for side in [at + 1..or - 1, or..self.after(at)] {
                    let last = self.steps(side).into_iter().find(|&step| {
                        self.clues.len() < MOST_CLUES
                            && !self.finds(self.entry, Some(self.after(step)), &[])
                    });
                    last.into_iter().for_each(|last| self.blame(last));
                }
            }
            Instruction::Not { end } => self.tell_of_a_match(at + 1..end),
            _ => self.describe(at, false),
        }
    }

    /// Each thing that the first match of this code passes on its way.
    fn tell_of_a_match(&mut self, code: Range<Address>) {
        if !self.finds(code.start, None, &[]) {
            return;
        }
        let (found, mut bound) = (self.machine.slots, Vec::new());
        for step in self.steps(code.clone()) {
            let slots = self.binds(step);
            bound.extend(slots.iter().map(|&slot| (slot, found[usize::from(slot)])));
            // A later instruction may reuse the slots that this one read.
            if self.clues.len() < MOST_CLUES && self.finds(code.start, Some(step + 1), &bound) {
                let told = self.clues.len();
                self.describe(step, true);
                let untold = slots.iter().filter(|_| self.clues.len() == told);
                let values: Vec<Clue> = untold.filter_map(|&slot| self.variable(slot)).collect();
                self.clues.extend(values);
            }
        }
    }

    /// Adds what there is to say of one instruction, whose values are in the machine.
    fn describe(&mut self, at: Address, has_passed: bool) {
        let script = self.view.script;
        let is_afar = at > 0 && matches!(self.code(at - 1), Instruction::At { .. });
        let (relation, args, is_there) = match self.code(at) {
            Instruction::Compare { left, right, .. }
            | Instruction::CompareClock { left, right, .. } => {
                let sides = [left, right].map(|side| self.machine.read(script, side).to_value());
                return self.clues.push(Clue::Compares(sides));
            }
            Instruction::Sense { by: Sense::Sees, args } => {
                let (shared, [viewer, thing]) = (self.view.shared, self.machine.few(script, args));
                let ends = [viewer, thing].map(|it| self.view.position_of(it));
                let [Some((from, _)), Some((to, _))] = ends else { return };
                return self.clues.extend(shared.hides((viewer, from), to).map(Clue::OutOfSight));
            }
            _ if is_afar => return,
            Instruction::Has { relation, args, expected } => {
                (relation, args, expected == has_passed)
            }
            Instruction::Each { relation, args } => (relation, args, has_passed),
            Instruction::Oldest { relation, args } if has_passed => (relation, args, true),
            _ => return,
        };
        let Some(mut pattern) = self.pattern(at, args, has_passed) else { return };
        if let Some(row) = self.view.all_rows(relation).find(|row| is_there && fits(&pattern, row))
        {
            pattern = row[..pattern.len()].to_vec();
        }
        let args = pattern.into_iter().map(|it| (it != Word::NOTHING).then(|| it.to_value()));
        let clue = if is_there { Clue::There } else { Clue::NotThere };
        self.clues.push(clue(script.relation(relation).name, args.collect()));
    }

    /// `None` for one that failed and has a variable twice, which no pattern could say.
    fn pattern(&self, at: Address, args: Span, has_passed: bool) -> Option<Vec<Word>> {
        let (script, open) = (self.view.script, self.binds(at));
        let word = |term: &Term| match *term {
            Term::Bind(slot) if has_passed => Some(self.machine.get(slot)),
            Term::Any | Term::Bind(_) => Some(Word::NOTHING),
            Term::Is(Operand::Slot(slot)) if !has_passed && open.contains(&slot) => None,
            Term::Is(operand) => Some(self.machine.read(script, operand)),
        };
        script.terms[args.range()].iter().map(word).collect()
    }

    fn variable(&self, slot: Slot) -> Option<Clue> {
        let name = self.names.get(usize::from(slot).checked_sub(1)?)?;
        Some(Clue::Is(name.clone(), self.machine.get(slot).to_value()))
    }

    /// The variables to which an instruction gives values.
    fn binds(&self, at: Address) -> Vec<Slot> {
        let terms = match self.code(at) {
            Instruction::Each { args, .. }
            | Instruction::Oldest { args, .. }
            | Instruction::Sense { args, .. }
            | Instruction::Describe { args, .. } => self.view.script.terms[args.range()].to_vec(),
            Instruction::AnyOf { item, .. }
            | Instruction::ClosestOf { item, .. }
            | Instruction::AnyActor { actor: item, .. }
            | Instruction::Place { place: item, .. } => vec![item],
            _ => Vec::new(),
        };
        let slot = |term| if let Term::Bind(slot) = term { Some(slot) } else { None };
        terms
            .into_iter()
            .filter_map(slot)
            .filter(|&it| usize::from(it) <= self.names.len())
            .collect()
    }

    /// Whether a match with these values gets from one address to another. It is left in the machine.
    fn finds(&mut self, from: Address, to: Option<Address>, values: &[(Slot, Word)]) -> bool {
        let mut stop = StopAt(to);
        let mut matcher =
            Matcher::new(self.view, &Real, self.machine, &mut stop as &mut dyn Watcher);
        matcher.begin_condition();
        let mut found = matcher.first_match(from);
        while let Some(other) =
            found.filter(|_| values.iter().any(|&(slot, value)| matcher.machine.get(slot) != value))
        {
            found = matcher.match_after(other);
        }
        matcher.end_condition(from, found.is_some())
    }

    /// Where the instructions of a stretch begin, with each bracket as one.
    fn steps(&self, code: Range<Address>) -> Vec<Address> {
        let within = |at: &Address| *at < code.end;
        let first = Some(code.start).filter(within);
        std::iter::successors(first, |&at| Some(self.after(at)).filter(within)).collect()
    }

    fn after(&self, at: Address) -> Address {
        match self.code(at) {
            Instruction::Not { end } | Instruction::Count { end, .. } => end,
            Instruction::Either { or } => match self.code(or - 1) {
                Instruction::Jump { to } => to,
                _ => or,
            },
            _ => at + 1,
        }
    }

    fn code(&self, at: Address) -> Instruction {
        self.view.script.code[at as usize]
    }
}
