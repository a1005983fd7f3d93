//! Where a condition finds its facts: in the world as it is, or as it is imagined.

use super::view::SceneView;
use crate::basics::value::Word;
use crate::format::Scope;
use crate::state::facts::Facts;

pub(crate) trait FactSource {
    /// The facts of a scope. `actor` is as for [`SceneView::facts`].
    fn facts<'a>(&'a self, view: SceneView<'a>, scope: Scope, actor: Word) -> Option<&'a Facts>;
}

/// The world as it is.
pub(crate) struct Real;

/// Copies of some holders' facts, which may be changed freely. All others are seen as they are.
#[derive(Default)]
pub(crate) struct Imagined {
    copies: Vec<(Scope, Word, Facts)>,
}

impl FactSource for Real {
    #[inline(always)]
    fn facts<'a>(&'a self, view: SceneView<'a>, scope: Scope, actor: Word) -> Option<&'a Facts> {
        view.facts(scope, actor)
    }
}

impl FactSource for Imagined {
    fn facts<'a>(&'a self, view: SceneView<'a>, scope: Scope, actor: Word) -> Option<&'a Facts> {
        self.find(scope, actor).map(|at| &self.copies[at].2).or_else(|| view.facts(scope, actor))
    }
}

impl Imagined {
    /// Copies them the first time. `None` if they are not the scene's to see.
    pub fn facts_mut(&mut self, view: SceneView, scope: Scope, actor: Word) -> Option<&mut Facts> {
        let at = match self.find(scope, actor) {
            Some(at) => at,
            None => {
                self.copies.push((scope, actor, view.facts(scope, actor)?.clone()));
                self.copies.len() - 1
            }
        };
        Some(&mut self.copies[at].2)
    }

    fn find(&self, scope: Scope, actor: Word) -> Option<usize> {
        let is_it = |copy: &(Scope, Word, Facts)| {
            copy.0 == scope
                && (copy.1 == actor || (scope != Scope::Actor && actor.as_place().is_none()))
        };
        self.copies.iter().position(is_it)
    }
}
