//! Finds lines that will not be said where their writer expects.

use rustc_hash::FxHashSet;

use super::Review;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::Script;
use crate::names::Word;
use crate::spelling::folded;

pub(super) fn check(review: &mut Review) {
    let script = review.script;
    let asked: Vec<Word> = script.rules.iter().flat_map(|rule| rule.groups()).collect();
    let mut known: FxHashSet<Word> = asked.iter().copied().collect();
    known.extend(
        script
            .lines
            .iter()
            .filter_map(|line| Some(line.then.as_ref()?.0.name).filter(|&next| next != line.group)),
    );
    for line in &script.lines {
        let group = review.spelling(line.group);
        if known.insert(line.group) {
            let message = format!("no rule asks for a line from `{group}`, so none is ever said");
            let finding = Diagnostic::new(Code::UnusedGroup, line.group_cell.whole(), message)
                .suggest(group, asked.iter().take(1000).map(|&asked| review.spelling(asked)))
                .or_hint(match (&line.group_cell.text, line.then.is_some() || line.speaker.is_some()) {
                    (call, true) => format!("Write `.converse({call})` in a rule, or `{call}` under `THEN` in a line."),
                    (call, false) => format!("Write, say, `say(.line({call}))` in a script that has or includes these lines."),
                });
            review.report(None, finding);
        }
        let Some((text, note)) = &line.commented_out else { continue };
        // A remark that merely stands in that column names no group.
        let meant = text.split('(').next().unwrap_or(text).trim();
        if folded(meant) != folded(group) && !meant.contains(' ') {
            let message = format!(
                "this line's blank `GROUP` is `{group}`, and not `{meant}` as in the commented-out line above it"
            );
            let finding = Diagnostic::new(Code::BlankAfterComment, line.cell.whole(), message)
                .also(note.whole(), "this no longer counts");
            review.report(None, finding.hint("Write the `GROUP` that you mean in this line."));
        }
    }
}

/// The groups that have a line with no condition and no cooldown.
pub(super) fn never_silent(script: &Script) -> FxHashSet<Word> {
    let ready = script.lines.iter().filter(|line| line.condition.is_none() && line.cooldown == 0.0);
    ready.map(|line| line.group).collect()
}
