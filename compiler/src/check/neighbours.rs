//! What the scripts of a build do to each other. Routines and places are written apart, but play together.

use loiter_runtime::bytecode::{Kind, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use super::RoleSet;
use super::questions::Reading;
use crate::ir::{Action, Change, Edit, RelationId, Role, Script};
use crate::names::Word;
use crate::table::{Column, Document};

/// How much of the game the scripts at hand are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Coverage {
    /// All that was asked for has compiled.
    #[default]
    Whole,
    /// Some are broken or left out. If any of those visits a place, it could be any place.
    Part { has_visitors: bool },
}

/// It is empty unless some script has lives.
#[derive(Default)]
pub(super) struct Neighbours<'a> {
    coverage: Coverage,
    /// Of the scripts that nothing includes, how many are routines and how many are for places.
    routines: usize,
    places: usize,
    /// The scripts of places, by each offer that they make and under `None`.
    makers: FxHashMap<Option<Word>, Vec<&'a Script>>,
    /// The roles of places, by name.
    roles: FxHashMap<Word, Vec<&'a Role>>,
    pub actions: FxHashSet<Word>,
    /// The events that some condition reads, each with its number of arguments.
    pub heard: FxHashSet<(Word, usize)>,
    /// For each name that outlasts a scene, what rules do to it.
    changes: FxHashMap<Word, Vec<(&'a Script, &'a Change)>>,
    /// For each such name, a bit for each argument that a stage takes for a place.
    place_arguments: FxHashMap<Word, u16>,
    /// The roles that visitors may be called away from. `None` stands for any.
    left_early: FxHashSet<Option<Word>>,
}

impl<'a> Neighbours<'a> {
    /// Each script comes with whether it is one that nothing includes.
    pub fn of(scripts: &[(&'a Script, bool)], coverage: Coverage) -> Self {
        let mut all = Self { coverage, ..Self::default() };
        if coverage == (Coverage::Part { has_visitors: true }) {
            all.left_early.insert(None);
        }
        if scripts.iter().any(|(script, _)| script.lives.are_used) {
            for &(script, is_outermost) in scripts {
                all.routines += usize::from(is_outermost && script.lives.is_routine);
                all.places += usize::from(is_outermost && script.is_for_a_place());
                all.take_in(script);
            }
        }
        all
    }

    /// Whether the places to which a script sends its actors can be expected among these.
    pub fn has_places_for(&self, script: &Script) -> bool {
        self.is_whole() && self.places > usize::from(script.is_for_a_place())
    }

    /// Whether no script that plays together with this one seems to be missing.
    pub fn has_all_around(&self, script: &Script) -> bool {
        let has_guests =
            script.lives.is_routine || self.routines > 0 || script.lives.offers.is_empty();
        let has_places = self.has_places_for(script) || !script.goes_to_places();
        self.is_whole() && has_guests && has_places
    }

    /// Whether the scripts that would hear a signal can be expected among these.
    pub fn has_listeners(&self) -> bool {
        self.is_whole() && self.routines + self.places > 1
    }

    pub fn is_whole(&self) -> bool {
        self.coverage == Coverage::Whole
    }

    /// With no offer, the scripts of all places.
    pub fn makers(&self, offer: Option<Word>) -> &[&'a Script] {
        self.makers.get(&offer).map_or(&[], Vec::as_slice)
    }

    pub fn offers(&self) -> impl Iterator<Item = Word> {
        self.makers.keys().flatten().copied()
    }

    pub fn roles_named(&self, name: Word) -> &[&'a Role] {
        self.roles.get(&name).map_or(&[], Vec::as_slice)
    }

    pub fn changes_to(&self, name: Word) -> &[(&'a Script, &'a Change)] {
        self.changes.get(&name).map_or(&[], Vec::as_slice)
    }

    pub fn is_declared_a_place(&self, name: Word, position: usize) -> bool {
        self.place_arguments.get(&name).is_some_and(|bits| u64::from(*bits) >> position & 1 == 1)
    }

    /// Whether a fact is changed from afar, or both by a routine and by another script.
    pub fn is_changed_elsewhere(&self, script: &Script, relation: RelationId) -> bool {
        const MOST_CHANGES: usize = 256;
        let changes = self.changes_to(script.relations[relation].name);
        changes.iter().take(MOST_CHANGES).any(|&(other, change)| {
            let has_a_routine = script.lives.is_routine || other.lives.is_routine;
            change.place.is_some()
                || (has_a_routine && !script.precedence.contains_key(&change.spot.cell.origin))
        }) || changes.len() > MOST_CHANGES
    }

    /// The roles of a place from which the rule that brought an actor may take it away again.
    pub fn called_away(&self, script: &Script) -> RoleSet {
        // A place that makes offers expects visitors, even if it is checked without them.
        let has_unknown_visitors = !script.lives.offers.is_empty() && self.routines == 0;
        match script.lives.is_routine {
            true => 0,
            false if has_unknown_visitors || self.left_early.contains(&None) => RoleSet::MAX,
            false => (script.roles.iter().enumerate())
                .filter(|(_, role)| self.left_early.contains(&Some(role.name)))
                .fold(0, |set, (role, _)| set | 1 << role),
        }
    }

    fn take_in(&mut self, script: &'a Script) {
        if !script.lives.is_routine {
            let offers = script.lives.offers.iter().map(|offer| Some(offer.0));
            offers
                .chain([None])
                .for_each(|offer| self.makers.entry(offer).or_default().push(script));
            script
                .roles
                .iter()
                .for_each(|role| self.roles.entry(role.name).or_default().push(role));
        }
        for relation in
            script.relations.iter().filter(|it| script.lives.are_used && it.place_arguments != 0)
        {
            *self.place_arguments.entry(relation.name).or_default() |= relation.place_arguments;
        }
        let of_rules = script.rules.iter().flat_map(|rule| rule.changes());
        for change in of_rules.chain(script.start.iter().map(|row| &row.content)) {
            let relation = &script.relations[change.relation];
            if relation.scope != Scope::Scene && !matches!(change.edit, Edit::Appraise { .. }) {
                self.changes.entry(relation.name).or_default().push((script, change));
            }
        }
        let readings =
            script.rules.iter().map(Reading::of_rule).chain([Reading::of(script.conditions())]);
        let read = readings
            .flat_map(|it| it.questions)
            .filter_map(|it| Some(&script.relations[it.fact()?.0]));
        self.heard.extend(read.filter(|it| it.kind == Kind::Event).map(|it| (it.name, it.arity)));
        // A scene's closing ends the visits that are made from it.
        let mut is_interrupted = !script.lives.is_routine;
        for rule in &script.rules {
            let ends = is_interrupted
                || rule.is_nested()
                || rule.during.is_some()
                || rule.until.is_some()
                || rule.only_while.is_some();
            self.actions.extend(rule.played());
            for action in rule.actions() {
                if let (Action::Visit(_, role), true) = (action, ends) {
                    self.left_early.insert(role.as_ref().and_then(|role| role.value.symbol()));
                }
            }
            // Only an interrupt ends a chance meeting.
            if is_interrupted && !rule.open_to.is_empty() {
                self.left_early.insert(None);
            }
            is_interrupted |= rule.interrupt && !rule.has_only_effects();
        }
    }
}

/// Whether a script that need not compile seems to send actors to places.
pub(crate) fn has_visitors(document: &Document) -> bool {
    let mut cells = document.records().flat_map(|record| &record.cells);
    cells.any(|(column, cell)| match column {
        Column::Action => cell.text.to_lowercase().contains(".visit"),
        _ => *column == Column::OpenTo,
    })
}

impl Script {
    /// Declarations or lines alone make no place.
    fn is_for_a_place(&self) -> bool {
        let has_roles = self.roles.iter().any(|role| role.spot.cell.row > 0);
        !self.lives.is_routine
            && (has_roles || !self.rules.is_empty() || !self.lives.offers.is_empty())
    }

    pub(super) fn goes_to_places(&self) -> bool {
        self.rules.iter().any(|rule| rule.visits().next().is_some() || !rule.open_to.is_empty())
    }
}
