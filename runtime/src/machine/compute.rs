//! The instructions that work out or compare values.

use super::matcher::Matcher;
use super::source::FactSource;
use super::watcher::Watcher;
use crate::basics::clock;
use crate::basics::emotion::Emotion;
use crate::basics::event::FaultKind;
use crate::basics::geometry::{Point, distance, is_in_front};
use crate::basics::handle::Owner;
use crate::basics::value::Word;
use crate::format::{Address, Comparison, Instruction, Operand, Span};
use crate::state::news::Topic;
use crate::state::reads::Reads;

impl<S: FactSource, W: Watcher + ?Sized> Matcher<'_, S, W> {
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
                let told = self.watcher.measure(self.moment(), at as Address);
                return Ok(told.map_or_else(|| is_in_front(position, from, facing), |it| it > 0.0));
            }
            I::Compare { how, left, right } => return Ok(how.holds(number(left)?, number(right)?)),
            I::CompareClock { how, left, right, slope } => {
                return Ok(self.compare_with_clock(how, number(left)?, number(right)?, slope));
            }
            I::Compute { how, into, left, right } => {
                (into, how.apply(number(left)?, number(right)?))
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
                let metres = distance(self.position(from)?, self.position(to)?);
                (into, self.watcher.measure(self.moment(), at as Address).unwrap_or(metres))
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
            I::At { place } => return self.look_into(place),
            I::Here { into } => {
                self.machine.set(into, Word::place(self.view.scene.location));
                return Ok(true);
            }
            I::Between { from, to } => {
                let (from, to) = (number(from)?, number(to)?);
                return Ok(self.machine.is_between(shared, from, to));
            }
            I::Day { into, which } => (into, self.machine.read_day(shared, which)),
            I::Need { into, args, is_ahead, .. } => (into, self.need(at, args, is_ahead)),
            I::Drifting { sides } => {
                let sides = self.machine.few(script, sides);
                self.machine.wake_before_crossing(shared, sides);
                return Ok(true);
            }
            I::Resumed => return Ok(self.machine.is_resumed),
            I::Accept
            | I::Place { .. }
            | I::Sense { .. }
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
            | I::Copy { .. }
            | I::Clear { .. }
            | I::Unify { .. }
            | I::Counter { .. }
            | I::Now { .. } => unreachable!("the search runs these itself"),
        };
        self.machine.set(into, Word::number(value).ok_or(FaultKind::NotFinite)?);
        Ok(true)
    }

    /// A comparison in which `left` gains `slope` on `right` each second. A watcher may know better
    /// than the clock whether they have met.
    fn compare_with_clock(&mut self, how: Comparison, left: f64, right: f64, slope: i16) -> bool {
        let (now, in_the_end, or_equal) =
            (self.view.shared.seconds, how.holds(slope.into(), 0.0), how.holds(0.0, 0.0));
        match self.watcher.has_come(now + (right - left) / f64::from(slope), or_equal != in_the_end)
        {
            Some(has_come) => has_come == in_the_end,
            None if how.holds(0.0, 1.0) => {
                self.machine.is_less(left, right, or_equal, slope.into(), now)
            }
            None => self.machine.is_less(right, left, or_equal, -i32::from(slope), now),
        }
    }

    /// An actor whose facts cannot be read seems to be as it was declared.
    fn need(&mut self, at: usize, args: Span, is_ahead: bool) -> f64 {
        let (script, shared) = (self.view.script, self.view.shared);
        let (probe, relation) = (&script.probes[at], script.relation(script.probes[at].relation));
        match self.stored(probe, args).zip(shared.need_rate(relation.name)) {
            Some((stored, rate)) => self.machine.read_need(shared, stored, rate, is_ahead),
            None => relation.unchanged(),
        }
    }

    /// An actor outside the scene seems to feel nothing.
    fn feeling(&mut self, which: usize, args: Span) -> f64 {
        // Another of the actor's scenes may stir it.
        let actor = self.view.script.inputs(args)[0].read(&self.machine.slots).as_actor();
        if let Some(actor) = actor.filter(|_| self.view.shared.has_lives) {
            self.machine.follow(Topic::Owner(Owner::of_actor(actor.0.index)));
        }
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
        let (position, moves) = self.locate(entity).ok_or(FaultKind::WrongKind)?;
        let shared = self.view.shared;
        // A world with senses has news of every actor's moves, so there is no need to keep looking.
        let is_told = moves == Reads::OUTSIDE && shared.has_lives && shared.senses.nearby.is_some();
        match entity.as_actor().filter(|_| is_told && shared.walked_to(entity).is_none()) {
            Some(actor) => self.machine.follow(Topic::Pose(actor.0.index)),
            None => self.machine.reads |= moves,
        }
        Ok(position)
    }

    /// As [`SceneView::position_of`](super::view::SceneView::position_of), and asks for news of a place.
    pub(super) fn locate(&mut self, entity: Word) -> Option<(Point, Reads)> {
        // Every scene that has read the places is told when one moves.
        self.machine.afar.has_read_places |= entity.as_place().is_some();
        self.view.position_of(entity)
    }
}
