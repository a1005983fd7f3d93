//! How many steps the runtime can take over a script's conditions.

use loiter_project::code::{cell_entries, constant_name};
use loiter_runtime::bytecode::{Action, Address, Edit, Instruction, Rule, Scope, Term, Trait};
use loiter_runtime::limits;

use super::sizes::Sizes;
use super::tables::TableId;
use super::values::{ACTOR, Values};

/// The runtime counts a few steps for each row that is looked at.
const STEPS_A_ROW: f64 = 8.0;
/// And so many to set one condition aside for another.
const STEPS_A_SWITCH: f64 = limits::VALUES as f64 / 4.0;
/// And so many for each actor who may feel an appraisal.
const STEPS_TO_FEEL: f64 = 64.0;

impl Sizes<'_, '_> {
    /// For each look that has a budget of its own: the cell to blame, and the most steps that it can take.
    pub fn looks(&self) -> impl Iterator<Item = (u32, f64)> {
        let script = self.script;
        let cells = cell_entries(script).map(|entry| (script.cell_at(entry), self.steps(entry).0));
        cells.chain(self.rules().map(|rule| (rule.cell, self.steps_to_choose(rule))))
    }

    /// The most steps that one round can take.
    pub fn steps_of_a_round(&self) -> f64 {
        let (script, seats) = (self.script, self.survey.settings.all[self.setting].seats as f64);
        let rows: f64 = script.relations.iter().map(|it| self.rows(it)).sum();
        let appraisals =
            script.changes.iter().filter(|it| matches!(it.edit, Edit::Appraise { .. }));
        let effects = (rows + STEPS_A_ROW) * script.changes.len() as f64
            + STEPS_TO_FEEL * seats * appraisals.count() as f64;
        let looks = script.rules.len() as f64 + self.looks().map(|it| it.1).sum::<f64>();
        let guards = |rule: &Rule| {
            let entries = [rule.until, rule.only_while, rule.during].into_iter().flatten();
            entries.map(|entry| self.steps(entry).0).sum()
        };
        let longest = self.rules().map(|rule| rule.actions().count()).max().unwrap_or(0);
        let endings = seats * (1 + longest) as f64;
        // A rule is looked at up to three times in a turn, and everyone's guards again after each ending.
        3.0 * seats * (looks + effects)
            + endings * seats * self.rules().map(guards).fold(0.0, f64::max)
    }

    /// Each match of a precondition may be weighed, given a line and tested for an early end, all in one look.
    fn steps_to_choose(&self, rule: &Rule) -> f64 {
        let (own, matches) = rule.precondition.map_or((0.0, 1.0), |entry| self.steps(entry));
        let lines = match rule.prompt {
            _ if rule.converses() => &self.script.lines[..],
            Some(prompt) => &self.script.lines[prompt.lines.range()],
            None => &[],
        };
        let formulas = [rule.weight, rule.score, rule.cost].map(|it| it?.code);
        let endings = [rule.until.filter(|_| rule.leaves_no_trace()), rule.only_goal()];
        let entries =
            formulas.into_iter().chain(endings).chain(lines.iter().map(|it| it.condition));
        let nested: f64 = entries.flatten().map(|entry| self.steps(entry).0 + STEPS_A_SWITCH).sum();
        // After a failure it goes through the matches twice.
        2.0 * (own + matches * (nested + lines.len() as f64 + self.steps_to_admit(rule)))
    }

    /// To see that a match has not failed before, that its partners are free, and that its places have room.
    fn steps_to_admit(&self, rule: &Rule) -> f64 {
        let settings = &self.survey.settings;
        let (stage, seats) = (&settings.production.stage, settings.all[self.setting].seats);
        let targets = stage.actors.len() + stage.props.len() + stage.locations.len();
        let named = rule.actions().map(|it| usize::from(it.args().len)).sum::<usize>();
        let company = if rule.is_joint() { (rule.partners.len() + named) * seats } else { 0 };
        let visits = rule.actions().filter(|it| matches!(it, Action::Visit(..))).count();
        let room = 16 + stage.actors.len() + 64 * settings.all.len();
        (rule.target.map_or(0, |_| self.script.rules.len() * targets / 8) + company + visits * room)
            as f64
    }

    /// The most steps and matches of a condition, if every choice in it multiplied all the others.
    fn steps(&self, entry: Address) -> (f64, f64) {
        let (script, settings) = (self.script, &self.survey.settings);
        let (mut tries, mut steps, mut is_afar) = (1.0, 0.0, false);
        let mut outer = Vec::new();
        let actors = match script.lives.is_director {
            true => self.entities(&Values::of_kind(ACTOR), false) + 1.0,
            false => settings.all[self.setting].seats as f64,
        };
        for (at, instruction) in script.code_from(entry) {
            while let Some((_, before)) = outer.pop_if(|it: &mut (Address, f64)| it.0 <= at) {
                tries = before;
            }
            let terms = &script.terms[instruction.span().range()];
            let (rows, found) = match (instruction, instruction.relation()) {
                (Instruction::Not { end } | Instruction::Count { end, .. }, _) => {
                    outer.push((end, tries));
                    (1.0, 1.0)
                }
                // It looks at one fact of each owner.
                (Instruction::Oldest { .. }, _) => (actors, 1.0),
                (_, Some(relation)) => {
                    let relation = &script.relations[usize::from(relation)];
                    let kinds = if is_afar {
                        (0..settings.kinds.len()).map(Some).collect()
                    } else {
                        vec![settings.all[self.setting].kind]
                    };
                    let most = |is_open: &dyn Fn(usize) -> bool| {
                        let tables =
                            kinds.iter().map(|&kind| TableId::of(self.setting, kind, relation));
                        tables
                            .map(|table| self.matches(relation, table, is_open))
                            .fold(1.0, f64::max)
                    };
                    let is_open = |column: usize| !matches!(terms.get(column), Some(Term::Is(_)));
                    // It looks only at the owner's facts, or else goes past each actor that has none.
                    let rows = match relation.scope {
                        Scope::Actor if is_open(0) => most(&|_| true).max(actors),
                        Scope::Actor => most(&|column| column > 0),
                        _ => most(&|_| true),
                    };
                    (rows, if instruction.tries_alternatives() { most(&is_open) } else { 1.0 })
                }
                (Instruction::Either { .. }, _) => (1.0, 2.0),
                (Instruction::Feeling { .. }, _) => (5.0, 1.0),
                (Instruction::Sense { by, .. }, _) => self.work_of_a_sense(by, terms),
                // It lists the nearest few, and then more and more.
                (Instruction::Place { offer, .. }, _) => {
                    let wanted = constant_name(script, Term::Is(offer));
                    let kinds = settings.offering(|offer| wanted.is_none_or(|it| it == offer));
                    let places: usize =
                        kinds.iter().map(|&it| settings.kinds[it].locations.len()).sum();
                    let places = places.max(1) as f64;
                    (8.0 * places, places)
                }
                (Instruction::AnyActor { .. } | Instruction::Describe { .. }, _) => {
                    let is_known = matches!(terms, [Term::Is(_), ..]);
                    let traits = if matches!(terms, [_, Term::Bind(_) | Term::Any, ..]) {
                        limits::LIST_ENTRIES as f64
                    } else {
                        1.0
                    };
                    let is_a_tag =
                        matches!(instruction, Instruction::Describe { by: Trait::Tag, .. });
                    let tags = if is_a_tag { settings.most_tags as f64 } else { 0.0 };
                    (
                        actors * (1.0 + tags / STEPS_A_ROW),
                        if is_known { 1.0 } else { actors } * if is_a_tag { traits } else { 1.0 },
                    )
                }
                _ => (1.0, 1.0),
            };
            steps += tries * rows * STEPS_A_ROW;
            (tries, is_afar) = (tries * found, matches!(instruction, Instruction::At { .. }));
        }
        (steps, outer.first().map_or(tries, |it| it.1))
    }
}
