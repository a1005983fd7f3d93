// The strip that lists errors, warnings and remarks.

import { button, byId, fill, make, sentences, withCode } from "./dom.js";
import { on, seekSource, state } from "./store.js";
import { showProblem } from "./table.js";

/** @type {(count: number, thing: string) => string} */
const counted = (count, thing) => (count ? `${count} ${thing}${count === 1 ? "" : "s"}` : "");

on(["outline"], () => {
  if (!state.outline) return;
  const { problems, remarks, isBroken, run } = state.outline;
  const errors = problems.filter((problem) => problem.isError).length;
  const totals = [counted(errors, "error"), counted(problems.length - errors, "warning"), counted(remarks.length, "note")];
  const meanwhile = run ? ". The last good save keeps playing." : ". The scene starts when you save a script that compiles.";
  const summary = totals.filter(Boolean).join(", ") + (isBroken ? meanwhile : "");
  const strip = byId("problems");
  strip.hidden = !summary;
  strip.classList.toggle("bad", isBroken);
  fill(strip, [{ summary, problems, remarks }], () => {
    const found = problems.map((problem) => {
      const message = withCode(sentences(problem));
      const show = () => (showProblem(problem), seekSource({ ...problem, row: problem.row ?? 0 }));
      return make("li", "", button("link", show, problem.place), ...message);
    });
    const notes = remarks.map((remark) => make("li", "", ...withCode(remark)));
    const details = make("details", "", make("summary", "", summary), make("ul", "", ...found, ...notes));
    details.open = isBroken || found.length + notes.length < 3;
    return details;
  });
});
