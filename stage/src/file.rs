//! A stage file as it is written, with the place of every value that can be wrong.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value};

pub(crate) type Text = Spanned<String>;
/// It can have several forms, and is told apart later, where the error can say which.
pub(crate) type Loose = Spanned<Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StageFile {
    pub scripts: Spanned<Vec<Text>>,
    pub seed: Option<u64>,
    pub step: Option<Loose>,
    pub seconds: Option<Loose>,
    pub fail_rate: Option<Loose>,
    #[serde(default)]
    pub facts: Vec<Text>,
    #[serde(default)]
    pub actions: BTreeMap<String, Loose>,
    #[serde(default)]
    pub location: Vec<Location>,
    #[serde(default)]
    pub actor: Vec<Actor>,
    #[serde(default)]
    pub event: Vec<Spanned<Event>>,
    #[serde(default)]
    pub playback: bool,
    #[serde(default)]
    pub draw: Vec<Draw>,
    #[serde(default)]
    pub rand: Vec<Rand>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Draw {
    pub step: u64,
    pub actor: Text,
    /// From 1.
    pub rule: std::num::NonZeroU16,
    pub values: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rand {
    pub step: u64,
    pub address: u32,
    pub fraction: Option<Loose>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Location {
    pub name: Text,
    pub at: Option<Loose>,
    pub radius: Option<Loose>,
    pub scripts: Option<Vec<Text>>,
    #[serde(default)]
    pub facts: Vec<Text>,
    pub inputs: Option<Vec<Text>>,
    #[serde(default)]
    pub props: Vec<Prop>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Prop {
    pub name: Text,
    pub kind: Text,
    pub at: Option<Loose>,
    pub facing: Option<Loose>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Actor {
    pub name: Text,
    pub count: Option<Spanned<usize>>,
    pub at: Option<Loose>,
    pub facing: Option<Loose>,
    #[serde(default)]
    pub tags: Vec<Text>,
    #[serde(default)]
    pub facts: Vec<Text>,
    pub assigned: Option<Text>,
    pub arrives: Option<Loose>,
    pub stays: Option<Loose>,
    pub away: Option<Loose>,
    pub speed: Option<Loose>,
    pub wander: Option<Loose>,
    #[serde(default)]
    pub outside: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Event {
    pub time: Option<Loose>,
    pub every: Option<Loose>,
    pub location: Option<Text>,
    pub raise: Option<Loose>,
    pub consume: Option<Text>,
    pub fail: Option<Text>,
    pub finish: Option<Text>,
    pub admit: Option<Text>,
    #[serde(default)]
    pub tick: bool,
    pub remove: Option<Text>,
    pub despawn: Option<Text>,
    pub stop: Option<Text>,
    #[serde(rename = "move")]
    pub moved: Option<Text>,
    pub to: Option<Loose>,
    pub appraise: Option<Text>,
    pub congruence: Option<Loose>,
    pub certainty: Option<Loose>,
    pub cause: Option<Text>,
    pub absolute: Option<bool>,
}
