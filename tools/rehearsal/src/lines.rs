//! How often each line was said.

use std::collections::VecDeque;

use loiter_project::Production;
use loiter_runtime::bytecode::{Action, Constant};
use loiter_runtime::{Name, TextId};
use rustc_hash::FxHashSet;

use crate::tally::{Firings, Tally};

pub(crate) struct LineUse<'a> {
    pub id: &'a str,
    pub text: &'a str,
    pub group: Name,
    pub said: Firings,
}

impl<'a> LineUse<'a> {
    /// Each line of a group that some rule asks for, or that a conversation leads to. One that several scripts include comes once.
    pub fn all(production: &'a Production, tally: &Tally) -> Vec<Self> {
        let (mut all, mut ids) = (Vec::new(), FxHashSet::default());
        for script in production.program.images() {
            let mut groups = FxHashSet::default();
            let first_groups = script.rules.iter().flat_map(|rule| {
                let calls = rule.actions().filter_map(|it| {
                    if let Action::Converse(call, _) = it { Some((call.name, None)) } else { None }
                });
                rule.prompt
                    .map(|prompt| (prompt.group, Some(prompt.lines.range())))
                    .into_iter()
                    .chain(calls)
            });
            let mut open: VecDeque<_> = first_groups.collect();
            while let Some((group, range)) = open.pop_front() {
                let end = |is_inside: fn(&Name, &Name) -> bool| {
                    script.lines.partition_point(|line| is_inside(&line.group, &group))
                };
                let range = if groups.insert(group) {
                    range.unwrap_or_else(|| end(Name::lt)..end(Name::le))
                } else {
                    0..0
                };
                for line in &script.lines[range] {
                    open.extend(line.then.map(|then| (then.name, None)));
                    if let Constant::Line { id, text } = &script.constants[line.text as usize]
                        && ids.insert(id)
                    {
                        let said =
                            tally.texts.get(&TextId::of_line(id)).copied().unwrap_or_default();
                        all.push(Self { id, text, group, said });
                    }
                }
            }
        }
        all
    }
}
