//! What an actor has beyond one scene: a routine, visits, and what it does while nobody looks.

use crate::basics::clock::{self, Time};
use crate::basics::geometry::{Point, distance};
use crate::basics::handle::{LocationId, Owner, Ticket};
use crate::basics::name::Name;
use crate::basics::prefetch::prefetch;
pub(crate) use crate::format::v2::save::{Farewell, Progress, Sight, Wish};

/// Metres a second, at a stroll.
pub(crate) const USUAL_SPEED: f64 = 1.4;

/// Its fields keep their order in memory, so that what every turn of a routine reads comes first.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct Life {
    /// It is kept even while the program lacks that script.
    pub routine: Option<Name>,
    pub is_suspended: bool,
    /// The script and number of its routine's rule with `OPEN_TO`, if a location may take the actor now.
    pub open_rule: Option<(u32, u16)>,
    /// The running rule meanwhile. That is the same one, or serves its task or plan.
    pub rule_to_pause: u16,
    /// Whether its routine may care where it is. If not, a move need not visit that.
    pub watches_pose: bool,
    /// The locations' scenes from which it has gone on a visit, the outermost first.
    pub outer_scenes: Vec<Owner>,
    pub visits: Vec<Visit>,
    /// A location that its routine waits for, and that has had room since the routine last looked.
    pub heard_of_room: Option<u32>,
    /// How many visits in a row have taken no time at all.
    pub instant_visits: u8,
    pub speed: f64,
    pub sight: Sight,
    pub is_unseen: bool,
    /// While it is out of sight: the scenes that the game still takes it to be in, and its roles there.
    pub last_seen_in: Vec<(LocationId, Name)>,
    pub playing: Option<Playing>,
}

/// What ties a rule of one scene to the actor's part in another.
#[derive(Clone, Copy)]
pub(crate) struct Visit {
    /// The scene whose rule it is.
    pub from: Owner,
    /// `None` once that rule is over, while the actor has yet to leave.
    pub rule: Option<u16>,
    pub place: LocationId,
    /// The script and the role in which it has room.
    pub role: (Name, u8),
    pub progress: Progress,
    /// The rule did not ask for it, but was `OPEN_TO` the place.
    pub is_by_chance: bool,
    /// When it began. [`NEVER`](crate::basics::clock::NEVER) once it is known to have taken time.
    pub began: Time,
    pub wish: Wish,
    /// Why the actor is to leave politely, if it is.
    pub farewell: Option<Farewell>,
    /// Whether the other scene has yet to act on a change. Until it has, the actor gets no turn.
    pub is_pending: bool,
}

/// An action under way. It is noted only in a world that may have to play it unseen.
#[derive(Clone, Copy)]
pub(crate) struct Playing {
    pub ticket: Ticket,
    pub started: Time,
    /// It counts up over all actions, which are finished in this order.
    pub serial: u64,
    /// `None` while the game plays it.
    pub unseen: Option<UnseenAction>,
}

#[derive(Clone, Copy)]
pub(crate) struct UnseenAction {
    pub ends: Time,
    pub walk: Option<Walk>,
    /// When the world will next attend to it.
    pub alarm: Time,
}

/// A straight line at an even pace, up to the end of its action.
#[derive(Clone, Copy)]
pub(crate) struct Walk {
    pub from: Point,
    pub to: Point,
    pub starts: Time,
}

impl Default for Life {
    fn default() -> Self {
        Self {
            routine: None,
            is_suspended: false,
            open_rule: None,
            rule_to_pause: 0,
            watches_pose: false,
            outer_scenes: Vec::new(),
            visits: Vec::new(),
            heard_of_room: None,
            instant_visits: 0,
            speed: USUAL_SPEED,
            sight: Sight::USUAL,
            is_unseen: false,
            last_seen_in: Vec::new(),
            playing: None,
        }
    }
}

impl Life {
    /// All but what only the start and the end of an action need.
    #[inline]
    pub fn prefetch_for_a_turn(&self) {
        prefetch(&self.routine);
        prefetch(&self.visits);
        prefetch(&self.is_unseen);
    }

    pub fn is_visiting(&self, location: u32) -> bool {
        self.visits.iter().any(|visit| visit.place.0.index == location)
    }

    /// Metres a second, or 0 if it is not walking unseen.
    pub fn walking_speed(&self, now: Time) -> f64 {
        match self.playing.and_then(|playing| playing.unseen) {
            Some(UnseenAction { ends, walk: Some(walk), .. }) if now < ends => {
                distance(walk.from, walk.to) / clock::seconds(ends - walk.starts)
            }
            _ => 0.0,
        }
    }

    /// Where it is, if it is walking unseen.
    pub fn position(&self, now: Time) -> Option<Point> {
        let UnseenAction { ends, walk, .. } = self.playing?.unseen?;
        let Walk { from, to, starts } = walk?;
        let share = (now - starts) as f64 / (ends - starts) as f64;
        let on_the_way = || [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
        Some(if now < ends { on_the_way() } else { to })
    }
}

impl Visit {
    /// One that is on its way.
    pub fn new(from: Owner, rule: u16, place: LocationId, role: (Name, u8), began: Time) -> Self {
        Self {
            from,
            rule: Some(rule),
            place,
            role,
            progress: Progress::OnTheWay,
            is_by_chance: false,
            began,
            wish: Wish::Stay,
            farewell: None,
            is_pending: false,
        }
    }

    /// Whether room is being held for it.
    pub fn is_expected(&self) -> bool {
        matches!(self.progress, Progress::OnTheWay | Progress::AtTheDoor(_))
    }

    pub fn is_of(&self, from: Owner, rule: u16) -> bool {
        self.from == from && self.rule == Some(rule)
    }
}
