//! The tables that a search has changed, and which version of each the imagined facts show.

use rustc_hash::FxHashMap;

use crate::basics::draw::mix;
use crate::basics::value::Word;
use crate::format::v2::search::{Cost, Search, Table, Version, stretch};
use crate::format::{Relation, Scope};
use crate::machine::source::Imagined;
use crate::machine::view::SceneView;
use crate::program::goals::Goal;
use crate::state::facts::Facts;

/// The table that holds the actor's state, and then the means that are cooling down.
pub(super) const OWN: u32 = 0;

/// A demand's relation and arguments, whether that fact is to be there, and its estimate.
pub(super) type Wanted = (u16, Vec<Word>, bool, Cost);

pub(super) struct Tables<'a> {
    view: SceneView<'a>,
    goal: &'a Goal,
    pub facts: Imagined,
    /// The words of the table [`OWN`].
    pub own: Vec<Word>,
    /// By table.
    shown: Vec<Shown>,
    /// For each relation that has one holder only, its table. Others are in `by_holder`.
    by_relation: Vec<u32>,
    by_holder: FxHashMap<(u16, Word), u32>,
    demands: Vec<Wanted>,
    /// Those that the step being tried may have changed.
    pub touched: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Shown {
    /// The copy among the imagined facts, and the table in that. `None` if its holder is gone.
    place: Option<(usize, usize)>,
    version: u32,
    /// The version that the next situation wants.
    wanted: u32,
    has_demands: bool,
}

impl<'a> Tables<'a> {
    pub fn new(view: SceneView<'a>, goal: &'a Goal, state: u16, mut demands: Vec<Wanted>) -> Self {
        // Two demands that turn out to be for one fact must not count twice.
        demands.sort_unstable();
        demands.dedup_by(|later, first| (later.0, &later.1) == (first.0, &first.1));
        Self {
            view,
            goal,
            facts: Imagined::default(),
            own: vec![Word(state.into())],
            shown: Vec::new(),
            by_relation: vec![OWN; view.script.relations.len()],
            by_holder: FxHashMap::default(),
            demands,
            touched: Vec::new(),
        }
    }

    /// Takes up the tables of a search, or gives a new one its first.
    pub fn open(&mut self, search: &mut Search) {
        if search.tables.is_empty() {
            self.add(search, None, Word::NOTHING);
            for at in 0..self.demands.len() {
                let (relation, first) = (self.demands[at].0, self.demands[at].1.first().copied());
                let is_an_actors = self.view.script.relation(relation).scope == Scope::Actor;
                self.find(
                    search,
                    relation,
                    first.filter(|_| is_an_actors).unwrap_or(Word::NOTHING),
                );
            }
        }
        for number in self.shown.len()..search.tables.len() {
            self.show_table(search.tables[number], u32::MAX);
        }
    }

    /// Makes the imagined facts those of a situation.
    #[inline]
    pub fn show(&mut self, search: &Search, differences: &[u32]) {
        self.shown
            .iter_mut()
            .zip(&search.tables)
            .for_each(|(shown, table)| shown.wanted = table.first_version);
        for &version in differences {
            self.shown[search.versions[version as usize].table as usize].wanted = version;
        }
        for table in 0..self.shown.len() {
            let shown = &mut self.shown[table];
            if shown.version != shown.wanted {
                shown.version = shown.wanted;
                self.put_back(search, table as u32);
            }
        }
    }

    /// Undoes the step that has been tried.
    #[inline]
    pub fn undo(&mut self, search: &Search) {
        while let Some(table) = self.touched.pop() {
            self.put_back(search, table);
        }
    }

    /// The version that a table had before the step that is being tried.
    #[inline]
    pub fn version_before<'s>(&self, search: &'s Search, table: u32) -> &'s Version {
        &search.versions[self.shown[table as usize].version as usize]
    }

    /// A table that a step is about to change.
    #[inline]
    pub fn touch(
        &mut self,
        search: &mut Search,
        relation: u16,
        whose: Word,
    ) -> Option<(&mut Facts, usize)> {
        let table = self.find(search, relation, whose);
        let (copy, at) = self.shown[table as usize].place?;
        self.note_touched(table);
        Some((self.facts.copy_mut(copy), at))
    }

    #[inline]
    pub fn note_touched(&mut self, table: u32) {
        if !self.touched.contains(&table) {
            self.touched.push(table);
        }
    }

    /// The hash and the estimate of what a table holds now.
    #[inline]
    pub fn assess(&self, search: &Search, table: u32) -> (u64, Cost) {
        let (words, seed) =
            (self.words(table), u64::from(table).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let chain = |words: &[Word]| words.iter().fold(seed, |hash, word| mix(hash ^ word.0));
        let Some(number) = search.tables[table as usize].relation else { return (chain(words), 0) };
        let relation = self.view.script.relation(number);
        let rows = words.chunks_exact(relation.width());
        let hash = if self.goal.is_ordered[usize::from(number)] {
            chain(words)
        } else if relation.is_counter() {
            let unchanged = self.unchanged(relation);
            rows.filter(|row| row.last().copied() != unchanged)
                .fold(0u64, |sum, row| sum.wrapping_add(chain(row)))
        } else {
            rows.fold(0u64, |sum, row| sum.wrapping_add(chain(row)))
        };
        (
            hash,
            if self.shown[table as usize].has_demands { self.estimate(search, table) } else { 0 },
        )
    }

    /// Stores what a table holds now as a new version.
    pub fn store(&self, search: &mut Search, table: u32, (hash, estimate): (u64, Cost)) -> u32 {
        let (words, start) = (self.words(table), search.words.len() as u32);
        search.words.extend_from_slice(words);
        search.versions.push(Version {
            table,
            words: start..search.words.len() as u32,
            hash,
            estimate,
        });
        search.versions.len() as u32 - 1
    }

    #[inline]
    pub fn words(&self, table: u32) -> &[Word] {
        match self.shown[table as usize].place {
            Some((copy, at)) => self.facts.copied(copy).words(at),
            None if table == OWN => &self.own,
            None => &[],
        }
    }

    fn estimate(&self, search: &Search, table: u32) -> Cost {
        let (words, table) = (self.words(table), search.tables[table as usize]);
        let unmet = self.demands.iter().filter(|(relation, args, expected, _)| {
            is_about(table, *relation, args)
                && words
                    .chunks_exact(args.len().max(1))
                    .any(|row| row.iter().zip(args).all(|(a, b)| a == b))
                    != *expected
        });
        unmet.fold(0, |sum, demand| demand.3.saturating_add(sum))
    }

    /// A counter with this in its row is as one that has no row.
    fn unchanged(&self, relation: &Relation) -> Option<Word> {
        Word::number(relation.unchanged())
            .filter(|_| self.view.shared.need_rate(relation.name).is_none())
    }

    #[inline]
    fn find(&mut self, search: &mut Search, relation: u16, named: Word) -> u32 {
        let whose = Imagined::whose(self.view, self.view.script.relation(relation).scope, named);
        let known = match self.by_relation[usize::from(relation)] {
            OWN => None,
            first if search.tables[first as usize].whose == whose => Some(first),
            _ => self.by_holder.get(&(relation, whose)).copied(),
        };
        known.unwrap_or_else(|| self.add(search, Some(relation), whose))
    }

    /// No step has changed it yet, so it is in every situation as it is in the world.
    #[inline(never)]
    fn add(&mut self, search: &mut Search, relation: Option<u16>, whose: Word) -> u32 {
        let (number, first_version) = (search.tables.len() as u32, search.versions.len() as u32);
        search.tables.push(Table { relation, whose, first_version });
        self.show_table(search.tables[number as usize], first_version);
        self.store(search, number, self.assess(search, number));
        search.work += self.words(number).len() / 8;
        number
    }

    fn show_table(&mut self, table: Table, version: u32) {
        let (script, number) = (self.view.script, self.shown.len() as u32);
        let place = table.relation.and_then(|relation| {
            match &mut self.by_relation[usize::from(relation)] {
                first @ &mut OWN => *first = number,
                _ => _ = self.by_holder.insert((relation, table.whose), number),
            }
            let scope = script.relation(relation).scope;
            let copy = self.facts.copy(self.view, scope, table.whose)?;
            let (facts, label) = (self.facts.copy_mut(copy), script.labels[usize::from(relation)]);
            let at = if scope == Scope::Scene { relation.into() } else { facts.find_or_add(label) };
            (facts.label(at) == label).then_some((copy, at))
        });
        let has_demands =
            self.demands.iter().any(|(relation, args, ..)| is_about(table, *relation, args));
        self.shown.push(Shown { place, version, wanted: version, has_demands });
    }

    #[inline]
    fn put_back(&mut self, search: &Search, table: u32) {
        let words = stretch(&search.words, &self.version_before(search, table).words);
        match self.shown[table as usize].place {
            Some((copy, at)) => self.facts.copy_mut(copy).replace(at, words),
            None if table == OWN => words.clone_into(&mut self.own),
            None => {}
        }
    }
}

/// Whether a fact would be in a table. Only an actor's table is anybody's, since no demand is from afar.
fn is_about(table: Table, relation: u16, args: &[Word]) -> bool {
    table.relation == Some(relation)
        && (table.whose == Word::NOTHING
            || (table.whose.as_actor().is_some() && args.first() == Some(&table.whose)))
}
