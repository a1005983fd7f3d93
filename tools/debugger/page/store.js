// What the page knows, and how it asks the server. Frames are asked for one at a time.

import { brief } from "./dom.js";
import { memory, remember } from "./memory.js";

/** @import { Answers, Cursor, Frame, Move, Outline, Panel, Sheet } from "./shapes.d.ts" */
/** @typedef {"outline" | "table" | "frame" | "choice" | "playing" | "breaks" | "notice" | "window" | "roll" | "document" | "draft" | "sought"} Topic */

export const state = {
  outline: /** @type {Outline | null} */ (null),
  frame: /** @type {Frame | null} */ (null),
  sheets: /** @type {Sheet[]} */ ([]),
  isPlaying: false,
  actor: memory.actor,
  panel: /** @type {Panel} */ ("why"),
  filter: "",
  /** Each rule's title, by its key. */
  ruleBreaks: new Map(memory.ruleBreaks),
  factBreaks: new Set(memory.factBreaks),
  /** Whether the table is the latest save's, whatever plays at the moment that is shown. */
  showsLatest: false,
  /** The stretch of time that the lanes show. */
  window: { from: 0, to: 0 },
  notice: { text: "", isBad: false },
  /** The place that the user last asked to see. The file is a path or the end of one. */
  sought: { file: "", grid: /** @type {string | null} */ (null), row: 0, line: 0, column: 0 },
};

/** How questions reach the session. The playground, which has no server, puts its own way here. */
export const link = {
  /** @type {(body: string) => Promise<{ isFine: boolean, json: string }>} */
  async send(body) {
    const response = await fetch("ask", { method: "POST", headers: { "Content-Type": "application/json" }, body }).catch(() => {
      throw new Error("The debugger has stopped. Start `loiter debug` again, and open the address that it prints.");
    });
    return { isFine: response.ok, json: await response.text() };
  },
};

const listeners = new EventTarget();

/**
 * @param {Topic[]} topics
 * @param {() => void} listener
 */
export function on(topics, listener) {
  for (const topic of topics) listeners.addEventListener(topic, listener);
}

/** @param {Topic} topic */
export function announce(topic) {
  listeners.dispatchEvent(new Event(topic));
}

/** @param {string} text */
export function say(text, isBad = false) {
  state.notice = { text, isBad };
  announce("notice");
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const complain = (error) => say(messageOf(error), true);

/**
 * @template {keyof Answers} Question
 * @param {Question} question
 * @param {object} [details]
 * @returns {Promise<Answers[Question]>}
 */
export async function ask(question, details) {
  const { isFine, json } = await link.send(JSON.stringify({ ask: question, ...details }));
  // What is edited must stay as it is, to the last digit.
  const shortened = ["document", "edit", "complete"].includes(question) ? [] : ["text", "fact", "pause"];
  const answer = JSON.parse(json, (key, value) => (shortened.includes(key) && typeof value === "string" ? brief(value) : value));
  if (!isFine) throw new Error(answer.error);
  return answer;
}

/** @type {(() => Promise<void>)[]} */
const tasks = [];
/** @type {Cursor | null} */
let destination = null;
let tabled = "";
/** A save takes effect at the moment that is shown in the tab that was used last. */
let isInUse = true;
for (const name of ["focus", "keydown", "pointerdown"]) {
  addEventListener(name, () => {
    isInUse = true;
    if (name !== "keydown") refresh();
  }, { capture: name !== "focus" });
}

export const isBusy = () => tasks.length > 0;

/**
 * From the start, playing and stepping go through the rules of the first instant too.
 * @type {(time: number) => Cursor}
 */
const cursorAt = (time) => ({ time, entry: time <= (state.outline?.run?.start ?? 0) ? 0 : null });

/** Where the page is, or is about to be. */
export const cursor = () => destination ?? state.frame?.at ?? cursorAt(state.outline?.run?.shown ?? 0);

export const chosenActor = () => state.frame?.actors.find((actor) => actor.name === state.actor);

/** @param {() => Promise<void>} task */
async function enqueue(task) {
  if (tasks.push(task) > 1) return;
  while (tasks.length) {
    await tasks[0]().catch((error) => {
      setPlaying(false);
      complain(error);
    });
    tasks.shift();
  }
}

async function fetchOutline() {
  state.outline = await ask("outline");
  announce("outline");
}

async function fetchTable() {
  const edition = (state.showsLatest ? state.outline?.editions : state.frame?.edition) ?? 0;
  const wanted = `${state.outline?.revision} ${edition}`;
  if (wanted === tabled) return;
  state.sheets = await ask("table", { edition });
  tabled = wanted;
  announce("table");
}

/** @param {Move | null} go */
async function fetchFrame(go) {
  if (!state.outline) return;
  if (state.outline.run) {
    const [at, { actor, panel, filter }] = [cursor(), state];
    const tab = { id: memory.tab, isInUse };
    isInUse = false;
    const frame = await ask("frame", { at, go, focus: { actor, panel, filter }, tab });
    // The server plays only so far ahead for one question.
    const { known, end, stopped } = state.outline.run;
    const isShort = !go && frame.at.time < Math.min(at.time, end) && frame.at.time > known && !stopped;
    if (destination === at && isShort) refresh();
    else if (destination === at) destination = null;
    state.frame = frame;
    if (frame.revision !== state.outline.revision) await fetchOutline();
    if (go?.by === "rule") say(frame.pause ?? noFiring(go.back, frame.at.time > at.time));
    else if (frame.pause) {
      setPlaying(false);
      say(`Paused: ${frame.pause}`, frame.isFault);
    }
  }
  await fetchTable();
  announce("frame");
}

/** @type {(back: boolean, hasMoved: boolean) => string} */
function noFiring(back, hasMoved) {
  if (hasMoved) return "No rule fires up to here. Step again to look further.";
  return back ? "No rule fires before this." : "No rule fires from here to the end.";
}

const fetchSameFrame = () => fetchFrame(null);

/** Asks for the frame again, such as with another panel open. */
export function refresh() {
  if (tasks.length < 2 || tasks.at(-1) !== fetchSameFrame) void enqueue(fetchSameFrame);
}

/** Catches up with a change on the server. */
export function renew() {
  void enqueue(fetchOutline);
  refresh();
}

/** @param {Cursor} at */
export function seek({ time, entry }) {
  destination = typeof entry === "number" ? { time, entry } : cursorAt(Math.max(0, Math.round(time)));
  state.showsLatest = false;
  say("");
  refresh();
}

/** @param {Move} go */
export function move(go) {
  // A key that is held down must not pile up steps that go on after it is let go.
  if (tasks.length < 8) void enqueue(async () => (go.by === "rule" || (state.isPlaying && !destination) ? fetchFrame(go) : undefined));
}

/** @param {typeof state.sought} place */
export function seekSource(place) {
  state.sought = place;
  announce("sought");
}

/** @param {boolean} isPlaying */
export function setPlaying(isPlaying) {
  state.isPlaying = isPlaying;
  announce("playing");
}

/** @param {string | null} actor */
export function choose(actor) {
  state.actor = actor;
  remember({ actor });
  announce("choice");
  refresh();
}

/**
 * Makes a function that runs `work` unless that is under way, or its key is the same as the last time.
 * @param {() => string} key
 * @param {() => Promise<void>} work
 */
export function whenChanged(key, work) {
  let [done, isWorking] = ["", false];
  return async () => {
    while (!isWorking && done !== key()) {
      [done, isWorking] = [key(), true];
      await work().catch(complain);
      isWorking = false;
    }
  };
}
