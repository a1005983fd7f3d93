//! The instructions that work out or compare values.

use super::{Machine, Reads};
use crate::bytecode::{Address, Comparison, Instruction, Operand, Span};
use crate::clock;
use crate::event::FaultKind;
use crate::feelings::Emotion;
use crate::geometry::{Point, distance, is_in_front};
use crate::scene::Play;
use crate::value::Word;

impl Machine {
    /// Says whether the condition goes on.
    #[inline(never)]
    pub(super) fn compute(
        &mut self,
        play: &Play,
        instruction: &Instruction,
        _at: Address,
    ) -> Result<bool, FaultKind> {
        let script = play.script;
        let number = |operand| self.read(script, operand).as_number().ok_or(FaultKind::WrongKind);
        let finite = |number: f64| Word::number(number).ok_or(FaultKind::NotFinite);
        let (into, value) = match *instruction {
            Instruction::Compare {
                how: how @ (Comparison::Equal | Comparison::NotEqual),
                left,
                right,
            } => {
                return Ok((self.read(script, left) == self.read(script, right))
                    == (how == Comparison::Equal));
            }
            Instruction::CompareClock { how, left, right, slope } => {
                let (left, right) = (number(left)?, number(right)?);
                #[cfg(feature = "explore")]
                if slope != 0
                    && let Some(holds) =
                        self.ask_clock(play.commons.seconds, how, [left, right], slope)
                {
                    return Ok(holds);
                }
                if slope != 0 && how.holds(left, right) != how.holds(slope.into(), 0.0) {
                    self.wake_before_meeting(play, left, right, slope);
                }
                return Ok(how.holds(left, right));
            }
            Instruction::Now { into } => (into, finite(play.commons.seconds)?),
            Instruction::Compare { how, left, right } => {
                return Ok(how.holds(number(left)?, number(right)?));
            }
            Instruction::InFront { entity, of } => {
                let (position, from) = (self.position(play, entity)?, self.position(play, of)?);
                return Ok(is_in_front(
                    position,
                    from,
                    play.commons.entities.facing(self.read(script, of)),
                ));
            }
            Instruction::Copy { into, value } => (into, self.read(script, value)),
            Instruction::Clear { slot } => (slot, Word::NOTHING),
            Instruction::Compute { how, into, left, right } => {
                (into, finite(how.apply(number(left)?, number(right)?))?)
            }
            Instruction::Abs { into, value } => (into, finite(number(value)?.abs())?),
            Instruction::Floor { into, value } => (into, finite(number(value)?.floor())?),
            Instruction::Rand { into, low, high, draw } => {
                let (low, high) = (number(low)?, number(high)?);
                let fraction = play.draws().fraction(draw.into());
                #[cfg(feature = "explore")]
                let fraction = self
                    .guidance
                    .guide
                    .as_mut()
                    .map_or(fraction, |guide| guide.fraction(play.moment(), _at, [low, high]));
                (into, finite(low + (high - low) * fraction)?)
            }
            Instruction::Distance { into, from, to } => {
                let (from, to) = (self.position(play, from)?, self.position(play, to)?);
                (into, finite(distance(from, to))?)
            }
            Instruction::Counter { into, relation, args } => {
                self.reads |= Reads::relation(relation) | Reads::MEMBERS;
                (
                    into,
                    finite(
                        play.counter(relation, self.row(script, args, &mut [Word::NOTHING; _])),
                    )?,
                )
            }
            Instruction::Waited { into } => {
                (into, finite(clock::seconds(play.now() - self.entered))?)
            }
            Instruction::Feeling { into, which, args } => {
                (into, finite(self.feeling(play, which.into(), args))?)
            }
            Instruction::Fading { sides } => {
                if let [Some(left), Some(right), Some(left_at_last), Some(right_at_last)] =
                    self.few(script, sides).map(Word::as_number)
                {
                    self.wake_before_turning(play, left - right, left_at_last - right_at_last);
                }
                return Ok(true);
            }
            _ => unreachable!("`run` deals with the instructions that search or jump"),
        };
        self.set(into, value);
        Ok(true)
    }

    /// An actor outside the scene seems to feel nothing.
    fn feeling(&mut self, play: &Play, which: usize, args: Span) -> f64 {
        self.spend(32);
        self.reads |= Reads::FEELINGS;
        let mut row = [Word::NOTHING; _];
        let args = self.row(play.script, args, &mut row);
        let feelings = play.commons.feelings(args[0], play.own_actor(args[0]));
        let toward =
            args.get(1).map(|&other| if other.is_entity() { other } else { Word::NOTHING });
        let emotions = Emotion::ALL.get(which).map_or(Emotion::ALL, std::slice::from_ref);
        let felt = emotions
            .iter()
            .map(|&emotion| feelings.intensity(emotion, toward))
            .filter(|&intensity| intensity > 0.0);
        self.faintest = felt.fold(self.faintest, f64::min);
        match emotions {
            [emotion] => feelings.intensity(*emotion, toward),
            _ => feelings.mood(which - emotions.len()),
        }
    }

    /// The gap between two sides goes from what it is `now` to what it is `at_last`, as a feeling fades.
    fn wake_before_turning(&mut self, play: &Play, now: f64, at_last: f64) {
        let (nature, faintest) =
            (play.commons.nature, std::mem::replace(&mut self.faintest, f64::INFINITY));
        if faintest.is_finite() && at_last.abs() < 1e-6 {
            self.wake_in = self.wake_in.min(nature.time_to_vanish(faintest));
        }
        if at_last != 0.0 && now * at_last.signum() <= 0.0 {
            self.wake_in = self.wake_in.min(nature.time_to_fade_to(at_last / (at_last - now)));
        }
    }

    fn position(&mut self, play: &Play, entity: Operand) -> Result<Point, FaultKind> {
        let (position, moves) =
            play.position_of(self.read(play.script, entity)).ok_or(FaultKind::WrongKind)?;
        self.reads |= moves;
        Ok(position)
    }

    /// Asks to be woken just before `left`, which gains `slope` on `right` each second, meets it.
    #[inline(always)]
    pub(super) fn wake_before_meeting(&mut self, play: &Play, left: f64, right: f64, slope: i16) {
        // Waking early costs one more look, but waking late would change the run.
        let rounding = (left.abs() + right.abs() + play.commons.seconds) * 1e-14 + 2e-6;
        let early = (right - left) / f64::from(slope) - rounding;
        if early < self.wake_in {
            self.wake_in = early;
        }
    }
}
