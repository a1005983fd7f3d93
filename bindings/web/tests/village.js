// The game of tests/everywhere/village.rs, through this package. It takes the same arguments.

import fs from "node:fs";
import init, { Program, World } from "loiter";

/** @import { Actor, Event, Holder, Location, Started, Thing, Value } from "loiter" */

const [NOON, DAY] = [1440, 5760];
const [folder, name, save] = process.argv.slice(2);
const read = (/** @type {string} */ file) => fs.readFileSync(`${folder}/${file}`);

await init();
const world = new World(new Program({ bytecode: read("village.loiter"), symbols: read("village.loiter.sym") }), 7);
world.setUp("y");
const village = JSON.parse(read("village.json").toString());
const [things, actors] = /** @type {[Thing[], Actor[]]} */ ([[], []]);
for (const { at, radius, scripts, kind, location, tags, routine } of village.things) {
  const thing = scripts ? world.addLocation(at, radius, scripts) : kind ? world.addProp(/** @type {Location} */ (things[location]), kind, at) : world.addActor(at, tags);
  world.setKey(thing, things.push(thing));
  if (!scripts) world.face(thing, [0, 0, -1]);
  if (tags) world.setRoutine(actors[actors.push(/** @type {Actor} */ (thing)) - 1], routine);
}
world.setTimeOfDay(0, 6);
for (const fact of village.facts) {
  const holder = /** @type {Holder} */ (things[fact.holder] ?? null);
  const args = fact.args.map((/** @type {string | number} */ arg) => (typeof arg === "string" ? arg : things[arg]));
  if (fact.count === null) world.raise(holder, fact.name, args);
  else world.setCounter(holder, fact.name, args, fact.count);
}

/** @type {Map<Actor, Started>} */
const playing = new Map();
let story = "";

/** @param {Value} value */
function shown(value) {
  if (typeof value === "bigint") return `thing${things.indexOf(value)}`;
  if (typeof value === "number") return String(Math.round(value * 1e6));
  return typeof value === "string" || "length" in value ? String(value) : `text${value.id}`;
}

/** @type {(step: number, events: Event[]) => void} */
function hear(step, events) {
  for (const event of events) {
    const tell = (/** @type {Actor} */ actor, /** @type {string} */ words) => (story += `${step} ${shown(actor)} ${event.kind} ${words}\n`);
    if (event.kind === "joined") tell(event.actor, `${shown(event.location)} ${event.role}`);
    else if (event.kind === "left") tell(event.actor, `${shown(event.location)} ${event.reason}`);
    else if (event.kind === "started") {
      playing.set(event.actor, event);
      tell(event.actor, `${event.action}(${event.args.map(shown)}) ${shown(event.elapsed)} ${event.line ? world.fill(event.line, shown) : ""}`);
    } else if ("ticket" in event) {
      playing.delete(event.actor);
      tell(event.actor, event.reason);
    }
  }
}

/** @param {number} step */
function play(step) {
  actors.forEach((actor, index) => {
    const action = playing.get(actor);
    if (!action || (step + index) % (4 + 3 * action.action.length)) return;
    if ((step + index) % 37 === 0) return world.fail(action.ticket);
    const goal = /** @type {Location | undefined} */ (action.args.find((arg) => world.locations().some((location) => location === arg)));
    if (goal) world.move(actor, world.position(goal));
    world.finish(action.ticket);
  });
  const [turn, count] = [step / 20, actors.length];
  if (step % 20 === 0) world.setUnseen(actors[turn % count], (Math.floor(turn / count) + (turn % count)) % 2 === 0);
  if (step === 2160) world.raise(null, "weather", ["rain"]);
  if (step === 2400) world.consume(null, "weather", ["rain"]);
  world.tick(0.25);
  hear(step, world.takeEvents());
}

if (save) {
  world.restore(fs.readFileSync(save));
  hear(0, world.runningActions());
  story = "";
}
for (let step = save ? NOON : 0; step < DAY; step++) {
  if (step === NOON) fs.writeFileSync(`${folder}/${name}.noon`, world.save());
  play(step);
}
fs.writeFileSync(`${folder}/${name}.end`, world.save());
fs.writeFileSync(`${folder}/${name}.txt`, story);
