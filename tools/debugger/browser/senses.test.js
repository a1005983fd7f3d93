// The map on a stage with walls and senses.

import { test } from "node:test";
import { desk, sees, shipped } from "./desk.js";

test("the map draws walls and paths, and the chosen thief's sight and spots", async (t) => {
  const page = await desk(t).debug(shipped("square"));
  await page.locator("#scrubber").evaluate((/** @type {HTMLInputElement} */ scrubber) => {
    scrubber.value = "65600000";
    scrubber.dispatchEvent(new Event("input"));
  });
  await sees(page, "body", "1:05.6");
  await page.selectOption("#actor", "tam");
  await page.locator('canvas[aria-description*="3 walls, 3 paths, a field of view, 60 scored spots"]').waitFor();
});
