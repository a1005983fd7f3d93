//! What the page is told. `page/shapes.d.ts` is generated from these.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::time::{Cursor, Time};

/// Gives each type the page's spelling, and a declaration in TypeScript.
macro_rules! shapes {
    ($($shape:item)*) => {
        $(
            #[derive(Serialize)]
            #[cfg_attr(test, derive(ts_rs::TS))]
            #[serde(rename_all = "camelCase")]
            $shape
        )*
    };
}

shapes! {
    pub struct Point(pub [f64; 3]);

    pub struct Outline {
        pub revision: u64,
        pub title: String,
        /// The files of a folder that `verify` saved its runs in. The title is one of them.
        pub runs: Vec<String>,
        /// Those that can be opened in the editor.
        pub files: Vec<SourceFile>,
        pub finding: Option<Finding>,
        pub kind: RunKind,
        pub seed: Option<String>,
        pub editions: usize,
        /// The titles of the latest edition's rules, by key.
        pub rules: BTreeMap<String, String>,
        /// The change that can be taken back, and the one that can be made again.
        pub undo: Option<String>,
        pub redo: Option<String>,
        pub is_broken: bool,
        /// How often the files have been loaded.
        pub saves: u64,
        /// What came of the last time.
        pub news: String,
        pub problems: Vec<Problem>,
        pub remarks: Vec<String>,
        pub words: Option<Words>,
        pub run: Option<Run>,
    }

    #[derive(PartialEq)]
    pub enum RunKind {
        Stage,
        Playback,
        Recording,
    }

    #[derive(Clone)]
    pub struct Finding {
        pub says: String,
        pub time: Time,
        pub actor: Option<String>,
        pub rule: Option<String>,
    }

    pub struct Problem {
        pub is_error: bool,
        pub place: String,
        pub message: String,
        pub hints: Vec<String>,
        pub sheet: Option<usize>,
        pub row: Option<u32>,
        pub column: u32,
        /// The same place for the editor: a source's path, a grid's name, and a line of the text.
        pub file: String,
        pub grid: Option<String>,
        pub line: u32,
        /// What is meant on that line, and how often the same words come before it.
        pub words: (String, usize),
    }

    pub struct SourceFile {
        pub path: String,
        pub title: String,
    }

    /// A CSV has both a text and a grid.
    pub struct Document {
        pub version: String,
        pub text: Option<String>,
        pub grids: Vec<Grid>,
        /// Why it can only be read.
        pub locked: Option<String>,
    }

    pub struct Grid {
        pub name: Option<String>,
        pub rows: Vec<Vec<String>>,
        /// The top, left, bottom and right of the cells that cannot be edited, from 1.
        pub fixed: Vec<[u32; 4]>,
    }

    pub struct Completion {
        /// The start of a word, which a suggestion replaces.
        pub typed: String,
        pub suggestions: Vec<Suggestion>,
    }

    pub struct Suggestion {
        pub label: String,
        pub text: String,
        pub detail: String,
        pub help: Option<String>,
    }

    pub struct Words {
        pub has_goals: bool,
        pub facts: Vec<String>,
        pub raisable: Vec<String>,
        pub tags: Vec<String>,
        pub routines: Vec<String>,
        /// Each routine, and a fact or an event that is its own.
        pub routine_facts: Vec<(String, String)>,
    }

    pub struct Run {
        pub start: Time,
        pub end: Time,
        pub known: Time,
        pub shown: Time,
        pub stopped: Option<String>,
        pub actors: Vec<String>,
        /// Those of the meddling and the reloads come first.
        pub marks: Vec<Mark>,
        /// `None` if neither the scripts nor the stage have anything to do with lives.
        pub lives: Option<Lives>,
    }

    pub struct Lives {
        /// One for the start, and one for each time that the game has changed the day.
        pub hours: Vec<Hours>,
        pub skips: Vec<Stay>,
        pub places: Vec<Place>,
        pub expectations: Vec<Expectation>,
    }

    #[derive(Clone)]
    pub struct Hours {
        pub time: Time,
        /// Since the midnight with which day 0 begins.
        pub hours: f64,
        pub day_length: Time,
    }

    pub struct Place {
        pub name: String,
        /// Its first script.
        pub kind: String,
    }

    pub struct Expectation {
        pub when: String,
        pub that: String,
        /// As far as the run is known.
        pub outcomes: Vec<Outcome>,
    }

    pub struct Outcome {
        pub time: Time,
        pub day: u32,
        /// Why it is unmet, if it is.
        pub shortfall: Option<String>,
    }

    pub struct Mark {
        pub time: Time,
        pub text: String,
        pub kind: MarkKind,
        /// Why a meddling no longer does anything.
        pub trouble: Option<String>,
    }

    pub enum MarkKind {
        Meddling,
        Reload,
        Fault,
        Unmet,
    }

    pub struct Sheet {
        pub file: String,
        pub name: Option<String>,
        pub is_partial: bool,
        /// Row, column and text. The text form has only column 0.
        pub cells: Vec<(u32, u32, String)>,
        pub rules: Vec<Rule>,
        /// Those that it had when it was saved.
        pub problems: Vec<Problem>,
    }

    pub struct Rule {
        pub key: String,
        pub title: String,
        pub rows: [u32; 2],
    }

    #[derive(Default)]
    pub struct Frame {
        pub revision: u64,
        pub edition: usize,
        pub at: Cursor,
        pub is_between_rules: bool,
        pub pause: Option<String>,
        pub is_fault: bool,
        pub locations: Vec<Location>,
        pub props: Vec<Prop>,
        pub actors: Vec<Actor>,
        pub senses: Senses,
        /// Those of the chosen actor.
        pub emotions: Option<BTreeMap<&'static str, f64>>,
        /// This and the next are the chosen actor's too, in a run with lives.
        pub needs: Option<BTreeMap<String, f64>>,
        pub stack: Option<Vec<Task>>,
        /// This and the next two are there only while their panel is open.
        pub why: Option<Why>,
        pub facts: Option<Facts>,
        pub story: Option<Vec<StoryLine>>,
    }

    #[derive(Default)]
    pub struct Senses {
        pub walls: Vec<[Point; 2]>,
        /// For each who walks among a stage's walls: where it is, and the rest of its path.
        pub paths: Vec<Vec<Point>>,
        /// The edge of what the chosen actor sees.
        pub sight: Vec<Point>,
        /// The points among which it chose, each with its score.
        pub spots: Vec<(Point, f64)>,
    }

    pub struct Location {
        pub name: String,
        pub at: Point,
        /// One that has no bounds has none.
        pub radius: Option<f64>,
        pub script: Option<String>,
        pub is_held: bool,
    }

    pub struct Prop {
        pub name: String,
        pub kind: String,
        pub at: Point,
    }

    pub struct Actor {
        pub name: String,
        pub at: Point,
        pub tags: Vec<String>,
        pub part: Option<Part>,
        pub rule: Option<String>,
        pub doing: Option<Doing>,
        /// This and the rest are there only in a run with lives.
        pub life: Option<Life>,
        pub routine: Option<Routine>,
        /// The keys of its rules that are under way.
        pub running: Vec<String>,
        pub paused: Vec<String>,
    }

    #[derive(Clone, PartialEq)]
    pub struct Life {
        pub pastime: Pastime,
        /// Where it is, or is going.
        pub place: Option<String>,
        /// The title of the rule that has it so.
        pub reason: Option<String>,
        pub is_unseen: bool,
    }

    #[derive(Clone, PartialEq)]
    pub enum Pastime {
        At,
        Walking,
        AtTheDoor,
        Busy,
        Idle,
        Suspended,
    }

    pub struct Routine {
        pub script: String,
        pub is_suspended: bool,
    }

    pub struct Task {
        pub key: Option<String>,
        pub title: String,
        /// `None` for a rule of the routine.
        pub scene: Option<String>,
        pub progress: String,
        pub is_paused: bool,
        pub since: Option<Time>,
        /// What the places that had no room said when it fired.
        pub passed_over: Vec<String>,
        /// How many of the rules before it wait for it, by a task, a plan or a visit.
        pub depth: usize,
        /// The plan that it follows.
        pub steps: Vec<Step>,
    }

    pub struct Step {
        pub key: Option<String>,
        pub title: String,
        pub cost: f64,
        /// `done`, `now` or `ahead`.
        pub stage: &'static str,
    }

    pub struct Part {
        pub location: String,
        pub role: String,
        pub state: Option<String>,
    }

    pub struct Doing {
        pub action: String,
        pub text: String,
        pub says: Option<String>,
        pub target: Option<String>,
        /// If not, it cannot be failed or finished.
        pub is_played_by_the_game: bool,
    }

    pub struct Why {
        pub rules: Vec<Verdict>,
        /// Whether they are as they stood when the actor chose, at this very instant.
        pub is_at_choice: bool,
        pub free: Option<String>,
        /// For an actor in no scene.
        pub places: Vec<Prospect>,
        pub more_places: usize,
    }

    pub struct Prospect {
        pub place: String,
        pub metres: f64,
        pub standing: &'static str,
        pub message: String,
    }

    pub struct Verdict {
        pub key: Option<String>,
        pub title: String,
        pub place: String,
        pub standing: &'static str,
        pub message: String,
        /// What is before the part that fails, that part, and what is after it.
        pub condition: Option<[String; 3]>,
        /// Or its weight.
        pub score: Option<f64>,
        /// Whether that was compared with the one of a rule that was chosen.
        pub has_lost: bool,
        pub is_included: bool,
        /// Whose rule it is, in a run with lives.
        pub scope: Option<String>,
        /// Those that it would visit, and that do not take the actor.
        pub places: Vec<Prospect>,
    }

    pub struct Facts {
        pub rows: Vec<Fact>,
        pub total: usize,
    }

    pub struct Fact {
        pub holder: String,
        pub fact: String,
        pub count: Option<f64>,
        pub origin: Option<Origin>,
    }

    pub struct Origin {
        pub who: String,
        pub time: Time,
        pub rule: Option<String>,
        pub title: Option<String>,
    }

    pub struct StoryLine {
        pub at: Cursor,
        pub who: String,
        pub text: String,
        pub tone: &'static str,
    }

    pub struct Lane {
        pub actor: String,
        pub scenes: Vec<Stay>,
        pub actions: Vec<Action>,
    }

    pub struct Stay {
        pub from: Time,
        pub to: Option<Time>,
    }

    pub struct Action {
        pub from: Time,
        pub to: Option<Time>,
        pub action: String,
        pub text: String,
        pub outcome: &'static str,
    }

    pub struct DayRow {
        pub actor: String,
        pub spells: Vec<Spell>,
    }

    pub struct Spell {
        pub from: Time,
        pub to: Option<Time>,
        pub life: Life,
    }

    pub struct NeedCurve {
        pub name: String,
        /// The corners of its line.
        pub points: Vec<(Time, f64)>,
    }

    pub struct Feelings {
        pub times: Vec<Time>,
        pub emotions: Vec<Curve>,
    }

    pub struct Curve {
        pub name: &'static str,
        pub values: Vec<f64>,
    }
}
