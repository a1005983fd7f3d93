//! What a tool can do with a performance between two steps: copy it, record it, change its course.

use std::io;
use std::time::Duration;

use loiter_project::{Production, is_same_program};
use loiter_runtime::Adjustment;

use super::{Audience, Performance, Visit};

impl<'a, A: Audience> Performance<'a, A> {
    /// Goes on with a production that was [edited](Production::with_event) from its own: reloads
    /// the scripts, spawns the new actors and plays the new events. It must have been stepped up to `time`.
    pub fn adopt(&mut self, production: &'a Production, time: u64) -> io::Result<Vec<Adjustment>> {
        // A playback's clock stands at its last cue.
        if self.stage.playback.is_some() && time > self.view.now {
            self.view.now = time;
            self.view.world.tick(Duration::from_micros(time) - self.view.world.now());
            self.relay()?;
        }
        let (old, stage) = (self.view.production, &production.stage);
        (self.view.production, self.stage) = (production, stage);
        self.take_stock();
        self.recompile_expectations();
        let mut adjustments = Vec::new();
        if !is_same_program(&old.program, &production.program) {
            let reloaded = self.view.world.reload(production.program.clone());
            adjustments = reloaded.map_err(io::Error::other)?;
            self.view.world.set_journal(A::FOLLOWS_FACTS);
            self.view.world.set_overhearing(A::OVERHEARS);
            self.prompt();
            self.relay()?;
            self.own_up("(reload)");
        }
        for (index, actor) in stage.actors.iter().enumerate().skip(old.stage.actors.len()) {
            self.view.actors.push(None);
            self.view.actor_indices.push(0);
            self.visits.push(Visit::default());
            self.motion.add(actor.at);
            self.spawn(index)?;
        }
        (old.stage.cues.len()..stage.cues.len()).try_for_each(|cue| self.play_cue(cue))?;
        self.view.world.tick(Duration::ZERO);
        self.relay().map(|()| adjustments)
    }

    /// Begins to record every call that is made of the world.
    pub fn start_recording(&mut self) -> io::Result<()> {
        if self.stage.playback.is_some() {
            return Err(io::Error::other(
                "a playback cannot be recorded, since its draws do not come from its seed",
            ));
        }
        self.view.world.start_recording();
        Ok(())
    }

    /// Appends what has been recorded since the last call.
    pub fn take_recording(&mut self, bytes: &mut Vec<u8>) {
        self.view.world.take_recording(bytes);
    }
}

impl<A: Audience + Clone> Clone for Performance<'_, A> {
    fn clone(&self) -> Self {
        let mut copy = Self {
            view: self.view.clone(),
            audience: self.audience.clone(),
            events: None,
            overheard: None,
            dice: self.dice.clone(),
            outcomes: self.outcomes.clone(),
            due: Vec::new(),
            doomed: self.doomed.clone(),
            walled_off: self.walled_off.clone(),
            prompts: self.prompts.clone(),
            errands: self.errands.clone(),
            cues: self.cues.clone(),
            visits: self.visits.clone(),
            motion: self.motion.clone(),
            pursuits: self.pursuits.clone(),
            roamers: self.roamers.clone(),
            watches: self.watches.clone(),
            prop_positions: self.prop_positions.clone(),
            first_facts: self.first_facts.clone(),
            closings: self.closings.clone(),
            ..*self
        };
        copy.view.world.set_overhearing(A::OVERHEARS);
        copy.prompt();
        copy
    }
}
