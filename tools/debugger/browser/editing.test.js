// Editing scripts on the page of `loiter debug`.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { WELL, cell, desk, isSaved, press, retype, sees, shipped } from "./desk.js";

/** @import { Page } from "playwright-core" */

const HUM = "param pitch = 0.123456789012\n\nRule idle:\n  Action: hum($pitch)\n";

/** @type {(page: Page, text: string) => Promise<void>} */
async function append(page, text) {
  await page.locator(".cm-content").click();
  await press(page, "Control+End");
  await page.keyboard.type(text);
}

test("a table is edited cell by cell, and the scene and the file follow", async (t) => {
  const { debug, read } = desk(t, { "well.csv": WELL });
  const page = await debug("well.csv");
  await press(page, "]", "e");
  await retype(page, "C3", "wind(B)");
  await sees(page, "#doing", "wind(");
  assert.equal(read("well.csv"), WELL.replace("draw(B)", "wind(B)"));

  await retype(page, "C3", "wind(B");
  await cell(page, "C3").locator(".problem").waitFor();
  await sees(page, "#problems", "The last good save keeps playing");
  await press(page, "Control+z", "Control+z");
  await page.locator("#problems").waitFor({ state: "hidden" });
  await isSaved(page);
  assert.equal(read("well.csv"), WELL);

  await cell(page, "A2").click();
  await page.click("#add-row");
  await retype(page, "A2", "first");
  await retype(page, "C2", "yawn");
  assert.equal(read("well.csv"), WELL.replace("answer,", "first,,yawn,,,\nanswer,"));
  await page.click("#forms >> text=Text");
  await sees(page, ".cm-line", "first,,yawn");
});

test("a cell offers the script's names, and Escape gives it its text back", async (t) => {
  const { debug, read } = desk(t, { "well.csv": WELL });
  const page = await debug("well.csv");
  await press(page, "e");
  await cell(page, "B4").click();
  await page.keyboard.type("!us");
  await page.locator(".cm-completionLabel", { hasText: "using" }).click();
  await sees(page, ".cm-content", "!using");
  await isSaved(page);
  await press(page, "Escape");
  await page.locator(".cm-content").waitFor({ state: "detached" });
  await isSaved(page);
  assert.equal(read("well.csv"), WELL);
});

test("a text has completion and underlined errors, and its keys do not steer the run", async (t) => {
  const { debug, read } = desk(t, { "hum.rules": HUM });
  const page = await debug("hum.rules");
  await press(page, "e");
  await append(page, "  Pre: .anyO");
  await sees(page, ".cm-completionLabel", ".anyOther");
  await sees(page, ".cm-lintRange-error", ".anyO");
  assert.equal(read("hum.rules"), `${HUM}  Pre: .anyO`);
  assert.equal(await page.getAttribute("#play", "aria-label"), "Play");
});

test("a file that has changed on disk is followed, and is never overwritten", async (t) => {
  const { debug, read, write, cwd } = desk(t, { "hum.rules": HUM });
  const page = await debug("hum.rules");
  await press(page, "e");
  write("hum.rules", `# From elsewhere.\n${HUM}`);
  await sees(page, ".cm-line", "From elsewhere");

  // While a spreadsheet program's mark is there, the edit waits. So the other save is sure to come first.
  write("~$hum.rules", "");
  await append(page, "# Mine.");
  await sees(page, "#trouble", "has the file open");
  write("hum.rules", `# Theirs.\n${HUM}`);
  fs.rmSync(`${cwd}/~$hum.rules`);
  await press(page, "Control+s");
  await sees(page, "#trouble", "changed elsewhere");
  await sees(page, ".cm-line", "# Mine.");
  assert.equal(read("hum.rules"), `# Theirs.\n${HUM}`);
  await page.click("#drop-draft");
  await sees(page, ".cm-line", "# Theirs.");
});

test("a reload in the middle of a word loses none of it", async (t) => {
  const { debug, read } = desk(t, { "hum.rules": HUM });
  const page = await debug("hum.rules");
  await press(page, "e");
  await append(page, "# Half a tho");
  await page.reload({ waitUntil: "commit" });
  await sees(page, ".cm-line", "# Half a tho");
  await isSaved(page);
  assert.equal(read("hum.rules"), `${HUM}# Half a tho`);
});

test("a workbook is edited in place, and what is typed stays text", async (t) => {
  const { debug, run, cwd } = desk(t);
  fs.copyFileSync(`${shipped("cafe")}/cafe.xlsx`, `${cwd}/cafe.xlsx`);
  const before = run("convert", "cafe.xlsx");
  const page = await debug("cafe.xlsx");
  await press(page, "e");
  const first = await cell(page, "A1").textContent();
  await retype(page, "A1", "# <img src=x> & =1+1");
  assert.equal(await cell(page, "A1").textContent(), "# <img src=x> & =1+1 ");
  assert.equal(run("convert", "cafe.xlsx"), before.replace(first ?? "", "# <img src=x> & =1+1"));
});
