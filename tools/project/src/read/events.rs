//! Checks what a stage file says is to happen: its events, and the draws of a playback.

use loiter_compiler::tooling;
use loiter_runtime::{Appraisal, limits};
use toml::Spanned;

use super::Reader;
use super::statements::{Purpose, Under};
use super::values::{INTERVAL, TIME};
use crate::file::{self, StageFile, Text, Wanted};
use crate::stage::{Appraising, Argument, Cue, Deed, Draw, Entity, Holder, Playback, Statement};

impl Reader<'_> {
    pub fn playback(&mut self, file: &StageFile) -> Playback {
        let draws = file.draw.iter().filter_map(|draw| {
            let values = draw.values.iter().map(|text| self.drawn_value(text.get_ref())).collect();
            Some(Draw {
                step: draw.step,
                actor: self.actor_named(&draw.actor, None)?,
                rule: draw.rule - 1,
                values,
            })
        });
        let draws = draws.collect();
        let rands = file.rand.iter().filter_map(|rand| {
            Some((rand.step, rand.address, self.number(&rand.fraction, 0.0..=1.0)?))
        });
        Playback { draws, rands: rands.collect() }
    }

    /// What it cannot make sense of is left to be any value.
    fn drawn_value(&mut self, text: &str) -> Argument {
        let parsed = tooling::Statement::parse(&format!("drawn({text})"))
            .ok()
            .and_then(|mut drawn| drawn.args.pop());
        let named = self.find_entity(text, None).ok().flatten().map(Argument::Entity);
        named.or_else(|| self.argument(&parsed?, None).ok()).unwrap_or(Argument::Any)
    }

    pub fn actor_named(&mut self, name: &Text, location: Option<usize>) -> Option<usize> {
        let actor = if let Entity::Actor(actor) = self.entity_named(name, location)? {
            Some(actor)
        } else {
            None
        };
        self.or_complain(actor, name.span(), "an actor, not a prop")
    }

    pub fn cue(&mut self, event: &file::Event) -> Option<Cue> {
        let (time, every) = (self.number(&event.time, TIME), self.spread(&event.every, INTERVAL));
        let location = event
            .location
            .as_ref()
            .map(|name| self.location_named(name).ok_or(()))
            .transpose()
            .ok()?;
        if let Some(problem) = problem_with(event) {
            self.complain(event.span.clone(), problem, |error| error);
            return None;
        }
        Some(Cue { time, every, deed: self.deed(event, location)? })
    }

    /// With the `actor` that the event names, if any.
    fn event_facts(
        &mut self,
        texts: &[Text],
        event: &file::Event,
        location: Option<usize>,
        purpose: Purpose,
    ) -> Option<Vec<Statement>> {
        let Some(actor) = &event.actor else {
            return Some(self.statements(texts, Under { location, routine_of: None }, purpose));
        };
        let index = self.actor_named(actor, location)?;
        let facts = self.statements(texts, Under { location, routine_of: Some(index) }, purpose);
        if let Some(fact) = facts.iter().find(|fact| fact.holder != Holder::Actor(index)) {
            let message = format!("`{}` is no fact or event of a routine's own", fact.text);
            self.complain(actor.span(), message, |error| error.hint("Leave `actor` out."));
        }
        Some(facts)
    }

    fn appraising(
        &mut self,
        text: &Text,
        event: &file::Event,
        location: Option<usize>,
    ) -> Option<Appraising> {
        let parsed = tooling::Statement::parse(text.get_ref()).ok().and_then(|parsed| {
            match (&parsed.args[..], parsed.assignment) {
                ([tooling::Argument::Name(actor)], None) => Some((actor.clone(), parsed.name)),
                _ => None,
            }
        });
        let wanted = "a goal and whose it is, such as `fed(ana)`";
        let (actor, spelling) = self.or_complain(parsed, text.span(), wanted)?;
        let (goal, scripts) = (self.name(&spelling), self.scripts);
        let goals = || {
            scripts.program.images().flat_map(|script| {
                script
                    .emotions
                    .goals
                    .iter()
                    .map(|&(goal, _)| script.relations[usize::from(goal)].name)
            })
        };
        if !scripts.index.goals.contains(&goal) {
            self.complain(
                text.span(),
                format!("no script declares the goal `{spelling}`"),
                |error| {
                    error.suggest(&spelling, goals().filter_map(|goal| scripts.symbols.name(goal)))
                },
            );
            return None;
        }
        let actor = self.actor_named(&Spanned::new(text.span(), actor), location)?;
        let cause = event.cause.as_ref().and_then(|cause| self.actor_named(cause, location));
        let mut appraisal = Appraisal::new(self.number(&event.congruence, -1.0..=1.0)?);
        appraisal.certainty =
            self.number(&event.certainty, -1.0..=1.0).unwrap_or(appraisal.certainty);
        appraisal.is_absolute = event.absolute.unwrap_or_default();
        Some(Appraising { actor, goal, cause, event: appraisal })
    }

    fn deed(&mut self, event: &file::Event, location: Option<usize>) -> Option<Deed> {
        Some(if let Some(raise) = &event.raise {
            let several = raise.value.as_array().map(Vec::as_slice);
            let texts: Option<Vec<Text>> = (several.unwrap_or(std::slice::from_ref(&raise.value)))
                .iter()
                .map(|value| Some(Spanned::new(raise.span.clone(), value.as_str()?.to_owned())))
                .collect();
            let texts = self.or_want(texts.filter(|all| !all.is_empty()), raise, Wanted::Facts)?;
            Deed::Raise(self.event_facts(&texts, event, location, Purpose::Raise)?)
        } else if let Some(fact) = &event.consume {
            Deed::Consume(
                self.event_facts(std::slice::from_ref(fact), event, location, Purpose::Consume)?
                    .pop()?,
            )
        } else if let Some(name) = &event.stop {
            Deed::Stop(self.location_named(name)?)
        } else if let Some(name) = &event.despawn {
            Deed::Despawn(self.entity_named(name, location)?)
        } else if let Some(name) = &event.moved {
            Deed::Move(self.entity_named(name, location)?, self.point(&event.to)?)
        } else if let Some(goal) = &event.appraise {
            Deed::Appraise(self.appraising(goal, event, location)?)
        } else if event.skip.is_some() {
            Deed::Skip(self.number(&event.skip, 0.0..=limits::SKIP_SECONDS)?)
        } else if event.set_time.is_some() {
            let day = event.on_day.map(|day| day as u32);
            Deed::SetTime { day, hour: self.hour(&event.set_time)? }
        } else if let Some(name) = &event.hold {
            Deed::Hold(self.location_named(name)?)
        } else if let Some(name) = &event.release {
            Deed::Release(self.location_named(name)?)
        } else if let Some((key, names)) = event.changes.first() {
            Deed::Change(self.actors_named(names, location), self.change(key, event)?)
        } else if event.tick {
            Deed::Tick
        } else {
            let deeds = [
                (&event.fail, Deed::Fail as fn(_) -> _),
                (&event.finish, Deed::Finish),
                (&event.remove, Deed::Remove),
                (&event.admit, Deed::Admit),
            ];
            let (name, deed) =
                deeds.into_iter().find_map(|(name, deed)| Some((name.as_ref()?, deed)))?;
            deed(self.actor_named(name, location)?)
        })
    }
}

/// What is wrong with the keys that an event has, whatever their values.
fn problem_with(event: &file::Event) -> Option<&'static str> {
    let named = [
        &event.consume,
        &event.fail,
        &event.remove,
        &event.despawn,
        &event.stop,
        &event.moved,
        &event.finish,
        &event.admit,
        &event.appraise,
        &event.hold,
        &event.release,
    ];
    let deeds = named.into_iter().flatten().count()
        + [&event.raise, &event.skip, &event.set_time].into_iter().flatten().count()
        + event.changes.len()
        + usize::from(event.tick);
    let has = |key| event.changes.iter().any(|change| change.0 == key);
    let has_appraisal_keys = event.congruence.is_some()
        || event.certainty.is_some()
        || event.cause.is_some()
        || event.absolute.is_some();
    let problems = [
        (
            deeds != 1,
            "an event has exactly one of `raise`, `consume`, `fail`, `finish`, `remove`, `despawn`, \
             `stop`, `move`, `appraise`, `skip`, `set_time`, `hold`, `release`, `unseen`, `seen`, \
             `retag`, `assign`, `unassign`, `give`, `end_routine`, `suspend` and `resume`",
        ),
        (event.time.is_none() && event.every.is_none(), "this event needs a `time`, or `every`"),
        (has("assign") && event.to.is_none(), "`assign` needs a location under `to`"),
        (
            !has("assign") && event.moved.is_some() != event.to.is_some(),
            "`move` and `to` go together",
        ),
        (has("retag") != event.tags.is_some(), "`retag` and `tags` go together"),
        (has("give") != event.routine.is_some(), "`give` and `routine` go together"),
        (event.on_day.is_some() && event.set_time.is_none(), "`on_day` goes with `set_time`"),
        (
            event.actor.is_some() && event.raise.is_none() && event.consume.is_none(),
            "`actor` goes with `raise` or `consume`",
        ),
        (
            event.appraise.is_some() && event.congruence.is_none(),
            "`appraise` needs a `congruence`, from -1 to 1",
        ),
        (
            event.appraise.is_none() && has_appraisal_keys,
            "`congruence`, `certainty`, `cause` and `absolute` go with `appraise`",
        ),
    ];
    problems.into_iter().find_map(|(is_so, problem)| is_so.then_some(problem))
}
