//! Finds the scripts that can start at none of the locations that offer them.

use std::borrow::Cow;

use loiter_compiler::Code;
use loiter_compiler::tooling::{counted, id_of, listed};
use loiter_runtime::bytecode::{Role, Scope, Script};
use loiter_runtime::{Name, limits};
use rustc_hash::{FxHashMap, FxHashSet};

use super::asks::Asks;
use super::{Need, Reviewer, Warning};
use crate::file::{Mistake, Text};
use crate::reach::{Group, Reach};
use crate::stage::{Actor, Change, Profile, Stage};

const MOST_LISTED: usize = 5;

/// What a location lacks for a script to start.
enum Lack<'a> {
    Prop(Name),
    /// How many fit the role.
    Role(&'a Role, usize),
    /// How many all roles need together.
    Actors(usize),
}

/// The stage's tags, or its kinds of prop.
struct Given<'a> {
    all: FxHashSet<Name>,
    /// Those that no script asks for.
    unused: Vec<&'a str>,
}

/// For each script that has started nowhere yet: the location that lacks the least, and what.
type Stalled<'a> = FxHashMap<Name, (&'a Script, Option<(usize, Vec<Lack<'a>>)>)>;

impl Reviewer<'_> {
    pub(super) fn starts(&mut self, asks: &Asks) {
        let (production, stage) = (self.production, &*with_understudies(&self.production.stage));
        if self.scripts.is_empty() {
            return self.nothing_offered();
        }
        let reach = Reach::of(stage);
        let mut stalled: Stalled = self.scripts.iter().map(|&it| (it.name, (it, None))).collect();
        try_everywhere(stage, &reach, &mut stalled, |at| reach.actors(at).collect());
        let anything_plays =
            stalled.len() < self.scripts.len() || stage.routines().next().is_some();
        let anyone_walks =
            stage.actions.values().any(|action| action.walk) || production.has_lives();
        if anything_plays && anyone_walks {
            try_everywhere(stage, &reach, &mut stalled, |at| reach.actors_from_afar(at).collect());
        }
        let props = self.file.location.iter().flat_map(|location| &location.props);
        let needed: FxHashSet<Name> = asks.kinds.iter().map(|kind| kind.0).collect();
        let kinds = Given::of(props.map(|prop| &prop.kind), &needed);
        let tags = Given::of(self.file.tags(), &asks.known);
        let hint = hint([&tags, &kinds]);
        for script in self.scripts.clone() {
            let Some((_, Some((location, lacks)))) = stalled.get(&script.name) else {
                self.review.met.push(Need::Start(script.name));
                continue;
            };
            let looks_misspelt = lacks.iter().any(|lack| match *lack {
                Lack::Prop(kind) => kinds.may_misspell(kind),
                Lack::Role(role, _) => role.tags.iter().any(|it| it.1 && tags.may_misspell(it.0)),
                Lack::Actors(_) => false,
            });
            let lacks: Vec<String> = lacks.iter().map(|lack| self.describe(lack)).collect();
            let message = format!(
                "no scene of `{}` can ever start: the location `{}` {}",
                production.name(script.name),
                stage.locations[*location].name,
                lacks.join(", and ")
            );
            // A stage may offer more scripts than it has the cast for.
            if anything_plays && !looks_misspelt {
                let is_allowed = stage.notes.allowed.contains(&script.name);
                self.review.idle.extend((!is_allowed).then_some((script.name, message)));
                continue;
            }
            let warning = Warning {
                code: Code::NeverPlays,
                mistake: Mistake::at(self.file.location[*location].name.span(), message)
                    .hint(&hint),
                excuse: anything_plays.then_some(Need::Start(script.name)),
                unplayable: Some(script.name),
            };
            self.warn(&[script.name], warning);
        }
    }

    /// A stage with no location and no actor is only a list of scripts and facts, for `build` or `check`.
    fn nothing_offered(&mut self) {
        let (production, stage) = (self.production, &self.production.stage);
        let is_set = !(stage.locations.is_empty() && stage.actors.is_empty())
            && stage.routines().next().is_none();
        if let Some(script) = production.program.scripts().next().filter(|_| is_set) {
            let message = "no scene can ever start, because no location offers a script";
            let mistake = if production.index.scenes.is_empty() {
                let hint = format!("Give an actor `routine = \"{}\"`.", production.name(script));
                Mistake::at(
                    self.scripts_line(),
                    "nothing can ever happen, because nobody has a routine",
                )
                .hint(hint)
            } else {
                Mistake::at(self.scripts_line(), message)
                    .hint("Add a `[[location]]`. Without `scripts` of its own, it offers them all.")
            };
            let (excuse, unplayable) = (None, None);
            self.warn(&[script], Warning { code: Code::NeverPlays, mistake, excuse, unplayable });
        }
    }

    fn describe(&self, lack: &Lack) -> String {
        let name = |name| self.production.name(name);
        match *lack {
            Lack::Prop(kind) => format!("has no prop of the kind `{}`", name(kind)),
            Lack::Actors(1) => "has nobody in reach who fits a role".into(),
            Lack::Actors(needed) => {
                format!("has fewer than the {needed} actors in reach that it needs")
            }
            Lack::Role(role, fitting) => {
                let tags = (role.tags.iter()).map(|&(tag, wanted)| {
                    format!("{}{}", if wanted { "" } else { "!" }, name(tag))
                });
                let tagged = if role.tags.is_empty() {
                    String::new()
                } else {
                    format!(" tagged {}", listed(tags))
                };
                format!(
                    "has {}{tagged} in reach, where the role `{}` needs {}",
                    counted(fitting, "actor"),
                    name(role.name),
                    role.min
                )
            }
        }
    }
}

impl<'a> Given<'a> {
    fn of(texts: impl Iterator<Item = &'a Text>, asked: &FxHashSet<Name>) -> Self {
        let mut given = Self { all: FxHashSet::default(), unused: Vec::new() };
        for text in texts {
            let name = id_of(text.get_ref());
            if given.all.insert(name) && !asked.contains(&name) {
                given.unused.push(text.get_ref());
            }
        }
        given
    }

    fn may_misspell(&self, name: Name) -> bool {
        !self.all.contains(&name) && !self.unused.is_empty()
    }
}

/// With further actors, who are as the events could make the real ones. That can only spare a warning.
fn with_understudies(stage: &Stage) -> Cow<'_, Stage> {
    let mut extended = Cow::Borrowed(stage);
    for (groups, change) in stage.changes() {
        let tags = match change {
            Change::Tags(tags) => Some(tags),
            Change::Assign(_) => None,
            _ => continue,
        };
        for alike in groups.iter().filter_map(|group| stage.actors.get(group.clone())) {
            let Some(first) = alike.first() else { continue };
            let profile = Profile {
                tags: tags.unwrap_or(&first.tags).clone(),
                assigned: None,
                wander: f64::INFINITY,
                ..Profile::clone(first)
            };
            let understudy = Actor::new(String::new(), profile);
            extended
                .to_mut()
                .actors
                .extend(std::iter::repeat_n(understudy, alike.len().min(limits::SCENE_ACTORS)));
        }
    }
    extended
}

fn hint(sorts: [&Given; 2]) -> String {
    let advice = "An actor is in reach if it is within the `radius`, or `assigned` there.";
    match listed(sorts.iter().flat_map(|given| given.unused.iter().take(MOST_LISTED))) {
        none if none.is_empty() => advice.into(),
        unused => format!("The stage has {unused}, which no script asks for. {advice}"),
    }
}

fn try_everywhere(
    stage: &Stage,
    reach: &Reach,
    stalled: &mut Stalled,
    actors_at: impl Fn(usize) -> Vec<Group>,
) {
    for (location, place) in stage.locations.iter().enumerate() {
        if stalled.is_empty() {
            return;
        }
        let kinds = reach.props(location).iter().map(|&prop| stage.props[prop].kind).collect();
        let mut actors = None;
        for name in place.scripts.iter() {
            let Some((script, least)) = stalled.get_mut(name) else { continue };
            let actors = actors.get_or_insert_with(|| actors_at(location));
            let lacks = lacks(stage, script, &kinds, actors);
            if lacks.is_empty() {
                stalled.remove(name);
            } else if least.as_ref().is_none_or(|(_, least)| lacks.len() < least.len()) {
                *least = Some((location, lacks));
            }
        }
    }
}

/// What is listed is sure to stop the script. With nothing listed, it may still never start.
fn lacks<'a>(
    stage: &Stage,
    script: &'a Script,
    kinds: &FxHashSet<Name>,
    actors: &[Group],
) -> Vec<Lack<'a>> {
    let count = |roles: &[Role], enough: usize| {
        let fits = |group: &&Group| roles.iter().any(|role| stage.actors[group.start].fits(role));
        actors.iter().filter(fits).take(enough).map(|group| group.len()).sum::<usize>()
    };
    let short = script.roles.iter().filter_map(|role| {
        let fitting = count(std::slice::from_ref(role), role.min.into());
        (fitting < role.min.into()).then_some(Lack::Role(role, fitting))
    });
    let mut lacks: Vec<Lack> = short.collect();
    let needed = script.roles.iter().map(|role| usize::from(role.min)).sum::<usize>().max(1);
    if lacks.is_empty() && count(&script.roles, needed) < needed {
        lacks.push(Lack::Actors(needed));
    }
    let needs = script.relations.iter().filter(|relation| relation.scope == Scope::Prop);
    lacks.extend(needs.filter(|it| !kinds.contains(&it.name)).map(|it| Lack::Prop(it.name)));
    lacks
}
