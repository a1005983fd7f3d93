//! What a script says that things used to be called.

use serde::{Deserialize, Serialize};

use super::relation::Scope;

/// One row of `renamed`, for one kind of thing. The names are the bits of a `Name`, or for a line of a `TextId`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rename {
    pub kind: Renamed,
    pub from: u64,
    pub to: u64,
    /// Whether the script has such a thing called `to`. If not, another row leads on from there.
    pub is_current: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Renamed {
    /// Counters and events too.
    SceneFact,
    State,
    Role,
    Task,
    /// A fact or counter of a location, an actor or the world.
    LastingFact,
    Prop,
    Line,
    Script,
}

impl Renamed {
    pub fn of_facts(scope: Scope) -> Self {
        match scope {
            Scope::Scene => Self::SceneFact,
            Scope::Prop => Self::Prop,
            Scope::Location | Scope::Actor | Scope::World => Self::LastingFact,
        }
    }

    /// Whether such a name means nothing outside its own script.
    pub fn is_local(self) -> bool {
        self < Self::LastingFact
    }
}

impl Rename {
    /// What tells it from other rows, in every patch that has it.
    pub fn row(&self) -> (Renamed, u64, u64) {
        (self.kind, self.from, self.to)
    }

    /// Those of `rows` that are not among the `seen`. A row that stands twice must have been seen twice.
    pub fn unseen(rows: &[Self], seen: &[(Renamed, u64, u64)]) -> Vec<Self> {
        let mut seen = seen.to_vec();
        let is_new = |row: &&Self| {
            seen.iter().position(|it| *it == row.row()).map(|at| seen.swap_remove(at)).is_none()
        };
        rows.iter().filter(is_new).copied().collect()
    }

    /// What something is called after these rows. They count from the top, as patches follow one another.
    /// Where that leads to a name that is gone too, a row further up may lead on.
    pub fn follow(rows: &[Self], kind: Renamed, name: u64) -> u64 {
        let (mut name, mut taken) = (name, Vec::<usize>::new());
        loop {
            let last = taken.last().copied();
            let may_go_back = last.is_some_and(|last| !rows[last].is_current);
            let first = last.map_or(0, |last| last + 1);
            let next = (first..rows.len())
                .chain(0..if may_go_back { first } else { 0 })
                .find(|at| (rows[*at].kind, rows[*at].from) == (kind, name) && !taken.contains(at));
            let Some(next) = next else { return name };
            name = rows[next].to;
            taken.push(next);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(rows: &[(u64, u64)], current: &[u64]) -> Vec<Rename> {
        let row = |&(from, to)| Rename {
            kind: Renamed::State,
            from,
            to,
            is_current: current.contains(&to),
        };
        rows.iter().map(row).collect()
    }

    fn outcome(rows: &[Rename]) -> [u64; 3] {
        [1, 2, 3].map(|name| Rename::follow(rows, Renamed::State, name))
    }

    #[test]
    fn a_chain_is_followed_in_whichever_order_it_is_written() {
        assert_eq!(outcome(&rows(&[(1, 2), (2, 3)], &[3])), [3, 3, 3]);
        assert_eq!(outcome(&rows(&[(2, 3), (1, 2)], &[3])), [3, 3, 3]);
    }

    #[test]
    fn a_name_can_be_used_again_or_changed_back() {
        assert_eq!(outcome(&rows(&[(2, 3), (1, 2)], &[2, 3])), [2, 3, 3]);
        assert_eq!(outcome(&rows(&[(1, 2), (2, 1)], &[1])), [1, 1, 3]);
        assert_eq!(outcome(&rows(&[(1, 9), (2, 1), (9, 2)], &[1, 2])), [2, 1, 3]);
    }
}
