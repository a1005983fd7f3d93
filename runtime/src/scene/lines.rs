//! Finds the line that an actor would say.

use crate::basics::clock;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::{Conversation, Line, ME, Prompt, Slot, Span};
use crate::machine::matcher::{Match, Matcher};
use crate::machine::source::FactSource;
use crate::machine::watcher::Watcher;
use crate::state::facts::Row;
use crate::state::reads::Reads;

/// The line for a rule's `.line`. The rule's values are in the slots, and stay there.
pub(super) fn best_line<S: FactSource, W: Watcher + ?Sized>(
    matcher: &mut Matcher<S, W>,
    found: Match,
    prompt: &Prompt,
) -> Option<Word> {
    let (script, mut row) = (matcher.view.script, [Word::NOTHING; _]);
    let always_ready = || script.lines[prompt.lines.range()].iter().find(|it| it.is_always_ready());
    let line = matcher.watcher.is_searching().then(always_ready).flatten().or_else(|| {
        let args = matcher.machine.row(script, prompt.args, &mut row);
        matcher.machine.save_slots(script);
        let line = pick(matcher, found, (prompt.group, prompt.lines), args);
        matcher.machine.load_slots(script);
        line
    });
    line.map(|line| script.words[line.text as usize])
}

/// Puts a line of a group in a conversation's slots, with all that goes with it. If there is none to say,
/// it leaves them alone and says so.
pub(super) fn pick_spoken_line<S: FactSource, W: Watcher + ?Sized>(
    matcher: &mut Matcher<S, W>,
    found: Match,
    slots: Conversation,
    (group, args): (Name, &Row),
) -> bool {
    let (script, width) = (matcher.view.script, usize::from(slots.width));
    matcher.machine.save_slots(script);
    let picked =
        pick(matcher, found, (group, script.lines_of(group)), &args[..width]).map(|line| {
            let (speaker, mut next_args) = (speaker_of(matcher, line, args), [Word::NOTHING; _]);
            if let Some(then) = line.then {
                // Its arguments may come from the condition.
                can_be_said(matcher, found, line, &args[..width]);
                matcher.machine.row(script, then.args, &mut next_args);
            }
            (line, speaker, next_args)
        });
    matcher.machine.load_slots(script);
    let Some((line, speaker, next_args)) = picked else { return false };
    let machine = &mut *matcher.machine;
    machine.set(slots.line(), script.words[line.text as usize]);
    machine.set(slots.speaker(), speaker);
    machine.set(slots.group(), Word::symbol(group));
    machine
        .set(slots.next_group(), line.then.map_or(Word::NOTHING, |then| Word::symbol(then.name)));
    machine.slots[slots.args()].copy_from_slice(&args[..width]);
    machine.slots[slots.next_args()].copy_from_slice(&next_args[..width]);
    true
}

/// Of the most specific lines that can be said, the one that was heard longest ago, unless its speaker
/// said that last. The lines' conditions use the slots for their own variables.
fn pick<'a, S: FactSource, W: Watcher + ?Sized>(
    matcher: &mut Matcher<'a, S, W>,
    found: Match,
    (group, lines): (Name, Span),
    args: &[Word],
) -> Option<&'a Line> {
    let (script, heard) = (matcher.view.script, &matcher.view.shared.heard);
    // What is said on taking something up again must not be lost among the ordinary lines.
    let mixes = script.mixes_lines && !matcher.machine.is_resumed;
    let (mut best, mut most_specific) = (None, 0);
    for line in &script.lines[lines.range()] {
        let is_outranked = line.specificity < most_specific;
        if matcher.machine.burn(1) || (is_outranked && !mixes) {
            break;
        }
        let word = script.words[line.text as usize];
        let (turn, time) = heard.last(word).unzip();
        let is_own_last =
            turn.is_some() && heard.last_said(speaker_of(matcher, line, args), group) == Some(word);
        let cooled_at = time.filter(|_| line.cooldown_seconds != 0.0);
        if (line.is_mixed || !is_outranked)
            && best.is_none_or(|(_, best)| (is_own_last, turn) < best)
            && can_be_said(matcher, found, line, args)
            && cooled_at.is_none_or(|time| {
                !matcher.must_wait_for(clock::after(time, line.cooldown_seconds))
            })
        {
            (best, most_specific) =
                (Some((line, (is_own_last, turn))), most_specific.max(line.specificity));
        }
    }
    best.map(|(line, _)| line)
}

/// Tests a line's condition, in which `.me` is its speaker.
fn can_be_said<S: FactSource, W: Watcher + ?Sized>(
    matcher: &mut Matcher<S, W>,
    found: Match,
    line: &Line,
    args: &[Word],
) -> bool {
    let (me, entered) = (matcher.machine.get(ME), matcher.machine.entered);
    let (speaker, scene) = (speaker_of(matcher, line, args), matcher.view.scene);
    if speaker != me {
        matcher.machine.reads |= Reads::MEMBERS;
        let Some(seat) = scene.seat_of(speaker) else { return false };
        matcher.machine.set(ME, speaker);
        matcher.machine.entered = scene.members[seat].entered;
    }
    (1..).zip(args).for_each(|(slot, &arg): (Slot, _)| matcher.machine.set(slot, arg));
    let holds = line.condition.is_none_or(|condition| matcher.holds_beside(found, condition));
    matcher.machine.set(ME, me);
    matcher.machine.entered = entered;
    holds
}

fn speaker_of<S, W: ?Sized>(matcher: &Matcher<S, W>, line: &Line, args: &[Word]) -> Word {
    match usize::from(line.speaker).checked_sub(1) {
        Some(position) => args.get(position).copied().unwrap_or(Word::NOTHING),
        None => matcher.machine.get(ME),
    }
}

/// Picks lines for an action that starts again.
pub(super) fn afresh<'a, S: FactSource, W: Watcher + ?Sized, T>(
    matcher: &mut Matcher<'a, S, W>,
    pick: impl FnOnce(&mut Matcher<'a, S, W>) -> T,
) -> T {
    matcher.begin_condition();
    matcher.machine.is_resumed = true;
    let picked = pick(matcher);
    matcher.machine.is_resumed = false;
    picked
}
