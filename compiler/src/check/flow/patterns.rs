//! For each shape of fact that a script looks for, such as `order(_, soup)`, what could match it.

use rustc_hash::FxHashMap;

use super::Values;
use crate::ir::{Constant, RelationId, Value};

pub(super) type PatternId = usize;

/// The constants among a fact's arguments.
type Shape = Vec<Option<Constant>>;

#[derive(Clone, Default)]
pub(super) struct Patterns {
    ids: FxHashMap<(RelationId, Shape), PatternId>,
    /// Each with the values of every argument, once some fact that matches may be raised.
    all: Vec<(Shape, Option<Vec<Values>>)>,
    /// By relation, then by a bit for each argument that is a constant.
    groups: FxHashMap<RelationId, FxHashMap<u32, Vec<PatternId>>>,
}

impl Patterns {
    pub fn add(&mut self, relation: RelationId, shape: Shape) -> PatternId {
        *self.ids.entry((relation, shape)).or_insert_with_key(|(_, shape)| {
            let fixed =
                shape.iter().rev().fold(0, |bits, arg| bits << 1 | u32::from(arg.is_some()));
            self.groups.entry(relation).or_default().entry(fixed).or_default().push(self.all.len());
            self.all.push((shape.clone(), None));
            self.all.len() - 1
        })
    }

    pub fn matches(&self, relation: RelationId, shape: Shape) -> Option<&[Values]> {
        self.all[*self.ids.get(&(relation, shape))?].1.as_deref()
    }

    /// Gives the patterns that have gained a match, and how many it looked at.
    pub fn raise(&mut self, relation: RelationId, fact: &[Values]) -> (Vec<PatternId>, usize) {
        let mut candidates = Vec::new();
        for (fixed, group) in self.groups.get(&relation).into_iter().flatten() {
            let exact = fact.iter().enumerate().map(|(position, arg)| match arg.listed() {
                _ if fixed >> position & 1 == 0 => Some(None),
                Some([only]) => Some(Some(only.clone())),
                _ => None,
            });
            match exact.collect::<Option<Shape>>() {
                Some(shape) => candidates.extend(self.ids.get(&(relation, shape))),
                None => candidates.extend(group),
            }
        }
        let work = candidates.len() + self.groups.get(&relation).map_or(0, FxHashMap::len);
        candidates.retain(|&id: &PatternId| {
            let (shape, found) = &mut self.all[id];
            let fits =
                |(wanted, arg): (&Option<Constant>, &Values)| wanted.iter().all(|c| arg.has(c));
            match found {
                _ if !shape.iter().zip(fact).all(fits) => false,
                None => found.replace(fact.to_vec()).is_none(),
                Some(found) => {
                    found.iter_mut().zip(fact).fold(false, |new, (all, arg)| all.join(arg) | new)
                }
            }
        });
        (candidates, work)
    }
}

pub(super) fn shape_of(args: &[Value]) -> Shape {
    args.iter().map(|arg| arg.constant().cloned()).collect()
}
