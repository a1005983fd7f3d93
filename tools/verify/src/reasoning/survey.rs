//! Works out all that could ever be so on a stage: which facts there can be, which states can be reached, which
//! rules can fire, and which cells can have a fault.
//!
//! It fires every rule that could match, in any order and with no regard to those above it, until that leads to
//! nothing new. So it allows all that a run can do, and more.

use std::collections::BTreeSet;

use loiter_compiler::tooling::Assignment;
use loiter_project::code::enters_closing_by_itself;
use loiter_project::stage::{Argument, Entity, Holder, Statement};
use loiter_runtime::bytecode::{
    Action, Address, Arithmetic, CLOSING, Call, Change, Edit, Formula, Line, Operand, Relation,
    Rule, Scope, Script, Seconds, Step, Term,
};
use loiter_runtime::explore::Word;
use loiter_runtime::{FaultKind, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::delays::waits_untimed;
use super::reading::{Reader, Slots};
use super::settings::Settings;
use super::tables::{TableId, Tables};
use super::values::{ACTOR, ANY_WORD, GONE, POINT, PROP, Range, Values};
use crate::conclusions::ENDLESS_SECONDS;
use crate::signals::relations_read;

/// After looking at so many rules and statements it gives up, and nothing is proved by reasoning.
const MOST_WORK: usize = 400_000;

pub(super) struct Survey<'a> {
    pub settings: Settings<'a>,
    pub tables: Tables,
    /// By setting.
    pub plays: Vec<Play>,
    unchanged: FxHashMap<Name, Range>,
    /// By the name and arity of an event that is sent, the settings that would hear it.
    listeners: FxHashMap<(Name, u8), BTreeSet<usize>>,
}

/// What could happen in one setting.
#[derive(Default)]
pub(super) struct Play {
    /// By role: the scene's states that it can be in, and the states of its tasks.
    pub states: Vec<BTreeSet<u16>>,
    pub task_states: Vec<BTreeSet<u16>>,
    /// By rule, if it can fire.
    pub rules: Vec<Option<Firing>>,
    /// The `never` and `possible` rows that could be true.
    pub true_rows: FxHashSet<Address>,
    pub risks: FxHashSet<(u32, FaultKind)>,
    pub huge: FxHashSet<Address>,
    /// A cell with a wait or a cooldown that could outlast the clock.
    pub endless: Option<u32>,
}

/// What is known of a rule that can fire.
#[derive(Clone, Default)]
pub(super) struct Firing {
    /// Each role and state in which it can.
    pub by: Vec<(usize, u16)>,
    pub slots: Slots,
    pub weight: Option<Range>,
    /// Whether it could match, and yet have a fault in place of firing.
    pub may_misfire: bool,
}

/// The work on one setting.
struct Pass<'s, 'a> {
    survey: &'s mut Survey<'a>,
    setting: usize,
    script: &'a Script,
    risks: FxHashSet<(u32, FaultKind)>,
}

impl Firing {
    /// Whether another actor's leaving can fail its rule.
    pub fn needs_others(&self, script: &Script, rule: &Rule) -> bool {
        let mut args = (rule.actions())
            .flat_map(|action| self.slots.row(script, &script.terms[action.args().range()]));
        rule.is_joint() || args.any(|it| it.kinds & ACTOR != 0)
    }
}

impl<'a> Survey<'a> {
    pub fn of(settings: Settings<'a>) -> Option<Self> {
        let scripts = || settings.all.iter().map(|setting| setting.script);
        let constants = scripts().flat_map(|script| &script.constants);
        let tables =
            Tables::new(constants.filter_map(|it| Word::from_value(it.value())?.as_number()));
        let (mut unchanged, mut declared) =
            (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        let mut listeners = FxHashMap::<_, BTreeSet<_>>::default();
        for (number, setting) in settings.all.iter().enumerate() {
            for relation in setting.script.relations.iter().filter(|it| it.declared) {
                declared.entry(relation.name).or_default().push((number, relation));
            }
            for event in relations_read(setting.script).filter(|it| settings.is_sent(it)) {
                listeners.entry((event.name, event.arity)).or_default().insert(number);
            }
        }
        // The game may go by any script of the build. A need drifts in all, even in one that takes it for a plain counter.
        for script in settings.production.program.images() {
            let declared = script.relations.iter().filter(|it| it.declared);
            let needs = script.lives.needs.iter().map(|it| &script.relations[usize::from(it.0)]);
            let ranges = (declared.map(|it| (it.name, Range::of(it.unchanged()))))
                .chain(needs.map(|it| (it.name, Range::between(0.0, 1.0))));
            for (name, range) in ranges {
                unchanged
                    .entry(name)
                    .and_modify(|it: &mut Range| *it = it.hull(range))
                    .or_insert(range);
            }
        }
        let statements: Vec<&Statement> = settings.production.stage.statements().collect();
        let rules: usize = scripts().map(|script| script.rules.len() + script.index.len()).sum();
        let (plays, mut work) = (scripts().map(|_| Play::default()).collect(), 0);
        let mut survey = Self { settings, tables, plays, unchanged, listeners };
        let mut repeated = statements;
        survey.suppose_any_news();
        loop {
            survey.tables.has_grown = false;
            for statement in &repeated {
                survey.raise(statement, declared.get(&statement.name).map_or(&[], |it| it));
            }
            // Only these can lead to something new the next time.
            repeated.retain(|it| {
                matches!(it.assignment, Some((Assignment::Increase | Assignment::Decrease, _)))
            });
            for setting in 0..survey.plays.len() {
                let script = survey.settings.all[setting].script;
                Pass { survey: &mut survey, setting, script, risks: FxHashSet::default() }.run();
            }
            work += rules + repeated.len();
            if !survey.tables.has_grown {
                return Some(survey);
            } else if work > MOST_WORK {
                return None;
            }
        }
    }

    /// What a setting's rules could read, outside the survey itself.
    pub fn table(&self, setting: usize, relation: &Relation) -> TableId {
        TableId::of(setting, self.settings.all[setting].kind, relation)
    }

    /// Whether a visitor to a setting could be paused for a wait that never ends.
    pub fn is_paused_for_good(&self, setting: usize) -> bool {
        let may_wait_for_ever = |pauser: usize| {
            self.plays[pauser].endless.is_some()
                || self.settings.all[pauser].script.rules.iter().any(waits_untimed)
        };
        self.settings.all[setting].kind.is_some() && self.settings.pausers().any(may_wait_for_ever)
    }

    /// With no stage, nothing says what the game tells a routine, what other scripts send, or what strangers bring.
    fn suppose_any_news(&mut self) {
        if !self.settings.production.stage.is_improvised {
            return;
        }
        let numbers = Values::in_range(Range::between(-1e9, 1e9));
        let anything = Values { kinds: ACTOR | PROP | ANY_WORD, ..numbers.clone() };
        for (number, setting) in self.settings.all.iter().enumerate() {
            for relation in setting.script.relations.iter().filter(|it| it.declared) {
                let is_news = self.settings.news.contains(&relation.name);
                let is_open = match relation.scope {
                    Scope::World | Scope::Scene => setting.kind.is_none() || is_news,
                    Scope::Actor => setting.knows_outsiders,
                    Scope::Location | Scope::Prop => false,
                };
                let mut row = vec![anything.clone(); relation.arity.into()];
                if relation.scope == Scope::Actor {
                    row[0] = Values::of_kind(ACTOR);
                } else if is_news {
                    let places = (0..self.settings.kinds.len()).collect();
                    row.fill(Values { kinds: anything.kinds | POINT, places, ..anything.clone() });
                }
                row.extend(relation.is_counter().then(|| numbers.clone()));
                if is_open {
                    self.tables.add(TableId::of(number, setting.kind, relation), row);
                }
            }
        }
    }

    /// An order reaches only routines, and a signal may reach anyone.
    fn send(&mut self, event: &Relation, row: &[Values], is_an_order: bool) {
        for &setting in self.listeners.get(&(event.name, event.arity)).into_iter().flatten() {
            if !is_an_order || self.settings.all[setting].kind.is_none() {
                self.tables.add(TableId::Scene(setting, event.name), row.to_vec());
            }
        }
    }

    /// `declared` has each setting that declares its name.
    fn raise(&mut self, statement: &Statement, declared: &[(usize, &Relation)]) {
        let value = |arg: &Argument| match *arg {
            Argument::Plain(value) => Word::from_value(value).map(Values::of),
            Argument::Entity(Entity::Actor(_)) => Some(Values::of_kind(ACTOR)),
            Argument::Entity(Entity::Prop(_)) => Some(Values::of_kind(PROP)),
            Argument::Place(place) => Some(Values::at(vec![self.settings.kind_of[place]])),
            Argument::Any => None,
        };
        let Some(args) = statement.args.iter().map(value).collect::<Option<Vec<_>>>() else {
            return;
        };
        let kind = if let Holder::Location(at) = statement.holder {
            Some(self.settings.kind_of[at])
        } else {
            None
        };
        let mut done = FxHashSet::default();
        for &(setting, relation) in
            declared.iter().filter(|it| usize::from(it.1.arity) == args.len())
        {
            let table = TableId::of(setting, kind, relation);
            let is_elsewhere =
                relation.scope == Scope::Scene && self.settings.all[setting].kind != kind;
            if is_elsewhere || !done.insert(table) {
                continue;
            }
            let mut row = args.clone();
            if let Some((how, amount)) = statement.assignment {
                let (script, amount, risks) =
                    (self.settings.all[setting].script, Range::of(amount), &mut Default::default());
                let Self { settings, tables, unchanged, .. } = &*self;
                let mut before = || {
                    Reader {
                        settings,
                        tables,
                        unchanged,
                        setting,
                        script,
                        risks,
                        huge: &mut Default::default(),
                    }
                    .counter(relation, &[table], &args)
                };
                row.push(Values::in_range(match how {
                    Assignment::Set => amount,
                    Assignment::Increase => sum(before(), Arithmetic::Add, amount).0,
                    Assignment::Decrease => sum(before(), Arithmetic::Subtract, amount).0,
                }));
            }
            self.tables.add(table, row);
        }
    }
}

impl<'a> Pass<'_, 'a> {
    fn run(mut self) {
        let (script, roles) = (self.script, self.script.roles.len());
        let play = self.play();
        play.rules.resize(script.rules.len(), None);
        [&mut play.states, &mut play.task_states]
            .into_iter()
            .for_each(|it| it.resize(roles, BTreeSet::new()));
        for role in 0..roles {
            self.join(role);
        }
        script.start.iter().for_each(|step| _ = self.step(step, Slots::with([])));
        script.cooldown.iter().for_each(|formula| _ = self.formula(formula, &Slots::with([])));
        for &row in script.when.iter().chain(&script.never).chain(&script.possible) {
            if self.reader().follow(Some(row), Slots::with([])).is_some() {
                self.play().true_rows.insert(row);
            }
        }
        let is_a_plain_state = enters_closing_by_itself(script);
        let mut listings = vec![Vec::new(); script.rules.len()];
        for role in 0..roles {
            let play = self.play();
            for (states, is_in_a_task) in
                [(&play.states[role], false), (&play.task_states[role], true)]
            {
                for &state in states {
                    let of_any = if is_in_a_task || (state == CLOSING && !is_a_plain_state) {
                        &[]
                    } else {
                        script.rules_for(role, None)
                    };
                    for &rule in script.rules_for(role, Some(state)).iter().chain(of_any) {
                        if script.rules[usize::from(rule)].task.is_some() == is_in_a_task {
                            listings[usize::from(rule)].push((role, state));
                        }
                    }
                }
            }
        }
        for (number, by) in listings.into_iter().enumerate().filter(|it| !it.1.is_empty()) {
            self.play().rules[number] = self.rule(&script.rules[number], by);
        }
        self.play().risks = std::mem::take(&mut self.risks);
    }

    fn play(&mut self) -> &mut Play {
        &mut self.survey.plays[self.setting]
    }

    fn reader(&mut self) -> Reader<'_, 'a> {
        let Survey { settings, tables, unchanged, plays, .. } = &mut *self.survey;
        Reader {
            huge: &mut plays[self.setting].huge,
            settings,
            tables,
            unchanged,
            setting: self.setting,
            script: self.script,
            risks: &mut self.risks,
        }
    }

    fn join(&mut self, role: usize) {
        let setting = &self.survey.settings.all[self.setting];
        let (is_filled, can_close) = (setting.places[role] > 0, setting.kind.is_some());
        for state in [self.script.roles[role].start].into_iter().chain(can_close.then_some(CLOSING))
        {
            if is_filled {
                self.enter(role, state, false);
            }
        }
    }

    fn enter(&mut self, role: usize, state: u16, is_in_a_task: bool) {
        let play = self.play();
        let states = if is_in_a_task { &mut play.task_states } else { &mut play.states };
        self.survey.tables.has_grown |= states[role].insert(state);
    }

    fn rule(&mut self, rule: &Rule, by: Vec<(usize, u16)>) -> Option<Firing> {
        let given = match rule.task {
            Some(task) => self.arguments(TableId::Task(self.setting, task))?,
            None => Vec::new(),
        };
        let earlier = std::mem::take(&mut self.risks);
        let fired = self.fire(rule, Slots::with(given));
        let may_misfire = !self.risks.is_empty();
        self.risks.extend(earlier);
        let (mut slots, weight) = fired?;
        let firing = Firing { by, slots: slots.clone(), weight, may_misfire };

        if rule.action != Action::None {
            // An action fails as soon as one of its own arguments is despawned.
            let args =
                self.script.terms[rule.action.args().range()].iter().filter(|_| !rule.has_steps());
            let safe = args.filter_map(|term| {
                if let Term::Is(Operand::Slot(slot)) = *term { Some(slot) } else { None }
            });
            slots.age(&safe.collect::<Vec<_>>());
        }
        slots.forget_counters(|_| true);
        rule.actions().for_each(|action| self.act(rule, action, &firing.by, &slots));
        rule.partners
            .iter()
            .flat_map(|it| &it.actions)
            .for_each(|call| self.note_target(call, &slots));
        for condition in [rule.until, rule.only_while, rule.during].into_iter().flatten() {
            self.reader().follow(Some(condition), slots.clone());
        }
        if let Some(prompt) = rule.prompt.filter(|_| rule.action != Action::None) {
            // After a pause its line is picked afresh.
            let args = slots.row(self.script, &self.script.terms[prompt.args.range()]);
            self.script.lines[prompt.lines.range()]
                .iter()
                .for_each(|line| _ = self.say(line, &args));
        }
        self.step(&rule.finish, slots.clone());
        if rule.action != Action::None || !rule.finish.is_empty() {
            // If it fails, what it has added to a counter is taken back, from whatever that is by then.
            for claim in &self.script.changes[rule.fire.additions.range()] {
                match claim.edit {
                    Edit::Increase(amount) => {
                        self.change(&Change { edit: Edit::Decrease(amount), ..*claim }, &slots)
                    }
                    Edit::Decrease(amount) => {
                        self.change(&Change { edit: Edit::Increase(amount), ..*claim }, &slots)
                    }
                    _ => {}
                }
            }
        }
        for &(role, _) in &firing.by {
            for role in [role].into_iter().chain(rule.next_role.map(usize::from)) {
                for state in rule.next_state.into_iter().chain(rule.fail_state) {
                    self.enter(role, state, rule.task.is_some());
                }
            }
        }
        self.keep_states(rule);
        Some(firing)
    }

    /// One who changes roles while its scene closes keeps its state, which need not be `closing` any more.
    fn keep_states(&mut self, rule: &Rule) {
        let script = self.script;
        let mut of_closing =
            (0..script.roles.len()).flat_map(|role| script.rules_for(role, Some(CLOSING)));
        let moves_on = |&it: &u16| {
            let rule = &script.rules[usize::from(it)];
            rule.next_state.or(rule.fail_state).is_some()
        };
        if rule.changes_roles() && of_closing.any(moves_on) {
            let states: BTreeSet<u16> = self.play().states.iter().flatten().copied().collect();
            for role in
                rule.partners.iter().map(|it| it.next_role).chain([rule.next_role]).flatten()
            {
                states.iter().for_each(|&state| self.enter(role.into(), state, false));
            }
        }
    }

    /// The slots once it has fired, and its weight.
    fn fire(&mut self, rule: &Rule, slots: Slots) -> Option<(Slots, Option<Range>)> {
        let mut slots = self.reader().follow(rule.precondition, slots)?;
        let weight = rule.weight.and_then(|formula| self.formula(&formula, &slots));
        rule.score.iter().for_each(|formula| _ = self.formula(formula, &slots));
        if let Some(cost) = rule.cost {
            let is_safe = self.formula(&cost, &slots).is_none_or(|range| range.low >= 0.0);
            self.reader().demand(is_safe, cost.cell, FaultKind::NegativeCost);
        }
        if let Some(prompt) = rule.prompt {
            let args = slots.row(self.script, &self.script.terms[prompt.args.range()]);
            self.script.lines[prompt.lines.range()]
                .iter()
                .for_each(|line| _ = self.say(line, &args));
            slots.set(prompt.into, Values::of_kind(ANY_WORD));
        }
        for ending in [rule.until, rule.only_goal()].into_iter().flatten() {
            self.reader().follow(Some(ending), slots.clone());
        }
        let slots = self.step(&rule.fire, slots)?;
        let waits = rule
            .actions()
            .filter_map(|action| if let Action::Wait(seconds) = action { *seconds } else { None });
        for Seconds { value, cell } in waits.chain(rule.cooldown) {
            let values = slots.read(self.script, value);
            if self.reader().numbers(&values, cell).is_some_and(|it| it.high >= ENDLESS_SECONDS) {
                self.play().endless.get_or_insert(cell);
            }
        }
        Some((slots, weight))
    }

    fn act(&mut self, rule: &Rule, action: &Action, by: &[(usize, u16)], slots: &Slots) {
        let args = slots.row(self.script, &self.script.terms[action.args().range()]);
        match *action {
            Action::None | Action::Wait(_) => {}
            Action::Play(call) => self.note_target(&call, slots),
            Action::Visit(call, _) => {
                self.note_target(&call, slots);
                self.reader().demand(args[0].are_only(0, true), rule.cell, FaultKind::WrongKind);
            }
            Action::Do(task, first) => {
                self.survey.tables.add(TableId::Task(self.setting, task.name), args);
                by.iter().for_each(|&(role, _)| self.enter(role, first, true));
            }
            Action::Achieve(goal) => _ = self.reader().follow(Some(goal), slots.clone()),
            Action::Converse(call, _) => self.converse(call.name, args),
        }
    }

    fn converse(&mut self, first: Name, args: Vec<Values>) {
        let (script, setting) = (self.script, self.setting);
        self.survey.tables.add(TableId::Group(setting, first), args);
        self.survey.tables.add(TableId::Targets(setting), vec![Values::of_kind(ACTOR | ANY_WORD)]);
        for line in &script.lines {
            let said = self
                .arguments(TableId::Group(setting, line.group))
                .and_then(|args| self.say(line, &args));
            if let Some((slots, then)) = said.zip(line.then) {
                let args = slots.row(script, &script.terms[then.args.range()]);
                self.survey.tables.add(TableId::Group(setting, then.name), args);
            }
        }
    }

    fn say(&mut self, line: &Line, args: &[Values]) -> Option<Slots> {
        self.reader().follow(line.condition, Slots::with(args.iter().cloned()))
    }

    /// Those that a task or a group has been given, some time ago.
    fn arguments(&self, table: TableId) -> Option<Vec<Values>> {
        let width = self.survey.tables.rows(table).iter().map(|row| row.columns.len()).max()?;
        let aged = |values: Values| Values {
            kinds: values.kinds | if values.kinds & (ACTOR | PROP) != 0 { GONE } else { 0 },
            ..values
        };
        Some((0..width).map(|position| aged(self.survey.tables.column(table, position))).collect())
    }

    fn note_target(&mut self, call: &Call, slots: &Slots) {
        let mut args = slots.row(self.script, &self.script.terms[call.args.range()]);
        args.truncate(1);
        self.survey.tables.add(TableId::Targets(self.setting), args);
    }

    fn formula(&mut self, formula: &Formula, slots: &Slots) -> Option<Range> {
        let result =
            self.reader().follow(formula.code, slots.clone())?.read(self.script, formula.result);
        self.reader().numbers(&result, formula.cell)
    }

    fn step(&mut self, step: &Step, slots: Slots) -> Option<Slots> {
        let mut slots = self.reader().follow(step.values, slots)?;
        for removal in &self.script.changes[step.removals.range()] {
            slots.forget_counters(|relation| relation == removal.relation);
        }
        for change in &self.script.changes[step.additions.range()] {
            self.change(change, &slots);
            slots.forget_counters(|relation| relation == change.relation);
        }
        Some(slots)
    }

    fn change(&mut self, change: &Change, slots: &Slots) {
        let (script, cell) = (self.script, change.cell);
        let (relation, terms) =
            (&script.relations[usize::from(change.relation)], &script.terms[change.args.range()]);
        let (mut row, afar) =
            (slots.row(script, terms), change.place.map(|place| slots.read(script, place)));
        let mut reader = self.reader();
        let tables = reader.tables_of(relation, afar.as_ref());
        let has_an_owner = (relation.scope != Scope::Actor || row[0].are_only(ACTOR | GONE, false))
            && afar.as_ref().is_none_or(|it| it.are_only(0, true));
        reader.demand(has_an_owner, cell, FaultKind::WrongKind);
        let (how, amount) = match change.edit {
            Edit::Add | Edit::Remove => (None, None),
            Edit::Signal(metres) => {
                reader.numbers(&slots.read(script, metres), cell);
                return self.survey.send(relation, &row, false);
            }
            Edit::Order(who) => {
                let is_an_actor = slots.read(script, who).are_only(ACTOR, false);
                reader.demand(is_an_actor, cell, FaultKind::WrongKind);
                return self.survey.send(relation, &row, true);
            }
            Edit::Set(amount) => (None, Some(amount)),
            Edit::Increase(amount) => (Some(Arithmetic::Add), Some(amount)),
            Edit::Decrease(amount) => (Some(Arithmetic::Subtract), Some(amount)),
            Edit::Appraise { details, .. } => {
                // The second is the cause, which may be anything.
                let details = slots.row(script, &script.terms[details.range()]);
                return details.iter().step_by(2).for_each(|it| _ = reader.numbers(it, cell));
            }
        };
        if let Some(amount) = amount {
            let Some(mut value) = reader.numbers(&slots.read(script, amount), cell) else { return };
            if let Some(how) = how {
                let known = slots.known_counter(change.relation, terms).filter(|_| afar.is_none());
                let before = known.unwrap_or_else(|| reader.counter(relation, &tables, &row));
                let (after, may_overflow) = sum(before, how, value);
                reader.demand(!may_overflow, cell, FaultKind::NotFinite);
                value = after;
            }
            row.push(Values::in_range(value));
        }
        tables.into_iter().for_each(|table| self.survey.tables.add(table, row.clone()));
    }
}

/// As `+=` and `-=` have it, which round to nine decimal places.
fn sum(before: Range, how: Arithmetic, amount: Range) -> (Range, bool) {
    let (range, may_overflow) = before.apply(how, amount);
    let rounded =
        |end: f64| if end.abs() < 9e6 { (end * 1e9).round_ties_even() / 1e9 } else { end };
    (Range { low: rounded(range.low), high: rounded(range.high), ..range }, may_overflow)
}
