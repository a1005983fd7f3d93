// Plots some curves over the time that the lanes show, each in a strip of its own.

import { fill, find, make } from "./dom.js";
import { when } from "./hours.js";
import { begin, numbering, strong, theme } from "./paint.js";
import { state } from "./store.js";

/** The heights of a strip and of the line of times, as the style has them. */
const [STRIP, TIMES] = [18, 16];
const curveNumber = numbering();

/**
 * Hides the figure if there are no curves.
 * @param {string} id That of the figure.
 * @param {{ name: string, points: [number, number][] }[]} curves
 * @param {Record<string, number | undefined>} present Each curve's value now.
 */
export function plot(id, curves, present) {
  find(`#${id}`, HTMLElement).hidden = curves.length === 0;
  if (curves.length === 0) return;
  const canvas = find(`#${id} canvas`, HTMLCanvasElement);
  canvas.style.height = `${curves.length * STRIP + TIMES}px`;
  const { pen, width, height } = begin(canvas);
  const [now, { from, to }] = [state.frame?.at.time ?? 0, state.window];
  const highest = curves.flatMap(({ points }) => points).reduce((most, [, value]) => Math.max(most, value), 1);
  const toX = (/** @type {number} */ time) => ((time - from) / (to - from)) * width;
  curves.forEach(({ name, points }, row) => {
    const floor = TIMES + (row + 1) * STRIP - 1;
    pen.fillStyle = theme.line;
    pen.fillRect(0, floor, width, 1);
    pen.beginPath();
    pen.moveTo(toX(points[0]?.[0] ?? from), floor);
    for (const [time, value] of points) pen.lineTo(toX(time), floor - (value / highest) * (STRIP - 2));
    pen.lineTo(toX(points.at(-1)?.[0] ?? from), floor);
    pen.fillStyle = strong(curveNumber(name));
    pen.fill();
  });
  pen.fillStyle = theme.muted;
  pen.font = `10.5px ${theme.sans}`;
  /** @type {CanvasTextAlign[]} */ (["left", "center", "right"]).forEach((side, at) => {
    pen.textAlign = side;
    pen.fillText(when(from + ((to - from) * at) / 2).replace(/\.\d$/, ""), (width * at) / 2, 7);
  });
  pen.fillStyle = theme.ink;
  pen.fillRect(toX(now) - 0.5, TIMES, 1, height);
  const legend = curves.map(({ name }) => ({ name, value: (present[name] ?? 0).toFixed(2) }));
  fill(find(`#${id} figcaption`, HTMLElement), legend, ({ name, value }) => make("span", "", make("span", "", name), ` ${value}`));
}
