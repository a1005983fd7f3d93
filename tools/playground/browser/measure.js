// Reports the size of the playground's download, and how long it takes until the village moves.

import { test } from "node:test";
import { browser } from "../../debugger/browser/desk.js";
import { serve } from "./site.js";

const { address, sent } = await serve();
const ROUNDS = 5;

for (const megabits of [Infinity, 20]) {
  test(`${megabits} Mbit/s`, async (t) => {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      const page = await browser.newPage();
      const driver = await page.context().newCDPSession(page);
      await driver.send("Network.enable");
      if (megabits < Infinity) await driver.send("Network.emulateNetworkConditions", { offline: false, latency: 30, downloadThroughput: megabits * 125_000, uploadThroughput: -1 });
      sent.bytes = 0;
      await page.goto(address, { waitUntil: "commit" });
      const moved = await page.waitForFunction(() => (document.querySelector("#clock")?.textContent ?? "0:00.0") !== "0:00.0" && performance.now());
      times.push(Math.round(Number(await moved.jsonValue())));
      await page.close();
    }
    t.diagnostic(`${sent.bytes} bytes; the scene moves after ${times.sort((one, other) => one - other)[ROUNDS >> 1]} ms, the median of ${times}`);
  });
}
