// Plots the chosen actor's emotions over the time that the lanes show.

import { find } from "./dom.js";
import { onRestyle } from "./paint.js";
import { plot } from "./plot.js";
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
  const strongestFirst = [...emotions].sort((one, other) => Math.max(...other.values) - Math.max(...one.values));
  const curves = strongestFirst.map(({ name, values }) => ({ name, points: values.map((value, at) => /** @type {[number, number]} */ ([times[at], value])) }));
  plot("feelings", curves, state.frame?.emotions ?? {});
}

on(["outline", "window", "choice"], fetchFeelings);
on(["frame"], draw);
onRestyle(canvas, draw);
