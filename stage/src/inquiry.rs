//! Asks a running world "Why not?", also of an actor who is in no scene.

use loiter_compiler::tooling::counted;
use loiter_runtime::{ActorId, Casting, Explanation, LocationId};

use crate::motion::distance;
use crate::view::View;

impl View<'_> {
    /// How each rule of the actor's role stands. There are none if it is in no scene.
    pub fn why(&self, actor: ActorId) -> Vec<Explanation> {
        self.world.clone().why(actor, &self.production.symbols).unwrap_or_default()
    }

    /// If the actor is in no scene, a sentence on what keeps it out of the nearest.
    pub fn why_free(&self, actor: ActorId) -> Option<String> {
        let (world, name) = (&self.world, self.actor(actor));
        if world.part(actor).ok()?.is_some() {
            return None;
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

    fn why_not_cast(&self, actor: ActorId, location: LocationId) -> Option<String> {
        let (mut world, place) = (self.world.clone(), self.location(location));
        let (mut open, mut short) = (Vec::new(), Vec::new());
        let (centre, tags) = (world.area(location).ok()?.0, self.world.tags(actor).ok()?);
        world.vacancies(centre, 0.0, tags, &mut open).ok()?;
        world.shortages(location, &mut short).ok()?;
        let is_playing = world.playing(location).ok()?.is_some();
        Some(match (open.iter().find(|vacancy| vacancy.location == location), short.first()) {
            (Some(_), Some(short)) if !is_playing => {
                let needed = counted(short.needed, "more actor");
                format!("the scene at {place} needs {needed} as {} to start", self.name(short.role))
            }
            (Some(open), _) => format!(
                "{place} has room for it as {}, but takes nobody back until the role's REJOIN is over",
                self.name(open.role)
            ),
            (None, _) if is_playing => {
                format!("the scene at {place} has no open role that fits its tags")
            }
            (None, _) => format!(
                "no script at {place} can start with it, which takes a role that fits its tags, \
                 a prop of each kind, every `when`, and no cooldown"
            ),
        })
    }
}
