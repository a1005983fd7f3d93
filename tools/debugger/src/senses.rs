//! What the map shows of walls, paths, sight and point queries.

use crate::frame::point;
use crate::player::Player;
use crate::shapes::Senses;

pub fn senses(player: &mut Player, chosen: Option<&str>) -> Senses {
    let view = player.view();
    let (world, program) = (view.world(), view.world().program());
    let walls: Vec<_> = world.walls().into_iter().map(|ends| ends.map(point)).collect();
    let chosen = chosen.and_then(|name| view.actor_named(name)).filter(|_| program.has_senses());
    let has_a_body = |&actor: &_| {
        !world.routine(actor).ok().flatten().is_some_and(|it| program.is_director(it.script))
    };
    let sight = chosen.filter(has_a_body).and_then(|actor| world.outline_of_sight(actor).ok());
    let spots = chosen.map(|actor| player.world_mut().scored_spots(actor)).unwrap_or_default();
    let mut paths = Vec::new();
    if let Player::Staged(performance) = player
        && !walls.is_empty()
    {
        let view = performance.view();
        paths.extend(view.world().actors().filter_map(|actor| {
            let ahead =
                Some(performance.way_ahead(view.cast_number(actor))).filter(|it| !it.is_empty())?;
            Some([view.standing_at(actor)?].iter().chain(ahead).copied().map(point).collect())
        }));
    }
    Senses {
        walls,
        paths,
        sight: sight.into_iter().flatten().map(point).collect(),
        spots: spots.into_iter().map(|(spot, score)| (point(spot.position()), score)).collect(),
    }
}
