//! A thing that belongs to a location.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::link::{Link, Participant};
use super::location::LoiterLocation;
use crate::town::{Outcome, Thing, Town};

/// Makes its parent, a Node2D or a Node3D, a prop of a location. To change its kind or its location
/// once it is in the tree, replace this node.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct LoiterProp {
    /// As the scripts name it, such as `chair`.
    #[export]
    kind: GString,
    /// If there is none, it is the LoiterLocation of the nearest node above that has one.
    #[export]
    location: Option<Gd<LoiterLocation>>,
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
impl INode for LoiterProp {
    fn on_notification(&mut self, what: NodeNotification) {
        self.notice(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }
}

impl Participant for LoiterProp {
    fn link(&mut self) -> &mut Link {
        &mut self.link
    }

    fn own_key(&self) -> i64 {
        self.key
    }

    fn needs(&self) -> Vec<Gd<Node>> {
        let above = std::iter::successors(self.base().get_parent(), |it| it.get_parent());
        let mut beside = above
            .filter_map(|node| node.get_children().iter_shared().find_map(|it| it.try_cast().ok()));
        let given = self.location.clone().filter(Gd::is_instance_valid);
        given.or_else(|| beside.next()).into_iter().map(Gd::upcast).collect()
    }

    fn add(&self, town: &mut Town, position: [f64; 3]) -> Outcome<Thing> {
        let location = self.needs().first().and_then(|it| town.thing_of(it.instance_id()));
        let location =
            location.ok_or("it has no location: set one, or put it below one")?.location()?;
        let kind = town.words.name(&self.kind.to_string());
        town.call(|world| world.add_prop(location, kind, position)).map(Thing::Prop)
    }

    fn adopt(&mut self, _: &mut Town, thing: Thing) -> Outcome {
        if let Thing::Prop(_) = thing { Ok(()) } else { Err("expected a LoiterProp".into()) }
    }
}
