// "Why not?": how each of the chosen actor's rules stands.

import { button, byId, fill, find, make, setText, withCode } from "./dom.js";
import { chosenActor, on, state } from "./store.js";
import { showRule } from "./table.js";

/** @import { Prospect, Verdict } from "./shapes.d.ts" */

/** @type {Record<string, string | undefined>} */
const BADGES = { fails: "does not match" };

/** @param {string} standing */
const drawBadge = (standing) => make("span", "badge", BADGES[standing] ?? standing.replaceAll("-", " "));

/** The start of a message, as far as the badge and the marked part say the same. */
const ALREADY_SHOWN = /^(is running, and goes on since )?`[^`]*` is (false$|false: |false, and (?=has a fault)|(?=false with))|^(is running|matches|is for another state)$|^(matches|is running), with /;

/** @type {(text: string) => string} */
const capitalised = (text) => text.replace(/^./, (first) => first.toUpperCase());

/** @param {string | (Verdict & { share: number })} verdict A heading, or a rule. */
function drawVerdict(verdict) {
  if (typeof verdict === "string") return make("li", "scope", verdict);
  const { key, title, place, standing, message, condition, share, places } = verdict;
  const badge = drawBadge(standing);
  const item = make("li", standing, make("div", "top", button("link", () => showRule(key), title), make("span", "muted", place), badge));
  const lead = standing === "running" ? "until " : standing === "out-of-hours" ? "during " : "";
  if (condition) item.append(make("code", "condition", lead + condition[0], make("mark", "", condition[1]), condition[2]));
  const reason = capitalised(message.replace(ALREADY_SHOWN, "").replace(/^is outside its DURING `[^`]*`, which /, "it "));
  if (reason && !(standing === "no-room" && places.length)) item.append(make("p", "reason", ...withCode(reason)));
  if (places.length) item.append(make("ul", "refusals", ...places.map((one) => make("li", "", make("b", "", one.place), " ", ...withCode(one.message)))));
  if (share > 0) item.appendChild(make("div", "score")).style.width = `${share}%`;
  return item;
}

/** @param {Prospect} prospect */
function drawPlace({ place, metres, standing, message }) {
  const top = make("div", "top", make("b", "", place), make("span", "muted", `${metres} m`), drawBadge(standing));
  const reason = standing === "no-role" ? null : make("p", "reason", ...withCode(capitalised(message)));
  return make("li", standing === "expected" ? "running" : "", top, reason);
}

/**
 * Puts a heading before the rules of the routine, and before those of each scene.
 * @template {Verdict} T
 * @param {T[]} verdicts
 */
const withHeadings = (verdicts) => verdicts.flatMap((one, at) => (one.scope && one.scope !== verdicts[at - 1]?.scope ? [one.scope, one] : [one]));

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
  const rest = verdicts.filter(({ standing }) => standing === "other-state" || standing === "other-task");
  const isStuck = rules.length > 0 && rest.length === rules.length;
  setText(byId("why-note"), isStuck ? "No rule is for the state that it is in." : note());
  fill(byId("why-rules"), withHeadings(verdicts.filter((verdict) => !rest.includes(verdict))), drawVerdict);
  byId("why-rest").hidden = rest.length === 0;
  setText(find("#why-rest summary", HTMLElement), `${rest.length} ${rest.length === 1 ? "rule" : "rules"} for other states${rest.some(({ standing }) => standing === "other-task") ? " and tasks" : ""}`);
  fill(find("#why-rest ol", HTMLElement), withHeadings(rest), drawVerdict);
  const { places = [], morePlaces = 0 } = state.frame?.why ?? {};
  byId("why-places").hidden = places.length === 0;
  setText(find("#why-places summary", HTMLElement), morePlaces ? `The nearest ${places.length} of ${places.length + morePlaces} places` : "Every place, the nearest first");
  fill(find("#why-places ol", HTMLElement), places.map((one) => ({ ...one, metres: Math.round(one.metres) })), drawPlace);
  if (explained !== state.actor && rules.some(({ key, standing }) => standing === "running" && key === chosenActor()?.rule)) {
    explained = state.actor;
    [...document.querySelectorAll("#why-rules > li.running")].at(-1)?.scrollIntoView({ block: "center" });
  }
});
