//! The beginning of an action: its rule fires.

use super::choose::Chosen;
use super::play::Play;
use crate::basics::clock::{self, AT_ONCE, NEVER, Time};
use crate::basics::event::{Event, FailReason, FaultKind};
use crate::basics::event_buffer::Start;
use crate::basics::value::Word;
use crate::format::{Action, Call, ME, Rule, Seconds};
use crate::state::checks::Checks;
use crate::state::member::{Activity, Claims, End};
use crate::state::reads::Reads;

impl Play<'_> {
    /// Fires a rule whose match is in the machine.
    #[inline(always)]
    pub(super) fn fire(&mut self, seat: usize, Chosen { rule: number, calm_until }: Chosen) {
        let (rule, head) = (self.script.rule(number), self.script.head(number));
        self.machine.last_fired = (number, self.machine.get(ME));
        let mut checks = head.checks;
        // If the firing changes what the interrupts above have read, that wakes the actor again.
        let calm_until = calm_until.filter(|_| checks.has(Checks::TURN));
        if let Some(wakeup) = calm_until {
            self.scene.listen(seat, wakeup);
        }
        let (end, claims) = match &rule.action {
            Action::Play(call) if head.only_starts && !self.shared.tracing => {
                self.scene.steps_taken += 1;
                (self.start(seat, rule, call), Claims::default())
            }
            _ => match self.fire_with_effects(seat, number) {
                Some(started) => started,
                None => return,
            },
        };
        let kept = rule.kept.iter().map(|&slot| self.machine.get(slot));
        self.scene.occupy(seat, Activity { rule: number, end, kept, claims });
        let member = &mut self.scene.members[seat];
        if calm_until.is_some() && !member.checks.has(Checks::TURN) {
            checks.take(Checks::TURN);
        }
        member.checks = checks;
        self.scene.checks |= checks;
        self.look_for_possibles();
    }

    /// `None` if the rule is already over.
    #[inline(never)]
    fn fire_with_effects(&mut self, seat: usize, number: u16) -> Option<(End, Claims)> {
        let rule = self.script.rule(number);
        let Some((cooled_at, waited_at)) = self.prepare_firing(rule) else {
            self.misfire(seat, number);
            return None;
        };
        if self.shared.tracing {
            let (location, actor) = (self.scene.location, self.scene.members[seat].id());
            self.shared.events.push(Event::Fired {
                location,
                actor,
                site: self.script.site(rule.cell),
            });
        }
        if let Some(prompt) = rule.prompt {
            self.shared.heard.note(self.machine.get(prompt.into), self.shared.now);
        }
        if cooled_at > self.now() {
            self.pause(seat, number, Word::NOTHING, cooled_at);
        }
        let claims = self.commit(&rule.fire);
        match &rule.action {
            Action::Play(call) => Some((self.start(seat, rule, call), claims)),
            Action::Wait(_) => Some((End::at(waited_at), claims)),
            Action::None => {
                self.conclude(seat, number, claims);
                None
            }
        }
    }

    /// When the cooldown and the `.wait` will be over. `None` after a fault.
    #[inline(always)]
    fn prepare_firing(&mut self, rule: &Rule) -> Option<(Time, Time)> {
        self.prepare(&rule.fire).then_some(())?;
        let cooled_at = rule.cooldown.map_or(Some(AT_ONCE), |seconds| self.end_of(seconds))?;
        let Action::Wait(Some(seconds)) = rule.action else { return Some((cooled_at, NEVER)) };
        Some((cooled_at, self.end_of(seconds)?))
    }

    fn end_of(&mut self, seconds: Seconds) -> Option<Time> {
        let length = self.machine.read(self.script, seconds.value).as_number();
        if length.is_none() {
            self.report(FaultKind::WrongKind, seconds.cell);
        }
        Some(clock::after(self.now(), length?))
    }

    #[cold]
    fn misfire(&mut self, seat: usize, number: u16) {
        self.scene.rouse_member(seat);
        // The retry gets fresh draws.
        self.scene.steps_taken += 1;
        self.scene.touch(Reads::DRAWS);
        self.pause_after_failure(seat, number, FailReason::Fault);
    }

    /// Asks the game to play an action, whose values are in the machine.
    #[inline(always)]
    pub(super) fn start(&mut self, seat: usize, rule: &Rule, call: &Call) -> End {
        let (script, ticket) = (self.script, self.scene.last_ticket.next());
        self.scene.last_ticket = ticket;
        for modifier in &rule.modifiers {
            self.shared
                .events
                .push_modifier(modifier.name, self.machine.values(script, modifier.args));
        }
        let (location, actor) = (self.scene.location, self.scene.members[seat].id());
        let start =
            Start { ticket, location, actor, action: call.name, site: script.site(rule.cell) };
        self.shared.events.push_start(
            start,
            self.machine.values(script, call.args),
            rule.modifiers.len(),
        );
        for input in script.inputs(call.args) {
            let arg = input.read(&self.machine.slots);
            if arg.is_entity()
                && self.scene.members.iter().take(8).all(|member| member.actor != arg)
            {
                self.note_argument(arg);
            }
        }
        self.scene.touch(Reads::ACTIONS | Reads::DRAWS);
        End::of_ticket(ticket).unwrap_or(End::NONE)
    }

    /// If it is not at home here, the world must know where to look when it is despawned.
    #[inline(never)]
    fn note_argument(&mut self, entity: Word) {
        if self.view().position_of(entity).is_some_and(|(_, moves)| moves != Reads::POSES) {
            self.shared.mentioned.push((entity, self.scene.owner()));
        }
    }
}
