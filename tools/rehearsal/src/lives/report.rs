//! Sets the tally of lives beside the stage, and has the words that the terminal and the page share.

use std::cmp::Reverse;

use loiter_compiler::tooling::counted;
use loiter_project::Production;
use loiter_project::stage::Expectation;
use loiter_runtime::NoRoom;
use rustc_hash::FxHashMap;

use super::hours::{ByHour, HOURS};
use super::tally::{Crowd, Door, LivesTally, Miss, Pastimes, Verdicts};
use crate::plan::Plan;
use crate::tally::{Micros, Sighting};
use crate::wording::{grouped, share};

const NAMES_SHOWN: usize = 3;

/// The lists are in the stage's order, unless they say otherwise.
pub(crate) struct LivesReport<'a> {
    played: ByHour,
    pub places: Vec<Place<'a>>,
    /// The commonest first.
    pub refusals: Vec<Refusal<'a>>,
    /// Those who were ever in a scene or followed a routine.
    pub people: Vec<(&'a str, Pastimes)>,
    pub expectations: Vec<Expected<'a>>,
}

pub(crate) struct Place<'a> {
    pub name: &'a str,
    /// `None` if nobody ever came.
    crowd: Option<Box<Crowd>>,
}

/// All the times that one place took no visitor for one reason.
pub(crate) struct Refusal<'a> {
    pub place: &'a str,
    pub reason: NoRoom,
    pub times: u64,
    /// Those to whom it happened most come first.
    pub actors: Vec<(&'a str, u64)>,
    pub first: Sighting,
}

pub(crate) struct Expected<'a> {
    pub expectation: &'a Expectation,
    pub verdicts: Verdicts,
}

impl<'a> LivesReport<'a> {
    pub fn new(production: &'a Production, mut tally: LivesTally) -> Self {
        let stage = &production.stage;
        let places = (stage.locations.iter().enumerate()).map(|(at, place)| Place {
            name: &place.name,
            crowd: tally.crowds.remove(&at).map(Box::new),
        });
        let people = (stage.actors.iter().enumerate())
            .filter_map(|(at, actor)| Some((&*actor.name, *tally.pastimes.get(&at)?)));
        let expectations = stage.expectations.iter().enumerate().map(|(at, expectation)| {
            Expected { expectation, verdicts: tally.verdicts.remove(&at).unwrap_or_default() }
        });

        let mut refused: Vec<_> = tally.refusals.into_iter().collect();
        refused.sort_by_key(|&((_, actor), times)| (Reverse(times), actor));
        let mut by_door = FxHashMap::<Door, Vec<_>>::default();
        for ((door, actor), times) in refused {
            by_door.entry(door).or_default().push((&*stage.actors[actor].name, times));
        }
        let refusals = tally.first_refusals.into_iter().map(|(door @ (place, reason), first)| {
            let actors = by_door.remove(&door).unwrap_or_default();
            let times = actors.iter().map(|(_, times)| times).sum();
            Refusal { place: &stage.locations[place].name, reason, times, actors, first }
        });
        let mut refusals: Vec<_> = refusals.collect();
        refusals.sort_by_key(|it| (Reverse(it.times), it.place, it.reason));
        Self {
            played: tally.played,
            places: places.collect(),
            refusals,
            people: people.collect(),
            expectations: expectations.collect(),
        }
    }

    /// For each hour that was played: how many were at a place on average, and at most.
    pub fn crowd(&self, place: &Place) -> [Option<(f64, u32)>; HOURS] {
        std::array::from_fn(|hour| {
            let (presence, most) =
                place.crowd.as_ref().map_or((0, 0), |it| (it.presence[hour], it.most[hour]));
            (self.played[hour] > 0).then(|| (share(presence, self.played[hour]), most))
        })
    }

    /// The busiest, in the stage's order.
    pub fn busiest_places(&self, most: usize) -> Vec<&Place<'a>> {
        let presence =
            |place: &Place| place.crowd.iter().flat_map(|it| it.presence).sum::<Micros>();
        let mut places: Vec<_> = self.places.iter().enumerate().collect();
        places.sort_by_cached_key(|(_, place)| Reverse(presence(place)));
        places.truncate(most);
        places.sort_by_key(|&(at, _)| at);
        places.into_iter().map(|(_, place)| place).collect()
    }

    pub fn everyone(&self) -> Pastimes {
        let mut sum = Pastimes::default();
        self.people.iter().for_each(|&(_, pastimes)| sum.absorb(pastimes));
        sum
    }

    pub fn unmet(&self) -> impl Iterator<Item = (&Expected<'a>, &Miss)> {
        self.expectations.iter().filter_map(|it| Some((it, it.verdicts.first_unmet.as_ref()?)))
    }

    /// How many expectations were checked and always met, and how many there are.
    pub fn expectations_met(&self) -> (usize, usize) {
        let is_met = |it: &&Expected| it.verdicts.met > 0 && it.verdicts.unmet == 0;
        (self.expectations.iter().filter(is_met).count(), self.expectations.len())
    }
}

impl Refusal<'_> {
    /// Such as `ana (12), bo (3), cy (3) and 4 more`.
    pub fn who(&self) -> String {
        let first = self.actors.iter().take(NAMES_SHOWN);
        let names: Vec<_> =
            first.map(|&(name, times)| format!("{name} ({})", grouped(times))).collect();
        match self.actors.len() - names.len() {
            0 => names.join(", "),
            more => format!("{} and {more} more", names.join(", ")),
        }
    }

    pub fn why(&self) -> &'static str {
        match self.reason {
            NoRoom::KeptOut => "kept out",
            NoRoom::NoRole => "no role fits",
            NoRoom::NobodyCame => "the others never came",
            NoRoom::SentAway => "sent away by its scene",
            other => other.as_str(),
        }
    }
}

impl Expected<'_> {
    /// Such as `at 13:00, fed(smith)`.
    pub fn title(&self) -> String {
        format!("{}, {}", self.expectation.when, self.expectation.that)
    }

    pub fn source(&self) -> String {
        format!("{}:{}", self.expectation.file, self.expectation.line)
    }

    /// Such as `met on 298 of 300 days`.
    pub fn score(&self) -> String {
        match self.verdicts.met + self.verdicts.unmet {
            0 => "never checked: the runs are too short".into(),
            days => format!("met on {} of {}", self.verdicts.met, counted(days as usize, "day")),
        }
    }
}

impl Miss {
    pub fn story(&self, plan: &Plan) -> String {
        let (runs, seed) = (counted(plan.runs as usize, "run"), plan.seed(self.sighting.run));
        format!(
            "In {} of {runs}. First with seed {seed}, on day {}: {}",
            self.sighting.runs, self.day, self.why
        )
    }
}
