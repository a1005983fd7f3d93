// Draws the map: the ground, locations, props, actors, and as many labels as there is room for.

import { camera, toScreen } from "./camera.js";
import { clamp } from "./dom.js";
import { numbering, shortened, strong, theme } from "./paint.js";
import { placeColour } from "./places.js";
import { drawSenses } from "./senses.js";
import { state } from "./store.js";

/** @import { Actor, Frame } from "./shapes.d.ts" */
/** @typedef {{ actor: Actor, x: number, y: number }} Figure */
/** @typedef {CanvasRenderingContext2D} Pen */

const BUBBLE_PIXELS = 190;
const LINE_PIXELS = 15;
/** Among so many, passers-by are named only under the pointer. */
const CROWD = 24;
/** From so many pixels a metre, props are named, and from half as many all actors. */
const CLOSE_SCALE = 16;
const MOST_PLACE_NAMES = 120;
const SMALL_PIXELS = 20;
const SIDES = [[0, -1], [0, 1], [1, 0], [-1, 0], [0.8, -0.8], [-0.8, -0.8], [0.8, 0.8], [-0.8, 0.8]];
const roleNumber = numbering();

/** @param {string} role */
export const roleColour = (role) => strong(roleNumber(role));

export const isByPlace = () => Boolean(state.outline?.words?.routines.length);

export const figureRadius = () => clamp(camera.scale * 0.28, 4, 10);

/** @type {[number, number, number, number][]} */
let taken = [];

/**
 * Gives the names of the places that it has labelled, of the chosen actor if that is in view, and of what is sensed.
 * @param {Pen} pen
 * @param {Frame} frame
 * @param {Figure[]} figures
 * @param {string | null} chosen
 * @param {string | null} hovered
 */
export function drawScenery(pen, frame, figures, chosen, hovered) {
  const radius = figureRadius();
  const isKey = (/** @type {Figure} */ { actor }) => actor.name === chosen || actor.name === hovered;
  const rank = (/** @type {Figure} */ figure) => (isKey(figure) ? 0 : figure.actor.part ? 1 : 2);
  const seen = figures.filter(isInView).sort((one, other) => rank(one) - rank(other));
  const props = frame.props.map((prop) => ({ name: prop.name, ...toScreen(prop.at) }));
  taken = [];
  drawLocations(pen, frame);
  drawGrid(pen);
  const sensed = drawSenses(pen, frame.senses);
  for (const prop of props.filter(isInView)) drawProp(pen, prop, radius + 2);
  const centres = new Map(frame.locations.map(({ name, at }) => [name, toScreen(at)]));
  for (const figure of figures) {
    const { pastime, place = null } = figure.actor.life ?? {};
    const goal = pastime === "walking" && centres.get(place ?? "");
    if (goal && !frame.senses.walls.length) drawAim(pen, figure, goal, isKey(figure) ? theme.ink : placeColour(place));
  }
  for (const figure of seen.filter(isKey)) {
    const name = figure.actor.doing?.target;
    const target = figures.find(({ actor }) => actor.name === name) ?? props.find((prop) => prop.name === name);
    if (target) drawAim(pen, figure, target, theme.muted);
  }
  for (const figure of [...seen].reverse()) drawFigure(pen, figure, radius, figure.actor.name === chosen);
  pen.textAlign = "center";
  const labelled = seen.filter((figure) => rank(figure) < 2 || seen.length < CROWD).slice(0, 300);
  for (const figure of labelled.filter(isKey)) drawBubble(pen, figure, radius, true);
  for (const figure of labelled.filter(isKey)) drawName(pen, figure, radius, true);
  const places = drawPlaceNames(pen, frame);
  for (const figure of labelled) if (!isKey(figure) && camera.scale > CLOSE_SCALE / 2) drawBubble(pen, figure, radius, false);
  for (const figure of labelled) if (!isKey(figure) && camera.scale > CLOSE_SCALE / 2) drawName(pen, figure, radius, false);
  pen.font = `10.5px ${theme.sans}`;
  for (const { name, x, y } of camera.scale < CLOSE_SCALE ? [] : props.filter(isInView)) drawLabel(pen, name, { x, y: y + radius + 11 }, theme.muted);
  return [...places, ...seen.map(({ actor }) => actor.name).filter((name) => name === chosen), ...sensed];
}

/**
 * Each name goes on the edge of its place, or else further off with a line to it. Gives those that found room.
 * @type {(pen: Pen, frame: Frame) => string[]}
 */
function drawPlaceNames(pen, { locations }) {
  const discs = locations.map((place) => ({ ...place, ...toScreen(place.at), reach: (place.radius ?? Infinity) * camera.scale }));
  const isCrowded = isByPlace() || locations.length > 4;
  pen.font = isCrowded ? `11px ${theme.sans}` : `600 12px ${theme.sans}`;
  const near = discs.filter(({ x, y, reach }) => isInView({ x, y }) || reach > camera.height / 2).slice(0, MOST_PLACE_NAMES);
  // A small place would be hidden by a name, so it is kept clear.
  for (const { x, y, reach } of near) if (reach < SMALL_PIXELS) claim(x - reach * 0.7, y - reach * 0.7, reach * 1.4, reach * 1.4, true);
  const middle = (/** @type {{ x: number, y: number }} */ at) => Math.hypot(at.x - camera.width / 2, at.y - camera.height / 2);
  // Those in the middle have the least room, so they choose first.
  return near.sort((one, other) => middle(one) - middle(other)).flatMap(({ name, script, isHeld, x, y, reach }) => {
    const title = (script && script !== name && !isCrowded ? `${name} · ${script}` : name) + (isHeld ? " (held)" : "");
    const half = pen.measureText(title).width / 2 + 3;
    const around = (/** @type {number} */ ring) => SIDES.map(([right, down]) => ({ x: x + right * (ring + half), y: y + down * (ring + 8) }));
    const isOnTheMap = (/** @type {{ x: number, y: number }} */ at) => at.x > half && at.x < camera.width - half && at.y > 7 && at.y < camera.height - 7;
    const isNearest = (/** @type {{ x: number, y: number }} */ at) => near.every((other) => Math.hypot(other.x - at.x, other.y - at.y) >= Math.hypot(x - at.x, y - at.y));
    const close = reach > camera.height / 2 ? [{ x, y: Math.min(y - 30, 18) }] : around(reach);
    const inside = reach < SMALL_PIXELS ? [] : around(Math.min(reach / 2, 30));
    const far = [14, 30, 50, 80, 120].flatMap((gap) => around(Math.min(reach, 60) + gap));
    const colour = script ? (isCrowded ? theme.ink : theme.accent) : theme.muted;
    const spot = [...[...close, ...inside].filter(isNearest), ...close, ...far].filter(isOnTheMap).find((at) => drawLabel(pen, title, at, colour));
    if (spot && reach < SMALL_PIXELS && (far.includes(spot) || !isNearest(spot))) drawLeader(pen, { x, y }, { x: clamp(x, spot.x - half, spot.x + half), y: clamp(y, spot.y - 6, spot.y + 6) });
    return spot ? [name] : [];
  });
}

/** @type {(pen: Pen, from: { x: number, y: number }, to: { x: number, y: number }) => void} */
function drawLeader(pen, from, to) {
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.lineTo(to.x, to.y);
  Object.assign(pen, { strokeStyle: theme.muted, lineWidth: 0.6 });
  pen.stroke();
}

/** @param {{ x: number, y: number }} point */
const isInView = ({ x, y }) => x > -40 && y > -40 && x < camera.width + 40 && y < camera.height + 40;

/**
 * Takes a rectangle for a label, unless another has some of it.
 * @type {(left: number, top: number, width: number, height: number, insists?: boolean) => boolean}
 */
function claim(left, top, width, height, insists = false) {
  const [right, bottom] = [left + width, top + height];
  if (!insists && taken.some((box) => left < box[2] && right > box[0] && top < box[3] && bottom > box[1])) return false;
  taken.push([left, top, right, bottom]);
  return true;
}

/** @param {Pen} pen */
function drawGrid(pen) {
  const metres = 10 ** Math.ceil(Math.log10(14 / camera.scale));
  const gap = metres * camera.scale;
  const origin = toScreen([0, 0, 0]);
  pen.beginPath();
  for (let x = origin.x % gap; x < camera.width; x += gap) pen.rect(Math.round(x), 0, 1, camera.height);
  for (let y = origin.y % gap; y < camera.height; y += gap) pen.rect(0, Math.round(y), camera.width, 1);
  pen.fillStyle = theme.ink;
  pen.globalAlpha = 0.04;
  pen.fill();
  pen.globalAlpha = 1;
  pen.fillStyle = theme.muted;
  pen.font = `11px ${theme.sans}`;
  pen.textAlign = "left";
  pen.fillRect(14, camera.height - 16, gap, 1.5);
  pen.fillText(`${metres} m`, 20 + gap, camera.height - 15);
}

/** @type {(pen: Pen, frame: Frame) => void} */
function drawLocations(pen, { locations }) {
  pen.lineWidth = 1;
  for (const { name, at, radius, script } of locations) {
    if (radius === null || radius * camera.scale > 1e5) continue;
    const { x, y } = toScreen(at);
    pen.beginPath();
    pen.arc(x, y, radius * camera.scale, 0, 2 * Math.PI);
    pen.fillStyle = pen.strokeStyle = isByPlace() ? placeColour(name) : script ? theme.accent : theme.muted;
    pen.globalAlpha = (script ? 0.07 : 0.03) * (isByPlace() ? 2.5 : 1);
    pen.fill();
    pen.globalAlpha = 0.35;
    pen.stroke();
  }
  pen.globalAlpha = 1;
}

/** @type {(pen: Pen, at: { x: number, y: number }, half: number) => void} */
function drawProp(pen, { x, y }, half) {
  pen.beginPath();
  pen.roundRect(x - half, y - half, 2 * half, 2 * half, half / 3);
  pen.fillStyle = theme.paper;
  pen.fill();
  pen.strokeStyle = theme.muted;
  pen.globalAlpha = 0.5;
  pen.stroke();
  pen.globalAlpha = 1;
}

/** @type {(pen: Pen, from: Figure, to: { x: number, y: number }, colour: string) => void} */
function drawAim(pen, from, to, colour) {
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.lineTo(to.x, to.y);
  pen.strokeStyle = colour;
  pen.setLineDash([3, 4]);
  pen.stroke();
  pen.setLineDash([]);
}

/** @type {(pen: Pen, figure: Figure, radius: number, isChosen: boolean) => void} */
function drawFigure(pen, { actor, x, y }, radius, isChosen) {
  pen.lineWidth = 1.5;
  pen.beginPath();
  pen.arc(x, y, actor.part ? radius : radius * 0.7, 0, 2 * Math.PI);
  pen.fillStyle = !actor.part ? theme.line : isByPlace() ? placeColour(actor.part.location) : roleColour(actor.part.role);
  pen.strokeStyle = actor.part ? theme.paper : actor.life?.place ? placeColour(actor.life.place) : theme.muted;
  pen.globalAlpha = actor.life?.isUnseen ? 0.45 : 1;
  pen.fill();
  pen.stroke();
  pen.globalAlpha = 1;
  if (actor.part && camera.scale > CLOSE_SCALE / 2) claim(x - radius + 2, y - radius + 2, 2 * radius - 4, 2 * radius - 4, true);
  if (!isChosen) return;
  pen.beginPath();
  pen.arc(x, y, radius + 3, 0, 2 * Math.PI);
  pen.strokeStyle = theme.ink;
  pen.stroke();
}

/** @type {(pen: Pen, text: string, at: { x: number, y: number }, colour: string) => boolean} */
function drawLabel(pen, text, { x, y }, colour) {
  const width = pen.measureText(text).width;
  if (!claim(x - width / 2 - 2, y - 6, width + 4, 12)) return false;
  Object.assign(pen, { fillStyle: colour, strokeStyle: theme.ground, lineWidth: 3, lineJoin: "round" });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
  return true;
}

/**
 * The name and the action go below the actor, or wherever else there is room.
 * @type {(pen: Pen, figure: Figure, radius: number, isKey: boolean) => void}
 */
function drawName(pen, { actor, x, y }, radius, isKey) {
  pen.font = `11px ${theme.sans}`;
  const action = shortened(pen, actor.doing?.action ?? "", 130);
  const actionWidth = pen.measureText(action).width;
  pen.font = `600 11px ${theme.sans}`;
  const name = shortened(pen, actor.name, 130);
  const [width, height] = [Math.max(pen.measureText(name).width, actionWidth) + 6, action ? 27 : 14];
  const gap = radius + 4;
  const places = [[x - width / 2, y + gap], [x - width / 2, y - gap - height], [x + gap, y - height / 2], [x - gap - width, y - height / 2]];
  const place = places.find(([left, top]) => claim(left, top, width, height)) ?? (isKey ? places[0] : null);
  if (!place) return;
  if (isKey) {
    claim(place[0], place[1], width, height, true);
    pen.beginPath();
    pen.roundRect(place[0] - 1, place[1], width + 2, height + 1, 4);
    pen.fillStyle = theme.paper;
    pen.fill();
  }
  pen.fillStyle = actor.part ? theme.ink : theme.muted;
  pen.fillText(name, place[0] + width / 2, place[1] + 8);
  pen.font = `11px ${theme.sans}`;
  pen.fillStyle = theme.muted;
  pen.fillText(action, place[0] + width / 2, place[1] + 21);
}

/** @type {(pen: Pen, figure: Figure, radius: number, isKey: boolean) => void} */
function drawBubble(pen, { actor, x, y }, radius, isKey) {
  if (!actor.doing?.says) return;
  pen.font = `12px ${theme.sans}`;
  const lines = wrapped(pen, actor.doing.says);
  const width = Math.max(...lines.map((line) => pen.measureText(line).width)) + 16;
  const height = lines.length * LINE_PIXELS + 9;
  const bottom = y - radius - 9;
  const left = clamp(clamp(x - width / 2, 2, camera.width - width - 2), x + 12 - width, x - 12);
  if (!claim(left, bottom - height, width, height + 4, isKey)) return;
  pen.beginPath();
  pen.roundRect(left, bottom - height, width, height, 8);
  pen.moveTo(x - 5, bottom);
  pen.lineTo(x + 5, bottom);
  pen.lineTo(x, bottom + 6);
  pen.fillStyle = theme.ink;
  pen.fill();
  pen.fillStyle = theme.paper;
  lines.forEach((line, at) => pen.fillText(line, left + width / 2, bottom - height + 12.5 + at * LINE_PIXELS));
}

/** @type {(pen: Pen, text: string) => string[]} */
function wrapped(pen, text) {
  const lines = [""];
  for (const word of text.slice(0, 300).split(/\s+/)) {
    const longer = `${lines.at(-1)} ${word}`.trim();
    if (lines.length < 3 && lines.at(-1) && pen.measureText(longer).width > BUBBLE_PIXELS) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines.map((line) => shortened(pen, line, BUBBLE_PIXELS));
}
