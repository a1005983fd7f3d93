//! Turns a run into a stage that plays it, and plays that to see that it is real.

use std::io;

use loiter_project::Production;
use loiter_project::code::drawn_slots;
use loiter_project::stage::{Argument, Cue, Deed, Draw, Entity, Playback};
use loiter_runtime::explore::Word;
use loiter_runtime::{Event, Value};
use loiter_stage::Happening;
use loiter_stage::Performance;
use loiter_stage::View;

use crate::finding::Witness;
use crate::model::Model;
use crate::retrace::{Goal, Run, beat};
use crate::state::{Anchor, locate};
use crate::steps::{Move, Sighting};

/// `None` if on the real clock it goes another way.
pub(crate) fn confirm(model: &Model, run: &Run, goal: &Goal) -> Option<Witness> {
    let production = stage_of(model, run);
    let (mut beats, mut is_seen) = (Vec::new(), matches!(goal, Goal::States(_)));
    let audience = |_: &View, happening: Happening| {
        if let Happening::Event(event) = happening {
            beats.extend(beat(event));
            is_seen |= matches!((event, goal), (Event::Fault { kind, site, .. }, Goal::Sighting(wanted)) if Sighting::Fault(kind, site) == *wanted);
        }
        io::Result::Ok(())
    };
    let possibles = Performance::new(&production, true, audience).ok()?.play().ok()?.possibles();
    let is_wanted = |seen: &&(_, _, _)| matches!(goal, Goal::Sighting(wanted) if Sighting::Possible(seen.0, seen.1) == *wanted);
    let actions = possibles.iter().find(is_wanted).map(|seen| seen.2);
    let is_the_same = beats.iter().eq(run.legs.iter().flat_map(|leg| &leg.outline));
    (is_the_same && (is_seen || actions.is_some())).then_some(Witness {
        production,
        actions,
        location: None,
    })
}

fn stage_of(model: &Model, run: &Run) -> Production {
    let mut production = model.cut.production.clone();
    let (stage, mut playback) = (&mut production.stage, Playback::default());
    let (mut steps, mut ticked_at) = (0, 0);
    stage.actors.truncate(model.cut.size);
    for leg in &run.legs {
        let input = |index: usize| model.cut.inputs[index].statement.clone();
        let deeds = match leg.next {
            Move::Tick { arriving } => (0..model.cut.size)
                .filter(|actor| arriving >> actor & 1 == 1)
                .map(Deed::Admit)
                .chain([Deed::Tick])
                .collect(),
            Move::Finish(actor) => vec![Deed::Finish(actor)],
            Move::Raise(index) => vec![Deed::Raise(vec![input(index)]), Deed::Tick],
            Move::Consume(index) => vec![Deed::Consume(input(index)), Deed::Tick],
            Move::Fail(actor) => vec![Deed::Fail(actor)],
            Move::TakeOut(actor) => vec![Deed::Remove(actor)],
            Move::Despawn(actor) | Move::Depart(actor) => vec![Deed::Despawn(Entity::Actor(actor))],
            Move::DespawnProp(prop) => vec![Deed::Despawn(Entity::Prop(prop))],
            Move::Stop => vec![Deed::Stop(0)],
        };
        let catch_up =
            (leg.time > ticked_at && !matches!(leg.next, Move::Tick { .. })).then_some(Deed::Tick);
        (ticked_at, stage.seconds) = (leg.time, leg.time as f64 / 1e6);
        stage.cues.extend(catch_up.into_iter().chain(deeds).map(|deed| Cue {
            time: Some(leg.time as f64 / 1e6),
            every: None,
            deed,
        }));

        for (moment, actor, rule, slots) in &leg.record.picks {
            let script = model.scripts.iter().find(|script| script.name == moment.script);
            let values = script
                .into_iter()
                .flat_map(|script| drawn_slots(script, *rule))
                .map(|slot| argument(model, slots[usize::from(slot)]));
            playback.draws.push(Draw {
                step: steps + moment.step,
                actor: *actor,
                rule: *rule,
                values: values.collect(),
            });
        }
        playback.rands.extend(
            leg.record
                .rands
                .iter()
                .map(|&(moment, address, fraction)| (steps + moment.step, address, fraction)),
        );
        steps += leg.steps;
    }
    stage.playback = Some(playback);
    production
}

fn argument(model: &Model, word: Word) -> Argument {
    match word.to_value() {
        _ if word == Word::NOTHING => Argument::Any,
        Value::Number(number) if locate(number).0 != Anchor::WorldStart => Argument::Any,
        Value::Actor(_) if word.index() < model.cut.size => {
            Argument::Entity(Entity::Actor(word.index()))
        }
        Value::Actor(_) => Argument::Any,
        Value::Prop(_) => Argument::Entity(Entity::Prop(word.index())),
        value => Argument::Plain(value),
    }
}
