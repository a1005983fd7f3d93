// What a tab remembers when it is loaded again. The browser keeps it with the tab's history.

/**
 * @typedef {object} Memory
 * @property {string} tab
 * @property {string | null} actor
 * @property {string} speed
 * @property {[string, string][]} ruleBreaks
 * @property {string[]} factBreaks
 * @property {boolean} [isEditing]
 * @property {string} [file] The one in the editor.
 * @property {number} [form] Which of its grids is open, or -1 for its text.
 * @property {string} run The title of the run that the rest is about.
 */

/** @type {Memory} */
export const memory = { tab: String(Math.random()), actor: null, speed: "1", ruleBreaks: [], factBreaks: [], run: "", ...history.state };

/** @param {Partial<Memory>} news */
export function remember(news) {
  history.replaceState(Object.assign(memory, news), "");
}
