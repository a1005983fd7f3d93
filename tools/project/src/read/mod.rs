//! Checks a stage file against its scripts, and makes a [`Stage`] of it.

mod changes;
mod events;
mod expectations;
mod statements;
mod tuning;
mod values;
mod walls;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use loiter_compiler::tooling::{folded, id_of, listed};
use loiter_compiler::{Code, Diagnostic};
use loiter_runtime::{Name, limits};
use rustc_hash::FxHashMap;

use crate::file::{self, Loose, Mistake, Source, StageFile, Text};
use crate::scripts::Scripts;
use crate::stage::{
    Action, Actor, Clock, Cue, Entity, Location, MOST_ACTORS, Point, Profile, Prop, Stage,
};
use statements::{Purpose, Under};
use values::{INTERVAL, METRES, TIME};

/// Finding each one's line takes a pass over the file.
pub(crate) const MOST_DIAGNOSTICS: usize = 100;
const RADIUS: f64 = 15.0;

/// Where each word is first an argument of a fact.
pub(crate) type Words = FxHashMap<Name, Range<usize>>;

struct Reader<'a> {
    source: &'a Source,
    scripts: &'a Scripts,
    stage: Stage,
    /// By folded name.
    entities: FxHashMap<String, Entity>,
    /// Props of different locations may share a name. By folded name, then by location.
    props: FxHashMap<String, FxHashMap<usize, usize>>,
    locations: FxHashMap<String, usize>,
    /// The actors of each entry that has a `count`, by its folded name.
    groups: FxHashMap<String, Range<usize>>,
    words: Words,
    errors: Vec<Diagnostic>,
}

pub(crate) fn read(
    source: &Source,
    file: &StageFile,
    scripts: &Scripts,
) -> Result<(Stage, Words), Vec<Diagnostic>> {
    let mut reader = Reader::new(source, scripts, Stage::default());
    reader.settings(file);
    file.location.iter().for_each(|location| reader.location(location));
    let groups: Vec<_> = file.actor.iter().map(|actor| reader.actor(actor)).collect();
    reader.add_directors(file);

    // Facts come last, since they can name any entity.
    reader.stage.facts = reader.statements(&file.facts, Under::default(), Purpose::Begin);
    for (index, location) in file.location.iter().enumerate() {
        let facts = reader.statements(&location.facts, Under::location(index), Purpose::Begin);
        reader.stage.facts.extend(facts);
        reader.stage.locations[index].inputs = location
            .inputs
            .as_ref()
            .map(|inputs| reader.statements(inputs, Under::location(index), Purpose::Raise));
    }
    for (actor, group) in file.actor.iter().zip(groups) {
        reader.actor_facts(actor, group);
    }
    reader.stage.cues = file.event.iter().filter_map(|event| reader.cue(event)).collect();
    reader.stage.playback = file.playback.then(|| reader.playback(file));
    reader.stage.finding = file.finding.first().cloned().map(Into::into);
    reader.expectations(file);
    reader.walls(file);
    reader.tuning(file);
    if reader.errors.is_empty() { Ok((reader.stage, reader.words)) } else { Err(reader.errors) }
}

/// Adds the one `[[event]]` of `text` to a stage. On failure, what is wrong.
pub(crate) fn read_event(stage: Stage, text: &str, scripts: &Scripts) -> Result<Stage, String> {
    let (source, sentences) =
        (Source::new(Path::new(""), text.to_owned()), |error: &Diagnostic| {
            let hints = error.hints().map(|hint| format!(" {hint}"));
            format!("{}.{}", error.message(), hints.collect::<String>())
        });
    let event = file::Event::parse(text)
        .map_err(|mut all| sentences(&source.diagnostic(Code::BadStage, all.remove(0))))?;
    let mut reader = Reader::new(&source, scripts, stage);
    let Stage { actors, props, locations, .. } = &reader.stage;
    reader.locations = locations.iter().map(|location| folded(&location.name)).zip(0..).collect();
    let (props, actors) = (0..props.len(), 0..actors.len());
    for entity in props.map(Entity::Prop).chain(actors.map(Entity::Actor)) {
        reader.enrol(entity);
    }
    let cue = reader.cue(&event);
    if let Some(error) = reader.errors.first() {
        return Err(sentences(error));
    }
    reader.stage.cues.extend(cue.map(|cue| Cue { time: None, every: None, ..cue }));
    Ok(reader.stage)
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source, scripts: &'a Scripts, stage: Stage) -> Self {
        let (entities, props, locations, groups, words, errors) = Default::default();
        Self { source, scripts, stage, entities, props, locations, groups, words, errors }
    }

    fn settings(&mut self, file: &StageFile) {
        self.stage.seed = file.seed.unwrap_or(self.stage.seed);
        self.stage.step = self.number(&file.step, INTERVAL).unwrap_or(self.stage.step);
        self.stage.seconds = self.number(&file.seconds, TIME).unwrap_or(self.stage.seconds);
        self.stage.unlisted_action.fail_rate =
            self.number(&file.fail_rate, 0.0..=1.0).unwrap_or(0.0);
        self.stage.unlisted_action.is_rated = file.fail_rate.is_some();
        self.stage.clock = file.clock.as_ref().map(|clock| {
            let usual = Clock::default();
            Clock {
                day_seconds: self
                    .number(&clock.day, limits::DAY_SECONDS)
                    .unwrap_or(usual.day_seconds),
                start_hour: self.hour(&clock.start).unwrap_or(usual.start_hour) % 24.0,
            }
        });
        for entry in &file.actions {
            let (usual, walk) = (self.stage.unlisted_action, self.flag(&entry.walk));
            let action = Action {
                seconds: self.spread(&entry.seconds, TIME).unwrap_or(usual.seconds),
                is_timed: entry.seconds.is_some(),
                walk: walk.unwrap_or(usual.walk),
                fail_rate: self.number(&entry.fail_rate, 0.0..=1.0).unwrap_or(usual.fail_rate),
                is_rated: entry.fail_rate.is_some() || usual.is_rated,
            };
            let name = self.name(entry.name.get_ref());
            self.stage.actions.insert(name, action);
        }
        Arc::make_mut(&mut self.stage.notes).allowed =
            file.allow.iter().map(|name| id_of(name.get_ref())).collect();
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
            Some(names) => names.iter().map(|name| self.scene_named(name)).collect(),
            None => self.scripts.index.scenes.clone(),
        };
        let offers = self.names(&location.offers, "a location", "offers");
        self.stage.locations.push(Location {
            name: name.clone(),
            at,
            radius,
            scripts,
            offers,
            inputs: None,
        });
        for prop in &location.props {
            let (name, kind) = (prop.name.get_ref().clone(), self.name(prop.kind.get_ref()));
            let (at, facing) = (self.point(&prop.at).unwrap_or(at), self.point(&prop.facing));
            self.stage.props.push(Prop { name, kind, location: index, at, facing });
            self.enrol_new(Entity::Prop(self.stage.props.len() - 1), prop.name.span());
        }
    }

    fn scene_named(&mut self, name: &Text) -> Name {
        let script = self.script(name);
        if self.scripts.program.is_routine(script) {
            let message =
                format!("`{}` is a routine, and no location can play one", name.get_ref());
            let hint = format!("Give it to an actor, with `routine = \"{}\"`.", name.get_ref());
            self.complain(name.span(), message, |error| error.hint(hint));
        }
        script
    }

    fn routine_named(&mut self, name: &Text) -> Name {
        let (script, scripts) = (self.script(name), self.scripts);
        if scripts.index.places.contains_key(&script) && !scripts.program.is_routine(script) {
            let hint = "If it is meant as an actor's whole day, declare `routine` in it. If it is a scene, list it under a location's `scripts`.";
            let message = format!("`{}` is not a routine", name.get_ref());
            self.complain(name.span(), message, |error| error.hint(hint));
        }
        script
    }

    fn script(&mut self, name: &Text) -> Name {
        let (id, scripts) = (id_of(name.get_ref()), self.scripts);
        if !scripts.index.places.contains_key(&id) {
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
                            listed(known().take(20))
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
        if count > (MOST_ACTORS - first) as u64 || entry.tags.len() > limits::LIST_ENTRIES {
            let message = format!(
                "a stage has at most {MOST_ACTORS} actors, with {} tags each",
                limits::LIST_ENTRIES
            );
            self.complain(
                entry.count.as_ref().map_or(entry.name.span(), toml::Spanned::span),
                message,
                |error| error,
            );
            return first..first;
        }
        let tags = entry.tags.iter().map(|tag| self.name(tag.get_ref())).collect();
        let plain = Profile::new(self.standpoint(&entry.at).unwrap_or_default(), tags);
        let profile = Arc::new(Profile {
            facing: self.point(&entry.facing),
            assigned: entry.assigned.as_ref().and_then(|location| self.location_named(location)),
            routine: entry.routine.as_ref().map(|routine| self.routine_named(routine)),
            unseen: entry.unseen,
            arrives: self.spread(&entry.arrives, TIME).or(plain.arrives),
            stays: self.spread(&entry.stays, INTERVAL),
            away: self.spread(&entry.away, INTERVAL),
            speed: self.number(&entry.speed, limits::SPEED).unwrap_or(plain.speed),
            wander: self.number(&entry.wander, 0.0..=METRES).unwrap_or(0.0),
            sight: [
                self.number(&entry.sight, 0.0..=METRES),
                self.number(&entry.field_of_view, 0.0..=360.0),
            ],
            outside: entry.outside,
            first,
            ..plain
        });
        for number in 1..=count {
            let name = if entry.count.is_some() { format!("{name}{number}") } else { name.clone() };
            self.stage.actors.push(Actor { name, profile: profile.clone() });
            self.enrol_new(Entity::Actor(self.stage.actors.len() - 1), entry.name.span());
        }
        let group = first..self.stage.actors.len();
        self.groups.extend(entry.count.as_ref().map(|_| (folded(name), group.clone())));
        group
    }

    /// Each director that nobody is given plays under its own name.
    fn add_directors(&mut self, file: &StageFile) {
        let given = file.event.iter().flat_map(|event| &event.routine);
        let given: Vec<Name> =
            given.map(|it| id_of(it.get_ref())).chain(self.stage.routines()).collect();
        let Scripts { program, symbols, .. } = self.scripts;
        for script in program.scripts().filter(|it| program.is_director(*it) && !given.contains(it))
        {
            let name = symbols.name(script).map_or_else(|| script.to_string(), String::from);
            let (first, plain) = (self.stage.actors.len(), Profile::new([0.0; 3], Vec::new()));
            self.stage
                .actors
                .push(Actor::new(name, Profile { routine: Some(script), first, ..plain }));
            self.enrol_new(Entity::Actor(first), file.scripts.span());
        }
    }

    /// A point, or the name of a location for its centre.
    fn standpoint(&mut self, given: &Option<Loose>) -> Option<Point> {
        let Loose { span, value, .. } = given.as_ref()?;
        let is_a_name = |text: &&str| {
            text.starts_with(char::is_alphabetic) || self.locations.contains_key(&folded(text))
        };
        let Some(name) = value.as_str().filter(is_a_name) else { return self.point(given) };
        let location = self.location_named(&Text::new(span.clone(), name.to_owned()))?;
        Some(self.stage.locations[location].at)
    }

    /// In the facts of an entry with a `count`, its name stands for each of its actors in turn.
    fn actor_facts(&mut self, entry: &file::Actor, group: Range<usize>) {
        let Some(first) = group.clone().next().filter(|_| !entry.facts.is_empty()) else { return };
        let key = folded(entry.name.get_ref());
        let before = self.entities.insert(key.clone(), Entity::Actor(first));
        let plain = Profile::clone(&self.stage.actors[first]);
        let under = Under { location: plain.assigned, routine_of: plain.routine.map(|_| first) };
        let facts = self.statements(&entry.facts, under, Purpose::Begin);
        self.entities.remove(&key);
        self.entities.extend(before.map(|before| (key, before)));
        let profile = Arc::new(Profile { facts, ..plain });
        self.stage.actors[group].iter_mut().for_each(|actor| actor.profile = profile.clone());
    }

    fn enrol_new(&mut self, entity: Entity, span: Range<usize>) {
        if !self.enrol(entity) {
            let name = self.stage.entity_name(entity);
            self.complain(span, format!("there is another actor or prop named `{name}`"), |it| it);
        }
    }

    /// Says whether its name was free. Props are enrolled before actors.
    fn enrol(&mut self, entity: Entity) -> bool {
        let key = folded(self.stage.entity_name(entity));
        match entity {
            Entity::Actor(_) => self.entities.insert(key, entity).is_none(),
            Entity::Prop(prop) => {
                self.entities.insert(key.clone(), entity);
                let location = self.stage.props[prop].location;
                self.props.entry(key).or_default().insert(location, prop).is_none()
            }
        }
    }

    fn entity_named(&mut self, name: &Text, location: Option<usize>) -> Option<Entity> {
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
    fn find_entity(&self, name: &str, location: Option<usize>) -> Result<Option<Entity>, String> {
        let key = folded(name);
        match (self.entities.get(&key), self.props.get(&key)) {
            (Some(Entity::Prop(_)), Some(several)) if several.len() > 1 => {
                let here = location.and_then(|location| several.get(&location));
                here.map(|&prop| Some(Entity::Prop(prop))).ok_or_else(|| {
                    format!("several locations have a prop `{name}`; say which with `location`")
                })
            }
            (entity, _) => Ok(entity.copied()),
        }
    }

    fn location_named(&mut self, name: &Text) -> Option<usize> {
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

    fn name(&mut self, spelling: &str) -> Name {
        let name = id_of(spelling);
        Arc::make_mut(&mut self.stage.names).entry(name).or_insert_with(|| spelling.to_owned());
        name
    }

    /// A list that the runtime sets a limit to.
    fn names(&mut self, texts: &[Text], owner: &str, what: &str) -> Vec<Name> {
        if let Some(excess) = texts.get(limits::LIST_ENTRIES) {
            let message = format!("{owner} has at most {} {what}", limits::LIST_ENTRIES);
            self.complain(excess.span(), message, |error| error);
        }
        texts.iter().map(|text| self.name(text.get_ref())).collect()
    }

    fn or_complain<T>(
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

    fn complain(
        &mut self,
        span: Range<usize>,
        message: impl Into<String>,
        advise: impl FnOnce(Diagnostic) -> Diagnostic,
    ) {
        if self.errors.len() < MOST_DIAGNOSTICS {
            let mistake = Mistake { span: Some(span), message: message.into(), hint: None };
            self.errors.push(advise(self.source.diagnostic(Code::BadStage, mistake)));
        }
    }
}
