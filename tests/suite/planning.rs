//! The planner against a search that tries everything, on scripts with counters and negation.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::time::Duration;

use loiter_runtime::{Event, Events, Name, Program, Value, World};

use crate::harness::{Dice, program, seeds};

const THINGS: usize = 3;
const MOST: i32 = 4;

/// Two facts about each thing, a counter for each, and the actor's state.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Situation {
    facts: [[bool; THINGS]; 2],
    counts: [i32; THINGS],
    is_inside: bool,
    /// A bit for each means with a cooldown that has been used.
    used: u16,
}

/// `None` is the variable of a means.
type Thing = Option<usize>;

#[derive(Clone)]
enum Test {
    Fact(usize, Thing),
    AnyFact(usize),
    AtLeast(Thing, i32),
    Exactly(Thing, i32),
    Ahead(Thing, Thing),
    Several(usize),
    Not(Box<Test>),
    Either(Box<[Test; 2]>),
}

#[derive(Clone, Copy)]
enum Effect {
    Clear(usize),
    Remove(usize, Thing),
    Add(usize, Thing),
    Count(Thing, i32),
    Set(Thing, i32),
}

struct Means {
    tests: Vec<Test>,
    /// At firing and at finishing, each with its removals first.
    effects: [Vec<Effect>; 2],
    cost: i32,
    /// The counter that is added to the cost.
    surcharge: Option<Thing>,
    state: Option<bool>,
    next_state: Option<bool>,
    cools_down: bool,
}

fn word(thing: Thing) -> String {
    thing.map_or("X".into(), |thing| format!("t{thing}"))
}

fn state(is_inside: bool) -> &'static str {
    if is_inside { "inside" } else { "default" }
}

impl Test {
    fn draw(dice: &mut Dice, things: &[Thing]) -> Self {
        let (fact, thing, amount) =
            (dice.below(2), dice.pick(things), dice.below(MOST as usize) as i32);
        match dice.below(14) {
            0..=4 => Self::Fact(fact, thing),
            5 => Self::AnyFact(fact),
            6 | 7 => Self::AtLeast(thing, amount),
            8 => Self::Exactly(thing, amount),
            9 if dice.one_in(2) => Self::Ahead(thing, dice.pick(things)),
            9 => Self::Several(fact),
            10 => Self::Either(Box::new([(); 2].map(|()| Self::draw(dice, things)))),
            _ => Self::Not(Box::new(Self::draw(dice, things))),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Fact(fact, thing) => format!("f{fact}({})", word(*thing)),
            Self::AnyFact(fact) => format!("f{fact}(_)"),
            Self::AtLeast(thing, amount) => format!("n({}) >= {amount}", word(*thing)),
            Self::Exactly(thing, amount) => format!("{amount} = n({})", word(*thing)),
            Self::Ahead(one, other) => format!("n({}) > n({})", word(*one), word(*other)),
            Self::Several(fact) => format!(".count(f{fact}(_)) > 1"),
            Self::Not(test) => format!("!({})", test.text()),
            Self::Either(both) => format!("({} | {})", both[0].text(), both[1].text()),
        }
    }

    fn holds(&self, now: &Situation, x: usize) -> bool {
        let count = |thing: &Thing| now.counts[thing.unwrap_or(x)];
        match self {
            Self::Fact(fact, thing) => now.facts[*fact][thing.unwrap_or(x)],
            Self::AnyFact(fact) => now.facts[*fact].contains(&true),
            Self::AtLeast(thing, amount) => count(thing) >= *amount,
            Self::Exactly(thing, amount) => count(thing) == *amount,
            Self::Ahead(one, other) => count(one) > count(other),
            Self::Several(fact) => now.facts[*fact].iter().filter(|it| **it).count() > 1,
            Self::Not(test) => !test.holds(now, x),
            Self::Either(both) => both.iter().any(|test| test.holds(now, x)),
        }
    }
}

impl Means {
    fn draw(dice: &mut Dice) -> Self {
        let things = [None, None, Some(0), Some(1), Some(2)];
        let mut tests: Vec<Test> = (0..dice.below(3)).map(|_| Test::draw(dice, &things)).collect();
        let (mut effects, mut has_counted) = ([Vec::new(), Vec::new()], false);
        for _ in 0..1 + dice.below(3) {
            let (fact, thing) = (dice.below(2), dice.pick(&things));
            let effect = match dice.below(12) {
                0 => Effect::Clear(fact),
                1..=3 => Effect::Remove(fact, thing),
                4..=7 if !has_counted => {
                    // The guards keep the situations few enough to try them all.
                    let by = dice.pick(&[1, 1, 2, -1, -2]);
                    tests.extend([
                        Test::AtLeast(thing, -by),
                        Test::Not(Box::new(Test::AtLeast(thing, MOST + 1 - by))),
                    ]);
                    if dice.one_in(6) { Effect::Set(thing, 1) } else { Effect::Count(thing, by) }
                }
                _ => Effect::Add(fact, thing),
            };
            has_counted |= matches!(effect, Effect::Count(..) | Effect::Set(..));
            effects[dice.below(2)].push(effect);
        }
        effects.iter_mut().for_each(|list| {
            list.sort_by_key(|it| !matches!(it, Effect::Clear(_) | Effect::Remove(..)))
        });
        Self {
            tests,
            effects,
            cost: 1 + dice.below(4) as i32,
            surcharge: dice.one_in(5).then(|| dice.pick(&things)),
            state: dice.one_in(5).then(|| dice.one_in(2)),
            next_state: dice.one_in(6).then(|| dice.one_in(2)),
            cools_down: dice.one_in(6),
        }
    }

    fn text(&self, number: usize) -> String {
        let tests: String = self.tests.iter().map(|test| format!(" & {}", test.text())).collect();
        let surcharge =
            self.surcharge.map(|thing| format!(" + n({})", word(thing))).unwrap_or_default();
        let mut text = format!(
            "Rule:\n  State: {}\n  Pre: thing(X){tests}\n  Action: step({number}, X)\n  Cost: {}{surcharge}\n",
            self.state.map_or("any", state),
            self.cost
        );
        for (effects, suffix) in self.effects.iter().zip(["", "-Deferred"]) {
            let (mut removals, mut additions) = (Vec::new(), Vec::new());
            for effect in effects {
                match *effect {
                    Effect::Clear(fact) => removals.push(format!("f{fact}(_)")),
                    Effect::Remove(fact, thing) => {
                        removals.push(format!("f{fact}({})", word(thing)))
                    }
                    Effect::Add(fact, thing) => additions.push(format!("f{fact}({})", word(thing))),
                    Effect::Count(thing, by) => {
                        additions.push(format!("n({}) += {by}", word(thing)))
                    }
                    Effect::Set(thing, to) => additions.push(format!("n({}) = {to}", word(thing))),
                }
            }
            text += &format!(
                "  Del{suffix}: {}\n  Add{suffix}: {}\n",
                removals.join(", "),
                additions.join(", ")
            );
        }
        text.extend(self.next_state.map(|it| format!("  Next-State: {}\n", state(it))));
        text + if self.cools_down { "  Cooldown: 9999\n" } else { "" }
    }

    /// Its cost and what follows, if it can be played.
    fn play(&self, number: usize, x: usize, mut now: Situation) -> Option<(i32, Situation)> {
        let is_ready =
            now.used >> number & 1 == 0 && self.state.is_none_or(|it| it == now.is_inside);
        (is_ready && self.tests.iter().all(|test| test.holds(&now, x))).then_some(())?;
        let cost = self.cost + self.surcharge.map_or(0, |thing| now.counts[thing.unwrap_or(x)]);
        for &effect in self.effects.iter().flatten() {
            match effect {
                Effect::Clear(fact) => now.facts[fact] = [false; THINGS],
                Effect::Remove(fact, thing) => now.facts[fact][thing.unwrap_or(x)] = false,
                Effect::Add(fact, thing) => now.facts[fact][thing.unwrap_or(x)] = true,
                Effect::Count(thing, by) => now.counts[thing.unwrap_or(x)] += by,
                Effect::Set(thing, to) => now.counts[thing.unwrap_or(x)] = to,
            }
        }
        now.is_inside = self.next_state.unwrap_or(now.is_inside);
        now.used |= u16::from(self.cools_down) << number;
        Some((cost, now))
    }
}

fn cheapest(start: Situation, means: &[Means], goal: &[Test]) -> Option<i32> {
    let (mut open, mut seen) = (BinaryHeap::from([Reverse((0, start))]), BTreeSet::new());
    while let Some(Reverse((cost, now))) = open.pop() {
        if goal.iter().all(|test| test.holds(&now, 0)) {
            return Some(cost);
        } else if seen.insert(now) {
            let steps = means
                .iter()
                .enumerate()
                .flat_map(|(at, it)| (0..THINGS).filter_map(move |x| it.play(at, x, now)));
            open.extend(steps.map(|(more, next)| Reverse((cost + more, next))));
        }
    }
    None
}

/// Each step's means and thing, or `None` if the actor gave up. With `resaves`, the world is saved and loaded at each tick.
fn steps_played(program: &Program, resaves: bool) -> (Option<Vec<(usize, usize)>>, Duration) {
    let (mut world, mut events, mut steps) =
        (World::new(program.clone(), 1), Events::new(), Vec::new());
    world.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
    world.add_actor([0.0; 3], &[]).unwrap();
    loop {
        world.tick(Duration::from_millis(10));
        world.take_events(&mut events);
        for event in events.iter() {
            match event {
                Event::Started { ticket, args: &[Value::Number(number), thing], .. } => {
                    let is_it = |&it: &usize| thing == Name::new(&word(Some(it))).into();
                    steps.push((number as usize, (0..THINGS).find(is_it).unwrap()));
                    world.finish(ticket);
                }
                Event::Started { .. } => return (None, world.now()),
                Event::Left { .. } => return (Some(steps), world.now()),
                Event::Fault { .. } => panic!("{event:?}"),
                _ => {}
            }
        }
        if resaves && !world.has_events() {
            let save = world.save().unwrap();
            world = World::new(program.clone(), 0);
            assert_eq!(world.restore(&save), Ok(Vec::new()));
        }
    }
}

#[test]
fn every_plan_is_as_cheap_as_any_and_is_found_if_there_is_one() {
    let (mut long_plans, mut refusals) = (0, 0);
    for seed in seeds(400) {
        let dice = &mut Dice::new(seed);
        let means: Vec<Means> = (0..4 + dice.below(6)).map(|_| Means::draw(dice)).collect();
        let goal: Vec<Test> = (0..2 + dice.below(3))
            .map(|_| Test::draw(dice, &[Some(0), Some(1), Some(2)]))
            .collect();
        let start = Situation {
            facts: [(); 2].map(|()| [(); THINGS].map(|()| dice.one_in(4))),
            ..Situation::default()
        };
        let mut script = format!(
            "{} f0(x), f1(x), n(x) = 0\nstart thing(t0), thing(t1), thing(t2)\n",
            dice.pick(&["scene", "location"])
        );
        for (fact, thing) in (0..2).flat_map(|fact| (0..THINGS).map(move |thing| (fact, thing))) {
            script.extend(start.facts[fact][thing].then(|| format!("start f{fact}(t{thing})\n")));
        }
        let wanted = goal.iter().map(Test::text).collect::<Vec<_>>().join(" & ");
        script += &format!(
            "Rule:\n  Action: .achieve({wanted})\n  Terminate: yes\n  Fail-State: beaten\nRule:\n  State: beaten\n  Action: give_up\n"
        );
        script.extend(means.iter().enumerate().map(|(number, means)| means.text(number)));

        let played = steps_played(&program(&script), false).0;
        let cost = played.as_ref().map(|steps| {
            let (cost, end) = steps.iter().fold((0, start), |(sum, now), &(number, x)| {
                let (cost, next) = means[number]
                    .play(number, x, now)
                    .unwrap_or_else(|| panic!("seed {seed}: a step was not possible\n{script}"));
                (sum + cost, next)
            });
            assert!(
                goal.iter().all(|test| test.holds(&end, 0)),
                "seed {seed}: the goal is false\n{script}"
            );
            cost
        });
        assert_eq!(cost, cheapest(start, &means, &goal), "seed {seed}: {played:?}\n{script}");
        long_plans += usize::from(played.as_ref().is_some_and(|steps| steps.len() > 2));
        refusals += usize::from(played.is_none());
    }
    assert!(long_plans > 30 && refusals > 30, "{long_plans} {refusals}");
}

#[test]
fn a_long_search_is_spread_over_ticks_and_goes_on_from_a_save() {
    let program = program(
        "scene n(x) = 0\nstart thing(t0), thing(t1), thing(t2)
Rule:\n  Action: .achieve(n(t0) * n(t1) * n(t2) = 19 * 19 * 17)\n  Terminate: yes
Rule:\n  Pre: thing(X)\n  Action: step(0, X)\n  Add: n(X) += 1\n  Cost: 1",
    );
    let (steps, time) = steps_played(&program, false);
    assert_eq!(steps.as_ref().map(Vec::len), Some(55));
    assert!(time > Duration::from_millis(10 * (55 + 10)), "{time:?}");
    assert_eq!(steps_played(&program, true), (steps, time));
}
