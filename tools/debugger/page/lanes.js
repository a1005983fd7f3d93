// The timeline: a lane for each actor. Only the lanes and the times that are in view are asked for.

import { byId, clamp, clock, find } from "./dom.js";
import { begin, numbering, onRestyle, pale, shortened, theme } from "./paint.js";
import { announce, ask, choose, cursor, on, seek, state, whenChanged } from "./store.js";

/** @import { Lane } from "./shapes.d.ts" */
/** @typedef {CanvasRenderingContext2D} Pen */

const [RULER, LANE, NAMES, RIGHT] = [20, 22, 118, 14];
const STEPS = [0.1, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600].map((seconds) => seconds * 1e6);

const [scroller, canvas] = [byId("lanes"), find("#lanes canvas", HTMLCanvasElement)];
const actionNumber = numbering();
/** @type {Map<string, Lane>} */
let lanes = new Map();
let [span, isDue] = [120e6, false];

const actors = () => state.outline?.run?.actors ?? [];
const pixelsPerTime = () => (canvas.clientWidth - NAMES - RIGHT) / (state.window.to - state.window.from || 1);
const toX = (/** @type {number} */ time) => NAMES + (time - state.window.from) * pixelsPerTime();
const toTime = (/** @type {number} */ x) => state.window.from + (x - NAMES) / pixelsPerTime();
const actorAt = (/** @type {number} */ y) => (y < RULER ? undefined : actors()[Math.floor((y - RULER + scroller.scrollTop) / LANE)]);

function actorsInView() {
  const first = Math.floor(scroller.scrollTop / LANE);
  return { first, names: actors().slice(first, first + Math.ceil(scroller.clientHeight / LANE) + 1) };
}

const fetchLanes = whenChanged(
  () => JSON.stringify([state.outline?.revision, state.window, actorsInView().names]),
  async () => {
    if (!state.outline?.run) return;
    const answer = await ask("lanes", { actors: actorsInView().names, ...state.window });
    lanes = new Map(answer.map((lane) => [lane.actor, lane]));
    redraw();
  },
);

/** @param {number} from */
function showFrom(from) {
  const run = state.outline?.run;
  if (!run) return;
  const length = Math.round(Math.min(span, Math.max(run.end - run.start, 1e6)));
  const start = Math.round(clamp(from, run.start, run.end - length));
  if (start === state.window.from && start + length === state.window.to) return;
  state.window = { from: start, to: start + length };
  announce("window");
}

/** @param {number} factor */
function stretch(factor, pivot = cursor().time) {
  const { from, to } = state.window;
  span = clamp((to - from) * factor, 2e6, 3600e6);
  showFrom(pivot - ((pivot - from) * span) / (to - from));
}

function redraw() {
  if (!isDue) requestAnimationFrame(draw);
  isDue = true;
}

function draw() {
  isDue = false;
  canvas.style.height = `${scroller.clientHeight}px`;
  const { pen, width, height } = begin(canvas);
  const run = state.outline?.run;
  if (!run) return;
  const { first, names } = actorsInView();
  const top = (/** @type {number} */ at) => RULER + (first + at) * LANE - scroller.scrollTop;
  pen.font = `11px ${theme.sans}`;
  names.forEach((name, at) => drawLane(pen, lanes.get(name), top(at), run.known));
  const now = toX(state.frame?.at.time ?? 0);
  pen.fillStyle = theme.paper;
  pen.globalAlpha = 0.45;
  pen.fillRect(now, 0, width - now, height);
  pen.globalAlpha = 1;
  pen.fillRect(0, 0, NAMES, height);
  names.forEach((name, at) => drawName(pen, name, top(at)));
  drawRuler(pen, width);
  for (const { time, kind } of run.marks) {
    pen.fillStyle = { fault: theme.bad, reload: theme.accent, meddling: theme.warn }[kind];
    if (toX(time) >= NAMES) pen.fillRect(Math.round(toX(time)), RULER, 1, height);
  }
  pen.fillStyle = theme.ink;
  if (now >= NAMES) pen.fillRect(now - 0.75, 0, 1.5, height);
}

/** @type {(pen: Pen, name: string, top: number) => void} */
function drawName(pen, name, top) {
  const isChosen = name === state.actor;
  pen.fillStyle = theme.lit;
  if (isChosen) pen.fillRect(0, top, NAMES, LANE);
  pen.font = `${isChosen ? 600 : 400} 12px ${theme.sans}`;
  pen.fillStyle = theme.ink;
  pen.fillText(shortened(pen, name, NAMES - 20), 14, top + LANE / 2 + 1);
}

/** @type {(pen: Pen, lane: Lane | undefined, top: number, known: number) => void} */
function drawLane(pen, lane, top, known) {
  const extent = (/** @type {{ from: number, to: number | null }} */ { from, to }) => {
    const left = Math.max(toX(from), NAMES - 4);
    return [left, Math.max(Math.min(toX(to ?? known), canvas.clientWidth + 4) - left - 1, 1.5)];
  };
  pen.fillStyle = theme.line;
  for (const [left, width] of lane?.scenes.map(extent) ?? []) pen.fillRect(left, top + LANE / 2 - 1, width, 2);
  for (const action of lane?.actions ?? []) {
    const [left, width] = extent(action);
    pen.fillStyle = pale(actionNumber(action.action));
    pen.beginPath();
    pen.roundRect(left, top + 2, width, LANE - 4, 3);
    pen.fill();
    if (action.outcome === "failed" || action.outcome === "cancelled") {
      pen.fillStyle = action.outcome === "failed" ? theme.bad : theme.muted;
      pen.fillRect(left + width - 2.5, top + 2, 2.5, LANE - 4);
    }
    if (width < 28) continue;
    const start = Math.max(left, NAMES) + 5;
    const room = left + width - start - 3;
    pen.fillStyle = theme.ink;
    pen.fillText(pen.measureText(action.text).width < room ? action.text : shortened(pen, action.action, room), start, top + LANE / 2 + 0.5);
  }
}

/** @type {(pen: Pen, width: number) => void} */
function drawRuler(pen, width) {
  const step = STEPS.find((one) => one * pixelsPerTime() > 70) ?? 7200e6;
  pen.fillStyle = theme.paper;
  pen.fillRect(0, 0, width, RULER);
  pen.font = `10.5px ${theme.sans}`;
  for (let time = Math.ceil(state.window.from / step) * step; time < state.window.to; time += step) {
    pen.fillStyle = theme.line;
    pen.fillRect(Math.round(toX(time)), 4, 1, RULER - 6);
    pen.fillStyle = theme.muted;
    pen.fillText(step < 1e6 ? clock(time) : clock(time).slice(0, -2), toX(time) + 5, RULER / 2 + 1);
  }
}

/** @param {PointerEvent} event */
const scrub = ({ offsetX }) => seek({ time: clamp(toTime(offsetX), state.window.from, state.window.to) });

canvas.addEventListener("pointerdown", (event) => {
  const actor = actorAt(event.offsetY);
  if (actor) choose(actor);
  if (event.offsetX < NAMES) return;
  canvas.setPointerCapture(event.pointerId);
  scrub(event);
});
canvas.addEventListener("pointermove", (event) => {
  if (canvas.hasPointerCapture(event.pointerId)) return scrub(event);
  const [time, lane] = [toTime(event.offsetX), lanes.get(actorAt(event.offsetY) ?? "")];
  const action = lane?.actions.find(({ from, to }) => from <= time && time < (to ?? Infinity));
  canvas.title = action ? `${clock(action.from)} ${action.text} (${action.outcome})` : "";
});
canvas.addEventListener("wheel", (event) => {
  if (event.ctrlKey) stretch(Math.exp(event.deltaY / 300), toTime(event.offsetX));
  else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) showFrom(state.window.from + event.deltaX / pixelsPerTime());
  else return;
  event.preventDefault();
}, { passive: false });
byId("time-in").addEventListener("click", () => stretch(0.5));
byId("time-out").addEventListener("click", () => stretch(2));

function update() {
  redraw();
  void fetchLanes();
}

on(["outline"], () => {
  byId("lane-room").style.height = `${RULER + actors().length * LANE + 4}px`;
  showFrom(state.window.from);
});
on(["frame"], () => {
  const [time, { from, to }] = [state.frame?.at.time ?? 0, state.window];
  if (time < from || time > to) showFrom(time - (to - from) * (state.isPlaying ? 0.1 : 0.5));
  redraw();
});
on(["choice"], () => {
  const at = actors().indexOf(state.actor ?? "");
  if (at >= 0) scroller.scrollTop = clamp(scroller.scrollTop, (at + 1) * LANE + RULER - scroller.clientHeight, at * LANE);
});
on(["outline", "window", "choice"], update);
scroller.addEventListener("scroll", update);
onRestyle(scroller, update);
