// The timeline: a lane for each actor. Only the lanes and the times that are in view are asked for.

import { actionView } from "./actions.js";
import { dayView } from "./day.js";
import { byId, clamp, clock, find, markTab, rove } from "./dom.js";
import { hourMarks, lives } from "./hours.js";
import { begin, onRestyle, shortened, theme } from "./paint.js";
import { roll } from "./roll.js";
import { announce, choose, cursor, on, seek, state, whenChanged } from "./store.js";

/** @import { Run, Stay } from "./shapes.d.ts" */
/** @typedef {CanvasRenderingContext2D} Pen */
/**
 * What the lanes show.
 * @typedef {object} LaneView
 * @property {() => number} usualSpan
 * @property {() => number} longestSpan
 * @property {(room: number) => number} laneHeight Given how high it could be if all were to fit.
 * @property {number} veil How much paler the future is.
 * @property {(actors: string[]) => Promise<void>} fetch
 * @property {(pen: Pen, actor: string, box: { top: number, height: number, edge: number, extent: (stay: Stay) => number[] }) => void} draw
 * @property {(actor: string, time: number) => string} describe
 */

const [RULER, NAMES, RIGHT] = [20, 118, 14];
const VIEWS = [dayView, actionView];
const STEPS = [0.1, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600].map((seconds) => seconds * 1e6);

const [scroller, canvas] = [byId("lanes"), find("#lanes canvas", HTMLCanvasElement)];
/** @type {Map<LaneView, number>} How much time each shows, if the user has changed that. */
const spans = new Map();
let [view, hadLives, isDue] = [actionView, false, false];

const actors = () => roll;
const laneHeight = () => view.laneHeight((scroller.clientHeight - RULER - 4) / actors().length);
const pixelsPerTime = () => (canvas.clientWidth - NAMES - RIGHT) / (state.window.to - state.window.from || 1);
const toX = (/** @type {number} */ time) => NAMES + (time - state.window.from) * pixelsPerTime();
const toTime = (/** @type {number} */ x) => state.window.from + (x - NAMES) / pixelsPerTime();
const actorAt = (/** @type {number} */ y) => (y < RULER ? undefined : actors()[Math.floor((y - RULER + scroller.scrollTop) / laneHeight())]);

function actorsInView() {
  const first = Math.floor(scroller.scrollTop / laneHeight());
  return { first, names: actors().slice(first, first + Math.ceil(scroller.clientHeight / laneHeight()) + 1) };
}

const fetchLanes = whenChanged(
  () => JSON.stringify([state.outline?.revision, state.window, actorsInView().names, VIEWS.indexOf(view)]),
  async () => {
    if (!state.outline?.run) return;
    await view.fetch(actorsInView().names);
    redraw();
  },
);

/** @param {number} from */
function showFrom(from) {
  const run = state.outline?.run;
  if (!run) return;
  const length = Math.round(Math.min(spans.get(view) ?? view.usualSpan(), Math.max(run.end - run.start, 1e6)));
  const start = Math.round(clamp(from, run.start, run.end - length));
  if (start === state.window.from && start + length === state.window.to) return;
  state.window = { from: start, to: start + length };
  announce("window");
}

/** @param {number} factor */
function stretch(factor, pivot = cursor().time) {
  const { from, to } = state.window;
  const span = clamp((to - from) * factor, 2e6, view.longestSpan());
  spans.set(view, span);
  showFrom(pivot - ((pivot - from) * span) / (to - from));
}

/** @param {LaneView} wanted */
function show(wanted) {
  view = wanted;
  markTab(byId("view-tabs"), VIEWS.indexOf(view));
  byId("day-legend").hidden = view !== dayView;
  showFrom(cursor().time - (spans.get(view) ?? view.usualSpan()) / 2);
  update();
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
  const top = (/** @type {number} */ at) => RULER + (first + at) * laneHeight() - scroller.scrollTop;
  const extent = (/** @type {Stay} */ { from, to }) => {
    const left = Math.max(toX(from), NAMES - 4);
    return [left, Math.max(Math.min(toX(to ?? run.known), width + 4) - left - 1, 1.5)];
  };
  names.forEach((name, at) => view.draw(pen, name, { top: top(at), height: laneHeight(), edge: NAMES, extent }));
  const now = toX(state.frame?.at.time ?? 0);
  pen.fillStyle = theme.paper;
  pen.globalAlpha = view.veil;
  pen.fillRect(now, 0, width - now, height);
  pen.globalAlpha = 1;
  pen.fillRect(0, 0, NAMES, height);
  names.forEach((name, at) => drawName(pen, name, top(at)));
  drawRuler(pen, width, run);
  for (const { time, kind } of run.marks) {
    pen.fillStyle = { fault: theme.bad, unmet: theme.bad, reload: theme.accent, meddling: theme.warn }[kind];
    if (toX(time) >= NAMES) pen.fillRect(Math.round(toX(time)), RULER, 1, height);
  }
  pen.fillStyle = theme.ink;
  if (now >= NAMES) pen.fillRect(now - 0.75, 0, 1.5, height);
}

/** @type {(pen: Pen, name: string, top: number) => void} */
function drawName(pen, name, top) {
  const isChosen = name === state.actor;
  pen.fillStyle = theme.lit;
  if (isChosen) pen.fillRect(0, top, NAMES, laneHeight());
  pen.font = `${isChosen ? 600 : 400} ${Math.min(12, laneHeight() - 2)}px ${theme.sans}`;
  pen.fillStyle = theme.ink;
  pen.fillText(shortened(pen, name, NAMES - 20), 14, top + laneHeight() / 2 + 1);
}

/** @type {(pen: Pen, width: number, run: Run) => void} */
function drawRuler(pen, width, run) {
  const { from, to } = state.window;
  pen.fillStyle = theme.paper;
  pen.fillRect(0, 0, width, RULER);
  pen.fillStyle = theme.wash;
  for (const skip of run.lives?.skips ?? []) {
    const left = Math.max(toX(skip.from), NAMES);
    pen.fillRect(left, 0, Math.max(toX(skip.to ?? run.known) - left, 0), RULER - 2);
  }
  for (const { time, text, isMidnight } of run.lives ? hourMarks(from, to, 48 / pixelsPerTime()) : clockMarks(from, to)) {
    pen.font = `${isMidnight ? 600 : 400} 10.5px ${theme.sans}`;
    pen.fillStyle = theme.line;
    pen.fillRect(Math.round(toX(time)), 4, 1, RULER - 6);
    pen.fillStyle = isMidnight ? theme.ink : theme.muted;
    pen.fillText(text, toX(time) + 5, RULER / 2 + 1);
  }
}

/** @type {(from: number, to: number) => ReturnType<typeof hourMarks>} */
function clockMarks(from, to) {
  const step = STEPS.find((one) => one * pixelsPerTime() > 70) ?? 7200e6;
  const marks = [];
  for (let time = Math.ceil(from / step) * step; time < to; time += step) {
    marks.push({ time, text: step < 1e6 ? clock(time) : clock(time).slice(0, -2), isMidnight: false });
  }
  return marks;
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
  canvas.title = view.describe(actorAt(event.offsetY) ?? "", toTime(event.offsetX));
});
canvas.addEventListener("wheel", (event) => {
  if (event.ctrlKey) stretch(Math.exp(event.deltaY / 300), toTime(event.offsetX));
  else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) showFrom(state.window.from + event.deltaX / pixelsPerTime());
  else return;
  event.preventDefault();
}, { passive: false });
byId("time-in").addEventListener("click", () => stretch(0.5));
byId("time-out").addEventListener("click", () => stretch(2));
byId("view-day").addEventListener("click", () => show(dayView));
byId("view-actions").addEventListener("click", () => show(actionView));
rove(byId("view-tabs"), ["ArrowLeft", "ArrowRight"], (tab) => tab.click());

function update() {
  byId("lane-room").style.height = `${RULER + actors().length * laneHeight() + 4}px`;
  redraw();
  void fetchLanes();
}

on(["outline"], () => {
  if (hadLives !== (lives() !== null)) {
    hadLives = !hadLives;
    show(hadLives ? dayView : actionView);
  }
  showFrom(state.window.from);
});
on(["frame"], () => {
  const [time, { from, to }] = [state.frame?.at.time ?? 0, state.window];
  if (time < from || time > to) showFrom(time - (to - from) * (state.isPlaying ? 0.1 : 0.5));
  redraw();
});
on(["choice"], () => {
  const at = actors().indexOf(state.actor ?? "");
  if (at >= 0) scroller.scrollTop = clamp(scroller.scrollTop, (at + 1) * laneHeight() + RULER - scroller.clientHeight, at * laneHeight());
});
on(["outline", "window", "choice", "roll"], update);
scroller.addEventListener("scroll", update);
onRestyle(scroller, update);
