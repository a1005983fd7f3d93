//! Notices when a scene's closing runs out before an actor has done.

use loiter_project::Production;
use loiter_project::stage::Time;
use loiter_runtime::bytecode::CLOSING_SECONDS;
use loiter_runtime::{
    ActorId, CancelReason, Event, FailReason, LeaveReason, LocationId, Name, Site,
};
use rustc_hash::FxHashMap;

use crate::view::View;

/// An action or a `.wait` that was under way when a closing ran out.
#[derive(Clone, Copy)]
pub struct CutShort {
    /// Where the scene played.
    pub location: LocationId,
    /// Who was busy.
    pub actor: ActorId,
    /// `None` for a `.wait`.
    pub action: Option<Name>,
    /// The rule. A recording that was made without tracing does not say which rule has a `.wait`.
    pub site: Option<Site>,
    /// How long the scene had been closing.
    pub closing_seconds: f64,
}

#[derive(Clone, Default)]
pub(crate) struct Closings {
    /// When each scene that is closing began to.
    since: FxHashMap<LocationId, Time>,
    /// What the actors of those scenes are busy with. Where there are lives it has those of every scene,
    /// since a visitor who leaves politely has a closing of its own, of which no event tells.
    busy: FxHashMap<ActorId, Business>,
}

#[derive(Clone, Copy)]
struct Business {
    action: Option<Name>,
    site: Site,
    /// When it failed because somebody left, as it does if a partner is the first to be sent away.
    failed_at: Option<Time>,
}

impl CutShort {
    /// The action's name.
    pub fn what(&self, production: &Production) -> String {
        self.action.map_or(".wait".into(), |action| production.name(action).into())
    }

    /// What happened at which cell, and what to type.
    pub fn advice(&self, production: &Production) -> String {
        let place = self.site.map(|site| format!("{}: ", production.describe_site(site)));
        let longer = (2.0 * self.closing_seconds).round().max(1.0);
        format!(
            "{}the closing ran out after {} s, and cut `{}` short. To give it longer, declare \
             `closing {longer}` in the script (in a table: DECLARE `closing`, VALUE `{longer}`).",
            place.unwrap_or_default(),
            self.closing_seconds,
            self.what(production)
        )
    }
}

impl Closings {
    #[inline(always)]
    pub fn hear(&mut self, view: &View, event: Event) -> Option<CutShort> {
        let matters =
            view.has_lives || !self.since.is_empty() || matches!(event, Event::SceneClosing { .. });
        if matters { self.follow(view, event) } else { None }
    }

    #[cold]
    fn follow(&mut self, view: &View, event: Event) -> Option<CutShort> {
        let is_a_wait = |site| view.production.index.closing_waits.contains(&site);
        match event {
            Event::SceneClosing { location, .. } => _ = self.since.insert(location, view.now),
            Event::SceneEnded { location, .. } => _ = self.since.remove(&location),
            Event::Started { location, actor, action, site, .. } => {
                self.begin(view, location, actor, Some(action), site);
            }
            Event::Fired { location, actor, site, .. } if is_a_wait(site) => {
                self.begin(view, location, actor, None, site);
            }
            Event::Failed { actor, reason: FailReason::ArgumentLeft, .. } => {
                self.busy.get_mut(&actor)?.failed_at = Some(view.now);
            }
            Event::Cancelled { reason: CancelReason::Leaving | CancelReason::Unseen, .. } => {}
            Event::Finished { actor, .. }
            | Event::Failed { actor, .. }
            | Event::Cancelled { actor, .. } => _ = self.busy.remove(&actor),
            Event::Left { location, actor, reason, .. } => {
                let business = self.busy.remove(&actor);
                let business = business.filter(|it| it.failed_at.is_none_or(|at| at == view.now));
                // Whoever is idle in a closing scene leaves at once, so this one was busy.
                (reason == LeaveReason::TimedOut).then_some(())?;
                let declared = business.filter(|_| view.has_lives).and_then(|it| {
                    let mut scripts = view.production.program.images();
                    let script = scripts.find(|script| script.name == it.site.script)?;
                    Some(script.closing_seconds.unwrap_or(CLOSING_SECONDS))
                });
                let measured =
                    self.since.get(&location).map(|since| (view.now - since) as f64 / 1e6);
                return Some(CutShort {
                    location,
                    actor,
                    action: business.and_then(|it| it.action),
                    site: business.map(|it| it.site),
                    closing_seconds: declared.or(measured)?,
                });
            }
            _ => {}
        }
        None
    }

    fn begin(
        &mut self,
        view: &View,
        location: LocationId,
        actor: ActorId,
        action: Option<Name>,
        site: Site,
    ) {
        if self.since.contains_key(&location) || (view.has_lives && location != LocationId::NOWHERE)
        {
            self.busy.insert(actor, Business { action, site, failed_at: None });
        }
    }
}
