// Does to the scene what a game might.

import { byId, fill, fillOptions, find, make, setText, withCode } from "./dom.js";
import { secondsUntil, when } from "./hours.js";
import { ask, chosenActor, cursor, messageOf, on, renew, say, seek, state } from "./store.js";

const location = find("#meddle-location", HTMLSelectElement);
const [fact, tags] = [find("#raise", HTMLInputElement), find("#tags", HTMLInputElement)];
const [routine, hour] = [find("#meddle-routine", HTMLSelectElement), find("#hour", HTMLInputElement)];

const chosenLocation = () => state.frame?.locations.find(({ name }) => name === location.value);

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
  const name = fact.value.split(/[^\p{L}\p{N}_]/u).find(Boolean)?.toLowerCase();
  const isOfTheRoutine = state.outline?.words?.routineFacts.some(([script, known]) => script === chosenActor()?.routine?.script && known.toLowerCase() === name);
  /** @type {Record<string, string | null>} */
  const holder = isOfTheRoutine ? { actor: state.actor } : location.value ? { location: location.value } : {};
  void meddle({ [event.submitter?.id === "meddle-consume" ? "consume" : "raise"]: fact.value, ...holder });
});
byId("meddle-suspend").addEventListener("click", () => meddle({ [chosenActor()?.routine?.isSuspended ? "resume" : "suspend"]: state.actor }));
byId("meddle-sight").addEventListener("click", () => meddle({ [chosenActor()?.life?.isUnseen ? "seen" : "unseen"]: state.actor }));
byId("meddle-hold").addEventListener("click", () => meddle({ [chosenLocation()?.isHeld ? "release" : "hold"]: location.value }));
routine.addEventListener("change", () => {
  routine.blur();
  void meddle(routine.value ? { give: state.actor, routine: routine.value } : { end_routine: state.actor });
});
byId("day-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const [hours, minutes] = hour.value.split(":").map(Number);
  const skip = secondsUntil(cursor().time, hours + minutes / 60).toFixed(3);
  void meddle(event.submitter?.id === "meddle-clock" ? { set_time: hour.value } : { skip });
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
  fill(routine, ["", ...(words?.routines ?? [])], (name) => new Option(name ? `Routine: ${name}` : "No routine", name));
  fill(byId("meddlings"), done, ({ time, text }) => make("li", "", make("time", "", when(time)), text));
  byId("undo").toggleAttribute("disabled", done.length === 0);
});

on(["frame"], () => {
  const [actor, locations] = [chosenActor(), state.frame?.locations ?? []];
  fillOptions(location, locations.map(({ name }) => name));
  setText(byId("meddle-who"), actor?.name ?? "No actor is chosen");
  setText(byId("meddle-suspend"), actor?.routine?.isSuspended ? "Resume routine" : "Suspend routine");
  setText(byId("meddle-sight"), actor?.life?.isUnseen ? "Bring into sight" : "Put out of sight");
  setText(byId("meddle-hold"), chosenLocation()?.isHeld ? "Release" : "Hold");
  if (document.activeElement !== routine) routine.value = actor?.routine?.script ?? "";
  byId("guest-form").hidden = location.disabled = locations.length === 0;
  const played = actor?.doing?.isPlayedByTheGame;
  const ofScenes = { fail: played, finish: played, remove: actor?.part, despawn: actor, stop: chosenLocation()?.script };
  const needs = { ...ofScenes, suspend: actor?.routine, sight: actor, routine: actor, hold: chosenLocation() };
  for (const [deed, need] of Object.entries(needs)) byId(`meddle-${deed}`).toggleAttribute("disabled", !need);
});

on(["choice"], () => (location.value = chosenActor()?.part?.location ?? location.value));
