//! Asks an expectation's condition of the world, and says why it is false.

use std::sync::Arc;

use loiter_compiler::tooling::Question as Written;
use loiter_project::stage::{Argument, Expectation};
use loiter_runtime::bytecode::Instruction;
use loiter_runtime::explore::Question;
use loiter_runtime::{Obstacle, Value};

use crate::reports::narrate::explain_fault;
use crate::verdict::Shortfall;
use crate::view::View;

/// A condition with the handles that its names had when it was last asked.
#[derive(Clone)]
pub(crate) struct Asker {
    /// `None` for one that is not in the world.
    handles: Vec<Option<Value>>,
    question: Arc<Question>,
}

impl Asker {
    pub fn new(expectation: &Expectation, view: &View) -> Self {
        let question = view.bind(&expectation.question);
        Self { handles: handles(expectation, view).collect(), question: question.into() }
    }

    pub fn holds(&mut self, expectation: &Expectation, view: &View) -> bool {
        if !handles(expectation, view).eq(self.handles.iter().copied()) {
            *self = Self::new(expectation, view);
        }
        self.unmeasurable(expectation).is_none() && view.world.ask(&self.question) == Ok(true)
    }

    /// Call it when [`holds`](Self::holds) has just said no.
    pub fn shortfall(&self, expectation: &Expectation, view: &View) -> Shortfall {
        let (written, whole) = (&expectation.question, || expectation.that.clone());
        if let Some(name) = self.unmeasurable(expectation) {
            return Shortfall { part: whole(), detail: format!("{name} is not in the world") };
        }
        if let Err(fault) = view.world.ask(&self.question) {
            return Shortfall { part: whole(), detail: explain_fault(fault) };
        }
        let obstacle = view.world.obstacle_to(&self.question, &written.symbols);
        let part =
            obstacle.as_ref().and_then(|it| written.part(it.span.clone())).unwrap_or_else(whole);
        let mut details: Vec<String> = obstacle.iter().flat_map(|it| findings(it, view)).collect();
        let words = || part.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        for (subject, &handle) in written.subjects.iter().zip(&self.handles) {
            let is_wanted =
                handle.is_none() || words().any(|word| word.eq_ignore_ascii_case("where"));
            if is_wanted && words().any(|word| word == subject.spelling) {
                details.extend(
                    whereabouts(handle, view).map(|it| format!("{} is {it}", subject.spelling)),
                );
            }
        }
        Shortfall { part, detail: details.join("; ") }
    }

    /// A counter of someone who is absent would seem to be as it was declared.
    fn unmeasurable<'e>(&self, expectation: &'e Expectation) -> Option<&'e str> {
        let mut subjects = expectation.question.subjects.iter().zip(&self.handles);
        subjects
            .find(|(subject, handle)| subject.is_measured && handle.is_none())
            .map(|it| &*it.0.spelling)
    }
}

impl View<'_> {
    /// What a [number](Written::number) comes to now. On failure, why it has no value.
    pub fn work_out(&self, written: &Written<Argument>) -> Result<f64, String> {
        let mut measured = written.subjects.iter().filter(|subject| subject.is_measured);
        match measured.find(|subject| self.argument(&subject.thing).flatten().is_none()) {
            Some(absent) => Err(format!("{} is not in the world", absent.spelling)),
            None => self.world.work_out(&self.bind(written)).map_err(explain_fault),
        }
    }

    /// One that is absent stays a word, of which no fact is true.
    fn bind(&self, written: &Written<Argument>) -> Question {
        let values = written.script.constants.iter().map(|constant| {
            let handle = written.subject_of(constant).and_then(|it| self.argument(&it.thing)?);
            handle.unwrap_or(constant.value())
        });
        Question::new(written.script.clone(), &values.collect::<Vec<_>>())
    }
}

/// Whether the passing of time alone could change the answer.
pub(crate) fn drifts(expectation: &Expectation) -> bool {
    expectation.question.script.code.iter().any(|instruction| {
        matches!(
            instruction,
            Instruction::Need { .. }
                | Instruction::Day { .. }
                | Instruction::Between { .. }
                | Instruction::Now { .. }
                | Instruction::Feeling { .. }
                | Instruction::Distance { .. }
                | Instruction::InFront { .. }
                | Instruction::Sense { .. }
                | Instruction::ClosestOf { .. }
        )
    })
}

fn handles(expectation: &Expectation, view: &View) -> impl Iterator<Item = Option<Value>> {
    let things = expectation.question.subjects.iter().map(|subject| &subject.thing);
    things.map(|thing: &Argument| view.argument(thing).flatten())
}

fn findings(obstacle: &Obstacle, view: &View) -> Vec<String> {
    let shown = |value| match value {
        // More digits would only hide what matters.
        Value::Number(number) if number.abs() < 1e9 => ((number * 1e4).round() / 1e4).to_string(),
        other => view.value(other).into_owned(),
    };
    let values = obstacle.values.iter().map(|(name, value)| format!("{name} is {}", shown(*value)));
    let sides = obstacle
        .sides
        .map(|[left, right]| format!("it compares {} with {}", shown(left), shown(right)));
    let fact = obstacle
        .fact
        .as_ref()
        .map(|(name, args)| format!("there is {}", view.term(*name, args.clone())));
    values.chain(sides).chain(fact).collect()
}

/// `None` for a prop or a place that is there.
fn whereabouts(handle: Option<Value>, view: &View) -> Option<String> {
    let Some(handle) = handle else { return Some("not in the world".into()) };
    let Value::Actor(actor) = handle else { return None };
    if let Some(part) = view.world.part(actor).ok()? {
        return Some(format!("at {}", view.location(part.location)));
    }
    let rules = view.world.under_way(actor).ok()?;
    let goal = rules.iter().rev().find(|rule| !rule.is_paused).and_then(|rule| rule.visits);
    Some(
        goal.map_or("in no scene".into(), |place| {
            format!("on the way to {}", view.location(place))
        }),
    )
}
