//! The runtime's world, and which node stands for which of its things. No signal is given from in here,
//! so a script can never find it borrowed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use loiter_dynamic::Words;
use loiter_runtime::{ActorId, Error, Language, LocationId, PropId, Ticket, Up, Value, World};
use rustc_hash::FxHashMap;

use crate::body::{Body, Pose};

pub type Shared = Rc<RefCell<Town>>;
/// The error is for the game's programmer.
pub type Outcome<T = ()> = Result<T, String>;

/// Props come first, so that none is removed after its location has taken it along.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Thing {
    Prop(PropId),
    Actor(ActorId),
    Location(LocationId),
}

pub struct Member {
    pub node: Gd<Node>,
    pub key: Option<u64>,
    body: Body,
    /// The last that the runtime was told of, or that it gave the body.
    pose: Option<Pose>,
    /// Whether the runtime may have moved it since the body was last placed.
    is_adrift: bool,
}

pub struct Town {
    pub world: World,
    pub words: Words,
    pub language: Option<Language>,
    pub pixels_per_metre: f32,
    /// In a fixed order, so that the same game makes the same calls.
    pub members: BTreeMap<Thing, Member>,
    things: FxHashMap<InstanceId, Thing>,
    /// The `LoiterAction`s that the game is playing.
    pub actions: BTreeMap<Ticket, Gd<RefCounted>>,
    /// It goes up at each restore, after which older events mean nothing.
    pub era: u64,
}

impl Thing {
    pub fn of(value: Value) -> Option<Self> {
        match value {
            Value::Prop(prop) => Some(Self::Prop(prop)),
            Value::Actor(actor) => Some(Self::Actor(actor)),
            Value::Location(location) => Some(Self::Location(location)),
            _ => None,
        }
    }

    pub fn value(self) -> Value {
        match self {
            Self::Prop(prop) => prop.into(),
            Self::Actor(actor) => actor.into(),
            Self::Location(location) => location.into(),
        }
    }

    pub fn actor(self) -> Outcome<ActorId> {
        if let Self::Actor(actor) = self { Ok(actor) } else { Err("expected a LoiterActor".into()) }
    }

    pub fn location(self) -> Outcome<LocationId> {
        if let Self::Location(at) = self { Ok(at) } else { Err("expected a LoiterLocation".into()) }
    }
}

impl Member {
    pub fn new(node: Gd<Node>, key: Option<u64>, body: Body) -> Self {
        Self { node, key, body, pose: None, is_adrift: false }
    }

    pub fn is_in_tree(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_inside_tree()
    }

    /// Tells the runtime where the body has gone.
    fn follow(&mut self, thing: Thing, world: &mut World) -> Result<(), Error> {
        let pose = self.body.pose();
        let old = self.pose.replace(pose);
        let has_moved = old.is_none_or(|old| old.position != pose.position);
        let has_turned = old.is_none_or(|old| old.facing != pose.facing);
        match thing {
            Thing::Actor(actor) if has_moved => world.move_actor(actor, pose.position)?,
            Thing::Prop(prop) if has_moved => world.move_prop(prop, pose.position)?,
            Thing::Location(at) if has_moved => {
                world.move_location(at, pose.position, world.area(at)?.1)?
            }
            _ => {}
        }
        match thing {
            Thing::Actor(actor) if has_turned => world.face_actor(actor, pose.facing),
            Thing::Prop(prop) if has_turned => world.face_prop(prop, pose.facing),
            _ => Ok(()),
        }
    }
}

impl Town {
    pub fn new(world: World, words: Words, pixels_per_metre: f32) -> Self {
        let (language, members, things, actions, era) = Default::default();
        Self { world, words, language, pixels_per_metre, members, things, actions, era }
    }

    pub fn call<T>(&mut self, call: impl FnOnce(&mut World) -> Result<T, Error>) -> Outcome<T> {
        call(&mut self.world).map_err(|error| self.words.message(error))
    }

    pub fn thing_of(&self, node: InstanceId) -> Option<Thing> {
        self.things.get(&node).copied()
    }

    pub fn node_of(&self, value: Value) -> Option<Gd<Node>> {
        let member = self.members.get(&Thing::of(value)?)?;
        member.is_in_tree().then(|| member.node.clone())
    }

    pub fn add(&mut self, thing: Thing, member: Member) {
        self.things.insert(member.node.instance_id(), thing);
        self.members.insert(thing, member);
    }

    /// A node that has been moved within the tree stays what it was, with all its facts.
    pub fn rehome(&mut self, node: InstanceId, body: Body) {
        if let Some(member) = self.thing_of(node).and_then(|it| self.members.get_mut(&it)) {
            member.body = body;
        }
    }

    /// Gives all that were members.
    pub fn forget_members(&mut self) -> Vec<Member> {
        self.things.clear();
        std::mem::take(&mut self.members).into_values().collect()
    }

    pub fn remove(&mut self, thing: Thing) {
        let Some(member) = self.members.remove(&thing) else { return };
        self.things.remove(&member.node.instance_id_unchecked());
        if let Thing::Location(location) = thing {
            let props = self.world.props(location).into_iter().flatten();
            for (prop, _) in props.collect::<Vec<_>>() {
                self.remove(Thing::Prop(prop));
            }
        }
        // It was a member, so the runtime has it.
        _ = match thing {
            Thing::Prop(prop) => self.world.remove_prop(prop),
            Thing::Actor(actor) => self.world.remove_actor(actor),
            Thing::Location(location) => self.world.remove_location(location),
        };
    }

    /// Tells the runtime of the nodes that have moved, and of those that are gone.
    pub fn follow_all(&mut self) {
        let is_solid = |member: &Member| matches!(member.body, Body::Solid(_));
        if self.world.program().has_senses() && self.members.values().next().is_some_and(is_solid) {
            self.stand_up();
        }
        let mut gone = Vec::new();
        for (&thing, member) in &mut self.members {
            match member.is_in_tree() {
                true => follow(thing, member, &mut self.world),
                false => gone.push(thing),
            }
        }
        gone.into_iter().for_each(|thing| self.remove(thing));
    }

    /// In 3D it is Y that points up.
    pub fn stand_up(&mut self) {
        if self.world.up() != Up::Y {
            self.world.set_up(Up::Y);
        }
    }

    pub fn follow(&mut self, thing: Thing) {
        if let Some(member) = self.members.get_mut(&thing).filter(|it| it.is_in_tree()) {
            follow(thing, member, &mut self.world);
        }
    }

    /// From now on the runtime says where it is, until it is seen.
    pub fn set_adrift(&mut self, thing: Thing) {
        if let Some(member) = self.members.get_mut(&thing) {
            member.is_adrift = true;
        }
    }
}

fn follow(thing: Thing, member: &mut Member, world: &mut World) {
    if !member.is_adrift
        && let Err(error) = member.follow(thing, world)
    {
        godot_error!("Loiter: {}: {error}", member.node.get_path());
    }
}

/// Puts the bodies that are adrift where the runtime has them. Moving one can run a script.
pub fn place_bodies(town: &Shared) {
    let mut moves = Vec::new();
    {
        let Town { world, members, .. } = &mut *town.borrow_mut();
        for (&thing, member) in members.iter_mut().filter(|it| it.1.is_adrift && it.1.is_in_tree())
        {
            let (position, is_unseen) = match thing {
                Thing::Actor(actor) => {
                    (world.actor_position(actor), world.is_unseen(actor) == Ok(true))
                }
                Thing::Prop(prop) => (world.prop_position(prop), false),
                Thing::Location(at) => (world.area(at).map(|area| area.0), false),
            };
            member.is_adrift = is_unseen || world.skip_left().is_some();
            moves.extend(position.map(|position| (thing, member.body.clone(), position)));
        }
    }
    for (thing, mut body, position) in moves {
        body.place(position);
        if let Some(member) = town.borrow_mut().members.get_mut(&thing).filter(|it| !it.is_adrift) {
            // The body has rounded its position, and the runtime must not hear of that as a move.
            let facing = member.pose.map_or([0.0; 3], |pose| pose.facing);
            member.pose = Some(Pose { facing, ..body.pose() });
        }
    }
}

/// GDScript has no exceptions, so a refusal is logged and the call gives nothing.
pub fn logged<T: Default>(outcome: Outcome<T>) -> T {
    outcome.unwrap_or_else(|why| {
        godot_error!("Loiter: {why}");
        T::default()
    })
}
