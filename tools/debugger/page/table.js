// The script as its table: rules lit by who is playing them, breaks, and problems on their cells.

import { button, byId, fill, letters, make, markTab, rove, sentences, setText, withCode } from "./dom.js";
import { announce, chosenActor, on, refresh, seekSource, state } from "./store.js";

/** @import { Problem, Sheet } from "./shapes.d.ts" */
/** @typedef {{ rows: HTMLElement[], players: HTMLElement, stop: HTMLElement }} DrawnRule */
/** @typedef {Map<number, string>} Cells */
/** @typedef {{ number: number, cells: Cells, isHeading: boolean }} Row */

const MOST_ROWS = 5000;
/** The symbols keep no `RULE` cells, so the names get a column of their own. */
const TITLE_COLUMN = -1;
const REMARK = /^\s*(#|\/\/)/;
const TABLE_WORDS = /^\W*(rule|role|state|pre|precondition|action|declare|value|min|max|tags|group|text)\W*$/i;

const [tabs, view] = [byId("sheets"), byId("sheet")];
/** @type {Map<string, DrawnRule>} */
const rules = new Map();
/** @type {Map<number, HTMLElement>} */
const rows = new Map();
let [open, drawn, followed, shownError] = [0, "", "", ""];
/** @type {Problem | null} One to show as soon as its table is there. */
let awaited = null;

/** @param {number} sheet */
const problemsOf = (sheet) => state.sheets.at(sheet)?.problems ?? [];

function draw() {
  open = state.sheets[open] ? open : 0;
  const named = state.sheets.map(({ file, name }, at) => {
    const isShared = state.sheets.filter((other) => other.file === file).length > 1;
    return { at, title: isShared && name ? `${file} › ${name}` : file, isBad: problemsOf(at).some((problem) => problem.isError) };
  });
  fill(tabs, named, ({ at, title, isBad }) => Object.assign(button(isBad ? "bad" : "", () => show(at), title), { role: "tab" }));
  markTab(tabs, open);
  tabs.children[open]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  const [sheet, problems] = [state.sheets.at(open), problemsOf(open)];
  const content = JSON.stringify([sheet, problems]);
  if (content === drawn) return;
  drawn = content;
  rules.clear();
  rows.clear();
  setText(byId("sheet-note"), sheet?.isPartial ? "From the symbols, which keep only some cells" : "");
  view.replaceChildren(sheet ? drawSheet(sheet, problems) : make("p", "note", whyEmpty()));
  light();
  markBreaks();
}

const whyEmpty = () => (state.outline?.isBroken ? "There is no script to show until the errors above are mended." : "There is no script to show. A built file or a recording needs its .sym file.");

/** @param {Iterable<number>} numbers */
const ascending = (numbers) => [...new Set(numbers)].sort((one, other) => one - other);

/**
 * Each row of headings begins a table with widths of its own.
 * @type {(sheet: Sheet, problems: Problem[]) => HTMLElement}
 */
function drawSheet(sheet, problems) {
  /** @type {Map<number, Cells>} */
  const grid = new Map();
  const blanks = problems.map(({ row, column }) => /** @type {const} */ ([row ?? 0, column, ""]));
  for (const [row, column, text] of [...blanks, ...sheet.cells]) grid.set(row, (grid.get(row) ?? new Map()).set(column, text));
  const ruleRows = new Set();
  for (const { title, rows: [first, last] } of sheet.isPartial && sheet.cells[0][1] > 0 ? sheet.rules : []) {
    grid.get(first)?.set(TITLE_COLUMN, title);
    for (let row = first; row <= last; row++) ruleRows.add(row);
  }
  /** @type {Row[][]} */
  const tables = [];
  for (const number of ascending(grid.keys()).slice(0, MOST_ROWS)) {
    const cells = grid.get(number) ?? new Map();
    const isHeading = !sheet.isPartial && [...cells.values()].filter((text) => TABLE_WORDS.test(text)).length > 1;
    const isOtherKind = ruleRows.has(number) !== ruleRows.has(tables.at(-1)?.at(-1)?.number);
    if (isHeading || isOtherKind || !tables.length) tables.push([]);
    tables.at(-1)?.push({ number, cells, isHeading });
  }
  if (grid.size > MOST_ROWS) setText(byId("sheet-note"), `The first ${MOST_ROWS} rows`);
  const whole = make("div", "tables", ...tables.map((table) => drawTable(table, problems)));
  sheet.rules.forEach(addRule);
  return whole;
}

/** @type {(content: Row[], problems: Problem[]) => HTMLElement} */
function drawTable(content, problems) {
  const columns = ascending(content.flatMap(({ cells }) => [...cells.keys()]));
  const [isText, headings] = [columns[0] === 0, content[0].isHeading ? content[0].cells : null];
  const table = make("table", isText ? "text" : content.every(({ cells }) => cells.size === 1) ? "single" : "");
  const wide = (/** @type {HTMLElement} */ cell) => Object.assign(cell, { colSpan: columns.length });
  content.forEach(({ number, cells, isHeading }, at) => {
    if (at && number > content[at - 1].number + 1) table.append(make("tr", "gap", make("th", ""), wide(make("td", ""))));
    const first = [...cells.values()][0];
    const gutter = make("th", "", make("div", "", make("span", "stop"), make("span", "number", String(number))));
    const row = make("tr", isHeading ? "heading" : isText && /^\S.*:$/.test(first) ? "opening" : "", gutter);
    const own = problems.filter((problem) => problem.row === number);
    rows.set(number, table.appendChild(row));
    if (cells.size === 1 && !own.length && REMARK.test(first)) return row.append(wide(make("td", "prose remark", make("div", "", first))));
    for (const column of columns) {
      const heading = column === TITLE_COLUMN ? "rule" : (!isHeading && headings?.get(column)) || "";
      const cell = drawCell(cells.get(column) ?? "", heading, own.filter((one) => one.column === column));
      if (isHeading && cells.has(column)) cell.firstElementChild?.prepend(make("small", "", letters(column)));
      row.append(cell);
    }
  });
  return table;
}

/** @type {(text: string, heading: string, problems: Problem[]) => HTMLElement} */
function drawCell(text, heading, problems) {
  const isProse = /^\W*(comments?|notes?)\W*$/i.test(heading);
  const cell = make("td", isProse ? "prose" : /^\W*rule\W*$/i.test(heading) ? "name" : "", make("div", "", text));
  if (text.length > 30) cell.title = text;
  for (const problem of problems) {
    cell.classList.add(problem.isError ? "error" : "warning");
    cell.append(make("div", "problem", ...withCode(sentences(problem))));
  }
  return cell;
}

/** @param {Sheet["rules"][number]} rule */
function addRule({ key, title, rows: [first, last] }) {
  const own = Array.from({ length: last - first + 1 }, (_, at) => rows.get(first + at)).filter((row) => row !== undefined);
  const [players, stop] = [make("span", "players"), button("stop", () => toggleBreak(key, title))];
  stop.title = stop.ariaLabel = `Break on ${title}`;
  stop.tabIndex = rules.size ? -1 : 0;
  own[0]?.querySelector(".stop")?.replaceWith(stop);
  stop.parentElement?.append(players);
  rules.set(key, { rows: own, players, stop });
}

/** @type {(key: string, title: string) => void} */
function toggleBreak(key, title) {
  if (!state.ruleBreaks.delete(key)) state.ruleBreaks.set(key, title);
  announce("breaks");
}

function markBreaks() {
  for (const [key, { stop }] of rules) stop.ariaPressed = String(state.ruleBreaks.has(key));
}

function light() {
  /** @type {Map<string | null, string[]>} */
  const playing = new Map();
  for (const { name, rule, running } of state.frame?.actors ?? []) {
    for (const key of new Set([rule, ...running])) {
      const names = playing.get(key) ?? [];
      names[name === state.actor ? "unshift" : "push"](name);
      playing.set(key, names);
    }
  }
  const paused = chosenActor()?.paused ?? [];
  for (const [key, rule] of rules) {
    const names = playing.get(key) ?? [];
    setText(rule.players, names.length > 2 ? `${names[0]} +${names.length - 1}` : names.join(", "));
    for (const row of rule.rows) {
      row.classList.toggle("set-aside", paused.includes(key));
      row.classList.toggle("lit", names.length > 0);
      row.classList.toggle("chosen", names[0] === state.actor);
    }
  }
}

/** @param {number} sheet */
function show(sheet) {
  open = sheet;
  draw();
}

/** @param {HTMLElement[]} wanted */
function scrollTo(wanted) {
  const left = view.scrollLeft;
  for (const row of [wanted.at(-1), wanted[0]]) row?.scrollIntoView({ block: "nearest" });
  view.scrollLeft = left;
}

/**
 * Opens a rule's sheet, and scrolls to it.
 * @param {string | null} key
 */
export function showRule(key, isMarked = true) {
  const sheet = state.sheets.findIndex((one) => one.rules.some((rule) => rule.key === key));
  if (key === null || sheet < 0) return;
  if (sheet !== open) show(sheet);
  const wanted = rules.get(key)?.rows ?? [];
  for (const row of rows.values()) row.classList.toggle("shown", isMarked && wanted.includes(row));
  scrollTo(wanted);
  const { file, name, rules: own } = state.sheets[sheet];
  const row = own.find((rule) => rule.key === key)?.rows[0] ?? 0;
  if (isMarked) seekSource({ file, grid: name, row, line: row, column: 1 });
}

/** @param {Problem} problem */
export function showProblem(problem) {
  const { outline, frame } = state;
  const { sheet, row } = problem;
  if (sheet === null || !outline) return;
  if (!state.showsLatest && !outline.isBroken && (frame?.edition ?? 0) < outline.editions - 1) {
    [state.showsLatest, awaited] = [true, problem];
    return refresh();
  }
  show(sheet);
  rows.get(row ?? 0)?.querySelector(".error, .warning")?.scrollIntoView({ block: "center", inline: "center" });
}

rove(tabs, ["ArrowLeft", "ArrowRight"], (tab) => tab.click());
rove(view, ["ArrowUp", "ArrowDown"], () => {});
on(["breaks"], markBreaks);
on(["table"], () => {
  draw();
  const error = state.outline?.problems.find((problem) => problem.isError);
  const news = JSON.stringify([error, state.outline?.saves]);
  const wanted = awaited ?? (news === shownError ? null : error);
  [awaited, shownError] = [null, news];
  if (wanted) showProblem(wanted);
});
on(["frame", "choice"], () => {
  light();
  const rule = chosenActor()?.rule ?? "";
  // The table holds still while it is being read or mended.
  if (rule !== followed && !view.matches(":hover, :focus-within") && !state.outline?.isBroken) showRule(rule, false);
  followed = rule;
});
