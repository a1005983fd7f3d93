//! Follows a condition with all the values that its variables could have at once.

use std::collections::BTreeMap;

use loiter_runtime::bytecode::{
    Address, Arithmetic, Comparison, DayReading, Instruction, ME, Operand, Relation, Scope, Script,
    Slot, Term, Trait,
};
use loiter_runtime::explore::Word;
use loiter_runtime::{FaultKind, Name, Value, limits};
use rustc_hash::{FxHashMap, FxHashSet};

use super::settings::Settings;
use super::tables::{TableId, Tables};
use super::values::{ACTOR, ANY_WORD, GONE, POINT, PROP, Range, UNSET, Values};
use crate::state::HUGE_FROM;

/// The clock counts microseconds in 63 bits.
const LATEST: f64 = 1e13;
/// No feeling is stirred by more than 1 at a time, and so none passes this.
const STRONGEST: f64 = 1e30;

#[derive(Clone, Default)]
pub(super) struct Slots {
    values: BTreeMap<Slot, Values>,
    /// What the condition has found out about counters. It is true until the rule changes something.
    counters: Vec<Reading>,
}

#[derive(Clone)]
struct Reading {
    relation: u16,
    args: Vec<Term>,
    value: Range,
    /// Where that is held, if it still is.
    slot: Option<Slot>,
}

pub(super) struct Reader<'r, 'a> {
    pub settings: &'r Settings<'a>,
    pub tables: &'r Tables,
    /// What each counter is in any script until it is changed.
    pub unchanged: &'r FxHashMap<Name, Range>,
    pub setting: usize,
    pub script: &'a Script,
    /// The cells that could have a fault.
    pub risks: &'r mut FxHashSet<(u32, FaultKind)>,
    /// The sums whose result could be too large for the search to take as seconds.
    pub huge: &'r mut FxHashSet<Address>,
}

impl Slots {
    /// `.me` is an actor, and the arguments follow it.
    pub fn with(args: impl IntoIterator<Item = Values>) -> Self {
        Self {
            values: (ME..).zip([Values::of_kind(ACTOR)].into_iter().chain(args)).collect(),
            counters: Vec::new(),
        }
    }

    pub fn read(&self, script: &Script, operand: Operand) -> Values {
        match operand {
            Operand::Slot(slot) => {
                self.values.get(&slot).cloned().unwrap_or(Values::of_kind(UNSET))
            }
            Operand::Constant(index) => Word::from_value(script.constants[index as usize].value())
                .map(Values::of)
                .unwrap_or_default(),
        }
    }

    /// A `_` gives no value.
    pub fn row(&self, script: &Script, terms: &[Term]) -> Vec<Values> {
        terms
            .iter()
            .map(|term| term.operand().map_or(Values::of_kind(UNSET), |it| self.read(script, it)))
            .collect()
    }

    pub fn set(&mut self, slot: Slot, values: Values) {
        self.counters.retain(|it| !it.args.contains(&Term::Is(Operand::Slot(slot))));
        self.counters.iter_mut().for_each(|it| _ = it.slot.take_if(|held| *held == slot));
        self.values.insert(slot, values);
    }

    pub fn known_counter(&self, relation: u16, args: &[Term]) -> Option<Range> {
        self.counters
            .iter()
            .find(|it| it.relation == relation && it.args == args)
            .map(|it| it.value)
    }

    pub fn forget_counters(&mut self, is_meant: impl Fn(u16) -> bool) {
        self.counters.retain(|it| !is_meant(it.relation));
    }

    /// Time passes, in which anything but what is in the `safe` slots may be despawned.
    pub fn age(&mut self, safe: &[Slot]) {
        self.counters.clear();
        for (slot, values) in &mut self.values {
            if *slot != ME && !safe.contains(slot) && values.kinds & (ACTOR | PROP) != 0 {
                values.kinds |= GONE;
            }
        }
    }

    /// It has been found to be one of these.
    fn narrow(&mut self, operand: Operand, values: Values) -> Option<()> {
        (!values.is_empty()).then_some(())?;
        if let Operand::Slot(slot) = operand {
            for reading in self.counters.iter_mut().filter(|it| it.slot == Some(slot)) {
                reading.value = values.numbers()?;
            }
            self.values.insert(slot, values);
        }
        Some(())
    }

    fn join(&mut self, other: Self) {
        self.counters.retain_mut(|own| {
            let twin =
                other.counters.iter().find(|it| it.relation == own.relation && it.args == own.args);
            twin.inspect(|it| {
                (own.value, own.slot) =
                    (own.value.hull(it.value), own.slot.filter(|_| own.slot == it.slot))
            })
            .is_some()
        });
        // A slot that one branch leaves alone is not read afterwards. The compiler clears any that is.
        for (slot, values) in other.values {
            self.values.entry(slot).or_default().add(&values);
        }
    }
}

impl Reader<'_, '_> {
    /// What the slots could hold after a match. `None` if there can be none.
    pub fn follow(&mut self, entry: Option<Address>, slots: Slots) -> Option<Slots> {
        let Some(entry) = entry else { return Some(slots) };
        let (mut ahead, mut matched, mut inner_until) = (BTreeMap::from([(entry, slots)]), None, 0);
        let join = |known: &mut Option<Slots>, more: Slots| match known {
            Some(known) => known.join(more),
            None => *known = Some(more),
        };
        while let Some((at, slots)) = ahead.pop_first() {
            let mut go = |to: Address, slots: Slots| {
                let mut known = ahead.remove(&to);
                join(&mut known, slots);
                ahead.extend(known.map(|slots| (to, slots)));
            };
            match self.script.code[at as usize] {
                Instruction::Accept if at >= inner_until => join(&mut matched, slots),
                Instruction::Accept | Instruction::Tally { .. } => {}
                Instruction::Jump { to } => go(to, slots),
                Instruction::Either { or } => {
                    go(or, slots.clone());
                    go(at + 1, slots);
                }
                ref opening @ (Instruction::Not { end } | Instruction::Count { end, .. }) => {
                    let mut after = slots.clone();
                    if let Some(into) = opening.output() {
                        let most = limits::MATCH_STEPS as f64;
                        after.set(
                            into,
                            Values::in_range(Range { low: 0.0, high: most, is_whole: true }),
                        );
                    }
                    inner_until = inner_until.max(end);
                    go(end, after);
                    go(at + 1, slots);
                }
                _ => {
                    if let Some(slots) = self.step(at, slots) {
                        go(at + 1, slots);
                    }
                }
            }
        }
        matched
    }

    /// The numbers among some values. Anything else among them is a fault of the cell.
    pub fn numbers(&mut self, values: &Values, cell: u32) -> Option<Range> {
        self.demand(values.are_numbers(), cell, FaultKind::WrongKind);
        values.numbers()
    }

    pub fn demand(&mut self, is_sure: bool, cell: u32, otherwise: FaultKind) {
        if !is_sure {
            self.risks.insert((cell, otherwise));
        }
    }

    /// The tables of a relation: the scene's own, or those of some places.
    pub fn tables_of(&self, relation: &Relation, afar: Option<&Values>) -> Vec<TableId> {
        match afar {
            Some(values) => values
                .places
                .iter()
                .map(|&kind| TableId::of(self.setting, Some(kind), relation))
                .collect(),
            None => vec![TableId::of(self.setting, self.settings.all[self.setting].kind, relation)],
        }
    }

    /// All that a counter with these arguments could be.
    pub fn counter(&self, relation: &Relation, tables: &[TableId], args: &[Values]) -> Range {
        let rows = tables.iter().flat_map(|&table| self.tables.rows(table)).map(|row| &row.columns);
        let meant = rows
            .filter(|row| row.iter().zip(args).all(|(own, arg)| !own.shared_with(arg).is_empty()));
        let first = Range::of(relation.unchanged());
        let shared = self.unchanged.get(&relation.name).copied().filter(|_| relation.is_shared());
        meant.filter_map(|row| row.last()?.numbers()).chain(shared).fold(first, Range::hull)
    }

    /// An instruction that does not branch.
    fn step(&mut self, at: Address, mut slots: Slots) -> Option<Slots> {
        use Instruction as I;
        let (script, instruction) = (self.script, self.script.code[at as usize]);
        let (cell, terms) = (script.cell_at(at), &script.terms[instruction.span().range()]);
        let read = |operand| slots.read(script, operand);
        let afar = match script.code[..at as usize] {
            [.., I::At { place }] => Some(read(place)),
            _ => None,
        };
        let range = match instruction {
            I::Has { expected: false, .. } | I::Fading { .. } | I::Drifting { .. } | I::Resumed => {
                return Some(slots);
            }
            I::Each { relation, .. } | I::Has { relation, .. } | I::Oldest { relation, .. } => {
                return self.look_up(relation, afar, terms, slots);
            }
            I::AnyOf { relation, item, .. } => return self.look_up(relation, afar, &[item], slots),
            I::ClosestOf { relation, item, from } => {
                self.locate(&read(from), cell);
                return self.look_up(relation, afar, &[item], slots);
            }
            I::AnyActor { actor, .. } => {
                return self.unify(&[actor], &[Values::of_kind(ACTOR)], slots);
            }
            I::Describe { by, .. } => return self.unify(terms, &self.traits(by), slots),
            I::Place { offer, place } => {
                let offers = read(offer);
                self.demand(are_symbols(&offers), cell, FaultKind::WrongKind);
                let places = self.settings.offering(|offer| offers.may_be(Word::symbol(offer)));
                return self.unify(&[place], &[Values::at(places)], slots);
            }
            I::At { place } => {
                let places = read(place);
                self.demand(places.are_only(0, true), cell, FaultKind::WrongKind);
                return slots.narrow(place, Values::at(places.places)).map(|()| slots);
            }
            I::Compare { how, left, right } | I::CompareClock { how, left, right, .. } => {
                return self.compare(how, [left, right], cell, slots);
            }
            I::Sense { by, .. } => {
                let found = self.sense(by, &slots.row(script, terms), cell)?;
                return self.unify(&terms[by.outputs()], &found, slots);
            }
            I::InFront { entity, of } => {
                [entity, of].into_iter().for_each(|it| self.locate(&read(it), cell));
                return Some(slots);
            }
            I::Between { from, to } => {
                self.numbers(&read(from), cell)?;
                return self.numbers(&read(to), cell).map(|_| slots);
            }
            I::Copy { into, value } => return Some(with(into, read(value), slots)),
            I::Clear { slot } => return Some(with(slot, Values::of_kind(UNSET), slots)),
            I::Unify { slot, value } => return Some(with(slot, read(value), slots)),
            I::Here { into } => {
                return Some(with(
                    into,
                    Values::at(self.settings.all[self.setting].kind.into_iter().collect()),
                    slots,
                ));
            }
            I::Counter { into, relation, .. } => {
                let (declared, is_here) =
                    (&script.relations[usize::from(relation)], afar.is_none());
                let known = slots.known_counter(relation, terms).filter(|_| is_here);
                let value = known.unwrap_or_else(|| {
                    self.counter(
                        declared,
                        &self.tables_of(declared, afar.as_ref()),
                        &slots.row(script, terms),
                    )
                });
                slots.set(into, Values::in_range(value));
                if is_here && !terms.contains(&Term::Is(Operand::Slot(into))) {
                    slots.counters.retain(|it| it.relation != relation || it.args != terms);
                    slots.counters.push(Reading {
                        relation,
                        args: terms.to_vec(),
                        value,
                        slot: Some(into),
                    });
                }
                return Some(slots);
            }
            I::Compute { how, left, right, .. } => {
                let (left, right) =
                    (self.numbers(&read(left), cell)?, self.numbers(&read(right), cell)?);
                let (range, may_overflow) = left.apply(how, right);
                self.demand(!may_overflow, cell, FaultKind::NotFinite);
                self.huge.extend((range.high.max(-range.low) >= HUGE_FROM).then_some(at));
                range
            }
            I::Abs { value, .. } => {
                let Range { low, high, is_whole } = self.numbers(&read(value), cell)?;
                Range {
                    low: 0f64.clamp(low, high).abs(),
                    high: low.abs().max(high.abs()),
                    is_whole,
                }
            }
            I::Floor { value, .. } => {
                let Range { low, high, .. } = self.numbers(&read(value), cell)?;
                Range { low: low.floor(), high: high.floor(), is_whole: true }
            }
            I::Rand { low, high, .. } => {
                let ends = self.numbers(&read(low), cell)?.hull(self.numbers(&read(high), cell)?);
                self.demand(!ends.apply(Arithmetic::Subtract, ends).1, cell, FaultKind::NotFinite);
                Range::between(ends.low, ends.high)
            }
            I::Distance { from, to, .. } => {
                [from, to].into_iter().for_each(|it| self.locate(&read(it), cell));
                Range::between(0.0, 4.0 * limits::COORDINATE)
            }
            I::Now { .. } | I::Waited { .. } => Range::between(0.0, LATEST),
            I::Feeling { which, .. } => {
                let is_an_emotion = usize::from(which) < loiter_runtime::Emotion::ALL.len();
                Range::between(if is_an_emotion { 0.0 } else { -STRONGEST }, STRONGEST)
            }
            I::Need { is_ahead: false, .. } => Range::between(0.0, 1.0),
            I::Need { .. } => Range::between(-limits::NEED_RATE, 1.0 + limits::NEED_RATE),
            I::Day { which: DayReading::Hour, .. } => Range::between(0.0, 24.0),
            I::Day { which: DayReading::HourAhead, .. } => Range::between(1.0, 25.0),
            I::Day { which: DayReading::Number, .. } => {
                Range { low: 0.0, high: LATEST, is_whole: true }
            }
            I::Day { which: DayReading::SecondsAnHour, .. } => {
                Range::between(limits::DAY_SECONDS.start() / 25.0, *limits::DAY_SECONDS.end())
            }
            I::Accept
            | I::Tally { .. }
            | I::Jump { .. }
            | I::Either { .. }
            | I::Not { .. }
            | I::Count { .. } => {
                unreachable!("they branch")
            }
        };
        Some(with(instruction.output()?, Values::in_range(range), slots))
    }

    pub fn locate(&mut self, values: &Values, cell: u32) {
        self.demand(values.are_only(ACTOR | PROP | POINT, true), cell, FaultKind::WrongKind);
    }

    fn traits(&self, by: Trait) -> Vec<Values> {
        let named = |names: &mut dyn Iterator<Item = Name>| {
            let mut all = Values::default();
            names.for_each(|name| _ = all.add(&Values::of(Word::symbol(name))));
            all
        };
        let setting = &self.settings.all[self.setting];
        let value = match by {
            Trait::Role => named(
                &mut self
                    .script
                    .roles
                    .iter()
                    .zip(&setting.places)
                    .filter(|it| *it.1 > 0)
                    .map(|it| it.0.name),
            ),
            Trait::State => named(&mut self.script.states.iter().copied()),
            Trait::Tag | Trait::Action => Values::of_kind(ANY_WORD),
            Trait::Place => Values::at((0..self.settings.kinds.len()).collect()),
        };
        vec![
            Values::of_kind(ACTOR | GONE),
            value,
            self.tables.column(TableId::Targets(self.setting), 0),
        ]
    }

    fn compare(
        &mut self,
        how: Comparison,
        [left, right]: [Operand; 2],
        cell: u32,
        mut slots: Slots,
    ) -> Option<Slots> {
        use Comparison as C;
        let [lefts, rights] = [left, right].map(|it| slots.read(self.script, it));
        let turned = match how {
            C::Equal => {
                let shared = lefts.shared_with(&rights);
                slots.narrow(left, shared.clone())?;
                return slots.narrow(right, shared).map(|()| slots);
            }
            C::NotEqual if !(lefts.are_numbers() && rights.are_numbers()) => {
                return (lefts.only().is_none() || lefts.only() != rights.only()).then_some(slots);
            }
            C::NotEqual => C::NotEqual,
            C::Less => C::Greater,
            C::LessOrEqual => C::GreaterOrEqual,
            C::Greater => C::Less,
            C::GreaterOrEqual => C::LessOrEqual,
        };
        let (left_range, right_range) = (self.numbers(&lefts, cell), self.numbers(&rights, cell));
        slots.narrow(left, lefts.narrowed(how, right_range?))?;
        slots.narrow(right, rights.narrowed(turned, left_range?))?;
        Some(slots)
    }

    fn look_up(
        &self,
        relation: u16,
        afar: Option<Values>,
        terms: &[Term],
        slots: Slots,
    ) -> Option<Slots> {
        let declared = &self.script.relations[usize::from(relation)];
        if declared.scope == Scope::Prop {
            return self.unify(terms, &[Values::of_kind(PROP)], slots);
        }
        let tables = self.tables_of(declared, afar.as_ref());
        let rows = tables.iter().flat_map(|&table| self.tables.rows(table));
        rows.filter_map(|row| self.unify(terms, &row.columns, slots.clone())).reduce(
            |mut all, more| {
                all.join(more);
                all
            },
        )
    }

    fn unify(&self, terms: &[Term], row: &[Values], mut slots: Slots) -> Option<Slots> {
        for (&term, column) in terms.iter().zip(row) {
            match term {
                Term::Any => {}
                _ if column.is_empty() => return None,
                // Whatever is found is still in the world.
                Term::Bind(slot) => {
                    slots.set(slot, Values { kinds: column.kinds & !GONE, ..column.clone() })
                }
                Term::Is(operand) => {
                    slots.narrow(operand, slots.read(self.script, operand).shared_with(column))?
                }
            }
        }
        Some(slots)
    }
}

fn with(slot: Slot, values: Values, mut slots: Slots) -> Slots {
    slots.set(slot, values);
    slots
}

fn are_symbols(values: &Values) -> bool {
    Values { words: Vec::new(), ..values.clone() }.is_empty()
        && values.words.iter().all(|it| matches!(it.to_value(), Value::Symbol(_)))
}
