//! Asks a running world "Why not?", also of an actor who is in no scene.

use loiter_compiler::tooling::{YET_TO_STAGGER, counted};
use loiter_project::geometry::distance;
use loiter_runtime::explore::WhyNotCast;
use loiter_runtime::{ActorId, Casting, Explanation, LocationId, Name, World};

use super::why_there::Whereabouts;
use crate::view::View;

pub(super) const NEXT_TICK: &str = "will take it at the next tick";

impl View<'_> {
    /// How each rule of the actor's role stands. Those of its routine come first.
    pub fn why(&self, actor: ActorId) -> Vec<Explanation> {
        let rules = self.world.clone().why_as_chosen(actor, &self.production.symbols);
        // The writer never wrote the rule for `stagger`, so once that is over it is no answer.
        let is_spent = |rule: &Explanation| {
            let blamed = rule.obstacle.as_ref().and_then(|it| self.cell(it.site));
            blamed.is_some_and(|cell| cell.text == YET_TO_STAGGER)
        };
        rules.into_iter().flatten().filter(|rule| !is_spent(rule)).collect()
    }

    /// If the actor is in no scene, a sentence on what its routine has it do, or else on what keeps it out
    /// of the nearest.
    pub fn why_free(&self, actor: ActorId) -> Option<String> {
        let (world, name) = (&self.world, self.actor(actor));
        if world.part(actor).ok()?.is_some() {
            return None;
        }
        if let Some(why) = self.why_not_visiting(actor) {
            return Some(format!("{name} is in no scene: {why}."));
        }
        let at = world.actor_position(actor).ok()?;
        let gaps = world.locations().filter_map(|location| {
            let (centre, radius) = world.area(location).ok()?;
            Some((distance(at, centre) - radius, location))
        });
        let why =
            match (world.casting(actor).ok()?, gaps.min_by(|one, other| one.0.total_cmp(&other.0)))
            {
                (Casting::Assigned(location), _) => self.why_not_cast(actor, location)?,
                (Casting::Never, _) => "the game keeps it out of casting".into(),
                (_, None) => "there is no location".into(),
                (_, Some((gap, location))) if gap > 0.0 => {
                    format!(
                        "it is {gap:.1} m outside {}, the nearest location",
                        self.location(location)
                    )
                }
                (_, Some((_, location))) => self.why_not_cast(actor, location)?,
            };
        Some(format!("{name} is in no scene: {why}."))
    }

    /// `None` if no routine has a say.
    fn why_not_visiting(&self, actor: ActorId) -> Option<String> {
        let routine = self.world.routine(actor).ok()??;
        let (whereabouts, rule) = self.whereabouts(actor);
        let rule = rule.map(|site| self.rule_title(site)).unwrap_or_default();
        Some(match whereabouts {
            Whereabouts::Suspended => {
                let why = match self.world.casting(actor).ok()? {
                    Casting::Assigned(location) => self.why_not_cast(actor, location)?,
                    _ => "it is assigned to no location".into(),
                };
                format!("the game has suspended its routine, and {why}")
            }
            Whereabouts::Walking(Some(place)) => {
                format!("it is on its way to {}, by the rule `{rule}`", self.location(place))
            }
            Whereabouts::AtTheDoor(place) => format!(
                "it waits at the door, by the rule `{rule}`; {}",
                self.why_not_cast(actor, place)?
            ),
            _ if routine.state.is_none() => {
                format!("there is no script for its routine `{}`", self.name(routine.script))
            }
            _ if rule.is_empty() => "no rule of its routine is running".into(),
            _ => format!("its routine is playing the rule `{rule}`"),
        })
    }

    fn why_not_cast(&self, actor: ActorId, location: LocationId) -> Option<String> {
        let (mut world, place) = (self.world.clone(), self.location(location));
        let reasons = world.why_not_cast(actor, location).ok()?;
        let reason = |(script, reason): (Name, Option<WhyNotCast>)| {
            let why = match reason {
                Some(reason) => self.reason_text(reason),
                None => self.shortage(&mut world, location, script).unwrap_or(NEXT_TICK.into()),
            };
            format!("`{}` at {place} {why}", self.name(script))
        };
        let reasons: Vec<String> = reasons.into_iter().map(reason).collect();
        Some(if reasons.is_empty() { format!("{place} has no script") } else { reasons.join("; ") })
    }

    /// Whom a script lacks to start. `world` is a copy of this view's.
    pub(super) fn shortage(
        &self,
        world: &mut World,
        location: LocationId,
        script: Name,
    ) -> Option<String> {
        let mut shortages = Vec::new();
        world.shortages(location, &mut shortages).ok()?;
        let short = shortages.iter().find(|short| short.script == script && !short.is_playing)?;
        let needed = counted(short.needed, "more actor");
        Some(format!("needs {needed} as {} to start", self.name(short.role)))
    }

    pub(super) fn reason_text(&self, reason: WhyNotCast) -> String {
        match reason {
            WhyNotCast::Rejoin(left) => {
                format!("takes it back in {:.1} s, when its REJOIN is over", left.as_secs_f64())
            }
            WhyNotCast::Cooldown(left) => {
                format!("cools down for {:.1} s more", left.as_secs_f64())
            }
            WhyNotCast::Closing => "is closing".into(),
            WhyNotCast::Held => "is held by the game".into(),
            WhyNotCast::Promised(script) => {
                format!("gives way to `{}`, in which visitors have room", self.name(script))
            }
            WhyNotCast::Tags => "has no role that fits its tags".into(),
            WhyNotCast::Full(role) => format!("has no room for another as {}", self.name(role)),
            WhyNotCast::NoJoining(role) => format!("lets nobody JOIN late as {}", self.name(role)),
            WhyNotCast::NoProp(kind) => format!("needs a prop of the kind `{}`", self.name(kind)),
            WhyNotCast::When(site) => {
                let text =
                    self.cell(site).map(|cell| format!("`{}` ", cell.text)).unwrap_or_default();
                format!("waits for the `when` {text}at {}", self.production.describe_site(site))
            }
        }
    }
}
