//! Edits made-up scripts at random between a save and a load, and streams random parts out and in.
//!
//! Every script is right by itself. So if two share a chair, or one waits for ever, the edit is to blame.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use loiter_runtime::{
    ActorId, Adjustment, Event, Events, Holder, Name, PropId, Ticket, Value, World,
};

use super::respelt;
use crate::harness::{Dice, program, seeds};

const NAMES: [&str; 9] =
    ["seat", "cups", "till", "visits", "seated", "served", "guest", "drink", "sipping"];
const KEYS: u64 = 7;

/// Each holds a chair from `sit` to the end of `stand`, and one of two cups meanwhile.
const RULES: [&str; 6] = [
    "State: default\n  Pre: .closestOf(chair, C, .me) & !seat(C, _)\n  Action: sit(C)\n  Add: seat(C, .me)\n  Next-State: seated",
    "State: seated\n  Pre: cups > 0\n  Action: order\n  Add: cups -= 1\n  Next-State: served",
    "State: served\n  Action: .do(drink)\n  Add-Deferred: cups += 1, till += 1\n  Next-State: done",
    "State: done\n  Action: stand\n  Del-Deferred: seat(_, .me)\n  Add-Deferred: visits(.me) += 1\n  Terminate: yes",
    "Task: drink\n  State: default\n  Action: lift\n  Next-State: sipping",
    "Task: drink\n  State: sipping\n  Action: sip, sigh\n  Terminate: done",
];
const EXTRAS: [&str; 3] = [
    "State: seated\n  Action: wave\n  Cooldown: 50",
    "State: any\n  Pre: .anyOther(O) & visits(O) > 1\n  Action: nod(O)\n  Interrupt: pause\n  Cooldown: 30",
    "State: served\n  Action: stir\n  Cooldown: 40",
];

struct Script {
    rules: Vec<String>,
    names: Vec<String>,
    rows: String,
    most: usize,
    has_cups: bool,
    edits: usize,
}

impl Script {
    fn new(dice: &mut Dice) -> Self {
        let rules = EXTRAS
            .iter()
            .filter(|_| dice.one_in(2))
            .chain(&RULES)
            .map(|it| it.to_string())
            .collect();
        let names = NAMES.map(str::to_owned).into();
        Self { rules, names, rows: String::new(), most: 3, has_cups: dice.one_in(2), edits: 0 }
    }

    fn text(&self) -> String {
        let rules: String = self.rules.iter().map(|rule| format!("Rule:\n  {rule}\n")).collect();
        let rules = if self.has_cups {
            rules
        } else {
            rules.replace("cups -= 1", "cups -= 0, cups += 0").replace("cups += 1, ", "")
        };
        let text = format!(
            "prop chair\nscene cups = 2\nlocation till = 0\nactor visits(who) = 0\nRole guest:\n  Max: {}\n  Rejoin: 40\n{rules}",
            self.most
        );
        let names: Vec<_> = NAMES.into_iter().zip(self.names.iter().map(String::as_str)).collect();
        respelt(&text, &names) + &self.rows
    }

    /// Says whether a save should go on without any adjustment.
    fn edit(&mut self, dice: &mut Dice, declares: bool) -> bool {
        self.edits += 1;
        let rule = dice.below(self.rules.len());
        match dice.below(8) {
            0 => self.most = 1 + dice.below(4),
            1 => dice.shuffle(&mut self.rules),
            2 if self.rules[rule].contains("Cooldown") => _ = self.rules.remove(rule),
            2 | 3 if !self.rules[rule].contains("Retry") => self.rules[rule] += "\n  Retry: 1",
            _ => {
                let which = dice.below(NAMES.len());
                let (old, new) =
                    (self.names[which].clone(), format!("{}{}", NAMES[which], self.edits));
                if declares {
                    self.rows += &format!("renamed {old} to {new}\n");
                } else {
                    self.rows = self
                        .rows
                        .lines()
                        .filter(|it| !it.contains(&format!(" {}", NAMES[which])))
                        .flat_map(|it| [it, "\n"])
                        .collect();
                }
                self.names[which] = new;
                return declares;
            }
        }
        false
    }
}

/// It knows all things by their keys, and sees chairs only as a game does: by who is sent to them.
struct Cafe {
    world: World,
    running: BTreeMap<Ticket, ActorId>,
    sitters: BTreeMap<PropId, ActorId>,
    stood_up: BTreeSet<u64>,
}

impl Cafe {
    fn new(script: &Script, seed: u64) -> Self {
        let mut world = World::new(program(&script.text()), seed);
        for key in 0..KEYS {
            let at = [(key % 2) as f64 * 100.0, key as f64 / 9.0, 0.0];
            let thing: Value = if key < 2 {
                let here = world.add_location(at, 9.0, &[Name::new("test")]).unwrap();
                (0..2).for_each(|_| _ = world.add_prop(here, Name::new("chair"), at).unwrap());
                here.into()
            } else {
                world.add_actor(at, &[]).unwrap().into()
            };
            world.set_key(thing, Some(key)).unwrap();
        }
        let (running, sitters, stood_up) = Default::default();
        Self { world, running, sitters, stood_up }
    }

    fn play(&mut self, dice: &mut Dice, steps: usize) {
        for _ in 0..steps {
            self.world.tick(Duration::from_millis(500));
            self.listen();
            if let Some(ticket) = dice.pick_any(&Vec::from_iter(self.running.keys().copied())) {
                assert!(self.world.finish(ticket));
                self.listen();
            }
        }
    }

    fn listen(&mut self) {
        let mut events = Events::new();
        self.world.take_events(&mut events);
        for event in events.iter() {
            match event {
                Event::Started { ticket, actor, args, .. } => {
                    assert!(
                        self.running.values().all(|&it| it != actor),
                        "it does two things at once"
                    );
                    self.running.insert(ticket, actor);
                    if let [Value::Prop(chair)] = *args {
                        let other = self.sitters.insert(chair, actor).filter(|&it| it != actor);
                        assert_eq!(other, None, "two have one chair");
                        assert_eq!(
                            self.sitters.values().filter(|&&it| it == actor).count(),
                            1,
                            "one has two chairs"
                        );
                    }
                }
                Event::Finished { ticket, actor, action, .. }
                | Event::Failed { ticket, actor, action, .. }
                | Event::Cancelled { ticket, actor, action, .. } => {
                    assert_eq!(self.running.remove(&ticket), Some(actor));
                    let is_finished = matches!(event, Event::Finished { .. });
                    if action == Name::new(if is_finished { "stand" } else { "sit" }) {
                        self.sitters.retain(|_, it| *it != actor);
                        self.stood_up
                            .extend(self.world.key(actor).ok().flatten().filter(|_| is_finished));
                    }
                }
                Event::Left { actor, .. } => self.sitters.retain(|_, it| *it != actor),
                Event::Fault { .. } => panic!("{event:?}"),
                _ => {}
            }
        }
    }

    fn holder(&self, key: u64) -> Holder {
        match self.world.find_key(key) {
            Some(Value::Location(here)) => here.into(),
            Some(Value::Actor(actor)) => actor.into(),
            other => panic!("{other:?} has the key {key}"),
        }
    }

    /// Each place's till, and each actor's visits.
    fn stored(&self, script: &Script) -> Vec<f64> {
        let value = |key| match self.holder(key) {
            Holder::Actor(actor) => {
                self.world.counter(actor, Name::new(&script.names[3]), &[actor.into()])
            }
            here => self.world.counter(here, Name::new(&script.names[2]), &[]),
        };
        (0..KEYS).map(|key| value(key).unwrap()).collect()
    }

    /// Takes a whole cafe or some odd things out, loads the rest under the edit, and brings them back.
    fn patch(&mut self, script: &Script, dice: &mut Dice, streams: bool) -> Vec<Adjustment> {
        // These scripts lose a cup whenever a guest is despawned with one.
        let is_whole = script.has_cups || dice.one_in(2);
        let (mut locations, mut actors) = (Vec::new(), Vec::new());
        for key in
            (0..KEYS).filter(|key| streams && if is_whole { key % 2 == 0 } else { dice.one_in(3) })
        {
            match self.holder(key) {
                Holder::Location(here) => locations.push(here),
                Holder::Actor(actor) => actors.push(actor),
                _ => {}
            }
        }
        let (part, sitters) =
            (self.world.save_part(&locations, &actors).unwrap(), self.sitters.clone());
        locations.iter().for_each(|&it| self.world.remove_location(it).unwrap());
        actors.iter().for_each(|&it| self.world.remove_actor(it).unwrap());
        self.listen();
        let save = self.world.save().unwrap();
        self.world = World::new(program(&script.text()), 0);
        let mut adjustments = self.world.restore(&save).unwrap();
        let back = self.world.restore_part(&part).unwrap();
        for (&(chair, new_chair), &(actor, new_actor)) in
            back.props.iter().flat_map(|it| back.actors.iter().map(move |other| (it, other)))
        {
            let state = self.world.part(new_actor).unwrap().map(|part| part.state);
            if sitters.get(&chair) == Some(&actor)
                && state.is_some_and(|it| it != Name::new("default"))
            {
                self.sitters.insert(new_chair, new_actor);
            }
        }
        self.listen();
        adjustments.extend(back.adjustments);
        adjustments
    }
}

#[test]
fn nobody_is_stranded_no_claim_is_held_twice_and_no_value_is_lost_in_silence() {
    for seed in seeds(60) {
        let (dice, declares) = (&mut Dice::new(seed), seed % 2 == 0);
        let mut script = Script::new(dice);
        let mut cafe = Cafe::new(&script, seed);
        for _ in 0..6 {
            let steps = 3 + dice.below(40);
            cafe.play(dice, steps);
            let (before, old_names) = (cafe.stored(&script), script.names.clone());
            let (is_harmless, streams) = (script.edit(dice, declares), dice.one_in(2));
            println!("seed {seed}, streams: {streams}\n{}", script.text());
            let adjustments = cafe.patch(&script, dice, streams);
            assert!(!is_harmless || adjustments.is_empty(), "{adjustments:?}");
            for (key, (before, after)) in (0..).zip(before.into_iter().zip(cafe.stored(&script))) {
                let lost = (cafe.holder(key), Name::new(&old_names[if key < 2 { 2 } else { 3 }]));
                let names_it = |it: &Adjustment| matches!(*it, Adjustment::FactsUnknown { holder, name, .. } if (holder, name) == lost);
                assert!(
                    before == after || (!declares && adjustments.iter().any(names_it)),
                    "{key}: {before} is {after}"
                );
            }
        }
        cafe.stood_up.clear();
        cafe.play(dice, 400);
        assert!(cafe.stood_up.iter().copied().eq(2..KEYS), "only {:?} are served", cafe.stood_up);
    }
}
