//! Makes the runtime's world agree with the game's components and transforms.

use bevy_ecs::change_detection::{DetectChanges, Ref};
use bevy_ecs::entity::{Entity, EntityHashMap};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::event::EntityEvent;
use bevy_ecs::hierarchy::ChildOf;
use bevy_ecs::lifecycle::{Add, Remove};
use bevy_ecs::message::MessageWriter;
use bevy_ecs::observer::On;
use bevy_ecs::query::{Allow, Or, With};
use bevy_ecs::resource::Resource;
use bevy_ecs::system::{Query, ResMut, SystemParam};
use bevy_transform::components::GlobalTransform;
use loiter_runtime::{self as runtime, Error, LocationId, Name};

use crate::components::{Actor, Casting, Location, Named, Prop};
use crate::links::Links;
use crate::lives::{Offers, Routine, Unseen, pass_on_offers, pass_on_routine};
use crate::messages::Notice;
use crate::resource::Loiter;

type Placed<T> = (Entity, Ref<'static, T>, Ref<'static, GlobalTransform>);
type Maybe<T> = Option<Ref<'static, T>>;
type Ours = (Or<(With<Location>, With<Prop>, With<Actor>)>, Allow<Disabled>);

type Removable = (Location, Prop, Actor, Routine, Offers, Unseen, ChildOf, Disabled);

/// What is kept from one sync to the next.
#[derive(Default, Resource)]
pub(crate) struct SyncState {
    /// The direction, in an entity's own space, in which it faces.
    forward: [f32; 3],
    /// Entities that changed in a way that change detection does not see. Unlike
    /// `RemovedComponents`, this loses nothing while the game has the sync paused.
    touched: Vec<Entity>,
    /// So that an entity that moves is not refused aloud on every frame.
    refusals: EntityHashMap<String>,
}

#[derive(SystemParam)]
pub(crate) struct Things<'w, 's> {
    locations: Query<'w, 's, (Placed<Location>, Maybe<Offers>)>,
    props: Query<'w, 's, (Placed<Prop>, Maybe<ChildOf>)>,
    actors: Query<'w, 's, (Placed<Actor>, Maybe<Routine>, Maybe<Unseen>)>,
}

/// One run of [`sync`].
struct Pass<'a, 'w> {
    loiter: &'a mut Loiter,
    state: &'a mut SyncState,
    notices: MessageWriter<'w, Notice>,
    is_full: bool,
    /// A prop or an assigned actor may have been waiting for it.
    has_new_location: bool,
}

impl SyncState {
    pub fn new(forward: [f32; 3]) -> Self {
        Self { forward, ..Self::default() }
    }
}

pub(crate) fn note_removal(
    removal: On<Remove, Removable>,
    ours: Query<(), Ours>,
    mut state: ResMut<SyncState>,
) {
    state.touched.extend(Some(removal.event_target()).filter(|&entity| ours.contains(entity)));
}

pub(crate) fn note_disabling(
    disabling: On<Add, Disabled>,
    ours: Query<(), Ours>,
    mut state: ResMut<SyncState>,
) {
    state.touched.extend(Some(disabling.event_target()).filter(|&entity| ours.contains(entity)));
}

pub(crate) fn sync(
    mut loiter: ResMut<Loiter>,
    mut state: ResMut<SyncState>,
    things: Things,
    notices: MessageWriter<Notice>,
) {
    if loiter.is_loaded {
        let is_full = std::mem::take(&mut loiter.needs_full_sync);
        let (loiter, state) = (&mut *loiter, &mut *state);
        let mut pass = Pass { loiter, state, notices, is_full, has_new_location: false };
        pass.remove_what_is_gone(&things);
        pass.locations(&things);
        pass.props(&things);
        pass.actors(&things);
    }
    state.touched.clear();
}

impl Pass<'_, '_> {
    fn remove_what_is_gone(&mut self, things: &Things) {
        let (loiter, SyncState { touched, refusals, .. }) = (&mut *self.loiter, &mut *self.state);
        if self.is_full {
            touched.extend(loiter.locations.iter().map(|(entity, _)| entity));
            touched.extend(loiter.props.iter().map(|(entity, _)| entity));
            touched.extend(loiter.actors.iter().map(|(entity, _)| entity));
            refusals.clear();
        }
        touched.sort_unstable();
        touched.dedup();
        // Locations go first, or their scenes would react to losing each prop and actor in turn.
        for &entity in touched.iter().filter(|&&entity| !things.locations.contains(entity)) {
            if let Some(id) = loiter.locations.id(entity) {
                loiter.drop_location(id);
            }
        }
        for &entity in touched.iter() {
            refusals.remove(&entity);
            if let Some(id) = loiter.props.id(entity).filter(|_| !things.props.contains(entity)) {
                loiter.drop_prop(id);
            }
            if let Some(id) = loiter.actors.id(entity).filter(|_| !things.actors.contains(entity)) {
                loiter.drop_actor(id);
            }
        }
    }

    fn locations(&mut self, things: &Things) {
        for ((entity, location, transform), offers) in &things.locations {
            let is_edited = location.is_changed() || is_changed(&offers) || self.is_touched(entity);
            if is_edited || transform.is_changed() {
                let is_linked = self.loiter.locations.id(entity).is_some();
                let mut result = self.location(entity, &location, &transform);
                if let Some(id) =
                    self.loiter.locations.id(entity).filter(|_| is_edited || !is_linked)
                {
                    result = result.and(pass_on_offers(self.loiter, id, offers.as_deref()));
                }
                self.report(entity, result.map_err(|error| explain(error, &location)));
            }
        }
    }

    fn props(&mut self, things: &Things) {
        for ((entity, prop, transform), parent) in &things.props {
            let is_edited = prop.is_changed()
                || is_changed(&parent)
                || self.is_touched(entity)
                || self.has_new_location && self.loiter.props.id(entity).is_none();
            if is_edited || transform.is_changed() {
                let home = prop.location.or(parent.map(|parent| parent.parent()));
                let result = self.prop(entity, &prop, home, &transform, is_edited);
                self.report(entity, result.map_err(|error| error.to_string()));
            }
        }
    }

    fn actors(&mut self, things: &Things) {
        for ((entity, actor, transform), routine, unseen) in &things.actors {
            let is_edited = actor.is_changed()
                || is_changed(&routine)
                || is_changed(&unseen)
                || self.is_touched(entity)
                || self.has_new_location && matches!(actor.casting, Casting::Assigned(_));
            if is_edited || transform.is_changed() {
                let life = (routine.as_deref(), unseen.is_some());
                let result = self.actor(entity, &actor, life, &transform, is_edited);
                self.report(entity, result.map_err(|error| explain_routine(error, life.0)));
            }
        }
    }

    fn location(
        &mut self,
        entity: Entity,
        location: &Location,
        transform: &GlobalTransform,
    ) -> Result<(), Error> {
        let (position, radius) = (position(transform), f64::from(location.radius));
        if let Some(id) = self.loiter.locations.id(entity) {
            let offered = self.loiter.offers.get(&id).into_iter().flatten().copied();
            if offered.ne(location.scripts.iter().map(Named::name)) {
                let scripts = names(&location.scripts);
                self.loiter.set_scripts(id, &scripts)?;
                self.loiter.offers.insert(id, scripts);
            }
            if self.loiter.area(id)? != (position, radius) {
                self.loiter.move_location(id, position, radius)?;
            }
            return Ok(());
        }
        let scripts = names(&location.scripts);
        let id = self.loiter.add_location(position, radius, &scripts)?;
        self.loiter.locations.link(entity, id);
        self.loiter.offers.insert(id, scripts);
        self.has_new_location = true;
        self.notices.write(Notice::Linked { entity });
        Ok(())
    }

    fn prop(
        &mut self,
        entity: Entity,
        prop: &Prop,
        home: Option<Entity>,
        transform: &GlobalTransform,
        is_edited: bool,
    ) -> Result<(), Error> {
        let home = home.and_then(|home| self.loiter.locations.id(home));
        if let Some(id) = self.loiter.props.id(entity).filter(|_| is_edited) {
            let wanted = (id, prop.kind.name());
            let at_home = home.and_then(|home| self.loiter.world.props(home).ok());
            if !at_home.is_some_and(|mut props| props.any(|other| other == wanted)) {
                self.loiter.drop_prop(id);
            }
        }
        let id = match (self.loiter.props.id(entity), home) {
            (Some(id), _) => self.loiter.move_prop(id, position(transform)).map(|()| id)?,
            (None, Some(home)) => {
                let id = self.loiter.add_prop(home, prop.kind.name(), position(transform))?;
                self.loiter.props.link(entity, id);
                self.notices.write(Notice::Linked { entity });
                id
            }
            (None, None) => return Ok(()),
        };
        self.loiter.face_prop(id, facing(transform, self.state.forward))
    }

    fn actor(
        &mut self,
        entity: Entity,
        actor: &Actor,
        (routine, is_unseen): (Option<&Routine>, bool),
        transform: &GlobalTransform,
        is_edited: bool,
    ) -> Result<(), Error> {
        let loiter = &mut *self.loiter;
        let known = loiter.actors.id(entity);
        let id = if let Some(id) = known {
            if is_edited {
                loiter.world.set_casting(id, casting(actor, routine, &loiter.locations))?;
                loiter.set_tags(id, &names(&actor.tags))?;
            }
            // While the runtime moves an actor, its transform only follows.
            if !(loiter.has_skipped
                || loiter.caught_up.contains(&id)
                || is_unseen && loiter.is_unseen(id)?)
            {
                loiter.move_actor(id, position(transform))?;
            }
            id
        } else {
            let id = loiter.add_actor(position(transform), &names(&actor.tags))?;
            loiter.actors.link(entity, id);
            self.notices.write(Notice::Linked { entity });
            loiter.world.set_casting(id, casting(actor, routine, &loiter.locations))?;
            id
        };
        let mut result = Ok(());
        if is_edited || known.is_none() {
            if loiter.is_unseen(id)? != is_unseen {
                loiter.set_unseen(id, is_unseen)?;
            }
            result = pass_on_routine(loiter, id, routine);
        }
        result.and(loiter.face_actor(id, facing(transform, self.state.forward)))
    }

    fn is_touched(&self, entity: Entity) -> bool {
        self.is_full || self.state.touched.binary_search(&entity).is_ok()
    }

    fn report(&mut self, entity: Entity, result: Result<(), String>) {
        if let Err(why) = result
            && self.state.refusals.get(&entity) != Some(&why)
        {
            log::error!("entity {entity}: {why}");
            self.state.refusals.insert(entity, why.clone());
            self.notices.write(Notice::EntityRefused { entity, why });
        }
    }
}

/// The runtime knows a script only by its hash.
fn explain(error: Error, location: &Location) -> String {
    let explained = location.scripts.iter().find_map(|script| match error {
        Error::UnknownScript(name) if name == script.name() => {
            Some(format!("its location offers `{script}`, but no such script is loaded"))
        }
        Error::NotAScene(name) if name == script.name() => Some(format!(
            "its location offers `{script}`, which is a routine: give that to an actor"
        )),
        _ => None,
    });
    explained.unwrap_or_else(|| error.to_string())
}

fn explain_routine(error: Error, routine: Option<&Routine>) -> String {
    let why = match error {
        Error::UnknownScript(_) => "no such script is loaded",
        Error::NotARoutine(_) => "that script does not declare `routine`",
        _ => return error.to_string(),
    };
    routine.map_or_else(
        || error.to_string(),
        |it| format!("its routine is `{}`, but {why}", it.script),
    )
}

fn is_changed<T>(component: &Option<Ref<T>>) -> bool {
    component.as_ref().is_some_and(DetectChanges::is_changed)
}

fn casting(
    actor: &Actor,
    routine: Option<&Routine>,
    locations: &Links<LocationId>,
) -> runtime::Casting {
    match actor.casting {
        Casting::Nearby => runtime::Casting::Nearby,
        Casting::Assigned(home) => match (locations.id(home), routine) {
            (Some(home), _) => runtime::Casting::Assigned(home),
            // One with a routine is not cast unasked anyway, and `Never` would stop its visits.
            (None, Some(_)) => runtime::Casting::Nearby,
            (None, None) => runtime::Casting::Never,
        },
        Casting::Never => runtime::Casting::Never,
    }
}

fn names(named: &[Named]) -> Vec<Name> {
    named.iter().map(Named::name).collect()
}

fn position(transform: &GlobalTransform) -> [f64; 3] {
    transform.translation().to_array().map(f64::from)
}

/// Not `GlobalTransform::forward`, which cannot bear a scale of zero.
fn facing(transform: &GlobalTransform, forward: [f32; 3]) -> [f64; 3] {
    transform.affine().transform_vector3(forward.into()).to_array().map(f64::from)
}
