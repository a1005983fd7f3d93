//! Decides which scenes a tick visits. One where nothing is due costs nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dary_heap::QuaternaryHeap;

use crate::basics::clock::{AT_ONCE, NEVER, Time};
use crate::basics::handle::Owner;
use crate::basics::prefetch::prefetch;
use crate::state::scene::Scene;
use crate::state::scenes::Scenes;

/// The `alarm` of a scene that this tick has yet to visit, or is visiting. It is never brought forward.
pub(crate) const DUE: Time = -1;

#[derive(Clone, Default)]
pub(crate) struct Schedule {
    /// An entry counts only while its time is its scene's `alarm`.
    timers: QuaternaryHeap<Reverse<(Time, Owner)>>,
    /// By actor, the time of its routine's latest entry there. One that is woken mostly sets the same again.
    latest: Vec<Time>,
    /// No later entry has been taken out.
    taken_until: Time,
    /// Like `timers`, for those that are due at once and need no order.
    woken: Vec<(Time, Owner)>,
    /// Those that were due when the tick began, each after its order in it, the first last.
    due: Vec<(u64, Owner)>,
    /// Those that have become due since.
    latecomers: BinaryHeap<Reverse<(u64, Owner)>>,
    /// The most that a tick began with since the last trim.
    most_timers: usize,
    /// During a tick: its time, and the order of the scene that it has reached.
    visiting: Option<(Time, u64)>,
}

impl Schedule {
    /// Sees to it that a scene is visited no later than `time`.
    #[inline(never)]
    pub fn arm(&mut self, scenes: &mut Scenes, owner: Owner, time: Time) {
        let scene = &mut scenes[owner];
        if time >= scene.alarm {
            return;
        }
        // An actor that one location frees can be cast by a later one in the same tick.
        if self.visiting.is_some_and(|(now, reached)| time <= now && scene.order() > reached) {
            return self.latecomers.push(Reverse(make_due(scene)));
        }
        scene.alarm = time;
        if time == AT_ONCE {
            self.woken.push((time, owner));
        } else if !(owner.is_actor() && self.is_set_already(owner.index() as usize, time)) {
            self.timers.push(Reverse((time, owner)));
        }
        if self.timers.len() + self.woken.len() > 2 * scenes.places() + 16 {
            self.drop_dead_timers(scenes);
        }
    }

    pub fn trim(&mut self) {
        let room = 1024 + 2 * std::mem::take(&mut self.most_timers).max(self.timers.len());
        let due = self.due.capacity().max(self.latecomers.capacity());
        if due.max(self.timers.capacity()).max(self.woken.capacity()) > 4 * room {
            self.latecomers.shrink_to(room);
            self.timers.shrink_to(room);
            self.due.shrink_to(room);
            self.woken.shrink_to(room);
        }
    }

    #[inline]
    pub fn earliest(&self) -> Option<Time> {
        let timer = || self.timers.peek().map(|Reverse((time, _))| *time);
        self.woken.first().map(|it| it.0).or_else(timer)
    }

    /// With `after`, it goes on with a round that an earlier tick broke off at the scene of that order.
    pub fn begin_tick(&mut self, scenes: &mut Scenes, now: Time, after: Option<u64>) {
        self.most_timers = self.most_timers.max(self.timers.len() + self.woken.len());
        self.taken_until = self.taken_until.max(now);
        let mut come = std::mem::take(&mut self.woken);
        while let Some(&Reverse(timer)) = self.timers.peek().filter(|next| next.0.0 <= now) {
            self.timers.pop();
            // Its scene is fetched from memory while the next is sought.
            prefetch(&scenes[timer.1]);
            come.push(timer);
        }
        // What a tick has left over is in order already, and may be much.
        let is_fresh = self.due.is_empty();
        // Those before the break wait for the next round.
        come.retain(|&(time, owner)| {
            let scene = &mut scenes[owner];
            if scene.alarm == time && Some(scene.order()) > after {
                if is_fresh {
                    self.due.push(make_due(scene));
                } else {
                    self.latecomers.push(Reverse(make_due(scene)));
                }
            }
            scene.alarm == time
        });
        if is_fresh {
            self.due.sort_unstable_by_key(|&(order, _)| Reverse(order));
        }
        self.woken = come;
        self.visiting = Some((now, after.unwrap_or(0)));
    }

    /// The scene that has so many before it in this tick, but for the latecomers.
    #[inline]
    pub fn upcoming(&self, ahead: usize) -> Option<Owner> {
        self.due.iter().nth_back(ahead).map(|&(_, owner)| owner)
    }

    /// The owner of this tick's next scene.
    pub fn next_visit(&mut self, scenes: &Scenes) -> Option<Owner> {
        // A scene may have gone since an earlier tick broke off.
        let is_due = |&(order, owner): &(u64, Owner)| {
            scenes[owner].alarm == DUE && scenes[owner].order() == order
        };
        let next = std::iter::from_fn(|| self.take_first()).find(is_due);
        self.visiting = self.visiting.zip(next).map(|((now, _), (order, _))| (now, order));
        next.map(|(_, owner)| owner)
    }

    /// Ends a tick early, and gives the order of the scene that it had reached.
    pub fn break_off(&mut self) -> Option<u64> {
        self.visiting.take().map(|(_, order)| order)
    }

    /// Until now it was not armed, since what it is due for changes during a visit.
    pub fn end_visit(&mut self, scenes: &mut Scenes, owner: Owner, next: Time) {
        scenes[owner].alarm = NEVER;
        self.arm(scenes, owner, next);
    }

    #[inline]
    pub fn prefetch(&self, owner: Owner) {
        let latest = self.latest.get(owner.index() as usize).filter(|_| owner.is_actor());
        latest.into_iter().for_each(prefetch);
    }

    fn take_first(&mut self) -> Option<(u64, Owner)> {
        let late = self.latecomers.peek().map(|first| first.0);
        let due = self.due.pop_if(|&mut due| late.is_none_or(|late| due < late));
        due.or_else(|| self.latecomers.pop().map(|first| first.0))
    }

    /// If not, it notes that the entry is about to be made.
    fn is_set_already(&mut self, actor: usize, time: Time) -> bool {
        if actor >= self.latest.len() {
            self.latest.resize(actor + 1, NEVER);
        }
        std::mem::replace(&mut self.latest[actor], time) == time && time > self.taken_until
    }

    #[cold]
    fn drop_dead_timers(&mut self, scenes: &Scenes) {
        self.timers.clear();
        self.woken.clear();
        self.latest.clear();
        let armed = scenes.iter().filter(|scene| !matches!(scene.alarm, DUE | NEVER));
        self.timers.extend(armed.map(|scene| Reverse((scene.alarm, scene.owner()))));
    }
}

fn make_due(scene: &mut Scene) -> (u64, Owner) {
    scene.alarm = DUE;
    (scene.order(), scene.owner())
}
