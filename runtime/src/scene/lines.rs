//! Finds the line that an actor would say.

use crate::basics::clock;
use crate::basics::value::Word;
use crate::format::{Line, Prompt};
use crate::machine::matcher::{Match, Matcher};
use crate::machine::source::FactSource;
use crate::machine::watcher::Watcher;

/// Of the most specific lines that can be said, the one that was heard longest ago. The lines'
/// conditions use the slots for their own variables.
pub(super) fn best_line<S: FactSource, W: Watcher + ?Sized>(
    matcher: &mut Matcher<S, W>,
    found: Match,
    prompt: &Prompt,
) -> Option<Word> {
    let (script, heard, mut row) =
        (matcher.view.script, &matcher.view.shared.heard, [Word::NOTHING; _]);
    let (lines, word) =
        (&script.lines[prompt.lines.range()], |line: &Line| script.words[line.text as usize]);
    if matcher.watcher.is_searching()
        && let Some(line) = lines.iter().find(|line| line.is_always_ready())
    {
        return Some(word(line));
    }
    let args = matcher.machine.row(script, prompt.args, &mut row);
    let mut best: Option<(&Line, Option<u64>)> = None;
    for line in lines {
        if matcher.machine.burn(1)
            || best.is_some_and(|(best, _)| best.specificity > line.specificity)
        {
            break;
        }
        let (turn, time) = heard.last(word(line)).unzip();
        let cooled_at = time.filter(|_| line.cooldown_seconds != 0.0);
        matcher.machine.slots[1..1 + args.len()].copy_from_slice(args);
        if best.is_none_or(|(_, best)| turn < best)
            && line.condition.is_none_or(|condition| matcher.holds_beside(found, condition))
            && cooled_at.is_none_or(|time| {
                !matcher.must_wait_for(clock::after(time, line.cooldown_seconds))
            })
        {
            best = Some((line, turn));
        }
    }
    best.map(|(line, _)| word(line))
}

/// The line for an action that starts again. The rule's values are in the slots, and stay there.
pub(super) fn line_afresh<S: FactSource, W: Watcher + ?Sized>(
    matcher: &mut Matcher<S, W>,
    prompt: &Prompt,
) -> Option<Word> {
    matcher.begin_condition();
    matcher.machine.save_slots(matcher.view.script);
    matcher.machine.is_resumed = true;
    let line = best_line(matcher, Match::default(), prompt);
    matcher.machine.is_resumed = false;
    matcher.machine.load_slots(matcher.view.script);
    line
}
