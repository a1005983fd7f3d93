//! Finds conversations that cannot end, and a `THEN` that has become a part of a line's words.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Review;
use super::lines::never_silent;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::Line;
use crate::names::Word;
use crate::table::{Column, Heading};

pub(super) fn check(review: &mut Review) {
    let script = review.script;
    script
        .lines
        .iter()
        .filter_map(|line| lost_key(review, line))
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|it| review.report(None, it));
    let (mut led_from, mut first_lines) =
        (FxHashMap::<Word, Vec<Word>>::default(), FxHashMap::default());
    // A conversation also ends at a group that has nothing to say.
    let (always_said, mut open) = (never_silent(script), Vec::new());
    for line in &script.lines {
        first_lines.entry(line.group).or_insert(line);
        match line.then.as_ref().filter(|_| always_said.contains(&line.group)) {
            Some((next, _)) => led_from.entry(next.name).or_default().push(line.group),
            None => open.push(line.group),
        }
    }
    let mut ending = FxHashSet::default();
    while let Some(group) = open.pop() {
        ending.insert(group);
        open.extend(led_from.remove(&group).unwrap_or_default());
    }
    let mut seen = FxHashSet::default();
    for (id, rule) in review
        .rules()
        .filter(|(_, it)| it.until.is_none() && it.only_while.is_none() && !it.runs_out_of_hours())
    {
        for call in rule.conversations().filter(|call| !ending.contains(&call.name)) {
            // The first lines are followed until one leads back to a group that has been heard.
            let (mut group, mut last) = (call.name, None);
            while seen.insert(group)
                && let Some((next, spot)) = &first_lines[&group].then
            {
                (group, last) = (next.name, Some(spot));
            }
            let Some(spot) = last else { continue };
            let message = format!(
                "the conversation `{}` never ends: each of its lines leads to another",
                review.spelling(call.name)
            );
            let hint = "Leave `THEN` blank in one of its lines, or give the rule an `UNTIL`.";
            let finding = Diagnostic::new(Code::EndlessExchange, spot.clone(), message)
                .also(rule.anchor.whole(), "it starts here");
            review.report([id], finding.hint(hint));
        }
    }
}

/// In the text form, `Then reply(Other)` without its colon only carries on the words above.
fn lost_key(review: &Review, line: &Line) -> Option<Diagnostic> {
    let text = line.cell.text.as_str();
    let mut more =
        text.match_indices('\n').filter(|_| line.cell.column.is_none()).map(|(at, _)| at + 1);
    more.find_map(|start| {
        let row = text[start..].lines().next()?;
        let (key, value) = row.trim().split_once([' ', '：'])?;
        let name = value.trim().split('(').next()?;
        let is_meant = match Heading::of(key).column()? {
            Column::Then => review.names.find(name).is_some_and(|name| {
                review.script.lines.iter().take(4096).any(|it| it.group == name)
            }),
            Column::Speaker => line.variables.iter().any(|variable| variable.name == name),
            Column::Mix => name == "yes",
            _ => false,
        };
        let spot =
            line.cell.spot((start + row.len() - row.trim_start().len()..start + row.len()).into());
        is_meant.then(|| {
            Diagnostic::new(
                Code::MissingMarker,
                spot,
                format!("`{key}` has no plain colon, so this is said as a part of the line"),
            )
            .hint(format!("Write `{key}: {}`.", value.trim()))
        })
    })
}
