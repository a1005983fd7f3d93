// The package's calls. `.ci/web` runs this where it has installed the package, and built the scripts.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import init, { Language, Program, World } from "loiter";
import { playCafe } from "./cafe.js";

await init();
const build = (/** @type {string} */ name) => ({ bytecode: fs.readFileSync(`${name}.loiter`), symbols: fs.readFileSync(`${name}.loiter.sym`) });

function openStall() {
  const world = new World(new Program(build("stall")), 1);
  const stall = world.addLocation([0, 0], 5, ["stall"]);
  const [table, seller] = [world.addProp(stall, "table", [1, 2, 3]), world.addActor([0, 0], ["staff"])];
  world.tick(0);
  return { world, stall, table, seller };
}

test("the cafe is played, and takes money", async () => {
  const { story, till } = await playCafe(build("cafe"));
  assert.ok(story.includes("Ana: sit(a chair)") && story.some((line) => line.startsWith("the waiter: serve(Bo, ")));
  assert.ok(till > 0);
});

test("a start has all of its values, and ends once", () => {
  const { world, stall, table, seller } = openStall();
  const events = world.takeEvents();
  assert.deepEqual(events.map(({ kind }) => kind), ["scene-started", "joined", "started"]);
  const [start] = world.runningActions();
  assert.deepEqual(start, events[2]);
  assert.deepEqual(start.args.map((arg) => (typeof arg === "object" && "text" in arg ? arg.text : arg)), [table, seller, "bun", 2.5, "Fresh", "Hot buns!"]);
  assert.deepEqual(start.modifiers, [{ name: "loudly", args: [] }, { name: "volume", args: [3, "high"] }]);
  assert.deepEqual([start.location, start.site, start.line?.id], [stall, "stall.rules:22", "cry.buns"]);
  assert.deepEqual(world.part(seller), { location: stall, role: "seller", state: "selling", ticket: start.ticket });
  assert.deepEqual([world.fail(start.ticket), world.finish(start.ticket)], [true, false]);
  assert.deepEqual(world.takeEvents(), [{ kind: "failed", ticket: start.ticket, actor: seller, action: "offer", reason: "reported" }]);
});

test("facts and counters go in and come back, with words that no script has", () => {
  const { world, stall, table, seller } = openStall();
  assert.deepEqual([world.raise(null, "weather", ["Sleet"]), world.raise(null, "weather", ["sleet"])], [true, false]);
  assert.deepEqual(world.facts(null), [{ name: "weather", args: ["Sleet"], count: null }]);
  world.raise(stall, "ledger", [1.5, "bun", { text: "Fresh" }, seller, table]);
  assert.ok(world.holds(stall, "ledger", world.facts(stall)[0].args));
  assert.deepEqual([world.consume(null, "weather", [null]), world.holds(null, "weather", [null])], [true, false]);
  world.addToCounter(stall, "stock", ["bun"], -4);
  world.finish(world.runningActions()[0].ticket);
  const [{ rule, standing, obstacle }] = world.why(seller);
  assert.deepEqual([rule, standing, obstacle?.part, obstacle?.sides], ["sell", "fails", "stock(bun) > 0", [0, 0]]);
  world.appraise(seller, "paid", { congruence: 1 });
  assert.ok(world.feeling(seller, "joy") > 0 && world.mood(seller).pleasure > 0);
});

test("a line is filled in and translated, and a plan is listed", () => {
  const world = new World(new Program([build("stall"), build("bakery")]), 1);
  world.addLocation([0, 0], 5, ["bakery"]);
  const ada = world.addActor([0, 0], ["female"]);
  world.tick(0);
  const [{ line, ticket }] = world.runningActions();
  assert.ok(line);
  assert.equal(world.fill(line, (value) => (value === ada ? "Ada" : null)), "Ada bakes 3 loaves an hour.");
  world.setLanguage(new Language(fs.readFileSync("cs.lang")));
  assert.equal(world.fill(line, () => "Růžena"), "Růžena upekla 3 bochníky.");
  assert.throws(() => world.fill(line, () => assert.fail("mine")), /mine/);
  world.finishAll([ticket]);
  assert.deepEqual(world.underWay(ada)[1].plan?.map(({ cost, begun }) => [cost, begun]), [[2, true], [0.5, false]]);
});

test("a part leaves and comes back, an edit is reloaded, and the recording of it all replays", () => {
  const { world, stall, seller } = openStall();
  world.startRecording();
  const part = world.savePart([stall], [seller]);
  for (const thing of [seller, stall]) world.remove(thing);
  const renewed = new Map(world.restorePart(part, 10).things);
  assert.deepEqual([world.actors(), world.locations()], [[renewed.get(seller)], [renewed.get(stall)]]);
  assert.deepEqual(world.reload(new Program(build("edited"))).map(({ kind }) => kind), ["state-reset", "action-cancelled"]);
  world.tick(1);
  fs.writeFileSync("web.recording", world.takeRecording());
  assert.match(execFileSync(process.env.LOITER ?? "loiter", ["replay", "web.recording"], { encoding: "utf8" }), /Warm/);
});

test("a call that is refused throws its cause, and changes nothing", () => {
  const { world, stall, table, seller } = openStall();
  const [before, loose] = [world.save(), /** @type {any} */ (world)];
  for (const [call, cause] of /** @type {[() => unknown, RegExp][]} */ ([
    [() => world.raise(null, "wether", ["rain"]), /no script declares `wether`/],
    [() => world.raise(stall, "ordered"), /`ordered` takes 1 argument/],
    [() => world.addLocation([0, 0], 5, ["stal"]), /no script `stal`/],
    [() => loose.takeOut(table), /expected an actor/],
    [() => loose.raise(undefined, "weather", ["rain"]), /expected an actor, a location or null/],
    [() => loose.consume(null, "weather", [undefined]), /expected a number, a word/],
    [() => loose.addActor([0, 0], "staff"), /expected an array/],
    [() => loose.finish(7), /expected a ticket/],
    [() => world.move(seller, [1]), /two or three coordinates/],
    [() => world.move(seller, [NaN, 0]), /not finite/],
    [() => world.tick(-1), /0 or more/],
    [() => loose.tick(), /a number of seconds/],
    [() => world.setTimeOfDay(1.5, 0), /whole number/],
    [() => world.feeling(seller, "glee"), /`glee` is not an emotion/],
    [() => world.restore(before.slice(0, -1)), /damaged/],
    [() => new Program({ ...build("stall"), symbols: build("cafe").symbols }), /not valid/],
  ])) assert.throws(call, cause);
  assert.deepEqual(world.save(), before);
});

test("a signal is acted on once the wall is gone, and points are arrays", () => {
  const world = new World(new Program(build("lookout")), 1);
  const [there, left, right] = [[0, 7, 30], [-1, 0, 9], [1, 0, 9]];
  world.setUp("y");
  const ada = world.addActor([0, 7, 0]);
  world.setRoutine(ada, "lookout");
  world.setSight(ada, 40, 90);
  world.addWall(left, right);
  assert.equal(world.signal(there, 30, "bang", [there]), 1);
  world.tick(1);
  assert.deepEqual([world.takeEvents(), world.removeWall(right, left)], [[], true]);
  world.tick(1);
  assert.deepEqual(world.takeEvents().map((event) => event.kind === "started" && event.args), [[[0, 7, -3]]]);
  assert.throws(() => world.signal(there, 30, "boom"), /`boom` as an event/);
});
