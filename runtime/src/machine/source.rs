//! Where a condition finds its facts: in the world as it is, or as it is imagined.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use super::view::SceneView;
use crate::basics::value::Word;
use crate::format::Scope;
use crate::state::facts::Facts;

pub(crate) trait FactSource {
    /// The facts of a scope. `actor` is as for [`SceneView::facts`].
    fn facts<'a>(&'a self, view: SceneView<'a>, scope: Scope, actor: Word) -> Option<&'a Facts>;

    /// The state that an actor is imagined to be in, if any.
    #[inline(always)]
    fn state_of(&self, _actor: Word) -> Option<u16> {
        None
    }

    #[inline(always)]
    fn hopes(&self) -> Option<&Hopes> {
        None
    }
}

/// The world as it is.
pub(crate) struct Real;

/// Copies of some holders' facts, which may be changed freely. All others are seen as they are.
#[derive(Default)]
pub(crate) struct Imagined {
    /// Each with the actor or the far place whose facts they are, if either.
    copies: Vec<(Scope, Word, Facts)>,
    /// An actor, and its state.
    pub state: Option<(Word, u16)>,
    pub hopes: Option<Hopes>,
}

/// What may have changed, while the facts stand for all that could ever be reached.
#[derive(Default)]
pub(crate) struct Hopes {
    pub relations: FxHashSet<u16>,
    /// Each counter by its relation and the fingerprint of its arguments.
    pub counters: FxHashSet<(u16, u128)>,
    pub has_other_states: bool,
    /// Something was asked that has no safe answer, so nothing can be ruled out.
    pub is_in_doubt: Cell<bool>,
}

impl FactSource for Real {
    #[inline(always)]
    fn facts<'a>(&'a self, view: SceneView<'a>, scope: Scope, actor: Word) -> Option<&'a Facts> {
        view.facts(scope, actor)
    }
}

impl FactSource for Imagined {
    #[inline]
    fn facts<'a>(&'a self, view: SceneView<'a>, scope: Scope, actor: Word) -> Option<&'a Facts> {
        let copy = self.find(scope, Self::whose(view, scope, actor));
        copy.map(|at| &self.copies[at].2).or_else(|| view.facts(scope, actor))
    }

    fn state_of(&self, actor: Word) -> Option<u16> {
        self.state.filter(|state| state.0 == actor).map(|state| state.1)
    }

    #[inline(always)]
    fn hopes(&self) -> Option<&Hopes> {
        self.hopes.as_ref()
    }
}

impl Imagined {
    /// One word for each holder of a scope, however it was named.
    #[inline]
    pub fn whose(view: SceneView, scope: Scope, named: Word) -> Word {
        let is_far = || named.as_place().is_some_and(|place| place != view.scene.location);
        if scope == Scope::Actor || (scope == Scope::Location && is_far()) {
            named
        } else {
            Word::NOTHING
        }
    }

    /// Copies them the first time, and gives the number of the copy. `None` if they are not the scene's to see.
    pub fn copy(&mut self, view: SceneView, scope: Scope, actor: Word) -> Option<usize> {
        let whose = Self::whose(view, scope, actor);
        self.find(scope, whose).or_else(|| {
            let is_bare = scope == Scope::Actor && view.own_actor(whose).is_some();
            let facts =
                view.facts(scope, whose).cloned().or_else(|| is_bare.then(Facts::default))?;
            self.copies.push((scope, whose, facts));
            Some(self.copies.len() - 1)
        })
    }

    #[inline]
    pub fn copied(&self, copy: usize) -> &Facts {
        &self.copies[copy].2
    }

    #[inline]
    pub fn copy_mut(&mut self, copy: usize) -> &mut Facts {
        &mut self.copies[copy].2
    }

    pub fn facts_mut(&mut self, view: SceneView, scope: Scope, actor: Word) -> Option<&mut Facts> {
        self.copy(view, scope, actor).map(|copy| self.copy_mut(copy))
    }

    #[inline]
    fn find(&self, scope: Scope, whose: Word) -> Option<usize> {
        self.copies.iter().position(|copy| copy.0 == scope && copy.1 == whose)
    }
}
