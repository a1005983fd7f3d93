// Lets the panes be resized, by dragging or with the arrow keys.

import { byId, clamp } from "./dom.js";

const KEY_PIXELS = 24;

for (const name of ["script", "timeline", "inspector"]) {
  const [splitter, pane, isUpright] = [byId(`split-${name}`), byId(name), name === "inspector"];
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
    const { right, bottom } = pane.getBoundingClientRect();
    if (splitter.hasPointerCapture(pointerId)) resize(isUpright ? right - clientX : bottom - clientY);
  });
  splitter.addEventListener("keydown", (event) => {
    const which = (isUpright ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"]).indexOf(event.key);
    if (which < 0) return;
    event.preventDefault();
    resize(size() + (which ? -KEY_PIXELS : KEY_PIXELS));
  });
}
