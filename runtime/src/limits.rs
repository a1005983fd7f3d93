//! Every limit of the language and the runtime. Later releases may raise them, but never lower them.

/// Bytes in a bytecode or symbol file.
pub const FILE_BYTES: usize = 64 << 20;
/// Bytes in a save.
pub const SAVE_BYTES: usize = 1024 << 20;
/// Rules in a script, with those that it includes.
pub const RULES: usize = 65_535;
/// Roles in a script.
pub const ROLES: usize = 64;
/// States in a script.
pub const STATES: usize = 65_535;
/// Different names of facts and counters in a script.
pub const FACT_NAMES: usize = 65_535;
/// Lines in a script.
pub const LINES: usize = 65_535;
/// Arguments of a fact, counter, action or modifier.
pub const ARGUMENTS: usize = 16;
/// Variables in a rule.
pub const VARIABLES: usize = 128;
/// Values that a rule works with at once: its variables and the results of its sums.
pub const VALUES: usize = 255;
/// Entries in a cell that lists facts, modifiers or tags.
pub const LIST_ENTRIES: usize = 256;
/// Parts of a condition that are trying alternatives at the same time.
pub const SEARCH_DEPTH: usize = 128;
/// Actors in a scene.
pub const SCENE_ACTORS: usize = 1_024;
/// Facts and changed counters of one scene, location or actor, or of the world.
pub const FACTS: usize = 100_000;
/// Actors, props or locations in a world, each.
pub const ENTITIES: usize = 16_777_215;
/// Metres from the origin, along each axis.
pub const COORDINATE: f64 = 1e12;
/// Metres from the origin, along each axis, of a point that is a value.
pub const SPOT_METRES: f64 = 8_000.0;
/// Metres around something within which `.spot` looks.
pub const SPOT_REACH: f64 = 100.0;
/// Walls in a world.
pub const WALLS: usize = 1_000_000;
/// The share of its speed at which an actor makes headway in one kind of walk.
pub const PACE: std::ops::RangeInclusive<f64> = 0.001..=1_000.0;
/// Steps for one look at one condition. A step is an instruction, or a fact looked at.
pub const MATCH_STEPS: usize = 5_000_000;
/// Steps for one settling of a scene.
pub const SETTLING_STEPS: usize = 200_000_000;
/// Rounds in one settling of a scene.
pub const ROUNDS: usize = 64;
/// Actions in the sequence of one rule.
pub const SEQUENCE: usize = 64;
/// Locations' scenes that an actor is in at once, by visiting one from another.
pub const NESTED_VISITS: usize = 16;
/// Seconds in a day.
pub const DAY_SECONDS: std::ops::RangeInclusive<f64> = 1.0..=1e9;
/// Seconds in one skip: 30 real days.
pub const SKIP_SECONDS: f64 = 2_592_000.0;
/// Seconds between two ticks of a skip in which something is due.
pub const SKIP_STEP_SECONDS: f64 = 0.1;
/// How much a need moves in an hour of the day, either way.
pub const NEED_RATE: f64 = 1_000.0;
/// Metres a second at which an actor walks.
pub const SPEED: std::ops::RangeInclusive<f64> = 0.01..=1e6;
/// Tasks, plans and paused rules that an actor is in at once.
pub const NESTED_TASKS: usize = 64;
/// Rounds in one settling of a scene whose script has tasks or plans, where each way that is tried takes a few.
/// A director has as many, since it may attend to one actor after another.
pub const ROUNDS_WITH_TASKS: usize = 4_096;
/// Partners in one rule.
pub const PARTNERS: usize = 16;
/// Different situations that one search for a plan may come to.
pub const PLAN_SITUATIONS: usize = 100_000;
/// Work in one search for a plan. Trying a step is about 1.
pub const PLAN_WORK: usize = 4_000_000;
/// Things in a script that have been renamed. A task's states count each by itself.
pub const RENAMES: usize = 4_096;
/// Seconds in one tick: 100 years. A longer one counts as [`SKIP_SECONDS`].
pub const TICK_SECONDS: f64 = 3_155_760_000.0;
