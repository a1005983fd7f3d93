// Starts the debugger on files of its own, and opens its page in Chromium or, with BROWSER_NAME=firefox, in that.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

const loiter = process.env.LOITER ?? "loiter";
const folders = (process.env.PATH ?? "").split(path.delimiter);
const installed = (/** @type {string} */ name) => folders.map((folder) => path.join(folder, name)).find(fs.existsSync);
// This channel drives an ordinary Firefox, through WebDriver BiDi. From 1.65, Playwright sends a command that Firefox ESR lacks.
export const browser = await (process.env.BROWSER_NAME === "firefox"
  ? firefox.launch({ executablePath: installed("firefox-esr"), channel: "moz-firefox", firefoxUserPrefs: { "ui.prefersReducedMotion": 1 } })
  : chromium.launch({ executablePath: installed("chromium"), args: ["--disable-gpu", "--disable-quic"] }));
after(() => browser.close());

export const WELL = `RULE,PRECONDITION,ACTION,ADD,DEL,DEL_DEFERRED
answer,bell,look_up,,bell,
draw,"bucket(B) & !using(B, _)",draw(B),"using(B, .me)",,"using(B, .me)"
idle,,hum,,,

DECLARE,VALUE
prop,bucket
event,bell
`;

/** @param {string} name That of a folder in scripts/. */
export const shipped = (name) => fileURLToPath(new URL(`../../../scripts/${name}`, import.meta.url));

/**
 * A folder that is removed when the test ends.
 * @param {TestContext} test
 * @param {Record<string, string>} files
 */
export function desk(test, files = {}) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "loiter-"));
  const write = (/** @type {string} */ name, /** @type {string} */ content) => fs.writeFileSync(path.join(cwd, name), content);
  for (const [name, content] of Object.entries(files)) write(name, content);
  /** @type {(() => unknown)[]} */
  const endings = [];
  test.after(async () => {
    for (const end of endings.reverse()) await end();
    fs.rmSync(cwd, { recursive: true });
  });

  /**
   * Gives the address that the debugger prints.
   * @param {string[]} args
   * @returns {Promise<string>}
   */
  async function start(args, env = process.env) {
    const server = spawn(loiter, ["debug", ...args, "--port", "0"], { cwd, env, stdio: ["ignore", "pipe", "ignore"] });
    endings.push(() => server.kill());
    return (await once(createInterface(server.stdout), "line"))[0];
  }

  /** The test fails if the page throws or breaks its own policy. */
  async function visit(/** @type {string} */ address, viewport = { width: 1440, height: 900 }) {
    const page = await browser.newPage({ viewport, reducedMotion: "reduce" });
    page.setDefaultTimeout(15_000);
    endings.push(() => page.close());
    /** @type {string[]} */
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && !message.text().includes("422") && errors.push(message.text()));
    test.after(() => assert.deepEqual(errors, []));
    await page.goto(address, { waitUntil: "commit" });
    await page.locator("#sheet > *").waitFor({ state: "attached" });
    return page;
  }

  return {
    /** @type {(name: string, from: string, to: string) => void} */
    edit: (name, from, to) => write(name, fs.readFileSync(path.join(cwd, name), "utf8").replace(from, to)),
    run: (/** @type {string[]} */ ...args) => execFileSync(loiter, args, { cwd, encoding: "utf8", stdio: "pipe" }),
    /** The page is paused at the start. */
    debug: async (/** @type {string[]} */ ...args) => visit(await start([...args, "--no-open"])),
    /** The same on a small laptop's screen. */
    debugSmall: async (/** @type {string[]} */ ...args) => visit(await start([...args, "--no-open"]), { width: 1280, height: 800 }),
    read: (/** @type {string} */ name) => fs.readFileSync(path.join(cwd, name), "utf8"),
    write,
    start,
    visit,
    cwd,
  };
}

/**
 * Waits until an element with this text is there.
 * @type {(page: Page, selector: string, text: string | RegExp) => Promise<void>}
 */
export const sees = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/** @type {(page: Page, ...keys: string[]) => Promise<void>} */
export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/**
 * Gives a function that waits for the page to ask a question that fits, and gives that. Firefox does not show
 * a driver what a request holds, so the page itself keeps them.
 * @param {Page} page
 * @returns {Promise<(pattern: RegExp) => Promise<{ actors: string[] }>>}
 */
export async function eavesdrop(page) {
  const asked = await page.evaluateHandle(() => {
    const [bodies, send] = [/** @type {string[]} */ ([]), fetch];
    window.fetch = (to, how) => (bodies.push(String(how?.body)), send(to, how));
    return bodies;
  });
  return async (pattern) => {
    for (let tries = 0; tries < 300; tries++) {
      const found = (await asked.jsonValue()).find((body) => pattern.test(body));
      if (found) return JSON.parse(found);
      await page.waitForTimeout(50);
    }
    assert.fail(`The page never asked ${pattern}.`);
  };
}

/**
 * A cell of the editor's table, such as C2.
 * @type {(page: Page, address: string) => import("playwright-core").Locator}
 */
export const cell = (page, address) => page.locator(".tabulator-row", { has: page.locator(`.tabulator-row-header > span:text-is("${address.slice(1)}")`) }).locator(`[tabulator-field=c${address.charCodeAt(0) - 65}]`);

/**
 * Types over a cell as in a spreadsheet, and waits until that is saved.
 * @type {(page: Page, address: string, text: string) => Promise<void>}
 */
export async function retype(page, address, text) {
  await cell(page, address).click();
  await page.keyboard.type(`${text} `);
  await press(page, "Enter");
  await isSaved(page);
}

/** @type {(page: Page) => Promise<void>} */
export const isSaved = (page) => page.locator("#saving:empty").waitFor({ state: "attached" });
