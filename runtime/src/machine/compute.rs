//! The instructions that work out or compare values.

use super::{Machine, Reads};
use crate::bytecode::{Comparison, Instruction, Operand};
use crate::clock;
use crate::event::FaultKind;
use crate::geometry::{Pose, distance};
use crate::scene::Play;
use crate::value::Word;

impl Machine {
    /// Says whether the condition goes on.
    #[inline]
    pub(super) fn compute(
        &mut self,
        play: &Play,
        instruction: Instruction,
    ) -> Result<bool, FaultKind> {
        let script = play.script;
        let number = |operand| self.read(script, operand).as_number().ok_or(FaultKind::WrongKind);
        let finite = |number: f64| Word::number(number).ok_or(FaultKind::NotFinite);
        let (into, value) = match instruction {
            Instruction::Compare {
                how: how @ (Comparison::Equal | Comparison::NotEqual),
                left,
                right,
            } => {
                let same = self.read(script, left) == self.read(script, right);
                return Ok(same == (how == Comparison::Equal));
            }
            Instruction::Compare { how, left, right } => {
                return Ok(how.holds(number(left)?, number(right)?));
            }
            Instruction::CompareClock { how, left, right, slope } => {
                let sides = [number(left)?, number(right)?];
                return Ok(self.compare_clock(play, how, sides, slope));
            }
            Instruction::InFront { entity, of } => {
                let position = self.pose(play, entity)?.position;
                return Ok(self.pose(play, of)?.has_in_front(position));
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
                (into, finite(low + (high - low) * play.draws().fraction(draw.into()))?)
            }
            Instruction::Distance { into, from, to } => {
                let (from, to) = (self.pose(play, from)?, self.pose(play, to)?);
                (into, finite(distance(from.position, to.position))?)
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
            Instruction::Now { into } => (into, finite(clock::seconds(play.now()))?),
            Instruction::Waited { into } => {
                (into, finite(clock::seconds(play.now() - self.entered))?)
            }
            _ => unreachable!("`run` deals with the instructions that search or jump"),
        };
        self.set(into, value);
        Ok(true)
    }

    fn pose<'p>(&mut self, play: &'p Play, entity: Operand) -> Result<&'p Pose, FaultKind> {
        let (pose, moves) =
            play.pose_of(self.read(play.script, entity)).ok_or(FaultKind::WrongKind)?;
        self.reads |= moves;
        Ok(pose)
    }

    /// Compares, and if time will turn the answer round, asks to be woken just before it does.
    #[inline]
    fn compare_clock(
        &mut self,
        play: &Play,
        how: Comparison,
        [left, right]: [f64; 2],
        slope: i16,
    ) -> bool {
        let holds = how.holds(left, right);
        let slope = f64::from(slope);
        if slope != 0.0 && holds != how.holds(slope, 0.0) {
            // Waking early costs one more look, but waking late would change the run.
            let rounding = (left.abs() + right.abs() + clock::seconds(play.now())) * 1e-14 + 2e-6;
            let early = clock::after(play.now(), (right - left) / slope - rounding);
            self.wake = self.wake.min(early.max(play.now() + 1));
        }
        holds
    }
}
