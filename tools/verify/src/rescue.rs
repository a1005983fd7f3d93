//! Searches on from one state for a way that gets a waiting actor going.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::key::decode;
use crate::state::State;
use crate::steps::{Leave, SCENE, Seats, Stepper, seat_after};
use crate::ways::Scout;

/// For the search for one actor's rescue.
pub(crate) const MOST_STATES: usize = 200_000;

/// A state's key, and the seat of the one who waits.
type Plight = (Box<[u8]>, usize);

/// Looks for a way to get one actor going, and remembers what it finds.
pub(crate) struct Rescuer {
    leave: Leave,
    rescued: FxHashSet<Plight>,
    hopeless: FxHashSet<Plight>,
    steps_left: usize,
}

impl Rescuer {
    pub fn new(leave: Leave, steps: usize) -> Self {
        Self {
            leave,
            rescued: FxHashSet::default(),
            hopeless: FxHashSet::default(),
            steps_left: steps,
        }
    }

    /// Those of some seats who get going if all timers first run out, and all else then happens at once. The real
    /// clock allows that, provided that nothing happens while the time passes.
    pub fn in_haste(&mut self, stepper: &mut Stepper, key: &[u8], seats: Seats) -> Seats {
        let (mut state, mut scout) = (State::default(), Scout::new());
        decode(stepper.model, key, &mut state);
        let Some(left) = self.steps_left.checked_sub(1) else { return 0 };
        self.steps_left = left;
        if !stepper.expand(&state, Leave::Calm, |stepper, next| {
            _ = scout.way(stepper, &state, next, 0, false)
        }) || !scout.can_idle
        {
            return 0;
        }
        state.expire(stepper.model);
        stepper.key.encode(stepper.model, &state);
        let key = stepper.key.bytes.clone();
        stepper.chooser().is_hasty = true;
        let rescued = (0..state.snapshot.players.len()).filter(|&seat| {
            seats >> seat & 1 == 1 && self.rescues(stepper, &key, seat) == Some(true)
        });
        let rescued = rescued.fold(0, |seats, seat| seats | SCENE | 1 << seat);
        stepper.chooser().is_hasty = false;
        rescued
    }

    /// `None` if it takes too long to tell.
    pub fn rescues(&mut self, stepper: &mut Stepper, key: &[u8], seat: usize) -> Option<bool> {
        let mut reached: Vec<(Plight, usize)> = vec![((key.into(), seat), 0)];
        let (mut seen, mut open, mut state) =
            (FxHashSet::from_iter([reached[0].0.clone()]), VecDeque::from([0]), State::default());
        while let Some(at) = open.pop_front() {
            let plight @ (key, seat) = &reached[at].0.clone();
            let mut is_rescued = self.rescued.contains(plight);
            if !is_rescued && !self.hopeless.contains(plight) {
                self.steps_left =
                    self.steps_left.checked_sub(1).filter(|_| reached.len() < MOST_STATES)?;
                decode(stepper.model, key, &mut state);
                let is_whole = stepper.expand(&state, self.leave, |stepper, _| {
                    if stepper.chooser().is_hasty && stepper.chooser().is_fated() {
                        return;
                    }
                    let (moved, left) = stepper.progress(&state);
                    is_rescued |= moved >> seat & 1 == 1;
                    let next = (stepper.key.bytes[..].into(), seat_after(*seat, left));
                    if !is_rescued && seen.insert(Plight::clone(&next)) {
                        open.push_back(reached.len());
                        reached.push((next, at));
                    }
                });
                (is_whole || is_rescued).then_some(())?;
            }
            if is_rescued {
                let way = std::iter::successors(Some(at), |&at| (at != 0).then(|| reached[at].1));
                self.rescued.extend(way.map(|at| reached[at].0.clone()));
                return Some(true);
            }
        }
        self.hopeless.extend(seen);
        Some(false)
    }
}
