//! The beginning of an action: its rule fires.

use super::choose::Chosen;
use super::play::Play;
use crate::basics::clock::{self, AT_ONCE, NEVER, Time};
use crate::basics::event::{Event, FailReason, FaultKind};
use crate::basics::event_buffer::Start;
use crate::basics::few::for_each_of_few;
use crate::basics::value::Word;
use crate::format::{Action, Call, ME, Rule, Seconds};
use crate::machine::activity::list_line;
use crate::state::checks::Checks;
use crate::state::member::{Claims, End};
use crate::state::reads::Reads;

impl Play<'_> {
    /// Fires a rule whose match is in the machine.
    #[inline(always)]
    pub(super) fn fire(&mut self, seat: usize, Chosen { rule: number, is_topmost }: Chosen) {
        let (rule, head) = (self.script.rule(number), self.script.head(number));
        self.machine.last_fired = (number, self.machine.get(ME));
        let mut checks = head.checks;
        // If the firing changes what the interrupts above have read, that wakes the actor again.
        let is_calm = is_topmost && checks.has(Checks::TURN);
        if is_calm {
            self.scene.listen(seat, self.machine.wakeup_for(head.interrupt_reads, self.shared.now));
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
        let frame = self.scene.frame_mut(seat);
        for_each_of_few(&rule.kept, |position, &slot| frame[position] = self.machine.get(slot));
        self.scene.occupy(seat, number, end, &claims);
        let member = &mut self.scene.members[seat];
        if is_calm && !member.checks.has(Checks::TURN) {
            checks.take(Checks::TURN);
        }
        // A visit that could not set out yet does so on its next turn.
        if head.has_steps && end == End::NONE {
            checks |= Checks::TURN;
        }
        member.checks = checks;
        self.scene.checks |= checks;
        if head.takes_others {
            self.take_others(seat, number);
        }
        self.look_for_possibles();
    }

    /// The same where speed matters less than size.
    #[inline(never)]
    pub(super) fn fire_apart(&mut self, seat: usize, chosen: Chosen) {
        self.fire(seat, chosen);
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
            let mut refusals = std::mem::take(&mut self.machine.afar.refusals);
            refusals.sort_unstable();
            refusals.dedup();
            refusals.into_iter().for_each(|(place, why)| self.tell_of_refusal(seat, place, why));
            self.shared.events.push(Event::Fired {
                location,
                actor,
                site: self.script.site(rule.cell),
            });
        }
        if let Some(prompt) = rule.prompt {
            let [line, speaker] = [prompt.into, ME].map(|slot| self.machine.get(slot));
            self.shared.heard.note(line, speaker, prompt.group, self.shared.now);
        }
        if cooled_at > self.now() {
            self.pause(seat, number, Word::NOTHING, cooled_at);
        }
        let claims = self.commit(&rule.fire);
        let has_steps = self.script.head(number).has_steps;
        match &rule.action {
            Action::Play(call) if !has_steps => Some((self.start(seat, rule, call), claims)),
            Action::Wait(_) if !has_steps => Some((End::at(waited_at), claims)),
            Action::None => {
                self.conclude(seat, number, claims);
                None
            }
            _ => Some((self.start_first_step(seat, number), claims)),
        }
    }

    /// When the cooldown and the `.wait` will be over. `None` after a fault.
    #[inline(always)]
    fn prepare_firing(&mut self, rule: &Rule) -> Option<(Time, Time)> {
        self.prepare(&rule.fire).then_some(())?;
        let cooled_at = rule.cooldown.map_or(Some(AT_ONCE), |seconds| self.end_of(seconds))?;
        for action in &rule.sequel {
            if let Action::Wait(Some(seconds)) = action {
                self.end_of(*seconds)?;
            }
        }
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
        let ties = self.take_ties_if_idle(seat);
        self.pause_after_failure(seat, (number, ties), FailReason::Fault);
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
        let mut modifiers = rule.modifiers.len();
        if rule.prompt.is_some() {
            let value = |operand| self.machine.read(script, operand);
            modifiers += list_line(script, rule, call, value, &mut self.shared.events);
        }
        for_each_of_few(
            script.inputs(call.args),
            #[inline(always)]
            |_, input| {
                let arg = input.read(&self.machine.slots);
                self.shared.events.push_argument(arg);
                if arg.is_entity() && self.scene.seat_of(arg).is_none() {
                    self.note_argument(arg);
                }
            },
        );
        let (location, actor, site) =
            (self.scene.location, self.scene.members[seat].actor, script.site(rule.cell));
        let start = Start { ticket, location, actor, action: call.name, site };
        self.shared.events.push_start(start, call.args.len.into(), modifiers);
        self.scene.touch(Reads::ACTIONS | Reads::DRAWS);
        End::of_ticket(ticket).unwrap_or(End::NONE)
    }

    /// If it is not at home here, the world must know where to look when it is despawned.
    #[inline(never)]
    pub(super) fn note_argument(&mut self, entity: Word) {
        if self.view().position_of(entity).is_some_and(|(_, moves)| moves != Reads::POSES) {
            self.shared.mentioned.push((entity, self.scene.owner()));
        }
    }
}
