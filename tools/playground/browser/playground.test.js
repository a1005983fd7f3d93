// The playground, as someone with nothing but its address uses it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import { WELL, cell, desk, isSaved, press, retype, sees, shipped } from "../../debugger/browser/desk.js";
import { serve } from "./site.js";

/** @import { Page } from "../../debugger/node_modules/playwright-core/index.js" */

const { address } = await serve();
const bytesOf = (/** @type {string} */ text) => new TextEncoder().encode(text);

/** @type {(play: string, files: Record<string, string>) => string} */
function linkTo(play, files) {
  const zip = zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, bytesOf(text)])), { level: 0 });
  return `${address}#play=${play}&scene=${gzipSync(zip).toString("base64url")}`;
}

/** Firefox shows a driver no downloads, so the page keeps what it would have given. */
async function downloaded(/** @type {Page} */ page) {
  const given = await page.evaluateHandle(() => ({
    blob: new Promise((resolve) => (URL.createObjectURL = (blob) => (resolve(blob), (HTMLAnchorElement.prototype.click = () => {}), ""))),
  }));
  await page.click("nav >> text=Download");
  return Uint8Array.from(await given.evaluate(async ({ blob }) => [...new Uint8Array(await (await blob).arrayBuffer())]));
}

test("it opens on the village, where an edit takes effect, outlives a reload and travels in a link", async (t) => {
  const { visit } = desk(t);
  const page = await visit(address);
  await sees(page, "#who", "41 in the world");
  await retype(page, "D13", "whistle");
  await page.selectOption("#actor", "ada");
  await press(page, "Escape");
  await page.locator("#scrubber").fill("3000000");
  await page.selectOption("#actor", "ada");
  await sees(page, "#doing", "whistle");

  await cell(page, "A13").click();
  await page.keyboard.type("tune");
  await page.reload({ waitUntil: "commit" });
  await cell(page, "A13").filter({ hasText: /^tune$/ }).waitFor();
  await isSaved(page);
  await page.goto("about:blank");
  await page.goto(address, { waitUntil: "commit" });
  await cell(page, "D13").filter({ hasText: "whistle" }).waitFor();

  await page.click("nav >> text=Share");
  const other = await visit(await page.inputValue("#link"));
  await cell(other, "A13").filter({ hasText: /^tune$/ }).waitFor();
  await sees(other, "#who", "41 in the world");
});

test("every example plays with no problem", async (t) => {
  for (const name of ["cafe", "shop", "conversation", "tavern", "town"]) {
    const page = await desk(t).visit(`${address}#example=${name}`);
    await sees(page, "#who", "in the world");
    assert.equal(await page.locator("#problems li button").count(), 0, name);
    await page.close();
  }
});

test("a dropped workbook is played, edited and given back", async (t) => {
  const { visit, run, cwd } = desk(t);
  const [page, workbook] = [await visit(`${address}#example=shop`), fs.readFileSync(`${shipped("cafe")}/cafe.xlsx`)];
  await page.evaluate((bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(bytes)], "bistro.xlsx"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, [...workbook]);
  await sees(page, "#title", "bistro.xlsx");
  await retype(page, "A1", "# Ours now.");
  const given = await downloaded(page);
  fs.writeFileSync(`${cwd}/bistro.xlsx`, given);
  assert.match(run("convert", "bistro.xlsx"), /# Ours now\./);
  const [before, after] = [unzipSync(workbook), unzipSync(given)];
  assert.deepEqual(Object.keys(before).filter((part) => !Buffer.from(before[part]).equals(after[part])), ["xl/worksheets/sheet1.xml"]);
});

test("a folder is dropped, and comes back as a zip", { skip: process.env.BROWSER_NAME === "firefox" && "only Chromium's driver can drop one" }, async (t) => {
  const page = await desk(t).visit(`${address}#example=cafe`);
  const driver = await page.context().newCDPSession(page);
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await driver.send("Input.dispatchDragEvent", { type, x: 900, y: 200, data: { items: [], files: [shipped("shop")], dragOperationsMask: 1 } });
  }
  await sees(page, "#title", "market.stage.toml");
  await sees(page, "#who", "in the world");
  const files = unzipSync(await downloaded(page));
  assert.deepEqual(Object.keys(files).sort(), fs.readdirSync(shipped("shop")).map((name) => `shop/${name}`));
  assert.ok(fs.readFileSync(`${shipped("shop")}/fishmonger.csv`).equals(files["shop/fishmonger.csv"]));
});

test("a link's text stays text, and its files stay inside the project", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const files = { [`${markup}.csv`]: WELL.replace("idle", markup).replace("hum", `${markup}(`), "../out.rules": "", "run.exe": "", "b.rules": "" };
  const page = await desk(t).visit(linkTo(encodeURIComponent(`${markup}.csv`), files));
  await cell(page, "A4").filter({ hasText: markup }).waitFor();
  await cell(page, "C4").locator(".problem").waitFor();
  assert.equal(await page.locator("img:not([alt=Loiter])").count(), 0);
  assert.deepEqual(Object.keys(unzipSync(await downloaded(page))), [`${markup}.csv`, "b.rules"]);

  for (const broken of [linkTo("a.csv", { "a.csv": WELL }).slice(0, -20), linkTo("a.csv", { "a.csv": " ".repeat(40 << 20) })]) {
    await page.goto("about:blank");
    await page.goto(broken, { waitUntil: "commit" });
    await sees(page, ".note", "cut short, damaged or too large");
  }
});

test("two tabs on one project each keep their edits", async (t) => {
  const page = await desk(t).visit(linkTo("well.csv", { "well.csv": WELL }));
  await retype(page, "C4", "sing");
  const [other] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => void window.open(location.href))]);
  await cell(other, "C4").filter({ hasText: "sing" }).waitFor();
  await retype(other, "C2", "start");
  await page.bringToFront();
  await retype(page, "C4", "whistle");
  await page.locator("#projects option", { hasText: "well (copy)" }).waitFor({ state: "attached" });
  await other.reload({ waitUntil: "commit" });
  await cell(other, "C2").filter({ hasText: "start" }).waitFor();
  await cell(other, "C4").filter({ hasText: "sing" }).waitFor();
});

test("a runaway scene is stopped, and can be mended", async (t) => {
  // Each of the crowd tries every five of the others, at every step.
  const script = "Role one:\n  Max: any\nRule stare:\n  Pre: .anyOther(A) & .anyOther(B) & .anyOther(C) & .anyOther(D) & .anyOther(E) & .distance(A, B) + .distance(C, D) + .distance(E, .me) < 0\n  Action: stare\nRule blink:\n  Action: blink\n";
  const crowd = Array.from({ length: 40 }, (_, at) => `[[actor]]\nname = "a${at}"\nat = [0, 0]\n`).join("");
  const stage = `scripts = ["crowd.rules"]\nactions = { blink = 0.1 }\n[[location]]\nname = "hall"\nat = [0, 0]\nradius = 5\n${crowd}`;
  const page = await desk(t).visit(`${address}#example=shop`);
  await page.goto("about:blank");
  await page.goto(linkTo("a.stage.toml", { "a.stage.toml": stage, "crowd.rules": script }), { waitUntil: "commit" });
  await page.click("#help");
  await page.click("#keys button");
  await page.locator("#problems", { hasText: "it took over 10 seconds" }).waitFor({ timeout: 40_000 });
  await page.selectOption("#file", "/crowd.rules");
  await sees(page, ".cm-line", "Rule stare");
  await page.locator(".cm-content").click();
  await press(page, "Control+a");
  await press(page, "Delete");
  await page.keyboard.insertText("Rule blink:\n  Action: blink\n");
  await sees(page, "#who", "40 in the world");
});
