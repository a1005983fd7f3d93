// Makes and updates elements. Text only ever goes in as text.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 */
export function find(selector, kind) {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`The page has no ${selector}.`);
  return found;
}

/** @param {string} id */
export const byId = (id) => find(`#${id}`, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string | null)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child !== null));
  return element;
}

/**
 * @param {string} className
 * @param {() => void} act
 * @param {...(Node | string | null)} children
 */
export function button(className, act, ...children) {
  const element = make("button", className, ...children);
  element.addEventListener("click", act);
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Gives a list a child for each item. Those whose item is as it was are left alone, so that they can be
 * clicked and keep the focus while the scene plays.
 * @template T
 * @param {Element} list
 * @param {T[]} items
 * @param {(item: T) => Element} draw
 */
export function fill(list, items, draw) {
  const old = new Map([...list.children].map((child) => [drawnFrom.get(child), child]));
  const children = items.map((item) => {
    const key = JSON.stringify(item);
    const child = old.get(key) ?? draw(item);
    old.delete(key);
    drawnFrom.set(child, key);
    return child;
  });
  const kept = new Set(children);
  for (const child of [...list.children]) if (!kept.has(child)) child.remove();
  let next = list.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else list.insertBefore(child, next);
  }
}

/**
 * @param {Element} list
 * @param {string[]} values
 */
export const fillOptions = (list, values) => fill(list, values, (value) => new Option(value, value));

/**
 * A message, with what it has in backticks as code.
 * @param {string} message
 */
export const withCode = (message) => message.split("`").map((piece, at) => (at % 2 ? make("code", "", piece) : piece));

/** @param {string} colour */
export function swatch(colour) {
  const dot = make("span", "swatch");
  dot.style.background = colour;
  return dot;
}

/**
 * Marks one of a list's tabs, which is then the only one that the Tab key stops at.
 * @param {HTMLElement} list
 * @param {number} chosen
 */
export function markTab(list, chosen) {
  list.querySelectorAll("button").forEach((tab, at) => {
    tab.ariaSelected = String(at === chosen);
    tab.tabIndex = at === chosen ? 0 : -1;
  });
}

/**
 * Lets two arrow keys move among the buttons within an element.
 * @param {HTMLElement} within
 * @param {[string, string]} keys
 * @param {(target: HTMLButtonElement) => void} arrive
 */
export function rove(within, keys, arrive) {
  within.addEventListener("keydown", (event) => {
    const all = [...within.querySelectorAll("button")].filter((one) => !one.hidden);
    const from = all.findIndex((one) => one === event.target);
    if (from < 0 || !keys.includes(event.key)) return;
    event.preventDefault();
    const target = all[(from + (event.key === keys[0] ? all.length - 1 : 1)) % all.length];
    for (const one of all) one.tabIndex = one === target ? 0 : -1;
    target.focus();
    arrive(target);
  });
}

/**
 * As `loiter run` writes it: `12:03.5`, or from an hour on `1:12:03.5`.
 * @param {number} time
 */
export function clock(time) {
  const tenths = Math.floor(time / 1e5);
  const two = (/** @type {number} */ number) => String(Math.floor(number) % 60).padStart(2, "0");
  const [hours, rest] = [Math.floor(tenths / 36000), `${two(tenths / 10)}.${tenths % 10}`];
  return hours ? `${hours}:${two(tenths / 600)}:${rest}` : `${Math.floor(tenths / 600)}:${rest}`;
}

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/**
 * Cuts long fractions short. What is in quotes is the writer's text, and stays.
 * @param {string} text
 */
export function brief(text) {
  return text.replace(/"(?:[^"\\]|\\.)*"|(\d+\.\d{7,})/g, (whole, /** @type {string | undefined} */ digits) => {
    const number = Number(digits);
    return digits === undefined ? whole : String(Number(number < 1 ? number.toPrecision(3) : number.toFixed(3)));
  });
}

/** @type {(problem: { message: string, hints: string[] }) => string} */
export const sentences = ({ message, hints }) => [`${message}.`, ...hints].join(" ");

/**
 * A column's name in a spreadsheet, from 1.
 * @type {(column: number) => string}
 */
export const letters = (column) => (column ? letters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : "");

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(make("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
