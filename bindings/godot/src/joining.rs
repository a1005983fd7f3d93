//! Brings nodes into a town, and reads the values that a script passes, among which there may be nodes.

use std::rc::Rc;

use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use loiter_runtime::{Holder, Spot, TextId, Value};

use crate::body::Body;
use crate::nodes::{LoiterActor, LoiterLocation, LoiterProp, Participant};
use crate::town::{Member, Outcome, Shared, Thing};

/// A node joins when it is ready, or sooner if a script names it in a call.
pub fn join(town: &Shared, node: &Gd<Node>) -> Outcome<Thing> {
    if !node.is_instance_valid() {
        return Err("that node has been freed".into());
    }
    if let Some(thing) = town.borrow().thing_of(node.instance_id()) {
        return Ok(thing);
    }
    let joined = match_class! { node.clone(),
        actor @ LoiterActor => join_as(town, actor),
        prop @ LoiterProp => join_as(town, prop),
        location @ LoiterLocation => join_as(town, location),
        _ => Err("expected a LoiterActor, a LoiterProp or a LoiterLocation".into()),
    };
    joined.map_err(|why| format!("{}: {why}", title(node)))
}

/// Finds each member's thing in a world that has been restored. Gives the nodes that the save lacks.
pub fn rebind(town: &Shared, members: Vec<Member>) -> Vec<Gd<Node>> {
    let is_lacking = |member: &Member| {
        match_class! { member.node.clone(),
            actor @ LoiterActor => adopt(town, actor, member.key),
            prop @ LoiterProp => adopt(town, prop, member.key),
            location @ LoiterLocation => adopt(town, location, member.key),
            _ => None,
        }
        .is_none()
    };
    members.into_iter().filter(Member::is_in_tree).filter(is_lacking).map(|it| it.node).collect()
}

fn title(node: &Gd<Node>) -> String {
    if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() }
}

fn join_as<T>(shared: &Shared, mut it: Gd<T>) -> Outcome<Thing>
where
    T: Participant + Bounds<Declarer = bounds::DeclUser>,
{
    let node: Gd<Node> = it.clone().upcast();
    if !node.is_inside_tree() {
        return Err("it is not in the tree".into());
    }
    let body = Body::of(&node, shared.borrow().pixels_per_metre);
    let body = body.ok_or("its parent must be a Node2D or a Node3D")?;
    let key = match it.bind().own_key() {
        0 => TextId::new(&node.get_path().to_string()).to_bits(),
        own => own as u64,
    };
    if let Some(thing) = adopt(shared, it.clone(), Some(key)) {
        return Ok(thing);
    }
    let needs = it.bind().needs();
    needs.iter().try_for_each(|needed| join(shared, needed).map(drop))?;
    let (mut town, mut it) = (shared.borrow_mut(), it.bind_mut());
    let thing = it.add(&mut town, body.pose().position)?;
    let keyed = town.call(|world| world.set_key(thing.value(), Some(key)));
    town.add(thing, Member::new(node, keyed.is_ok().then_some(key), body));
    it.link().0 = Rc::downgrade(shared);
    town.follow(thing);
    it.furnish(&mut town, thing)?;
    keyed.map(|()| thing).map_err(|why| format!("{why}, so no save will know this one"))
}

/// Makes the node stand for the thing with that key, if there is one that has no node.
fn adopt<T>(shared: &Shared, mut it: Gd<T>, key: Option<u64>) -> Option<Thing>
where
    T: Participant + Bounds<Declarer = bounds::DeclUser>,
{
    let (mut town, node) = (shared.borrow_mut(), it.clone().upcast::<Node>());
    let thing = Thing::of(town.world.find_key(key?)?)?;
    if let Some(holder) = town.members.get(&thing) {
        // A node that replaces another within one frame is somebody new.
        if !holder.is_in_tree() {
            town.remove(thing);
        }
        return None;
    }
    let (body, mut it) = (Body::of(&node, town.pixels_per_metre)?, it.bind_mut());
    it.adopt(&mut town, thing).ok()?;
    it.link().0 = Rc::downgrade(shared);
    town.add(thing, Member::new(node, key, body));
    town.set_adrift(thing);
    Some(thing)
}

pub fn value(town: &Shared, given: &Variant) -> Outcome<Value> {
    Ok(match given.get_type() {
        VariantType::INT => (given.to::<i64>() as f64).into(),
        VariantType::FLOAT => given.to::<f64>().into(),
        VariantType::STRING | VariantType::STRING_NAME => {
            town.borrow().words.name(&given.to_string()).into()
        }
        VariantType::OBJECT => {
            join(town, &given.try_to().map_err(|_| "expected a node that has not been freed")?)?
                .value()
        }
        VariantType::VECTOR2 | VariantType::VECTOR3 => {
            Spot::new(town.borrow_mut().metres(given)?).map_err(|why| why.to_string())?.into()
        }
        VariantType::DICTIONARY => {
            let text: AnyDictionary = given.to();
            let id = text.get("id").and_then(|id| id.try_to::<i64>().ok());
            let by_words = || Some(TextId::new(&text.get("text")?.to_string()));
            id.map(|id| TextId::from_bits(id as u64))
                .or_else(by_words)
                .ok_or("a text has the key `text`")?
                .into()
        }
        _ => {
            return Err(format!(
                "{given} is not a number, a word, a text, a point or a Loiter node"
            ));
        }
    })
}

pub fn holder(town: &Shared, node: &Gd<Node>) -> Outcome<Holder> {
    if node.is_class("LoiterWorld") {
        return Ok(Holder::World);
    }
    match join(town, node)? {
        Thing::Actor(actor) => Ok(actor.into()),
        Thing::Location(location) => Ok(location.into()),
        Thing::Prop(_) => Err("a prop holds no facts".into()),
    }
}
