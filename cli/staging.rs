//! The options that override a stage's own settings.

use loiter_stage::{LONGEST_SECONDS, Stage};

#[derive(Clone, Copy, clap::Args)]
pub struct Staging {
    /// How long to play [default: the stage's `seconds`, or 120]
    #[arg(long = "for", value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub seconds: Option<f64>,
    /// The seed of all random draws [default: the stage's `seed`, or 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The size of the cast. Of a stage's actors, the first N play, or copies are added
    #[arg(long, value_name = "N")]
    pub actors: Option<usize>,
}

impl Staging {
    /// The cast is not set here, but when the stage is loaded.
    pub fn apply(self, stage: &mut Stage) {
        stage.seed = self.seed.unwrap_or(stage.seed);
        stage.seconds = self.seconds.unwrap_or(stage.seconds);
    }
}

pub fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds));
    seconds.ok_or_else(|| format!("it should be a number of seconds from 0 to {LONGEST_SECONDS}"))
}
