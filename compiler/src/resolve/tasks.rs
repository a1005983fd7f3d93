//! Resolves `TASK`, `.do` and `COST`.

use loiter_runtime::bytecode::Comparison;
use loiter_runtime::limits;
use rustc_hash::FxHashMap;

use super::lines::check_arity;
use super::plain_cells::bad_value;
use super::values::{Lowering, Want};
use super::{Merged, Outcome, Resolver, over_limit};
use crate::cell::Spot;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{
    self, Action, Condition, Formula, Query, Rule, Task, Test, TestKind, Value, ValueKind,
};
use crate::names::Word;
use crate::syntax::{Call, Expr, ExprKind, parse_value};
use crate::table::{Column, Record};

impl Resolver<'_> {
    /// Takes in the names of the tasks, so that a `.do` may stand above its ways.
    pub(super) fn declare_tasks(&mut self, merged: &Merged) {
        for cell in merged.entries.iter().filter_map(|entry| entry.record()?.get(Column::Task)) {
            match parse_value(cell).map(|expr| expr.kind) {
                Ok(ExprKind::Call(Call { dotted: false, name, args })) => {
                    let name = self.names.intern(&name.text, &cell.spot(name.span));
                    self.tasks.entry(name).or_insert((args.len(), cell.whole()));
                }
                // The mistake is reported with its rule.
                _ => self.incomplete = true,
            }
        }
    }

    /// A task's states are its own, whatever they are called.
    pub(super) fn state_within(&mut self, task: Option<&Task>, state: Word) -> Word {
        let Some(task) = task else { return state };
        let state = self.names.spelling(state).to_owned();
        self.state_of_task(task.name, &state, &task.spot)
    }

    /// In a way, `any` stands for each state of its task.
    pub(super) fn spell_out_any(&mut self, rules: &mut [Rule]) {
        let mut states: FxHashMap<Word, Vec<Word>> = FxHashMap::default();
        for (rule, task) in rules.iter().filter_map(|rule| Some((rule, rule.task.as_ref()?))) {
            let known = states.entry(task.name).or_insert_with(|| vec![task.first_state]);
            for state in rule.next_state.into_iter().chain(rule.fail_state) {
                if known.len() <= limits::LIST_ENTRIES && !known.contains(&state) {
                    known.push(state);
                }
            }
        }
        for rule in rules.iter_mut().filter(|rule| rule.states.any) {
            let Some(task) = &rule.task else { continue };
            rule.states = ir::States { any: false, named: states[&task.name].clone() };
            if rule.states.named.len() > limits::LIST_ENTRIES {
                self.report.push(over_limit(
                    task.spot.clone(),
                    limits::LIST_ENTRIES,
                    "states for `any` in this task",
                ));
            }
        }
    }

    /// Reports the columns that have no meaning in a means or a way.
    pub(super) fn refuse_in_nested(&mut self, record: &Record, rule: &Rule) {
        use Column::{Cost, Interrupt, NextRole, Score, Task, Terminate, Weight, With};
        let (is_a_means, is_a_way) = (record.get(Cost).is_some(), record.get(Task).is_some());
        for (column, cell) in record.cells.iter().filter(|_| is_a_means || is_a_way) {
            let (what, hint) = match column {
                NextRole => {
                    ("change a role", "Do that in the rule that has the `.do` or the `.achieve`.")
                }
                With if rule.partners.iter().any(|it| it.next_role.is_some()) => {
                    ("change a role", "Do that in the rule that has the `.do` or the `.achieve`.")
                }
                Task if is_a_means => (
                    "have a `TASK`",
                    "For a plan that uses this task, give the `COST` to a rule whose action is `.do`.",
                ),
                Terminate if is_a_means && rule.terminate != Default::default() => {
                    ("`TERMINATE`", "Do that in the rule that has the `.achieve`.")
                }
                Interrupt if is_a_means && rule.interrupt => {
                    ("`INTERRUPT`", "A step waits for its turn in the plan.")
                }
                Weight | Score if is_a_means => {
                    ("have a `WEIGHT` or a `SCORE`", "The cheapest plan always wins.")
                }
                _ => continue,
            };
            let message = format!(
                "a rule with a `{}` cannot {what}",
                if is_a_means { "COST" } else { "TASK" }
            );
            self.report.push(Diagnostic::new(Code::Misplaced, cell.whole(), message).hint(hint));
        }
    }

    fn state_of_task(&mut self, task: Word, state: &str, spot: &Spot) -> Word {
        self.names.intern(&format!("{}/{state}", self.names.spelling(task)), spot)
    }

    /// Gives the state in which the task begins.
    fn use_task(&mut self, task: Word, arguments: usize, spot: &Spot) -> Outcome<Word> {
        let name = self.names.spelling(task);
        let first = self.tasks.get(&task).ok_or_else(|| {
            self.undeclared(|| {
                Diagnostic::new(
                    Code::UnknownTask,
                    spot.clone(),
                    format!("there is no way to do the task `{name}`"),
                )
                .suggest(name, self.some_of(&self.tasks))
                .or_hint(format!(
                    "Write `{name}` under `TASK` in a rule, or `include` the script that has one."
                ))
            })
        })?;
        check_arity("task", name, arguments, spot, first)?;
        Ok(self.state_of_task(task, "default", spot))
    }
}

impl Lowering<'_, '_> {
    /// The cell under `TASK`. Its arguments become the rule's first variables.
    pub fn task(&mut self) -> Outcome<Task> {
        let (expr, spot) = (parse_value(self.cell)?, self.cell.whole());
        let ExprKind::Call(call @ Call { dotted: false, args, .. }) = &expr.kind else {
            return Err(bad_value(spot, "this is not a task")
                .hint("Write a name, perhaps with arguments: `fetch(Item)`.")
                .into());
        };
        let name = self.resolver.names.intern(&call.name.text, &self.cell.spot(call.name.span));
        if args.len() > limits::ARGUMENTS {
            return Err(over_limit(spot, limits::ARGUMENTS, "arguments here").into());
        }
        let (first_state, mut fixed) =
            (self.resolver.use_task(name, args.len(), &spot)?, Vec::new());
        for arg in args {
            let new = arg.variable().filter(|name| !self.variables.knows(name));
            let id = self.variables.add_given(new, &spot)?;
            fixed.extend(
                (new.is_none() && !matches!(arg.kind, ExprKind::Wildcard)).then_some((id, arg)),
            );
        }
        let mut tests = Vec::new();
        for (id, arg) in fixed {
            let wanted = self.plain_value(arg, "Compare it in the precondition instead.")?;
            self.variables.all[id].uses += 1;
            let sides = vec![Value { span: arg.span, kind: ValueKind::Variable(id) }, wanted];
            tests.push(Test {
                span: arg.span,
                kind: TestKind::Ask(Query::Compare(Comparison::Equal), sides),
            });
        }
        let fits = (!tests.is_empty()).then(|| Condition {
            cell: self.cell.clone(),
            test: Test { span: expr.span, kind: TestKind::All(tests) },
        });
        Ok(Task { name, spot, first_state, arity: args.len(), fits })
    }

    /// The argument of a `.do`.
    pub fn task_to_do(&mut self, task: &Expr) -> Outcome<Action> {
        let ((name, args), spot) = (self.named_call(task)?, self.spot(task.span));
        let first_state = self.resolver.use_task(name, args.len(), &spot)?;
        let args = args.iter().map(|arg| {
            Ok(Formula { value: self.finished(arg, Want::Anything)?, cell: self.cell.clone() })
        });
        Ok(Action::Do(ir::Call { name, args: args.collect::<Outcome<_>>()? }, first_state, spot))
    }

    pub fn cost(&mut self) -> Outcome<Formula> {
        let cost = self.amount()?;
        if cost.number().is_some_and(|cost| cost <= 0.0) {
            let hint = "Give a step that takes no effort a small one, such as `0.1`. For a rule that fires by itself, leave it blank.";
            return Err(bad_value(self.cell.whole(), "a `COST` must be above 0").hint(hint).into());
        }
        Ok(cost)
    }
}
