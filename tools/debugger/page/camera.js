// Which part of the world the map shows.

import { clamp } from "./dom.js";

/** @import { Frame, Point } from "./shapes.d.ts" */

/** In pixels a metre. */
const [LEAST_SCALE, FITTED_SCALE, MOST_SCALE] = [0.001, 64, 400];
/** Around a scene there must be room for speech, and around a town only for names. */
const [SCENE_MARGIN, TOWN_MARGIN, TOWN_PLACES] = [56, 30, 20];

export const camera = {
  x: 0,
  y: 0,
  scale: 30,
  width: 0,
  height: 0,
  /** The axis that runs up the map. A game may have either of the last two point at the sky. */
  north: 1,
};

/** @param {Point} at */
export const toScreen = (at) => ({
  x: camera.width / 2 + (at[0] - camera.x) * camera.scale,
  y: camera.height / 2 - (at[camera.north] - camera.y) * camera.scale,
});

/**
 * @param {number} right
 * @param {number} down
 */
export function pan(right, down) {
  camera.x += right / camera.scale;
  camera.y -= down / camera.scale;
}

/**
 * Keeps one point of the screen where it is.
 * @param {number} factor
 */
export function zoom(factor, x = camera.width / 2, y = camera.height / 2) {
  const [right, down] = [x - camera.width / 2, y - camera.height / 2];
  pan(right, down);
  camera.scale = clamp(camera.scale * factor, LEAST_SCALE, MOST_SCALE);
  pan(-right, -down);
}

/**
 * How far a point is outside the middle of the map, in pixels to the right and down.
 * @param {Point} at
 * @param {number} margin
 */
export function overshoot(at, margin) {
  const { x, y } = toScreen(at);
  const beyond = (/** @type {number} */ pixel, /** @type {number} */ size) => pixel - clamp(pixel, Math.min(margin, size / 2), Math.max(size - margin, size / 2));
  return [beyond(x, camera.width), beyond(y, camera.height)];
}

/**
 * Shows the locations, their props and those who play there.
 * @param {Frame} frame
 */
export function fit({ locations, props, actors, senses }) {
  const cast = actors.filter((actor) => actor.part);
  const points = [...locations, ...props, ...(cast.length ? cast : actors)].map((thing) => thing.at).concat(senses.walls.flat());
  if (!points.length) return;
  const extents = [0, 1, 2].map((axis) => {
    const least = points.reduce((found, point) => Math.min(found, point[axis]), Infinity);
    const most = points.reduce((found, point) => Math.max(found, point[axis]), -Infinity);
    return { middle: (least + most) / 2, size: most - least };
  });
  camera.north = extents[2].size > extents[1].size ? 2 : 1;
  const [across, up] = [extents[0], extents[camera.north]];
  const room = (/** @type {number} */ pixels) => Math.max(pixels - 2 * (locations.length < TOWN_PLACES ? SCENE_MARGIN : TOWN_MARGIN), pixels / 2);
  [camera.x, camera.y] = [across.middle, up.middle];
  camera.scale = clamp(Math.min(room(camera.width) / across.size, room(camera.height) / up.size) || 1, LEAST_SCALE, FITTED_SCALE);
}
