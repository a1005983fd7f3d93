//! What a sense could find, and what that could cost, wherever people stand.

use loiter_project::code::constant_number;
use loiter_project::stage::{Deed, Stage};
use loiter_runtime::bytecode::{Sense, Term};
use loiter_runtime::{FaultKind, limits};

use super::reading::Reader;
use super::sizes::Sizes;
use super::values::{ACTOR, POINT, PROP, Range, Values};

/// The closest that the points of a `.spot` lie, in metres.
const FINEST_GRID: f64 = 0.5;

impl Reader<'_, '_> {
    /// The values of its outputs. `None` if it always has a fault.
    pub fn sense(&mut self, by: Sense, args: &[Values], cell: u32) -> Option<Vec<Values>> {
        let point = Values::of_kind(POINT);
        Some(match by {
            Sense::Near => {
                self.locate(&args[2], cell);
                self.numbers(&args[1], cell)?;
                vec![Values::of_kind(ACTOR)]
            }
            Sense::Sees => {
                args.iter().for_each(|it| self.locate(it, cell));
                Vec::new()
            }
            Sense::Spot => {
                self.centre_on(&args[0], cell);
                let [_, most] = [1, 2].map(|at| self.numbers(&args[at], cell));
                self.demand(most?.high <= limits::SPOT_REACH, cell, FaultKind::TooFar);
                vec![point]
            }
            Sense::Formation => {
                self.centre_on(&args[0], cell);
                vec![point]
            }
            Sense::Queue => {
                self.centre_on(&args[0], cell);
                let high = self.settings.all[self.setting].seats.max(1) as f64;
                vec![Values::in_range(Range { low: 1.0, high, is_whole: true }), point]
            }
        })
    }

    /// An actor can walk from point to point until it is past the last that there is.
    fn centre_on(&mut self, centre: &Values, cell: u32) {
        self.locate(centre, cell);
        let stays_close = centre.are_only(PROP, true) && self.settings.is_near_the_origin;
        self.demand(stays_close, cell, FaultKind::TooFar);
    }
}

impl Sizes<'_, '_> {
    /// The most rows' worth of work that it does, and the most matches that it has.
    pub fn work_of_a_sense(&self, by: Sense, terms: &[Term]) -> (f64, f64) {
        let settings = &self.survey.settings;
        let (stage, seats) = (&settings.production.stage, settings.all[self.setting].seats as f64);
        let (rows, found) = match by {
            Sense::Near => {
                let actors = self.entities(&Values::of_kind(ACTOR), false);
                (4.0 * (actors + stage.locations.len() as f64), actors)
            }
            Sense::Sees => (3.0, 1.0),
            Sense::Spot => {
                let metres = constant_number(self.script, terms[2]).unwrap_or(limits::SPOT_REACH);
                let points = (2.0 * metres.max(0.0) / FINEST_GRID + 2.0).powi(2);
                (points, points)
            }
            Sense::Formation => (32.0 * seats, 1.0),
            Sense::Queue => (2.0 * seats, 1.0),
        };
        (rows, if matches!(terms[by.outputs()], [Term::Is(_)]) { 1.0 } else { found })
    }
}

/// Whether there are points all round each place and prop, for even the longest line.
pub(super) fn is_near_the_origin(stage: &Stage) -> bool {
    let moves = stage.cues.iter().filter_map(|cue| match cue.deed {
        Deed::Move(_, to) => Some(to),
        _ => None,
    });
    let fixed = stage.locations.iter().map(|it| it.at).chain(stage.props.iter().map(|it| it.at));
    let furthest = limits::SPOT_METRES - limits::SCENE_ACTORS as f64;
    fixed.chain(moves).flatten().all(|metres| metres.abs() <= furthest)
}
