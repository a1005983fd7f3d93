//! All that can happen next to a location at rest, found by having the runtime play it.

use loiter_runtime::bytecode::Kind;
use loiter_runtime::explore::{Presence, Snapshot};
use loiter_runtime::{Event, Events, FaultKind, Name, Site};
use loiter_stage::View;

use crate::chooser::{Answer, Chooser};
use crate::key::Encoder;
use crate::looseness::Looseness;
use crate::model::Model;
use crate::state::{NOW, State};
use crate::usage::is_acting;

/// A bit for each seat of a scene, and [`SCENE`].
pub(crate) type Seats = u32;
/// Stands for any actor at all, even one that has yet to join.
pub(crate) const SCENE: Seats = 1 << 31;

/// The ways through all the moves of one state, and through a move that has been seen to spin.
const MOST_RUNS: usize = 200_000;
const MOST_RUNS_OF_A_SPIN: usize = 256;

/// Actors and props are known by their index in the stage, inputs by theirs in the cut.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Move {
    /// Timers may run out, and the actors with these bits arrive.
    Tick {
        arriving: u32,
    },
    Finish(usize),
    Raise(usize),
    Consume(usize),
    /// A free actor goes away, as its stage has it do.
    Depart(usize),
    Fail(usize),
    TakeOut(usize),
    Despawn(usize),
    DespawnProp(usize),
    Stop,
}

/// Something that a step showed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Sighting {
    Fault(FaultKind, Site),
    Possible(Name, usize),
    Fired(Site),
    /// A script and one of its states.
    Entered(Name, Name),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Leave {
    /// Every move of the cast, and faults as long as the run may have more.
    Usual,
    /// The two halves of that, for a search that counts the faults itself.
    Calm,
    Faults,
    /// No faults, but the despawned are replaced, and one more actor than the cast has may come.
    Rescue,
}

/// Where the actor in a seat sits once those in `left` have gone.
pub(crate) fn seat_after(seat: usize, left: Seats) -> usize {
    seat - (left & ((1 << seat) - 1)).count_ones() as usize
}

/// One thread's world, and what came of the latest run in it.
pub(crate) struct Stepper<'a> {
    pub model: &'a Model<'a>,
    view: View<'a>,
    pub key: Encoder,
    pub next: State,
    pub events: Events,
    /// The questions to the clock on which the scene sleeps.
    pub at_rest: Vec<Answer>,
    /// Whether a tick would change something at once, so that no time can pass before it.
    pub is_unsettled: bool,
    arrived: Snapshot,
}

impl Move {
    pub fn is_fault(self) -> bool {
        !matches!(
            self,
            Self::Tick { .. }
                | Self::Finish(_)
                | Self::Raise(_)
                | Self::Consume(_)
                | Self::Depart(_)
        )
    }
}

impl<'a> Stepper<'a> {
    pub fn new(model: &'a Model<'a>) -> Self {
        let mut view = model.view.clone();
        view.world.set_guide(Chooser::new(model));
        let (key, next, events, at_rest, arrived) = Default::default();
        Self { model, view, key, next, events, at_rest, is_unsettled: false, arrived }
    }

    pub fn chooser(&mut self) -> &mut Chooser {
        self.view.world.guide().expect("the guide that was set is still there")
    }

    /// Runs every move in every way, and says whether there were few enough ways for that. After each,
    /// `visit` finds the outcome in the stepper.
    #[must_use]
    pub fn expand(
        &mut self,
        state: &State,
        leave: Leave,
        mut visit: impl FnMut(&mut Self, Move),
    ) -> bool {
        let mut runs_left = MOST_RUNS;
        // Only where the state says all about the scene can it be known to be asleep.
        let may_wake =
            self.model.is_coarse || !self.model.looseness.is_rigid() || self.probe(state);
        for next in self.moves(state, leave) {
            if next == (Move::Tick { arriving: 0 }) && !may_wake {
                continue;
            }
            self.chooser().start_step(&[]);
            for tried in 1.. {
                self.run(state, next);
                self.key.encode(self.model, &self.next);
                visit(self, next);
                runs_left -= 1;
                let is_last = !self.chooser().next_run();
                if runs_left == 0 || (tried >= MOST_RUNS_OF_A_SPIN && !is_last && self.has_spun()) {
                    return false;
                } else if is_last {
                    break;
                }
            }
        }
        true
    }

    fn has_spun(&self) -> bool {
        self.events
            .iter()
            .any(|event| matches!(event, Event::Fault { kind: FaultKind::Spinning, .. }))
    }

    /// Runs a move with the choices that the chooser has ready.
    pub fn run(&mut self, state: &State, next: Move) {
        let (model, mut snapshot) = (self.model, &state.snapshot);
        if let Move::Tick { arriving: arriving @ 1.. } = next {
            self.arrived.clone_from(snapshot);
            self.arrived
                .actors
                .iter_mut()
                .enumerate()
                .filter(|(actor, _)| arriving >> actor & 1 == 1)
                .for_each(|(_, actor)| actor.0 = Presence::Here);
            snapshot = &self.arrived;
        }
        let (set, world) = (&model.set, &mut self.view.world);
        world.return_to(set, snapshot, NOW);
        let at_rest = std::mem::take(&mut self.at_rest);
        self.chooser()
            .start_run(state, if matches!(next, Move::Tick { .. }) { &[] } else { &at_rest });
        self.at_rest = at_rest;

        let world = &mut self.view.world;
        let ticket =
            |actor| world.part(set.actor(actor)).ok().flatten().and_then(|part| part.ticket);
        // The moves are all of those who are there, so the runtime refuses none.
        match next {
            Move::Tick { arriving } => {
                let is_back = |&actor: &usize| {
                    (arriving & model.cut.looseness.returning) >> actor & 1 == 1
                        && state.snapshot.actors[actor].0 == Presence::Gone
                };
                let facts = (0..model.cut.size)
                    .filter(is_back)
                    .flat_map(|it| &model.cut.production.stage.actors[it].profile.facts);
                facts.for_each(|fact| _ = self.view.raise(fact));
            }
            Move::Finish(actor) => _ = ticket(actor).map(|ticket| world.finish(ticket)),
            Move::Fail(actor) => _ = ticket(actor).map(|ticket| world.fail(ticket)),
            Move::Raise(input) => _ = self.view.raise(&model.cut.inputs[input].statement),
            Move::Consume(input) => _ = self.view.consume(&model.cut.inputs[input].statement),
            Move::TakeOut(actor) => _ = world.take_out(set.actor(actor)),
            Move::Despawn(actor) | Move::Depart(actor) => {
                world.expect_despawn(set, model.actor_words[actor]);
                _ = world.remove_actor(set.actor(actor));
            }
            Move::DespawnProp(prop) => {
                world.expect_despawn(set, model.prop_words[prop]);
                _ = world.remove_prop(set.prop(prop));
            }
            Move::Stop => _ = world.stop(set.location()),
        }
        let world = &mut self.view.world;
        if matches!(next, Move::Tick { .. } | Move::Raise(_) | Move::Consume(_)) {
            world.look(set, true);
        }
        world.take_events(&mut self.events);
        world.take_snapshot(set, &mut self.next.snapshot);
        if let Some((age, elapsed)) = world.guide::<Chooser>().map(|chooser| chooser.elapsed()) {
            self.next.renumber(model, elapsed);
            (self.next.age, self.next.faults) = (age, state.faults + u8::from(next.is_fault()));
        }
        if model.is_coarse && !self.chooser().is_hasty {
            self.next.blur(model);
        }
    }

    /// The seats whose actor did something in the latest run, and those whose actor left.
    pub fn progress(&self, state: &State) -> (Seats, Seats) {
        let players = &state.snapshot.players;
        let seat = |actor| seat_of(state, actor);
        let (mut moved, mut left) = (0, 0);
        for event in self.events.iter() {
            match event {
                Event::Fired { actor, .. }
                | Event::Finished { actor, .. }
                | Event::Failed { actor, .. }
                | Event::Cancelled { actor, .. } => {
                    moved |= SCENE | seat(actor.index());
                }
                Event::Left { actor, .. } => left |= SCENE | seat(actor.index()),
                _ => {}
            }
        }
        // The end of a `.wait` gives no event.
        for player in &self.next.snapshot.players {
            if players.iter().any(|before| {
                before.actor == player.actor
                    && (before.rule, before.is_done) != (player.rule, player.is_done)
            }) {
                moved |= SCENE | seat(player.actor);
            }
        }
        (moved | left, left & !SCENE)
    }

    /// Tells of all that the latest run showed.
    pub fn sightings(&mut self, state: &State, mut see: impl FnMut(Sighting)) {
        let mut playing =
            state.snapshot.offer.map(|offer| self.model.scripts[offer].name).unwrap_or_default();
        for event in self.events.iter() {
            match event {
                Event::SceneStarted { script, .. } => playing = script,
                Event::Fault { kind, site, .. } => see(Sighting::Fault(kind, site)),
                Event::Fired { site, .. } => see(Sighting::Fired(site)),
                Event::Entered { state, .. } => see(Sighting::Entered(playing, state)),
                _ => {}
            }
        }
        self.chooser()
            .record
            .possibles
            .iter()
            .for_each(|&(script, row, _)| see(Sighting::Possible(script, row)));
    }

    /// Looks at the state with no time passing. Says whether a tick could come to anything.
    fn probe(&mut self, state: &State) -> bool {
        let mut may_wake = false;
        let was_hasty = std::mem::replace(&mut self.chooser().is_hasty, true);
        for casts in [true, false] {
            self.view.world.return_to(&self.model.set, &state.snapshot, NOW);
            self.chooser().start_step(&[]);
            self.chooser().start_run(state, &[]);
            self.view.world.look(&self.model.set, casts);
            self.view.world.take_events(&mut self.events);
            let is_quiet = self.events.iter().all(|event| matches!(event, Event::Fault { .. }));
            if casts {
                self.is_unsettled = !is_quiet;
                may_wake = !is_quiet || self.chooser().next_run();
            }
            if is_quiet {
                break;
            }
        }
        let mut at_rest = std::mem::take(&mut self.at_rest);
        let chooser = self.chooser();
        chooser.is_hasty = was_hasty;
        at_rest
            .splice(.., chooser.record.answers.iter().copied().filter(|answer| !answer.has_come));
        self.at_rest = at_rest;
        may_wake || !self.at_rest.is_empty()
    }

    fn moves(&self, state: &State, leave: Leave) -> Vec<Move> {
        let (model, snapshot) = (self.model, &state.snapshot);
        let acting = || {
            let is_acting = |player: &&_| {
                snapshot.offer.is_some_and(|offer| is_acting(model.scripts[offer], player))
            };
            snapshot.players.iter().filter(is_acting).map(|player| player.actor)
        };
        let mut moves = vec![Move::Tick { arriving: 0 }];
        moves.extend(acting().map(Move::Finish));

        let (cast, spares) = snapshot.actors.split_at(model.cut.size);
        let who_is = |presence| {
            cast.iter().rev().fold(0, |bits, actor| bits << 1 | u32::from(actor.0 == presence))
        };
        let away = who_is(Presence::Away) | who_is(Presence::Gone) & model.looseness.returning;
        let subsets =
            std::iter::successors(Some(away), |subset| Some(subset.wrapping_sub(1) & away))
                .take_while(|&subset| subset != 0);
        moves.extend(subsets.map(|arriving| Move::Tick { arriving }));
        let may_come = |&(actor, (presence, _)): &(usize, &(Presence, _))| match presence {
            Presence::Gone => true,
            _ => actor >= cast.len() && spares.iter().all(|spare| spare.0 == Presence::Away),
        };
        let rescuers =
            snapshot.actors.iter().enumerate().filter(|_| leave == Leave::Rescue).filter(may_come);
        moves.extend(rescuers.map(|(actor, _)| Move::Tick { arriving: 1 << actor }));

        for (index, input) in model.cut.inputs.iter().enumerate() {
            let table = model
                .tables(snapshot.offer)
                .zip(&snapshot.tables)
                .find(|(table, _)| table.relation.name == input.statement.name);
            let Some((table, rows)) = table.filter(|(table, _)| table.fixed.is_none()) else {
                continue;
            };
            let has_room = table.relation.kind != Kind::Event
                || rows.len() < model.cut.most_events * table.relation.width();
            moves.extend((input.is_raised && has_room).then_some(Move::Raise(index)));
            moves.extend((input.is_consumed && !rows.is_empty()).then_some(Move::Consume(index)));
        }

        let is_playing = |actor: usize| snapshot.players.iter().any(|player| player.actor == actor);
        let is_missed = |actor: usize| {
            let targets = snapshot
                .failures
                .iter()
                .map(|it| it.2)
                .chain(snapshot.pauses.iter().map(|it| it.2));
            let mut named = snapshot.kept.iter().copied().chain(targets);
            cast[actor].0 != Presence::Gone
                && (model.usage.remembers_actors || named.any(|it| it == model.actor_words[actor]))
        };
        // To despawn one that nothing names and that may stay away is no different from its doing so.
        let makes_a_difference = |actor: usize| {
            let must_come = !matches!(cast[actor].0, Presence::Gone | Presence::Away)
                && !model.may_be_absent(actor);
            is_playing(actor) || is_missed(actor) || must_come
        };
        // A story has no departures, but one may be all that its waiter needs.
        let Looseness { departing, .. } =
            if leave == Leave::Rescue { model.cut.looseness } else { model.looseness };
        let departs =
            |&actor: &usize| departing >> actor & 1 == 1 && !is_playing(actor) && is_missed(actor);
        moves.extend((0..cast.len()).filter(departs).map(Move::Depart));

        if leave == Leave::Faults {
            moves.clear();
        }
        if leave == Leave::Faults || (leave == Leave::Usual && state.faults < model.most_faults) {
            moves.extend(acting().map(Move::Fail));
            moves.extend(snapshot.players.iter().map(|player| Move::TakeOut(player.actor)));
            moves.extend((0..cast.len()).filter(|&it| makes_a_difference(it)).map(Move::Despawn));
            moves.extend(
                (0..snapshot.props.len())
                    .filter(|&prop| snapshot.props[prop])
                    .map(Move::DespawnProp),
            );
            moves.extend(snapshot.offer.map(|_| Move::Stop));
        }
        moves
    }
}

fn seat_of(state: &State, actor: usize) -> Seats {
    state
        .snapshot
        .players
        .iter()
        .position(|player| player.actor == actor)
        .map_or(0, |seat| 1 << seat)
}
