//! Appraisals, emotions and moods.

use std::mem::MaybeUninit;

use loiter_runtime::{ActorId, Appraisal, Emotion, Mood, Name};

use crate::ids::{Handle, LoiterActor, LoiterName};
use crate::pointers::answer;
use crate::status::{Failure, LoiterStatus, Outcome};
use crate::world::{LoiterWorld, call};

/// Something that an actor can feel.
#[repr(u32)]
#[expect(dead_code, reason = "it gives C the places in `Emotion::ALL`")]
pub enum LoiterEmotion {
    Joy = 0,
    Distress = 1,
    Hope = 2,
    Fear = 3,
    Satisfaction = 4,
    FearConfirmed = 5,
    Relief = 6,
    Disappointment = 7,
    HappyFor = 8,
    Resentment = 9,
    Pity = 10,
    Gloating = 11,
    Gratitude = 12,
    Anger = 13,
    Gratification = 14,
    Remorse = 15,
}

/// How an event bears on one goal.
#[repr(C)]
pub struct LoiterAppraisal {
    /// From -1 to 1. Above 0 it brings the goal nearer, whether its owner wants that or dreads it.
    pub congruence: f64,
    /// 1 for an event that is sure. At 0 it counts for nothing.
    pub certainty: f64,
    /// Who did it, or 0.
    pub cause: LoiterActor,
    /// 1 if it replaces the goal's likelihood, and 0 if it moves it.
    pub is_absolute: u32,
    /// Set it to 0.
    pub reserved: u32,
}

/// The sum of an actor's emotions.
#[repr(C)]
pub struct LoiterMood {
    pub pleasure: f64,
    pub arousal: f64,
    pub dominance: f64,
}

/// Tells an actor of an event that bears on one of its goals. Goals and likings are its counters.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_appraise(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    goal: LoiterName,
    appraisal: LoiterAppraisal,
) -> LoiterStatus {
    call(world, |it| {
        if appraisal.is_absolute > 1 || appraisal.reserved != 0 {
            let message = "`is_absolute` must be 0 or 1, and `reserved` must be 0";
            return Err(Failure::bad_argument(message.into()));
        }
        let mut event = Appraisal::new(appraisal.congruence);
        event.certainty = appraisal.certainty;
        event.cause = optional(appraisal.cause)?;
        event.is_absolute = appraisal.is_absolute == 1;
        Ok(it.world.appraise(ActorId::from_c(actor)?, Name::from_bits(goal), event)?)
    })
}

/// How strongly an actor feels a LoiterEmotion toward another, or in all if `toward` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_feeling(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    emotion: u32,
    toward: LoiterActor,
    intensity: Option<&mut MaybeUninit<f64>>,
) -> LoiterStatus {
    call(world, |it| {
        let known = Emotion::ALL.get(emotion as usize);
        let emotion = *known.ok_or_else(|| Failure::unknown(emotion, "LoiterEmotion"))?;
        let (actor, toward) = (ActorId::from_c(actor)?, optional(toward)?);
        answer(intensity, "intensity", || Ok(it.world.feeling(actor, emotion, toward)?))
    })
}

/// What an actor's emotions add up to now.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_mood(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    mood: Option<&mut MaybeUninit<LoiterMood>>,
) -> LoiterStatus {
    call(world, |it| {
        let Mood { pleasure, arousal, dominance, .. } = it.world.mood(ActorId::from_c(actor)?)?;
        answer(mood, "mood", || Ok(LoiterMood { pleasure, arousal, dominance }))
    })
}

/// How likely an actor thinks one of its goals, from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_likelihood(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    goal: LoiterName,
    likelihood: Option<&mut MaybeUninit<f64>>,
) -> LoiterStatus {
    call(world, |it| {
        let (actor, goal) = (ActorId::from_c(actor)?, Name::from_bits(goal));
        answer(likelihood, "likelihood", || Ok(it.world.likelihood(actor, goal)?))
    })
}

fn optional(actor: LoiterActor) -> Outcome<Option<ActorId>> {
    (actor != 0).then(|| ActorId::from_c(actor)).transpose()
}
