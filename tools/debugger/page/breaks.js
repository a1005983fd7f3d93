// The list of breaks, which follows its rules through saves.

import { button, byId, fill, make } from "./dom.js";
import { remember } from "./memory.js";
import { announce, on, state } from "./store.js";

/** Gives the breaks their rules' latest titles, and takes out those whose rule is gone. Gives a sentence on these. */
export function followRules() {
  const { outline, ruleBreaks } = state;
  if (!outline?.run) return "";
  const before = [...ruleBreaks];
  for (const [key] of before) {
    const title = outline.rules[key];
    if (title === undefined) ruleBreaks.delete(key);
    else ruleBreaks.set(key, title);
  }
  announce("breaks");
  return before.flatMap(([key, title]) => (ruleBreaks.has(key) ? [] : [` The break on “${title}” went with its rule.`])).join("");
}

on(["breaks"], () => {
  remember({ ruleBreaks: [...state.ruleBreaks], factBreaks: [...state.factBreaks] });
  const rules = [...state.ruleBreaks].map(([key, title]) => ({ key, title, isRule: true }));
  const facts = [...state.factBreaks].map((key) => ({ key, title: key, isRule: false }));
  fill(byId("breaks"), [...rules, ...facts], ({ key, title, isRule }) => {
    const remove = () => {
      (isRule ? state.ruleBreaks : state.factBreaks).delete(key);
      announce("breaks");
    };
    return make("li", "", Object.assign(button("", remove, `Break on ${title} ×`), { ariaLabel: `Remove the break on ${title}` }));
  });
});
