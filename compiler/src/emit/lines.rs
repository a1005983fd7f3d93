//! Emits the lines of a script.

use std::cmp::Reverse;

use loiter_runtime::bytecode::{self, ME, Span};
use rustc_hash::FxHashMap;

use super::assembler::{Assembler, slot_of};
use crate::ir::Line;
use crate::names::Word;
use crate::spelling::id_of;

impl Assembler<'_> {
    /// Before the rules, which say where their group is.
    pub fn lines(&mut self, lines: &[Line]) {
        self.widths = widths(lines);
        let mut lines: Vec<&Line> = lines.iter().collect();
        lines.sort_by_key(|line| (self.names.id(line.group), Reverse(specificity(line))));
        for line in lines {
            let start = self.image.lines.len() as u32;
            self.groups.entry(line.group).or_insert(Span { start, len: 0 }).len += 1;
            self.begin_frame(None, &line.variables);
            self.frame.bound = (1 << line.arity) - 1;
            self.enter(&line.cell);
            let emitted = bytecode::Line {
                text: self.store(bytecode::Constant::Line {
                    id: line.id.clone(),
                    text: line.text.clone(),
                }),
                condition: line.condition.as_ref().map(|condition| self.condition(condition)),
                specificity: specificity(line),
                cooldown_seconds: line.cooldown,
                group: self.names.id(line.group),
                variables: line.variables[..line.arity].iter().map(|it| id_of(&it.name)).collect(),
                is_mixed: line.is_mixed,
                speaker: line.speaker.map_or(ME, slot_of),
                then: line.then.as_ref().map(|(call, _)| self.call(call, false)),
            };
            self.image.lines.push(emitted);
        }
    }
}

fn specificity(line: &Line) -> u16 {
    line.condition.as_ref().map_or(0, |it| it.test.parts().len().min(u16::MAX.into()) as u16)
}

fn widths(lines: &[Line]) -> FxHashMap<Word, usize> {
    let mut led_from: FxHashMap<Word, Vec<Word>> = FxHashMap::default();
    for line in lines {
        if let Some((next, _)) = &line.then {
            led_from.entry(next.name).or_default().push(line.group);
        }
    }
    // The widest group is taken first, so each is given its width only once.
    let mut open: Vec<(usize, Word)> = lines.iter().map(|line| (line.arity, line.group)).collect();
    open.sort_unstable();
    let mut widths = FxHashMap::default();
    while let Some((width, group)) = open.pop() {
        widths.entry(group).or_insert(width);
        open.extend(led_from.remove(&group).into_iter().flatten().map(|earlier| (width, earlier)));
    }
    widths
}
