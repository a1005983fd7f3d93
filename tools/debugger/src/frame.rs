//! What the page shows of one moment.

use loiter_compiler::tooling::folded;
use loiter_runtime::{ActorId, Event, Events, Holder, Value};
use loiter_stage::{Happening, View};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ledger::{Facts, alter, facts_of, holder_name, holders};
use crate::log::{Amount, Entry, Kind, Log, logged_action, rounded};
use crate::patterns::{self, fits};
use crate::questions::{Focus, Panel};
use crate::rule_keys::RuleKeys;
use crate::shapes::{
    self, Actor, Doing, Fact, Frame, Location, Origin, Part, Point, Prop, Routine, StoryLine,
};
use crate::time::Cursor;
use crate::timeline::Timeline;
use crate::{feelings, lives, senses, why};

const MOST_FACTS: usize = 300;
const MOST_STORY: usize = 80;

/// A moment. The world is at the end of a step, so the entries from `count` to `played` have to be undone.
struct Moment<'a> {
    view: &'a View<'a>,
    log: &'a Log,
    keys: &'a RuleKeys,
    count: usize,
    played: usize,
    has_lives: bool,
}

/// What only the session knows, such as the revision, is left for it to fill in.
pub fn frame(
    timeline: &mut Timeline,
    keys: &RuleKeys,
    cursor: Cursor,
    count: usize,
    focus: &Focus,
) -> Frame {
    let (has_lives, is_open) = (timeline.diary.is_some(), |panel| focus.panel == Some(panel));
    let asked = focus.actor.as_deref().filter(|_| is_open(Panel::Why));
    let choice = asked.and_then(|actor| why::choice_at(timeline, keys, cursor, count, actor));
    let (head, log) = timeline.seek(cursor);
    let played = head.count.min(log.entries.len()).max(count);
    let senses = senses::senses(&mut head.player, focus.actor.as_deref());
    let moment = Moment { view: head.player.view(), log, keys, count, played, has_lives };
    let (view, world) = (moment.view, moment.view.world());
    let chosen = focus.actor.as_ref().and_then(|name| view.actor_named(name));
    let locations = world.locations().filter_map(|location| {
        let (at, radius) = world.area(location).ok()?;
        let script = world.playing(location).ok()?.map(|script| view.name(script).into());
        let radius = radius.is_finite().then_some(radius);
        let (name, is_held) = (view.location(location).into(), world.is_held(location).ok()?);
        Some(Location { name, at: point(at), radius, script, is_held })
    });
    let props = world.locations().flat_map(|location| world.props(location)).flatten();
    let props = props.filter_map(|(prop, kind)| {
        let at = point(world.prop_position(prop).ok()?);
        Some(Prop { name: view.value(Value::Prop(prop)).into(), kind: view.name(kind).into(), at })
    });
    Frame {
        at: cursor,
        is_between_rules: count < played,
        locations: locations.collect(),
        props: props.collect(),
        actors: moment.actors(),
        senses,
        emotions: chosen.map(|actor| feelings::felt(view, actor)),
        needs: chosen.filter(|_| has_lives).map(|actor| lives::needs(view, actor)),
        stack: chosen
            .filter(|_| has_lives)
            .map(|actor| lives::stack(view, log, keys, played, actor)),
        why: chosen
            .filter(|_| is_open(Panel::Why))
            .map(|actor| why::why(view, keys, actor, has_lives, choice)),
        facts: is_open(Panel::Facts).then(|| moment.facts(chosen, &focus.filter)),
        story: is_open(Panel::Story).then(|| moment.story(focus.actor.as_deref())),
        ..Frame::default()
    }
}

pub fn point(at: [f64; 3]) -> Point {
    Point(at.map(rounded))
}

impl Moment<'_> {
    fn actors(&self) -> Vec<Actor> {
        let (view, mut events) = (self.view, Events::new());
        view.world().running_actions(&mut events);
        let running = events.iter().filter_map(|event| {
            let Event::Started { actor, .. } = event else { return None };
            Some((actor, Entry::of(view, Happening::Event(event))?))
        });
        let running: FxHashMap<ActorId, Entry> = running.collect();
        view.world().actors().filter_map(|actor| self.actor(actor, running.get(&actor))).collect()
    }

    fn actor(&self, actor: ActorId, running: Option<&Entry>) -> Option<Actor> {
        let (view, name) = (self.view, self.view.actor(actor));
        let (past, future) = self.log.lane(name, self.count);
        let past = || past.iter().rev().map(|&at| &self.log.entries[at]);
        let latest = past().find(|entry| {
            !matches!(
                entry.kind,
                Kind::Fact { .. }
                    | Kind::Entered { .. }
                    | Kind::Became { .. }
                    | Kind::TurnedAway
                    | Kind::Other
            )
        });
        let is_as_in_the_world = future.first().is_none_or(|&at| at >= self.played);
        let (part, doing) = if is_as_in_the_world {
            let part = view.world().part(actor).ok().flatten().map(|part| {
                let (role, state) =
                    (view.name(part.role).into(), Some(view.name(part.state).into()));
                Part { location: view.location(part.location).into(), role, state }
            });
            // The world lists only the actions that the game plays.
            let unseen = view.is_hidden(actor).then(|| logged_action(past())).flatten();
            let waiting = latest.filter(|entry| entry.kind == Kind::Fired && !self.has_lives);
            (part, running.or(unseen).or(waiting))
        } else {
            (logged_part(past()), latest)
        };
        let tags = view.world().tags(actor).unwrap_or_default().iter();
        let stack = self.has_lives.then(|| view.world().under_way(actor).ok()).flatten();
        let [running, paused] = [false, true]
            .map(|it| lives::rules(view, self.keys, stack.as_deref().unwrap_or_default(), it));
        let topmost = running.last().filter(|_| is_as_in_the_world).cloned();
        let routine = view.world().routine(actor).ok()?.map(|routine| Routine {
            script: view.name(routine.script).into(),
            is_suspended: routine.is_suspended,
        });
        Some(Actor {
            name: name.to_owned(),
            at: point(view.world().actor_position(actor).ok()?),
            tags: tags.map(|&tag| view.name(tag).into()).collect(),
            part,
            life: self.has_lives.then(|| lives::life(view, actor)),
            routine,
            // Between two rules of one instant, the world is ahead of what is shown.
            running: if is_as_in_the_world { running } else { Vec::new() },
            paused: if is_as_in_the_world { paused } else { Vec::new() },
            rule: doing.and_then(|entry| entry.rule(self.keys)).or(topmost),
            doing: doing.and_then(|entry| {
                let Kind::Started { action, says, target } = entry.kind.clone() else {
                    return None;
                };
                let is_played_by_the_game = !view.is_hidden(actor);
                Some(Doing {
                    action,
                    text: entry.text.clone(),
                    says,
                    target,
                    is_played_by_the_game,
                })
            }),
        })
    }

    /// Holders in order: the chosen actor, its location, the world, the rest. The props come last.
    fn facts(&self, chosen: Option<ActorId>, filter: &str) -> shapes::Facts {
        let (view, world) = (self.view, self.view.world());
        let here =
            chosen.and_then(|actor| world.part(actor).ok()?).map(|part| part.location.into());
        let first: Vec<Holder> =
            [chosen.map(Holder::from), here, Some(Holder::World)].into_iter().flatten().collect();
        let pattern = patterns::read(filter, view, self.log);
        let (filter, mut rows, mut total) = (folded(filter.trim()), Vec::new(), 0);
        let rest = holders(world).filter(|holder| !first.contains(holder));
        let held = first.iter().copied().chain(rest).map(|holder| {
            let name = holder_name(view, holder).into_owned();
            (self.facts_of(holder, &name), name)
        });
        let props = world.locations().map(|place| {
            let props = world.props(place).into_iter().flatten();
            let facts = props.map(|(prop, kind)| (view.term(kind, [prop.into()]), Amount::Present));
            (facts.collect(), format!("Props at {}", view.location(place)))
        });
        for (mut facts, ref name) in held.chain(props) {
            facts.retain(|(fact, _)| {
                folded(fact).contains(&filter)
                    || folded(name).contains(&filter)
                    || pattern.as_ref().is_ok_and(|pattern| fits(pattern, fact))
            });
            facts.sort_by(|one, other| one.0.split('(').next().cmp(&other.0.split('(').next()));
            total += facts.len();
            let room = MOST_FACTS.saturating_sub(rows.len());
            rows.extend(facts.iter().take(room).enumerate().map(|(at, (fact, amount))| {
                let later_twins = facts[at + 1..].iter().filter(|(twin, _)| twin == fact).count();
                self.fact(name, fact, *amount, later_twins)
            }));
        }
        shapes::Facts { rows, total }
    }

    fn facts_of(&self, holder: Holder, name: &str) -> Facts {
        let mut facts = facts_of(self.view, self.view.world(), holder);
        for entry in self.log.entries[self.count..self.played].iter().rev() {
            if let Kind::Fact { holder, before, after } = &entry.kind
                && holder == name
            {
                alter(&mut facts, &entry.text, *after, *before);
            }
        }
        facts
    }

    /// An event can be there several times, each raised by someone else.
    fn fact(&self, holder: &str, fact: &str, amount: Amount, later_twins: usize) -> Fact {
        let raises =
            |entry: &&Entry| !matches!(entry.kind, Kind::Fact { after: Amount::Absent, .. });
        let origin = self.log.changes(holder, fact, self.count).filter(raises).nth(later_twins);
        let origin = origin.map(|entry| Origin {
            who: entry.who.clone(),
            time: entry.time,
            rule: entry.rule(self.keys),
            title: entry.rule_title(),
        });
        let count = if let Amount::Count(count) = amount { Some(rounded(count)) } else { None };
        Fact { holder: holder.into(), fact: fact.into(), count, origin }
    }

    fn story(&self, actor: Option<&str>) -> Vec<StoryLine> {
        let positions: Vec<usize> = match actor {
            Some(actor) => {
                self.log.lane(actor, self.count).0.iter().rev().take(MOST_STORY).copied().collect()
            }
            None => (0..self.count).rev().take(MOST_STORY).collect(),
        };
        let line = |at: usize| {
            let entry = &self.log.entries[at];
            let tone = match entry.kind {
                _ if entry.is_bad() => "bad",
                Kind::Failed => "bad",
                Kind::Fact { .. } | Kind::Finished | Kind::Entered { .. } | Kind::Fired => "quiet",
                _ => "plain",
            };
            let at = Cursor { time: entry.time, entry: Some(at + 1) };
            StoryLine { at, who: entry.who.clone(), text: entry.sentence(), tone }
        };
        positions.into_iter().map(line).collect()
    }
}

/// The innermost, from an actor's entries with the latest first.
fn logged_part<'a>(past: impl Iterator<Item = &'a Entry>) -> Option<Part> {
    let (mut states, mut roles, mut left) =
        (FxHashMap::default(), FxHashMap::default(), FxHashSet::default());
    for entry in past {
        match &entry.kind {
            Kind::Entered { location, state } => _ = states.entry(location).or_insert(state),
            Kind::Became { location, role } => _ = roles.entry(location).or_insert(role),
            Kind::Joined { location, role } if !left.contains(location) => {
                let state = states.get(location).map(|&state| state.clone());
                let role = roles.get(location).copied().unwrap_or(role).clone();
                return Some(Part { location: location.clone(), role, state });
            }
            Kind::Left { location } => _ = left.insert(location),
            _ => {}
        }
    }
    None
}
