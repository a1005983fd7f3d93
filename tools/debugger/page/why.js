// "Why not?": how each of the chosen actor's rules stands.

import { button, byId, fill, find, make, setText, withCode } from "./dom.js";
import { chosenActor, on, state } from "./store.js";
import { showRule } from "./table.js";

/** @import { Verdict } from "./shapes.d.ts" */

/** @type {Record<string, string | undefined>} */
const BADGES = { fails: "does not match", "other-state": "other state", "no-line": "no line", "no-weight": "no weight", "already-over": "already over" };

/** The start of a message, as far as the badge and the marked part say the same. */
const ALREADY_SHOWN = /^(is running, and goes on since )?`[^`]*` is (false$|false: |false, and (?=has a fault)|(?=false with))|^(is running|matches|is for another state)$|^(matches|is running), with /;

/** @param {Verdict & { share: number }} verdict */
function drawVerdict({ key, title, place, standing, message, condition, share }) {
  const badge = make("span", "badge", BADGES[standing] ?? standing);
  const item = make("li", standing, make("div", "top", button("link", () => showRule(key), title), make("span", "muted", place), badge));
  const lead = standing === "running" ? "until " : "";
  if (condition) item.append(make("code", "condition", lead + condition[0], make("mark", "", condition[1]), condition[2]));
  const reason = message.replace(ALREADY_SHOWN, "").replace(/^./, (first) => first.toUpperCase());
  if (reason) item.append(make("p", "reason", ...withCode(reason)));
  if (share > 0) item.appendChild(make("div", "score")).style.width = `${share}%`;
  return item;
}

function note() {
  const { frame, actor } = state;
  if (!actor) return "Choose an actor on the map or the timeline to see, for each of its rules, what keeps it from firing.";
  if (!chosenActor()) return `${actor} is not in the world at this moment.`;
  return frame?.why?.free ?? (frame?.isBetweenRules ? "More happens at this instant. This is how the rules stand after it." : "");
}

/** @type {string | null} */
let explained = null;

on(["frame"], () => {
  if (state.panel !== "why") return;
  const rules = state.frame?.why?.rules ?? [];
  const best = Math.max(...rules.map(({ score }) => score ?? 0));
  const verdicts = rules.map((rule) => ({ ...rule, share: best > 0 ? Math.round((100 * (rule.score ?? 0)) / best) : 0 }));
  const rest = verdicts.filter(({ standing }) => standing === "other-state");
  const isStuck = rules.length > 0 && rest.length === rules.length;
  setText(byId("why-note"), isStuck ? "No rule is for the state that it is in." : note());
  fill(byId("why-rules"), verdicts.filter((verdict) => !rest.includes(verdict)), drawVerdict);
  byId("why-rest").hidden = rest.length === 0;
  setText(find("#why-rest summary", HTMLElement), `${rest.length} ${rest.length === 1 ? "rule" : "rules"} for other states`);
  fill(find("#why-rest ol", HTMLElement), rest, drawVerdict);
  if (explained !== state.actor && rules.some(({ key, standing }) => standing === "running" && key === chosenActor()?.rule)) {
    explained = state.actor;
    document.querySelector("#why li.running")?.scrollIntoView({ block: "center" });
  }
});
