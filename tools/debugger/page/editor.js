// The pane in which a scene's files are edited as it plays.

import { button, byId, download, fill, find, markTab, rove, setText, withCode } from "./dom.js";
import { desk, drop, open, save } from "./drafts.js";
import { delimited, editGrid } from "./grid_editor.js";
import { memory, remember } from "./memory.js";
import { on, state } from "./store.js";
import { editText } from "./text_editor.js";

/** @import { Problem } from "./shapes.d.ts" */
/**
 * A file's text or one of its grids, open for editing.
 * @typedef {object} Form
 * @property {(problems: Problem[]) => void} mark
 * @property {(place: typeof state.sought) => unknown} reveal
 * @property {(isAdding: boolean) => void} [shiftRows]
 * @property {() => void} close
 */

const TEXT = -1;
const [files, forms] = [find("#file", HTMLSelectElement), byId("forms")];
/** @type {Form | null} */
let form = null;
let [followed, marked] = ["", ""];

/** The one that has a draft, or else the one that was chosen, if the file has that. */
function shownForm() {
  const change = desk.draft?.change;
  if (change) return "text" in change ? TEXT : change.grid.index;
  const chosen = memory.form ?? 0;
  if (chosen === TEXT && typeof desk.document?.text === "string") return TEXT;
  return desk.document?.grids[chosen] ? chosen : Math.min(0, (desk.document?.grids.length ?? 0) - 1);
}

function draw() {
  form?.close();
  [form, marked] = [null, ""];
  const [{ document, draft }, parent, shown] = [desk, byId("writing"), shownForm()];
  parent.replaceChildren();
  const isLocked = Boolean(document?.locked);
  if (draft && "grid" in draft.change) form = editGrid(parent, { name: null, fixed: [], ...document?.grids[shown], rows: draft.change.grid.rows }, shown, isLocked);
  else if (document && shown !== TEXT) form = editGrid(parent, document.grids[shown], shown, isLocked);
  else if (document || draft) form = editText(parent, (draft && "text" in draft.change ? draft.change.text : document?.text) ?? "", isLocked);
  const titles = (document?.grids ?? []).map(({ name }, at) => ({ at, title: name ?? "Table" }));
  if (titles.length && typeof document?.text === "string") titles.push({ at: TEXT, title: "Text" });
  fill(forms, titles, ({ at, title }) => Object.assign(button("", () => void choose(desk.file, at), title), { role: "tab" }));
  markTab(forms, titles.findIndex(({ at }) => at === shown));
  // In a workbook the styles and the notes would stay behind.
  byId("row-tools").hidden = isLocked || shown === TEXT || typeof document?.text !== "string";
  setText(byId("locked"), document?.locked ?? "");
  files.value = desk.file;
  tell();
}

function tell() {
  const { draft, trouble } = desk;
  setText(byId("saving"), draft ? "Not saved" : "");
  byId("trouble").hidden = !trouble;
  byId("trouble").firstElementChild?.replaceChildren(...withCode(trouble));
  for (const id of ["keep-draft", "drop-draft"]) byId(id).hidden = !draft;
  // While more is being typed, the problems are about other lines.
  const problems = state.outline?.problems.filter((it) => it.file === desk.file) ?? [];
  const news = JSON.stringify([problems, state.outline?.saves]);
  if (draft || news === marked) return;
  marked = news;
  form?.mark(problems);
}

/**
 * It stays where it is while there is an edit that cannot be saved.
 * @param {string} file
 * @param {number} wanted
 */
async function choose(file, wanted) {
  await save();
  if (desk.draft) return void (files.value = desk.file);
  const isOtherForm = file === desk.file && wanted !== shownForm();
  remember({ file, form: wanted });
  await open(file);
  if (isOtherForm) draw();
}

/** Catches up with the list of files, and with what has been saved elsewhere. */
async function follow() {
  const listed = state.outline?.files ?? [];
  const isOpen = Boolean(memory.isEditing) && listed.length > 0;
  document.documentElement.classList.toggle("editing", isOpen);
  Object.assign(byId("edit"), { hidden: !listed.length, ariaPressed: String(isOpen) });
  const news = JSON.stringify([listed, state.outline?.saves]);
  if (!isOpen || news === followed) return tell();
  followed = news;
  const sorted = listed.toSorted((one, other) => one.title.localeCompare(other.title));
  fill(files, sorted, ({ path, title }) => new Option(title, path));
  const wanted = listed.find(({ path }) => path === memory.file) ?? sorted.find(({ title }) => !/\.(toml|stage\.\w+)$/i.test(title)) ?? sorted[0];
  const isRestored = desk.draft && !form;
  await open(desk.draft?.file ?? (desk.file || wanted.path));
  files.value = desk.file;
  if (isRestored) await save();
  tell();
}

on(["document"], draw);
on(["draft"], tell);
on(["outline"], () => void follow());
on(["sought"], async () => {
  const place = state.sought;
  const fits = (/** @type {string} */ path) => path === place.file || path.split(/[\\/]/).at(-1) === place.file;
  const file = [desk.file, ...(state.outline?.files ?? []).map(({ path }) => path)].find(fits);
  if (!memory.isEditing || !file) return;
  await choose(file, file === desk.file ? shownForm() : 0);
  if (place.grid !== null) await choose(file, desk.document?.grids.findIndex(({ name }) => name === place.grid) ?? 0);
  if (desk.file === file) form?.reveal(place);
});

files.addEventListener("change", () => void choose(files.value, 0));
rove(forms, ["ArrowLeft", "ArrowRight"], (tab) => tab.click());
byId("edit").addEventListener("click", () => (remember({ isEditing: !memory.isEditing }), follow()));
byId("add-row").addEventListener("click", () => form?.shiftRows?.(true));
byId("remove-row").addEventListener("click", () => form?.shiftRows?.(false));
byId("drop-draft").addEventListener("click", () => void drop());
byId("keep-draft").addEventListener("click", () => {
  const change = desk.draft?.change;
  if (change) download(`${desk.file.split(/[\\/]/).at(-1)}.txt`, "text" in change ? change.text : delimited(change.grid.rows, "\t"));
});
byId("editor").addEventListener("keydown", (event) => {
  // The browser would offer to save the page.
  if ((event.ctrlKey || event.metaKey) && event.key === "s") void (event.preventDefault(), save());
}, { capture: true });
