//! Gives each written rule a key, which it keeps through saves that move, rename or edit it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

use loiter_project::Production;
use loiter_runtime::{Name, Site, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};

/// By script and rule number.
type Keys = FxHashMap<(Name, u16), usize>;

#[derive(Default)]
pub struct RuleKeys {
    builds: Vec<(Arc<Symbols>, Keys)>,
    /// Those of the latest build, from the top of each sheet.
    latest: Vec<Written>,
    given: usize,
}

/// A rule as it stands in a sheet, however many scripts include it.
#[derive(Default)]
struct Written {
    key: Option<usize>,
    title: String,
    sheet: (String, Option<String>),
    name: Option<String>,
    cells: BTreeSet<String>,
    /// The roles and states that it is for.
    scope: BTreeSet<(Name, Option<Name>)>,
    /// Each script that has it, and its number there.
    uses: Vec<(Name, u16)>,
}

impl RuleKeys {
    pub fn add(&mut self, production: &Production) {
        let mut rules = written_rules(production);
        inherit_keys(&self.latest, &mut rules);
        let mut keys = FxHashMap::default();
        for rule in &mut rules {
            self.given += usize::from(rule.key.is_none());
            let key = *rule.key.get_or_insert(self.given);
            keys.extend(rule.uses.iter().map(|&it| (it, key)));
        }
        self.builds.push((production.symbols.clone(), keys));
        self.latest = rules;
    }

    /// That of the rule to which a cell belongs.
    pub fn of(&self, symbols: &Arc<Symbols>, site: Site) -> Option<String> {
        let (_, keys) = self.builds.iter().rfind(|build| Arc::ptr_eq(&build.0, symbols))?;
        let rule = symbols.script(site.script)?.cells.get(site.cell as usize)?.rule?;
        keys.get(&(site.script, rule)).map(usize::to_string)
    }

    /// By key, for the latest build.
    pub fn titles(&self) -> BTreeMap<String, String> {
        self.latest.iter().filter_map(|it| Some((it.key?.to_string(), it.title.clone()))).collect()
    }
}

fn written_rules(production: &Production) -> Vec<Written> {
    let mut written = BTreeMap::<_, Written>::new();
    for script in production.program.images() {
        let Some(symbols) = production.symbols.script(script.name) else { continue };
        let mut own: Vec<(u32, Written)> =
            script.rules.iter().map(|_| Default::default()).collect();
        for (number, cell) in (0..).zip(&symbols.cells) {
            let Some(rule) = cell.rule.map(usize::from).filter(|&it| it < own.len()) else {
                continue;
            };
            own[rule].0 = own[rule].0.max(cell.row);
            // In the text form, a rule's own cell is the line with its name.
            if cell.column.is_some() || script.rules[rule].cell != number {
                own[rule].1.cells.insert(cell.text.clone());
            }
        }
        for (number, role) in script.roles.iter().enumerate() {
            let states = (0..).zip(&script.states).map(|(state, &name)| (Some(state), Some(name)));
            for (state, name) in states.chain([(None, None)]) {
                for &rule in script.rules_for(number, state) {
                    own[usize::from(rule)].1.scope.insert((role.name, name));
                }
            }
        }
        for ((number, rule), (last_row, own)) in (0..).zip(&script.rules).zip(own) {
            let Some(cell) = production.symbols.cell(Site::new(script.name, rule.cell)) else {
                continue;
            };
            let sheet = (cell.file.to_owned(), cell.sheet.map(str::to_owned));
            let whole = written.entry((sheet.clone(), last_row)).or_default();
            (whole.sheet, whole.name) = (sheet, cell.rule.map(str::to_owned));
            whole.title = whole.name.clone().unwrap_or_else(|| cell.to_string());
            whole.cells.extend(own.cells);
            whole.scope.extend(own.scope);
            whole.uses.push((script.name, number));
        }
    }
    written.into_values().collect()
}

/// The surest likenesses are tried first.
fn inherit_keys(old: &[Written], new: &mut [Written]) {
    let filled = |it: &Written| (!it.cells.is_empty()).then(|| it.cells.clone());
    pair(old, new, |it| {
        Some((it.sheet.clone(), it.name.clone(), it.cells.clone(), it.scope.clone()))
    });
    pair(old, new, |it| Some((it.sheet.clone(), it.name.clone()?, it.scope.clone())));
    pair(old, new, |it| Some((it.name.clone(), filled(it)?, it.sheet.clone())));
    pair(old, new, |it| Some((filled(it)?, it.scope.clone())));
    pair(old, new, |it| Some((it.name.clone()?, filled(it)?)));
    pair_edited(old, new);
}

fn unclaimed<'a>(
    old: &'a [Written],
    new: &[Written],
) -> impl Iterator<Item = &'a Written> + use<'a> {
    let taken: FxHashSet<_> = new.iter().map(|it| it.key).collect();
    old.iter().filter(move |it| !taken.contains(&it.key))
}

/// Pairs those that are alike in one respect, from the top.
fn pair<T: Hash + Eq>(
    old: &[Written],
    new: &mut [Written],
    respect: impl Fn(&Written) -> Option<T>,
) {
    let mut waiting = FxHashMap::<T, VecDeque<_>>::default();
    for rule in unclaimed(old, new) {
        respect(rule).into_iter().for_each(|it| waiting.entry(it).or_default().extend(rule.key));
    }
    for rule in new.iter_mut().filter(|it| it.key.is_none()) {
        rule.key = respect(rule).and_then(|it| waiting.get_mut(&it)?.pop_front());
    }
}

/// An edited rule has most of its cells still, or else stands between the same two neighbours.
fn pair_edited(old: &[Written], new: &mut [Written]) {
    const MOST_COMPARED: usize = 300;
    let mut left: Vec<&Written> = unclaimed(old, new).take(MOST_COMPARED).collect();
    let neighbours = |all: &[Written], at: usize| {
        [at.checked_sub(1), Some(at + 1)].map(|at| Some(all.get(at?)?.key))
    };
    for is_by_cells in [true, false] {
        for at in 0..new.len() {
            let (rule, around) = (&new[at], neighbours(new, at));
            let is_it = |other: &&Written| {
                let shared = other.cells.intersection(&rule.cells).count();
                let is_in_its_place = || {
                    let was = old.iter().position(|it| it.key == other.key);
                    other.name == rule.name && was.map(|was| neighbours(old, was)) == Some(around)
                };
                other.sheet == rule.sheet
                    && match is_by_cells {
                        true => {
                            other.scope == rule.scope
                                && 2 * shared > other.cells.len().max(rule.cells.len())
                        }
                        false => is_in_its_place(),
                    }
            };
            if let Some(found) = rule.key.is_none().then(|| left.iter().position(is_it)).flatten() {
                new[at].key = left.remove(found).key;
            }
        }
    }
}
