//! Where an actor is or is going, and the rules that have it so.

use loiter_runtime::bytecode::{GO_TO, Length};
use loiter_runtime::{ActorId, LocationId, PlanStep, Site, UnderWay};

use crate::view::View;

/// How an actor spends a moment of its day.
#[derive(Clone, Copy, PartialEq)]
pub enum Whereabouts {
    /// In the scene there, which is the innermost.
    At(LocationId),
    /// On its way to a visit, or on some other walk of its routine's.
    Walking(Option<LocationId>),
    /// It has arrived, and the scene has yet to take it.
    AtTheDoor(LocationId),
    /// In no scene, and playing an action of its routine's.
    Busy,
    /// In no scene, and with no action.
    Idle,
    /// In no scene, while the game has suspended its routine.
    Suspended,
}

impl View<'_> {
    /// With the rule that has it there, if one does.
    pub fn whereabouts(&self, actor: ActorId) -> (Whereabouts, Option<Site>) {
        let world = &self.world;
        let stack = world.under_way(actor).unwrap_or_default();
        let running = stack.iter().rfind(|rule| !rule.is_paused);
        let site = running.map(|rule| rule.site);
        if let Some(journey) = running.and_then(|rule| self.journey(actor, rule)) {
            return (journey, site);
        }
        if let Ok(Some(part)) = world.part(actor) {
            let visit = stack.iter().rfind(|rule| rule.visits == Some(part.location));
            return (Whereabouts::At(part.location), visit.map(|rule| rule.site));
        }
        let is_a_walk = |rule: &UnderWay, action| {
            let length = world.program().length_of(rule.site.script, action);
            action == GO_TO || length == Some(Length::Walk)
        };
        let is_suspended = world.routine(actor).ok().flatten().is_some_and(|it| it.is_suspended);
        let whereabouts = match running.and_then(|rule| Some((rule, rule.action?))) {
            _ if is_suspended => Whereabouts::Suspended,
            Some((rule, action)) if is_a_walk(rule, action) => Whereabouts::Walking(None),
            Some(_) => Whereabouts::Busy,
            None => Whereabouts::Idle,
        };
        (whereabouts, site)
    }

    /// How far one of an actor's rules has got, such as `on the way to inn`.
    pub fn progress_text(&self, actor: ActorId, rule: &UnderWay) -> String {
        match (self.journey(actor, rule), rule.visits, rule.action) {
            (Some(Whereabouts::AtTheDoor(place)), ..) => {
                format!("at the door of {}", self.location(place))
            }
            (Some(_), Some(place), _) => format!("on the way to {}", self.location(place)),
            (_, Some(place), _) => format!("at {}", self.location(place)),
            (_, None, Some(action)) => {
                let lead = rule.lead.map(|lead| format!(", with {}", self.actor(lead)));
                format!("{}{}", self.name(action), lead.unwrap_or_default())
            }
            (_, None, None) => match (&rule.task, &rule.plan) {
                (Some((task, args)), _) => {
                    format!("in the task {}", self.term(*task, args.clone()))
                }
                (_, Some(steps)) if steps.is_empty() => "looking for a plan".into(),
                (_, Some(_)) => "following a plan".into(),
                (None, None) => "waiting".into(),
            },
        }
    }

    /// A step's rule, with what the plan has chosen for it.
    pub fn step_title(&self, step: &PlanStep) -> String {
        let values: Vec<_> = step.values.iter().map(|&value| self.value(value)).collect();
        let chosen =
            if values.is_empty() { String::new() } else { format!(": {}", values.join(", ")) };
        self.rule_title(step.site) + &chosen
    }

    /// A rule's name, or else where it is.
    pub fn rule_title(&self, site: Site) -> String {
        let name = self.cell(site).and_then(|cell| cell.rule);
        name.map_or_else(|| self.production.describe_site(site), str::to_owned)
    }

    /// Whose rules those of this location are for an actor, such as `The scene at inn`.
    pub fn scope_text(&self, actor: ActorId, location: LocationId) -> String {
        if location == LocationId::NOWHERE {
            let Ok(Some(routine)) = self.world.routine(actor) else { return String::new() };
            let state = routine.state.map(|state| self.name(state)).filter(|it| it != "default");
            let state = state.map(|state| format!(", in the state {state}")).unwrap_or_default();
            let rests = if routine.is_suspended { ", suspended by the game" } else { "" };
            return format!("The routine {}{state}{rests}", self.name(routine.script));
        }
        let rests = match self.world.part(actor).ok().flatten() {
            _ if self.world.is_held(location) == Ok(true) => ", held by the game",
            Some(part) if part.location != location => ", which gives it no turn while it is away",
            _ if self.is_visit_set_aside(actor, location) => ", where its visit is paused",
            _ => "",
        };
        format!("The scene at {}{rests}", self.location(location))
    }

    fn is_visit_set_aside(&self, actor: ActorId, place: LocationId) -> bool {
        let stack = self.world.under_way(actor).unwrap_or_default();
        stack.iter().any(|rule| rule.is_paused && rule.visits == Some(place))
    }

    /// `None` unless the rule holds room for a visit that has yet to begin.
    fn journey(&self, actor: ActorId, rule: &UnderWay) -> Option<Whereabouts> {
        let place = rule.visits?;
        let (_, has_arrived) = self.world.visitors(place).find(|visitor| visitor.0 == actor)?;
        Some(if has_arrived {
            Whereabouts::AtTheDoor(place)
        } else {
            Whereabouts::Walking(Some(place))
        })
    }
}
