//! What is known of a subject apart from its search.

use loiter_project::Production;
use loiter_runtime::Name;
use rustc_hash::FxHashMap;

use crate::finding::{Finding, Witness};
use crate::play::{Played, Sighted};
use crate::property::Property;
use crate::reasoning::Proved;
use crate::steps::Sighting;

pub(crate) struct Evidence<'e> {
    pub production: &'e Production,
    /// None for a routine.
    pub locations: &'e [usize],
    /// By script.
    pub proved: &'e FxHashMap<Name, Proved>,
    pub played: &'e Played,
    /// Whether the size of the cast was asked for.
    pub has_a_chosen_cast: bool,
}

impl Evidence<'_> {
    /// Whether reasoning has ruled out what a finding is about.
    pub fn rules_out(&self, finding: &Finding) -> bool {
        rules_out(&self.proved[&finding.script], finding)
    }

    /// Whether reasoning has shown that a rule cannot fire, or that a state cannot be entered.
    pub fn is_impossible(&self, sighting: Sighting) -> bool {
        match sighting {
            Sighting::Fired(site) => self.proved[&site.script].impossible.contains(&site),
            Sighting::Entered(script, state) => self.proved[&script].unreachable.contains(&state),
            Sighting::Fault(..) | Sighting::Possible(..) => false,
        }
    }

    /// The earliest time that play showed something here.
    pub fn first(&self, sighting: Sighting) -> Option<&Sighted> {
        let is_here =
            |it: &&Sighted| it.location.is_none_or(|at| self.locations.binary_search(&at).is_ok());
        self.played
            .sightings
            .get(&sighting)?
            .values()
            .filter(is_here)
            .min_by_key(|it| (it.time, it.seed, it.location))
    }

    pub fn witness(&self, sighted: &Sighted) -> Witness {
        let mut production = self.production.clone();
        (production.stage.seed, production.stage.seconds) =
            (sighted.seed, sighted.time as f64 / 1e6);
        Witness { production, actions: None, location: sighted.location }
    }
}

pub(crate) fn rules_out(proved: &Proved, finding: &Finding) -> bool {
    match finding.property {
        Property::Never | Property::Possible => {
            finding.site.is_some_and(|site| proved.impossible.contains(&site))
        }
        property => proved.properties.contains(&property),
    }
}
