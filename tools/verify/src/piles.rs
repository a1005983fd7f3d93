//! How many of the game's events of one name a proof must let wait at once.

use loiter_project::code::cell_entries;
use loiter_project::stage::{Deed, Stage};
use loiter_runtime::Name;
use loiter_runtime::bytecode::{Edit, Instruction, Kind, Rule, Script};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::sorting::Shelf;
use crate::thresholds::most_events;

/// For each name, the most that a stage raises for one holder. An event that repeats counts once.
pub(crate) struct Piles(FxHashMap<Name, Pile>);

#[derive(Clone, Copy, Default)]
struct Pile {
    in_one_step: usize,
    in_all: usize,
}

impl Piles {
    pub fn of(stage: &Stage) -> Self {
        // One that repeats, or is among the first facts, has no time, since it may fall together with any other.
        let mut times = FxHashMap::<(Shelf, Name), Vec<Option<f64>>>::default();
        for cue in &stage.cues {
            let Deed::Raise(choices) = &cue.deed else { continue };
            let raised: FxHashSet<_> = choices.iter().map(|it| (Shelf::of(it), it.name)).collect();
            for key in raised {
                times.entry(key).or_default().push(cue.time.filter(|_| cue.every.is_none()));
            }
        }
        let entries =
            stage.actors.iter().enumerate().filter(|(index, actor)| actor.first == *index);
        for fact in stage.facts.iter().chain(entries.flat_map(|it| &it.1.profile.facts)) {
            times.entry((Shelf::of(fact), fact.name)).or_default().push(None);
        }
        let mut piles = FxHashMap::<Name, Pile>::default();
        for ((_, name), all) in times {
            let mut once: Vec<f64> = all.iter().flatten().copied().collect();
            once.sort_by(f64::total_cmp);
            let from =
                |first: usize| once.partition_point(|&it| it < once[first] + stage.step) - first;
            let together = (0..once.len()).map(from).max().unwrap_or(0) + all.len() - once.len();
            let pile = piles.entry(name).or_default();
            (pile.in_one_step, pile.in_all) =
                (pile.in_one_step.max(together), pile.in_all.max(all.len()));
        }
        Self(piles)
    }

    /// A larger pile costs the search states, so it takes only as many as come together, or as could break something.
    pub fn to_search(&self, scripts: &[&Script], inputs: &FxHashSet<Name>) -> usize {
        let events =
            scripts.iter().flat_map(|&script| events_of(script).map(move |it| (script, it)));
        let piles = events.filter(|(_, (_, name))| inputs.contains(name));
        piles
            .map(|(script, (event, name))| {
                self.pile(name).in_one_step.max(told_apart(script, event))
            })
            .max()
            .unwrap_or(0)
    }

    /// A long action can leave them all waiting.
    pub fn to_reason(&self, script: &Script) -> usize {
        events_of(script).map(|(_, name)| self.pile(name).in_all).max().unwrap_or(0)
    }

    fn pile(&self, name: Name) -> Pile {
        self.0.get(&name).copied().unwrap_or_default()
    }
}

/// How many cells of the scripts add one of these events themselves. What they add must leave room for the game's.
pub(crate) fn own_additions(scripts: &[&Script], inputs: &FxHashSet<Name>) -> usize {
    let of_script = |script: &&Script| {
        let added = script.changes.iter().filter(|change| change.edit == Edit::Add);
        let added = added.map(|change| &script.relations[usize::from(change.relation)]);
        added.filter(|it| it.kind == Kind::Event && inputs.contains(&it.name)).count()
    };
    scripts.iter().map(of_script).max().unwrap_or(0)
}

fn events_of(script: &Script) -> impl Iterator<Item = (u16, Name)> {
    let events = (0..).zip(&script.relations).filter(|it| it.1.kind == Kind::Event);
    events.map(|(number, relation)| (number, relation.name))
}

/// The most of an event that a script could tell from one fewer: those that one cell tests, or that it counts.
fn told_apart(script: &Script, event: u16) -> usize {
    let changes = |rule: &Rule| {
        let spans = [rule.fire, rule.finish].map(|step| [step.removals, step.additions]);
        spans.into_iter().flatten().flat_map(|span| &script.changes[span.range()])
    };
    let mut is_counted = script.rules.iter().any(|rule| {
        changes(rule).any(|it| it.relation == event)
            && changes(rule).any(|it| matches!(it.edit, Edit::Increase(_) | Edit::Decrease(_)))
    });
    let mut most = 0;
    for entry in cell_entries(script) {
        let (mut tests, mut counts_until) = (0, entry);
        for (at, instruction) in script.code_from(entry) {
            if let Instruction::Count { end, .. } = instruction {
                counts_until = counts_until.max(end);
            } else if instruction.relation() == Some(event) {
                tests += 1;
                is_counted |= at < counts_until;
            }
        }
        most = most.max(tests);
    }
    if is_counted { most.max(most_events(script)) } else { most }
}
