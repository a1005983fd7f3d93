//! Carries news from scene to scene, until none is left.

use rustc_hash::FxHashMap;

use super::core::World;
use crate::basics::handle::{ActorId, Owner};
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::limits;
use crate::state::life::{Progress, Visit};
use crate::state::news::{News, Topic};
use crate::state::reads::Reads;

/// Only after so much news of visits in one call is it worth counting whose they are.
const USUAL_NEWS: usize = 256;

impl World {
    /// Does several things, and lets scenes hear of them only afterwards.
    pub(super) fn all_at_once<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_busy = std::mem::replace(&mut self.is_passing_news, true);
        let result = work(self);
        self.is_passing_news = was_busy;
        self.pass_on_news();
        result
    }

    /// What follows from a scene's playing in a world that has lives.
    pub(super) fn follow_lives(&mut self, owner: Owner) {
        if !self.machine.afar.topics.is_empty() {
            self.follow_topics(owner);
        }
        if owner.is_actor() {
            self.follow_routine(owner);
        }
        self.pass_on_news();
    }

    fn follow_topics(&mut self, owner: Owner) {
        // A look that has led to a rule is over, and the next one may have had no need of news.
        if !self.scenes[owner].is_listening_to(Reads::AFAR) {
            return self.machine.afar.topics.clear();
        }
        while let Some(topic) = self.machine.afar.topics.pop() {
            self.followers.add(topic, owner);
        }
    }

    pub(super) fn pass_on_news(&mut self) {
        if !self.shared.has_lives || std::mem::replace(&mut self.is_passing_news, true) {
            return;
        }
        self.deliver_news();
        self.sift_events();
        self.is_passing_news = false;
    }

    /// In a world with lives, call it only while [`World::is_passing_news`] is set.
    #[inline]
    pub(super) fn deliver_news(&mut self) {
        if !self.shared.news.is_empty() {
            self.deliver_each();
        }
    }

    #[inline(never)]
    fn deliver_each(&mut self) {
        let (mut heard, mut counts) = (0, FxHashMap::<ActorId, usize>::default());
        while let Some(news) = self.shared.news.pop_front() {
            match news {
                News::Facts(holder, name, source) => {
                    self.announce_facts(holder, name, Some(source))
                }
                News::About(topic) => self.tell_followers(topic),
                News::World(name) => self.announce_world_change(name),
                News::Message => {
                    let message = self.shared.senses.messages.pop_front();
                    message.iter().for_each(|message| _ = self.deliver(message));
                }
                News::Heads(location) => self.announce_room(location),
                News::Door(location) => self.recast(location),
                News::Visit(actor) => {
                    heard += 1;
                    let count = (heard > USUAL_NEWS).then(|| counts.entry(actor).or_default());
                    let count = count.map_or(0, |count| std::mem::replace(count, *count + 1));
                    self.attend_to_visits(actor, count > 4 * limits::ROUNDS);
                }
            }
        }
        self.visits_attended += heard;
    }

    /// Wakes whoever reads these facts of a location or an actor, but for the scene that changed them.
    pub(super) fn announce_facts(&mut self, holder: Owner, name: Name, source: Option<Owner>) {
        if holder.is_actor() {
            self.each_scene_of(holder.index(), |world, owner| {
                if Some(owner) != source {
                    world.announce_change(owner, name);
                }
            });
        } else if Some(holder) != source {
            self.announce_change(holder, name);
        }
        self.tell_followers(Topic::Owner(holder));
    }

    /// Wakes whoever reads something of an actor's, wherever they are.
    pub(super) fn announce_actor(&mut self, actor: u32, changed: Reads) {
        self.each_scene_of(actor, |world, owner| world.touch_scene(owner, changed));
        self.tell_followers(Topic::Owner(Owner::of_actor(actor)));
    }

    pub(super) fn tell_followers(&mut self, topic: Topic) {
        self.each_follower(topic, |world, owner| world.touch_scene(owner, Reads::AFAR));
        let is_of_an_actor = matches!(topic, Topic::Owner(owner) if owner.is_actor());
        if is_of_an_actor && !self.shared.senses.directors.is_empty() {
            self.tell_followers(Topic::Everyone);
        }
    }

    /// They no longer follow it afterwards.
    pub(super) fn each_follower(&mut self, topic: Topic, mut tell: impl FnMut(&mut Self, Owner)) {
        if let Some(owners) = self.followers.take(topic) {
            self.fetcher().inspect(|it| it.all_of(&owners));
            owners.iter().for_each(|&owner| tell(self, owner));
            self.followers.recycle(owners);
        }
    }

    /// Its routine, if it has one, and then the scenes that it is in.
    fn each_scene_of(&mut self, actor: u32, mut visit: impl FnMut(&mut Self, Owner)) {
        if self.shared.has_lives {
            visit(self, Owner::of_actor(actor));
        }
        for depth in 0.. {
            let actor = self.shared.entities.actors.at(actor);
            let Some(owner) = actor.and_then(|actor| actor.scenes().nth(depth)) else { break };
            visit(self, owner);
        }
    }

    /// Takes the wishes of an actor's rules to the places, and what has come of them back.
    fn attend_to_visits(&mut self, actor: ActorId, is_spinning: bool) {
        let (mut to_tell, mut count) = ([Owner::of_actor(0); 4 * limits::NESTED_VISITS], 0);
        while let Some(visit) = self.take_pending_visit(actor) {
            if visit.progress == Progress::Inside {
                self.play(Owner::of_location(visit.place.0.index), |play| {
                    let seat = play.scene.seat_of(Word::actor(actor))?;
                    play.grant_wish(seat, &visit).then(|| play.settle())
                });
            }
            if !to_tell[..count].contains(&visit.from) && count < to_tell.len() {
                to_tell[count] = visit.from;
                count += 1;
            }
        }
        for &from in &to_tell[..count] {
            let heard = self.play(from, |play| {
                play.hear_from_places(play.scene.seat_of(Word::actor(actor))?);
                if is_spinning {
                    play.spin()
                } else {
                    play.settle()
                }
                Some(())
            });
            if heard.flatten().is_none() {
                let is_over =
                    |visit: &Visit| visit.from == from && visit.progress != Progress::Inside;
                self.shared.end_visits(actor, is_over);
            }
        }
    }

    /// The innermost that can be acted on. Nobody leaves a place while the game holds it.
    fn take_pending_visit(&mut self, actor: ActorId) -> Option<Visit> {
        let locations = &self.shared.locations;
        let is_held = |visit: &Visit| {
            visit.progress == Progress::Inside
                && locations.get(visit.place.0).is_some_and(|it| it.is_held())
        };
        let visits = &mut self.shared.entities.actors.get_mut(actor.0)?.life_mut().visits;
        let visit = visits.iter_mut().rfind(|visit| visit.is_pending && !is_held(visit))?;
        visit.is_pending = false;
        Some(*visit)
    }
}
