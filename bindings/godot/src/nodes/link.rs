//! What the three kinds of node share.

use std::cell::RefCell;
use std::rc::Weak;

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;
use loiter_runtime::Name;

use crate::body::Body;
use crate::town::{Outcome, Shared, Thing, Town, logged};

/// Every `LoiterWorld` is in the first group, and every location, prop and actor in the second.
pub const WORLDS: &str = "loiter_worlds";
pub const PARTICIPANTS: &str = "loiter_participants";

/// The town that a node has joined, if any.
#[derive(Default)]
pub struct Link(pub Weak<RefCell<Town>>);

pub trait Participant: WithBaseField<Base = Node> + Inherits<Node> {
    fn link(&mut self) -> &mut Link;

    /// The `key` property.
    fn own_key(&self) -> i64;

    /// The locations that it names, which have to join before it.
    fn needs(&self) -> Vec<Gd<Node>> {
        Vec::new()
    }

    fn add(&self, town: &mut Town, position: [f64; 3]) -> Outcome<Thing>;

    /// Gives the runtime the properties that `add` has not.
    fn furnish(&self, _: &mut Town, _: Thing) -> Outcome {
        Ok(())
    }

    /// Takes its properties from a thing that a save has brought back.
    fn adopt(&mut self, town: &mut Town, thing: Thing) -> Outcome;

    /// Passes a property on, if the node has joined.
    fn tell(&mut self, change: impl FnOnce(&Self, &mut Town, Thing) -> Outcome) {
        let town: Option<Shared> = self.link().0.upgrade();
        let Some(mut town) = town.as_ref().map(|town| town.borrow_mut()) else { return };
        if let Some(thing) = town.thing_of(self.base().instance_id()) {
            let outcome = change(self, &mut town, thing);
            drop(town);
            logged(outcome.map_err(|why| format!("{}: {why}", self.base().get_name())));
        }
    }

    fn notice(&mut self, what: NodeNotification) {
        match what {
            _ if Engine::singleton().is_editor_hint() => {}
            // It may come back, under another parent.
            NodeNotification::EXIT_TREE => self.base_mut().request_ready(),
            NodeNotification::ENTER_TREE => {
                self.base_mut().add_to_group(PARTICIPANTS);
                let Some(town) = self.link().0.upgrade() else { return };
                let (mut town, node) = (town.borrow_mut(), self.to_gd().upcast());
                match Body::of(&node, town.pixels_per_metre) {
                    Some(body) => town.rehome(node.instance_id(), body),
                    None => town.thing_of(node.instance_id()).map_or((), |it| town.remove(it)),
                }
            }
            NodeNotification::READY => {
                let node = self.to_gd().upcast();
                let _others_may_look = self.base_mut();
                if let Some(mut world) = world_of(&node) {
                    world.call("_admit", vslice![node]);
                }
            }
            _ => {}
        }
    }

    fn warnings(&self) -> PackedStringArray {
        let why = "Its parent must be a Node2D or a Node3D, which gives it its position.";
        Body::of(&self.to_gd().upcast(), 1.0).is_none().then(|| why.into()).into_iter().collect()
    }
}

/// The world that is nearest to it in the tree. One that comes later looks for the node itself.
pub fn world_of(node: &Gd<Node>) -> Option<Gd<Node>> {
    let worlds = node.get_tree_or_null()?.get_nodes_in_group(WORLDS);
    std::iter::successors(Some(node.clone()), |it| it.get_parent()).find_map(|ancestor| {
        worlds.iter_shared().find(|world| *world == ancestor || ancestor.is_ancestor_of(world))
    })
}

pub fn names(town: &Town, words: &PackedStringArray) -> Vec<Name> {
    words.as_slice().iter().map(|word| town.words.name(&word.to_string())).collect()
}

pub fn spellings(town: &Town, names: impl IntoIterator<Item = Name>) -> PackedStringArray {
    names.into_iter().map(|name| GString::from(&town.words.spelling(name))).collect()
}
