//! Edited scripts, under a running world or an old save.

use std::time::Duration;

use loiter_compiler::Compiler;
use loiter_runtime::{
    ActorId, Adjustment, Emotion, Event, Events, LocationId, Name, Ticket, World,
};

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
    assert!(matches!(
        forge.world.reload(other).unwrap()[..],
        [Adjustment::ScriptMissing { .. }, Adjustment::FactsUnknown { .. }, ..]
    ));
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

/// One actor, which has been cast and has finished its first action.
fn after_one_action(rules: &str) -> (World, LocationId, ActorId) {
    let mut world = World::new(program(rules), 1);
    let here = world.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
    let actor = world.add_actor([0.0; 3], &[]).unwrap();
    world.tick(Duration::ZERO);
    assert!(world.finish(world.part(actor).unwrap().unwrap().ticket.unwrap()));
    (world, here, actor)
}

const TWO_ROLES: &str = "Role child:\n  Min: 0\n  Tags: child\nRole guest:\n";

#[test]
fn a_cooldown_stays_with_its_own_rule_among_twins_and_namesakes() {
    let rule = |name: &str, place: &str, action: &str| {
        format!("Rule {name}:\n  {place}\n  Action: {action}\n  Cooldown: 100\n")
    };
    let [child, guest] = ["Role: child", "Role: guest\n  State: default"];
    let edits = [
        [rule("", guest, "wave"), rule("", child, "wave") + &rule("", guest, "wave")],
        [
            rule("", guest, "wave"),
            rule("", "Role: guest\n  State: closing", "wave") + &rule("", guest, "wave"),
        ],
        ["wave", "bow"].map(|action| rule("a", child, "wave") + &rule("b", guest, action)),
        ["wave", "bow"].map(|action| rule("a", child, "hop") + &rule("a", guest, action)),
    ];
    for [before, after] in edits {
        let (mut world, _, actor) = after_one_action(&format!("{TWO_ROLES}{before}"));
        assert_eq!(world.reload(program(&format!("{TWO_ROLES}{after}"))), Ok(Vec::new()));
        let is_busy = [99, 1].map(|seconds| {
            world.tick(Duration::from_secs(seconds));
            world.part(actor).unwrap().unwrap().ticket.is_some()
        });
        assert_eq!(is_busy, [false, true], "{after}");
    }
}

#[test]
fn a_state_that_only_another_role_still_has_is_gone() {
    let rules = |state| {
        format!(
            "{TWO_ROLES}Rule:\n  Role: guest\n  Action: enter\n  Next-State: {state}\n\
             Rule:\n  State: {state}\n  Action: queue\nRule:\n  Role: child\n  State: waiting\n  Action: hop\n"
        )
    };
    let (mut world, _, actor) = after_one_action(&rules("waiting"));
    world.reload(program(&rules("queuing"))).unwrap();
    assert_eq!(world.part(actor).unwrap().unwrap().state, Name::new("default"));
}

#[test]
fn in_a_closing_scene_an_actor_whose_state_is_gone_closes_again() {
    let rules = |state| {
        format!(
            "Rule:\n  Action: order\n  Terminate: scene\nRule:\n  State: closing\n  Next-State: {state}\n\
             Rule:\n  State: {state}\n  Action: bow\n"
        )
    };
    let (mut world, _, actor) = after_one_action(&rules("going"));
    world.reload(program(&rules("parting"))).unwrap();
    assert_eq!(world.part(actor).unwrap().unwrap().state, Name::new("closing"));
}

#[test]
fn an_edited_start_fact_replaces_the_old_one() {
    let rules = |price| {
        format!(
            "param price = {price}\nstart cost($price), open\nRule:\n  Pre: cost(P) & open\n  Action: cry(P)\n"
        )
    };
    let (mut world, here, _) = after_one_action(&rules(3));
    assert_eq!(world.reload(program(&rules(4))), Ok(Vec::new()));
    let costs =
        [3.0, 4.0].map(|it| world.holds(here, Name::new("cost"), &[Some(it.into())]).unwrap());
    assert_eq!((costs, world.holds(here, Name::new("open"), &[])), ([false, true], Ok(true)));
}

#[test]
fn a_new_rate_of_fading_counts_from_the_edit_on() {
    let rules = |rate| {
        format!(
            "goal calm(who) = 1\nfading {rate}\nRule:\n  Action: hum\n  Add-Deferred: .appraise(calm(.me), -0.4)\n"
        )
    };
    let (mut world, _, actor) = after_one_action(&rules(0.5));
    world.tick(Duration::from_secs(2));
    world.reload(program(&rules(0.9))).unwrap();
    world.tick(Duration::from_secs(1));
    assert!((world.feeling(actor, Emotion::Fear, None).unwrap() - 0.4 * 0.25 * 0.9).abs() < 1e-12);
}

#[test]
fn a_line_that_is_gone_is_not_said_to_its_end() {
    let rules =
        |text| format!("Rule:\n  Action: say(.line(hi))\nLine:\n  Group: hi\n  Text: {text}\n");
    let (mut world, ..) = after_one_action(&rules("Helo."));
    let adjustments = world.reload(program(&rules("Hello."))).unwrap();
    assert!(matches!(adjustments[..], [Adjustment::ActionCancelled { .. }]));
}

#[test]
fn a_script_that_comes_back_has_its_place_and_its_cooldown() {
    let rules = "cooldown 1000\nRule:\n  Action: hum\n  Terminate: yes\n";
    let build = |names: &[&str]| {
        let add = |all: Compiler, name: &&str| all.source(format!("{name}.rules"), rules);
        load(&names.iter().fold(Compiler::new(), add).compile()).0
    };
    let (mut world, here, _) = after_one_action(rules);
    let scripts = ["test", "other"].map(Name::new);
    world.reload(build(&["test", "other"])).unwrap();
    world.set_scripts(here, &scripts).unwrap();
    let before = world.save();
    world.reload(build(&["other"])).unwrap();
    assert!(world.scripts(here).unwrap().eq([scripts[1]]));
    world.reload(build(&["test", "other"])).unwrap();
    assert!(world.save() == before);

    world.add_actor([0.0; 3], &[]).unwrap();
    world.tick(Duration::ZERO);
    assert_eq!(world.playing(here), Ok(Some(scripts[1])), "the first is still cooling down");
}

#[test]
fn a_renamed_script_can_be_offered_where_the_old_one_was() {
    let mut forge = Forge::new();
    forge.world.set_counter(forge.here, Name::new("coal"), &[], 20.0).unwrap();
    let renamed = load(&Compiler::new().source("smithy.rules", FORGE).compile()).0;
    forge.world.reload(renamed).unwrap();
    assert!(forge.world.set_scripts(forge.here, &[Name::new("test")]).is_err());
    forge.world.set_scripts(forge.here, &[Name::new("smithy")]).unwrap();
    assert_eq!(forge.tick(), ["cancel reloaded", "leave reloaded", "end", "hammer"]);
    forge.world.set_scripts(forge.here, &[]).unwrap();
    assert_eq!(forge.tick(), ["cancel leaving", "leave stopped", "end"]);
    assert_eq!(forge.coal(), 22.0);
}
