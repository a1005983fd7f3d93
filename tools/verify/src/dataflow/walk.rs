//! Reads a script's bytecode into the graph of its values.

use loiter_project::code::{constant_name, constant_number, deciding_code};
use loiter_runtime::bytecode::{
    Action, Address, Arithmetic, Change, Edit, Instruction, ME, Operand, Prompt, Rule, Scope,
    Script, Slot, Span, Step, Term, Trait,
};
use loiter_runtime::{FaultKind, Name, Site};
use rustc_hash::FxHashMap;

use super::{
    ACTOR, Dataflow, HUGE, Hazards, NodeId, Operation, Sign, UNTRACKED, Use, deciding_lines,
    is_die, table_id,
};
use crate::state::HUGE_FROM;

/// The work on one rule or declaration.
struct Walk<'a> {
    flow: &'a mut Dataflow,
    script: &'a Script,
    hazards: Hazards<'a>,
    slots: FxHashMap<Slot, NodeId>,
    /// The tests of facts that every match of the precondition has passed.
    tests: Vec<Instruction>,
}

impl Dataflow {
    pub fn add_script(&mut self, script: &Script, hazards: Hazards) {
        self.add_defaults(script);
        for (number, rule) in script.rules.iter().enumerate() {
            self.walk(script, hazards).rule(number, rule);
        }
        script.start.iter().for_each(|step| self.walk(script, hazards).step(step, false));
        for &entry in script.when.iter().chain(&script.never).chain(&script.possible) {
            self.walk(script, hazards).code(Some(entry));
        }
        if let Some(formula) = &script.cooldown {
            let mut walk = self.walk(script, hazards);
            walk.code(formula.code);
            walk.length(formula.result, formula.cell);
        }
    }

    fn walk<'a>(&'a mut self, script: &'a Script, hazards: Hazards<'a>) -> Walk<'a> {
        let me = self.add(Operation::Either, Vec::new());
        self.nodes[me].kinds = ACTOR;
        Walk {
            flow: self,
            script,
            hazards,
            slots: [(ME, me)].into_iter().collect(),
            tests: Vec::new(),
        }
    }
}

impl Walk<'_> {
    fn rule(&mut self, number: usize, rule: &Rule) {
        self.code(rule.precondition);
        let code =
            rule.precondition.into_iter().flat_map(|entry| deciding_code(self.script, entry));
        self.tests = code.map(|it| it.1).collect();
        if self.tests.iter().any(|it| matches!(it, Instruction::Either { .. })) {
            self.tests.clear();
        }
        for formula in rule.weight.iter().chain(&rule.score) {
            self.code(formula.code);
            self.note_use(formula.result, Use::Number, formula.cell);
        }
        rule.prompt.iter().for_each(|prompt| self.prompt(prompt, rule.cell));
        self.step(&rule.fire, rule.action != Action::None);
        let wait = if let Action::Wait(seconds) = rule.action { seconds } else { None };
        wait.iter().chain(&rule.cooldown).for_each(|it| self.length(it.value, it.cell));
        // From here on each is a new node, so that one that was needed only for firing is not live.
        let kept: Vec<NodeId> = rule
            .kept
            .iter()
            .map(|&slot| {
                let before = self.read(Operand::Slot(slot));
                self.set(slot, Operation::Either, vec![before])
            })
            .collect();
        self.flow.kept.insert((self.script.name, number), kept);
        for call in rule.calls_to_the_game() {
            let Some(target) =
                self.script.terms[call.args.range()].first().and_then(|term| term.operand())
            else {
                continue;
            };
            let target = self.read(target);
            for column in [self.targets(None), self.targets(Some(call.name))] {
                self.flow.nodes[column].inputs.push(target);
            }
        }
        // Giving claims back reads the firing's values again.
        for change in &self.script.changes[rule.fire.additions.range()] {
            self.change(change, rule.action != Action::None);
        }
        self.code(rule.until);
        self.code(rule.only_while);
        self.step(&rule.finish, false);
    }

    /// Which line is said makes no difference, so the conditions count only if all of them could fail.
    fn prompt(&mut self, prompt: &Prompt, cell: u32) {
        let args: Vec<NodeId> = self.script.terms[prompt.args.range()]
            .iter()
            .filter_map(|term| term.operand())
            .map(|arg| self.read(arg))
            .collect();
        for line in deciding_lines(self.script, prompt) {
            let mut walk = self.flow.walk(self.script, self.hazards);
            walk.slots.extend((1..).zip(args.iter().copied()));
            walk.code(line.condition);
            if line.cooldown_seconds > 0.0 {
                self.flow.doubts.push((Site::new(self.script.name, cell), "asks for a line that may be cooling down; give its group one with no condition or cooldown"));
            }
        }
        let line = self.set(prompt.into, Operation::Either, Vec::new());
        self.flow.nodes[line].kinds = UNTRACKED;
    }

    /// No time at all is another matter than a short time.
    fn length(&mut self, seconds: Operand, cell: u32) {
        let length = self.read(seconds);
        let how =
            if self.flow.nodes[length].sign == Sign::Positive { Use::Seconds } else { Use::Number };
        self.note_use(seconds, how, cell);
    }

    fn step(&mut self, step: &Step, may_be_undone: bool) {
        self.code(step.values);
        let changes = &self.script.changes;
        for change in changes[step.removals.range()].iter().chain(&changes[step.additions.range()])
        {
            self.change(change, may_be_undone);
        }
        let terms = |change: &Change| &self.script.terms[change.args.range()];
        let is_replaced = |new: &Change| {
            changes[step.removals.range()]
                .iter()
                .any(|old| old.relation == new.relation && terms(old).contains(&Term::Any))
        };
        for new in changes[step.additions.range()].iter().filter(|it| it.edit == Edit::Add) {
            let crowded: Vec<usize> =
                (0..terms(new).len()).filter(|&at| !self.is_alone(step, new, at)).collect();
            for position in crowded {
                let column = self.column(new.relation, position);
                self.flow.restamps.push((column, Site::new(self.script.name, new.cell)));
            }
        }
        let is_anyones = |it: &&Change| {
            it.edit == Edit::Add
                && !terms(it).contains(&Term::Is(Operand::Slot(ME)))
                && !is_replaced(it)
        };
        let is_shared =
            self.hazards.has_company && !self.script.start.iter().any(|it| std::ptr::eq(it, step));
        let args = changes[step.additions.range()]
            .iter()
            .filter(|it| is_shared && is_anyones(it))
            .flat_map(|it| terms(it).iter().map(|term| (*term, it.cell)));
        for (term, cell) in args.collect::<Vec<_>>() {
            let stamp = term.operand().map(|it| (self.read(it), Site::new(self.script.name, cell)));
            self.flow.stamps.extend(stamp);
        }
    }

    /// Whether a new fact is sure to find none that differs from it only at one position.
    fn is_alone(&self, step: &Step, new: &Change, position: usize) -> bool {
        let script = self.script;
        let covers = |relation: u16, args: Span| {
            let pairs = script.terms[args.range()].iter().zip(&script.terms[new.args.range()]);
            let fits = |(at, (old, new)): (usize, (&Term, &Term))| {
                at == position || old == new || old.operand().is_none()
            };
            relation == new.relation && pairs.enumerate().all(fits)
        };
        let is_ruled_out = |test: &Instruction| matches!(*test, Instruction::Has { relation, args, expected: false } if covers(relation, args));
        script.changes[step.removals.range()].iter().any(|old| covers(old.relation, old.args))
            || (self.tests.iter().any(is_ruled_out) && !self.is_added_in_passing(new))
    }

    /// Whether another rule could add such a fact while an action of the same actor goes on.
    fn is_added_in_passing(&self, change: &Change) -> bool {
        let script = self.script;
        let rules = script.rules.iter().filter(|rule| rule.interrupt && rule.has_only_effects());
        (rules.flat_map(|rule| [rule.fire.additions, rule.finish.additions]))
            .flat_map(|span| &script.changes[span.range()])
            .any(|other| other.relation == change.relation && !std::ptr::eq(other, change))
    }

    fn change(&mut self, change: &Change, may_be_undone: bool) {
        let terms = &self.script.terms[change.args.range()];
        let is_claim = may_be_undone
            && self.script.relations[usize::from(change.relation)].scope == Scope::Scene;
        if change.edit != Edit::Add || is_claim {
            // Unless it is of the very fact that was found, it could remove another that has an equal time.
            let is_exact = !terms.contains(&Term::Any)
                && (change.edit != Edit::Remove || self.has_found(change));
            self.look_up(
                change.relation,
                terms,
                if is_exact { Use::Key } else { Use::Join },
                change.cell,
            );
            let removes =
                change.edit == Edit::Remove || (is_claim && self.is_added_in_passing(change));
            for position in (0..terms.len()).filter(|_| is_exact && removes) {
                let column = self.column(change.relation, position);
                self.flow.keys.insert(column);
            }
        }
        for (position, term) in terms.iter().enumerate().filter(|_| change.edit != Edit::Remove) {
            let (value, column) = (
                term.operand().map(|operand| self.read(operand)),
                self.column(change.relation, position),
            );
            self.flow.nodes[column].inputs.extend(value);
        }
        let (operation, amount) = match change.edit {
            Edit::Add | Edit::Remove | Edit::Appraise { .. } => return,
            Edit::Signal(_) | Edit::Order(_) => return,
            Edit::Set(amount) => (Operation::Either, amount),
            Edit::Increase(amount) => (Operation::Add, amount),
            Edit::Decrease(amount) => (Operation::Subtract, amount),
        };
        let (counter, amount) = (self.column(change.relation, terms.len()), self.read(amount));
        let value = if operation == Operation::Either {
            amount
        } else {
            self.flow.add(operation, vec![counter, amount])
        };
        self.flow.nodes[counter].inputs.push(value);
        if operation != Operation::Either && self.may_overflow(change.cell) {
            self.flow.uses.push((value, Use::Number, Site::new(self.script.name, change.cell)));
        }
    }

    fn has_found(&self, change: &Change) -> bool {
        let terms = &self.script.terms;
        let named =
            |&term| if let Term::Bind(slot) = term { Term::Is(Operand::Slot(slot)) } else { term };
        self.tests.iter().any(|test| {
            matches!(test, Instruction::Each { .. } | Instruction::Oldest { .. })
                && test.relation() == Some(change.relation)
                && terms[test.span().range()]
                    .iter()
                    .map(named)
                    .eq(terms[change.args.range()].iter().copied())
        })
    }

    fn code(&mut self, entry: Option<Address>) {
        for (address, instruction) in
            entry.into_iter().flat_map(|entry| self.script.code_from(entry))
        {
            self.instruction(address, instruction);
        }
    }

    fn instruction(&mut self, address: Address, instruction: Instruction) {
        use Instruction as I;
        let (script, cell) = (self.script, self.script.cell_at(address));
        let terms = &script.terms[instruction.span().range()];
        let inputs: Vec<NodeId> =
            instruction.operands().map(|operand| self.read(operand)).collect();
        if matches!(instruction, I::Compute { .. } | I::Rand { .. }) && self.may_overflow(cell) {
            instruction.operands().for_each(|operand| self.note_use(operand, Use::Number, cell));
        }
        let operation = match instruction {
            I::InFront { .. } if self.hazards.is_adrift => {
                return self.flow.measures.extend([((script.name, address), vec![0.0, 1.0])]);
            }
            I::Distance { into, .. } if self.hazards.is_adrift => {
                // It is tried on both sides of what it is compared with. Any other use cannot be followed.
                let limit = compared_with(script, address + 1, into);
                self.flow
                    .measures
                    .extend(limit.map(|it| {
                        ((script.name, address), vec![it.next_down(), it, it.next_up()])
                    }));
                let metres = self.set(into, Operation::Either, Vec::new());
                return self.flow.nodes[metres].kinds = UNTRACKED;
            }
            I::Compare { .. }
                if self.flow.measures.contains_key(&(script.name, address.wrapping_sub(1)))
                    && matches!(script.code[address as usize - 1], I::Distance { .. }) =>
            {
                return;
            }
            I::Each { relation, .. } | I::Has { relation, .. } | I::Oldest { relation, .. } => {
                return self.look_up(relation, terms, Use::Join, cell);
            }
            I::AnyOf { relation, item, .. } | I::ClosestOf { relation, item, .. } => {
                return self.look_up(relation, &[item], Use::Join, cell);
            }
            I::AnyActor { actor, .. } => {
                return self.match_term(actor, self.slots[&ME], Use::Key, cell);
            }
            I::Describe { by, .. } => {
                let action = constant_name(script, terms[1]);
                let target = (by == Trait::Action).then(|| self.targets(action));
                let word = self.flow.add(Operation::Either, Vec::new());
                let sources = [self.slots[&ME], word].into_iter().chain(target);
                return terms
                    .iter()
                    .zip(sources)
                    .for_each(|(&term, source)| self.match_term(term, source, Use::Join, cell));
            }
            I::Compare { left, right, .. } => {
                return [left, right]
                    .into_iter()
                    .for_each(|side| self.note_use(side, Use::Number, cell));
            }
            I::CompareClock { slope, .. } => {
                return self.flow.clock_comparisons.push((
                    [inputs[0], inputs[1]],
                    slope,
                    Site::new(script.name, cell),
                ));
            }
            I::Tally { .. } => {
                return terms
                    .iter()
                    .filter_map(|term| term.operand())
                    .for_each(|value| self.note_use(value, Use::Join, cell));
            }
            I::Counter { into, relation, .. } => {
                self.look_up(relation, terms, Use::Join, cell);
                let value = self.column(relation, terms.len());
                self.set(into, Operation::Either, vec![value]);
                return;
            }
            I::Feeling { into, .. } => {
                let feeling = self.set(into, Operation::Either, Vec::new());
                self.flow.nodes[feeling].kinds = UNTRACKED;
                return;
            }
            // A script with any of these is never searched. If one were, nothing must be proved of it.
            I::At { .. }
            | I::Place { .. }
            | I::Here { .. }
            | I::Between { .. }
            | I::Day { .. }
            | I::Need { .. }
            | I::Drifting { .. }
            | I::Sense { .. }
            | I::Resumed => {
                let doubt = "is about lives, and the search does not follow those";
                return self.flow.doubts.push((Site::new(script.name, cell), doubt));
            }
            I::Copy { into, .. } => return self.bind(into, inputs[0]),
            I::Unify { slot, value } => {
                [Operand::Slot(slot), value]
                    .into_iter()
                    .for_each(|side| self.note_use(side, Use::Join, cell));
                return self.bind(slot, inputs[0]);
            }
            I::Compute { how: Arithmetic::Add, .. } => Operation::Add,
            I::Compute { how: Arithmetic::Subtract, .. } => Operation::Subtract,
            I::Compute { how: Arithmetic::Divide | Arithmetic::Remainder, right, .. } => {
                self.note_use(right, Use::Operand, cell);
                Operation::Other
            }
            I::Compute { how: Arithmetic::Power, left, right, .. } => {
                [left, right].into_iter().for_each(|side| self.note_use(side, Use::Operand, cell));
                Operation::Other
            }
            I::Floor { .. }
                if address.checked_sub(1).is_some_and(|before| is_die(script, before)) =>
            {
                Operation::Die
            }
            I::Compute { .. }
            | I::Abs { .. }
            | I::Floor { .. }
            | I::Count { .. }
            | I::Distance { .. } => Operation::Other,
            I::Rand { .. } => Operation::Rand,
            I::Now { .. } => Operation::Now,
            I::Waited { .. } => Operation::Waited,
            I::Accept
            | I::Jump { .. }
            | I::Either { .. }
            | I::Not { .. }
            | I::Clear { .. }
            | I::Fading { .. }
            | I::InFront { .. } => return,
        };
        let signs: Vec<Sign> = inputs.iter().map(|&id| self.flow.nodes[id].sign).collect();
        let Some(node) = instruction.output().map(|slot| self.set(slot, operation, inputs)) else {
            return;
        };
        let (least, most) = (
            signs.iter().copied().min().unwrap_or_default(),
            signs.iter().copied().max().unwrap_or_default(),
        );
        self.flow.nodes[node].sign = match instruction {
            I::Compute { how: Arithmetic::Max, .. } => most,
            I::Compute { how: Arithmetic::Add, .. } | I::Rand { .. } if least != Sign::Any => most,
            I::Compute {
                how: Arithmetic::Multiply | Arithmetic::Divide | Arithmetic::Min, ..
            } => least,
            _ => Sign::Any,
        };
        let grows = matches!(
            instruction,
            I::Compute { how: Arithmetic::Multiply | Arithmetic::Divide | Arithmetic::Power, .. }
        );
        if grows && self.hazards.proved[&script.name].may_be_huge(address) {
            self.flow.nodes[node].kinds |= HUGE;
        }
        if operation == Operation::Rand {
            self.flow.rands.insert((script.name, address), node);
        }
    }

    fn may_overflow(&self, cell: u32) -> bool {
        self.hazards.proved[&self.script.name]
            .is_at_risk(Site::new(self.script.name, cell), |it| it == FaultKind::NotFinite)
    }

    fn look_up(&mut self, relation: u16, terms: &[Term], how: Use, cell: u32) {
        for (position, &term) in terms.iter().enumerate() {
            let column = self.column(relation, position);
            self.match_term(term, column, how, cell);
        }
    }

    fn match_term(&mut self, term: Term, source: NodeId, how: Use, cell: u32) {
        match term {
            Term::Any => {}
            Term::Bind(slot) => self.bind(slot, source),
            Term::Is(operand) => {
                self.note_use(operand, how, cell);
                self.flow.uses.push((source, how, Site::new(self.script.name, cell)));
            }
        }
    }

    /// Another branch may have given the variable another value.
    fn bind(&mut self, slot: Slot, value: NodeId) {
        let earlier = self
            .slots
            .get(&slot)
            .copied()
            .filter(|&id| self.flow.nodes[id].operation == Operation::Either);
        self.set(slot, Operation::Either, earlier.into_iter().chain([value]).collect());
    }

    fn set(&mut self, slot: Slot, operation: Operation, inputs: Vec<NodeId>) -> NodeId {
        let copied = inputs
            .iter()
            .map(|&id| self.flow.nodes[id].sign)
            .min()
            .filter(|_| operation == Operation::Either);
        let node = self.flow.add(operation, inputs);
        self.flow.nodes[node].sign = copied.unwrap_or_default();
        self.slots.insert(slot, node);
        node
    }

    fn read(&mut self, operand: Operand) -> NodeId {
        let known =
            if let Operand::Slot(slot) = operand { self.slots.get(&slot).copied() } else { None };
        known.unwrap_or_else(|| {
            let node = self.flow.add(Operation::Either, Vec::new());
            if let Some(number) = constant_number(self.script, Term::Is(operand)) {
                let sign = if number > 0.0 {
                    Sign::Positive
                } else if number == 0.0 {
                    Sign::NotNegative
                } else {
                    Sign::Any
                };
                (self.flow.nodes[node].kinds, self.flow.nodes[node].sign) =
                    (if number.abs() >= HUGE_FROM { HUGE } else { 0 }, sign);
            }
            node
        })
    }

    fn note_use(&mut self, operand: Operand, how: Use, cell: u32) {
        let node = self.read(operand);
        self.flow.uses.push((node, how, Site::new(self.script.name, cell)));
    }

    fn column(&mut self, relation: u16, position: usize) -> NodeId {
        self.flow
            .column(table_id(self.script, &self.script.relations[usize::from(relation)]), position)
    }

    /// The first arguments of one action or of all, which `.doing` reads as if they were facts.
    fn targets(&mut self, action: Option<Name>) -> NodeId {
        self.flow.column((Some(self.script.name), action.unwrap_or_default()), usize::MAX)
    }
}

/// The constant with which the instruction at an address compares a slot, if that is what it does.
fn compared_with(script: &Script, address: Address, slot: Slot) -> Option<f64> {
    let Instruction::Compare { left, right, .. } = *script.code.get(address as usize)? else {
        return None;
    };
    let (_, other) =
        [(left, right), (right, left)].into_iter().find(|it| it.0 == Operand::Slot(slot))?;
    constant_number(script, Term::Is(other))
}
