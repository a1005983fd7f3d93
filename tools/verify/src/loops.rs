//! Finds the steps of a graph that a fair run can take again and again.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A bit for each kind of thing that can happen.
pub(crate) type Marks = u128;

pub(crate) struct Step<Node> {
    pub from: Node,
    pub to: Node,
    pub gives: Marks,
    /// A run takes this step for ever only if it also takes steps that give each of these for ever.
    pub needs: Marks,
}

/// Keeps those from which such a run goes on. So none is left just when there is no such run.
pub(crate) fn keep_endless<T, Node: Copy + Eq + Hash>(
    steps: &mut Vec<T>,
    step_of: impl Fn(&T) -> &Step<Node>,
) {
    loop {
        let mut ends = FxHashMap::<Node, (Marks, Vec<Node>)>::default();
        for step in steps.iter().map(&step_of) {
            ends.entry(step.from).or_default().0 |= step.gives;
            ends.entry(step.to).or_default().1.push(step.from);
        }
        // Each node comes to have all the marks that lie ahead of it.
        let mut ahead: FxHashMap<Node, Marks> = ends.iter().map(|it| (*it.0, it.1.0)).collect();
        let mut open: Vec<Node> = ahead.keys().copied().collect();
        while let Some(node) = open.pop() {
            let marks = ahead[&node];
            for &earlier in &ends[&node].1 {
                let known = ahead.entry(earlier).or_default();
                open.extend((marks & !*known != 0).then_some(earlier));
                *known |= marks;
            }
        }
        let before = steps.len();
        steps.retain(|it| step_of(it).needs & !ahead[&step_of(it).to] == 0);
        if steps.len() == before {
            return;
        }
    }
}
