//! Writes the stage of a witness as a file.

use std::path::Path;

use loiter_compiler::tooling::{Assignment, quote};
use loiter_runtime::Value;
use toml::{Table, Value as Toml, toml};

use crate::production::Production;
use crate::stage::{Argument, Change, Cue, Deed, Entity, Holder, Point, Statement, hour_text};

const HEADING: &str =
    "# A run that `loiter verify` found. Play it with `loiter run` or `loiter debug`.\n";

/// The keys of a stage file that name its tables.
const TABLES: [&str; 2] = ["people", "places"];

fn seen_from(folder: &Path, path: &Path) -> String {
    // The path of a sheet in a workbook is no file, so only its folder can be looked up.
    let whole = || {
        let beside = || Some(path.with_file_name(".").canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(beside)
    };
    let relative = || pathdiff::diff_paths(whole()?, folder.canonicalize().ok()?);
    relative().unwrap_or(path.into()).to_string_lossy().replace('\\', "/")
}

impl Production {
    /// The text of a stage file in `folder` that plays the same run. Only for a witness.
    pub fn witness_file(&self, folder: &Path) -> String {
        let (stage, place) = (&self.stage, &self.stage.locations[0]);
        let sources = stage.sources.iter().map(|path| seen_from(folder, path));
        let names = |names: &[loiter_runtime::Name]| {
            names.iter().map(|&name| self.name(name).into_owned()).collect::<Vec<_>>()
        };
        let facts = |facts: &[Statement]| {
            facts.iter().map(|fact| self.statement_text(fact)).collect::<Vec<_>>()
        };
        let posed = |mut table: Table, at: Point, facing: Option<Point>| {
            table.extend(
                [("at", Some(at)), ("facing", facing)]
                    .into_iter()
                    .filter_map(|(key, point)| Some((key.into(), point?.to_vec().into()))),
            );
            table
        };
        let props = stage.props.iter().map(|prop| {
            posed(
                toml! { name = (&*prop.name) kind = (self.name(prop.kind).into_owned()) },
                prop.at,
                prop.facing,
            )
        });
        let mut location = toml! {
            name = (&*place.name)
            radius = (place.radius)
            scripts = (names(&place.scripts))
            facts = (facts(&stage.facts))
            props = (props.collect::<Vec<_>>())
        };
        location.extend(
            (!place.offers.is_empty()).then(|| ("offers".into(), names(&place.offers).into())),
        );
        let actors = stage.actors.iter().map(|actor| {
            let mut table = toml! { name = (&*actor.name) tags = (names(&actor.tags)) facts = (facts(&actor.facts)) outside = (actor.outside) };
            table.extend(actor.assigned.map(|_| ("assigned".into(), place.name.clone().into())));
            table.extend(actor.routine.map(|routine| ("routine".into(), self.name_value(routine))));
            table.extend(actor.unseen.then(|| ("unseen".into(), true.into())));
            posed(table, actor.at, actor.facing)
        });
        let playback = stage.playback.clone().unwrap_or_default();
        let draws = playback.draws.iter().map(|draw| {
            let values: Vec<String> = draw.values.iter().map(|&value| self.argument_text(value)).collect();
            toml! { step = (draw.step as i64) actor = (&*stage.actors[draw.actor].name) rule = (i64::from(draw.rule) + 1) values = (values) }
        });
        let rands = playback.rands.iter().map(|&(step, address, fraction)| toml! { step = (step as i64) address = (address) fraction = (fraction) });
        let mut file = toml! {
            scripts = (sources.collect::<Vec<_>>())
            seconds = (stage.seconds)
            playback = true
            location = (vec![posed(location, place.at, None)])
            actor = (actors.collect::<Vec<_>>())
            event = (stage.cues.iter().map(|cue| self.cue_table(cue)).collect::<Vec<_>>())
            draw = (draws.collect::<Vec<_>>())
            rand = (rands.collect::<Vec<_>>())
        };
        file.extend(stage.clock.map(|clock| {
            let table = toml! { day = (clock.day_seconds) start = (hour_text(clock.start_hour)) };
            ("clock".into(), table.into())
        }));
        format!("{HEADING}{file}")
    }

    /// The text of a copy of the stage's own file in `folder`, with the seed and the length that it has now.
    pub fn reseeded_file(&self, folder: &Path) -> Option<String> {
        let original = self.stage.file.as_deref()?;
        let mut file: Table = std::fs::read_to_string(original).ok()?.parse().ok()?;
        let moved = |value: &mut Toml| {
            if let Toml::String(path) = value {
                *path = seen_from(folder, &original.parent().unwrap_or(folder).join(&*path));
            }
        };
        for key in TABLES.into_iter().chain(["scripts"]) {
            match file.get_mut(key) {
                Some(Toml::Array(paths)) => paths.iter_mut().for_each(moved),
                Some(path) => moved(path),
                None => {}
            }
        }
        file.remove("finding");
        file.insert("seed".into(), i64::try_from(self.stage.seed).ok()?.into());
        file.insert("seconds".into(), self.stage.seconds.into());
        Some(format!("{HEADING}{file}"))
    }

    /// As a stage file has it.
    pub fn statement_text(&self, statement: &Statement) -> String {
        let args: Vec<String> = statement.args.iter().map(|&arg| self.argument_text(arg)).collect();
        let args = if args.is_empty() { String::new() } else { format!("({})", args.join(", ")) };
        let change = statement.assignment.map(|(how, amount)| match how {
            Assignment::Set => format!(" = {amount}"),
            Assignment::Increase => format!(" += {amount}"),
            Assignment::Decrease => format!(" -= {amount}"),
        });
        format!("{}{args}{}", self.name(statement.name), change.unwrap_or_default())
    }

    fn argument_text(&self, arg: Argument) -> String {
        match arg {
            Argument::Entity(entity) => self.stage.entity_name(entity).to_owned(),
            Argument::Place(place) => self.stage.locations[place].name.clone(),
            Argument::Plain(Value::Number(number)) => number.to_string(),
            Argument::Plain(Value::Symbol(name)) => self.name(name).into_owned(),
            Argument::Plain(Value::Text(text)) => quote(self.text(text)),
            Argument::Plain(_) | Argument::Any => "_".into(),
        }
    }

    fn cue_table(&self, Cue { time, deed, .. }: &Cue) -> Table {
        let entity = |entity| Toml::from(self.argument_text(Argument::Entity(entity)));
        let place = |location| Toml::from(self.argument_text(Argument::Place(location)));
        let routine_of = |fact: &Statement| match fact.holder {
            Holder::Actor(actor) if self.index.of_routines.contains(&fact.name) => {
                Some(("actor", entity(Entity::Actor(actor))))
            }
            _ => None,
        };
        let companion = match deed {
            Deed::Move(_, to) => Some(("to", to.to_vec().into())),
            Deed::Raise(choices) => choices.first().and_then(routine_of),
            Deed::Consume(fact) => routine_of(fact),
            Deed::SetTime { day, .. } => day.map(|day| ("on_day", day.into())),
            Deed::Change(_, Change::Tags(tags)) => Some((
                "tags",
                tags.iter().map(|&tag| self.name_value(tag)).collect::<Vec<_>>().into(),
            )),
            Deed::Change(_, Change::Assign(location)) => location.map(|it| ("to", place(it))),
            Deed::Change(_, Change::Routine(given)) => {
                given.map(|it| ("routine", self.name_value(it)))
            }
            _ => None,
        };
        let (key, value) = match *deed {
            Deed::Tick => ("tick", true.into()),
            Deed::Appraise(_) => unreachable!("a witness has only the moves that verify makes"),
            Deed::Admit(actor) => ("admit", entity(Entity::Actor(actor))),
            Deed::Finish(actor) => ("finish", entity(Entity::Actor(actor))),
            Deed::Fail(actor) => ("fail", entity(Entity::Actor(actor))),
            Deed::Remove(actor) => ("remove", entity(Entity::Actor(actor))),
            Deed::Despawn(gone) => ("despawn", entity(gone)),
            Deed::Move(moved, _) => ("move", entity(moved)),
            Deed::Stop(location) => ("stop", place(location)),
            Deed::Hold(location) => ("hold", place(location)),
            Deed::Release(location) => ("release", place(location)),
            Deed::Skip(seconds) => ("skip", seconds.into()),
            Deed::SetTime { hour, .. } => ("set_time", hour_text(hour).into()),
            Deed::Change(ref groups, ref change) => {
                let actors = groups.iter().cloned().flatten().map(Entity::Actor);
                (change.key(), actors.map(entity).collect::<Vec<_>>().into())
            }
            Deed::Raise(ref choices) => (
                "raise",
                choices.iter().map(|fact| self.statement_text(fact)).collect::<Vec<_>>().into(),
            ),
            Deed::Consume(ref fact) => ("consume", self.statement_text(fact).into()),
        };
        let keys =
            [("time", time.unwrap_or(0.0).into()), (key, value)].into_iter().chain(companion);
        keys.map(|(key, value)| (key.into(), value)).collect()
    }

    fn name_value(&self, name: loiter_runtime::Name) -> Toml {
        self.name(name).into_owned().into()
    }
}
