//! How often each line was said.

use loiter_project::Production;
use loiter_runtime::bytecode::Constant;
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
    /// Each line of a group that some rule asks for. One that several scripts include comes once.
    pub fn all(production: &'a Production, tally: &Tally) -> Vec<Self> {
        let (mut all, mut ids) = (Vec::new(), FxHashSet::default());
        for script in production.program.images() {
            let mut groups = FxHashSet::default();
            let prompts = script.rules.iter().filter_map(|rule| rule.prompt);
            for prompt in prompts.filter(|prompt| groups.insert(prompt.group)) {
                for line in &script.lines[prompt.lines.range()] {
                    if let Constant::Line { id, text } = &script.constants[line.text as usize]
                        && ids.insert(id)
                    {
                        let said =
                            tally.texts.get(&TextId::of_line(id)).copied().unwrap_or_default();
                        all.push(Self { id, text, group: prompt.group, said });
                    }
                }
            }
        }
        all
    }
}
