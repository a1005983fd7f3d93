//! Finds what the search cannot follow: routines, and every location that lives can touch.
//!
//! The search plays one location alone, so it would miss what comes from outside. It could then prove what
//! is false, or find an actor waiting for ever for a delivery that does come. So such a location gets no
//! search at all.

mod code;
mod staging;

use loiter_project::Production;
use loiter_runtime::bytecode::Script;
use loiter_runtime::{Name, Site};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::sorting::Sorted;
use crate::{Finding, Property, Verdict};
use code::Reaches;
use staging::Staging;

/// A routine, or a location and the others like it, of which nothing can be proved.
pub struct Unexplored<'a> {
    /// Its scripts, and their symbols.
    pub production: &'a Production,
    /// `None` for a routine.
    pub location: Option<&'a str>,
    /// How many more locations have the same scripts and the same reason.
    pub alike: usize,
    scripts: Vec<&'a Script>,
    reason: String,
}

/// All the ways in which lives reach into the locations of one stage.
pub(crate) struct Lives<'a> {
    production: &'a Production,
    reaches: Reaches<'a>,
    staging: Staging<'a>,
}

impl<'a> Unexplored<'a> {
    /// All that [`Subject::all_of`](crate::Subject::all_of) leaves out.
    pub fn all_of(production: &'a Production) -> Vec<Self> {
        let routines = production.played_scripts().into_iter().filter(|it| it.lives.is_routine);
        let routines = routines.map(|script| {
            let site = script.cell_about_lives().map(|cell| Site::new(script.name, cell));
            let reason = match site.map(|site| production.describe_site(site)) {
                Some(cell) => {
                    format!("{cell} is in a routine, and the search does not follow those")
                }
                None => "the search does not follow routines".into(),
            };
            Self { production, location: None, alike: 0, scripts: vec![script], reason }
        });
        let (mut all, mut by_likeness) = (routines.collect::<Vec<_>>(), FxHashMap::default());
        let (sorted, lives) = (Sorted::of(production), Lives::of(production));
        for (index, place) in production.stage.locations.iter().enumerate() {
            let scripts = sorted.scripts_at(index);
            let Some(reason) = lives.touching(index, &scripts) else { continue };
            let first = *by_likeness.entry((&place.scripts, reason.clone())).or_insert(all.len());
            match all.get_mut(first) {
                Some(known) => known.alike += 1,
                None => all.push(Self {
                    production,
                    location: Some(&place.name),
                    alike: 0,
                    scripts,
                    reason,
                }),
            }
        }
        all
    }

    /// Every property of each of its scripts. All are unknown.
    pub fn findings(&self) -> Vec<Finding> {
        use Property::{
            Deadlock, Fault, Never, Possible, Spinning, Stuck, UnfiredRule, UnreachableState,
        };
        let mut findings = Vec::new();
        for script in &self.scripts {
            let site = |entry| Some(Site::new(script.name, script.cell_at(entry)));
            let rows = (script.never.iter().map(|&entry| (Never, site(entry))))
                .chain(script.possible.iter().map(|&entry| (Possible, site(entry))));
            let others = [Deadlock, Stuck, Spinning, Fault, UnreachableState, UnfiredRule];
            findings.extend(rows.chain(others.map(|it| (it, None))).map(|(property, site)| {
                Finding {
                    site,
                    reason: Some(self.reason.clone()),
                    ..Finding::new(script.name, property, Verdict::Unknown)
                }
            }));
        }
        findings
    }
}

impl<'a> Lives<'a> {
    pub fn of(production: &'a Production) -> Self {
        Self { production, reaches: Reaches::of(production), staging: Staging::of(production) }
    }

    /// Why a location with these scripts cannot be searched, if lives can touch it.
    pub fn touching(&self, location: usize, scripts: &[&Script]) -> Option<String> {
        let at = |(site, what): (Site, String)| {
            format!("{} {what}", self.production.describe_site(site))
        };
        if let Some(own) = scripts.iter().find_map(|script| self.reaches.own_use(script)) {
            return Some(at(own));
        }
        let first = scripts.first()?;
        let (reads, offers) = (names_read(scripts), self.offers(location, scripts));
        let named_by = self.staging.facts_naming(location);
        let is_known = self.production.stage.is_improvised
            || !named_by.is_empty()
            || self.reaches.can_find(&offers);
        (self.reaches.visit(&offers, named_by).filter(|_| is_known))
            .or_else(|| self.reaches.meeting(&offers))
            .or_else(|| self.reaches.delivery(&reads).filter(|_| is_known))
            .map(at)
            .or_else(|| self.staging.touching(location, scripts, &reads))
            .or_else(|| self.invitation(first))
    }

    fn offers(&self, location: usize, scripts: &[&Script]) -> Vec<Name> {
        let declared = scripts.iter().flat_map(|script| &script.lives.offers);
        declared.chain(&self.production.stage.locations[location].offers).copied().collect()
    }

    /// Without a stage, nothing says that those whom a script invites stay away.
    fn invitation(&self, script: &Script) -> Option<String> {
        let offer = script.lives.offers.first().filter(|_| self.production.stage.is_improvised)?;
        let [script, offer] = [script.name, *offer].map(|name| self.production.name(name));
        Some(format!(
            "`{script}` declares `offers {offer}`, and the search does not follow visitors. \
             To verify it without them, give it a stage"
        ))
    }
}

/// The facts and counters that any of them asks about.
fn names_read(scripts: &[&Script]) -> FxHashSet<Name> {
    let mut names = FxHashSet::default();
    for script in scripts {
        let relations = script.code.iter().filter_map(|instruction| instruction.relation());
        names.extend(relations.map(|relation| script.relations[usize::from(relation)].name));
    }
    names
}
