//! The instructions that work out or compare values.

use super::matcher::Matcher;
use super::source::FactSource;
use super::watcher::Watcher;
use crate::basics::clock;
use crate::basics::emotion::Emotion;
use crate::basics::event::FaultKind;
use crate::basics::geometry::{Point, distance, is_in_front};
use crate::basics::value::Word;
use crate::format::{Address, Arithmetic, Instruction, Operand, Slot, Span};
use crate::state::reads::Reads;

impl<S: FactSource, W: Watcher + ?Sized> Matcher<'_, S, W> {
    /// A comparison in which `less` gains `slope` on `more` each second.
    #[inline(always)]
    pub(super) fn is_less(&mut self, less: f64, more: f64, or_equal: bool, slope: i32) -> bool {
        let holds = less < more || (or_equal && less == more);
        if slope == 0 {
            return holds;
        }
        let (now, in_the_end) = (self.view.shared.seconds, slope < 0);
        let meeting = (more - less) / f64::from(slope);
        if let Some(has_come) = self.watcher.has_come(now + meeting, or_equal != in_the_end) {
            return has_come == in_the_end;
        }
        if holds != in_the_end {
            // Waking early costs one more look, but waking late would change the run.
            let early = meeting - ((less.abs() + more.abs() + now) * 1e-14 + 2e-6);
            if early < self.machine.wake_in {
                self.machine.wake_in = early;
            }
        }
        holds
    }

    #[inline(never)]
    pub(super) fn arithmetic(
        &mut self,
        at: usize,
        how: Arithmetic,
        into: Slot,
        sides: [Word; 2],
    ) -> bool {
        let [Some(left), Some(right)] = sides.map(Word::as_number) else {
            return self.fault(at, FaultKind::WrongKind);
        };
        let Some(result) = Word::number(how.apply(left, right)) else {
            return self.fault(at, FaultKind::NotFinite);
        };
        self.machine.set(into, result);
        true
    }

    /// Says whether the condition goes on.
    #[inline(never)]
    pub(super) fn compute(
        &mut self,
        at: usize,
        instruction: &Instruction,
    ) -> Result<bool, FaultKind> {
        use Instruction as I;
        let (script, shared) = (self.view.script, self.view.shared);
        let number =
            |operand| self.machine.read(script, operand).as_number().ok_or(FaultKind::WrongKind);
        let (into, value) = match *instruction {
            I::InFront { entity, of } => {
                let (position, from) = (self.position(entity)?, self.position(of)?);
                let facing = shared.entities.facing(self.machine.read(script, of));
                return Ok(is_in_front(position, from, facing));
            }
            I::Abs { into, value } => (into, number(value)?.abs()),
            I::Floor { into, value } => (into, number(value)?.floor()),
            I::Rand { into, low, high, draw } => {
                let (low, high, moment) = (number(low)?, number(high)?, self.moment());
                let decided = self.watcher.fraction(moment, at as Address, [low, high]);
                let fraction = decided.unwrap_or_else(|| self.view.draws().fraction(draw.into()));
                (into, low + (high - low) * fraction)
            }
            I::Distance { into, from, to } => {
                (into, distance(self.position(from)?, self.position(to)?))
            }
            I::Waited { into } => (into, clock::seconds(shared.now - self.machine.entered)),
            I::Feeling { into, which, args } => (into, self.feeling(which.into(), args)),
            I::Fading { sides } => {
                if let [Some(left), Some(right), Some(left_at_last), Some(right_at_last)] =
                    self.machine.few(script, sides).map(Word::as_number)
                {
                    self.wake_before_turning(left - right, left_at_last - right_at_last);
                }
                return Ok(true);
            }
            I::Accept
            | I::Jump { .. }
            | I::Either { .. }
            | I::Not { .. }
            | I::Count { .. }
            | I::Tally { .. }
            | I::Each { .. }
            | I::Has { .. }
            | I::Oldest { .. }
            | I::AnyOf { .. }
            | I::ClosestOf { .. }
            | I::AnyActor { .. }
            | I::Describe { .. }
            | I::Compare { .. }
            | I::CompareClock { .. }
            | I::Copy { .. }
            | I::Clear { .. }
            | I::Unify { .. }
            | I::Compute { .. }
            | I::Counter { .. }
            | I::Now { .. } => unreachable!("the search runs these itself"),
        };
        self.machine.set(into, Word::number(value).ok_or(FaultKind::NotFinite)?);
        Ok(true)
    }

    /// An actor outside the scene seems to feel nothing.
    fn feeling(&mut self, which: usize, args: Span) -> f64 {
        let (view, machine, mut row) = (self.view, &mut *self.machine, [Word::NOTHING; _]);
        machine.spend(32);
        machine.reads |= Reads::FEELINGS;
        let args = machine.row(view.script, args, &mut row);
        let feelings = view.shared.feelings(args[0], view.own_actor(args[0]));
        let toward =
            args.get(1).map(|&other| if other.is_entity() { other } else { Word::NOTHING });
        let emotions = Emotion::ALL.get(which).map_or(Emotion::ALL, std::slice::from_ref);
        let felt = emotions.iter().map(|&emotion| feelings.intensity(emotion, toward));
        machine.faintest =
            felt.filter(|&intensity| intensity > 0.0).fold(machine.faintest, f64::min);
        match emotions {
            [emotion] => feelings.intensity(*emotion, toward),
            _ => feelings.mood(which - emotions.len()),
        }
    }

    /// The gap between two sides goes from what it is `now` to what it is `at_last`, as a feeling fades.
    fn wake_before_turning(&mut self, now: f64, at_last: f64) {
        let (rules, machine) = (self.view.shared.feeling_rules, &mut *self.machine);
        let faintest = std::mem::replace(&mut machine.faintest, f64::INFINITY);
        if faintest.is_finite() && at_last.abs() < 1e-6 {
            machine.wake_in = machine.wake_in.min(rules.time_to_vanish(faintest));
        }
        if at_last != 0.0 && now * at_last.signum() <= 0.0 {
            machine.wake_in = machine.wake_in.min(rules.time_to_fade_to(at_last / (at_last - now)));
        }
    }

    fn position(&mut self, entity: Operand) -> Result<Point, FaultKind> {
        let entity = self.machine.read(self.view.script, entity);
        let (position, moves) = self.view.position_of(entity).ok_or(FaultKind::WrongKind)?;
        self.machine.reads |= moves;
        Ok(position)
    }
}
