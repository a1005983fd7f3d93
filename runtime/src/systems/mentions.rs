//! For each entity, who may be naming it away from its own location or scene.
//!
//! It spares a removal from searching the whole world. An owner that no longer names it does no harm.

use rustc_hash::FxHashMap;

use super::fetcher::Fetcher;
use crate::basics::handle::Owner;
use crate::basics::prefetch::prefetch;
use crate::basics::value::Word;
use crate::machine::view::SceneView;
use crate::program::linked::Program;
use crate::state::scenes::Scenes;
use crate::state::shared::Shared;

/// It is not worth a visit to each of so few owners to see which can be dropped.
const FEW: usize = 16;
/// The same owners tend to come again, so a new one is looked for among so many.
const LATEST: usize = 64;

#[derive(Clone, Default)]
pub(crate) struct Mentions(pub FxHashMap<Word, Vec<Owner>>);

impl Mentions {
    pub fn of(&self, entity: Word) -> &[Owner] {
        self.0.get(&entity).map_or(&[], Vec::as_slice)
    }

    /// For an entity that is about to be mentioned.
    pub fn prefetch(&self, entity: Word) {
        prefetch(latest(self.of(entity)));
    }

    /// Takes in those that have been made since the last time.
    pub fn catch_up(&mut self, program: &Program, scenes: &Scenes, shared: &mut Shared) {
        while let Some((entity, owner)) = shared.mentioned.pop() {
            let owners = self.0.entry(entity).or_default();
            if latest(owners).contains(&owner) {
                continue;
            }
            // Tidying only when the list is full keeps it short at a constant cost a mention.
            if owners.len() == owners.capacity() {
                owners.sort_unstable();
                owners.dedup();
                if owners.len() > FEW {
                    Fetcher::of(scenes, shared).inspect(|it| it.all_of(owners));
                    owners.retain(|&owner| still_names(program, scenes, shared, owner, entity));
                }
                owners.reserve(owners.len());
            }
            owners.push(owner);
        }
    }
}

fn latest(owners: &[Owner]) -> &[Owner] {
    &owners[owners.len().saturating_sub(LATEST)..]
}

fn still_names(
    program: &Program,
    scenes: &Scenes,
    shared: &Shared,
    owner: Owner,
    entity: Word,
) -> bool {
    let view = scenes.get(owner).and_then(|scene| SceneView::of(program, scene, shared));
    shared.facts_of(owner).is_some_and(|facts| facts.names(entity))
        || view.is_some_and(|view| {
            view.scene.facts.names(entity) || view.actions_name(entity) || view.has_claim_on(entity)
        })
}
