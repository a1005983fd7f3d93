// The day view: a row for each person, coloured by place.

import { byId, clamp, fill, make, swatch } from "./dom.js";
import { dayLength, lives, when } from "./hours.js";
import { onRestyle, shortened, theme } from "./paint.js";
import { families, placeColour, whereabouts } from "./places.js";
import { ask, on, state } from "./store.js";

/** @import { Life, Spell } from "./shapes.d.ts" */
/** @import { LaneView } from "./lanes.js" */

const MOST_FAMILIES = 24;
/** @type {Map<string, Spell[]>} */
let rows = new Map();

/** @type {LaneView} */
export const dayView = {
  usualSpan: () => dayLength(0),
  longestSpan: () => Infinity,
  laneHeight: (room) => clamp(Math.floor(room), 12, 22),
  veil: 0.15,

  async fetch(actors) {
    const answer = await ask("day", { actors, ...state.window });
    rows = new Map(answer.map(({ actor, spells }) => [actor, spells]));
  },

  draw(pen, actor, { top, height, edge, extent }) {
    pen.font = `${height < 16 ? 9.5 : 11}px ${theme.sans}`;
    for (const spell of rows.get(actor) ?? []) {
      const [[left, width], { life }] = [extent(spell), spell];
      pen.globalAlpha = life.isUnseen ? 0.5 : 1;
      const label = drawSpell(pen, life, { left, width, middle: top + height / 2, height: height - 2 });
      const start = Math.max(left, edge) + 4;
      pen.globalAlpha = 0.85;
      pen.fillStyle = theme.ink;
      if (label && width > 28) pen.fillText(shortened(pen, label, left + width - start - 2), start, top + height / 2 + 0.5);
    }
    pen.globalAlpha = 1;
  },

  describe(actor, time) {
    const spell = rows.get(actor)?.find(({ from, to }) => from <= time && time < (to ?? state.outline?.run?.known ?? 0));
    if (!spell) return "";
    const { from, to, life } = spell;
    const hours = to === null ? `From ${when(from)}` : `${when(from)} to ${when(to)}`;
    return `${hours}: ${actor} is ${whereabouts(life)}${life.reason ? `, by “${life.reason}”` : ""}${life.isUnseen ? " (unseen)" : ""}`;
  },
};

/**
 * Gives the words to write on it, if it is a bar. The legend's samples in lives.css follow these shapes.
 * @type {(pen: CanvasRenderingContext2D, life: Life, box: { left: number, width: number, middle: number, height: number }) => string | null}
 */
function drawSpell(pen, { pastime, place, reason }, { left, width, middle, height }) {
  if (pastime === "at" || pastime === "busy") {
    pen.fillStyle = pastime === "at" ? placeColour(place, "fill") : theme.line;
    pen.fillRect(left, middle - height / 2, width, height);
    return pastime === "at" ? place : reason;
  }
  const [colour, thickness, dashes] = /** @type {[string, number, number[]]} */ ({
    walking: [placeColour(place), 2, []],
    atTheDoor: [placeColour(place), height - 2, [1, 2]],
    idle: [theme.muted, 1, [1, 3]],
    suspended: [theme.warn, 2, [6, 3]],
  }[pastime]);
  pen.beginPath();
  pen.moveTo(left, middle);
  pen.lineTo(left + width, middle);
  Object.assign(pen, { strokeStyle: colour, lineWidth: thickness });
  pen.setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
  return null;
}

function drawLegend() {
  if (!lives()) return;
  const entries = families.slice(0, MOST_FAMILIES).map(({ title, place }) => ({ title, colour: placeColour(place, "fill") }));
  fill(byId("place-legend"), entries, ({ title, colour }) => make("li", "", swatch(colour), title));
}

on(["outline"], drawLegend);
onRestyle(byId("views"), drawLegend);
