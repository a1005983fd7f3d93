//! Makes a recording's calls again.

use std::fmt;
use std::num::NonZeroU32;
use std::time::Duration;

use crate::basics::error::{Error, LoadError};
use crate::basics::event_buffer::Events;
use crate::basics::handle::{ActorId, LocationId, PropId, Ticket};
use crate::basics::value::{Value, Word};
use crate::format::container::checked;
use crate::format::files::RECORDING;
use crate::format::v2::recording::{Call, Subject, moved};
use crate::format::v2::save;
use crate::program::linked::Program;
use crate::state::appraisal::Appraisal;
use crate::state::entities::Casting;
use crate::world::core::World;
use crate::world::recorder::Outcome;
use crate::world::requests::Holder;

/// Plays what [`World::start_recording`] recorded, call by call, to the same events.
#[derive(Clone)]
pub struct Replay<'a> {
    world: World,
    calls: Calls<'a>,
    /// The events that the recording has yet to confirm.
    outcome: Outcome,
}

#[derive(Clone)]
struct Calls<'a> {
    version: u32,
    block: &'a [u8],
    rest: &'a [u8],
}

impl<'a> Replay<'a> {
    /// Whether `bytes` claim to be a recording.
    pub fn recognises(bytes: &[u8]) -> bool {
        RECORDING.recognises(bytes)
    }

    /// With the world as it was when the recording began.
    pub fn new(recording: &'a [u8]) -> Result<Self, LoadError> {
        let (version, rest) = RECORDING.read_heading(recording)?;
        let mut calls = Calls { version, block: &[], rest };
        let Some(Call::Begin(builds, save)) = calls.next()? else {
            return Err(LoadError::Invalid("it has no beginning".into()));
        };
        let mut world = World::new(program(&builds)?, 0);
        world.restore(&save)?;
        Ok(Self { world, calls, outcome: Outcome::default() })
    }

    /// Makes the next call, and replaces the content of `events` with what came of it. Gives `false` at the
    /// end. A file that is cut short or damaged plays up to that point, and then gives an error. So does
    /// one whose events are no longer those that the game had: [`LoadError::Diverged`].
    pub fn step(&mut self, events: &mut Events) -> Result<bool, LoadError> {
        let mut call = self.calls.next()?;
        while let Some(Call::Outcome(hash)) = call {
            self.confirm(Some(hash))?;
            call = self.calls.next()?;
        }
        let (goes_on, held) = (call.is_some(), self.world.shared.events.len());
        let changes_worlds = matches!(call, Some(Call::Restore(_) | Call::Reload(_)));
        if changes_worlds || matches!(call, None | Some(Call::Tick(_))) {
            self.confirm(None)?;
        }
        match call {
            Some(Call::Begin(..)) => return Err(LoadError::Invalid("it begins twice".into())),
            Some(Call::Restore(save)) => {
                self.world.restore(&save)?;
                // The choices so far were made in another past.
                #[cfg(feature = "explore")]
                if self.world.keeps_choices() {
                    self.world.keep_choices();
                }
                // Version 1 gave the handles from after a save out again, and its calls go by that.
                if self.calls.version == 1 {
                    self.world.abandoned_handles().into_iter().for_each(|it| it.clear());
                }
            }
            Some(Call::RestorePartAndCatchUp(save, most)) => {
                self.world.restore_part_and_catch_up(&save, Duration::from_micros(most as u64))?;
            }
            Some(Call::RestorePart(save)) => _ = self.world.restore_part(&save)?,
            Some(Call::Reload(builds)) => _ = self.world.reload(program(&builds)?)?,
            // One that is refused now was refused then.
            Some(call) => _ = make(&mut self.world, call),
            None => {}
        }
        self.world.take_events(events);
        // Version 1 has no hashes.
        if !changes_worlds && self.calls.version > 1 {
            self.outcome.add(events, held);
        }
        Ok(goes_on)
    }

    /// As [`step`](Self::step), and also gives what the game was not told. Not part of the public API.
    #[cfg(feature = "explore")]
    #[doc(hidden)]
    pub fn step_overhearing(
        &mut self,
        events: &mut Events,
        overheard: &mut crate::world::overheard::Overheard,
    ) -> Result<bool, LoadError> {
        self.world.set_overhearing(true);
        let stepped = self.step(events);
        self.world.take_overheard(overheard);
        stepped
    }

    /// For a tool to fit its instruments. Not part of the public API.
    #[cfg(feature = "explore")]
    #[doc(hidden)]
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// `recorded` is the hash of the game's events in this moment, if it had any.
    fn confirm(&mut self, recorded: Option<u32>) -> Result<(), LoadError> {
        if self.outcome.take() == recorded {
            Ok(())
        } else {
            Err(LoadError::Diverged { at: self.world.now() })
        }
    }

    /// The world as it is after the calls so far. Clone it to play on from there.
    pub fn world(&self) -> &World {
        &self.world
    }
}

impl fmt::Debug for Replay<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay").field("world", &self.world).finish_non_exhaustive()
    }
}

impl Calls<'_> {
    fn next(&mut self) -> Result<Option<Call>, LoadError> {
        while self.block.is_empty() {
            if self.rest.is_empty() {
                return Ok(None);
            }
            let (length, rest) = self.rest.split_first_chunk().ok_or(LoadError::Damaged)?;
            let length = usize::try_from(u64::from_le_bytes(*length))
                .ok()
                .and_then(|length| length.checked_add(size_of::<u32>()));
            let (block, rest) = length
                .and_then(|length| rest.split_at_checked(length))
                .ok_or(LoadError::Damaged)?;
            (self.block, self.rest) = (checked(block)?, rest);
        }
        RECORDING.read_next(self.version, &mut self.block).map(Some)
    }
}

fn program(builds: &[Vec<u8>]) -> Result<Program, LoadError> {
    Program::load_all(&builds.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

fn make(world: &mut World, call: Call) -> Result<(), Error> {
    let (actor, prop, location) = (ActorId::from_bits, PropId::from_bits, LocationId::from_bits);
    match call {
        Call::Tick(nanoseconds) => world.tick(Duration::from_nanos(nanoseconds)),
        Call::Finish(id) => _ = world.finish(Ticket::from_bits(id.bits())),
        Call::Fail(id) => _ = world.fail(Ticket::from_bits(id.bits())),
        Call::MoveActor(id, difference) => world.move_actor(
            actor(id.bits()),
            moved(world.actor_position(actor(id.bits()))?, difference),
        )?,
        Call::FaceActor(id, direction) => world.face_actor(actor(id.bits()), direction)?,
        Call::AddActor(position, tags) => _ = world.add_actor(position, &tags)?,
        Call::RemoveActor(id) => world.remove_actor(actor(id.bits()))?,
        Call::SetTags(id, tags) => world.set_tags(actor(id.bits()), &tags)?,
        Call::SetCasting(id, casting) => world.set_casting(
            actor(id.bits()),
            match casting {
                save::Casting::Nearby => Casting::Nearby,
                save::Casting::Assigned(bits) => Casting::Assigned(location(bits)),
                save::Casting::Never => Casting::Never,
            },
        )?,
        Call::TakeOut(id) => _ = world.take_out(actor(id.bits()))?,
        Call::AddLocation(position, radius, scripts) => {
            _ = world.add_location(position, radius, &scripts)?
        }
        Call::MoveLocation(id, position, radius) => {
            world.move_location(location(id.bits()), position, radius)?
        }
        Call::SetScripts(id, scripts) => world.set_scripts(location(id.bits()), &scripts)?,
        Call::RemoveLocation(id) => world.remove_location(location(id.bits()))?,
        Call::Stop(id) => _ = world.stop(location(id.bits()))?,
        Call::AddProp(id, kind, position) => {
            _ = world.add_prop(location(id.bits()), kind, position)?
        }
        Call::MoveProp(id, position) => world.move_prop(prop(id.bits()), position)?,
        Call::FaceProp(id, direction) => world.face_prop(prop(id.bits()), direction)?,
        Call::RemoveProp(id) => world.remove_prop(prop(id.bits()))?,
        Call::Raise(fact) => _ = world.raise(fact.holder(), fact.name, &fact.values())?,
        Call::Consume(fact) => {
            _ = world.consume(fact.holder(), fact.name, &fact.pattern().collect::<Vec<_>>())?
        }
        Call::SetCounter(counter, value) => {
            _ = world.set_counter(counter.holder(), counter.name, &counter.values(), value)?
        }
        Call::AddToCounter(counter, amount) => {
            _ = world.add_to_counter(counter.holder(), counter.name, &counter.values(), amount)?
        }
        Call::Appraise(id, goal, [congruence, certainty], cause, is_absolute) => {
            let cause = cause.map(|id| actor(id.bits()));
            world.appraise(
                actor(id.bits()),
                goal,
                Appraisal { congruence, certainty, cause, is_absolute },
            )?;
        }
        Call::SetTracing(tracing) => world.set_tracing(tracing),
        Call::SetChecking(checking) => world.set_checking(checking),
        Call::SetRoutine(id, routine) => world.set_routine(actor(id.bits()), routine)?,
        Call::SuspendRoutine(id, true) => _ = world.suspend_routine(actor(id.bits()))?,
        Call::SuspendRoutine(id, false) => _ = world.resume_routine(actor(id.bits()))?,
        Call::SetUnseen(id, is_unseen) => world.set_unseen(actor(id.bits()), is_unseen)?,
        Call::SetSpeed(id, speed) => world.set_speed(actor(id.bits()), speed)?,
        Call::SetUp(up) => world.set_up(up),
        Call::AddWall([from, to]) => world.add_wall(from, to)?,
        Call::RemoveWall([from, to]) => _ = world.remove_wall(from, to),
        Call::SetSight(id, [metres, degrees]) => {
            world.set_sight(actor(id.bits()), metres, degrees)?
        }
        Call::Signal(event, position, metres) => {
            _ = world.signal(position, metres, event.name, &event.values())?
        }
        Call::SetOffers(id, offers) => world.set_offers(location(id.bits()), &offers)?,
        Call::Hold(id, true) => world.hold(location(id.bits()))?,
        Call::Hold(id, false) => world.release(location(id.bits()))?,
        Call::SetTimeOfDay(day, hour) => world.set_time_of_day(day, hour)?,
        Call::SetDayLength(micros) => world.set_day_length(Duration::from_micros(micros as u64))?,
        Call::StartSkip(micros) => world.start_skip(Duration::from_micros(micros as u64))?,
        Call::SetBudget(most) => {
            world.set_budget(most.and_then(|most| NonZeroU32::new(most as u32)))
        }
        Call::SetKey(thing, key) => world.set_key(Word(thing).to_value(), key)?,
        Call::Abandoned(lists) => {
            for (own, listed) in world.abandoned_handles().into_iter().zip(lists) {
                own.extend(listed);
            }
        }
        Call::Begin(..)
        | Call::RestorePartAndCatchUp(..)
        | Call::Restore(_)
        | Call::RestorePart(_)
        | Call::Reload(_)
        | Call::Outcome(_) => {}
    }
    Ok(())
}

impl Subject {
    fn holder(&self) -> Holder {
        let location = self.location.map(|id| LocationId::from_bits(id.bits()).into());
        location
            .or(self.actor.map(|id| ActorId::from_bits(id.bits()).into()))
            .unwrap_or(Holder::World)
    }

    fn pattern(&self) -> impl Iterator<Item = Option<Value>> {
        self.args.iter().map(|&bits| (Word(bits) != Word::NOTHING).then(|| Word(bits).to_value()))
    }

    fn values(&self) -> Vec<Value> {
        self.pattern().flatten().collect()
    }
}
