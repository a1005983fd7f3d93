//! How much of where things stand a location's scripts can notice.

use loiter_project::geometry::distance;
use loiter_project::stage::{Actor, Point, Stage};
use loiter_runtime::Name;
use loiter_runtime::bytecode::{Instruction, ME, Operand, Scope, Script};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(crate) struct Geometry {
    /// Whether a condition or value has `.distance` or `.infrontOf`.
    pub measures: bool,
    /// Whether one has `.infrontOf`.
    pub sees_facings: bool,
    /// Whether anything counts but the way from an actor to the nearest props.
    pub sees_positions: bool,
    /// The kinds of prop of which the nearest is sought.
    pub sought_kinds: FxHashSet<Name>,
}

/// Millimetres from the location's centre, and a facing.
type Pose = ([i64; 3], Option<Point>);

impl Geometry {
    pub fn of(scripts: &[&Script]) -> Self {
        let mut seen = Self::default();
        for script in scripts {
            for instruction in &script.code {
                match *instruction {
                    Instruction::Distance { .. } | Instruction::InFront { .. } => {
                        (seen.measures, seen.sees_positions) = (true, true);
                        seen.sees_facings |= matches!(instruction, Instruction::InFront { .. });
                    }
                    Instruction::ClosestOf { relation, from, .. } => {
                        let relation = &script.relations[usize::from(relation)];
                        seen.sees_positions |=
                            relation.scope != Scope::Prop || from != Operand::Slot(ME);
                        seen.sought_kinds.insert(relation.name);
                    }
                    _ => {}
                }
            }
        }
        seen
    }

    pub fn notices_anything(&self) -> bool {
        self.sees_positions || !self.sought_kinds.is_empty()
    }

    /// All that shows of where an actor is: its pose, and the sought props from near to far.
    pub fn of_actor(&self, stage: &Stage, actor: &Actor) -> (Option<Pose>, Vec<usize>) {
        let mut nearest: Vec<usize> = (0..stage.props.len())
            .filter(|&prop| self.sought_kinds.contains(&stage.props[prop].kind))
            .collect();
        nearest.sort_by_key(|&prop| {
            (stage.props[prop].kind, distance(actor.at, stage.props[prop].at).to_bits())
        });
        (self.pose(stage, actor.at, actor.facing), nearest)
    }

    pub fn pose(&self, stage: &Stage, at: Point, facing: Option<Point>) -> Option<Pose> {
        let offset = |axis: usize| ((at[axis] - stage.locations[0].at[axis]) * 1e3).round() as i64;
        self.sees_positions.then(|| ([0, 1, 2].map(offset), facing))
    }
}

/// The first `count` actors, in the order in which the stage's one location would cast them.
pub(crate) fn casting_order(stage: &Stage, count: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_key(|&actor| {
        let actor = &stage.actors[actor];
        (actor.assigned.is_none(), distance(stage.locations[0].at, actor.at).to_bits())
    });
    order
}
