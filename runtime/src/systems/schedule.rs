//! Decides which scenes a tick visits. One where nothing is due costs nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::basics::clock::{AT_ONCE, NEVER, Time};
use crate::basics::handle::Owner;
use crate::state::scene::Scene;
use crate::state::scenes::Scenes;

/// The `alarm` of a scene that this tick has yet to visit, or is visiting. It is never brought forward.
pub(crate) const DUE: Time = -1;

#[derive(Clone, Default)]
pub(crate) struct Schedule {
    /// An entry counts only while its time is its scene's `alarm`.
    timers: BinaryHeap<Reverse<(Time, Owner)>>,
    /// By actor, the time of its routine's latest entry there. One that is woken mostly sets the same again.
    latest: Vec<Time>,
    /// No later entry has been taken out.
    taken_until: Time,
    /// Like `timers`, for those that are due at once and need no order.
    woken: Vec<(Time, Owner)>,
    /// By their order in a tick.
    due: BinaryHeap<Reverse<(u64, Owner)>>,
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
            return self.make_due(scene);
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
        if self.timers.capacity().max(self.due.capacity()).max(self.woken.capacity()) > 4 * room {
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
            scenes[timer.1].preload();
            come.push(timer);
        }
        // Those before the break wait for the next round.
        come.retain(|&(time, owner)| {
            let scene = &mut scenes[owner];
            if scene.alarm == time && Some(scene.order()) > after {
                self.make_due(scene);
            }
            scene.alarm == time
        });
        self.woken = come;
        self.visiting = Some((now, after.unwrap_or(0)));
    }

    /// Those that this tick has yet to visit, in no set order.
    pub fn due(&self) -> impl ExactSizeIterator<Item = Owner> + Clone {
        self.due.iter().map(|it| it.0.1)
    }

    /// The owner of this tick's next scene.
    pub fn next_visit(&mut self, scenes: &Scenes) -> Option<Owner> {
        // A scene may have gone since an earlier tick broke off.
        let is_due = |&(order, owner): &(u64, Owner)| {
            scenes[owner].alarm == DUE && scenes[owner].order() == order
        };
        let next = std::iter::from_fn(|| self.due.pop()).map(|next| next.0).find(is_due);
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

    pub fn preload(&self, actor: Owner) {
        std::hint::black_box(self.latest.get(actor.index() as usize).copied());
    }

    /// If not, it notes that the entry is about to be made.
    fn is_set_already(&mut self, actor: usize, time: Time) -> bool {
        if actor >= self.latest.len() {
            self.latest.resize(actor + 1, NEVER);
        }
        std::mem::replace(&mut self.latest[actor], time) == time && time > self.taken_until
    }

    fn make_due(&mut self, scene: &mut Scene) {
        scene.alarm = DUE;
        self.due.push(Reverse((scene.order(), scene.owner())));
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
