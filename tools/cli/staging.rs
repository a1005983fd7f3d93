//! The options that override a stage's own settings.

use std::path::Path;

use loiter_project::{LONGEST_SECONDS, Loaded, Production, Stage, load};

use crate::encoding::Stated;

#[derive(Clone, Copy, clap::Args)]
pub struct Staging {
    /// How long to play [default: the stage's `seconds`, or 120]
    #[arg(long = "for", value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// The seed of all random draws [default: the stage's `seed`, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The size of the cast. Of a stage's actors, the first N play, or copies are added
    #[arg(long, value_name = "N")]
    actors: Option<usize>,
    /// The chance that any action fails, such as 0.1 or 10% [default: the stage's rates]
    #[arg(long, value_name = "CHANCE", value_parser = chance, allow_negative_numbers = true)]
    fail_rate: Option<f64>,
    #[command(flatten)]
    stated: Stated,
}

impl Staging {
    pub fn load(self, path: &Path) -> Loaded<Production> {
        load(path, self.actors, self.stated.encoding)
    }

    /// The cast is not set here, but when the stage is loaded.
    pub fn apply(self, stage: &mut Stage) {
        stage.seed = self.seed.unwrap_or(stage.seed);
        stage.seconds = self.seconds.unwrap_or(stage.seconds);
        if let Some(rate) = self.fail_rate {
            stage.set_fail_rate(rate);
        }
    }

    /// All but the seed, as they would be typed again.
    pub fn options(self) -> Vec<String> {
        let options = [
            self.seconds.map(|seconds| format!("--for {seconds}")),
            self.actors.map(|actors| format!("--actors {actors}")),
            self.fail_rate.map(|rate| format!("--fail-rate {rate}")),
            self.stated.encoding.map(|encoding| format!("--encoding {encoding}")),
        ];
        options.into_iter().flatten().collect()
    }
}

pub fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds));
    seconds.ok_or_else(|| format!("it should be a number of seconds from 0 to {LONGEST_SECONDS}"))
}

/// From 0 to 1. With a `%`, the text is in hundredths.
pub fn share(text: &str) -> Option<f64> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    Some(number.trim().parse::<f64>().ok()? / whole).filter(|share| (0.0..=1.0).contains(share))
}

fn chance(text: &str) -> Result<f64, String> {
    share(text).ok_or_else(|| "it should be a chance from 0 to 1, such as 0.1 or 10%".into())
}
