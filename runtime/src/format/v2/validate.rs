//! Checks every index, jump and arity of a script once, so that playing it need not.

use rustc_hash::FxHashSet;

use super::instruction::{Address, Instruction, ME, Operand, Span, Term, Trait};
use super::relation::{Kind, Relation, Scope};
use super::rule::{Action, Call, Change, Edit, Formula, Piece, Rule, Step, Terminate};
use super::script::{Constant, Emotions, Length, Lives, Role, Script};
use crate::basics::emotion::{Emotion, MOODS};
use crate::limits;

/// On failure, what is wrong.
pub(crate) type Verdict<T = ()> = Result<T, &'static str>;

pub(crate) fn validate(script: &Script) -> Verdict {
    require(script.rules.len() <= limits::RULES, "too many rules")?;
    require((1..=limits::ROLES).contains(&script.roles.len()), "wrong number of roles")?;
    require((1..=limits::STATES).contains(&script.states.len()), "wrong number of states")?;
    require(script.relations.len() <= limits::FACT_NAMES, "too many fact names")?;
    require(script.relations.is_sorted_by_key(|relation| relation.scope), "facts out of order")?;
    require(script.cell_starts.is_sorted_by_key(|cell| cell.0), "cells out of order")?;
    let needed: usize = script.roles.iter().map(|role| usize::from(role.min)).sum();
    require(needed <= limits::SCENE_ACTORS, "too many actors")?;
    for constant in &script.constants {
        require(!matches!(constant, Constant::Number(n) if !n.is_finite()), "bad number")?;
    }
    for term in &script.terms {
        script.check_term(*term)?;
    }
    let mut names = FxHashSet::default();
    require(script.relations.iter().all(|it| names.insert(it.name)), "a fact is listed twice")?;
    script.relations.iter().try_for_each(check_relation)?;
    script.roles.iter().try_for_each(|role| script.check_role(role))?;
    script.changes.iter().try_for_each(|change| script.check_change(change))?;
    script.rules.iter().try_for_each(|rule| script.check_rule(rule))?;
    script.start.iter().try_for_each(|step| script.check_step(step))?;
    script.cooldown.iter().try_for_each(|formula| script.check_formula(formula))?;
    script.check_entries(script.when.iter().chain(&script.never).chain(&script.possible))?;
    require(script.start_fingerprints.len() == script.start.len(), "a fingerprint is missing")?;
    require(script.closing_seconds.is_none_or(|it| it >= 0.0 && it.is_finite()), "bad time")?;
    require(script.renames.len() <= limits::RENAMES, "too much is renamed")?;
    script.check_lines()?;
    script.check_emotions()?;
    script.check_lives()?;
    script.check_index()?;
    script.check_code()
}

pub(crate) fn require(condition: bool, otherwise: &'static str) -> Verdict {
    if condition { Ok(()) } else { Err(otherwise) }
}

fn check_relation(relation: &Relation) -> Verdict {
    require(usize::from(relation.arity) <= limits::ARGUMENTS, "too many arguments")?;
    let sound = match (relation.scope, relation.kind) {
        (Scope::Prop, kind) => kind == Kind::Fact && relation.arity == 1,
        (Scope::Actor, _) if relation.arity == 0 => false,
        (scope, Kind::Event) => scope == Scope::Scene,
        (_, Kind::Counter { unchanged }) => unchanged.is_finite(),
        (_, Kind::Fact) => true,
    };
    require(sound, "impossible kind of fact")
}

impl Script {
    fn check_role(&self, role: &Role) -> Verdict {
        require(role.max.is_none_or(|max| max >= role.min), "MAX below MIN")?;
        require(role.tags.len() <= limits::LIST_ENTRIES, "too many tags")?;
        require(role.rejoin_seconds >= 0.0, "bad time")?;
        self.check_state(role.start)
    }

    fn check_rule(&self, rule: &Rule) -> Verdict {
        require(rule.weight.is_none() || rule.score.is_none(), "both a weight and a score")?;
        let counts_steps =
            rule.progress.is_some_and(|slot| slot != ME && rule.kept.contains(&slot));
        let is_whole = rule.actions().all(|action| *action != Action::None);
        require(rule.sequel.is_empty() || (counts_steps && is_whole), "bad sequence")?;
        let ends_a_task = matches!(rule.terminate, Terminate::TaskDone | Terminate::TaskFailed);
        let may_end = if ends_a_task { rule.task.is_some() } else { !self.lives.is_routine };
        require(may_end || rule.terminate == Terminate::No, "a rule ends what it cannot")?;
        require(rule.kept.len() <= limits::VALUES, "too many values")?;
        require(rule.task.is_none() || rule.cost.is_none(), "both a way and a means")?;
        require(rule.partners.len() <= limits::PARTNERS, "too many partners")?;
        let is_plain = rule.actions().all(|it| matches!(it, Action::Play(_) | Action::Wait(_)));
        require(rule.partners.is_empty() || is_plain, "partners have no part in this action")?;
        rule.pieces().into_iter().try_for_each(|(_, piece)| self.check_piece(piece))
    }

    fn check_piece(&self, piece: Piece) -> Verdict {
        match piece {
            Piece::Condition(entry) => self.check_entries(&entry),
            Piece::Formula(formula) => formula.iter().try_for_each(|it| self.check_formula(it)),
            Piece::Prompt(prompt) => prompt.iter().try_for_each(|prompt| {
                require(self.lines.get(prompt.lines.range()).is_some(), "lines out of range")?;
                self.check_call(&Call { name: prompt.group, args: prompt.args })
            }),
            Piece::Step(step) => self.check_step(&step),
            Piece::Start { action, modifiers, cooldown } => {
                self.check_action(action)?;
                require(modifiers.len() <= limits::LIST_ENTRIES, "too many modifiers")?;
                modifiers.iter().try_for_each(|call| self.check_call(call))?;
                cooldown.iter().try_for_each(|seconds| self.check_operand(seconds.value))
            }
            Piece::State(state) => state.iter().try_for_each(|&state| self.check_state(state)),
            Piece::Seconds(seconds) => require(seconds >= 0.0, "bad time"),
            Piece::Kept(slots) => require(slots.len() <= limits::VALUES, "too many values"),
            Piece::Actions(actions) => {
                require(actions.len() < limits::SEQUENCE, "too long a sequence")?;
                actions.iter().try_for_each(|&action| self.check_action(action))
            }
            Piece::Names(names) => require(names.len() <= limits::LIST_ENTRIES, "too many offers"),
            Piece::Partners(partners) => partners.iter().try_for_each(|partner| {
                require(partner.actions.len() <= limits::SEQUENCE, "too long a sequence")?;
                partner.actions.iter().try_for_each(|call| self.check_call(call))?;
                self.check_piece(Piece::Role(partner.next_role))
            }),
            Piece::Role(role) => {
                let is_known =
                    |role| usize::from(role) < self.roles.len() && !self.lives.is_routine;
                require(role.is_none_or(is_known), "no such role")
            }
            Piece::Flag(_) | Piece::Terminate(_) => Ok(()),
        }
    }

    fn check_action(&self, action: Action) -> Verdict {
        match action {
            Action::None | Action::Wait(None) => Ok(()),
            Action::Wait(Some(seconds)) => self.check_operand(seconds.value),
            Action::Play(call) => self.check_call(&call),
            Action::Visit(call, role) => {
                require(call.args.len == 1, "a visit is to one place")?;
                self.check_call(&call)?;
                role.iter().try_for_each(|&role| self.check_operand(role))
            }
            Action::Do(call, state) => self.check_call(&call).and(self.check_state(state)),
            Action::Achieve(goal) => self.check_entries(&[goal]),
            Action::Converse(call, slots) => {
                let fits = slots.first != ME && slots.slots().end <= limits::VALUES + 1;
                require(fits && usize::from(slots.width) <= limits::ARGUMENTS, "bad conversation")?;
                self.check_call(&call)
            }
        }
    }

    fn check_lives(&self) -> Verdict {
        let Lives {
            is_routine,
            is_director,
            offers,
            needs,
            lasts,
            measured,
            rates,
            place_arguments,
        } = &self.lives;
        require(*is_routine || !is_director, "a director is no routine")?;
        require(rates.iter().all(|(rate, _, share)| rate.range().contains(share)), "bad rate")?;
        require(offers.len() <= limits::LIST_ENTRIES, "too many offers")?;
        for &(need, rate) in needs {
            let is_an_actors = self.check_use(need, 1, true)?.scope == Scope::Actor;
            require(is_an_actors && rate.abs() <= limits::NEED_RATE, "bad need")?;
        }
        let is_sound = |length: &Length| match *length {
            Length::Seconds([least, most]) => 0.0 <= least && least <= most && most.is_finite(),
            Length::Walk => true,
        };
        require(lasts.iter().chain(measured).all(|(_, length)| is_sound(length)), "bad time")?;
        let is_known = |&(relation, _): &(u16, u16)| usize::from(relation) < self.relations.len();
        require(place_arguments.iter().all(is_known), "no such fact")
    }

    fn check_lines(&self) -> Verdict {
        self.lines.iter().try_for_each(|line| {
            self.check_operand(Operand::Constant(line.text))?;
            require(line.cooldown_seconds >= 0.0, "bad time")?;
            require(line.variables.len() <= limits::ARGUMENTS, "too many arguments")?;
            line.then.iter().try_for_each(|call| self.check_call(call))?;
            self.check_entries(&line.condition)
        })
    }

    fn check_emotions(&self) -> Verdict {
        let Emotions { goals, liking, fading } = &self.emotions;
        require(fading.is_none_or(|factor| factor > 0.0 && factor <= 1.0), "bad fading")?;
        let mut counters =
            goals.iter().map(|goal| (goal.0, 1)).chain(liking.map(|liking| (liking, 2)));
        counters.try_for_each(|(relation, arity)| {
            require(
                self.check_use(relation, arity, true)?.scope == Scope::Actor,
                "a goal or liking is nobody's",
            )
        })
    }

    fn check_index(&self) -> Verdict {
        let lists = self.roles.len() * (self.states.len() + 1);
        require(self.index.len() == lists, "wrong size of rule index")?;
        let within = |span: &Span| self.listed.get(span.range()).is_some();
        require(self.index.iter().all(within), "rule list out of range")?;
        require(
            self.listed.iter().all(|&rule| usize::from(rule) < self.rules.len()),
            "no such rule",
        )
    }

    fn check_step(&self, step: &Step) -> Verdict {
        self.check_entries(&step.values)?;
        for (span, removes) in [(step.removals, true), (step.additions, false)] {
            require(usize::from(span.len) <= limits::LIST_ENTRIES, "too many changes")?;
            let changes = self.changes.get(span.range()).ok_or("changes out of range")?;
            let placed = |change: &Change| (change.edit == Edit::Remove) == removes;
            require(changes.iter().all(placed), "change in the wrong list")?;
        }
        Ok(())
    }

    fn check_change(&self, change: &Change) -> Verdict {
        let of_counter = match change.edit {
            Edit::Remove | Edit::Add => false,
            Edit::Signal(to) | Edit::Order(to) => self.check_operand(to).map(|()| false)?,
            Edit::Appraise { details, .. } => {
                require(
                    details.len == 3
                        && self.emotions.goals.iter().any(|goal| goal.0 == change.relation),
                    "bad appraisal",
                )?;
                self.check_values(details, true).map(|()| true)?
            }
            Edit::Set(amount) | Edit::Increase(amount) | Edit::Decrease(amount) => {
                self.check_operand(amount)?;
                true
            }
        };
        let relation = self.check_use(change.relation, change.args.len, of_counter)?;
        let is_the_games = relation.scope == Scope::Prop
            || (relation.scope == Scope::World && !self.lives.is_director);
        require(!is_the_games, "changes what the game owns")?;
        require(!change.edit.is_sent() || relation.kind == Kind::Event, "only an event is sent")?;
        if let Some(place) = change.place {
            require(relation.scope == Scope::Location, "only a location is changed from afar")?;
            self.check_operand(place)?;
        }
        self.check_values(change.args, change.edit == Edit::Remove)
    }

    fn check_call(&self, call: &Call) -> Verdict {
        require(usize::from(call.args.len) <= limits::ARGUMENTS, "too many arguments")?;
        self.check_values(call.args, false)
    }

    fn check_formula(&self, formula: &Formula) -> Verdict {
        self.check_entries(&formula.code)?;
        self.check_operand(formula.result)
    }

    /// Goes backwards, so that it knows how deep the search can get from each later address.
    fn check_code(&self) -> Verdict {
        let mut depths = vec![0; self.code.len()];
        for (address, instruction) in self.code.iter().enumerate().rev() {
            self.check_instruction(*instruction)?;
            let depth_at = |to: usize| {
                depths.get(to).filter(|_| to > address).copied().ok_or("jump out of range")
            };
            let next = depth_at(address + 1);
            let depth = match *instruction {
                Instruction::Accept | Instruction::Tally { .. } => 0,
                Instruction::Jump { to } => depth_at(to as usize)?,
                Instruction::Either { or: to }
                | Instruction::Not { end: to }
                | Instruction::Count { end: to, .. } => depth_at(to as usize)?.max(next? + 1),
                other => next? + usize::from(other.tries_alternatives()),
            };
            require(depth <= limits::SEARCH_DEPTH, "a condition searches too deep")?;
            depths[address] = depth;
        }
        Ok(())
    }

    fn check_instruction(&self, instruction: Instruction) -> Verdict {
        instruction.operands().try_for_each(|operand| self.check_operand(operand))?;
        match instruction {
            Instruction::Each { relation, args } | Instruction::Oldest { relation, args } => {
                self.check_use(relation, args.len, false)?;
                self.terms_in(args).map(drop)
            }
            Instruction::Has { relation, args, .. } => {
                self.check_use(relation, args.len, false)?;
                self.check_values(args, true)
            }
            Instruction::AnyOf { relation, .. } | Instruction::ClosestOf { relation, .. } => {
                self.check_use(relation, 1, false).map(drop)
            }
            Instruction::Counter { relation, args, .. }
            | Instruction::Need { relation, args, .. } => {
                self.check_use(relation, args.len, true)?;
                self.check_values(args, false)
            }
            Instruction::Describe { by, args } => {
                let fits = args.len == 2 || (args.len == 3 && by == Trait::Action);
                require(fits, "wrong number of arguments")?;
                self.terms_in(args).map(drop)
            }
            Instruction::Sense { by, args } => {
                require(usize::from(args.len) == by.arguments(), "wrong number of arguments")?;
                let has_its_value = |(position, term): (usize, &Term)| {
                    by.outputs().contains(&position) || matches!(term, Term::Is(_))
                };
                let terms = self.terms_in(args)?;
                require(terms.iter().enumerate().all(has_its_value), "an argument has no value")
            }
            Instruction::Feeling { which, args, .. } => {
                require(
                    usize::from(which) < Emotion::ALL.len() + MOODS.len()
                        && (1..=2).contains(&args.len),
                    "no such feeling",
                )?;
                self.check_values(args, false)
            }
            Instruction::Fading { sides } | Instruction::Drifting { sides } => {
                require(sides.len == 4, "wrong number of arguments")
                    .and(self.check_values(sides, false))
            }
            Instruction::Tally { values } => {
                require(usize::from(values.len) <= limits::VALUES, "too many values")?;
                self.check_values(values, false)
            }
            _ => Ok(()),
        }
    }

    fn check_use(&self, relation: u16, arity: u16, as_counter: bool) -> Verdict<&Relation> {
        let relation = self.relations.get(usize::from(relation)).ok_or("no such fact")?;
        require(u16::from(relation.arity) == arity, "wrong number of arguments")?;
        require(relation.is_counter() == as_counter, "a fact and a counter are mixed up")?;
        Ok(relation)
    }

    fn check_values(&self, span: Span, wildcards: bool) -> Verdict {
        let allowed =
            |term: &Term| matches!(term, Term::Is(_)) || (wildcards && *term == Term::Any);
        require(self.terms_in(span)?.iter().all(allowed), "an argument has no value")
    }

    fn terms_in(&self, span: Span) -> Verdict<&[Term]> {
        self.terms.get(span.range()).ok_or("arguments out of range")
    }

    fn check_term(&self, term: Term) -> Verdict {
        term.operand().map_or(Ok(()), |operand| self.check_operand(operand))
    }

    fn check_operand(&self, operand: Operand) -> Verdict {
        let missing =
            matches!(operand, Operand::Constant(at) if at as usize >= self.constants.len());
        require(!missing, "no such constant")
    }

    fn check_state(&self, state: u16) -> Verdict {
        require(usize::from(state) < self.states.len(), "no such state")
    }

    fn check_entries<'a>(&self, entries: impl IntoIterator<Item = &'a Address>) -> Verdict {
        require(entries.into_iter().all(|&at| (at as usize) < self.code.len()), "no such code")
    }
}
