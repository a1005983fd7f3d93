// Runs the session away from the page, on a copy of the project's files.

import { ConsoleStdout, Directory, File, OpenFile, PreopenDirectory, WASI, wasi } from "@bjorn3/browser_wasi_shim";

/** @import { Files } from "./projects.js" */
/** @typedef {{ module: WebAssembly.Module, files: Files, main: string, halt: string }} Start */
/** @typedef {{ isFine: boolean, json: string, bytes?: Uint8Array, crash?: string }} Reply */

/** Finding a file's one true name fails unless the folder can say that something is no link. */
class Root extends PreopenDirectory {
  /** @param {string} path */
  path_readlink(path) {
    return { ret: this.path_filestat_get(0, path).ret || wasi.ERRNO_INVAL, data: null };
  }
}

/** @type {Map<string, File>} */
const byPath = new Map();
/** @type {Uint8Array<ArrayBuffer>[]} */
let written = [];
let complaint = "";
/** @type {{ system: WASI, start: () => void, ask: () => number }} */
let session;

/** @param {Files} files */
function folderOf(files) {
  const root = new Root("/", new Map());
  for (const [path, bytes] of Object.entries(files)) {
    const [names, file] = [path.split("/"), new File(bytes)];
    let folder = root.dir;
    for (const name of names.slice(0, -1)) {
      const known = folder.contents.get(name);
      const inner = known instanceof Directory ? known : new Directory([]);
      folder.contents.set(name, inner);
      folder = inner;
    }
    folder.contents.set(names[names.length - 1], file);
    byPath.set(`/${path}`, file);
  }
  return root;
}

/** @param {string} text */
const input = (text) => new OpenFile(new File(new TextEncoder().encode(text)));

/** @param {Start} order */
async function start({ module, files, main, halt }) {
  const output = new ConsoleStdout((bytes) => written.push(bytes.slice()));
  const errors = ConsoleStdout.lineBuffered((line) => (complaint += ` ${line}`));
  const system = new WASI([], [], [input(`${main}\n${halt}`), output, errors, folderOf(files)], { debug: false });
  const instance = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: system.wasiImport });
  const exports = /** @type {typeof session & { memory: WebAssembly.Memory }} */ (/** @type {unknown} */ (instance.exports));
  system.initialize({ exports });
  session = { ...exports, system };
  session.start();
  return { isFine: true, json: "null" };
}

/** @param {string} question */
async function ask(question) {
  [session.system.fds[0], written] = [input(question), []];
  const isFine = session.ask() !== 0;
  const { ask: kind, file } = JSON.parse(question);
  return { isFine, json: await new Blob(written).text(), bytes: kind === "edit" ? byPath.get(file)?.data.slice() : undefined };
}

addEventListener("message", async (/** @type {MessageEvent<string | Start>} */ { data }) => {
  postMessage(await (typeof data === "string" ? ask(data) : start(data)).catch((error) => ({ crash: complaint.trim() || String(error) })));
});
