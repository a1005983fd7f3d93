//! What `scripts/gossip` promises its includers.

use std::time::Duration;

use loiter_compiler::Compiler;
use loiter_runtime::{ActorId, Event, Events, Holder, LocationId, Name, Value, World};

use crate::harness::{Desk, load, project};

const MINUTE: u64 = 60;

/// A scene of gossip alone, in which the test says who does and tells what.
struct Street {
    world: World,
    place: LocationId,
}

#[derive(Debug, PartialEq)]
struct Memory {
    deed: Value,
    doer: Value,
    confidence: f64,
    time: f64,
}

fn symbol(name: &str) -> Value {
    Name::new(name).into()
}

fn theft(doer: ActorId, confidence: f64, time: f64) -> Memory {
    Memory { deed: symbol("theft"), doer: doer.into(), confidence, time }
}

impl Street {
    /// With an actor at each of these distances along it.
    fn with<const N: usize>(metres: [f64; N]) -> (Self, [ActorId; N]) {
        let rules = "include gossip\nparam earshot = 2\n";
        let build = Compiler::new().source(project("scripts/gossip/street.rules"), rules).compile();
        let mut world = World::new(load(&build).0, 1);
        let place = world.add_location([0.0; 3], 100.0, &[Name::new("street")]).unwrap();
        for (deed, merit) in [("theft", -1.0), ("treat", 0.5)] {
            world.set_counter(Holder::World, Name::new("merit"), &[symbol(deed)], merit).unwrap();
        }
        let actors = metres.map(|x| world.add_actor([x, 0.0, 0.0], &[]).unwrap());
        let mut street = Self { world, place };
        street.wait(0);
        (street, actors)
    }

    fn wait(&mut self, seconds: u64) {
        self.world.tick(Duration::from_secs(seconds));
        let mut events = Events::new();
        self.world.take_events(&mut events);
        assert!(!events.iter().any(|event| matches!(event, Event::Fault { .. })));
    }

    fn raise(&mut self, holder: impl Into<Holder>, name: &str, args: &[Value]) {
        assert!(self.world.raise(holder, Name::new(name), args).unwrap());
        self.wait(0);
    }

    fn does(&mut self, doer: ActorId, deed: &str) {
        self.raise(self.place, "did", &[doer.into(), symbol(deed)]);
    }

    fn tells_of_theft(&mut self, teller: ActorId, hearer: ActorId, time: f64) {
        let args = [teller.into(), hearer.into(), symbol("theft"), Value::Number(time)];
        self.raise(self.place, "told", &args);
    }

    fn gives(&mut self, who: ActorId, Memory { deed, doer, confidence, time }: Memory) {
        let args = [who.into(), deed, doer, Value::Number(confidence), Value::Number(time)];
        self.raise(who, "account", &args);
    }

    fn memories(&self, who: ActorId) -> Vec<Memory> {
        let facts = self.world.facts(who).unwrap();
        let memories = facts.filter(|fact| fact.name() == Name::new("memory"));
        memories
            .map(|fact| match fact.args().collect::<Vec<_>>()[..] {
                [_, deed, doer, Value::Number(confidence), Value::Number(time)] => {
                    Memory { deed, doer, confidence, time }
                }
                ref other => panic!("{other:?}"),
            })
            .collect()
    }

    fn opinion(&self, who: ActorId, whom: ActorId) -> f64 {
        self.world.counter(who, Name::new("opinion"), &[who.into(), whom.into()]).unwrap()
    }

    /// But for the one with which every scene starts.
    fn fact_count(&self, holder: impl Into<Holder>) -> usize {
        let facts = self.world.facts(holder).unwrap();
        facts.filter(|fact| fact.name() != Name::new("deeds_left_over")).count()
    }
}

#[test]
fn witnesses_remember_when_it_was_and_are_surer_the_better_they_saw() {
    let (mut street, [thief, near, far, too_far, drowsy]) =
        Street::with([0.0, 3.0, 15.0, 40.0, 1.0]);
    street.world.set_counter(drowsy, Name::new("alertness"), &[drowsy.into()], 0.25).unwrap();
    street.wait(70);
    street.does(thief, "theft");
    let latecomer = street.world.add_actor([0.0; 3], &[]).unwrap();
    street.wait(1);
    for (witness, confidence) in [(near, 1.0), (far, 0.5), (drowsy, 0.25)] {
        assert_eq!(street.memories(witness), [theft(thief, confidence, 70.0)]);
        assert_eq!(street.opinion(witness, thief), -confidence);
    }
    for other in [thief, too_far, latecomer] {
        assert_eq!(street.memories(other), []);
    }
    assert_eq!(street.fact_count(street.place), 0);
}

#[test]
fn a_story_is_overheard_keeps_its_time_and_loses_confidence_at_each_telling() {
    let (mut street, [ana, neighbour, bo, cy, thief]) = Street::with([0.0, 1.0, 10.0, 20.0, -1.0]);
    street.wait(9);
    street.gives(ana, theft(thief, 1.0, 5.0));
    street.tells_of_theft(ana, bo, 5.0);
    assert_eq!(street.memories(bo), [theft(thief, 0.8, 5.0)]);
    assert_eq!(street.memories(neighbour), street.memories(bo));
    assert_eq!((street.memories(cy), street.memories(thief)), (vec![], vec![]));
    street.tells_of_theft(bo, cy, 5.0);
    assert_eq!(street.memories(cy), [theft(thief, 0.8 * 0.8, 5.0)]);
    assert_eq!(street.fact_count(street.place), 0);
}

#[test]
fn the_surer_account_wins_and_clears_whoever_was_wrongly_blamed() {
    let (mut street, [sure, unsure, thief, innocent]) = Street::with([0.0, 10.0, 20.0, 30.0]);
    street.gives(sure, theft(thief, 1.0, 0.0));
    street.gives(unsure, theft(innocent, 0.5, 0.0));
    assert_eq!(street.opinion(unsure, innocent), -0.5);

    street.tells_of_theft(unsure, sure, 0.0);
    assert_eq!(street.memories(sure), [theft(thief, 1.0, 0.0)]);
    assert_eq!(street.opinion(sure, innocent), 0.0);

    for _ in 0..2 {
        street.tells_of_theft(sure, unsure, 0.0);
        assert_eq!(street.memories(unsure), [theft(thief, 0.8, 0.0)]);
        assert_eq!(street.opinion(unsure, innocent), 0.0);
        assert!((street.opinion(unsure, thief) + 0.8).abs() < 0.01);
    }
}

#[test]
fn an_opinion_recovers_to_what_it_was_and_then_the_deed_is_forgotten() {
    let (mut street, [friend, thief, host]) = Street::with([0.0; 3]);
    street
        .world
        .set_counter(friend, Name::new("opinion"), &[friend.into(), thief.into()], 0.25)
        .unwrap();
    street.does(thief, "theft");
    street.does(host, "treat");
    for left in [1.0, 0.75, 0.5, 0.25, 0.0, 0.0] {
        assert_eq!(street.opinion(friend, thief), 0.25 - left);
        assert_eq!(street.opinion(friend, host), 0.5 * left);
        assert_eq!(street.memories(friend).len(), 2);
        street.wait(5 * MINUTE);
    }
    assert_eq!((street.memories(friend), street.opinion(friend, thief)), (vec![], 0.25));
}

#[test]
fn time_out_of_any_scene_counts_too() {
    let (mut street, [witness, thief]) = Street::with([0.0; 2]);
    for _ in 0..6 {
        street.does(thief, "theft");
        street.wait(1);
    }
    street.world.take_out(witness).unwrap();
    street.wait(40 * MINUTE);
    assert_eq!(street.fact_count(witness), 0);
}

#[test]
fn memory_stays_bounded_and_keeps_what_matters_most() {
    let (mut street, [witness, thief, rowdies @ ..]) = Street::with([0.0; 14]);
    street.does(thief, "theft");
    let mut most = 0;
    for (turn, &rowdy) in rowdies.iter().cycle().take(600).enumerate() {
        street.wait(12);
        street.does(rowdy, "brawl");
        most = most.max(street.fact_count(witness));
        assert!(turn > 50 || street.memories(witness).contains(&theft(thief, 1.0, 0.0)));
    }
    assert_eq!(most, 6 * 3, "for each memory: itself, its sway and an opinion");

    rowdies[..6].iter().for_each(|&rowdy| street.world.remove_actor(rowdy).unwrap());
    street.wait(30 * MINUTE);
    assert_eq!((street.fact_count(witness), street.fact_count(street.place)), (0, 0));
}

/// Who comes to remember a theft whose rule ends like this. The witness is there from `arrives`.
fn witnesses(ending: &str, arrives: u32) -> Vec<serde_json::Value> {
    let rules = format!(
        "include gossip\nparam earshot = 2\nlocation robbed\nRole any_one:\n  Max: 2\n  Rejoin: 0\n\
         Rule steal:\n  Pre: .hasTag(.me, thief) & !robbed\n  Cooldown: 99\n  {ending}\n\
         Rule tell:\n  State: default, closing\n  Pre: memory(.me, theft, Doer, 1, _)\n  \
         Action: accuse(Doer)\n  Cooldown: 99\n"
    );
    let stage = format!(
        "scripts = ['street.rules']\nseconds = 20\nlocation = [{{ name = 'l' }}]\nactor = [\
         {{ name = 'thief', tags = ['thief'] }}, {{ name = 'ana', arrives = {arrives} }}]"
    );
    let gossip = include_str!("../../../scripts/gossip/gossip.rules");
    let desk =
        Desk::with(&[("gossip.rules", gossip), ("street.rules", &rules), ("a.stage.toml", &stage)]);
    let starts = desk.loiter("run . --format jsonl").fine().events("start").into_iter();
    starts.filter(|start| start["action"] == "accuse").map(|it| it["actor"].clone()).collect()
}

#[test]
fn a_deed_is_witnessed_even_if_its_rule_terminates_but_not_by_a_later_scene() {
    for ending in [
        "Action: steal\n  Add-Deferred: did(.me, theft), robbed\n  Terminate: yes",
        "Action: steal\n  Add-Deferred: did(.me, theft), robbed\n  Terminate: scene",
        "Add: did(.me, theft), robbed\n  Terminate: yes",
    ] {
        assert_eq!(witnesses(ending, 0).first(), Some(&"ana".into()), "{ending}");
        assert!(witnesses(ending, 5).is_empty(), "{ending}");
    }
}
