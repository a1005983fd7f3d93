//! What the page shows of one moment.

use loiter_compiler::tooling::{Statement, folded};
use loiter_runtime::{ActorId, Event, Events, Holder, Value};
use loiter_stage::{Happening, View};
use rustc_hash::FxHashMap;

use crate::breaks::fits;
use crate::ledger::{Facts, alter, facts_of, holder_name, holders};
use crate::log::{Amount, Entry, Kind, Log, rounded};
use crate::questions::{Focus, Move, Panel};
use crate::shapes::{
    self, Actor, Doing, Fact, Frame, Location, Origin, Part, Point, Prop, StoryLine,
};
use crate::time::Cursor;
use crate::timeline::Timeline;
use crate::{feelings, why};

const MOST_FACTS: usize = 300;
const MOST_STORY: usize = 80;

/// A moment. The world is at the end of a step, so the entries from `count` to `played` have to be undone.
struct Moment<'a> {
    view: &'a View<'a>,
    log: &'a Log,
    count: usize,
    played: usize,
}

/// Where a move ends, and if that is for an entry's sake, that entry.
pub fn follow<'a>(timeline: &'a Timeline, from: Cursor, go: &Move) -> (Cursor, Option<&'a Entry>) {
    let ((from, count), log) = (timeline.settle(from), &timeline.log);
    let count = if from.is_opening() { 0 } else { count };
    let (found, otherwise) = match go {
        Move::Playing { to, breaks } => {
            let (to, last) = timeline.settle(Cursor { time: from.time.max(*to), entry: None });
            (breaks.first_among(log, count..last), to)
        }
        Move::Rule { back, actor } => {
            let stops = |&at: &usize| {
                actor.as_ref().is_none_or(|actor| log.entries[at].who == *actor)
                    && log.is_firing(at)
            };
            let is_past = |&at: &usize| log.end_of(at) < count || log.entries[at].time < from.time;
            let found = match back {
                true => (0..count).rev().filter(stops).find(is_past),
                false => (count..log.entries.len()).find(stops),
            };
            (found, from)
        }
    };
    found.map_or((otherwise, None), |at| (timeline.after(at), Some(&log.entries[at])))
}

/// What only the session knows, such as the revision, is left for it to fill in.
pub fn frame(timeline: &mut Timeline, cursor: Cursor, count: usize, focus: &Focus) -> Frame {
    let (head, log) = timeline.seek(cursor);
    let played = head.count.min(log.entries.len()).max(count);
    let moment = Moment { view: head.player.view(), log, count, played };
    let (view, world) = (moment.view, moment.view.world());
    let chosen = focus.actor.as_ref().and_then(|name| view.actor_named(name));
    let locations = world.locations().filter_map(|location| {
        let (at, radius) = world.area(location).ok()?;
        let script = world.playing(location).ok()?.map(|script| view.name(script).into());
        let radius = radius.is_finite().then_some(radius);
        Some(Location { name: view.location(location).into(), at: point(at), radius, script })
    });
    let props = world.locations().flat_map(|location| world.props(location)).flatten();
    let props = props.filter_map(|(prop, kind)| {
        let at = point(world.prop_position(prop).ok()?);
        Some(Prop { name: view.value(Value::Prop(prop)).into(), kind: view.name(kind).into(), at })
    });
    let is_open = |panel| focus.panel == Some(panel);
    Frame {
        at: cursor,
        is_between_rules: count < played,
        locations: locations.collect(),
        props: props.collect(),
        actors: moment.actors(),
        emotions: chosen.map(|actor| feelings::felt(view, actor)),
        why: chosen.filter(|_| is_open(Panel::Why)).map(|actor| why::why(view, actor)),
        facts: is_open(Panel::Facts).then(|| moment.facts(chosen, &focus.filter)),
        story: is_open(Panel::Story).then(|| moment.story(focus.actor.as_deref())),
        ..Frame::default()
    }
}

fn point(at: [f64; 3]) -> Point {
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
            !matches!(entry.kind, Kind::Fact { .. } | Kind::Entered { .. } | Kind::Other)
        });
        let is_as_in_the_world = future.first().is_none_or(|&at| at >= self.played);
        let (part, doing) = if is_as_in_the_world {
            let part = view.world().part(actor).ok().flatten().map(|part| {
                let (role, state) =
                    (view.name(part.role).into(), Some(view.name(part.state).into()));
                Part { location: view.location(part.location).into(), role, state }
            });
            (part, running.or(latest.filter(|entry| entry.kind == Kind::Fired)))
        } else {
            (logged_part(past()), latest)
        };
        let tags = view.world().tags(actor).unwrap_or_default().iter();
        Some(Actor {
            name: name.to_owned(),
            at: point(view.world().actor_position(actor).ok()?),
            tags: tags.map(|&tag| view.name(tag).into()).collect(),
            part,
            rule: doing.and_then(Entry::rule),
            doing: doing.and_then(|entry| {
                let Kind::Started { action, says, target } = entry.kind.clone() else {
                    return None;
                };
                Some(Doing { action, text: entry.text.clone(), says, target })
            }),
        })
    }

    /// Holders in order: the chosen actor, its location, the world, the rest.
    fn facts(&self, chosen: Option<ActorId>, filter: &str) -> shapes::Facts {
        let (view, world) = (self.view, self.view.world());
        let here =
            chosen.and_then(|actor| world.part(actor).ok()?).map(|part| part.location.into());
        let first: Vec<Holder> =
            [chosen.map(Holder::from), here, Some(Holder::World)].into_iter().flatten().collect();
        let pattern = Statement::parse(filter);
        let (filter, mut rows, mut total) = (folded(filter.trim()), Vec::new(), 0);
        for holder in
            first.iter().copied().chain(holders(world).filter(|holder| !first.contains(holder)))
        {
            let name = &*holder_name(view, holder);
            let mut facts = self.facts_of(holder, name);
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
            rule: entry.rule(),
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
                Kind::Fault | Kind::Failed => "bad",
                Kind::Fact { .. } | Kind::Finished | Kind::Entered { .. } | Kind::Fired => "quiet",
                _ => "plain",
            };
            let at = Cursor { time: entry.time, entry: Some(at + 1) };
            StoryLine { at, who: entry.who.clone(), text: entry.sentence(), tone }
        };
        positions.into_iter().map(line).collect()
    }
}

/// From an actor's entries, the latest first.
fn logged_part<'a>(past: impl Iterator<Item = &'a Entry>) -> Option<Part> {
    let mut latest_state = None;
    for entry in past {
        match &entry.kind {
            Kind::Entered { state } => latest_state = latest_state.or(Some(state)),
            Kind::Joined { location, role } => {
                let state = latest_state.cloned();
                return Some(Part { location: location.clone(), role: role.clone(), state });
            }
            Kind::Left => break,
            _ => {}
        }
    }
    None
}
