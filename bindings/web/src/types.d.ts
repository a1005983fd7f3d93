/** Handles are bigints, so they can be compared with `===` and be the keys of a `Map`. */
export type Actor = bigint & { readonly kind: "actor" };
export type Prop = bigint & { readonly kind: "prop" };
export type Location = bigint & { readonly kind: "location" };
export type Thing = Actor | Prop | Location;
export type Ticket = bigint & { readonly kind: "ticket" };
/** Whose facts are meant. `null` is the world. */
export type Holder = Actor | Location | null;
/** In metres, with any axis up. With two numbers, the third is 0. */
export type Point = readonly number[];
/** What a script has in quotes, or a line. To pass one, `text` is enough. */
export interface Text { text: string; id?: number }
/** A string is a bare word, such as `soup`. */
export type Value = number | string | Text | Thing | Point;
/** A cell's place, such as `cafe.xlsx C9`. */
export type Site = string;
export type Casting = "nearby" | "never" | Location;
/** The two files of one `loiter build`. */
export interface Build { bytecode: Uint8Array | ArrayBuffer; symbols: Uint8Array | ArrayBuffer }

export interface Term { name: string; args: Value[] }
export interface Variable { name: string; value: Value }
/** `World.fill` gives its words. */
export interface Line { id: string | null; words: Text; speaker: Actor; values: Variable[] }

/** The location is `null` in the events of a routine. Later releases may add kinds. */
export type Event =
  | Started
  | { kind: "finished" | "failed" | "cancelled"; ticket: Ticket; actor: Actor; action: string; reason: string }
  | { kind: "scene-started" | "scene-ended"; location: Location; script: string }
  | { kind: "scene-closing"; location: Location; reason: string }
  | { kind: "joined"; location: Location; actor: Actor; role: string; reason: string }
  | { kind: "left" | "turned-away"; location: Location; actor: Actor; reason: string }
  | { kind: "role-changed"; location: Location; actor: Actor; role: string }
  | { kind: "fault"; location: Location | null; reason: string; site: Site; cause: Site | null }
  | { kind: "fired"; location: Location | null; actor: Actor; site: Site }
  | { kind: "entered"; location: Location | null; actor: Actor; state: string };
export interface Started {
  kind: "started"; ticket: Ticket; location: Location | null; actor: Actor; action: string; args: Value[];
  modifiers: Term[]; site: Site; elapsed: number; line: Line | null;
}

export interface Fact extends Term { count: number | null }
export interface Part { location: Location; role: string; state: string; ticket: Ticket | null }
export interface Routine { script: string; suspended: boolean; state: string | null; ticket: Ticket | null }
export interface Mood { pleasure: number; arousal: number; dominance: number }
export interface Appraisal { congruence: number; certainty?: number; cause?: Actor; absolute?: boolean }
export interface PlanStep { site: Site; values: Value[]; cost: number; begun: boolean }
export interface UnderWay {
  location: Location | null; site: Site; action: string | null; visits: Location | null; paused: boolean;
  caller: number | null; lead: Actor | null; plan: PlanStep[] | null; task: Term | null;
}
export interface Vacancy { location: Location; script: string; role: string; needed: number; room: number; playing: boolean; distance: number }
/** The part of a condition that no match gets past. */
export interface Obstacle { site: Site; part: string; values: Variable[]; sides: [Value, Value] | null }
export interface Explanation {
  rule: string | null; site: Site; location: Location | null; standing: string; obstacle: Obstacle | null;
  score: number | null; weight: number | null; seconds: number | null; fault: string | null;
  places: { location: Location; reason: string }[]; plan: PlanStep[] | null; unreachable: Obstacle | null;
}
export interface Adjustment { kind: string; holder: Holder; name: string | null }
/** Each thing's handle when it was saved, and its handle now. */
export interface Restored { things: [Thing, Thing][]; adjustments: Adjustment[] }
