// The chosen actor, the panels beneath it, and the story.

import { button, byId, fill, find, make, markTab, rove, setText } from "./dom.js";
import "./facts.js";
import { fullyWhen, lives, when } from "./hours.js";
import "./meddle.js";
import "./people.js";
import { whereabouts } from "./places.js";
import { inOrder } from "./roll.js";
import { choose, chosenActor, on, refresh, seek, setPlaying, state } from "./store.js";
import "./why.js";

/** @import { Panel } from "./shapes.d.ts" */

/** @type {Panel[]} */
const PANELS = ["why", "facts", "story", "meddle", "people"];
const picker = find("#actor", HTMLSelectElement);

/** @param {Panel} panel */
function open(panel) {
  state.panel = panel;
  markTab(byId("panels"), PANELS.indexOf(panel));
  for (const one of PANELS) byId(one).hidden = one !== panel;
  refresh();
}

for (const panel of PANELS) byId(`tab-${panel}`).addEventListener("click", () => open(panel));
rove(byId("panels"), ["ArrowLeft", "ArrowRight"], (tab) => tab.click());
picker.addEventListener("change", () => choose(picker.value || null));
open("why");

on(["outline"], () => {
  const [tab, hasLives] = [byId("tab-people"), lives() !== null];
  if (tab.hidden !== hasLives) return;
  tab.hidden = !hasLives;
  if (hasLives && !state.actor) open("people");
  if (!hasLives && state.panel === "people") open("why");
});

on(["outline", "choice"], () => {
  fill(picker, ["", ...inOrder(state.outline?.run?.actors ?? [])], (name) => new Option(name || "Choose an actor", name));
  picker.value = state.actor ?? "";
});

on(["frame"], () => {
  const actor = chosenActor();
  const { role, location, state: actorState } = actor?.part ?? {};
  const part = actor?.part ? `${role} at ${location}${actorState ? ` · ${actorState}` : ""}` : actor?.routine && actor.life ? whereabouts(actor.life) : "in no scene";
  const tags = actor?.tags.length ? `Tags: ${actor.tags.join(", ")}` : "";
  setText(byId("part"), actor ? part + (actor.life?.isUnseen ? " · unseen" : "") : state.actor ? "not in the world just now" : "");
  byId("part").title = tags;
  const all = state.frame?.actors ?? [];
  const census = state.actor ? "" : `${all.length} in the world, ${all.filter((one) => one.part).length} in scenes`;
  const doing = { text: actor?.doing?.text ?? (actor?.part ? "Standing still" : tags || census), isAction: Boolean(actor?.doing) };
  fill(byId("doing"), [doing], ({ text, isAction }) => Object.assign(isAction ? make("code", "", text) : make("span", "muted", text), { title: text }));
});

on(["frame"], () => {
  fill(byId("story-rows"), state.frame?.story ?? [], ({ at, who, text, tone }) => {
    const goThere = () => {
      setPlaying(false);
      seek(at);
    };
    return make("li", tone, button("link", goThere, Object.assign(make("time", "", when(at.time)), { title: lives() ? fullyWhen(at.time) : "" }), make("span", "", who), make("span", "", text)));
  });
});
