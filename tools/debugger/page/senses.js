// Draws walls and paths, and what the chosen actor sees and has scored.

import { camera, toScreen } from "./camera.js";
import { theme } from "./paint.js";

/** @import { Point, Senses } from "./shapes.d.ts" */

/**
 * Gives the words for what it has drawn.
 * @param {CanvasRenderingContext2D} pen
 * @param {Senses} senses
 */
export function drawSenses(pen, { walls, paths, sight, spots }) {
  const trace = (/** @type {Point[][]} */ lines) => {
    pen.beginPath();
    for (const line of lines) line.map(toScreen).forEach(({ x, y }, at) => (at ? pen.lineTo(x, y) : pen.moveTo(x, y)));
  };
  pen.save();
  trace([sight]);
  Object.assign(pen, { fillStyle: theme.warn, globalAlpha: 0.12 });
  pen.fill();

  const scores = spots.map(([, score]) => score);
  const [least, most] = [Math.min, Math.max].map((pick) => scores.reduce((found, score) => pick(found, score), scores[0]));
  for (const [at, score] of spots) {
    const [{ x, y }, share] = [toScreen(at), most > least ? (score - least) / (most - least) : 1];
    Object.assign(pen, { fillStyle: score === most ? theme.bad : theme.accent, globalAlpha: 0.25 + 0.75 * share });
    pen.beginPath();
    pen.arc(x, y, Math.max(1.5, camera.scale * (0.12 + 0.3 * share)), 0, 2 * Math.PI);
    pen.fill();
  }

  Object.assign(pen, { globalAlpha: 1, lineCap: "round", lineJoin: "round", strokeStyle: theme.ink, lineWidth: 3 });
  trace(walls);
  pen.stroke();
  Object.assign(pen, { strokeStyle: theme.accent, lineWidth: 1.5 });
  pen.setLineDash([4, 4]);
  trace(paths);
  pen.stroke();
  pen.restore();

  const counted = (/** @type {unknown[]} */ all, /** @type {string} */ noun) => (all.length ? [`${all.length} ${noun}${all.length > 1 ? "s" : ""}`] : []);
  return [...counted(walls, "wall"), ...counted(paths, "path"), ...(sight.length ? ["a field of view"] : []), ...counted(spots, "scored spot")];
}
