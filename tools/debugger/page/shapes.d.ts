// What the server answers. Times are in microseconds, and distances in metres.
// Generated from src/shapes.rs. `INSTA_UPDATE=always cargo test -p loiter-debugger` renews it.

export type Action = { from: number, to: number | null, action: string, text: string, outcome: string, };

export type Actor = { name: string, at: Point, tags: Array<string>, part: Part | null, rule: string | null, doing: Doing | null,
/**
 * This and the rest are there only in a run with lives.
 */
life: Life | null, routine: Routine | null,
/**
 * The keys of its rules that are under way.
 */
running: Array<string>, paused: Array<string>, };

export type Answers = { revision: number, outline: Outline, table: Array<Sheet>, frame: Frame, lanes: Array<Lane>, day: Array<DayRow>, feelings: Feelings, needs: Array<NeedCurve>, meddle: number, guest: number, pattern: string, drop: string, undo: string, redo: string, open: number, restart: number, playOn: number, document: Document,
/**
 * The file as it is now. There is none if it had changed, and nothing was saved.
 */
edit: Document | null, complete: Completion | null, };

export type Breaks = {
/**
 * By key.
 */
rules: Array<string>,
/**
 * A name, or a fact in which `_` is any value.
 */
facts: Array<string>, };

export type Change = { "text": string } | { "grid": { index: number, rows: Array<Array<string>>, } };

export type Completion = {
/**
 * The start of a word, which a suggestion replaces.
 */
typed: string, suggestions: Array<Suggestion>, };

export type Cursor = { time: number, entry?: number | null, };

export type Curve = { name: string, values: Array<number>, };

export type DayRow = { actor: string, spells: Array<Spell>, };

export type Document = { version: string, text: string | null, grids: Array<Grid>,
/**
 * Why it can only be read.
 */
locked: string | null, };

export type Doing = { action: string, text: string, says: string | null, target: string | null,
/**
 * If not, it cannot be failed or finished.
 */
isPlayedByTheGame: boolean, };

export type Expectation = { when: string, that: string,
/**
 * As far as the run is known.
 */
outcomes: Array<Outcome>, };

export type Fact = { holder: string, fact: string, count: number | null, origin: Origin | null, };

export type Facts = { rows: Array<Fact>, total: number, };

export type Feelings = { times: Array<number>, emotions: Array<Curve>, };

export type Finding = { says: string, time: number, actor: string | null, rule: string | null, };

export type Frame = { revision: number, edition: number, at: Cursor, isBetweenRules: boolean, pause: string | null, isFault: boolean, locations: Array<Location>, props: Array<Prop>, actors: Array<Actor>, senses: Senses,
/**
 * Those of the chosen actor.
 */
emotions: { [key in string]: number } | null,
/**
 * This and the next are the chosen actor's too, in a run with lives.
 */
needs: { [key in string]: number } | null, stack: Array<Task> | null,
/**
 * This and the next two are there only while their panel is open.
 */
why: Why | null, facts: Facts | null, story: Array<StoryLine> | null, };

export type Grid = { name: string | null, rows: Array<Array<string>>,
/**
 * The top, left, bottom and right of the cells that cannot be edited, from 1.
 */
fixed: Array<[number, number, number, number]>, };

export type Hours = { time: number,
/**
 * Since the midnight with which day 0 begins.
 */
hours: number, dayLength: number, };

export type Lane = { actor: string, scenes: Array<Stay>, actions: Array<Action>, };

export type Life = { pastime: Pastime,
/**
 * Where it is, or is going.
 */
place: string | null,
/**
 * The title of the rule that has it so.
 */
reason: string | null, isUnseen: boolean, };

export type Lives = {
/**
 * One for the start, and one for each time that the game has changed the day.
 */
hours: Array<Hours>, skips: Array<Stay>, places: Array<Place>, expectations: Array<Expectation>, };

export type Location = { name: string, at: Point,
/**
 * One that has no bounds has none.
 */
radius: number | null, script: string | null, isHeld: boolean, };

export type Mark = { time: number, text: string, kind: MarkKind,
/**
 * Why a meddling no longer does anything.
 */
trouble: string | null, };

export type MarkKind = "meddling" | "reload" | "fault" | "unmet";

export type Move = { "by": "playing", to: number, breaks: Breaks, } | { "by": "rule", back: boolean, actor: string | null, };

export type NeedCurve = { name: string,
/**
 * The corners of its line.
 */
points: Array<[number, number]>, };

export type Origin = { who: string, time: number, rule: string | null, title: string | null, };

export type Outcome = { time: number, day: number,
/**
 * Why it is unmet, if it is.
 */
shortfall: string | null, };

export type Outline = { revision: number, title: string,
/**
 * The files of a folder that `verify` saved its runs in. The title is one of them.
 */
runs: Array<string>,
/**
 * Those that can be opened in the editor.
 */
files: Array<SourceFile>, finding: Finding | null, kind: RunKind, seed: string | null, editions: number,
/**
 * The titles of the latest edition's rules, by key.
 */
rules: { [key in string]: string },
/**
 * The change that can be taken back, and the one that can be made again.
 */
undo: string | null, redo: string | null, isBroken: boolean,
/**
 * How often the files have been loaded.
 */
saves: number,
/**
 * What came of the last time.
 */
news: string, problems: Array<Problem>, remarks: Array<string>, words: Words | null, run: Run | null, };

export type Panel = "why" | "facts" | "story" | "meddle" | "people";

export type Part = { location: string, role: string, state: string | null, };

export type Pastime = "at" | "walking" | "atTheDoor" | "busy" | "idle" | "suspended";

export type Place = { name: string,
/**
 * Its first script.
 */
kind: string, };

export type Point = [number, number, number];

export type Problem = { isError: boolean, place: string, message: string, hints: Array<string>, sheet: number | null, row: number | null, column: number,
/**
 * The same place for the editor: a source's path, a grid's name, and a line of the text.
 */
file: string, grid: string | null, line: number,
/**
 * What is meant on that line, and how often the same words come before it.
 */
words: [string, number], };

export type Prop = { name: string, kind: string, at: Point, };

export type Prospect = { place: string, metres: number, standing: string, message: string, };

export type Routine = { script: string, isSuspended: boolean, };

export type Rule = { key: string, title: string, rows: [number, number], };

export type Run = { start: number, end: number, known: number, shown: number, stopped: string | null, actors: Array<string>,
/**
 * Those of the meddling and the reloads come first.
 */
marks: Array<Mark>,
/**
 * `None` if neither the scripts nor the stage have anything to do with lives.
 */
lives: Lives | null, };

export type RunKind = "stage" | "playback" | "recording";

export type Senses = { walls: Array<[Point, Point]>,
/**
 * For each who walks among a stage's walls: where it is, and the rest of its path.
 */
paths: Array<Array<Point>>,
/**
 * The edge of what the chosen actor sees.
 */
sight: Array<Point>,
/**
 * The points among which it chose, each with its score.
 */
spots: Array<[Point, number]>, };

export type Sheet = { file: string, name: string | null, isPartial: boolean,
/**
 * Row, column and text. The text form has only column 0.
 */
cells: Array<[number, number, string]>, rules: Array<Rule>,
/**
 * Those that it had when it was saved.
 */
problems: Array<Problem>, };

export type SourceFile = { path: string, title: string, };

export type Spell = { from: number, to: number | null, life: Life, };

export type Stay = { from: number, to: number | null, };

export type Step = { key: string | null, title: string, cost: number,
/**
 * `done`, `now` or `ahead`.
 */
stage: string, };

export type StoryLine = { at: Cursor, who: string, text: string, tone: string, };

export type Suggestion = { label: string, text: string, detail: string, help: string | null, };

export type Task = { key: string | null, title: string,
/**
 * `None` for a rule of the routine.
 */
scene: string | null, progress: string, isPaused: boolean, since: number | null,
/**
 * What the places that had no room said when it fired.
 */
passedOver: Array<string>,
/**
 * How many of the rules before it wait for it, by a task, a plan or a visit.
 */
depth: number,
/**
 * The plan that it follows.
 */
steps: Array<Step>, };

export type Verdict = { key: string | null, title: string, place: string, standing: string, message: string,
/**
 * What is before the part that fails, that part, and what is after it.
 */
condition: [string, string, string] | null,
/**
 * Or its weight.
 */
score: number | null,
/**
 * Whether that was compared with the one of a rule that was chosen.
 */
hasLost: boolean, isIncluded: boolean,
/**
 * Whose rule it is, in a run with lives.
 */
scope: string | null,
/**
 * Those that it would visit, and that do not take the actor.
 */
places: Array<Prospect>, };

export type Why = { rules: Array<Verdict>,
/**
 * Whether they are as they stood when the actor chose, at this very instant.
 */
isAtChoice: boolean, free: string | null,
/**
 * For an actor in no scene.
 */
places: Array<Prospect>, morePlaces: number, };

export type Words = { hasGoals: boolean, facts: Array<string>, raisable: Array<string>, tags: Array<string>, routines: Array<string>,
/**
 * Each routine, and a fact or an event that is its own.
 */
routineFacts: Array<[string, string]>, };
