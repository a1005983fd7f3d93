// Does to the scene what a game might.

import { button, byId, fill, fillOptions, find, make, setText, withCode } from "./dom.js";
import { secondsUntil, when } from "./hours.js";
import { ask, chosenActor, cursor, messageOf, on, renew, say, seek, state } from "./store.js";

const location = find("#meddle-location", HTMLSelectElement);
const [fact, tags] = [find("#raise", HTMLInputElement), find("#tags", HTMLInputElement)];
const [routine, hour] = [find("#meddle-routine", HTMLSelectElement), find("#hour", HTMLInputElement)];

const chosenLocation = () => state.frame?.locations.find(({ name }) => name === location.value);

const DOUBLE_CLICK_MILLISECONDS = 500;
let isSending = false;
/** @type {{ target: Element, timeStamp: number } | null} */
let lastClick = null;

/**
 * Only one of the outcome and an error is ever shown.
 * @param {() => Promise<string>} change Gives what to say.
 */
async function send(change) {
  if (isSending) return;
  isSending = true;
  try {
    const outcome = await change();
    byId("meddle-error").replaceChildren();
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    if (!state.isPlaying) seek({ time: cursor().time });
    say(outcome);
    renew();
  } catch (error) {
    say("");
    byId("meddle-error").replaceChildren(...withCode(messageOf(error)));
    byId("meddle-error").scrollIntoView({ block: "nearest" });
  }
  isSending = false;
}

/** @param {number} time */
const done = (time) => `Done at ${when(time)}. The run goes another way from there.`;

/** @param {Record<string, string | null>} event The keys of a stage's `[[event]]`. */
const meddle = (event) => send(async () => done(await ask("meddle", { ...cursor(), event })));

// The second click of a double click is not meant.
byId("meddling").addEventListener("click", (event) => {
  const { target, detail, timeStamp } = event;
  if (detail === 0 || !(target instanceof HTMLButtonElement)) return;
  const isSecond = detail > 1 || (target === lastClick?.target && timeStamp - lastClick.timeStamp < DOUBLE_CLICK_MILLISECONDS);
  lastClick = { target, timeStamp };
  if (!isSecond) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

for (const deed of ["fail", "finish", "remove", "despawn"]) {
  byId(`meddle-${deed}`).addEventListener("click", () => meddle({ [deed]: state.actor }));
}
byId("meddle-stop").addEventListener("click", () => meddle({ stop: location.value }));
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
  const guest = { time: cursor().time, location: location.value, tags: tags.value.split(/[\s,]+/).filter(Boolean) };
  void send(async () => done(await ask("guest", guest)));
});

on(["outline"], () => {
  const { kind, words, run } = state.outline ?? {};
  const meddlings = run?.marks.map((mark, act) => ({ ...mark, act })).filter((mark) => mark.kind === "meddling") ?? [];
  byId("meddling").hidden = kind === "recording" || !run;
  setText(byId("meddle-note"), kind === "recording" ? "A recording plays as the game played it." : "What you do here happens at the moment that is shown.");
  fillOptions(byId("raisable"), words?.raisable ?? []);
  fillOptions(byId("tag-names"), words?.tags ?? []);
  fill(routine, ["", ...(words?.routines ?? [])], (name) => new Option(name ? `Routine: ${name}` : "No routine", name));
  fill(byId("meddlings"), meddlings, ({ time, text, trouble, act }) => {
    const drop = () => send(async () => `Dropped: ${await ask("drop", { act, revision: state.outline?.revision })}.`);
    const cross = Object.assign(button("link", drop, "×"), { ariaLabel: `Drop ${text}`, title: "Drop this from the run" });
    return make("li", "", cross, make("time", "", when(time)), text, trouble ? make("p", "reason", ...withCode(trouble)) : null);
  });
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
