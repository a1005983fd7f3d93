// Node.js cannot fetch a file, so here the WebAssembly is read from the disk.

import { readFile } from "node:fs/promises";
import init from "./loiter.js";

export * from "./loiter.js";
export default (options = { module_or_path: readFile(new URL("loiter_bg.wasm", import.meta.url)) }) => init(options);
