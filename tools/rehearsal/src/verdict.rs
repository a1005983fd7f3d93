//! Whether a rehearsal passes.

use loiter_compiler::tooling::counted;

use crate::report::Report;

impl Report<'_> {
    /// Whether scenes played, with no fault, no unmet expectation, and the coverage that was asked for.
    pub fn passes(&self) -> bool {
        !self.has_faults() && self.shortfalls().is_empty()
    }

    /// Each reason other than a fault for which it does not pass, as a sentence.
    pub(crate) fn shortfalls(&self) -> Vec<String> {
        let unplayable = self.scenes.iter().filter(|it| self.production.is_unplayable(it.0));
        let mut reasons: Vec<String> = unplayable
            .map(|&(script, _)| {
                format!("No scene of `{}` can start on this stage.", self.name(script))
            })
            .collect();
        let is_all_routines = self.routines.iter().any(|&(_, count)| count > 0)
            && self.production.offered_scripts().is_empty();
        if self.scene_count() == 0 && !is_all_routines {
            reasons.push(
                "No scene started in any run. One needs enough free actors with the tags of its \
                 roles, a prop of each of its kinds, and every `when` to hold."
                    .into(),
            );
        }
        let least = self.plan.least_coverage;
        // An included rule has to prove itself in each script that has it.
        let uses = (self.rules.iter().filter(|it| it.fired.times > 0).count(), self.rules.len());
        let fired = if uses == self.rule_coverage() {
            "fired"
        } else {
            "fired, counting each script's use of a shared rule"
        };
        for ((seen, all), thing, verb) in
            [(uses, "rule", fired), (self.line_coverage(), "line", "said")]
        {
            // The margin keeps rounding from asking for one more, as with 7% of 100.
            let needed = (least * all as f64 - 1e-9).ceil() as usize;
            if seen < needed {
                let (all, percent) = (counted(all, thing), (least * 1e6).round() / 1e4);
                reasons.push(format!(
                    "Only {seen} of {all} {verb}, and a coverage of {percent}% takes {needed}."
                ));
            }
        }
        let unmet = self.lives.iter().flat_map(|lives| lives.unmet());
        reasons.extend(
            unmet.map(|(it, _)| format!("The expectation at {} was {}.", it.source(), it.score())),
        );
        reasons
    }
}
