//! What could keep an actor from going on, whatever rules it has where it is.

use loiter_project::stage::{Change, Cue, Deed, Stage};
use loiter_runtime::bytecode::{Action, Rule};
use loiter_runtime::{Name, limits};

/// The locations that the stage holds, and is not sure to let go on.
pub(super) fn held_for_good(stage: &Stage) -> impl Iterator<Item = usize> {
    stage.cues.iter().enumerate().filter_map(|(number, cue)| {
        let Deed::Hold(location) = cue.deed else { return None };
        lasts(stage, number, &Deed::Release(location)).then_some(location)
    })
}

/// Whether it may suspend a routine for good, or keep starting it afresh.
pub(super) fn keeps_back(stage: &Stage, routine: Name) -> bool {
    stage.cues.iter().enumerate().any(|(number, cue)| match &cue.deed {
        Deed::Change(groups, Change::Suspend) => {
            let mut actors = groups.iter().flat_map(|group| &stage.actors[group.clone()]);
            (replaces_routines(stage) || actors.any(|it| it.routine == Some(routine)))
                && lasts(stage, number, &Deed::Change(groups.clone(), Change::Resume))
        }
        Deed::Change(_, Change::Routine(given)) => *given == Some(routine) && cue.every.is_some(),
        _ => false,
    })
}

pub(super) fn replaces_routines(stage: &Stage) -> bool {
    stage.changes().any(|(_, change)| matches!(change, Change::Routine(Some(_))))
}

/// Whether some hours might never come.
pub(super) fn keeps_setting_the_clock(stage: &Stage) -> bool {
    stage.cues.iter().any(|cue| matches!(cue.deed, Deed::SetTime { .. }) && cue.every.is_some())
}

/// The most seconds between two ticks that can come again and again.
pub(super) fn longest_step(stage: &Stage) -> f64 {
    let skips =
        stage.cues.iter().any(|cue| matches!(cue.deed, Deed::Skip(_)) && cue.every.is_some());
    stage.step.max(if skips { limits::SKIP_STEP_SECONDS } else { 0.0 })
}

pub(super) fn waits_untimed(rule: &Rule) -> bool {
    rule.actions().any(|action| *action == Action::Wait(None))
}

/// Whether an event may never be undone for long enough. One that repeats may come again at once.
fn lasts(stage: &Stage, number: usize, undoing: &Deed) -> bool {
    let Cue { time, every, .. } = stage.cues[number];
    let Some(begins) = time.filter(|_| every.is_none()) else { return true };
    // Those of one step happen in the order of the file.
    let follows = |(other, cue): (usize, &Cue)| {
        let is_later =
            cue.time > Some(begins + stage.step) || (other > number && cue.time >= Some(begins));
        cue.deed == *undoing && (cue.every.is_some() || is_later)
    };
    !stage.cues.iter().enumerate().any(follows)
}
