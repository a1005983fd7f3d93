// The time of day at any time of the run.

import { clock } from "./dom.js";
import { state } from "./store.js";

/** @import { Hours } from "./shapes.d.ts" */

/** The gaps that the ruler may have between its marks, in hours. */
const STEPS = [1 / 60, 1 / 12, 1 / 6, 1 / 4, 1 / 2, 1, 2, 3, 6, 12, 24, 48, 168, 720];

/** Null in a run that has nothing to do with lives. */
export const lives = () => state.outline?.run?.lives ?? null;

/** @type {(time: number) => Hours} */
const settingAt = (time) => lives()?.hours.findLast((one, at) => one.time <= time || at === 0) ?? { time: 0, hours: 0, dayLength: 1440e6 };

/** @param {number} time */
export const dayLength = (time) => settingAt(time).dayLength;

/** @param {number} hours Since the midnight with which day 0 begins. */
function split(hours) {
  const minutes = Math.floor(hours * 60 + 1e-4);
  return { day: Math.floor(minutes / 1440), hour: `${Math.floor(minutes / 60) % 24}:${String(minutes % 60).padStart(2, "0")}` };
}

/** @param {number} time */
function hoursAt(time) {
  const setting = settingAt(time);
  return setting.hours + (24 * (time - setting.time)) / setting.dayLength;
}

/** @param {number} time */
const timeOfDay = (time) => split(hoursAt(time));

/**
 * How long it is from a time of the run until it is next this hour of the day.
 * @type {(time: number, hour: number) => number}
 */
export const secondsUntil = (time, hour) => ((24 - ((hoursAt(time) + 24 - hour) % 24)) * dayLength(time)) / 24e6;

/**
 * The time of day in a run with lives, and else the run's own clock.
 * @param {number} time
 */
export const when = (time) => (lives() ? timeOfDay(time).hour : clock(time));

/**
 * The same, with the day.
 * @param {number} time
 */
export const fullyWhen = (time) => (lives() ? `Day ${timeOfDay(time).day}, ${when(time)}` : clock(time));

/**
 * Round times of day within a stretch of the run, at least `gap` apart.
 * @type {(from: number, to: number, gap: number) => { time: number, text: string, isMidnight: boolean }[]}
 */
export function hourMarks(from, to, gap) {
  const settings = lives()?.hours ?? [];
  return settings.flatMap((setting, at) => {
    const [hour, end] = [setting.dayLength / 24, Math.min(to, settings[at + 1]?.time ?? Infinity)];
    const step = STEPS.find((one) => one * hour >= gap) ?? 720 * Math.ceil(gap / hour / 720);
    const timeOf = (/** @type {number} */ count) => setting.time + (count * step - setting.hours) * hour;
    const marks = [];
    for (let count = Math.ceil((setting.hours + Math.max(from - setting.time, 0) / hour) / step - 1e-9); timeOf(count) < end; count++) {
      const { day, hour: text } = split(count * step);
      marks.push({ time: timeOf(count), text: text === "0:00" ? `Day ${day}` : text, isMidnight: text === "0:00" });
    }
    return marks;
  });
}
