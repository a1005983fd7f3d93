//! What the user has made of a run: its seed, the meddling and the saves. Each change can be taken back.

use std::collections::BTreeMap;

use crate::time::Time;

#[derive(Clone, Default, PartialEq)]
pub struct Setup {
    /// The build with which the run begins.
    pub edition: usize,
    /// In place of the stage's.
    pub seed: Option<u64>,
    /// In order of time.
    pub acts: Vec<Act>,
}

/// It is kept as it was asked for, so that it can be played again under other scripts.
#[derive(Clone, PartialEq)]
pub struct Act {
    pub time: Time,
    pub deed: Deed,
}

#[derive(Clone, PartialEq)]
pub enum Deed {
    /// The keys of an `[[event]]`.
    Event(BTreeMap<String, String>),
    Guest {
        name: String,
        location: String,
        tags: Vec<String>,
    },
    /// The scripts of this edition take over.
    Reload(usize),
}

#[derive(Default)]
pub struct History {
    pub present: Setup,
    /// Each with the words for the change that led away from it, the latest last.
    pub past: Vec<(Setup, String)>,
    /// Those that have been taken back, each with the words for the change that led to it.
    pub future: Vec<(Setup, String)>,
}

impl Setup {
    /// It comes after all else at its time.
    pub fn with(&self, act: Act) -> Self {
        let mut setup = self.clone();
        setup.acts.insert(self.acts.partition_point(|it| it.time <= act.time), act);
        setup
    }

    /// With an edition that takes over at a time or, with none, plays from the start. The meddling stays.
    pub fn with_edition(&self, edition: usize, from: Option<Time>) -> Self {
        let mut setup = self.clone();
        setup.acts.retain(|it| it.deed.is_meddling() || from.is_some_and(|from| it.time < from));
        match from {
            // Meddling at that very time may need what the edition declares, or what the one before did.
            Some(time) => {
                let replaced =
                    self.acts.iter().position(|it| it.time == time && !it.deed.is_meddling());
                let at =
                    replaced.unwrap_or_else(|| setup.acts.partition_point(|it| it.time <= time));
                setup.acts.insert(at, Act { time, deed: Deed::Reload(edition) });
            }
            None => setup.edition = edition,
        }
        setup
    }

    /// The one that plays at the end.
    pub fn last_edition(&self) -> usize {
        let reload =
            |act: &Act| if let Deed::Reload(edition) = act.deed { Some(edition) } else { None };
        self.acts.iter().rev().find_map(reload).unwrap_or(self.edition)
    }
}

impl Deed {
    pub fn is_meddling(&self) -> bool {
        !matches!(self, Self::Reload(_))
    }

    /// Such as `give ana (guard)`.
    pub fn words(&self) -> String {
        let keys = match self {
            Self::Event(keys) => keys,
            Self::Guest { name, .. } => return format!("add {name}"),
            Self::Reload(_) => return "Reloaded".into(),
        };
        let is_detail = |key: &str| ["location", "actor", "routine", "tags", "to"].contains(&key);
        let deeds = keys.iter().filter(|(key, _)| !is_detail(key));
        let details = keys.iter().filter(|(key, _)| is_detail(key) && *key != "location");
        let deeds = deeds.map(|(key, value)| format!("{} {value}", key.replace('_', " ")));
        let words = deeds.chain(details.map(|(_, value)| format!("({value})")));
        words.collect::<Vec<_>>().join(" ")
    }
}

impl History {
    pub fn change(&mut self, setup: Setup, words: String) {
        if setup != self.present {
            self.past.push((std::mem::replace(&mut self.present, setup), words));
            self.future.clear();
        }
    }

    /// Takes the last change back, or makes it again. Gives its words.
    pub fn turn(&mut self, back: bool) -> Option<String> {
        let (from, to) = match back {
            true => (&mut self.past, &mut self.future),
            false => (&mut self.future, &mut self.past),
        };
        let (setup, words) = from.pop()?;
        to.push((std::mem::replace(&mut self.present, setup), words.clone()));
        Some(words)
    }
}
