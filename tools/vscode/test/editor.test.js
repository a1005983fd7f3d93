// The packaged extension in a real VS Code, which code-server serves to Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const SCRIPT = `# A note
Rule greet:
  Pre: .anyOther(Friend) & .now > 2
  Action: say(Friend, "No # comment")

Rule idle:
  Action: hum
`;
const STAGE = 'scripts = ["well.rules"]\nlocation = [{ name = "yard" }]\nactor = [{ name = "zora" }, { name = "yuri" }]\n';

const desk = fs.mkdtempSync(path.join(os.tmpdir(), "loiter-"));
const project = path.join(desk, "marché 市場");
/** @type {(file: string, text: string) => void} */
function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}
/** @param {string} loiter */
const setPath = (loiter) => write(path.join(desk, "data/Machine/settings.json"), JSON.stringify({ "loiter.path": loiter }));

write(path.join(project, "well.rules"), SCRIPT);
write(path.join(project, "well.stage.toml"), STAGE);
write(path.join(desk, "data/User/settings.json"), JSON.stringify({ "workbench.startupEditor": "none", "files.autoSave": "off", "chat.disableAIFeatures": true }));
setPath("no-such-loiter");

// With no gallery, it asks nothing of any other host.
const env = { ...process.env, XDG_CONFIG_HOME: desk, XDG_DATA_HOME: desk, EXTENSIONS_GALLERY: "{}" };
const folders = ["--user-data-dir", path.join(desk, "data"), "--extensions-dir", path.join(desk, "extensions")];
execFileSync("code-server", [...folders, "--install-extension", fileURLToPath(new URL("../dist/loiter.vsix", import.meta.url))], { env });
const manner = ["--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
const password = crypto.randomUUID();
const server = spawn("code-server", [...folders, ...manner], { env: { ...env, PASSWORD: password }, detached: true, stdio: ["ignore", "pipe", "ignore"] });
let address = "";
for await (const line of createInterface(server.stdout)) {
  address = /listening on (http\S+)/.exec(line)?.[1] ?? "";
  if (address) break;
}
server.stdout.resume();

const executablePath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium")).find(fs.existsSync);
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
after(async () => {
  await browser.close();
  if (server.pid) process.kill(-server.pid, "SIGKILL");
  fs.rmSync(desk, { recursive: true, maxRetries: 5 });
});
const context = await browser.newContext();
await context.request.post(`${address}login`, { form: { password } });
context.setDefaultTimeout(20_000);
const page = await context.newPage();
await page.goto(`${address}?folder=${encodeURIComponent(project)}`);
await page.getByRole("treeitem", { name: "well.rules" }).click({ timeout: 90_000 });

/** @param {string} text */
const word = (text) => page.locator(".view-line span[class^=mtk]", { hasText: text }).first();

/** @param {string} title */
async function runCommand(title) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(`>${title}`);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click();
}

test("it highlights a script even without the command, and says that this is missing", async () => {
  await page.locator(".notification-toast", { hasText: 'cannot start "no-such-loiter"' }).waitFor();
  // Until the grammar has got to the last line, that has the plain colour.
  await page.locator(".view-line span[class^=mtk]:not(.mtk1)", { hasText: "Action" }).nth(1).waitFor();
  const kinds = await Promise.all(["note", "Rule", "Pre", "Friend", "comment"].map((text) => word(text).getAttribute("class")));
  assert.equal(new Set(kinds).size, 5, "a note, a heading, a key, a variable and a text each have a colour");
});

test("once the path is set, it finds a mistake as it is typed, and completes", async () => {
  setPath(process.env.LOITER ?? "loiter");
  await word("hum").click();
  await page.keyboard.press("End");
  await page.keyboard.insertText("(Tune)");
  await page.locator(".squiggly-error").first().waitFor({ state: "attached" });
  await page.keyboard.press("F8");
  await page.locator(".marker-widget", { hasText: "nothing gives `Tune` a value" }).waitFor();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+z");
  await page.locator(".squiggly-error").waitFor({ state: "detached" });
  await page.keyboard.press("Control+End");
  await page.keyboard.type("  Coold");
  await page.keyboard.press("Control+Space");
  await page.locator(".suggest-widget .monaco-list-row", { hasText: "Cooldown" }).waitFor();
  await page.keyboard.press("Escape");
  await runCommand("File: Revert File");
});

test("the preview plays the script on its stage, and follows a save", async () => {
  const opened = context.waitForEvent("page");
  await runCommand("Loiter: Preview the Scene");
  const scene = await opened;
  await scene.locator("#actor option", { hasText: "zora" }).waitFor({ state: "attached" });
  await word("hum").dblclick();
  await page.keyboard.insertText("whistle");
  await page.keyboard.press("Control+s");
  await scene.locator("#sheet td", { hasText: "whistle" }).waitFor();
  await runCommand("Loiter: Stop All Previews");
  await scene.locator("#notice.bad").waitFor();
});
