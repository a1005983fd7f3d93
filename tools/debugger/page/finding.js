// For a run that `loiter verify` saved: what it shows and where, and the other runs of its folder.

import { button, byId, fill, fillOptions, find, make, withCode } from "./dom.js";
import { memory, remember } from "./memory.js";
import { announce, ask, choose, complain, on, renew, seek, setPlaying, state } from "./store.js";
import { showRule } from "./table.js";

const runs = find("#runs", HTMLSelectElement);
let isRuleDue = false;

function goThere() {
  const finding = state.outline?.finding;
  if (!finding) return;
  isRuleDue = true;
  setPlaying(false);
  seek({ time: finding.time });
  choose(finding.actor);
}

runs.addEventListener("change", () => ask("open", { run: runs.selectedIndex }).then(renew, complain));

on(["outline"], () => {
  if (!state.outline) return;
  const { finding, title, runs: all } = state.outline;
  fillOptions(runs, all);
  [runs.value, runs.hidden, byId("title").hidden] = [title, all.length < 2, all.length > 1];
  byId("finding").hidden = !finding;
  fill(byId("finding"), finding ? [finding.says] : [], (says) => make("span", "", button("link", goThere, "Verify found"), " ", ...withCode(says)));
  if (memory.run === title) return;
  // Each run has keys of its own for its rules.
  state.ruleBreaks.clear();
  announce("breaks");
  remember({ run: title });
  goThere();
});

on(["frame"], () => {
  const { outline, frame } = state;
  if (!isRuleDue || frame?.at.time !== outline?.finding?.time) return;
  isRuleDue = false;
  showRule(outline?.finding?.rule ?? null);
});
