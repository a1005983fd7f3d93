//! What the scripts of a location can tell apart. All else is left out of a state.

use std::collections::BTreeSet;

use loiter_compiler::tooling::Assignment;
use loiter_project::code::{
    cell_entries, constant_name, constant_value, deciding_code, enters_closing_by_itself,
};
use loiter_project::stage::Statement;
use loiter_runtime::bytecode::{
    Action, Address, CLOSING, Edit, Instruction, Kind, Operand, Relation, Rule, Scope, Script,
    Step, Term, Trait,
};
use loiter_runtime::explore::{Player, Word};
use loiter_runtime::{FaultKind, Name, Site};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cast::Cut;
use crate::dataflow::{ACTOR, Dataflow, Hazards, TIME, TableId, deciding_lines, is_die, table_id};

pub(crate) struct Usage {
    pub lasting: Vec<Table>,
    pub scripts: Vec<ScriptUsage>,
    /// The `.rand`s whose value counts, and for each whether it is rounded down at once.
    pub exact_rands: FxHashMap<(Name, Address), bool>,
    /// Where things move: the answers to try for each `.distance` and `.infrontOf`, and the rules with a `.closestOf`.
    pub measures: FxHashMap<(Name, Address), Vec<f64>>,
    pub seekers: FxHashSet<(Name, u16)>,
    pub doubts: Vec<(Site, &'static str)>,
    /// The conditions that could have a fault which the search would miss: those of lines, those that
    /// try matches in an order that it does not follow, and those that try many facts which it counts as one.
    pub unseen_risks: Vec<Site>,
    /// The kinds of prop whose order shows in any way.
    pub ordered_kinds: FxHashSet<Name>,
    pub remembers_actors: bool,
    /// Whether a running rule can name an actor.
    pub keeps_actors: bool,
}

pub(crate) struct ScriptUsage {
    pub tables: Vec<Table>,
    pub rules: Vec<RuleUsage>,
    /// Each role and state in which `.waited` is read.
    pub waiting: FxHashSet<(u8, u16)>,
    /// A bit for each role that has no rules, and so is not meant to do anything.
    pub passive_roles: u64,
    /// For each role, its rules that have a `COOLDOWN`.
    pub cooling: Vec<Vec<u16>>,
    /// By role and state: the rules that an actor there may yet come to. Not worked out for a huge script.
    ahead: FxHashMap<(u8, u16), FxHashSet<u16>>,
}

pub(crate) struct Table {
    pub relation: Relation,
    /// Its rows, if they are the same in every state or nothing reads them.
    pub fixed: Option<Vec<Word>>,
    /// A bit for each column whose numbers and words nothing reads, that may hold times, and by which its rows
    /// can be sorted unnoticed.
    pub dead: u32,
    pub times: u32,
    pub sortable: u32,
    /// A counter's unchanged value, if every script agrees on it.
    pub unchanged: Option<Word>,
}

pub(crate) struct RuleUsage {
    /// For each value that it keeps: whether it is read again, and whether it may be a time.
    pub kept: Vec<(bool, bool)>,
    /// A rule that it cannot be told from while it runs, as long as it cannot fail.
    pub twin: Option<u16>,
    pub is_joint: bool,
}

/// By table: a bit for each column by which all who care about its order have narrowed it down.
#[derive(Default)]
struct Orders(FxHashMap<TableId, u32>);

impl Usage {
    /// `statements` are all that the game raises or consumes, but for the cut's omissions and the actors' first facts.
    pub fn of(
        scripts: &[&Script],
        lasting: &[Relation],
        statements: &[&Statement],
        cut: &Cut,
        hazards: Hazards,
    ) -> Self {
        let (mut flow, mut orders) = (Dataflow::default(), Orders::default());
        for script in scripts {
            flow.add_script(script, hazards);
            orders.add_script(script);
        }
        let brought = cut.production.stage.actors.iter().flat_map(|actor| &actor.facts);
        statements.iter().copied().chain(brought).for_each(|it| flow.add_statement(scripts, it));
        let mut doubts = flow.solve();
        let consumed = cut.inputs.iter().filter(|input| input.is_consumed);
        consumed.for_each(|input| flow.add_consuming(scripts, &input.statement));
        let mut table = |script: Option<&Script>, relation: &Relation| {
            let id = script.map_or((None, relation.name), |script| table_id(script, relation));
            let mut table = Table::of(&mut flow, &orders, id, relation);
            let meanings = || {
                scripts
                    .iter()
                    .flat_map(|script| &script.relations)
                    .filter(|other| other.name == relation.name)
            };
            // The game counts on from the value that any script of the build declares.
            let is_counted_on = statements.iter().any(|it| {
                it.name == relation.name && it.assignment.is_some_and(|it| it.0 != Assignment::Set)
            });
            let is_agreed =
                || !is_counted_on && meanings().all(|other| other.kind == relation.kind);
            table.unchanged = table.unchanged.filter(|_| script.is_some() || is_agreed());
            let is_the_games = cut.omissions.iter().any(|it| it.name == relation.name)
                || statements.iter().any(|statement| statement.name == relation.name);
            table.fixed =
                table.fixed.or_else(|| start_rows(script.filter(|_| !is_the_games)?, relation));
            table
        };
        let lasting: Vec<Table> = lasting.iter().map(|relation| table(None, relation)).collect();
        let of_the_scene = |script: &&Script| {
            script
                .relations
                .iter()
                .filter(|r| r.scope == Scope::Scene)
                .map(|r| table(Some(script), r))
                .collect()
        };
        let tables: Vec<Vec<Table>> = scripts.iter().map(of_the_scene).collect();
        for (name, site) in scripts.iter().flat_map(|it| &hazards.proved[&it.name].growing) {
            let is_forgotten =
                |it: &Table| it.relation.name == *name && (it.fixed.is_some() || it.dead != 0);
            let is_lost = lasting.iter().chain(tables.iter().flatten()).any(is_forgotten);
            doubts.extend(is_lost.then_some((
                *site,
                "may add ever more facts, which the search does not count since no rule reads them",
            )));
        }
        let lines = scripts.iter().flat_map(|it| {
            it.lines.iter().filter_map(|line| Some(Site::new(it.name, it.cell_at(line.condition?))))
        });
        let merged = lasting.iter().chain(tables.iter().flatten()).filter(|it| it.merges_rows());
        let merged: FxHashSet<Name> = merged.map(|table| table.relation.name).collect();
        let is_costly = |site: &Site| {
            hazards.proved[&site.script].is_at_risk(*site, |kind| kind == FaultKind::RunawayMatch)
        };
        let costly = scripts.iter().flat_map(|it| cells_reading(it, &merged)).filter(is_costly);
        let rules = scripts.iter().flat_map(|&it| {
            (0..).zip(&it.rules).filter(move |rule| seeks(it, rule.1)).map(|rule| (it.name, rule.0))
        });
        let kept: Vec<_> = flow.kept.values().flatten().copied().collect();
        let mut usage = Self {
            keeps_actors: kept.into_iter().any(|id| flow.node(id).kinds & ACTOR != 0),
            unseen_risks: (lines.chain(scripts.iter().flat_map(|it| order_dependent_cells(it))))
                .filter(|&site| hazards.proved[&site.script].is_at_risk(site, |_| true))
                .chain(costly)
                .collect(),
            seekers: rules.collect(),
            measures: std::mem::take(&mut flow.measures),
            remembers_actors: lasting.iter().filter(|table| table.fixed.is_none()).any(
                |Table { relation, .. }| {
                    (0..relation.arity.into()).any(|position| {
                        let column = flow.column((None, relation.name), position);
                        relation.scope == Scope::Actor || flow.node(column).kinds & ACTOR != 0
                    })
                },
            ),
            scripts: scripts
                .iter()
                .zip(tables)
                .map(|(script, tables)| ScriptUsage::of(script, tables, &mut flow))
                .collect(),
            lasting,
            exact_rands: FxHashMap::default(),
            doubts,
            ordered_kinds: orders
                .0
                .iter()
                .filter(|(id, sortable)| id.0.is_none() && **sortable & 1 == 0)
                .map(|(id, _)| id.1)
                .collect(),
        };
        scripts.iter().for_each(|script| usage.add_chance(script, &mut flow));
        usage
    }

    fn add_chance(&mut self, script: &Script, flow: &mut Dataflow) {
        for address in 0..script.code.len() as Address {
            let rand = flow.rands.get(&(script.name, address)).copied();
            if rand.is_some_and(|id| flow.node(id).is_exact) {
                self.exact_rands.insert((script.name, address), is_die(script, address));
            }
        }
    }
}

impl Table {
    /// Whether facts that differ only in what nothing reads count as one.
    pub fn merges_rows(&self) -> bool {
        let columns = (1 << self.relation.arity) - 1;
        self.relation.kind == Kind::Fact && self.fixed.is_none() && self.dead & columns != 0
    }

    fn of(flow: &mut Dataflow, orders: &Orders, id: TableId, relation: &Relation) -> Self {
        let (mut dead, mut times) = (0, 0);
        for position in 0..relation.width() {
            let column = flow.column(id, position);
            dead |= u32::from(!flow.node(column).is_live) << position;
            times |= u32::from(flow.node(column).kinds & TIME != 0) << position;
        }
        let is_read = if relation.is_counter() {
            dead >> relation.arity == 0
        } else {
            orders.0.contains_key(&id)
        };
        let sortable = match (relation.kind, orders.0.get(&id)) {
            (Kind::Event, _) => 0,
            (Kind::Counter { .. }, _) | (_, None) => u32::MAX,
            (_, Some(&sortable)) => sortable | u32::from(relation.scope == Scope::Actor),
        };
        let unchanged = if let Kind::Counter { unchanged } = relation.kind {
            Word::number(unchanged)
        } else {
            None
        };
        let sortable = sortable & !(times & !dead) & ((1 << relation.arity) - 1);
        Self {
            relation: *relation,
            fixed: (!is_read).then(Vec::new),
            dead,
            times: times & !dead,
            sortable,
            unchanged,
        }
    }
}

impl ScriptUsage {
    /// If not, it makes no difference whether the rule is paused for that player.
    pub fn may_come_to(&self, player: &Player, rule: u16) -> bool {
        self.ahead.get(&(player.role, player.state)).is_none_or(|rules| rules.contains(&rule))
    }

    fn of(script: &Script, tables: Vec<Table>, flow: &mut Dataflow) -> Self {
        let reads_waited = |rule: &Rule| {
            let entries = [
                rule.precondition,
                rule.until,
                rule.only_while,
                rule.fire.values,
                rule.finish.values,
            ];
            let lines = rule.prompt.iter().flat_map(|prompt| deciding_lines(script, prompt));
            entries
                .into_iter()
                .chain(lines.map(|line| line.condition))
                .flatten()
                .flat_map(|entry| script.code_from(entry))
                .any(|(_, next)| matches!(next, Instruction::Waited { .. }))
        };
        let reads_waited: Vec<bool> = script.rules.iter().map(reads_waited).collect();
        let (mut waiting, mut passive_roles, mut cooling) = (FxHashSet::default(), 0, Vec::new());
        for role in 0..script.roles.len() {
            let lists = (0..script.states.len())
                .map(|state| [Some(state as u16), None].map(|state| script.rules_for(role, state)));
            passive_roles |= u64::from(lists.clone().flatten().all(<[u16]>::is_empty)) << role;
            let rules: BTreeSet<u16> = lists.clone().flatten().flatten().copied().collect();
            cooling.push(
                rules
                    .into_iter()
                    .filter(|&rule| script.rules[usize::from(rule)].cooldown.is_some())
                    .collect(),
            );
            let states = (0..).zip(lists).filter(|(_, lists)| {
                lists.iter().copied().flatten().any(|&rule| reads_waited[usize::from(rule)])
            });
            waiting.extend(states.map(|(state, _)| (role as u8, state)));
        }

        let (mut firsts, mut interrupts) = (FxHashMap::default(), 0);
        let watched = watched_actions(script);
        let rule_usage = |(number, rule): (u16, &Rule)| {
            let is_plain = rule.finish.values.is_none()
                && !rule.is_joint()
                && rule.score.is_none()
                && rule.finish.removals.len + rule.finish.additions.len == 0
                && rule.until.or(rule.only_while).is_none()
                && rule
                    .action
                    .name()
                    .zip(watched.as_ref())
                    .is_some_and(|(action, watched)| !watched.contains(&action));
            let twin = is_plain.then(|| {
                *firsts.entry((rule.next_state, rule.terminate as u8, interrupts)).or_insert(number)
            });
            interrupts += usize::from(rule.interrupt);
            let kept = flow.kept.remove(&(script.name, number.into())).unwrap_or_default();
            RuleUsage {
                kept: kept
                    .into_iter()
                    .map(|id| (flow.node(id).is_live, flow.node(id).kinds & TIME != 0))
                    .collect(),
                twin,
                is_joint: rule.is_joint(),
            }
        };
        Self {
            tables,
            rules: (0..=u16::MAX).zip(&script.rules).map(rule_usage).collect(),
            waiting,
            passive_roles,
            cooling,
            ahead: rules_ahead(script),
        }
    }
}

impl Orders {
    fn add_script(&mut self, script: &Script) {
        let firsts = script
            .rules
            .iter()
            .filter_map(|rule| rule.precondition)
            .flat_map(|entry| deciding_code(script, entry));
        let deciding: FxHashSet<Address> = firsts.map(|(address, _)| address).collect();
        for (address, instruction) in (0..).zip(&script.code) {
            let terms = &script.terms[instruction.span().range()];
            let is_known = |term: &Term| matches!(term, Term::Is(operand) if !matches!(operand, Operand::Slot(slot) if terms.contains(&Term::Bind(*slot))));
            let known =
                terms.iter().rev().fold(0, |bits, term| bits << 1 | u32::from(is_known(term)));
            let (relation, sortable) = match *instruction {
                Instruction::Oldest { relation, .. } => (relation, 0),
                Instruction::Each { relation, .. } | Instruction::ClosestOf { relation, .. }
                    if deciding.contains(&address) =>
                {
                    (relation, known)
                }
                Instruction::Each { relation, .. }
                | Instruction::ClosestOf { relation, .. }
                | Instruction::Has { relation, .. }
                | Instruction::AnyOf { relation, .. } => (relation, u32::MAX),
                _ => continue,
            };
            *self
                .0
                .entry(table_id(script, &script.relations[usize::from(relation)]))
                .or_insert(u32::MAX) &= sortable;
        }
    }
}

/// Those that stop at any match, and have a sum or a comparison that could have a fault at another.
fn order_dependent_cells(script: &Script) -> impl Iterator<Item = Site> {
    use Instruction as I;
    let firsts = script.rules.iter().filter_map(|rule| rule.precondition);
    let deciding: FxHashSet<Address> =
        firsts.flat_map(|entry| deciding_code(script, entry)).map(|it| it.0).collect();
    let depends = move |&entry: &Address| {
        let mut code = script.code_from(entry);
        code.any(|(at, it)| {
            it.tries_alternatives()
                && !deciding.contains(&at)
                && !matches!(it, I::Either { .. } | I::Not { .. } | I::Count { .. })
        }) && code.any(|(_, it)| it.relation().is_none() && it.operands().next().is_some())
    };
    cell_entries(script).filter(depends).map(|entry| Site::new(script.name, script.cell_at(entry)))
}

fn cells_reading(script: &Script, names: &FxHashSet<Name>) -> impl Iterator<Item = Site> {
    let is_meant = |number: u16| names.contains(&script.relations[usize::from(number)].name);
    let reading = (0..).zip(&script.code).filter(move |it| it.1.relation().is_some_and(is_meant));
    reading.map(|(at, _)| Site::new(script.name, script.cell_at(at)))
}

fn seeks(script: &Script, rule: &Rule) -> bool {
    let mut code = rule.precondition.into_iter().flat_map(|entry| deciding_code(script, entry));
    code.any(|it| matches!(it.1, Instruction::ClosestOf { .. }))
}

fn rules_ahead(script: &Script) -> FxHashMap<(u8, u16), FxHashSet<u16>> {
    const MOST_WORK: usize = 100_000_000;
    let is_a_plain_state = enters_closing_by_itself(script);
    let from = |role: u8, first: u16| {
        let (mut states, mut rules) = (vec![first, CLOSING], FxHashSet::default());
        while let Some(state) = states.pop() {
            let of_any = (state != CLOSING || is_a_plain_state).then_some(None);
            for &number in [Some(state)]
                .into_iter()
                .chain(of_any)
                .flat_map(|state| script.rules_for(role.into(), state))
            {
                let rule = &script.rules[usize::from(number)];
                states.extend(
                    rules
                        .insert(number)
                        .then_some([rule.next_state, rule.fail_state])
                        .into_iter()
                        .flatten()
                        .flatten(),
                );
            }
        }
        ((role, first), rules)
    };
    let roles = (0..script.roles.len() as u8)
        .filter(|_| script.index.len() * script.rules.len().pow(2) < MOST_WORK);
    roles
        .flat_map(|role| (0..script.states.len() as u16).map(move |state| from(role, state)))
        .collect()
}

/// Those that `.doing` asks about. `None` if it could be any.
fn watched_actions(script: &Script) -> Option<Vec<Name>> {
    let asked = script.code.iter().filter_map(|instruction| match instruction {
        Instruction::Describe { by: Trait::Action, args } => Some(script.terms[args.range()][1]),
        _ => None,
    });
    asked.map(|term| constant_name(script, term)).collect()
}

/// The rows of a scene fact that only `start` raises, and only with constants.
fn start_rows(script: &Script, relation: &Relation) -> Option<Vec<Word>> {
    let changes = |step: &Step| {
        [step.removals, step.additions]
            .into_iter()
            .flat_map(|span| &script.changes[span.range()])
            .collect::<Vec<_>>()
    };
    let is_to_it = |change: &&loiter_runtime::bytecode::Change| {
        script.relations[usize::from(change.relation)].name == relation.name
    };
    let mut of_rules =
        script.rules.iter().flat_map(|rule| [&rule.fire, &rule.finish]).flat_map(changes);
    (relation.kind == Kind::Fact && !of_rules.any(|change| is_to_it(&change))).then_some(())?;
    let (mut rows, mut seen) = (Vec::new(), FxHashSet::default());
    for change in script.start.iter().flat_map(changes).filter(is_to_it) {
        let args = script.terms[change.args.range()]
            .iter()
            .map(|&term| Word::from_value(constant_value(script, term)?));
        let mut row: Vec<Word> =
            args.collect::<Option<_>>().filter(|_| change.edit == Edit::Add)?;
        row.resize(relation.width(), Word::ZERO);
        rows.extend(seen.insert(row.clone()).then_some(row).into_iter().flatten());
    }
    Some(rows)
}

/// Whether the game is playing an action for an actor, and so can finish or fail it.
pub(crate) fn is_acting(script: &Script, player: &Player) -> bool {
    let is_a_partner = player.joint.is_some_and(|(_, partner)| partner > 0);
    let is_played =
        |rule| is_a_partner || matches!(script.rules[usize::from(rule)].action, Action::Play(_));
    !player.is_done && player.rule.is_some_and(is_played)
}
