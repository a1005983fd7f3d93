// A whole game: an afternoon at the cafe, in which each action takes two seconds. It runs in Node.js and in a browser.

import init, { Program, World } from "loiter";

/** @import { Build, Ticket, Value } from "loiter" */

/** @param {Build} build */
export async function playCafe(build) {
  await init();
  const world = new World(new Program(build), 1);
  /** @type {Map<Value, string>} */
  const names = new Map();
  const terrace = world.addLocation([0, 0], 10, ["cafe"]);
  names.set(world.addProp(terrace, "counter", [0, 4]), "the counter");
  for (const x of [-2, -1, 1, 2]) names.set(world.addProp(terrace, "chair", [x, 0]), "a chair");
  names.set(world.addActor([0, 4], ["staff"]), "the waiter");
  for (const name of ["Ana", "Bo"]) names.set(world.addActor([0, -3]), name);

  /** @type {Map<Ticket, number>} When each animation ends. */
  const playing = new Map();
  const story = [];
  while (world.now < 120) {
    for (const [ticket, ends] of playing) if (ends <= world.now) world.finish(ticket);
    world.tick(1 / 60);
    for (const event of world.takeEvents()) {
      if (event.kind === "started") {
        playing.set(event.ticket, world.now + 2);
        story.push(`${names.get(event.actor)}: ${event.action}(${event.args.map((arg) => names.get(arg) ?? arg).join(", ")})`);
      } else if ("ticket" in event) playing.delete(event.ticket);
    }
  }
  const till = world.counter(terrace, "till");
  world.free();
  return { story, till };
}
