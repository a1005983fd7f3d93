//! The theft, the ring, the queue and the two directors of `scripts/square`.

use loiter_project::geometry::distance;
use loiter_runtime::{Holder, Name};
use serde_json::Value as Json;

use super::watching::{doing, position, watch};
use crate::harness::{loiter_in, project, seeds};

const STAGE: &str = "scripts/square";

fn starts(seed: u64) -> Vec<Json> {
    loiter_in(&project("scripts"), &format!("run square --seed {seed} --format jsonl"))
        .fine()
        .events("start")
}

#[test]
fn a_theft_is_seen_by_one_and_brings_the_guard_and_gossip() {
    for seed in seeds(3) {
        let starts = starts(seed);
        let first = |actor: &str, action: &str| {
            starts.iter().position(|it| it["actor"] == actor && it["action"] == action)
        };
        let story = [
            ("tam", "steal"),
            ("wanda", "cry_out"),
            ("gerd", "go_to"),
            ("tam", "crouch"),
            ("gerd", "look_for"),
        ];
        assert!(story.map(|(actor, action)| first(actor, action).unwrap()).is_sorted());
        assert_eq!(
            [first("bert", "cry_out"), first("fenna", "cry_out"), first("gerd", "seize")],
            [None; 3]
        );
        assert!(first("wanda", "tell_of") > first("wanda", "cry_out"));
    }
}

#[test]
fn the_thief_hides_behind_a_wall() {
    let mut steps = 0;
    watch(STAGE, 1, |view| {
        for (_, at) in doing(view, "crouch") {
            assert_eq!(view.world().has_wall_between(position(view, "gerd"), at), Ok(true));
            steps += 1;
        }
    });
    assert!(steps > 0);
}

#[test]
fn the_ring_opens_for_the_witness() {
    let mut sizes = Vec::new();
    watch(STAGE, 1, |view| {
        let (talkers, is_settled) = (doing(view, "chat"), doing(view, "go_to").is_empty());
        let gaps: Vec<f64> = talkers
            .iter()
            .zip(talkers.iter().cycle().skip(1))
            .map(|(a, b)| distance(a.1, b.1))
            .collect();
        if is_settled && gaps.len() > 1 {
            assert!(gaps.iter().all(|gap| (0.9..1.3).contains(gap)), "{talkers:?}");
            sizes.push(gaps.len());
        }
    });
    assert_eq!((sizes.first(), sizes.last()), (Some(&2), Some(&3)));
}

#[test]
fn customers_are_served_as_they_came_and_count_down() {
    let ran = loiter_in(&project("scripts"), "run square --for 70 --format jsonl").fine();
    let (starts, mut joins) = (ran.events("start"), ran.events("join"));
    joins.retain(|it| it["role"] == "customer");
    let buyers: Vec<_> =
        starts.iter().filter(|it| it["action"] == "buy").map(|it| &it["actor"]).collect();
    assert!(buyers.len() == 4 && buyers.iter().copied().eq(joins.iter().map(|it| &it["actor"])));
    let of_the_last = starts.iter().filter(|it| it["actor"] == *buyers[3]);
    let numbers = of_the_last
        .clone()
        .filter(|it| it["action"] == "wait_in_line")
        .map(|it| it["args"][0].as_f64());
    assert_eq!(numbers.flatten().collect::<Vec<_>>(), [4.0, 3.0, 2.0]);
    let steps =
        of_the_last.filter(|it| it["action"] == "go_to").map(|it| it["args"][0][0].as_f64());
    assert_eq!(steps.flatten().take(4).collect::<Vec<_>>(), [21.0, 22.0, 23.0, 24.0]);
}

#[test]
fn tension_builds_peaks_and_rests() {
    let (mut levels, mut thefts) = (Vec::new(), 0);
    watch(STAGE, 1, |view| {
        let tension = view.world().counter(Holder::World, Name::new("tension"), &[]).unwrap();
        if !doing(view, "steal").is_empty() {
            assert!(tension >= 1.0 && doing(view, "street_event").is_empty());
            thefts += 1;
        }
        levels.push(tension);
    });
    levels.dedup();
    let rest = 1 + levels[1..].iter().position(|&it| it == 0.0).unwrap();
    let peak = (0..rest).max_by(|&a, &b| levels[a].total_cmp(&levels[b])).unwrap();
    assert!(
        levels[..=peak].is_sorted() && levels[peak..=rest].iter().rev().is_sorted(),
        "{levels:?}"
    );
    assert!(thefts > 0 && levels[rest + 1] > 0.0);
}

#[test]
fn those_near_the_player_never_outweigh_the_capacity() {
    let weight = |name: &str| {
        ["juggler", "fiddler"].iter().position(|&it| it == name).map_or(3, |at| at + 1)
    };
    for seed in seeds(6) {
        let (mut most_near, mut most_at_all, mut performers) = (0, 0, Vec::new());
        watch(STAGE, seed, |view| {
            let all = doing(view, "perform");
            let near = all.iter().filter(|it| distance(it.1, position(view, "player")) <= 12.0);
            most_near = most_near.max(near.map(|it| weight(&it.0)).sum());
            most_at_all = most_at_all.max(all.iter().map(|it| weight(&it.0)).sum());
            performers.extend(all.into_iter().map(|it| it.0));
        });
        performers.sort();
        performers.dedup();
        assert!(
            most_near == 4 && most_at_all > 4 && performers.len() == 4,
            "seed {seed}: {most_near}"
        );
    }
}

#[test]
fn it_is_the_same_in_every_format() {
    let desk = crate::harness::scripts_with("square/ring.rules", "");
    let story = || {
        let starts = desk.loiter("run square --format jsonl").fine().events("start").into_iter();
        starts
            .map(|start| ["t", "actor", "action", "args"].map(|key| start[key].clone()))
            .collect::<Vec<_>>()
    };
    let before = story();
    for (name, format) in [
        ("thief", "xlsx"),
        ("stage_manager", "csv"),
        ("pacing", "xlsx"),
        ("queue", "tsv"),
        ("witness", "csv"),
    ] {
        desk.loiter(&format!("convert square/{name}.rules square/{name}.{format}")).fine();
        std::fs::remove_file(desk.path(&format!("square/{name}.rules"))).unwrap();
    }
    assert!(story() == before);
}
