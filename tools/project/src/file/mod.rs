//! A stage file as it is written, with the place of every value that can be wrong.

mod keys;
mod mistake;
mod source;
mod syntax;
mod tuning;

use std::ops::Range;

use toml::de::DeTable;
use toml::{Spanned, Value};

use crate::finding::Finding;
use keys::Keys;
pub(crate) use mistake::{Mistake, Wanted};
pub(crate) use source::Source;
pub(crate) use tuning::{Target, Tune};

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
    pub clock: Option<Clock>,
    pub facts: Vec<Text>,
    pub allow: Vec<Text>,
    pub actions: Vec<Action>,
    pub location: Vec<Location>,
    pub actor: Vec<Actor>,
    /// The files that list more actors, and more locations.
    pub people: Vec<Text>,
    pub places: Vec<Text>,
    pub event: Vec<Event>,
    pub expect: Vec<Expect>,
    pub wall: Vec<Wall>,
    pub tune: Vec<Tune>,
    pub target: Vec<Target>,
    pub playback: bool,
    pub draw: Vec<Draw>,
    pub rand: Vec<Rand>,
    pub finding: Vec<Finding>,
}

pub(crate) struct Clock {
    pub day: Option<Loose>,
    pub start: Option<Loose>,
}

pub(crate) struct Expect {
    pub span: Range<usize>,
    pub at: Option<Loose>,
    pub by: Option<Loose>,
    pub during: Option<Loose>,
    pub that: Text,
}

pub(crate) struct Wall {
    pub span: Range<usize>,
    pub ends: [Option<Loose>; 2],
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
    pub offers: Vec<Text>,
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
    pub routine: Option<Text>,
    pub unseen: bool,
    pub arrives: Option<Loose>,
    pub stays: Option<Loose>,
    pub away: Option<Loose>,
    pub speed: Option<Loose>,
    pub wander: Option<Loose>,
    pub sight: Option<Loose>,
    pub field_of_view: Option<Loose>,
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
    /// Whose routine a fact or event is for.
    pub actor: Option<Text>,
    pub skip: Option<Loose>,
    pub set_time: Option<Loose>,
    pub on_day: Option<u64>,
    pub hold: Option<Text>,
    pub release: Option<Text>,
    /// Each of [`CHANGES`] that it has, with the actors that it names.
    pub changes: Vec<(&'static str, Vec<Text>)>,
    pub tags: Option<Vec<Text>>,
    pub routine: Option<Text>,
}

/// The keys of an event that do something to actors.
const CHANGES: [&str; 9] =
    ["unseen", "seen", "retag", "assign", "unassign", "give", "end_routine", "suspend", "resume"];

impl StageFile {
    pub fn parse(text: &str) -> Result<Self, Vec<Mistake>> {
        parse(text, "a stage", Self::from_keys)
    }

    /// Those that its actors have, and those that its events give them.
    pub fn tags(&self) -> impl Iterator<Item = &Text> {
        let given = self.event.iter().flat_map(|event| event.tags.iter().flatten());
        self.actor.iter().flat_map(|actor| &actor.tags).chain(given)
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
            clock: keys.clock(),
            facts: keys.texts("facts", r#"["weather(rain)"]"#).unwrap_or_default(),
            allow: keys.texts("allow", r#"["thief"]"#).unwrap_or_default(),
            actions: keys.actions(),
            location: locations,
            actor: keys.entries("actor", "an actor", Actor::from_keys),
            people: keys.one_or_more("people", r#""people.stage.csv""#).unwrap_or_default(),
            places: keys.one_or_more("places", r#""places.stage.csv""#).unwrap_or_default(),
            event: keys.entries("event", "an event", Event::from_keys),
            expect: keys.entries("expect", "an expectation", Expect::from_keys),
            wall: keys.entries("wall", "a wall", |keys| {
                let ends = ["from", "to"].map(|key| {
                    keys.require(key, "[0, 5]");
                    keys.loose(key)
                });
                Wall { span: keys.span(), ends }
            }),
            tune: keys.entries("tune", "a `[[tune]]`", Tune::from_keys),
            target: keys.entries("target", "a target", Target::from_keys),
            playback: keys.flag("playback").unwrap_or_default(),
            draw: keys.entries("draw", "a draw", Draw::from_keys),
            rand: keys.entries("rand", "a `[[rand]]`", Rand::from_keys),
            finding: keys.entries("finding", "a finding", |keys| Finding {
                says: keys.required_text("says", r#""cafe: deadlock""#).into_inner(),
                actor: keys.text("actor", r#""ana""#).map(Spanned::into_inner),
                cell: keys.text("cell", r#""cafe.csv A7""#).map(Spanned::into_inner),
            }),
        }
    }
}

impl Expect {
    fn from_keys(keys: &mut Keys) -> Self {
        let [at, by, during] = ["at", "by", "during"].map(|key| keys.loose(key));
        let that = keys.required_text("that", r#"".where(ana, inn)""#);
        Self { span: keys.span(), at, by, during, that }
    }
}

impl Location {
    fn from_keys(keys: &mut Keys) -> Self {
        Self {
            name: keys.required_text("name", r#""terrace""#),
            at: keys.loose("at"),
            radius: keys.loose("radius"),
            scripts: keys.texts("scripts", r#"["cafe"]"#),
            offers: keys.texts("offers", r#"["shelter"]"#).unwrap_or_default(),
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
            routine: keys.text("routine", r#""villager""#),
            unseen: keys.flag("unseen").unwrap_or_default(),
            arrives: keys.loose("arrives"),
            stays: keys.loose("stays"),
            away: keys.loose("away"),
            speed: keys.loose("speed"),
            wander: keys.loose("wander"),
            sight: keys.loose("sight"),
            field_of_view: keys.loose("field_of_view"),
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
            actor: keys.text("actor", actor),
            skip: keys.loose("skip"),
            set_time: keys.loose("set_time"),
            on_day: keys.whole("on_day", 0..=1_000_000_000).map(Spanned::into_inner),
            hold: keys.text("hold", location),
            release: keys.text("release", location),
            changes: (CHANGES.into_iter())
                .filter_map(|key| Some((key, keys.one_or_more(key, actor)?)))
                .collect(),
            tags: keys.texts("tags", r#"["guest"]"#),
            routine: keys.text("routine", r#""villager""#),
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
