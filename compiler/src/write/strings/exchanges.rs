//! Puts the lines of each conversation in the order in which they are said.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Line, Script};
use crate::names::Word;

/// A line, and if it is part of a conversation, the group with which that begins.
pub(super) type Turn<'a> = (&'a Line, Option<Word>);

/// A conversation stands where its first group does. The other lines keep their order.
pub(super) fn in_order(script: &Script) -> Vec<Turn<'_>> {
    let mut groups: FxHashMap<Word, Vec<&Line>> = FxHashMap::default();
    script.lines.iter().for_each(|line| groups.entry(line.group).or_default().push(line));
    let next_of = |line: &Line| line.then.as_ref().map(|then| then.0.name);
    let replies: FxHashSet<Word> = script.lines.iter().filter_map(next_of).collect();
    let mut openings: FxHashSet<Word> =
        script.rules.iter().flat_map(|rule| rule.conversations()).map(|call| call.name).collect();
    openings.extend(
        script
            .lines
            .iter()
            .filter(|line| line.then.is_some() && !replies.contains(&line.group))
            .map(|line| line.group),
    );
    let (mut turns, mut seen) = (Vec::new(), FxHashSet::default());
    // The second time round finds the replies that no opening leads to.
    for is_last_pass in [false, true] {
        for line in &script.lines {
            if !openings.contains(&line.group) && !replies.contains(&line.group) {
                turns.extend((!is_last_pass).then_some((line, None)));
            } else if is_last_pass || openings.contains(&line.group) {
                let order = groups_from(line.group, &mut seen, |group| {
                    groups[&group].iter().filter_map(|it| next_of(it)).collect()
                });
                turns.extend(
                    order.iter().flat_map(|group| &groups[group]).map(|&it| (it, Some(line.group))),
                );
            }
        }
    }
    turns
}

/// Each comes after all that lead to it, but for those that it leads back to.
fn groups_from(
    first: Word,
    seen: &mut FxHashSet<Word>,
    next_of: impl Fn(Word) -> Vec<Word>,
) -> Vec<Word> {
    let mut open: Vec<_> =
        seen.insert(first).then(|| (first, next_of(first))).into_iter().collect();
    let mut finished = Vec::new();
    while let Some((group, next)) = open.last_mut() {
        match next.pop() {
            Some(next) => open.extend(seen.insert(next).then(|| (next, next_of(next)))),
            None => {
                finished.push(*group);
                open.pop();
            }
        }
    }
    finished.reverse();
    finished
}
