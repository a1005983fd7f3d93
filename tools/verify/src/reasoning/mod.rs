//! Proves what it can from the scripts themselves, for a stage's whole cast and any number of faults.
//!
//! Each part allows all that a run can do, and more. So it may fail to prove what is true, but never the reverse.

mod causes;
mod certainties;
mod chains;
mod clauses;
mod delays;
mod effort;
mod focus;
mod grounding;
mod helpers;
mod paths;
mod quotas;
mod reading;
mod senses;
mod settings;
mod situations;
mod sizes;
mod spelling;
mod standstill;
mod survey;
mod tables;
mod values;
mod ways_on;
mod word_facts;

use std::cell::OnceCell;

use loiter_project::Production;
use loiter_runtime::bytecode::{Address, CLOSING, Rule, Script};
use loiter_runtime::{FaultKind, Name, Site};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bounds::Bounds;
use crate::piles::Piles;
use crate::property::Property;
use quotas::Quotas;
use settings::{Settings, has_rules};
use sizes::Sizes;
use survey::Survey;
use ways_on::WaysOn;
pub(crate) use word_facts::Route;
use word_facts::WordFacts;

pub(crate) struct Reasoning<'a> {
    survey: Survey<'a>,
    quotas: Quotas,
    piles: Piles,
    /// By script and kind of location: the setting, and what is proved of it.
    proved: FxHashMap<(Name, Option<usize>), (usize, OnceCell<Proved>)>,
}

/// What is sure of one script. By default, nothing is.
#[derive(Clone, Default)]
pub(crate) struct Proved {
    /// Of those that have no row.
    pub properties: Vec<Property>,
    /// The `never` and `possible` rows that cannot be true, and the rules that cannot fire.
    pub impossible: FxHashSet<Site>,
    pub unreachable: FxHashSet<Name>,
    /// The states of a routine in which no rule can fire.
    pub dead_ends: Vec<Name>,
    /// A bit for each role whose actors always have something to do.
    pub going_on: u64,
    /// The only faults that there can be, in order.
    pub risks: Option<Vec<(Site, FaultKind)>>,
    /// The only sums whose result could be a huge number of seconds.
    pub huge: Option<FxHashSet<Address>>,
    /// A cell with a wait or a cooldown that could outlast the clock.
    pub endless: Option<u32>,
    /// The facts of which there may come to be too many, each with a cell that adds one.
    pub growing: Vec<(Name, Site)>,
    /// For some of the `possible` rows. No run to one is shorter than its route.
    pub routes: FxHashMap<Address, Route>,
}

impl<'a> Reasoning<'a> {
    /// `None` if the stage is too large for it.
    pub fn of(production: &'a Production) -> Option<Self> {
        let survey = Survey::of(Settings::of(production))?;
        let settings = survey.settings.all.iter().enumerate();
        let proved =
            settings.map(|(number, it)| ((it.script.name, it.kind), (number, OnceCell::new())));
        let (quotas, piles) = (Quotas::of(&survey), Piles::of(&production.stage));
        Some(Self { proved: proved.collect(), quotas, piles, survey })
    }

    /// What is sure of a script at all of some locations, or with none of a routine.
    pub fn proved(&self, script: &Script, locations: &[usize], bounds: &Bounds) -> Proved {
        let mut kinds: Vec<_> =
            locations.iter().map(|&at| Some(self.survey.settings.kind_of[at])).collect();
        kinds.extend(locations.is_empty().then_some(None));
        kinds.sort_unstable();
        kinds.dedup();
        let of_kind = |kind| {
            let known = self.proved.get(&(script.name, kind));
            known
                .map(|(setting, proved)| {
                    proved.get_or_init(|| self.prove(*setting, bounds)).clone()
                })
                .unwrap_or_default()
        };
        kinds.into_iter().map(of_kind).reduce(Proved::shared_with).unwrap_or_default()
    }

    fn prove(&self, setting: usize, bounds: &Bounds) -> Proved {
        let (survey, play) = (&self.survey, &self.survey.plays[setting]);
        let place = &survey.settings.all[setting];
        let most_events = bounds.most_events.max(self.piles.to_reason(place.script));
        let sizes = Sizes::of(survey, &self.quotas, setting, most_events);
        let (script, site) = (place.script, |cell| Site::new(place.script.name, cell));
        let limits = sizes.risks();
        let word_facts = WordFacts::of(survey, setting, bounds.most_bytes).unwrap_or_default();
        let mut risks: Vec<_> =
            play.risks.union(&limits).map(|&(cell, kind)| (site(cell), kind)).collect();
        risks.sort_by_key(|&(site, kind)| (site, kind.as_str()));

        let active: Vec<usize> = (0..script.roles.len())
            .filter(|&role| place.places[role] > 0 && has_rules(script, role))
            .collect();
        let inputs = survey.settings.world_inputs();
        let [aided, alone] = [&inputs[..], &[]].map(|inputs| WaysOn {
            survey,
            setting,
            most_faults: bounds.most_faults.into(),
            inputs,
            limits: &limits,
            word_facts: &word_facts,
        });
        let is_held =
            survey.settings.is_held_for_good(setting) || survey.is_paused_for_good(setting);
        let roles_where = |is_so: &dyn Fn(usize) -> bool| {
            active
                .iter()
                .filter(|&&role| !is_held && is_so(role))
                .fold(0, |bits: u64, role| bits | 1 << role)
        };
        let [going_on, unaided] =
            [&aided, &alone].map(|ways| roles_where(&|role| ways.always_goes_on(role)));
        let let_on = roles_where(&|role| {
            going_on >> role & 1 == 1 || (risks.is_empty() && helpers::let_on(&alone, role))
        });
        let goes_on = |&role: &usize| let_on >> role & 1 == 1;
        let nobody_is_stuck = active.iter().all(goes_on);
        let properties = [
            (Property::Stuck, nobody_is_stuck),
            (
                Property::Deadlock,
                nobody_is_stuck
                    || active.iter().any(|role| goes_on(role) && script.roles[*role].min > 0),
            ),
            (
                Property::Starved,
                active.iter().all(|&role| place.places[role] == 1 || unaided >> role & 1 == 1),
            ),
            (Property::Fault, risks.is_empty()),
            (
                Property::Spinning,
                risks.is_empty() && chains::comes_to_rest(survey, setting, &sizes),
            ),
        ];

        let is_false = |&&row: &&Address| {
            !play.true_rows.contains(&row)
                || word_facts.false_rows.contains(&row)
                || (script.never.contains(&row) && focus::rules_out(survey, setting, row))
        };
        let rows = script
            .never
            .iter()
            .chain(&script.possible)
            .filter(is_false)
            .map(|&row| script.cell_at(row));
        let rules = (0..script.rules.len())
            .filter(|&it| play.rules[it].is_none() || word_facts.rules_out(it));
        let rules = rules.map(|it| script.rules[it].cell);
        let is_reached = |state: u16| {
            play.states.iter().chain(&play.task_states).any(|states| states.contains(&state))
        };
        let listed: FxHashSet<u16> =
            play.rules.iter().flatten().flat_map(|firing| &firing.by).map(|by| by.1).collect();
        // A paused rule, the caller of a task or a plan, or a new routine could lead out of it again.
        let has_a_way_back = |state: u16| {
            let leads_there =
                |rule: &Rule| [rule.next_state, rule.fail_state].contains(&Some(state));
            script
                .rules
                .iter()
                .any(|rule| (rule.pauses || rule.cost.is_some()) && leads_there(rule))
                || play.task_states.iter().any(|states| states.contains(&state))
                || delays::replaces_routines(&survey.settings.production.stage)
        };
        let is_a_dead_end = |state: u16| {
            place.kind.is_none()
                && state != CLOSING
                && !active.is_empty()
                && play.states[0].contains(&state)
                && !listed.contains(&state)
                && !has_a_way_back(state)
        };
        let states = || (0..).zip(script.states.iter().copied());
        Proved {
            properties: properties.into_iter().filter(|it| it.1).map(|it| it.0).collect(),
            impossible: rows.chain(rules).map(site).collect(),
            unreachable: states().filter(|it| !is_reached(it.0)).map(|it| it.1).collect(),
            dead_ends: states().filter(|it| is_a_dead_end(it.0)).map(|it| it.1).collect(),
            going_on,
            risks: Some(risks),
            huge: Some(play.huge.clone()),
            endless: play.endless,
            growing: sizes
                .growing()
                .map(|it| (script.relations[usize::from(it.relation)].name, site(it.cell)))
                .collect(),
            routes: word_facts.routes,
        }
    }
}

impl Proved {
    /// Whether a cell could have a fault of some kind.
    pub fn is_at_risk(&self, site: Site, is_meant: impl Fn(FaultKind) -> bool) -> bool {
        self.risks.as_ref().is_none_or(|risks| {
            let from = risks.partition_point(|risk| risk.0 < site);
            risks[from..].iter().take_while(|risk| risk.0 == site).any(|risk| is_meant(risk.1))
        })
    }

    pub fn may_be_huge(&self, sum: Address) -> bool {
        self.huge.as_ref().is_none_or(|it| it.contains(&sum))
    }

    fn shared_with(mut self, other: Self) -> Self {
        self.properties.retain(|it| other.properties.contains(it));
        self.impossible.retain(|it| other.impossible.contains(it));
        self.unreachable.retain(|it| other.unreachable.contains(it));
        self.going_on &= other.going_on;
        self.endless = self.endless.or(other.endless);
        self.growing.extend(other.growing);
        self.routes.clear();
        self.huge = self.huge.zip(other.huge).map(|(own, more)| &own | &more);
        self.risks = self.risks.zip(other.risks).map(|(own, more)| [own, more].concat());
        self.risks.iter_mut().for_each(|risks| risks.sort_by_key(|risk| risk.0));
        self
    }
}
