//! What is in a world, as plain structs.

use loiter_runtime::{ActorId, Casting, LocationId, Name, Ticket, World};

use crate::ids::{Handle, LoiterActor, LoiterLocation, LoiterName, LoiterProp, LoiterTicket};
use crate::pointers::{lent, refill};
use crate::status::Outcome;
use crate::value::LoiterVector;

/// Where an actor may be cast.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum LoiterCasting {
    /// At any location within whose radius it is. So it is at first.
    Nearby = 0,
    /// At one location only, from any distance, and ahead of those who are merely near.
    Assigned = 1,
    Never = 2,
}

/// All that is in a world. Props are listed by their locations.
#[repr(C)]
pub struct LoiterContents {
    pub locations: *const LoiterLocation,
    pub location_count: usize,
    pub actors: *const LoiterActor,
    pub actor_count: usize,
}

#[repr(C)]
pub struct LoiterActorInfo {
    /// Where the game last put it, or where it has got to unseen.
    pub position: LoiterVector,
    /// Where its innermost scene plays. If it is in none, this and the next three are 0.
    pub location: LoiterLocation,
    pub role: LoiterName,
    pub state: LoiterName,
    /// Its action in that scene that the game should be playing, or 0. LoiterRoutineInfo has a routine's.
    pub ticket: LoiterTicket,
    /// The location to which it is assigned, or 0.
    pub assigned: LoiterLocation,
    pub casting: LoiterCasting,
    /// 1 if the game has marked it unseen, and else 0.
    pub is_unseen: u32,
    pub tags: *const LoiterName,
    pub tag_count: usize,
}

#[repr(C)]
pub struct LoiterPropInfo {
    pub position: LoiterVector,
    pub prop: LoiterProp,
    pub kind: LoiterName,
    pub reserved: u32,
}

#[repr(C)]
pub struct LoiterLocationInfo {
    pub position: LoiterVector,
    pub radius: f64,
    /// 1 if it has a scene, and then that scene's script. Otherwise both are 0.
    pub is_playing: u32,
    pub script: LoiterName,
    /// The scene's actors, in the order they joined.
    pub cast: *const LoiterActor,
    pub cast_count: usize,
    pub props: *const LoiterPropInfo,
    pub prop_count: usize,
}

#[derive(Default)]
pub(crate) struct SurveyLists {
    locations: Vec<LoiterLocation>,
    actors: Vec<LoiterActor>,
    tags: Vec<LoiterName>,
    cast: Vec<LoiterActor>,
    props: Vec<LoiterPropInfo>,
}

impl SurveyLists {
    pub fn contents(&mut self, world: &World) -> LoiterContents {
        let locations = refill(&mut self.locations, world.locations().map(Handle::to_c));
        let actors = refill(&mut self.actors, world.actors().map(Handle::to_c));
        LoiterContents {
            locations: lent(locations),
            location_count: locations.len(),
            actors: lent(actors),
            actor_count: actors.len(),
        }
    }

    pub fn actor(&mut self, world: &World, actor: ActorId) -> Outcome<LoiterActorInfo> {
        let part = world.part(actor)?;
        let (casting, assigned) = match world.casting(actor)? {
            Casting::Assigned(location) => (LoiterCasting::Assigned, location.to_c()),
            Casting::Never => (LoiterCasting::Never, 0),
            _ => (LoiterCasting::Nearby, 0),
        };
        let tags = refill(&mut self.tags, world.tags(actor)?.iter().map(|tag| tag.to_bits()));
        Ok(LoiterActorInfo {
            position: world.actor_position(actor)?.into(),
            location: part.map_or(0, |part| part.location.to_c()),
            role: part.map_or(0, |part| part.role.to_bits()),
            state: part.map_or(0, |part| part.state.to_bits()),
            ticket: part.and_then(|part| part.ticket).map_or(0, Ticket::to_bits),
            assigned,
            casting,
            is_unseen: world.is_unseen(actor)?.into(),
            tags: lent(tags),
            tag_count: tags.len(),
        })
    }

    pub fn location(&mut self, world: &World, location: LocationId) -> Outcome<LoiterLocationInfo> {
        let ((position, radius), script) = (world.area(location)?, world.playing(location)?);
        let cast = refill(&mut self.cast, world.cast(location)?.map(Handle::to_c));
        self.props.clear();
        for (prop, kind) in world.props(location)? {
            self.props.push(LoiterPropInfo {
                position: world.prop_position(prop)?.into(),
                prop: prop.to_c(),
                kind: kind.to_bits(),
                reserved: 0,
            });
        }
        Ok(LoiterLocationInfo {
            position: position.into(),
            radius,
            is_playing: script.is_some().into(),
            script: script.map_or(0, Name::to_bits),
            cast: lent(cast),
            cast_count: cast.len(),
            props: lent(&self.props),
            prop_count: self.props.len(),
        })
    }
}
