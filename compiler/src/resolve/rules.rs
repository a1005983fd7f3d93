//! Resolves the tables of rules.

use std::sync::Arc;

use loiter_runtime::bytecode::Terminate;
use loiter_runtime::limits;

use super::partners::fit_partners;
use super::plain_cells::{interrupt, terminate};
use super::values::{Lowering, Setting};
use super::variables::Variables;
use super::{Merged, Outcome, Resolver, over_limit};
use crate::cell::{Cell, Spot};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Action, Change, Rule, States, Task};
use crate::names::Word;
use crate::table::{Column, Entry, Note, Record, Table};

const RETRY_SECONDS: f64 = 5.0;

impl<'r> Resolver<'r> {
    pub(super) fn rules(&mut self, merged: &Merged) -> Vec<Rule> {
        let mut rules = Vec::from_iter(self.staggering_rule(merged));
        let first_own = rules.len();
        self.declare_tasks(merged);
        let mut commented_out: Vec<(Column, String, Arc<Cell>)> = Vec::new();
        for entry in &merged.entries {
            let record = match entry {
                Entry::Record(record) if record.table == Table::Rules => record,
                Entry::Record(_) => {
                    commented_out.clear();
                    continue;
                }
                Entry::Note(Note { would_set, cell, .. }) => {
                    commented_out
                        .retain(|(column, ..)| would_set.iter().all(|set| set.0 != *column));
                    commented_out.extend(
                        would_set
                            .iter()
                            .map(|(column, text)| (*column, text.clone(), cell.clone())),
                    );
                    continue;
                }
            };
            if rules.len() == limits::RULES {
                self.report.push(over_limit(
                    record.anchor.whole(),
                    limits::RULES,
                    "rules in this script",
                ));
                break;
            }
            let rule =
                self.rule(record, rules[first_own..].last().filter(|_| !record.starts_table));
            commented_out.retain(|(column, _, note)| {
                record.get(*column).is_none() && note.origin == record.anchor.origin
            });
            rules.push(Rule { commented_out: std::mem::take(&mut commented_out), ..rule });
        }
        self.spell_out_any(&mut rules);
        rules
    }

    /// What has a mistake is reported and left blank.
    pub(super) fn rule(&mut self, record: &Record, above: Option<&Rule>) -> Rule {
        let roles = self
            .optional(record, Column::Role, Self::role_set)
            .or(above.map(|above| above.names_roles.then_some(above.roles)))
            .flatten();
        let variables = &mut Variables::default();
        let task = self.part(record, Column::Task, variables, |cell| cell.task());
        let is_a_way = record.get(Column::Task).is_some();
        variables.in_doubt = record.damaged || (is_a_way && task.is_none());
        let above = above
            .filter(|it| it.task.as_ref().map(|it| it.name) == task.as_ref().map(|it| it.name));
        let states = self
            .optional(record, Column::State, |resolver, cell| resolver.states(cell, task.as_ref()))
            .or_else(|| Some(above?.states.clone()));
        let mut state = |column| {
            let state = self.optional(record, column, Self::one_state)?;
            Some(self.state_within(task.as_ref(), state))
        };
        let (next_state, fail_state) = (state(Column::NextState), state(Column::FailState));
        let precondition =
            self.part(record, Column::Precondition, variables, |cell| cell.precondition());
        variables.in_doubt |= precondition.is_none() && record.get(Column::Precondition).is_some();
        let target = record.get(Column::Target).filter(|_| !record.damaged);
        let actions = self.actions(record.get(Column::Action), target, variables);
        let is_unplayed = !record.damaged
            && actions.as_ref().is_ok_and(|all| all.iter().all(|action| action.call().is_none()));
        let has_actions = actions.is_ok() && !record.damaged;
        let mut actions = self.recover(actions).unwrap_or_default().into_iter();
        let (interrupt, pauses) = self
            .optional(record, Column::Interrupt, |_, cell| Ok(interrupt(cell)?))
            .unwrap_or_default();
        let mut rule = Rule {
            name: record.get(Column::Rule).map(|cell| self.names.intern(&cell.text, &cell.whole())),
            anchor: record.anchor.clone(),
            roles: roles.unwrap_or(self.all_roles()),
            names_roles: roles.is_some(),
            cells: record.cells.clone(),
            comments: record.comments.clone(),
            commented_out: Vec::new(),
            states: states.unwrap_or_else(|| States {
                any: false,
                named: vec![task.as_ref().map_or_else(
                    || self.names.intern("default", &record.anchor.whole()),
                    |it| it.first_state,
                )],
            }),
            task,
            cost: self.part(record, Column::Cost, variables, |cell| cell.cost()),
            precondition,
            during: self.part(record, Column::During, variables, |cell| cell.during()),
            open_to: self.optional(record, Column::OpenTo, Self::open_to).unwrap_or_default(),
            action: actions.next().unwrap_or(Action::None),
            sequel: actions.collect(),
            modifiers: (self.part(record, Column::Modifier, variables, |cell| {
                cell.each(limits::LIST_ENTRIES, Lowering::modifier)
            }))
            .unwrap_or_default(),
            immediate: self.changes(record, [Column::Del, Column::Add], variables),
            deferred: self.changes(record, [Column::DelDeferred, Column::AddDeferred], variables),
            until: self.part(record, Column::Until, variables, |cell| cell.condition()),
            only_while: self.part(record, Column::While, variables, |cell| cell.condition()),
            weight: self.part(record, Column::Weight, variables, |cell| {
                let weight = cell.amount()?;
                cell.check_waking(std::slice::from_ref(&weight.value), true).map(|()| weight)
            }),
            score: self.part(record, Column::Score, variables, |cell| {
                match record.get(Column::Weight) {
                    Some(_) => Err(cell.misplaced(
                        cell.cell.whole().span,
                        "a rule has a `WEIGHT` or a `SCORE`, not both",
                        "A weight is a chance, and the highest score always wins.",
                    )),
                    None => cell.number(),
                }
            }),
            prompt: variables.prompt.take(),
            partners: self
                .optional(record, Column::With, |resolver, cell| resolver.partners(cell, variables))
                .unwrap_or_default(),
            cooldown: self.part(record, Column::Cooldown, variables, |cell| cell.amount()),
            interrupt,
            pauses,
            next_state,
            fail_state,
            next_role: self.optional(record, Column::NextRole, Self::next_role),
            terminate: self
                .optional(record, Column::Terminate, |resolver, cell| {
                    resolver.terminate(cell, is_a_way)
                })
                .unwrap_or(Terminate::No),
            retry: self.optional(record, Column::Retry, Self::seconds).unwrap_or(RETRY_SECONDS),
            bound: variables.bound,
            variables: std::mem::take(&mut variables.all),
        };
        self.refuse_in_nested(record, &rule);
        if let Some(cell) =
            record.get(Column::With).filter(|_| has_actions && !rule.partners.is_empty())
        {
            let fitted = fit_partners(&mut rule, cell);
            self.recover(fitted);
        }
        self.lives.are_used |= rule.pauses || rule.terminate == Terminate::Failed;
        if let Some(cell) =
            record.get(Column::Modifier).filter(|_| is_unplayed && rule.prompt.is_some())
        {
            let message = "the game gets a line only with an action that it plays";
            self.report.push(
                Diagnostic::new(Code::Misplaced, cell.whole(), message)
                    .hint("Give this rule one, such as `say`."),
            );
        }
        rule
    }

    /// A cell that can use the rule's variables.
    fn part<T>(
        &mut self,
        record: &Record,
        column: Column,
        variables: &mut Variables,
        resolve: impl FnOnce(&mut Lowering<'_, 'r>) -> Outcome<T>,
    ) -> Option<T> {
        let setting = if matches!(column, Column::Weight | Column::Score | Column::Cost) {
            Setting::Weight
        } else {
            Setting::Rule
        };
        self.optional(record, column, |resolver, cell| {
            resolve(&mut resolver.lowering(cell, setting, variables))
        })
    }

    fn changes(
        &mut self,
        record: &Record,
        [del, add]: [Column; 2],
        variables: &mut Variables,
    ) -> Vec<Change> {
        let mut changes = Vec::new();
        for column in [del, add] {
            let of_column = self.part(record, column, variables, |cell| {
                let resolve = if column == del { Lowering::removal } else { Lowering::addition };
                cell.each(limits::LIST_ENTRIES, |cell, item| match del {
                    Column::DelDeferred => cell.deferred(item, resolve),
                    _ => resolve(cell, item),
                })
            });
            changes.extend(of_column.into_iter().flatten());
        }
        changes
    }

    fn terminate(&mut self, cell: &Arc<Cell>, is_a_way: bool) -> Outcome<Terminate> {
        match terminate(cell)? {
            Terminate::TaskDone if is_a_way => Ok(Terminate::TaskDone),
            Terminate::Failed if is_a_way => Ok(Terminate::TaskFailed),
            Terminate::TaskDone => Err(Diagnostic::new(Code::Misplaced, cell.whole(), "`done` ends a task, and this rule has no `TASK`")
                .hint("`TASK` does not carry down, so write it in each of the task's rules. To make the actor leave, write `yes`.")
                .into()),
            how if how == Terminate::No || !self.lives.is_routine => Ok(how),
            _ => Err(Diagnostic::new(Code::Misplaced, cell.whole(), "a routine never ends")
                .hint("Only the game takes it away. To have the actor do something else, use `NEXT_STATE`.")
                .into()),
        }
    }

    fn open_to(&mut self, cell: &Arc<Cell>) -> Outcome<Vec<(Word, Spot)>> {
        let offers = self.name_list(cell)?;
        if let Some((_, spot)) = offers.get(limits::LIST_ENTRIES) {
            return Err(
                over_limit(spot.clone(), limits::LIST_ENTRIES, "offers in this cell").into()
            );
        } else if self.lives.is_director {
            let message = "a director has no body, so no place can take it";
            return Err(Diagnostic::new(Code::Misplaced, cell.whole(), message).into());
        } else if !self.lives.is_routine {
            return Err(self.undeclared(|| {
                Diagnostic::new(
                    Code::Misplaced,
                    cell.whole(),
                    "only a routine's rule can be open to offers",
                )
                .hint("If this script is an actor's day, declare `routine`.")
            }));
        }
        Ok(offers)
    }

    fn all_roles(&self) -> u64 {
        (0..self.roles.len()).fold(0, |set, role| set | 1 << role)
    }

    /// `None` for `any`.
    fn role_set(&mut self, cell: &Arc<Cell>) -> Outcome<Option<u64>> {
        let mut roles = Some(0);
        for (name, spot) in self.name_list(cell)? {
            let role = if self.is_any(name) { None } else { Some(self.role_index(name, &spot)?) };
            roles = roles.zip(role).map(|(set, role)| set | 1 << role);
        }
        Ok(roles)
    }

    fn states(&mut self, cell: &Arc<Cell>, task: Option<&Task>) -> Outcome<States> {
        let listed = self.name_list(cell)?;
        if let Some((_, spot)) = listed.get(limits::LIST_ENTRIES) {
            return Err(
                over_limit(spot.clone(), limits::LIST_ENTRIES, "states in this cell").into()
            );
        }
        let mut states = States { any: false, named: Vec::new() };
        for (name, _) in listed {
            if self.is_any(name) {
                states.any = true;
            } else if let state = self.state_within(task, name)
                && !states.named.contains(&state)
            {
                states.named.push(state);
            }
        }
        Ok(states)
    }
}
