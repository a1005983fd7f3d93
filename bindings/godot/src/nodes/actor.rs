//! Someone who plays actions.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::link::{Link, Participant, names, spellings};
use super::location::LoiterLocation;
use crate::action::LoiterAction;
use crate::town::{Outcome, Thing, Town};

/// Makes its parent, a Node2D or a Node3D, an actor. Connect `action_started`, and finish each action.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct LoiterActor {
    /// They decide which roles it fits.
    #[export]
    #[var(set)]
    tags: PackedStringArray,
    /// The name of the routine that it lives by, if any.
    #[export]
    #[var(set)]
    routine: GString,
    /// While it is unseen the runtime plays its actions and moves its parent, and it gives no signals.
    #[export]
    #[var(set)]
    unseen: bool,
    /// The metres that it walks in a second while it is unseen.
    #[export]
    #[var(set)]
    #[init(val = 1.4)]
    speed: f64,
    /// What a line calls it. If it is empty, the parent's name is used.
    #[export]
    display_name: GString,
    /// Its number in saves. With 0 it is known by its path in the tree, so give one to a node that is spawned.
    #[export]
    key: i64,
    link: Link,
    base: Base<Node>,
}

#[godot_api]
impl LoiterActor {
    /// Play the action, and then call its `finish` or its `fail`.
    #[signal]
    pub fn action_started(action: Gd<LoiterAction>);

    /// Stop playing it. The outcome is `finished`, `failed` or `cancelled`, and each action gets one.
    #[signal]
    pub fn action_stopped(action: Gd<LoiterAction>, outcome: StringName, reason: StringName);

    /// A scene directs it until it has `left`.
    #[signal]
    pub fn joined(location: Option<Gd<LoiterLocation>>, role: StringName);

    /// The location is `null` if its node is gone.
    #[signal]
    pub fn left(location: Option<Gd<LoiterLocation>>, reason: StringName);

    /// It has taken another role in its scene.
    #[signal]
    pub fn role_changed(role: StringName);

    #[func]
    fn set_tags(&mut self, tags: PackedStringArray) {
        self.tags = tags;
        self.tell(|it, town, thing| {
            let (actor, tags) = (thing.actor()?, names(town, &it.tags));
            town.call(|world| world.set_tags(actor, &tags))
        });
    }

    #[func]
    fn set_routine(&mut self, routine: GString) {
        self.routine = routine;
        self.tell(Self::tell_routine);
    }

    #[func]
    fn set_unseen(&mut self, unseen: bool) {
        self.unseen = unseen;
        self.tell(Self::tell_sight);
    }

    #[func]
    fn set_speed(&mut self, speed: f64) {
        self.speed = speed;
        self.tell(Self::tell_speed);
    }
}

impl LoiterActor {
    fn tell_routine(&self, town: &mut Town, thing: Thing) -> Outcome {
        let routine =
            (!self.routine.is_empty()).then(|| town.words.name(&self.routine.to_string()));
        thing.actor().and_then(|actor| town.call(|world| world.set_routine(actor, routine)))
    }

    fn tell_speed(&self, town: &mut Town, thing: Thing) -> Outcome {
        thing.actor().and_then(|actor| town.call(|world| world.set_speed(actor, self.speed)))
    }

    fn tell_sight(&self, town: &mut Town, thing: Thing) -> Outcome {
        if self.unseen {
            town.follow(thing);
            town.set_adrift(thing);
        }
        thing.actor().and_then(|actor| town.call(|world| world.set_unseen(actor, self.unseen)))
    }
}

#[godot_api]
impl INode for LoiterActor {
    fn on_notification(&mut self, what: NodeNotification) {
        self.notice(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }
}

impl Participant for LoiterActor {
    fn link(&mut self) -> &mut Link {
        &mut self.link
    }

    fn own_key(&self) -> i64 {
        self.key
    }

    fn add(&self, town: &mut Town, position: [f64; 3]) -> Outcome<Thing> {
        let tags = names(town, &self.tags);
        town.call(|world| world.add_actor(position, &tags)).map(Thing::Actor)
    }

    fn furnish(&self, town: &mut Town, thing: Thing) -> Outcome {
        self.tell_speed(town, thing)?;
        self.tell_sight(town, thing)?;
        self.tell_routine(town, thing)
    }

    fn adopt(&mut self, town: &mut Town, thing: Thing) -> Outcome {
        let actor = thing.actor()?;
        // The save may have these very tags, and knows them only by number.
        names(town, &self.tags);
        let (tags, routine) =
            town.call(|world| Ok((world.tags(actor)?.to_vec(), world.routine(actor)?)))?;
        self.tags = spellings(town, tags);
        self.routine =
            GString::from(&routine.map(|it| town.words.spelling(it.script)).unwrap_or_default());
        self.speed = town.call(|world| world.speed(actor))?;
        // Who is in view is up to the camera, which a save does not have.
        self.tell_sight(town, thing)
    }
}
