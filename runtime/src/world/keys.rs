//! Knows a thing again under another handle: by how it first came into a world, or by the game's own key.

use super::core::World;
use crate::basics::draw::mix;
use crate::basics::error::Error;
use crate::basics::geometry::Point;
use crate::basics::handle::Owner;
use crate::basics::name::Name;
use crate::basics::value::{Value, Word};
use crate::format::v2::recording::Call;
use crate::format::v2::waiting::{Identity, Origin};

impl World {
    /// Gives an actor, a prop or a location a number of the game's own, or with `None` takes that away. Saves
    /// and parts keep it. A fact in a part that names a thing with a key is about whatever has that key when
    /// the part comes back. So give one to each thing that the game adds anew after a start, such as the player.
    pub fn set_key(&mut self, thing: impl Into<Value>, key: Option<u64>) -> Result<(), Error> {
        let thing = thing.into();
        self.record(|| Some(Call::SetKey(Word::from_value(thing)?.0, key)));
        let (handle, identity) = self.thing(thing)?;
        if let Some(key) = key.filter(|&key| self.find_key(key).is_some_and(|it| it != thing)) {
            return Err(Error::KeyTaken(key));
        } else if key != identity.key {
            self.shared.identities.set(handle, Identity { key, ..identity });
            self.all_at_once(|world| world.admit_waiting([handle]));
        }
        Ok(())
    }

    /// The [key](Self::set_key) of an actor, a prop or a location.
    pub fn key(&self, thing: impl Into<Value>) -> Result<Option<u64>, Error> {
        Ok(self.thing(thing.into())?.1.key)
    }

    /// The actor, prop or location that has a [key](Self::set_key).
    pub fn find_key(&self, key: u64) -> Option<Value> {
        self.shared.identities.find_key(key).map(Word::to_value)
    }

    fn thing(&self, value: Value) -> Result<(Word, Identity), Error> {
        let handle = self.checked_word(value)?;
        Ok((handle, self.identity_of(handle).ok_or(Error::NotAThing)?))
    }

    /// `None` for anything but a thing that is here.
    pub(super) fn identity_of(&self, handle: Word) -> Option<Identity> {
        let origin = self.origin_here(handle)?;
        Some(self.shared.identities.of(handle).unwrap_or(Identity { origin, key: None }))
    }

    /// How a thing came into this world, whatever it was before.
    fn origin_here(&self, handle: Word) -> Option<Origin> {
        let (shared, index) = (&self.shared, handle.key().index);
        let birth_at = |index| self.scenes[Owner::of_location(index)].birth();
        let (actors, props) = (&shared.entities.actors, &shared.entities.props);
        let (birth, mark) = match handle.to_value() {
            Value::Actor(id) => (actors.get(id.0)?.birth, actors.mark(index)),
            Value::Prop(id) => (birth_at(props.get(id.0)?.location), props.mark(index)),
            Value::Location(id) => {
                (birth_at(self.owner(id).ok()?.index()), shared.locations.mark(index))
            }
            Value::Number(_) | Value::Symbol(_) | Value::Text(_) | Value::Point(_) => return None,
        };
        Some(Origin { seed: shared.seed, birth, handle, mark })
    }

    /// Its handle, if it is here.
    pub(super) fn find(&self, wanted: Identity) -> Option<Word> {
        let Origin { handle, .. } = wanted.origin;
        let is_here = || self.origin_here(handle) == Some(wanted.origin);
        self.shared.identities.find(wanted).or_else(|| is_here().then_some(handle))
    }

    /// A part of version 1 has no marks, and knows a thing by all else.
    pub(super) fn find_unmarked(&self, Identity { origin, .. }: Identity) -> Option<Word> {
        (Origin { mark: 0, ..self.origin_here(origin.handle)? } == origin).then_some(origin.handle)
    }

    /// Call it before a thing is removed. What waits on it is in the part, if the game has saved one.
    pub(super) fn forget_identity(&mut self, handle: Word) {
        if !self.shared.waiting.is_empty() {
            let waiting = self.shared.waiting.concerning(self.identity_of(handle).into_iter());
            waiting.into_keys().for_each(|number| self.shared.waiting.remove(number));
        }
        self.shared.identities.forget(handle);
    }

    /// What tells a thing that is added now from a stranger that another world has added in its turn.
    pub(super) fn mark_for(&self, position: Point, names: &[Name]) -> u32 {
        let names = names.iter().map(|name| u64::from(name.to_bits()));
        let all = position.map(f64::to_bits).into_iter().chain(names);
        all.fold(mix(self.shared.now as u64), |hash, bits| mix(hash ^ bits)) as u32 | 1
    }
}
