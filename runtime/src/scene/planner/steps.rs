//! What a planner can do in the situation that it imagines: test the goal, list the steps, and try one.

use super::tables::{OWN, Tables};
use crate::basics::value::Word;
use crate::format::v2::search::{Cost, Search};
use crate::format::{Address, Change, Operand, Scope, Span, Step};
use crate::machine::matcher::Matcher;
use crate::machine::memory::Machine;
use crate::machine::source::{FactSource, Imagined};
use crate::machine::view::SceneView;
use crate::machine::watcher::{Moment, Watcher};
use crate::program::effects::Effect;
use crate::program::goals::{Demand, Goal, in_millionths};
use crate::program::script::Script;
use crate::scene::choose::Chooser;
use crate::scene::effects::FactChanger;
use crate::state::facts::{Facts, Row};
use crate::state::member::Claims;

/// The most steps that one situation may offer.
const MOST_STEPS: usize = 100_000;

/// Plans for one goal of one actor. It changes nothing but the machine, where it leaves any faults.
pub(crate) struct Planner<'a> {
    pub(super) view: SceneView<'a>,
    pub(super) machine: &'a mut Machine,
    seat: usize,
    /// The depth of the rule that is waiting for the plan, if that has fired.
    caller: Option<usize>,
    /// The slots that the goal reads, and their values.
    goal_values: (&'a [u8], &'a [Word]),
    entry: Address,
    pub(super) goal: &'a Goal,
    pub(super) tables: Tables<'a>,
    /// The means that can be used in the situation whose own table has these words.
    means: (Vec<Word>, Vec<u16>),
    /// The steps that have been listed, and the slots of each.
    pub(super) steps: Vec<(u16, Cost)>,
    slots: Vec<Word>,
    /// An address in the goal's code that counts as its end.
    stop: Option<Address>,
}

/// Nothing is drawn: candidates come as they are listed, and a range counts as its middle.
struct Forethought(Option<Address>);

impl Watcher for Forethought {
    fn stop(&self) -> Option<Address> {
        self.0
    }

    fn keeps_order(&self) -> bool {
        true
    }

    fn fraction(&mut self, _: Moment, _: Address, _: [f64; 2]) -> Option<f64> {
        Some(0.5)
    }
}

/// Makes a step's changes to the imagined facts.
struct Supposing<'p, 'a> {
    planner: &'p mut Planner<'a>,
    search: &'p mut Search,
}

impl<'a> Planner<'a> {
    /// The goal at `entry` belongs to a rule that keeps these values.
    pub fn new(
        view: SceneView<'a>,
        machine: &'a mut Machine,
        seat: usize,
        (rule, kept): (u16, &'a [Word]),
        entry: Address,
        caller: Option<usize>,
    ) -> Self {
        let (script, member) = (view.script, &view.scene.members[seat]);
        let goal = script.goals.get(script, &script.words, entry);
        machine.recall(member, script.rule(rule), kept);
        let wanted = |it: &Demand| {
            (it.relation, machine.values(script, it.args).collect(), it.expected, it.estimate)
        };
        let tables =
            Tables::new(view, goal, member.state, goal.demands.iter().map(wanted).collect());
        let (means, steps, slots) = Default::default();
        let goal_values = (&script.rule(rule).kept[..], kept);
        Self {
            view,
            machine,
            seat,
            caller,
            goal_values,
            entry,
            goal,
            tables,
            means,
            steps,
            slots,
            stop: None,
        }
    }

    /// Has it plan for no more of the goal than the code up to an address.
    #[cfg(feature = "inspect")]
    pub fn cut_short(mut self, stop: Address) -> Self {
        self.tables = Tables::new(self.view, self.goal, self.first_state(), Vec::new());
        Self { stop: Some(stop), ..self }
    }

    /// Does some work with a budget of steps of its own, so that planning cannot exhaust a settling.
    pub(super) fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (fuel, topics) = (self.machine.fuel, self.machine.afar.topics.len());
        let result = work(self);
        self.machine.fuel = fuel;
        // The actor does not sleep on what it has only imagined.
        self.machine.afar.topics.truncate(topics);
        result
    }

    pub(super) fn goal_holds(&mut self) -> bool {
        let (slots, values) = self.goal_values;
        self.machine.refill_budget();
        slots.iter().zip(values).for_each(|(&slot, &value)| self.machine.set(slot, value));
        self.holds(self.entry, self.stop)
    }

    /// Says whether they were all listed.
    pub(super) fn list_steps(&mut self) -> bool {
        let (script, member) = (self.view.script, &self.view.scene.members[self.seat]);
        if self.means.0 != self.tables.own {
            let (state, cooling) = (self.tables.own[0].0 as u16, &self.tables.own[1..]);
            let is_closing = self.view.scene.is_closing_for(self.seat);
            let is_usable = |&rule: &u16| {
                script.has_rule(member.role, state, is_closing, rule)
                    && !cooling.contains(&Word(rule.into()))
                    // A means must not be a step of its own plan.
                    && !self.view.stack(self.seat).any(|it| it.activity.rule == rule)
            };
            self.means = (
                self.tables.own.clone(),
                self.goal.means.iter().copied().filter(is_usable).collect(),
            );
        }
        self.steps.clear();
        self.slots.clear();
        let watcher: &mut dyn Watcher = &mut Forethought(None);
        let matcher = Matcher::new(self.view, &self.tables.facts, self.machine, watcher);
        Chooser::new(matcher, self.seat).within(self.caller, None).each_step(
            &self.means.1,
            &self.goal.has_one_step,
            |machine, rule, cost| {
                self.steps.push((rule, in_millionths(cost)));
                self.slots.extend_from_slice(&machine.slots[..script.slots]);
                self.steps.len() <= MOST_STEPS
            },
        );
        self.machine.afar.refusals.clear();
        self.steps.len() <= MOST_STEPS
    }

    /// How many means were looked at.
    pub(super) fn means_tried(&self) -> usize {
        self.means.1.len()
    }

    /// Puts the match of one of the listed steps in the machine.
    #[inline]
    pub(super) fn recall_step(&mut self, step: usize) {
        let width = self.view.script.slots;
        self.machine.slots[..width].copy_from_slice(&self.slots[step * width..][..width]);
    }

    /// The value that one of the listed steps has in a slot.
    pub(super) fn value_of(&self, step: usize, slot: u8) -> Word {
        let width = self.view.script.slots;
        self.slots[step * width..][..width].get(usize::from(slot)).copied().unwrap_or(Word::NOTHING)
    }

    /// Makes all the changes of a step. Says whether that went without a fault.
    #[inline]
    pub(super) fn try_step(&mut self, search: &mut Search, step: usize) -> bool {
        let number = self.steps[step].0;
        let rule = self.view.script.rule(number);
        self.recall_step(step);
        let cools_down = rule.cooldown.is_some_and(|seconds| self.cools_down(seconds.value));
        for changes in [&rule.fire, &rule.finish] {
            if !self.work_out_values(changes) {
                return false;
            } else if changes.removals.len | changes.additions.len != 0 {
                Supposing { planner: self, search }.make_changes(changes, &mut Claims::default());
            }
        }
        if let Some(state) = rule.next_state {
            self.tables.own[0] = Word(state.into());
            self.tables.note_touched(OWN);
        }
        // How long a plan takes is not known, so a means that cools down is used only once in it.
        if cools_down {
            let at = 1 + self.tables.own[1..].partition_point(|it| it.0 < number.into());
            self.tables.own.insert(at, Word(number.into()));
            self.tables.note_touched(OWN);
        }
        true
    }

    #[inline]
    pub(super) fn work_out_values(&mut self, changes: &Step) -> bool {
        changes.values.is_none_or(|values| self.holds(values, None))
    }

    /// Makes the imagined facts those of a situation.
    pub(super) fn show(&mut self, search: &Search, differences: &[u32]) {
        self.tables.show(search, differences);
        self.imagine_state(self.tables.own[0].0 as u16);
    }

    pub(super) fn first_state(&self) -> u16 {
        self.view.scene.members[self.seat].state
    }

    pub(super) fn imagine_state(&mut self, state: u16) {
        self.tables.own[0] = Word(state.into());
        self.tables.facts.state = Some((self.view.scene.members[self.seat].actor, state));
    }

    fn cools_down(&self, seconds: Operand) -> bool {
        // One that has yet to be worked out is taken to be above 0.
        let Operand::Constant(index) = seconds else { return true };
        self.view.script.words[index as usize].as_number() > Some(0.0)
    }

    fn holds(&mut self, entry: Address, stop: Option<Address>) -> bool {
        let watcher: &mut dyn Watcher = &mut Forethought(stop);
        Matcher::<Imagined, _>::new(self.view, &self.tables.facts, self.machine, watcher)
            .holds(entry)
    }
}

impl<'a> FactChanger<'a> for Supposing<'_, 'a> {
    #[inline(always)]
    fn script(&self) -> &'a Script {
        self.planner.view.script
    }

    #[inline(always)]
    fn seen(&self) -> (SceneView<'_>, &Machine) {
        (self.planner.view, self.planner.machine)
    }

    #[inline(always)]
    fn spend(&mut self, _: usize) {}

    #[inline(always)]
    fn table_mut(&mut self, effect: &Effect, whose: Word) -> Option<(&mut Facts, usize)> {
        if effect.scope != Scope::World {
            self.planner.view.holder(effect.scope, whose)?;
        }
        self.planner.tables.touch(self.search, effect.relation, whose)
    }

    fn counter(&self, relation: u16, whose: Word, args: &[Word]) -> f64 {
        let (view, scope) = (self.planner.view, self.script().relation(relation).scope);
        view.counter_in(self.planner.tables.facts.facts(view, scope, whose), relation, args)
    }

    #[inline(always)]
    fn admit(&mut self, scope: Scope, _: Word, args: &[Word]) -> bool {
        let SceneView { script, scene, shared } = self.planner.view;
        let scope = script.naming_scope(scope);
        args.iter()
            .all(|&arg| !arg.is_entity() || shared.may_be_named(Some(scene.owner()), scope, arg))
    }

    fn stir(&mut self, _: u16, _: Word, _: Span, _: bool) {}

    fn send(&mut self, _: &Change, _: Row) {}

    #[inline(always)]
    fn matters(&self, change: usize) -> bool {
        self.planner.goal.matters[change]
    }
}
