//! Which events the scripts of a build send to one another, and who hears them.

use loiter_project::Production;
use loiter_runtime::Name;
use loiter_runtime::bytecode::{Edit, Instruction, Relation, Script, Sense};
use rustc_hash::FxHashSet;

pub(crate) struct Signals {
    /// The runtime goes by every script of the build, whether or not the stage plays it.
    signalled: FxHashSet<Name>,
}

impl Signals {
    pub fn of(production: &Production) -> Self {
        let signalled = production.program.images().flat_map(|script| {
            let signals = script.changes.iter().filter(|it| matches!(it.edit, Edit::Signal(_)));
            signals.map(|it| script.relations[usize::from(it.relation)].name)
        });
        Self { signalled: signalled.collect() }
    }

    /// Whether a script can come to name actors who are not in its scene.
    pub fn knows_outsiders(&self, script: &Script) -> bool {
        script.lives.is_director
            || script.code.iter().any(|it| matches!(it, Instruction::Sense { by: Sense::Near, .. }))
            || relations_read(script).any(|it| self.signalled.contains(&it.name))
    }
}

/// Those that its conditions ask about, some more than once. It hears no event but these.
pub(crate) fn relations_read(script: &Script) -> impl Iterator<Item = &Relation> {
    let numbers = script.code.iter().filter_map(|instruction| instruction.relation());
    numbers.map(|number| &script.relations[usize::from(number)])
}
