// Starts the page, and notices what happens on the server.

import { followRules } from "./breaks.js";
import { byId, find, setText, withCode } from "./dom.js";
import "./editor.js";
import "./feelings.js";
import "./finding.js";
import "./history.js";
import { lives } from "./hours.js";
import "./inspector.js";
import "./lanes.js";
import "./map.js";
import "./needs.js";
import "./problems.js";
import "./splitters.js";
import { ask, complain, isBusy, on, renew, say, setPlaying, state } from "./store.js";
import "./transport.js";

const POLL_MILLISECONDS = 200;
const OLD_SAVE = "This moment was played before the latest save. Restart to see it under the new one.";

let hasBegun = false;
let isCutOff = false;

async function poll() {
  try {
    const revision = await ask("revision");
    if (isCutOff) say("");
    isCutOff = false;
    if (revision !== state.outline?.revision && !isBusy()) renew();
  } catch (error) {
    isCutOff = true;
    complain(error);
  }
  setTimeout(poll, isCutOff ? 1000 : POLL_MILLISECONDS);
}

on(["outline"], () => {
  if (!state.outline) return;
  const { title, run } = state.outline;
  document.title = `${title} · Loiter`;
  setText(byId("title"), title);
  document.documentElement.classList.toggle("lives", lives() !== null);
  if (run && !hasBegun) {
    hasBegun = true;
    setPlaying(run.shown <= run.start && !state.outline.finding && !matchMedia("(prefers-reduced-motion: reduce)").matches);
  }
});

/** @type {number | null} */
let saves = null;
on(["outline"], () => {
  const { outline } = state;
  if (!outline) return;
  if (saves === null || outline.saves > saves) {
    const lostBreaks = followRules();
    if (saves !== null) say(outline.isBroken ? "" : outline.news + lostBreaks);
  }
  saves = outline.saves;
});

let shownNotice = "";
on(["notice", "frame"], () => {
  const { outline, frame, notice } = state;
  const isOld = outline?.kind === "stage" && frame !== null && frame.edition < outline.editions - 1;
  const text = notice.text || (isOld ? OLD_SAVE : "");
  if (text === shownNotice) return;
  const element = byId("notice");
  element.replaceChildren(...withCode(text));
  element.classList.toggle("bad", notice.isBad);
  element.title = shownNotice = text;
});

byId("help").addEventListener("click", () => find("#keys", HTMLDialogElement).showModal());
void poll();
