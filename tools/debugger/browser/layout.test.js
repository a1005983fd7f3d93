// The page can be read on a small screen, however many actors there are.

import assert from "node:assert/strict";
import { test } from "node:test";
import { desk, press, sees, shipped } from "./desk.js";

/** @import { Page } from "playwright-core" */

/**
 * Waits until the map names this, and gives all that it names.
 * @type {(page: Page, name: string) => Promise<string[]>}
 */
async function onTheMap(page, name) {
  const map = page.locator(`#map[aria-description*="${name}"]`);
  return (await map.getAttribute("aria-description"))?.replace("Shows ", "").split(", ") ?? [];
}

for (const name of ["town", "village"]) {
  test(`the fitted ${name} names every place, and the page is no wider than the screen`, async (context) => {
    const page = await desk(context).debugSmall(shipped(name));
    await page.locator("#meddle-location option").first().waitFor({ state: "attached" });
    const places = await page.locator("#meddle-location option").allTextContents();
    assert.deepEqual((await onTheMap(page, places[0])).sort(), places.sort());
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 1280);
  });
}

test("lanes can be searched, the map follows the chosen actor, and a capital F fits it", async (context) => {
  const page = await desk(context).debugSmall(shipped("village"));
  const last = (await page.locator("#actor option").last().textContent()) ?? "";
  await page.fill("#lane-search", last);
  await page.locator("#lanes canvas").click({ position: { x: 40, y: 28 } });
  assert.equal(await page.inputValue("#actor"), last);
  for (let times = 0; times < 6; times++) await page.click("#map-in");
  await page.selectOption("#actor", last);
  for (const hour of [1, 2, 3, 4, 5, 6]) {
    const before = await page.textContent("#day-clock");
    await press(page, ")");
    await page.locator("#day-clock", { hasNotText: before ?? "" }).waitFor();
    assert.ok((await onTheMap(page, last)).length < 8, `hour ${hour}`);
  }
  await press(page, "Shift+F");
  for (const place of await page.locator("#meddle-location option").allTextContents()) await onTheMap(page, place);
});

test("Why not? leads with the choice, and folds included rules away", async (context) => {
  const page = await desk(context, {
    "a.rules": "include base\nRule fight:\n  Action: fight\n  Score: 0.1 + 0.2\nRule flee:\n  Action: flee(1 / 3, \"0.123456789\")\n  Score: 0.9\n",
    "base.rules": "Rule late:\n  Pre: .now > 500\n  Action: yawn\n",
  }).debugSmall("a.rules");
  await press(page, "]");
  await sees(page, "#why-included summary", "1 included rule with no match");
  assert.deepEqual(await page.locator("#why-rules .link").allTextContents(), ["flee", "fight"]);
  await sees(page, "#why li.matches", "Score 0.3, but lost to “flee”");
  assert.equal(await page.textContent("#doing"), 'flee(0.333, "0.123456789")');
});

test("an emotion keeps its colour and has a strip of its own", async (context) => {
  const page = await desk(context, {
    "a.rules": "Rule idle:\n  Action: idle\ngoal win(who) = 1\n",
    "a.stage.toml": `scripts = ["a.rules"]\nseconds = 600\nlocation = [{ name = "inn" }]\nactor = [{ name = "ana" }]
event = [{ time = 0, appraise = "win(ana)", congruence = 0.4 }, { time = 1, appraise = "win(ana)", congruence = -0.4 }, { time = 590, appraise = "win(ana)", congruence = -0.4 }]\n`,
  }).debugSmall("a.stage.toml");
  const colourOfFear = async () => {
    const row = (await page.locator("#feelings figcaption > span").allTextContents()).findIndex((text) => text.startsWith("fear"));
    return page.locator("#feelings canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas, y) => {
      const line = new Uint32Array(canvas.getContext("2d")?.getImageData(0, y, canvas.width, 1).data.buffer ?? new ArrayBuffer(0));
      const solid = [...line].filter((pixel) => pixel >>> 24 === 255).sort();
      return solid[solid.length >> 1];
    }, 16 + row * 18 + 16);
  };
  await press(page, "]");
  await sees(page, "#feelings", /hope.*fear|fear.*hope/);
  const early = await colourOfFear();
  await press(page, "End");
  await page.locator("#feelings", { hasNotText: "hope" }).waitFor();
  assert.ok(early);
  assert.equal(await colourOfFear(), early);
});
