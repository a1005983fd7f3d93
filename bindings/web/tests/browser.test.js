// The same package in a real browser, with no bundler: the cafe, and the manual's first page.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, test } from "node:test";
import { playCafe } from "./cafe.js";

const { browser } = await import(`${process.env.DESK}`);
/** @type {Record<string, string | undefined>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const server = http.createServer(({ url }, response) => {
  const file = `.${path.normalize(url ?? "")}`;
  response.writeHead(200, { "Content-Type": TYPES[path.extname(file)] ?? "application/octet-stream" }).end(fs.existsSync(file) ? fs.readFileSync(file) : "");
});
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => server.close());

test("the manual's page plays, and a browser tells the cafe's story as Node.js does", async () => {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/index.html`, { waitUntil: "commit" });
  await page.locator("pre", { hasText: "Ana: sit" }).waitFor();
  const told = await page.evaluate(async () => {
    const [bytecode, symbols] = await Promise.all(["cafe.loiter", "cafe.loiter.sym"].map(async (file) => (await fetch(file)).arrayBuffer()));
    return (await import("./cafe.js")).playCafe({ bytecode, symbols });
  });
  assert.deepEqual(told, await playCafe({ bytecode: fs.readFileSync("cafe.loiter"), symbols: fs.readFileSync("cafe.loiter.sym") }));
  await page.close();
});
