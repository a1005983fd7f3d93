//! The city with walls, and with citizens who see and hear each other.

use cpu_time::ThreadTime;
use loiter_runtime::{Name, World};

use super::game::{Game, Scripts};
use super::layout::Layout;
use super::{City, DAY, SIZES};
use crate::Outcome;
use crate::measure::median;

const TIMED_DAYS: usize = 3;

/// A day with senses and one without, at both sizes.
pub fn compare() -> Outcome {
    let (plain, watchful) = (Scripts::compile()?, Scripts::watchful()?);
    let mut games = Vec::new();
    for layout in SIZES.map(Layout::new) {
        games.extend([build(&watchful, &layout)?, Game::new(&plain, &layout)?]);
    }
    games.iter_mut().try_for_each(|game| game.play(DAY))?;
    let mut days = Vec::new();
    for _ in 0..TIMED_DAYS {
        let times = games.iter_mut().map(|game| {
            let began = ThreadTime::now();
            game.play(DAY).map(|()| began.elapsed().as_secs_f64())
        });
        days.push(times.collect::<Outcome<Vec<_>>>()?);
    }
    let over = |one: usize, other: usize| median(days.iter().map(|day| day[one] / day[other]));
    println!();
    for (lives, at) in SIZES.into_iter().zip([0, 2]) {
        println!(
            "City with senses, {lives} lives: {:.0} ms a day, {:.1} times that without, and {:.0} greetings heard a day.",
            median(days.iter().map(|day| day[at])) * 1e3,
            over(at, at + 1),
            greetings_heard(&games[at].world)? / (TIMED_DAYS + 1) as f64,
        );
    }
    println!(
        "  Ten times the size costs {:.1} times as much, and without senses {:.1} times.",
        over(2, 0),
        over(3, 1)
    );
    Ok(())
}

/// A wall runs through the middle of each place, so about half of those who stand there are hidden.
pub fn build<'a>(watchful: &'a Scripts, layout: &Layout) -> Outcome<Game<'a>> {
    let mut game = Game::new(watchful, layout)?;
    for &(_, [x, y]) in &layout.places {
        game.world.add_wall([x, y - 3.0, 0.0], [x, y + 3.0, 0.0])?;
    }
    Ok(game)
}

fn greetings_heard(world: &World) -> Outcome<f64> {
    let heard =
        |actor: loiter_runtime::ActorId| world.counter(actor, Name::new("heard"), &[actor.into()]);
    let total: f64 = world.actors().map(heard).sum::<Result<_, _>>()?;
    if total > 0.0 { Ok(total) } else { Err("nobody heard anything".into()) }
}
