//! Asks a condition of the whole world, as a stage's expectations do.

use super::explanation::Obstacle;
use super::why::obstacle_in;
use crate::basics::event::FaultKind;
use crate::basics::handle::{KEY_MAX, LocationId, Owner, Ticket};
use crate::basics::value::{Value, Word};
use crate::format::{self, Instruction, ScriptSymbols, Term};
use crate::machine::matcher::Matcher;
use crate::machine::memory::Machine;
use crate::machine::source::Real;
use crate::machine::view::SceneView;
use crate::machine::watcher::Unwatched;
use crate::program::script::Script;
use crate::state::member::Member;
use crate::state::scene::Scene;
use crate::world::core::World;

/// The precondition of a routine's first rule. It is asked as if every actor were in one scene.
pub struct Question {
    script: Script,
    goes_through_actors: bool,
}

impl Question {
    /// `values` stand for the constants of a script that has been loaded before, and so is valid.
    pub fn new(image: format::Script, values: &[Value]) -> Self {
        let words =
            values.iter().map(|&value| Word::from_value(value).unwrap_or(Word::ZERO)).collect();
        let is_open = |instruction: &Instruction| {
            let first = image.terms[instruction.span().range()].first();
            matches!(instruction, Instruction::AnyActor { .. } | Instruction::AnyOf { .. })
                || matches!(instruction, Instruction::ClosestOf { .. } | Instruction::Oldest { .. })
                || matches!(first, Some(Term::Any | Term::Bind(_)))
        };
        Self {
            goes_through_actors: image.code.iter().any(is_open),
            script: Script::lower(image, words),
        }
    }
}

impl World {
    /// Whether it holds, or the fault that it has.
    pub fn ask(&self, question: &Question) -> Result<bool, FaultKind> {
        self.with_everyone(question, |view, machine| {
            let entry = view.script.head(0).precondition;
            let holds = Matcher::new(view, &Real, machine, &mut Unwatched).holds(entry);
            machine.faults.first().map_or(Ok(holds), |fault| Err(fault.1))
        })
    }

    /// The number that its `SCORE` comes to, or the fault that it has.
    pub fn work_out(&self, question: &Question) -> Result<f64, FaultKind> {
        self.with_everyone(question, |view, machine| {
            let score = view.script.rule(0).score.ok_or(FaultKind::WrongKind)?;
            let number = Matcher::new(view, &Real, machine, &mut Unwatched).work_out(&score);
            machine.faults.first().map_or(number.ok_or(FaultKind::WrongKind), |fault| Err(fault.1))
        })
    }

    /// The part of it that is false.
    pub fn obstacle_to(&self, question: &Question, symbols: &ScriptSymbols) -> Option<Obstacle> {
        self.with_everyone(question, |view, machine| obstacle_in(view, machine, symbols))
    }

    fn with_everyone<T>(
        &self,
        question: &Question,
        work: impl FnOnce(SceneView, &mut Machine) -> T,
    ) -> T {
        let (script, nobody) = (&question.script, Owner::of_actor(KEY_MAX));
        let mut scene = Scene::new(LocationId::NOWHERE, 0, Ticket::new(nobody, 0));
        scene.start(0, script.frame, 0);
        scene.facts.reset(script.scene_labels());
        for (_, actor) in self.shared.people_from(0).take_while(|_| question.goes_through_actors) {
            scene.seat(Member::new(actor, 0, 0, 0));
        }
        let mut machine = Machine::default();
        machine.refill_budget();
        machine.begin_look(None);
        work(SceneView { script, scene: &scene, shared: &self.shared }, &mut machine)
    }
}
