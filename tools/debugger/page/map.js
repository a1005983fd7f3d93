// The view from above: moves the actors smoothly between frames, and takes the pointer and the keys.

import { camera, fit, overshoot, pan, toScreen, zoom } from "./camera.js";
import { byId, fill, find, make, swatch } from "./dom.js";
import { begin, onRestyle } from "./paint.js";
import { drawScenery, figureRadius, isByPlace, roleColour } from "./scenery.js";
import { choose, chosenActor, on, state } from "./store.js";

/** @import { Point } from "./shapes.d.ts" */
/** @import { Figure } from "./scenery.js" */

const GLIDE_MILLISECONDS = 110;
/** Nearer to the edge than this, an actor has no room for its name. */
const EDGE_PIXELS = 24;
const GOLDEN_ANGLE = 2.4;
/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  ArrowLeft: () => pan(-40, 0),
  ArrowRight: () => pan(40, 0),
  ArrowUp: () => pan(0, -40),
  ArrowDown: () => pan(0, 40),
  PageUp: () => zoom(1.4),
  PageDown: () => zoom(1 / 1.4),
};

const canvas = find("#map", HTMLCanvasElement);
/** @type {Map<string, Point>} */
let positions = new Map();
/** @type {Figure[]} */
let figures = [];
/** @type {string | null} */
let hovered = null;
let [isDue, drawnAt, dragged] = [false, 0, 0];
/** What there was when the map was last fitted, or null once the user has moved it. */
let fitted = /** @type {string | null} */ ("");
/** Whether the map keeps the chosen actor in view, which it does until the user moves it away. */
let isFollowing = true;

function redraw() {
  if (!isDue) requestAnimationFrame(draw);
  isDue = true;
}

/** @param {number} now */
function draw(now) {
  isDue = false;
  const { pen, width, height } = begin(canvas);
  const { frame } = state;
  Object.assign(camera, { width, height });
  if (!frame) return;
  const setting = `${width} ${height} ${frame.locations.length} ${frame.props.length} ${frame.actors.length > 0}`;
  const isOff = (/** @type {Point} */ at) => overshoot(at, EDGE_PIXELS).some(Boolean);
  if (fitted !== null && (fitted !== setting || frame.actors.some(({ at, part }) => part && isOff(at)))) {
    fit(frame);
    fitted = setting;
  }
  const followed = isFollowing && chosenActor();
  if (followed && isOff(followed.at)) {
    const [right, down] = overshoot(followed.at, state.isPlaying ? EDGE_PIXELS + 1 : Infinity);
    pan(right, down);
    fitted = null;
  }
  glide(state.isPlaying ? 1 - Math.exp((drawnAt - now) / GLIDE_MILLISECONDS) : 1);
  drawnAt = now;
  // A canvas says nothing to those who cannot see it.
  canvas.ariaDescription = `Shows ${drawScenery(pen, frame, figures, state.actor, hovered).join(", ")}`;
  if (state.isPlaying) redraw();
}

/**
 * Moves each figure a share of the way to its actor. Those who stand on one spot are fanned out.
 * @param {number} share
 */
function glide(share) {
  const [before, crowds] = [positions, /** @type {Map<string, number>} */ (new Map())];
  positions = new Map();
  figures = (state.frame?.actors ?? []).map((actor) => {
    const rank = crowds.get(actor.at.join()) ?? 0;
    crowds.set(actor.at.join(), rank + 1);
    const reach = (2 * figureRadius() * Math.sqrt(rank)) / camera.scale;
    /** @type {Point} */
    const goal = [...actor.at];
    goal[0] += reach * Math.cos((rank - 1) * GOLDEN_ANGLE);
    goal[camera.north] += reach * Math.sin((rank - 1) * GOLDEN_ANGLE);
    const from = before.get(actor.name) ?? goal;
    const at = /** @type {Point} */ (from.map((was, axis) => was + (goal[axis] - was) * share));
    positions.set(actor.name, at);
    return { actor, ...toScreen(at) };
  });
}

/** @param {MouseEvent} event */
function actorAt({ offsetX, offsetY }) {
  const distance = (/** @type {Figure} */ { x, y }) => Math.hypot(x - offsetX, y - offsetY);
  const near = figures.filter((figure) => distance(figure) < figureRadius() + 8);
  return near.sort((one, other) => distance(one) - distance(other))[0]?.actor.name ?? null;
}

/** @param {() => void} change */
function steer(change) {
  change();
  const actor = chosenActor();
  [fitted, isFollowing] = [null, !actor || !overshoot(actor.at, EDGE_PIXELS).some(Boolean)];
  redraw();
}

canvas.addEventListener("pointerdown", ({ pointerId }) => {
  canvas.setPointerCapture(pointerId);
  dragged = 0;
});
canvas.addEventListener("pointermove", (event) => {
  if (canvas.hasPointerCapture(event.pointerId)) {
    dragged += Math.hypot(event.movementX, event.movementY);
    steer(() => pan(-event.movementX, -event.movementY));
  } else if (hovered !== actorAt(event)) {
    hovered = actorAt(event);
    canvas.classList.toggle("pointing", hovered !== null);
    redraw();
  }
});
canvas.addEventListener("pointerleave", () => {
  hovered = null;
  redraw();
});
canvas.addEventListener("click", (event) => {
  if (dragged < 4) choose(actorAt(event));
});
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  steer(() => zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY));
}, { passive: false });
// After a click, the arrow keys are still for time.
canvas.addEventListener("mousedown", (event) => {
  event.preventDefault();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
});
canvas.addEventListener("keydown", (event) => {
  const change = KEYS[event.key];
  if (!change) return;
  event.preventDefault();
  steer(change);
});
byId("map-in").addEventListener("click", () => steer(() => zoom(1.4)));
byId("map-out").addEventListener("click", () => steer(() => zoom(1 / 1.4)));
byId("map-fit").addEventListener("click", () => {
  [fitted, isFollowing] = ["", false];
  redraw();
});

on(["choice"], () => (isFollowing = true));

on(["frame"], () => {
  const roles = [...new Set(state.frame?.actors.flatMap(({ part }) => (part ? [part.role] : [])))].sort();
  // Where people have routines they are in the colour of their place, whose legend is the day view's.
  fill(byId("legend"), roles.slice(0, isByPlace() ? 0 : 12), (role) => make("li", "", swatch(roleColour(role)), role));
});
on(["frame", "choice", "playing"], redraw);
onRestyle(canvas, redraw);
