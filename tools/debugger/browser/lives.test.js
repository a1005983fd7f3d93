// The page on a stage with lives.

import assert from "node:assert/strict";
import { test } from "node:test";
import { desk, eavesdrop, press, sees, shipped } from "./desk.js";

/** @import { Page } from "playwright-core" */

const VILLAGE = shipped("village");
/** An hour takes ten seconds, and so does the walk to the inn, which has room for one. */
const INN = {
  "eater.csv": `RULE,DURING,PRECONDITION,ACTION,INTERRUPT,COOLDOWN,OPEN_TO
answer,,bell,.wait(10),pause,1000,
eat out,8:00-20:00,".place(meal, Inn)",.visit(Inn),,,chat

DECLARE,VALUE
routine
world,bell
event,nudge
need,hunger(who) = 0.2 rising 0.05
`,
  "inn.rules": "offers meal, chat\nRole guest:\n  Max: 1\nRule eat:\n  Action: eat\n",
  "a.stage.toml": `scripts = ["."]
seconds = 240
clock = { day = 240, start = "6:00" }
location = [{ name = "boar", at = [14, 0], radius = 2, scripts = ["inn"] }]
actor = [{ name = "ana", at = [0, 0], routine = "eater" }, { name = "bo", at = [0, 0], routine = "eater" }]
event = [{ time = 60, raise = "bell" }]
expect = [{ at = "14:00", that = ".where(bo, boar)" }]
`,
};

/**
 * A point in the day view, which shows 24 hours from 6:00 beside the names.
 * @type {(row: number, hour: number) => { x: number, y: number }}
 */
const pointAt = (row, hour) => ({ x: 118 + (1308 * (hour - 6)) / 24, y: 20 + 22 * row + 11 });

/** @type {(page: Page, point: { x: number, y: number }) => Promise<number>} */
const opacityAt = (page, point) => page.locator("#lanes canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas, { x, y }) => canvas.getContext("2d")?.getImageData(x, y, 1, 1).data[3] ?? 0, point);

test("a click in the day view goes to that moment, and says who is going where and why", async (context) => {
  const page = await desk(context, INN).debug(".");
  await sees(page, "#day-clock", "Day 0, 6:00");
  await sees(page, "#people-rows li", /ana.*idle/);
  const lanes = page.locator("#lanes canvas");
  await lanes.click({ position: pointAt(0, 8.51) });
  await sees(page, "#day-clock", "Day 0, 8:3");
  await sees(page, "#people-rows li", /ana.*on the way to boar.*eat out/);
  await sees(page, "#sheet tr.chosen", /eat out.*8:00-20:00.*chat/);
  await sees(page, "#needs", "hunger 0.3");

  await lanes.click({ position: pointAt(0, 12.5) });
  await sees(page, "#stack li:not(.paused)", "answer");
  await sees(page, "#stack li.paused", /eat out.*at boar/);
  await lanes.hover({ position: pointAt(0, 10) });
  assert.equal(await lanes.getAttribute("title"), "9:00 to 20:00: ana is at boar, by “eat out”");
  // A stay is a bar, and a walk only a line.
  const aboveTheMiddle = (/** @type {number} */ hour) => opacityAt(page, { ...pointAt(0, hour), y: 24 });
  assert.deepEqual([await aboveTheMiddle(11), await aboveTheMiddle(8.5), await opacityAt(page, pointAt(0, 8.5))], [255, 0, 255]);

  await lanes.click({ position: pointAt(1, 10) });
  await press(page, "1");
  await sees(page, "#why li.no-room", "boar is full: ana is there");
  await sees(page, "#why-places li", /boar.*14 m.*full/);
  await press(page, "Home");
  await sees(page, "#why li.out-of-hours", /during 8:00-20:00.*It begins in 2 h 0 min/);
  await press(page, ")", "d");
  await sees(page, "#day-clock", "Day 0, 7:00");
  await sees(page, "#view-tabs [aria-selected=true]", "Actions");
});

test("an unmet expectation pauses it, and meddling with a life mends that", async (context) => {
  const page = await desk(context, INN).debug(".");
  await sees(page, "#expectation-count", "1 expectation, 1 unmet");
  await page.selectOption("#speed", "120");
  await page.click("#play");
  await sees(page, "#notice.bad", ".where(bo, boar)");
  await sees(page, "#day-clock", "Day 0, 14:00");

  await page.locator("#lanes canvas").click({ position: pointAt(0, 10) });
  await press(page, "4");
  await page.getByRole("button", { name: "Suspend routine" }).click();
  await sees(page, "#part", "suspended");
  await sees(page, "#meddle-suspend", "Resume routine");
  await page.fill("#raise", "nudge");
  await press(page, "Enter");
  await sees(page, "#meddlings", "raise nudge (ana)");
  await page.fill("#hour", "15:00");
  await page.getByRole("button", { name: "Skip until then" }).click();
  await sees(page, "#meddlings", /skip (49\.9|50)/);
  await page.getByRole("tab", { name: "People" }).click();
  await sees(page, "#expectation-count", "1 expectation, none unmet");
});

test("a stage without lives shows nothing of them", async (context) => {
  const page = await desk(context, { "a.rules": "Rule wave:\n  Action: wave\n" }).debug("a.rules");
  await press(page, "]", "5", "d", "4");
  await sees(page, "#doing", "wave");
  assert.equal(await page.locator(":is(.of-lives, #tab-people, #stack, #needs):visible").count(), 0);
});

test("the village can be followed to its end, and only the rows in view are asked for", async (context) => {
  const page = await desk(context).debug(VILLAGE);
  await sees(page, "#place-legend", "inn");
  const end = await page.locator("#length").textContent();
  const question = await eavesdrop(page);
  await press(page, "End", "[");
  await sees(page, "#day-clock", end ?? "");
  assert.ok((await question(/"ask":"day"/)).actors.length < (await page.locator("#actor option").count()) - 1);
  await sees(page, "#needs", "hunger");
});

test("the stack is a tree with the plan's steps, and lines are shown in a translation", async (context) => {
  const files = {
    "baker.rules": `Role any:\n  Max: 1\nRule work:\n  Action: .achieve(loaf)\n  Terminate: yes
Rule buy:\n  Action: say(.line(ask(3)))\n  Add-Deferred: flour\n  Cost: 2
Rule bake:\n  Pre: flour\n  Action: bake\n  Add-Deferred: loaf\n  Cost: 0.5
Line ask:\n  Group: ask(N)\n  Text: {N} sacks\n`,
    "cs.strings.csv": "ID,SOURCE,TRANSLATION\nask,{N} sacks,{N} pytle\n",
  };
  const page = await desk(context, files).debug("baker.rules", "--language", "cs.strings.csv");
  await press(page, "Home", "]");
  await sees(page, "#stack .plan", "2.5 in all");
  await sees(page, "#stack .plan .now", "buy");
  await sees(page, "#stack [aria-level='2']", "buy");
  await sees(page, "body", "3 pytle");
});
