//! What the page can ask. Times are in microseconds. The answers' shapes are in `shapes.rs`.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::breaks::Breaks;
use crate::time::{Cursor, Time};

/// JSON, or what is wrong in words for the user.
pub type Answer = Result<String, String>;

/// A question, or something to do.
#[derive(Deserialize)]
#[allow(missing_docs, reason = "the page is the only one to ask")]
#[serde(tag = "ask", rename_all = "camelCase", deny_unknown_fields)]
pub enum Question {
    /// A number that changes whenever the outline does.
    Revision,
    Outline,
    Table {
        edition: usize,
    },
    Frame {
        at: Cursor,
        #[serde(default)]
        go: Option<Move>,
        #[serde(default)]
        focus: Focus,
        #[serde(default)]
        tab: Option<Tab>,
    },
    Lanes {
        actors: Vec<String>,
        from: Time,
        to: Time,
    },
    /// The run is played ahead towards `to`, which changes the revision.
    Day {
        actors: Vec<String>,
        from: Time,
        to: Time,
    },
    Needs {
        actor: String,
        from: Time,
        to: Time,
    },
    Feelings {
        actor: String,
        from: Time,
        to: Time,
    },
    /// Checks a fact to break on, and gives its plain form.
    Pattern {
        time: Time,
        text: String,
    },
    /// The keys of an `[[event]]`, at a cursor.
    Meddle {
        time: Time,
        #[serde(default)]
        entry: Option<usize>,
        event: BTreeMap<String, String>,
    },
    Guest {
        time: Time,
        location: String,
        tags: Vec<String>,
    },
    /// Takes one meddling out of the run. It is named by its place among the marks of that revision.
    Drop {
        act: usize,
        revision: u64,
    },
    /// Takes back the last change to the run.
    Undo,
    Redo,
    /// Plays another of a folder's runs.
    Open {
        run: usize,
    },
    /// Plays the latest build from the start.
    Restart {
        seed: Option<String>,
    },
    /// Makes the run longer than its stage says.
    PlayOn,
    /// One of the outline's files, to edit.
    Document {
        file: String,
    },
    /// Saves an edit, unless the file is no longer that version.
    Edit {
        file: String,
        version: String,
        change: Change,
    },
    /// The text on each side of the cursor.
    Complete {
        file: String,
        before: String,
        after: String,
    },
}

/// All that a file or one of its grids is to hold.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Change {
    Text(String),
    Grid { index: usize, rows: Vec<Vec<String>> },
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "by", rename_all = "camelCase", deny_unknown_fields)]
pub enum Move {
    /// Forward to a time, unless a break comes first.
    Playing { to: Time, breaks: Breaks },
    /// To just after the next or the previous firing, of one actor or of any.
    Rule { back: bool, actor: Option<String> },
}

/// Which of the open pages asks.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Tab {
    pub id: String,
    /// Whether the user has turned to it since it last asked.
    pub is_in_use: bool,
}

/// What the page has open, so that a frame need hold no more.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Focus {
    pub actor: Option<String>,
    pub panel: Option<Panel>,
    pub filter: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Panel {
    Why,
    Facts,
    Story,
    Meddle,
    People,
}
