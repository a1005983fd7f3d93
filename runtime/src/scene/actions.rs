//! The life of an action: its rule fires, and it finishes, fails or is cancelled.

use super::frames::Claims;
use super::pauses::Paused;
use super::{Checks, Member, Play};
use crate::bytecode::{Action, Call, Rule, Seconds, Terminate};
use crate::clock::{self, NEVER, Time};
use crate::event::{CancelReason, Event, FailReason, FinishReason};
use crate::event_buffer::Start;
use crate::handle::Ticket;
use crate::machine::{Machine, Reads};
use crate::name::Name;
use crate::value::Word;
use crate::world::Keeper;

/// How an action ended.
#[derive(Clone, Copy)]
enum Outcome {
    Finished(FinishReason),
    Failed(FailReason),
    Cancelled(CancelReason),
}

impl<'a> Play<'a> {
    /// Fires a rule whose match is in the machine.
    #[inline(always)]
    pub(super) fn fire(&mut self, machine: &mut Machine, seat: usize, number: u16) {
        let rule = self.rule(number);
        machine.last_fired = rule.cell;
        let Some((cooled_at, waited_at)) = self.prepare_firing(machine, rule) else {
            return self.misfire(machine, seat, number);
        };
        if self.commons.tracing || rule.cooldown.is_some() || rule.prompt.is_some() {
            self.note_firing(machine, seat, number, cooled_at);
        }
        let claims = self.commit(machine, &rule.fire);
        let end = match &rule.action {
            Action::None => return self.conclude(machine, seat, number, &claims),
            Action::Wait(_) => Err(waited_at),
            Action::Play(call) => Ok(self.announce_start(machine, seat, rule, call)),
        };
        let kept = rule.kept.iter().map(|&slot| machine.get(slot));
        self.here.scene.occupy(self.script, seat, number, end, kept, &claims);
        #[cfg(feature = "explore")]
        self.look_for_possibles(machine);
    }

    #[cold]
    fn misfire(&mut self, machine: &Machine, seat: usize, number: u16) {
        self.rouse(seat);
        // The retry gets fresh draws.
        self.here.steps_taken += 1;
        self.here.scene.touch(Reads::DRAWS);
        self.pause(machine, seat, number, FailReason::Fault);
    }

    #[inline(never)]
    fn note_firing(&mut self, machine: &Machine, seat: usize, number: u16, cooled_at: Time) {
        let (location, member) = (self.here.id, &self.here.scene.members[seat]);
        if self.commons.tracing {
            let site = self.script.site(self.rule(number).cell);
            self.commons.events.push(Event::Fired { location, actor: member.id(), site });
        }
        if let Some(prompt) = self.rule(number).prompt {
            self.commons.heard.note(machine.get(prompt.into), self.commons.now);
        }
        self.hold_back(machine, (member.actor, number, Word::NOTHING), cooled_at);
    }

    #[inline(always)]
    pub fn finish(&mut self, machine: &mut Machine, seat: usize, reason: FinishReason) {
        let Some(number) = self.resume(machine, seat) else { return };
        let rule = self.rule(number);
        // Deferred values may ask what the actor is doing, and the answer is: nothing any more.
        self.release(seat);
        if self.prepare(machine, &rule.finish) {
            self.announce_end(seat, rule, Outcome::Finished(reason));
            self.complete(machine, seat, rule);
        } else {
            self.announce_end(seat, rule, Outcome::Failed(FailReason::Fault));
            self.recover(
                machine,
                seat,
                number,
                &self.here.scene.claims(self.script, seat, rule),
                FailReason::Fault,
            );
        }
    }

    pub fn fail(&mut self, machine: &mut Machine, seat: usize, reason: FailReason) {
        let Some(number) = self.resume(machine, seat) else { return };
        let rule = self.rule(number);
        self.release(seat);
        self.announce_end(seat, rule, Outcome::Failed(reason));
        self.recover(
            machine,
            seat,
            number,
            &self.here.scene.claims(self.script, seat, rule),
            reason,
        );
    }

    pub(super) fn cancel(&mut self, machine: &mut Machine, seat: usize, reason: CancelReason) {
        let Some(number) = self.resume(machine, seat) else { return };
        let rule = self.rule(number);
        self.release(seat);
        self.announce_end(seat, rule, Outcome::Cancelled(reason));
        self.give_back(machine, &rule.fire, &self.here.scene.claims(self.script, seat, rule));
    }

    /// Fails every action that has `entity` among its arguments, and says whether there were any.
    pub fn fail_actions_naming(
        &mut self,
        machine: &mut Machine,
        entity: Word,
        reason: FailReason,
    ) -> bool {
        let mut any = false;
        for seat in 0..self.here.scene.members.len() {
            if self.action_names(seat, entity) {
                self.fail(machine, seat, reason);
                any = true;
            }
        }
        any
    }

    pub fn action_names(&self, seat: usize, entity: Word) -> bool {
        self.game_action(seat).is_some_and(|(_, mut args)| args.any(|arg| arg == entity))
    }

    /// The action that the game is playing for a member, and its arguments.
    pub fn game_action(&self, seat: usize) -> Option<(Name, impl Iterator<Item = Word>)> {
        let scene = &self.here.scene;
        let Action::Play(call) = self.rule(scene.members[seat].running()?).action else {
            return None;
        };
        Some((call.name, scene.kept_values(self.script, seat, call.args)))
    }

    /// The seat of the member whose running action has this ticket.
    #[inline]
    pub fn seat_of_ticket(&self, ticket: Ticket) -> Option<usize> {
        self.here.scene.members.iter().position(|member| member.ticket() == Some(ticket))
    }

    #[inline]
    pub(super) fn rule(&self, number: u16) -> &'a Rule {
        &self.script.rules[usize::from(number)]
    }

    /// Puts a busy member's kept values back in the machine, and gives its rule.
    #[inline(always)]
    pub fn resume(&self, machine: &mut Machine, seat: usize) -> Option<u16> {
        let member = &self.here.scene.members[seat];
        let number = member.running()?;
        machine.attend(Some(member));
        let first = seat * self.script.frame_width;
        for (at, &slot) in self.rule(number).kept.iter().enumerate() {
            machine.set(slot, self.here.scene.frames[first + at]);
        }
        Some(number)
    }

    pub(super) fn enter(&mut self, seat: usize, state: u16) {
        let member = &mut self.here.scene.members[seat];
        (member.state, member.entered) = (state, self.commons.now);
        self.here.scene.checks |= member.rouse();
        if self.commons.tracing {
            let (location, state) = (self.here.id, self.script.states[usize::from(state)]);
            self.commons.events.push(Event::Entered { location, actor: member.id(), state });
        }
        self.here.scene.touch(Reads::STATES);
    }

    /// When the cooldown and the `.wait` will be over. `None` after a fault.
    #[inline]
    fn prepare_firing(&mut self, machine: &mut Machine, rule: &Rule) -> Option<(Time, Time)> {
        self.prepare(machine, &rule.fire).then_some(())?;
        let mut end_of = |seconds: Seconds| {
            let length = self.number(machine.read(self.script, seconds.value), seconds.cell)?;
            Some(clock::after(self.now(), length))
        };
        let cooled_at = rule.cooldown.map_or(Some(0), &mut end_of)?;
        let Action::Wait(Some(seconds)) = rule.action else { return Some((cooled_at, NEVER)) };
        Some((cooled_at, end_of(seconds)?))
    }

    /// Finishes a rule without an action.
    #[inline(never)]
    fn conclude(&mut self, machine: &mut Machine, seat: usize, number: u16, claims: &Claims) {
        let rule = self.rule(number);
        self.rouse(seat);
        #[cfg(feature = "explore")]
        self.look_for_possibles(machine);

        if self.prepare(machine, &rule.finish) {
            self.complete(machine, seat, rule);
        } else {
            self.recover(machine, seat, number, claims, FailReason::Fault);
        }
    }

    #[inline(always)]
    fn rouse(&mut self, seat: usize) {
        let scene = &mut self.here.scene;
        scene.checks |= scene.members[seat].rouse();
    }

    #[inline(always)]
    fn complete(&mut self, machine: &mut Machine, seat: usize, rule: &Rule) {
        self.commit(machine, &rule.finish);
        if let Some(state) = rule.next_state {
            self.enter(seat, state);
        }
        if rule.terminate != Terminate::No {
            self.here.scene.members[seat].terminate = rule.terminate;
            self.here.scene.checks |= Checks::DEPARTURE;
        }
        #[cfg(feature = "explore")]
        self.look_for_possibles(machine);
    }

    /// What follows a failure.
    fn recover(
        &mut self,
        machine: &mut Machine,
        seat: usize,
        number: u16,
        claims: &Claims,
        reason: FailReason,
    ) {
        let rule = self.rule(number);
        self.give_back(machine, &rule.fire, claims);
        self.pause(machine, seat, number, reason);
        // An interrupt that had only effects leaves the running action, and so the state, alone.
        let idle = self.here.scene.members[seat].running().is_none();
        if let Some(state) = rule.fail_state.filter(|_| idle) {
            self.enter(seat, state);
        }
    }

    fn pause(&mut self, machine: &Machine, seat: usize, number: u16, reason: FailReason) {
        let (rule, now) = (self.rule(number), self.now());
        let target = rule.target.map(|slot| machine.get(slot)).filter(|target| target.is_entity());
        // Even with no RETRY, a fault must not repeat within one settling.
        let until = clock::after(now, rule.retry_seconds)
            .max(now + Time::from(reason == FailReason::Fault));
        self.hold_back(
            machine,
            (self.here.scene.members[seat].actor, number, target.unwrap_or(Word::NOTHING)),
            until,
        );
    }

    fn hold_back(&mut self, machine: &Machine, what: Paused, until: Time) {
        if until > self.now() {
            self.here.scene.pauses.add(what, until, machine.forgettable(self.commons.now));
        }
    }

    #[inline]
    fn release(&mut self, seat: usize) {
        let member = &mut self.here.scene.members[seat];
        member.rule = Member::IDLE;
        self.here.scene.checks |= member.rouse();
        self.here.scene.touch(Reads::ACTIONS);
    }

    #[inline]
    fn announce_start(
        &mut self,
        machine: &Machine,
        seat: usize,
        rule: &Rule,
        call: &Call,
    ) -> Ticket {
        let (script, index) = (self.script, self.here.index());
        self.here.tickets += 1;
        let ticket = Ticket::new(index, self.here.tickets);
        for modifier in &rule.modifiers {
            machine
                .values(script, modifier.args)
                .for_each(|arg| self.commons.events.push_argument(arg.to_value()));
            self.commons.events.push_modifier(modifier.name, modifier.args.len.into());
        }
        for arg in machine.values(script, call.args) {
            self.commons.events.push_argument(arg.to_value());
            if arg.is_entity() && self.here.scene.seat_of(arg).is_none() && !self.has_prop(arg) {
                self.commons.mentioned.push((arg, Keeper::Location(index)));
            }
        }
        let (actor, site) = (self.here.scene.members[seat].id(), script.site(rule.cell));
        let start = Start { ticket, location: self.here.id, actor, action: call.name, site };
        self.commons.events.push_start(start, call.args.len.into(), rule.modifiers.len());
        self.here.scene.touch(Reads::ACTIONS);
        ticket
    }

    #[inline(never)]
    fn has_prop(&self, entity: Word) -> bool {
        self.position_of(entity).is_some_and(|(_, moves)| moves == Reads::POSES)
    }

    #[inline(always)]
    fn announce_end(&mut self, seat: usize, rule: &Rule, outcome: Outcome) {
        let Action::Play(Call { name: action, .. }) = rule.action else { return };
        let member = &self.here.scene.members[seat];
        let (ticket, actor) = (Ticket::from_bits(member.mark), member.id());
        self.commons.events.push(match outcome {
            Outcome::Finished(reason) => Event::Finished { ticket, actor, action, reason },
            Outcome::Failed(reason) => Event::Failed { ticket, actor, action, reason },
            Outcome::Cancelled(reason) => Event::Cancelled { ticket, actor, action, reason },
        });
    }
}
