//! Keeps the tally of lives during one run.

use loiter_project::Production;
use loiter_project::stage::micros;
use loiter_runtime::{Event, NoRoom};
use loiter_stage::{Happening, Outcome, Verdict, View};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hours::{ByHour, HOURS, Hours};
use super::tally::{Door, LivesTally, Miss, Pastime};
use crate::observe::is_a_handover;
use crate::tally::{Micros, Sighting};

pub(crate) struct Watch {
    tally: LivesTally,
    hours: Hours,
    /// By location: how many are there, and how much of each hour had been played when that last changed.
    heads: FxHashMap<usize, (u32, ByHour)>,
    /// By actor, where it has found no room since it last joined a scene.
    refused: FxHashMap<usize, FxHashSet<Door>>,
}

impl Watch {
    /// `None` for a stage without lives.
    pub fn of(production: &Production) -> Option<Self> {
        let clock = production.stage.clock.unwrap_or_default();
        super::is_wanted(production).then(|| Self {
            tally: LivesTally::default(),
            hours: Hours::new(micros(clock.day_seconds).into(), clock.start_hour),
            heads: FxHashMap::default(),
            refused: FxHashMap::default(),
        })
    }

    pub fn hear(&mut self, view: &View, happening: Happening, (run, now): (u32, Micros)) {
        let sighting = Sighting { run, at: now, location: None, runs: 1 };
        match happening {
            Happening::Event(event) | Happening::Unseen(event) => {
                self.follow(view, event, sighting)
            }
            Happening::TimeSet => self.hours.set(now, view.time_of_day().1),
            Happening::Judged(verdict) => self.note_verdict(verdict, sighting),
            _ => {}
        }
    }

    pub fn spend(&mut self, actor: usize, pastime: Pastime, time: Micros) {
        self.tally.pastimes.entry(actor).or_default().0[pastime as usize] += time;
    }

    pub fn finish(mut self, now: Micros) -> LivesTally {
        for location in self.heads.keys().copied().collect::<Vec<_>>() {
            self.count_heads(location, now, 0);
        }
        LivesTally { played: self.hours.played(now), ..self.tally }
    }

    fn follow(&mut self, view: &View, event: Event, sighting: Sighting) {
        match event {
            _ if is_a_handover(event) => {}
            Event::Joined { location, actor, .. } => {
                self.count_heads(location.index(), sighting.at, 1);
                self.refused.remove(&view.cast_number(actor));
            }
            Event::Left { location, .. } => self.count_heads(location.index(), sighting.at, -1),
            Event::TurnedAway { location, actor, reason, .. } => {
                let (door, actor) = ((location.index(), reason), view.cast_number(actor));
                // A rule asks again whenever anything changes, but a wait at the door is a try of its own.
                if reason == NoRoom::NobodyCame
                    || self.refused.entry(actor).or_default().insert(door)
                {
                    *self.tally.refusals.entry((door, actor)).or_default() += 1;
                    let location = || Some(view.location(location).into());
                    let first = || Sighting { location: location(), ..sighting };
                    self.tally.first_refusals.entry(door).or_insert_with(first);
                }
            }
            _ => {}
        }
    }

    /// Enters the time since a location's crowd last changed, and then changes it.
    fn count_heads(&mut self, location: usize, now: Micros, change: i32) {
        let (heads, before) = self.heads.entry(location).or_default();
        let (played, crowd) =
            (self.hours.played(now), self.tally.crowds.entry(location).or_default());
        for hour in (0..HOURS).filter(|&hour| played[hour] > before[hour]) {
            crowd.presence[hour] += Micros::from(*heads) * (played[hour] - before[hour]);
            crowd.most[hour] = crowd.most[hour].max(*heads);
        }
        (*heads, *before) = (heads.saturating_add_signed(change), played);
    }

    fn note_verdict(&mut self, Verdict { expectation, day, outcome }: Verdict, sighting: Sighting) {
        let verdicts = self.tally.verdicts.entry(expectation).or_default();
        match outcome {
            Outcome::Met => verdicts.met += 1,
            Outcome::Unmet(why) => {
                verdicts.unmet += 1;
                verdicts.first_unmet.get_or_insert_with(|| Miss {
                    sighting,
                    day,
                    why: why.to_string(),
                });
            }
            Outcome::Unchecked => {}
        }
    }
}
