//! Productions that differ a little from another, for a running performance to adopt.

use std::collections::BTreeMap;
use std::sync::Arc;

use loiter_compiler::tooling::{folded, id_of};
use loiter_runtime::bytecode::Constant;
use loiter_runtime::{TextId, limits};

use crate::production::Production;
use crate::read::read_event;
use crate::scripts::Scripts;
use crate::stage::{Actor, Location, Profile, Stage};

impl Production {
    /// With one more `[[event]]`, given by its keys, that happens at once. On failure, what is wrong.
    pub fn with_event(&self, keys: &BTreeMap<String, String>) -> Result<Self, String> {
        let keys = keys.iter().map(|(key, text)| (key.clone(), value_of(key, text)));
        let event: toml::Table = keys.chain([("time".into(), 0.into())]).collect();
        let scripts = Scripts {
            params: Vec::new(),
            program: self.program.clone(),
            symbols: self.symbols.clone(),
            index: self.index.clone(),
            templates: Vec::new(),
        };
        Ok(self.with_stage(read_event(self.stage.clone(), &event.to_string(), &scripts)?))
    }

    /// With one more actor, who stands in a location.
    pub fn with_guest(&self, name: &str, location: &str, tags: &[String]) -> Result<Self, String> {
        let mut stage = self.stage.clone();
        let place = stage.locations.iter().find(|place| place.name == location);
        let place = place.ok_or_else(|| format!("there is no location `{location}`"))?;
        if tags.len() > limits::LIST_ENTRIES {
            return Err(format!("an actor has at most {} tags", limits::LIST_ENTRIES));
        }
        if self.stage.has_thing(name) {
            return Err(format!("the stage has something called `{name}` already"));
        }
        // In a row, so that one guest does not hide another.
        let (reach, rank) = (place.radius.min(6.0) / 2.0, (stage.actors.len() % 7) as f64);
        let at = [place.at[0] + reach * (rank - 3.0) / 3.0, place.at[1] - reach, place.at[2]];
        Arc::make_mut(&mut stage.names).extend(tags.iter().map(|tag| (id_of(tag), tag.clone())));
        let profile = Profile::new(at, tags.iter().map(|tag| id_of(tag)).collect());
        stage.actors.push(Actor::new(name.into(), profile));
        Ok(self.with_stage(stage))
    }

    /// With the scripts of `edited`. The old words are kept, since facts and actions outlive them.
    pub fn with_scripts_of(&self, edited: &Self) -> Self {
        let mut stage = self.stage.clone();
        (stage.notes, stage.language) = (edited.stage.notes.clone(), edited.stage.language.clone());
        // They are compiled against the scripts.
        stage.expectations = edited.stage.expectations.clone();
        let (spellings, texts) = (Arc::make_mut(&mut stage.names), Arc::make_mut(&mut stage.texts));
        for script in self.program.images() {
            let mut names = vec![script.name];
            names.extend(&script.states);
            names.extend(script.rules.iter().flat_map(|rule| rule.played()));
            names.extend(script.relations.iter().map(|relation| relation.name));
            for constant in &script.constants {
                match constant {
                    Constant::Symbol(name) => names.push(*name),
                    Constant::Text(text) => _ = texts.insert(TextId::new(text), text.clone()),
                    Constant::Line { id, text } => {
                        texts.insert(TextId::of_line(id), text.clone());
                    }
                    Constant::Number(_) => {}
                }
            }
            spellings.extend(names.into_iter().map(|name| (name, self.name(name).into_owned())));
        }
        edited.with_stage(stage)
    }
}

impl Stage {
    /// The names of its actors.
    pub fn cast(&self) -> impl Iterator<Item = &str> {
        self.actors.iter().map(|actor| &*actor.name)
    }

    /// Whether an actor or a prop has this name.
    pub fn has_thing(&self, name: &str) -> bool {
        let props = self.props.iter().map(|prop| &*prop.name);
        self.cast().chain(props).any(|known| folded(known) == folded(name))
    }

    /// Whether it lists every move of one run, as `loiter verify` writes it.
    pub fn is_playback(&self) -> bool {
        self.playback.is_some()
    }

    /// Whether a performance of this one could go on as one of the other.
    pub fn plays_like(&self, other: &Self) -> bool {
        let place = |at: &Location| {
            (at.name.clone(), at.at, at.radius, at.scripts.clone(), at.offers.clone())
        };
        !self.is_playback()
            && !other.is_playback()
            && (self.seed, self.step, self.unlisted_action, &self.actions)
                == (other.seed, other.step, other.unlisted_action, &other.actions)
            && (&self.props, &self.actors, &self.facts, &self.cues)
                == (&other.props, &other.actors, &other.facts, &other.cues)
            && (self.clock, &self.expectations) == (other.clock, &other.expectations)
            && self.locations.iter().map(place).eq(other.locations.iter().map(place))
    }
}

/// A form gives only texts, and a few keys want more.
fn value_of(key: &str, text: &str) -> toml::Value {
    match key {
        "skip" | "on_day" => text.trim().parse().unwrap_or_else(|_| text.into()),
        "tags" => {
            text.split(',').map(str::trim).filter(|tag| !tag.is_empty()).collect::<Vec<_>>().into()
        }
        _ => text.into(),
    }
}
