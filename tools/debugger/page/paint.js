// What the canvases share: the page's colours, and sharp pixels.

const dark = matchMedia("(prefers-color-scheme: dark)");
const HUES = [175, 45, 265, 345, 130, 80, 305, 220, 20, 200, 105, 285];

function readTheme() {
  const style = getComputedStyle(document.documentElement);
  const of = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
  const [paper, ground, line, ink, muted] = ["paper", "ground", "line", "ink", "muted"].map(of);
  const [accent, wash, lit, warn, bad, sans] = ["accent", "wash", "lit", "warn", "bad", "sans"].map(of);
  return { paper, ground, line, ink, muted, accent, wash, lit, warn, bad, sans };
}

export const theme = readTheme();
dark.addEventListener("change", () => Object.assign(theme, readTheme()));

export const isDark = () => dark.matches;

/**
 * Calls `draw` whenever an element's size or the colours change.
 * @param {Element} element
 * @param {() => void} draw
 */
export function onRestyle(element, draw) {
  new ResizeObserver(draw).observe(element);
  dark.addEventListener("change", draw);
}

/** Gives each name a number, in the order they are met, so that the first few differ most. */
export function numbering() {
  /** @type {Map<string, number>} */
  const numbers = new Map();
  return (/** @type {string} */ name) => numbers.get(name) ?? numbers.set(name, numbers.size).size - 1;
}

/** @param {number} number */
export const strong = (number) => `oklch(0.64 0.12 ${HUES[number % HUES.length]})`;

/** @param {number} number */
export const pale = (number) => `oklch(${dark.matches ? "0.42 0.055" : "0.9 0.05"} ${HUES[number % HUES.length]})`;

/**
 * A cleared canvas, to be drawn on in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function begin(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.textBaseline = "middle";
  return { pen, width, height };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} width
 */
export function shortened(pen, text, width) {
  const whole = pen.measureText(text).width;
  if (whole <= width) return text;
  const letters = [...text];
  const kept = Math.floor((letters.length * (width - 10)) / whole);
  return kept < 3 ? "" : `${letters.slice(0, kept).join("")}…`;
}
