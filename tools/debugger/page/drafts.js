// The file that is open in the editor, and what has been typed into it but is not yet saved.

import { memory, remember } from "./memory.js";
import { announce, ask, messageOf, renew } from "./store.js";

/** @import { Change, Document } from "./shapes.d.ts" */
/**
 * @typedef {object} Draft
 * @property {string} file
 * @property {string} version That of the file into which it was typed.
 * @property {Change} change
 * @property {Change[]} sent What was last sent to be saved. The answers may have been lost in a reload.
 */

const PAUSE_MILLISECONDS = 300;
const CHANGED = "This file has been changed elsewhere since you began, so your edit was not saved over it.";
// The tab's name outlives a reload only once it has been remembered.
remember({});
const KEY = `loiter draft ${memory.tab}`;

export const desk = {
  file: "",
  document: /** @type {Document | null} */ (null),
  /** It is stored at each keystroke, so that a reload loses nothing. */
  draft: /** @type {Draft | null} */ (JSON.parse(sessionStorage.getItem(KEY) ?? "null")),
  /** Why the draft is not saved, or the file not shown. */
  trouble: "",
};

let timer = 0;
/** Opening and saving take turns, so that no answer is about an older file than the one before. */
let latest = Promise.resolve();

/** @param {() => Promise<void>} task */
function inTurn(task) {
  latest = latest.then(task).catch((error) => {
    desk.trouble = messageOf(error);
    announce("draft");
  });
  return latest;
}

/** @param {Draft | null} draft */
function keep(draft) {
  desk.draft = draft;
  announce("draft");
  if (draft) sessionStorage.setItem(KEY, JSON.stringify(draft));
  else sessionStorage.removeItem(KEY);
}

/** @param {Change} change */
export function type(change) {
  clearTimeout(timer);
  timer = window.setTimeout(save, PAUSE_MILLISECONDS);
  keep({ file: desk.file, version: desk.document?.version ?? "", sent: [], ...desk.draft, change });
}

/** @type {(rows: string[][]) => string} */
const filled = (rows) => JSON.stringify(rows.flatMap((cells, row) => cells.flatMap((text, column) => (text.trim() ? [row, column, text.trim()] : []))));

/** @type {(document: Document, change: Change) => boolean} */
const holds = ({ text, grids }, change) => ("text" in change ? text === change.text : filled(grids[change.grid.index]?.rows ?? []) === filled(change.grid.rows));

/** Afterwards there is a draft only if it cannot be saved. */
export const save = () =>
  inTurn(async () => {
    while (desk.draft) {
      const { file, version, change, sent } = desk.draft;
      keep({ ...desk.draft, sent: [...sent.slice(-1), change] });
      const saved = await ask("edit", { file, version, change });
      const document = saved ?? (await ask("document", { file }));
      if (!saved && ![...sent, change].some((one) => holds(document, one))) throw new Error(CHANGED);
      [desk.document, desk.trouble] = [document, ""];
      const isAll = desk.draft.change === change && (saved !== null || holds(document, change));
      keep(isAll ? null : { file, version: document.version, sent: [], change: desk.draft.change });
      renew();
    }
  });

/**
 * Shows a file as it is now, unless that would take a draft away.
 * @param {string} file
 */
export const open = (file) =>
  inTurn(async () => {
    const wouldLose = () => desk.draft !== null && (desk.document !== null || desk.draft.file !== file);
    if (wouldLose()) return;
    if (file !== desk.file) {
      [desk.file, desk.document] = [file, null];
      announce("document");
    }
    const document = await ask("document", { file });
    if (wouldLose() || document.version === desk.document?.version) return;
    [desk.document, desk.trouble] = [document, ""];
    announce("document");
  });

export function drop() {
  void inTurn(async () => {
    [desk.document, desk.trouble] = [null, ""];
    keep(null);
  });
  return open(desk.file);
}

addEventListener("beforeunload", (event) => desk.draft && desk.trouble && event.preventDefault());
