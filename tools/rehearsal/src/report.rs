//! Sets a tally beside the scripts, so that what never happened shows too, and puts it in order.

use std::borrow::Cow;
use std::cmp::Reverse;

use loiter_project::Production;
use loiter_runtime::{FaultKind, Name, Site};
use loiter_stage::CutShort;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::fingerprints::Fingerprint;
use crate::heat::{Grid, Square};
use crate::lines::LineUse;
use crate::lives::{self, LivesReport};
use crate::plan::Plan;
use crate::roles::RoleUse;
use crate::shares::Uneven;
use crate::tally::{Firings, Outcomes, Sighting, Spell, Tally};

/// What came of a rehearsal.
pub struct Report<'a> {
    pub(crate) plan: &'a Plan<'a>,
    pub(crate) production: &'a Production,
    /// Each script, and how often it started.
    pub(crate) scripts: Vec<(Name, u64)>,
    /// The same, sorted into those of scenes and the routines.
    pub(crate) scenes: Vec<(Name, u64)>,
    pub(crate) routines: Vec<(Name, u64)>,
    /// By script, and then from the top.
    pub(crate) rules: Vec<RuleUse>,
    pub(crate) lines: Vec<LineUse<'a>>,
    pub(crate) roles: Vec<RoleUse>,
    pub(crate) uneven: Vec<Uneven<'a>>,
    /// The commonest first.
    pub(crate) actions: Vec<(Name, Outcomes)>,
    /// As they first occurred.
    pub(crate) faults: Vec<Fault>,
    /// For each rule that a closing cut short, the first time.
    pub(crate) cuts: Vec<(CutShort, Sighting)>,
    pub(crate) fingerprints: Vec<Fingerprint>,
    pub(crate) grid: Grid,
    /// How often each action was played in each square.
    pub(crate) heat: FxHashMap<(Name, Square), u64>,
    /// `None` for a stage without lives.
    pub(crate) lives: Option<LivesReport<'a>>,
}

pub(crate) struct RuleUse {
    pub site: Site,
    pub action: Option<Name>,
    pub fired: Firings,
    /// Whether one of its cells had a fault, which may be why it never fired.
    pub has_faulted: bool,
}

pub(crate) struct Fault {
    pub site: Site,
    pub kind: FaultKind,
    pub first: Sighting,
}

impl<'a> Report<'a> {
    pub(crate) fn new(plan: &'a Plan<'a>, mut tally: Tally, grid: Grid) -> Self {
        let production = plan.production;
        let scripts = || production.program.images();
        let rule_of = |site: Site| {
            let cells = &production.symbols.script(site.script)?.cells;
            Some((site.script, usize::from(cells.get(site.cell as usize)?.rule?)))
        };
        let faulty: FxHashSet<_> = tally.faults.keys().filter_map(|it| rule_of(it.0)).collect();
        let rules =
            scripts().flat_map(|it| it.rules.iter().enumerate().map(|rule| (it.name, rule)));
        let rules = rules.map(|(script, (number, rule))| {
            let site = Site::new(script, rule.cell);
            let fired = tally.rules.get(&site).copied().unwrap_or_default();
            let has_faulted = faulty.contains(&(script, number));
            RuleUse { site, action: rule.action.name(), fired, has_faulted }
        });
        let rules: Vec<_> = rules.collect();

        for action in scripts().flat_map(|script| &script.rules).flat_map(|rule| rule.played()) {
            tally.actions.entry(action).or_default();
        }
        let mut actions: Vec<_> = tally.actions.drain().collect();
        actions.sort_by_key(|&(action, sum)| (Reverse(sum.started), production.name(action)));

        let faults = tally.faults.drain().map(|((site, kind), first)| Fault { site, kind, first });
        let mut faults: Vec<_> = faults.collect();
        faults.sort_by_key(|it| (it.first.run, it.first.at, it.site, it.kind.as_str()));
        let mut cuts: Vec<_> = tally.cuts.drain().map(|(_, cut)| cut).collect();
        cuts.sort_by_key(|(cut, first)| (first.run, first.at, cut.site));

        let started = |script: Name| (script, tally.scenes.get(&script).copied().unwrap_or(0));
        let all: Vec<_> = production.program.scripts().map(started).collect();
        let (routines, scenes) = all.iter().partition(|it| production.program.is_routine(it.0));
        Self {
            plan,
            production,
            scripts: all,
            scenes,
            routines,
            rules,
            lines: LineUse::all(production, &tally),
            roles: RoleUse::all(&production.program, &tally),
            uneven: Uneven::all(production, &tally, plan.runs),
            actions,
            faults,
            cuts,
            fingerprints: Fingerprint::all(production, &tally),
            grid,
            heat: tally.heat,
            lives: lives::is_wanted(production).then(|| LivesReport::new(production, tally.lives)),
        }
    }

    /// Whether any run had a fault, or broke a `never` row.
    pub(crate) fn has_faults(&self) -> bool {
        !self.faults.is_empty()
    }

    /// How many scenes started, in all runs together.
    pub(crate) fn scene_count(&self) -> u64 {
        self.scenes.iter().map(|&(_, count)| count).sum()
    }

    pub(crate) fn actor_count(&self) -> usize {
        self.production.cast_tags().flatten().count()
    }

    pub(crate) fn action_count(&self) -> u64 {
        self.actions.iter().map(|(_, sum)| sum.started).sum()
    }

    pub(crate) fn name(&self, name: Name) -> Cow<'a, str> {
        self.production.name(name)
    }

    /// The longest spell of each role that was ever idle, the longest first.
    pub(crate) fn idle_spells(&self) -> Vec<(&RoleUse, &Spell)> {
        let spells = self.roles.iter().filter_map(|role| Some((role, role.longest_idle.as_ref()?)));
        let mut spells: Vec<_> = spells.collect();
        spells.sort_by_key(|(_, spell)| Reverse(spell.rank()));
        spells
    }
}
