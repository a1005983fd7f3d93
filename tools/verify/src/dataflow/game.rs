//! Adds what the game puts into facts, and what it looks for in them, to the graph of values.

use loiter_project::stage::{Argument, Entity, Statement};
use loiter_runtime::Value;
use loiter_runtime::bytecode::{Kind, Script};

use super::{ACTOR, Dataflow, HUGE, NodeId, table_id};
use crate::state::HUGE_FROM;

impl Dataflow {
    /// Call it before [`solve`](Self::solve).
    pub fn add_statement(&mut self, scripts: &[&Script], statement: &Statement) {
        let amount = statement.assignment.map(|it| Argument::Plain(Value::Number(it.1)));
        for (position, arg) in statement.args.iter().chain(&amount).enumerate() {
            let kinds = match *arg {
                Argument::Entity(Entity::Actor(_)) => ACTOR,
                Argument::Plain(Value::Number(number)) if number.abs() >= HUGE_FROM => HUGE,
                _ => continue,
            };
            for column in self.columns_of(scripts, statement, position) {
                self.nodes[column].kinds |= kinds;
            }
        }
    }

    /// Makes the arguments count by which the game finds a fact. Call it after [`solve`](Self::solve).
    pub fn add_consuming(&mut self, scripts: &[&Script], statement: &Statement) {
        let plain =
            statement.args.iter().enumerate().filter(|it| matches!(it.1, Argument::Plain(_)));
        for (position, _) in plain {
            for column in self.columns_of(scripts, statement, position) {
                self.mark_live(column, true);
            }
        }
    }

    /// The values that counters have until they are changed.
    pub(super) fn add_defaults(&mut self, script: &Script) {
        for relation in &script.relations {
            if matches!(relation.kind, Kind::Counter { unchanged } if unchanged.abs() >= HUGE_FROM)
            {
                let column = self.column(table_id(script, relation), relation.arity.into());
                self.nodes[column].kinds |= HUGE;
            }
        }
    }

    /// A statement may be about a lasting fact, or about that of any scene.
    fn columns_of(
        &mut self,
        scripts: &[&Script],
        statement: &Statement,
        position: usize,
    ) -> Vec<NodeId> {
        let owners = scripts.iter().map(|script| Some(script.name)).chain([None]);
        owners.map(|owner| self.column((owner, statement.name), position)).collect()
    }
}
