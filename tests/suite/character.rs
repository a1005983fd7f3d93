//! Feelings and translations, as a game sees them. What scripts see is in `tests/language/character.txt`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use loiter_runtime::{ActorId, Appraisal, Emotion, Error, Event, Events, Name, Value, World};
use serde_json::Value as Json;

use crate::harness::{outside, program};

/// With everyone in one scene.
fn scene<const CAST: usize>(rules: &str) -> (World, [ActorId; CAST]) {
    let mut world = World::new(program(rules), 1);
    world.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
    let actors = [(); CAST].map(|()| world.add_actor([0.0; 3], &[]).unwrap());
    world.tick(Duration::ZERO);
    (world, actors)
}

fn by(cause: ActorId, congruence: f64) -> Appraisal {
    let mut event = Appraisal::new(congruence);
    event.cause = Some(cause);
    event
}

#[test]
fn outside_emotions() {
    let Some(path) = outside("emotions.json") else { return };
    let cases: Vec<Json> = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let (list, mut compared) = (|value: &Json| value.as_array().unwrap().clone(), 0);
    for case in &cases {
        let goals = list(&case["goals"]);
        let declare = |goal: &Json| {
            format!(
                "{} {}(who) = 0\n",
                if goal["maintenance"] == true { "maintain" } else { "goal" },
                goal["name"].as_str().unwrap()
            )
        };
        let rules = goals.iter().map(declare).collect::<String>()
            + &format!(
                "liking likes(who, whom) = 0\nfading {}\nRule:\n  Action: wait\n",
                case["decay"]["factor"]
            );
        let (mut world, cast) = scene::<6>(&rules);
        // A cause such as a storm is an actor too, with no goals.
        let causes = list(&case["events"]).into_iter().map(|event| event["causal_agent"].clone());
        let names = list(&case["agents"])
            .into_iter()
            .chain(causes)
            .filter_map(|name| Some(name.as_str().filter(|name| !name.is_empty())?.to_owned()));
        let actors: BTreeMap<String, ActorId> =
            names.collect::<BTreeSet<_>>().into_iter().zip(cast).collect();
        let (actor, number, name) = (
            |name: &Json| actors.get(name.as_str()?).copied(),
            |value: &Json| value.as_f64().unwrap_or(0.0),
            |name: &Json| Name::new(name.as_str().unwrap()),
        );
        for goal in &goals {
            let owner = actor(&goal["owner"]).unwrap();
            world
                .set_counter(owner, name(&goal["name"]), &[owner.into()], number(&goal["utility"]))
                .unwrap();
        }
        for liking in list(&case["relations"]) {
            let [from, to] = ["from", "to"].map(|end| actor(&liking[end]).unwrap());
            world
                .set_counter(
                    from,
                    Name::new("likes"),
                    &[from.into(), to.into()],
                    number(&liking["like"]),
                )
                .unwrap();
        }
        for event in list(&case["events"]) {
            world.tick(Duration::from_secs_f64(number(&event["seconds"])));
            // The original ignores an event whose two lists differ in length, which ours cannot express.
            let is_whole =
                |touched: &&Vec<Json>| touched.len() == list(&event["congruences"]).len();
            for (at, touched) in
                event["goals"].as_array().filter(is_whole).into_iter().flatten().enumerate()
            {
                let mut appraisal = Appraisal::new(number(&event["congruences"][at]));
                (appraisal.certainty, appraisal.cause, appraisal.is_absolute) = (
                    number(&event["likelihood"]),
                    actor(&event["causal_agent"]),
                    event["incremental"] == false,
                );
                for goal in goals.iter().filter(|goal| goal["name"] == *touched) {
                    world
                        .appraise(actor(&goal["owner"]).unwrap(), name(touched), appraisal)
                        .unwrap();
                }
            }
            let expected = &event["expected"];
            let mut compare = |got: f64, wanted: &Json| {
                assert!(
                    (got - number(wanted)).abs() <= 1e-9,
                    "{}: {got}, not {wanted}, after {event}",
                    case["name"]
                );
                compared += usize::from(!wanted.is_null());
            };
            for (who, &id) in &actors {
                for &emotion in Emotion::ALL {
                    let word = emotion.as_str().replace('_', "-");
                    compare(
                        world.feeling(id, emotion, None).unwrap(),
                        &expected["emotions"][who][&word],
                    );
                    actors.iter().for_each(|(whom, &other)| {
                        compare(
                            world.feeling(id, emotion, Some(other)).unwrap(),
                            &expected["toward"][who][whom][&word],
                        )
                    });
                }
                let mood = world.mood(id).unwrap();
                [mood.pleasure, mood.arousal, mood.dominance]
                    .into_iter()
                    .enumerate()
                    .for_each(|(at, got)| compare(got, &expected["pad"][who][at]));
            }
            for goal in &goals {
                compare(
                    world.likelihood(actor(&goal["owner"]).unwrap(), name(&goal["name"])).unwrap(),
                    &expected["likelihoods"][goal["name"].as_str().unwrap()],
                );
            }
        }
    }
    assert_eq!(
        compared,
        cases
            .iter()
            .flat_map(|case| list(&case["events"]))
            .map(|event| numbers_in(&event["expected"]))
            .sum::<usize>()
    );
}

fn numbers_in(value: &Json) -> usize {
    match value {
        Json::Array(values) => values.iter().map(numbers_in).sum(),
        Json::Object(fields) => fields.values().map(numbers_in).sum(),
        other => other.is_number().into(),
    }
}

#[test]
fn a_great_fall_disappoints_and_a_lost_goal_stays_lost() {
    let (mut world, [ana]) =
        scene("goal win(who) = 1\ngoal storm(who) = -1\nRule:\n  Action: wait\n");
    for goal in ["win", "storm"].map(Name::new) {
        [0.25, -1.0, 1.0]
            .into_iter()
            .for_each(|congruence| world.appraise(ana, goal, Appraisal::new(congruence)).unwrap());
        assert_eq!(world.likelihood(ana, goal), Ok(0.0));
    }
    let felt = [Emotion::Disappointment, Emotion::Relief, Emotion::Hope, Emotion::Satisfaction]
        .map(|emotion| world.feeling(ana, emotion, None).unwrap());
    assert_eq!(felt, [0.75, 0.75, 0.25, 0.0]);
    assert_eq!(
        world.appraise(ana, Name::new("lose"), Appraisal::new(1.0)),
        Err(Error::Undeclared(Name::new("lose")))
    );
    assert!(world.appraise(ana, Name::new("win"), Appraisal::new(f64::NAN)).is_err());
}

#[test]
fn only_those_of_the_scene_are_witnesses_and_a_despawn_leaves_nobody_to_be_angry_at() {
    let (mut world, [ana, bo]) =
        scene("maintain calm(who) = 1\nliking likes(who, whom) = 0\nRule:\n  Action: wait\n");
    let [cy, di] = [(); 2].map(|()| world.add_actor([99.0; 3], &[]).unwrap());
    for (who, whom) in [(bo, ana), (cy, ana), (bo, di), (cy, di)] {
        world.set_counter(who, Name::new("likes"), &[who.into(), whom.into()], 0.5).unwrap();
    }
    [ana, di]
        .into_iter()
        .for_each(|victim| world.appraise(victim, Name::new("calm"), by(bo, -0.5)).unwrap());
    let pity = [(bo, ana), (cy, ana), (bo, di), (cy, di)]
        .map(|(who, whom)| world.feeling(who, Emotion::Pity, Some(whom)).unwrap());
    assert_eq!(pity, [0.25, 0.0, 0.0, 0.25]);
    let size = world.save_part(&[], &[ana]).unwrap().len();
    world.remove_actor(bo).unwrap();
    assert!(
        world.save_part(&[], &[ana]).unwrap().len() < size
            && world.feeling(ana, Emotion::Anger, None) == Ok(0.5)
    );
}

#[test]
fn a_scene_sleeps_while_a_feeling_fades_and_wakes_when_it_matters() {
    let (mut world, [ana, bo]) = scene(
        "maintain calm(who) = 1\nfading 0.5\nRule:\n  Pre: .feels(.me, anger) > 0.4\n  Action: .wait\n  Until: .feels(.me, anger) < 0.0625\n  Terminate: yes\n",
    );
    world.appraise(ana, Name::new("calm"), by(bo, -0.5)).unwrap();
    let mut wakings = Vec::new();
    while let Some(due) = world.next_due().filter(|_| world.part(ana).unwrap().is_some()) {
        world.tick((due - world.now()).max(Duration::from_millis(1)));
        wakings.push(world.now().as_millis());
    }
    assert!(
        wakings.len() <= 3 && (3000..=3001).contains(&wakings[wakings.len() - 1]),
        "{wakings:?}"
    );
}

#[test]
fn the_curves_come_out_the_same_on_every_platform() {
    let (mut world, [_]) =
        scene("scene x = 0.37\nRule:\n  Action: show(.power(x, 1.7), .logistic(x, 0.5, 9))\n");
    let mut events = Events::new();
    world.take_events(&mut events);
    let args = events
        .iter()
        .find_map(|event| if let Event::Started { args, .. } = event { Some(args) } else { None });
    assert_eq!(args, Some(&[0.1844772988224424, 0.23685498427314458].map(Value::Number)[..]));
}
