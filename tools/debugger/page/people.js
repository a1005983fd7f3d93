// Where everyone is going and why, the chosen actor's stack, and how the stage's expectations fare.

import { button, byId, fill, make, setText, swatch, withCode } from "./dom.js";
import { fullyWhen, lives, when } from "./hours.js";
import { placeColour, whereabouts } from "./places.js";
import { choose, on, say, seek, setPlaying, state } from "./store.js";
import { showRule } from "./table.js";

/** @import { Expectation, Life, Step, Task } from "./shapes.d.ts" */

const MOST_PEOPLE = 300;
const MOST_OUTCOMES = 14;
const DEEPEST_SHOWN = 12;

/** @param {number} time */
function goTo(time) {
  setPlaying(false);
  seek({ time });
}

/** @param {{ name: string, life: Life, colour: string, isChosen: boolean }} person */
function drawPerson({ name, life, colour, isChosen }) {
  const dot = swatch(colour);
  dot.classList.toggle("hollow", life.pastime !== "at");
  const where = make("span", "", dot, whereabouts(life), life.isUnseen ? make("span", "muted", " (unseen)") : null);
  const row = button("link", () => choose(name), make("span", "name", name), where, make("span", "muted", life.reason));
  return make("li", isChosen ? "chosen" : "", row);
}

/** @param {Expectation} expectation */
function drawExpectation({ when: hours, that, outcomes }) {
  const unmet = outcomes.filter(({ shortfall }) => shortfall !== null);
  const shown = outcomes.length > MOST_OUTCOMES && unmet.length ? unmet : outcomes;
  const days = shown.slice(0, MOST_OUTCOMES).map(({ time, day, shortfall }) => {
    const show = () => {
      goTo(time);
      if (shortfall !== null) say(`Unmet: ${shortfall}`, true);
    };
    return Object.assign(button(shortfall === null ? "met" : "unmet", show, `Day ${day} ${shortfall === null ? "met" : "unmet"}`), { title: shortfall ?? "" });
  });
  const reason = unmet.length ? make("p", "reason", ...withCode(unmet[0].shortfall ?? "")) : null;
  const top = make("div", "top", make("span", "", hours), ...(days.length ? days : [make("span", "muted", "not checked so far")]));
  return make("li", "", top, make("code", "", that), reason);
}

/** @param {Task} task */
function drawTask({ key, title, scene, progress, isPaused, since, passedOver, depth, steps }) {
  const fired = since === null ? null : Object.assign(button("link muted", () => goTo(since), `since ${when(since)}`), { title: fullyWhen(since) });
  const how = Object.assign(make("span", "how", progress), { title: scene === null ? "A rule of the routine" : `A rule of the scene at ${scene}` });
  const top = make("div", "top", button("link name", () => showRule(key), title), how, isPaused ? make("span", "badge", "paused") : null, fired);
  const item = make("li", isPaused ? "paused" : "", top, steps.length ? drawPlan(steps) : null, ...passedOver.slice(0, 3).map((text) => make("p", "muted", text)));
  item.style.marginLeft = `${Math.min(depth, DEEPEST_SHOWN) * 12}px`;
  item.ariaLevel = String(depth + 1);
  return item;
}

/** @param {Step[]} steps */
function drawPlan(steps) {
  const total = Math.round(steps.reduce((sum, { cost }) => sum + cost, 0) * 1000) / 1000;
  const drawn = steps.map(({ key, title, cost, stage }) => button(`link ${stage}`, () => showRule(key), title, " ", make("span", "cost", String(cost))));
  return make("div", "plan", ...drawn, make("span", "muted", `${total} in all`));
}

on(["frame"], () => fill(byId("stack"), state.frame?.stack ?? [], drawTask));

on(["frame"], () => {
  if (state.panel !== "people") return;
  const people = (state.frame?.actors ?? []).flatMap(({ name, life }) => (life ? [{ name, life, colour: placeColour(life.place), isChosen: name === state.actor }] : []));
  fill(byId("people-rows"), people.slice(0, MOST_PEOPLE), drawPerson);
  setText(byId("people-note"), people.length > MOST_PEOPLE ? `And ${people.length - MOST_PEOPLE} more.` : people.length ? "" : "Nobody is in the world just now.");
});

on(["outline"], () => {
  const expectations = lives()?.expectations ?? [];
  const unmet = expectations.filter(({ outcomes }) => outcomes.some(({ shortfall }) => shortfall !== null)).length;
  const run = state.outline?.run;
  const upTo = run && run.known < run.end ? ` up to ${fullyWhen(run.known).toLowerCase()}` : "";
  byId("expectations").hidden = expectations.length === 0;
  byId("expectations").classList.toggle("bad", unmet > 0);
  setText(byId("expectation-count"), `${expectations.length} ${expectations.length === 1 ? "expectation" : "expectations"}, ${unmet || "none"} unmet${upTo}`);
  fill(byId("expectation-rows"), expectations, drawExpectation);
});
