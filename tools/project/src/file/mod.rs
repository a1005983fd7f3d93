//! A stage file as it is written, with the place of every value that can be wrong.

mod keys;
mod mistake;
mod syntax;

use std::ops::Range;

use toml::de::DeTable;
use toml::{Spanned, Value};

use keys::Keys;
pub(crate) use mistake::{Mistake, Wanted};

pub(crate) type Text = Spanned<String>;

/// A value that can have several forms. They are told apart when the stage is checked.
pub(crate) struct Loose {
    pub key: String,
    pub span: Range<usize>,
    pub value: Value,
}

pub(crate) struct StageFile {
    pub scripts: Spanned<Vec<Text>>,
    pub seed: Option<u64>,
    pub step: Option<Loose>,
    pub seconds: Option<Loose>,
    pub fail_rate: Option<Loose>,
    pub facts: Vec<Text>,
    pub allow: Vec<Text>,
    pub actions: Vec<Action>,
    pub location: Vec<Location>,
    pub actor: Vec<Actor>,
    pub event: Vec<Event>,
    pub playback: bool,
    pub draw: Vec<Draw>,
    pub rand: Vec<Rand>,
}

pub(crate) struct Action {
    pub name: Text,
    pub seconds: Option<Loose>,
    pub walk: Option<Loose>,
    pub fail_rate: Option<Loose>,
}

pub(crate) struct Draw {
    pub step: u64,
    pub actor: Text,
    /// From 1.
    pub rule: u16,
    pub values: Vec<Text>,
}

pub(crate) struct Rand {
    pub step: u64,
    pub address: u32,
    pub fraction: Option<Loose>,
}

pub(crate) struct Location {
    pub name: Text,
    pub at: Option<Loose>,
    pub radius: Option<Loose>,
    pub scripts: Option<Vec<Text>>,
    pub facts: Vec<Text>,
    pub inputs: Option<Vec<Text>>,
    pub props: Vec<Prop>,
}

pub(crate) struct Prop {
    pub name: Text,
    pub kind: Text,
    pub at: Option<Loose>,
    pub facing: Option<Loose>,
}

pub(crate) struct Actor {
    pub name: Text,
    pub count: Option<Spanned<u64>>,
    pub at: Option<Loose>,
    pub facing: Option<Loose>,
    pub tags: Vec<Text>,
    pub facts: Vec<Text>,
    pub assigned: Option<Text>,
    pub arrives: Option<Loose>,
    pub stays: Option<Loose>,
    pub away: Option<Loose>,
    pub speed: Option<Loose>,
    pub wander: Option<Loose>,
    pub outside: bool,
}

pub(crate) struct Event {
    pub span: Range<usize>,
    pub time: Option<Loose>,
    pub every: Option<Loose>,
    pub location: Option<Text>,
    pub raise: Option<Loose>,
    pub consume: Option<Text>,
    pub fail: Option<Text>,
    pub finish: Option<Text>,
    pub admit: Option<Text>,
    pub tick: bool,
    pub remove: Option<Text>,
    pub despawn: Option<Text>,
    pub stop: Option<Text>,
    pub moved: Option<Text>,
    pub to: Option<Loose>,
    pub appraise: Option<Text>,
    pub congruence: Option<Loose>,
    pub certainty: Option<Loose>,
    pub cause: Option<Text>,
    pub absolute: Option<bool>,
}

impl StageFile {
    pub fn parse(text: &str) -> Result<Self, Vec<Mistake>> {
        parse(text, "a stage", Self::from_keys)
    }

    fn from_keys(keys: &mut Keys) -> Self {
        let scripts = r#"["cafe.csv"]"#;
        let locations = keys.entries("location", "a location", Location::from_keys);
        keys.require("scripts", scripts);
        Self {
            scripts: keys.placed_texts("scripts", scripts).unwrap_or(Spanned::new(0..0, vec![])),
            seed: keys.whole("seed", 0..=u64::MAX).map(Spanned::into_inner),
            step: keys.loose("step"),
            seconds: keys.loose("seconds"),
            fail_rate: keys.loose("fail_rate"),
            facts: keys.texts("facts", r#"["weather(rain)"]"#).unwrap_or_default(),
            allow: keys.texts("allow", r#"["thief"]"#).unwrap_or_default(),
            actions: keys.actions(),
            location: locations,
            actor: keys.entries("actor", "an actor", Actor::from_keys),
            event: keys.entries("event", "an event", Event::from_keys),
            playback: keys.flag("playback").unwrap_or_default(),
            draw: keys.entries("draw", "a draw", Draw::from_keys),
            rand: keys.entries("rand", "a `[[rand]]`", Rand::from_keys),
        }
    }
}

impl Location {
    fn from_keys(keys: &mut Keys) -> Self {
        Self {
            name: keys.required_text("name", r#""terrace""#),
            at: keys.loose("at"),
            radius: keys.loose("radius"),
            scripts: keys.texts("scripts", r#"["cafe"]"#),
            facts: keys.texts("facts", r#"["stock(soup) = 3"]"#).unwrap_or_default(),
            inputs: keys.texts("inputs", r#"["bought(soup)"]"#),
            props: keys.entries("props", "a prop", Prop::from_keys),
        }
    }
}

impl Prop {
    fn from_keys(keys: &mut Keys) -> Self {
        Self {
            name: keys.required_text("name", r#""chair1""#),
            kind: keys.required_text("kind", r#""chair""#),
            at: keys.loose("at"),
            facing: keys.loose("facing"),
        }
    }
}

impl Actor {
    fn from_keys(keys: &mut Keys) -> Self {
        Self {
            name: keys.required_text("name", r#""ana""#),
            count: keys.whole("count", 0..=u64::MAX),
            at: keys.loose("at"),
            facing: keys.loose("facing"),
            tags: keys.texts("tags", r#"["guest"]"#).unwrap_or_default(),
            facts: keys.texts("facts", r#"["hunger(ana) = 7"]"#).unwrap_or_default(),
            assigned: keys.text("assigned", r#""terrace""#),
            arrives: keys.loose("arrives"),
            stays: keys.loose("stays"),
            away: keys.loose("away"),
            speed: keys.loose("speed"),
            wander: keys.loose("wander"),
            outside: keys.flag("outside").unwrap_or_default(),
        }
    }
}

impl Event {
    /// `text` has the keys of one event, and no heading.
    pub fn parse(text: &str) -> Result<Self, Vec<Mistake>> {
        parse(text, "an event", Self::from_keys)
    }

    fn from_keys(keys: &mut Keys) -> Self {
        let (actor, location) = (r#""ana""#, r#""terrace""#);
        Self {
            span: keys.span(),
            time: keys.loose("time"),
            every: keys.loose("every"),
            location: keys.text("location", location),
            raise: keys.loose("raise"),
            consume: keys.text("consume", r#""weather(rain)""#),
            fail: keys.text("fail", actor),
            finish: keys.text("finish", actor),
            admit: keys.text("admit", actor),
            tick: keys.flag("tick").unwrap_or_default(),
            remove: keys.text("remove", actor),
            despawn: keys.text("despawn", actor),
            stop: keys.text("stop", location),
            moved: keys.text("move", actor),
            to: keys.loose("to"),
            appraise: keys.text("appraise", r#""fed(ana)""#),
            congruence: keys.loose("congruence"),
            certainty: keys.loose("certainty"),
            cause: keys.text("cause", actor),
            absolute: keys.flag("absolute"),
        }
    }
}

impl Draw {
    fn from_keys(keys: &mut Keys) -> Self {
        keys.require("values", "[]");
        Self {
            step: keys.required_whole("step", 0..=u64::MAX),
            actor: keys.required_text("actor", r#""ana""#),
            rule: keys.required_whole("rule", 1..=u16::MAX.into()) as u16,
            values: keys.texts("values", r#"["chair1"]"#).unwrap_or_default(),
        }
    }
}

impl Rand {
    fn from_keys(keys: &mut Keys) -> Self {
        Self {
            step: keys.required_whole("step", 0..=u64::MAX),
            address: keys.required_whole("address", 0..=u32::MAX.into()) as u32,
            fraction: keys.loose("fraction"),
        }
    }
}

fn parse<T>(text: &str, owner: &'static str, read: fn(&mut Keys) -> T) -> Result<T, Vec<Mistake>> {
    let table = DeTable::parse(text).map_err(|error| vec![syntax::explain(text, &error)])?;
    let mut mistakes = Vec::from_iter(syntax::garbled(table.get_ref()));
    let content = Keys::read(table.get_ref(), table.span(), owner, &mut mistakes, read);
    mistakes.sort_by_key(|mistake| mistake.span.as_ref().map(|span| span.start));
    if mistakes.is_empty() { Ok(content) } else { Err(mistakes) }
}
