// Each place's colour, which the map and the day view share, and the words for where someone is.

import { lives } from "./hours.js";
import { isDark } from "./paint.js";
import { on } from "./store.js";

/** @import { Life } from "./shapes.d.ts" */
/** @typedef {{ hue: number, shift: number }} Tint */

const HUES = [255, 70, 150, 25, 310, 195, 105, 350, 45, 285, 172, 225];

/** @type {Map<string, Tint>} */
let tints = new Map();
/** What the legend lists: a title, and a place that has its colour. */
export let families = /** @type {{ title: string, place: string }[]} */ ([]);

// With more places than hues, those that play one script share a hue, so that all the homes look alike.
on(["outline"], () => {
  const places = lives()?.places ?? [];
  /** @type {Map<string, string[]>} */
  const groups = new Map();
  for (const { name, kind } of places) {
    const title = places.length > HUES.length ? kind : name;
    groups.set(title, groups.get(title) ?? []).get(title)?.push(name);
  }
  const largestFirst = [...groups].sort((one, other) => other[1].length - one[1].length);
  families = largestFirst.map(([title, names]) => ({ title: names.length > 1 ? title || "no script" : names[0], place: names[0] }));
  tints = new Map(largestFirst.flatMap(([, names], family) => names.map((name, member) => {
    const [hue, round] = [HUES[family % HUES.length] + [0, 9, -9][member % 3], Math.floor(family / HUES.length)];
    return /** @type {const} */ ([name, { hue, shift: [0, -0.04, 0.035, -0.02][member % 4] - (round % 2) * 0.1 }]);
  })));
});

/**
 * @param {string | null} place
 * @param {"fill" | "line"} use A fill is pale enough to write on.
 */
export function placeColour(place, use = "line") {
  const { hue, shift } = tints.get(place ?? "") ?? { hue: 0, shift: 0 };
  const [lightness, chroma] = use === "line" ? [0.64, 0.13] : isDark() ? [0.48, 0.085] : [0.83, 0.085];
  return `oklch(${lightness + shift} ${tints.has(place ?? "") ? chroma : 0} ${hue})`;
}

/** @param {Life} life */
export function whereabouts({ pastime, place }) {
  return {
    at: `at ${place}`,
    walking: place ? `on the way to ${place}` : "walking",
    atTheDoor: `at the door of ${place}`,
    busy: "out and about",
    idle: "idle",
    suspended: "suspended",
  }[pastime];
}
