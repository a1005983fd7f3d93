// The page, used as a writer would use it.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { WELL, browser, desk, eavesdrop, press, sees, shipped } from "./desk.js";

const CAFE = shipped("cafe");

test("the tutorial's mistake is found with Why not?, and mended in place", async (context) => {
  const { run, edit, debug } = desk(context);
  run("new", "park", "--format", "csv");
  const page = await debug("park/bench.stage.toml");
  edit("park/bench.csv", "!taken(Seat, _)", "!taken(_, _)");
  await sees(page, "#sheet td", "!taken(_, _)");
  await page.getByRole("button", { name: "Restart" }).click();

  // The lanes show 90 seconds beside the names, and bo's is the second.
  await page.locator("#lanes canvas").click({ position: { x: 118 + (1308 * 5.9) / 90, y: 53 } });
  await sees(page, "#why li.running", "no room");
  await sees(page, "#why li.fails mark", "!taken(_, _)");
  await sees(page, "#why li.fails", "There is taken(left_seat, ana)");
  await sees(page, "#sheet tr.chosen", "shrug");
  await page.locator("#map[aria-description$=bo]").waitFor();
  assert.deepEqual(await page.locator("#why-rules .link").allTextContents(), ["no room", "take a seat"]);

  edit("park/bench.csv", "!taken(_, _)", "!taken(Seat, _)");
  await sees(page, "#why li.matches", "take a seat");
  await page.getByRole("button", { name: "Restart" }).click();
  await sees(page, "#clock", "0:00.0");
  await page.selectOption("#speed", "2");
  await page.click("#play");
  await sees(page, "#doing", "sit(right_seat)");
});

test("it can be stepped, scrubbed and given a break by keyboard alone", async (context) => {
  const page = await desk(context, { "well.csv": WELL }).debug("well.csv");
  await press(page, "2", ".", ".", ",");
  await sees(page, "#notice", "ana fires “draw”");
  assert.deepEqual(await page.locator("#fact-rows code").allTextContents(), ["using(bucket1, ana)", "bucket(bucket1)", "bucket(bucket2)"]);
  await press(page, ".");
  await sees(page, "#fact-rows li", /using\(bucket2, bo\)bo · draw/);
  await press(page, "Shift+ArrowRight", "ArrowLeft");
  await sees(page, "#clock", "0:09.0");
  await press(page, "[", "1");
  await sees(page, "#doing", "hum");

  const stop = page.getByRole("button", { name: "Break on answer" });
  for (let stops = 0; !(await stop.evaluate((one) => one === document.activeElement)); stops++) {
    assert.ok(stops < 30, "Tab reaches the table");
    await press(page, "Tab");
  }
  await press(page, "ArrowUp", "Enter", "Shift+Tab", "Space");
  await sees(page, "#notice", "Paused: cy fires “idle”");
  await sees(page, "#clock", "0:10.0");
  await press(page, "?");
  await sees(page, "dialog[open]", "Play or pause");
});

test("meddling changes the run, and a break on a fact pauses it", async (context) => {
  const page = await desk(context, { "well.csv": WELL }).debug("well.csv");
  await press(page, "Shift+ArrowRight", "]", "4");
  await page.getByRole("button", { name: "Fail action" }).click();
  await sees(page, "#meddlings", "0:10.0fail ana");
  await page.fill("#raise", "bel");
  await press(page, "Enter");
  await sees(page, "#meddle-error", "Did you mean bell?");
  await page.fill("#raise", "bell");
  await press(page, "Enter");
  await sees(page, "#meddlings", "raise bell");
  await page.getByRole("button", { name: "Add a guest" }).click();
  await page.locator("#actor option", { hasText: "guest1" }).waitFor({ state: "attached" });
  await page.getByRole("button", { name: "Despawn", exact: true }).click();
  await sees(page, "#part", "not in the world");
  await page.getByRole("button", { name: "Undo" }).click();
  await sees(page, "#part", "at here");

  await press(page, "2");
  await page.fill("#filter", "using(ana)");
  await page.getByRole("button", { name: "Break on it" }).click();
  await sees(page, "#notice", "using has 2 arguments");
  await page.fill("#filter", "using(Bucket, cy)");
  await page.getByRole("button", { name: "Break on it" }).click();
  await page.getByRole("button", { name: "Remove the break on using(_, cy)" }).click();
  await page.fill("#filter", "bell");
  await page.getByRole("button", { name: "Break on it" }).click();
  await press(page, "ArrowLeft", "Space");
  await sees(page, "#notice", "Paused: (game) adds bell");
});

test("an error shows on its cell while the last good save plays", async (context) => {
  const { edit, debug } = desk(context, { "well.csv": WELL.replace("hum", "hum(Tune)") });
  const page = await debug("well.csv");
  await sees(page, "#sheet td.error", /hum\(Tune\).*nothing gives Tune a value/);
  assert.ok(await page.isDisabled("#play"));
  edit("well.csv", "hum(Tune)", "hum");
  await sees(page, "#sheet tr.lit", /cy.*hum/);

  edit("well.csv", "draw(B)", "draw(Pail)");
  await sees(page, "#sheet td.error", "draw(Pail)");
  await sees(page, "#problems", "The last good save keeps playing");
  await press(page, "]", "Space");
  await sees(page, "#clock", /0:0[1-9]/);
  await sees(page, "#doing", "draw(bucket1)");
});

test("a fault in the first instant pauses it", async (context) => {
  const page = await desk(context, { "well.csv": `${WELL}never,"using(_, _)"\n` }).debug("well.csv");
  await press(page, "Space");
  await sees(page, "#notice.bad", /Paused: .*well.csv B9/);
  await sees(page, "#clock", "0:00.0");
  await press(page, "Space");
  await sees(page, "#clock", /0:0[1-9]/);
});

test("text from a script or a stage stays text", async (context) => {
  const markup = "<img src=x onerror=alert(1)>";
  const page = await desk(context, {
    "a.csv": `RULE,ACTION,ADD\n${markup},"say(""${markup}"")","said(""${markup}"")"\n`,
    "a.stage.toml": `scripts = ["a.csv"]\n[[location]]\nname = "${markup}"\n[[actor]]\nname = "${markup}"\n`,
  }).debug("a.stage.toml");
  await press(page, "]");
  for (const [key, selector] of [["1", "#why"], ["2", "#facts"], ["3", "#story"], ["4", "#meddle"], ["1", "#sheet"], ["1", "#doing"]]) {
    await press(page, key);
    await sees(page, selector, markup);
  }
  assert.equal(await page.locator("main img, #problems img").count(), 0);
});

test("it shows scores and plots emotions", async (context) => {
  const page = await desk(context, {
    "a.rules": "Rule cheer:\n  Action: cheer\n  Score: 0.1 + .feels(.me, hope)\n\nRule sulk:\n  Action: sulk\n  Score: 0.2\n\ngoal win(who) = 1\n",
    "a.stage.toml": 'scripts = ["a.rules"]\n[[location]]\nname = "inn"\n[[actor]]\nname = "ana"\n[[event]]\ntime = 10\nappraise = "win(ana)"\ncongruence = 0.4\n',
  }).debug("a.stage.toml");
  await press(page, "]");
  await sees(page, "#why li.matches", "Score 0.1");
  await sees(page, "#why li.running", "Score 0.2");
  await sees(page, "#feelings", "hope 0.00");
  await press(page, "Shift+ArrowRight");
  await sees(page, "#feelings", "hope 0.40");
});

test("it opens a recording", async (context) => {
  const { run, debug } = desk(context);
  run("run", CAFE, "--record", "cafe.rec");
  const page = await debug("cafe.rec");
  await press(page, "ArrowRight", "]", "]");
  await sees(page, "#doing", "sit(chair2)");
  await sees(page, "#sheet tr.chosen", /actor1.*take a chair/);
  await press(page, "4");
  await sees(page, "#meddle", "as the game played it");
});

test("with 200 actors it plays, and asks only for the lanes in view", async (context) => {
  const page = await desk(context).debug(CAFE, "--actors", "200");
  const question = await eavesdrop(page);
  const last = await page.locator("#actor option", { hasText: "_200" }).textContent();
  await page.selectOption("#actor", last);
  assert.ok((await question(/"lanes".*_200"/)).actors.length < 15);
  await page.selectOption("#speed", "30");
  await page.click("#play");
  await sees(page, "#clock", /^[1-5]:/);
  const colours = await page.evaluate(() => {
    const map = /** @type {HTMLCanvasElement} */ (document.getElementById("map"));
    return new Set(new Uint32Array(map.getContext("2d")?.getImageData(0, 0, map.width, map.height).data.buffer ?? new ArrayBuffer(0))).size;
  });
  assert.ok(colours > 100, "the map is drawn");
});

/**
 * Listens on a free port until the test ends.
 * @type {(context: import("node:test").TestContext, server: net.Server) => Promise<number>}
 */
async function listen(context, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => void server.close());
  return /** @type {net.AddressInfo} */ (server.address()).port;
}

test("its address works through a forwarded port, without the last slash, and after a reload", async (context) => {
  const { start, visit } = desk(context, { "well.csv": WELL });
  const address = new URL(await start(["well.csv", "--no-open"]));
  const tunnel = net.createServer((near) => {
    const far = net.connect(Number(address.port), "127.0.0.1");
    near.on("error", () => far.destroy()).pipe(far);
    far.on("error", () => near.destroy()).pipe(near);
  });
  const page = await visit(`http://localhost:${await listen(context, tunnel)}${address.pathname.slice(0, -1)}`);
  await sees(page, "#sheet td", "look_up");
  await page.reload();
  await sees(page, "#sheet td", "look_up");
  assert.deepEqual(await page.context().cookies(), []);
});

test("the file that the browser is opened on leads to the page", async (context) => {
  const { start, visit, cwd } = desk(context, { "well.csv": WELL });
  fs.writeFileSync(path.join(cwd, "xdg-open"), "#!/bin/sh\n", { mode: 0o755 });
  const address = await start(["well.csv"], { PATH: cwd, HOME: cwd, TMPDIR: cwd });
  const found = () => fs.readdirSync(cwd).find((name) => name.endsWith(".html") && fs.statSync(path.join(cwd, name)).size > 0);
  for (let tries = 0; tries < 1000 && !found(); tries++) await setTimeout(20);
  const page = await visit(pathToFileURL(path.join(cwd, found() ?? "")).href);
  assert.equal(page.url(), address);
  assert.equal(found(), undefined);
});

test("a page on another port is not told the address, and is refused even with it", async (context) => {
  const { start, visit } = desk(context, { "well.csv": WELL });
  const address = await start(["well.csv", "--no-open"]);
  /** @type {http.IncomingHttpHeaders[]} */
  const heard = [];
  const neighbour = http.createServer((request, response) => {
    heard.push(request.headers);
    response.setHeader("Content-Type", "text/html").setHeader("Connection", "close").end("<p>Next door");
  });
  const nextDoor = `http://127.0.0.1:${await listen(context, neighbour)}/`;
  const page = await visit(address);
  await page.evaluate((to) => location.assign(to), nextDoor);
  await page.waitForURL(nextDoor);
  assert.deepEqual([heard[0].referer, heard[0].cookie], [undefined, undefined]);

  const other = await browser.newPage();
  context.after(() => other.close());
  await other.goto(nextDoor);
  const asking = { method: "POST", headers: { "Content-Type": "application/json" }, body: '{"ask":"outline"}' };
  await assert.rejects(other.evaluate(([to, how]) => fetch(`${to}ask`, how), /** @type {const} */ ([address, asking])), /Failed to fetch|NetworkError/);
});
