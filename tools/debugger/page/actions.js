// What a lane of the timeline shows at first: the actor's actions.

import { when } from "./hours.js";
import { numbering, pale, shortened, theme } from "./paint.js";
import { ask, state } from "./store.js";

/** @import { Lane } from "./shapes.d.ts" */
/** @import { LaneView } from "./lanes.js" */

const actionNumber = numbering();
/** @type {Map<string, Lane>} */
let lanes = new Map();

/** @type {LaneView} */
export const actionView = {
  usualSpan: () => 120e6,
  longestSpan: () => 3600e6,
  laneHeight: () => 22,
  veil: 0.45,

  async fetch(actors) {
    const answer = await ask("lanes", { actors, ...state.window });
    lanes = new Map(answer.map((lane) => [lane.actor, lane]));
  },

  draw(pen, actor, { top, height, edge, extent }) {
    const lane = lanes.get(actor);
    pen.font = `11px ${theme.sans}`;
    pen.fillStyle = theme.line;
    for (const [left, width] of lane?.scenes.map(extent) ?? []) pen.fillRect(left, top + height / 2 - 1, width, 2);
    for (const action of lane?.actions ?? []) {
      const [left, width] = extent(action);
      pen.fillStyle = pale(actionNumber(action.action));
      pen.beginPath();
      pen.roundRect(left, top + 2, width, height - 4, 3);
      pen.fill();
      if (action.outcome === "failed" || action.outcome === "cancelled") {
        pen.fillStyle = action.outcome === "failed" ? theme.bad : theme.muted;
        pen.fillRect(left + width - 2.5, top + 2, 2.5, height - 4);
      }
      if (width < 28) continue;
      const start = Math.max(left, edge) + 5;
      const room = left + width - start - 3;
      pen.fillStyle = theme.ink;
      pen.fillText(pen.measureText(action.text).width < room ? action.text : shortened(pen, action.action, room), start, top + height / 2 + 0.5);
    }
  },

  describe(actor, time) {
    const action = lanes.get(actor)?.actions.find(({ from, to }) => from <= time && time < (to ?? Infinity));
    return action ? `${when(action.from)} ${action.text} (${action.outcome})` : "";
  },
};
