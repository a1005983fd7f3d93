//! One script, four temperaments.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use loiter_project::load;
use loiter_runtime::{Emotion, Event, Name, Value};
use loiter_stage::{Happening, Performance, View};
use serde_json::Value as Json;

use super::play;
use crate::harness::{listing, loiter_in, project, seeds};

const TAGS: [&str; 4] = ["aggressive", "bullying", "cowardly", "tricky"];

/// `bully` for `bully2`.
fn kind(actor: &Json) -> &str {
    actor.as_str().unwrap().trim_end_matches(char::is_numeric)
}

#[test]
fn no_rule_or_line_knows_the_four_tags() {
    for path in listing("scripts/tavern") {
        let is_script = path.extension().is_some_and(|extension| extension == "rules");
        let text = fs::read_to_string(&path).unwrap();
        let mut tags = text.lines().filter(|line| line.contains("Tags:"));
        assert!(!is_script || !text.contains("hasTag"), "{path:?}");
        assert!(tags.all(|line| line.ends_with("landlord")), "{path:?}");
    }
}

#[test]
fn each_temperament_is_like_itself_and_unlike_the_others() {
    for seed in seeds(1) {
        let arguments = format!("rehearse tavern --runs 10 --seed {} --format json", 1 + 10 * seed);
        let report = &loiter_in(&project("scripts"), &arguments).fine().json()[0];
        for (a, b) in TAGS.into_iter().flat_map(|a| TAGS.map(|b| (a, b))) {
            let similarity = report["similarity"][a][b].as_f64().unwrap();
            let wanted = if a == b { 0.8..=1.0 } else { 0.0..=0.65 };
            assert!(wanted.contains(&similarity), "{a} and {b}: {similarity}");
        }
    }
}

#[test]
fn a_spilled_drink_makes_its_owner_angry_with_whoever_spilled_it() {
    let production = load(&project("scripts/tavern"), None, None).content.unwrap();
    let (mut owners, mut angers) = (HashMap::new(), Vec::new());
    let audience = |view: &View, happening: Happening| {
        match happening {
            Happening::Event(Event::Started {
                ticket,
                action,
                args: &[Value::Actor(owner)],
                ..
            }) if action == Name::new("spill_drink") => _ = owners.insert(ticket, owner),
            Happening::Event(Event::Finished { ticket, actor, .. }) => {
                let anger = |owner| view.world().feeling(owner, Emotion::Anger, Some(actor));
                angers.extend(owners.remove(&ticket).map(|owner| anger(owner).unwrap()));
            }
            _ => {}
        }
        Ok(())
    };
    Performance::new(&production, false, audience).unwrap().play().unwrap();
    assert!(angers.len() >= 5 && angers.iter().all(|&anger| anger > 0.3), "{angers:?}");
}

#[test]
fn each_temperament_meets_trouble_in_its_own_way() {
    let starts = play(&project("scripts/tavern"), "--for 7200");
    let with = |action: &'static str| starts.iter().filter(move |start| start["action"] == action);
    let seconds = |start: &Json| start["t"].as_f64().unwrap();

    let answers = ["challenge", "quarrel", "retreat", "wheedle"];
    let mut sequels = BTreeSet::new();
    for spill in with("spill_drink") {
        let (owner, spiller) = (&spill["args"][0], &spill["actor"]);
        let soon = |start: &&Json| (0.0..12.0).contains(&(seconds(start) - seconds(spill)));
        for start in starts.iter().filter(soon).filter(|start| start["actor"] == *owner) {
            let action = start["action"].as_str().unwrap();
            if answers.contains(&action) && start["args"].as_array().unwrap().contains(spiller) {
                sequels.insert((kind(owner), action));
            }
        }
    }
    let expected = [
        ("brawler", "challenge"),
        ("brawler", "quarrel"),
        ("coward", "retreat"),
        ("trickster", "wheedle"),
    ];
    assert!(sequels.is_superset(&expected.into()), "{sequels:?}");
    assert!(with("challenge").all(|start| kind(&start["actor"]) != "coward"));
    assert!(with("retreat").all(|start| kind(&start["actor"]) != "brawler"));

    let pairs = |action| -> BTreeSet<_> {
        with(action).map(|start| (kind(&start["actor"]), kind(&start["args"][0]))).collect()
    };
    assert_eq!(pairs("press"), [("bully", "coward"), ("bully", "trickster")].into());
    assert_eq!(pairs("back_off"), [("bully", "brawler"), ("bully", "bully")].into());
}
