//! Plays a stage that lists every move and draw of one run, as `loiter verify` writes it.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use loiter_project::code::drawn_slots;
use loiter_project::stage::{Deed, Playback, Time, micros};
use loiter_runtime::bytecode::Address;
use loiter_runtime::explore::{Guide, Moment, Options, Word};
use loiter_runtime::{Casting, Name, Program};
use rustc_hash::FxHashMap;

use super::{Audience, Performance, refused};
use crate::view::View;

/// A rule, and what its drawn variables are as far as that is known.
type Drawn = (u16, Vec<Option<Word>>);

/// How each draw is to come out.
pub(super) struct Prompts {
    /// By step and actor.
    draws: FxHashMap<(u64, Word), Drawn>,
    rands: FxHashMap<(u64, Address), f64>,
    /// How many cues the run lists. Any that are added later are played when they are adopted.
    cues: usize,
}

/// Makes the draws come out as listed.
struct Prompter {
    program: Program,
    prompts: Arc<Prompts>,
    options: Options,
    possibles: Vec<(Name, usize, u64)>,
}

impl<A: Audience> Performance<'_, A> {
    /// Sets the stage, or plays the next cue. Says whether there was one that is not after `until`.
    pub(super) fn play_back(&mut self, playback: &Playback, until: Time) -> io::Result<bool> {
        let stage = self.stage;
        let Some(played) = self.played else {
            self.open(playback)?;
            self.played = Some(0);
            return Ok(true);
        };
        let listed = &stage.cues[..self.prompts.as_ref().map_or(0, |it| it.cues)];
        let next = listed.get(played as usize).and_then(|cue| Some((micros(cue.time?), cue)));
        let Some((time, cue)) = next.filter(|(time, _)| *time <= until) else { return Ok(false) };
        self.played = Some(played + 1);
        self.view.now = self.view.now.max(time);
        if let Deed::Tick = cue.deed {
            // A `possible` row can come true by the clock alone, and wakes nobody.
            self.view.world.wake_everything();
            self.view.world.tick(Duration::from_micros(self.view.now) - self.view.world.now());
        }
        self.perform(&cue.deed)?;
        self.relay().map(|()| true)
    }

    /// A world loses its guide when it is copied.
    pub(super) fn prompt(&mut self) {
        if let Some(prompts) = &self.prompts {
            self.view.world.set_guide(Prompter {
                program: self.view.production.program.clone(),
                prompts: prompts.clone(),
                options: Options::default(),
                possibles: Vec::new(),
            });
        }
    }

    fn open(&mut self, playback: &Playback) -> io::Result<()> {
        self.run_errands(0)?;
        let view = &mut self.view;
        let word = |arg| Word::from_value(view.argument(arg)??);
        let draws = playback.draws.iter().filter_map(|draw| {
            Some((
                (draw.step, Word::actor(view.actors[draw.actor]?)),
                (draw.rule, draw.values.iter().map(word).collect()),
            ))
        });
        let rands =
            playback.rands.iter().map(|&(step, address, fraction)| ((step, address), fraction));
        self.prompts = Some(Arc::new(Prompts {
            draws: draws.collect(),
            rands: rands.collect(),
            cues: self.stage.cues.len(),
        }));
        let cast = self.stage.actors.iter().zip(&view.actors);
        for handle in cast.filter(|(actor, _)| actor.outside).filter_map(|(_, handle)| *handle) {
            view.world.set_casting(handle, Casting::Never).map_err(refused)?;
        }
        self.prompt();
        Ok(())
    }
}

impl View<'_> {
    /// The script and the number of each row, if the performance seeks them.
    pub fn possibles_so_far(&self) -> &[(Name, usize)] {
        self.world.possibles()
    }

    /// After a playback: each `possible` row that came true, and how many actions had started by then.
    pub fn possibles(mut self) -> Vec<(Name, usize, u64)> {
        self.world
            .guide::<Prompter>()
            .map(|prompter| std::mem::take(&mut prompter.possibles))
            .unwrap_or_default()
    }
}

impl Guide for Prompter {
    fn has_come(&mut self, _: f64, _: bool) -> Option<bool> {
        None
    }

    fn recalls(&mut self) -> bool {
        false
    }

    fn offer(&mut self, options: &Options) {
        self.options.copy_from(options);
    }

    /// Where the scripts have been edited since, it takes the nearest thing that there is.
    fn pick(&mut self, moment: Moment, actor: Word) -> Option<(u16, &[Word])> {
        let script = self.program.images().find(|script| script.name == moment.script)?;
        let listed = self.prompts.draws.get(&(moment.step, actor)).and_then(|(wanted, values)| {
            let options =
                (0..self.options.count()).rev().filter_map(|index| self.options.get(index));
            options.filter(|(rule, _)| rule == wanted).max_by_key(|(rule, slots)| {
                drawn_slots(script, *rule)
                    .zip(values)
                    .filter(|&(slot, value)| Some(slots[usize::from(slot)]) == *value)
                    .count()
            })
        });
        listed.or(self.options.get(0).filter(|_| !self.options.may_pass))
    }

    fn fraction(&mut self, moment: Moment, address: Address, _: [f64; 2]) -> f64 {
        self.prompts.rands.get(&(moment.step, address)).copied().unwrap_or(0.5)
    }

    fn notice(&mut self, script: Name, row: usize, started: u64) {
        if !self.possibles.iter().any(|seen| (seen.0, seen.1) == (script, row)) {
            self.possibles.push((script, row, started));
        }
    }
}
