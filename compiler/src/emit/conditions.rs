//! Emits the code of a condition whose parts are in running order.

use loiter_runtime::bytecode::{Address, Comparison, Instruction, Operand, PartSymbol, Slot, Term};

use super::assembler::{Assembler, Frame, slot_of};
use crate::diagnostic::Code;
use crate::ir::{
    Condition, Constant, Function, Inner, Query, Test, TestKind, Value, ValueKind, VariableId,
    VariableSet, members,
};

impl Assembler<'_> {
    /// Leaves the frame as it was, but for the draws.
    pub fn condition(&mut self, condition: &Condition) -> Address {
        self.conditions([condition])
    }

    /// The same for several that must all hold.
    pub fn conditions<'c>(&mut self, all: impl IntoIterator<Item = &'c Condition>) -> Address {
        let (start, before) = (self.here(), self.frame);
        all.into_iter().for_each(|condition| self.parts_of(condition));
        self.push(Instruction::Accept);
        self.restore(before);
        start
    }

    fn parts_of(&mut self, condition: &Condition) {
        self.enter(&condition.cell);
        for part in condition.test.parts() {
            let (first, inputs) =
                (self.here(), members(part.variables() & self.frame.bound).map(slot_of).collect());
            self.test(part);
            let (text, is_comparison) = (
                part.span.start as u32..part.span.end as u32,
                matches!(part.kind, TestKind::Ask(Query::Compare(_), _)),
            );
            self.parts.extend(self.frame.rule.map(|_| PartSymbol {
                code: first..self.image.code.len() as Address,
                text,
                inputs,
                is_comparison,
            }));
        }
    }

    pub fn count(&mut self, inner: &Inner) -> Slot {
        let into = self.temporary();
        self.enclosed(
            inner,
            |end| Instruction::Count { into, end },
            |assembler| {
                let values =
                    members(inner.own).map(|id| Term::Is(Operand::Slot(slot_of(id)))).collect();
                Instruction::Tally { values: assembler.terms(values) }
            },
        );
        into
    }

    fn test(&mut self, test: &Test) {
        match &test.kind {
            TestKind::All(parts) => parts.iter().for_each(|part| self.test(part)),
            TestKind::Either(branches) => self.either(test, branches),
            TestKind::Ask(Query::Compare(how), sides) => self.compare(*how, &sides[0], &sides[1]),
            TestKind::Ask(query, args) => self.ask(*query, args, true),
            TestKind::Not(inner) => match &inner.test.kind {
                TestKind::Ask(query @ (Query::Fact(_) | Query::Afar(_)), args)
                    if args.iter().all(|arg| self.is_plain(arg)) =>
                {
                    self.ask(*query, args, false);
                }
                _ => self.enclosed(inner, |end| Instruction::Not { end }, |_| Instruction::Accept),
            },
        }
    }

    /// Whether an argument needs no code, and no value kept.
    fn is_plain(&self, arg: &Value) -> bool {
        match arg.kind {
            ValueKind::Variable(id) => (self.frame.bound | self.frame.idle) >> id & 1 == 1,
            ValueKind::Apply(..) | ValueKind::Count(_) => false,
            ValueKind::Constant(_) | ValueKind::Wildcard | ValueKind::Me => true,
        }
    }

    fn enclosed(
        &mut self,
        inner: &Inner,
        opening: impl Fn(Address) -> Instruction,
        closing: impl FnOnce(&mut Self) -> Instruction,
    ) {
        let (start, before) = (self.push(opening(0)), self.frame);
        self.deepen();
        self.test(&inner.test);
        let closing = closing(self);
        self.push(closing);
        self.image.code[start as usize] = opening(self.here());
        self.restore(before);
    }

    fn either(&mut self, whole: &Test, branches: &[Test]) {
        let before = self.frame;
        let given = gives(whole);
        let partly = whole.variables() & !(given | before.bound | before.maybe_bound | before.idle);
        let (mut jumps, mut top, mut depth) = (Vec::new(), before.top, before.depth);
        for (position, branch) in branches.iter().enumerate() {
            let fork =
                (position + 1 < branches.len()).then(|| self.push(Instruction::Either { or: 0 }));
            self.deepen();
            members(partly).for_each(|id| _ = self.push(Instruction::Clear { slot: slot_of(id) }));
            self.test(branch);
            if let Some(fork) = fork {
                jumps.push(self.push(Instruction::Jump { to: 0 }));
                self.image.code[fork as usize] = Instruction::Either { or: self.here() };
            }
            (top, depth) = (top.max(self.frame.top), depth.max(self.frame.depth));
            self.restore(before);
        }
        let to = self.here();
        jumps
            .into_iter()
            .for_each(|jump| self.image.code[jump as usize] = Instruction::Jump { to });
        self.frame.bound |= given;
        self.frame.maybe_bound |= partly;
        (self.frame.top, self.frame.depth) = (top, depth);
    }

    fn compare(&mut self, how: Comparison, left: &Value, right: &Value) {
        let top = self.frame.top;
        let open = |value: &Value| value.variable().filter(|id| self.frame.bound >> id & 1 == 0);
        if let Some((id, value)) =
            open(left).map(|id| (id, right)).or(open(right).map(|id| (id, left)))
        {
            let value = self.value(value);
            self.give(id, value);
        } else {
            let slopes = (left.slope(), right.slope());
            let sides = [left, right];
            let (left, right) = (self.value(left), self.value(right));
            self.watch_time(sides, [left, right]);
            let instruction = match i16::try_from(slopes.0.unwrap_or(0) - slopes.1.unwrap_or(0)) {
                Ok(0) => Instruction::Compare { how, left, right },
                Ok(slope) => Instruction::CompareClock { how, left, right, slope },
                Err(_) => {
                    return self.complain(
                        Code::OverLimit,
                        "the clock is added up too many times here".into(),
                    );
                }
            };
            self.push(instruction);
        }
        self.frame.top = top;
    }

    /// `now` is where the two sides of a comparison have been worked out.
    pub fn watch_time(&mut self, sides: [&Value; 2], now: [Operand; 2]) {
        if sides.iter().any(|side| side.fades()) {
            let at_last = [0, 1]
                .map(|at| if sides[at].fades() { self.value(&faded(sides[at])) } else { now[at] });
            let sides = self.terms(now.into_iter().chain(at_last).map(Term::Is).collect());
            self.push(Instruction::Fading { sides });
        } else if sides.iter().any(|side| side.drifts()) {
            self.looks_ahead = true;
            let ahead =
                [0, 1].map(|at| if sides[at].drifts() { self.value(sides[at]) } else { now[at] });
            self.looks_ahead = false;
            let sides = self.terms(now.into_iter().chain(ahead).map(Term::Is).collect());
            self.push(Instruction::Drifting { sides });
        }
    }

    fn give(&mut self, id: VariableId, value: Operand) {
        let (slot, may_have_one) = (slot_of(id), self.frame.maybe_bound >> id & 1 == 1);
        self.push(if may_have_one {
            Instruction::Unify { slot, value }
        } else {
            Instruction::Copy { into: slot, value }
        });
        self.frame.bound |= 1 << id;
    }

    fn ask(&mut self, query: Query, args: &[Value], expected: bool) {
        let (top, mut to_unify) = (self.frame.top, Vec::new());
        let mut terms: Vec<Term> =
            args.iter().map(|arg| self.pattern(arg, &mut to_unify)).collect();
        let query = match query {
            Query::Afar(relation) => {
                let place = terms.remove(0).operand().unwrap_or(Operand::Slot(0));
                self.push(Instruction::At { place });
                Query::Fact(relation)
            }
            _ => query,
        };
        let binds = terms.iter().any(|term| matches!(term, Term::Bind(_)));
        let input = |position: usize| terms[position].operand().unwrap_or(Operand::Slot(0));
        let relation = query.relation().map_or(0, |id| self.relation(id));
        let instruction = match query {
            Query::Fact(_) if binds => Instruction::Each { relation, args: self.terms(terms) },
            Query::AnyOf(_) if binds => {
                Instruction::AnyOf { relation, item: terms[0], draw: self.next_draw() }
            }
            Query::Fact(_) | Query::Afar(_) | Query::AnyOf(_) => {
                Instruction::Has { relation, args: self.terms(terms), expected }
            }
            Query::Oldest(_) => Instruction::Oldest { relation, args: self.terms(terms) },
            Query::ClosestOf(_) => {
                Instruction::ClosestOf { relation, item: terms[0], from: input(1) }
            }
            Query::AnyActor { but_me } => {
                Instruction::AnyActor { actor: terms[0], but_me, draw: self.next_draw() }
            }
            Query::Describe(by) => Instruction::Describe { by, args: self.terms(terms) },
            Query::Place => Instruction::Place { offer: input(0), place: terms[1] },
            Query::Between => Instruction::Between { from: input(0), to: input(1) },
            Query::Resumed => Instruction::Resumed,
            Query::Sense(by) => Instruction::Sense { by, args: self.terms(terms) },
            Query::InFront => Instruction::InFront { entity: input(0), of: input(1) },
            Query::Compare(how) => Instruction::Compare { how, left: input(0), right: input(1) },
        };
        self.push(instruction);
        to_unify.into_iter().for_each(|(id, slot)| self.give(id, Operand::Slot(slot)));
        // An instruction that tries alternatives reads its operands again for each.
        if !instruction.tries_alternatives() {
            self.frame.top = top;
        }
    }

    fn pattern(&mut self, arg: &Value, to_unify: &mut Vec<(VariableId, Slot)>) -> Term {
        let Frame { bound, maybe_bound, idle, .. } = self.frame;
        match arg.kind {
            ValueKind::Wildcard => Term::Any,
            ValueKind::Variable(id) if idle >> id & 1 == 1 => Term::Any,
            ValueKind::Variable(id) if (maybe_bound & !bound) >> id & 1 == 1 => {
                let slot = self.temporary();
                to_unify.push((id, slot));
                Term::Bind(slot)
            }
            ValueKind::Variable(id) if bound >> id & 1 == 0 => {
                self.frame.bound |= 1 << id;
                Term::Bind(slot_of(id))
            }
            _ => Term::Is(self.value(arg)),
        }
    }

    fn restore(&mut self, before: Frame) {
        let frame = &mut self.frame;
        (frame.bound, frame.maybe_bound) = (before.bound, before.maybe_bound);
        (frame.top, frame.depth) = (before.top, before.depth);
    }
}

/// A value as it will be once nobody feels anything.
fn faded(value: &Value) -> Value {
    let kind = match &value.kind {
        ValueKind::Apply(Function::Feeling(_), _) => ValueKind::Constant(Constant::Number(0.0)),
        ValueKind::Apply(function, args) => {
            ValueKind::Apply(*function, args.iter().map(faded).collect())
        }
        other => other.clone(),
    };
    Value { span: value.span, kind }
}

/// The variables that have values after a test, whichever way it holds.
fn gives(test: &Test) -> VariableSet {
    match &test.kind {
        TestKind::Ask(..) | TestKind::Not(_) => test.variables(),
        TestKind::All(parts) => parts.iter().fold(0, |set, part| set | gives(part)),
        TestKind::Either(branches) => {
            branches.iter().fold(VariableSet::MAX, |set, branch| set & gives(branch))
        }
    }
}
