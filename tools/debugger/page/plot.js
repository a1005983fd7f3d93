// Plots some curves over the time that the lanes show.

import { fill, find, make, swatch } from "./dom.js";
import { begin, strong, theme } from "./paint.js";
import { state } from "./store.js";

/**
 * Hides the figure if there are no curves.
 * @param {string} id That of the figure.
 * @param {string} title
 * @param {{ name: string, points: [number, number][] }[]} curves
 * @param {Record<string, number | undefined>} present Each curve's value now.
 */
export function plot(id, title, curves, present) {
  find(`#${id}`, HTMLElement).hidden = curves.length === 0;
  if (curves.length === 0) return;
  const { pen, width, height } = begin(find(`#${id} canvas`, HTMLCanvasElement));
  const [now, { from, to }] = [state.frame?.at.time ?? 0, state.window];
  const highest = curves.flatMap(({ points }) => points).reduce((most, [, value]) => Math.max(most, value), 1);
  const toX = (/** @type {number} */ time) => ((time - from) / (to - from)) * width;
  const toY = (/** @type {number} */ value) => height - 2 - (value / highest) * (height - 18);
  pen.fillStyle = theme.line;
  for (const level of [0, highest]) pen.fillRect(0, toY(level), width, 1);
  pen.fillStyle = theme.muted;
  pen.font = `11px ${theme.sans}`;
  pen.fillText(`${title}, from 0 to ${Number(highest.toFixed(1))}`, 0, 7);
  pen.lineWidth = 1.5;
  pen.lineJoin = "round";
  curves.forEach(({ points }, number) => {
    pen.beginPath();
    for (const [time, value] of points) pen.lineTo(toX(time), toY(value));
    pen.strokeStyle = strong(number);
    pen.stroke();
  });
  pen.fillStyle = theme.ink;
  pen.fillRect(toX(now) - 0.5, toY(highest), 1, height);
  const legend = curves.map(({ name }, number) => ({ number, text: `${name} ${(present[name] ?? 0).toFixed(2)}` }));
  fill(find(`#${id} figcaption`, HTMLElement), legend, ({ number, text }) => make("span", "", swatch(strong(number)), text));
}
