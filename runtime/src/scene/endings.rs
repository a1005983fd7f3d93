//! The end of an action: it finishes, fails or is cancelled.

use super::claims::give_back;
use super::play::Play;
use crate::basics::event::{CancelReason, Event, FailReason, FinishReason};
use crate::basics::handle::{ActorId, Ticket};
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::{ME, Terminate};
use crate::machine::activity::claims_of;
use crate::state::checks::Checks;
use crate::state::member::{Claims, Ties};
use crate::state::reads::Reads;

/// An action that the game was playing.
#[derive(Clone, Copy)]
pub(super) struct Played {
    pub ticket: Ticket,
    pub actor: Word,
    pub action: Name,
}

impl Play<'_> {
    #[inline(always)]
    pub fn finish(&mut self, seat: usize, reason: FinishReason) {
        let Some(number) = self.scene.members[seat].running() else { return };
        if !self.script.head(number).only_ends {
            return self.finish_with_effects(seat, number, reason);
        }
        if let Some(Played { ticket, actor, action }) = self.release_plainly(seat, number) {
            self.shared.events.push_finish(ticket, actor, action, reason);
        }
        self.scene.steps_taken += 1;
        self.forget_failures(seat, number);
        self.look_for_possibles();
    }

    #[inline(never)]
    fn finish_with_effects(&mut self, seat: usize, number: u16, reason: FinishReason) {
        let has_steps = self.script.head(number).has_steps;
        if has_steps && reason == FinishReason::Reported && self.go_on(seat, number) {
            return;
        }
        let (rule, claims) = (self.script.rule(number), self.scene.claims(seat));
        if has_steps && self.scene.extras(seat).ties.joint != 0 {
            self.close_shares(self.scene.extras(seat).ties.joint, reason);
        }
        self.recall(seat, number);
        // Deferred values may ask what the actor is doing, and the answer is: nothing any more.
        let (played, ties) = self.release(seat, number);
        self.let_go(number, ties, CancelReason::Partner);
        if !self.prepare(&rule.finish) {
            self.announce_failure(played, FailReason::Fault);
            return self.recover(seat, (number, ties), claims, FailReason::Fault);
        }
        if let Some(Played { ticket, actor, action }) = played {
            self.shared.events.push_finish(ticket, actor, action, reason);
        }
        self.forget_failures(seat, number);
        if self.script.claims_from_others {
            self.settle_with_the_departed(number, claims);
        }
        self.complete(seat, (number, ties));
    }

    /// Finishes a rule without an action.
    #[inline(always)]
    pub(super) fn conclude(&mut self, seat: usize, number: u16, claims: Claims) {
        let rule = self.script.rule(number);
        self.scene.rouse_member(seat);
        self.look_for_possibles();
        if self.script.head(number).only_ends {
            self.scene.steps_taken += 1;
            return;
        }
        let ties = self.take_ties_if_idle(seat);
        if self.prepare(&rule.finish) {
            self.complete(seat, (number, ties));
        } else {
            self.recover(seat, (number, ties), claims, FailReason::Fault);
        }
    }

    /// Those of a rule that is over as soon as it has fired. One that ran beside another has none.
    #[inline(always)]
    pub(super) fn take_ties_if_idle(&mut self, seat: usize) -> Ties {
        let is_idle = self.scene.members[seat].running().is_none();
        if is_idle { self.scene.replace_ties(seat, Ties::NONE) } else { Ties::NONE }
    }

    /// Frees the partners and the room that a rule held. It leaves the machine alone.
    #[inline(always)]
    pub(super) fn let_go(&mut self, number: u16, ties: Ties, reason: CancelReason) {
        if self.script.head(number).takes_others {
            if ties.joint != 0 {
                self.part_company(ties, reason);
            }
            if self.script.rule(number).changes_roles() {
                self.recount_roles();
            }
        }
    }

    pub fn fail(&mut self, seat: usize, reason: FailReason) {
        let Some(number) = self.scene.members[seat].running() else { return };
        let claims = self.scene.claims(seat);
        self.recall(seat, number);
        let (played, ties) = self.release(seat, number);
        self.announce_failure(played, reason);
        self.let_go(number, ties, CancelReason::Partner);
        if ties.partner == 0 {
            self.recover(seat, (number, ties), claims, reason);
        }
    }

    pub(super) fn cancel(&mut self, seat: usize, reason: CancelReason) {
        let Some(number) = self.scene.members[seat].running() else { return };
        let claims = self.scene.claims(seat);
        self.recall(seat, number);
        let (played, ties) = self.release(seat, number);
        if let Some(played) = played {
            self.announce_cancel(played, reason);
        }
        self.let_go(
            number,
            ties,
            if self.scene.is_closing { reason } else { CancelReason::Partner },
        );
        self.give_back_claims(number, claims);
    }

    /// Tells the game to stop playing an action.
    pub(super) fn announce_cancel(&mut self, played: Played, reason: CancelReason) {
        let Played { ticket, actor, action } = played;
        self.shared.events.push(Event::Cancelled {
            ticket,
            actor: ActorId(actor.key()),
            action,
            reason,
        });
    }

    /// What the game is playing for a member whose running rule this is.
    #[inline(always)]
    pub(super) fn played(&self, seat: usize, number: u16) -> Option<Played> {
        let (member, head) = (&self.scene.members[seat], self.script.head(number));
        let ticket = member.end().ticket()?;
        let action =
            if head.has_steps { self.view().running(seat)?.deed()?.0 } else { head.action };
        Some(Played { ticket, actor: member.actor, action })
    }

    /// Puts the values that a member's running rule has kept back in the machine.
    #[inline(always)]
    pub fn recall(&mut self, seat: usize, number: u16) {
        self.machine.recall(
            &self.scene.members[seat],
            self.script.rule(number),
            self.scene.kept(seat),
        );
        let ties = self.scene.extras(seat).ties;
        if ties.caller != 0 {
            self.recall_waited(seat, number, ties);
        }
    }

    pub(super) fn enter(&mut self, seat: usize, state: u16) {
        let member = &mut self.scene.members[seat];
        (member.state, member.entered) = (state, self.shared.now);
        if self.shared.tracing {
            let (location, state) = (self.scene.location, self.script.states[usize::from(state)]);
            self.shared.events.push(Event::Entered { location, actor: member.id(), state });
        }
        self.scene.rouse_member(seat);
        self.scene.touch(Reads::STATES);
    }

    /// Makes a member idle, with its rule over.
    #[inline(always)]
    fn release(&mut self, seat: usize, number: u16) -> (Option<Played>, Ties) {
        let played = self.played(seat, number);
        self.release_plainly(seat, number);
        self.drop_visits(seat, number);
        (played, self.scene.replace_ties(seat, Ties::NONE))
    }

    /// The same for a rule of one action. While a chance meeting pauses one, it does not finish.
    #[inline(always)]
    pub(super) fn release_plainly(&mut self, seat: usize, number: u16) -> Option<Played> {
        let member = &self.scene.members[seat];
        let (ticket, actor) = (member.end().ticket(), member.actor);
        self.scene.release(seat);
        self.scene.touch(Reads::ACTIONS | Reads::DRAWS);
        Some(Played { ticket: ticket?, actor, action: self.script.head(number).action })
    }

    #[inline(always)]
    fn complete(&mut self, seat: usize, (number, ties): (u16, Ties)) {
        let rule = self.script.rule(number);
        self.commit(&rule.finish);
        if self.script.head(number).takes_others && rule.changes_roles() {
            self.change_roles(rule);
        }
        match rule.next_state {
            Some(state) if ties.caller == 0 => self.enter(seat, state),
            Some(state) => self.move_on(seat, (number, ties), state),
            None => {}
        }
        match (rule.terminate, ties.caller()) {
            (Terminate::No, _) | (Terminate::TaskDone | Terminate::TaskFailed, None) => {}
            (how @ (Terminate::TaskDone | Terminate::TaskFailed), Some(depth)) => {
                self.end_pursuit(seat, depth, how == Terminate::TaskDone)
            }
            (how, _) => {
                self.scene.members[seat].terminate = how;
                self.scene.checks |= Checks::DEPARTURE;
            }
        }
        self.look_for_possibles();
    }

    fn announce_failure(&mut self, played: Option<Played>, reason: FailReason) {
        if let Some(Played { ticket, actor, action }) = played {
            self.shared.events.push(Event::Failed {
                ticket,
                actor: ActorId(actor.key()),
                action,
                reason,
            });
        }
    }

    /// What follows the failure of a rule whose values are in the machine.
    #[inline(never)]
    pub(super) fn recover(
        &mut self,
        seat: usize,
        (number, ties): (u16, Ties),
        claims: Claims,
        reason: FailReason,
    ) {
        self.give_back_claims(number, claims);
        self.pause_after_failure(seat, (number, ties), reason);
        self.note_failure(seat, number);
        // A rule that ran beside another leaves the running action, and so the state, alone.
        let is_idle = self.scene.members[seat].running().is_none();
        if let Some(state) = self.script.rule(number).fail_state.filter(|_| is_idle) {
            self.move_on(seat, (number, ties), state);
        }
    }

    /// The rule's values are in the machine.
    pub(super) fn give_back_claims(&mut self, number: u16, claims: Claims) {
        let script = self.script;
        let cell =
            || script.changes[script.rule(number).fire.additions.range()].first().map(|it| it.cell);
        self.changing(
            self.machine.get(ME),
            None,
            cell,
            |Self { scene, shared, machine, .. }| {
                for claim in
                    claims_of(script, number, claims, |operand| machine.read(script, operand))
                {
                    give_back(&claim, Some(script), scene, shared);
                }
            },
        );
    }
}
