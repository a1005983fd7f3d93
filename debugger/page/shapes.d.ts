// What the server answers. Times are in microseconds, and distances in metres.

export type Point = [number, number, number];
export type Panel = "why" | "facts" | "story" | "meddle";

export interface Cursor { time: number; entry?: number | null }
export type Move =
  | { by: "playing"; to: number; breaks: { rules: string[]; facts: string[] } }
  | { by: "rule"; back: boolean; actor: string | null };

export interface Outline {
  revision: number;
  title: string;
  kind: "stage" | "playback" | "recording";
  seed: string | null;
  editions: number;
  isBroken: boolean;
  /** How often the files have been loaded, and what came of the last time. */
  saves: number;
  news: string;
  problems: Problem[];
  remarks: string[];
  words: { hasGoals: boolean; facts: string[]; arities: [string, number][]; raisable: string[]; tags: string[] } | null;
  run: Run | null;
}

export interface Run {
  start: number;
  end: number;
  known: number;
  shown: number;
  stopped: string | null;
  actors: string[];
  marks: { time: number; text: string; kind: "meddling" | "reload" | "fault" }[];
}

export interface Problem {
  isError: boolean;
  place: string;
  message: string;
  hints: string[];
  sheet: number | null;
  row: number | null;
  column: number;
}

export interface Sheet {
  file: string;
  name: string | null;
  isPartial: boolean;
  /** Row, column and text. The text form has only column 0. */
  cells: [number, number, string][];
  rules: { key: string; title: string; rows: [number, number] }[];
}

export interface Frame {
  revision: number;
  edition: number;
  at: Cursor;
  isBetweenRules: boolean;
  pause: string | null;
  isFault: boolean;
  locations: { name: string; at: Point; radius: number | null; script: string | null }[];
  props: { name: string; kind: string; at: Point }[];
  actors: Actor[];
  /** Those of the chosen actor. */
  emotions?: Record<string, number | undefined> | null;
  why?: { rules: Verdict[]; free: string | null };
  facts?: { rows: Fact[]; total: number };
  story?: { at: Cursor; who: string; text: string; tone: string }[];
}

export interface Actor {
  name: string;
  at: Point;
  tags: string[];
  part: { location: string; role: string; state: string | null } | null;
  rule: string | null;
  doing?: { action: string; text: string; says: string | null; target: string | null };
}

export interface Verdict {
  key: string | null;
  title: string;
  place: string;
  standing: string;
  message: string;
  /** What is before the part that fails, that part, and what is after it. */
  condition: [string, string, string] | null;
  score: number | null;
}

export interface Fact {
  holder: string;
  fact: string;
  count: number | null;
  origin: { who: string; time: number; rule: string | null; title: string | null } | null;
}

export interface Lane {
  actor: string;
  scenes: { from: number; to: number | null }[];
  actions: { from: number; to: number | null; action: string; text: string; outcome: string }[];
}

export interface Feelings { times: number[]; emotions: { name: string; values: number[] }[] }

export interface Answers {
  revision: number;
  outline: Outline;
  table: Sheet[];
  frame: Frame;
  lanes: Lane[];
  feelings: Feelings;
  meddle: number;
  guest: number;
  undo: number;
  restart: number;
  playOn: number;
}
