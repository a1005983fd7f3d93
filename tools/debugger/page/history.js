// Takes changes to the run back, and makes them again.

import { byId } from "./dom.js";
import { ask, complain, on, renew, say, state } from "./store.js";

/** @param {"undo" | "redo"} way */
function turn(way) {
  ask(way).then((words) => {
    byId("meddle-error").replaceChildren();
    say(`${way === "undo" ? "Taken back" : "Made again"}: ${words}.`);
    renew();
  }, complain);
}

for (const [way, verb, keys] of /** @type {const} */ ([["undo", "Take back", "Ctrl+Z"], ["redo", "Make again", "Ctrl+Shift+Z"]])) {
  byId(way).addEventListener("click", () => turn(way));
  on(["outline"], () => {
    const words = state.outline?.[way];
    byId(way).hidden = state.outline?.kind === "recording";
    byId(way).toggleAttribute("disabled", !words);
    byId(way).title = words ? `${verb} ${words} (${keys})` : "";
  });
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input:not([type=range]), #writing *");
  if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  byId(event.shiftKey ? "redo" : "undo").click();
});
