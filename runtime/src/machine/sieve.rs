//! What a match of a precondition must also have: a target that is not paused, a line to say, a score.

use super::Machine;
use crate::bytecode::{Formula, Line, ME, Prompt};
use crate::clock;
use crate::scene::Play;
use crate::value::Word;

#[derive(Clone, Copy)]
pub(crate) struct Sieve {
    pub rule: u16,
    pub minds_pauses: bool,
    pub minds_lines: bool,
    pub scoring: Scoring,
}

#[derive(Clone, Copy)]
pub(crate) enum Scoring {
    Ignored,
    /// Lets no match through, so that all are seen, and leaves the highest score in the machine.
    Seeking,
    AtLeast(f64),
}

impl Machine {
    /// Whether the match that is in the slots will do.
    #[cold]
    pub fn passes_sieve(&mut self, play: &Play) -> bool {
        let Some(sieve) = self.sieve.take() else { return true };
        #[cfg(feature = "explore")]
        let collecting = self.guidance.collecting.take();
        let passes = self.sift(play, sieve);
        #[cfg(feature = "explore")]
        {
            self.guidance.collecting = collecting;
        }
        self.sieve = Some(sieve);
        passes
    }

    fn sift(&mut self, play: &Play, sieve: Sieve) -> bool {
        let rule = &play.script.rules[usize::from(sieve.rule)];
        if let Some(target) = rule.target.filter(|_| sieve.minds_pauses) {
            let until = play.here.scene.pauses.until(self.get(ME), sieve.rule, self.get(target));
            if self.must_wait_for(until, play.now()) {
                return false;
            }
        }
        if let Some(prompt) = rule.prompt.as_ref().filter(|_| sieve.minds_lines) {
            let Some(line) = self.aside(play, |machine| machine.best_line(play, prompt)) else {
                return false;
            };
            self.set(prompt.into, line);
        }
        let mut score = || self.aside(play, |machine| machine.score(play, rule.score.as_ref()?));
        match sieve.scoring {
            Scoring::Ignored => true,
            Scoring::AtLeast(best) => score() >= Some(best),
            Scoring::Seeking => {
                let score = score();
                self.best_score = if score > self.best_score { score } else { self.best_score };
                false
            }
        }
    }

    /// The search that is under way needs its slots back.
    fn aside<T>(&mut self, play: &Play, work: impl FnOnce(&mut Self) -> T) -> T {
        self.spend(play.script.slots / 8);
        self.set_aside.clear();
        self.set_aside.extend_from_slice(&self.slots[..play.script.slots]);
        let result = work(self);
        self.slots[..play.script.slots].copy_from_slice(&self.set_aside);
        result
    }

    fn score(&mut self, play: &Play, formula: &Formula) -> Option<f64> {
        formula
            .code
            .is_none_or(|code| self.run(play, code))
            .then(|| self.read(play.script, formula.result).as_number())?
    }

    /// Of the most specific lines that can be said, the one that was heard longest ago.
    fn best_line(&mut self, play: &Play, prompt: &Prompt) -> Option<Word> {
        let (script, mut row) = (play.script, [Word::NOTHING; _]);
        let (lines, args) =
            (&script.lines[prompt.lines.range()], self.row(script, prompt.args, &mut row));
        #[cfg(feature = "explore")]
        if let Some(line) =
            lines.iter().find(|line| self.guidance.is_searching && line.is_always_ready())
        {
            return Some(script.words[line.text as usize]);
        }
        let mut best: Option<(&Line, Option<u64>)> = None;
        for line in lines {
            if self.burn(1) || best.is_some_and(|(best, _)| best.specificity > line.specificity) {
                break;
            }
            let (turn, time) = play.commons.heard.last(script.words[line.text as usize]).unzip();
            self.slots[1..1 + args.len()].copy_from_slice(args);
            if best.is_none_or(|(_, best)| turn < best)
                && line.condition.is_none_or(|condition| self.run(play, condition))
                && time.is_none_or(|time| {
                    line.cooldown_seconds == 0.0
                        || !self
                            .must_wait_for(clock::after(time, line.cooldown_seconds), play.now())
                })
            {
                best = Some((line, turn));
            }
        }
        best.map(|(line, _)| script.words[line.text as usize])
    }
}
