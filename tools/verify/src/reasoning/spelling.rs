//! Spells rules out for a scene's *word facts*: those that only ever hold words and numbers written in the script.
//!
//! No actor's coming or going can touch such a fact, so each is one bit, and each match of a rule is a few masks.

use std::collections::BTreeSet;

use loiter_runtime::bytecode::{Address, Rule, Script};
use loiter_runtime::explore::Word;
use rustc_hash::FxHashMap;

use super::clauses::{Clause, Pattern};
use super::grounding::{Atoms, Effect};
use super::paths::paths;
use super::survey::Survey;

/// Rows looked at, before it gives up.
const MOST_WORK: usize = 5_000_000;

/// A relation and its arguments.
pub(crate) type Fact = (u16, Vec<Word>);
/// By variable.
type Binding = Vec<Option<Word>>;

/// One match of a condition. A test of anything but word facts counts as passed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Test {
    present: Atoms,
    absent: Atoms,
    /// Whether no test was left out.
    pub is_exact: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Move {
    pub rule: usize,
    pub test: Test,
    pub fire: Effect,
    pub finish: Effect,
}

/// One alternative of a rule.
struct Alternative {
    rule: usize,
    clause: Clause,
    /// The changes of its firing, and those of its finish.
    changes: [Vec<(Pattern, bool)>; 2],
}

#[derive(Default)]
pub(super) struct Spelling {
    /// By bit, the facts that some rule changes.
    pub atoms: Vec<Fact>,
    pub start: Atoms,
    pub moves: Vec<Move>,
    /// For each relation of word facts, the rows that it could have. Each has its bit, or 0 if it is always there.
    rows: FxHashMap<u16, Vec<(Vec<Word>, Atoms)>>,
    work: usize,
}

impl Test {
    pub fn passes(self, facts: Atoms) -> bool {
        !facts & self.present | facts & self.absent == 0
    }
}

impl Spelling {
    /// `None` if no rule changes a word fact, or if there are too many.
    pub fn of(survey: &Survey, setting: usize) -> Option<Self> {
        let place = &survey.settings.all[setting];
        let (script, mut alternatives, mut starts) = (place.script, Vec::new(), Vec::new());
        for (number, rule) in
            script.rules.iter().enumerate().filter(|it| survey.plays[setting].rules[it.0].is_some())
        {
            let paths = paths(script, rule.precondition)?;
            alternatives.extend(paths.iter().map(|path| Alternative::of(script, number, path)));
        }
        let mut followed: BTreeSet<u16> = (0..script.relations.len() as u16)
            .filter(|&it| survey.settings.is_the_scripts_own(script, it))
            .collect();
        for step in &script.start {
            let mut clause = Clause::of(script, &[]);
            for (pattern, is_added) in clause.changes(script, step) {
                match row(&pattern, &clause.constants).filter(|_| is_added && step.values.is_none())
                {
                    Some(row) => starts.push((pattern.relation, row)),
                    None => _ = followed.remove(&pattern.relation),
                }
            }
        }
        // A deferred change is followed only if nothing else can fire before it is made.
        let can_overlap = |rule: &Rule| rule.interrupt || rule.pauses || rule.calls();
        if place.seats > 1 || script.rules.iter().any(can_overlap) {
            let deferred = alternatives.iter().flat_map(|it| &it.changes[1]);
            deferred.for_each(|it| _ = followed.remove(&it.0.relation));
        }
        while let Some(relation) = alternatives.iter().find_map(|it| it.spoils(&followed)) {
            followed.remove(&relation);
        }

        let changed: BTreeSet<u16> = alternatives
            .iter()
            .flat_map(|it| it.changes.iter().flatten())
            .map(|it| it.0.relation)
            .collect();
        (!changed.is_disjoint(&followed)).then_some(())?;
        let mut spelling =
            Self { rows: followed.iter().map(|&it| (it, Vec::new())).collect(), ..Self::default() };
        for (relation, row) in starts.into_iter().filter(|it| followed.contains(&it.0)) {
            match changed.contains(&relation) {
                true => spelling.start |= spelling.bit(relation, row)?,
                false => spelling.rows.get_mut(&relation)?.push((row, 0)),
            }
        }
        // The moves are right once spelling them out has led to no new fact.
        let mut known = usize::MAX;
        while std::mem::replace(&mut known, spelling.atoms.len()) != spelling.atoms.len() {
            spelling.moves.clear();
            alternatives.iter().try_for_each(|it| spelling.add_moves(it))?;
        }
        spelling.moves.sort_unstable();
        spelling.moves.dedup();
        Some(spelling)
    }

    /// A `never` or `possible` row can be true only if one of these passes.
    pub fn tests_of(&mut self, script: &Script, row: Address) -> Option<Vec<Test>> {
        let mut tests = Vec::new();
        for path in paths(script, Some(row))? {
            tests.extend(self.matches(&Clause::of(script, &path))?.into_iter().map(|it| it.1));
        }
        tests.sort_unstable();
        tests.dedup();
        Some(tests)
    }

    fn add_moves(&mut self, Alternative { rule, clause, changes }: &Alternative) -> Option<()> {
        for (binding, test) in self.matches(clause)? {
            let (fire, finish) =
                (self.effect(&changes[0], &binding)?, self.effect(&changes[1], &binding)?);
            self.moves.push(Move { rule: *rule, test, fire, finish });
        }
        Some(())
    }

    fn effect(&mut self, changes: &[(Pattern, bool)], binding: &Binding) -> Option<Effect> {
        let mut effect = Effect::default();
        for (pattern, is_added) in changes {
            match is_added {
                _ if !self.rows.contains_key(&pattern.relation) => {}
                true => effect.added |= self.bit(pattern.relation, row(pattern, binding)?)?,
                false => {
                    effect.removed |= self.fitting(pattern, binding).fold(0, |all, bit| all | bit)
                }
            }
        }
        Some(effect)
    }

    /// `None` if it is new, and there is no bit left.
    fn bit(&mut self, relation: u16, row: Vec<Word>) -> Option<Atoms> {
        let rows = self.rows.get_mut(&relation)?;
        rows.iter().find(|it| it.0 == row).map(|it| it.1).or_else(|| {
            let bit = Atoms::checked_shl(1, self.atoms.len() as u32)?;
            self.atoms.push((relation, row.clone()));
            rows.push((row, bit));
            Some(bit)
        })
    }

    fn fitting(&self, pattern: &Pattern, binding: &Binding) -> impl Iterator<Item = Atoms> {
        self.rows[&pattern.relation]
            .iter()
            .filter(|it| fits(pattern, binding, &it.0))
            .map(|it| it.1)
    }

    /// `None` if it takes too long to list them.
    fn matches(&mut self, clause: &Clause) -> Option<Vec<(Binding, Test)>> {
        let is_followed = |it: &&(Pattern, bool)| self.rows.contains_key(&it.0.relation);
        let mut wanted: Vec<&Pattern> =
            clause.facts.iter().filter(is_followed).filter(|it| it.1).map(|it| &it.0).collect();
        let mut variables = clause
            .facts
            .iter()
            .flat_map(|it| it.0.args.iter().flatten())
            .chain(clause.pairs.iter().flat_map(|it| &it.0));
        let is_exact = clause.is_exact
            && clause.facts.iter().all(|it| is_followed(&it))
            && variables.all(|&it| it != 0);
        let mut found = vec![(clause.constants.clone(), Test { present: 0, absent: 0, is_exact })];
        while let Some((first, _)) = found.first()
            // The pattern with the least left open narrows the matches down soonest.
            && let Some(next) = (0..wanted.len()).min_by_key(|&at| unknowns(wanted[at], first))
        {
            let pattern = wanted.remove(next);
            let rows = &self.rows[&pattern.relation];
            self.work = Some(self.work + found.len() * rows.len()).filter(|&it| it <= MOST_WORK)?;
            let longer = found.iter().flat_map(|(binding, test)| {
                rows.iter().filter_map(move |(row, bit)| {
                    Some((
                        bind(pattern, binding, row)?,
                        Test { present: test.present | bit, ..*test },
                    ))
                })
            });
            found = longer.collect();
        }
        found.retain_mut(|(binding, test)| self.add_other_tests(clause, binding, test));
        Some(found)
    }

    /// Says whether they can be passed.
    fn add_other_tests(&self, clause: &Clause, binding: &Binding, test: &mut Test) -> bool {
        let mut can_pass = true;
        for &([one, other], are_same) in &clause.pairs {
            match binding[one].zip(binding[other]) {
                Some((one, other)) => can_pass &= (one == other) == are_same,
                None => test.is_exact = false,
            }
        }
        for (pattern, _) in
            clause.facts.iter().filter(|it| !it.1 && self.rows.contains_key(&it.0.relation))
        {
            if unknowns(pattern, binding) > 0 {
                test.is_exact = false;
                continue;
            }
            for bit in self.fitting(pattern, binding) {
                test.absent |= bit;
                can_pass &= bit != 0;
            }
        }
        can_pass
    }
}

impl Alternative {
    fn of(script: &Script, number: usize, path: &[Address]) -> Self {
        let (rule, mut clause) = (&script.rules[number], Clause::of(script, path));
        rule.prompt.iter().for_each(|prompt| clause.forget_slot(prompt.into));
        let changes = [&rule.fire, &rule.finish].map(|step| clause.changes(script, step));
        Self { rule: number, clause, changes }
    }

    /// A followed relation that it changes with a value that is neither written out nor from a followed fact.
    fn spoils(&self, followed: &BTreeSet<u16>) -> Option<u16> {
        let is_known = |&variable: &usize| {
            let mut sources =
                self.clause.facts.iter().filter(|it| it.1 && followed.contains(&it.0.relation));
            self.clause.constants[variable].is_some()
                || sources.any(|it| it.0.args.contains(&Some(variable)))
        };
        let mut changed = self.changes.iter().flatten().map(|it| &it.0);
        changed
            .find(|it| followed.contains(&it.relation) && !it.args.iter().flatten().all(is_known))
            .map(|it| it.relation)
    }
}

fn row(pattern: &Pattern, binding: &Binding) -> Option<Vec<Word>> {
    pattern.args.iter().map(|&arg| binding[arg?]).collect()
}

fn unknowns(pattern: &Pattern, binding: &Binding) -> usize {
    pattern.args.iter().flatten().filter(|&&it| binding[it].is_none()).count()
}

fn fits(pattern: &Pattern, binding: &Binding, row: &[Word]) -> bool {
    let known = pattern.args.iter().map(|&arg| binding[arg?]);
    known.zip(row).all(|(known, word)| known.is_none_or(|it| it == *word))
}

/// The binding with the pattern's variables as in a row, unless they are otherwise.
fn bind(pattern: &Pattern, binding: &Binding, row: &[Word]) -> Option<Binding> {
    let mut longer = fits(pattern, binding, row).then(|| binding.clone())?;
    let mut named = pattern.args.iter().zip(row).filter_map(|(arg, &word)| arg.zip(Some(word)));
    named.all(|(variable, word)| *longer[variable].get_or_insert(word) == word).then_some(longer)
}
