// Does to the scene what a game might.

import { byId, clock, fill, fillOptions, find, make, setText, withCode } from "./dom.js";
import { ask, chosenActor, cursor, messageOf, on, renew, say, seek, state } from "./store.js";

const location = find("#meddle-location", HTMLSelectElement);
const [fact, tags] = [find("#raise", HTMLInputElement), find("#tags", HTMLInputElement)];

/**
 * @param {"meddle" | "guest" | "undo"} question
 * @param {object} [details]
 */
async function send(question, details) {
  try {
    await ask(question, details);
    byId("meddle-error").replaceChildren();
    if (!state.isPlaying) seek({ time: cursor().time });
    say(question === "undo" ? "Taken back." : "Done. The run now goes another way from here.");
    renew();
  } catch (error) {
    byId("meddle-error").replaceChildren(...withCode(messageOf(error)));
  }
}

/** @param {Record<string, string | null>} event The keys of a stage's `[[event]]`. */
const meddle = (event) => send("meddle", { time: cursor().time, event });

for (const deed of ["fail", "finish", "remove", "despawn"]) {
  byId(`meddle-${deed}`).addEventListener("click", () => meddle({ [deed]: state.actor }));
}
byId("meddle-stop").addEventListener("click", () => meddle({ stop: location.value }));
byId("undo").addEventListener("click", () => send("undo"));
byId("raise-form").addEventListener("submit", (event) => {
  event.preventDefault();
  void meddle({ [event.submitter?.id === "meddle-consume" ? "consume" : "raise"]: fact.value, location: location.value });
});
byId("guest-form").addEventListener("submit", (event) => {
  event.preventDefault();
  void send("guest", { time: cursor().time, location: location.value, tags: tags.value.split(/[\s,]+/).filter(Boolean) });
});

on(["outline"], () => {
  const { kind, words, run } = state.outline ?? {};
  const done = run?.marks.filter((mark) => mark.kind === "meddling") ?? [];
  byId("meddling").hidden = kind === "recording" || !run;
  setText(byId("meddle-note"), kind === "recording" ? "A recording plays as the game played it." : "What you do here happens at the moment that is shown.");
  fillOptions(byId("raisable"), words?.raisable ?? []);
  fillOptions(byId("tag-names"), words?.tags ?? []);
  fill(byId("meddlings"), done, ({ time, text }) => make("li", "", make("time", "", clock(time)), text));
  byId("undo").toggleAttribute("disabled", done.length === 0);
});

on(["frame"], () => {
  const [actor, locations] = [chosenActor(), state.frame?.locations ?? []];
  fillOptions(location, locations.map(({ name }) => name));
  setText(byId("meddle-who"), actor?.name ?? "No actor is chosen");
  const scene = locations.find(({ name }) => name === location.value)?.script;
  const needs = { fail: actor?.doing, finish: actor?.doing, remove: actor?.part, despawn: actor, stop: scene };
  for (const [deed, need] of Object.entries(needs)) byId(`meddle-${deed}`).toggleAttribute("disabled", !need);
});

on(["choice"], () => (location.value = chosenActor()?.part?.location ?? location.value));
