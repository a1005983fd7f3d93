//! Finds states in which a scene, or one of its actors, can never do anything again.

use crate::key::decode;
use crate::rescue::{MOST_STATES, Rescuer};
use crate::search::{Graph, expected_to_act};
use crate::state::State;
use crate::steps::{Leave, SCENE, Seats, Stepper};
use crate::ways::{StateId, Way, surely_helped};

/// States from which to try for a witness, for each script and property.
const MOST_FOUND: usize = 8;
/// For all the searches for a way on that needs no time.
const HASTY_STEPS: usize = 30_000;

/// For one script.
#[derive(Clone, Default)]
pub(crate) struct Standstills {
    /// Each with the seats of those who wait for ever, nearest to the start first.
    pub deadlocks: Vec<(StateId, Seats)>,
    pub stuck: Vec<(StateId, Seats)>,
    /// Whether it took too long to tell if one more actor would help.
    pub is_unsure: bool,
    /// Those who, in some state, can go on only if fate is kind.
    pub at_fates_mercy: Seats,
}

/// By the location's scripts.
pub(crate) fn find(graph: &Graph, stepper: &mut Stepper) -> Vec<Standstills> {
    let model = stepper.model;
    let mut found: Vec<Standstills> =
        model.scripts.iter().map(|_| Standstills::default()).collect();
    // An actor that is only short of company is not one that nobody could help.
    let (mut state, mut rescuer) =
        (State::default(), Rescuer::new(Leave::Rescue, 10 * MOST_STATES + 10 * graph.len()));
    let hopeless =
        still_waiting(graph, graph.waiting.iter().map(|it| it[0]).collect(), |ways, helped| {
            ways.iter().fold(0, |seats, way| seats | helped(way))
        });
    let unsure =
        graph.waiting.iter().zip(&hopeless).map(|(it, hopeless)| it[1] & !hopeless).collect();
    let whatever_fate = |seats| {
        still_waiting(graph, seats, |ways, helped| surely_helped(ways, &helped).unwrap_or(0))
    };
    let (mut unsure, mut hasty) = (whatever_fate(unsure), Rescuer::new(Leave::Calm, HASTY_STEPS));
    // One way on often helps many states, so the rest is worked out again after every few.
    let mut from = 0;
    for count in (0..14).map(|doublings| 8 << doublings).take_while(|_| graph.is_complete()) {
        let open: Vec<usize> =
            (from..unsure.len()).filter(|&id| unsure[id] != 0).take(count).collect();
        let Some(last) = open.last() else { break };
        from = last + 1;
        open.into_iter().for_each(|id| {
            unsure[id] &= !hasty.in_haste(stepper, graph.key(id as StateId), unsure[id])
        });
        unsure = whatever_fate(unsure);
    }
    for (id, (waiting, unsure)) in
        (0..).zip(hopeless.into_iter().zip(unsure)).filter(|(_, seats)| *seats != (0, 0))
    {
        decode(model, graph.key(id), &mut state);
        let Some(found) = state.snapshot.offer.map(|offer| &mut found[offer]) else { continue };
        found.at_fates_mercy |= unsure;
        let is_whole_scene = waiting == expected_to_act(model, &state);
        if found.stuck.len() == MOST_FOUND
            && (!is_whole_scene || found.deadlocks.len() == MOST_FOUND)
        {
            continue;
        }
        let mut lost = 0;
        for seat in (0..state.snapshot.players.len()).filter(|seat| waiting >> seat & 1 == 1) {
            let is_rescued = rescuer.rescues(stepper, graph.key(id), seat);
            found.is_unsure |= is_rescued.is_none();
            lost |= Seats::from(is_rescued == Some(false)) << seat;
        }
        let list = if is_whole_scene && lost | SCENE == waiting {
            &mut found.deadlocks
        } else {
            &mut found.stuck
        };
        list.extend((lost != 0 && list.len() < MOST_FOUND).then_some((id, lost)));
    }
    found
}

/// For each state, those for whom nothing happens on any way on from it. Of a state that was not
/// expanded nothing is known, so nobody counts as waiting there.
fn still_waiting(
    graph: &Graph,
    mut waiting: Vec<Seats>,
    helped_by: impl Fn(&[Way], &dyn Fn(&Way) -> Seats) -> Seats,
) -> Vec<Seats> {
    let mut open: Vec<&[Way]> =
        graph.ways.chunk_by(|one, other| one.from == other.from).rev().collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        open.retain(|ways| {
            let Some(&before) = waiting.get(ways[0].from as usize).filter(|&&it| it != 0) else {
                return false;
            };
            let there = |way: &Way| {
                waiting.get(way.to as usize).map_or(0, |&seats| seats_before(seats, way.left))
            };
            let after = before & !helped_by(ways, &|way| way.moved | !there(way));
            (waiting[ways[0].from as usize], has_changed) = (after, has_changed || after != before);
            after != 0
        });
    }
    waiting
}

/// Where the actors in some seats sat before those in `left` went.
fn seats_before(seats: Seats, mut left: Seats) -> Seats {
    let (scene, mut seats) = (seats & SCENE, seats & !SCENE);
    while left != 0 {
        let below = (1 << left.trailing_zeros()) - 1;
        seats = seats & below | (seats & !below) << 1;
        left &= left - 1;
    }
    scene | seats
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seats_are_traced_back_past_those_who_left() {
        assert_eq!(seats_before(SCENE | 0b101, 0b01010), SCENE | 0b10001);
        assert_eq!(seats_before(0b11, 0b1), 0b110);
    }
}
