//! A place where scenes play.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::link::{Link, Participant, names, spellings};
use crate::town::{Outcome, Thing, Town};

/// Makes its parent, a Node2D or a Node3D, a place where scenes play.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct LoiterLocation {
    /// The names of the scripts that it can play.
    #[export]
    #[var(set)]
    scripts: PackedStringArray,
    /// In metres. It casts the actors who are this near.
    #[export]
    #[var(set)]
    #[init(val = 5.0)]
    radius: f64,
    /// What it offers besides what its scripts declare.
    #[export]
    #[var(set)]
    offers: PackedStringArray,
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
impl LoiterLocation {
    #[func]
    fn set_scripts(&mut self, scripts: PackedStringArray) {
        self.scripts = scripts;
        self.tell(|it, town, thing| {
            let (location, scripts) = (thing.location()?, names(town, &it.scripts));
            town.call(|world| world.set_scripts(location, &scripts))
        });
    }

    #[func]
    fn set_radius(&mut self, radius: f64) {
        self.radius = radius;
        self.tell(|_, town, thing| {
            let location = thing.location()?;
            town.call(|world| world.move_location(location, world.area(location)?.0, radius))
        });
    }

    #[func]
    fn set_offers(&mut self, offers: PackedStringArray) {
        self.offers = offers;
        self.tell(Self::furnish);
    }
}

#[godot_api]
impl INode for LoiterLocation {
    fn on_notification(&mut self, what: NodeNotification) {
        self.notice(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }
}

impl Participant for LoiterLocation {
    fn link(&mut self) -> &mut Link {
        &mut self.link
    }

    fn own_key(&self) -> i64 {
        self.key
    }

    fn add(&self, town: &mut Town, position: [f64; 3]) -> Outcome<Thing> {
        let scripts = names(town, &self.scripts);
        town.call(|world| world.add_location(position, self.radius, &scripts)).map(Thing::Location)
    }

    fn furnish(&self, town: &mut Town, thing: Thing) -> Outcome {
        let (location, offers) = (thing.location()?, names(town, &self.offers));
        town.call(|world| world.set_offers(location, &offers))
    }

    fn adopt(&mut self, town: &mut Town, thing: Thing) -> Outcome {
        let location = thing.location()?;
        let scripts: Vec<_> = town.call(|world| Ok(world.scripts(location)?.collect()))?;
        self.radius = town.call(|world| world.area(location))?.1;
        self.scripts = spellings(town, scripts);
        Ok(())
    }
}
