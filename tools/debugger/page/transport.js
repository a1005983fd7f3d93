// Playing, stepping and scrubbing, by button and by key.

import { button, byId, clamp, clock, fill, find, setText } from "./dom.js";
import { dayLength, fullyWhen, lives } from "./hours.js";
import { memory, remember } from "./memory.js";
import { roll } from "./roll.js";
import { ask, choose, complain, cursor, isBusy, move, on, renew, say, seek, setPlaying, state } from "./store.js";

const SECOND = 1e6;
/** The map glides between frames, so they need not come as often as it is drawn. */
const FRAME_MILLISECONDS = 45;

const speed = find("#speed", HTMLSelectElement);
const scrubber = find("#scrubber", HTMLInputElement);
const seed = find("#seed", HTMLInputElement);
let advancedAt = 0;
let isScrubbing = false;

function isAtEnd() {
  const run = state.outline?.run;
  return !run || (cursor().time >= run.end && typeof cursor().entry !== "number");
}

/** @param {number} now */
function advance(now) {
  requestAnimationFrame(advance);
  if (!state.isPlaying || isScrubbing) advancedAt = now;
  if (isBusy() || now - advancedAt < FRAME_MILLISECONDS) return;
  if (isAtEnd()) {
    setPlaying(false);
    const { kind, run } = state.outline ?? {};
    if (run?.stopped) say(`It cannot go on: ${run.stopped}`, true);
    else say(kind === "stage" ? "The stage ends here. Play to go on." : "The run ends here.");
    return;
  }
  const elapsed = Math.min(now - advancedAt, 1000) * 1000 * Number(speed.value);
  const breaks = { rules: [...state.ruleBreaks.keys()], facts: [...state.factBreaks] };
  advancedAt = now;
  move({ by: "playing", to: Math.round(cursor().time + elapsed), breaks });
}

async function toggle() {
  if (!state.outline?.run) return;
  if (!state.isPlaying && isAtEnd()) {
    if (state.outline.kind === "stage" && !state.outline.run.stopped) {
      await ask("playOn").catch(complain);
      renew();
    } else seek({ time: 0 });
  }
  say("");
  setPlaying(!state.isPlaying);
}

/**
 * @param {boolean} back
 * @param {string | null} actor
 */
function step(back, actor) {
  setPlaying(false);
  move({ by: "rule", back, actor });
}

/** @param {number} by */
function changeSpeed(by) {
  speed.selectedIndex = clamp(speed.selectedIndex + by, 0, speed.length - 1);
  remember({ speed: speed.value });
}

/** @param {number} by */
function chooseNext(by) {
  const at = roll.indexOf(state.actor ?? "");
  choose(roll.at(((at < 0 ? Math.min(0, -by) : at) + by) % roll.length) ?? null);
}

/** @type {Record<string, ((event: KeyboardEvent) => unknown) | undefined>} */
const KEYS = {
  " ": toggle,
  ",": () => step(true, null),
  ".": () => step(false, null),
  "<": () => step(true, state.actor),
  ">": () => step(false, state.actor),
  ArrowLeft: ({ shiftKey }) => seek({ time: cursor().time - (shiftKey ? 10 : 1) * SECOND }),
  ArrowRight: ({ shiftKey }) => seek({ time: cursor().time + (shiftKey ? 10 : 1) * SECOND }),
  Home: () => seek({ time: 0 }),
  End: () => seek({ time: state.outline?.run?.end ?? 0 }),
  "-": () => changeSpeed(-1),
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "[": () => chooseNext(-1),
  "]": () => chooseNext(1),
  Escape: () => choose(null),
  1: () => byId("tab-why").click(),
  2: () => byId("tab-facts").click(),
  3: () => byId("tab-story").click(),
  4: () => byId("tab-meddle").click(),
  5: () => lives() && byId("tab-people").click(),
  d: () => lives() && find("#view-tabs [aria-selected=false]", HTMLElement).click(),
  "(": () => lives() && seek({ time: cursor().time - dayLength(cursor().time) / 24 }),
  ")": () => lives() && seek({ time: cursor().time + dayLength(cursor().time) / 24 }),
  e: () => byId("edit").click(),
  f: () => byId("map-fit").click(),
  "?": () => byId("help").click(),
};

/** @param {KeyboardEvent} event */
function isForItsTarget({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target instanceof HTMLInputElement && target.type !== "range") return key !== " " || target.value !== "";
  if (target.closest("dialog, #writing")) return true;
  if (target.matches("select")) return !" ,.<>[]()".includes(key);
  if (target.matches("#sheet")) return key.startsWith("Arrow");
  return key === " " && target.matches("button, summary");
}

document.addEventListener("keydown", (event) => {
  const act = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  // AltGr, which types brackets on many keyboards, shows as Ctrl and Alt together.
  const isShortcut = event.metaKey || event.ctrlKey !== (event.altKey && !"[]".includes(event.key));
  if (!act || event.defaultPrevented || (isShortcut && !event.getModifierState("AltGraph")) || isForItsTarget(event)) return;
  event.preventDefault();
  act(event);
});

// A button that was clicked lets go of the focus, so that Space still plays and pauses.
document.addEventListener("click", ({ target, detail }) => {
  if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
});

// So does a field in which Enter or Escape is pressed, unless a form has still to say whether it will do.
document.addEventListener("keydown", ({ target, key }) => {
  if (target instanceof HTMLInputElement && (key === "Escape" || (key === "Enter" && !target.form))) target.blur();
});

speed.addEventListener("change", () => remember({ speed: speed.value }));
byId("play").addEventListener("click", toggle);
byId("rewind").addEventListener("click", () => seek({ time: 0 }));
byId("back").addEventListener("click", () => step(true, null));
byId("step").addEventListener("click", () => step(false, null));
scrubber.addEventListener("input", () => seek({ time: scrubber.valueAsNumber }));
scrubber.addEventListener("pointerdown", () => (isScrubbing = true));
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => (isScrubbing = false));

byId("restart").addEventListener("submit", (event) => {
  event.preventDefault();
  ask("restart", { seed: seed.value === state.outline?.seed ? null : seed.value }).then(() => {
    seed.blur();
    seek({ time: 0 });
    renew();
  }, complain);
});

on(["playing"], () => {
  byId("play").classList.toggle("playing", state.isPlaying);
  byId("play").ariaLabel = state.isPlaying ? "Pause" : "Play";
});

on(["frame"], () => {
  setText(byId("clock"), clock(state.frame?.at.time ?? 0));
  setText(byId("day-clock"), fullyWhen(state.frame?.at.time ?? 0));
  if (!isScrubbing) scrubber.valueAsNumber = cursor().time;
  if (!state.isPlaying) scrubber.ariaValueText = fullyWhen(cursor().time);
});

on(["outline"], () => {
  const run = state.outline?.run;
  byId("restart").hidden = !run || state.outline?.kind !== "stage";
  for (const id of ["rewind", "back", "play", "step", "scrubber"]) byId(id).toggleAttribute("disabled", !run);
  if (!run) return;
  if (document.activeElement !== seed) seed.value = state.outline?.seed ?? "";
  [scrubber.min, scrubber.max] = [String(run.start), String(run.end)];
  setText(byId("length"), run.lives ? fullyWhen(run.end) : clock(run.end).slice(0, -2));
  if (run.lives && !speed.querySelector("[value='120']")) speed.append(new Option("120×", "120"));
  if (speed.querySelector(`[value='${memory.speed}']`)) speed.value = memory.speed;
  const marks = run.marks.map((mark) => ({ ...mark, share: (mark.time - run.start) / (run.end - run.start || 1) }));
  fill(byId("marks"), marks, ({ time, text, kind, share }) => {
    const mark = button(kind, () => seek({ time }));
    mark.style.left = `${100 * share}%`;
    mark.title = mark.ariaLabel = `${fullyWhen(time)} ${text}`;
    return mark;
  });
});

requestAnimationFrame(advance);
