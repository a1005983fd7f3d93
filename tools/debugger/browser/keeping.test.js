// The page keeps what a writer has set up, through saves and reloads.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { WELL, desk, press, sees } from "./desk.js";

test("a reload keeps the breaks, the actor and the speed, and a break follows its rule", async (context) => {
  const { debug, edit } = desk(context, { "well.csv": WELL });
  const page = await debug("well.csv");
  await page.getByRole("button", { name: "Break on idle" }).click();
  await page.getByRole("button", { name: "Break on answer" }).click();
  await press(page, "]", "]", "+", "2");
  await page.fill("#filter", "bell");
  await press(page, "Enter");
  await sees(page, "#breaks", "Break on bell");
  await page.reload();
  await sees(page, "#doing", "draw(bucket2)");
  assert.deepEqual(await page.locator("#breaks button").allTextContents(), ["Break on idle ×", "Break on answer ×", "Break on bell ×"]);
  assert.equal(await page.inputValue("#speed"), "2");

  edit("well.csv", "answer,bell,look_up,,bell,\n", "");
  await sees(page, "#notice", "The break on “answer” went with its rule.");
  edit("well.csv", "idle,", "potter,");
  await sees(page, "#breaks", "Break on potter");
  await press(page, "Space");
  await sees(page, "#notice", "Paused: cy fires “potter”");
});

test("a double click meddles once, only the last outcome is shown, and Ctrl+Z takes it back", async (context) => {
  const page = await desk(context, { "well.csv": WELL }).debug("well.csv");
  await press(page, "ArrowRight", "]", "4");
  await page.fill("#raise", "rain");
  await press(page, "Enter");
  await sees(page, "#meddle-error", "rain");
  await page.getByRole("button", { name: "Add a guest" }).dblclick({ delay: 150 });
  await sees(page, "#meddlings", "add guest1");
  assert.deepEqual([await page.locator("#meddlings li").count(), await page.textContent("#meddle-error")], [1, ""]);
  await page.fill("#raise", "bell");
  await page.getByRole("button", { name: "Consume" }).click();
  await sees(page, "#meddle-error", "That would change nothing");
  assert.equal(await page.textContent("#notice"), "");

  await page.getByRole("button", { name: "Drop add guest1" }).click();
  await page.locator("#meddlings li").waitFor({ state: "detached" });
  await page.locator("#undo[title*=dropping]").waitFor();
  await press(page, "Control+z");
  await sees(page, "#meddlings", "add guest1");
  await page.fill("#raise", "bell");
  await press(page, "Enter");
  await sees(page, "#meddlings", "raise bell");
  await press(page, "Space");
  await sees(page, "#clock", /0:0[2-9]/);
});

test("a save lands where the tab in use is", async (context) => {
  const { start, visit, edit } = desk(context, { "well.csv": WELL });
  const address = await start(["well.csv", "--no-open"]);
  const [own, other] = [await visit(address), await visit(address)];
  await press(other, "Shift+ArrowRight", "Space");
  await sees(other, "#clock", /0:1\d/);
  await press(own, "ArrowRight", "ArrowRight");
  await sees(own, "#clock", "0:02.0");
  edit("well.csv", "hum", "sing");
  await own.locator("#marks button.reload[title^='0:02.0']").waitFor();
});

test("a problem stays off an older table, and one on another sheet is brought into view", async (context) => {
  const { debug, edit } = desk(context, { "well.csv": `${WELL}include,extra\n`, "extra.csv": "RULE,PRECONDITION,ACTION\nyawn,.now > 50,yawn\n" });
  const page = await debug("well.csv");
  await page.getByRole("tab", { name: "well.csv" }).click();
  await press(page, "Shift+ArrowRight");
  await sees(page, "#clock", "0:10.0");
  edit("well.csv", "answer,", "stretch,tird,stretch,,,\nanswer,");
  await sees(page, "#sheet td.warning", "tird");
  await press(page, "ArrowLeft");
  await sees(page, "#notice", "before the latest save");
  assert.equal(await page.locator("#sheet td.warning").count(), 0);
  await page.locator("#problems .link").first().click();
  await sees(page, "#sheet td.warning", "tird");
  edit("extra.csv", ",yawn\n", ",yawn(Who)\n");
  await sees(page, "#sheet td.error", "yawn(Who)");
});

test("a folder from verify opens on the jam", async (context) => {
  const { debug, run } = desk(context, { "jam.rules": "Rule take:\n  Pre: fork(F) & !has(F, _) & !has(_, .me)\n  Action: take(F)\n  Add: has(F, .me)\nprop fork\n" });
  assert.throws(() => run("verify", "jam.rules", "--save", "runs"));
  const page = await debug("runs");
  await sees(page, "#finding", "jam: deadlock fails. ana waits for ever");
  await sees(page, "#sheet tr.shown", "Rule take");
  await sees(page, "#why li.fails", "take");
  assert.deepEqual([await page.inputValue("#actor"), await page.textContent("#clock")], ["ana", "0:02.0"]);
  await page.selectOption("#runs", "jam-stuck.replay.toml");
  await sees(page, "#finding", "jam: stuck fails. cy waits for ever");
});

test("a workbook that LibreOffice saves is reloaded", async (context) => {
  const { debug, edit, cwd } = desk(context, { "well.txt": WELL });
  const profile = `-env:UserInstallation=${pathToFileURL(path.join(cwd, "profile"))}`;
  const save = () => execFileSync("soffice", [profile, "--headless", "--infilter=Text - txt - csv (StarCalc):44,34,76", "--convert-to", "xlsx", "well.txt"], { cwd, stdio: "ignore" });
  save();
  const page = await debug("well.xlsx");
  await press(page, "Shift+ArrowRight", "[");
  await sees(page, "#doing", "hum");
  edit("well.txt", "hum", "whistle");
  save();
  await sees(page, "#doing", "whistle");
  await sees(page, "#notice", "Reloaded");
});
