//! Finds the locations that lives can touch, which the search cannot follow.
//!
//! The search plays one location alone, so it would miss what comes from outside. It could then prove what
//! is false, or find an actor waiting for ever for a delivery that does come. So such a location is left to
//! reasoning and play.

mod code;
mod staging;

use loiter_project::Production;
use loiter_runtime::bytecode::Script;
use loiter_runtime::{Name, Site};
use rustc_hash::FxHashSet;

use code::Reaches;
use staging::Staging;

use crate::signals::relations_read;

/// All the ways in which lives reach into the locations of one stage.
pub(crate) struct Lives<'a> {
    production: &'a Production,
    reaches: Reaches<'a>,
    staging: Staging<'a>,
    /// Why no location at all can be searched.
    everywhere: Option<String>,
}

impl<'a> Lives<'a> {
    pub fn of(production: &'a Production) -> Self {
        let fails = production.program.images().find(|script| !script.lives.rates.is_empty());
        let fails = fails.map(|script| {
            let name = production.name(script.name);
            format!("`{name}` declares `fails` or `pace`, and the search does not follow those")
        });
        let walls = (!production.stage.walls.is_empty())
            .then(|| "the stage has walls, and the search does not follow paths".into());
        let everywhere = fails.or(walls);
        let (reaches, staging) = (Reaches::of(production), Staging::of(production));
        Self { production, reaches, staging, everywhere }
    }

    /// Why a location with these scripts cannot be searched, if lives can touch it.
    pub fn touching(&self, location: usize, scripts: &[&Script]) -> Option<String> {
        if self.everywhere.is_some() {
            return self.everywhere.clone();
        }
        let at = |(site, what): (Site, String)| {
            format!("{} {what}", self.production.describe_site(site))
        };
        if let Some(own) = scripts.iter().find_map(|script| self.reaches.own_use(script)) {
            return Some(at(own));
        }
        let first = scripts.first()?;
        let reads: FxHashSet<Name> =
            scripts.iter().flat_map(|script| relations_read(script)).map(|it| it.name).collect();
        let offers = self.offers(location, scripts);
        let named_by = self.staging.facts_naming(location);
        let is_known = self.production.stage.is_improvised
            || !named_by.is_empty()
            || self.reaches.can_find(&offers);
        (self.reaches.visit(&offers, named_by).filter(|_| is_known))
            .or_else(|| self.reaches.meeting(&offers))
            .or_else(|| self.reaches.delivery(&reads).filter(|_| is_known))
            .or_else(|| self.reaches.news(&reads))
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
