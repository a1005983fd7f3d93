//! Sorts a stage's locations into kinds, and says who could play each script at each kind.

use loiter_project::Production;
use loiter_project::code::tags_fit;
use loiter_project::stage::{Actor, Change, Deed, Holder, Statement};
use loiter_runtime::Name;
use loiter_runtime::bytecode::{self, Relation, Role, Rule, Scope, Script};
use rustc_hash::{FxHashMap, FxHashSet};

use super::delays;
use super::senses::is_near_the_origin;
use crate::bounds::MOST_ACTORS;
use crate::signals::Signals;

/// Locations with the same scripts and the same offers.
pub(super) struct Kind {
    pub offers: Vec<Name>,
    pub locations: Vec<usize>,
    /// Of each kind of prop, the fewest and the most that one of them has.
    pub props: FxHashMap<Name, [usize; 2]>,
}

/// A script at one kind of location, or as a routine.
pub(super) struct Setting<'a> {
    pub script: &'a Script,
    pub kind: Option<usize>,
    /// For each role, the most actors that can have it at once.
    pub places: Vec<usize>,
    /// The same for all roles together.
    pub seats: usize,
    /// Whether its facts can name actors who are not in the scene.
    pub knows_outsiders: bool,
}

pub(super) struct Settings<'a> {
    pub production: &'a Production,
    pub kinds: Vec<Kind>,
    /// By location.
    pub kind_of: Vec<usize>,
    pub all: Vec<Setting<'a>>,
    /// The events that come by signal or order, and the world facts that a director changes.
    pub news: FxHashSet<Name>,
    pub is_near_the_origin: bool,
    /// The most that one actor has at any time.
    pub most_tags: usize,
}

impl Setting<'_> {
    /// Whether its actors can be visitors somewhere else.
    pub fn is_a_sender(&self) -> bool {
        self.kind.is_none() || self.script.rules.iter().any(Rule::visits)
    }
}

impl<'a> Settings<'a> {
    pub fn of(production: &'a Production) -> Self {
        let (stage, played) = (&production.stage, production.played_scripts());
        let by_name: FxHashMap<Name, &Script> =
            played.iter().map(|&script| (script.name, script)).collect();
        let (kinds, kind_of, all) = Default::default();
        // A made-up stage has one script, but a game would play the rest of its build too.
        let news = match stage.is_improvised {
            true => news_of(production.program.images()),
            false => news_of(played.iter().copied()),
        };
        let is_near_the_origin = is_near_the_origin(stage);
        let (crowd, mut by_address) = (Crowd::of(production), FxHashMap::default());
        let most_tags = crowd.by_tags.iter().flatten().map(|it| it.0.len()).max().unwrap_or(0);
        let mut settings =
            Self { production, kinds, kind_of, all, news, is_near_the_origin, most_tags };
        let (mut known, signals) = (FxHashMap::default(), Signals::of(production));
        for (location, place) in stage.locations.iter().enumerate() {
            let next = settings.kinds.len();
            // Most locations share one list of scripts, which may be long.
            let kind = *(by_address.entry((place.scripts.as_ptr(), &place.offers)))
                .or_insert_with(|| *known.entry((&place.scripts, &place.offers)).or_insert(next));
            if kind == next {
                let scripts = || place.scripts.iter().filter_map(|name| by_name.get(name).copied());
                let offers = scripts().flat_map(|script| &script.lives.offers).chain(&place.offers);
                let (offers, locations, props) =
                    (offers.copied().collect(), Vec::new(), FxHashMap::default());
                settings.kinds.push(Kind { offers, locations, props });
                settings.all.extend(scripts().map(|script| crowd.setting(script, kind, &signals)));
            }
            settings.kinds[kind].locations.push(location);
            settings.kind_of.push(kind);
        }
        let routines = played.iter().filter(|script| script.lives.is_routine);
        let alone = |&script| Setting {
            script,
            kind: None,
            places: vec![1],
            seats: 1,
            knows_outsiders: signals.knows_outsiders(script),
        };
        settings.all.extend(routines.map(alone));
        settings.count_props();
        settings
    }

    /// The kinds of location that have such an offer.
    pub fn offering(&self, is_wanted: impl Fn(Name) -> bool) -> Vec<usize> {
        (0..self.kinds.len())
            .filter(|&at| self.kinds[at].offers.iter().any(|&it| is_wanted(it)))
            .collect()
    }

    /// The world facts that the game can raise at any time, wherever a scene plays.
    pub fn world_inputs(&self) -> Vec<&'a Statement> {
        let stage = &self.production.stage;
        let cued = stage
            .cues
            .iter()
            .flat_map(|cue| if let Deed::Raise(all) = &cue.deed { &all[..] } else { &[] });
        // A list of inputs stands in place of the events with those names.
        let lists = stage.locations.iter().flat_map(|place| place.inputs.iter().flatten());
        let replaced: FxHashSet<Name> = lists.map(|it| it.name).collect();
        let cued = cued.filter(|it| !replaced.contains(&it.name));
        let listed = stage.locations.iter().filter(|_| stage.locations.len() == 1);
        let all = cued.chain(listed.flat_map(|place| place.inputs.iter().flatten()));
        all.filter(|it| {
            // A director could take one away again before anyone had acted on it.
            let is_plain = it.assignment.is_none() && it.entities().next().is_none();
            it.holder == Holder::World && is_plain && !self.news.contains(&it.name)
        })
        .collect()
    }

    /// Whether the stage may stop one of a setting's locations or routines, and never let it go on.
    pub fn is_held_for_good(&self, setting: usize) -> bool {
        let (stage, Setting { script, kind, .. }) = (&self.production.stage, &self.all[setting]);
        match *kind {
            Some(kind) => delays::held_for_good(stage)
                .map(|location| self.kind_of[location])
                .any(|held| held == kind || self.sends_visitors(held)),
            None => delays::keeps_back(stage, script.name),
        }
    }

    /// Whether a relation is an event that can come from another script.
    pub fn is_sent(&self, relation: &Relation) -> bool {
        relation.kind == bytecode::Kind::Event && self.news.contains(&relation.name)
    }

    /// Whether a relation is a scene's plain fact that the game never changes.
    pub fn is_the_scripts_own(&self, script: &Script, relation: u16) -> bool {
        let (relation, stage) = (&script.relations[usize::from(relation)], &self.production.stage);
        let is_the_games = relation.declared
            && (stage.is_improvised || stage.statements().any(|it| it.name == relation.name));
        (relation.scope, relation.kind) == (Scope::Scene, bytecode::Kind::Fact) && !is_the_games
    }

    /// The settings that can send an actor on a visit, and pause it there.
    pub fn pausers(&self) -> impl Iterator<Item = usize> {
        (0..self.all.len()).filter(|&setting| {
            let setting = &self.all[setting];
            setting.is_a_sender() && setting.script.rules.iter().any(|rule| rule.pauses)
        })
    }

    /// Whether some place has a role without rules, of which its own verdicts say nothing.
    pub fn has_idle_roles(&self) -> bool {
        let is_idle = |it: &Setting, role| it.places[role] > 0 && !has_rules(it.script, role);
        let mut places = self.all.iter().filter(|it| it.kind.is_some());
        places.any(|it| (0..it.script.roles.len()).any(|role| is_idle(it, role)))
    }

    /// A hold pauses them wherever they are.
    fn sends_visitors(&self, kind: usize) -> bool {
        let mut played = self.all.iter().filter(|setting| setting.kind == Some(kind));
        played.any(Setting::is_a_sender)
    }

    fn count_props(&mut self) {
        let mut counts = FxHashMap::<(usize, Name), usize>::default();
        for prop in &self.production.stage.props {
            *counts.entry((prop.location, prop.kind)).or_default() += 1;
        }
        // A location that lacks a kind of prop never starts a script that needs it.
        for ((location, kind), count) in counts {
            let ends = self.kinds[self.kind_of[location]].props.entry(kind).or_insert([count; 2]);
            *ends = [ends[0].min(count), ends[1].max(count)];
        }
    }
}

struct Crowd<'a> {
    /// How many actors have each set of tags at some time. `None` for a made-up stage, whose actors may have any.
    by_tags: Option<FxHashMap<&'a [Name], usize>>,
    size: usize,
}

impl<'a> Crowd<'a> {
    fn of(production: &'a Production) -> Self {
        let (stage, mut by_tags) = (&production.stage, FxHashMap::<&[Name], usize>::default());
        for alike in stage.actors.chunk_by(Actor::shares_profile) {
            *by_tags.entry(&alike[0].tags).or_default() += alike.len();
        }
        for (groups, change) in stage.changes() {
            if let Change::Tags(tags) = change {
                *by_tags.entry(tags).or_default() +=
                    groups.iter().map(ExactSizeIterator::len).sum::<usize>();
            }
        }
        let least = if stage.is_improvised { MOST_ACTORS } else { 0 };
        Self {
            by_tags: (!stage.is_improvised).then_some(by_tags),
            size: stage.actors.len().max(least),
        }
    }

    fn setting<'s>(&self, script: &'s Script, kind: usize, signals: &Signals) -> Setting<'s> {
        let everyone = self.size;
        let places = |role: &Role| {
            let fitting = self
                .by_tags
                .as_ref()
                .map(|it| it.iter().filter(|it| tags_fit(it.0, role)).map(|it| it.1).sum());
            fitting.unwrap_or(everyone).min(everyone).min(role.max.map_or(usize::MAX, usize::from))
        };
        let places: Vec<usize> = script.roles.iter().map(places).collect();
        Setting {
            script,
            kind: Some(kind),
            seats: places.iter().sum::<usize>().min(everyone),
            places,
            knows_outsiders: signals.knows_outsiders(script),
        }
    }
}

fn news_of<'a>(scripts: impl Iterator<Item = &'a Script>) -> FxHashSet<Name> {
    let news = scripts.flat_map(|script| {
        script.changes.iter().filter_map(|change| {
            let Relation { name, scope, .. } = script.relations[usize::from(change.relation)];
            (change.edit.is_sent() || scope == Scope::World).then_some(name)
        })
    });
    news.collect()
}

pub(super) fn has_rules(script: &Script, role: usize) -> bool {
    let mut states = (0..script.states.len() as u16).map(Some).chain([None]);
    states.any(|state| !script.rules_for(role, state).is_empty())
}
