// Starts the debugger's page on a project in the browser, with no server behind it.

import { button, make } from "../../debugger/page/dom.js";
import { memory, remember } from "../../debugger/page/memory.js";
import { link, messageOf } from "../../debugger/page/store.js";
import { fetchModule, host } from "./host.js";
import { showMenu } from "./menu.js";
import { filesIn, playable, unzipped } from "./packing.js";
import "./playground.css";
import { addressOf, allKept, keep, kept } from "./projects.js";

/** @import { Project } from "./projects.js" */

/** Each has a zip, which the build makes. */
const EXAMPLES = ["village", "square", "cafe", "shop", "conversation", "tavern", "town"];
/** The editor opens on this, in a project that has it. */
const FIRST_FILE = "/village/villager.csv";

/** @returns {Promise<Project>} */
async function wantedProject() {
  if (!location.hash) {
    const [latest] = await allKept();
    history.replaceState(history.state, "", latest ? addressOf(latest) : `#example=${EXAMPLES[0]}`);
  }
  const { project, example, scene, play } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (scene) {
    const files = await filesIn(scene);
    if (!playable(files).includes(play)) throw new Error("This link has no scene to play.");
    return { title: play.replace(/.*\//, "").split(".")[0], main: play, files };
  }
  if (EXAMPLES.includes(example)) {
    const files = unzipped(new Uint8Array(await (await fetch(`${example}.zip`)).arrayBuffer()));
    return { title: example, main: playable(files).find((path) => path.startsWith(`${example}/`)) ?? "", files };
  }
  const found = project && (await kept(project));
  if (!found) throw new Error("This browser has no such project. To send one to someone else, use Share.");
  return found;
}

async function start() {
  const [module, project] = await Promise.all([fetchModule(), wantedProject()]);
  const relist = showMenu(project, EXAMPLES);
  link.send = host(module, project, async (path, bytes) => {
    project.files[path] = bytes;
    await keep(project).catch((error) => {
      throw new Error(`This browser will not store your edit: ${messageOf(error)}`);
    });
    if (location.hash !== addressOf(project)) history.replaceState(history.state, "", addressOf(project));
    void relist();
  });
  remember({ isEditing: memory.isEditing ?? true, file: memory.file ?? FIRST_FILE });
  await import("../../debugger/page/main.js");
}

document.body.classList.add("loading");
start().catch((error) => {
  const goOn = button("", () => (location.assign(`#example=${EXAMPLES[0]}`), location.reload()), "Open the village");
  document.body.replaceChildren(make("p", "note", messageOf(error), " ", goOn));
}).finally(() => document.body.classList.remove("loading"));
