// Serves the built playground as the plainest of web hosts would: from a subfolder, and with nothing packed.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";

/** @type {Record<string, string | undefined>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export async function serve() {
  const sent = { bytes: 0 };
  const server = http.createServer((request, response) => {
    const file = path.join(import.meta.dirname, "../dist", request.url?.match(/^\/play\/([\w.]+)$/)?.[1] ?? "index.html");
    const content = fs.readFileSync(file);
    sent.bytes += content.length;
    response.writeHead(200, { "Content-Type": TYPES[path.extname(file)] ?? "application/octet-stream" }).end(content);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { address: `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/play/`, sent };
}
