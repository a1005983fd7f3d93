//! The game's own access to feelings.

use super::record::{Call, Id};
use super::{Keeper, World};
use crate::error::Error;
use crate::feelings::{Appraisal, Emotion, Feelings, Mood};
use crate::handle::ActorId;
use crate::machine::Reads;
use crate::name::Name;
use crate::value::Word;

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
        let home = self.actor(actor)?.location();
        cause.map_or(Ok(()), |cause| self.actor(cause).map(drop))?;
        let goal = self.program.goal(goal).ok_or(Error::Undeclared(goal))?;
        if !congruence.is_finite() || !certainty.is_finite() {
            return Err(Error::OutOfRange { what: "appraisal" });
        }
        let playing = home.and_then(|index| self.locations[index].scene.script);
        let (script, nature) = (playing.map(|at| self.program.script(at)), self.commons.nature);
        let goal = script.and_then(|script| script.goal(goal.relation.name)).unwrap_or(goal);
        let liking = script.map_or(nature.liking, |script| script.liking(nature));
        if let Some(index) = home {
            self.commons.appraise(
                actor,
                goal,
                event,
                liking,
                self.locations[index].scene.members.iter().map(|member| member.id()),
            );
            self.touch_scene(index, Reads::FEELINGS);
        } else {
            self.commons.appraise(
                actor,
                goal,
                event,
                liking,
                self.free_acquaintances(actor).into_iter(),
            );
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
        Ok(self.commons.feelings(Word::actor(actor), Some(self.actor(actor)?)))
    }

    fn free_acquaintances(&self, of: ActorId) -> Vec<ActorId> {
        let actors = &self.commons.entities.actors;
        let mut found: Vec<ActorId> = self
            .mentions
            .get(&Word::actor(of))
            .into_iter()
            .flatten()
            .filter_map(|keeper| {
                let Keeper::Actor(index) = *keeper else { return None };
                let (facts, id) = (
                    actors.at(index).filter(|other| other.location().is_none())?.facts()?,
                    ActorId(actors.key(index)),
                );
                facts
                    .0
                    .counter(
                        facts.find(&self.commons.nature.liking?)?,
                        &[Word::actor(id), Word::actor(of)],
                    )
                    .map(|_| id)
            })
            .collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}
