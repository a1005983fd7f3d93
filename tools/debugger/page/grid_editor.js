// Edits a table as a spreadsheet would, with its problems on their cells.

import { clamp, letters, make, sentences, withCode } from "./dom.js";
import { type } from "./drafts.js";
import { EditModule, EditorView, FormatModule, FrozenColumnsModule, InteractionModule, KeybindingsModule, ResizeColumnsModule, SelectRangeModule, Tabulator, insertNewline, keymap } from "./libraries.js";
import { field } from "./typing.js";

/** @import { CellComponent, Editor } from "tabulator-tables" */
/** @import { Grid, Problem } from "./shapes.d.ts" */

const [SPARE_ROWS, SPARE_COLUMNS] = [20, 3];
const LETTER_PIXELS = 7;
Tabulator.registerModule([EditModule, FormatModule, FrozenColumnsModule, InteractionModule, KeybindingsModule, ResizeColumnsModule, SelectRangeModule]);

/** @type {(rows: string[][], delimiter: string) => string} */
export const delimited = (rows, delimiter) => rows.map((cells) => cells.map((text) => (/[",;\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)).join(delimiter)).join("\n");

/**
 * What a spreadsheet has put on the clipboard. It quotes a cell that has a break, and some quote one that has quotes.
 * @param {string} text
 */
function pasted(text) {
  /** @type {string[][]} */
  const rows = [[]];
  for (const [, quoted, plain, end] of `${text.replaceAll("\r", "").replace(/\n$/, "")}\n`.matchAll(/(?:"((?:[^"]|"")*)"|([^\t\n]*))([\t\n])/g)) {
    rows.at(-1)?.push(plain ?? (/["\t\n,;]/.test(quoted) ? quoted.replaceAll('""', '"') : `"${quoted}"`));
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

/** @type {(cell: CellComponent) => [number, number]} */
const placeOf = (cell) => [cell.getData().id - 1, Number(cell.getField().slice(1))];

/**
 * @param {HTMLElement} parent
 * @param {Grid} grid
 * @param {number} index Its place among the file's grids.
 * @param {boolean} isLocked
 * @returns {import("./editor.js").Form}
 */
export function editGrid(parent, grid, index, isLocked) {
  // The library only shows these. A row is replaced and never changed, so a past state costs little.
  let rows = grid.rows;
  const [past, future] = /** @type {string[][][][]} */ ([[], []]);
  let problems = /** @type {Problem[]} */ ([]);
  let [width, height] = [0, 0];
  /** The row in which a cell is open, and the key that opened it. */
  let [openRow, firstKey] = [-1, ""];

  /** @type {(row: number, column: number) => boolean} */
  const canChange = (row, column) => !isLocked && !grid.fixed.some(([top, left, bottom, right]) => top <= row + 1 && row < bottom && left <= column + 1 && column < right);
  /** @type {(base: string[][], cells: [number, number, string][]) => string[][]} */
  function withCells(base, cells) {
    const result = [...base];
    for (const [row, column, text] of cells.filter(([down, across]) => canChange(down, across))) {
      while (result.length <= row) result.push([]);
      result[row] = Array.from({ length: Math.max(column + 1, result[row].length) }, (_, at) => (at === column ? text : (result[row][at] ?? "")));
    }
    return result;
  }
  /** @param {string[][]} next */
  function hold(next) {
    rows = next;
    type({ grid: { index, rows } });
  }
  /** @param {string[][]} earlier */
  function remember(earlier) {
    past.push(earlier);
    future.length = 0;
  }
  /** @param {string[][]} next */
  function change(next) {
    if (isLocked) return;
    remember(rows);
    hold(next);
    redraw();
  }

  /** @param {CellComponent} cell */
  function formatter(cell) {
    const [row, column] = placeOf(cell);
    const [text, own] = [rows[row]?.[column] ?? "", problems.filter((it) => it.row === row + 1 && it.column === column + 1)];
    const { classList } = Object.assign(cell.getElement(), { title: canChange(row, column) || isLocked ? text : "Only a spreadsheet program can change this cell." });
    classList.toggle("error", own.some((it) => it.isError));
    classList.toggle("warning", own.length > 0);
    classList.toggle("remark", text.startsWith("#") && !rows[row][column + 1]);
    return make("div", "", make("div", "text", text), ...own.map((it) => make("div", "problem", ...withCode(sentences(it)))));
  }

  /** @type {Editor} */
  const editor = (cell, onRendered, success) => {
    const [[row, column], before] = [placeOf(cell), rows];
    const typed = (/** @type {string} */ text) => hold(withCells(before, [[row, column, text]]));
    /** @type {() => [string, string, boolean]} */
    const surroundings = () => {
      const cells = withCells(before, [[row, column, ""]])[row];
      const [left, right] = [delimited([...before.slice(0, row), cells.slice(0, column + 1)], ","), delimited([cells.slice(column), ...before.slice(row + 1)], ",")];
      return [`${left}"`, `"${right}`, true];
    };
    // Enter and Tab go on to the table, which moves to the next cell.
    const keys = keymap.of([{ key: "Alt-Enter", run: insertNewline }, { key: "Enter", run: () => close() }, { key: "Escape", run: () => close(before) }]);
    const extras = [keys, EditorView.domEventHandlers({ blur: () => void (document.hasFocus() && close()) })];
    const { element, view } = field(before[row]?.[column] ?? "", typed, surroundings, extras);
    function close(kept = rows) {
      if (openRow < 0) return true;
      openRow = -1;
      if (kept !== rows) hold(kept);
      else if (rows !== before) remember(before);
      success(rows[row]?.[column] ?? "");
      queueMicrotask(() => (view.destroy(), redraw()));
      return true;
    }
    element.addEventListener("keydown", (event) => {
      if (event.key === "Tab" && !event.defaultPrevented) close();
      if (openRow >= 0 || event.key === "Escape") event.stopPropagation();
    });
    for (const name of ["mousedown", "click", "copy", "cut", "paste"]) element.addEventListener(name, (event) => event.stopPropagation());
    openRow = row;
    onRendered(() => {
      view.focus();
      const { length } = view.state.doc;
      view.dispatch(firstKey ? { changes: { from: 0, to: length, insert: firstKey }, selection: { anchor: firstKey.length }, userEvent: "input.type" } : { selection: { anchor: length } });
    });
    return element;
  };

  /** @param {number} column */
  function describe(column) {
    const lengths = rows.flatMap((cells) => (cells[column] && !cells[column].startsWith("#") ? cells[column].length : [])).sort((one, other) => one - other);
    // A few long cells should not push the other columns out of view.
    const usual = lengths[Math.floor(0.7 * lengths.length)] ?? 0;
    const editable = (/** @type {CellComponent} */ cell) => canChange(...placeOf(cell));
    const titleFormatter = () => make("span", "", letters(column + 1));
    return { title: "", titleFormatter, field: `c${column}`, width: clamp(usual * LETTER_PIXELS + 20, 100, 220), formatter, editor, editable };
  }

  /** @type {object} The library's types lack the formatters that it takes here. */
  const rowHeader = { field: "id", width: 40, frozen: true, resizable: false, titleFormatter: () => make("span", ""), formatter: (/** @type {CellComponent} */ cell) => make("span", "", String(cell.getValue())) };
  const element = make("div", "grid");
  parent.replaceChildren(element);
  const table = new Tabulator(element, {
    height: "100%",
    selectableRange: 1,
    selectableRangeRows: true,
    editTriggerEvent: "dblclick",
    rowHeader,
    ...grown(),
  });
  const built = new Promise((resolve) => table.on("tableBuilt", () => resolve(null)));

  /** The columns and the rows that must be added for some to be spare. */
  function grown() {
    const columns = [];
    const data = [];
    const widest = Math.max(0, ...rows.map((cells) => cells.length));
    while (width < widest + SPARE_COLUMNS) columns.push(describe(width++));
    while (height < rows.length + SPARE_ROWS) data.push({ id: ++height });
    return { columns, data };
  }

  /** @type {string[]} What each row showed when it was last drawn. */
  const drawn = [];
  function redraw() {
    const { columns, data } = openRow < 0 ? grown() : { columns: [], data: [] };
    for (const column of columns) void table.addColumn(column);
    if (data.length) void table.addData(data);
    table.getRows().forEach((component, row) => {
      const content = JSON.stringify([rows[row], problems.filter((it) => it.row === row + 1)]);
      if (row === openRow || content === (drawn[row] ?? JSON.stringify([grid.rows[row], []]))) return;
      drawn[row] = content;
      component.reformat();
    });
  }

  const chosenCells = () => /** @type {CellComponent[]} */ (table.getRanges()[0]?.getStructuredCells().flat() ?? []).filter((cell) => cell.getField() !== "id");
  const clear = () => change(withCells(rows, chosenCells().map((cell) => [...placeOf(cell), ""])));
  /** @type {(from: string[][][], to: string[][][]) => void} */
  function turn(from, to) {
    const next = from.pop();
    if (!next) return;
    to.push(rows);
    hold(next);
    redraw();
  }

  element.addEventListener("keydown", (event) => {
    const [{ key, shiftKey }, isShortcut] = [event, (event.ctrlKey && !event.altKey) || event.metaKey];
    if (openRow >= 0) return;
    if (isShortcut && key.toLowerCase() === "z" && !shiftKey) turn(past, future);
    else if (isShortcut && ["z", "y"].includes(key.toLowerCase())) turn(future, past);
    else if (key === "Delete" || key === "Backspace") clear();
    else if (key === "F2" || (!isShortcut && [...key].length === 1)) {
      firstKey = key === "F2" ? "" : key;
      chosenCells()[0]?.edit(false);
      firstKey = "";
    } else return;
    // The library would take the likes of `!` and `#` for Page Up and End.
    event.stopPropagation();
    event.preventDefault();
  }, { capture: true });

  /** @param {ClipboardEvent} event */
  function onClipboard(event) {
    const places = chosenCells().map(placeOf);
    if (!element.contains(document.activeElement) || !places.length) return;
    event.preventDefault();
    const [[top, left], [bottom, right]] = [places[0], places[places.length - 1]];
    if (event.type !== "paste") {
      const chosen = Array.from({ length: bottom - top + 1 }, (_, down) => Array.from({ length: right - left + 1 }, (__, across) => rows[top + down]?.[left + across] ?? ""));
      event.clipboardData?.setData("text/plain", delimited(chosen, "\t"));
    }
    if (event.type === "cut") clear();
    if (event.type === "paste") {
      const cells = pasted(event.clipboardData?.getData("text/plain") ?? "");
      change(withCells(rows, cells.flatMap((line, down) => line.map((text, across) => /** @type {[number, number, string]} */ ([top + down, left + across, text])))));
    }
  }
  const listening = new AbortController();
  for (const name of /** @type {const} */ (["copy", "cut", "paste"])) document.addEventListener(name, onClipboard, { signal: listening.signal });

  return {
    mark(found) {
      problems = found.filter((it) => it.grid === grid.name);
      void built.then(() => listening.signal.aborted || redraw());
    },
    async reveal({ row, column }) {
      await built;
      const cell = table.getRows()[row - 1]?.getCell(`c${column - 1}`);
      if (!cell) return;
      await Promise.all([cell.getRow().scrollTo("center", false), cell.getColumn().scrollTo("middle", false)]).catch(() => {});
      table.getRanges()[0]?.setBounds(cell, cell);
    },
    shiftRows(isAdding) {
      const chosen = new Set(chosenCells().map((cell) => placeOf(cell)[0]));
      change(isAdding ? rows.toSpliced(Math.min(...chosen), 0, []) : rows.filter((_, row) => !chosen.has(row)));
    },
    close() {
      listening.abort();
      void built.then(() => table.destroy());
    },
  };
}
