//! "Why not?", place by place: what keeps a visitor away, and what keeps a free actor out.

use loiter_project::geometry::distance;
use loiter_runtime::explore::WhyNotCast;
use loiter_runtime::{ActorId, Casting, Explanation, LocationId, Name, NoRoom, World};

use super::why_not_cast::NEXT_TICK;
use crate::view::View;

/// So many of those who fill a place are named.
const MOST_NAMED: usize = 4;

/// How one place stands for one actor.
pub struct Prospect {
    /// The place.
    pub location: LocationId,
    /// From the actor to its centre.
    pub metres: f64,
    /// In a word: one of [`NoRoom`]'s, or `expected`, `has-room`, `too-far` or `short`.
    pub standing: &'static str,
    /// The rest of a sentence that begins with the place's name.
    pub message: String,
}

impl Prospect {
    /// Whether the place has a role for the actor at all.
    pub fn fits(&self) -> bool {
        self.standing != NoRoom::NoRole.as_str()
    }
}

/// Asks about one actor, on a copy of the world.
struct Inquiry<'a> {
    view: &'a View<'a>,
    world: World,
    actor: ActorId,
}

impl View<'_> {
    /// The places that a rule would visit and that do not take the actor, in the order they were tried.
    pub fn refusals(&self, actor: ActorId, explanation: &Explanation) -> Vec<Prospect> {
        if explanation.places.is_empty() {
            return Vec::new();
        }
        let mut inquiry = Inquiry { view: self, world: self.world.clone(), actor };
        let refusals = explanation.places.iter().filter_map(|&(place, why)| {
            let standing = inquiry.refusal(place, why);
            inquiry.prospect(place, standing)
        });
        refusals.collect()
    }

    /// For an actor in no scene, every location: the nearest first, and last those with no role for it.
    /// There are none if [`why_free`](Self::why_free) has said all.
    pub fn prospects(&self, actor: ActorId) -> Vec<Prospect> {
        let world = &self.world;
        let has_a_choice = match world.routine(actor).ok().flatten() {
            Some(routine) => !routine.is_suspended && !world.program().is_director(routine.script),
            None => {
                world.casting(actor) == Ok(Casting::Nearby) && world.locations().nth(1).is_some()
            }
        };
        if !has_a_choice || world.part(actor) != Ok(None) {
            return Vec::new();
        }
        let mut inquiry = Inquiry { view: self, world: world.clone(), actor };
        let prospects = world.locations().filter_map(|place| {
            let standing = inquiry.standing(place)?;
            inquiry.prospect(place, standing)
        });
        let mut prospects: Vec<Prospect> = prospects.collect();
        prospects.sort_by(|one, other| {
            other.fits().cmp(&one.fits()).then(one.metres.total_cmp(&other.metres))
        });
        prospects
    }
}

/// The rest of a sentence that begins with the place's name.
pub(super) fn refusal_words(why: NoRoom) -> &'static str {
    match why {
        NoRoom::Full => "is full",
        NoRoom::Shut => "is shut",
        NoRoom::Closing => "is closing",
        NoRoom::Held => "is held by the game",
        NoRoom::KeptOut => "keeps it out",
        NoRoom::NoRole => "has no role for it",
        NoRoom::FailedLately => "is where the rule failed a moment ago",
        _ => "does not take it",
    }
}

impl Inquiry<'_> {
    fn prospect(
        &self,
        location: LocationId,
        (standing, message): (&'static str, String),
    ) -> Option<Prospect> {
        let (at, (centre, _)) =
            (self.world.actor_position(self.actor).ok()?, self.world.area(location).ok()?);
        Some(Prospect { location, metres: distance(at, centre), standing, message })
    }

    fn standing(&mut self, place: LocationId) -> Option<(&'static str, String)> {
        let (view, actor) = (self.view, self.actor);
        if let Some((_, has_arrived)) = self.world.visitors(place).find(|it| it.0 == actor) {
            let when = if has_arrived { "waits at the door" } else { "is on its way" };
            return Some(("expected", format!("holds room for it while it {when}")));
        }
        if !self.has_a_role(place) {
            return Some((NoRoom::NoRole.as_str(), refusal_words(NoRoom::NoRole).into()));
        }
        if self.world.casting(actor) == Ok(Casting::Never) {
            return Some(self.refusal(place, NoRoom::KeptOut));
        }
        let reasons = self.world.why_not_cast(actor, place).ok()?;
        let with_room: Vec<Name> =
            reasons.iter().filter(|it| it.1.is_none()).map(|it| it.0).collect();
        if with_room.is_empty() {
            let mut reasons = reasons.iter().filter_map(|it| it.1).map(kind_of);
            return Some(match reasons.find(|&why| why != NoRoom::NoRole) {
                Some(why) => self.refusal(place, why),
                None => {
                    (NoRoom::Shut.as_str(), "is playing a script that has no role for it".into())
                }
            });
        }
        let has_a_routine = self.world.routine(actor).ok()?.is_some();
        let is_open =
            |&script: &Name| !has_a_routine || self.world.is_open_to(actor, place, script);
        let Some(script) = with_room.into_iter().find(is_open) else {
            return Some((
                "has-room",
                "has room, but no running rule visits it or is OPEN_TO it".into(),
            ));
        };
        let (centre, radius) = self.world.area(place).ok()?;
        let gap = distance(self.world.actor_position(actor).ok()?, centre) - radius;
        Some(match view.shortage(&mut self.world, place, script) {
            _ if gap > 0.0 => ("too-far", format!("has room, but it is {gap:.1} m outside")),
            Some(shortage) => ("short", shortage),
            None => ("has-room", NEXT_TICK.into()),
        })
    }

    fn refusal(&mut self, place: LocationId, why: NoRoom) -> (&'static str, String) {
        let detail = self.detail(place, why).map(|it| format!(": {it}")).unwrap_or_default();
        (why.as_str(), format!("{}{detail}", refusal_words(why)))
    }

    /// Whether any of its scripts has a role that fits the actor's tags.
    fn has_a_role(&self, place: LocationId) -> bool {
        let tags = self.world.tags(self.actor).unwrap_or_default();
        let offered: Vec<Name> = self.world.scripts(place).into_iter().flatten().collect();
        let scripts = self.world.program().images().filter(|script| offered.contains(&script.name));
        let mut roles = scripts.flat_map(|script| &script.roles);
        roles.any(|role| role.tags.iter().all(|(tag, is_wanted)| tags.contains(tag) == *is_wanted))
    }

    /// What is behind a refusal, if there is more to say.
    fn detail(&mut self, place: LocationId, why: NoRoom) -> Option<String> {
        let (view, actor) = (self.view, self.actor);
        match (why, self.world.rejoin_left(actor, place)) {
            (NoRoom::Full, _) => self.crowd(place),
            (NoRoom::FailedLately, _) => Some("its RETRY is not over".into()),
            (NoRoom::KeptOut, Some(left)) => {
                Some(format!("its REJOIN is over in {:.1} s", left.as_secs_f64()))
            }
            (NoRoom::KeptOut, _) if self.world.casting(actor) == Ok(Casting::Never) => {
                Some("the game keeps it out of casting".into())
            }
            (NoRoom::Shut, _) if self.world.scripts(place).ok()?.len() == 0 => {
                Some("it has no script".into())
            }
            (NoRoom::Shut | NoRoom::KeptOut, _) => {
                let reasons = self.world.why_not_cast(actor, place).ok()?.into_iter();
                let reasons = reasons.filter_map(|(script, reason)| {
                    let reason = reason.filter(|&reason| kind_of(reason) == why)?;
                    Some(format!("`{}` {}", view.name(script), view.reason_text(reason)))
                });
                reasons.reduce(|all, next| format!("{all}; {next}"))
            }
            _ => None,
        }
    }

    /// Who is there, and who has room there.
    fn crowd(&self, place: LocationId) -> Option<String> {
        let visitors = |has_arrived| {
            let visitors = self.world.visitors(place).filter(move |it| it.1 == has_arrived);
            visitors.map(|it| it.0).collect::<Vec<_>>()
        };
        let inside = self.world.cast(place).ok()?.collect();
        let groups =
            [(inside, "there"), (visitors(true), "at the door"), (visitors(false), "on the way")];
        let groups =
            groups.into_iter().filter(|group| !group.0.is_empty()).map(|(actors, there)| {
                let named =
                    actors.iter().take(MOST_NAMED).map(|&actor| self.view.actor(actor).to_owned());
                let mut names: Vec<String> = named.collect();
                names.extend(
                    (actors.len() > MOST_NAMED)
                        .then(|| format!("{} more", actors.len() - MOST_NAMED)),
                );
                format!(
                    "{} {} {there}",
                    joined(&names),
                    if actors.len() == 1 { "is" } else { "are" }
                )
            });
        groups.reduce(|all, next| format!("{all}; {next}"))
    }
}

/// What a visitor would be told.
fn kind_of(reason: WhyNotCast) -> NoRoom {
    match reason {
        WhyNotCast::Full(_) => NoRoom::Full,
        WhyNotCast::Closing => NoRoom::Closing,
        WhyNotCast::Held => NoRoom::Held,
        WhyNotCast::Tags => NoRoom::NoRole,
        WhyNotCast::Rejoin(_) | WhyNotCast::NoJoining(_) => NoRoom::KeptOut,
        WhyNotCast::Cooldown(_)
        | WhyNotCast::NoProp(_)
        | WhyNotCast::When(_)
        | WhyNotCast::Promised(_) => NoRoom::Shut,
    }
}

/// `a`, `a and b`, or `a, b and c`.
pub(super) fn joined(items: &[String]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}
