//! Edited scripts, under a running world or an old save.

use std::time::Duration;

use loiter_compiler::Compiler;
use loiter_runtime::{ActorId, Adjustment, Event, Events, LocationId, Name, Ticket, World};

use crate::game::Game;
use crate::generator::{Scope, script};
use crate::harness::{load, program, seeds};
use crate::properties::{generated, play};

const FORGE: &str = "
location coal = 5
Role smith:
  Start: working
Rule hammer:
  State: working
  Pre: coal > 0
  Action: hammer
  Add: coal -= 2, busy(.me)
  Cooldown: 100
Rule:
  Pre: !busy(.me)
  Action: rest
";

struct Forge {
    world: World,
    here: LocationId,
    smith: ActorId,
    ticket: Ticket,
}

impl Forge {
    /// In the middle of hammering.
    fn new() -> Self {
        let mut world = World::new(program(FORGE), 1);
        let here = world.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
        let smith = world.add_actor([0.0; 3], &[]).unwrap();
        world.tick(Duration::ZERO);
        world.take_events(&mut Events::new());
        Self { ticket: world.part(smith).unwrap().unwrap().ticket.unwrap(), world, here, smith }
    }

    /// Also sees that an old save under the new script comes to the same.
    fn edit(&mut self, from: &str, to: &str) -> (Vec<Adjustment>, Vec<String>) {
        assert!(FORGE.contains(from));
        let edited = program(&FORGE.replace(from, to));
        let mut restored = World::new(edited.clone(), 0);
        let adjustments = restored.restore(&self.world.save().unwrap()).unwrap();
        assert_eq!(self.world.reload(edited).unwrap(), adjustments);
        assert!(restored.save() == self.world.save());
        (adjustments, self.tick())
    }

    fn tick(&mut self) -> Vec<String> {
        let mut events = Events::new();
        self.world.tick(Duration::ZERO);
        self.world.take_events(&mut events);
        let known = |name| {
            ["hammer", "rest", "swing", "toast"]
                .into_iter()
                .find(|&known| Name::new(known) == name)
                .unwrap()
        };
        let word = |event| match event {
            Event::Started { action, .. } => Some(known(action).to_owned()),
            Event::Cancelled { reason, .. } => Some(format!("cancel {}", reason.as_str())),
            Event::Left { reason, .. } => Some(format!("leave {}", reason.as_str())),
            Event::SceneEnded { .. } => Some("end".to_owned()),
            _ => None,
        };
        events.iter().filter_map(word).collect()
    }

    fn coal(&self) -> f64 {
        self.world.counter(self.here, Name::new("coal"), &[]).unwrap()
    }
}

#[test]
fn other_rules_and_names_can_change_unnoticed() {
    let edits = [
        (
            "Rule hammer:",
            "scene n = 1\nRule first:\n  State: working\n  Pre: n > 7\n  Action: rest(\"new\", 2)\n  Add: aaa\nRule hammer:",
        ),
        ("Rule hammer:", "Rule renamed:"),
        ("Action: rest", "Action: rest(2)"),
        ("State: working", "State: working, closing"),
    ];
    for (from, to) in edits {
        let mut forge = Forge::new();
        assert_eq!(forge.edit(from, to), (vec![], vec![]), "{to}");
        assert!(forge.coal() == 3.0 && forge.world.finish(forge.ticket));
    }
}

#[test]
fn an_action_whose_rule_changed_is_cancelled_and_its_claims_given_back() {
    let mut forge = Forge::new();
    let (adjustments, story) = forge.edit("Action: hammer", "Action: swing");
    assert!(
        matches!(adjustments[..], [Adjustment::ActionCancelled { actor, .. }] if actor == forge.smith)
    );
    assert_eq!(story, ["cancel reloaded", "rest"], "the cooldown goes by the rule's name");
    assert!(forge.coal() == 5.0 && !forge.world.finish(forge.ticket));
}

#[test]
fn an_actor_whose_state_is_gone_starts_again() {
    let mut forge = Forge::new();
    let (adjustments, _) = forge.edit("working", "forging");
    assert!(
        matches!(adjustments[..], [Adjustment::StateReset { to, .. }] if to == Name::new("forging"))
    );
    assert_eq!(forge.world.part(forge.smith).unwrap().unwrap().state, Name::new("forging"));
}

#[test]
fn a_scene_whose_role_is_gone_ends_and_the_new_one_begins() {
    let mut forge = Forge::new();
    let (adjustments, story) = forge.edit("Role smith", "Role farrier");
    assert!(matches!(
        adjustments[..],
        [Adjustment::ActionCancelled { .. }, Adjustment::SceneEnded { .. }]
    ));
    assert_eq!(story, ["cancel reloaded", "leave reloaded", "end", "hammer"]);
    assert_eq!(forge.coal(), 3.0, "the first firing's coal came back");
}

#[test]
fn a_script_that_is_gone_plays_again_when_it_comes_back() {
    let mut forge = Forge::new();
    let other = load(&Compiler::new().source("other.rules", "Rule:\n  Action: rest\n").compile()).0;
    assert!(matches!(forge.world.reload(other).unwrap()[0], Adjustment::ScriptMissing { .. }));
    assert_eq!(forge.tick(), ["cancel reloaded", "leave reloaded", "end"]);
    assert_eq!(forge.edit("coal > 0", "coal > 4"), (vec![], vec!["hammer".to_owned()]));
}

#[test]
fn a_new_start_fact_is_raised_and_a_fact_that_changed_its_shape_is_dropped() {
    let (_, story) = Forge::new().edit("Rule hammer:", "start feast\nRule:\n  State: working\n  Pre: feast\n  Action: toast\n  Interrupt: yes\nRule hammer:");
    assert_eq!(story, ["cancel interrupted", "toast"]);
    let (adjustments, _) = Forge::new().edit("busy(.me)", "busy(.me, 1)");
    assert!(
        matches!(adjustments[0], Adjustment::FactsDropped { name, .. } if name == Name::new("busy"))
    );
}

#[test]
fn a_rule_that_never_fires_can_be_put_in_and_taken_out_at_any_time() {
    for seed in seeds(30) {
        let text = script(seed, Scope::Character);
        let idle = "world aaa\nscene aab\nRule:\n  State: other\n  Pre: aaa & aab\n  Action: aac(17, \"text\")\nscene aad\nRule r0:";
        let programs = [program(&text), program(&text.replace("Rule r0:", idle))];
        let edited = play(&programs[0], seed, 120, |game| {
            let program = programs[game.log.len() % 2].clone();
            assert_eq!(game.world.reload(program), Ok(Vec::new()), "seed {seed}");
        });
        assert!(edited == play(&programs[0], seed, 120, |_| {}), "seed {seed}");
    }
}

#[test]
fn under_any_edit_each_ticket_has_one_outcome_and_no_fact_names_one_who_left() {
    for seed in seeds(40) {
        let mut game = Game::new(&generated(seed).0, seed);
        for edit in 1..5 {
            (0..30).for_each(|_| game.step());
            let (program, symbols) = generated(seed + edit);
            game.world.reload(program).unwrap();
            game.read_events();
            game.check_facts(&symbols);
        }
        game.end();
    }
}
