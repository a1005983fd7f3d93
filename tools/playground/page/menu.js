// The bar above the page: which project is open, and the ways in and out for its files.

import { zipSync } from "fflate";
import { button, download, make } from "../../debugger/page/dom.js";
import { desk, save } from "../../debugger/page/drafts.js";
import { complain, say } from "../../debugger/page/store.js";
import { dropped, picked } from "./dropping.js";
import { isSource, linkTo, playable } from "./packing.js";
import { addressOf, allKept, forget, keep } from "./projects.js";

/** @import { Files, Project } from "./projects.js" */

const NEW_SCRIPT = "Rule idle:\n  Action: look_around\n";

/**
 * The page starts afresh, since all that it shows is about one project.
 * @param {string} address
 * @param {object} [memory] What it begins by remembering.
 */
function goTo(address, memory) {
  history.pushState(memory, "", address);
  location.reload();
}

/** Whatever was typed comes first. */
const afterSaving = (/** @type {() => unknown} */ work) => () =>
  void save().then(() => (desk.draft ? say("Your edit is not saved. Download it or drop it first.", true) : work())).catch(complain);

/** @param {Files} files */
async function adopt(files) {
  const [main] = playable(files);
  if (!main) throw new Error("There is no script among those files. Scripts are in .rules, .csv, .tsv, .xlsx, .xls and .ods files.");
  const project = { title: main.split("/")[0], main, files };
  await keep(project);
  goTo(addressOf(project));
}

/** @type {(title: string, options: { multiple?: boolean, webkitdirectory?: boolean }) => HTMLElement} */
function opener(title, options) {
  const input = Object.assign(make("input", ""), { type: "file", hidden: true, ariaLabel: title, ...options });
  input.addEventListener("change", afterSaving(async () => adopt(await picked(input.files ?? []))));
  return make("span", "", button("", () => input.click(), title), input);
}

/** @param {Project} project */
async function share(project) {
  const address = new URL(await linkTo(project), location.href).href;
  const field = Object.assign(make("input", ""), { id: "link", readOnly: true, value: address, ariaLabel: "The link" });
  const isCopied = await navigator.clipboard?.writeText(address).then(() => true, () => false);
  const words = `${isCopied ? "The link has been copied." : "Copy this link."} It holds the project's files as they are now, so anyone who has it can read them.`;
  const dialog = make("dialog", "", make("h2", "", "Share"), make("p", "", words), field, button("", () => dialog.close(), "Close"));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  field.select();
}

/** @param {Project} project */
function saveBack({ title, files }) {
  const [first, ...others] = Object.entries(files);
  if (others.length || first[0].includes("/")) download(`${title}.zip`, zipSync(files).slice());
  else download(first[0], first[1].slice());
}

/** @param {Project} project */
async function addScript(project) {
  const name = prompt("The new script's name:", "park")?.trim();
  if (!name) return;
  const path = `${project.main.replace(/[^/]*$/, "")}${name.replace(/\.rules$/i, "")}.rules`;
  if (!isSource(path) || path in project.files) throw new Error("That name is taken, or cannot be a file's.");
  project.files[path] = new TextEncoder().encode(NEW_SCRIPT);
  await keep(project);
  goTo(addressOf(project), { file: `/${path}` });
}

/**
 * @param {Project} project
 * @param {string[]} examples
 */
export function showMenu(project, examples) {
  const projects = Object.assign(make("select", ""), { id: "projects", ariaLabel: "Project" });
  /** @type {(label: string, options: HTMLOptionElement[]) => HTMLElement} */
  const group = (label, options) => Object.assign(make("optgroup", "", ...options), { label });
  const remove = button("", () => void (confirm(`Delete ${project.title} from this browser?`) && forget(project).then(() => goTo(location.pathname), complain)), "Delete");
  async function relist() {
    const own = (await allKept()).map((it) => new Option(`${it.title}, ${new Date(it.changed ?? 0).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`, addressOf(it)));
    const shared = location.hash.includes("scene=") ? [new Option(`${project.title}, from a link`, location.hash)] : [];
    projects.replaceChildren(...shared, group("Kept in this browser", own), group("Examples", examples.map((name) => new Option(name, `#example=${name}`))));
    [projects.value, remove.hidden] = [location.hash, !project.id];
  }
  projects.addEventListener("change", () => {
    const wanted = projects.value;
    afterSaving(() => goTo(wanted))();
  });

  const mains = Object.assign(make("select", "", ...playable(project.files).map((path) => new Option(path))), { id: "mains", value: project.main });
  mains.addEventListener("change", afterSaving(() => keep(Object.assign(project, { main: mains.value })).then(() => goTo(addressOf(project)))));

  document.body.prepend(
    make("nav", "", projects, make("label", "", "Play ", mains), button("", afterSaving(() => addScript(project)), "New script"), remove, make("span", "gap"),
      opener("Open files", { multiple: true }), opener("Open a folder", { webkitdirectory: true }),
      button("", afterSaving(() => saveBack(project)), "Download"), button("", afterSaving(() => share(project)), "Share")),
  );
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault(), { capture: true });
  addEventListener("drop", (event) => {
    if (!event.dataTransfer || !hasFiles(event)) return;
    // The editor would take in a file's content as if it were typed.
    event.stopPropagation();
    event.preventDefault();
    dropped(event.dataTransfer).then((files) => afterSaving(() => adopt(files))(), complain);
  }, { capture: true });
  addEventListener("hashchange", () => location.reload());
  void relist();
  return relist;
}
