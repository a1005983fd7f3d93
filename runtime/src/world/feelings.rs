//! The game's own access to feelings.

use super::core::World;
use crate::basics::emotion::{Emotion, Mood};
use crate::basics::error::Error;
use crate::basics::handle::ActorId;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::v2::recording::{Call, Id};
use crate::state::appraisal::Appraisal;
use crate::state::facts::Label;
use crate::state::feelings::Feelings;
use crate::state::reads::Reads;

impl World {
    /// Tells an actor of an event that bears on one of its goals. The others in its scene see it. If it is
    /// in none, all free actors do that have been given a liking for it.
    pub fn appraise(&mut self, actor: ActorId, goal: Name, event: Appraisal) -> Result<(), Error> {
        let Appraisal { congruence, certainty, cause, is_absolute } = event;
        self.record(|| {
            Some(Call::Appraise(
                Id::of(actor.to_bits()),
                goal,
                [congruence, certainty],
                cause.map(|cause| Id::of(cause.to_bits())),
                is_absolute,
            ))
        });
        let home = self.actor(actor)?.scene();
        cause.map_or(Ok(()), |cause| self.actor(cause).map(drop))?;
        let goal = self.program.goal(goal).ok_or(Error::Undeclared(goal))?;
        if !congruence.is_finite() || !certainty.is_finite() {
            return Err(Error::OutOfRange { what: "appraisal" });
        }
        let playing = home.and_then(|owner| self.scenes[owner].script());
        let (script, rules) =
            (playing.map(|at| self.program.script(at)), self.shared.feeling_rules);
        let goal = script.and_then(|script| script.goal(goal.relation.name)).unwrap_or(goal);
        let liking = script.map_or(rules.liking, |script| script.liking(rules));
        if let Some(owner) = home {
            self.shared.appraise(
                actor,
                goal,
                event,
                liking,
                self.scenes[owner].members.iter().map(|member| member.id()),
            );
            self.touch_scene(owner, Reads::FEELINGS);
        } else {
            self.shared.appraise(
                actor,
                goal,
                event,
                liking,
                self.free_acquaintances(actor).into_iter(),
            );
        }
        if self.shared.has_lives {
            let cast = home.into_iter().flat_map(|owner| &self.scenes[owner].members);
            let mut stirred: Vec<ActorId> = cast.map(|member| member.id()).collect();
            if home.is_none() {
                stirred = [vec![actor], self.free_acquaintances(actor)].concat();
            }
            stirred.into_iter().for_each(|it| self.announce_actor(it.0.index, Reads::FEELINGS));
        }
        self.record_mentions();
        Ok(())
    }

    /// How strongly an actor feels an emotion now: all of it, or the part that is toward someone.
    pub fn feeling(
        &self,
        actor: ActorId,
        emotion: Emotion,
        toward: Option<ActorId>,
    ) -> Result<f64, Error> {
        toward.map_or(Ok(()), |other| self.actor(other).map(drop))?;
        Ok(self.feelings(actor)?.intensity(emotion, toward.map(Word::actor)))
    }

    /// What an actor's emotions add up to now.
    pub fn mood(&self, actor: ActorId) -> Result<Mood, Error> {
        let feelings = self.feelings(actor)?;
        Ok(Mood {
            pleasure: feelings.mood(0),
            arousal: feelings.mood(1),
            dominance: feelings.mood(2),
        })
    }

    /// How likely an actor thinks one of its goals, from 0 to 1. At first 0.5.
    pub fn likelihood(&self, actor: ActorId, goal: Name) -> Result<f64, Error> {
        self.program.goal(goal).ok_or(Error::Undeclared(goal))?;
        Ok(self.feelings(actor)?.likelihood(goal))
    }

    fn feelings(&self, actor: ActorId) -> Result<Feelings<'_>, Error> {
        Ok(self.shared.feelings(Word::actor(actor), Some(self.actor(actor)?)))
    }

    fn free_acquaintances(&self, of: ActorId) -> Vec<ActorId> {
        let actors = &self.shared.entities.actors;
        let acquainted = self.mentions.of(Word::actor(of)).iter().filter(|owner| owner.is_actor());
        let acquainted = acquainted.filter_map(|owner| {
            let facts =
                actors.at(owner.index()).filter(|other| other.scene().is_none())?.facts()?;
            let (id, likings) =
                (ActorId(actors.key(owner.index())), Label::of(&self.shared.feeling_rules.liking?));
            facts.counter(facts.find(likings)?, &[Word::actor(id), Word::actor(of)]).map(|_| id)
        });
        let mut found: Vec<ActorId> = acquainted.collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}
