//! From an event that bears on a goal to the emotions of its owner and of those who see it.

use super::feelings::{LIKELIHOOD, read, write};
use super::shared::Shared;
use crate::basics::emotion::Emotion;
use crate::basics::handle::ActorId;
use crate::basics::value::Word;
use crate::format::Relation;

/// How an event bears on one goal. Both numbers count from -1 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Appraisal {
    /// Above 0 it brings the goal nearer, whether its owner wants that or dreads it.
    pub congruence: f64,
    /// How sure the event is. At first 1.
    pub certainty: f64,
    /// Who did it.
    pub cause: Option<ActorId>,
    /// Whether it replaces the goal's likelihood, and does not just move it.
    pub is_absolute: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Goal {
    /// The counter that has its utility.
    pub relation: Relation,
    pub is_maintained: bool,
}

impl Appraisal {
    /// A sure event, by nobody, that moves the likelihood by `congruence`.
    pub const fn new(congruence: f64) -> Self {
        Self { congruence, certainty: 1.0, cause: None, is_absolute: false }
    }

    fn likelihood_after(&self, before: f64) -> f64 {
        let effect = self.certainty.clamp(-1.0, 1.0) * self.congruence.clamp(-1.0, 1.0);
        match if self.is_absolute { (effect + 1.0) / 2.0 } else { before + effect } {
            ..=1e-9 => 0.0,
            likelihood if likelihood >= 1.0 - 1e-9 => 1.0,
            likelihood => likelihood,
        }
    }
}

impl Shared {
    /// The owner and the witnesses must be in the world.
    pub fn appraise(
        &mut self,
        owner: ActorId,
        goal: Goal,
        event: Appraisal,
        liking: Option<Relation>,
        witnesses: impl Iterator<Item = ActorId>,
    ) {
        let (me, facts) = (Word::actor(owner), self.entities.actors[owner.0.index].facts_mut());
        let key = [me, Word::symbol(goal.relation.name)];
        let (before, utility) = (
            read(Some(facts), &LIKELIHOOD, &key),
            read(Some(facts), &goal.relation, &[me]).clamp(-1.0, 1.0),
        );
        if !goal.is_maintained && (before == 0.0 || before == 1.0) {
            return;
        }
        let after = event.likelihood_after(before);
        write(facts, &LIKELIHOOD, &key, after);
        let (change, gain) = (after - before, (after - before) * utility);
        for emotion in own_emotions(after, change, utility > 0.0).into_iter().flatten() {
            self.stir(me, emotion, None, gain.abs());
        }
        if let Some(cause) = event
            .cause
            .filter(|&cause| cause != owner && self.entities.actors.get(cause.0).is_some())
        {
            self.stir(
                me,
                if gain >= 0.0 { Emotion::Gratitude } else { Emotion::Anger },
                Some(Word::actor(cause)),
                gain.abs(),
            );
        }
        let Some(liking) = liking else { return };
        for witness in witnesses.filter(|&witness| witness != owner) {
            let other = Word::actor(witness);
            let likes = read(self.entities.actors[witness.0.index].facts(), &liking, &[other, me])
                .clamp(-1.0, 1.0);
            let (emotion, if_its_doing) = match (likes >= 0.0, gain >= 0.0) {
                (true, true) => (Emotion::HappyFor, Some(Emotion::Gratification)),
                (true, false) => (Emotion::Pity, Some(Emotion::Remorse)),
                (false, true) => (Emotion::Resentment, None),
                (false, false) => (Emotion::Gloating, None),
            };
            for emotion in
                [emotion].into_iter().chain(if_its_doing.filter(|_| event.cause == Some(witness)))
            {
                self.stir(other, emotion, Some(me), (gain * likes).abs());
            }
        }
    }
}

fn own_emotions(likelihood: f64, change: f64, is_wanted: bool) -> [Option<Emotion>; 2] {
    use Emotion::{Disappointment, Distress, Fear, FearConfirmed, Hope, Joy, Relief, Satisfaction};
    let either = |if_wanted, if_dreaded| Some(if is_wanted { if_wanted } else { if_dreaded });
    match likelihood {
        1.0 => {
            [either(Joy, Distress), either(Satisfaction, FearConfirmed).filter(|_| change < 0.5)]
        }
        0.0 => [either(Distress, Joy), either(Disappointment, Relief).filter(|_| change < -0.5)],
        _ if change > 0.0 => [either(Hope, Fear), None],
        _ => [either(Fear, Hope), None],
    }
}
