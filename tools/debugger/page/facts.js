// The facts of the moment, each with who raised it.

import { button, byId, fill, fillOptions, find, make, setText } from "./dom.js";
import { when } from "./hours.js";
import { announce, on, refresh, say, state } from "./store.js";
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

/**
 * A variable, as it is copied from a rule, stands for any value.
 * @param {string} arg
 */
function asPattern(arg) {
  const names = [...(state.outline?.run?.actors ?? []), ...[...(state.frame?.props ?? []), ...(state.frame?.locations ?? [])].map(({ name }) => name)];
  return /^(\p{Lu}|\.me$)/u.test(arg) && !names.includes(arg) ? "_" : arg;
}

filter.addEventListener("input", () => {
  state.filter = filter.value;
  refresh();
});

byId("fact-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const [, name = "", list] = /^([^(]*?)\s*(?:\((.*)\))?$/.exec(filter.value.trim()) ?? [];
  const arities = state.outline?.words?.arities.filter(([known]) => known.toLowerCase() === name.toLowerCase()) ?? [];
  if (!arities.length) return say(filter.value.trim() ? `No script has a fact \`${filter.value.trim()}\`.` : "Type the fact to break on.", true);
  const args = list?.match(/(?:"[^"]*"|[^,])+/g)?.map((arg) => asPattern(arg.trim())) ?? [];
  if (args.length && !arities.some(([, arity]) => arity === args.length)) {
    return say(`\`${name}\` has ${arities[0][1]} ${arities[0][1] === 1 ? "argument" : "arguments"}. Write \`_\` for any value.`, true);
  }
  state.factBreaks.add(args.length ? `${name}(${args.join(", ")})` : name);
  state.filter = filter.value = "";
  say("");
  announce("breaks");
  refresh();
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
