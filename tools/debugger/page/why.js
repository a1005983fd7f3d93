// "Why not?": how each of the chosen actor's rules stands.

import { button, byId, fill, find, make, setText, withCode } from "./dom.js";
import { chosenActor, on, state } from "./store.js";
import { showRule } from "./table.js";

/** @import { Prospect, Verdict } from "./shapes.d.ts" */

/** @type {Record<string, string | undefined>} */
const BADGES = { fails: "does not match", chosen: "fired" };
/** These say what the actor does, and so come first. */
const ANSWERS = ["running", "chosen", "set-aside"];

/** @param {string} standing */
const drawBadge = (standing) => make("span", "badge", BADGES[standing] ?? standing.replaceAll("-", " "));

/** The start of a message, as far as the badge and the marked part say the same. */
const ALREADY_SHOWN = /^(is running, and goes on since )?`[^`]*` is (false$|false: |false, and (?=has a fault)|(?=false with))|^(is running|matches|is for another state|has just been chosen)$|^(matche[sd]|is running|has just been chosen), with /;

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
  if (frame?.why?.isAtChoice) return `This is how the rules stood as ${actor} chose.`;
  return frame?.why?.free ?? (frame?.isBetweenRules ? "More happens at this instant. This is how the rules stand after it." : "");
}

/** @param {Verdict} verdict */
const isForLater = ({ standing }) => standing === "other-state" || standing === "other-task";

/** @type {string | null} */
let explained = null;

/** @type {(id: string, verdicts: (Verdict & { share: number })[], what: string) => void} */
function fold(id, verdicts, what) {
  byId(id).hidden = verdicts.length === 0;
  setText(find(`#${id} summary`, HTMLElement), `${verdicts.length} ${what.replace("rules", verdicts.length === 1 ? "rule" : "rules")}`);
  fill(find(`#${id} ol`, HTMLElement), withHeadings(verdicts), drawVerdict);
}

on(["frame"], () => {
  if (state.panel !== "why") return;
  const rules = state.frame?.why?.rules ?? [];
  const best = Math.max(...rules.map(({ score }) => score ?? 0));
  const verdicts = rules.map((rule) => ({ ...rule, share: best > 0 ? Math.round((100 * (rule.score ?? 0)) / best) : 0 }));
  const rest = verdicts.filter(isForLater);
  const rivals = verdicts.filter(({ hasLost }) => hasLost).sort((one, other) => other.share - one.share);
  const answer = [...verdicts.filter(({ standing }) => ANSWERS.includes(standing)).reverse(), ...rivals];
  const others = verdicts.filter((one) => !rest.includes(one) && !answer.includes(one));
  const isBeside = (/** @type {Verdict} */ one) => one.isIncluded && one.standing === "fails" && rules.some((rule) => !rule.isIncluded);
  const isStuck = rules.length > 0 && rest.length === rules.length;
  const remark = isStuck ? "No rule is for the state that it is in." : note();
  fill(byId("why-note"), remark ? [remark] : [], (text) => make("span", "", ...withCode(text)));
  fill(byId("why-rules"), [...answer, ...withHeadings(others.filter((one) => !isBeside(one)))], drawVerdict);
  fold("why-included", others.filter(isBeside), "included rules with no match");
  fold("why-rest", rest, `rules for other states${rest.some(({ standing }) => standing === "other-task") ? " and tasks" : ""}`);
  const { places = [], morePlaces = 0 } = state.frame?.why ?? {};
  byId("why-places").hidden = places.length === 0;
  setText(find("#why-places summary", HTMLElement), morePlaces ? `The nearest ${places.length} of ${places.length + morePlaces} places` : "Every place, the nearest first");
  fill(find("#why-places ol", HTMLElement), places.map((one) => ({ ...one, metres: Math.round(one.metres) })), drawPlace);
  if (explained !== state.actor) byId("why").scrollTop = 0;
  explained = state.actor;
});
