// Plots the chosen actor's needs over the time that the lanes show.

import { find } from "./dom.js";
import { lives } from "./hours.js";
import { onRestyle } from "./paint.js";
import { plot } from "./plot.js";
import { ask, on, state, whenChanged } from "./store.js";

/** @import { NeedCurve } from "./shapes.d.ts" */

/** @type {NeedCurve[]} */
let curves = [];

const fetchNeeds = whenChanged(
  () => JSON.stringify([state.outline?.revision, state.window, state.actor]),
  async () => {
    curves = state.actor && lives() ? await ask("needs", { actor: state.actor, ...state.window }) : [];
    draw();
  },
);

function draw() {
  plot("needs", state.frame?.needs ? curves : [], state.frame?.needs ?? {});
}

on(["outline", "window", "choice"], fetchNeeds);
on(["frame"], draw);
onRestyle(find("#needs canvas", HTMLCanvasElement), draw);
