// Stands in for the server: passes the page's questions to a worker, and stops that if it runs away.

import { renew } from "../../debugger/page/store.js";

/** @import { Project } from "./projects.js" */
/** @import { Reply, Start } from "./worker.js" */

const PATIENCE_SECONDS = 10;


/** @type {{ createPolicy(name: string, rules: object): { createScriptURL(url: string): string } } | undefined} */
const trustedTypes = Reflect.get(window, "trustedTypes");
const WORKER = trustedTypes?.createPolicy("worker", { createScriptURL: () => "worker.js" }).createScriptURL("") ?? "worker.js";

/** It is packed here, since not every web host would pack it. */
export async function fetchModule() {
  const response = await fetch("loiter.wasm.packed");
  if (!response.ok) throw new Error(`The playground could not be loaded: its host answered ${response.status}.`);
  return WebAssembly.compile(await new Response(response.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

/**
 * Gives the function by which the page asks.
 * @param {WebAssembly.Module} module
 * @param {Project} project
 * @param {(path: string, bytes: Uint8Array) => Promise<void>} keep An edit counts as saved once this is done.
 */
export function host(module, project, keep) {
  /** @type {Worker | null} */
  let worker = null;
  /** Why the scene does not play until it is edited. */
  let halt = "";
  let canStart = true;
  /** @type {Promise<unknown>} */
  let latest = Promise.resolve();

  /** @param {string | Start} message */
  async function call(message) {
    const running = (worker ??= new Worker(WORKER, { type: "module" }));
    let timer = 0;
    /** @type {Reply} */
    const reply = await new Promise((resolve) => {
      const fail = (/** @type {string} */ crash) => resolve({ isFine: false, json: "", crash });
      // Seconds are counted one by one, so that a computer's sleep is only one of them.
      let seconds = 0;
      timer = window.setInterval(() => ++seconds >= PATIENCE_SECONDS && fail(`it took over ${PATIENCE_SECONDS} seconds for one step`), 1000);
      running.onmessage = ({ data }) => resolve(data);
      running.onerror = () => fail("its worker could not be loaded");
      running.postMessage(message);
    });
    clearInterval(timer);
    if (!reply.crash) return reply;
    running.terminate();
    [worker, canStart] = [null, typeof message === "string" || !message.halt];
    if (canStart) renew();
    halt = `The scene was stopped, because ${reply.crash}. ${canStart ? "Edit it to play it again." : "You can still download its files."}`;
    throw new Error(halt);
  }

  /** @param {string} body */
  async function send(body) {
    if (!canStart) throw new Error(halt);
    if (!worker) await call({ module, files: project.files, main: project.main, halt });
    const reply = await call(body);
    if (reply.isFine && reply.bytes) {
      halt = "";
      await keep(JSON.parse(body).file.slice(1), reply.bytes);
    }
    return reply;
  }

  return (/** @type {string} */ body) => {
    const answer = latest.then(() => send(body));
    latest = answer.catch(() => {});
    return answer;
  };
}
