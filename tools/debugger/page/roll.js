// Which actors have a lane, and in what order.

import { find } from "./dom.js";
import { announce, on, state } from "./store.js";

const [search, order] = [find("#lane-search", HTMLInputElement), find("#lane-order", HTMLSelectElement)];
const byName = new Intl.Collator(undefined, { numeric: true }).compare;
/** So few can be taken in at a glance. */
const FEW = 8;

/** @type {string[]} */
export let roll = [];

/**
 * A few are listed as they appear, and more by name.
 * @param {string[]} names
 */
export const inOrder = (names) => (names.length > FEW ? [...names].sort(byName) : names);

/** It goes by where everyone is now, and is not called again as time passes, so that the lanes hold still. */
function callRoll() {
  const all = state.outline?.run?.actors ?? [];
  const present = new Map(state.frame?.actors.map((actor) => [actor.name, actor]));
  const placeOf = (/** @type {string} */ name) => present.get(name)?.part?.location ?? "";
  const words = (/** @type {string} */ name) => [name, placeOf(name), present.get(name)?.part?.role, ...(present.get(name)?.tags ?? [])].join(" ").toLowerCase();
  roll = (order.value === "arrival" ? all : inOrder(all)).filter((name) => words(name).includes(search.value.trim().toLowerCase()));
  find("#lane-tools", HTMLElement).hidden = all.length <= FEW;
  if (order.value === "place") roll.sort((one, other) => Number(!placeOf(one)) - Number(!placeOf(other)) || byName(placeOf(one), placeOf(other)));
}

for (const field of [search, order]) {
  field.addEventListener("input", () => {
    callRoll();
    announce("roll");
  });
}
on(["outline"], callRoll);
