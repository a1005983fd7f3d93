//! Shows that an actor always has something to do, so that it cannot wait for ever.
//!
//! An action of the game can always finish. So an actor can be held up only while it is idle, in a `.wait` with no
//! time, or by a partner. An idle one goes on if, whatever the facts, one of its rules matches once its own timers have run out.

use loiter_project::code::{constant_number, constant_value, enters_closing_by_itself};
use loiter_project::stage::{Argument, Statement};
use loiter_runtime::bytecode::{
    Action, Address, CLOSING, Comparison, Edit, Instruction, Kind, ME, Operand, Rule, Scope,
    Script, Slot, Term, Trait,
};
use loiter_runtime::{FaultKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::delays::{keeps_setting_the_clock, longest_step, waits_untimed};
use super::paths::{Path, has_a_ready_line, is_afar, is_surely, paths};
use super::survey::{Firing, Survey};
use super::values::{ACTOR, GONE, PROP};
use super::word_facts::WordFacts;

const MOST_QUESTIONS: usize = 12;

/// Something that is either so or not, for one actor at one moment.
#[derive(Clone, PartialEq)]
enum Question {
    Fact(u16, Vec<Term>),
    Trait(Trait, Vec<Term>),
    /// A counter, compared with a constant.
    Counter(u16, Vec<Term>, Comparison, u32),
}

/// The answers that are enough for an alternative to match.
type Needs = Vec<(Question, bool)>;

/// What a slot holds, as far as a later test can make use of that.
#[derive(Clone)]
enum Held {
    Waited,
    Counter(u16, Vec<Term>),
    /// Any actor of the scene, or any other, of whom nothing has been asked yet.
    Anyone {
        but_me: bool,
    },
}

pub(super) struct WaysOn<'s, 'a> {
    pub survey: &'s Survey<'a>,
    pub setting: usize,
    /// How many props can be despawned in a run.
    pub most_faults: usize,
    /// The facts that the game may be counted on to raise.
    pub inputs: &'s [&'a Statement],
    /// The cells that could pass a limit.
    pub limits: &'s FxHashSet<(u32, FaultKind)>,
    pub word_facts: &'s WordFacts,
}

impl<'a> WaysOn<'_, 'a> {
    pub fn always_goes_on(&self, role: usize) -> bool {
        let (script, play) = (self.script(), &self.survey.plays[self.setting]);
        // A closing scene puts an actor out in the end, if the state cannot be entered in any other way.
        let closing_ends = !enters_closing_by_itself(script);
        let holds_up = |(rule, firing): (&Rule, &Firing)| {
            let is_its = |&(by, state): &(usize, u16)| {
                (by == role || rule.is_joint()) && !(closing_ends && state == CLOSING)
            };
            (waits_untimed(rule) || (rule.visits() && self.survey.settings.has_idle_roles()))
                && firing.by.iter().any(is_its)
                && !self.wait_ends(rule, role)
        };
        !self.firings().any(holds_up)
            && !self.may_keep_partners_waiting()
            && play.states[role]
                .iter()
                .all(|&state| (closing_ends && state == CLOSING) || self.has_a_rule(role, state))
    }

    /// Whether those who act together could wait without end for one of them, who is paused or has more to do first.
    fn may_keep_partners_waiting(&self) -> bool {
        let (settings, script) = (&self.survey.settings, self.script());
        let is_open_ended = |rule: &Rule| rule.calls() || rule.visits() || waits_untimed(rule);
        // All are taken when the rule fires, and can be taken again before they have had a turn.
        let leaves_one_out = |rule: &Rule| {
            rule.actions().skip(1).any(|it| matches!(it, Action::Converse(..)))
                || rule.partners.iter().any(|it| it.actions.is_empty())
        };
        let joint = || self.firings().map(|it| it.0).filter(|it| it.is_joint());
        // Even a short pause can cut in again before the paused action starts again. One that is called can cut in on itself.
        let is_paused = |rule: &Rule| {
            script.rules.iter().any(|it| it.pauses && (it.is_nested() || !std::ptr::eq(it, rule)))
        };
        settings.all[self.setting].seats > 1
            && joint().next().is_some()
            && (joint().any(|it| is_open_ended(it) || leaves_one_out(it) || is_paused(it))
                || settings.pausers().next().is_some())
    }

    fn script(&self) -> &'a Script {
        self.survey.settings.all[self.setting].script
    }

    pub fn firings(&self) -> impl Iterator<Item = (&'a Rule, &Firing)> {
        let all = self.script().rules.iter().zip(&self.survey.plays[self.setting].rules);
        all.filter_map(|(rule, firing)| Some((rule, firing.as_ref()?)))
    }

    fn wait_ends(&self, rule: &Rule, role: usize) -> bool {
        let is_safe = |until: &Address| self.is_free_of_faults(*until);
        let paths = rule.until.filter(is_safe).and_then(|until| paths(self.script(), Some(until)));
        is_always_met(
            &paths.iter().flatten().filter_map(|path| self.needs(path, role)).collect::<Vec<_>>(),
        )
    }

    fn is_free_of_faults(&self, entry: Address) -> bool {
        self.survey.plays[self.setting]
            .risks
            .iter()
            .chain(self.limits)
            .all(|risk| risk.0 != self.script().cell_at(entry))
    }

    fn may_pass_a_limit(&self, rule: &Rule) -> bool {
        let script = self.script();
        let formulas = [rule.weight, rule.score].map(|it| it?.code);
        let entries =
            [rule.precondition, rule.until, rule.fire.values].into_iter().chain(formulas).flatten();
        let changes = script.changes[rule.fire.additions.range()].iter().map(|it| it.cell);
        let cells: Vec<u32> =
            entries.map(|it| script.cell_at(it)).chain(changes).chain([rule.cell]).collect();
        // A plan that takes too long fails a rule that has fired.
        self.limits.iter().any(|risk| risk.1 != FaultKind::SearchTooLong && cells.contains(&risk.0))
    }

    pub fn has_a_rule(&self, role: usize, state: u16) -> bool {
        let (rules, firings) = (&self.script().rules, &self.survey.plays[self.setting].rules);
        let is_usable = |&number: &usize| {
            let is_listed =
                |it: &&Firing| !rules[number].is_nested() && it.by.contains(&(role, state));
            firings[number]
                .as_ref()
                .filter(is_listed)
                .is_some_and(|it| self.needs_only_facts(&rules[number], it))
        };
        let usable: Vec<usize> = (0..rules.len()).filter(is_usable).collect();
        let needs = usable.iter().filter_map(|&it| self.needs_of(&rules[it], role)).flatten();
        is_always_met(&needs.collect::<Vec<_>>())
            || self
                .word_facts
                .always_allow(usable.iter().copied().filter(|&it| rules[it].until.is_none()))
    }

    /// Whether nothing else could keep it from firing, or have it fail before anything is done.
    fn needs_only_facts(&self, rule: &Rule, firing: &Firing) -> bool {
        let needs_others = rule.visits() || rule.is_joint() || rule.changes_roles();
        let may_not_begin = matches!(rule.action, Action::Do(..) | Action::Achieve(_));
        !(firing.may_misfire || needs_others || may_not_begin || self.may_pass_a_limit(rule))
            && rule.weight.is_none_or(|_| firing.weight.is_some_and(|range| range.low > 0.0))
            && rule.prompt.is_none_or(|it| has_a_ready_line(self.script(), it))
    }

    /// Whether its precondition is all that it needs, once its own timers have run out.
    pub fn fires_if_it_matches(&self, rule: &Rule, firing: &Firing) -> bool {
        self.needs_only_facts(rule, firing) && self.early_end(rule).is_none()
    }

    /// A rule that would change nothing does not match while its `UNTIL` holds.
    fn early_end(&self, rule: &Rule) -> Option<Address> {
        let may_hold = |&until: &Address| !is_surely(false, self.script(), rule, until, false);
        rule.until.filter(|until| rule.leaves_no_trace() && may_hold(until))
    }

    /// Whether some tests pass whatever the facts are, once the actor has waited long enough.
    pub fn always_passes(&self, path: &Path, role: usize) -> bool {
        self.needs(path, role).is_some_and(|needs| needs.is_empty())
    }

    /// `None` if it cannot be told.
    fn needs_of(&self, rule: &Rule, role: usize) -> Option<Vec<Needs>> {
        let (script, until) = (self.script(), self.early_end(rule));
        let mut unmet = Needs::new();
        for path in until.map_or(Some(Vec::new()), |until| paths(script, Some(until)))? {
            let (question, answer) =
                path.iter().find_map(|&at| self.question(at, &FxHashMap::default()))?;
            self.ask(question, !answer, role, &mut unmet)?;
        }
        let alternatives = paths(script, rule.precondition)?.into_iter().filter_map(|path| {
            let has_hours = path
                .iter()
                .any(|&at| matches!(script.code[at as usize], Instruction::Between { .. }));
            self.needs(&path, role).filter(|_| !has_hours || unmet.is_empty())
        });
        Some(alternatives.map(|needs| [needs, unmet.clone()].concat()).collect())
    }

    /// `None` if it cannot be told.
    fn needs(&self, path: &Path, role: usize) -> Option<Needs> {
        use Instruction as I;
        let (script, mut needs, mut held, mut hours) =
            (self.script(), Needs::new(), FxHashMap::default(), 0);
        let is_constant = |operand| matches!(operand, Operand::Constant(_));
        for &at in path {
            let instruction = script.code[at as usize];
            let (terms, mut result) = (&script.terms[instruction.span().range()], None);
            let is_waited = |operand| matches!(operand, Operand::Slot(slot) if matches!(held.get(&slot), Some(Held::Waited)));
            match (instruction, terms) {
                (I::Counter { relation, .. }, _) => {
                    result = closed(terms)
                        .filter(|_| !is_afar(script, at))
                        .map(|args| Held::Counter(relation, args));
                }
                (I::Waited { .. }, _) => result = Some(Held::Waited),
                (
                    I::Copy { .. }
                    | I::Clear { .. }
                    | I::Compute { .. }
                    | I::Abs { .. }
                    | I::Floor { .. }
                    | I::Now { .. },
                    _,
                )
                | (
                    I::Count { .. }
                    | I::Distance { .. }
                    | I::Feeling { .. }
                    | I::Fading { .. }
                    | I::Here { .. },
                    _,
                )
                | (I::Day { .. } | I::Need { .. } | I::Drifting { .. }, _) => {}
                (
                    I::CompareClock {
                        how: Comparison::Greater | Comparison::GreaterOrEqual,
                        left,
                        right,
                        ..
                    },
                    _,
                )
                | (
                    I::CompareClock {
                        how: Comparison::Less | Comparison::LessOrEqual,
                        left: right,
                        right: left,
                        ..
                    },
                    _,
                ) => {
                    (is_waited(left) && is_constant(right)).then_some(())?;
                }
                (I::Between { from, to }, _) => {
                    hours += 1;
                    self.has_a_tick_between(from, to).then_some(())?;
                }
                (I::Place { offer, place: Term::Bind(_) | Term::Any }, _) => {
                    let wanted = constant_value(script, Term::Is(offer));
                    self.survey
                        .settings
                        .offering(|offer| wanted == Some(Value::Symbol(offer)))
                        .first()?;
                }
                (I::AnyActor { actor: Term::Bind(_) | Term::Any, but_me, .. }, _) => {
                    (!(but_me || script.lives.is_director)
                        || (0..script.roles.len()).any(|other| self.is_filled(other, Some(role))))
                    .then_some(())?;
                    result = Some(Held::Anyone { but_me });
                }
                (I::Describe { by: Trait::Role, .. }, &[Term::Is(Operand::Slot(who)), wanted])
                    if who != ME =>
                {
                    let Some(Held::Anyone { but_me }) = held.remove(&who) else { return None };
                    self.is_filled(self.role_named(wanted)?, but_me.then_some(role))
                        .then_some(())?;
                }
                _ => {
                    let (question, answer) = self.question(at, &held)?;
                    self.ask(question, answer, role, &mut needs)?;
                }
            }
            let bound = terms
                .iter()
                .filter_map(|term| if let Term::Bind(slot) = *term { Some(slot) } else { None });
            bound.chain(instruction.output()).for_each(|slot| _ = held.remove(&slot));
            held.extend(instruction.output().zip(result));
        }
        // Every hour comes round, but the facts may be otherwise just then.
        (hours == 0 || (hours == 1 && needs.is_empty())).then_some(needs)
    }

    /// Whether a span of hours is sure to come, and too long to fall between two of the stage's ticks.
    fn has_a_tick_between(&self, from: Operand, to: Operand) -> bool {
        let stage = &self.survey.settings.production.stage;
        let [from, to] = [from, to].map(|it| constant_number(self.script(), Term::Is(it)));
        from.zip(to).filter(|_| !keeps_setting_the_clock(stage)).is_some_and(|(from, to)| {
            let hours = if from <= to { to.min(24.0) - from.max(0.0) } else { 24.0 - from + to };
            hours / 24.0 * stage.clock.unwrap_or_default().day_seconds > longest_step(stage)
        })
    }

    /// If an instruction passes just when a question has some answer.
    fn question(&self, at: Address, held: &FxHashMap<Slot, Held>) -> Option<(Question, bool)> {
        use Instruction as I;
        let (script, instruction) = (self.script(), self.script().code[at as usize]);
        let terms = &script.terms[instruction.span().range()];
        Some(match instruction {
            _ if is_afar(script, at) => return None,
            I::Has { relation, expected, .. } => {
                (Question::Fact(relation, closed(terms)?), expected)
            }
            I::Each { relation, .. } => (Question::Fact(relation, closed(terms)?), true),
            I::Oldest { relation, .. } if terms.iter().all(|it| it.operand().is_none()) => {
                (Question::Fact(relation, closed(terms)?), true)
            }
            I::AnyOf { relation, item, .. } => (Question::Fact(relation, closed(&[item])?), true),
            I::ClosestOf { relation, item, .. } if self.has_only_entities(relation) => {
                (Question::Fact(relation, closed(&[item])?), true)
            }
            I::Describe { by, .. } => (Question::Trait(by, closed(terms)?), true),
            I::Not { end } if end == at + 3 && script.code[at as usize + 2] == I::Accept => {
                self.question(at + 1, held).map(|(question, answer)| (question, !answer))?
            }
            I::Compare { how, left: Operand::Slot(slot), right: Operand::Constant(limit) } => {
                let Held::Counter(relation, args) = held.get(&slot)?.clone() else { return None };
                let (how, answer) = match how {
                    Comparison::NotEqual => (Comparison::Equal, false),
                    Comparison::Greater => (Comparison::LessOrEqual, false),
                    Comparison::GreaterOrEqual => (Comparison::Less, false),
                    how => (how, true),
                };
                (Question::Counter(relation, args, how, limit), answer)
            }
            _ => return None,
        })
    }

    fn has_only_entities(&self, relation: u16) -> bool {
        let relation = &self.script().relations[usize::from(relation)];
        let column = self.survey.tables.column(self.survey.table(self.setting, relation), 0);
        relation.scope == Scope::Prop || column.are_only(ACTOR | PROP | GONE, false)
    }

    /// Adds a need, unless the answer is known. `None` if it is known to be the other.
    fn ask(&self, question: Question, answer: bool, role: usize, needs: &mut Needs) -> Option<()> {
        let known = match &question {
            Question::Fact(relation, args) => self.known_fact(*relation, args),
            Question::Trait(Trait::Role, args) if !self.script().lives.is_director => {
                self.role_named(args[1]).and_then(|wanted| match args[0] {
                    Term::Is(Operand::Slot(ME)) => Some(wanted == role),
                    Term::Any => (wanted == role || self.is_filled(wanted, None)).then_some(true),
                    _ => None,
                })
            }
            _ => None,
        };
        needs.extend(known.is_none().then_some((question, answer)));
        known.is_none_or(|known| known == answer).then_some(())
    }

    fn known_fact(&self, number: u16, args: &[Term]) -> Option<bool> {
        let (script, settings) = (self.script(), &self.survey.settings);
        let relation = &script.relations[usize::from(number)];
        let fits = |values: Vec<Option<Value>>| {
            args.iter().zip(values).all(|(&arg, value)| {
                value.is_some() && (arg == Term::Any || constant_value(script, arg) == value)
            })
        };
        let is_there = match relation.scope {
            Scope::Prop => {
                let props = settings.all[self.setting]
                    .kind
                    .and_then(|kind| settings.kinds[kind].props.get(&relation.name));
                args == [Term::Any] && props.is_some_and(|ends| ends[0] > self.most_faults)
            }
            _ if self.survey.tables.rows(self.survey.table(self.setting, relation)).is_empty() => {
                return Some(false);
            }
            Scope::World => {
                self.inputs.iter().filter(|input| input.name == relation.name).any(|input| {
                    fits(
                        input
                            .args
                            .iter()
                            .map(
                                |arg| {
                                    if let Argument::Plain(value) = arg {
                                        Some(*value)
                                    } else {
                                        None
                                    }
                                },
                            )
                            .collect(),
                    )
                })
            }
            Scope::Scene if relation.kind == Kind::Fact && !relation.declared => {
                let steps = script.start.iter().filter(|step| step.values.is_none());
                let mut started = steps
                    .flat_map(|step| &script.changes[step.additions.range()])
                    .filter(|it| it.relation == number);
                script.changes.iter().all(|it| (it.relation, it.edit) != (number, Edit::Remove))
                    && started.any(|it| {
                        fits(
                            script.terms[it.args.range()]
                                .iter()
                                .map(|&term| constant_value(script, term))
                                .collect(),
                        )
                    })
            }
            _ => false,
        };
        is_there.then_some(true)
    }

    fn role_named(&self, term: Term) -> Option<usize> {
        let name = constant_value(self.script(), term)?;
        self.script().roles.iter().position(|role| Value::Symbol(role.name) == name)
    }

    /// Whether someone has a role, leaving out one actor of another. If not, the scene is about to close.
    fn is_filled(&self, role: usize, but: Option<usize>) -> bool {
        !self.script().lives.is_routine
            && self.script().roles[role].min > u16::from(but == Some(role))
    }
}

/// The arguments, if they depend on no variable but `.me`.
fn closed(terms: &[Term]) -> Option<Vec<Term>> {
    let arg = |&term| match term {
        Term::Bind(_) => Some(Term::Any),
        Term::Is(Operand::Slot(slot)) if slot != ME => None,
        known => Some(known),
    };
    terms.iter().map(arg).collect()
}

/// Whether, for all answers, one of the alternatives has what it needs.
fn is_always_met(alternatives: &[Needs]) -> bool {
    let mut questions: Vec<&Question> = Vec::new();
    let mut masks = Vec::new();
    let mut sorted: Vec<&Needs> = alternatives.iter().collect();
    sorted.sort_by_key(|needs| needs.len());
    'alternatives: for needs in sorted {
        let mut wanted = [0u32; 2];
        for (question, answer) in needs {
            let known = questions.iter().position(|it| *it == question);
            if known.is_none() && questions.len() == MOST_QUESTIONS {
                continue 'alternatives;
            }
            wanted[usize::from(*answer)] |= 1 << known.unwrap_or(questions.len());
            questions.extend(known.is_none().then_some(question));
        }
        masks.push(wanted);
    }
    (0..1 << questions.len())
        .all(|yes: u32| masks.iter().any(|&[no, wanted]| no & yes == 0 && wanted & !yes == 0))
}
