// Keeps each project in the browser, from its first change on. The address names the one that is open.

import { del, entries, get, update } from "idb-keyval";

/** @typedef {Record<string, Uint8Array>} Files By path, with slashes and with none in front. */
/**
 * @typedef {object} Project
 * @property {string} title
 * @property {string} main The stage or script that plays.
 * @property {Files} files
 * @property {string} [id] It has one once it is kept.
 * @property {number} [changed] When that last was.
 */

/** @type {(id: string) => Promise<Project | undefined>} */
export const kept = (id) => get(id);

/** The latest first. A browser that stores nothing has none. */
export async function allKept() {
  const all = /** @type {[string, Project][]} */ (await entries().catch(() => []));
  return all.map(([, project]) => project).sort((one, other) => (other.changed ?? 0) - (one.changed ?? 0));
}

/** @param {Project} project */
export const addressOf = (project) => `#project=${project.id}`;

/**
 * If another tab has changed the project meanwhile, this one goes on with a copy, so that neither loses an edit.
 * @param {Project} project
 */
export async function keep(project) {
  const changed = Math.max(Date.now(), (project.changed ?? 0) + 1);
  const id = project.id ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
  let isOwn = true;
  await update(id, (/** @type {Project | undefined} */ stored) => {
    isOwn = !stored || stored.changed === project.changed;
    return stored && !isOwn ? stored : { ...project, id, changed };
  });
  if (isOwn) Object.assign(project, { id, changed });
  else await keep(Object.assign(project, { id: undefined, title: `${project.title} (copy)` }));
}

/** @type {(project: Project) => Promise<void>} */
export const forget = (project) => del(project.id ?? "");
