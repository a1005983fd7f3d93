//! The theft and the ring of `scripts/village/theft`.

use std::collections::BTreeSet;

use loiter_project::geometry::distance;
use loiter_project::load;
use loiter_stage::View;

use super::watching::{doing, position, watch};
use crate::harness::{project, seeds};

const STAGE: &str = "scripts/village/theft";

/// Whether the thief is within an actor's range and field of view, and whether a wall is between.
fn outlook(view: &View, name: &str) -> (bool, bool) {
    let (own, thief) = (position(view, name), position(view, "tam"));
    let outline = view.world().outline_of_sight(view.actor_named(name).unwrap()).unwrap();
    let ahead = outline[outline.len() / 2 - 1];
    let along: f64 = (0..3).map(|axis| (ahead[axis] - own[axis]) * (thief[axis] - own[axis])).sum();
    let gap = distance(own, thief);
    (
        gap <= 20.0 && along / distance(own, ahead) >= gap / 2.0,
        view.world().has_wall_between(own, thief).unwrap(),
    )
}

#[test]
fn a_theft_is_seen_only_by_those_who_face_it_with_no_wall_between() {
    let people = load(&project(STAGE), None, None).content.unwrap().stage.actors;
    let mut outlooks = BTreeSet::new();
    for seed in seeds(3) {
        let mut has_cried = false;
        watch(STAGE, seed, |view| {
            let criers = doing(view, "cry_out");
            if criers.is_empty() || std::mem::replace(&mut has_cried, true) {
                return;
            }
            for person in people.iter().filter(|it| it.name != "tam") {
                let outlook = outlook(view, &person.name);
                let cries = criers.iter().any(|it| it.0 == person.name);
                assert_eq!(cries, outlook == (true, false), "seed {seed}: {}", person.name);
                outlooks.insert(outlook);
            }
        });
        assert!(has_cried);
    }
    assert_eq!(outlooks.len(), 4);
}

#[test]
fn the_cry_brings_the_guards_from_whom_the_thief_is_hidden() {
    let mut searchers = BTreeSet::new();
    watch(STAGE, 1, |view| {
        for (guard, at) in doing(view, "look_for") {
            assert!(distance(at, position(view, "tam")) < 40.0);
            assert_eq!(view.world().has_wall_between(at, position(view, "tam")), Ok(true));
            searchers.insert(guard);
        }
    });
    assert_eq!(Vec::from_iter(searchers), ["odo", "wyn"]);
}

#[test]
fn the_ring_opens_for_a_witness_and_the_news_goes_round() {
    let (mut sizes, mut tellers) = (Vec::new(), BTreeSet::new());
    watch(STAGE, 1, |view| {
        tellers.extend(doing(view, "tell_of").into_iter().map(|it| it.0));
        let is_on_the_green = |it: &(String, [f64; 3])| distance(it.1, [0.0, 15.0, 0.0]) < 3.0;
        let ring: Vec<_> = doing(view, "chat").into_iter().filter(is_on_the_green).collect();
        let to_the_next = |(at, one): (usize, &(String, [f64; 3]))| {
            let others = ring.iter().enumerate().filter(|it| it.0 != at);
            others.map(|it| distance(one.1, it.1.1)).fold(f64::INFINITY, f64::min)
        };
        if ring.len() > 3
            && ring.iter().enumerate().map(to_the_next).all(|it| (0.6..1.4).contains(&it))
        {
            sizes.push(ring.len());
        }
    });
    assert!(sizes[0] == 4 && sizes.contains(&5) && tellers.len() > 1, "{sizes:?} {tellers:?}");
}
