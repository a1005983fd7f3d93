// Lets the panes be resized, by dragging or with the arrow keys.

import { byId, clamp } from "./dom.js";

const KEY_PIXELS = 24;

for (const name of ["script", "timeline", "inspector", "editor"]) {
  const [splitter, pane, isUpright] = [byId(`split-${name}`), byId(name), name === "inspector" || name === "editor"];
  const growsLeft = name !== "editor";
  const size = () => (isUpright ? pane.offsetWidth : pane.offsetHeight);
  const room = () => (isUpright ? innerWidth : innerHeight);
  const resize = (/** @type {number} */ pixels) =>
    document.documentElement.style.setProperty(`--${name}`, `${clamp(pixels, 60, room() * 0.7)}px`);

  new ResizeObserver(() => (splitter.ariaValueNow = String(Math.round((100 * size()) / room())))).observe(pane);
  splitter.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    splitter.setPointerCapture(event.pointerId);
  });
  splitter.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    const { left, right, bottom } = pane.getBoundingClientRect();
    const width = growsLeft ? right - clientX : clientX - left;
    if (splitter.hasPointerCapture(pointerId)) resize(isUpright ? width : bottom - clientY);
  });
  splitter.addEventListener("keydown", (event) => {
    const which = (isUpright ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"]).indexOf(event.key);
    if (which < 0) return;
    event.preventDefault();
    resize(size() + (Boolean(which) === growsLeft ? -KEY_PIXELS : KEY_PIXELS));
  });
}
