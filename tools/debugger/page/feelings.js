// Plots the chosen actor's emotions over the time that the lanes show.

import { byId, fill, find, make, swatch } from "./dom.js";
import { begin, onRestyle, strong, theme } from "./paint.js";
import { ask, on, state, whenChanged } from "./store.js";

/** @import { Feelings } from "./shapes.d.ts" */

const canvas = find("#feelings canvas", HTMLCanvasElement);
/** @type {Feelings} */
let feelings = { times: [], emotions: [] };

const fetchFeelings = whenChanged(
  () => JSON.stringify([state.outline?.revision, state.window, state.actor]),
  async () => {
    const { actor, window, outline } = state;
    feelings = actor && outline?.run && outline.words?.hasGoals ? await ask("feelings", { actor, ...window }) : { times: [], emotions: [] };
    draw();
  },
);

function draw() {
  const { times, emotions } = feelings;
  byId("feelings").hidden = emotions.length === 0;
  if (emotions.length === 0) return;
  const { pen, width, height } = begin(canvas);
  const [now, { from, to }] = [state.frame?.at.time ?? 0, state.window];
  const highest = Math.max(1, ...emotions.flatMap(({ values }) => values));
  const toX = (/** @type {number} */ time) => ((time - from) / (to - from)) * width;
  const toY = (/** @type {number} */ value) => height - 2 - (value / highest) * (height - 18);
  pen.fillStyle = theme.line;
  for (const level of [0, highest]) pen.fillRect(0, toY(level), width, 1);
  pen.fillStyle = theme.muted;
  pen.font = `11px ${theme.sans}`;
  pen.fillText(`Emotions, from 0 to ${Number(highest.toFixed(1))}`, 0, 7);
  pen.lineWidth = 1.5;
  pen.lineJoin = "round";
  emotions.forEach(({ values }, number) => {
    pen.beginPath();
    values.forEach((value, at) => pen.lineTo(toX(times[at]), toY(value)));
    pen.strokeStyle = strong(number);
    pen.stroke();
  });
  pen.fillStyle = theme.ink;
  pen.fillRect(toX(now) - 0.5, toY(highest), 1, height);
  const felt = state.frame?.emotions ?? {};
  const legend = emotions.map(({ name }, number) => ({ number, text: `${name} ${(felt[name] ?? 0).toFixed(2)}` }));
  fill(find("#feelings figcaption", HTMLElement), legend, ({ number, text }) => make("span", "", swatch(strong(number)), text));
}

on(["outline", "window", "choice"], fetchFeelings);
on(["frame"], draw);
onRestyle(canvas, draw);
