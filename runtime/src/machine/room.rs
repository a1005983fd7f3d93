//! Whether a place has room for a visitor.

use super::matcher::Matcher;
use super::memory::Machine;
use super::source::Real;
use super::view::SceneView;
use super::watcher::Unwatched;
use crate::basics::event::{FaultKind, NoRoom};
use crate::basics::handle::{ActorId, LocationId, Owner, Ticket};
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::ME;
use crate::limits;
use crate::program::linked::Program;
use crate::program::roles::has_tags;
use crate::program::script::Script;
use crate::state::entities::{Actor, Casting};
use crate::state::life::Progress;
use crate::state::location::{Location, Offer};
use crate::state::news::Topic;
use crate::state::reads::Reads;
use crate::state::room::Expected;
use crate::state::scene::Scene;

/// Why a visit cannot be made.
#[derive(Clone, Copy)]
pub(crate) enum NoVisit {
    NoRoom(LocationId, NoRoom),
    /// The place has been removed.
    Gone,
    Fault(FaultKind),
}

/// The script, and the role in it.
pub(crate) type Vacant = (Name, u8);

/// One actor who asks at one place.
#[derive(Clone, Copy)]
struct Caller<'a> {
    view: SceneView<'a>,
    me: Word,
    actor: &'a Actor,
    place: LocationId,
    here: &'a Location,
    /// [`Word::NOTHING`] if any will do.
    role: Word,
}

/// Where `.me` would play at a place. After a refusal, the machine knows what could change that.
pub(crate) fn find_room(
    view: SceneView,
    machine: &mut Machine,
    place: Word,
    role: Word,
) -> Result<Vacant, NoVisit> {
    let (shared, me) = (view.shared, machine.get(ME));
    let place = place.as_place().ok_or(NoVisit::Fault(FaultKind::WrongKind))?;
    let here = shared.locations.get(place.0).ok_or(NoVisit::Gone)?;
    let actor = view.own_actor(me).ok_or(NoVisit::Gone)?;
    if let Some(depth) = actor.scenes().position(|owner| owner == view.scene.owner()) {
        let mut came_from = actor.scenes().take(depth + 1);
        if depth + 1 == limits::NESTED_VISITS || came_from.any(|it| it.index() == place.0.index) {
            return Err(NoVisit::Fault(FaultKind::CircularVisit));
        }
    }
    machine.spend(16 + here.room().expected.len());
    // It is taken out for the while, so that both can be borrowed.
    let program = machine.afar.program.take();
    let caller = Caller { view, me, actor, place, here, role };
    let found = program.as_ref().map_or(Err(NoRoom::Shut), |program| caller.ask(program, machine));
    machine.afar.program = program;
    found.map_err(|why| {
        let (index, life) = (place.0.index, actor.life());
        let has_room = life.is_some_and(|life| life.is_visiting(index));
        machine.follow(if has_room { Topic::OtherRoom(index) } else { Topic::Room(index) });
        machine.reads |= Reads::MEMBERS;
        NoVisit::NoRoom(place, why)
    })
}

/// Whether every role is taken, so that a location has no room for anyone who does not visit it already.
pub(crate) fn is_full(program: &Program, here: &Location) -> bool {
    let room = here.room();
    let script = room.playing.or_else(|| program.find_script(room.expected.first()?.script));
    script.map(|script| program.script(script)).is_some_and(|script| {
        (0..).zip(&script.roles).all(|(number, role)| {
            role.max.is_some_and(|max| {
                let inside = room.headcount.get(usize::from(number)).copied().unwrap_or(0);
                let is_coming = |it: &&Expected| it.role == number && it.script == script.name;
                usize::from(inside) + room.expected.iter().filter(is_coming).count() >= max.into()
            })
        })
    })
}

impl Caller<'_> {
    fn ask(self, program: &Program, machine: &mut Machine) -> Result<Vacant, NoRoom> {
        let (here, room) = (self.here, self.here.room());
        let barred_until = here.barred_until(ActorId(self.me.key()));
        if here.is_held() {
            return Err(NoRoom::Held);
        } else if room.is_closing {
            return Err(NoRoom::Closing);
        } else if barred_until > self.view.shared.now {
            machine.wake = machine.wake.min(barred_until);
            return Err(NoRoom::KeptOut);
        } else if self.actor.casting() == Casting::Never {
            return Err(NoRoom::KeptOut);
        } else if let Some(playing) = room.playing {
            return self.role_in(program.script(playing));
        }
        // Casting takes the script that was played least recently, unless room is held in another.
        let held = self.others_expected().next().map(|expected| expected.script);
        let (mut best, mut why) = (None::<(u32, Vacant)>, NoRoom::Shut);
        for offer in &here.offers {
            let script = program.script(offer.script);
            if held.is_some_and(|held| held != script.name)
                || best.is_some_and(|(recency, _)| recency <= offer.recency)
                || !self.may_start(script, offer, machine)
            {
                continue;
            }
            match self.role_in(script) {
                Ok(vacant) => best = Some((offer.recency, vacant)),
                Err(other) => why = other,
            }
        }
        best.map(|(_, vacant)| vacant).ok_or(why)
    }

    fn may_start(self, script: &Script, offer: &Offer, machine: &mut Machine) -> bool {
        let shared = self.view.shared;
        if script.may_always_start && offer.ready_at <= shared.now {
            return true;
        }
        let scene =
            Scene::new(self.place, 0, Ticket::new(Owner::of_location(self.place.0.index), 0));
        let (spare, view) = (
            machine.afar.spare.get_or_insert_default(),
            SceneView { script, scene: &scene, shared },
        );
        spare.refill_budget();
        let blocker = Matcher::new(view, &Real, spare, &mut Unwatched).blocker(offer.ready_at);
        // Casting finds and reports any fault.
        spare.faults.clear();
        let wakeup = spare.wakeup(shared.now);
        machine.spend(64);
        if blocker.is_some() {
            machine.wake = machine.wake.min(wakeup.time);
            // Nothing tells a location without a scene that something has moved.
            if wakeup.reads.overlaps(Reads::POSES) {
                machine.reads |= Reads::OUTSIDE;
            }
        }
        blocker.is_none()
    }

    /// The first role with room, but one that is short of its `MIN` before any other.
    fn role_in(self, script: &Script) -> Result<Vacant, NoRoom> {
        let room = self.here.room();
        let expected = || self.others_expected().filter(|it| it.script == script.name);
        // An actor whose visit here is paused gives that seat up first.
        let mut visits = self.actor.life().into_iter().flat_map(|life| &life.visits);
        let own = visits.find(|it| it.place == self.place && it.progress == Progress::Inside);
        let seated: usize = room.headcount.iter().copied().map(usize::from).sum();
        let has_seats = seated + expected().count() < limits::SCENE_ACTORS;
        let (mut found, mut why) = (None, NoRoom::NoRole);
        for (number, role) in (0..).zip(&script.roles) {
            let is_wanted = self.role == Word::NOTHING || self.role == Word::symbol(role.name);
            if !is_wanted || !has_tags(self.actor.tags(), role) {
                continue;
            }
            let inside = room.headcount.get(usize::from(number)).copied().unwrap_or(0);
            let inside = inside.saturating_sub(own.is_some_and(|it| it.role.1 == number).into());
            let taken = usize::from(inside) + expected().filter(|it| it.role == number).count();
            if room.playing.is_some() && !role.join {
                why = NoRoom::KeptOut;
            } else if !has_seats || role.max.is_some_and(|max| taken >= max.into()) {
                why = NoRoom::Full;
            } else if taken < role.min.into() {
                return Ok((script.name, number));
            } else {
                found = found.or(Some((script.name, number)));
            }
        }
        found.ok_or(why)
    }

    fn others_expected(&self) -> impl Iterator<Item = &Expected> {
        self.here.room().expected.iter().filter(|it| Word::actor(it.actor) != self.me)
    }
}
