//! Raises the facts that hold from the start, each as soon as all that it names is in the world.

use std::io;

use loiter_project::stage::{Actor, Entity, Stage, Statement};
use rustc_hash::FxHashMap;

use super::{Audience, Performance};

#[derive(Clone, Default)]
pub(super) struct FirstFacts<'a> {
    /// Those to try next.
    due: Vec<Batch<'a>>,
    /// By the actor who has yet to arrive.
    waiting: FxHashMap<usize, Vec<Batch<'a>>>,
    count: usize,
}

#[derive(Clone, Copy)]
struct Batch<'a> {
    /// The number of its first fact. Facts are raised in the order of their numbers.
    number: usize,
    facts: &'a [Statement],
    /// The actor for whom they are written, and the one whose they are to be.
    owners: [usize; 2],
}

impl<'a> FirstFacts<'a> {
    pub fn of(stage: &'a Stage) -> Self {
        let mut all = Self::default();
        all.add(&stage.facts, [0; 2]);
        all
    }

    pub fn welcome(&mut self, index: usize, actor: &'a Actor) {
        self.due.extend(self.waiting.remove(&index).into_iter().flatten());
        self.add(&actor.profile.facts, [actor.first, index]);
    }

    fn add(&mut self, facts: &'a [Statement], owners: [usize; 2]) {
        self.due.extend((!facts.is_empty()).then_some(Batch { number: self.count, facts, owners }));
        self.count += facts.len();
    }
}

impl<A: Audience> Performance<'_, A> {
    pub(super) fn raise_first_facts(&mut self) -> io::Result<()> {
        let mut due = std::mem::take(&mut self.first_facts.due);
        due.sort_by_key(|batch| batch.number);
        for Batch { number, facts, owners } in due {
            for (number, written) in (number..).zip(facts) {
                let fact = written.moved(owners[0], owners[1]);
                match self.view.first_absent(&fact) {
                    None => _ = self.raise(&fact)?,
                    Some(Entity::Actor(actor)) => {
                        let batch = Batch { number, facts: std::slice::from_ref(written), owners };
                        self.first_facts.waiting.entry(actor).or_default().push(batch);
                    }
                    // A prop that is gone never comes back.
                    Some(Entity::Prop(_)) => {}
                }
            }
        }
        Ok(())
    }
}
