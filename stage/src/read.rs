//! Checks a stage file against its scripts, and makes a [`Stage`] of it.

use std::ops::{Range, RangeInclusive};
use std::path::Path;

use loiter_compiler::tooling::{folded, id_of, listed};
use loiter_compiler::{Code, Diagnostic};
use loiter_runtime::{Name, Program, limits};
use rustc_hash::{FxHashMap, FxHashSet};
use toml::{Spanned, Value};

use crate::file::{self, Loose, StageFile, Text};
use crate::load::Scripts;
use crate::stage::{
    Action, Actor, Cue, Entity, LONGEST_SECONDS, Location, MOST_ACTORS, Point, Prop, Spread, Stage,
};
use crate::statements::Purpose;

pub(crate) const TIME: RangeInclusive<f64> = 0.0..=LONGEST_SECONDS;
pub(crate) const INTERVAL: RangeInclusive<f64> = 1e-6..=LONGEST_SECONDS;
/// Half of the runtime's limit, so that no stroll leads past it.
const METRES: f64 = limits::COORDINATE / 2.0;
const RADIUS: f64 = 15.0;

pub(crate) struct Reader<'a> {
    path: &'a Path,
    text: &'a str,
    pub scripts: &'a Scripts,
    pub stage: Stage,
    /// By folded name. Props of different locations may share one.
    pub entities: FxHashMap<String, Vec<Entity>>,
    locations: FxHashMap<String, usize>,
    errors: Vec<Diagnostic>,
}

pub(crate) fn read(
    path: &Path,
    text: &str,
    file: &StageFile,
    scripts: &Scripts,
) -> Result<Stage, Vec<Diagnostic>> {
    let (stage, entities, locations, errors) = Default::default();
    let mut reader = Reader { path, text, scripts, stage, entities, locations, errors };
    reader.settings(file);
    file.location.iter().for_each(|location| reader.location(location));
    let groups: Vec<_> = file.actor.iter().map(|actor| reader.actor(actor)).collect();

    // Facts come last, since they can name any entity.
    reader.stage.facts = reader.statements(&file.facts, None, Purpose::Begin);
    for (index, location) in file.location.iter().enumerate() {
        let facts = reader.statements(&location.facts, Some(index), Purpose::Begin);
        reader.stage.facts.extend(facts);
        reader.stage.locations[index].inputs = location
            .inputs
            .as_ref()
            .map(|inputs| reader.statements(inputs, Some(index), Purpose::Raise));
    }
    for (actor, group) in file.actor.iter().zip(groups) {
        reader.actor_facts(actor, group);
    }
    reader.stage.cues = file.event.iter().filter_map(|event| reader.cue(event)).collect();
    reader.stage.playback = file.playback.then(|| reader.playback(file));
    if reader.errors.is_empty() { Ok(reader.stage) } else { Err(reader.errors) }
}

/// A remark on each action that the stage gives a time to and no script plays: perhaps a slip.
pub(crate) fn unplayed_actions(path: &Path, file: &StageFile, program: &Program) -> Vec<String> {
    let rules = program.images().flat_map(|script| &script.rules);
    let played: FxHashSet<Name> = rules.filter_map(|rule| rule.action.name()).collect();
    let unplayed = file.actions.keys().filter(|name| !played.contains(&id_of(name)));
    unplayed
        .map(|name| format!("{} lists `{name}`, which no script plays", path.display()))
        .collect()
}

/// Adds the one `[[event]]` of `text` to a stage. On failure, what is wrong.
pub(crate) fn read_event(stage: Stage, text: &str, scripts: &Scripts) -> Result<Stage, String> {
    let event: Spanned<file::Event> =
        toml::from_str(text).map_err(|error| error.message().trim().to_owned())?;
    let mut entities: FxHashMap<String, Vec<Entity>> = FxHashMap::default();
    let actors =
        stage.actors.iter().enumerate().map(|(at, actor)| (&actor.name, Entity::Actor(at)));
    let props = stage.props.iter().enumerate().map(|(at, prop)| (&prop.name, Entity::Prop(at)));
    for (name, entity) in actors.chain(props) {
        entities.entry(folded(name)).or_default().push(entity);
    }
    let locations =
        stage.locations.iter().map(|location| folded(&location.name)).zip(0..).collect();
    let (path, errors) = (Path::new(""), Vec::new());
    let mut reader = Reader { path, text, scripts, stage, entities, locations, errors };
    let cue = reader.cue(&event);
    if let Some(error) = reader.errors.first() {
        let hints = error.hints().map(|hint| format!(" {hint}"));
        return Err(format!("{}.{}", error.message(), hints.collect::<String>()));
    }
    reader.stage.cues.extend(cue.map(|cue| Cue { time: None, every: None, ..cue }));
    Ok(reader.stage)
}

impl Reader<'_> {
    fn settings(&mut self, file: &StageFile) {
        self.stage.seed = file.seed.unwrap_or(self.stage.seed);
        self.stage.step = self.number(&file.step, INTERVAL).unwrap_or(self.stage.step);
        self.stage.seconds = self.number(&file.seconds, TIME).unwrap_or(self.stage.seconds);
        self.stage.unlisted_action.fail_rate =
            self.number(&file.fail_rate, 0.0..=1.0).unwrap_or(0.0);
        for (name, value) in &file.actions {
            let (name, action) = (self.name(name), self.action(value));
            self.stage.actions.insert(name, action);
        }
    }

    fn action(&mut self, value: &Loose) -> Action {
        let mut action = self.stage.unlisted_action;
        let settings = match value.get_ref() {
            Value::Table(table) => {
                table.iter().map(|(key, setting)| (key.as_str(), setting)).collect()
            }
            seconds => vec![("seconds", seconds)],
        };
        for (key, setting) in settings {
            let placed = Some(Spanned::new(value.span(), setting.clone()));
            match (key, setting) {
                ("seconds", _) => {
                    action.seconds = self.spread(&placed, TIME).unwrap_or(action.seconds)
                }
                ("fail_rate", _) => {
                    action.fail_rate = self.number(&placed, 0.0..=1.0).unwrap_or(0.0)
                }
                ("walk", Value::Boolean(walk)) => action.walk = *walk,
                ("walk", _) => {
                    self.complain(value.span(), "`walk` is `true` or `false`", |error| error)
                }
                _ => self.complain(value.span(), format!("an action has no `{key}`"), |error| {
                    error.hint("It can have `seconds`, `walk` and `fail_rate`.")
                }),
            }
        }
        action
    }

    fn location(&mut self, location: &file::Location) {
        let (index, name) = (self.stage.locations.len(), location.name.get_ref());
        if self.locations.insert(folded(name), index).is_some() {
            self.complain(
                location.name.span(),
                format!("there is another location named `{name}`"),
                |error| error,
            );
        }
        let at = self.point(&location.at).unwrap_or_default();
        let radius = self.number(&location.radius, 0.0..=f64::INFINITY).unwrap_or(RADIUS);
        let scripts = match &location.scripts {
            Some(names) => names.iter().map(|name| self.script(name)).collect(),
            None => self.scripts.program.scripts().collect(),
        };
        self.stage.locations.push(Location {
            name: name.clone(),
            at,
            radius,
            scripts,
            inputs: None,
        });
        for prop in &location.props {
            let (name, kind) = (prop.name.get_ref().clone(), self.name(prop.kind.get_ref()));
            let (at, facing) = (self.point(&prop.at).unwrap_or(at), self.point(&prop.facing));
            self.stage.props.push(Prop { name: name.clone(), kind, location: index, at, facing });
            self.enrol(&name, prop.name.span(), Entity::Prop(self.stage.props.len() - 1));
        }
    }

    fn script(&mut self, name: &Text) -> Name {
        let (id, scripts) = (id_of(name.get_ref()), self.scripts);
        if scripts.program.scripts().all(|script| script != id) {
            let known =
                || scripts.program.scripts().filter_map(|script| scripts.symbols.name(script));
            match scripts.templates.iter().find(|(template, _)| *template == id) {
                Some((_, why)) => self.complain(
                    name.span(),
                    format!("`{}` runs only when it is included", name.get_ref()),
                    |error| error.hint(format!("See {}: {}.", why.place(), why.message())),
                ),
                None => self.complain(
                    name.span(),
                    format!("there is no script `{}`", name.get_ref()),
                    |error| {
                        let hint = format!(
                            "A script is named after its file or sheet. This stage has {}.",
                            listed(known())
                        );
                        error.suggest(name.get_ref(), known()).or_hint(hint)
                    },
                ),
            }
        }
        id
    }

    /// Gives the indices of the actors that the entry makes.
    fn actor(&mut self, entry: &file::Actor) -> Range<usize> {
        let (first, name) = (self.stage.actors.len(), entry.name.get_ref());
        let count = entry.count.as_ref().map_or(1, |count| *count.get_ref());
        if count > MOST_ACTORS - first || entry.tags.len() > limits::LIST_ENTRIES {
            let message = format!(
                "a stage has at most {MOST_ACTORS} actors, with {} tags each",
                limits::LIST_ENTRIES
            );
            self.complain(
                entry.count.as_ref().map_or(entry.name.span(), Spanned::span),
                message,
                |error| error,
            );
            return first..first;
        }
        let tags = entry.tags.iter().map(|tag| self.name(tag.get_ref())).collect();
        let plain = Actor::new(String::new(), self.point(&entry.at).unwrap_or_default(), tags);
        let model = Actor {
            facing: self.point(&entry.facing),
            assigned: entry.assigned.as_ref().and_then(|location| self.location_named(location)),
            arrives: self.spread(&entry.arrives, TIME).or(plain.arrives),
            stays: self.spread(&entry.stays, INTERVAL),
            away: self.spread(&entry.away, INTERVAL),
            speed: self.number(&entry.speed, 0.01..=1e6).unwrap_or(plain.speed),
            wander: self.number(&entry.wander, 0.0..=METRES).unwrap_or(0.0),
            outside: entry.outside,
            ..plain
        };
        for number in 1..=count {
            let name = if entry.count.is_some() { format!("{name}{number}") } else { name.clone() };
            self.enrol(&name, entry.name.span(), Entity::Actor(self.stage.actors.len()));
            self.stage.actors.push(Actor { name, ..model.clone() });
        }
        first..first + count
    }

    /// In the facts of an entry with a `count`, its name stands for each of its actors in turn.
    fn actor_facts(&mut self, entry: &file::Actor, group: Range<usize>) {
        let Some(first) = group.clone().next().filter(|_| !entry.facts.is_empty()) else { return };
        let key = folded(entry.name.get_ref());
        let before = self.entities.insert(key.clone(), vec![Entity::Actor(first)]);
        self.stage.actors[first].facts =
            self.statements(&entry.facts, self.stage.actors[first].assigned, Purpose::Begin);
        self.entities.remove(&key);
        self.entities.extend(before.map(|before| (key, before)));
        for index in group.skip(1) {
            self.stage.actors[index] =
                self.stage.actors[first].copy(first, index, self.stage.actors[index].name.clone());
        }
    }

    fn enrol(&mut self, name: &str, span: Range<usize>, entity: Entity) {
        let namesakes = self.entities.entry(folded(name)).or_default();
        let clashes = match (namesakes.last(), entity) {
            (Some(&Entity::Prop(other)), Entity::Prop(own)) => {
                self.stage.props[other].location == self.stage.props[own].location
            }
            (other, _) => other.is_some(),
        };
        namesakes.push(entity);
        if clashes {
            self.complain(
                span,
                format!("there is another actor or prop named `{name}`"),
                |error| error,
            );
        }
    }

    pub fn entity_named(&mut self, name: &Text, location: Option<usize>) -> Option<Entity> {
        match self.find_entity(name.get_ref(), location) {
            Ok(Some(entity)) => return Some(entity),
            Err(message) => self.complain(name.span(), message, |error| error),
            Ok(None) => {
                let known = self
                    .stage
                    .actors
                    .iter()
                    .map(|actor| &actor.name)
                    .chain(self.stage.props.iter().map(|prop| &prop.name));
                let known: Vec<String> = known.take(500).cloned().collect();
                let message = format!("there is no actor or prop `{}`", name.get_ref());
                self.complain(name.span(), message, |error| error.suggest(name.get_ref(), known));
            }
        }
        None
    }

    /// Of several props with one name, that of `location`.
    pub fn find_entity(
        &self,
        name: &str,
        location: Option<usize>,
    ) -> Result<Option<Entity>, String> {
        let is_here = |entity: &&Entity| matches!(entity, Entity::Prop(prop) if Some(self.stage.props[*prop].location) == location);
        match self.entities.get(&folded(name)).map(Vec::as_slice) {
            None => Ok(None),
            Some([only]) => Ok(Some(*only)),
            Some(several) => {
                (several.iter().find(is_here).map(|entity| Some(*entity))).ok_or_else(|| {
                    format!("several locations have a prop `{name}`; say which with `location`")
                })
            }
        }
    }

    pub fn location_named(&mut self, name: &Text) -> Option<usize> {
        let found = self.locations.get(&folded(name.get_ref())).copied();
        if found.is_none() {
            let known: Vec<String> = self
                .stage
                .locations
                .iter()
                .take(500)
                .map(|location| location.name.clone())
                .collect();
            self.complain(
                name.span(),
                format!("there is no location `{}`", name.get_ref()),
                |error| error.suggest(name.get_ref(), known),
            );
        }
        found
    }

    pub fn name(&mut self, spelling: &str) -> Name {
        let name = id_of(spelling);
        self.stage.names.entry(name).or_insert_with(|| spelling.to_owned());
        name
    }

    pub fn number(&mut self, value: &Option<Loose>, range: RangeInclusive<f64>) -> Option<f64> {
        let value = value.as_ref()?;
        let number = as_number(value.get_ref()).filter(|number| range.contains(number));
        self.or_complain(
            number,
            value.span(),
            format_args!("a number from {} to {}", range.start(), range.end()),
        )
    }

    pub fn spread(&mut self, value: &Option<Loose>, range: RangeInclusive<f64>) -> Option<Spread> {
        let value = value.as_ref()?;
        let ends = match value.get_ref().as_array().map(Vec::as_slice) {
            Some([low, high]) => as_number(low).zip(as_number(high)),
            _ => as_number(value.get_ref()).map(|seconds| (seconds, seconds)),
        };
        let ends =
            ends.filter(|(low, high)| low <= high && range.contains(low) && range.contains(high));
        let wanted = format_args!(
            "seconds from {} to {}, or `[shortest, longest]`",
            range.start(),
            range.end()
        );
        self.or_complain(ends.map(Spread::from), value.span(), wanted)
    }

    pub fn point(&mut self, value: &Option<Loose>) -> Option<Point> {
        let value = value.as_ref()?;
        let metres = |value| as_number(value).filter(|metres| metres.abs() <= METRES);
        let point = match value.get_ref().as_array().map(Vec::as_slice) {
            Some([x, y]) => metres(x).zip(metres(y)).map(|(x, y)| [x, y, 0.0]),
            Some([x, y, z]) => metres(x).zip(metres(y)).zip(metres(z)).map(|((x, y), z)| [x, y, z]),
            _ => None,
        };
        self.or_complain(point, value.span(), "two or three finite numbers, such as `[3, 0]`")
    }

    pub fn or_complain<T>(
        &mut self,
        found: Option<T>,
        span: Range<usize>,
        wanted: impl std::fmt::Display,
    ) -> Option<T> {
        if found.is_none() {
            self.complain(span, format!("this should be {wanted}"), |error| error);
        }
        found
    }

    pub fn complain(
        &mut self,
        span: Range<usize>,
        message: impl Into<String>,
        advise: impl FnOnce(Diagnostic) -> Diagnostic,
    ) {
        // Finding each one's line takes a pass over the file.
        const MOST_ERRORS: usize = 100;
        if self.errors.len() < MOST_ERRORS {
            self.errors.push(advise(Diagnostic::in_text(
                Code::BadStage,
                self.path,
                self.text,
                Some(span),
                message,
            )));
        }
    }
}

fn as_number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}
