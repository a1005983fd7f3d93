// The facts of the moment, each with who raised it.

import { button, byId, fill, fillOptions, find, make, setText } from "./dom.js";
import { when } from "./hours.js";
import { announce, ask, complain, cursor, on, refresh, say, state } from "./store.js";
import { showRule } from "./table.js";

/** @import { Fact } from "./shapes.d.ts" */

/** For so long after it is raised, a fact stands out. */
const FRESH = 1e6;
const filter = find("#filter", HTMLInputElement);

/** @param {string | (Fact & { isFresh: boolean })} row A holder's name, or one of its facts. */
function drawRow(row) {
  if (typeof row === "string") return make("li", "holder", row);
  const { fact, count, origin, isFresh } = row;
  const item = make("li", isFresh ? "fresh" : "", make("code", "", count === null ? fact : `${fact} = ${count}`));
  if (!origin) return item;
  const { who, time, rule, title } = origin;
  const byRule = title ? [" · ", button("link", () => showRule(rule), title)] : [];
  item.title = title ? `${who}, by ${title}` : who;
  item.append(make("span", "origin", who, ...byRule), make("time", "", when(time)));
  return item;
}

filter.addEventListener("input", () => {
  state.filter = filter.value;
  refresh();
});

byId("fact-form").addEventListener("submit", (event) => {
  event.preventDefault();
  ask("pattern", { time: cursor().time, text: filter.value }).then((pattern) => {
    state.factBreaks.add(pattern);
    state.filter = filter.value = "";
    filter.blur();
    say("");
    announce("breaks");
    refresh();
  }, complain);
});

on(["outline"], () => fillOptions(byId("fact-names"), state.outline?.words?.facts ?? []));

on(["frame"], () => {
  if (!state.frame?.facts) return;
  const { facts: { rows, total }, at } = state.frame;
  const items = rows.flatMap((row, position) => {
    const fact = { ...row, isFresh: row.origin !== null && at.time - row.origin.time < FRESH };
    return row.holder === rows[position - 1]?.holder ? [fact] : [row.holder, fact];
  });
  fill(byId("fact-rows"), items, drawRow);
  const more = total > rows.length ? `And ${total - rows.length} more. Filter to see them.` : "";
  setText(byId("fact-note"), total ? more : state.filter ? "No fact fits the filter." : "There are no facts just now.");
});
