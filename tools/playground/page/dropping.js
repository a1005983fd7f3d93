// Reads the files and folders that are dropped on the page, or picked.

import { MOST_BYTES, MOST_FILES, TOO_MUCH, isSource, unzipped } from "./packing.js";

/** @typedef {[string, File]} Found A file, and its path. */

const MOST_ENTRIES = 50_000;

/** Call it while the event lasts. */
export async function dropped(/** @type {DataTransfer} */ transfer) {
  const [waiting, loose] = [[...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []), [...transfer.files]];
  if (!waiting.length) return picked(loose);
  /** @type {Found[]} */
  const found = [];
  for (const entry of waiting) {
    if (waiting.length > MOST_ENTRIES) throw new Error("That folder has too much in it. Drop the one that holds the scripts.");
    if (entry.isFile) {
      const path = entry.fullPath.slice(1);
      if (isSource(path) || isZip(path)) found.push([path, await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject))]);
    } else if (!entry.name.startsWith(".")) {
      const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
      /** @type {() => Promise<FileSystemEntry[]>} */
      const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      for (let some = await next(); some.length; some = await next()) waiting.push(...some);
    }
  }
  return read(found);
}

/** @param {Iterable<File>} files */
export const picked = (files) => read([...files].map((file) => [file.webkitRelativePath || file.name, file]));

const isZip = (/** @type {string} */ path) => /^[^/]+\.zip$/i.test(path);

/** @param {Found[]} found */
async function read(found) {
  const wanted = found.filter(([path]) => isSource(path) || isZip(path));
  if (wanted.length > MOST_FILES || wanted.reduce((sum, [, file]) => sum + file.size, 0) > MOST_BYTES) throw new Error(TOO_MUCH);
  /** @type {import("./projects.js").Files} */
  const files = {};
  for (const [path, file] of wanted) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    Object.assign(files, isZip(path) ? unzipped(bytes) : { [path]: bytes });
  }
  return files;
}
